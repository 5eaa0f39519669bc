"""No step back: a choice that led away from an answer, and that the run never did without."""

import ast
from collections import Counter
from collections.abc import Hashable
from itertools import groupby, pairwise, takewhile
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.answer_variables import answer_names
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
from backtrail.diagnosis.went_wrong.quoting import short, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import called_names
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
    back = [s for s in stages[at + 2 :] if fork <= s.made.keys()]
    back = [s for s in back if not taken.made.keys() <= s.made.keys()]
    if any(s.checkpoint.site.kind in ("turn", "enter") for s in back):
        return None
    new = [taken.made[key] for key in taken.made.keys() - fork]
    if all(any(_may_grow_into(item, part) for part in way.goal.values()) for item in new):
        return None
    since = list(takewhile(lambda stage: stage.made == last.made, reversed(stages[: at + 1])))
    if near and near.index < since[-1].checkpoint.index:
        return None
    writer = writer_of(taken)
    is_alike = {*map(_form, taken.made.values())} <= {
        *map(_form, way.goal.values())
    } or not way.goal
    if not near and not (is_alike and _builds_on(writer, way.name)):
        return None
    instead = "Stopping" if fork == way.goal.keys() else "Another choice"
    then = ", and the run never stepped back to try without it"
    if back:
        then = ". The run took that back, but never went on without it"
    say = (
        f"{wording.state(way, last)}, line {writer.site.line} took "
        f"{wording.choices(way, last, taken)}{then}. "
        f"{instead} there leads to {wording.the_answer(answer)}."
    )
    return runs.finding(writer, say)


def _may_grow_into(group: Any, part: Any) -> bool:
    """A group that is still being filled is no wrong choice, though no answer holds it as it is."""
    is_open = isinstance(group, list | set | dict) and isinstance(part, list | tuple | set | dict)
    return is_open and _contents(group) < _contents(part)


def greedy_choice(runs: Reruns) -> WrongStep | None:
    """Return the first wrong choice of loops that build one answer, and never take any back."""
    has_work_list = called_names(runs.first.calls[0].start.site.node) & {"pop", "popleft"}
    return None if runs.searching or has_work_list else choice_never_revised(runs, True)


def choice_never_revised(runs: Reruns, must_only_grow: bool = False) -> WrongStep | None:
    """Return a wrong choice that stood for good. No switch is needed, as where `max` chooses."""
    _, answer = lost_answer_of(runs.evidence)
    if answer is None or lacking_items(runs.evidence):
        return None
    checkpoints, names = runs.noted.checkpoints, answer_names(runs)
    for layout in layouts_for(answer, runs.evidence.first):
        ways = [way for way in ways_to(answer, checkpoints, [layout]) if way.name in names]
        for way in ways:
            filled = [{at for at, _ in stage.made} for stage in way.stages(checkpoints)]
            grows = all(before <= after for before, after in pairwise(filled))
            if (grows or not must_only_grow) and (found := never_without(runs, way, answer)):
                return found
        if any(max(way.depths(checkpoints), default=0) for way in ways):
            break  # the choices do stand in this layout
    return None


def one_path_only(runs: Reruns) -> WrongStep | None:
    """Return the first call of a recursion that never branches, here or on the other inputs."""

    def most_branches(run: WatchedRun) -> int:
        return max(sum(c.name in runs.recursive for c in call.children) for call in run.calls)

    evidence = runs.evidence
    if not lost_answer_of(evidence)[0] or evidence.finds_all or lacking_items(evidence):
        return None
    below = (c for c in runs.noted.calls if c.parent and c.parent.name in runs.recursive)
    call = next((each for each in below if each.name in runs.recursive), None)
    if not call or not (step := call.start.before) or most_branches(runs.first) > 1:
        return None
    if step.turn or any(most_branches(run) > 1 for run in runs.others if run.calls):
        return None
    given = step.call.start.variables
    chosen = {k: v for k, v in wording.ingredients(step, None).items() if k not in given}
    say = (
        f"{wording.in_call(step)}, line {step.site.line} made one recursive call"
        f"{with_values(chosen)}. No call ever made a second, so the run followed one path, and "
        "never stepped back to try another choice."
    )
    return runs.finding(step, say)


def one_try_only(runs: Reruns) -> WrongStep | None:
    """Return the line that fills in, or thins out, an answer of any form, and never goes back."""
    _, answer = lost_answer_of(runs.evidence)
    if not isinstance(answer, BUILT) or runs.searching or lacking_items(runs.evidence):
        return None
    for name in sorted(answer_names(runs)):
        held = [s for s in runs.noted.checkpoints if type(s.variables.get(name)) in BUILT]
        held = [next(steps) for _, steps in groupby(held, key=lambda s: s.variables[name])]
        pairs = list(pairwise(_contents(step.variables[name]) for step in held))
        grows, shrinks = all(a < b for a, b in pairs), all(a > b for a, b in pairs)
        writer = held[1].before if pairs and (grows or shrinks) else None
        if writer and _form(held[-1].variables[name]) == _form(answer) and _builds_on(writer, name):
            if not any(w.depths(held[-1:]) for w in ways_to(answer, held) if w.name == name):
                last = short(held[-1].variables[name])
                say = (
                    f"Line {writer.site.line} {'added to' if grows else 'took from'} `{name}`, "
                    f"which only ever {'grew' if grows else 'shrank'}{last and ', to '}{last}. The "
                    "run never stepped back to undo a choice and try another."
                )
                return runs.finding(writer, say)
    return None


def _form(choice: Any) -> Hashable:
    """Return how a value is nested, which tells an answer or a choice from most other values."""
    return frozenset(map(_form, choice)) if isinstance(choice, list | tuple | set) else None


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
    targets = ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else "["
    is_whole = "[" not in targets.replace("[:]", "")
    sources = {*names_in(statement.value if is_whole else head_of(statement))}
    for _ in feeds:
        sources = sources.union(*(feeds.get(each, ()) for each in sources))
    return name.partition(".")[0] in sources
