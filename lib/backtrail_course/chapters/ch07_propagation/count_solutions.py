from collections.abc import Iterator
from copy import deepcopy
from random import Random

from backtrail.puzzles.pencil import Grid, Marks, write
from backtrail_course.exercise import Args, Exercise, Mistake, Table, Variant, Wrong, show

from . import positions
from .background import GRID, PENCIL_MARKS, WRITING
from .deductions import spell_call
from .positions import disguised, grid_of, state, with_blanks


def count_solutions(grid: Grid, marks: Marks) -> int:
    """The number of ways to finish the grid."""
    # Base case: marks has no cell left, so the grid is one solution.
    # Otherwise take a cell with the fewest candidates. For each of them:
    # copy the grid and the marks, write the digit in the copies, and count their solutions.
    ### BEGIN SOLUTION
    if not marks:
        return 1
    cell = min(marks, key=lambda cell: len(marks[cell]))
    total = 0
    for digit in marks[cell]:
        new_grid = [row[:] for row in grid]
        new_marks = {other: set(digits) for other, digits in marks.items()}
        write(new_grid, new_marks, cell, digit)
        total += count_solutions(new_grid, new_marks)
    return total
    ### END SOLUTION


def by_deep_copies(grid: Grid, marks: Marks) -> int:
    if len(marks) == 0:
        return 1
    cell, counts = min(marks), []
    for digit in sorted(marks[cell]):
        branch = deepcopy((grid, marks))
        write(*branch, cell, digit)
        counts.append(by_deep_copies(*branch))
    return sum(counts)


def by_stack(grid: Grid, marks: Marks) -> int:
    waiting, found = [(grid, marks)], 0
    while waiting:
        rows, left = waiting.pop()
        if not left:
            found += 1
            continue
        _, cell = min((len(digits), cell) for cell, digits in left.items())
        for digit in left[cell]:
            child = [list(row) for row in rows], {key: left[key].copy() for key in left}
            write(*child, cell, digit)
            waiting.append(child)
    return found


class Count(Table):
    def spell(self, name: str, args: Args) -> str:
        return spell_call(name, args[0], show(args[1], 3000))


def inputs(rng: Random) -> Iterator[Args]:
    for blanks in (0, 1, 2, 3, 12, 20):
        yield state(with_blanks(rng, blanks))
    for text in [
        positions.TWO_WAYS,
        positions.TWELVE_WAYS,
        positions.NO_CANDIDATE,
        positions.HOPELESS,
        *positions.STUCK[:2],
    ]:
        yield state(disguised(text, rng))


EXERCISE = Exercise(
    solver=count_solutions,
    statement="""
        **Input:** a `grid` with no conflict and at most 20 empty cells, and its `marks`.

        **Output:** the number of its solutions, which may be 0. A full grid has one. Give each
        branch its own copy of the grid and the marks, and leave those that you were given as they
        are.
    """,
    background=[GRID, PENCIL_MARKS, WRITING],
    contract=Count(described="a whole number"),
    examples=[state(grid_of(positions.TWO_WAYS))],
    inputs=inputs,
    points=0,
    board="sudoku",
    hints=[
        "`min(marks, key=...)` finds the cell, if the key gives the number of a cell's candidates. "
        "A cell with none needs no special care: the loop does nothing, and the total stays 0.",
        "`[row[:] for row in grid]` copies the grid. The marks need a new set for each cell: "
        "`{other: set(digits) for other, digits in marks.items()}`.",
        "Make the copies *inside* the loop over the digits, so that each digit starts afresh.",
    ],
    right=[Variant("deep-copies", by_deep_copies), Variant("stack", by_stack)],
    wrong=[
        Wrong(
            "shares-the-sets",
            count_solutions,
            {"{other: set(digits) for other, digits in marks.items()}": "dict(marks)"},
            Mistake.SHARED_PARTS,
        ),
        Wrong(
            "shares-the-rows",
            count_solutions,
            {"[row[:] for row in grid]": "grid[:]"},
            Mistake.CHANGED_INPUT,
        ),
        Wrong(
            "copies-nothing",
            by_deep_copies,
            {"deepcopy((grid, marks))": "grid, marks"},
            Mistake.CHANGED_INPUT,
        ),
        Wrong("keeps-the-last-count", count_solutions, {"total += ": "total = "}),
        Wrong("stops-at-the-first", by_stack, {"found += 1": "return 1"}),
    ],
    equivalent_mutants={
        "cell = min(marks, key=lambda cell: len(marks[cell])) => "
        "cell = max(marks, key=lambda cell: len(marks[cell]))": "Any cell gives the same count.",
    },
)
