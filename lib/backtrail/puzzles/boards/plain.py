"""Boards with no puzzle behind them: a variable as a row, a grid, or squares on a grid.

Each is made from all the values that the variable takes, and knows no rule.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from backtrail.core.values import show
from backtrail.puzzles.boards.base import LONGEST_SIDE, MISFITS, DrawnBoard
from backtrail.puzzles.boards.drawing import (
    CELL,
    Drawing,
    Spot,
    centre,
    rect,
    shorten,
    square,
    text,
    width_for,
)
from backtrail.puzzles.boards.partial_answers import (
    Cell,
    Marks,
    cell_id,
    cell_of,
    cells_of,
    coordinates,
    is_blank,
    is_int,
    members,
    ordered,
    require,
    spot_id,
)

MOST_SLOTS = 120
LINE_WIDTH = 480
VISITED = "a mark"


def _written(item: Any) -> str:
    if is_int(item) and item.bit_length() < 64:
        return str(item)
    require(not isinstance(item, list | dict))
    return item if isinstance(item, str) and item.strip() else show(item, 24)


def _by_cell(value: Any) -> Marks:
    rows = ordered(value, LONGEST_SIDE)
    require(all(isinstance(row, list | tuple) and len(row) <= LONGEST_SIDE for row in rows))
    return {cell_id(*cell): _written(item) for cell, item in cells_of(rows).items()}


class PlainBoard(DrawnBoard):
    """A list that keeps its shape is drawn as it starts, and its marks are what has changed."""

    knows_rules = False

    def __init__(self, variable: str, values: Sequence[Any], args: Sequence[Any]) -> None:
        self.variable = variable
        contents = [self._contents(value) for value in values]
        self.spots = dict.fromkeys(spot for held in contents for spot in held)
        items = {item for held in contents for item in held.values()}
        self.width, self.is_legible = width_for(items), all(len(item) <= 12 for item in items)
        require(self.spots)
        self.start: Marks = {}
        self.blank = ""
        if all(held.keys() == contents[0].keys() for held in contents):
            counts = Counter(contents[0].values())
            blanks = [t for t in counts if t in ("0", "-1", "False", "None", "''", "' '")]
            self.blank = max(blanks or filter(is_blank, counts), key=counts.__getitem__, default="")
            is_given = values[0] in args
            self.start = {s: t for s, t in contents[0].items() if is_given or t == self.blank}

    def _contents(self, value: Any) -> Marks:
        """Return every item of the variable, by its spot."""
        raise NotImplementedError

    def _has(self, spot: str) -> bool:
        return spot in self.spots

    def _read(self, value: Any) -> Marks:
        held = self._contents(value)
        require(all(map(self._has, held)))
        return {spot: item for spot, item in held.items() if self.start.get(spot) != item}

    def _titled(self, label: str, top: float) -> Drawing:
        title = shorten(self.variable, 24)
        return Drawing(label, under=[text("clue", 4 * len(title), top, title, 13)])

    def _spot(self, spot: str, box: tuple[float, float, float, float], radius: float = 0) -> Spot:
        first = self.start.get(spot)
        if first == self.blank:
            return Spot(box, radius=radius, notes=[self.blank])
        return Spot(box, radius=radius, clue=first)


class PlainRow(PlainBoard):
    """A flat list, a string or a set by position, or a dictionary by its keys."""

    def __init__(self, variable: str, values: Sequence[Any], args: Sequence[Any]) -> None:
        super().__init__(variable, values, args)
        require(len(self.spots) <= MOST_SLOTS)
        if isinstance(values[0], dict):
            self.naming = "the entry for {}"

    def _contents(self, value: Any) -> Marks:
        items = value if isinstance(value, dict) else dict(enumerate(members(value, MOST_SLOTS)))
        return {spot_id(key): _written(item) for key, item in items.items()}

    def _draw(self) -> Drawing:
        drawing = self._titled(f"A row of {len(self.spots)}", -14)
        step = max(self.width, width_for(self.spots) - 10) + 6
        for index, spot in enumerate(self.spots):
            line, place = divmod(index, LINE_WIDTH // step)
            box = (place * step, line * 68, step - 6, CELL)
            drawing.spots[spot] = self._spot(spot, box, 6)
            drawing.under.append(text("faint", centre(box)[0], box[1] + 52, shorten(spot), 11))
        return drawing


class PlainGrid(PlainBoard):
    """A list of lists, or a dictionary whose keys are (row, col)."""

    def __init__(self, variable: str, values: Sequence[Any], args: Sequence[Any]) -> None:
        super().__init__(variable, values, args)
        rows, cols = zip(*map(cell_of, self.spots), strict=True)
        self.rows: int = max(rows) + 1
        self.cols: int = max(cols) + 1

    def _contents(self, value: Any) -> Marks:
        if isinstance(value, dict):
            return {cell_id(*_square(key)): _written(item) for key, item in value.items()}
        return _by_cell(value)

    def _draw(self) -> Drawing:
        drawing = self._titled(f"A {self.rows} by {self.cols} grid", -30)
        drawing.number_the_edges(self.rows, self.cols)
        for row in range(self.rows):
            for col in range(self.cols):
                drawing.spots[cell_id(row, col)] = self._spot(cell_id(row, col), square(row, col))
        return drawing

    def _has(self, spot: str) -> bool:
        row, col = cell_of(spot)
        return row < self.rows and col < self.cols

    def name(self, spot: str) -> str:
        return "row {}, column {}".format(*cell_of(spot))


class PlainLists(PlainBoard):
    """Lists within a list that grow or shrink, such as piles. Each is a row of its own."""

    def __init__(self, variable: str, values: Sequence[Any], args: Sequence[Any]) -> None:
        super().__init__(variable, values, args)
        lengths = {(at, len(row)) for value in values for at, row in enumerate(value)}
        require(len(lengths) > len(dict(lengths)))

    def _contents(self, value: Any) -> Marks:
        return _by_cell(value)

    def _draw(self) -> Drawing:
        drawing = self._titled(f"The lists in {self.variable}", -14)
        for spot in sorted(self.spots, key=cell_of):
            row, at = cell_of(spot)
            box = (30 + at * (self.width + 4), row * (CELL + 12), self.width, CELL)
            drawing.spots[spot] = self._spot(spot, box, 6)
            drawing.under += [text("faint", 12, centre(box)[1], f"[{row}]", 13)] * (not at)
        return drawing

    def name(self, spot: str) -> str:
        return "{}[{}][{}]".format(self.variable, *cell_of(spot))


class Squares(PlainGrid):
    """A path of (row, col) pairs, numbered, or a set of them. The arguments give the grid."""

    def __init__(self, variable: str, values: Sequence[Any], args: Sequence[Any]) -> None:
        super().__init__(variable, values, args)
        items = [item for value in values for item in value]
        grows = len(set(map(len, values))) > 1
        require(grows or all(isinstance(item, tuple) for item in items))
        require(not any(isinstance(arg, list | set) and items[0] in list(arg) for arg in args))
        self.start, self.letters = {}, {}
        self.most = max(map(len, values))
        sizes = [arg for arg in args if is_int(arg) and arg <= LONGEST_SIDE]
        shapes: list[tuple[int, int, dict[Cell, Any]]] = [
            (len(arg), len(arg[0]), cells_of(arg)) for arg in args if _is_table(arg)
        ]
        shapes += [(rows, cols, {}) for rows in sizes[:1] for cols in [*sizes[1:2], rows]]
        for rows, cols, cells in shapes:
            if rows >= self.rows and cols >= self.cols:
                self.rows, self.cols = rows, cols
                self.letters = {cell_id(*cell): show(item, 4) for cell, item in cells.items()}
                break

    def _contents(self, value: Any) -> Marks:
        require(isinstance(value, list | tuple | set | frozenset))
        is_path = isinstance(value, list | tuple)
        return {
            cell_id(*_square(item)): str(index) if is_path else VISITED
            for index, item in enumerate(members(value))
        }

    def _draw(self) -> Drawing:
        drawing = super()._draw()
        tint = rect("chosen", (-17, -17, 34, 34), 6)
        drawing.pieces[VISITED] = [tint]
        for spot, letter in self.letters.items():
            at = centre(drawing.spots[spot].box)
            drawing.over.append(text("ink", *at, letter.strip("'"), 17))
        for index in range(self.most if self.letters else 0):
            drawing.pieces[str(index)] = [tint, text("mark", -10, -10, index, 10)]
        return drawing

    def phrase(self, spot: str, value: str) -> str:
        return f"{value if value == VISITED else f'step {value}'} on {self.name(spot)}"


def _square(item: object) -> Cell:
    return coordinates(item, LONGEST_SIDE, LONGEST_SIDE)


def _is_table(value: Any) -> bool:
    if not isinstance(value, list | tuple) or not 0 < len(value) <= LONGEST_SIDE:
        return False
    is_row = [isinstance(row, list | tuple | str) for row in value]
    return all(is_row) and all(len(row) == len(value[0]) <= LONGEST_SIDE for row in value)


def plain_board(variable: str, values: Sequence[Any], args: Sequence[Any]) -> PlainBoard | None:
    """Return a board that shows each of a variable's `values`, in a call with these arguments."""
    of_tuples = any(isinstance(v, list) and v and isinstance(v[0], tuple) for v in values)
    grows = of_tuples and len({len(v) for v in values if isinstance(v, list)}) > 1
    for kind in (Squares, PlainRow) if grows else (Squares, PlainLists, PlainGrid, PlainRow):
        try:
            return kind(variable, values, args)
        except MISFITS:
            continue
    return None
