"""What a wrong function earns, in an assignment that gives partial credit.

The share of cases passed ranks badly: a greedy answer passes most, and a search with one slip
hardly any. So credit goes to what is shown to be nearly right: a function that a small edit or
two will mend, or one that is wrong only on small inputs, as it is when a special case is forgotten.
"""

from collections import Counter
from contextlib import suppress

from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.core.values import dumps, loads
from backtrail_course.grading.check_calls import Check
from backtrail_course.grading.judging import verdicts_on
from backtrail_course.grading.plan import Batch, Plan
from backtrail_course.grading.records import MENDED_TENTHS, Credit
from backtrail_course.grading.session import Session
from backtrail_course.grading.supervision import Stopped

FIXED_ANSWERS: tuple[object, ...] = ([], [[]], None, True, False, 0, "", {})
MOST_MENDS = 3  # that pass the visible cases, and are tried on the hidden ones
MENDING_SECONDS = 60  # the search counts its steps, and ends long before this on any machine


def credit_for(
    session: Session, task: Task, report: Report, check: Check, plan: Plan
) -> Credit | None:
    """Return the facts that decide the credit, or None where there is none to be had."""
    has_wrong_result = report.status == "failed" and report.case is not None
    if not (plan.gives_partial_credit and has_wrong_result and check.part == "check"):
        return None
    if task.optional or session.objection(task, 0):
        return None
    visible, hidden = plan.batches(check)
    credit = _by_cases(session, task, hidden if hidden.cases else visible, bool(hidden.cases))
    if credit.tenths >= MENDED_TENTHS[1]:
        return credit
    mended = credit._replace(edits=_edits_needed(session, task, report, visible, hidden))
    return max(credit, mended, key=lambda each: each.tenths)


def _by_cases(session: Session, task: Task, batch: Batch, is_hidden: bool) -> Credit:
    """Return how far the function gets from the largest case down, and how far a constant does."""
    cases = sorted(batch.cases, key=lambda case: task.contract.size(*case.args), reverse=True)
    descending = Batch(cases)
    passed, results = 0, []
    with suppress(Stopped):
        session.choose(task, 0)
        passed, results = _until_wrong(session, task, descending)
    session.discard()
    if batch.fixed is None:
        usual = Counter(dumps(case.expected) for case in cases).most_common(1)
        answers = [*FIXED_ANSWERS, *(loads(text) for text, _ in usual)]
        batch.fixed = _most_passed(session.blank(), task, descending, answers)
    fixed = batch.fixed
    if passed > fixed:  # it may give that wrong result for everything
        fixed = max(fixed, _most_passed(session.blank(), task, descending, results))
    return Credit(passed, fixed, len(cases), is_hidden, is_from_largest=True)


def _until_wrong(session: Session, task: Task, batch: Batch) -> tuple[int, list[object]]:
    """Return the number of cases passed before a failure, and its result, if there is one."""
    verdicts = verdicts_on(session, task, batch, hurries=True)
    if len(verdicts) < len(batch.cases):
        session.discard()
    wrong = ((at, [verdict[0].value]) for at, verdict in enumerate(verdicts) if verdict)
    return next(wrong, (len(verdicts), []))


def _most_passed(session: Session, task: Task, batch: Batch, answers: list[object]) -> int:
    """Run each in a worker, since a contract may call the function in a way of its own."""
    most = 0
    try:
        for answer in answers:
            session.worker.ask("choose_fixed", task.name, answer)
            most = max(most, _until_wrong(session, task, batch)[0])
    finally:
        session.discard()
    return most


def _edits_needed(
    session: Session, task: Task, report: Report, visible: Batch, hidden: Batch
) -> int:
    """Return the number of edits with which every case passes, or 0 if none are found."""
    assert report.case and report.fault
    failure = tuple(report.case), tuple(report.fault), list(map(tuple, visible.cases))
    every = Batch(visible.cases + hidden.cases)
    for skipped in range(MOST_MENDS):
        try:
            session.choose(task, 0)
            session.worker.ask("mend", skipped, *failure)
            if (edits := session.worker.reply(MENDING_SECONDS, int)) not in MENDED_TENTHS:
                break
            if _until_wrong(session, task, every)[0] == len(every.cases):
                return int(edits)
        except Stopped:
            break
        finally:
            session.discard()
    return 0
