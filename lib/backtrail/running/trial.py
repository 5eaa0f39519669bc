"""Try a function on cases in this process."""

from collections.abc import Sequence

from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.reports import Report, blocked_by, report_on
from backtrail.core.tasks import Task
from backtrail.running.calling import call_each
from backtrail.running.chance import repeatable, with_fixed_chance
from backtrail.running.requirements import Answer


def outcomes_of(fn: Function, task: Task, cases: Sequence[Case]) -> list[Outcome]:
    invoke = with_fixed_chance(task.contract.invoke)
    with repeatable():
        return call_each(fn, [case.args for case in cases], task.seconds, invoke)


def try_part(fn: Function, task: Task, part: str, answer: Answer | None = None) -> Report:
    """Return the report on a part's visible cases. A further part needs the main check passed."""
    cases = task.visible_cases(part)
    if part != "check" and (held := blocked_by(try_part(fn, task, "check", answer), part)):
        return held
    return try_cases(fn, task, part, cases, answer)


def try_cases(
    fn: Function, task: Task, part: str, cases: Sequence[Case], answer: Answer | None = None
) -> Report:
    """Return the report. Without its `answer`, the source is read only for a stated requirement."""
    if not answer and task.requirements:
        answer = Answer.behind(fn, task)
    pairs = zip(cases, outcomes_of(fn, task, cases), strict=False)
    verdicts = [verdict_on(task, case, outcome) for case, outcome in pairs]
    return report_on(task, part, cases, verdicts, answer.objection(task) if answer else "")
