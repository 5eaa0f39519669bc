"""A search that is right on small inputs and too slow on a large one."""

from collections import defaultdict

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.diagnosis.evidence import RUNAWAYS, Evidence, Trial
from backtrail.diagnosis.trace_queries import deeper
from backtrail.diagnosis.unrestored_variables import is_a_memo
from backtrail.tracing.run import Call
from backtrail.tracing.sentences import signature

EXHIBITS = 8
REPEATS = 4


def no_pruning(evidence: Evidence, trials: list[Trial]) -> Diagnosis | None:
    """Look for the waste in `trials`, the small cases, which have all passed."""
    fault = evidence.fault
    if not trials or not (fault.kind in RUNAWAYS or "MemoryError" in fault.say):
        return None
    exhibits = trials[len(trials) // 4 :: len(trials) // EXHIBITS + 1]
    advice = "It is right on small inputs, but does far too much work on a large one."
    found = next(filter(None, map(_builds_on_conflict, exhibits)), None)
    return found or repeated_work(evidence) or Diagnosis(Mistake.NO_PRUNING, advice)


def repeated_work(evidence: Evidence) -> Diagnosis | None:
    """Return a call that searches afresh many times, where like calls always end alike."""
    cases = evidence.earlier[:: -(len(evidence.earlier) // EXHIBITS + 1)][::-1]
    trials = [*evidence.tried(cases), evidence.first]
    if evidence.finds_all or not any(trial.value and trial.last_event for trial in trials):
        return None  # where every call fails, all of them end alike
    # The arguments may not be the whole state, as when choices are made on a shared board.
    for is_shared in (False, True):
        groups: dict[tuple[Trial, str, str], list[Call]] = defaultdict(list)
        for trial in trials:
            for call in trial.run.nodes:
                if call.events[-1].kind == "return":
                    held = (call.entry if is_shared else call.arguments).items()
                    state = [each for each in held if not is_a_memo(call.function, each[0])]
                    groups[trial, call.function.name, repr(state)].append(call)
        if all(len({*map(_ending, calls)}) == 1 for calls in groups.values()):
            for (trial, _, _), calls in groups.items():
                if (times := sum(bool(deeper(call)) for call in calls)) >= REPEATS:
                    advice = (
                        f"{signature(calls[0])} is worked out at least {times} times, with the "
                        "same result each time. Remember each result, a failure too."
                    )
                    return trial.observe(Mistake.REPEATED_WORK, advice)
    return None


def _ending(call: Call) -> str:
    """Return what a call gave back, and for None the line at which it did."""
    last = call.events[-1]
    return repr(last.line if last.value is None else [last.value])


def _builds_on_conflict(trial: Trial) -> Diagnosis | None:
    if not trial.run.profile or not (partial := trial.partial):
        return None
    for node in filter(deeper, trial.run.nodes):
        if conflict := partial.board.first_conflict(partial.at_entry(node)):
            advice = (
                f"The search goes deeper even when `{partial.name}` already breaks a rule: "
                f"{conflict.reason}. Nothing below that point can be an answer."
            )
            say = f"A rule is broken already ({conflict.reason}), yet the search goes deeper."
            return trial.observe(Mistake.NO_PRUNING, advice, deeper(node)[0].events[0], say)
    return None
