"""What the contract's verdicts prove by themselves. They name a mistake, but seldom a line."""

from typing import Any

from backtrail.core.contracts import Table
from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Function
from backtrail.core.values import plain
from backtrail.diagnosis.counted_reruns import SECONDS, Probe
from backtrail.diagnosis.evidence import Evidence, Trial
from backtrail.diagnosis.trace_queries import leaves_a_loop
from backtrail.puzzles import models
from backtrail.running.calling import call_each
from backtrail.tracing.solutions import find_solutions

MOST_ROUNDS = 12


def named_by_contract(evidence: Evidence) -> Diagnosis | None:
    fault = evidence.fault
    return Diagnosis(Mistake(fault.mistake), fault.advice) if fault.mistake else None


def bad_input_accepted(evidence: Evidence) -> Diagnosis | None:
    wanted, returned = evidence.case.raises, evidence.first.outcome.ending == "returned"
    if not wanted or not returned or not all(each.case.raises for each in evidence.failures):
        return None
    advice = (
        f"The inputs that have an answer come out right, but nothing raises {wanted} for this "
        "one. Returning something, even None, tells the caller that all went well."
    )
    return Diagnosis(Mistake.NOT_REFUSED, advice)


def stops_at_first(evidence: Evidence) -> Diagnosis | None:
    """Every input with several answers gets one, and the trace leaves a loop once it has that."""
    several = [trial for trial in evidence.ladder if trial.wanted > 1]
    if not evidence.finds_all or len(several) < 2:
        return None
    if any(case.expected and case.expected[0] > 1 for case in evidence.passes):
        return None
    short = [t for t in several if isinstance(t.value, list) and len(t.answers) == len(t.value) < 2]
    if not all(t in short or t.value is None or t.is_answer(t.value) for t in several):
        return None
    for trial in [each for each in several if each.value][:1]:
        saves = find_solutions(trial.run, trial.partial, None).found
        for event in trial.run.events[min(saves, default=0) :]:
            is_search = event.call.is_node or (saves and not event.call.parent)
            if is_search and leaves_a_loop(event):
                advice = (
                    "It never gives more than one answer, however many there are. This line "
                    "leaves the loop while there are still choices to try."
                )
                say = "It leaves the loop here."
                return trial.blame(Mistake.STOPS_AT_FIRST, advice, event, say)
    return None


def wrong_shape(evidence: Evidence) -> Diagnosis | None:
    if evidence.fault.kind != "shape" or evidence.first.value is None:
        return None
    return Diagnosis(Mistake.WRONG_SHAPE, "Compare it, part by part, with the worked examples.")


def wrong_order(evidence: Evidence) -> Diagnosis | None:
    advice = "Nothing is missing and nothing is extra. Only the order is not the one asked for."
    return Diagnosis(Mistake.WRONG_ORDER, advice) if evidence.fault.kind == "order" else None


def duplicates(evidence: Evidence) -> Diagnosis | None:
    advice = "Every answer is found, but some more than once. Give each just one way to be built."
    return Diagnosis(Mistake.DUPLICATES, advice) if evidence.first.kinds == {"duplicate"} else None


def _is_too_lax(evidence: Evidence, trial: Trial) -> bool:
    if evidence.finds_all:
        return "rule" in trial.kinds and len(trial.answers) == trial.wanted
    if isinstance(trial.case.expected, bool):
        return trial.kinds == {"value"} and not trial.case.expected
    return trial.kinds <= {"rule", "value"}


