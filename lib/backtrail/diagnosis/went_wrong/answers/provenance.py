"""Where a value came to be, and the choices that built an answer. The run must be a noted one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any

from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers.named_answers import parts_of
from backtrail.diagnosis.went_wrong.answers.partial_answers import (
    Stage,
    Way,
    choices_in,
    is_spelling,
    way_taken,
    ways_to,
)
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.tracing.function_source import head_of

SAVING = frozenset({"add", "append"})
Choice = tuple[Stage, Stage]
"""The partial answer before a choice, and after it."""


def _values_made(run: WatchedRun) -> Iterator[tuple[WatchedStep, Any]]:
    """Yield what was put, returned, assigned or added to a variable, each with its step."""
    for step in run.steps:
        before = step.before
        if step.site.kind in ("put", "return"):
            if step.variables:
                yield step, step.value
        elif step.call.frame and before and before.call is step.call and not step.site.is_inline:
            is_assigned = step.variables is not before.variables and before.site.kind != "turn"
            for name, now in step.variables.items() if is_assigned else ():
                old: Any = before.variables.get(name)
                if now is not old:
                    yield before, now
                    if type(old) is type(now) in (list, set):
                        added = now[len(old) :] if isinstance(now, list) else now - old
                        yield from ((before, item) for item in added)


def makers(run: WatchedRun, is_it: Callable[[Any], bool]) -> list[WatchedStep]:
    """Return the steps that gave such a value. A statement that also puts it is that put."""
    found: list[WatchedStep] = []
    for step, value in _values_made(run):
        if not (found and found[-1].index >= step.index) and is_it(value):
            found.append(step)
    return found


def saves(run: WatchedRun, is_it: Callable[[Any], bool]) -> list[WatchedStep]:
    """Return the steps that added such a value to a collection, or yielded it."""
    return [s for s in run.steps if s.site.kind == "put" and s.variables and is_it(s.value)]


def writer_of(stage: Stage) -> WatchedStep:
    """Return the step that made the stage's latest choice, also if it then waited on a list."""
    step = stage.checkpoint
    if stage.is_being_made:
        return step
    just_before = step.before or step
    is_taken_out = called_names(head_of(just_before.site.statement)) & {"pop", "popleft"}
    if is_taken_out or just_before.site.kind == "turn" or step.site.is_inline:
        for each in reversed(step.call.watcher.steps[: step.index]):
            if each.site.kind == "put" and each.variables:
                parts = each.value if isinstance(each.value, list | tuple) else ()
                if any(part == stage.value for part in [each.value, *parts]):
                    return each
    return just_before


def history_of(runs: Reruns, answer: Any) -> tuple[Way, list[Choice]] | None:
    """Return the way on which an answer was first built, and its choices in the order made."""
    checkpoints = runs.noted.checkpoints
    if way := way_taken(answer, runs.noted):
        whole = way.first_whole(list(filter(runs.is_between_choices, checkpoints)))
        return way, _choices_up_to(runs, way, way.stage(whole) if whole else None)
    # No variable ever holds it all: the last choice is joined on as it is saved.
    for step in makers(runs.noted, lambda value: is_spelling(value, answer))[:1]:
        names = names_in(head_of(step.site.statement))
        ways = [each for each in ways_to(answer, [step], ["items"]) if each.name in names]
        for way in sorted(ways, key=lambda each: -each.depth(step)):
            start = way.stage(step)
            is_given = start and start.value in parts_of(runs.evidence.case.args)
            if start and not is_given and 0 < way.depth(step) == len(way.goal) - 1:
                last = start, Stage(step, answer, way.goal, True, is_being_made=True)
                return way, [*_choices_up_to(runs, way, start), last]
        return _on_the_way_back_up(runs.noted, answer, step)
    return None


def _choices_up_to(runs: Reruns, way: Way, later: Stage | None) -> list[Choice]:
    def stages_back_from(step: WatchedStep) -> Iterator[Stage]:
        return way.stages(list(filter(runs.is_between_choices, step.lineage())))

    found: list[Choice] = []
    while later and later.made:
        for _, alike in islice(
            groupby(stages_back_from(later.checkpoint), key=lambda s: s.made), 1
        ):
            *_, later = alike
        earlier = next(stages_back_from(writer_of(later)), None)
        if not earlier or not earlier.made.keys() < later.made.keys():
            break
        found.insert(0, (earlier, later))
        later = earlier
    return found


def _on_the_way_back_up(
    run: WatchedRun, answer: Any, step: WatchedStep
) -> tuple[Way, list[Choice]] | None:
    """Each call puts its choice in front of what the call below it gave."""
    if not isinstance(answer, list | tuple | str) or not step.call.is_recursive:
        return None
    way, found = Way("", "items", choices_in(answer, "items") or {}, []), []

    def stage(length: int) -> Stage:
        return Stage(step, answer[:length], choices_in(answer[:length], "items") or {}, True, True)

    for at in range(1, len(answer) + 1):
        found.append((stage(at - 1), stage(at)))
        rests = makers(run, partial(is_spelling, answer[at:]))
        below = [s for s in rests if s.index < step.index and s.call.parent is step.call]
        if not below:
            break
        step = next(each for each in below if each.call is below[-1].call)
    return (way, found) if len(found) == len(answer) else None
