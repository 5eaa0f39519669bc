"""The answer or item that a fault is about: one that was lost, or one that should not be there."""

from collections.abc import Iterator, Sequence
from typing import Any

from backtrail.core.contracts import Case, FindAll, FindOne, Table
from backtrail.core.outcomes import Outcome
from backtrail.core.values import comparable, in_order, show
from backtrail.core.word_contracts import Completion
from backtrail.diagnosis.evidence import Evidence

BUILT = (list, tuple, dict, set, str)
"""A result of these types shows how it was found. True or 3 may come right by accident."""


def parts_of(value: Any) -> Iterator[Any]:
    """Yield a value, and all that is inside it."""
    yield value
    if isinstance(value, list | tuple | dict | set):
        for part in [*value.values(), *value] if isinstance(value, dict) else value:
            yield from parts_of(part)


def a_right_answer(case: Case, evidence: Evidence) -> Any:
    """Return one answer that the case has stored, or None."""
    contract = evidence.task.contract
    if isinstance(contract, FindAll):
        return next(iter(case.expected[1]), None) if case.expected else None
    if isinstance(contract, Completion):
        return case.expected[1] if case.expected else None
    return case.expected


def lacking_items(evidence: Evidence) -> list[Any]:
    """Return what a right value holds beyond the result, if that is all the difference."""
    wanted, value = evidence.case.expected, evidence.first.value
    if not isinstance(evidence.task.contract, Table) or not isinstance(wanted, list | set):
        return []
    held = set(map(comparable, value)) if isinstance(value, list | set) else {None}
    is_part = held < set(map(comparable, wanted))
    is_of_answers = isinstance(wanted, set) or all(isinstance(each, BUILT) for each in wanted)
    lacking = (each for each in in_order(wanted) if comparable(each) not in held)
    return list(lacking) if is_part and is_of_answers else []


def answer_of(outcome: Outcome, args: Sequence[Any]) -> Any:
    """Return the result or, if that only tells of success, the argument that was filled in."""
    changed = [new for old, new in zip(args, outcome.changed or args, strict=True) if new != old]
    is_flag = outcome.value is None or isinstance(outcome.value, bool)
    return changed[0] if changed and is_flag else outcome.value


def lost_answer_of(evidence: Evidence) -> tuple[bool, Any]:
    """Return whether the run missed an answer, or a better one; and that answer, or None."""
    fault, contract, lacking = evidence.fault, evidence.task.contract, lacking_items(evidence)
    known = fault.answer if evidence.finds_all else a_right_answer(evidence.case, evidence)
    gave_up = evidence.first.value is False and isinstance(known, BUILT)
    is_short = (
        lacking or isinstance(contract, FindOne) or (gave_up and not isinstance(contract, Table))
    )
    is_lost = fault.kind == "missing" or (fault.kind == "value" and bool(is_short))
    return is_lost, (lacking[0] if lacking else known) if is_lost else None


def bad_answer_of(evidence: Evidence) -> Any:
    """Return the answer that breaks a rule or is given twice, or None."""
    answer = evidence.fault.answer
    if answer is None and not evidence.finds_all:
        answer = answer_of(evidence.first.outcome, evidence.case.args)
    is_bad = evidence.fault.kind in ("rule", "duplicate") and isinstance(answer, BUILT)
    return answer if is_bad else None


def bad_item_of(evidence: Evidence) -> Any:
    """Return that, or else the first part of what the run left that the fault spells out."""
    fault, outcome, case = evidence.fault, evidence.first.outcome, evidence.case
    if fault.answer is not None or fault.kind not in ("rule", "duplicate", "value"):
        return bad_answer_of(evidence)
    fine = set(map(show, parts_of([case.expected, case.args])))
    holders = [
        each for each in [outcome.value, *(outcome.changed or ())] if type(each) in (list, set)
    ]
    items = [i for each in holders for i in each if isinstance(i, BUILT) and show(i) in fault.say]
    items = [each for each in items if show(each) not in fine or fault.kind == "duplicate"]
    return min(items, key=lambda each: fault.say.index(show(each)), default=None)
