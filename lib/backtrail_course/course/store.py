"""The store in .backtrail/: typed values, each kept whole as a JSON file."""

from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from backtrail_course.atomic import write_whole
from backtrail_course.course import PRIVATE
from backtrail_course.errors import UserError

Value = TypeVar("Value")


class Stored(Generic[Value]):
    """One kind of value. Whoever writes it holds the course's lock."""

    def __init__(self, kind: type[Value], place: str, remedy: str) -> None:
        """`place` has a {} for each key. `remedy` is what to do if there is no backup."""
        self._kind, self._place, self._remedy = kind, place, remedy

    @cached_property
    def _adapter(self) -> TypeAdapter[Value]:
        return TypeAdapter(self._kind)

    def path(self, root: Path, *keys: str) -> Path:
        return root / PRIVATE / f"{self._place.format(*keys)}.json"

    def read(self, root: Path, *keys: str) -> Value:
        """Return what is stored, or an empty value if nothing is."""
        path = self.path(root, *keys)
        try:
            return self._adapter.validate_json(path.read_bytes())
        except FileNotFoundError:
            return self._kind()
        except ValueError:
            raise UserError(
                f"{path.relative_to(root)} is damaged: restore it from a backup, or {self._remedy}"
            ) from None

    def write(self, root: Path, value: Value, *keys: str) -> None:
        path = self.path(root, *keys)
        content = self._adapter.dump_json(value, indent=1, exclude_defaults=True)
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)
