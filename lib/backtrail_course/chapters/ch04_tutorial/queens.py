"""Queens on a board with holes in it, by hand."""

from itertools import product
from random import Random

from backtrail.puzzles.boards.drawing import Drawing, centre, rect, text
from backtrail.puzzles.queens import QueensBoard
from backtrail_course.by_hand import ByHand

Squares = list[tuple[int, int]]


class QueensWithHoles(QueensBoard):
    def __init__(self, n: int, holes: Squares) -> None:
        super().__init__(n)
        self.holes = holes

    def _draw(self) -> Drawing:
        drawing = super()._draw()
        for row, col in self.holes:
            box = drawing.spots[str(row)].places.pop(str(col))
            drawing.under += [rect("paper", box), text("faint", *centre(box), "×", 36)]
            drawing.label += f", with a hole on row {row}, column {col}"
        return drawing


def instance(rng: Random) -> tuple[int, Squares]:
    step, start = rng.choice([2, 3]), rng.randrange(5)  # these give the ten solutions
    spare = [(r, c) for r, c in product(range(5), repeat=2) if c != (start + step * r) % 5]
    return 5, sorted(rng.sample(spare, rng.randint(4, 8)))


def decisions(n: int, holes: Squares) -> dict[int, list[int]]:
    return {row: [col for col in range(n) if (row, col) not in holes] for row in range(n)}


def statement(n: int, holes: Squares) -> str:
    return (
        f"Place {n} queens so that none attacks another. The crossed squares are holes. Pass over "
        "them, though a queen attacks across them. Fill the rows from the top, and try each row's "
        "squares from the left. Reject a square that is attacked, and place a queen on one that is "
        "not. When a row has no square left to try, step back. "
        "Carry on from the next square in the row above. Save the first solution, and finish."
    )


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=decisions,
    board=QueensWithHoles,
    moves=(16, 35),
    first=(5, [(2, 2), (2, 4), (3, 1), (4, 4)]),
    afterwards="You looked along a column and two diagonals. Your function keeps a record of each.",
    leads_to="n_queens",
)
