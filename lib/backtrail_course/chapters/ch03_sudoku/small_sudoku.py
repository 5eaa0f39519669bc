"""Try, recurse and undo on a 4 by 4 Sudoku, by hand."""

from itertools import product
from random import Random

from backtrail_course.by_hand import ByHand

Grid = list[list[int]]
CELLS = list(product(range(4), repeat=2))
SOLVED = [["1234", "3412", "2143", "4321"], ["1234", "3412", "2341", "4123"]]


def instance(rng: Random) -> tuple[Grid]:
    def lines() -> list[int]:
        return [band + line for band in rng.sample([0, 2], 2) for line in rng.sample([0, 1], 2)]

    while True:
        solved, rows, cols = rng.choice(SOLVED), lines(), lines()
        digits = dict(zip("1234", rng.sample(range(1, 5), 4), strict=True))
        grid = [[digits[solved[row][col]] for col in cols] for row in rows]
        (row, col), *others = sorted(rng.sample(CELLS, rng.choice([6, 7])))
        for r, c in others:
            grid[r][c] = 0
        right, grid[row][col] = grid[row][col], 0
        box = [grid[r][c] for r, c in CELLS if (r // 2, c // 2) == (row // 2, col // 2)]
        if set(range(1, right)) - {*grid[row], *(line[col] for line in grid), *box}:
            return (grid,)  # a smaller digit fits the first empty cell, and may well be a trap


def statement(grid: Grid) -> str:
    return (
        "Each row, column and 2 × 2 box must hold 1 to 4. Take the first empty cell in reading "
        "order, and try the digits from 1 upwards. Reject a digit that its row, column or box "
        "holds already. Place one that fits, and go on to the next cell. When all four have been "
        "tried in a cell, step back, and carry on with the next digit in the cell before. When the "
        "grid is full, save it and finish."
    )


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda grid: {(r, c): range(1, 5) for r, c in CELLS if not grid[r][c]},
    board="sudoku",
    moves=(20, 32),
    first=([[3, 4, 0, 0], [0, 0, 0, 4], [1, 3, 4, 2], [0, 2, 0, 3]],),
    afterwards="Each step back left the grid exactly as it had been. Your function must too.",
    leads_to="solve_sudoku",
)
