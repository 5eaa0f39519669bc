"""Sudoku as 324 constraints, each of which needs exactly one of its nine options.

A cell is 0 to 80, row by row. An option is one digit in one cell: `9 * cell + digit - 1`.
Constraints 0 to 80 say that a cell holds a digit; the rest, that a digit has a place in a unit.
"""

from collections.abc import Iterable
from dataclasses import dataclass

BLANK = "."
DIGITS = "123456789"

ROWS = [[9 * row + column for column in range(9)] for row in range(9)]
COLUMNS = [[9 * row + column for row in range(9)] for column in range(9)]
BOXES = [
    [9 * (top + row) + left + column for row in range(3) for column in range(3)]
    for top in (0, 3, 6)
    for left in (0, 3, 6)
]
UNITS = ROWS + COLUMNS + BOXES
UNIT_NAMES = [f"{kind} {number}" for kind in ("row", "column", "box") for number in DIGITS]

OPTIONS_OF = [[9 * cell + digit for digit in range(9)] for cell in range(81)] + [
    [9 * cell + digit for cell in unit] for unit in UNITS for digit in range(9)
]
CONSTRAINTS_OF: list[list[int]] = [[] for _ in range(729)]
for _constraint, _options in enumerate(OPTIONS_OF):
    for _option in _options:
        CONSTRAINTS_OF[_option].append(_constraint)


def cell_name(cell: int) -> str:
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"


def unit_and_digit(constraint: int) -> tuple[int, int]:
    """What a constraint from 81 upwards is about: an index into UNITS, and a digit."""
    unit, digit = divmod(constraint - 81, 9)
    return unit, digit + 1


def givens(puzzle: str) -> list[int]:
    """The options that a puzzle's clues have already chosen."""
    return [9 * cell + int(digit) - 1 for cell, digit in enumerate(puzzle) if digit != BLANK]


def filled(puzzle: str, options: Iterable[int]) -> str:
    """The puzzle with these options written in."""
    cells = list(puzzle)
    for option in options:
        cells[option // 9] = DIGITS[option % 9]
    return "".join(cells)


@dataclass(frozen=True)
class Clash:
    """One digit given twice in one unit."""

    digit: int
    unit: str
    cells: tuple[int, int]

    def __str__(self) -> str:
        first, second = map(cell_name, self.cells)
        return f"{self.digit} appears twice in {self.unit}, at {first} and {second}"


def find_clash(puzzle: str) -> Clash | None:
    for name, unit in zip(UNIT_NAMES, UNITS, strict=True):
        seen: dict[str, int] = {}
        for cell in unit:
            digit = puzzle[cell]
            if digit in seen:
                return Clash(int(digit), name, (seen[digit], cell))
            if digit != BLANK:
                seen[digit] = cell
    return None
