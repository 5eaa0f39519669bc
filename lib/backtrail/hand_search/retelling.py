"""A student's moves as a Recording, which the player and its poster can show."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from backtrail.hand_search.moves import HandPuzzle, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail.tracing.recording import Kind, Node, Recording, Step

T = TypeVar("T")

_KINDS: dict[str, Kind] = {
    "place": "place",
    "reject": "conflict",
    "write": "deduce",
    "cross": "deduce",
    "skip": "skip",
    "next": "step",
    "recall": "recall",
    "save": "save",
    "back": "undo",
    "done": "end",
}


def retold(title: str, puzzle: HandPuzzle, moves: Iterable[Move]) -> Recording:
    """Return the recording. Step 0 is the empty board, and step n shows the nth move."""
    sheet = SearchSheet.blank(puzzle)
    start = Step("start", "No move has been made.", notes=dict(sheet.here.notes))
    nodes = [Node(None, 0)] if "place" in puzzle.verbs else []
    recording = Recording(title, puzzle.ordered_scene, nodes=nodes, steps=[start])
    for move in moves:
        before, sheet = sheet, sheet.after(move)
        if obstacle := before.obstacle(move):
            say = f"{puzzle.told(move)}: this cannot be done, since {obstacle}."
            recording.steps.append(Step("step", say, sheet.here.node))
            continue
        if move.verb == "place":
            label = puzzle.choices[move.spot][move.value][1]
            nodes.append(Node(before.here.node, len(before.path), label))
        recording.steps.append(_step(move, before, sheet))
    return recording


def _step(move: Move, before: SearchSheet, after: SearchSheet) -> Step:
    step = Step(_KINDS[move.verb], f"{after.puzzle.told(move)}.", after.here.node)
    step.marks = _changes(before.here.marks, after.here.marks)
    step.notes = _changes(before.here.notes, after.here.notes)
    step.at = [move.spot] if move.spot else list(step.marks)[:1]
    if move.verb == "reject":
        step.trying = {move.spot: move.value}
    elif move.verb == "save":
        marks = after.here.marks
        step.saved = " ".join(marks.get(spot, "·") for spot in after.puzzle.choices)
    return step


def _changes(before: Mapping[str, T], after: Mapping[str, T]) -> dict[str, T | None]:
    spots = dict.fromkeys([*before, *after])
    return {spot: after.get(spot) for spot in spots if before.get(spot) != after.get(spot)}
