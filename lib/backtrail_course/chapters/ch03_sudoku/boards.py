"""Boards for the chapter's cases and demonstrations."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from backtrail_course.sudoku.generator import full_grid

Board = list[list[int]]
Cell = tuple[int, int]

CELLS = [(row, col) for row in range(9) for col in range(9)]
CLASSIC = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
CLASSIC_SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"


def board_of(text: str) -> Board:
    return [[int(text[9 * row + col].replace(".", "0")) for col in range(9)] for row in range(9)]


def solved_board(rng: Random) -> Board:
    return board_of(full_grid(rng))


def written(board: Board, digits: Mapping[Cell, int]) -> Board:
    return [[digits.get((row, col), board[row][col]) for col in range(9)] for row in range(9)]


def blanked(board: Board, cells: Iterable[Cell]) -> Board:
    return written(board, dict.fromkeys(cells, 0))


def transposed(board: Board) -> Board:
    return [list(column) for column in zip(*board, strict=True)]


def relabelled(board: Board, digits: Sequence[int]) -> Board:
    """The same puzzle with `digits` for 1 to 9. Its search tree keeps its size."""
    return [[digits[digit - 1] if digit else 0 for digit in row] for row in board]


def shuffled_digits(board: Board, rng: Random) -> Board:
    return relabelled(board, rng.sample(range(1, 10), 9))


def units_shared(one: Cell, other: Cell) -> list[str]:
    same_box = (one[0] // 3, one[1] // 3) == (other[0] // 3, other[1] // 3)
    shared = {"row": one[0] == other[0], "column": one[1] == other[1], "box": same_box}
    return [unit for unit in shared if shared[unit]]


def blockers(board: Board, cell: Cell, digit: int) -> list[Cell]:
    """The cells that keep `digit` out of `cell`."""
    return [(r, c) for r, c in CELLS if board[r][c] == digit and units_shared(cell, (r, c))]
