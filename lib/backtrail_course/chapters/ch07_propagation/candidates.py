from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import UNITS, Grid, Marks
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import GRID, PENCIL_MARKS
from .deductions import CANDIDATES
from .peers_of import peers_of
from .positions import (
    EASY,
    MEDIUM,
    NO_CANDIDATE,
    STUCK,
    TWELVE_WAYS,
    TWO_WAYS,
    disguised,
    grid_of,
    with_blanks,
)


def candidates(grid: Grid) -> Marks:
    """For each empty cell, the set of digits that none of its peers holds."""
    # Give every empty cell a set of its own, and filled cells no entry at all.
    # Start from the digits 1 to 9, and take away what the peers hold.
    ### BEGIN SOLUTION
    marks = {}
    for row in range(9):
        for col in range(9):
            if grid[row][col] == 0:
                taken = {grid[r][c] for r, c in peers_of((row, col))}
                marks[row, col] = set(range(1, 10)) - taken
    return marks
    ### END SOLUTION


def by_crossing_off(grid: Grid) -> Marks:
    marks = {(r, c): set(range(1, 10)) for r in range(9) for c in range(9) if not grid[r][c]}
    for unit in UNITS.values():
        for cell in marks.keys() & unit:
            marks[cell].difference_update(grid[r][c] for r, c in unit)
    return marks


def by_asking(grid: Grid) -> Marks:
    def allowed(row: int, col: int, digit: int) -> bool:
        box = [grid[row // 3 * 3 + i // 3][col // 3 * 3 + i % 3] for i in range(9)]
        column = [line[col] for line in grid]
        return digit not in grid[row] and digit not in column and digit not in box

    empty = [(row, col) for row in range(9) for col in range(9) if grid[row][col] == 0]
    return {cell: {digit for digit in range(1, 10) if allowed(*cell, digit)} for cell in empty}


def inputs(rng: Random) -> Iterator[Args | Case]:
    for blanks in (0, 1, 1, 2, 3, 4, 6, 9, 12, 16, 20, 30, 45, 80, 81):
        yield (with_blanks(rng, blanks),)
    for text in (TWO_WAYS, TWELVE_WAYS, *STUCK, EASY, MEDIUM):
        yield (disguised(text, rng),)
    yield Case((disguised(NO_CANDIDATE, rng),), why="A cell with no candidates keeps an empty set.")


EXERCISE = Exercise(
    solver=candidates,
    statement="""
        **Input:** a `Grid` with no conflict. Leave it as it is.

        **Output:** its `Marks`: a dictionary with a set of candidates for every empty cell, even if
        that set is empty, and no entry for a filled cell. Marks get rubbed out later, so each must
        be an ordinary `set`, not a `frozenset`.
    """,
    background=[GRID, PENCIL_MARKS],
    contract=CANDIDATES,
    examples=[(grid_of(TWO_WAYS),)],
    inputs=inputs,
    points=2,
    board="sudoku",
    hints=[
        "For one cell, collect the digits of its peers in a set. It does no harm if 0 is among "
        "them.",
        "Sets subtract: `{1, 2, 3} - {0, 2}` is `{1, 3}`.",
    ],
    right=[Variant("crosses-off", by_crossing_off), Variant("asks", by_asking)],
    wrong=[
        Wrong("marks-filled-cells", candidates, {"grid[row][col] == 0": "True"}),
        Wrong("no-box", by_asking, {" and digit not in box": ""}),
        Wrong("no-nine", by_asking, {"range(1, 10)": "range(1, 9)"}, Mistake.OFF_BY_ONE),
        Wrong(
            "one-set-for-all",
            by_crossing_off,
            {"set(range(1, 10))": "every", "marks = {": "every = {*range(1, 10)}\n    marks = {"},
            Mistake.SHARED_PARTS,
        ),
        Wrong(
            "drops-empty-sets",
            by_crossing_off,
            {"return marks": "return {cell: marks[cell] for cell in marks if marks[cell]}"},
            Mistake.TAKEN_FOR_FALSE,
        ),
        Wrong("prints", candidates, {"return marks": "print(marks)"}, Mistake.PRINTED),
        Wrong(
            "frozensets",
            candidates,
            {"set(range(1, 10)) - taken": "frozenset(range(1, 10)) - taken"},
            Mistake.WRONG_SHAPE,
        ),
    ],
)
