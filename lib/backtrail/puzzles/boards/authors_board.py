"""A board that an exercise draws by a function of its own, which returns rows of cells."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from backtrail.core.carried_files import FILE_NAMES
from backtrail.core.given_classes import Census
from backtrail.core.live_objects import Builder
from backtrail.core.outcomes import Function
from backtrail.puzzles.boards.base import LONGEST_SIDE, CellBoard
from backtrail.puzzles.boards.drawing import Drawing, rect, shorten, square
from backtrail.puzzles.boards.partial_answers import (
    Marks,
    Unfit,
    cell_id,
    cell_of,
    cells_of,
    is_blank,
    ordered,
    require,
)
from backtrail.running.trace_hook import OutOfSteps, call_within

MOST_STEPS = 100_000
WALL = "#"


@lru_cache(maxsize=50)
def _function_in(code: str) -> Function:
    variables: dict[str, Any] = {"__name__": __name__, **FILE_NAMES}
    exec(compile(code, "<board>", "exec"), variables)
    draw: Function = variables["BOARD"]
    return draw


class AuthorsBoard(CellBoard):
    """`code` sets BOARD to `draw(partial, *args)`. What it draws before any choice is the clues."""

    knows_rules = False
    gap = " "

    def __init__(self, code: str, *args: Any) -> None:
        self._function, self._args = _function_in(code), Builder({}, Census()).build(args)
        for start in ([], {}, set(), "", *self._args):
            with suppress(Unfit):
                cells = self._cells_for(start)
                self.rows, self.cols = (max(each) + 1 for each in zip(*cells, strict=True))
                self._start = {cell_id(*cell): text for cell, text in cells.items()}
                self.clues = {k: v for k, v in self._start.items() if v not in ("", "0")}
                return
        raise Unfit

    def _cells_for(self, partial: Any) -> dict[tuple[int, int], str]:
        partial, args = Builder({}, Census()).build((partial, self._args))
        try:  # it is tried on every variable, whatever that holds
            rows = call_within(MOST_STEPS, lambda: self._function(partial, *args))
        except (Exception, OutOfSteps):
            raise Unfit from None
        cells = cells_of([ordered(row, LONGEST_SIDE) for row in ordered(rows, LONGEST_SIDE)])
        require(cells)
        return {at: "" if is_blank(item) else shorten(str(item), 4) for at, item in cells.items()}

    def _read(self, value: Any) -> Marks:
        cells = {cell_id(*cell): text for cell, text in self._cells_for(value).items()}
        require(cells.keys() <= self._start.keys())
        return {spot: text for spot, text in cells.items() if text and text != self._start[spot]}

    def _draw(self) -> Drawing:
        drawing = self._cells(f"A {self.rows} by {self.cols} board")
        for spot in list(drawing.spots):
            if self._start.get(spot, WALL) == WALL:
                del drawing.spots[spot]
                drawing.under.append(rect("wall", square(*cell_of(spot))))
        return drawing
