"""Say how a long list, set or dictionary differs from the right one, instead of printing both."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from backtrail.core.values import TooBig, comparable, in_order, show

SHORT = 60  # a right value of up to so many characters is simply shown
MOST_ITEMS, MOST_PLACES = 4, 2
MOST_PAIRS = 1000

Equal = Callable[[Any, Any], bool]


def _are_same(one: Any, other: Any) -> bool:
    return comparable(one) == comparable(other)


def should_return(value: Any, wanted: Any, equal: Equal = _are_same) -> str:
    """`equal` must compare collections item by item."""
    found = _difference(value, wanted, equal, ordered=True)
    return f"The result {found}." if found else f"It should return {show(wanted)}."


def should_return_alike(value: Any, wanted: Any, alike: Equal) -> str:
    """With an author's own comparison, items are named only if it takes them in any order."""
    found, kind = "", type(wanted)

    def equal(one: Any, other: Any) -> bool:
        return one is not value and alike(kind([one]), kind([other]))

    with suppress(Exception):  # it was written for whole results
        if kind is set or (kind is list and alike(wanted[::-1], wanted) and wanted[::-1] != wanted):
            found = _difference(value, wanted, equal, ordered=False)
    return f"The result {found}." if found else f"It should return {show(wanted)}."


def should_leave(left: Any, wanted: Any, equal: Equal = _are_same) -> str:
    if found := _difference(left, wanted, equal, ordered=True):
        return f"What it leaves in its argument {found}."
    return f"It should leave {show(wanted)} behind, but left {show(left)}."


def _difference(value: Any, wanted: Any, equal: Equal, ordered: bool) -> str:
    """Return clauses such as "lacks 3", or "" where the right value is better shown whole."""
    if len(show(wanted, SHORT + 1)) <= SHORT or not _are_of_a_kind(value, wanted):
        return ""
    try:
        clauses = list(_clauses(value, wanted, equal, ordered, ""))
    except TooBig:  # so little is alike that a list of the differences would not help
        return ""
    others = len(clauses) - MOST_PLACES
    rest = [f"differs in {others} more way{'s' * (others > 1)}"] if others > 0 else []
    return "; it also ".join(clauses[:MOST_PLACES] + rest)


def _are_of_a_kind(value: Any, wanted: Any) -> bool:
    kinds = (dict, (set, frozenset), (list, tuple))
    return any(isinstance(value, kind) and isinstance(wanted, kind) for kind in kinds)


def _clauses(value: Any, wanted: Any, equal: Equal, ordered: bool, path: str) -> Iterator[str]:
    at = f" at {path}" if path else ""
    if equal(value, wanted):
        return
    if not _are_of_a_kind(value, wanted) or (path and isinstance(wanted, tuple)):
        yield f"has {show(value, SHORT)}{at}, where {show(wanted, SHORT)} belongs"
        return
    is_aligned = ordered and isinstance(wanted, list | tuple) and len(value) == len(wanted)
    if not is_aligned:
        lacking, extra = _unmatched(wanted, value, equal), _unmatched(value, wanted, equal)
        noun = "key" if isinstance(wanted, dict) else ""
        if lacking:
            yield f"lacks {_some(lacking, noun)}{at}"
        if extra:
            yield f"has {_some(extra, noun)}{at} as {'extras' if extra[1:] else 'an extra'}"
    elif Counter(map(comparable, value)) == Counter(map(comparable, wanted)):
        first = next(i for i, item in enumerate(value) if not equal(item, wanted[i]))
        item = show(wanted[first], SHORT)
        yield f"has the right items{at} in the wrong order: {item} belongs at {path}[{first}]"
        return
    if is_aligned or isinstance(wanted, dict):
        for key in [k for k in wanted if k in value] if not is_aligned else range(len(wanted)):
            yield from _clauses(value[key], wanted[key], equal, True, f"{path}[{show(key, 30)}]")


def _unmatched(items: Any, others: Any, equal: Equal) -> list[Any]:
    """Return the items that are left when each of the others has taken one that equals it."""
    spare = Counter(map(comparable, others))
    left = []
    for item in in_order(items):
        spare[comparable(item)] -= 1
        if spare[comparable(item)] < 0:
            left.append(item)
    unused = [other for other in others if spare[comparable(other)] > 0]
    if len(left) * len(unused) > MOST_PAIRS:
        raise TooBig
    return [item for item in left if not any(equal(item, other) for other in unused)]


def _some(items: list[Any], noun: str) -> str:
    texts = [show(item, SHORT) for item in items[:MOST_ITEMS]]
    texts += [f"{len(items) - MOST_ITEMS:,} more"] * (len(items) > MOST_ITEMS)
    listed = " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
    return f"the {noun}{'s' * (len(items) > 1)} {listed}" if noun else listed
