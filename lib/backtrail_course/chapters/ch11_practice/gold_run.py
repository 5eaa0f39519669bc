from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Args, Broken, Exercise, Mistake, Variant, Wrong

Square = tuple[int, int]


def gold_run(mine: list[list[int]]) -> list[Square]:
    """The squares of a walk that collects the most gold, in order."""
    ### BEGIN SOLUTION
    walk: list[Square] = []
    best: list[Square] = []

    def worth(squares: list[Square]) -> int:
        return sum(mine[r][c] for r, c in squares)

    def visit(row: int, col: int) -> None:
        nonlocal best
        if not (0 <= row < len(mine) and 0 <= col < len(mine[row])):
            return
        if mine[row][col] == 0 or (row, col) in walk:
            return
        walk.append((row, col))
        if worth(walk) > worth(best):
            best = walk.copy()
        for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            visit(r, c)
        walk.pop()

    for row, line in enumerate(mine):
        for col in range(len(line)):
            visit(row, col)
    return best
    ### END SOLUTION


def by_digging(mine: list[list[int]]) -> list[list[int]]:
    left = [line[:] for line in mine]

    def richest(row: int, col: int) -> tuple[int, list[list[int]]]:
        if row not in range(len(left)) or col not in range(len(left[0])) or not left[row][col]:
            return 0, []
        here, left[row][col] = left[row][col], 0
        steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
        gold, rest = max(richest(row + down, col + right) for down, right in steps)
        left[row][col] = here
        return here + gold, [[row, col], *rest]

    return max(richest(r, c) for r in range(len(mine)) for c in range(len(mine[0])))[1]


def listing_every_walk(mine: list[list[int]]) -> list[Square]:
    gold = {(r, c): x for r, line in enumerate(mine) for c, x in enumerate(line) if x}
    walks = [[square] for square in gold]
    for walk in walks:
        row, col = walk[-1]
        ahead = [(r, c) for r, c in gold if abs(r - row) + abs(c - col) == 1]
        walks += [[*walk, square] for square in ahead if square not in walk]
    return max(walks, key=lambda walk: sum(gold[square] for square in walk), default=[])


def richest_neighbour(mine: list[list[int]]) -> list[Square]:
    gold = {(r, c): x for r, line in enumerate(mine) for c, x in enumerate(line) if x}
    walks = [[square] for square in gold]
    for walk in walks:
        for row, col in walk:  # which grows as it is followed
            ahead = [(r, c) for r, c in gold if abs(r - row) + abs(c - col) == 1]
            walk += sorted((x for x in ahead if x not in walk), key=gold.__getitem__)[-1:]
    return max(walks, key=lambda walk: sum(gold[square] for square in walk), default=[])


def rules(answer: list[Square], mine: list[list[int]]) -> Iterator[Broken]:
    for stop in answer if isinstance(answer, list | tuple) else [answer]:
        if not isinstance(stop, list | tuple) or list(map(type, stop)) != [int, int]:
            yield Broken("a walk is a list of (row, col) squares", f"{stop!r} is not a square")
            return
    stops = [(row, col) for row, col in answer]
    for row, col in stops:
        if not (0 <= row < len(mine) and 0 <= col < len(mine[0])):
            yield Broken("a walk stays in the mine", f"{(row, col)} is outside it")
        elif mine[row][col] == 0:
            yield Broken("a walk never enters rock", f"{(row, col)} is rock")
    for (a, b), (c, d) in pairwise(stops):
        if abs(a - c) + abs(b - d) != 1:
            yield Broken("each step is up, down, left or right", f"{(a, b)} to {(c, d)} is not")
    for stop in dict.fromkeys(stops):
        if stops.count(stop) > 1:
            yield Broken("no square is visited twice", f"{stop} is")


def cost(answer: list[Square], mine: list[list[int]]) -> int:
    return sum(mine[row][col] for row, col in answer)


