"""Follow one item that a list, set or dictionary lacks, or should not hold, through the run."""

import ast
from collections.abc import Hashable
from typing import Any

from backtrail.core.contracts import Search, Table
from backtrail.core.mistakes import WrongStep
from backtrail.core.values import comparable, show
from backtrail.diagnosis.went_wrong.gates import things_at
from backtrail.diagnosis.went_wrong.quoting import WIDTH, at_hand, code, short, told, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import ABSENT, WatchedStep, at
from backtrail.tracing.variables import Variables

MOST_ITEMS, MOST_SWITCHES = 3, 12
_COLLECTIONS = (list, tuple, set, frozenset)

Item = tuple[Hashable, Any]
"""The key under which it stands, or ABSENT at the top, and the item itself."""


def _items(value: Any) -> dict[Hashable, Item]:
    if isinstance(value, dict):
        pairs = [
            (key, item)
            for key, entry in value.items()
            for item in (entry if isinstance(entry, _COLLECTIONS) else [entry])
        ]
    else:
        pairs = [(ABSENT, item) for item in value] if isinstance(value, _COLLECTIONS) else []
    return {comparable(pair): pair for pair in sorted(pairs, key=show)}


def _by_key(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    return dict(enumerate(value)) if type(value) is list else {}


def _is_a_bag(value: Any) -> bool:
    """Is an item told by what it is, and not by where it stands?"""
    return isinstance(value, dict | set)


def wrong_entry(runs: Reruns) -> WrongStep | None:
    run, wanted = runs.first, runs.evidence.case.expected
    result = run.outcome.value
    is_alike = isinstance(result, dict) == isinstance(wanted, dict)
    if not (_is_a_bag(wanted) and isinstance(result, (dict, *_COLLECTIONS)) and is_alike):
        return None
    if isinstance(runs.evidence.task.contract, Search) or any(c.is_recursive for c in run.calls):
        return None  # a search takes its items back
    passing = [each for each in runs.others if each.passed]
    if any(
        _items(each.outcome.value).keys() != _items(each.case.expected).keys() for each in passing
    ):
        return None  # more than one result is right
    have, want = _items(result), _items(wanted)
    wrong = have.keys() ^ want.keys()
    for key in [key for key in have | want if key in wrong][:MOST_ITEMS]:
        item, is_extra = (have | want)[key], key in have
        if not is_extra and (found := _moved(runs, item, "take")):
            return found
        for step in _turns_with(run.steps, item)[:MOST_SWITCHES]:
            again = runs.rerun(run, at(step))
            left = _items(again.outcome.value).keys() ^ want.keys()
            if again.finished and again.outcome.value and left <= wrong - {key}:
                say = f"{told(*runs.close_up(step))}. {_afterwards(runs, step, item, is_extra)}"
                return runs.finding(step, say)
        if is_extra and (found := _moved(runs, item, "put")):
            return found
    keys = [(have | want)[each][0] for each in have | want if each in wrong]
    return _last_change(runs, keys[0]) if keys and isinstance(result, dict) else None


def emptied_entry(runs: Reruns) -> WrongStep | None:
    """Return the line that left an entry empty, where the result should have been None."""
    result = runs.first.outcome.value
    if runs.evidence.case.expected is not None or not isinstance(result, dict):
        return None
    empty = [key for key, entry in result.items() if entry in ([], set())]
    return _last_change(runs, empty[0]) if empty else None


def wrong_position(runs: Reruns) -> WrongStep | None:
    """Return the line that gave the first wrong entry of a list of the right length."""
    run, wanted, end = runs.first, runs.evidence.case.expected, runs.first.calls[0].end
    result = run.outcome.value
    if not (type(result) is type(wanted) is list and len(result) == len(wanted) and end):
        return None
    if not isinstance(run.task.contract, Table) or runs.recursive or not end.site.node:
        return None
    key = next((key for key, entry in enumerate(result) if entry != wanted[key]), None)
    if key is None or (runs.is_right(wanted[::-1]) and wanted != wanted[::-1]):
        return None  # any order will do
    entry = end.site.node.value
    made = [s for s in runs.noted.steps if s.site.kind == "put" and s.site.node is entry]
    if len(made) == len(result) and short(result[key]) and short(wanted[key]):
        if isinstance(entry.elt, ast.Name) or any(loop.ifs for loop in entry.generators):
            return None  # it only hands on, or picks among, what was made elsewhere
        step = made[key]
        say = (
            f"Line {step.site.line} made entry {key} from {code(step.site.spell(entry.elt))}"
            f"{with_values(at_hand(step))}. That gave {short(result[key])}, not "
            f"{short(wanted[key])}."
        )
        return runs.finding(step, say)
    # A line in a loop mostly stores what other lines worked out, so only a first value is given.
    found = _last_change(runs, key) if type(result[key]) is int else None
    firsts = {s.lineno for s in end.call.start.site.node.body if isinstance(s, ast.Assign)}
    return found if found and found.place and found.place.line in firsts else None


def _last_change(runs: Reruns, key: Any) -> WrongStep | None:
    """Return the line of the function that gave one entry of the result its final value."""
    trial, end = runs.evidence.first, runs.first.calls[0].end
    name = getattr(end.site.node.value, "id", "") if end and end.site.node else ""
    if not (trial.last_event and name and key in _by_key(trial.value)) or runs.recursive:
        return None

    def entry(variables: Variables) -> Any:
        return _by_key(variables.get(name)).get(key, ABSENT)

    events = reversed(trial.last_event.call.events[1:])
    event = next((e for e in events if entry(e.before) != entry(e.variables)), None)
    if not (event and (value := short(entry(event.variables)))):
        return None
    function = event.call.function
    loops = [
        each
        for line, body in function.bodies.items()
        if event.line in body
        for each in function.loops[line]
    ]
    held = with_values({each: event.before[each] for each in loops if each in event.before})
    say = f"Line {event.line} left `{name}[{show(key, WIDTH)}]` as {value}{held}"
    return WrongStep(f"{say}. No later line changed it.", event.place, event.index)


def _afterwards(runs: Reruns, test: WatchedStep, item: Item, is_extra: bool) -> str:
    """Return what came of a test. It may have been right at the time, and never made again."""
    (key, value), run = item, runs.first
    what, where = show(value, WIDTH), "the result"
    if key is not ABSENT:
        entries = run.outcome.value if is_extra else run.case.expected
        if isinstance(entries[key], _COLLECTIONS):
            where = f"the entry for {show(key, WIDTH)}"
        else:
            what = f"`{show(key, WIDTH)}: {what}`"
    fate = f"{what} stayed in {where}" if is_extra else f"{what} never got into {where}"
    end, later = run.calls[0].end, run.steps[test.index + 1 :]
    stores = (s for s in later if s.site.kind == "put" and end and s.holder is end.value)
    changes = [s for s in stores if s.replaced is not ABSENT or not is_extra]
    changes = [s for s in changes if s.replaced != s.value and s.key not in (key, ABSENT)]
    is_repeated = any(s.site is test.site and s.at_hand == test.at_hand for s in later)
    if not changes or is_repeated:
        return f"So {fate}."
    change = changes[0]
    entry = code(f"{change.site.spell()}[{show(change.key, WIDTH)}]")
    then = f"Later, line {change.site.line} set {entry}, but that case was never tested again."
    return f"{then} So {fate}."


def _turns_with(steps: list[WatchedStep], item: Item) -> list[WatchedStep]:
    """Return the tests made with the item at hand, the latest first."""
    key, value = item
    needed = [key] if isinstance(value, bool) else [each for each in item if each is not ABSENT]

    def has_all(step: WatchedStep) -> bool:
        things = list(things_at(step))
        if isinstance(value, bool):  # a setting may be at hand inside a list, with a sign
            things += [abs(x) for t in things if type(t) is list for x in t if type(x) is int]
        return all(any(type(t) is type(each) and t == each for t in things) for each in needed)

    return [
        step
        for step in reversed(steps)
        if step.pieces and step.site.kind == "test" and has_all(step)
    ]


def _moved(runs: Reruns, item: Item, kind: str) -> WrongStep | None:
    """Return the last step that put the item into the very container returned, or took it out."""
    (key, value), end = item, runs.first.calls[0].end
    result = end.value if end else None
    entry = result.get(key) if isinstance(result, dict) else result
    is_entry = not isinstance(entry, _COLLECTIONS)
    for step in reversed(runs.first.steps):
        is_there = step.holder is result and step.key == key if is_entry else step.holder is entry
        if step.site.kind == kind and step.holder is not None and is_there and step.value == value:
            [seen] = runs.close_up(step)
            name, what = step.site.spell(), show(value, WIDTH)
            did = f"put {what} in `{name}`" if kind == "put" else f"took {what} out of `{name}`"
            did = f"set `{name}[{show(key, WIDTH)}]` to {what}" if is_entry else did
            say = f"Line {step.site.line} {did}{with_values(at_hand(seen))}"
            say += ", and it stayed there." if kind == "put" else ", and nothing put it back."
            if key is not ABSENT and not is_entry:
                say += f" The result holds that very {type(entry).__name__} under {show(key)}."
            return runs.finding(step, say)
    return None
