from functools import partial
from itertools import combinations

from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import SQUARES
from .boards import PEACEFUL, board_of, cases


def doesSatisfyNRooks(boardState: list[list[int]]) -> bool:
    """Is every piece alone in its row and alone in its column?"""
    # The board is n by n, where n is len(boardState). A 1 is a piece, and a 0 an empty square.
    # One crowded line settles the answer. An empty line does no harm.
    ### BEGIN SOLUTION
    for k in range(len(boardState)):
        column = [row[k] for row in boardState]
        if sum(boardState[k]) > 1 or sum(column) > 1:
            return False
    return True
    ### END SOLUTION


def by_pairs(boardState: list[list[int]]) -> bool:
    n = len(boardState)
    pieces = [(row, col) for row in range(n) for col in range(n) if boardState[row][col]]
    return not any(r1 == r2 or c1 == c2 for (r1, c1), (r2, c2) in combinations(pieces, 2))


def by_remembering(boardState: list[list[int]]) -> bool:
    rows: set[int] = set()
    columns: set[int] = set()
    for row, line in enumerate(boardState):
        for col, square in enumerate(line):
            if square == 1:
                if row in rows or col in columns:
                    return False
                rows.add(row)
                columns.add(col)
    return True


EXERCISE = Exercise(
    solver=doesSatisfyNRooks,
    statement="""
        **Input:** `boardState`, a list of n lists of n numbers, each 0 or 1, for n from 0 to 10. It
        may hold any number of pieces, including none.

        **Output:** `True` if no two pieces share a row or a column, otherwise `False`. Leave the
        board as it is.
    """,
    background=[SQUARES],
    contract=PEACEFUL,
    examples=[(board_of(3, [(0, 1), (1, 2)]),), (board_of(3, [(0, 1), (2, 1)]),), ([],)],
    inputs=partial(cases, piece="rook"),
    points=5,
    board="rooks",
    hints=[
        "The squares are 0s and 1s, so adding up a line counts its pieces. Which totals are "
        "allowed?",
        "Row `k` is `boardState[k]`. Column `k` is not stored anywhere: gather it by taking item "
        "`k` from each row.",
        "Return `False` as soon as you find a crowded line, and `True` only after the loop. Then "
        "the board with no rows needs no special care.",
    ],
    right=[Variant("pairs", by_pairs), Variant("remembers", by_remembering)],
    wrong=[
        Wrong(
            "forgets-columns",
            doesSatisfyNRooks,
            {" or sum(column) > 1": ""},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("forgets-rows", by_remembering, {"row in rows or ": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "wants-n-rooks",
            by_pairs,
            {"return not": "return len(pieces) == n and not"},
            Mistake.OVER_PRUNING,
        ),
        Wrong(
            "measures-a-missing-row",
            by_pairs,
            {"len(boardState)": "len(boardState[0])"},
            Mistake.OUT_OF_RANGE,
        ),
        Wrong(
            "compares-neighbours",
            by_pairs,
            {"combinations(pieces, 2)": "zip(pieces, pieces[1:])"},
            Mistake.RULE_UNCHECKED,
        ),
    ],
)
