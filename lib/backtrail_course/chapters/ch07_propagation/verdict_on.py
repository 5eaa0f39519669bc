from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import Grid
from backtrail_course.exercise import Exercise, Variant, Wrong
from backtrail_course.sudoku import core

from . import find_conflict as conflicts
from . import parse_grid as parsing
from . import positions
from .background import GRID
from .guessing import VERDICT
from .positions import disguised, grid_of, text_of, with_blanks

Helper = Callable[..., Any]


def verdict_on(
    text: str, parse_grid: Helper, find_conflict: Helper, solve: Helper
) -> tuple[str, list[Grid]]:
    """One word for the puzzle in the text, and the solutions that back it up."""
    # Ask the cheap questions first: can it be read, and do its clues agree?
    # Then solve(grid, limit) gives a list of at most limit solutions. How many do you need?
    ### BEGIN SOLUTION
    try:
        grid = parse_grid(text)
    except ValueError:
        return "malformed", []
    if find_conflict(grid) is not None:
        return "contradictory", []
    solutions = solve(grid, 2)
    if len(solutions) == 0:
        return "unsolvable", []
    if len(solutions) == 1:
        return "solved", solutions
    return "multiple", solutions
    ### END SOLUTION


def by_table(text: str, read: Helper, clash: Helper, solve: Helper) -> tuple[str, list[Grid]]:
    try:
        grid = read(text.strip())
        found = None if clash(grid) else solve(grid, 3)[-2:]
    except ValueError:
        return "malformed", []
    if found is None:
        return "contradictory", []
    return ["unsolvable", "solved", "multiple"][len(found)], found


def by_asking_twice(
    text: str, parse_grid: Helper, find_conflict: Helper, solve: Helper
) -> tuple[str, list[Grid]]:
    try:
        grid = parse_grid(text)
    except ValueError:
        return "malformed", []
    is_full = all(all(row) for row in grid)
    if find_conflict(grid):
        return "contradictory", []
    if is_full:
        return "solved", [grid]
    if not solve(grid, 1):
        return "unsolvable", []
    two = solve(grid, limit=2)
    return ("multiple" if len(two) == 2 else "solved"), two


def with_facts(text: str) -> Args:
    """The text, and what the stand-in helpers will say of it."""
    try:
        grid = parsing.parse_grid(text)
    except ValueError:
        return text, None, None, []
    conflict = conflicts.find_conflict(grid)
    solutions = [] if conflict else core.search(text_of(grid), limit=3).solutions
    return text, grid, conflict, [grid_of(solution) for solution in solutions]


def inputs(rng: Random) -> Iterator[Case]:
    def cases(why: str, *texts: str) -> Iterator[Case]:
        return (Case(with_facts(text), why=why) for text in texts)

    def fresh(*texts: str) -> list[str]:
        return [text_of(disguised(text, rng)) for text in texts]

    [full, easy] = fresh(positions.FULL, positions.EASY)
    yield from cases("It is not a grid of 81 cells.", "", easy[1:], easy + "1", "x" + easy[1:])
    yield from cases("The grid is full, and obeys the rules.", full, parsing.boxed(full))
    spoilt = [full[1] + full[1:], full[1] + full[0] + full[2:], "5" * 81]
    yield from cases("A full grid can break the rules too.", *spoilt)
    yield from cases("Two clues conflict.", "11" + "." * 79, spoilt[0][:-1] + ".")
    hopeless = fresh(positions.HOPELESS, positions.NO_CANDIDATE, positions.NO_PLACE_IN_BOX)
    yield from cases("No two clues conflict, but it has no solution.", *hopeless)
    unique = [text_of(with_blanks(rng, 1)), easy, parsing.boxed(easy), *fresh(positions.STUCK[0])]
    yield from cases("It has exactly one solution.", *unique)
    several = [*fresh(positions.TWO_WAYS, positions.TWELVE_WAYS), "." * 81]
    yield from cases("It has a second solution.", *several)


EXERCISE = Exercise(
    solver=verdict_on,
    statement="""
        **Input:** any `text`, which is meant to be a Sudoku, and three functions. The check
        supplies working ones, and its calls show the third as `solutions_of`.

        - `parse_grid(text)` returns the `Grid`, or raises `ValueError` if the text is not one.
        - `find_conflict(grid)` returns a unit's name and a digit that is repeated in it, or `None`
          if no two clues conflict.
        - `solve(grid, limit)` returns a list of the grid's solutions, but no more than `limit`.
          Never give it clues that conflict, or it may search for hours.

        **Output:** a verdict and its list of grids:

        | Verdict | Means | Comes with |
        |---|---|---|
        | `"malformed"` | The text is not a grid. | `[]` |
        | `"contradictory"` | Two clues conflict. | `[]` |
        | `"unsolvable"` | No two clues conflict, but there is no solution. | `[]` |
        | `"solved"` | There is exactly one solution. | a list of that solution |
        | `"multiple"` | There is more than one. | a list of two different solutions |
    """,
    background=[GRID],
    contract=VERDICT,
    examples=[with_facts("123"), with_facts("11" + "." * 79), with_facts(positions.EASY)],
    inputs=inputs,
    points=3,
    hints=[
        "Put the call to `parse_grid` in a `try` block, with `except ValueError:` after it.",
        "A limit of 2 tells the last three verdicts apart: look at the length of the list.",
    ],
    right=[Variant("table", by_table), Variant("asks-twice", by_asking_twice)],
    wrong=[
        Wrong(
            "full-means-solved",
            by_asking_twice,
            {"if find_conflict(grid):": "if not is_full and find_conflict(grid):"},
            Mistake.FULL_GRID_UNCHECKED,
        ),
        Wrong(
            "checks-only-with-blanks",
            by_table,
            {"if clash(grid)": "if any(0 in row for row in grid) and clash(grid)"},
            Mistake.FULL_GRID_UNCHECKED,
        ),
        Wrong(
            "leaves-conflicts-to-the-search",
            verdict_on,
            {"find_conflict(grid) is not None": "False"},
            Mistake.FULL_GRID_UNCHECKED,
        ),
        Wrong("seeks-no-second", verdict_on, {"grid, 2": "grid, 1"}, Mistake.STOPS_AT_FIRST),
        Wrong("lets-the-error-out", by_table, {"except ValueError": "except TypeError"}),
        Wrong(
            "bare-grid",
            verdict_on,
            {'"solved", solutions': '"solved", solutions[0]'},
            Mistake.WRONG_SHAPE,
        ),
    ],
)
