from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.puzzles.pencil import Grid, Log, Marks, write
from backtrail_course.exercise import Exercise, Variant, Wrong

from . import positions
from .background import GRID, LOG, PASSES, PENCIL_MARKS, WRITING
from .deductions import NAKED_SINGLES
from .positions import after_a_guess, disguised, disguises, grid_of, state, with_blanks


def naked_singles(grid: Grid, marks: Marks, log: Log) -> bool:
    """Fill cells that have just one candidate. True if any was filled."""
    # write removes a cell from marks, so loop over a copy of the keys: list(marks).
    # For each digit that you write, add (cell, digit, "only candidate") to the log.
    ### BEGIN SOLUTION
    changed = False
    for cell in list(marks):
        if len(marks[cell]) == 1:
            [digit] = marks[cell]
            write(grid, marks, cell, digit)
            log.append((cell, digit, "only candidate"))
            changed = True
    return changed
    ### END SOLUTION


def by_one_at_a_time(grid: Grid, marks: Marks, log: Log) -> bool:
    for cell, digits in sorted(marks.items(), reverse=True):
        if len(digits) == 1:
            digit = min(digits)
            log.append((cell, digit, "only candidate"))
            write(grid, marks, cell, digit)
            return True
    return False


def by_listing_first(grid: Grid, marks: Marks, log: Log) -> bool:
    before = len(marks)
    while singles := [(cell, min(left)) for cell, left in marks.items() if len(left) == 1]:
        for cell, digit in singles:
            if digit in marks[cell]:
                write(grid, marks, cell, digit)
                log += [(cell, digit, "only candidate")]
    return len(marks) < before


def common_grids(rng: Random) -> Iterator[Grid]:
    """For either pass: with singles and without, and branches that a wrong guess has doomed."""
    for blanks in (0, 1, 2, 3, 8, 30):
        yield with_blanks(rng, blanks)
    for text in (positions.TWO_WAYS, positions.NO_NAKED, positions.NO_HIDDEN, positions.STUCK[0]):
        yield disguised(text, rng)
    for text in (positions.NO_CANDIDATE, positions.NO_PLACE_IN_LINE, positions.MEDIUM):
        yield disguised(text, rng)
    for text in (positions.HOPELESS, positions.STUCK[0]):
        yield from after_a_guess(text, rng)


def with_history(rng: Random) -> Iterator[Case]:
    """The log is not always empty at the start."""
    for grid in (with_blanks(rng, 0), with_blanks(rng, 1), disguised(positions.TWO_WAYS, rng)):
        col = next(col for col in range(9) if grid[0][col])
        yield Case((*state(grid), [((0, col), grid[0][col], "guess")]))


def inputs(rng: Random) -> Iterator[Case]:
    why = "Some cell has just one candidate."
    for grid in [*disguises("." + positions.FULL[1:], rng), *common_grids(rng)]:
        yield Case((*state(grid), []), why=why)
    yield Case((*state(disguised(positions.RIVALS, rng)), []), why=why)
    yield from with_history(rng)


EXERCISE = Exercise(
    solver=naked_singles,
    statement="""
        **Input:** a `grid`, its `marks`, and a `log` that may hold earlier steps. The grid has no
        conflict, but it may come from a wrong guess and have no solution.

        **Output:** fill naked singles **in place**, and for each append
        `(cell, digit, "only candidate")` to the log. Return `True` if you wrote a digit, and
        `False` if not.

        You may fill one single or many, in any order, as long as you fill at least one when there
        is one. The check follows your log step by step, and each reason must be true *at that
        moment*.
    """,
    background=[GRID, PENCIL_MARKS, WRITING, LOG, PASSES],
    contract=NAKED_SINGLES,
    examples=[(*state(grid_of(".." + positions.FULL[2:])), [])],
    inputs=inputs,
    points=3,
    board="sudoku",
    hints=[
        "A set has no `[0]`. To get the digit out of a set of one, use `min(marks[cell])`.",
        "Look at a cell's marks at the moment you reach it, not before the loop. An earlier "
        "`write` may have made it a single, or taken away its last candidate.",
        "Start with `changed = False`, and set it to `True` right beside the call to `write`.",
    ],
    right=[Variant("one-at-a-time", by_one_at_a_time), Variant("lists-first", by_listing_first)],
    wrong=[
        Wrong(
            "changed-outside-the-if",
            naked_singles,
            {"            changed = True": "        changed = True"},
            Mistake.FALSE_CHANGE,
        ),
        Wrong(
            "true-if-the-log-has-steps",
            by_listing_first,
            {"len(marks) < before": "len(log) > 0"},
            Mistake.FALSE_CHANGE,
        ),
        Wrong("trusts-an-old-list", by_listing_first, {"digit in marks[cell]": "True"}),
        Wrong(
            "leaves-the-marks",
            by_one_at_a_time,
            {"write(grid, marks, cell, digit)": "grid[cell[0]][cell[1]] = digit"},
        ),
        Wrong(
            "last-cell-decides",
            naked_singles,
            {"list(marks):": "list(marks):\n        changed = False"},
            Mistake.OVERWRITTEN,
        ),
        Wrong("forgets-false", by_one_at_a_time, {"return False": ""}, Mistake.NO_RETURN),
        Wrong(
            "loops-over-the-dictionary",
            naked_singles,
            {"in list(marks)": "in marks"},
            Mistake.CHANGED_IN_LOOP,
        ),
    ],
)
