"""Judge a student's function from outside its worker. Expected answers stay on this side."""

import hashlib
from contextlib import suppress

from backtrail.core.contracts import Case, Fault
from backtrail.core.judge import Verdict, verdict_on
from backtrail.core.mistakes import Diagnosis, Mistake, WrongStep
from backtrail.core.outcomes import Outcome
from backtrail.core.reports import Report, blocked_by, report_on
from backtrail.core.tasks import Task
from backtrail.core.values import dumps
from backtrail.running.program import READINGS
from backtrail_course.grading.check_calls import Check
from backtrail_course.grading.plan import Batch, Plan
from backtrail_course.grading.session import Session, cut
from backtrail_course.grading.supervision import Stopped

MOST_REMEMBERED = 20_000
EXPLAINING_SECONDS = 20
GLIMPSE_SECONDS = 0.1  # long enough to see where a slow call spends its time
TALLYING_SECONDS = 0.2  # for the cases after a failure, which can change no mark
NOT_REPEATABLE = (
    "It went wrong here, but not when this input was tried alone: its result depends on earlier "
    "calls, or on chance."
)

Tried = dict[tuple[str, int], Report | None]
"""The reports of one notebook's main checks, by task and reading."""


def judge(session: Session, task: Task, check: Check, plan: Plan, tried: Tried) -> Report:
    """Return the report on the first reading of the function that passes, or else on the first."""
    batches = plan.batches(check)
    failures: list[Report] = []
    for reading in range(len(READINGS)):
        key, main = (task.name, reading), check._replace(part="check")
        if check == main or key not in tried:
            tried[key] = _try_reading(session, task, main, plan.batches(main), reading)
        report = tried[key]
        if report and check != main:
            held = blocked_by(report, check.part)
            report = held or _try_reading(session, task, check, batches, reading)
        if report is None and not failures:
            break
        if report is None:
            continue
        if report.status == "passed":
            return report
        failures.append(report)
        if report.status == "not started":
            break
    if not failures:
        fault = Fault("crash", "It interfered with the grader's messages.")
        return Report(task.name, check.part, task.optional, fault=fault)
    small = plan.batches(check._replace(part="check"))[0].cases
    _explain(session, task, failures[0], batches[0].cases, small)
    return failures[0].unless_undefined(session.undefined)


def _try_reading(
    session: Session, task: Task, check: Check, batches: tuple[Batch, Batch], reading: int
) -> Report | None:
    try:
        if not session.choose(task, reading):
            return None
    except Stopped:
        session.discard()
        return None
    visible, hidden = batches
    cases, verdicts = visible.cases, verdicts_on(session, task, visible, hurries=True)
    if hidden.cases and verdicts == [None] * len(cases):
        cases = cases + hidden.cases
        verdicts += verdicts_on(session, task, hidden, hurries=True)
    objection = "" if any(verdicts) else session.objection(task, reading)
    report = report_on(task, check.part, cases, verdicts, objection)
    if report.status == "failed":
        session.discard()
    return report


def verdicts_on(session: Session, task: Task, batch: Batch, hurries: bool = False) -> list[Verdict]:
    """Return a verdict for each case, or up to the one on which the function ran away.

    If it `hurries`, the cases after the first sure failure are tried only while they are quick.
    """
    verdicts: list[Verdict] = []
    is_hurried = False
    try:
        lines = session.lines(task, batch.request, len(batch.cases))
        for index, line in enumerate(lines):
            if index < len(batch.cases):
                verdicts.append(verdict := _verdict(session, task, batch, index, line))
                if hurries and verdict and not verdict[1].doubt and not is_hurried:
                    is_hurried = True
                    session.worker.hurry(TALLYING_SECONDS)
    except Stopped as stopped:
        session.discard()
        if is_hurried:
            return verdicts
        del verdicts[len(batch.cases) - 1 :]
        outcome = Outcome(stopped.ending, message=f"It {stopped.what}.")
        verdicts.append(verdict_on(task, batch.cases[len(verdicts)], outcome))
    return verdicts


def _verdict(session: Session, task: Task, batch: Batch, index: int, line: bytes) -> Verdict:
    # Most right answers in a class come back byte for byte alike.
    key = index, hashlib.sha256(line).digest()
    if key in batch.right:
        return None
    case = batch.cases[index]
    verdict = verdict_on(task, case, session.outcome(line, case.args))
    if verdict is None and len(batch.right) < MOST_REMEMBERED:
        batch.right.add(key)
    if verdict and verdict[1].doubt:
        session.doubts.add(task.name)
    if verdict and verdict[1].authors_error:
        where, what = verdict[1].authors_error
        call = task.contract.spell(task.name, case.args)[:200]
        session.authors_errors.setdefault(where, cut(f"{what}, for {call}", 1000))
    return verdict


def _explain(
    session: Session, task: Task, report: Report, visible: list[Case], small: list[Case]
) -> None:
    """Repeat the failure in a fresh worker, and ask for its diagnosis.

    Whatever the first worker returned or printed could spell out the hidden inputs it had seen,
    so feedback quotes only a worker that was given the one input that it shows.
    """
    case, fault = report.case, report.fault
    if case is None or fault is None:
        return
    place, report.place, report.printed = report.place, None, ""
    if report.status == "not started" and (not place or place.function == task.name):
        return  # the fault's words are all our own
    session.freshen()
    is_slow = report.ending in ("too slow", "waiting")
    repeat = not is_slow and report.ending != "died"
    if repeat:
        report.blame(task, case, Outcome("died"), Fault("crash", NOT_REPEATABLE))
    with suppress(Stopped):
        session.choose(task, 0)
        if repeat:
            earlier = next((visible[:i] for i, each in enumerate(visible) if each is case), [])
            verdicts = verdicts_on(session, task, Batch([*earlier, case]))
            if len(verdicts) <= len(earlier) or not (verdict := verdicts[-1]):
                raise Stopped("was not repeatable")
            report.blame(task, case, *verdict)
        if report.ending != "died" and report.fault:
            ladder = list(map(tuple, small))
            session.worker.ask("explain", report.part, tuple(case), tuple(report.fault), ladder)
            match session.worker.reply(EXPLAINING_SECONDS):
                case [diagnosis, step]:
                    report.diagnosis = _diagnosis(session, diagnosis)
                    report.went_wrong = _wrong_step(session, step)
        if is_slow and place:
            request = dumps(["call", [case.args], GLIMPSE_SECONDS]).encode()
            outcome = session.outcome(next(session.lines(task, request, 1), b""), case.args)
            report.place = outcome.place if outcome.ending == report.ending else None
    session.discard()


def _diagnosis(session: Session, reply: object) -> Diagnosis | None:
    match reply:
        case [str(name), str(advice), place] if name in Mistake.__members__:
            return Diagnosis(Mistake[name], cut(advice, 800), session.place(place))
    return None


def _wrong_step(session: Session, reply: object) -> WrongStep | None:
    match reply:
        case [str(say), place]:
            return WrongStep(cut(say, 800), session.place(place))
    return None
