from functools import partial
from itertools import combinations

from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import DIAGONALS, SQUARES
from .boards import PEACEFUL, board_of, cases
from .does_satisfy_n_rooks import doesSatisfyNRooks


def doesSatisfyNQueens(boardState: list[list[int]]) -> bool:
    """Is every piece alone in its row, its column and both of its diagonals?"""
    # A queen can do all that a rook can, and you may call doesSatisfyNRooks.
    # What is new is the diagonals. They run in two directions, and there are many of each.
    ### BEGIN SOLUTION
    falling, rising = set(), set()
    for row in range(len(boardState)):
        for col in range(len(boardState)):
            if boardState[row][col] == 1:
                if row - col in falling or row + col in rising:
                    return False
                falling.add(row - col)
                rising.add(row + col)
    return doesSatisfyNRooks(boardState)
    ### END SOLUTION


def by_pairs(boardState: list[list[int]]) -> bool:
    n = len(boardState)
    pieces = [(row, col) for row in range(n) for col in range(n) if boardState[row][col]]
    for (r1, c1), (r2, c2) in combinations(pieces, 2):
        if r1 == r2 or c1 == c2 or abs(r1 - r2) == abs(c1 - c2):
            return False
    return True


def by_walking(boardState: list[list[int]]) -> bool:
    n = len(boardState)

    def sees_a_queen(row: int, col: int, down: int, across: int) -> bool:
        row, col = row + down, col + across
        while row < n and 0 <= col < n:
            if boardState[row][col]:
                return True
            row, col = row + down, col + across
        return False

    return not any(
        sees_a_queen(row, col, down, across)
        for row in range(n)
        for col in range(n)
        if boardState[row][col]
        for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )


EXERCISE = Exercise(
    solver=doesSatisfyNQueens,
    statement="""
        **Input:** `boardState`, a list of n lists of n numbers, each 0 or 1, for n from 0 to 10. It
        may hold any number of queens, including none.

        **Output:** `True` if no two pieces share a row, a column or a diagonal in either direction,
        otherwise `False`. Leave the board as it is.
    """,
    background=[SQUARES, DIAGONALS],
    contract=PEACEFUL,
    examples=[
        (board_of(4, [(0, 1), (1, 3), (2, 0), (3, 2)]),),
        (board_of(3, [(1, 2), (2, 1)]),),
    ],
    inputs=partial(cases, piece="queen"),
    points=5,
    board="queens",
    hints=[
        "Visit every square that holds a queen, and work out the names of her two diagonals.",
        "Keep a set of the names that are taken. A queen whose diagonal is in it is under attack.",
        "You need two sets, one for each direction. Falling diagonal 2 and rising diagonal 2 are "
        "different lines that happen to have the same number.",
    ],
    right=[Variant("pairs", by_pairs), Variant("walks", by_walking)],
    wrong=[
        Wrong(
            "one-direction",
            doesSatisfyNQueens,
            {" or row + col in rising": ""},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("forgets-rows", by_pairs, {"r1 == r2 or ": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "one-set-for-both",
            doesSatisfyNQueens,
            {"falling, rising = set(), set()": "falling = rising = set()"},
            Mistake.OVER_PRUNING,
        ),
        Wrong("wraps-round-the-edge", by_walking, {"0 <= col": "col"}, Mistake.OVER_PRUNING),
        Wrong("walks-off-the-board", by_walking, {"row < n and ": ""}, Mistake.OUT_OF_RANGE),
        Wrong(
            "only-adjacent-diagonals",
            by_pairs,
            {"== abs(c1 - c2)": "== abs(c1 - c2) == 1"},
            Mistake.RULE_UNCHECKED,
        ),
    ],
)
