"""Where no switch brings an answer back, as when a move has no line: how far the run got."""

import ast
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.following import wording
from backtrail.diagnosis.following.partial_answers import Stage, layouts_for, ways_to
from backtrail.diagnosis.following.reruns import Reruns
from backtrail.diagnosis.following.stations import name_called
from backtrail.diagnosis.following.writes import SAVING


def never_went_on(runs: Reruns, answer: Any) -> WrongStep | None:
    """Return the last step with the longest start of an answer whose choices have one order."""
    checkpoints = runs.plain.checkpoints
    if isinstance(answer, dict) or "bag" in layouts_for(answer, runs.evidence.first):
        return None
    saved = {name for each in runs.evidence.definitions for name in _saved_names(each.tree)}
    ways = [way for way in ways_to(answer, checkpoints, ["items"]) if way.name in saved]
    ways = [way for way in ways if not way.is_preset and len(way.depths(checkpoints)) > 1]
    if len(ways) != 1 or (depth := max(ways[0].depths(checkpoints))) == len(answer):
        return None
    [way] = ways
    *_, last = (s for s in way.stages(checkpoints) if s.is_on_way and len(s.made) == depth)
    made = dict(list(way.goal.items())[: depth + 1])
    onward = Stage(last.checkpoint, answer[: depth + 1], made, is_on_way=True)
    say = (
        f"{wording.state(way, last)}, {wording.the_answer(answer)} goes on with "
        f"{wording.choices(way, last, onward)}. The run got that far, and never made that choice."
    )
    return runs.step(last.checkpoint, say, tuple(wording.labels(last, onward)))


def _saved_names(tree: ast.AST) -> set[str]:
    """Return the variables that are yielded, or added to a collection, with nothing joined on."""
    saved: list[ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Yield) and node.value:
            saved.append(node.value)
        elif isinstance(node, ast.Call) and name_called(node) in SAVING:
            saved += node.args
    whole = (each for each in saved if not any(isinstance(n, ast.BinOp) for n in ast.walk(each)))
    return {name for each in whole for name in names_in(each)}
