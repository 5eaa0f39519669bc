from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import BOARD, RULES
from .boards import (
    CELLS,
    CLASSIC_SOLVED,
    Board,
    blanked,
    board_of,
    relabelled,
    shuffled_digits,
    solved_board,
    transposed,
    written,
)
from .contracts import SOLVED


def is_solved(board: list[list[int]]) -> bool:
    """Does every row, every column and every box hold the digits 1 to 9?"""
    # Gather the nine numbers of a unit, and put the same test to each of the 27 units.
    ### BEGIN SOLUTION
    units = []
    for k in range(9):
        units.append(board[k])
        units.append([board[row][k] for row in range(9)])
    for top in (0, 3, 6):
        for left in (0, 3, 6):
            units.append([board[top + r][left + c] for r in range(3) for c in range(3)])
    return all(sorted(unit) == [1, 2, 3, 4, 5, 6, 7, 8, 9] for unit in units)
    ### END SOLUTION


def by_remembering(board: list[list[int]]) -> bool:
    seen: set[tuple[str, int, int]] = set()
    for row, line in enumerate(board):
        for col, digit in enumerate(line):
            box = row // 3 * 3 + col // 3
            facts = {("row", row, digit), ("column", col, digit), ("box", box, digit)}
            if digit == 0 or facts & seen:
                return False
            seen |= facts
    return True


def by_slicing(board: list[list[int]]) -> bool:
    columns = [[line[col] for line in board] for col in range(9)]
    boxes = [
        [digit for line in board[top : top + 3] for digit in line[left : left + 3]]
        for top, left in [(a, b) for a in (0, 3, 6) for b in (0, 3, 6)]
    ]
    return all(set(unit) == set(range(1, 10)) for unit in [*board, *columns, *boxes])


# Right in every row and column, and in the three boxes from top left to bottom right.
_BAD_OFF_THE_DIAGONAL = (
    "243617859891725364657384192564931287912468735389572641478193526735246918126859473"
)
# Right in every row and box. Each column adds up to 45, with three digits three times over.
_BAD_COLUMNS_OF_45 = "123564978564978123978123564" * 3
_FILLED = "no cell is empty"


def _broken(board: Board, unit: str, where: str) -> Case:
    return Case((board,), rule=f"no digit repeats in a {unit}", why=f"A digit repeats in {where}.")


def inputs(rng: Random) -> Iterator[Case]:
    for _ in range(4):
        yield Case((solved_board(rng),), why="Every row, column and box holds 1 to 9.")
    full = solved_board(rng)
    yield Case((blanked(full, CELLS),), why="Every cell is empty.")
    for row, col in [(0, 0), (8, 8), rng.choice(CELLS)]:
        why = f"Row {row}, column {col} is empty, and 0 is not one of the digits."
        yield Case((blanked(full, [(row, col)]),), rule=_FILLED, why=why)
        misprint = written(full, {(row, col): full[row][col] % 9 + 1})
        yield Case((misprint,), why=f"A digit repeats in row {row}.")
    no_nines = relabelled(full, [*range(1, 9), 0])
    yield Case((no_nines,), rule=_FILLED, why="Nothing repeats, but every 9 is missing.")
    board = board_of(_BAD_COLUMNS_OF_45)
    yield _broken(board, "column", "every column, although each adds up to 45")
    yield _broken(transposed(board), "row", "every row, although each adds up to 45")
    for digits, lost in [([2, *range(2, 10)], 1), ([*range(1, 9), 8], 9)]:
        yield Case((relabelled(full, digits),), why=f"No cell is empty, but no row holds a {lost}.")
    # Swapping two cells of one column and one box spoils their two rows and nothing else.
    for a, b in [(top + i, top + j) for top in (0, 3, 6) for i, j in [(0, 1), (0, 2), (1, 2)]]:
        col = rng.randrange(9)
        swapped = written(full, {(a, col): full[b][col], (b, col): full[a][col]})
        yield _broken(swapped, "row", f"row {a}")
        yield _broken(transposed(swapped), "column", f"column {a}")
    yield from _bad_boxes(rng)


def _bad_boxes(rng: Random) -> Iterator[Case]:
    """Boards that are right in every row and column."""
    pattern = [[(3 * row + row // 3 + col) % 9 + 1 for col in range(9)] for row in range(9)]
    for a, b in [(0, 3), (0, 6), (3, 6)]:
        board = shuffled_digits(pattern, rng)
        board[a], board[b] = board[b], board[a]
        yield _broken(board, "box", f"the box that starts at row {a}, column 0")
        yield _broken(transposed(board), "box", f"the box that starts at row 0, column {a}")
    board = shuffled_digits(board_of(_BAD_OFF_THE_DIAGONAL), rng)
    yield _broken(board, "box", "the box that starts at row 0, column 3")
    # Each box holds three digits three times over, and even so adds up to 45.
    sums_to_45 = [
        [3 * ((r + c + c // 3) % 3) + (r + c + r // 3) % 3 + 1 for c in range(9)] for r in range(9)
    ]
    yield _broken(sums_to_45, "box", "every box, although each adds up to 45")


EXERCISE = Exercise(
    solver=is_solved,
    statement="""
        **Input:** a board, which may have empty cells and may break the rules.

        **Output:** `True` if every row, every column and every box holds each of 1 to 9, otherwise
        `False`. Leave the board as it is.
    """,
    background=[BOARD, RULES],
    contract=SOLVED,
    examples=[(board_of(CLASSIC_SOLVED),)],
    inputs=inputs,
    board="sudoku",
    hints=[
        "Write the test for one list of nine numbers first. What must it look like once it is "
        "sorted? Use `sorted(unit)`, which makes a new list: `unit.sort()` would spoil the board.",
        "A row is a list already. A column takes one number from each row. A box is three numbers "
        "from each of three rows, and its corner has a row and a column of 0, 3 or 6.",
    ],
    right=[Variant("remembers", by_remembering), Variant("slices", by_slicing)],
    wrong=[
        Wrong("forgets-boxes", by_slicing, {", *boxes": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "rows-twice", is_solved, {"board[row][k]": "board[k][row]"}, Mistake.ROWS_FOR_COLUMNS
        ),
        Wrong("allows-empty-cells", by_remembering, {"digit == 0 or ": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "three-boxes-only",
            by_slicing,
            {"(a, b) for a in (0, 3, 6) for b": "(a, a) for a"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "adds-up-to-45",
            by_slicing,
            {"set(unit) == set(range(1, 10))": "sum(unit) == 45"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "sorts-the-rows",
            is_solved,
            {
                "all(sorted(unit)": "all(unit",
                "return": "for unit in units: unit.sort()\n    return",
            },
            Mistake.CHANGED_INPUT,
        ),
        Wrong(
            "adds-up-the-columns",
            by_slicing,
            {"*columns, *boxes])": "*boxes]) and all(sum(c) == 45 for c in columns)"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "never-looks-for-nine",
            by_slicing,
            {"== set(range(1, 10))": ">= set(range(1, 9)) and 0 not in unit"},
            Mistake.OFF_BY_ONE,
        ),
    ],
    equivalent_mutants={
        "for k in range(9): => for k in range(8):": (
            "Given nine right boxes, eight right rows force the ninth; so too with columns."
        )
    },
)
