"""The call whose result is wrong even if those below it are right: algorithmic debugging."""

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.went_wrong.deciding_tests import decider
from backtrail.diagnosis.went_wrong.finders.wrong_picks import wrong_ranking
from backtrail.diagnosis.went_wrong.finders.wrong_tests import retold, switched_test
from backtrail.diagnosis.went_wrong.oracles import Oracle, Route, calibrated_oracle
from backtrail.diagnosis.went_wrong.quoting import WIDTH, assignments, at_hand, listed
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep, at
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall

MOST_CHILDREN, MOST_NAMED = 9, 3


def wrong_call(runs: Reruns) -> WrongStep | None:
    if not (calibrated := calibrated_oracle(runs)):
        return None
    oracle, run = calibrated

    def below(route: Route) -> list[WatchedCall]:
        return [
            c for c in run.calls if c.end and c in oracle.routes and oracle.routes[c][:-1] == route
        ]

    # Where the first call hands back a move with its score, a better score would not mend it.
    call = below(())[0] if len(below(())) == 1 and oracle.scoring.slot is not None else None
    route: Route = oracle.routes[call] if call else ()
    while oracle.passes_trusting(route, len(route) + 1):
        wrong = [child for child in below(route) if not oracle.is_right(child)][:MOST_CHILDREN]
        matter = (c for c in wrong if not oracle.passes_trusting(oracle.routes[c], len(route) + 1))
        if not (call := next(matter, None)):
            return None
        if oracle.is_bound(call):
            return _taken_for_exact(runs, oracle, call)
        route = oracle.routes[call]
    if runs.left < 0 or (call and oracle.is_right(call)):
        return None
    return _finding(runs, oracle, call) if call else _misused(runs, oracle, below(()))


def _named(oracle: Oracle, call: WatchedCall, start: WatchedStep) -> str:
    """Return "on 'XO.'" or "with `i = 2`", given a close-up of the call's start."""
    spelling, key = oracle.routes[call][-1] if call in oracle.routes else ("", None)
    if spelling == "one" and isinstance(key, str):
        return f"on {show(key)}"
    if not call.parent:
        return "on this input"
    if values := assignments(at_hand(start)):
        return f"with {values}"
    return f"on {show(key, WIDTH)}" if spelling == "one" else ""


def _results(
    runs: Reruns, oracle: Oracle, calls: list[WatchedCall], with_truth: bool = False
) -> str:
    """Return "1 on 'XO.' and 0 on 'X.O'" for a few calls, if none of them seems wrong.

    They are not called right: whose side a score is for is only inferred.
    """
    if not all(call in oracle.routes and call.end and oracle.is_right(call) for call in calls):
        return ""
    steps = [step for call in calls[:MOST_NAMED] for step in (call.start, call.end) if step]
    seen, results = runs.close_up(*steps), []
    for call, start, end in zip(calls, seen[::2], seen[1::2], strict=False):
        truth = f" ({oracle.truth(call)[1]})" if with_truth else ""
        results.append(f"{show(end.value)} {_named(oracle, call, start)}".strip() + truth)
    results += ["so on"] * (len(calls) > MOST_NAMED)
    return ", then ".join(results) if any(" and " in each for each in results) else listed(results)


def _taken_for_exact(runs: Reruns, oracle: Oracle, call: WatchedCall) -> WrongStep | None:
    """Return the caller's step: it gave the wrong bounds, or used a bound as if it were a value."""
    same = runs.first.steps[call.start.index].call
    if runs.left < 0 or not (same.end and (caller := same.start.before)):
        return None
    start, end = runs.close_up(same.start, same.end)
    window = [pair for pair in start.named.items() if type(pair[1]) in (int, float)][-2:]
    say = (
        f"Line {caller.site.line} called `{call.name}` {_named(oracle, call, start)}, with "
        f"{assignments(dict(window))}. With those, the {show(end.value, WIDTH)} that came back is "
        f"only a bound: {oracle.truth(call)[1]}. The result needed the exact value."
    )
    return runs.finding(caller, say)


