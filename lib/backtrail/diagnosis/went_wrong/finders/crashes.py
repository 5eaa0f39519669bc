"""The values with which a line raised its error."""

import ast

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.went_wrong.quoting import assignments
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.tracing.function_source import head_of

_OF_NO_VALUE = ("RecursionError", "NameError", "UnboundLocalError")


def values_at_crash(runs: Reruns) -> WrongStep | None:
    trial = runs.evidence.first
    event, place = trial.crash, trial.outcome.place
    if not (event and place and event.statement) or trial.outcome.error in _OF_NO_VALUE:
        return None
    head = head_of(event.statement)
    if any(isinstance(node, ast.comprehension) for node in ast.walk(head)):
        return None  # the values that matter are its own, which the trace does not hold
    nodes = (node for node in ast.walk(head) if isinstance(node, ast.Name | ast.Attribute))
    is_update = isinstance(head, ast.AugAssign)
    read = (ast.unparse(node) for node in nodes if is_update or isinstance(node.ctx, ast.Load))
    values = {name: event.variables[name] for name in read if name in event.variables}
    if event.line != place.line or not (held := assignments(values)):
        return None
    say = f"Line {place.line} raised {trial.outcome.error}, with {held}."
    return WrongStep(say, event.place, event.index)
