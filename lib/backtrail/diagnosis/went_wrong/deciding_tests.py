"""Which test settled a call, and which part of it, or which test inside it, settled that."""

import ast
from collections.abc import Iterator

from backtrail.diagnosis.went_wrong.watching.instrumenting import Piece
from backtrail.diagnosis.went_wrong.watching.sites import is_call_of, is_negation, name_called
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall


def deciders(step: WatchedStep) -> list[tuple[ast.expr, bool]]:
    """Return the parts of a test that settled it, each with its own outcome."""

    def was_reached(node: ast.AST) -> bool:
        return any(each in step.pieces for each in ast.walk(node))

    def settle(node: ast.expr, outcome: bool) -> Iterator[tuple[ast.expr, bool]]:
        if isinstance(node, ast.UnaryOp) and is_negation(node) and hasattr(node.operand, "values"):
            yield from settle(node.operand, not outcome)
        elif isinstance(node, ast.BoolOp) and outcome == isinstance(node.op, ast.And):
            for part in node.values:
                yield from settle(part, outcome)
        elif isinstance(node, ast.BoolOp) and all(map(_can_be_seen, node.values)):
            yield from settle([*filter(was_reached, node.values)][-1], outcome)
        else:
            yield node, outcome

    whole = step.site.node, step.value
    return [whole] if step.site.searches else list(settle(*whole))


def _can_be_seen(node: ast.expr) -> bool:
    """Does it leave a note whenever it is worked out?"""
    if isinstance(node, ast.UnaryOp | ast.BoolOp):
        return _can_be_seen(node.operand if isinstance(node, ast.UnaryOp) else node.values[0])
    return isinstance(node, Piece)


def without_not(node: ast.expr, outcome: bool) -> tuple[ast.expr, bool]:
    if isinstance(node, ast.UnaryOp) and is_negation(node):
        return without_not(node.operand, not outcome)
    return node, outcome


def decider(call: WatchedCall) -> WatchedStep | None:
    """Return the test that the call returned, or that led straight to its return."""
    end = call.end
    if not end or not end.site.node or any(child.is_recursive for child in call.children):
        return None
    returned = end.site.node.value
    if call.children and is_call_of(returned, call.children[-1].name):
        return decider(call.children[-1])
    if not (tests := [step for step in call.steps if step.site.kind == "test"]):
        return None
    branch = _branch_taken(tests[-1])
    has_loop = any(isinstance(each, ast.For | ast.While) for each in branch)
    if (end.site.node in branch and not has_loop) or _settles(tests[-1], returned):
        return behind(tests[-1])
    return _flag_setter(end, returned, end.value)


def _settles(test: WatchedStep, returned: ast.expr | None) -> bool:
    """Is the test what is returned, or does it pick a constant to return?"""
    if isinstance(returned, ast.IfExp) and returned.test is test.site.node:
        return isinstance(returned.body if test.value else returned.orelse, ast.Constant)
    if isinstance(returned, ast.IfExp):
        return _settles(test, returned.body) or _settles(test, returned.orelse)
    return returned is test.site.node


def _branch_taken(test: WatchedStep) -> list[ast.stmt]:
    statement = test.site.statement
    if not isinstance(statement, ast.If) or statement.test is not test.site.node:
        return []
    return statement.body if test.value else statement.orelse


def _tests_before(step: WatchedStep) -> list[WatchedStep]:
    """Return those of its own call, the latest first."""
    return [s for s in reversed(step.call.steps) if s.site.kind == "test" and s.index < step.index]


def _flag_setter(step: WatchedStep, flag: ast.expr | None, held: object) -> WatchedStep | None:
    """Return the test that last gave a variable its True or False, in this turn of the loop."""
    for test in _tests_before(step) if isinstance(flag, ast.Name) else ():
        if step.turn and test.index < step.turn.index:
            break
        for statement in [test.site.statement, *_branch_taken(test)]:
            match statement:
                case ast.Assign([ast.Name(name)], value) if name == getattr(flag, "id", ""):
                    is_it = getattr(value, "value", None) is held or value is test.site.node
                    return behind(test) if is_it else None
    return None


def behind(test: WatchedStep) -> WatchedStep:
    """Return the test inside a helper, `all`, `any` or flag that settled this one, or itself."""
    [*others, last] = deciders(test)
    node, outcome = without_not(*last)
    if others:
        return test
    if isinstance(node, ast.Call) and is_call_of(node, "any" if outcome else "all"):
        inner = _tests_before(test)[:1]
        is_it = inner and inner[0].site.node is getattr(node.args[0], "elt", None)
        return behind(inner[0]) if is_it else test
    helpers = [call for call in test.call.children if call.start.index < test.index]
    if isinstance(node, ast.Call) and helpers and name_called(node) == helpers[-1].name:
        return decider(helpers[-1]) or test
    return _flag_setter(test, node, outcome) or test
