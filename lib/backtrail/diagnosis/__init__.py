"""Name the mistake behind a failed check and, where that can be verified, its line.

For a new mistake, prefer a new edit in `edits/`. One that no edit mends needs a detector in
DETECTORS, causes before their symptoms. `benchmarks/diagnosis.py` scores the result.
"""

import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from keyword import iskeyword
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
from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.search import Repair, find_repair
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.diagnosis.wrong_steps import find_wrong_step
from backtrail.running.calling import DEEPEST

# The first diagnosis made is the one given, so a cause comes before the symptoms that it explains.
DETECTORS = [
    unused_code.never_called,
    undoing.leaking_branch,
    symptoms.named_by_contract,
    return_values.printed,
    saved_answers.not_copied,
    saved_answers.shared_branch,
    undoing.faulty_undo,
    leftover_state.changed_input,
    saved_answers.solution_undone,
    symptoms.bad_input_accepted,
    return_values.no_return,
    crashes_and_runaways.endless_recursion,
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
    crashes_and_runaways.endless_recursion,
    weak_pruning.repeated_work,
]
# These say more than the kind of an edit can, and hold whichever line is at fault.
_TELLING = (Mistake.STOPS_AT_FIRST, Mistake.CHANGED_INPUT, Mistake.PRINTED)
# An edit may nest a list one deeper in each call of a runaway. Freeing a much deeper one would
# overflow a browser's stack.
_DEEPEST = 1500 if sys.platform == "emscripten" else DEEPEST


class Findings(NamedTuple):
    diagnosis: Diagnosis | None = None
    # Within `with mended():` the function has the one small edit that passes every visible case.
    mended: Callable[[], AbstractContextManager[None]] | None = None


def diagnose(fn: Function, task: Task, report: Report) -> Diagnosis | None:
    """Return the mistake behind the report's fault, or None where it is not clear."""
    return examine(fn, task, report).diagnosis


def examine(fn: Function, task: Task, report: Report) -> Findings:
    """Return the diagnosis and the edit that mends the function, from one search.

    The step at which the run went wrong, if one is found, is put in the report.
    """
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(min(usual, _DEEPEST))
    try:
        return _findings(fn, task, report)
    except Exception:  # the code under study may do anything; the counterexample stands
        return Findings()
    finally:
        sys.setrecursionlimit(usual)


def investigate(fn: Function, task: Task, report: Report) -> Diagnosis | None:
    """Return what `diagnose` does, but raise the errors that it hides."""
    return _findings(fn, task, report).diagnosis


def _findings(fn: Function, task: Task, report: Report) -> Findings:
    if not report.case or not report.fault or report.status != "failed":
        return Findings()
    evidence = Evidence(fn, task, report.case, report.fault)
    with preserved(fn):
        if report.part == "pruning":
            return Findings(_of_large_input(evidence))
        report.went_wrong = find_wrong_step(evidence)
    with preserved(fn):
        found = _of(evidence)
    return Findings(found, evidence.mended)


def _of(evidence: Evidence) -> Diagnosis | None:
    if found := leftover_state.leftover_state(evidence):
        return found
    kind = evidence.fault.kind
    if kind == "requirement":
        fine = Diagnosis(Mistake.REQUIREMENT, "The result itself is fine.")
        return unused_code.unused_argument(evidence) or fine
    if kind in RUNAWAYS or "MemoryError" in evidence.fault.say:
        detectors = FOR_RUNAWAYS
    elif kind in evidence.first.kinds:
        detectors = DETECTORS
    else:  # chance or the order of calls has a hand in it, so a rerun proves nothing
        return symptoms.named_by_contract(evidence)
    found = next(filter(None, (detect(evidence) for detect in detectors)), None)
    if repair := find_repair(evidence, found):
        found = _with_repair(evidence, found, repair)
    if reason := symptoms.refusal(evidence):
        found = found or Diagnosis(Mistake.OVER_PRUNING, "")
        return found._replace(advice=f"{reason} {found.advice if repair else ''}".strip())
    return found


def _with_repair(evidence: Evidence, seen: Diagnosis | None, repair: Repair) -> Diagnosis:
    """Return the edit's line, under the most telling name that the edit does not contradict."""
    slip, place = repair.slip, repair.place
    proof = [
        "There is more to mend after that.",
        "One small change is enough to pass every case of the check.",
        "Two small changes, this and another, are enough to pass every case of the check.",
    ][repair.edits]
    edited = Diagnosis(slip.mistake, f"{slip.say} {proof}", place)
    if slip is slips.NO_BASE:
        return edited._replace(place=None)  # code that is missing has no line
    if not seen:
        return edited
    if slip is slips.SHALLOW and seen.mistake in (Mistake.NO_UNDO, Mistake.PARTIAL_UNDO):
        return edited._replace(mistake=Mistake.BRANCH_LEAK, moment=seen.moment)
    if seen.place:  # an experiment on the trace
        if not slip.is_plain and (place == seen.place or slip is slips.NO_UNDO):
            return seen
        if slip is slips.SHARES and seen.mistake is not Mistake.CHANGED_INPUT:
            return seen  # a copy in almost any place hides a missing undo
        changed = re.split(r"[^\w.]|(?<!self)\.", seen.place.text)[0]
        is_about_it = not iskeyword(changed) and re.search(rf"\b{changed}\b", place.text)
        is_unnamed = slip.mistake in (Mistake.SLIP, Mistake.NO_EFFECT)
        agrees = bool(is_about_it and is_unnamed) or slip is slips.SHALLOW
    else:
        is_move = slip in (slips.MISPLACED, slips.FLOW, slips.HARMFUL)
        fits = not is_move or seen.mistake not in (Mistake.RULE_UNCHECKED, Mistake.UNUSED_ARGUMENT)
        agrees = (slip.mistake is Mistake.SLIP and fits) or bool(evidence.fault.mistake)
        agrees = agrees or (slip is slips.SIDES and seen.mistake is Mistake.OUT_OF_RANGE)
    if agrees or seen.mistake in _TELLING:
        return edited._replace(mistake=seen.mistake, moment=seen.moment)
    return edited


def _of_large_input(evidence: Evidence) -> Diagnosis | None:
    """Return what the small inputs show to be wasted; the large one cannot be traced."""
    trials = evidence.tried(evidence.earlier)
    return symptoms.named_by_contract(evidence) or weak_pruning.no_pruning(evidence, trials)
