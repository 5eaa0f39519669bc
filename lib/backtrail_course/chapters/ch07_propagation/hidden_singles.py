from collections import defaultdict
from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.puzzles.pencil import UNITS, Grid, Log, Marks, write
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import GRID, LOG, PASSES, PENCIL_MARKS, UNIT_NAMES, WRITING
from .deductions import HIDDEN_SINGLES
from .naked_singles import common_grids, with_history
from .positions import FULL, HIDDEN_IN_BOX, HIDDEN_IN_LINE, disguises, grid_of, state, transposed


def hidden_singles(grid: Grid, marks: Marks, log: Log) -> bool:
    """Write digits that have just one place in some unit. True if any was written."""
    # For each unit and each digit, list the empty cells of the unit that could take the digit.
    # The reason to log is f"only place in {name}", with the unit's name from UNITS.
    ### BEGIN SOLUTION
    changed = False
    for name, unit in UNITS.items():
        for digit in range(1, 10):
            places = [cell for cell in unit if cell in marks and digit in marks[cell]]
            if len(places) == 1:
                [cell] = places
                write(grid, marks, cell, digit)
                log.append((cell, digit, f"only place in {name}"))
                changed = True
    return changed
    ### END SOLUTION


def by_asking_each_cell(grid: Grid, marks: Marks, log: Log) -> bool:
    for name, unit in reversed(UNITS.items()):
        empty = [cell for cell in unit if cell in marks]
        for cell in empty:
            elsewhere = [marks[other] for other in empty if other != cell]
            for digit in marks[cell].difference(*elsewhere):
                write(grid, marks, cell, digit)
                log.append((cell, digit, "only place in " + name))
                return True
    return False


def by_tallying(grid: Grid, marks: Marks, log: Log) -> bool:
    places = defaultdict(list)
    for name, unit in UNITS.items():
        for cell in unit:
            for digit in marks.get(cell, ()):
                places[name, digit].append(cell)
    written = 0
    for (name, digit), cells in places.items():
        if len(cells) == 1 and digit in marks.get(cells[0], ()):
            write(grid, marks, cells[0], digit)
            log.append((cells[0], digit, f"only place in {name}"))
            written += 1
    return written > 0


def inputs(rng: Random) -> Iterator[Case]:
    rows = list(disguises(HIDDEN_IN_LINE, rng))
    alone = {"row": rows, "column": map(transposed, rows), "box": disguises(HIDDEN_IN_BOX, rng)}
    for kind, grids in alone.items():
        for grid in grids:
            rule = f"a digit with one place in a {kind} goes there"
            yield Case((*state(grid), []), rule=rule, why=where_it_hides(grid))
    for grid in common_grids(rng):
        yield Case((*state(grid), []), why=where_it_hides(grid))
    yield from with_history(rng)


def where_it_hides(grid: Grid) -> str:
    log: Log = []
    if not hidden_singles(*state(grid), log):
        return ""
    cell, digit, reason = log[0]
    return f"For {digit}, {cell} is the {reason}."


EXERCISE = Exercise(
    solver=hidden_singles,
    statement="""
        **Input:** a `grid` with no conflict, which may have no solution; its `marks`; and a `log`
        that may hold earlier steps.

        **Output:** **in place**, write digits that have exactly one place in some unit. Log each
        with a reason that names the unit, as in `((0, 4), 7, "only place in row 0")`. Return `True`
        if you wrote a digit, and `False` if not.

        Write one or many, in any order, but at least one when there is one. Each reason must be
        true at the moment that it is logged.
    """,
    background=[GRID, UNIT_NAMES, PENCIL_MARKS, WRITING, LOG, PASSES],
    contract=HIDDEN_SINGLES,
    examples=[(*state(grid_of(".." + FULL[2:])), [])],
    inputs=inputs,
    points=3,
    board="sudoku",
    hints=[
        "Filled cells have no entry in `marks`, so ask `cell in marks` before you look inside.",
        "A digit that the unit holds already is in none of its pencil marks. It has no places, so "
        "it needs no special treatment.",
        "List a digit's places afresh each time, and write at once. A list made earlier may name "
        "a cell that has been filled since.",
    ],
    right=[Variant("asks-each-cell", by_asking_each_cell), Variant("tallies", by_tallying)],
    wrong=[
        Wrong(
            "changed-outside-the-if",
            hidden_singles,
            {"                changed = True": "            changed = True"},
            Mistake.FALSE_CHANGE,
        ),
        Wrong(
            "counts-looks-not-writes",
            by_tallying,
            {"written > 0": "len(places) > 0"},
            Mistake.FALSE_CHANGE,
        ),
        Wrong("trusts-an-old-tally", by_tallying, {" and digit in marks.get(cells[0], ())": ""}),
        Wrong(
            "no-boxes",
            by_asking_each_cell,
            {"reversed(UNITS.items())": "list(UNITS.items())[:18]"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("misses-nines", hidden_singles, {"range(1, 10)": "range(1, 9)"}, Mistake.OFF_BY_ONE),
        Wrong(
            "takes-the-first-place",
            hidden_singles,
            {"len(places) == 1": "places", "[cell] = places": "cell = places[0]"},
        ),
    ],
    equivalent_mutants={
        f"for digit in range(1, 10): => for digit in {wider}:": "No cell has that candidate."
        for wider in ("range(0, 10)", "range(1, 11)")
    },
)
