"""The values with which a line raised its error."""

import ast

from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.wrong_values.wording import assignments
from backtrail.tracing.function_source import head_of


def values_at_crash(evidence: Evidence) -> WrongStep | None:
    trial = evidence.first
    event, place = trial.crash, trial.outcome.place
    if not (event and place and event.statement) or trial.outcome.error == "RecursionError":
        return None
    head = head_of(event.statement)
    nodes = [node for node in ast.walk(head) if isinstance(node, ast.Name | ast.Attribute)]
    inner = (node.target for node in ast.walk(head) if isinstance(node, ast.comprehension))
    hidden = {ast.unparse(name) for target in inner for name in ast.walk(target)}
    is_bound = not isinstance(head, ast.AugAssign)
    read = (ast.unparse(n) for n in nodes if isinstance(n.ctx, ast.Load) or not is_bound)
    values = {
        name: event.variables[name] for name in read if name in event.variables.keys() - hidden
    }
    if event.line != place.line or not (held := assignments(values)):
        return None
    say = f"Line {place.line} raised {trial.outcome.error}, with {held}."
    return WrongStep(say, event.place, event.index)
