"""Copies of a running function's values, and their text. Neither depends on an address."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

MAX_ITEMS = 20_000  # in one copy
MAX_NESTING = 8
ATOMS = frozenset({int, float, complex, bool, str, bytes, range, Fraction, type(None)})


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not copied: an object, or something very large."""

    text: str

    def __eq__(self, other: object) -> bool:
        # Never NotImplemented, which would run the student's own __eq__.
        return isinstance(other, Opaque) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


def same(copy: object, value: object) -> bool:
    """Does `value` still equal a copy taken earlier?"""
    try:
        return copy is value or (type(copy) is type(value) and bool(copy == value))
    except Exception:  # such as an array inside a list, which has no single truth value
        return False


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
            return self._copy(value.tolist(), earlier, nesting - 1) if nesting else Opaque("…")
        if isinstance(value, Enum):
            return Opaque(f"{kind.__name__}.{value.name}")
        if not isinstance(value, list | tuple | deque | set | frozenset | dict):
            return Opaque(f"<{kind.__name__}>")
        if not nesting or self.items_copied + len(value) > self._stop_at:
            return Opaque(f"<{kind.__name__} of {len(value):,}>")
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


def show(value: object, width: int = 80) -> str:
    """A copied value as Python would print it, with sets in order, cut to `width`."""
    text = _text(value, width)
    return text if len(text) <= width else text[: width - 1] + "…"


def _text(value: Any, width: int) -> str:
    if isinstance(value, Opaque):
        return value.text
    if isinstance(value, int) and value.bit_length() > 1000:
        return f"<int of {value.bit_length():,} bits>"
    if isinstance(value, str | bytes):
        return repr(value[:width])
    if not isinstance(value, list | tuple | set | frozenset | dict):
        return repr(value)
    parts: list[str] = []
    for item in in_order(value):
        parts.append(_text(item, width))
        if isinstance(value, Mapping):
            parts[-1] += ": " + _text(value[item], width)
        width -= len(parts[-1]) + 2
        if width < -2:
            break
    inside = ", ".join(parts)
    if isinstance(value, list):
        return f"[{inside}]"
    if isinstance(value, tuple):
        return f"({inside},)" if len(value) == 1 else f"({inside})"
    return f"{{{inside}}}" if value or isinstance(value, dict) else "set()"


def in_order(items: Any) -> Any:
    """A copied collection's items, in an order that is the same on every run."""
    if not isinstance(items, set | frozenset):
        return items
    return sorted(items, key=lambda x: (0, x, "") if type(x) is int else (1, 0, _text(x, 200)))
