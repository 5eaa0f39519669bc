"""Remember what live values hold, and put it back."""

import inspect
import sys
from array import array
from collections import deque
from contextlib import suppress
from typing import Any

CONTAINERS = (list, dict, set, deque)
_ATOMS = {int, str, bool, float, type(None)}  # most items, so they are passed over first
MOST_ITEMS = 300_000
BYTES_PER_ITEM = 64  # an array's bytes are copied that much faster than a list's items


class Snapshot:
    """What some containers and arrays hold now, and what those inside them hold.

    Given a `module`, it also looks into the functions, classes and objects that were made there.
    """

    def __init__(self, *values: object, module: str = "") -> None:
        self._held: dict[int, tuple[Any, Any]] = {}  # by identity: a value, and its contents
        self.size = 0
        waiting, seen = list(values), set()
        while waiting:
            if type(value := waiting.pop()) in _ATOMS or id(value) in seen:
                continue
            seen.add(id(value))
            if (size := _size(value)) is None:
                waiting += _parts(value, module)
            elif self.size + size < MOST_ITEMS:
                self.size += size + 4
                self._held[id(value)] = value, (contents := _contents(value))
                waiting += contents if type(contents) is list else []

    @property
    def identities(self) -> dict[int, object]:
        """Return a value that is equal for two snapshots only if they hold the very same things."""
        return {key: _identity(contents) for key, (_, contents) in self._held.items()}

    @property
    def is_stale(self) -> bool:
        return bool(self._changed())

    def restore(self) -> None:
        """Refill in place, since closures and default values hold the same containers."""
        for value, contents in self._changed():
            with suppress(Exception):  # the student's own subclass may refuse
                _refill(value, contents)

    def _changed(self) -> list[tuple[Any, Any]]:
        held = self._held.values()
        return [(each, old) for each, old in held if _identity(_contents(each)) != _identity(old)]


def _base(value: Any) -> Any:
    """Return the kind of container that it is, or None. A subclass's own methods are not asked."""
    for kind in CONTAINERS:
        if issubclass(type(value), kind):
            return kind
    return None


def _is_numpy_array(value: Any) -> bool:
    return issubclass(type(value), getattr(sys.modules.get("numpy"), "ndarray", ()))


def _size(value: Any) -> int | None:
    if base := _base(value):
        return int(base.__len__(value))
    if type(value) in (bytearray, array):
        return sys.getsizeof(value) // BYTES_PER_ITEM
    return value.nbytes // BYTES_PER_ITEM if _is_numpy_array(value) else None


def _contents(value: Any) -> Any:
    """Return a list of a container's items, with a dictionary's values last; or an array's copy."""
    if base := _base(value):
        return [*base.__iter__(value), *(dict.values(value) if base is dict else ())]
    return value.copy() if _is_numpy_array(value) else value[:]


def _identity(contents: Any) -> object:
    if type(contents) is list:
        return list(map(id, contents))
    return contents.tobytes() if _is_numpy_array(contents) else bytes(contents)


def _refill(value: Any, contents: Any) -> None:
    if not (base := _base(value)):
        value[... if _is_numpy_array(value) else slice(None)] = contents
        return
    value.clear()
    if base is dict:
        half = len(contents) // 2
        for key, item in zip(contents[:half], contents[half:], strict=True):
            value[key] = item
    else:
        (value.update if base is set else value.extend)(contents)


def _parts(value: Any, module: str) -> list[Any]:
    """Return what a tuple, or one of the module's own functions, classes or objects, holds."""
    kind = type(value)
    if issubclass(kind, tuple):
        return list(tuple.__getitem__(value, slice(MOST_ITEMS)))
    if not module:
        return []
    with suppress(Exception):
        if inspect.isfunction(value) and value.__module__ == module:
            held = [cell.cell_contents for cell in value.__closure__ or ()]
            return [vars(value), value.__defaults__, value.__kwdefaults__, *held]
        if kind is type and value.__module__ == module:
            return list(vars(value).values())
        if kind.__module__ == module:
            return [kind, vars(value)]
    return []
