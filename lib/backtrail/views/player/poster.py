"""A still picture of one step, for where scripts do not run. It follows board.js and tree.js."""

import math
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from backtrail.puzzles.boards.drawing import Box, Shape, centre, disc, line, rect, shorten, text
from backtrail.tracing.recording import Recording, Step
from backtrail.views.player.painting import Canvas
from backtrail.views.player.poster_tree import tree_shapes

WIDTH, HEIGHT = 720, 380
TOP, STAGE = 42, 276
Spot = dict[str, Any]


def draw(recording: Recording, index: int) -> bytes:
    steps = recording.steps[: index + 1]
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.paint([rect("thin", (1, 1, WIDTH - 2, HEIGHT - 2), 12)])
    heading = [text("clue", 16, 22, shorten(recording.title, 58), 15)]
    sentence = textwrap.wrap(f"{steps[-1].say} {recording.note}"[:400], 92, max_lines=2)
    heading += [text("ink", 16, 342 + 19 * i, words, 13) for i, words in enumerate(sentence)]
    canvas.paint(heading, anchor="lm")
    counter = text("faint", WIDTH - 16, 22, f"{index + 1} / {len(recording.steps)}", 13)
    canvas.paint([counter], anchor="rm")
    variables = [f"{name} = {value}" for name, value in sorted(_state(steps, "variables").items())]
    if recording.scene:
        left, top, width, height = recording.scene["view"]
        zoom = min(1.6, 300 / width, STAGE / height)
        x, y = 166 if recording.nodes or variables else WIDTH / 2, TOP + STAGE / 2
        x, y = x - (left + width / 2) * zoom, y - (top + height / 2) * zoom
        canvas.paint(board_shapes(recording.scene, steps), x, y, zoom)
    if not (recording.scene and recording.nodes):
        room = 40 if recording.scene or recording.nodes or recording.code else 90
        rows = [
            text("ink", 0, 22 * i, shorten(row, room), 13) for i, row in enumerate(variables[:12])
        ]
        canvas.paint(rows, 350 if recording.scene else 16, TOP + 16, anchor="lm")
    if recording.nodes:
        canvas.paint(tree_shapes(recording, steps, STAGE), 336, TOP + 14)
    elif not recording.scene:
        canvas.paint(_listing(recording.code, steps[-1].line), 350, TOP + 16, anchor="lm")
    return canvas.png()


def _state(steps: list[Step], part: str) -> dict[str, Any]:
    state = {name: value for step in steps for name, value in getattr(step, part).items()}
    return {name: value for name, value in state.items() if value is not None}


def _listing(code: list[str], current: int | None) -> Iterator[Shape]:
    first = max(0, (current or 0) - 6)
    for row, words in enumerate(code[first : first + 13]):
        if first + row == current:
            yield rect("chosen", (-6, 20 * row - 10, 362, 20), 4)
        indent = len(words) - len(words.lstrip())
        yield text("ink", 4 * indent, 20 * row, shorten(words, 54), 12)


def board_shapes(scene: dict[str, Any], steps: list[Step]) -> Iterator[Shape]:
    step, marks, notes = steps[-1], _state(steps, "marks"), _state(steps, "notes")
    held, spots = marks | step.trying, {spot["id"]: spot for spot in scene["spots"]}
    sources = [b for s in step.against if s in spots for b in _focus(spots[s], marks.get(s))]
    for alarm in scene.get("alarms", []) if step.kind == "conflict" else ():
        if all(held.get(name) == value for name, value in alarm["marks"]):
            sources = []
            yield from alarm["shapes"]
    yield from scene.get("under", [])
    for spot in spots.values():
        for box in _boxes(spot):
            yield rect("given" if "clue" in spot else spot["style"], box, spot.get("radius", 0))
    if scene.get("trail"):
        stops = [box for name, spot in spots.items() for box in _places(spot, marks.get(name))]
        yield from (_ray("trail", a, b, 18) for a, b in pairwise(stops))
    for name, spot in spots.items():
        value = held.get(name, spot.get("clue"))
        if value is not None:
            yield from _mark(scene, spot, value, "mark" if name in held else "clue")
        if (value is None or "pencil" in spot) and (name in notes or "notes" in spot):
            yield from _pencil(spot, notes.get(name, spot.get("notes")), scene.get("domain", []))
    if pile := scene.get("pile"):
        stack: list[str] = []
        for value in (marks[name] for name in spots if name in marks):
            stack = [*stack, value] if value in pile["push"] else stack[:-1]
        for box, value in zip(pile["boxes"], stack, strict=False):
            yield from (rect("chosen", box, 4), _write("mark", value, box))
    yield from scene.get("over", [])
    yield from (rect("against", box, 3) for box in sources)
    for box in (b for s in step.at if s in spots for b in _focus(spots[s], held.get(s))):
        yield rect("at", box)
        if step.kind == "conflict":
            yield from (_ray("ray", source, box, 14) for source in sources if scene.get("rays"))
            x, y = box[0] + box[2] - 3, box[1] + 3
            yield disc("badge", x, y, 7)
            yield from (line("onbadge", x - 3, y - up, x + 3, y + up) for up in (-3, 3))


