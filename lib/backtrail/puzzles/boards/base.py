"""What every board shares."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

from backtrail.core.contracts import Broken
from backtrail.puzzles.boards.drawing import Drawing, Spot, square
from backtrail.puzzles.boards.partial_answers import (
    Marks,
    by_cell,
    by_position,
    cell_id,
    cell_of,
    ordered,
    spot_id,
)

LONGEST_SIDE = 25
MOST_CANDIDATES = 40
MISFITS = (ValueError, TypeError, LookupError, RecursionError)
"""What taking apart a value of the wrong shape raises."""


class Conflict(NamedTuple):
    """Why a mark may not stand, and the other spots that have a part in that."""

    reason: str
    spots: list[str]


def numbers(count: int, first: int = 0) -> list[str]:
    return [str(number) for number in range(first, first + count)]


class DrawnBoard(ABC):
    """One puzzle, set up from the arguments of a call: it draws, reads and words its marks.

    Its spots are "0", "1", ... unless a subclass says otherwise.
    """

    naming = "position {}"  # a spot in words
    wording = "{value} in {name}"  # a choice, to follow "Try" or "Place"; it may use {spot} too
    gap = " "  # between the marks of a summary
    size = 0
    values: Sequence[str] = ()
    knows_rules = True
    choices_span_cells = False  # as a word does
    marks_every_source = False  # of a conflict, and not only the one that its sentence names

    @abstractmethod
    def _draw(self) -> Drawing: ...

    def _read(self, value: Any) -> Marks:
        return by_position(value, self.size, self.values)

    def _broken(self, marks: Marks, spot: str) -> Iterator[Broken]:
        """Yield what the family's rules say of the marks. Only what involves `spot` is used."""
        return iter(())

    def scene(self) -> dict[str, Any]:
        """Return the drawing, as JSON data for the player and the poster."""
        drawing = self._draw()
        scene = {name: part for name, part in asdict(drawing).items() if part}
        scene["view"] = drawing.view()
        scene["spots"] = [
            {"id": spot, "name": self.name(spot)} | {k: v for k, v in fields.items() if v}
            for spot, fields in scene.get("spots", {}).items()
        ]
        return dict(json.loads(json.dumps(scene)))  # tuples become lists, as in a saved recording

    @cached_property
    def _given(self) -> Marks:
        return {name: spot.clue for name, spot in self._draw().spots.items() if spot.clue}

    @property
    def shows_input(self) -> bool:
        return bool(self._given)

    def read(self, value: object) -> Marks | None:
        """Return a variable's value as marks, or None if it cannot be a partial answer."""
        try:
            return self._read(value)
        except MISFITS:
            return None

    def name(self, spot: str) -> str:
        return self.naming.format(spot)

    def candidates(self, spot: str) -> list[str]:
        """Return every value that might be tried on a spot, legal or not."""
        return list(self.values)

    def conflict(self, marks: Marks, spot: str) -> Conflict | None:
        """Return the first rule that the mark on `spot` breaks, given the other marks."""
        try:
            found = [one for one in self._broken(marks, spot) if spot in map(spot_id, one.places)]
        except MISFITS:  # an empty spot, or a mark that is none of this board's values
            return None
        if not found:
            return None
        shown = found if self.marks_every_source else found[:1]
        spots = dict.fromkeys(spot_id(place) for one in shown for place in one.places)
        del spots[spot]
        return Conflict(found[0].in_full or found[0].how, list(spots))

    def first_conflict(self, marks: Marks, spots: Iterable[str] | None = None) -> Conflict | None:
        """Return the first rule that a mark on one of `spots` breaks; by default, any mark."""
        conflicts = (self.conflict(marks, spot) for spot in (marks if spots is None else spots))
        return next(filter(None, conflicts), None)

    def offer(self, marks: Marks, spot: str, values: Sequence[str] = ()) -> tuple[list[str], ...]:
        """Return `values` or else the spot's candidates, and those of them that are in use.

        One is in use if a mark or a clue in conflict with the spot holds it. Too many give none.
        """
        values, held = list(values or self.candidates(spot)), self._given | marks
        if len(values) > MOST_CANDIDATES:
            return [], []
        found = {value: self.conflict(marks | {spot: value}, spot) for value in values}
        return values, [
            v for v, clash in found.items() if clash and v in map(held.get, clash.spots)
        ]

    def phrase(self, spot: str, value: str) -> str:
        return self.wording.format(value=value, spot=spot, name=self.name(spot))

    def label(self, spot: str, value: str) -> str:
        """Return a choice in the few letters that fit on a node of the tree."""
        return value

    def phrases(self, moved: Marks, marks: Marks) -> list[str]:
        """Return the choices that some of the `marks` amount to."""
        return [self.phrase(*mark) for mark in moved.items()]

    def summary(self, marks: Marks) -> str:
        """Return a whole answer on one line."""
        return self.gap.join(marks.get(spot, "·") for spot in numbers(self.size))


class CellBoard(DrawnBoard):
    """A board whose spots are the cells of a grid, "row,col"."""

    rows = cols = 0
    gap = ""
    clues: Marks

    def _mark(self, item: Any) -> str | None:
        """What one cell of a student's grid holds."""
        raise NotImplementedError

    def _take_clues(self, grid: object) -> None:
        rows = ordered(grid, LONGEST_SIDE)
        self.rows, self.cols = len(rows), len(ordered(rows[0], LONGEST_SIDE))
        self.clues = by_cell(rows, self.rows, self.cols, self._mark)

    def _read(self, value: Any) -> Marks:
        marks = by_cell(value, self.rows, self.cols, self._mark)
        return {spot: mark for spot, mark in marks.items() if self.clues.get(spot) != mark}

    def _cells(self, label: str) -> Drawing:
        drawing = Drawing(label)
        drawing.number_the_edges(self.rows, self.cols)
        for row in range(self.rows):
            for col in range(self.cols):
                spot = cell_id(row, col)
                drawing.spots[spot] = Spot(square(row, col), clue=self.clues.get(spot))
        return drawing

    def name(self, spot: str) -> str:
        return "row {}, column {}".format(*cell_of(spot))

    def summary(self, marks: Marks) -> str:
        held = self.clues | marks
        return " / ".join(
            self.gap.join(held.get(cell_id(row, col), "·") for col in range(self.cols))
            for row in range(self.rows)
        )
