"""The searches that the lesson compares, each counting the digits that it guesses."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random

from backtrail.puzzles.pencil import UNITS, Cell, Grid, Log, Marks, Pass, write
from backtrail_course.chapters.ch06_counting.estimate_tree_size import estimate_tree_size

from .hidden_singles import hidden_singles
from .naked_singles import naked_singles
from .positions import grid_of, state
from .propagate import propagate

Options = list[tuple[Cell, int]]  # guesses, of which exactly one is right if any solution exists
Chooser = Callable[[Marks], Options]

SINGLES: list[Pass] = [naked_singles, hidden_singles]


def first_empty_cell(marks: Marks) -> Options:
    cell = min(marks)
    return [(cell, digit) for digit in sorted(marks[cell])]


def fewest_candidates(marks: Marks) -> Options:
    cell = min(marks, key=lambda cell: len(marks[cell]))
    return [(cell, digit) for digit in sorted(marks[cell])]


def fewest_options(marks: Marks) -> Options:
    """The cure: a cell's candidates or a digit's places in a unit, whichever are fewer."""
    return min(chain([fewest_candidates(marks)], _places(marks)), key=len)


def _places(marks: Marks) -> Iterator[Options]:
    for unit in UNITS.values():
        for digit in range(1, 10):
            if places := [(cell, digit) for cell in unit if digit in marks.get(cell, ())]:
                yield places


def log_of(puzzle: str, choose: Chooser, passes: Sequence[Pass] | None, most: int) -> Log:
    """The steps up to the first solution, or to `most` branches. With no `passes`, as in chapter
    3, a dead end goes unnoticed until its cell is chosen."""
    log: Log = []
    tried = 0

    def is_over(grid: Grid, marks: Marks) -> bool:
        nonlocal tried
        if passes is not None and propagate(grid, marks, log, list(passes))[0] == "contradiction":
            return False
        if not marks:
            return True
        for cell, digit in choose(marks):
            if tried == most:
                return True
            tried += 1
            branch = [row[:] for row in grid], {other: set(marks[other]) for other in marks}
            write(*branch, cell, digit)
            log.append((cell, digit, "guess"))
            if is_over(*branch):
                return True
            log.append((cell, digit, "undo"))
        return False

    is_over(*state(grid_of(puzzle)))
    return log


def branches(puzzle: str, choose: Chooser, passes: Sequence[Pass] | None, most: int) -> int:
    return sum(reason == "guess" for _, _, reason in log_of(puzzle, choose, passes, most))


def estimated_branches(puzzle: str, probes: int) -> float:
    """Knuth's estimate for the propagating search, on a puzzle with no solution."""

    def children(grid: Grid) -> list[Grid]:
        grid, marks = state(grid)
        if propagate(grid, marks, [], SINGLES)[0] != "stuck":
            return []
        options = fewest_candidates(marks)
        grids = [[row[:] for row in grid] for _ in options]
        for child, ((row, col), digit) in zip(grids, options, strict=True):
            child[row][col] = digit
        return grids

    return estimate_tree_size(children, grid_of(puzzle), probes, Random(0)) - 1
