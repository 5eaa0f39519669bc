"""Turn plain data into the objects and functions that it stands for."""

import marshal
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from backtrail.core.carried_files import FILE_NAMES
from backtrail.core.given_classes import Census, GivenClass, LiveArgs, further_arguments
from backtrail.core.instances import (
    ATOMS,
    Expression,
    Instance,
    children_first,
    instances_in,
    reachable,
    replaced,
)
from backtrail.core.values import Args, Opaque, comparable


def live_args(args: Args, home: Mapping[str, Any]) -> LiveArgs:
    """Return a copy for a student's function, with objects of the classes among its globals."""
    census = Census()
    try:
        made = LiveArgs(marshal.loads(marshal.dumps(args, 2)))  # the quickest; it shares no part
    except ValueError:
        made = LiveArgs(Builder(home, census, runs_constructors=True).build(args))
    made.census = census
    return made


def for_author(answers: Args, args: Args, classes: Mapping[str, GivenClass]) -> Args:
    """Return copies with the author's classes. An answer's objects from `args` are those very ones.

    Only `args` are trusted: nothing in an answer is run.
    """
    with suppress(ValueError):
        copies: Args = marshal.loads(marshal.dumps((*answers, *args), 2))
        return copies
    builder = Builder({name: each.original for name, each in classes.items()}, Census())
    live = builder.build(args)
    builder.objects |= {id(new): builder.objects[id(old)] for new, old in _kept(answers, args)}
    builder.is_input = False
    return (*builder.build(answers), *live)


def _kept(value: Any, args: Args) -> list[tuple[Instance, Instance]]:
    """Pair the input's objects in `value` with their originals; or none, if any has changed."""
    inputs = {each.number: each for each in reachable(args)}
    pairs = [(each, inputs[each.number]) for each in reachable(value) if each.number in inputs]
    return pairs if all(new.written(hash) == old.written(hash) for new, old in pairs) else []


def is_untouched(live: LiveArgs, args: Args) -> bool:
    """Return True only if they are still the very same built-in values. This is quick."""
    if live.census:  # an object's own `==` must not run
        return False
    with suppress(Exception):  # `==` comes first, since marshal would follow a cycle for ever
        return live == args and marshal.dumps(tuple(live), 2) == marshal.dumps(args, 2)
    return False


def is_unchanged(after: Any, before: Any) -> bool:
    """Return whether an input is as it was. An object may have given way to an equal one."""
    if not any(instances_in(before)):
        return bool(after == before)
    are_kept = _kept(after, before) and replaced(after, hash) == replaced(before, hash)
    return bool(are_kept) or comparable(after) == comparable(before)


class Builder:
    def __init__(
        self, classes: Mapping[str, Any], census: Census, runs_constructors: bool = False
    ) -> None:
        self.classes, self.census, self.runs_constructors = classes, census, runs_constructors
        self.objects: dict[int, Any] = {}  # by the id of the Instance
        self.is_input = True  # or else an Expression is not to be trusted

    def build(self, value: Any) -> Any:
        fresh = [each for each in children_first(value) if id(each) not in self.objects]
        mutable = [each for each in fresh if not issubclass(self._class(each), tuple)]
        for each in mutable:  # a hash may need these, before a cycle is closed
            self.objects[id(each)] = object.__new__(self._class(each))
            self._fill(each, lambda item: isinstance(item, ATOMS))
        for each in fresh:
            self._construct(each)
            self.census.enter(self.objects[id(each)], each.number)
        for each in mutable if self.runs_constructors else ():  # one may have changed another
            self._fill(each)
        return self.copy(value)

    def _class(self, instance: Instance) -> Any:
        found = self.classes.get(instance.kind)
        return found if isinstance(found, type) else _bare_class(instance.kind)

    def _construct(self, instance: Instance) -> None:
        cls, values = self._class(instance), list(instance.fields.values())
        if issubclass(cls, tuple):
            self.objects[id(instance)] = cls(*self.copy(values))
            return
        if self.runs_constructors:  # for the attributes that a student has added
            with suppress(Exception):
                passed = self.copy(values[: instance.takes])
                rest = further_arguments(cls, len(passed), instance)
                cls.__init__(self.objects[id(instance)], *passed, **rest)
        self._fill(instance)

    def _fill(self, instance: Instance, wanted: Callable[[Any], bool] = lambda item: True) -> None:
        for name, item in instance.fields.items():
            if wanted(item) and not name.startswith("__"):
                object.__setattr__(self.objects[id(instance)], name, self.copy(item))

    def copy(self, value: Any) -> Any:
        """Return plain data with the objects that are built already."""
        return replaced(value, self._live)

    def _live(self, value: Instance | Expression) -> object:
        if isinstance(value, Instance):
            return self.objects[id(value)]
        if not self.is_input:
            return Opaque("function")
        self.census.enter(made := eval(_compiled(value.text), _names(value.prelude)), value)
        return made


@lru_cache(maxsize=100)
def _bare_class(name: str) -> type:
    return type(name, (), {})


@lru_cache(maxsize=1000)
def _compiled(text: str) -> Any:
    return compile(text, "<contract>", "eval")


@lru_cache(maxsize=100)
def _names(prelude: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": __name__, **FILE_NAMES}
    exec(compile(prelude, "<contract>", "exec"), names)
    return names
