from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from random import Random

from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import (
    Grid,
    Log,
    Marks,
    Settle,
    simple_settle,  # noqa: F401
    write,
)
from backtrail_course.exercise import Exercise, Variant, Wrong

from . import positions
from .background import ENDINGS, GRID, LOG, PENCIL_MARKS, WRITING
from .guessing import SEARCH
from .positions import after_a_guess, disguised, grid_of, state, with_blanks

Result = tuple[list[Grid], dict[str, int]]


def search_sudoku(grid: Grid, marks: Marks, log: Log, limit: int, settle: Settle) -> Result:
    """Up to limit solutions, and the statistics of the search that found them."""
    solutions: list[Grid] = []
    stats = {"guesses": 0, "branches": 0, "depth": 0, "rounds": 0}
    # Write an inner function explore(grid, marks, depth). It settles first.
    # If that leaves it stuck, it picks a cell with the fewest candidates, and for each one:
    # copy, write, log the guess, explore the copy, stop if the limit is reached, log the undo.
    ### BEGIN SOLUTION

    def explore(grid: Grid, marks: Marks, depth: int) -> None:
        ending, rounds = settle(grid, marks, log)
        stats["rounds"] += rounds
        stats["depth"] = max(stats["depth"], depth)
        if ending == "solved":
            solutions.append(grid)
        elif ending == "stuck":
            cell = min(marks, key=lambda cell: len(marks[cell]))
            stats["guesses"] += 1
            for digit in sorted(marks[cell]):
                new_grid = [row[:] for row in grid]
                new_marks = {other: set(digits) for other, digits in marks.items()}
                write(new_grid, new_marks, cell, digit)
                log.append((cell, digit, "guess"))
                stats["branches"] += 1
                explore(new_grid, new_marks, depth + 1)
                if len(solutions) == limit:
                    return
                log.append((cell, digit, "undo"))

    explore(grid, marks, 0)
    return solutions, stats
    ### END SOLUTION


def by_yielding(grid: Grid, marks: Marks, log: Log, limit: int, settle: Settle) -> Result:
    stats = dict.fromkeys(["depth", "rounds", "guesses", "branches"], 0)

    def solutions(grid: Grid, marks: Marks, depth: int) -> Iterator[Grid]:
        ending, rounds = settle(grid, marks, log)
        stats["rounds"] += rounds
        if ending != "stuck":
            yield from [grid] if ending == "solved" else []
            return
        stats["guesses"] += 1
        stats["depth"] = max(stats["depth"], depth + 1)
        cell = min(reversed(marks), key=lambda cell: len(marks[cell]))
        for digit in sorted(marks[cell], reverse=True):
            stats["branches"] += 1
            log.append((cell, digit, "guess"))
            branch = deepcopy((grid, marks))
            write(*branch, cell, digit)
            yield from solutions(*branch, depth + 1)
            log.append((cell, digit, "undo"))

    return list(islice(solutions(grid, marks, 0), limit)), stats


def by_restoring(grid: Grid, marks: Marks, log: Log, limit: int, settle: Settle) -> Result:
    found: list[Grid] = []
    depths, counts, guessed = [0], [], []

    def visit(depth: int) -> None:
        ending, rounds = settle(grid, marks, log)
        counts.append(rounds)
        if ending == "solved":
            found.append(deepcopy(grid))
        if ending != "stuck":
            return
        _, cell = min((len(digits), cell) for cell, digits in marks.items())
        guessed.append(cell)
        saved = deepcopy(marks)
        for digit in saved[cell]:
            if len(found) < limit:
                depths.append(depth + 1)
                write(grid, marks, cell, digit)
                log.append((cell, digit, "guess"))
                visit(depth + 1)
                for row, col in saved:
                    grid[row][col] = 0
                    marks[row, col] = set(saved[row, col])
                log.append((cell, digit, "undo"))

    visit(0)
    stats = {"guesses": len(guessed), "branches": len(depths) - 1}
    return found, {**stats, "depth": max(depths), "rounds": sum(counts)}


def inputs(rng: Random) -> Iterator[Args]:
    def case(grid: Grid, limit: int) -> Args:
        return *state(grid), [], limit, []

    for blanks, limit in [(0, 1), (0, 2), (1, 1), (3, 2), (20, 2), (30, 1)]:
        yield case(with_blanks(rng, blanks), limit)
    for text, limits in [
        (positions.TWO_WAYS, (1, 2, 3)),
        (positions.TWELVE_WAYS, (1, 2, 5, 20)),
        (positions.NO_CANDIDATE, (1,)),
        (positions.NO_PLACE_IN_LINE, (2,)),
        (positions.HOPELESS, (1, 2)),
        (positions.STUCK[0], (1, 1, 2)),
        (positions.STUCK[1], (1, 2, 2)),
        (positions.STUCK[2], (1, 2)),
        (positions.STUCK[3], (2,)),
        (positions.FOUR_FOR_FIVE, (1,)),
        (positions.FIVE_FOR_SIX, (1,)),
        (positions.EMPTY, (1,)),
    ]:
        for limit in limits:
            yield case(disguised(text, rng), limit)
    for grid in after_a_guess(positions.STUCK[1], rng):
        yield case(grid, 2)


