"""No step back: a choice that led away from an answer, and that the run never did without."""

import ast
from itertools import pairwise, takewhile
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.following import wording
from backtrail.diagnosis.following.partial_answers import Way, layouts_for, ways_to
from backtrail.diagnosis.following.reruns import Reruns
from backtrail.diagnosis.following.switchboard import Checkpoint
from backtrail.diagnosis.following.writes import writer_of


def never_without(
    runs: Reruns, way: Way, answer: Any, near: Checkpoint | None = None
) -> WrongStep | None:
    """Return the step that left the way for good. `near` must be a part of that very choice."""
    stages = list(way.stages(runs.plain.checkpoints))
    on_way = [i for i, stage in enumerate(stages[:-1]) if stage.is_on_way]
    if not on_way or not way.is_plain:
        return None
    fork = max((stages[i].made.keys() for i in on_way), key=len)
    leavings = (i for i in on_way if stages[i].made.keys() == fork < stages[i + 1].made.keys())
    if (at := next(leavings, -1)) < 0 or stages[at + 1].is_on_way:
        return None
    last, taken = stages[at : at + 2]
    tries = (s for s in stages[at + 2 :] if s.checkpoint.station.kind in ("turn", "call"))
    if any(fork <= s.made.keys() and not taken.made.keys() <= s.made.keys() for s in tries):
        return None
    since = list(takewhile(lambda stage: stage.made == last.made, reversed(stages[: at + 1])))
    if near and near.index < since[-1].checkpoint.index:
        return None
    writer = writer_of(taken)
    say = (
        f"{wording.state(way, last)}, line {writer.station.line} took "
        f"{wording.choices(way, last, taken)}, and the run never stepped back to try without it. "
        f"Another choice there leads to {wording.the_answer(answer)}."
    )
    return runs.step(writer, say)


def only_grows(runs: Reruns, answer: Any) -> WrongStep | None:
    """Where no test makes the choice, as with `max`: the variable to be returned never shrinks."""
    checkpoints = runs.plain.checkpoints
    returns = (n for n in ast.walk(checkpoints[0].station.node) if isinstance(n, ast.Return))
    returned = {name for each in returns for name in _returned_names(each.value)}
    for way in ways_to(answer, checkpoints, layouts_for(answer, runs.evidence.first)):
        stages = list(way.stages(checkpoints))
        grows = all(a.made.keys() <= b.made.keys() for a, b in pairwise(stages))
        if way.name in returned and grows and way.depths(checkpoints):
            return never_without(runs, way, answer)
    return None


def _returned_names(value: ast.expr | None) -> list[str]:
    match value:
        case ast.Name(name) | ast.Call(_, [ast.Name(name)]):
            return [name]
        case ast.IfExp(_, body, orelse):
            return _returned_names(body) + _returned_names(orelse)
    return []
