"""Run the instrumented code on cases, as it is or meddled with, for a counted number of steps."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.mistakes import WrongStep
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.values import Args, plain
from backtrail.diagnosis.counted_reruns import SECONDS, Probe
from backtrail.diagnosis.edits.syntax import FunctionTree
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.diagnosis.wrong_values.instrumenting import WATCHER, CodeSite, instrumented
from backtrail.diagnosis.wrong_values.watched_steps import (
    Meddling,
    WatchedCall,
    WatchedStep,
    Watcher,
    visible_cache,
)
from backtrail.running.calling import call_once, home_of
from backtrail.running.chance import with_fixed_chance
from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.reachable import forget_cached_results, global_names
from backtrail.tracing.value_copies import ATOMS

BUDGET, LONGEST_RUN, PER_RUN = 30_000, 5000, 60  # in steps
NEAREST, SPREAD = 10, 14  # cases on which a finding must hold
_UNCHANGED = Meddling()
_MISHAPS = (TimeUp, Exception)  # the code under study may do anything; the diagnosis goes on


class WatchedRun(NamedTuple):
    case: Case
    outcome: Outcome
    passed: bool
    finished: bool
    steps: list[WatchedStep]
    calls: list[WatchedCall]
    starts: list[int]  # the first step of each of the check's calls


def at(step: WatchedStep) -> Meddling:
    """Return the change of this one step, in a rerun."""
    return Meddling(lambda other: other.index == step.index)


class Workbench:
    """The student's functions with their instrumented code in force."""

    def __init__(
        self, evidence: Evidence, sites: list[CodeSite], restore: Callable[[], int]
    ) -> None:
        self.evidence, self.sites, self.restore = evidence, sites, restore
        self.left = BUDGET
        self.emptied: list[Any] = []  # memos that outlive a call
        self.history: Sequence[Case] = ()  # calls that come before each run, and join its steps
        self.watcher = Watcher(sites, 0, _UNCHANGED)
        self.home = home_of(evidence.fn)
        names = global_names(evidence.fn)
        self.caches = [name for name in names if hasattr(self.home.get(name), "cache_clear")]

    def cached(self, function: Any) -> Any:
        return visible_cache(function, self.sites, lambda: self.watcher)

    def enter(self, number: int, at_hand: Any) -> WatchedCall:
        return self.watcher.enter(number, at_hand)

    def tick(self) -> None:
        self.watcher.tick()

    def run(
        self,
        case: Case,
        meddling: Meddling = _UNCHANGED,
        close_ups: Collection[int] = (),
        steps: int = LONGEST_RUN,
        probe: Probe | None = None,
    ) -> WatchedRun:
        task, allowed = self.evidence.task, BUDGET if close_ups else min(steps, self.left)
        self.left -= self.restore() // 4
        forget_cached_results(self.evidence.fn)
        self.watcher = watcher = Watcher(self.sites, allowed, meddling, close_ups)
        self.home.update({name: self.cached(self.home[name]) for name in self.caches})
        self.home[WATCHER] = self
        for memo in self.emptied:
            memo.clear()
        inputs = [each.args for each in (*self.history, case)]
        starts, probe = list[int](), probe or Probe()

        def invoke(fn: Function, args: Args) -> object:
            starts.append(len(watcher.steps))
            probe.begin(args)
            probe.end(value := task.contract.invoke(fn, args))
            return value

        fn, passed = self.cached(self.evidence.fn), False
        *_, outcome = [call_once(fn, args, with_fixed_chance(invoke), self.home) for args in inputs]
        finished = watcher.left >= 0 and outcome.ending != "too big"
        self.left -= allowed - watcher.left + PER_RUN + len(repr(case.args)) // 4
        self.left -= BUDGET * (outcome.ending == "too big" or outcome.error == "MemoryError")
        with suppress(Exception):  # an author's contract may not expect such a value
            passed = finished and not verdict_on(task, case, outcome)
        return WatchedRun(case, outcome, passed, finished, watcher.steps, watcher.calls, starts)

    def rerun(self, run: WatchedRun, meddling: Meddling) -> WatchedRun:
        """Return a run with changes. It may take longer, but most that do so never end."""
        return self.run(run.case, meddling, steps=min(LONGEST_RUN, 6 * len(run.steps) + 600))

    @cached_property
    def first(self) -> WatchedRun:
        return self.run(self.evidence.case)

    @property
    def is_faithful(self) -> bool:
        """Does the instrumented code do just what the student's did?"""
        ours, theirs = self.first.outcome, self.evidence.first.outcome
        is_same = ours[:3] == theirs[:3] and ours.error == theirs.error
        return is_same and self.first.finished and bool(self.first.calls)

    @cached_property
    def others(self) -> list[WatchedRun]:
        """The runs of other cases, near and far, as far as a share of the budget goes."""
        earlier, later = self.evidence.earlier, self.evidence.later
        rest = earlier[: -NEAREST // 2] + later[NEAREST:]
        cases = earlier[-NEAREST // 2 :] + later[:NEAREST] + rest[:: len(rest) // SPREAD + 1]
        floor, runs = self.left - BUDGET // 3, []
        for case in cases:
            if self.left > floor and case.args != self.evidence.case.args:
                runs.append(self.run(case, steps=max(600, 2 * len(self.first.steps))))
        return [run for run in runs if run.finished]

    @cached_property
    def recursive(self) -> set[str]:
        """The functions that are written to call themselves, or one that calls them back."""
        trees = [site.node for site in self.sites if site.kind == "enter"]
        calls = {tree.name: set(_called_in(tree.body)) for tree in trees}
        return {f for f in calls if any(f in calls.get(g, ()) for g in calls[f])}

    def is_right(self, value: Any) -> bool:
        """Would the reported input pass, with this as the result?"""
        outcome = Outcome("returned", plain(value))
        return not verdict_on(self.evidence.task, self.evidence.case, outcome)

    def retried(self, meddling: Meddling, passed: bool) -> Iterator[WatchedRun]:
        """Yield the changed runs of the other cases that passed, or failed, and are affected."""
        for run in self.others:
            if run.passed == passed and any(map(meddling.applies, run.steps)):
                yield self.rerun(run, meddling)

    def close_up(self, *steps: WatchedStep, meddling: Meddling = _UNCHANGED) -> list[WatchedStep]:
        """Return these steps of the reported input again, with their values as they then were."""
        again = self.run(self.evidence.case, meddling, {step.index for step in steps}).steps
        return [again[step.index] for step in steps]

    def finding(self, step: WatchedStep, say: str) -> WrongStep:
        return WrongStep(say, step.site.place, None if self.history else self._event_of(step))

    def _event_of(self, step: WatchedStep) -> int | None:
        """Return the index of the same moment in the trace, or of the end of its call."""
        call = step.call
        if not call.frame:
            return self._event_of(_last_before(call.parent, step)) if call.parent else None
        code = call.frame.f_code
        like = [c for c in call.watcher.calls if c.start.site is call.start.site]
        traced = [
            each
            for each in self.evidence.first.run.calls
            if each.function.name == code.co_name and call.start.site.line in each.function.span[:9]
        ]
        if like.index(call) >= len(traced):
            return None
        events = traced[like.index(call)].events
        if step.site.kind in ("enter", "return"):
            return events[0 if step.site.kind == "enter" else -1].index
        held = {name: value for name, value in step.named.items() if type(value) in ATOMS}
        there = [e for e in events[1:] if e.line == step.site.statement.lineno]
        there = [e for e in there if all(e.before.get(k, v) == v for k, v in held.items())]
        earlier = (s for s in call.steps if s.site is step.site and s.index < step.index)
        turn = sum(all(s.named[k] is v for k, v in held.items()) for s in earlier)
        return (there[min(turn, len(there) - 1)] if there else events[-1]).index


def _called_in(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Call):
            yield getattr(node.func, "id", getattr(node.func, "attr", ""))
        if not isinstance(node, ast.FunctionDef):
            yield from _called_in(ast.iter_child_nodes(node))


def _last_before(call: WatchedCall, step: WatchedStep) -> WatchedStep:
    return [each for each in call.steps if each.index < step.index][-1]


@lru_cache(maxsize=1)  # one function is searched twice in a row
def _instrumented(*definitions: FunctionTree) -> tuple[list[CodeSite], list[CodeType]]:
    sites: list[CodeSite] = []
    return sites, [instrumented(each, sites) for each in definitions]


def search(evidence: Evidence, find: Callable[[Workbench], WrongStep | None]) -> WrongStep | None:
    """Return what `find` does with the instrumented code in force."""
    if evidence.reaches_out:
        return None
    with preserved(evidence.fn) as restore, ExitStack() as afterwards, suppress(*_MISHAPS):
        sites, codes = _instrumented(*evidence.definitions)
        afterwards.callback(forget_cached_results, evidence.fn)  # such as a method's
        bench = Workbench(evidence, sites, restore)
        if evidence.fault.kind not in RUNAWAYS:
            evidence.first.run  # noqa: B018  # traced while the student's own code is in force
        for (function, _), code in zip(evidence.definitions, codes, strict=True):
            afterwards.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = code
        return run_limited(lambda: find(bench), SECONDS, progress=lambda: bench.watcher)
    return None
