"""The student's variables that outlive a call, and how they are kept as they were."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from backtrail.core.outcomes import Function
from backtrail.running.calling import home_of
from backtrail.running.chance import repeatable
from backtrail.running.reachable import global_names, reachable
from backtrail.running.snapshot import CONTAINERS, Snapshot


class Store(NamedTuple):
    """A variable that lasts from one call to the next."""

    name: str
    why: str  # it lasts
    get: Callable[[], Any]
    put: Callable[[Any], None]


def stores_of(fn: Function) -> list[Store]:
    """Return the global variables that `fn` can reach, then default arguments and attributes."""
    home, why = home_of(fn), "is made outside the function"
    found = [
        Store(name, why, partial(home.get, name), partial(home.__setitem__, name))
        for name in sorted(global_names(fn) & home.keys())
    ]
    for owner in reachable(fn):
        kind = owner if inspect.isclass(owner) else type(owner)
        if inspect.isfunction(owner) and owner.__globals__ is home:
            found += [*_defaults(owner), *_attributes(owner)]
        elif kind.__module__ == home.get("__name__"):
            found += _attributes(owner)
    return found


def _attributes(owner: object) -> Iterator[Store]:
    why = f"belongs to {getattr(owner, '__name__', 'an object made outside the function')}"
    for name in getattr(owner, "__dict__", ()):
        if not name.startswith("__"):
            yield Store(name, why, partial(getattr, owner, name), partial(setattr, owner, name))


def _defaults(fn: Any) -> Iterator[Store]:
    why = "is a default argument, which Python makes only once"

    def put(at: int, value: Any) -> None:
        fn.__defaults__ = (*fn.__defaults__[:at], value, *fn.__defaults__[at + 1 :])

    names = fn.__code__.co_varnames[: fn.__code__.co_argcount]
    for at, value in enumerate(defaults := fn.__defaults__ or ()):
        if isinstance(value, CONTAINERS):
            get = partial(lambda at: fn.__defaults__[at], at)
            yield Store(names[at - len(defaults)], why, get, partial(put, at))
    for name, value in (keywords := fn.__kwdefaults__ or {}).items():
        if isinstance(value, CONTAINERS):
            yield Store(name, why, partial(keywords.get, name), partial(keywords.__setitem__, name))


@contextmanager
def preserved(fn: Function) -> Iterator[Callable[[], int]]:
    """Put these variables back at the end. Gives a way to do so sooner, which tells its cost."""
    home, stores = home_of(fn), stores_of(fn)
    variables, values = dict(home), [store.get() for store in stores]
    snapshot = Snapshot(*values)

    def restore() -> int:
        snapshot.restore()
        for name in home.keys() - variables.keys():
            del home[name]
        home.update(variables)
        for store, value in zip(stores, values, strict=True):
            if store.get() is not value:
                store.put(value)
        return snapshot.size

    try:
        with repeatable():
            yield restore
    finally:
        restore()
