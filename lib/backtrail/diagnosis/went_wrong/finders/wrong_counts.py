"""A wrong count or optimum, where nothing tells what the calls should have returned."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import show
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.finders.wrong_memos import is_recall
from backtrail.diagnosis.went_wrong.finders.wrong_tests import is_switchable, retold
from backtrail.diagnosis.went_wrong.gates import named_in
from backtrail.diagnosis.went_wrong.quoting import WIDTH, assignments, at_hand, code
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep, at
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall

MOST_SWITCHES, MOST_OF_A_SORT, WITNESSES = 40, 10, 4


def _counted(runs: Reruns, run: WatchedRun) -> list[WatchedCall]:
    """Return the leaves of the search that end on one line, if the result is their number."""
    ends: dict[Any, list[WatchedCall]] = {}
    for call in run.calls:
        is_leaf = not any(child.name in runs.recursive for child in call.children)
        if call.name in runs.recursive and is_leaf and call.end and call.end.value in (1, None):
            ends.setdefault(call.end.site, []).append(call)
    return next((calls for calls in ends.values() if len(calls) == run.outcome.value), [])


def counted_twice(runs: Reruns) -> WrongStep | None:
    """Return two orders of the same choices, if the count is right without such repeats."""
    result, wanted = runs.first.outcome.value, runs.evidence.case.expected
    if not (type(result) is type(wanted) is int and result > wanted and runs.recursive):
        return None
    trees = [each.tree for each in runs.evidence.definitions]
    loops = (n for t in trees for n in ast.walk(t) if isinstance(n, ast.For | ast.comprehension))
    names = {name for loop in loops for name in names_in(loop.target)}
    choices: dict[WatchedCall, str] = {}

    def without_memo(step: WatchedStep) -> bool:
        frame = step.call.frame
        if step.site.kind == "enter" and frame and frame.f_back and step.call.parent:
            held = [show(value, WIDTH) for k, value in frame.f_back.f_locals.items() if k in names]
            choices[step.call] = held[0] if len(held) == 1 else ""
        return is_recall(step)

    run = runs.rerun(runs.first, Switch(without_memo))
    leaves = _counted(runs, run) if run.outcome.value == result else []
    ways = [[choices[c] for c in leaf.lineage[::-1] if choices.get(c)] for leaf in leaves]
    sets = Counter(tuple(sorted(way)) for way in ways)
    if not ways or len(sets) != wanted:
        return None
    repeated = min((each for each in sets if sets[each] > 1), key=len)
    first, second, *_ = (at for at, way in enumerate(ways) if tuple(sorted(way)) == repeated)
    end: Any = leaves[second].end
    one, other = (", ".join(ways[each]) for each in (first, second))
    say = f"Line {end.site.line} counted the choices {one}, and later {other} as another way."
    say += " If the same choices count once, in any order, the result is right."
    is_as_run = len(run.steps) == len(runs.first.steps)
    return runs.finding(end, say) if is_as_run else WrongStep(say, end.site.place)


def untried_way(runs: Reruns) -> WrongStep | None:
    """Return a test whose other outcome leads to the very result, as it does in other cases."""
    first = runs.first
    is_verdict = first.case.expected is True and not runs.recursive
    if type(first.case.expected) not in (int, float) and not is_verdict:
        return None
    failing = [run for run in runs.others if not run.passed][:WITNESSES]
    if len(failing) < 2 or any(len(_counted(runs, run)) > 2 for run in [first, *failing]):
        return None  # almost any switch can add one to a count, or take one off

    def is_mended(run: WatchedRun, like: WatchedStep) -> bool:
        alike = [s for s in run.steps if s.site is like.site and s.value is like.value]
        return any(runs.rerun(run, at(step)).passed for step in alike[:MOST_OF_A_SORT])

    def opens_a_way(step: WatchedStep) -> bool:
        if not (again := runs.rerun(first, at(step))).passed:
            return False
        calls = again.steps[step.index].call, step.call
        now, before = ({show(child.start.at_hand) for child in c.children} for c in calls)
        return bool(before and now - before) or not runs.recursive

    tried = set()
    # A test that was false and is made true may accept what it should not, and be right by luck.
    steps = [
        s for s in first.steps if (s.site.kind == "leave" or s.value is True) and is_switchable(s)
    ]
    if is_verdict:  # nearly any switch can give True, so only a loop that stopped is tried
        ends = (s for s in first.steps if s.is_refusal and isinstance(s.site.statement, ast.While))
        steps = [step for step in ends if not step.site.is_inner]
    for step in steps[:MOST_SWITCHES]:
        is_filter = step.site.is_inline and not runs.recursive
        if not is_filter and (step.site, step.value) not in tried and opens_a_way(step):
            tried.add((step.site, step.value))
            if 2 * sum(is_mended(run, step) for run in failing) >= len(failing):
                is_exit = step.site.kind == "leave" or is_verdict
                other = "Going on with the loop" if is_exit else "The other way"
                say = f"{other} was never tried from there, and it leads to the right result."
                return runs.finding(step, f"{retold(runs, step)} {say}")
    return None


def _wrong_counts(runs: Reruns, end: WatchedStep) -> Iterator[tuple[str, Any, Any]]:
    """Yield the name, the table and the key of each wrong count in what a `return` gave."""
    returned, wanted = end.site.node.value, runs.evidence.case.expected
    is_several = isinstance(returned, ast.Tuple)
    names, tables = (returned.elts, end.value) if is_several else ([returned], [end.value])
    for name, table in zip(names, tables, strict=False):
        keys: list[Any] = []
        if type(table) is type(wanted) is list and len(table) == len(wanted):
            keys = [key for key, count in enumerate(table) if count != wanted[key]]
        elif type(table) is dict:
            keys = [k for k in named_in(runs.evidence.fault.say) if type(k) is str and k in table]
        if isinstance(name, ast.Name):
            yield from ((name.id, table, key) for key in keys if type(table[key]) is int)


def wrong_tally(runs: Reruns) -> WrongStep | None:
    """Return the last step that added to the first wrong entry in a table of counts, if any did."""
    end = runs.first.calls[0].end
    if not end or not end.site.node or runs.evidence.fault.kind != "value" or not runs.sees_all:
        return None
    for name, table, key in islice(_wrong_counts(runs, end), 1):
        puts = [s for s in runs.first.steps if s.site.kind == "put" and s.holder is table]
        if not all(isinstance(step.site.statement, ast.AugAssign) for step in puts):
            return None
        entry, own = code(f"{name}[{key!r}]"), [step for step in puts if step.key == key]
        ended = f"line {end.site.line} returned it as {table[key]}"
        if not own and not table[key]:
            return runs.finding(end, f"No line ever added to {entry}, and {ended}.")
        is_one_line = len({step.site for step in own}) == 1
        if values := is_one_line and assignments(at_hand(*runs.close_up(own[-1]))):
            times = "once," if len(own) == 1 else f"{len(own)} times, the last"
            say = f"Line {own[-1].site.line} added to {entry} {times} with {values}. Then {ended}."
            return runs.finding(own[-1], say)
    return None
