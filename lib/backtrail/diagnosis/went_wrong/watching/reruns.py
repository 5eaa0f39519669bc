"""Run the instrumented code on cases, as it is or switched, for a counted number of steps."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import groupby
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.mistakes import WrongStep
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.tasks import Task
from backtrail.core.values import Args, plain
from backtrail.diagnosis.counted_reruns import Probe
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.diagnosis.went_wrong.watching.caches import visible_cache
from backtrail.diagnosis.went_wrong.watching.instrumenting import instrumented
from backtrail.diagnosis.went_wrong.watching.sites import CodeSite, called_names, recursion_in
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall, Watcher
from backtrail.running.calling import call_once, home_of
from backtrail.running.chance import with_fixed_chance
from backtrail.running.reachable import forget_cached_results, global_names

BUDGET, LONGEST_RUN, PER_RUN = 40_000, 15_000, 120  # in steps
SPARE_STEPS = 2000  # a switched run may go further than the plain one, or never end
NEAREST, SPREAD = 10, 14  # cases on which a finding must hold
_UNCHANGED = Switch()


class WatchedRun:
    def __init__(
        self, task: Task, case: Case, outcome: Outcome, watcher: Watcher, starts: list[int]
    ) -> None:
        self.task, self.case, self.outcome = task, case, outcome
        self.steps, self.checkpoints, self.calls = watcher.steps, watcher.checkpoints, watcher.calls
        self.starts = starts  # the first step of each of the check's calls
        self.finished = watcher.left >= 0 and outcome.ending != "too big"

    @cached_property
    def passed(self) -> bool:
        with suppress(Exception):  # an author's contract may not expect such a value
            return self.finished and not verdict_on(self.task, self.case, self.outcome)
        return False

    def after(self, index: int) -> list[WatchedStep]:
        """Return the checkpoints that come after this step."""
        return [each for each in self.checkpoints if each.index > index]


class Reruns:
    """Each run starts from the same global variables and caches."""

    def __init__(self, evidence: Evidence, restore: Callable[[], int]) -> None:
        self.evidence, self.restore = evidence, restore
        self.recursive, self.searching = recursion_in(evidence.definitions)
        self.sites: list[CodeSite] = []
        self.left = BUDGET
        self.sees_all = True  # or do the helpers run as they were written?
        self.emptied: list[Any] = []  # memos that outlive a call
        self.history: Sequence[Case] = ()  # calls that come before each run, and join its steps
        self.watcher = Watcher(self.sites, 0, _UNCHANGED)
        self.home = home_of(evidence.fn)
        names = global_names(evidence.fn)
        self.caches = [name for name in names if hasattr(self.home.get(name), "cache_clear")]

    def cached(self, function: Any) -> Any:
        return visible_cache(function, self.sites, lambda: self.watcher)

    def enter(self, number: int, at_hand: Any) -> WatchedCall:
        return self.watcher.enter(number, at_hand, sys._getframe(1))

    def run(
        self,
        case: Case,
        switch: Switch = _UNCHANGED,
        steps: int = LONGEST_RUN,
        close_ups: Collection[int] = (),
        notes_from: int | None = None,
        probe: Probe | None = None,
    ) -> WatchedRun:
        task, is_vital = self.evidence.task, close_ups or notes_from == 0
        allowed = BUDGET if is_vital else min(steps, self.left)
        self.left -= self.restore() // 2
        forget_cached_results(self.evidence.fn)
        self.watcher = watcher = Watcher(self.sites, allowed, switch, close_ups, notes_from)
        self.home.update({name: self.cached(self.home[name]) for name in self.caches})
        for memo in self.emptied:
            memo.clear()
        inputs = [each.args for each in (*self.history, case)]
        starts, probe = list[int](), probe or Probe()

        def invoke(fn: Function, args: Args) -> object:
            starts.append(len(watcher.steps))
            probe.begin(args)
            probe.end(value := task.contract.invoke(fn, args))
            return value

        fn = self.cached(self.evidence.fn)
        *_, outcome = [call_once(fn, args, with_fixed_chance(invoke), self.home) for args in inputs]
        self.left -= allowed - watcher.left + watcher.notes + PER_RUN + len(repr(case.args)) // 2
        self.left -= 2 * BUDGET * (outcome.ending == "too big" or outcome.error == "MemoryError")
        return WatchedRun(task, case, outcome, watcher, starts)

    def rerun(self, run: WatchedRun, switch: Switch, notes_from: int | None = None) -> WatchedRun:
        steps = min(2 * LONGEST_RUN, 4 * len(run.steps) + SPARE_STEPS)
        return self.run(run.case, switch, steps, notes_from=notes_from)

    @cached_property
    def first(self) -> WatchedRun:
        """The reported input, as it ran."""
        return self.run(self.evidence.case)

    @cached_property
    def noted(self) -> WatchedRun:
        """The same run, with copies of its variables and values."""
        return self.run(self.evidence.case, notes_from=0)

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
                runs.append(self.run(case, steps=max(1200, 2 * len(self.first.steps))))
        return [run for run in runs if run.finished]

    def is_right(self, value: Any) -> bool:
        """Would the reported input pass, with this as the result?"""
        outcome = Outcome("returned", plain(value))
        return not verdict_on(self.evidence.task, self.evidence.case, outcome)

    def retried(self, switch: Switch, passed: bool) -> Iterator[WatchedRun]:
        """Yield the changed runs of the other cases that passed, or failed, and are affected."""
        for run in self.others:
            if run.passed == passed and any(map(switch.applies, run.steps)):
                yield self.rerun(run, switch)

    def close_up(self, *steps: WatchedStep, switch: Switch = _UNCHANGED) -> list[WatchedStep]:
        """Return these steps of the reported input again, with their values as they then were."""
        again = self.run(self.evidence.case, switch, close_ups={s.index for s in steps}).steps
        return [again[step.index] for step in steps]

    def is_between_choices(self, step: WatchedStep) -> bool:
        """A word may be written letter by letter, in a helper or a loop that does not search."""
        if not self.searching:
            return True
        loop = step.site if step.site.kind == "turn" else step.site.loop
        searches = not loop or called_names(loop.node) & self.searching
        return bool(searches) and step.call.name in self.searching

    def finding(self, step: WatchedStep, say: str, branch: tuple[str, ...] = ()) -> WrongStep:
        event = None if self.history else self._event_of(step)
        return WrongStep(say, step.site.place, event, branch)

    def _event_of(self, step: WatchedStep) -> int | None:
        """Return the index of the same moment in the trace, if that goes so far."""
        call, start = step.call, step.call.start.site
        if not call.frame:  # a cache
            return self._event_of(step.before) if step.before else None
        ordinal = [each for each in call.watcher.calls if each.start.site is start].index(call)
        traced = [
            each
            for each in self.evidence.first.run.calls
            if each.function.name == call.name and start.line in each.function.span[:9]
        ]
        if ordinal >= len(traced):
            return None
        events, line = traced[ordinal].events, step.site.statement.lineno
        if step.site.kind in ("enter", "return"):
            return events[0 if step.site.kind == "enter" else -1].index
        lines = (each.site.statement.lineno for each in call.steps[1:] if each.index <= step.index)
        visit = sum(each == line for each, _ in groupby(lines))
        there = [e for e in events[1:] if e.line == line and e.kind in ("line", "return", "yield")]
        return there[visit - 1].index if len(there) >= visit else None


@contextmanager
def reruns_of(evidence: Evidence) -> Iterator[Reruns]:
    """Give the reruns, with the instrumented code in force."""
    with preserved(evidence.fn) as restore, ExitStack() as afterwards:
        afterwards.callback(forget_cached_results, evidence.fn)  # such as a method's
        runs = Reruns(evidence, restore)
        # Traced now, while the student's own code is in force.
        is_long = evidence.fault.kind not in RUNAWAYS and evidence.first.run.cut
        for each in evidence.definitions:
            if is_long and each.tree.name not in {*runs.searching, evidence.task.name}:
                runs.sees_all = False  # the steps of helpers would use up the budget
                continue
            afterwards.callback(setattr, each.function, "__code__", each.function.__code__)
            each.function.__code__ = instrumented(each, runs.sites, runs.searching, runs)
        yield runs
