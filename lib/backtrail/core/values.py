"""Plain data: the only thing that passes between a student's function and the judge."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Number
from typing import Any, cast

from backtrail.core.given_classes import Census, LiveArgs
from backtrail.core.instances import Expression, Instance, instances_in

Args = tuple[Any, ...]

MOST_ITEMS = 500_000
MOST_DEPTH = 30
_SMALL = frozenset({type(None), bool, float})
_UNTAGGED = _SMALL | {int, str}
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class TooBig(Exception):
    """A value is endless, contains itself, or is far larger than any right answer."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data, so that its own `==` never gets a say."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


def plain(value: object, census: Census | None = None) -> Any:
    """A deep copy made of built-in types, and Instances. Generators are run to their end."""
    room = MOST_ITEMS
    census = (value.census if isinstance(value, LiveArgs) else census) or None
    objects: dict[int, Instance] = {}
    unfilled: list[Instance] = []  # filled in turn, so that a linked list is not deep
    originals: list[object] = []  # kept alive, so that their ids stay theirs

    def copy_all(items: Iterable[Any], depth: int) -> list[Any]:
        nonlocal room
        copies = []
        for item in items:
            room -= 1
            kind = type(item)
            if kind in _SMALL or (kind is int and -(2**63) < item < 2**63):
                copies.append(item)
            elif kind is str and len(item) < 8 and depth < MOST_DEPTH:
                copies.append(item)
            elif kind is list and depth < MOST_DEPTH:
                copies.append(copy_all(item, depth + 1))
            elif kind is tuple and depth < MOST_DEPTH:
                copies.append(tuple(copy_all(item, depth + 1)))
            else:
                copies.append(copy(item, depth + 1))
            if room < 0:
                raise TooBig
        return copies

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        if depth > MOST_DEPTH:
            raise TooBig
        if id(item) in objects:
            return objects[id(item)]
        found = item if type(item) in (Instance, Expression) else census and census.stand_in(item)
        if isinstance(found, Instance):
            unfilled.append(objects.setdefault(id(item), replace(found)))
            originals.append(item)
            return unfilled[-1]
        if found:
            return found
        if isinstance(item, list):
            return copy_all(item, depth)
        if isinstance(item, str):
            room -= len(item) // 8
            return str.__str__(item)
        if isinstance(item, tuple):
            return tuple(copy_all(item, depth))
        if isinstance(item, int):
            if item.bit_length() > 1000:
                raise TooBig
            return int.__index__(item)
        if isinstance(item, Opaque):
            return Opaque(str(item.kind))
        if isinstance(item, Mapping):
            return {_hashable(key): entry for key, entry in copy_all(item.items(), depth)}
        if isinstance(item, Set):
            members = sorted(item, key=census.sort_key) if census and census.classes else item
            return {_hashable(member) for member in copy_all(members, depth)}
        if hasattr(item, "tolist"):  # NumPy's numbers and arrays
            return copy_all([item.tolist()], depth)[0]
        if isinstance(item, Number) and hasattr(item, "as_integer_ratio"):  # Fraction, Decimal
            return _as_built_in(item)
        if isinstance(item, Iterator | Sequence) or isinstance(item, type({}.values())):
            return copy_all(item, depth)
        return Opaque(type(item).__name__)

    [copied] = copy_all([value], 0)
    for each in unfilled:
        each.fields = dict(zip(each.fields, copy_all(each.fields.values(), 0), strict=True))
    return copied


def _as_built_in(number: Any) -> int | float:
    try:
        near = float(number)
    except OverflowError:
        raise TooBig from None
    return int(number) if near.is_integer() and number.as_integer_ratio()[1] == 1 else near


def _hashable(value: Any) -> Hashable:
    if type(value) in _UNTAGGED or isinstance(value, Instance):
        return cast(Hashable, value)
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    if isinstance(value, dict | set | frozenset):
        return frozenset(map(_hashable, value.items() if isinstance(value, dict) else value))
    return cast(Hashable, value)


def comparable(value: Any) -> Hashable:
    """A hashable form in which a tuple equals the list of the same items."""
    if isinstance(value, list | tuple):
        return tuple([comparable(item) for item in value])
    if isinstance(value, set | frozenset):
        return frozenset([item if type(item) in _UNTAGGED else comparable(item) for item in value])
    if isinstance(value, dict):
        return frozenset((comparable(key), comparable(item)) for key, item in value.items())
    if isinstance(value, Instance):
        return (
            comparable(list(value.fields.values())) if _is_tuples(value) else Opaque(value.digest)
        )
    atom: Hashable = value
    return atom


def _is_tuples(value: Instance, levels: int = 5) -> bool:
    """Return whether it is named tuples alone, in few levels, and so could be written as tuples."""
    return value.is_tuple and all(levels and _is_tuples(c, levels - 1) for c in value.children)


def has_shape(value: Any, shape: Any) -> bool:
    """Shapes are written like values: `int`, `[int]`, `(int, str)`, `{str: int}`, `object`."""
    if isinstance(shape, list):
        return isinstance(value, list | tuple) and all(has_shape(v, shape[0]) for v in value)
    if isinstance(shape, tuple):
        if not isinstance(value, list | tuple) or len(value) != len(shape):
            return False
        return all(map(has_shape, value, shape))
    if isinstance(shape, dict):
        [pair] = shape.items()
        return isinstance(value, dict) and all(has_shape(item, pair) for item in value.items())
    return isinstance(value, shape)


