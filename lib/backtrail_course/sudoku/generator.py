"""Seeded puzzles with exactly one solution, graded by what it takes to solve them.

- easy: naked singles finish it.
- medium: naked singles stall, but hidden singles finish it.
- hard: both kinds stall, so it needs a guess.
"""

from random import Random

from backtrail_course.sudoku import core
from backtrail_course.sudoku.rules import BLANK, BOXES, DIGITS, UNITS, filled

GRADES = ("easy", "medium", "hard")
_USUAL_CLUES = {"easy": 38, "medium": 30, "hard": 26}
_FEWEST_CLUES = 24  # random digging seldom gets further
_PEERS = [{peer for unit in UNITS if cell in unit for peer in unit} for cell in range(81)]


def generate(rng: Random, grade: str = "easy", clues: int | None = None) -> str:
    """A puzzle as 81 characters, "." for blank, with `clues` clues or the grade's usual number."""
    if grade not in GRADES:
        raise ValueError(f"the grade must be one of {', '.join(GRADES)}, not {grade!r}")
    clues = _USUAL_CLUES[grade] if clues is None else clues
    most = 81 if grade == "easy" else 40  # fuller grids are nearly always easy
    if not _FEWEST_CLUES <= clues <= most:
        raise ValueError(f"{grade} puzzles have {_FEWEST_CLUES} to {most} clues, not {clues}")
    while True:
        puzzle = full_grid(rng)
        for cell in rng.sample(range(81), 81):
            if puzzle.count(BLANK) == 81 - clues:
                break
            sparser = puzzle[:cell] + BLANK + puzzle[cell + 1 :]
            if grade_of(sparser) in GRADES[: GRADES.index(grade) + 1]:
                puzzle = sparser
        if puzzle.count(BLANK) == 81 - clues and grade_of(puzzle) == grade:
            return puzzle


def full_grid(rng: Random) -> str:
    """A random solved grid."""
    # The boxes on the diagonal share no row or column, so any filling of them can be completed.
    options = [
        9 * cell + digit
        for box in BOXES[::4]
        for cell, digit in zip(box, rng.sample(range(9), 9), strict=True)
    ]
    return core.search(filled(BLANK * 81, options), limit=1).solutions[0]


def grade_of(puzzle: str) -> str | None:
    """The puzzle's grade, or None unless it has exactly one solution."""
    found = core.search(puzzle, limit=2)
    if len(found.solutions) != 1:
        return None
    if found.stats.guesses:
        return "hard"
    return "easy" if _naked_singles_finish(puzzle) else "medium"


def _naked_singles_finish(puzzle: str) -> bool:
    candidates = {
        cell: set(DIGITS).difference(puzzle[peer] for peer in _PEERS[cell])
        for cell in range(81)
        if puzzle[cell] == BLANK
    }
    while singles := [cell for cell, digits in candidates.items() if len(digits) == 1]:
        for cell in singles:
            digit = candidates.pop(cell)
            for peer in candidates.keys() & _PEERS[cell]:
                candidates[peer] -= digit
    return not candidates
