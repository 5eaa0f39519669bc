"""How far a student has come in one chapter, as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from backtrail.core.contracts import Fault
from backtrail.core.reports import Report
from backtrail.core.tasks import Chapter, Task


class PartScore(NamedTuple):
    """One part of one exercise."""

    name: str
    part: str
    worth: float
    report: Report | None  # None if it was not checked

    @property
    def earned(self) -> float:
        return self.worth if self.report and self.report.status == "passed" else 0


@dataclass(frozen=True)
class Scoresheet:
    scores: list[PartScore]

    @classmethod
    def of(cls, chapter: Chapter, reports: Iterable[Report]) -> "Scoresheet":
        """Return a score for every part of the chapter, in order, with or without a report."""
        found = {(report.name, report.part): report for report in reports}
        scores = [
            PartScore(name, part, worth, found.get((name, part)))
            for name, task in chapter.tasks.items()
            for part, worth in task.points.items()
        ]
        return cls(scores)

    @property
    def earned(self) -> float:
        return sum(score.earned for score in self.scores)

    @property
    def possible(self) -> float:
        return sum(score.worth for score in self.scores)

    @property
    def unchecked(self) -> float:
        """Return the points of the exercises that were left out of the checking."""
        checked = {score.name for score in self.scores if score.report}
        return sum(score.worth for score in self.scores if score.name not in checked)


def not_started(task: Task, part: str = "check") -> Report:
    """Return the report on a task for which there is no function at all."""
    fault = Fault("not started", f"There is no function called {task.name}.")
    return Report(task.name, part, task.optional, fault=fault)


def ends_the_task(report: Report) -> bool:
    """Return whether the task's later parts are not even worth a report."""
    return report.fault is not None and report.fault.kind in ("not started", "too slow")
