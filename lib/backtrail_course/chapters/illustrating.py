"""Paint the lessons' still pictures with the boards' shapes, for `backtrail.picture`."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence

from backtrail.puzzles.boards import DrawnBoard
from backtrail.puzzles.boards.drawing import CELL, Drawing, Shape, line, rect, square, text
from backtrail.tracing.recording import Step
from backtrail.views.chart_picture import SHOWN_WIDTH
from backtrail.views.player.painting import Canvas
from backtrail.views.player.poster import board_shapes

DENSITY = 2  # pixels painted for each one shown
CAPTION = 28  # the height of a caption's line

Panel = tuple[list[Shape], str]  # shapes, and the caption under them
Cell = tuple[int, int]


def illustration(alt: str, *rows: Sequence[Panel], zoom: float = 1) -> dict[str, str]:
    """Return rows of evenly spaced panels as one picture, in the form that the kit stores."""
    placed, top = [], 0.0
    for row in rows:
        views = [Drawing("", under=shapes).view() for shapes, _ in row]
        height = zoom * max(view[3] for view in views)
        for index, ((shapes, caption), view) in enumerate(zip(row, views, strict=True)):
            middle = SHOWN_WIDTH * (index + 0.5) / len(row)
            x, y = middle - zoom * (view[0] + view[2] / 2), top + height - zoom * sum(view[1::2])
            placed += [
                (shapes, x, y, zoom),
                ([text("ink", 0, 10, caption, 13)], middle, top + height, 1),
            ]
        top += height + CAPTION * any(caption for _, caption in row)
    canvas = Canvas(DENSITY * SHOWN_WIDTH, round(DENSITY * top))
    for shapes, x, y, scale in placed:
        canvas.paint(shapes, DENSITY * x, DENSITY * y, DENSITY * scale)
    return {"alt": alt, "png": b64encode(canvas.png()).decode()}


def marked(board: DrawnBoard, value: object = None) -> list[Shape]:
    """Return a board as the player draws it, with an answer on it if one is given."""
    return list(
        board_shapes(board.scene(), [Step("save", "", marks=dict(board.read(value) or {}))])
    )


def tree(places: Mapping[str, tuple[float, float]], edges: Iterable[Sequence[str]]) -> list[Shape]:
    """Return labelled nodes at their places, with lines between the given pairs."""
    shapes = [line("edge", *places[a], *places[b]) for a, b in edges]
    for label, (x, y) in places.items():
        width = max(30, 16 + 9 * len(label))
        shapes += [
            rect("chosen", (x - width / 2, y - 15, width, 30), 15),
            text("ink", x, y, label, 14),
        ]
    return shapes


def regions(owners: Mapping[Cell, str], styles: Mapping[str, str]) -> list[Shape]:
    """Return cells filled in their owner's style, with each owner's cells outlined and named."""
    shapes = [rect(styles[owner], square(*cell)) for cell, owner in owners.items()]
    shapes += _borders(owners)
    for name in dict.fromkeys(owners.values()):
        cells = [cell for cell, owner in owners.items() if owner == name]
        row, col = min(
            cells, key=lambda a: sum((a[0] - r) ** 2 + (a[1] - c) ** 2 for r, c in cells)
        )
        shapes.append(text("onpaint", (col + 0.5) * CELL, (row + 0.5) * CELL, name, 22))
    return shapes


def _borders(owners: Mapping[Cell, str]) -> Iterator[Shape]:
    for (row, col), owner in owners.items():
        left, top, right, bottom = col * CELL, row * CELL, (col + 1) * CELL, (row + 1) * CELL
        for beyond, side in [
            ((row - 1, col), (left, top, right, top)),
            ((row + 1, col), (left, bottom, right, bottom)),
            ((row, col - 1), (left, top, left, bottom)),
            ((row, col + 1), (right, top, right, bottom)),
        ]:
            if owners.get(beyond) != owner:
                yield line("frame", *side)
