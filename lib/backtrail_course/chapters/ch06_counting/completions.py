"""Every completion of a monotone grid, in a fixed order, by hand."""

from itertools import product
from random import Random

from backtrail_course.by_hand import ByHand

Grid = list[list[int | None]]
CELLS = list(product(range(3), repeat=2))


def instance(rng: Random) -> tuple[Grid]:
    full: dict[tuple[int, int], int] = {}
    for row, col in product(range(3), [2, 1, 0]):
        least = max(full.get((row - 1, col), -1), full.get((row, col + 1), -1)) + 1
        full[row, col] = least + rng.choice([0, 0, 1])
    empty = rng.sample([cell for cell in CELLS if cell != (2, 0)], rng.choice([4, 5]))
    return ([[None if (r, c) in empty else full[r, c] for c in range(3)] for r in range(3)],)


def decisions(grid: Grid) -> dict[tuple[int, int], range]:
    return {(r, c): range(grid[2][0] or 0) for r, c in CELLS if grid[r][c] is None}


def statement(grid: Grid) -> str:
    return (
        "Find every completion: rows fall to the right, and columns rise downward. Take the first "
        "empty cell in reading order, and place the smallest untried number that fits with every "
        "filled cell of its row and column, even if you can see that it leaves no room for the "
        "others. Save each full grid. After saving, or when no more numbers fit a cell, step back. "
        "Finish when no more fit the first cell."
    )


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=decisions,
    board="grid",
    verbs={"place": "Place", "save": "Save completion", "back": "Step back", "done": "Finish"},
    answers=None,
    moves=(16, 35),
    first=([[4, None, 0], [None, None, 2], [6, 4, 3]],),
    afterwards="You never met the same grid twice, and so you needed no visited set.",
    leads_to="solve_monotone_grid",
)
