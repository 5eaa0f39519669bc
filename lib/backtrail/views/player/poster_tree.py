"""The search tree of a poster. It follows tree.js."""

import math
from collections.abc import Iterator
from itertools import pairwise

from backtrail.puzzles.boards.drawing import Shape, disc, line, polygon, rect, shorten, text
from backtrail.tracing.recording import Node, Recording, Step

Point = tuple[float, float]


def tree_shapes(recording: Recording, steps: list[Step], height: float) -> Iterator[Shape]:
    """The nodes reached so far, with their labels if there is room."""
    nodes = recording.nodes[: max(step.last_node for step in steps) + 1]
    reached = len(nodes)
    for step in steps:
        for order, label in enumerate(step.missed):
            under = len(nodes) - 1 if order else step.node
            nodes.append(Node(under, nodes[under].depth + 1, label))
    if len(nodes) > reached:
        height -= 20  # for the legend
    leaves = [0] * len(nodes)
    for index in reversed(range(len(nodes))):
        leaves[index] = leaves[index] or 1
        if (parent := nodes[index].parent) is not None:
            leaves[parent] += leaves[index]
    total = sum(leaves[index] for index, node in enumerate(nodes) if node.parent is None)
    room = min(70, 368 / total)
    gap = min(62, (height - 40) / max(1, *(node.depth for node in nodes)))
    free: dict[int | None, float] = {None: 184 - room * total / 2}
    points = []
    for index, node in enumerate(nodes):
        free[index] = free[node.parent]
        free[node.parent] += leaves[index] * room
        points.append((free[index] + leaves[index] * room / 2, node.depth * gap))
    path = [steps[-1].node]
    while (parent := nodes[path[-1]].parent) is not None:
        path.append(parent)
    labelled = room >= 15 and gap >= 24
    skipped = {index for step in steps for index in step.skipped}
    twins = {s.node: s.same_as for s in steps if s.same_as is not None and s.node not in path}
    worths = {step.node: step.worth for step in steps if step.worth}
    for index, node in enumerate(nodes):
        if node.parent is None:
            continue
        above, own = points[node.parent], points[index]
        if index in twins:
            twin = points[twins[index]]
            by = ((above[0] + twin[0]) / 2, own[1] - 0.6 * gap) if own[1] == twin[1] else own
            yield from _arrow(above, by, twin, 11 * labelled)
        elif index >= reached:
            yield from _dashes(above, own)
        else:
            yield line("unvisited" if index in skipped else "thin", *above, *own)
        if index in skipped and node.parent not in skipped:
            yield from _cross(above, own)
    yield from (line("chosen", *points[a], *points[b]) for a, b in pairwise(path))
    for index, (x, y) in enumerate(points[:reached] if labelled else []):
        if index in twins:
            continue
        label = shorten(nodes[index].label, max(2, int(room / 7)))
        tall = min(22, room - 1)
        wide = max(tall, min(room - 1, 8 + 7 * len(label)))
        style = "chosen" if index in path else "unvisited" if index in skipped else "tag"
        yield rect(style, (x - wide / 2, y - tall / 2, wide, tall), tall / 2)
        yield text("faint" if index in skipped else "ink", x, y, label, 11)
        if worth := worths.get(index):
            is_leaf = index + 1 == len(nodes) or nodes[index + 1].parent != index
            right, down = (0, 20) if is_leaf else (-wide / 2 - 4 - 4 * len(worth), -7)
            yield text("clue", x + right, y + down, worth, 11)
    for x, y in sorted({points[step.node] for step in steps if step.kind == "save"}):
        yield text("star", x, y + 19, "★", 13) if labelled else disc("star", x, y + 2, 1.5)
    for node, (x, y) in zip(nodes[reached:], points[reached:], strict=True):
        label = shorten(node.label, 9)
        wide = max(22, 8 + 7 * len(label))
        yield rect("missed", (x - wide / 2, y - 11, wide, 22), 11)
        yield text("lack", x, y, label, 11)
    if len(nodes) > reached:
        yield rect("missed", (38, height - 7, 14, 14), 7)
        yield text("faint", 194, height, "missed: the branch that should have been taken", 11)


def _dashes(a: Point, b: Point) -> Iterator[Shape]:
    ends = [(a[0] + (b[0] - a[0]) * i / 9, a[1] + (b[1] - a[1]) * i / 9) for i in range(10)]
    return (line("missed", *ends[i], *ends[i + 1]) for i in range(0, 9, 2))


def _cross(a: Point, b: Point) -> Iterator[Shape]:
    x, y = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
    return (line("cross", x - 4, y - up, x + 4, y + up) for up in (-4, 4))


def _arrow(start: Point, by: Point, end: Point, rim: float) -> Iterator[Shape]:
    """Yield an arrow that bends towards `by`, and stops `rim` short of `end`."""
    length = math.dist(by, end) or 1
    dx, dy = (end[0] - by[0]) / length, (end[1] - by[1]) / length

    def point(back: float, aside: float) -> Point:
        return end[0] - dx * (rim + back) - dy * aside, end[1] - dy * (rim + back) + dx * aside

    curve = [
        (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c
        for t in (part / 16 for part in range(17))
        for a, b, c in zip(start, by, point(6, 0), strict=True)
    ]
    yield line("join", *curve)
    yield polygon("arrow", *point(0, 0), *point(8, 3.5), *point(8, -3.5))
