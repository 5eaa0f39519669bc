from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import UNITS, Grid
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import GRID, UNIT_NAMES
from .deductions import CONFLICT
from .positions import FULL, HOPELESS, NO_CANDIDATE, disguised, grid_of, transposed, with_blanks


def find_conflict(grid: Grid) -> tuple[str, int] | None:
    """A unit's name and a digit that it holds twice, or None if there is no such unit."""
    # UNITS.items() gives each unit's name and its cells.
    # Within one unit, remember the digits that you have seen. 0 is not a digit.
    ### BEGIN SOLUTION
    for name, unit in UNITS.items():
        seen = set()
        for row, col in unit:
            digit = grid[row][col]
            if digit != 0 and digit in seen:
                return name, digit
            seen.add(digit)
    return None
    ### END SOLUTION


def by_counting(grid: Grid) -> tuple[str, int] | None:
    for name in sorted(UNITS):
        counts = Counter(grid[row][col] for row, col in UNITS[name])
        for digit in range(1, 10):
            if counts[digit] > 1:
                return name, digit
    return None


def by_one_sweep(grid: Grid) -> tuple[str, int] | None:
    seen = set()
    for row in range(9):
        for col in range(9):
            digit = grid[row][col]
            for name in [f"row {row}", f"column {col}", f"box {row // 3 * 3 + col // 3}"]:
                if digit and (name, digit) in seen:
                    return name, digit
                seen.add((name, digit))
    return None


def broken(grid: Grid, kind: str) -> Case:
    return Case((grid,), rule=f"no digit repeats in a {kind}")


def inputs(rng: Random) -> Iterator[Args | Case]:
    for name, unit in UNITS.items():
        others = [set(cells) for cells in UNITS.values() if cells != unit]
        pairs = [p for p in combinations(unit, 2) if not any(set(p) <= cells for cells in others)]
        kind, number = name.split()
        grid = [[0] * 9 for _ in range(9)]
        for row, col in pairs[-1] if number == "8" else rng.choice(pairs):
            grid[row][col] = int(number) + 1
        yield broken(grid, kind)
    for blanks in (0, 0, 1, 20, 40, 60, 79, 81):
        yield (with_blanks(rng, blanks),)
    yield from [(disguised(HOPELESS, rng),), (disguised(NO_CANDIDATE, rng),)]
    # Full grids: two cells of one row and box swapped, and a Latin square with bad boxes.
    swapped = disguised(FULL, rng)
    swapped[4][0], swapped[4][1] = swapped[4][1], swapped[4][0]
    yield from [broken(swapped, "column"), broken(transposed(swapped), "row")]
    yield broken([[(row + col) % 9 + 1 for col in range(9)] for row in range(9)], "box")
    yield ([[5] * 9 for _ in range(9)],)  # every unit adds up to 45


EXERCISE = Exercise(
    solver=find_conflict,
    statement="""
        Two equal digits in one unit are a **conflict**.

        **Input:** a `Grid`, which may be empty, full or anything between. Leave it as it is.

        **Output:** a unit's name and a digit that is repeated in it, or `None` if there is no
        conflict. If there are several, any one will do.
    """,
    background=[GRID, UNIT_NAMES],
    contract=CONFLICT,
    examples=[(grid_of("7" + "." * 9 + "7" + "." * 70),)],
    inputs=inputs,
    points=2,
    board="sudoku",
    hints=[
        "With `UNITS`, rows, columns and boxes are all alike: one loop over its 27 entries does "
        "for all three.",
        "Start a fresh set for each unit. Return as soon as a digit is in the set already, and "
        "return `None` only after the last unit.",
    ],
    right=[Variant("counts", by_counting), Variant("one-sweep", by_one_sweep)],
    wrong=[
        Wrong("zeros-conflict", find_conflict, {"digit != 0 and ": ""}, Mistake.RULE_UNCHECKED),
        Wrong(
            "no-boxes",
            by_one_sweep,
            {', f"box {row // 3 * 3 + col // 3}"': ""},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "no-columns",
            by_counting,
            {"in sorted(UNITS)": 'in [n for n in UNITS if n[0] != "c"]'},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("misses-nines", by_counting, {"range(1, 10)": "range(1, 9)"}, Mistake.OFF_BY_ONE),
        Wrong(
            "boxes-numbered-downward",
            by_one_sweep,
            {"row // 3 * 3 + col // 3": "row // 3 + col // 3 * 3"},
        ),
        Wrong(
            "first-unit-only",
            find_conflict,
            {"\n    return None": "\n        return None"},
            Mistake.ONE_TURN,
        ),
    ],
    equivalent_mutants={
        "return None => pass": "A function that runs off its end returns None.",
    },
)
