"""Results that never reach the caller."""

import ast
import re

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.diagnosis.edits.syntax import slots_in
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.trace_queries import brief


def _signs(text: str) -> str:
    """Return text without the punctuation that depends on how it was printed."""
    return re.sub(r"[^\w#]", "", text) or re.sub(r"[\s,'\"\[\]]", "", text)


def printed(evidence: Evidence) -> Diagnosis | None:
    """Nothing is ever returned, and what is printed is the answer, not a note along the way."""
    if evidence.first.outcome.ending != "returned" or not evidence.finds_nothing:
        return None
    for trial in (each for each in evidence.exhibits if each.outcome.printed.strip()):
        events = [event for event in trial.run.events if event.printed.strip()]
        expected = trial.case.expected
        wanted = [_signs(str(each)) for each in (expected[1] if evidence.finds_all else [expected])]
        for event in (e for e in events if e.call.is_leaf or not e.call.is_node):
            is_last_word = trial.value is None and event in trial.run.events[-2:]
            is_answer = any(answer and answer in _signs(event.printed) for answer in wanted)
            if is_answer or is_last_word or (event.call.is_leaf and trial.answer_in(event)):
                advice = (
                    f"This line prints, but the caller gets {brief(trial.value)}. "
                    "Only what a function returns can be used or checked."
                )
                return trial.blame(Mistake.PRINTED, advice, event)
    return None


def no_return(evidence: Evidence) -> Diagnosis | None:
    """It gives None for a value. There is a line only if the function has no `return` at all."""
    trial = evidence.first
    if trial.outcome.ending != "returned" or trial.value is not None:
        return None
    if evidence.task.contract.in_place and evidence.fault.kind != "shape":
        return None  # None may be just what is wanted
    for definition in evidence.definitions[:1]:
        tree = definition.tree
        ends = (slot for slot in slots_in(tree) if isinstance(slot.node, ast.Return))
        if not any(end.node.value and end.around(ast.FunctionDef) == [tree] for end in ends):
            advice = f"`{tree.name}` ends without returning a value, so Python gives back None."
            return Diagnosis(Mistake.NO_RETURN, advice, definition.place(tree.end_lineno or 0))
    end = trial.last_event
    while end and isinstance(line := end.statement, ast.Return) and line.value:
        handed_on = isinstance(line.value, ast.Call) and end.call.children
        end = end.call.children[-1].events[-1] if handed_on else None
    if not end:
        return None  # a `return` gave None, and may have been meant to
    advice = "On this input, it takes a route that does not return a value."
    return Diagnosis(Mistake.NO_RETURN, advice) if evidence.fault.kind == "shape" else None