def board(walk: list[Square], mine: list[list[int]]) -> list[list[str]]:
    cells = [[str(gold or "#") for gold in line] for line in mine]
    for row, col in walk:
        cells[row][col] = f"+{mine[row][col]}"
    return cells


def dug(rng: Random, rows: int, cols: int, seams: int) -> list[list[int]]:
    rich = rng.sample(list(product(range(rows), range(cols))), seams)
    return [[rng.randint(1, 9) * ((r, c) in rich) for c in range(cols)] for r in range(rows)]


def inputs(rng: Random) -> Iterator[Args]:
    for text in ["0", "1", "12", "1 2", "152", "207", "2 0 7", "10 02", "11 11", "9011", "5033"]:
        yield ([list(map(int, line)) for line in text.split()],)
    # Walks that need all four directions, from whichever end they start.
    for text in ["1110 1010 1011", "111 100 111 001", "1111 1001 1011 1000"]:
        yield ([[int(x) * rng.randint(1, 9) for x in line] for line in text.split()],)
    for _ in range(2):  # a short walk that is richer than a long one
        long, short = rng.choices([1, 2], k=4), [rng.randint(5, 9), rng.randint(5, 9), 0, 0]
        yield ([long, [0] * 4, short][:: rng.choice([1, -1])],)
    for rows, cols, seams in [(1, 4, 3), (4, 1, 3), (2, 3, 4), (3, 2, 5), (3, 3, 6), (4, 4, 8)]:
        yield (dug(rng, rows, cols, seams),)
    # Going to the richest neighbour loses gold on these, wherever it starts.
    for rows, cols, seams in [(3, 3, 7), (3, 4, 8), (4, 3, 9), (4, 4, 10), (4, 4, 11)]:
        mine = [[0]]
        while cost(richest_neighbour(mine), mine) == cost(gold_run(mine), mine):
            mine = dug(rng, rows, cols, seams)
        yield (mine,)


EXERCISE = Exercise(
    solver=gold_run,
    statement="""
        Walk through a mine, and collect the gold on every square that you visit. Start and stop
        wherever you like. Each step goes one square up, down, left or right, never into rock, and
        never to a square that you have already visited.

        **Input:** `mine`, a list of 1 to 4 rows, all of one length from 1 to 4. A 0 is rock. At
        most 11 squares hold gold, each an amount from 1 to 9.

        **Output:** any walk that collects the most gold, as a list of `(row, col)` squares in the
        order visited. Return `[]` if there is no gold.
    """,
    background=[CONVENTIONS],
    contract="best",
    rules=rules,
    cost=cost,
    goal="greatest",
    board=board,
    examples=[([[5, 0, 3, 3]],), ([[0, 6, 0], [5, 1, 4], [0, 0, 4]],), ([[0]],)],
    inputs=inputs,
    hints=[
        "One decision is the square to visit next. The first square is a decision too.",
        "Every walk is an answer. Keep a copy of the richest so far, and go on searching.",
    ],
    right=[Variant("digs", by_digging), Variant("lists-every-walk", listing_every_walk)],
    wrong=[
        Wrong("greedy", richest_neighbour),
        Wrong("not-copied", gold_run, {"walk.copy()": "walk"}, Mistake.NOT_COPIED),
        Wrong("forgets-undo", by_digging, {"left[row][col] = here\n": "\n"}, Mistake.NO_UNDO),
        Wrong("longest-walk", gold_run, {"worth(walk) > worth(best)": "len(walk) > len(best)"}),
        Wrong(
            "unsound-bound",
            gold_run,
            {"(row, col) in walk:": "(row, col) in walk or worth(walk) + 9 < worth(best):"},
        ),
        Wrong("wraps-round", gold_run, {"0 <= col <": "-1 <= col <"}, Mistake.RULE_UNCHECKED),
    ],
    equivalent_mutants={
        "if worth(walk) > worth(best): => if worth(walk) >= worth(best):": (
            "It keeps another walk that is as rich."
        ),
    },
)
