from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import UNITS, Grid, Log, Marks, Pass
from backtrail_course.exercise import Exercise, Variant, Wrong

from . import positions
from .background import ENDINGS, GRID, LOG, PASSES, PENCIL_MARKS, UNIT_NAMES
from .deductions import PROPAGATION
from .hidden_singles import by_asking_each_cell, hidden_singles
from .naked_singles import by_one_at_a_time, naked_singles
from .positions import after_a_guess, disguised, disguises, grid_of, state, transposed, with_blanks


def propagate(grid: Grid, marks: Marks, log: Log, passes: list[Pass]) -> tuple[str, int]:
    """Run the passes until none changes anything. Returns the ending and the rounds."""
    # Call each pass like this: one_pass(grid, marks, log). Count the calls that return True.
    # When a whole sweep through the passes changes nothing, see which ending it is.
    ### BEGIN SOLUTION
    rounds = 0
    changed = True
    while changed:
        changed = False
        for one_pass in passes:
            if one_pass(grid, marks, log):
                rounds += 1
                changed = True

    if any(len(digits) == 0 for digits in marks.values()):
        return "contradiction", rounds
    for unit in UNITS.values():
        possible = set()
        for row, col in unit:
            possible |= marks.get((row, col), {grid[row][col]})
        if len(possible) < 9:
            return "contradiction", rounds
    return ("stuck" if marks else "solved"), rounds
    ### END SOLUTION


def by_cheapest_first(grid: Grid, marks: Marks, log: Log, passes: list[Pass]) -> tuple[str, int]:
    def has_no_place(digit: int, name: str) -> bool:
        cells = UNITS[name]
        return not any(grid[r][c] == digit or digit in marks.get((r, c), ()) for r, c in cells)

    count = 0
    while marks:
        if set() in marks.values():
            return "contradiction", count
        if any(has_no_place(digit, name) for digit in range(1, 10) for name in UNITS):
            return "contradiction", count
        if not any(technique(grid, marks, log) for technique in passes):
            return "stuck", count
        count += 1
    return "solved", count


def by_recursion(grid: Grid, marks: Marks, log: Log, passes: list[Pass]) -> tuple[str, int]:
    done = 0
    for technique in reversed(passes):
        while technique(grid, marks, log):
            done += 1
    if done:
        ending, more = by_recursion(grid, marks, log, passes)
        return ending, done + more
    for cells in UNITS.values():
        empty = [marks[cell] for cell in cells if cell in marks]
        if not all(empty) or len(set().union(*empty)) < len(empty):
            return "contradiction", 0
    return ("solved", 0) if len(marks) == 0 else ("stuck", 0)


NAKED: dict[str, Pass] = {"naked_singles": naked_singles}
HIDDEN: dict[str, Pass] = {"hidden_singles": hidden_singles}
BOTH = NAKED | HIDDEN
# Passes that write one digit a call have to take many turns.
SLOW: dict[str, Pass] = {"naked_singles": by_one_at_a_time, "hidden_singles": by_asking_each_cell}


def scripted(grid: Grid, passes: dict[str, Pass]) -> Args:
    """The arguments of a case, with the rounds that its stand-in passes will play."""
    position = state(grid)
    script: list[tuple[str, Log]] = []
    played = -1
    while played < len(script):
        played = len(script)
        for name, one_pass in passes.items():
            steps: Log = []
            if one_pass(*position, steps):
                script.append((name, steps))
    return *state(grid), [], list(passes), script


def inputs(rng: Random) -> Iterator[Args | Case]:
    for passes in ({}, NAKED, HIDDEN, BOTH, SLOW):
        for blanks in (0, 1, 3):
            yield scripted(with_blanks(rng, blanks), passes)
        yield scripted(disguised(positions.NO_NAKED, rng), passes)
    for text in (positions.TWO_WAYS, positions.HOPELESS, positions.NO_HIDDEN, positions.MEDIUM):
        yield scripted(disguised(text, rng), BOTH)
    yield scripted(grid_of(positions.NAKED_AGAIN), BOTH)  # a disguise would change the sweep
    *position, _, script = scripted(disguised(positions.NO_NAKED, rng), BOTH)
    yield *position, [*NAKED, *BOTH], script  # there may be more than two passes
    yield scripted(with_blanks(rng, 25), SLOW)
    yield scripted(with_blanks(rng, 12), {"naked_singles": by_one_at_a_time})
    for text in (positions.HOPELESS, positions.STUCK[0]):
        for grid in after_a_guess(text, rng):
            yield scripted(grid, BOTH)
    rule = "a cell with no candidate is a contradiction"
    yield Case(scripted(disguised(positions.NO_CANDIDATE, rng), {}), rule=rule)
    lines = list(disguises(positions.NO_PLACE_IN_LINE, rng))
    boxes = list(disguises(positions.NO_PLACE_IN_BOX, rng))
    for grid in [*lines, *map(transposed, lines[::4]), *boxes[::4]]:
        yield Case(scripted(grid, {}), rule="a digit with no place in a unit is a contradiction")


EXERCISE = Exercise(
    solver=propagate,
    statement="""
        **Input:** a `grid` with no conflict, its `marks`, a `log`, and `passes`, a list of zero or
        more functions such as `[naked_singles, hidden_singles]`. Call the passes in the list, never
        one of your own by name. The check hands you stand-ins with those two names, which may write
        only a few of the singles in one call.

        **Output:** change the grid, the marks and the log in place by running the passes, in any
        order, to a fixed point. You may stop early at a contradiction. Return the ending and the
        number of **rounds**. A round is one call of a pass that returned `True`.
    """,
    background=[GRID, UNIT_NAMES, PENCIL_MARKS, LOG, PASSES, ENDINGS],
    contract=PROPAGATION,
    examples=[scripted(grid_of(".." + positions.FULL[2:]), BOTH)],
    inputs=inputs,
    points=3,
    board="sudoku",
    hints=[
        "Use a flag. Clear it, call every pass, and set it whenever one returns `True`. Go round "
        "again while it is set.",
        "A contradiction never goes away, so it is enough to look for one after the loop.",
        "For one unit, put its written digits and all its pencil marks into one set. If that set "
        "has fewer than nine members, some digit has no place.",
    ],
    right=[Variant("cheapest-first", by_cheapest_first), Variant("recursive", by_recursion)],
    wrong=[
        Wrong(
            "one-sweep", propagate, {"    changed = True\n\n": "    pass\n\n"}, Mistake.UNFINISHED
        ),
        Wrong(
            "never-goes-back",
            by_recursion,
            {
                "if done:": "if False:",
                '("solved", 0)': '("solved", done)',
                '("stuck", 0)': '("stuck", done)',
                '"contradiction", 0': '"contradiction", done',
            },
            Mistake.UNFINISHED,
        ),
        Wrong(
            "only-the-last-pass-sets-the-flag",
            propagate,
            {"            if one_pass(": "            changed = False\n            if one_pass("},
            Mistake.OVERWRITTEN,
        ),
        Wrong(
            "ignores-missing-digits",
            propagate,
            {"len(possible) < 9": "False"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "ignores-empty-marks",
            by_cheapest_first,
            {"set() in marks.values()": "False"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("forgets-written-digits", by_cheapest_first, {"grid[r][c] == digit or ": ""}),
        Wrong("counts-sweeps", by_recursion, {"done + more": "1 + more"}, Mistake.SLIP),
        Wrong(
            "never-clears-the-flag",
            propagate,
            {"        changed = False\n": ""},
            Mistake.ENDLESS_LOOP,
        ),
    ],
)
