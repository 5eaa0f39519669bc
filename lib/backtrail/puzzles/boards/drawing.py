"""The scene format: four shapes and the spots that marks are written on.

The player and the poster both draw a scene and know nothing of puzzles, so a new board is Python
only. A shape's style names a `.bt-s-*` rule in player/board.css.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

CELL = 40
Box = tuple[float, float, float, float]  # left, top, width, height
Shape = list[Any]  # kind, style, then the kind's own numbers


def rect(style: str, box: Box, radius: float = 0) -> Shape:
    return ["rect", style, *box, radius]


def disc(style: str, x: float, y: float, radius: float) -> Shape:
    return rect(style, (x - radius, y - radius, 2 * radius, 2 * radius), radius)


def line(style: str, *points: float) -> Shape:
    return ["line", style, *points]


def polygon(style: str, *points: float) -> Shape:
    return ["polygon", style, *points]


def text(style: str, x: float, y: float, words: object, size: float = 12) -> Shape:
    """Text centred on a point."""
    return ["text", style, x, y, size, str(words)]


def square(row: float, col: float) -> Box:
    return (col * CELL, row * CELL, CELL, CELL)


def centre(box: Box) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def width_for(words: Iterable[str]) -> int:
    """The width of a slot that any of these words fits."""
    return min(96, max([CELL, *(14 + 9 * len(word) for word in words)]))


def shorten(words: str, length: int = 12) -> str:
    return words if len(words) <= length else words[: length - 1] + "…"


def ring(count: int, gap: float) -> list[tuple[int, int]]:
    """Points round a circle, neighbours at least `gap` apart, so no edge crosses a vertex."""
    radius = max(66, gap / 2 / math.sin(math.pi / count)) if count > 1 else 0
    first = -math.pi / 2 - (math.pi / count if count and count % 2 == 0 else 0)
    angles = [first + 2 * math.pi * index / count for index in range(count)]
    return [(round(radius * math.cos(a)), round(radius * math.sin(a))) for a in angles]


@dataclass
class Spot:
    """Somewhere a mark can go.

    A mark is written in `box` and its `copies`. If the value also chooses a position, as a queen's
    column does, `places` says where and `token` is drawn there. A spot with no style has only that.
    """

    box: Box
    style: str | None = "cell"
    radius: float = 0
    clue: str | None = None
    copies: list[Box] = field(default_factory=list)
    places: dict[str, Box] = field(default_factory=dict)
    token: list[Shape] = field(default_factory=list)  # centred on 0, 0
    pencil: Box | None = None  # where notes go, if not in the box
    notes: list[str] | None = None  # shown until a step gives others
    across: int = 0  # notes in a row, of which all are then shown; by default, as many as fit best
    shows: dict[str, list[Shape]] = field(default_factory=dict)  # drawn while it holds a value


@dataclass
class Drawing:
    """A scene being built. Coordinates may be negative: the view is fitted to what is drawn."""

    label: str
    under: list[Shape] = field(default_factory=list)
    over: list[Shape] = field(default_factory=list)
    spots: dict[str, Spot] = field(default_factory=dict)
    pieces: dict[str, list[Shape]] = field(default_factory=dict)  # drawn in place of a value
    domain: list[str] = field(default_factory=list)  # gives each pencil mark a fixed position
    rays: bool = False  # join a conflict to its source with a line
    trail: bool = False  # join the places of consecutive spots
    pile: dict[str, Any] | None = None  # a stack kept by the marks: boxes, push, pop
    alarms: list[dict[str, Any]] = field(default_factory=list)  # see `alarm`

    def number_the_edges(self, rows: int, cols: int) -> None:
        self.under += [text("faint", -10, (row + 0.5) * CELL, row, 11) for row in range(rows)]
        self.under += [text("faint", (col + 0.5) * CELL, -10, col, 11) for col in range(cols)]
        self.over.append(rect("frame", (0, 0, cols * CELL, rows * CELL)))

    def alarm(self, marks: Iterable[tuple[str, str]], box: Box) -> None:
        """Light up and cross `box` at any conflict in which the board holds all these marks."""
        x, y = box[0] + box[2] - 3, box[1] + 3
        cross = [line("onbadge", x - 3, y - up, x + 3, y + up) for up in (-3, 3)]
        shapes = [rect("alarm", box, 8), disc("badge", x, y, 7), *cross]
        self.alarms.append({"marks": list(marks), "shapes": shapes})

    def view(self) -> Box:
        """The smallest box that holds everything, with a margin."""
        lit = [shape for alarm in self.alarms for shape in alarm["shapes"]]
        boxes = [_bounds(shape) for shape in self.under + self.over + lit]
        for spot in self.spots.values():
            boxes += [spot.box, *spot.copies, spot.pencil or spot.box]
        boxes = boxes or [square(0, 0)]
        left, top = min(b[0] for b in boxes) - 8, min(b[1] for b in boxes) - 8
        right, bottom = max(b[0] + b[2] for b in boxes) + 8, max(b[1] + b[3] for b in boxes) + 8
        return round(left), round(top), round(right - left), round(bottom - top)


def _bounds(shape: Sequence[Any]) -> Box:
    if shape[0] == "rect":
        return shape[2], shape[3], shape[4], shape[5]
    if shape[0] == "text":
        x, y, size, words = shape[2:]
        width = 0.6 * size * len(words)
        return x - width / 2, y - size / 2, width, size
    xs, ys = shape[2::2], shape[3::2]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
