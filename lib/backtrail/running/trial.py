"""Try a function on cases in this process."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.reports import Report, blocked_by, report_on
from backtrail.core.scores import ends_the_task
from backtrail.core.tasks import Task
from backtrail.running.calling import call_each
from backtrail.running.chance import repeatable, with_fixed_chance
from backtrail.running.program import Program
from backtrail.running.requirements import Answer


class Attempt(NamedTuple):
    """One reading of a program's function, and how it did."""

    fn: Function
    answer: Answer
    report: Report


def try_task(program: Program, name: str) -> Iterator[Attempt]:
    """Yield the attempt that counts at each part of a task."""
    for part in program.chapter.tasks[name].points:
        yield (attempt := try_readings(program, name, part))
        if ends_the_task(attempt.report):
            return


def try_readings(program: Program, name: str, part: str) -> Attempt:
    """Return the first reading that passes, or else the first of all, and leave it in force."""
    attempts = []
    for reading, fn in enumerate(program.readings(name)):
        if fn:
            answer = program.answer(name, reading)
            report = try_part(fn, program.chapter.tasks[name], part, answer)
            attempts.append(Attempt(fn, answer, report.unless_undefined(program.undefined)))
            if report.status == "passed":
                return attempts[-1]
            if report.status == "not started":
                break
    next(program.readings(name))
    return attempts[0]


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
