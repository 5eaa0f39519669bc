from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import BOARD
from .boards import CELLS, CLASSIC, blanked, board_of, solved_board
from .contracts import FIRST_EMPTY


def find_first_empty_space(board: list[list[int]]) -> tuple[int, int] | tuple[None, None]:
    """The (row, col) of the first 0 in reading order, or (None, None) if there is none."""
    # Go down the rows, and along each row. Stop at the first 0.
    ### BEGIN SOLUTION
    for row in range(9):
        for col in range(9):
            if board[row][col] == 0:
                return row, col
    return None, None
    ### END SOLUTION


def by_index(board: list[list[int]]) -> list[int | None]:
    for number, row in enumerate(board):
        if 0 in row:
            return [number, row.index(0)]
    return [None, None]


def by_listing(board: list[list[int]]) -> tuple[int | None, int | None]:
    empty = [divmod(cell, 9) for cell in range(81) if not board[cell // 9][cell % 9]]
    return empty[0] if empty else (None, None)


def inputs(rng: Random) -> Iterator[Case]:
    full = solved_board(rng)
    yield Case((full,), why="No cell is empty.")
    yield Case(([[1] * 9] * 9,), why="No cell is empty, though the board breaks the rules.")
    for cell in [(0, 0), (0, 8), (8, 0), (8, 8), *enumerate(rng.sample(range(9), 9))]:
        why = f"The only empty cell is in row {cell[0]}, column {cell[1]}, counting from 0."
        yield Case((blanked(full, [cell]),), why=why)
    why = "Reading order goes along the top row from the left, then along the next row."
    for cells in [[(0, 5), (1, 0)], [(2, 8), (3, 0)], [(4, 2), (4, 7)], [(3, 6), (7, 6)], CELLS]:
        yield Case((blanked(full, cells),), why=why)
    for start in range(0, 80, 8):
        yield Case((blanked(full, rng.sample(CELLS[start:], 6)),), why=why)


EXERCISE = Exercise(
    solver=find_first_empty_space,
    statement="""
        **Input:** a board: nine lists of nine numbers from 0 to 9.

        **Output:** the pair `(row, col)` of the first 0 in reading order, or `(None, None)` if no
        cell is empty. Leave the board as it is.
    """,
    background=[BOARD],
    contract=FIRST_EMPTY,
    examples=[(board_of(CLASSIC),)],
    inputs=inputs,
    points=2,
    board="sudoku",
    hints=[
        "Use two nested loops, with the rows on the outside. A `return` leaves both at once.",
        "You know that no cell is empty only when both loops have run to the end. Mind the "
        "indentation of your last line.",
    ],
    right=[Variant("index", by_index), Variant("lists-them", by_listing)],
    wrong=[
        Wrong(
            "goes-down-columns",
            find_first_empty_space,
            {"row in range(9):\n        for col": "col in range(9):\n        for row"},
            Mistake.ROWS_FOR_COLUMNS,
        ),
        Wrong(
            "column-first",
            by_index,
            {"number, row.index(0)": "row.index(0), number"},
            Mistake.ROWS_FOR_COLUMNS,
        ),
        Wrong("takes-the-last", by_listing, {"empty[0]": "empty[-1]"}, Mistake.SLIP),
        Wrong(
            "nothing-when-full",
            find_first_empty_space,
            {"return None, None": ""},
            Mistake.NO_RETURN,
        ),
        Wrong(
            "assumes-an-empty-cell",
            by_listing,
            {" if empty else (None, None)": ""},
            Mistake.OUT_OF_RANGE,
        ),
    ],
)
