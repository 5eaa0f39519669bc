"""Find a chapter's tasks: in the kit's own data, or packed into an assignment's notebook."""

import base64
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.outcomes import Function
from backtrail.core.tasks import Chapter, ExamQuestion, Points, Task, Terms, Unknown
from backtrail.core.values import dumps, loads
from backtrail.puzzles.declared import contract_from
from backtrail.running.calling import home_of
from backtrail.running.cells import Cell, defines
from backtrail.running.open_notebook import follow_cells
from backtrail.running.run_all import keep_going_after_errors

_PACK_FORMAT = 3  # the first has no recordings, and the second no questions
_DATA = files("backtrail") / "data"
_current: Chapter | None = None

ADDED_LATER = {"11-practice": {"gold_run", "fewest_squares", "addition_chain"}}
"""What a chapter's first notebooks lack. Those that have it say so, by the `points` of `begin`."""


@cache
def _rows(chapter_id: str, name: str) -> list[Any]:
    path = _DATA / chapter_id / f"{name}.jsonl"
    if not path.is_file():
        raise Unknown(f"Chapter {chapter_id} has nothing called {name!r}.")
    return [loads(line) for line in path.read_bytes().splitlines()]


def _stored_cases(chapter_id: str, name: str, part: str) -> list[Case]:
    return [Case(*row) for row in _rows(chapter_id, f"{name}-{part}")]


def task_from(terms: Terms, load_cases: Callable[[str], list[Case]] | None = None) -> Task:
    """A task that is ready to judge. Its visible cases are the kit's, unless others are given."""
    stored = partial(_stored_cases, terms.chapter, terms.name)
    return Task(*terms, contract_from(terms.contract), load_cases or stored)


def chapter_ids() -> list[str]:
    folders = _DATA.iterdir() if _DATA.is_dir() else []  # a plain file's kit has no chapters
    return sorted(folder.name for folder in folders if folder.is_dir())


@cache
def chapter(chapter_id: str) -> Chapter:
    """One of the kit's own chapters."""
    if chapter_id not in chapter_ids():
        raise Unknown(f"There is no chapter {chapter_id!r}, only: {', '.join(chapter_ids())}.")
    provided, demonstrations, *rows = _rows(chapter_id, "chapter")
    tasks = [task_from(Terms(*row)) for row in rows]
    return Chapter(chapter_id, {task.name: task for task in tasks}, provided, demonstrations)


def packed(assignment: Chapter) -> str:
    """An assignment's tasks and visible cases as one line of text, for `begin(checks=...)`."""
    tasks = [
        [task.terms, {p: [tuple(case.row) for case in task.visible_cases(p)] for p in task.points}]
        for task in assignment.tasks.values()
    ]
    data = [1, assignment.provided, assignment.demonstrations, tasks]
    if questions := [list(each) for each in assignment.questions.values()]:
        data = [_PACK_FORMAT, *data[1:], assignment.recordings, questions]
    elif assignment.recordings:
        data = [2, *data[1:], assignment.recordings]
    return base64.b64encode(zlib.compress(dumps(data).encode(), 9)).decode()


def _unpacked(chapter_id: str, checks: str) -> Chapter:
    try:
        version, *data = loads(zlib.decompress(base64.b64decode(checks)))
    except (ValueError, zlib.error):
        raise Unknown(
            "The long line that starts with backtrail.begin has been changed. "
            "Copy it from a fresh copy of the notebook."
        ) from None
    if version > _PACK_FORMAT:
        raise Unknown("This notebook needs a newer Backtrail kit: ask your instructor for it.")
    provided, demonstrations, rows, *later = data
    recordings, questions = later + [{}, []][len(later) :]
    tasks = [_unpacked_task(Terms(*terms), cases) for terms, cases in rows]
    named = {task.name: task for task in tasks}
    asked = {row[0]: ExamQuestion(*row) for row in questions}
    return Chapter(chapter_id, named, provided, demonstrations, recordings, asked)


