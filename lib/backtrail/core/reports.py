"""The result of checking one function, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from backtrail.core.contracts import Case, Fault, FaultKind
from backtrail.core.judge import Verdict
from backtrail.core.mistakes import Diagnosis, Mistake, WrongStep
from backtrail.core.outcomes import Ending, Outcome, Place
from backtrail.core.tasks import Task

Status = Literal["passed", "failed", "not started"]


@dataclass
class Tally:
    passed: int = 0
    total: int = 0


@dataclass
class Report:
    name: str
    part: str
    optional: bool
    tallies: dict[str, Tally] = field(default_factory=dict)
    untried: int = 0
    fault: Fault | None = None  # the first that is sure, which is on the simplest input
    case: Case | None = None
    call: str = ""
    ending: Ending = "returned"
    returned: str = ""
    printed: str = ""
    place: Place | None = None
    diagnosis: Diagnosis | None = None
    went_wrong: WrongStep | None = None

    @property
    def status(self) -> Status:
        if self.fault is None:
            return "passed"
        return "not started" if self.fault.kind == "not started" else "failed"

    @property
    def overall(self) -> Tally:
        tallies = self.tallies.values()
        return Tally(sum(each.passed for each in tallies), sum(each.total for each in tallies))

    def unless_undefined(self, reasons: Mapping[str, str]) -> "Report":
        """A function whose definition failed only looks as if it were not started."""
        if self.status != "not started" or self.name not in reasons:
            return self
        return Report(self.name, self.part, self.optional, fault=Fault("crash", reasons[self.name]))

    def blame(self, task: Task, case: Case, outcome: Outcome, fault: Fault) -> None:
        """Make this the failure that the student is shown."""
        self.fault, self.case, self.place = fault, case, outcome.place
        self.call = task.contract.spell(task.name, case.args)
        self.returned = outcome.result_of(self.call, task.name)
        self.ending, self.printed = outcome.ending, outcome.printed


def report_on(
    task: Task, part: str, cases: Sequence[Case], verdicts: Sequence[Verdict], objection: str = ""
) -> Report:
    """Sum up the verdicts. `objection` is what is wrong with the way that the code is written."""
    report = Report(task.name, part, task.optional, untried=len(cases) - len(verdicts))
    for case in cases:
        report.tallies.setdefault(case.group, Tally()).total += 1
    for case, verdict in zip(cases, verdicts, strict=False):
        if verdict is None:
            report.tallies[case.group].passed += 1
        elif report.fault is None or (report.fault.doubt and not verdict[1].doubt):
            report.blame(task, case, *verdict)
    if report.fault is None and report.untried:
        report.fault = Fault("crash", "It stopped before every input had been tried.")
    if report.fault is None and objection:
        report.fault = Fault("requirement", objection)
        report.diagnosis = Diagnosis(Mistake.REQUIREMENT, "The results themselves are right.")
    return report


def blocked_by(main: Report, part: str) -> Report | None:
    """Return the report on a further part if the main check has not passed, and else None.

    A fast answer is worth nothing unless it is right, and one large input cannot show that.
    """
    if main.status == "passed":
        return None
    kind: FaultKind = "requirement" if main.status == "failed" else "not started"
    fault = Fault(kind, f"These points need check({main.name}) to pass first.")
    return Report(main.name, part, main.optional, fault=fault)
