"""Turn a lesson into an nbgrader master."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode, ValidationError
from nbformat.v4 import new_notebook

from backtrail_course.authoring.data_files import data_files, named_in
from backtrail_course.authoring.files_read import digest_of
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.locations import error_at
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.folds import (
    without_answers,
)
from backtrail_course.building.lesson_cells import LessonCells
from backtrail_course.building.release_steps import release_stages
from backtrail_course.errors import UserError

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def master(lesson: Lesson) -> NotebookNode:
    cells = LessonCells(lesson).finished()
    _give_ids(cells, lesson.settings.exam)
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    settings = {"exam": lesson.settings.exam, "plain_file": lesson.settings.plain_file}
    settings["hints"] = lesson.settings.exam and lesson.settings.hints  # or its release drops them
    chosen = {name: value for name, value in settings.items() if value}
    notebook.metadata["backtrail"] = {"chapter": lesson.id, "digest": _digest(notebook), **chosen}
    if data_files(lesson.folder) and (data := _data_for_students(lesson, notebook)):
        notebook.metadata.backtrail["data"] = {name: digest_of(data[name]) for name in data}
    return notebook


def _data_for_students(lesson: Lesson, notebook: NotebookNode) -> dict[str, Path]:
    """Return the files of exercises/ that the release names."""
    _, released = release_stages(notebook, {})
    found = named_in("\n".join(cell.source for cell in released.cells), lesson.folder)
    beside = lesson.path.parents[1] / "source" / lesson.id
    for cell in notebook.cells:
        needed = named_in(cell.source, lesson.folder) if grade_id(cell) in lesson.placed else {}
        for name in needed:
            if name not in found and not (beside / name).exists():
                cause = f"the solver reads {name}: name it in the docstring, for students to get"
                raise error_at(lesson.placed[grade_id(cell)].path, 1, cause)
    return found


def require_unedited(path: Path) -> None:
    """Refuse to go on if building would overwrite somebody's changes to a master."""
    with suppress(ValueError, ValidationError, AttributeError):
        notebook = nbformat.read(path, 4) if path.exists() else None
        if not notebook or notebook.metadata.backtrail.digest == _digest(notebook):
            return
    name = "/".join(path.parts[-3:])
    raise UserError(f"{name} was edited: move the change into its lesson, or use --force")


def _digest(notebook: NotebookNode) -> str:
    content = [(cell.source, cell.metadata.get("nbgrader")) for cell in notebook.cells]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _give_ids(cells: list[NotebookNode], is_exam: bool) -> None:
    """Ids come from content, so that a new paragraph leaves the other cells' ids alone."""
    taken = set()
    for cell in cells:
        is_cut = is_exam and cell.cell_type == "markdown"  # or a guess could be tried against it
        text = without_answers(cell.source, keep_hints=True) if is_cut else cell.source
        name = grade_id(cell) or hashlib.sha256(text.encode()).hexdigest()[:8]
        while name in taken:
            name += "x"
        taken.add(name)
        cell.id = name
