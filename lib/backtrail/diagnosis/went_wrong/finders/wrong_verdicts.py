"""How a wrong True, False or None was come to, where no recursion stands in between."""

import ast
import inspect

from backtrail.core.contracts import Table
from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers.named_answers import BUILT, lost_answer_of
from backtrail.diagnosis.went_wrong.deciding_tests import decider, deciders
from backtrail.diagnosis.went_wrong.gates import gates, last_look, passed
from backtrail.diagnosis.went_wrong.quoting import WIDTH, assignments, told
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.sites import is_call_of
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep, at

MOST_TESTS = 8


def is_wrongly_accepted(runs: Reruns) -> bool:
    run = runs.first
    is_wrongly_true = run.outcome.value is True and run.case.expected is False
    return is_wrongly_true and not any(call.is_recursive for call in run.calls)


def let_through(runs: Reruns) -> WrongStep | None:
    """Return the tests that could have refused what was wrongly accepted."""
    run, end = runs.first, runs.first.calls[0].end
    is_refusable = run.case.raises or (
        run.case.expected is None and isinstance(run.task.contract, Table)
    )
    if not end or runs.recursive or not (is_wrongly_accepted(runs) or is_refusable):
        return None
    tests = gates(runs, run.steps, lambda again: again.passed) or last_look(runs)
    left = _leftovers(runs, end)
    # "`all(...)` was true", where that is what it returned, only repeats the result.
    if not left and all(_is_summary(t) and t.site.statement is end.site.statement for t in tests):
        return None
    if not left and end.value is True and end.site.line > tests[-1].site.line:
        left = f"Line {end.site.line} returned True."
    say = ["No test turned this input down.", passed(runs, tests), left]
    return runs.finding(tests[-1] if tests else end, " ".join(each for each in say if each))


def wrong_branch(runs: Reruns) -> WrongStep | None:
    """Return a test outside any loop whose other outcome gives a result that is not mere luck."""
    run = runs.first
    if not isinstance(run.outcome.value, BUILT) or runs.recursive:
        return None
    own = [
        s for s in run.calls[0].steps if not s.site.loop and isinstance(s.site.statement, ast.If)
    ]
    for test in gates(runs, own, lambda again: again.passed)[:1]:
        say = f"{told(*runs.close_up(test))}. Its other branch gives the right result."
        return runs.finding(test, say)
    return None


def gave_up(runs: Reruns) -> WrongStep | None:
    """Return the first test whose other outcome turns a None into an answer that passes."""
    run = runs.first
    if run.outcome.value is not None or runs.recursive or lost_answer_of(runs.evidence)[0]:
        return None
    for test in [s for s in run.steps if s.site.kind == "test" and s.pieces][:MOST_TESTS]:
        again = runs.rerun(run, at(test))
        if again.passed and isinstance(again.outcome.value, BUILT):
            say = "Had it gone the other way there, the result would have been right."
            return runs.finding(test, f"{told(*runs.close_up(test))}. {say}")
    return None


def short_run(runs: Reruns) -> WrongStep | None:
    """Return all that a run did, where that was next to nothing."""
    run = runs.first
    tests = [s for s in run.steps if s.site.kind == "test" and not s.site.searches]
    ends = [s for s in run.steps if s.site.kind == "end" and not s.value and not s.site.is_inline]
    last = next((s for s in run.steps if s.site.kind == "return"), None)
    is_busy = any(s.site.kind == "put" and s.call.frame and not s.site.is_inline for s in run.steps)
    if not last or is_busy or len(run.calls) > 2 or run.outcome.value or not runs.sees_all:
        return None
    if not (steps := tests or ends[:1]) or len(steps) > 2 or last.index < steps[-1].index:
        return None
    then = f"line {last.site.line} returned {show(run.outcome.value, WIDTH)}"
    if last.call.frame and last.call.frame.f_code.co_flags & inspect.CO_GENERATOR:
        ender = f"line {last.site.line}" if last.site.node else f"the end of `{last.call.name}`"
        then = f"the generator had yielded nothing when it came to {ender}"
    elif not last.site.node:
        then = f"`{last.call.name}` came to its end, with no `return`"
    elif show(last.value) != show(run.outcome.value):
        return None
    if not tests:
        return runs.finding(
            steps[0], f"The loop on line {steps[0].site.line} had no turns, and {then}."
        )
    return runs.finding(tests[-1], f"{passed(runs, tests)} It made no other test, and {then}.")


def deciding_test(runs: Reruns) -> WrongStep | None:
    """Return the test that ended the run early, or whose outcome is the result."""
    run, top = runs.first, runs.first.calls[0]
    result = run.outcome.value
    is_verdict = result is None or isinstance(result, bool)
    if run.outcome.ending != "returned" or not top.end or not is_verdict:
        return None
    last = run.steps[-1]
    if top.end.value is not result:  # it built tests, and the checker has asked them
        is_refusal = result is False and last.index > top.end.index and last.value is False
        tests = [step for step in run.steps[-2:] if step.site.kind == "test" and is_refusal]
        return runs.finding(tests[-1], f"{told(*runs.close_up(tests[-1]))}.") if tests else None
    test = decider(top)
    if not test or _is_summary(test) or any(call.is_recursive for call in run.calls):
        return None
    if run.outcome.changed is not None or runs.evidence.task.contract.in_place:
        return None  # the fault may lie in what it left behind
    if _reads_reworked_input(test) and not runs.rerun(run, at(test)).passed:
        return None  # the result was lost before it
    return runs.finding(test, f"{told(*runs.close_up(test))}. So it returned {result}.")


def _reads_reworked_input(test: WatchedStep) -> bool:
    """Does it read a parameter that earlier lines have given another value?"""
    given, now = test.call.start.named, test.named
    return any(now.get(n) is not given[n] for n in names_in(test.site.node) if n in given)


def _is_summary(test: WatchedStep) -> bool:
    """Does it only say that many other tests found nothing?"""
    return all(
        isinstance(node, ast.Call) and is_call_of(node, "all", "any") for node, _ in deciders(test)
    )


def _leftovers(runs: Reruns, end: WatchedStep) -> str:
    """Return a sentence on the collections that the function's loops had built up by its end."""
    body = end.call.start.site.node.body
    made = {name for s in body if isinstance(s, ast.Assign) for name in names_in(s, ast.Store)}
    first_loop = next((s for s in end.call.steps if s.site.loop and s.site.kind != "turn"), end)
    start, seen = (each.variables for each in runs.close_up(first_loop, end))
    grown = {k: v for k, v in seen.items() if k in made & start.keys() and start[k] != v}
    held = assignments({k: v for k, v in grown.items() if v and isinstance(v, list | set | dict)})
    return f"Line {end.site.line} returned True, with {held}." if held and end.value is True else ""
