"""How a wrong True, False, None or choice was come to, where no recursion stands in between."""

import ast

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.wrong_values.instrumenting import is_call_of
from backtrail.diagnosis.wrong_values.watched_runs import Workbench
from backtrail.diagnosis.wrong_values.watched_steps import WatchedCall, WatchedStep
from backtrail.diagnosis.wrong_values.wording import (
    WIDTH,
    assignments,
    deciders,
    told,
    with_values,
)


def decider(call: WatchedCall) -> WatchedStep | None:
    """Return the test that the call returned, or that led straight to its return."""
    end = call.end
    if not end or not end.site.node or any(child.is_recursive for child in call.children):
        return None
    if call.children and is_call_of(end.site.node.value, call.children[-1].name):
        return decider(call.children[-1])
    if not (tests := [step for step in call.steps if step.site.kind == "test"]):
        return None
    statement = tests[-1].site.statement
    branch = (statement.body if tests[-1].value else statement.orelse) if _is_if(tests[-1]) else []
    is_guard = end.site.node in branch and not any(
        isinstance(s, ast.For | ast.While) for s in branch
    )
    if is_guard or _settles(tests[-1], end.site.node.value):
        return _behind(tests[-1], tests)
    return _flag_setter(tests, end)


def _settles(test: WatchedStep, returned: ast.expr | None) -> bool:
    """Is the test what is returned, or does it pick a constant to return?"""
    if isinstance(returned, ast.IfExp) and returned.test is test.site.node:
        return isinstance(returned.body if test.value else returned.orelse, ast.Constant)
    if isinstance(returned, ast.IfExp):
        return _settles(test, returned.body) or _settles(test, returned.orelse)
    return returned is test.site.node


def _is_if(test: WatchedStep) -> bool:
    return isinstance(test.site.statement, ast.If) and test.site.statement.test is test.site.node


def _flag_setter(tests: list[WatchedStep], end: WatchedStep) -> WatchedStep | None:
    """Return the last test on which the variable that is returned was set to that result."""
    for test in reversed(tests):
        if _is_if(test):
            branch = test.site.statement
            for statement in branch.body if test.value else branch.orelse:
                match statement, end.site.node.value:
                    case ast.Assign([ast.Name(flag)], ast.Constant(value)), ast.Name(returned):
                        if flag == returned:
                            return test if value is end.value else None
    return None


def _behind(test: WatchedStep, tests: list[WatchedStep]) -> WatchedStep:
    """Return the test inside a helper, `all` or `any` that settled this one, or else itself."""
    [*_, (node, outcome)] = parts = deciders(test)
    if len(parts) > 1 or not isinstance(node, ast.Call):
        return test
    if is_call_of(node, "any" if outcome else "all"):
        inner = [s for s in tests if s.index < test.index][-1:]
        is_it = inner and inner[0].site.node is getattr(node.args[0], "elt", None)
        return _behind(inner[0], tests) if is_it else test
    helpers = [call for call in test.call.children if call.start.index < test.index]
    return (helpers and is_call_of(node, helpers[-1].name) and decider(helpers[-1])) or test


def deciding_test(bench: Workbench) -> WrongStep | None:
    """Return the test that ended the run early, or whose outcome is the result."""
    run, top = bench.first, bench.first.calls[0]
    result = run.outcome.value
    is_verdict = result is None or isinstance(result, bool)
    if run.outcome.ending != "returned" or not top.end or not is_verdict:
        return None
    last = run.steps[-1]
    if top.end.value is not result:  # it built tests, and the checker has asked them
        is_refusal = result is False and last.index > top.end.index and last.value is False
        tests = [step for step in run.steps[-2:] if step.site.kind == "test" and is_refusal]
        return bench.finding(tests[-1], f"{told(*bench.close_up(tests[-1]))}.") if tests else None
    test = decider(top)
    if not test or _is_summary(test) or any(call.is_recursive for call in run.calls):
        return None
    if run.outcome.changed is not None or bench.evidence.task.contract.in_place:
        return None  # the fault may lie in what it left behind
    return bench.finding(test, f"{told(*bench.close_up(test))}. So it returned {result}.")


def _is_summary(test: WatchedStep) -> bool:
    """Does it only say that many other tests found nothing?"""
    return all(
        isinstance(node, ast.Call) and is_call_of(node, "all", "any") for node, _ in deciders(test)
    )


def leftovers(bench: Workbench) -> WrongStep | None:
    """Return what a loop had built up when it ran out, and the function returned regardless."""
    run, top = bench.first, bench.first.calls[0]
    if not top.end or not isinstance(top.end.value, bool) or len(run.calls) > 1:
        return None
    end, body = top.end, top.start.site.node.body
    if end.site.node is not body[-1] or not isinstance(end.site.node.value, ast.Constant):
        return None
    before = {name for s in body if isinstance(s, ast.Assign) for name in names_in(s, ast.Store)}
    start, seen = bench.close_up(top.steps[min(1, len(top.steps) - 1)], end)
    changed = {
        k: v for k, v in seen.variables.items() if k in before and start.variables.get(k) != v
    }
    if len(changed) > 2 or not assignments(changed) or bench.evidence.task.contract.in_place:
        return None
    say = f"It came to the end, and line {end.site.line} returned {end.value}"
    return bench.finding(end, f"{say}{with_values(changed)}.")


def wrong_ranking(bench: Workbench) -> WrongStep | None:
    """Return the `min`, `max` or `sorted` that gave the result, with a right one to be had."""
    run = bench.first
    top, result = run.calls[0], run.outcome.value
    choices = [s for s in top.steps if s.site.kind == "choose" and s.value == result][-1:]
    if not choices or all(each.arg != "key" for each in choices[0].site.node.keywords):
        return None
    [seen] = bench.close_up(choices[0])
    ranks = list(seen.pieces.values())

    line, called = seen.site.line, seen.key
    if called == "sorted":
        wanted = run.case.expected
        if not isinstance(wanted, list) or sorted(map(show, wanted)) != sorted(map(show, result)):
            return None
        pairs = [f"{show(rank, WIDTH)} for {show(item, WIDTH)}" for item, rank in ranks]
        say = f"Line {line} sorted by these keys: {', '.join(pairs)}."
        return bench.finding(choices[0], say) if len(pairs) <= 6 else None
    taken = next(rank for item, rank in ranks if item == result)
    for item, rank in ranks:
        if bench.is_right(item):
            say = (
                f"Line {line} ranked {show(result, WIDTH)} as {show(taken, WIDTH)}, and "
                f"{show(item, WIDTH)} as {show(rank, WIDTH)}. So `{called}` took "
                f"{show(result, WIDTH)}, though {show(item, WIDTH)} is right."
            )
            return bench.finding(choices[0], say)
    return None