def show(value: object, width: int = 400) -> str:
    """Return plain data as `repr` would, but with sets in order, and cut to `width`."""
    text = _spell(value, width, _Nesting(value))
    return text if len(text) <= width else text[: width - 1] + "…"


class _Nesting(list[Instance]):
    """The objects whose spelling is under way, within the whole `value`."""

    def __init__(self, value: object) -> None:
        self.value = value

    @cached_property
    def outermost(self) -> set[int]:
        return set(map(id, instances_in(self.value)))

    def is_spelt_elsewhere(self, instance: Instance) -> bool:
        return bool(self) and (id(instance) in self.outermost or id(instance) in map(id, self))


def _spell(value: Any, width: int, within: _Nesting | None = None) -> str:
    if isinstance(value, Instance):
        return repr(value) if within is None else _spell_object(value, width, within)
    if isinstance(value, int) and value.bit_length() > 1000:
        return f"<int of {value.bit_length():,} bits>"
    if isinstance(value, str | bytes):
        return repr(value[: max(width, 0)])
    if not isinstance(value, list | tuple | set | frozenset | dict):
        return repr(value)
    parts: list[str] = []
    for item in in_order(value):
        parts.append(_spell(item, width, within))
        if isinstance(value, dict):
            parts[-1] += ": " + _spell(value[item], width, within)
        width -= len(parts[-1]) + 2
        if width < -2:
            break
    inside = ", ".join(parts)
    if isinstance(value, list):
        return f"[{inside}]"
    if isinstance(value, tuple):
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    return f"{{{inside}}}" if value or isinstance(value, dict) else "set()"


def _spell_object(value: Instance, width: int, within: _Nesting) -> str:
    """Return a call of its class. A link to an object that is shown already only names it."""
    if within.is_spelt_elsewhere(value):
        return repr(value)
    if width < 0 or len(within) > 2 * MOST_DEPTH:
        return "…"
    parts: list[str] = []
    width -= len(value.kind) + 1
    within.append(value)
    for at, (name, item) in enumerate(value.fields.items()):
        if at < value.needs or (at >= value.takes and item is not None):
            spelt = _spell(item, width, within)
            parts.append(spelt if at < value.needs else f"{name}={spelt}")
            width -= len(parts[-1]) + 2
    within.pop()
    return f"{value.kind}({', '.join(parts)})"


def in_order(items: Any) -> Any:
    """Return a collection's items, in an order that is the same on every run."""
    if not isinstance(items, set | frozenset):
        return items
    return sorted(items, key=lambda x: (0, x, "") if type(x) is int else (1, 0, _spell(x, 200)))


def dumps(value: Any) -> str:
    """Plain data as one line of JSON that keeps tuples, sets and dictionary keys."""
    objects = _Listed()
    tagged = _tagged(value, objects)
    rows = [_tagged([o.kind, o.fields, o.takes, o.needs, o.is_tuple], objects) for o in objects]
    return _ENCODER.encode({"g": [tagged, rows]} if rows else tagged)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=partial(_untagged, {}))


class _Listed(list[Instance]):
    """The objects met so far. Each is written once, after the value, and referred to by place."""

    def __init__(self) -> None:
        self.places: dict[int, int] = {}

    def place_of(self, instance: Instance) -> int:
        if id(instance) not in self.places:
            self.places[id(instance)] = len(self)
            self.append(instance)
        return self.places[id(instance)]


def _tagged(value: Any, objects: _Listed) -> Any:
    if isinstance(value, list):
        if _UNTAGGED.issuperset(map(type, value)):  # most lists, and far quicker
            return value
        return [item if type(item) in _UNTAGGED else _tagged(item, objects) for item in value]
    if isinstance(value, tuple):
        return {"t": _tagged(list(value), objects)}
    if isinstance(value, dict):
        return {"d": [_tagged([key, item], objects) for key, item in value.items()]}
    if isinstance(value, set | frozenset):
        return {"s": _tagged(sorted(value, key=show), objects)}
    if isinstance(value, Opaque):
        return {"o": value.kind}
    if isinstance(value, Instance):
        return {"i": [objects.place_of(value), value.number]}
    if isinstance(value, Expression):
        return {"e": [value.text, value.prelude]}
    return value


def _untagged(objects: dict[int, Instance], tagged: dict[str, Any]) -> Any:
    [(tag, content)] = tagged.items()
    if tag == "t":
        return tuple(content)
    if tag == "s":
        return {_hashable(member) for member in content}
    if tag == "d":
        return {_hashable(key): item for key, item in content}
    if tag == "e" and has_shape(content, (str, str)):
        return Expression(*content)
    if tag == "i" and has_shape(content, (int, int)):
        return objects.setdefault(content[0], Instance(content[1]))
    if tag == "g" and has_shape(content, (object, [(str, {str: object}, int, int, bool)])):
        for place, row in enumerate(content[1]):
            if each := objects.get(place):
                each.kind, each.fields, each.takes, each.needs, each.is_tuple = row
        return content[0]
    return Opaque(str(content))