def _boxes(spot: Spot) -> list[Box]:
    return [spot["box"], *spot.get("copies", [])] if "style" in spot else []


def _places(spot: Spot, value: str | None) -> list[Box]:
    places = spot.get("places", {})
    parts = [value] if value is None or value in places else value.split(",")
    return [places[part] for part in parts if part in places]


def _focus(spot: Spot, value: str | None) -> list[Box]:
    return _boxes(spot) or _places(spot, value) or [spot["box"]]


def _mark(scene: dict[str, Any], spot: Spot, value: str, style: str) -> Iterator[Shape]:
    piece = scene.get("pieces", {}).get(value, [])
    for box in _boxes(spot):
        yield from _stamp(piece, box) if piece else [_write(style, value, box)]
    for box in _places(spot, value):
        yield from _stamp(spot.get("token", piece), box)
    yield from spot.get("shows", {}).get(value, [])


def _stamp(shapes: list[Shape], box: Box) -> Iterator[Shape]:
    offset = centre(box)
    for kind, style, *numbers in shapes:
        moving = 2 if kind in ("rect", "text") else len(numbers)
        moved = [number + offset[i % 2] for i, number in enumerate(numbers[:moving])]
        yield [kind, style, *moved, *numbers[moving:]]


def _write(style: str, words: str, box: Box) -> Shape:
    size = max(8, min(24, box[3] * 0.56, 1.5 * box[2] / max(1, len(words))))
    return text(style, *centre(box), shorten(words, int(1.7 * box[2] / size)), size)


def _ray(style: str, source: Box, target: Box, gap: float) -> Shape:
    (x1, y1), (x2, y2) = centre(source), centre(target)
    part = gap / (math.hypot(x2 - x1, y2 - y1) or math.inf)
    dx, dy = (x2 - x1) * part, (y2 - y1) * part
    return line(style, x1 + dx, y1 + dy, x2 - dx, y2 - dy)


def _pencil(spot: Spot, values: list[str], domain: list[str]) -> Iterator[Shape]:
    x, y, width, height = box = spot.get("pencil") or spot["box"]
    if not values:
        yield _write("wrong", "∅", box)
    elif "style" not in spot:
        yield from (disc("dot", *centre(b), 4) for value in values for b in _places(spot, value))
    else:
        domain, most = spot.get("domain", domain), math.inf if "across" in spot else 12
        order = domain if len(domain) <= most and set(values) <= set(domain) else values
        if len(order) > most:
            order = values = [f"{len(values)} left"]
        across = spot.get("across") or max(
            range(len(order), 0, -1),
            key=lambda columns: min(
                1.25 * width / columns, height / math.ceil(len(order) / columns)
            ),
        )
        inset = 0 if "pencil" in spot else 2 + spot.get("radius", 0) / 5
        wide = (width - 2 * inset) / across
        tall = (height - 2 * inset) / math.ceil(len(order) / across)
        for index, value in enumerate(order):
            if value in values:
                row, col = divmod(index, across)
                at = x + inset + (col + 0.5) * wide, y + inset + (row + 0.5) * tall
                yield text("note", *at, value, min(12, tall * 0.9, 1.6 * wide / max(1, len(value))))
