"""Write a call whose arguments may hold objects and functions, as a student could type it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from backtrail.core.given_classes import Census, GivenClass, further_arguments, is_blank
from backtrail.core.instances import (
    Expression,
    Instance,
    children_first,
    instances_in,
    reachable,
    replaced,
)
from backtrail.core.live_objects import Builder
from backtrail.core.values import Args, plain, show

MOST_OBJECTS = 60  # nobody would type more, and Python cannot nest many more
WIDTH = 100_000


def plain_call(name: str, args: Args) -> str:
    """Return the call in full, unless it has objects that `typed_call` could not write."""
    width = 1000 if any(instances_in(args)) else WIDTH
    return f"{name}({', '.join(show(arg, width) for arg in args)})"


def imports_for(args: Args) -> str:
    """Return the statements that must come before these arguments are typed, each with its "; "."""
    values: list[Any] = [args, *(each.fields for each in reachable(args))]
    lines = set()
    for value in values:  # it grows
        if isinstance(value, list | tuple | set | frozenset | dict):
            values += value.items() if isinstance(value, dict) else value
        elif isinstance(value, float) and not math.isfinite(value):
            lines.add(f"from math import {abs(value)}")
        elif isinstance(value, Expression):
            found = re.findall(r"^((?:from \S+ )?import (\w+))$", value.prelude, re.M)
            lines |= {line for line, name in found if re.search(rf"\b{name}\b", value.text)}
    return "".join(f"{line}; " for line in sorted(lines))


def typed_call(name: str, args: Args, classes: Mapping[str, GivenClass]) -> str:
    """Return statements that make the objects and then the call, or "" if none can be found.

    The author's constructors are run, to see which links they leave to be assigned.
    """
    order = children_first(args, lambda each: instances_in(_passed(each)))
    if not 0 < len(order) <= MOST_OBJECTS:
        return ""
    builder = Builder({}, census := Census(classes))
    passed: dict[int, list[Any]] = {}
    try:
        for each in order:
            given = classes[each.kind]
            passed[id(each)] = _ready(_passed(each), given.defaults, builder.objects)
            values = builder.copy(passed[id(each)])
            rest = further_arguments(given.original, len(values), each)
            passed[id(each)] += [Expression(f"{key}={show(rest[key])}") for key in rest]
            builder.objects[id(each)] = given.original(*values, **rest)
            census.enter(builder.objects[id(each)], each.number)
        built = plain([builder.objects[id(each)] for each in order], census)
    except Exception:  # a constructor that wants something other than its fields
        return ""
    links = [
        (each, field, value)
        for each, made in zip(order, built, strict=True)
        for field, value in each.fields.items()
        if _field_of(each, field) != _field_of(made, field)
    ]
    is_shared = max(Counter(map(id, instances_in(list(passed.values())))).values(), default=0) > 1
    uses = Counter(map(id, instances_in([args, list(passed.values()), links, links])))
    # A constructor may change an object that another is passed too, so those keep their order.
    nested = set() if is_shared else {key for key in uses if uses[key] == 1}
    return "; ".join(_statements(name, args, order, passed, links, nested))


def _passed(instance: Instance) -> list[Any]:
    return list(instance.fields.values())[: instance.needs]


def _ready(values: list[Any], defaults: list[Any], made: Mapping[int, object]) -> list[Any]:
    """Return a constructor's arguments, with a blank for each that holds an object yet to come."""
    waits = [any(id(each) not in made for each in instances_in(value)) for value in values]
    ready = [_blank(value) if wait else value for value, wait in zip(values, waits, strict=True)]
    while ready and waits[len(ready) - 1] and is_blank(defaults[len(ready) - 1]):
        ready.pop()
    return ready


def _blank(value: Any) -> Any:
    return None if isinstance(value, Instance) else type(value)()


def _field_of(instance: Instance, field: str) -> str:
    only = {name: value for name, value in instance.fields.items() if name == field}
    return replace(instance, fields=only).written(hash)


def _statements(
    name: str,
    args: Args,
    order: list[Instance],
    passed: Mapping[int, list[Any]],
    links: list[tuple[Instance, str, Any]],
    nested: set[int],
) -> Iterator[str]:
    texts: dict[int, Expression] = {}

    def listed(values: Any) -> str:
        written = replaced(list(values), lambda each: texts.get(id(each), each))
        return ", ".join(show(value, WIDTH) for value in written)

    variables = 0
    for each in order:
        text = f"{each.kind}({listed(passed[id(each)])})"
        if id(each) not in nested:
            variables += 1
            yield f"{(variable := f'{each.kind.lower()}_{variables}')} = {text}"
            text = variable
        texts[id(each)] = Expression(text, str(each.number))  # a set keeps look-alikes apart
    for each, field, value in links:
        yield f"{listed([each])}.{field} = {listed([value])}"
    yield f"{name}({listed(args)})"
