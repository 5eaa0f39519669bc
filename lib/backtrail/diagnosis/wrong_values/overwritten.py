"""A right answer that a variable held, until a later one took its place."""

import ast
from itertools import pairwise
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import comparable
from backtrail.diagnosis.following.wording import short
from backtrail.diagnosis.wrong_values.watched_runs import Workbench


def _parts(value: Any) -> dict[Any, Any]:
    """Return the value under None, and each half if it may be an answer with its cost."""
    is_pair = isinstance(value, list | tuple | dict) and len(value) <= 2
    halves = (value if isinstance(value, dict) else dict(enumerate(value))) if is_pair else {}
    return {**halves, None: value}


def overwritten_answer(bench: Workbench) -> WrongStep | None:
    """A number or a flag may pass through its right value by chance, so those are left out."""
    trial = bench.evidence.first
    is_built = isinstance(trial.value, list | tuple | dict | set | str)
    if not (trial.last_event and is_built) or bench.evidence.finds_all:
        return None
    result = comparable(trial.value)
    keepers = [
        (name, at)
        for name, value in trial.last_event.variables.items()
        for at, part in _parts(value).items()
        if comparable(part) == result
    ]
    for name, at in keepers:
        for before, event in pairwise(trial.run.events):
            old, new = (_parts(each.variables.get(name)).get(at) for each in (before, event))
            targets = event.statement.targets if isinstance(event.statement, ast.Assign) else []
            wholes = {name, f"{name}[:]", f"{name}[{at!r}]"}
            spelt = {ast.unparse(e) for t in targets for e in getattr(t, "elts", [t])}
            if event.kind == "line" and old != new and wholes & spelt and old and new:
                if short(old) and short(new) and bench.is_right(old) and not bench.is_right(new):
                    say = f"`{name}` held {short(old)}, which is right. Line {event.line} replaced"
                    return WrongStep(f"{say} it with {short(new)}.", event.place, event.index)
    return None
