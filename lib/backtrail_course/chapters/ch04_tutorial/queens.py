"""Queens, by hand."""

from random import Random

from backtrail.puzzles.queens import QueensBoard
from backtrail_course.by_hand import ByHand


def instance(rng: Random) -> tuple[int, list[int]]:
    n = rng.choice([4, 5, 5, 6, 6, 6])
    return n, rng.sample(range(n), n)


def statement(n: int, columns: list[int]) -> str:
    return (
        f"Place {n} queens so that none attacks another. Fill the rows from the top, and in each "
        f"try the columns in the order {', '.join(map(str, columns))}. Stop at the first solution."
    )


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda n, columns: dict.fromkeys(range(n), columns),
    board=lambda n, columns: QueensBoard(n),
    first=(4, [0, 1, 2, 3]),
    leads_to="n_queens",
)
