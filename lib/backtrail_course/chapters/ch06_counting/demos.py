"""The chapter's recordings and plot data."""

from typing import Any

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Recording

from .fits import Grid
from .pictures import PICTURES
from .three_ways import MonotoneGrid, State, any_cell_next, fixed_order, within_bounds

SMALL: Grid = [[None, None], [3, None]]
BIG: Grid = [[100, None, None], [None, None, None], [120, 5, None]]
WAYS = {"any cell next": any_cell_next, "fixed order": fixed_order, "bounds": within_bounds}


def small_grid(way: str) -> Recording:
    puzzle = MonotoneGrid(SMALL)
    rec = Recorder(way.capitalize(), make("grid", [SMALL]), tries=False)
    visited: set[State] = set()

    def visit(state: State) -> None:
        if state in visited:
            rec.say("This grid is in the visited set already, so turn back.", "conflict")
            return
        visited.add(state)
        empty = [cell for cell, value in enumerate(state) if value is None]
        if not empty:
            rec.save()
        for cell in empty if way == "any cell next" else empty[:1]:
            spot = divmod(cell, 2)
            values = puzzle.bounds(state, cell) if way == "bounds" else range(puzzle.largest)
            for value in values:
                if rec.attempt(spot, value, candidates=values, in_use=[]):
                    rec.place(spot, value, candidates=values, in_use=[])
                    visit((*state[:cell], value, *state[cell + 1 :]))
                    rec.undo()

    visit(puzzle.start)
    return rec.finish()


def one_probe(columns: list[int]) -> Recording:
    """A walk down the six-queens tree that happens to choose these columns."""
    board = make("queens", [6])
    assert board
    width = total = 1
    start = "Start at the root. Its level has a width of 1."
    rec = Recorder("One probe", board, start, variables={"width": width, "total": total})
    marks: dict[str, str] = {}
    for row, col in enumerate(columns):
        spot = str(row)
        safe = [c for c in board.candidates(spot) if not board.conflict(marks | {spot: c}, spot)]
        width *= len(safe)
        total += width
        say = (
            f"Safe columns in row {row}: {len(safe)}. So the next level is taken to be "
            f"{width // len(safe)} × {len(safe)} = {width} wide. Chance picks column {col}."
        )
        variables = {"width": width, "total": total}
        rec.place(row, col, say, candidates=safe, in_use=[], variables=variables)
        marks[spot] = str(col)
    return rec.finish(f"This node has no children, so the probe ends. Its estimate is {total}.")


def three_ways() -> dict[str, Any]:
    work = {name: way(BIG) for name, way in WAYS.items()}
    return {
        "values tried": {name: done.tried for name, done in work.items()},
        "grids visited": {name: done.visits for name, done in work.items()},
        "completions found": {name: done.completions for name, done in work.items()},
    }


PROBES = {"Probe 1": [0, 4, 1, 5, 2], "Probe 2": [1, 3, 5, 0, 2, 4], "Probe 3": [0, 2, 5, 1]}

FROZEN = {
    **PICTURES,
    "any-cell-next": lambda: small_grid("any cell next"),
    "fixed-order": lambda: small_grid("fixed order"),
    "bounds": lambda: small_grid("bounds"),
    "three-ways": three_ways,
    "probes": lambda: {label: one_probe(columns) for label, columns in PROBES.items()},
}
