"""A memo that gives back what it should not, or never gives back what it holds."""

import ast
from collections.abc import Iterator
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.mistakes import WrongStep
from backtrail.core.values import comparable, show
from backtrail.diagnosis.persistent_variables import stores_of
from backtrail.diagnosis.went_wrong.quoting import WIDTH, assignments, at_hand, told, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import CodeSite
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall
from backtrail.running.reachable import cell_value, own_functions
from backtrail.tracing.value_copies import Copier

MOST_RECALLS, MOST_EXHIBITS, LONGEST_CALL = 25, 8, 90


def is_recall(step: WatchedStep) -> bool:
    """Does it find what another call stored, and left behind?"""
    storer = step.source and step.source.call
    return bool(storer and storer is not step.call and storer.end and storer.end.index < step.index)


def _memo_of(put: WatchedStep) -> tuple[Any, str]:
    """Return what the stores into one memo have in common, in any run."""
    return put.site.owner.tree, _name(put)


def _name(step: WatchedStep) -> str:
    node = step.site.node
    return f"`{step.site.spell()}`" if step.call.frame else f"the cache of `{node.name}`"


def wrong_memo(runs: Reruns) -> WrongStep | None:
    """Return the reuse of an entry, where the input comes out right if nothing is reused."""
    evidence = runs.evidence
    written = {ast.unparse(site.node).rpartition(".")[2] for site in _stores(runs.sites)}
    lasting = [store.get() for store in stores_of(evidence.fn) if store.name in written]
    for function in own_functions(evidence.fn):  # such as the wrapper of a decorator
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        lasting += [cell_value(cell) for name, cell in cells if name in written]
    runs.emptied = [each for each in lasting if isinstance(each, dict | set)]
    try:
        run = runs.run(evidence.case) if runs.emptied else runs.first
        if run.passed and (runs.emptied or runs.caches or hasattr(evidence.fn, "cache_clear")):
            runs.history = evidence.earlier
            run = runs.run(evidence.case, steps=runs.left // 5)
        if not run.finished or run.passed or run.outcome.value != evidence.first.value:
            return None
        return next(_findings(runs, run), None)
    finally:
        runs.emptied, runs.history = [], ()


def _stores(sites: list[CodeSite]) -> Iterator[CodeSite]:
    return (site for site in sites if site.kind == "put")


def _findings(runs: Reruns, run: WatchedRun) -> Iterator[WrongStep]:
    recalls = [step for step in run.steps[run.starts[-1] :] if is_recall(step)]
    for memo in dict.fromkeys(_memo_of(step.source) for step in recalls if step.source):

        def is_one(step: WatchedStep, memo: Any = memo) -> bool:
            return is_recall(step) and step.source is not None and _memo_of(step.source) == memo

        without = runs.run(run.case, Switch(is_one), steps=runs.left // 3)
        is_changed = without.finished and without.outcome[:3] != run.outcome[:3]
        retried = () if runs.history else runs.retried(Switch(is_one), passed=True)
        if is_changed and all(each.passed or not each.finished for each in retried):
            firsts = {(step.call, step.source): step for step in reversed(recalls) if is_one(step)}
            for recall in sorted(firsts.values(), key=lambda step: step.index)[:MOST_RECALLS]:

                def afresh(step: WatchedStep, recall: WatchedStep = recall) -> bool:
                    within = (call.start.index for call in step.call.lineage)
                    is_later = step.index >= recall.index
                    return is_later and is_one(step) and recall.call.start.index in within

                if found := _finding(runs, run, recall, Switch(afresh), without.passed):
                    yield found


def _finding(
    runs: Reruns, run: WatchedRun, recall: WatchedStep, afresh: Switch, mends: bool
) -> WrongStep | None:
    again, source, end = runs.rerun(run, afresh), recall.source, recall.call.end
    if not (again.finished and source and end) or again.outcome.error:
        return None
    fresh_end = again.steps[recall.call.start.index].call.end
    is_alike = not fresh_end or recall.call.children or fresh_end.value == end.value
    if is_alike and again.outcome[:3] == run.outcome[:3]:
        return None
    stored, used, put, found, gave = runs.close_up(
        source.call.start, recall.call.start, source, recall, end
    )
    fresh = runs.close_up(fresh_end, switch=afresh)[0].value if fresh_end else None
    differs = fresh_end and fresh != gave.value and not recall.call.children
    if not (mends or (differs and isinstance(recall.holder, dict))):
        return None
    name, line = _name(recall), recall.site.line
    key = Copier().copy(recall.key if recall.call.frame or recall.key[1:] else recall.key[0])
    say = f"Line {line} found {show(key, WIDTH)} in {name}."
    if isinstance(recall.holder, list) or (
        type(recall.holder) is dict and _is_mark(source, recall)
    ):
        say = f"Line {line} found {show(found.value, WIDTH)} in {name[:-1]}[{key!r}]`"
        say += f"{with_values(at_hand(found))}."
    then, now = _differences(stored, used, put, found)
    if _is_mark(source, recall):
        say += f" Line {source.site.line} had put it there{with_values(at_hand(put))}, in a call"
        say += " that has ended. Without such leftovers, the result is right."
        return runs.finding(recall, say) if mends else None
    if isinstance(recall.value, Iterator):
        say += " What is stored there is a generator, which gives its items only once."
    elif put.value != found.value:
        say += f" It was stored as {show(put.value, WIDTH)}, and has been changed since"
        say += f" to {show(found.value, WIDTH)}."
    elif earlier := _earlier_call(runs, run, source):
        say += f" It was stored during an earlier call, {earlier}."
    elif then and now:
        say += f" It was stored for {then}, and is reused for {now}."
    else:
        say += f" Line {source.site.line} had stored it, in a call that has ended."
    if differs:
        say += f" With it, the call returned {show(gave.value, WIDTH)};"
        say += f" worked out afresh, it returns {show(fresh, WIDTH)}."
    else:
        say += f" If nothing is reused from {name}, the result is right."
    return runs.finding(recall, say)


def _is_mark(put: WatchedStep, recall: WatchedStep) -> bool:
    """Is it a choice that was never taken back, rather than a result that was remembered?"""
    if isinstance(put.holder, list) or recall.site.is_inline:
        is_before_search = any(child.start.index > put.index for child in put.call.children)
        return is_before_search or put.call.start.site is not recall.call.start.site
    return put.call.start.site is not recall.call.start.site and not recall.call.is_recursive


def _earlier_call(runs: Reruns, run: WatchedRun, source: WatchedStep) -> str:
    """Return the check's earlier call that stored an entry, if it was not the reported one."""
    at = sum(start <= source.index for start in run.starts) - 1
    if at >= len(runs.history):
        return ""
    task = runs.evidence.task
    call = task.contract.spell(task.name, runs.history[at].args)
    return f"`{call}`" if len(call) <= LONGEST_CALL and "\n" not in call else "on another input"


def _differences(*steps: WatchedStep) -> tuple[str, str]:
    """Return what differed between the call that stored an entry and the one that reused it."""
    stored, used, put, found = steps
    then, now = stored.variables, used.variables
    names = [name for name in then if name in now and then[name] != now[name]]
    memos = {_name(step).strip("`").partition("[")[0] for step in (put, found)}
    names = [name for name in names if name not in memos]
    own = [name for name in names if name in used.site.names]
    shown = [n for n in own or names if assignments({n: then[n]}) and assignments({n: now[n]})]
    return assignments({n: then[n] for n in shown}), assignments({n: now[n] for n in shown})


def unused_memo(runs: Reruns) -> WrongStep | None:
    """Return, from a small input, a call that searched again although its result was stored."""
    cases = runs.evidence.earlier
    for case in cases[len(cases) // 3 :: len(cases) // MOST_EXHIBITS + 1]:
        seen: dict[Any, WatchedStep] = {}
        states: dict[WatchedCall, Any] = {}

        def note(step: WatchedStep, states: dict[WatchedCall, Any] = states) -> bool:
            if step.site.kind == "enter":
                named = step.named.items()
                states[step.call] = {k: Copier().copy(v) for k, v in named if type(v) is not dict}
            return False

        for call in runs.run(case, Switch(note), steps=3000).calls:
            if (put := _last_store(call)) and call.end:
                memo = put.site.spell()
                state = {k: v for k, v in states[call].items() if k != memo}
                first = seen.setdefault((put.site, comparable(state), show(call.end.value)), put)
                if first.index < call.start.index:
                    return _worked_out_again(runs, case, first, put, state)
    return None


def _last_store(call: WatchedCall) -> WatchedStep | None:
    """Return the one store that a recursive call makes, once its search is over."""
    below = [child for child in call.children if child.is_recursive]
    puts = [s for s in call.steps if s.site.kind == "put" and isinstance(s.holder, dict | set)]
    if below and len(puts) == 1 and puts[0].index > below[-1].start.index:
        is_undo = any(s.site.kind == "take" and s.holder is puts[0].holder for s in call.steps)
        return None if is_undo else puts[0]
    return None


def _worked_out_again(
    runs: Reruns, case: Case, first: WatchedStep, second: WatchedStep, state: dict[str, Any]
) -> WrongStep | None:
    task, name, call = runs.evidence.task, _name(second), second.call
    given = call.lineage[-1].start.at_hand
    own = assignments({k: v for k, v in state.items() if not (v in given and isinstance(v, list))})
    spelt = task.contract.spell(task.name, case.args)
    where = f"In `{spelt}`" if len(spelt) <= LONGEST_CALL else "On one of the small inputs"
    if not own or first.key != second.key:
        return None
    say = (
        f"{where}, line {first.site.line} stored {show(Copier().copy(first.key), WIDTH)} in {name} "
        f"for {own}. Later that was worked out all over again"
    )
    if first.holder is not second.holder:
        return WrongStep(f"{say}, by a call that had a different {name}.", first.site.place)
    lookup = next((s for s in call.steps if s.source is first), None)
    after = call.steps[call.steps.index(lookup) :] if lookup else []
    test = next((s for s in after if s.site.kind == "test"), None)
    if not test or test.index > call.children[0].start.index:
        return WrongStep(f"{say}.", first.site.place)
    test = runs.run(case, close_ups={test.index}).steps[test.index]
    return WrongStep(f"{say}. {told(test)}.", test.site.place)
