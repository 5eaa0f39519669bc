"""Which variables hold one answer, as far as the source tells."""

import ast
from collections.abc import Iterator

from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.sites import called_names


def answer_names(runs: Reruns) -> set[str]:
    """Return the variables that are handed over as one answer, and those copied into them."""
    own = runs.searching | {runs.first.calls[0].name}
    functions = (site.node for site in runs.sites if site.kind == "enter" and site.node.name in own)
    nodes = [node for each in functions for node in ast.walk(each)]
    handed = (each for node in nodes for each in _handed_over(node, runs.evidence.finds_all))
    names = {name for each in handed for name in _whole_names(each)}
    if runs.evidence.task.contract.in_place:
        names.update(runs.first.calls[0].start.site.names)
    for node in nodes:
        if isinstance(node, ast.Assign) and names & {n for t in node.targets for n in names_in(t)}:
            if called_names(node.value) <= {"copy", "list"}:
                names.update(_whole_names(node.value))
    return names


def _handed_over(node: ast.AST, finds_all: bool) -> Iterator[ast.expr]:
    match node:
        case ast.Return(ast.IfExp(_, one, other)):
            yield from _handed_over(ast.Return(one), finds_all)
            yield from _handed_over(ast.Return(other), finds_all)
        case ast.Return(ast.expr() as value) if not finds_all:
            yield value
        case ast.Return(ast.List([value])) | ast.Yield(ast.expr() as value):
            yield value
        case ast.Call(ast.Attribute(_, "append" | "add"), [value]) if finds_all:
            yield value


def _whole_names(node: ast.expr) -> list[str]:
    """Return the names in an expression that neither joins things on nor picks a part."""
    changes = (each for each in ast.walk(node) if isinstance(each, ast.BinOp | ast.Subscript))
    return names_in(node) if all(ast.unparse(each).endswith("[:]") for each in changes) else []
