"""The call whose result is wrong even if those below it are right: algorithmic debugging."""

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.following.wording import listed
from backtrail.diagnosis.wrong_values.oracles import Oracle, Route, calibrated_oracle
from backtrail.diagnosis.wrong_values.switched_tests import retold, switched_test
from backtrail.diagnosis.wrong_values.verdicts import decider, wrong_ranking
from backtrail.diagnosis.wrong_values.watched_runs import Workbench, at
from backtrail.diagnosis.wrong_values.watched_steps import WatchedCall, WatchedStep
from backtrail.diagnosis.wrong_values.wording import WIDTH, assignments, at_hand

MOST_CHILDREN, MOST_NAMED = 9, 3


def wrong_call(bench: Workbench) -> WrongStep | None:
    if not (calibrated := calibrated_oracle(bench)):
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
        route = oracle.routes[call]
    if bench.left < 0 or (call and oracle.is_right(call)):
        return None
    return _finding(bench, oracle, call) if call else _misused(bench, oracle, below(()))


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


def _rightly(bench: Workbench, oracle: Oracle, calls: list[WatchedCall]) -> str:
    """Return "1 on 'XO.' and 0 on 'X.O'" for a few calls, if all of them were right."""
    if not all(call in oracle.routes and call.end and oracle.is_right(call) for call in calls):
        return ""
    steps = [step for call in calls[:MOST_NAMED] for step in (call.start, call.end) if step]
    seen = bench.close_up(*steps)
    trios = zip(calls, seen[::2], seen[1::2], strict=False)
    results = [f"{show(end.value)} {_named(oracle, c, start)}".strip() for c, start, end in trios]
    results += ["so on"] * (len(calls) > MOST_NAMED)
    return ", then ".join(results) if any(" and " in each for each in results) else listed(results)


def _misused(bench: Workbench, oracle: Oracle, calls: list[WatchedCall]) -> WrongStep | None:
    """Return the step of the first function that made a wrong result of right ones."""
    top = bench.first.calls[0]
    made = [child for child in top.children if child.name in bench.recursive]
    if len(made) != len(calls) or len(calls) < 2 or not top.end:
        return None
    if not (results := _rightly(bench, oracle, calls)):
        return None
    made_of = f"From those, line {top.end.site.line} returned {show(bench.first.outcome.value)}."
    found = wrong_ranking(bench) or bench.finding(top.end, made_of)
    return found._replace(say=f"`{calls[0].name}` rightly gave {results}. {found.say}")


def _finding(bench: Workbench, oracle: Oracle, call: WatchedCall) -> WrongStep | None:
    same = bench.first.steps[call.start.index].call
    if not same.end or same.start.site is not call.start.site:
        return None
    start, end = bench.close_up(same.start, same.end)
    worth, clause = oracle.truth(call)
    if not (named := _named(oracle, call, start)):
        return None
    say = f"`{call.name}` returned {show(end.value, WIDTH)} {named}, but {clause}"
    if not oracle.scoring.by_sign and oracle.wanted(call) != worth:
        say += f", which your code would write as {oracle.wanted(call)}"
    children = [child for child in call.children if child.name in bench.recursive]
    recalls = (s for s in bench.first.steps if s.call.parent is same and not s.call.frame)
    if any(step.site.kind == "lookup" for step in recalls):
        children = []  # not all of them ran
    if children and (results := _rightly(bench, oracle, children)):
        gave = "rightly gave" if oracle.is_sure else "gave"
        say += f". Its own {'calls' if children[1:] else 'call'} {gave} {results}"
    elif strays := [child for child in children if child not in oracle.routes]:
        if values := _named(oracle, strays[0], *bench.close_up(strays[0].start)):
            say += f". It went on to a call {values}"
    found = _reason(bench, same, oracle.scoring.by_sign)
    found = found or bench.finding(same.end, f"Line {end.site.line} returned that.")
    return found._replace(say=f"{say}. {found.say}")


def _reason(bench: Workbench, call: WatchedCall, is_game: bool) -> WrongStep | None:
    """Return the step in a wrong call that cut it short, or that gave it its result."""
    helpers = [child for child in call.children if child.name not in bench.recursive]
    steps = sorted((s for each in [call, *helpers] for s in each.steps), key=lambda s: s.index)
    # With so few moves to choose from, a switch is too often right by luck.
    if not is_game and (found := switched_test(bench, steps)):
        return found
    result = call.end and call.end.value
    exits = [s for s in call.steps if s.site.kind == "leave"]
    exits = [s for s in exits[-1:] if bench.rerun(bench.first, at(s)).passed]
    choices = [s for s in call.steps if s.site.kind == "choose" and s.value == result]
    choices = [step for step in choices if len({show(each) for each in step.pieces.values()}) > 1]
    step = next(filter(None, [*exits, decider(call), *choices]), None)
    return bench.finding(step, retold(bench, step)) if step else None
