"""Every completion of a monotone grid, in a fixed order, by hand."""

from itertools import product
from random import Random

from backtrail.puzzles.boards.partial_answers import cell_id
from backtrail_course.by_hand import ByHand, Reply

Grid = list[list[int | None]]
CELLS = list(product(range(3), repeat=2))


def instance(rng: Random) -> tuple[Grid]:
    full: dict[tuple[int, int], int] = {(-1, 2): rng.randrange(-1, 2)}
    for row, col in product(range(3), [2, 1, 0]):
        least = max(full.get((row - 1, col), -1), full.get((row, col + 1), -1)) + 1
        full[row, col] = least + rng.choice([0, 0, 1])
    empty = rng.sample([cell for cell in CELLS if cell != (2, 0)], rng.choice([3, 3, 4]))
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


def objection(
    cell: tuple[int, int], value: int, chosen: dict[tuple[int, int], int], grid: Grid
) -> Reply | None:
    row, col = cell
    for r, c in [(row, 0), (row, 1), (row, 2), (0, col), (1, col), (2, col)]:
        other, is_larger = chosen.get((r, c), grid[r][c]), c < col or r > row
        if other is not None and (value >= other if is_larger else value <= other):
            where = {(1, 1): "to its left", (1, 0): "to its right", (0, 1): "below it"}
            side = where.get((r == row, is_larger), "above it")
            why = f"it must be {'less' if is_larger else 'more'} than the {other} {side}"
            return Reply(why, [cell_id(r, c)])
    return None


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=decisions,
    objection=objection,
    board="grid",
    verbs={"place": "Place", "save": "Save completion", "back": "Step back", "done": "Finish"},
    answers=None,
    moves=(14, 32),
    first=([[None, None, 0], [4, None, 1], [6, 4, 3]],),
    afterwards="You never met the same grid twice, and so you needed no visited set.",
    leads_to="solve_monotone_grid",
)
