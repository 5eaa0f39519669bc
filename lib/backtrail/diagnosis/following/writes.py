"""Which statement made a choice, or saved an answer."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from backtrail.core.values import comparable
from backtrail.diagnosis.following.partial_answers import Stage, choices_in
from backtrail.diagnosis.following.stations import called_names
from backtrail.diagnosis.following.switchboard import Checkpoint
from backtrail.tracing.function_source import head_of

SAVING = frozenset({"add", "append"})


def _added_at(checkpoint: Checkpoint) -> Iterator[Any]:
    """Yield the items that the call's statement before this one added to its lists and sets."""
    before = checkpoint.before
    if before and before.call is checkpoint.call:
        for name, now in checkpoint.variables.items():
            old: Any = before.variables.get(name)
            if now is not old and isinstance(now, list | set) and type(old) is type(now):
                yield from now[len(old) :] if isinstance(now, list) else now.difference(old)


def writer_of(stage: Stage) -> Checkpoint:
    """Return the step that made the stage's latest choice, also if it then waited on a list."""
    just_before = stage.checkpoint.before or stage.checkpoint
    is_taken_out = called_names(head_of(just_before.station.statement)) & {"pop", "popleft"}
    if is_taken_out or just_before.station.kind == "turn":
        wanted = comparable(stage.value)
        for each in just_before.lineage():
            for item in _added_at(each):
                parts = item if isinstance(item, list | tuple) else ()
                if each.before and wanted in map(comparable, [item, *parts]):
                    return each.before
    return just_before


def saves(
    checkpoints: Sequence[Checkpoint], answer: Any, is_it: Callable[[Any], bool]
) -> list[Checkpoint]:
    """Return the steps that yield a variable which `is_it`, or add that to the answers."""
    found = []
    for each in checkpoints:
        match each.station.statement if each.station.kind == "statement" else None:
            case ast.Expr(ast.Yield(ast.expr() as saved)):
                holder = ""
            case ast.Expr(ast.Call(ast.Attribute(owner, "append" | "add"), [saved])):
                holder = ast.unparse(owner)
            case _:
                continue
        names = {ast.unparse(n) for n in ast.walk(saved) if isinstance(n, ast.Name | ast.Attribute)}
        values = [each.variables[name] for name in names if name in each.variables]
        is_copy = not any(isinstance(node, ast.BinOp) for node in ast.walk(saved))
        if len(values) == 1 and "sorted" in called_names(saved) and _is_mix_of(values[0], answer):
            values = [answer]
        if is_copy and len(values) == 1 and is_it(values[0]):
            if not holder or _ends_with(checkpoints, holder, answer):
                found.append(each)
    return found


def _is_mix_of(value: Any, answer: Any) -> bool:
    held, wanted = choices_in(value, "bag"), choices_in(answer, "bag")
    return held is not None and wanted is not None and held.keys() == wanted.keys()


def _ends_with(checkpoints: Sequence[Checkpoint], name: str, answer: Any) -> bool:
    """Is the answer among what the variable holds when it is last seen?"""
    held = next((e.variables[name] for e in reversed(checkpoints) if name in e.variables), None)
    return isinstance(held, list | set) and comparable(answer) in map(comparable, held)
