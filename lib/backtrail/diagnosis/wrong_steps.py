"""The row `Went wrong`: the step of the reported run at which the right result was lost."""

from collections.abc import Callable
from contextlib import suppress

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis import following, wrong_values
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence

# The first step that is found is the one given.
FINDERS: list[Callable[[Evidence], WrongStep | None]] = [
    wrong_values.wrong_memo,
    following.lost_answer,
    following.spoilt_answer,
    wrong_values.wrong_value,
]


def find_wrong_step(evidence: Evidence) -> WrongStep | None:
    """Return None unless a rerun fails as the check did, since the step must be of that run."""
    kind = evidence.fault.kind
    if kind in RUNAWAYS or kind not in evidence.first.kinds:
        return None
    for find in FINDERS:
        with suppress(Exception):  # the code under study may do anything; its diagnosis goes on
            if step := find(evidence):
                return step
    return None
