"""Queens on a chessboard, written as the column of the queen in each row."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from backtrail.core.contracts import Broken, FindAll
from backtrail.puzzles.boards.base import MISFITS, DrawnBoard, numbers
from backtrail.puzzles.boards.drawing import CELL, Drawing, Spot, disc, polygon, rect, square
from backtrail.puzzles.boards.partial_answers import (
    Marks,
    by_cell,
    cell_id,
    cell_of,
    coordinates,
    is_blank,
    is_int,
    members,
    ordered,
    require,
    whole,
)

LONGEST_SIDE = 20
PLINTH = rect("piece", (-10, 10, 20, 4), 1.5)
CROWN = [
    polygon("piece", -9, 8, -13, -7, -5, 0, 0, -11, 5, 0, 13, -7, 9, 8),
    *(disc("piece", x, y, 2.5) for x, y in ((-13, -8), (0, -12), (13, -8))),
    PLINTH,
]
TOWER = [
    polygon("piece", -7, 8, -6, -4, 6, -4, 7, 8),
    rect("piece", (-9, -8, 18, 4)),
    *(rect("piece", (x, -13, 4, 6)) for x in (-9, -2, 5)),
    PLINTH,
]


def rules(columns: Sequence[int], n: int) -> Iterator[Broken]:
    if len(columns) != n:
        yield Broken("each row has one queen", f"its length should be {n}, not {len(columns)}")
        return
    for row, col in enumerate(columns):
        if not 0 <= col < n:
            yield Broken("columns run from 0 to n - 1", f"row {row} has column {col}")
    yield from _attacks([(row, row, col) for row, col in enumerate(columns)], "queen")


def _attacks(pieces: Sequence[tuple[object, int, int]], kind: str) -> Iterator[Broken]:
    """Yield each attack among queens or rooks, which are given as (place, row, column)."""
    for (place, r1, c1), (other, r2, c2) in combinations(pieces, 2):
        down, across = abs(r1 - r2), abs(c1 - c2)
        if (down == 0) != (across == 0) or (down == across != 0 and kind == "queen"):
            way = "row" if not down else "diagonal" if across else "column"
            rule, how = f"no two {kind}s share a {way}", f"those in rows {r1} and {r2} do"
            along = "a diagonal" if way == "diagonal" else f"the {way}"
            in_full = f"the {kind} on row {r1}, column {c1} attacks it along {along}"
            yield Broken(rule, how, [place, other], in_full)


PLACEMENTS = FindAll(shape=[int], described="a list with the column of each row", rules=rules)


class QueensBoard(DrawnBoard):
    """A spot is a row and its value is a column, or "1,3" where a row holds several queens.

    Given a 0/1 board in place of a size, its pieces are clues on the spots "row,col".
    """

    piece, token, wording = "queen", CROWN, "a queen on row {spot}, column {value}"
    marks_every_source = True

    def __init__(self, given: object, *settings: object) -> None:
        self.size = whole(given if is_int(given) else len(ordered(given)), 0, LONGEST_SIDE)
        self.values = numbers(self.size)
        self.given = [] if is_int(given) else self._matrix(given)

    def _matrix(self, value: object) -> list[tuple[int, int]]:
        rows = ordered(value, self.size)
        require(not any(is_int(row) for row in rows))
        return [cell_of(spot) for spot in by_cell(rows, self.size, self.size, _occupied)]

    def _read(self, value: Any) -> Marks:
        items = list(value) if isinstance(value, dict) else members(value)
        if items and all(isinstance(item, tuple) and len(item) == 2 for item in items):
            cells = [coordinates(item, self.size, self.size) for item in items]
            if isinstance(value, dict):
                cells = [cell for cell in cells if _occupied(value[cell])]
        elif items and all(isinstance(i, list | tuple | str) and len(i) > 1 for i in items):
            try:
                cells = self._matrix(value)
            except MISFITS:
                cells = [coordinates(item, self.size, self.size) for item in items]
        else:
            return super()._read(value)
        columns: dict[str, list[str]] = {}
        for row, col in sorted(set(cells) - set(self.given)):
            columns.setdefault(str(row), []).append(str(col))
        return {row: ",".join(cols) for row, cols in columns.items()}

    def _draw(self) -> Drawing:
        drawing = Drawing(f"A {self.size} by {self.size} chessboard", rays=True)
        drawing.number_the_edges(self.size, self.size)
        for row in range(self.size):
            places = {str(col): square(row, col) for col in range(self.size)}
            for col, box in enumerate(places.values()):
                drawing.under.append(rect("dark" if (row + col) % 2 else "light", box))
            strip = (0, row * CELL, self.size * CELL, CELL)
            drawing.spots[str(row)] = Spot(strip, None, places=places, token=self.token)
        for cell in self.given:
            drawing.spots[cell_id(*cell)] = Spot(square(*cell), clue=self.piece)
            drawing.pieces[self.piece] = self.token
        return drawing

    def name(self, spot: str) -> str:
        return "row {}, column {}".format(*cell_of(spot)) if "," in spot else f"row {spot}"

    def _broken(self, marks: Marks, spot: str) -> Iterator[Broken]:
        pieces = [(cell_id(*cell), *cell) for cell in self.given]
        pieces += [(r, int(r), int(c)) for r, cols in marks.items() for c in cols.split(",")]
        pieces.sort(key=lambda piece: piece[0] == spot)  # the later of two is the one attacked
        yield from sorted(_attacks(pieces, self.piece), key=lambda one: "diagonal" in one.rule)


class RooksBoard(QueensBoard):
    piece, token, wording = "rook", TOWER, "a rook on row {spot}, column {value}"


def _occupied(item: object) -> str | None:
    if is_blank(item):
        return None
    require(isinstance(item, int | str) and item in (0, 1, "0", "1", "Q", "q", "R", "X"))
    return None if item in (0, "0") else "1"
