"""Follow an answer through the student's own search, to the step that lost it or spoilt it.

The code is compiled again so that it reports each step (`stations`, `switchboard`), and run on
the reported input with one step switched (`reruns`). What is then said is what those runs showed.
"""

from backtrail.core.contracts import FindOne
from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.following import spoilt_answers
from backtrail.diagnosis.following.furthest_state import never_went_on
from backtrail.diagnosis.following.losses_in_words import Loss
from backtrail.diagnosis.following.lost_answers import (
    BUILT,
    Rescuer,
    a_right_answer,
    answer_of,
    lacking_items,
)
from backtrail.diagnosis.following.reruns import reruns_of
from backtrail.diagnosis.following.unrevised_choices import only_grows


def lost_answer(evidence: Evidence) -> WrongStep | None:
    """Return the step that kept the run from an answer, or from a better one."""
    fault, lacking = evidence.fault, lacking_items(evidence)
    known = fault.answer if evidence.finds_all else a_right_answer(evidence.case, evidence)
    gave_up = evidence.first.value is False and isinstance(known, BUILT)
    is_beaten = isinstance(evidence.task.contract, FindOne)
    if fault.kind != "missing" and not (
        fault.kind == "value" and (lacking or gave_up or is_beaten)
    ):
        return None
    with reruns_of(evidence) as runs:
        if not runs or (lacking and not runs.searching):
            return None
        rescues = Rescuer(runs, lacking[0] if lacking else known).rescues()
        step = next(filter(None, (Loss(runs, each).step() for each in rescues)), None)
        if step or lacking or known is None:
            return step
        return never_went_on(runs, known) if evidence.finds_all else only_grows(runs, known)


def spoilt_answer(evidence: Evidence) -> WrongStep | None:
    """Return the step that led to an answer which should not be there."""
    kind, answer = evidence.fault.kind, evidence.fault.answer
    if answer is None and not evidence.finds_all:
        answer = answer_of(evidence.first.outcome, evidence.case.args)
    if kind not in ("rule", "duplicate") or not isinstance(answer, BUILT):
        return None
    with reruns_of(evidence) as runs:
        if not runs:
            return None
        if kind == "duplicate":
            return spoilt_answers.found_twice(runs, answer)
        return spoilt_answers.unfinished(runs, answer) or spoilt_answers.broken_rule(runs, answer)
