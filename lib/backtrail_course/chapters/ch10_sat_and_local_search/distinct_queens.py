from collections.abc import Iterator
from itertools import combinations, permutations
from random import Random
from typing import Any

from backtrail.puzzles.queens import PLACEMENTS as QUEENS
from backtrail_course.chapters.conventions import ALL_ANSWERS, CONVENTIONS
from backtrail_course.exercise import Args, Case, Exercise, Fault, FindAll, Mistake, Variant, Wrong

from .background import PLACEMENTS


def distinct_queens(n: int) -> list[list[int]]:
    """One valid placement of n queens from each class under rotation and reflection."""

    # Find the placements by backtracking, one queen to a row.
    # A quarter turn takes the square (row, col) to (col, n - 1 - row).
    # Keep a placement only if none of its eight images has been kept.
    ### BEGIN SOLUTION
    def images(columns: list[int]) -> list[list[int]]:
        found = []
        for _ in range(4):
            columns = [n - 1 - columns.index(row) for row in range(n)]
            found += [columns, columns[::-1]]
        return found

    kept: list[list[int]] = []

    def place(columns: list[int]) -> None:
        row = len(columns)
        if row == n and not any(image in kept for image in images(columns)):
            kept.append(columns)
        for col in range(n):
            if all(abs(col - c) not in (0, row - r) for r, c in enumerate(columns)):
                place([*columns, col])

    place([])
    return kept
    ### END SOLUTION


def largest_image(n: int) -> list[tuple[int, ...]]:
    best = set()
    for cols in permutations(range(n)):
        if len({c + r for r, c in enumerate(cols)}) == n:
            if len({c - r for r, c in enumerate(cols)}) == n:
                forms = [cols, tuple(cols.index(c) for c in range(n))]
                forms += [form[::-1] for form in forms]
                forms += [tuple(n - 1 - c for c in form) for form in forms]
                best.add(max(forms))
    return list(best)


def left_half_first(n: int) -> list[list[int]]:
    answers = []
    seen = set()
    stack = [[(0, col)] for col in range((n + 1) // 2)]
    while stack:
        squares = stack.pop()
        row = len(squares)
        if row < n:
            taken = {c + way * (row - r) for r, c in squares for way in (-1, 0, 1)}
            stack += [[*squares, (row, col)] for col in range(n) if col not in taken]
        elif frozenset(squares) not in seen:
            answers.append([col for _, col in squares])
            for _ in range(4):
                squares = [(c, n - 1 - r) for r, c in squares]
                seen.add(frozenset(squares))
                seen.add(frozenset((c, r) for r, c in squares))
    return answers


def distances(placement: list[int]) -> tuple[tuple[int, ...], ...]:
    """Return what no turn or reflection alters: how far each queen is from each of the others.

    The tests show that this tells the classes apart at every size that the task allows.
    """
    apart: list[list[int]] = [[] for _ in placement]
    for (a, b), (c, d) in combinations(enumerate(placement), 2):
        apart[a].append((a - c) ** 2 + (b - d) ** 2)
        apart[c].append(apart[a][-1])
    return tuple(sorted(tuple(sorted(each)) for each in apart))


class OneOfEachClass(FindAll):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        for fault in super().faults(case, value, after):
            if fault.kind == "duplicate":
                key = self.same(fault.answer)
                twin = next(each for each in value if self.same(each) == key)
                if list(twin) != list(fault.answer):
                    say = f"{fault.answer} is {twin} turned or reflected. Keep only one of them."
                    advice = "Two placements of one class are both kept."
                    fault = Fault("value", say, mistake=Mistake.DUPLICATES, advice=advice)
            elif fault.kind == "missing":
                fault = fault._replace(say=f"{fault.say} So are all its turns and reflections.")
            yield fault


def inputs(rng: Random) -> Iterator[tuple[int]]:
    for n in range(1, 9):
        yield (n,)


EXERCISE = Exercise(
    solver=distinct_queens,
    statement="""
        A board has eight **images**: itself after 0, 1, 2 or 3 quarter turns, and the reflection of
        each of those in a mirror. Two placements are in the same **class** if one is an image of
        the other.

        **Input:** `n`, from 1 to 8.

        **Output:** a list with exactly one valid placement of n queens from each class. Any member
        may stand for its class. For n = 8 there are 12.
    """,
    background=[CONVENTIONS, ALL_ANSWERS, PLACEMENTS],
    contract=OneOfEachClass(
        shape=QUEENS.shape, described=QUEENS.described, rules=QUEENS.rules, same=distances
    ),
    examples=[(3,), (4,), (5,)],
    inputs=inputs,
    held_back=[(7,)],
    board="queens",
    hints=[
        "Write the quarter turn as a helper, and test it: four turns must give the list back, and "
        "one turn of `[0, 2, 4, 1, 3]` gives `[4, 1, 3, 0, 2]`.",
        "Reversing the list reflects the board, top to bottom. Turn four times, and collect each "
        "result and its reverse: those are all eight images, though some may be equal.",
    ],
    right=[Variant("largest-image", largest_image), Variant("left-half-first", left_half_first)],
    wrong=[
        Wrong(
            "turns-only",
            distinct_queens,
            {"[columns, columns[::-1]]": "[columns]"},
            Mistake.DUPLICATES,
        ),
        Wrong("two-turns", distinct_queens, {"range(4)": "range(2)"}, Mistake.DUPLICATES),
        Wrong(
            "mirrors-only",
            largest_image,
            {", tuple(cols.index(c) for c in range(n))]": "]"},
            Mistake.DUPLICATES,
        ),
        Wrong("one-diagonal", left_half_first, {"(-1, 0, 1)": "(0, 1)"}, Mistake.RULE_UNCHECKED),
        Wrong(
            "leaves-out-the-middle",
            left_half_first,
            {"(n + 1) // 2": "n // 2"},
            Mistake.OFF_BY_ONE,
        ),
    ],
    equivalent_mutants={
        "for _ in range(4): => for _ in range(5):": "A fifth turn repeats the first."
    },
)
