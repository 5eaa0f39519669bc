"""Everything a running call can see: its locals, closures, attributes and globals."""

import functools
from collections.abc import Iterable
from operator import is_
from random import Random
from types import (
    BuiltinFunctionType,
    FrameType,
    FunctionType,
    GenericAlias,
    MethodType,
    ModuleType,
    UnionType,
)
from typing import Any

from backtrail.running.reachable import cell_value, globals_named
from backtrail.tracing.value_copies import ATOMS, Copier, same

Variables = dict[str, Any]
"""Names, such as `row`, `self.board` or `state['path']`, and copies of their values.

Never changed once made.
"""
Cells = dict[str, object]
"""What the helpers of a call, or of its callers, close over."""

MAX_ATTRIBUTES = 30
_DATA = ATOMS | {list, tuple, dict, set, frozenset}
_NOT_STATE = (BuiltinFunctionType, MethodType, ModuleType, type, UnionType, GenericAlias, Random)
_UNSET = object()


class VariableReader:
    """Reads the frames of one run."""

    def __init__(self) -> None:
        self.copier = Copier()
        # State that only a helper names is still the state of the search, so these are pooled.
        self._globals: dict[str, dict[str, Any]] = {}
        self.fields: set[str] = set()  # a dict with only these keys is read like an object
        self._followed: set[object] = set()

    def follow(self, code: Any, namespace: dict[str, Any]) -> None:
        """Include the globals of this code, and of the neighbouring functions that it names."""
        if code in self._followed:
            return
        self._followed.add(code)
        for name in globals_named(code):
            value = namespace.get(name)
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                self.follow(value.__code__, namespace)
            elif not callable(value):
                self._globals[name] = namespace

    def read(self, frame: FrameType, earlier: Variables, cells: Cells) -> Variables:
        """The frame's variables now: `earlier` itself if nothing has changed. Adds to `cells`."""
        live = dict(frame.f_locals)
        for value in live.values():
            if type(value) is FunctionType and value.__globals__ is frame.f_globals:
                cells.update(_shared_cells(value, frame))
        for name, cell in cells.items():
            if name not in live:
                live[name] = cell_value(cell)
        for name, space in self._globals.items():
            if name in space:
                live.setdefault(name, space[name])
        now: Variables = {}
        self._copy_into(now, live, earlier, levels=2)
        unchanged = all(map(is_, now.values(), map(earlier.get, now)))
        return earlier if unchanged and now.keys() == earlier.keys() else now

    def _copy_into(self, now: Variables, live: Variables, earlier: Variables, levels: int) -> None:
        for name, value in live.items():
            old = earlier.get(name, _UNSET)
            kind = type(value)
            if old is value or (type(old) is kind and same(old, value)):
                now[name] = old
                continue
            if kind in ATOMS:
                now[name] = value
                continue
            if kind is FunctionType:
                continue
            if levels and self._is_record(value):
                fields = {f"{name}[{key!r}]": item for key, item in value.items()}
                self._copy_into(now, fields, earlier, levels - 1)
                continue
            if kind not in _DATA:
                if _is_not_state(value):
                    continue
                if levels and (attributes := _attributes(name, value)):
                    self._copy_into(now, attributes, earlier, levels - 1)
                    continue
            copy = self.copier.copy(value, old)
            now[name] = old if same(old, copy) else copy

    def _is_record(self, value: Any) -> bool:
        if type(value) is not dict or not self.fields:
            return False
        named = all(type(key) is str and key in self.fields for key in value)
        return named and any(type(item) in (list, set, dict) for item in value.values())


def _is_not_state(value: object) -> bool:
    """Is it code, or an object whose insides are the affair of a library or of the checker?"""
    if isinstance(value, _NOT_STATE) or hasattr(type(value), "cache_clear"):
        return True
    return callable(value) and str(type(value).__module__).startswith("backtrail.")


def _shared_cells(helper: FunctionType, frame: FrameType) -> Iterable[tuple[str, object]]:
    """A helper that was made elsewhere may hold the board, but its numbers are its own affair."""
    cells = zip(helper.__code__.co_freevars, helper.__closure__ or (), strict=True)
    if _is_near(helper.__code__.co_qualname, frame.f_code.co_qualname):
        return cells
    return [(name, cell) for name, cell in cells if type(cell_value(cell)) not in ATOMS]


@functools.lru_cache(maxsize=256)
def _is_near(helper: str, caller: str) -> bool:
    return f"{caller}.".startswith(helper.rpartition("<locals>")[0])


def _attributes(name: str, value: object) -> Variables:
    """The public attributes of an object, read without running any of its code."""
    if isinstance(value, list | tuple | dict | set):
        return {}
    try:
        found = dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        found = {}
    for slot in getattr(type(value), "__slots__", ()):
        try:
            found[slot] = object.__getattribute__(value, slot)
        except AttributeError:
            continue
    if len(found) > MAX_ATTRIBUTES or "_value_" in found:  # an enum member is one value
        return {}
    return {f"{name}.{key}": item for key, item in found.items() if not key.startswith("__")}
