"""The readable solver, which gives a reason for every step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from backtrail_course.sudoku.rules import (
    CONSTRAINTS_OF,
    OPTIONS_OF,
    UNIT_NAMES,
    cell_name,
    filled,
    givens,
    unit_and_digit,
)
from backtrail_course.sudoku.search import Findings

GRUDGE_LIMIT = 3  # contradictions remembered against any one constraint


@dataclass(frozen=True)
class Position:
    """A partly filled grid. It never changes, so no branch can leak into another."""

    chosen: tuple[int, ...] = ()
    possible: frozenset[int] = frozenset(range(729))
    unmet: frozenset[int] = frozenset(range(324))

    def choose(self, option: int) -> "Position":
        met = CONSTRAINTS_OF[option]
        possible = self.possible.difference(*(OPTIONS_OF[constraint] for constraint in met))
        return Position((*self.chosen, option), possible, self.unmet.difference(met))

    def cross_off(self, option: int) -> "Position":
        return Position(self.chosen, self.possible - {option}, self.unmet)

    def choices(self) -> dict[int, list[int]]:
        """The options left to each unmet constraint: cells first, then rows, columns and boxes."""
        return {
            constraint: sorted(self.possible.intersection(OPTIONS_OF[constraint]))
            for constraint in sorted(self.unmet)
        }


@dataclass(frozen=True)
class ExplainedStep:
    """One line of the explanation, and the position that it leaves."""

    kind: Literal["deduction", "guess", "contradiction", "undo", "solution"]
    text: str
    depth: int
    position: Position
    option: int | None = None
    constraint: int | None = None


Listener = Callable[[ExplainedStep], None]


def search(puzzle: str, limit: int, listen: Listener) -> Findings:
    """Find up to `limit` solutions, and tell `listen` of each step on the way."""
    solver = _Solver(puzzle, limit, listen)
    position = start(puzzle)
    if position is not None:
        solver.explore(position, depth=0)
    return solver.found


def start(puzzle: str) -> Position | None:
    """The position that the clues make, or None if they clash."""
    position = Position()
    for option in givens(puzzle):
        if option not in position.possible:
            return None
        position = position.choose(option)
    return position


class _Solver:
    def __init__(self, puzzle: str, limit: int, listen: Listener) -> None:
        self.puzzle = puzzle
        self.limit = limit
        self.listen = listen
        self.found = Findings()
        self.grudge = [0] * 324

    def explore(self, position: Position, depth: int) -> None:
        """Deduce what can be deduced; then try one guess, and after that do without it."""
        stats = self.found.stats
        stats.depth = max(stats.depth, depth)
        while True:
            position, choices = self.propagate(position, depth)
            if not choices:
                self.found.solutions.append(filled(self.puzzle, position.chosen))
                text = f"solution {len(self.found.solutions)}: the grid is full"
                self.listen(ExplainedStep("solution", text, depth, position))
                return
            if broken := [constraint for constraint in choices if not choices[constraint]]:
                for constraint in broken:
                    self.grudge[constraint] = min(self.grudge[constraint] + 1, GRUDGE_LIMIT)
                text = f"contradiction: {_nothing_left(broken[0])}"
                self.listen(ExplainedStep("contradiction", text, depth, position, None, broken[0]))
                return

            # Guessing where the search has failed before stops it from meeting one
            # contradiction again under every combination of unrelated guesses.
            constraint = min(choices, key=lambda c: (len(choices[c]), -self.grudge[c]))
            option = choices[constraint][0]
            guessed = position.choose(option)
            text = f"guess {_move(option)}: {_one_of(constraint, choices[constraint])}"
            self.listen(ExplainedStep("guess", text, depth + 1, guessed, option, constraint))
            stats.guesses += 1
            stats.branches += 1
            known = len(self.found.solutions)
            self.explore(guessed, depth + 1)
            if len(self.found.solutions) == self.limit:
                return

            position = position.cross_off(option)
            solved = len(self.found.solutions) > known
            why = "to look for another solution" if solved else "because it leads to no solution"
            text = f"undo {_move(option)}: crossed off {why}"
            self.listen(ExplainedStep("undo", text, depth, position, option))
            stats.branches += 1

    def propagate(self, position: Position, depth: int) -> tuple[Position, dict[int, list[int]]]:
        """Place singles, round by round, until none is left or a constraint has no option."""
        while True:
            choices = position.choices()
            singles = {c: options[0] for c, options in choices.items() if len(options) == 1}
            if not singles or not all(choices.values()):
                return position, choices
            self.found.stats.rounds += 1
            for constraint, option in singles.items():
                if option in position.possible:  # not yet placed, or ruled out, in this round
                    position = position.choose(option)
                    self.found.stats.deductions += 1
                    text = f"{_move(option)}: {_only(constraint)}"
                    self.listen(
                        ExplainedStep("deduction", text, depth, position, option, constraint)
                    )


def _move(option: int) -> str:
    return f"{cell_name(option // 9)} = {option % 9 + 1}"


def _place_for(constraint: int) -> str:
    unit, digit = unit_and_digit(constraint)
    return f"for {digit} in {UNIT_NAMES[unit]}"


def _only(constraint: int) -> str:
    return "its only candidate" if constraint < 81 else f"the only place {_place_for(constraint)}"


def _nothing_left(constraint: int) -> str:
    if constraint < 81:
        return f"no candidate is left for {cell_name(constraint)}"
    return f"no place is left {_place_for(constraint)}"


def _one_of(constraint: int, options: list[int]) -> str:
    if constraint < 81:
        return f"one of its candidates ({', '.join(str(option % 9 + 1) for option in options)})"
    places = ", ".join(cell_name(option // 9) for option in options)
    return f"one of the places {_place_for(constraint)} ({places})"
