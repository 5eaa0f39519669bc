"""Try edited code on the visible cases, for a counted number of steps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail.diagnosis.counted_reruns import SECONDS, counted
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.running.calling import call_each, home_of
from backtrail.running.reachable import forget_cached_results
from backtrail.running.trace_hook import OutOfSteps, StepCounter
from backtrail.running.trial import try_cases

BUDGET = 3_500_000  # steps for the whole search; other work is charged at what it is worth
PER_RUN, PER_CASE, PER_CHECK, PER_STALL = 2500, 200, 250_000, 1_500_000
_SURCHARGES = {"too big": PER_CHECK} | dict.fromkeys(
    ["too slow", "waiting", "MemoryError"], PER_STALL
)
SURVEY, SURVEY_CASE = 150_000, 40_000
LEAST_STEPS = 1500
MOST_SURVEYED = 40
PATIENT = 16  # times the usual steps, since a mended search may do far more than a broken one


@dataclass(eq=False)
class EditedRun:
    """What some version of the code did on one case."""

    case: Case
    outcome: Outcome
    passed: bool
    steps: int | None  # None if it did not finish
    lines: set[tuple[str, int]] = field(default_factory=set)


class Runner:
    """Runs whatever code is in force, and keeps the account."""

    def __init__(self, evidence: Evidence, restore: Callable[[], int]) -> None:
        self.fn, self.task, self.restore = evidence.fn, evidence.task, restore
        self.cases = [*evidence.earlier, evidence.case, *evidence.all_later]
        later = evidence.later
        near, far = later[: MOST_SURVEYED // 2], later[MOST_SURVEYED // 2 :: 6]
        self.sample = [evidence.case, *evidence.earlier[-12:], *near, *far][:MOST_SURVEYED]
        # On a large input each line does more, and the experiments have taken longer.
        self.left = BUDGET - min(BUDGET // 3, max(0, len(repr(evidence.case.args)) - 300) * 2000)
        self.patience = 3 * LEAST_STEPS if evidence.fault.kind in RUNAWAYS else SURVEY_CASE
        self.judged: dict[int, tuple[Outcome, bool]] = {}

    def reset(self) -> None:
        """Forget earlier runs. It is quicker with no new edit in force."""
        forget_cached_results(self.fn)
        self.left -= self.restore() // 2

    def run(
        self,
        cases: Sequence[Case],
        limits: Sequence[int],
        goes_on: Callable[[EditedRun], bool],
        with_lines: bool = False,
    ) -> list[EditedRun]:
        """Return the run of each case within its limit, up to the first that does not `go on`."""
        runs: list[EditedRun] = []
        lines: set[tuple[str, int]] = set()

        def see(frame: FrameType, event: str, arg: Any) -> None:
            lines.add((frame.f_code.co_filename, frame.f_lineno))

        def keep(outcome: Outcome) -> None:
            case, steps = cases[len(runs)], limits[len(runs)] - counter.left
            self.left -= steps + PER_CASE + 4 * len(repr(case.args)) + len(repr(outcome.value))
            self.left -= _SURCHARGES.get(outcome.error or outcome.ending, 0)
            ended = counter.left >= 0
            known, passed = self.judged.get(id(case), (None, False))
            if ended and outcome != known:  # most edits change nothing, and judging can be slow
                passed = False
                with suppress(Exception):  # an author's contract may not expect such a value
                    passed = not verdict_on(self.task, case, outcome)
                self.judged.setdefault(id(case), (outcome, passed))
            runs.append(
                EditedRun(case, outcome, ended and passed, steps if ended else None, set(lines))
            )
            if not goes_on(runs[-1]) or len(runs) == len(cases):
                raise OutOfSteps
            counter.left = limits[len(runs)]
            lines.clear()

        counter = StepCounter(limits[0], home_of(self.fn), see if with_lines else None)
        self.left -= PER_RUN
        with suppress(OutOfSteps):
            inputs = [case.args for case in cases]
            call_each(self.fn, inputs, SECONDS / 2, counted(self.task, counter), keep)
        return runs

    def survey(self) -> list[EditedRun]:
        """Return the runs of the sample, as far as a share of the budget goes."""
        self.reset()
        floor = self.left - SURVEY
        limits = [self.patience] * len(self.sample)
        return self.run(self.sample, limits, lambda _: self.left > floor, with_lines=True)

    def first_failure(self) -> Case | None:
        """Return the first case that fails, when all are run as the check runs them."""
        self.reset()
        self.left -= PER_CHECK
        task = replace(self.task, seconds=min(self.task.seconds, SECONDS))
        report = try_cases(self.fn, replace(task, requirements=[]), "check", self.cases)
        self.left -= PER_STALL * (report.untried > 0 and report.ending != "raised")
        return report.case


class Screen:
    """The cases that weed out edits quickly: a cheap failure, then whichever last caught one."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.survey = survey = runner.survey()
        # A case that is too long for the survey says nothing, unless it is the reported one.
        known = [run for run in survey if run.steps is not None or run is survey[0]]
        self.order = sorted(known, key=lambda run: (run.passed, run.steps is None))

    def tried(self, is_likely: bool) -> list[EditedRun]:
        """Return the runs of the code in force, up to its first failure."""
        limits = [PATIENT * (LEAST_STEPS + 3 * (run.steps or 0)) for run in self.order]
        # Most edits fall at the first case, many by never ending. Few get past a crash.
        if not is_likely and not (self.order[0].steps and self.order[0].outcome.error):
            limits[0] //= PATIENT // 2
        if self.order[0].steps is None:
            limits[0] = min(limits[0], self.runner.patience)
        runs = self.runner.run([run.case for run in self.order], limits, lambda run: run.passed)
        last = self.order[len(runs) - 1]
        if len(runs) > 1 and not runs[-1].passed:
            if runs[-1].steps is None and not last.passed:
                runs[-1].passed = True  # it may only be long: the whole check will tell
            else:
                self.order.insert(1, self.order.pop(len(runs) - 1))
        return runs

    def add(self, case: Case) -> None:
        self.order.insert(1, EditedRun(case, Outcome("returned"), False, LEAST_STEPS))
