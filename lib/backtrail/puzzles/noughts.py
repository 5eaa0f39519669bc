"""The board for noughts and crosses."""

from typing import Any

from backtrail.puzzles.boards.base import CellBoard
from backtrail.puzzles.boards.drawing import Drawing, text
from backtrail.puzzles.boards.partial_answers import Marks, by_cell, cell_of, is_blank, require


class NoughtsBoard(CellBoard):
    """The moves made so far are its clues. Its squares are named 0 to 8, in reading order."""

    rows = cols = 3
    wording = "{value} on {name}"
    values = ("X", "O")

    def __init__(self, position: object) -> None:
        require(isinstance(position, str))
        self.clues = by_cell(position, 3, 3, self._mark)

    def _mark(self, item: Any) -> str | None:
        require(is_blank(item) or item in self.values)
        return None if is_blank(item) else str(item)

    def _read(self, value: Any) -> Marks:
        require(self.clues.items() <= by_cell(value, 3, 3, self._mark).items())
        return super()._read(value)

    def _draw(self) -> Drawing:
        drawing = Drawing("A board of noughts and crosses", spots=self._cells("").spots)
        for number, spot in enumerate(drawing.spots.values()):
            drawing.over.append(text("faint", spot.box[0] + 34, spot.box[1] + 33, number, 7))
        return drawing

    def name(self, spot: str) -> str:
        return f"square {_number(spot)}"

    def label(self, spot: str, value: str) -> str:
        return f"{value}{_number(spot)}"


def _number(spot: str) -> int:
    row, col = cell_of(spot)
    return 3 * row + col
