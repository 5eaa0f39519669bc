"""The row `Went wrong`: the step of the reported run at which the right result was lost.

`watching/` runs the code again with every step in view, and can switch any of them. Each of the
`finders/` looks for one kind of step in those runs, and says only what they showed.
"""

from collections.abc import Callable
from contextlib import suppress

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.counted_reruns import SECONDS
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.went_wrong.finders import (
    changed_inputs,
    crashes,
    lost_answers,
    nearest_misses,
    no_step_back,
    spoilt_answers,
    unused_cells,
    wrong_calls,
    wrong_counts,
    wrong_entries,
    wrong_memos,
    wrong_picks,
    wrong_tests,
    wrong_verdicts,
)
from backtrail.diagnosis.went_wrong.watching.reruns import BUDGET, Reruns, reruns_of
from backtrail.running.limits import TimeUp, run_limited

Finder = Callable[[Reruns], WrongStep | None]

# The first step that is found is the one given, so the best verified come first.
FOR_WRONG_RESULTS: list[Finder] = [
    no_step_back.greedy_choice,
    lost_answers.lost_answer,
    no_step_back.choice_never_revised,
    spoilt_answers.found_twice,
    spoilt_answers.unfinished,
    spoilt_answers.broken_rule,
    wrong_calls.wrong_call,
    wrong_picks.overwritten_answer,
    wrong_picks.wrong_ranking,
    unused_cells.never_used,
    no_step_back.one_try_only,
    no_step_back.one_path_only,
    wrong_tests.switched_test,
    wrong_counts.counted_twice,
    wrong_counts.untried_way,
    wrong_entries.wrong_entry,
    wrong_entries.emptied_entry,
    wrong_picks.passed_over,
    wrong_picks.first_that_fits,
    wrong_counts.wrong_tally,
    spoilt_answers.bad_item,
    nearest_misses.never_went_on,
    nearest_misses.nearest_answer,
    unused_cells.unconstrained,
    unused_cells.no_clause_against,
    wrong_picks.right_in_a_copy,
    wrong_verdicts.let_through,
    wrong_verdicts.deciding_test,
    wrong_verdicts.wrong_branch,
    wrong_verdicts.short_run,
    unused_cells.lone_entry,
    wrong_verdicts.gave_up,
    nearest_misses.dead_end,
    wrong_entries.wrong_position,
    unused_cells.dropped_work,
]
_FOR_OTHER_FAULTS: dict[str, list[Finder]] = {
    "crash": [crashes.values_at_crash],
    "changed input": [changed_inputs.changed_input],
    "requirement": [],
}


def find_wrong_step(evidence: Evidence, part: str = "check") -> WrongStep | None:
    """Return a step of the reported run. Unless a rerun fails alike, only its start is known."""
    kind = evidence.fault.kind
    if part == "pruning":
        find = wrong_memos.unused_memo if kind in RUNAWAYS else None
    elif kind in RUNAWAYS:
        find = None
    else:
        find = _first_found if kind in evidence.first.kinds else unused_cells.dropped_work
    if find and evidence.definitions and not evidence.reaches_out:
        with reruns_of(evidence) as runs, suppress(TimeUp):
            return run_limited(lambda: find(runs), SECONDS, progress=lambda: runs.watcher)
    return None


def _first_found(runs: Reruns) -> WrongStep | None:
    kind, result = runs.evidence.fault.kind, runs.evidence.first.value
    if found := wrong_memos.wrong_memo(runs):  # it has its own reruns, after earlier calls
        return found
    if kind == "shape" and result is not None:
        return None
    if kind != "crash" and not runs.is_faithful:
        return unused_cells.dropped_work(runs)  # it needs only the start of a long run
    spare = BUDGET  # what one finder uses up is made good once, for those after it
    for find in _FOR_OTHER_FAULTS.get(kind, FOR_WRONG_RESULTS):
        refill = min(spare, BUDGET - runs.left)
        runs.left, spare = runs.left + refill, spare - refill
        if runs.left > 0 and (found := find(runs)):
            return found
    return None
