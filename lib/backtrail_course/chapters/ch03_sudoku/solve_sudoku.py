from copy import deepcopy

from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import BOARD, RULES
from .boards import CLASSIC_SOLVED, blanked, board_of
from .can_place import can_place
from .contracts import IN_PLACE
from .find_first_empty_space import find_first_empty_space
from .is_solved import is_solved
from .puzzles import inputs


def solve_sudoku(board: list[list[int]]) -> bool:
    """Fill in the board and return True, or leave it as it was and return False."""
    # Base case: no cell is empty.
    # Otherwise take the first empty cell, and for each digit that fits: try, recurse, undo.
    # Do not undo a digit that led to a solution.
    ### BEGIN SOLUTION
    row, col = find_first_empty_space(board)
    if row is None or col is None:
        return True
    for digit in range(1, 10):
        if can_place(digit, row, col, board):
            board[row][col] = digit
            if solve_sudoku(board):
                return True
            board[row][col] = 0
    return False
    ### END SOLUTION


def by_copying(board: list[list[int]]) -> bool:
    def search(grid: list[list[int]]) -> list[list[int]] | None:
        row, col = find_first_empty_space(grid)
        if row is None or col is None:
            return grid if is_solved(grid) else None
        for digit in range(9, 0, -1):
            branch = deepcopy(grid)
            branch[row][col] = digit
            if can_place(digit, row, col, grid) and (found := search(branch)):
                return found
        return None

    solution = search(board)
    if solution is None:
        return False
    board[:] = solution
    return True


def by_used_sets(board: list[list[int]]) -> bool:
    def claims(row: int, col: int, digit: int) -> set[tuple[str, int, int]]:
        box = row // 3 * 3 + col // 3
        return {("row", row, digit), ("column", col, digit), ("box", box, digit)}

    cells = [(row, col) for col in range(9) for row in range(9)]
    empty = [(row, col) for row, col in cells if board[row][col] == 0]
    used = {claim for row, col in cells for claim in claims(row, col, board[row][col])}

    def fill(k: int) -> bool:
        if k == len(empty):
            return True
        row, col = empty[k]
        for digit in range(1, 10):
            wanted = claims(row, col, digit)
            if used.isdisjoint(wanted):
                board[row][col] = digit
                used.update(wanted)
                if fill(k + 1):
                    return True
                used.difference_update(wanted)
                board[row][col] = 0
        return False

    return fill(0)


def by_looping(board: list[list[int]]) -> bool:
    empty = [(row, col) for row in range(9) for col in range(9) if board[row][col] == 0]
    k = 0
    while 0 <= k < len(empty):
        row, col = empty[k]
        tried, board[row][col] = board[row][col], 0
        fitting = (digit for digit in range(tried + 1, 10) if can_place(digit, row, col, board))
        board[row][col] = next(fitting, 0)
        k += 1 if board[row][col] else -1
    return k >= 0


def by_fewest_options(board: list[list[int]]) -> bool:
    options = [
        ([digit for digit in range(1, 10) if can_place(digit, row, col, board)], row, col)
        for row in range(9)
        for col in range(9)
        if board[row][col] == 0
    ]
    if not options:
        return True
    digits, row, col = min(options, key=lambda option: len(option[0]))
    for digit in digits:
        board[row][col] = digit
        if by_fewest_options(board):
            return True
    board[row][col] = 0
    return False


_BOTH = "Both are None, or neither is."
EXERCISE = Exercise(
    solver=solve_sudoku,
    statement="""
        **Input:** a board with 0 to 51 empty cells. No two clues clash, but the puzzle may have no
        solution, or several.

        **Output:** if it has a solution, write one into `board`, **in place**, and return `True`.
        Any solution will do, and the clues must stay. If it has none, return `False` and leave
        `board` as it was.
    """,
    background=[BOARD, RULES],
    contract=IN_PLACE,
    examples=[(blanked(board_of(CLASSIC_SOLVED), [(0, 2), (0, 3)]),)],
    inputs=inputs,
    points=8,
    board="sudoku",
    hints=[
        "Begin by asking for the first empty cell. Test the answer with `is None`: `not row` is "
        "true of row 0 as well.",
        "One call looks after one cell. It writes a digit that fits, then asks `solve_sudoku` "
        "itself whether the rest can be filled. One yes is enough, so pass it up at once.",
        "After a no, write 0 in the cell again and let the loop go on. `return False` belongs "
        "after the loop, when all nine digits have had their turn.",
    ],
    right=[
        Variant("copies", by_copying),
        Variant("used-sets", by_used_sets),
        Variant("loops", by_looping),
        Variant("fewest-options", by_fewest_options),
    ],
    wrong=[
        Wrong("forgets-undo", solve_sudoku, {"board[row][col] = 0": ""}, Mistake.NO_UNDO),
        Wrong(
            "undoes-the-solution",
            solve_sudoku,
            {
                "if solve_sudoku(board):": "solved = solve_sudoku(board)",
                "    return True\n            board[row][col] = 0": (
                    "board[row][col] = 0\n            if solved:\n                return True"
                ),
            },
            Mistake.SOLUTION_UNDONE,
        ),
        Wrong(
            "ignores-result",
            solve_sudoku,
            {"if solve_sudoku(board):\n                return True": "solve_sudoku(board)"},
            Mistake.RESULT_IGNORED,
        ),
        Wrong(
            "keeps-used-digits",
            by_used_sets,
            {"used.difference_update(wanted)": ""},
            Mistake.PARTIAL_UNDO,
        ),
        Wrong("forgets-boxes", by_used_sets, {', ("box", box, digit)': ""}, Mistake.RULE_UNCHECKED),
        Wrong("never-tries-nine", by_fewest_options, {"(1, 10)": "(1, 9)"}, Mistake.OFF_BY_ONE),
        Wrong(
            "returns-the-board",
            by_copying,
            {"board[:] = solution\n    return True": "return solution"},
            Mistake.WRONG_SHAPE,
        ),
        Wrong(
            "no-base-case",
            by_used_sets,
            {"if k == len(empty):\n            return True\n        ": ""},
            Mistake.OUT_OF_RANGE,
        ),
    ],
    equivalent_mutants={
        "if row is None or col is None: => if row is None:": _BOTH,
        "if row is None or col is None: => if col is None:": _BOTH,
        "if row is None or col is None: => if row is None and col is None:": _BOTH,
        "for digit in range(1, 10): => for digit in range(0, 10):": (
            "0 never fits: the empty cell itself puts one in the row."
        ),
    },
)
