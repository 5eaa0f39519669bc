"""Copies of a running function's values, made of built-in types."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from backtrail.core.instances import Expression, Instance, label
from backtrail.core.values import show

MAX_ITEMS = 20_000  # in one copy
MAX_NESTING = 8
ATOMS = frozenset({int, float, complex, bool, str, bytes, range, Fraction, type(None)})


@dataclass(frozen=True, eq=False)
class Uncopied:
    """Stands for a value that is not copied: an object, or something very large."""

    text: str

    def __eq__(self, other: object) -> bool:
        # Never NotImplemented, which would run the student's own __eq__.
        return isinstance(other, Uncopied) and other.text == self.text

    def __repr__(self) -> str:
        return self.text

    def __hash__(self) -> int:
        return hash(self.text)


def same(copy: object, value: object) -> bool:
    """Does `value` still equal a copy taken earlier?"""
    try:
        return copy is value or (type(copy) is type(value) and bool(copy == value))
    except Exception:  # such as an array inside a list, which has no single truth value
        return False


def _first_atom(value: object) -> list[object]:
    """Return the attribute that best tells an object from others. None of its code is run."""
    with suppress(AttributeError):
        own = {} if callable(value) else object.__getattribute__(value, "__dict__")
        return [each for each in own.values() if type(each) in (int, float, str)][:1]
    return []


class Copier:
    """Copies values into plain lists, tuples, dicts and sets, and counts the work."""

    def __init__(self) -> None:
        self.items_copied = 0
        self._stop_at = 0

    def copy(self, value: object, earlier: object = None) -> Any:
        """A copy of `value` that shares whatever has not changed with an `earlier` copy."""
        self._stop_at = self.items_copied + MAX_ITEMS
        return self._copy(value, earlier, MAX_NESTING)

    def _copy(self, value: Any, earlier: object, nesting: int) -> Any:
        kind = type(value)
        if kind in ATOMS:
            return value
        if kind.__module__ == "numpy" and getattr(value, "size", MAX_ITEMS) < MAX_ITEMS:
            return self._copy(value.tolist(), earlier, nesting - 1) if nesting else Uncopied("…")
        if kind in (Instance, Expression):
            return Uncopied(show(value))
        if isinstance(value, Enum):
            return Uncopied(f"{kind.__name__}.{value.name}")
        if not isinstance(value, list | tuple | deque | set | frozenset | dict):
            return Uncopied(label(kind.__name__, _first_atom(value)))
        if not nesting or self.items_copied + len(value) > self._stop_at:
            return Uncopied(f"<{kind.__name__} of {len(value):,}>")
        self.items_copied += len(value)
        nesting -= 1
        if isinstance(value, dict):
            return {
                self._copy(key, None, nesting): self._copy(item, None, nesting)
                for key, item in value.items()
            }
        old = earlier if isinstance(earlier, list) else []
        items = [
            old[i] if i < len(old) and same(old[i], item) else self._copy(item, None, nesting)
            for i, item in enumerate(value)
        ]
        for plain in (tuple, set, frozenset):
            if isinstance(value, plain):
                return plain(items)
        return items