def _broken_rule(evidence: Evidence) -> Trial | None:
    """Return a failure that shows a rule being broken, if that can explain all the others."""
    failures = evidence.failures
    ruled = [trial for trial in failures if trial.faults[0].rule]
    if not ruled or not all(_is_too_lax(evidence, trial) for trial in failures):
        return None
    trial, rule = ruled[0], ruled[0].faults[0].rule
    if evidence.finds_all:
        return trial if evidence.passes or any(each.answers for each in failures) else None
    if trial.faults[0].kind == "rule":  # without a check, it also answers where there is no answer
        is_search = any(each.is_answer(each.case.expected) for each in evidence.ladder)
        all_solvable = all(case.expected is not None for case in evidence.sample)
        is_rash = all_solvable or not all(each.wanted for each in failures)
        return trial if evidence.passes and is_search and is_rash else None
    one_rule = all(each.faults[0].rule == rule for each in ruled)
    if isinstance(trial.case.expected, bool):
        says_no = any(not case.expected for case in evidence.passes)
        return trial if says_no and (trial.is_reported or one_rule) else None
    # Any other result may be wrong for many reasons, so the rule has to fail every time.
    aimed = trial.case.rule == rule or isinstance(evidence.task.contract, Table)
    return trial if one_rule and aimed and all(c.rule != rule for c in evidence.passes) else None


def rule_unchecked(evidence: Evidence) -> Diagnosis | None:
    """All that is right is accepted, and so are things that break a rule."""
    if not (trial := _broken_rule(evidence)):
        return None
    fault = trial.faults[0]
    is_said = fault.rule in evidence.fault.say
    parts = [] if is_said else [f"Your code does not keep to the rule that {fault.rule}."]
    if any(case.rule == fault.rule for case in evidence.passes):
        parts.append("Some inputs that test this rule come out right.")
    shown = evidence.first if is_said else trial
    return shown.observe(Mistake.RULE_UNCHECKED, " ".join(parts))


def over_pruning(evidence: Evidence) -> Diagnosis | None:
    """It accepts some things that are right, refuses others, and accepts nothing wrong."""
    for trial in evidence.failures:
        says_no = trial.kinds == {"value"} and trial.case.expected is True and trial.value is False
        if trial.kinds != {"missing"} and not says_no:
            return None
    if not evidence.finds_all and any(each.value for each in evidence.failures):
        return None  # it has an answer, though not the one that is wanted
    return None if evidence.finds_nothing else Diagnosis(Mistake.OVER_PRUNING, "")


def refusal(evidence: Evidence) -> Diagnosis | None:
    """Return which part of a model refuses a right answer."""
    if not isinstance(evidence.task.contract, models.Accepts) or evidence.fault.kind != "missing":
        return None
    [outcome] = call_each(evidence.fn, [evidence.case.args], SECONDS, models.refusal)
    return Diagnosis(Mistake.OVER_PRUNING, outcome.value) if outcome.value else None


class _Again(Probe):
    """Calls the function again on what it left or returned, until that changes nothing."""

    def __init__(self, in_place: bool) -> None:
        self.in_place = in_place
        self.progress: list[bool] = []  # for each case, did a second call change anything?

    def wrap(self, fn: Function) -> Function:
        def repeatedly(first: Any, *rest: Any, **named: Any) -> Any:
            self.progress.append(False)
            value = fn(first, *rest, **named)
            for _ in range(MOST_ROUNDS):
                state = first if self.in_place else value
                if type(state) is not type(first) or not isinstance(state, list | dict):
                    break
                before = plain(state)
                value = fn(state, *rest, **named)
                if (first if self.in_place else value) == before:
                    break
                self.progress[-1] = True
            return value

        return repeatedly


def unfinished(evidence: Evidence) -> Diagnosis | None:
    """A second call changes nothing where it was right, and gets further where it was wrong."""
    in_place, first = evidence.task.contract.in_place, evidence.first
    if evidence.finds_all or first.kinds != {"value"} or not evidence.passes:
        return None
    trials = evidence.tried([evidence.case], again := _Again(in_place))
    if not trials or again.progress != [True] or (trials[0].faults and not in_place):
        return None
    right = evidence.tried(evidence.passes[-30:], again := _Again(in_place))
    if in_place and not any(trial.outcome.changed for trial in right):
        return None
    if any(again.progress) or (not in_place and any(trial.faults for trial in right)):
        return None
    advice = (
        f"Called again on what it {'left behind' if in_place else 'returned'}, your function "
        "gets further. One change can make another possible, so it must look again at whatever "
        "a change affects."
    )
    say = "It ends here, though there is more that it could do."
    return first.observe(Mistake.UNFINISHED, advice, first.last_event, say)
