"""The chapter's recordings and plot data."""

from functools import partial

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Recording
from backtrail_course.chapters.growth import growth

from .boards import CELLS, CLASSIC, CLASSIC_SOLVED, Board, blanked, board_of
from .can_place import can_place
from .solve_sudoku import solve_sudoku

FOUR_BLANKS = blanked(board_of(CLASSIC_SOLVED), [(0, 0), (0, 1), (8, 0), (3, 1)])


def search(title: str, puzzle: Board, every_digit: bool, limit: int = 1000) -> Recording:
    """The plain search. Without `every_digit`, the digits that do not fit are passed over."""
    rec = Recorder(title, make("sudoku", [puzzle]), tries=False, limit=limit)
    board = [row[:] for row in puzzle]
    empty = [(row, col) for row, col in CELLS if not board[row][col]]

    def fill(k: int) -> bool:
        if k == len(empty):
            rec.save(say="No cell is empty: the puzzle is solved.")
            return True
        row, col = cell = empty[k]
        for digit in range(1, 10):
            if can_place(digit, row, col, board):
                board[row][col] = digit
                rec.place(cell, digit)
                if fill(k + 1):
                    return True
                board[row][col] = 0
                rec.undo()
            elif every_digit:
                rec.reject(cell, digit)
        rec.say(f"No digit is left to try in row {row}, column {col}.", "conflict", at=[cell])
        return False

    fill(0)
    return rec.finish("Every waiting call returns True, and the digits stay on the board.")


def classic_with(blanks: int) -> Board:
    """The classic puzzle with all but its first few empty cells filled in."""
    empty = [cell for cell, mark in zip(CELLS, CLASSIC, strict=True) if mark == "."]
    return blanked(board_of(CLASSIC_SOLVED), empty[:blanks])


def nodes_without_pruning(blanks: int) -> int:
    return sum(9**depth for depth in range(blanks + 1))


FROZEN = {
    "four-blanks": partial(search, "Four empty cells", FOUR_BLANKS, every_digit=True),
    "classic-sudoku": partial(
        search, "The classic puzzle", board_of(CLASSIC), every_digit=False, limit=300
    ),
    "sudoku-growth": partial(
        growth,
        "Filling in the classic puzzle",
        "empty cells",
        solve_sudoku,
        {blanks: (classic_with(blanks),) for blanks in (1, 10, 20, 30, 40, 45, 51)},
        nodes_without_pruning,
    ),
}
