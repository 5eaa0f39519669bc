from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import BOARD, RULES
from .boards import (
    CELLS,
    CLASSIC,
    Board,
    Cell,
    blanked,
    blockers,
    board_of,
    solved_board,
    units_shared,
    written,
)
from .contracts import FITS


def can_place(i: int, row: int, col: int, board: list[list[int]]) -> bool:
    """Is the digit i absent from the row, the column and the box of this empty cell?"""
    # Look for i in three places. Finding it in any one of them settles the answer.
    # Only look: do not write on the board.
    ### BEGIN SOLUTION
    for k in range(9):
        if board[row][k] == i or board[k][col] == i:
            return False
    top, left = row // 3 * 3, col // 3 * 3
    for r in range(top, top + 3):
        for c in range(left, left + 3):
            if board[r][c] == i:
                return False
    return True
    ### END SOLUTION


def by_sets(i: int, row: int, col: int, board: list[list[int]]) -> bool:
    top, left = row - row % 3, col - col % 3
    in_row = set(board[row])
    in_column = {line[col] for line in board}
    in_box = {digit for line in board[top : top + 3] for digit in line[left : left + 3]}
    return i not in in_row | in_column | in_box


def by_every_cell(i: int, row: int, col: int, board: list[list[int]]) -> bool:
    return not any(
        r == row or c == col or (r // 3, c // 3) == (row // 3, col // 3)
        for r in range(9)
        for c in range(9)
        if board[r][c] == i
    )


def _explained(digit: int, cell: Cell, board: Board) -> Case:
    found = {unit: at for at in blockers(board, cell, digit) for unit in units_shared(cell, at)}
    if not found:
        return Case((digit, *cell, board), why=f"No {digit} is in that row, column or box.")
    unit, (row, col) = next(iter(found.items()))
    rule = f"no digit repeats in a {unit}" if len(found) == 1 else ""
    why = f"The {digit} in row {row}, column {col} is in the same {unit}."
    return Case((digit, *cell, board), rule=rule, why=why)


def inputs(rng: Random) -> Iterator[Case]:
    def lone_digit(cell: Cell, other: Cell) -> Case:
        digit = rng.randint(1, 9)
        return _explained(digit, cell, written([[0] * 9] * 9, {other: digit}))

    def sharing(other: Cell, units: list[str]) -> Cell:
        return rng.choice([cell for cell in CELLS if units_shared(cell, other) == units])

    yield _explained(1, (0, 0), [[0] * 9] * 9)
    full = solved_board(rng)
    # Each of the nine boxes, and each of the nine places in a row, a column and a box.
    for k, place in enumerate(rng.sample(range(9), 9)):
        in_box = (k // 3 * 3 + place // 3, k % 3 * 3 + place % 3)
        for unit, other in [("row", (place, k)), ("column", (k, place)), ("box", in_box)]:
            yield lone_digit(sharing(other, [unit]), other)
        # The digit stands in every other row, column and box, and still fits.
        yield _explained(full[in_box[0]][in_box[1]], in_box, blanked(full, [in_box]))
    # A cell in each row and each column has to find its own box.
    for cell in enumerate(rng.sample(range(9), 9)):
        yield lone_digit(cell, sharing(cell, ["box"]))
    for units in (["row", "box"], ["column", "box"], []):
        other = rng.choice(CELLS)
        yield lone_digit(sharing(other, units), other)
    # A box test that reaches one cell too far, in any direction.
    for other in [(2, 2), (2, 4), (4, 2), (4, 6), (6, 4), (6, 6)]:
        yield lone_digit(rng.choice([(3, 3), (5, 5)]), other)
    empty = rng.sample(CELLS, 45)
    yield from (_explained(digit, empty[digit], blanked(full, empty)) for digit in range(1, 10))


EXERCISE = Exercise(
    solver=can_place,
    statement="""
        **Input:** a digit `i` from 1 to 9, the `row` and `col` of an **empty** cell, and a board.

        **Output:** `True` if `i` is absent from that row, that column and that box, otherwise
        `False`. Leave the board as it is. In the example, the row and the column would take a 6,
        but the box has one.
    """,
    background=[BOARD, RULES],
    contract=FITS,
    examples=[(6, 0, 2, board_of(CLASSIC))],
    inputs=inputs,
    board="sudoku",
    hints=[
        "The row is `board[row][k]` and the column is `board[k][col]`, for `k` from 0 to 8.",
        "For the box, first find its top row and its left column: each is 0, 3 or 6. `row // 3` "
        "says which band of boxes you are in (0, 1 or 2), and each band is three rows high.",
        "From that corner, two loops of three steps each visit the box. Return `True` only when "
        "all the looking is over.",
    ],
    right=[Variant("sets", by_sets), Variant("every-cell", by_every_cell)],
    wrong=[
        Wrong("forgets-box", by_sets, {" | in_box": ""}, Mistake.RULE_UNCHECKED),
        Wrong("forgets-column", can_place, {" or board[k][col] == i": ""}, Mistake.RULE_UNCHECKED),
        Wrong("forgets-row", by_every_cell, {"r == row or ": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "box-number-as-corner", can_place, {"row // 3 * 3, col // 3 * 3": "row // 3, col // 3"}
        ),
        Wrong(
            "box-starts-at-the-cell",
            can_place,
            {"row // 3 * 3, col // 3 * 3": "row, col"},
            Mistake.OUT_OF_RANGE,
        ),
        Wrong(
            "writes-the-digit",
            can_place,
            {"return True": "board[row][col] = i\n    return True"},
            Mistake.CHANGED_INPUT,
        ),
        Wrong(
            "row-two-in-the-middle-band",
            by_sets,
            {"row - row % 3": "(0 if row < 2 else 3 if row < 6 else 6)"},
            Mistake.RULE_UNCHECKED,
        ),
    ],
)
