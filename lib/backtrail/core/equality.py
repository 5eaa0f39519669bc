"""When a result counts as the solver's."""

import math
from functools import partial
from typing import Any

from backtrail.core.instances import Instance
from backtrail.core.values import comparable


def are_equal(one: Any, other: Any, tolerance: float = 0) -> bool:
    """Equal, but for tuples in place of lists and for a float's last digits, or its `tolerance`."""
    pairs: list[tuple[Instance, Instance]] = []
    if not _match(one, other, tolerance, pairs):
        return False
    seen = set()
    for first, second in pairs:  # it grows, so that a linked list needs no recursion
        if (key := (id(first), id(second))) not in seen:
            seen.add(key)
            if not _match(first.fields, second.fields, tolerance, pairs):
                return False
    return True


def _match(one: Any, other: Any, tolerance: float, pairs: list[tuple[Instance, Instance]]) -> bool:
    """Compare all but the contents of objects, which are added to `pairs`."""
    if type(one) is type(other) and type(one) in (int, str) and not tolerance:
        return bool(one == other)
    if isinstance(one, Instance) and isinstance(other, Instance):
        pairs.append((one, other))
        return one.kind == other.kind
    one, other = _as_tuple(one), _as_tuple(other)
    equal = partial(_match, tolerance=tolerance, pairs=pairs)
    if tolerance and isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, abs_tol=tolerance)
    if tolerance and isinstance(one, set) and isinstance(other, set):
        return len(one) == len(other) and all(
            any(are_equal(a, b, tolerance) for b in second)
            for first, second in ((one, other), (other, one))
            for a in first - second
        )
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(equal, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        if one.keys() == other.keys():
            return all(equal(one[key], other[key]) for key in one)
    if isinstance(one, int | float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=1e-12)
    if isinstance(one, set | dict) and type(one) is type(other):  # objects may be numbered apart
        return len(one) == len(other) and comparable(one) == comparable(other)
    return bool(one == other)


def _as_tuple(value: Any) -> Any:
    is_named_tuple = isinstance(value, Instance) and value.is_tuple
    return tuple(value.fields.values()) if is_named_tuple else value
