"""The board for a formula: clauses of literals, written as in DIMACS."""

from collections.abc import Iterator
from typing import Any

from backtrail.core.contracts import Broken
from backtrail.puzzles.boards.base import DrawnBoard
from backtrail.puzzles.boards.drawing import Drawing, Spot, line, text
from backtrail.puzzles.boards.partial_answers import Marks, members, require, whole

MOST_VARIABLES, MOST_CLAUSES, LONGEST_CLAUSE = 12, 16, 6
WIDE, HIGH, ACROSS, DOWN = 44, 22, 88, 40


def _falsifying(clause: list[int]) -> list[tuple[str, str]]:
    """Return the marks that make every literal of a clause false."""
    return [(str(abs(literal)), str(literal < 0)) for literal in clause]


class ClausesBoard(DrawnBoard):
    """A spot is a variable. Its value is copied into each clause that mentions it."""

    naming, wording = "x{}", "{name} = {value}"
    values = ("True", "False")

    def __init__(self, clauses: object, assignment: object = None) -> None:
        self.clauses = [
            [whole(literal, -99, 99) for literal in members(clause, LONGEST_CLAUSE)]
            for clause in members(clauses, MOST_CLAUSES)
        ]
        self.variables = sorted({abs(literal) for clause in self.clauses for literal in clause})
        require(0 < len(self.variables) <= MOST_VARIABLES and 0 not in self.variables)

    def _draw(self) -> Drawing:
        drawing = Drawing(f"{len(self.clauses)} clauses in {len(self.variables)} variables")
        for index, variable in enumerate(self.variables):
            top = index * DOWN
            drawing.under.append(text("clue", -16, top + HIGH / 2, f"x{variable}", 13))
            drawing.spots[str(variable)] = Spot((0, top, WIDE, HIGH), radius=6)
        bottom = (max(len(self.variables), len(self.clauses)) - 1) * DOWN + HIGH
        drawing.under.append(line("thin", WIDE + 10, -12, WIDE + 10, bottom))
        for row, clause in enumerate(self.clauses):
            for place, literal in enumerate(clause):
                spot, left, top = str(abs(literal)), (place + 1) * ACROSS + 4, row * DOWN
                words = " ".join(["or"] * (place > 0) + ["not"] * (literal < 0))
                middle = left - (ACROSS - WIDE) / 2 if place else left - 14
                drawing.under.append(text("ink", middle, top + HIGH / 2, words, 13))
                drawing.under.append(text("faint", left + WIDE / 2, top - 8, self.name(spot), 13))
                drawing.spots[spot].copies.append((left, top, WIDE, HIGH))
            box = WIDE + 16, row * DOWN - 16, max(1, len(clause)) * ACROSS - 6, DOWN + 1
            drawing.alarm(_falsifying(clause), box)
        return drawing

    def _read(self, value: Any) -> Marks:
        require(isinstance(value, dict) and len(value) <= 99)
        require(all(type(item) is bool or item is None for item in value.values()))
        return {
            str(each): str(value[each]) for each in self.variables if value.get(each) is not None
        }

    def _broken(self, marks: Marks, spot: str) -> Iterator[Broken]:
        for clause in self.clauses:
            if all(marks.get(name) == value for name, value in _falsifying(clause)):
                how = f"every literal of {clause} is false"
                yield Broken("every clause has a true literal", how, list(map(abs, clause)))

    def label(self, spot: str, value: str) -> str:
        return f"{self.name(spot)}={value[0]}"

    def summary(self, marks: Marks) -> str:
        return " ".join(
            f"x{each}={marks[str(each)]}" for each in self.variables if str(each) in marks
        )