def _unpacked_task(terms: Terms, rows: dict[str, list[Any]]) -> Task:
    """Return the task. One borrowed from a chapter has this kit's contract, as in grading."""
    if terms.chapter in chapter_ids() and terms.name in chapter(terms.chapter).tasks:
        terms = terms._replace(contract=chapter(terms.chapter).tasks[terms.name].contract_terms)
    return task_from(terms, lambda part: [Case(*row) for row in rows[part]])


def chapter_of(
    chapter_id: str, points: dict[str, Points] | None = None, checks: str = ""
) -> Chapter:
    """The chapter that `begin` starts with these arguments."""
    found = _unpacked(chapter_id, checks) if checks else chapter(chapter_id)
    if points is None:
        lacking = () if checks else ADDED_LATER.get(chapter_id, ())
        points = {name: task.points for name, task in found.tasks.items() if name not in lacking}
        points |= {name: {"check": each.points} for name, each in found.questions.items()}
    kept = (task for task in found.tasks.values() if task.name in points)
    asked = (each for each in found.questions.values() if each.name in points)
    return replace(
        found,
        tasks={t.name: replace(t, points=points[t.name]) for t in kept},
        questions={q.name: q._replace(points=sum(points[q.name].values())) for q in asked},
    )


def begin(chapter_id: str, points: dict[str, Points] | None = None, checks: str = "") -> None:
    """Say which chapter this notebook is: two chapters may ask for a function of one name.

    An instructor's assignment brings its own `checks`, and a release may have other `points`.
    From here on, a cell that fails does not stop Run All.
    """
    make_current(chapter_of(chapter_id, points, checks))
    keep_going_after_errors()
    follow_cells(chapter_id)


def current() -> Chapter:
    """Return the chapter that was begun."""
    if not _current:
        raise Unknown("Run the notebook's first code cell, which calls backtrail.begin, first.")
    return _current


def make_current(begun: Chapter) -> None:
    global _current
    _current = begun


def frozen(name: str) -> Any:
    """A recording or a plot's data, by the name that its lesson gave it."""
    if _current and name in _current.recordings:
        return _current.recordings[name]
    for chapter_id in sorted(chapter_ids(), key=lambda each: not _current or each != _current.id):
        if (_DATA / chapter_id / f"{name}.jsonl").is_file():
            return _rows(chapter_id, name)[0]
    raise Unknown(f"No lesson has anything called {name!r}.")


def tasks_for(fn: Function) -> list[Task]:
    """The tasks that `fn` may be answering: several only if the notebook's chapter has none."""
    names = [getattr(fn, "__name__", "")]
    home = home_of(fn)
    names += [name for name, value in home.items() if value is fn]
    own = list(_tasks_named(names, [_current] if _current else []))
    return own or list(_tasks_named(names, map(chapter, chapter_ids())))


def _tasks_named(names: Sequence[str], chapters: Iterable[Chapter]) -> Iterator[Task]:
    for each in chapters:
        yield from [each.tasks[name] for name in names if name in each.tasks][:1]


def chapter_setting(task: Task) -> Chapter:
    """Return the chapter or assignment in which `tasks_for` found the task."""
    return _current if _current and task.name in _current.tasks else chapter(task.chapter)


def task_for(fn: Function) -> Task | None:
    return next(iter(tasks_for(fn)), None)


def likely_chapters(cells: Iterable[Cell]) -> list[Chapter]:
    """The kit's chapter that the file begins, or else those with most of its functions."""
    text = "\n".join(cell.source for cell in cells)
    chapters = [chapter(chapter_id) for chapter_id in chapter_ids()]
    counts = {c.id: sum(defines(text, name) for name in c.tasks) for c in chapters}
    begun = [c for c in chapters if counts[c.id] and re.search(rf"begin\(\s*['\"]{c.id}", text)]
    return begun or [c for c in chapters if counts[c.id] == max(counts.values()) > 0]
