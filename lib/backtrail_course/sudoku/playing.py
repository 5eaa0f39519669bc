"""An explanation as a recording for the player."""

from collections.abc import Iterable
from typing import Any, TypeVar

from backtrail.puzzles.sudoku import SudokuBoard
from backtrail.tracing.recording import Kind, Node, Recording, Step
from backtrail_course.sudoku.explaining import ExplainedStep, Position, start
from backtrail_course.sudoku.rules import BLANK, OPTIONS_OF, cell_name
from backtrail_course.sudoku.verdicts import Verdict

Value = TypeVar("Value")

_SPOTS = [f"{row},{column}" for row in range(9) for column in range(9)]
_KINDS: dict[str, Kind] = {
    "deduction": "deduce",
    "guess": "place",
    "contradiction": "conflict",
    "undo": "undo",
    "solution": "save",
}


def record(puzzle: str, events: Iterable[ExplainedStep], verdict: Verdict) -> Recording:
    """The search with its pencil marks. Each guess, and each crossing off, is a node."""
    position = start(puzzle)
    marks, notes = _written(puzzle, position) if position else ({}, {})
    nodes = [Node(None, 0, "clues")]
    steps = [Step("start", "The clues, with each blank cell's candidates.", notes=dict(notes))]
    node = 0
    guessed_at: list[int] = []
    for event in events:
        if event.option is not None and event.kind != "deduction":
            if event.kind == "guess":
                guessed_at.append(node)
            parent, sign = (node, "=") if event.kind == "guess" else (guessed_at.pop(), "≠")
            label = f"{cell_name(event.option // 9)} {sign} {event.option % 9 + 1}"
            nodes.append(Node(parent, nodes[parent].depth + 1, label))
            node = len(nodes) - 1
        step = _step(event, node)
        new_marks, new_notes = _written(puzzle, event.position)
        step.marks, step.notes = _changes(marks, new_marks), _changes(notes, new_notes)
        marks, notes = new_marks, new_notes
        steps.append(step)
    say = f"{verdict.status.capitalize()}: {verdict.reason}."
    if verdict.clash:
        first, second = (_SPOTS[cell] for cell in verdict.clash.cells)
        steps = [Step("conflict", say, at=[second], against=[first])]
    else:
        # The search may have ended on a dead end, but the last picture should be the answer.
        end = Step("end", say, node)
        if position and (answer := start(verdict.solutions[-1]) if verdict.solutions else position):
            new_marks, new_notes = _written(puzzle, answer)
            end.marks, end.notes = _changes(marks, new_marks), _changes(notes, new_notes)
            end.node = next((step.node for step in reversed(steps) if step.kind == "save"), 0)
        steps.append(end)
    return Recording("Sudoku", _scene(puzzle), nodes=nodes if node else [], steps=steps)


def _step(event: ExplainedStep, node: int) -> Step:
    step = Step(_KINDS[event.kind], event.text, node)
    if event.option is not None:
        step.at = [_SPOTS[event.option // 9]]
    elif event.constraint is not None:
        step.at = list(dict.fromkeys(_SPOTS[o // 9] for o in OPTIONS_OF[event.constraint]))
    else:
        digits = "".join(str(option % 9 + 1) for option in sorted(event.position.chosen))
        step.saved = " ".join(digits[first : first + 9] for first in range(0, 81, 9))
    return step


def _written(puzzle: str, position: Position) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The digits placed since the clues, and the candidates of the cells still blank."""
    placed = (option for option in position.chosen if puzzle[option // 9] == BLANK)
    marks = {_SPOTS[option // 9]: str(option % 9 + 1) for option in placed}
    notes = {
        _SPOTS[cell]: [str(o % 9 + 1) for o in OPTIONS_OF[cell] if o in position.possible]
        for cell in range(81)
        if cell in position.unmet
    }
    return marks, notes


def _changes(before: dict[str, Value], after: dict[str, Value]) -> dict[str, Value | None]:
    return {spot: after.get(spot) for spot in before | after if before.get(spot) != after.get(spot)}


def _scene(puzzle: str) -> dict[str, Any]:
    """The course's Sudoku board, renumbered: it counts from 0 as code does, and the log from 1."""
    scene = SudokuBoard(puzzle).scene()
    for shape in scene["under"]:
        if shape[0] == "text":
            shape[-1] = str(int(shape[-1]) + 1)
    for spot in scene["spots"]:
        spot["name"] = cell_name(_SPOTS.index(spot["id"]))
    return scene
