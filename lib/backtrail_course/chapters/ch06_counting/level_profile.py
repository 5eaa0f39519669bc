from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import QUEENS_TREE
from .contracts import PROFILE


def level_profile(n: int) -> list[int]:
    """The number of nodes at each depth of the n-queens tree, from the root to depth n."""
    # Keep one counter for each depth, 0 to n.
    # Walk the tree as you would to solve the puzzle, and count every node as you arrive at it.
    ### BEGIN SOLUTION
    counts = [0] * (n + 1)

    def visit(queens: list[int]) -> None:
        row = len(queens)
        counts[row] += 1
        for col in range(n):
            if all(c != col and abs(c - col) != row - r for r, c in enumerate(queens)):
                visit([*queens, col])

    visit([])
    return counts
    ### END SOLUTION


def by_undoing(n: int) -> list[int]:
    counts: Counter[int] = Counter()
    columns: set[int] = set()
    rising: set[int] = set()
    falling: set[int] = set()

    def place(row: int) -> None:
        counts[row] += 1
        if row == n:
            return
        for col in range(n):
            if col in columns or row + col in rising or row - col in falling:
                continue
            columns.add(col)
            rising.add(row + col)
            falling.add(row - col)
            place(row + 1)
            columns.remove(col)
            rising.remove(row + col)
            falling.remove(row - col)

    place(0)
    return [counts[depth] for depth in sorted(counts)]


def by_testing_all(n: int) -> list[int]:
    def peaceful(queens: tuple[int, ...]) -> bool:
        pairs = combinations(enumerate(queens), 2)
        return all(abs(c - d) != s - r for (r, c), (s, d) in pairs)

    return [sum(map(peaceful, permutations(range(n), depth))) for depth in range(n + 1)]


def inputs(rng: Random) -> Iterator[Case]:
    for n in range(1, 9):
        yield Case((n,), why="Depth 0 is the empty board, and only safe placements are nodes.")


EXERCISE = Exercise(
    solver=level_profile,
    statement="""
        **Input:** the size of the board, `n`, from 1 to 8. Each call has three seconds. That is
        ample for walking the tree, but not for listing all 8⁸ ways to put a queen in each row and
        testing them afterwards.

        **Output:** a list of n + 1 counts: the nodes of the queens tree at depth 0, at depth 1, and
        so on. The last is the number of solutions. (Where the list would end in zeros, you may
        leave them off.)
    """,
    background=[QUEENS_TREE],
    contract=PROFILE,
    examples=[(4,), (1,)],
    inputs=inputs,
    held_back=[(5,), (7,)],  # the largest stays visible, so the time limit is no surprise
    points=3,
    board="queens",
    hints=[
        "Start from any queens solver that fills one row at a time. The depth of a node is the "
        "number of queens on the board.",
        "Add 1 on the first line of the recursive function, before any base case. Then the empty "
        "board, the dead ends and the solutions are all counted, each once.",
    ],
    right=[Variant("undoes", by_undoing), Variant("tests-all", by_testing_all)],
    wrong=[
        Wrong(
            "leaves-out-the-root",
            level_profile,
            {"return counts": "return counts[1:]"},
            Mistake.SLIP,
        ),
        Wrong(
            "leaves-out-the-solutions",
            by_testing_all,
            {"range(n + 1)": "range(n)"},
            Mistake.OFF_BY_ONE,
        ),
        Wrong("one-diagonal", level_profile, {"abs(c - col)": "c - col"}, Mistake.RULE_UNCHECKED),
        Wrong(
            "keeps-a-diagonal", by_undoing, {"falling.remove(row - col)": ""}, Mistake.PARTIAL_UNDO
        ),
        Wrong("one-counter-short", level_profile, {"(n + 1)": "n"}, Mistake.OUT_OF_RANGE),
        Wrong("prints", level_profile, {"return counts": "print(counts)"}, Mistake.PRINTED),
    ],
)
