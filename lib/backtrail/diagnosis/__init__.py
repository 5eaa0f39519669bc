"""Name the mistake behind a failed check and, where that can be verified, its line.

For a new mistake, prefer a new edit in `edits/`. One that no edit mends needs a detector in
DETECTORS, causes before their symptoms. `benchmarks/diagnosis.py` scores the result.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import NamedTuple

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.diagnosis import (
    crashes_and_runaways,
    leftover_state,
    return_values,
    saved_answers,
    symptoms,
    undoing,
    unused_code,
    weak_pruning,
)
from backtrail.diagnosis.edits.search import MOST_MENDS, Mend, Repair, RepairSearch
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.diagnosis.went_wrong import find_wrong_step
from backtrail.running.calling import DEEPEST

# The first diagnosis made is the one given, so a cause comes before the symptoms that it explains.
DETECTORS = [
    unused_code.never_called,
    undoing.leaking_branch,
    symptoms.named_by_contract,
    symptoms.refusal,
    return_values.printed,
    saved_answers.not_copied,
    saved_answers.shared_branch,
    undoing.faulty_undo,
    leftover_state.changed_input,
    saved_answers.solution_undone,
    symptoms.bad_input_accepted,
    return_values.no_return,
    crashes_and_runaways.deep_recursion,
    crashes_and_runaways.out_of_range,
    symptoms.stops_at_first,
    symptoms.wrong_shape,
    symptoms.wrong_order,
    symptoms.duplicates,
    symptoms.rule_unchecked,
    unused_code.unused_argument,
    symptoms.over_pruning,
    symptoms.unfinished,
]
# Every experiment on a call that runs away is slow, so only these are tried.
FOR_RUNAWAYS = [
    crashes_and_runaways.endless_loop,
    undoing.faulty_undo,
    weak_pruning.repeated_work,
]
_PROOFS = [
    "There is more to mend after that.",
    "One small change is enough to pass every case of the check.",
    "Two small changes, this and another, are enough to pass every case of the check.",
]
# An edit may nest a list one deeper in each call of a runaway. Freeing a much deeper one would
# overflow a browser's stack.
_DEEPEST = 1500 if sys.platform == "emscripten" else DEEPEST


class Examination(NamedTuple):
    diagnosis: Diagnosis | None = None
    mends: Callable[[], Iterable[Mend]] = tuple  # the likeliest first, each found when asked for


def diagnose(
    fn: Function, task: Task, report: Report, others: Iterable[Task] = ()
) -> Diagnosis | None:
    """Return the mistake behind the report's fault, or None where it is not clear."""
    return examine(fn, task, report, others).diagnosis


def examine(fn: Function, task: Task, report: Report, others: Iterable[Task] = ()) -> Examination:
    """Return the diagnosis, and the edits that mend the function, from one search.

    The step at which the run went wrong, if one is found, is put in the report. A helper that
    answers one of the `others`, the chapter's tasks, is not blamed if it passes that task's check.
    """
    with _cautiously():
        return _findings(fn, task, report, others, _cautiously)
    return Examination()


@contextmanager
def _cautiously() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(min(usual, _DEEPEST))
    try:
        with suppress(Exception):  # the code under study may do anything; the report stands
            yield
    finally:
        sys.setrecursionlimit(usual)


def _mends(search: RepairSearch) -> Iterator[Mend]:
    for at in range(MOST_MENDS):
        with _cautiously():
            search.find_up_to(at + 1)
        yield from search.found[at : at + 1]


def investigate(
    fn: Function, task: Task, report: Report, others: Iterable[Task] = ()
) -> Diagnosis | None:
    """Return what `diagnose` does, but raise the errors that it hides."""
    return _findings(fn, task, report, others, nullcontext).diagnosis


def _findings(
    fn: Function,
    task: Task,
    report: Report,
    others: Iterable[Task],
    guard: Callable[[], AbstractContextManager[None]],
) -> Examination:
    if not report.case or not report.fault or report.status != "failed":
        return Examination()
    if report.fault.kind == "beats the solver" or report.fault.doubt:  # it may be right
        return Examination()
    evidence = Evidence(fn, task, report.case, report.fault)
    with preserved(fn), guard():  # a finder's error costs only its row
        report.went_wrong = find_wrong_step(evidence, report.part)
    with preserved(fn):
        if report.part == "pruning":
            return Examination(_of_large_input(evidence))
        return _of(evidence, others)


def _of(evidence: Evidence, others: Iterable[Task]) -> Examination:
    if found := leftover_state.leftover_state(evidence):
        return Examination(found, partial(_mends, RepairSearch(evidence, others, found)))
    kind = evidence.fault.kind
    if kind == "requirement":
        fine = Diagnosis(Mistake.REQUIREMENT, "The result itself is fine.")
        return Examination(unused_code.unused_argument(evidence) or fine)
    if kind in RUNAWAYS or "MemoryError" in evidence.fault.say:
        detectors = FOR_RUNAWAYS
    elif kind in evidence.first.kinds:
        detectors = DETECTORS
    else:  # chance or the order of calls has a hand in it, so a rerun proves nothing
        return Examination(symptoms.named_by_contract(evidence))
    seen = next(filter(None, (detect(evidence) for detect in detectors)), None)
    search = RepairSearch(evidence, others, seen)
    repair = search.repair()
    if seen and seen.place and any(f.place(seen.place.line) == seen.place for f in search.sound):
        seen = seen._replace(place=None)
    found = _combined(seen, repair, evidence.fault.mistake) if repair else seen
    return Examination(found, partial(_mends, search))


def _combined(seen: Diagnosis | None, repair: Repair, proved: Mistake | None) -> Diagnosis:
    """Return the edit's line, under the name that the contract has `proved`, if any.

    Otherwise a detector that points to no other line may give the name.
    """
    slip, place = repair.slip, repair.places[0]
    if seen and seen.place == place and not slip.is_plain:
        return seen
    name = proved or slip.mistake
    if seen and not seen.place and name is Mistake.SLIP:
        name = seen.mistake
    lines = " or on line ".join(str(each.line) for each in repair.places)
    advice = f"{slip.say.format(lines)} {_PROOFS[repair.edits]}"
    moment = seen.moment if seen and name is seen.mistake else None
    return Diagnosis(name, advice, place if slip.has_line else None, moment)


def _of_large_input(evidence: Evidence) -> Diagnosis | None:
    """Return what the small inputs show to be wasted; the large one cannot be traced."""
    trials = evidence.tried(evidence.earlier)
    return symptoms.named_by_contract(evidence) or weak_pruning.no_pruning(evidence, trials)
