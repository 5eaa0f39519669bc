"""The chapter's puzzles, recordings and plot data."""

from functools import cache
from random import Random

from backtrail.puzzles.pencil import Log
from backtrail.tracing.recording import Recording
from backtrail.views.replay import recording_of
from backtrail_course.sudoku.generator import generate

from .positions import STUCK, grid_of, state
from .searches import (
    SINGLES,
    branches,
    estimated_branches,
    fewest_candidates,
    fewest_options,
    first_empty_cell,
    log_of,
)

SEEDS = {"easy": 1, "medium": 3, "hard": 7}
# Found by benchmarks/stalling.py.
STALLER = "...123.........123.........1.........9.2.....2............94...3............7...."
NO_LIMIT = 10**9


@cache
def puzzles() -> dict[str, str]:
    return {grade: generate(Random(seed), grade) for grade, seed in SEEDS.items()}


def played(title: str, puzzle: str, log: Log) -> Recording:
    return recording_of(*state(grid_of(puzzle)), log, title)


def one_guess() -> Recording:
    return played("A guess", STUCK[0], log_of(STUCK[0], fewest_candidates, SINGLES, NO_LIMIT))


def cure() -> Recording:
    return played("The cure", STALLER, log_of(STALLER, fewest_options, SINGLES, NO_LIMIT))


def plain_search() -> dict[str, int]:
    return {
        grade: branches(puzzle, first_empty_cell, None, NO_LIMIT)
        for grade, puzzle in puzzles().items()
    }


def stall() -> dict[str, dict[str, int]]:
    """The stalled tree is too large to walk in a build, so its size is estimated."""
    estimate = estimated_branches(STALLER, probes=200)
    return {
        "branches": {
            "cells only (estimated)": int(float(f"{estimate:.0e}")),
            "cells or places": branches(STALLER, fewest_options, SINGLES, NO_LIMIT),
        }
    }


FROZEN = {"one-guess": one_guess, "plain-search": plain_search, "cure": cure, "stall": stall}
