"""The tasks of each chapter, as the build froze them into the kit."""

import inspect
import pkgutil
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from backtrail.checking.calling import Function, home_of
from backtrail.checking.contracts import Case, Contract
from backtrail.checking.values import loads

_DATA = files("backtrail") / "data"
_current: str | None = None


class Unknown(LookupError):
    """No chapter, task or part has this name."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback


@dataclass(frozen=True)
class Task:
    """What the kit knows of an exercise. Its parts are "check" and perhaps "pruning"."""

    chapter: str
    name: str
    contract_name: str
    points: dict[str, int]
    board: str
    requirements: list[str]
    seconds: float

    @cached_property
    def contract(self) -> Contract:
        """Named like "graphs:COLOURINGS", a module of `puzzles` and a constant in it."""
        contract: Contract = pkgutil.resolve_name(f"backtrail.puzzles.{self.contract_name}")
        return contract

    @property
    def optional(self) -> bool:
        return not any(self.points.values())

    def visible_cases(self, part: str) -> list[Case]:
        """The cases that a student can try, simplest first."""
        if part not in self.points:
            raise Unknown(f"{self.name} has no part {part!r}, only: {', '.join(self.points)}.")
        return [Case(*row) for row in _rows(self.chapter, f"{self.name}-{part}")]


@dataclass(frozen=True)
class Chapter:
    id: str
    tasks: dict[str, Task]
    provided: list[str]  # the definitions that the blank notebook makes, starters included
    demonstrations: list[str]  # its other statements


@cache
def _rows(chapter_id: str, name: str) -> list[Any]:
    path = _DATA / chapter_id / f"{name}.jsonl"
    if not path.is_file():
        raise Unknown(f"Chapter {chapter_id} has nothing called {name!r}.")
    return [loads(line) for line in path.read_bytes().splitlines()]


def chapter_ids() -> list[str]:
    return sorted(folder.name for folder in _DATA.iterdir() if folder.is_dir())


@cache
def chapter(chapter_id: str) -> Chapter:
    if chapter_id not in chapter_ids():
        raise Unknown(f"There is no chapter {chapter_id!r}, only: {', '.join(chapter_ids())}.")
    provided, demonstrations, *rows = _rows(chapter_id, "chapter")
    return Chapter(chapter_id, {row[1]: Task(*row) for row in rows}, provided, demonstrations)


def begin(chapter_id: str) -> None:
    """Say which chapter this notebook is: two chapters may ask for a function of one name."""
    global _current
    _current = chapter(chapter_id).id


def _chapters_nearest_first() -> list[Chapter]:
    return [chapter(name) for name in sorted(chapter_ids(), key=lambda name: name != _current)]


def frozen(name: str) -> Any:
    """A recording or a plot's data, by the name that its lesson gave it."""
    for candidate in _chapters_nearest_first():
        if (_DATA / candidate.id / f"{name}.jsonl").is_file():
            return _rows(candidate.id, name)[0]
    raise Unknown(f"No lesson has anything called {name!r}.")


def tasks_for(fn: Function) -> list[Task]:
    """The tasks that `fn` may be answering: several only if no chapter has begun."""
    names = [getattr(fn, "__name__", "")]
    home = home_of(fn.__func__ if inspect.ismethod(fn) else fn)
    names += [name for name, value in home.items() if value is fn]
    found = []
    for candidate in _chapters_nearest_first():
        found += [candidate.tasks[name] for name in names if name in candidate.tasks][:1]
    return found[:1] if found and found[0].chapter == _current else found


def task_for(fn: Function) -> Task | None:
    return next(iter(tasks_for(fn)), None)
