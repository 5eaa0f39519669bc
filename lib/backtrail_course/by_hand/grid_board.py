"""The board of a question that gives its own rows of cells."""

from typing import Any

from backtrail.puzzles.boards.base import CellBoard
from backtrail.puzzles.boards.drawing import Drawing, rect, square
from backtrail.puzzles.boards.partial_answers import cell_of

WALL = "#"


class GivenGrid(CellBoard):
    """A cell that holds "" or None is empty, "#" is a wall, and all else is a clue."""

    knows_rules = False

    def __init__(self, rows: object) -> None:
        self._take_clues(rows)

    def _mark(self, item: Any) -> str | None:
        return None if item in ("", None) else str(item)

    def _draw(self) -> Drawing:
        drawing = self._cells(f"A {self.rows} by {self.cols} board")
        for spot in (spot for spot, clue in self.clues.items() if clue == WALL):
            del drawing.spots[spot]
            drawing.under.append(rect("wall", square(*cell_of(spot))))
        return drawing
