"""A function that is never called and an argument that is never read, from the syntax tree."""

import ast

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.trace_queries import listed


def never_called(evidence: Evidence) -> Diagnosis | None:
    """No code but its own mentions an inner function."""
    for definition in evidence.definitions:
        tree = definition.tree
        inner = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        used = [name for node in tree.body if node not in inner.values() for name in names_in(node)]
        for name in used:  # grows, by what each inner function that is used mentions
            used += [each for each in names_in(inner.get(name, ast.Pass())) if each not in used]
        for name, function in inner.items():
            is_the_search = name in names_in(function) or inner.keys().isdisjoint(used)
            if name not in used and is_the_search and evidence.finds_nothing:
                advice = f"`{tree.name}` defines `{name}`, but ends here without ever calling it."
                last = definition.place(tree.body[-1].lineno)
                return Diagnosis(Mistake.NEVER_CALLED, advice, last)
    return None


def _sets_it_apart(evidence: Evidence, at: int) -> bool:
    """Do some cases pass, and none in which the argument is as it is in the one that is shown?"""
    values = [case.args[at : at + 1] for case in evidence.passes]
    is_unmet = evidence.fault.kind == "requirement"
    return is_unmet or (bool(values) and evidence.case.args[at : at + 1] not in values)


def unused_argument(evidence: Evidence) -> Diagnosis | None:
    for _, tree in evidence.definitions[:1] if evidence.first.outcome.ending == "returned" else ():
        given = [parameter.arg for parameter in tree.args.args[: len(evidence.case.args)]]
        unused = [name for name in given if name not in names_in(tree, ast.Load)]
        unused = [name for name in unused if _sets_it_apart(evidence, given.index(name))]
        if tree.name == evidence.task.name and 0 < len(unused) < len(given):
            advice = (
                f"`{tree.name}` never looks at {listed(unused)}. "
                "Read again what the task says each argument is for."
            )
            return Diagnosis(Mistake.UNUSED_ARGUMENT, advice)
    return None
