"""From a puzzle to a verdict."""

from dataclasses import dataclass, field
from typing import Literal

from backtrail_course.sudoku import core, explaining
from backtrail_course.sudoku.rules import Clash, find_clash
from backtrail_course.sudoku.search import Stats

Status = Literal["solved", "multiple", "unsolvable", "contradictory", "malformed"]


@dataclass
class Verdict:
    status: Status
    reason: str
    solutions: list[str] = field(default_factory=list)
    stats: Stats = field(default_factory=Stats)
    unique: bool | None = None  # None: no solution, or no second one was sought
    clash: Clash | None = None


def decide(
    puzzle: str, *, take_any: bool = False, listen: explaining.Listener | None = None
) -> Verdict:
    """Judge 81 characters of digits and dots. A listener hears every step, which takes longer."""
    limit = 1 if take_any else 2
    found = explaining.search(puzzle, limit, listen) if listen else core.search(puzzle, limit)
    solutions, stats = found.solutions, found.stats
    if not solutions:
        if clash := find_clash(puzzle):
            return Verdict("contradictory", str(clash), clash=clash)
        return Verdict("unsolvable", "no way of filling the grid obeys the rules", stats=stats)
    if len(solutions) > 1:
        return Verdict("multiple", "it has more than one solution", solutions, stats, unique=False)
    if take_any:
        return Verdict("solved", "this is the first solution found", solutions, stats)
    if solutions[0] == puzzle:
        return Verdict("solved", "the grid is full and obeys the rules", solutions, unique=True)
    return Verdict("solved", "it has exactly one solution", solutions, stats, unique=True)