EXERCISE = Exercise(
    solver=search_sudoku,
    statement="""
        **Input:** a `grid` with no conflict and its `marks` (you may change both), an empty `log`,
        a `limit` of 1 or more, and a function `settle(grid, marks, log)`. That propagates in place,
        and returns the ending and a count of its **rounds**. The check hands you `simple_settle`,
        which can only fill the last empty cell of a unit. For the empty grid, it hands you one that
        calls every first guess a contradiction.

        **Method:** settle first. If that ends stuck, choose a cell with the fewest candidates,
        breaking ties as you like, and try each of its candidates, however many: `write` it and
        search on. Log `(cell, digit, "guess")` as you make a guess, and `(cell, digit, "undo")` as
        you take it back. All branches share the one log. Stop as soon as you have `limit`
        solutions; you need not undo the guesses that still stand then.

        **Output:** a list of the solved grids, which is `[]` if there is none, and a dictionary of
        statistics:

        | Key | Counts |
        |---|---|
        | `"guesses"` | the cells that you chose to guess in, even any with just one candidate |
        | `"branches"` | the digits tried in those cells, which is the number of `"guess"` steps |
        | `"depth"` | the most guesses that stood at one time; 0 if there was none |
        | `"rounds"` | the rounds reported by all the calls of `settle`, added up |
    """,
    background=[GRID, PENCIL_MARKS, WRITING, LOG, ENDINGS],
    given=["simple_settle"],
    contract=SEARCH,
    examples=[(*state(grid_of(positions.TWO_WAYS)), [], 1, [])],
    inputs=inputs,
    points=6,
    seconds=5,  # FIVE_FOR_SIX takes 325 branches, and deepcopy is slow
    board="sudoku",
    hints=[
        "`ending, rounds = settle(grid, marks, log)` comes first in every call. On `'solved'`, "
        "save the grid. On `'contradiction'`, there is nothing to do. Only `'stuck'` branches.",
        "`min(marks, key=...)` finds the cell, if the key gives the number of a cell's candidates.",
        "Make the copies *inside* the loop over the digits, and copy the inner lists and sets too. "
        "`copy.deepcopy` does that; a comprehension does it faster. The log is never copied.",
        "After each recursive call, see whether you have `limit` solutions, and return if so. "
        "Every call on the way back up needs to make that test.",
    ],
    right=[Variant("yields", by_yielding), Variant("restores", by_restoring)],
    wrong=[
        Wrong(
            "shares-the-sets",
            search_sudoku,
            {"{other: set(digits) for other, digits in marks.items()}": "dict(marks)"},
            Mistake.BRANCH_LEAK,
        ),
        Wrong(
            "copies-nothing",
            by_yielding,
            {"deepcopy((grid, marks))": "grid, marks"},
            Mistake.BRANCH_LEAK,
        ),
        Wrong(
            "restores-only-the-guess",
            by_restoring,
            {"for row, col in saved:": "for row, col in [cell]:"},
            Mistake.BRANCH_LEAK,
        ),
        Wrong(
            "saves-the-working-grid", by_restoring, {"deepcopy(grid)": "grid"}, Mistake.NOT_COPIED
        ),
        Wrong(
            "stops-at-the-first",
            search_sudoku,
            {"len(solutions) == limit": "solutions"},
            Mistake.STOPS_AT_FIRST,
        ),
        Wrong("first-empty-cell", search_sudoku, {", key=lambda cell: len(marks[cell])": ""}),
        Wrong(
            "ignores-the-limit",
            by_restoring,
            {"len(found) < limit": "True"},
            Mistake.UNUSED_ARGUMENT,
        ),
        Wrong("logs-no-undo", by_yielding, {'log.append((cell, digit, "undo"))': ""}),
        Wrong(
            "tries-only-three",
            search_sudoku,
            {"sorted(marks[cell])": "sorted(marks[cell])[:3]"},
            Mistake.OVER_PRUNING,
        ),
        Wrong(
            "tries-only-five",
            search_sudoku,
            {"sorted(marks[cell])": "sorted(marks[cell])[:5]"},
            Mistake.OVER_PRUNING,
        ),
    ],
    equivalent_mutants={
        "for digit in sorted(marks[cell]): => for digit in marks[cell]:": "Any order will do.",
        "stats = {'guesses': 0, 'branches': 0, 'depth': 0, 'rounds': 0} => "
        "stats = {'guesses': 0, 'branches': 0, 'depth': -1, 'rounds': 0}": (
            "The root raises it to 0."
        ),
    },
)
