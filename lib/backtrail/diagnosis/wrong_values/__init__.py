"""Find the step at which a value or a memo went wrong, by watching and meddling with reruns."""

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.wrong_values import (
    counts_and_optima,
    crashes,
    items,
    memos,
    named_places,
    overwritten,
    switched_tests,
    verdicts,
    wrong_calls,
)
from backtrail.diagnosis.wrong_values.watched_runs import Workbench, search

# The first step that is found is the one given, so the best verified come first.
_FINDERS = [
    wrong_calls.wrong_call,
    overwritten.overwritten_answer,
    verdicts.wrong_ranking,
    named_places.never_used,
    switched_tests.switched_test,
    counts_and_optima.counted_twice,
    counts_and_optima.untried_way,
    counts_and_optima.stray_tally,
    items.stray_item,
    items.emptied_entry,
    items.passed_over,
    named_places.overlooked,
    named_places.unconstrained,
    named_places.let_by,
    verdicts.deciding_test,
    verdicts.leftovers,
]
_OF_VALUES = ("value", "missing", "rule", "order")


def wrong_memo(evidence: Evidence) -> WrongStep | None:
    """Return the step that reused a stored result which is not what it would have worked out."""
    return search(evidence, memos.wrong_recall)


def unused_memo(evidence: Evidence) -> WrongStep | None:
    """Return, for a function that is too slow on a large input, a stored result that it missed."""
    return search(evidence, memos.missed_entry) if evidence.fault.kind in RUNAWAYS else None


def wrong_value(evidence: Evidence) -> WrongStep | None:
    """Return the call, test or store at which the right result was lost."""
    if evidence.fault.kind == "crash":
        return crashes.values_at_crash(evidence)
    is_none = evidence.fault.kind == "shape" and evidence.first.value is None
    if not is_none and evidence.fault.kind not in _OF_VALUES:
        return None
    return search(evidence, _first_found)


def _first_found(bench: Workbench) -> WrongStep | None:
    finders = _FINDERS if bench.is_faithful else []
    return next(filter(None, (find(bench) for find in finders)), None)
