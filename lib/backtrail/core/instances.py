"""Objects and functions as plain data, so that no method of a student's ever runs in the judge."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

ATOMS = str | int | float | None


@dataclass(frozen=True)
class Expression:
    """Stands for an argument that is made by running some source: a function, or a Random."""

    text: str
    prelude: str = ""  # the imports and definitions that it uses

    def __repr__(self) -> str:
        return self.text


@dataclass(eq=False, repr=False)
class Instance:
    """Stands for an object of a given class. Once its fields are filled in, it never changes.

    Two are equal if they have the same contents. But a set holds two equal objects apart, as the
    real one did, so the hash is that of the `number`. Use `values.comparable` for a key.
    """

    number: int  # the same for an object of the input wherever it turns up
    kind: str = ""  # the name of its class
    fields: dict[str, Any] = field(default_factory=dict)
    takes: int = 0  # so many of the first fields are its constructor's arguments,
    needs: int = 0  # and after so many, those are the defaults
    is_tuple: bool = False

    def __hash__(self) -> int:
        return self.number

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Instance) and self.digest == other.digest)

    def __repr__(self) -> str:
        return label(self.kind, self.fields.values())

    @cached_property
    def children(self) -> list["Instance"]:
        return list(instances_in(list(self.fields.values())))

    def written(self, name_of: Callable[["Instance"], object]) -> str:
        """Return its contents as text, with a name in place of each object among them."""
        return self.kind + _written(self.fields, name_of)

    @cached_property
    def digest(self) -> str:
        """Return a digest of all that it leads to. Shared parts count as copies, but in a cycle."""
        every, known = reachable([self]), dict[int, object]()
        order = TopologicalSorter({id(each): list(map(id, each.children)) for each in every})
        by_id = {id(each): each for each in every}

        def digest_of(objects: Iterable[Instance]) -> str:
            text = " ".join(each.written(lambda child: known[id(child)]) for each in objects)
            return hashlib.sha256(ascii(text).encode()).hexdigest()[:32]

        with suppress(CycleError):  # what leads to no cycle is still handed out
            order.prepare()
        while ready := order.get_ready():
            known |= {key: digest_of([by_id[key]]) for key in ready}
            order.done(*ready)
        for key, digest in known.items():  # or a list of a linked list's nodes would take n * n
            vars(by_id[key])["digest"] = digest
        if id(self) in known:
            return str(known[id(self)])
        in_cycles = [each for each in every if id(each) not in known]
        known |= {id(each): place for place, each in enumerate(in_cycles)}
        return digest_of(in_cycles)


def label(kind: str, values: Iterable[Any]) -> str:
    """Return a short name for an object: its class, and its first numbers and strings."""
    atoms = [each for each in values if type(each) in (str, float) or _is_small_int(each)]
    return f"<{kind} {', '.join(repr(each)[:30] for each in atoms[:3])}".rstrip() + ">"


def _is_small_int(value: Any) -> bool:
    return type(value) is int and value.bit_length() < 100


def _written(value: Any, name_of: Callable[[Instance], object]) -> str:
    if isinstance(value, Instance):
        return f"<{name_of(value)}>"
    if isinstance(value, list | tuple):
        return f"[{','.join(_written(item, name_of) for item in value)}]"
    if isinstance(value, set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{{{','.join(sorted(_written(item, name_of) for item in items))}}}"
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return repr(int(value) if is_whole else value)


def instances_in(value: Any) -> Iterator[Instance]:
    """Yield the objects in some plain data, but not those within them, in a repeatable order."""
    if isinstance(value, Instance):
        yield value
    elif isinstance(value, list | tuple | set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        for item in items if isinstance(value, list | tuple) else sorted(items, key=repr):
            if not isinstance(item, ATOMS):
                yield from instances_in(item)


def replaced(value: Any, by: Callable[[Instance | Expression], object]) -> Any:
    """Return a copy of plain data, with something else in place of each object and expression."""
    if isinstance(value, Instance | Expression):
        return by(value)
    if isinstance(value, dict):
        return {replaced(key, by): replaced(item, by) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return type(value)(replaced(item, by) for item in value)
    return value


def reachable(value: Any) -> list[Instance]:
    """Return each object that some plain data leads to, the nearest first."""
    found = list({id(each): each for each in instances_in(value)}.values())
    seen = set(map(id, found))
    for each in found:
        for child in each.children:
            if id(child) not in seen:
                seen.add(id(child))
                found.append(child)
    return found


def children_first(
    value: Any, children: Callable[[Instance], Iterable[Instance]] = lambda each: each.children
) -> list[Instance]:
    """Return each object that some plain data leads to, after its children but in a cycle."""
    order: list[Instance] = []
    seen: set[int] = set()
    path: list[tuple[Instance | None, Iterator[Instance]]] = [(None, iter(reachable(value)))]
    while path:
        parent, waiting = path[-1]
        if child := next((each for each in waiting if id(each) not in seen), None):
            seen.add(id(child))
            path.append((child, iter(children(child))))
        else:
            path.pop()
            order += [parent] if parent else []
    return order
