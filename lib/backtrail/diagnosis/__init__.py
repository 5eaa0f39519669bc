"""Name the mistake behind a failed check, from how the function behaves."""

from backtrail.catalog import Task
from backtrail.checking.calling import Function
from backtrail.checking.mistakes import Diagnosis, Mistake
from backtrail.checking.report import Report


def diagnose(fn: Function, task: Task, report: Report) -> Diagnosis | None:
    """The mistake behind `report.fault` on `report.case`, or None where it is not clear."""
    if report.fault and report.fault.kind == "changed input":
        return Diagnosis(Mistake.CHANGED_INPUT, "Work on a copy.")
    return None
