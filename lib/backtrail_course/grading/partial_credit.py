"""What a wrong function earns, in an assignment that gives partial credit.

The share of cases passed ranks badly by itself: a greedy answer passes most, and a search with one
slip hardly any. So most credit needs proof that the method is right: a small edit mends the
function, or it is wrong only on easy inputs.
"""

from collections import Counter

from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.core.values import dumps, loads
from backtrail_course.grading.check_calls import Check
from backtrail_course.grading.judging import verdicts_on
from backtrail_course.grading.plan import Batch, Plan
from backtrail_course.grading.records import FOR_WRONG_METHOD, MENDED_TENTHS, Credit
from backtrail_course.grading.session import Session
from backtrail_course.grading.supervision import Stopped

FIXED_ANSWERS: tuple[object, ...] = ([], [[]], None, True, False, 0, "", {})
MOST_RUNAWAYS = 3  # after these, the cases that are left count as failed
MOST_MENDS = 3  # that pass the visible cases, and are tried on the hidden ones
MENDING_SECONDS = 60  # the search counts its steps, and ends long before this on any machine


def credit_for(
    session: Session, task: Task, report: Report, check: Check, plan: Plan
) -> Credit | None:
    """Return the counts that decide the credit, or None where there is none to be had."""
    has_wrong_result = report.status == "failed" and report.case is not None
    if not (plan.gives_partial_credit and has_wrong_result and check.part == "check"):
        return None
    if task.optional or session.objection(task, 0):
        return None
    visible, hidden = plan.batches(check)
    credit = _by_cases(session, task, visible, hidden)
    if credit.tenths >= MENDED_TENTHS[1]:
        return credit
    mended = credit._replace(edits=_edits_needed(session, task, report, visible, hidden))
    return max(credit, mended, key=lambda each: each.tenths)


def _by_cases(session: Session, task: Task, visible: Batch, hidden: Batch) -> Credit:
    batch = hidden if hidden.cases else visible  # visible answers can be looked up and typed in
    passed, wrong = _count_passed(session, task, batch)
    if batch.fixed is None:
        usual = Counter(dumps(case.expected) for case in batch.cases).most_common(1)
        answers = [*FIXED_ANSWERS, *(loads(text) for text, _ in usual)]
        batch.fixed = _most_passed(session.blank(), task, batch, answers)
    fixed = batch.fixed
    if passed > fixed and len(wrong) == 1:  # it may give that one answer to everything
        fixed = max(fixed, _most_passed(session.blank(), task, batch, [loads(wrong.pop())]))
    credit = Credit(passed, fixed, len(batch.cases), batch is hidden)
    if credit.tenths <= FOR_WRONG_METHOD:
        return credit
    hard = [case for case in visible.cases + hidden.cases if dumps(case.args) in batch.hard]
    return credit._replace(fails_hard_case=not _passes_all(session, task, Batch(hard)))


def _count_passed(session: Session, task: Task, batch: Batch) -> tuple[int, set[str]]:
    """Return the number of cases passed, and the different results on the others."""
    passed, wrong, left = 0, set(), batch.cases
    for _ in range(MOST_RUNAWAYS):
        try:
            session.choose(task, 0)
            verdicts = verdicts_on(session, task, batch if left is batch.cases else Batch(left))
        except Stopped:
            break
        finally:
            session.discard()
        passed += verdicts.count(None)
        wrong |= {dumps(verdict[0].value) for verdict in verdicts if verdict}
        if not (left := left[len(verdicts) :]):
            break
    return passed, wrong


def _most_passed(session: Session, task: Task, batch: Batch, answers: list[object]) -> int:
    """Run each in a worker, since a contract may call the function in a way of its own."""
    most = 0
    try:
        for answer in answers:
            session.worker.ask("choose_fixed", task.name, answer)
            verdicts = verdicts_on(session, task, batch)
            most = max(most, verdicts.count(None))
            if len(verdicts) < len(batch.cases):
                session.discard()
    finally:
        session.discard()
    return most


def _passes_all(session: Session, task: Task, batch: Batch) -> bool:
    try:
        session.choose(task, 0)
        return verdicts_on(session, task, batch, hurries=True) == [None] * len(batch.cases)
    except Stopped:
        return False
    finally:
        session.discard()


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
            if verdicts_on(session, task, every, hurries=True) == [None] * len(every.cases):
                return int(edits)
        except Stopped:
            break
        finally:
            session.discard()
    return 0