def _misused(runs: Reruns, oracle: Oracle, calls: list[WatchedCall]) -> WrongStep | None:
    """Return the step of the first function that made a wrong result of right ones."""
    top = runs.first.calls[0]
    made = [child for child in top.children if child.name in runs.recursive]
    if len(made) != len(calls) or len(calls) < 2 or not top.end:
        return None
    if not (results := _results(runs, oracle, calls, with_truth=True)):
        return None
    made_of = f"From those, line {top.end.site.line} returned {show(runs.first.outcome.value)}."
    found = wrong_ranking(runs) or runs.finding(top.end, made_of)
    return found._replace(say=f"`{calls[0].name}` gave {results}. {found.say}")


def _finding(runs: Reruns, oracle: Oracle, call: WatchedCall) -> WrongStep | None:
    same = runs.first.steps[call.start.index].call
    if not same.end or same.start.site is not call.start.site:
        return None
    start, end = runs.close_up(same.start, same.end)
    worth, clause = oracle.truth(call)
    if not (named := _named(oracle, call, start)):
        return None
    is_leaf = not any(child.name in runs.recursive for child in call.children)
    if oracle.scoring.by_sign and is_leaf and worth and oracle.score(call):
        return None  # either sign may stand for a win, so the fault may be in any caller
    say = f"`{call.name}` returned {show(end.value, WIDTH)} {named}, but {clause}"
    if not oracle.scoring.by_sign and oracle.wanted(call) != worth:
        say += f", which your code would write as {oracle.wanted(call)}"
    children = [child for child in call.children if child.name in runs.recursive]
    recalls = (s for s in runs.first.steps if s.call.parent is same and not s.call.frame)
    all_ran = all(step.site.kind != "lookup" for step in recalls)
    doubtful = [c for c in children if c not in oracle.routes or not oracle.is_right(c)]
    shown = None
    if results := _results(runs, oracle, children) if children and all_ran else "":
        say += f". Its own {'calls' if children[1:] else 'call'} gave {results}"
    elif doubtful and (inner := doubtful[0].end) and inner.site.node:
        first, last = runs.close_up(doubtful[0].start, inner)
        if values := _named(oracle, doubtful[0], first):
            say += f". It went on to a call {values}, where line {last.site.line} returned "
            say, shown = say + show(last.value, WIDTH), runs.first.steps[inner.index]
    if found := _reason(runs, same, oracle.scoring.by_sign):
        return found._replace(say=f"{say}. {found.say}")
    if shown:  # the fault may lie below, so this call's own line is not named
        return runs.finding(shown, f"{say}.")
    if doubtful or not (call.parent or results):  # of the first call, the report says as much
        return None
    return runs.finding(same.end, f"{say}. Line {end.site.line} returned that result.")


def _reason(runs: Reruns, call: WatchedCall, is_game: bool) -> WrongStep | None:
    """Return the step in a wrong call that cut it short, or that gave it its result."""
    helpers = [child for child in call.children if child.name not in runs.recursive]
    steps = sorted((s for each in [call, *helpers] for s in each.steps), key=lambda s: s.index)
    # With so few moves to choose from, a switch is too often right by luck.
    if not is_game and (found := switched_test(runs, steps)):
        return found
    result = call.end and call.end.value
    exits = [s for s in call.steps if s.site.kind == "leave"]
    exits = [s for s in exits[-1:] if runs.rerun(runs.first, at(s)).passed]
    choices = [s for s in call.steps if s.site.kind == "choose" and s.value == result]
    choices = [step for step in choices if len({show(each) for each in step.pieces.values()}) > 1]
    step = next(filter(None, [*exits, decider(call), *choices]), None)
    return runs.finding(step, retold(runs, step)) if step else None
