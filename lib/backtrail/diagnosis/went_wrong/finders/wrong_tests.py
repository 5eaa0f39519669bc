"""The test whose other outcome gives the right result: predicate switching.

Turning round almost any test can hit on the right True, False or count. So a test is given only
where turning it round at every moment of that sort harms no case, and mends others as well.
"""

import ast
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.went_wrong.deciding_tests import deciders
from backtrail.diagnosis.went_wrong.oracles import leads_astray
from backtrail.diagnosis.went_wrong.quoting import assignments, told
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.sites import called_names, is_call_of
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep, at

MOST_SORTS, MOST_MOMENTS, LEVELS, LEAST_OTHERS = 40, 12, 4, 4


def is_switchable(step: WatchedStep) -> bool:
    """A test of a recursive call's result is not: it only hands on what happened below."""
    site = step.site
    if site.kind == "test":
        return bool(step.pieces) and not site.searches
    if site.kind == "leave":
        return not called_names(site.node)
    return site.kind == "choose" and is_call_of(site.node, "min", "max")


def _class_of(value: Any) -> Hashable:
    if type(value) in (int, float):
        return value > 0, value < 0
    return value if value is None or type(value) is bool else type(value) is str and not value


def _sort_of(step: WatchedStep, level: int) -> Hashable:
    """Return the moment's sort: the test and outcome, then the part that decided, then how."""
    if step.site.kind != "test":
        return step.site, tuple(v for v in step.at_hand if level and type(v) is bool)
    sort: list[Hashable] = [step.site, step.value]
    for node, _ in deciders(step) if level else ():
        sort += [node] * (node is not step.site.node)
        if level > 1 and isinstance(node, ast.Compare):
            ends = node.left, node.comparators[-1]
            sides: list[Any] = [step.pieces.get(e, getattr(e, "value", None)) for e in ends]
            left, right = sides
            if type(left) in (int, float) and type(right) in (int, float):
                sort.append((left > right) - (left < right))
            sort += [_class_of(left), _class_of(right)] * (level > 2)
        elif level > 2:
            sort.append(_class_of(step.pieces.get(node)))
    return tuple(sort)


def _rules(steps: Sequence[WatchedStep]) -> Iterator[Switch]:
    """Yield the switch of each sort of moment among the steps, the broadest and rarest first."""
    steps = [*filter(is_switchable, steps)]
    steps = steps[:100] + steps[100:][-100:]
    known = set[Hashable]()
    for level in range(LEVELS):
        sorts = Counter((step.site, _sort_of(step, level)) for step in reversed(steps))
        for site, sort in sorted(sorts, key=sorts.__getitem__):

            def applies(
                step: WatchedStep, site: Any = site, level: int = level, sort: Hashable = sort
            ) -> bool:
                return step.site is site and _sort_of(step, level) == sort

            if sort not in known:
                known.add(sort)
                yield Switch(applies)


def switched_test(runs: Reruns, steps: Sequence[WatchedStep] = ()) -> WrongStep | None:
    """Return such a test among the steps, or else anywhere in the run."""
    first, floor = runs.first, runs.left // 2
    if runs.evidence.fault.answer is not None and not isinstance(first.outcome.value, bool):
        return None  # its answers can be followed, which tells more
    steps = steps or first.steps
    for rule in islice(_rules(steps), MOST_SORTS):
        if runs.left < floor or not (again := runs.rerun(first, rule)).passed:
            continue
        moments = [*filter(rule.applies, steps)]
        if moments[0].site.kind == "choose" and len(again.calls) > len(first.calls):
            continue  # it has only loosened a bound
        harms = (not run.passed for run in runs.retried(rule, passed=True))
        if not leads_astray(runs, rule) and not any(harms):
            mended = [run.passed for run in islice(runs.retried(rule, passed=False), 6)]
            is_alone = len(runs.others) > LEAST_OTHERS and all(run.passed for run in runs.others)
            if is_alone or sum(mended) > len(mended) / 2:
                return _finding(runs, moments)
    return None


def _finding(runs: Reruns, moments: list[WatchedStep]) -> WrongStep:
    alone = (s for s in moments[:MOST_MOMENTS] if runs.rerun(runs.first, at(s)).passed)
    step = next(alone, None)
    where = "there" if step else "there, and at each moment like it"
    step = step or moments[0]
    other = "min" if is_call_of(step.site.node, "max") else "max"
    way = {"test": "it gone the other way", "leave": "the loop gone on"}
    change = way.get(step.site.kind, f"it taken the `{other}`")
    say = f"{retold(runs, step)} Had {change} {where}, the result would have been right."
    return runs.finding(step, say)


def retold(runs: Reruns, step: WatchedStep) -> str:
    """Return the sentences for a step, with the test before an exit, and whose values it used."""
    tests = (s for s in step.call.steps if s.site.kind == "test" and s.index < step.index)
    *_, before = step, *tests
    is_guarded = before.site.kind == "test" and step.site.node in ast.walk(before.site.statement)
    if step.site.kind == "leave" and is_guarded:
        [seen] = runs.close_up(before)
        return f"{told(seen)}, so line {step.site.line} left the loop.{_leak(runs, seen)}"
    [seen] = runs.close_up(step)
    return f"{told(seen)}.{_leak(runs, seen) if seen.site.kind == 'test' else ''}"


def _leak(runs: Reruns, test: WatchedStep) -> str:
    """Return a sentence on a number in the test that a call below this one left behind."""
    if not test.call.is_recursive:
        return ""
    names = [node.id for node, value in test.pieces.items() if isinstance(node, ast.Name)]
    index, events = runs.finding(test, "").event, runs.evidence.first.run.events
    for name in names if index else ():
        here, value = events[index or 0], test.variables.get(name)
        if type(value) in (int, float) and name not in here.call.function.code.co_varnames:
            earlier = reversed(events[: here.index])
            changed = next((e for e in earlier if e.variables.get(name, value) != value), None)
            setter = changed and events[changed.index + 1]
            if setter and setter.call.parent is here.call and setter.kind == "line":
                if whose := assignments(setter.call.arguments):
                    return f" Line {setter.line} set that `{name}` in the call with {whose}."
    return ""
