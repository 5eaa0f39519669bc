"""Decide quickly whether the code in force is mended. Most edits fall at one small case."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.tasks import Task, Unknown
from backtrail.diagnosis.edits.edited_runs import EditedRun, ObservedValues, Runner
from backtrail.diagnosis.edits.syntax import FunctionTree
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.running.calling import home_of
from backtrail.running.reachable import own_functions

FEW_STEPS, MANY_STEPS, MOST_STEPS = 400, 3000, 1_500_000
PATIENT = 8  # times the usual steps, since a mended search may do far more than a broken one
SURVEYED, SURVEY_STEPS, WATCHED_PASSES = 16, 8000, 3
WATCH_COST = 100_000


def sound_helpers(evidence: Evidence, others: Iterable[Task], runner: Runner) -> list[FunctionTree]:
    """Return the helpers that answer other tasks, unless they fail those tasks' own cases."""
    home, sound = home_of(evidence.fn), []
    used = [each.function for each in evidence.definitions]
    for task in others:
        helper: Any = home.get(task.name)
        parts = own_functions(helper) if callable(helper) else []
        if parts and parts[0] in used and used[0] not in parts:
            cases: list[Case] = []
            with suppress(Unknown):  # a worker is not sent the other tasks' cases
                cases = task.visible_cases("check")
            cost, runs = runner.cost, (runner.run(helper, task, c, MOST_STEPS) for c in cases)
            sound += parts * all(run.passed for run in runs)
            runner.cost = cost
    return [each for each in evidence.definitions if each.function in sound]


class Screen:
    """The cases, and what the code did on them before it was edited."""

    def __init__(self, evidence: Evidence, runner: Runner, before: "Screen | None" = None) -> None:
        self.evidence, self.runner = evidence, runner
        self.order: list[Case] = list(before.order if before else evidence.cases)
        self.survey = self._surveyed()
        failures = [(case, run) for case, run in self.survey if not run.passed] or self.survey
        self.case, self.failure = min(failures, key=lambda each: each[1].steps or MANY_STEPS)
        self.steps = {id(case): run.steps or 0 for case, run in self.survey}
        self.order.sort(key=lambda case: all(case is not failed for failed, _ in failures))

        passes = [case for case, run in self.survey if run.passed][:WATCHED_PASSES]
        with runner.watching() as seen:
            for case in [self.case, *passes]:
                seen.append(ObservedValues())
                self._run(case, self.steps[id(case)] + FEW_STEPS)
        self.kinds = dict(seen[1].kinds)
        for each in seen[2:]:
            for node in self.kinds.keys() & each.kinds.keys():
                self.kinds[node] |= each.kinds[node]
        lines = ({getattr(node, "lineno", 0) for node in each.kinds} for each in seen[2:])
        self.innocence = Counter(line for ran in lines for line in ran)
        self.ways: Counter[Any] = before.ways if before else seen[1].ways

    def _run(self, case: Case, limit: int) -> EditedRun:
        return self.runner.run(self.evidence.fn, self.evidence.task, case, min(limit, MOST_STEPS))

    def _surveyed(self) -> list[tuple[Case, EditedRun]]:
        """Return the runs of the reported case, and of those on both sides of it."""
        evidence, left = self.evidence, SURVEY_STEPS
        self.runner.reset()
        limit = MANY_STEPS if evidence.fault.kind in RUNAWAYS else PATIENT * SURVEY_STEPS
        runs = [(evidence.case, self._run(evidence.case, limit))]
        for case in [*evidence.earlier[-SURVEYED // 3 :], *evidence.later][:SURVEYED]:
            if left > 0:
                runs.append((case, run := self._run(case, MANY_STEPS)))
                left -= run.steps or MANY_STEPS
        for case in self.order[:SURVEYED] if all(run.passed for _, run in runs) else ():
            runs.append((case, self._run(case, MANY_STEPS)))  # an edit has mended all of those
        return [runs[0], *((case, run) for case, run in runs[1:] if run.steps is not None)]

    def first_run(self, is_likely: bool) -> EditedRun:
        self.runner.reset()
        limit = FEW_STEPS + 4 * self.steps[id(self.case)]
        is_stopped_early = self.failure.outcome.error and self.failure.steps
        return self._run(self.case, limit * (PATIENT if is_likely or is_stopped_early else 1))

    def passes_the_rest(self) -> bool:
        """The more cases an edit has passed, the more steps it is allowed for the next."""
        used = 0
        for at, case in enumerate(self.order):
            known = self.steps.get(id(case), 0)
            run = self._run(case, MANY_STEPS * (1 + at) ** 2 + 2 * PATIENT * (used + known))
            if not run.passed:
                if run.steps is not None:  # it may well catch the next edit too
                    self.order.insert(0, self.order.pop(at))
                    self.steps[id(case)] = max(known, used, run.steps)
                return False
            used += run.steps or 0
        return True

    def turns_a_test_off(self) -> bool:
        """Return whether a test that went some way in the failed run now never goes that way.

        Pruning, a cut-off or a memo can be switched off wherever the fault that misled it lies.
        """
        until = self.runner.cost + WATCH_COST
        with self.runner.watching() as seen:
            for case in [self.case, *self.order]:
                self._run(case, MANY_STEPS)
                if not self.ways - seen[0].ways:
                    return False
                if self.runner.cost > until:
                    break
        return True

    def gain(self) -> int:
        """Return how many more of the surveyed cases pass now, or less than 0 if it is worse."""
        self.runner.reset()
        gain = 0
        for case, old in self.survey:
            new = self._run(case, MANY_STEPS + PATIENT * (old.steps or 0))
            if new.steps is None or gain < -1:
                return -1
            gain += new.passed - old.passed
        return gain
