"""The right one was at hand, and another was picked: by a ranking, a test, or a later store."""

import ast
from itertools import islice, pairwise
from typing import Any

from backtrail.core.contracts import Search
from backtrail.core.judge import verdict_on
from backtrail.core.mistakes import WrongStep
from backtrail.core.values import comparable, show
from backtrail.diagnosis.went_wrong.finders.wrong_counts import MOST_SWITCHES
from backtrail.diagnosis.went_wrong.gates import named_in
from backtrail.diagnosis.went_wrong.quoting import WIDTH, listed, short, told
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import Switch, at


def _parts(value: Any) -> dict[Any, Any]:
    """Return the value under None, and each half if it may be an answer with its cost."""
    is_pair = isinstance(value, list | tuple | dict) and len(value) <= 2
    halves = (value if isinstance(value, dict) else dict(enumerate(value))) if is_pair else {}
    return {**halves, None: value}


def overwritten_answer(runs: Reruns) -> WrongStep | None:
    """A number or a flag may pass through its right value by chance, so those are left out."""
    trial = runs.evidence.first
    is_built = isinstance(trial.value, list | tuple | dict | set | str)
    if not (trial.last_event and is_built) or runs.evidence.finds_all:
        return None
    result = comparable(trial.value)
    keepers = [
        (name, slot)
        for name, value in trial.last_event.variables.items()
        for slot, part in _parts(value).items()
        if comparable(part) == result
    ]
    for name, slot in keepers:
        for before, event in pairwise(trial.run.events):
            old, new = (_parts(each.variables.get(name)).get(slot) for each in (before, event))
            targets = event.statement.targets if isinstance(event.statement, ast.Assign) else []
            wholes = {name, f"{name}[:]", f"{name}[{slot!r}]"}
            spelt = {ast.unparse(e) for t in targets for e in getattr(t, "elts", [t])}
            if event.kind == "line" and old != new and wholes & spelt and old and new:
                if short(old) and short(new) and runs.is_right(old) and not runs.is_right(new):
                    say = f"`{name}` held {short(old)}, which is right. Line {event.line} replaced"
                    return WrongStep(f"{say} it with {short(new)}.", event.place, event.index)
    return None


def wrong_ranking(runs: Reruns) -> WrongStep | None:
    """Return the `min`, `max` or `sorted` that gave the result, with a right one to be had."""
    run = runs.first
    top, result = run.calls[0], run.outcome.value
    choices = [s for s in top.steps if s.site.kind == "choose" and s.value == result][-1:]
    if not choices or all(each.arg != "key" for each in choices[0].site.node.keywords):
        return None
    [seen] = runs.close_up(choices[0])
    ranks = list(seen.pieces.values())

    line, called = seen.site.line, seen.key
    if called == "sorted":
        wanted = run.case.expected
        if not isinstance(wanted, list) or sorted(map(show, wanted)) != sorted(map(show, result)):
            return None
        pairs = [f"{show(item, WIDTH)} as {show(rank, WIDTH)}" for item, rank in ranks]
        say = f"Line {line} ranked {listed(pairs)}, and sorted by that."
        say += " No other order was tried." * isinstance(runs.evidence.task.contract, Search)
        return runs.finding(choices[0], say) if len(pairs) <= 6 else None
    taken = next(rank for item, rank in ranks if item == result)
    for item, rank in ranks:
        if runs.is_right(item):
            say = (
                f"Line {line} ranked {show(result, WIDTH)} as {show(taken, WIDTH)}, and "
                f"{show(item, WIDTH)} as {show(rank, WIDTH)}. So `{called}` took "
                f"{show(result, WIDTH)}, though {show(item, WIDTH)} is right."
            )
            return runs.finding(choices[0], say)
    return None


def passed_over(runs: Reruns) -> WrongStep | None:
    """Return the test that turned the right item of a loop down, or let an unfit one in."""
    run, wanted = runs.first, runs.evidence.case.expected
    tests = [s for s in run.calls[0].steps if s.site.kind == "test" and s.site.loops and s.pieces]
    if type(wanted) not in (str, int, tuple) or runs.recursive:
        return None
    if all(step.at_hand[-1] != run.outcome.value for step in tests):
        return None
    # What is wrong in itself should not have been in the running, however the two compare.
    named = named_in(runs.evidence.fault.say)
    is_unfit = run.outcome.value in named and wanted not in named
    item, fate = (run.outcome.value, "taken") if is_unfit else (wanted, "passed over")
    for step in [step for step in tests if step.at_hand[-1] == item][-MOST_SWITCHES:]:
        if runs.rerun(run, at(step)).passed:
            say = f"{told(*runs.close_up(step))}. So {show(item, WIDTH)} was {fate}."
            return runs.finding(step, say)
    return None


def first_that_fits(runs: Reruns) -> WrongStep | None:
    """Return the `return` that gave a loop's item, where a later item is the right one."""
    end, result = runs.first.calls[0].end, runs.first.outcome.value
    leave = end and end.before
    if not leave or not leave.turn or leave.site.kind != "leave" or leave.turn.value != result:
        return None
    again = runs.rerun(runs.first, Switch(lambda step: step.site is leave.site))
    later = (s.turn.value for s in again.after(leave.index) if s.site is leave.site and s.turn)
    for item in islice(filter(runs.is_right, later), 1):
        say = (
            f"Line {leave.site.line} returned {show(result, WIDTH)}, the first that it came to. So "
            f"the loop never came to {show(item, WIDTH)}, which is right."
        )
        return runs.finding(leave, say)
    return None


def right_in_a_copy(runs: Reruns) -> WrongStep | None:
    """Return the line that made another list right, where the input should have been changed."""
    trial, names = runs.evidence.first, runs.first.calls[0].start.site.names
    is_untouched = trial.contract.in_place and trial.outcome.changed is None
    if not (is_untouched and trial.last_event and names):
        return None
    for name, value in trial.last_event.variables.items():
        outcome = trial.outcome._replace(changed=(value, *trial.case.args[1:]))
        is_alike = type(value) is type(trial.case.args[0]) and value != trial.case.args[0]
        if is_alike and not verdict_on(trial.task, trial.case, outcome):
            own = reversed(trial.last_event.call.events[1:])
            if event := next((e for e in own if e.before.get(name) != value), None):
                say = (
                    f"After line {event.line}, `{name}` held {short(value) or 'a result'}, which "
                    f"is right. But that is another {type(value).__name__}: the one that was "
                    f"given as `{names[0]}` stayed as it was."
                )
                return WrongStep(say, event.place, event.index)
    return None
