"""The kit's data: visible cases, recordings and plot series, with no code that solves anything."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from nbformat import NotebookNode

from backtrail.core.values import dumps
from backtrail.running.statements import lesson_code
from backtrail.tracing.recording import Recording
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.preparing import describe, make_cases
from backtrail_course.building.hand_practice import practice_of


def kit_data(lesson: Lesson, release: NotebookNode) -> dict[str, str]:
    """Return the text of each file in the kit's folder for this chapter."""
    code = [cell.source for cell in release.cells if cell.cell_type == "code"]
    placed = list(lesson.placed.values())
    tasks = [each.terms for each in describe(placed)]
    files = {"chapter": _lines([*lesson_code(code), *tasks])}
    for name, parts in zip(lesson.placed, make_cases(placed, None), strict=True):
        for part, cases in parts.items():
            files[f"{name}-{part}"] = _lines(case.row for case in cases.visible)
    has_demos = (lesson.folder / "demos.py").is_file()
    makers: Mapping[str, Callable[[], object]] = lesson.module("demos").FROZEN if has_demos else {}
    for name, make in makers.items():
        files[name] = _lines([_as_data(make())])
    for name in lesson.by_hand:
        files |= {key: _lines([data]) for key, data in practice_of(lesson, name).items()}
    return {f"{name}.jsonl": text for name, text in files.items()}


def _as_data(value: object) -> object:
    if isinstance(value, Recording):
        return value.to_json()
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    return value


def _lines(rows: Iterable[Any]) -> str:
    return "".join(dumps(row) + "\n" for row in rows)
