"""What counts of an object of a class that an exercise gives to students."""

import dis
import inspect
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from backtrail.core.instances import ATOMS, Expression, Instance, label

_NOT_OBJECTS = (Enum, BaseException, list, dict, set, frozenset, str, int, float)
_ABSENT = inspect.Parameter.empty


class GivenClass(NamedTuple):
    """The author's class. An attribute that a student adds to theirs is none of its `fields`."""

    original: type
    fields: list[str]  # those that the constructor takes come first, in its order
    defaults: list[Any]  # one for each of those


def given_classes(classes: Iterable[type]) -> dict[str, GivenClass]:
    """Return the classes by name, less those whose objects are really lists, numbers and so on."""
    return {c.__name__: _studied(c) for c in classes if not issubclass(c, _NOT_OBJECTS)}


def _studied(cls: type) -> GivenClass:
    names = list(dict.fromkeys(name for base in cls.__mro__[::-1] for name in _declared(base)))
    makes = cls if issubclass(cls, tuple) else cls.__init__
    parameters = list(inspect.signature(makes).parameters.values())[makes is not cls :]
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    namesakes = {name.lstrip("_"): name for name in names}
    others = [name for name in names if name.lstrip("_") not in [p.name for p in parameters]]
    taken: list[str] = []
    for each in positional:  # as in `self.val = x`
        renamed = (name for name in _set_from(each.name, makes) if name in others)
        taken.append(namesakes.get(each.name) or next((n for n in renamed if n not in taken), ""))
    taken = taken[: [*taken, ""].index("")]
    defaults = [each.default for each in positional[: len(taken)]]
    return GivenClass(cls, list(dict.fromkeys([*taken, *names])), defaults)


def _set_from(parameter: str, maker: Any) -> list[str]:
    """Return the attributes that a constructor sets on the lines that read a parameter."""
    steps = list(dis.get_instructions(maker)) if inspect.isfunction(maker) else []
    lines = [(step, step.positions and step.positions.lineno) for step in steps]
    loads = ((step.argval, line) for step, line in lines if step.opname.startswith("LOAD_FAST"))
    reading = {
        line for name, line in loads if parameter in (name if type(name) is tuple else [name])
    }
    return [step.argval for step, line in lines if step.opname == "STORE_ATTR" and line in reading]


def further_arguments(cls: type, passed: int, instance: Instance) -> dict[str, Any]:
    """Return what a constructor still needs after so many arguments: a field, or an empty list."""
    values = {name: instance.fields.get(name, []) for name in _required(cls, passed)}
    return {name: value if isinstance(value, ATOMS) else [] for name, value in values.items()}


@lru_cache(maxsize=100)
def _required(cls: type, passed: int) -> list[str]:
    rest = list(inspect.signature(cls).parameters.values())[passed:]
    named = (p for p in rest if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
    return [each.name for each in named if each.default is _ABSENT]


def _declared(cls: type) -> list[str]:
    """Return the attributes that a class lists, starts as None, or sets in its constructor."""
    own = vars(cls)
    names = [n for n, hint in inspect.get_annotations(cls).items() if "ClassVar" not in str(hint)]
    names += own.get("_fields", ())
    for maker in filter(inspect.isfunction, map(own.get, ("__init__", "__post_init__"))):
        steps = dis.get_instructions(inspect.unwrap(maker))
        names += [step.argval for step in steps if step.opname == "STORE_ATTR"]
    listed = (n for n, value in own.items() if value is None or inspect.ismemberdescriptor(value))
    return [name for name in [*names, *listed] if not name.startswith("__")]


class Census:
    """Tells `values.plain` what stands for each object that it meets in one call."""

    def __init__(self, classes: Mapping[str, GivenClass] = {}) -> None:
        self.classes = classes
        self._known: dict[int, tuple[object, int | Expression]] = {}  # each is kept alive
        self._next_number = 0

    def __bool__(self) -> bool:
        return bool(self.classes or self._known)

    def enter(self, item: object, as_what: int | Expression) -> None:
        """Note the number of an object, or the expression that made it."""
        self._known[id(item)] = item, as_what
        if isinstance(as_what, int):
            self._next_number = max(self._next_number, as_what + 1)

    def class_of(self, item: object) -> GivenClass | None:
        names = (base.__name__ for base in type(item).__mro__)
        return next((self.classes[name] for name in names if name in self.classes), None)

    def sort_key(self, item: object) -> str:
        """Return what puts a set's objects in the same order on every run, as addresses do not."""
        if given := self.class_of(item):
            return label("", (getattr(item, name, None) for name in given.fields))
        return " ".join(map(self.sort_key, item)) if isinstance(item, tuple) else ""

    def stand_in(self, item: object) -> Instance | Expression | None:
        """Return None for other data. An Instance's fields are still the object's own values."""
        _, known = self._known.get(id(item), (None, self._next_number))
        if isinstance(known, Expression):
            return known
        if not (given := self.class_of(item)):
            return None
        self.enter(item, known)
        values = {name: getattr(item, name, _ABSENT) for name in given.fields}
        fields = {name: value for name, value in values.items() if value is not _ABSENT}
        passed = list(zip(values.values(), given.defaults, strict=False))
        takes = next((at for at, pair in enumerate(passed) if pair[0] is _ABSENT), len(passed))
        needs = max((at + 1 for at in range(takes) if not _is_default(*passed[at])), default=0)
        is_tuple = issubclass(given.original, tuple)
        return Instance(known, given.original.__name__, fields, takes, needs, is_tuple)


def is_blank(default: object) -> bool:
    """Return whether a parameter's default is one that usually stands for an empty collection."""
    return repr(default) in ("None", "()", "[]", "{}", "<factory>")


def _is_default(value: Any, default: Any) -> bool:
    if type(value) in (list, tuple, set, dict):
        return not value and is_blank(default)
    return isinstance(value, ATOMS) and type(value) is type(default) and bool(value == default)


class LiveArgs(tuple[Any, ...]):
    """The arguments of one call, with the census that turns them back into plain data."""

    census: Census
