"""No step back: a choice that led away from an answer, and that the run never did without."""

import ast
from collections import Counter
from itertools import groupby, pairwise, takewhile
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.named_answers import (
    BUILT,
    lacking_items,
    lost_answer_of,
    parts_of,
)
from backtrail.diagnosis.went_wrong.answers.partial_answers import (
    Way,
    is_blank,
    layouts_for,
    ways_to,
)
from backtrail.diagnosis.went_wrong.answers.provenance import writer_of
from backtrail.diagnosis.went_wrong.quoting import short
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.tracing.function_source import head_of


def never_without(
    runs: Reruns, way: Way, answer: Any, near: WatchedStep | None = None
) -> WrongStep | None:
    """Return the step that left the way for good. `near` must be a part of that very choice."""
    stages = list(way.stages(runs.noted.checkpoints))
    on_way = [i for i, stage in enumerate(stages[:-1]) if stage.is_on_way]
    if not on_way or not way.is_plain:
        return None
    fork = max((stages[i].made.keys() for i in on_way), key=len)
    leavings = (i for i in on_way if stages[i].made.keys() == fork < stages[i + 1].made.keys())
    if (at := next(leavings, -1)) < 0 or stages[at + 1].is_on_way:
        return None
    last, taken = stages[at : at + 2]
    tries = (s for s in stages[at + 2 :] if s.checkpoint.site.kind in ("turn", "enter"))
    if any(fork <= s.made.keys() and not taken.made.keys() <= s.made.keys() for s in tries):
        return None
    since = list(takewhile(lambda stage: stage.made == last.made, reversed(stages[: at + 1])))
    if near and near.index < since[-1].checkpoint.index:
        return None
    writer = writer_of(taken)
    if not near and not _builds_on(writer, way.name):
        return None
    instead = "Stopping" if fork == way.goal.keys() else "Another choice"
    say = (
        f"{wording.state(way, last)}, line {writer.site.line} took "
        f"{wording.choices(way, last, taken)}, and the run never stepped back to try without it. "
        f"{instead} there leads to {wording.the_answer(answer)}."
    )
    return runs.finding(writer, say)


def greedy_choice(runs: Reruns) -> WrongStep | None:
    """Return the first wrong choice of loops that build one answer, and never take any back."""
    return None if runs.searching else choice_never_revised(runs, must_only_grow=True)


def choice_never_revised(runs: Reruns, must_only_grow: bool = False) -> WrongStep | None:
    """Return a wrong choice that stood for good. No switch is needed, as where `max` chooses."""
    _, answer = lost_answer_of(runs.evidence)
    if answer is None or lacking_items(runs.evidence):
        return None
    checkpoints, names = runs.noted.checkpoints, answer_names(runs)
    for layout in layouts_for(answer, runs.evidence.first):
        ways = [way for way in ways_to(answer, checkpoints, [layout]) if way.name in names]
        for way in ways:
            grows = all(
                a.made.keys() <= b.made.keys() for a, b in pairwise(way.stages(checkpoints))
            )
            if (grows or not must_only_grow) and (found := never_without(runs, way, answer)):
                return found
        if any(way.depths(checkpoints) for way in ways):
            break  # the choices do stand in this layout
    return None


def one_try_only(runs: Reruns) -> WrongStep | None:
    """Return the line that fills in an answer of any form, if nothing ever leaves it again."""
    _, answer = lost_answer_of(runs.evidence)
    if not isinstance(answer, BUILT) or runs.searching or lacking_items(runs.evidence):
        return None
    for name in sorted(answer_names(runs)):
        held = [s for s in runs.noted.checkpoints if type(s.variables.get(name)) in BUILT]
        held = [next(steps) for _, steps in groupby(held, key=lambda s: s.variables[name])]
        sizes = [_contents(step.variables[name]) for step in held]
        writers = [step.before for step in held[1:] if step.before]
        if len(writers) > 1 and all(a < b for a, b in pairwise(sizes)):
            last, writer = held[-1].variables[name], writers[0]
            on_way = any(way.depths(held[-1:]) for way in ways_to(answer, held) if way.name == name)
            if not on_way and _builds_on(writer, name):
                end = f", until it held {short(last)}" if short(last) else ""
                say = (
                    f"Line {writer.site.line} added to `{name}`, and it only ever grew{end}. The "
                    "run never stepped back to take a choice out and try another."
                )
                return runs.finding(writer, say)
    return None


def _contents(value: Any) -> Counter[str]:
    atoms = (part for part in parts_of(value) if not isinstance(part, list | tuple | set | dict))
    return Counter(
        value
        if isinstance(value, str)
        else [a for a in map(str, atoms) if not is_blank(a) or a == "0"]
    )


def _builds_on(writer: WatchedStep, name: str) -> bool:
    """Does the new value come from the old? A best-so-far is replaced, and may grow by chance."""
    feeds: dict[str, set[str]] = {}
    for node in ast.walk(writer.call.start.site.node):
        if isinstance(node, ast.Assign | ast.For):
            for target in names_in(
                node if isinstance(node, ast.Assign) else node.target, ast.Store
            ):
                source = node.value if isinstance(node, ast.Assign) else node.iter
                feeds.setdefault(target, set()).update(names_in(source))
    statement = writer.site.statement
    is_whole = isinstance(statement, ast.Assign) and all(
        isinstance(t, ast.Name) or ast.unparse(t).endswith("[:]") for t in statement.targets
    )
    sources = {*names_in(statement.value if is_whole else head_of(statement))}
    for _ in feeds:
        sources = sources.union(*(feeds.get(each, ()) for each in sources))
    return name.partition(".")[0] in sources


def answer_names(runs: Reruns) -> set[str]:
    """Return the variables that are handed over as one answer, with nothing joined on."""
    handed: list[ast.AST] = []
    own = runs.searching | {runs.first.calls[0].name}
    functions = [site.node for site in runs.sites if site.kind == "enter" and site.node.name in own]
    for node in (node for each in functions for node in ast.walk(each)):
        match node:
            case ast.Yield(ast.expr() as value) | ast.Return(ast.List([value])):
                handed.append(value)
            case ast.Call(ast.Attribute(_, "append" | "add"), [value]) if runs.evidence.finds_all:
                handed.append(value)
            case ast.Return(ast.expr() as value) if not runs.evidence.finds_all:
                handed += [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
            case ast.Assign([ast.Subscript(_, ast.Slice())], value):
                handed.append(value)
    whole = (each for each in handed if not any(isinstance(n, ast.BinOp) for n in ast.walk(each)))
    names = {name for each in whole for name in names_in(each)}
    is_in_place = runs.evidence.task.contract.in_place
    return names | {*runs.first.calls[0].start.site.names} if is_in_place else names
