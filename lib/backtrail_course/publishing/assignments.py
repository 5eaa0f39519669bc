"""Choose what is published: a course's releases less its exams, or else the built-in chapters."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme

from backtrail_course.authoring.answer_cell import without_markers
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson, own_lessons
from backtrail_course.authoring.locations import suggestion
from backtrail_course.building import late_days
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_text, release
from backtrail_course.building.release_files import (
    gone_from_source,
    on_extra_files,
    require_no_markers,
)
from backtrail_course.building.release_steps import (
    DropSavedState,
    HideExamAnswers,
    MendMarkers,
)
from backtrail_course.building.released import chapter_behind
from backtrail_course.building.writing import Files, files_under
from backtrail_course.course import SETTINGS_FILE, Course, open_course
from backtrail_course.errors import UserError


@dataclass(frozen=True)
class Assignment:
    name: str
    files: Files  # what students get
    notebooks: dict[str, NotebookNode]  # those of its files that nbgrader marks
    solutions: dict[str, dict[str, str]] = field(default_factory=dict)  # by notebook and grade id
    with_results: set[str] = field(default_factory=set)  # notebooks whose results are no secret


def chosen_assignments(
    destination: Path, only: Sequence[str], solutions: bool = False, results: Sequence[str] = ()
) -> list[Assignment]:
    """What goes to the destination. A master's solutions are read only if asked for.

    `solutions` asks for them all, and `results` for those of the assignments that it names.
    """
    if not Path(SETTINGS_FILE).is_file():
        known = {each.id: each for each in lessons()}
        _named(results, list(known))  # theirs are shown anyway
        return [built_in(known[name], solutions) for name in _named(only, list(known)) or known]
    course = open_course()
    tree = course.folder("release", "any").parent
    for kept_apart in (tree, course.folder("source", "any").parent):
        if destination.resolve().is_relative_to(kept_apart.resolve()):
            raise UserError(f"nbgrader would take {destination} for a chapter: name another folder")
    released = [each.name for each in sorted(tree.glob("[!.]*/")) if files_under(each)]
    if not released:
        raise UserError("nothing is released yet: run nbgrader generate_assignment CHAPTER")
    # A lesson may say so before it is built again.
    declared = {each.id for each in own_lessons(course.root) if each.settings.exam}
    exams = [name for name in released if name in declared or course.is_exam(name)]
    names = _named(only, released) or _all_but(exams, course, released)
    solved = names if solutions else _named(results, released)
    return [_released(course, name, name in exams, name in solved) for name in names]


def built_in(lesson: Lesson, solutions: bool = False) -> Assignment:
    source, file = master(lesson), f"{lesson.id}.ipynb"
    blank = release(source)
    found = {file: _solutions_in(source)} if solutions else {}
    return Assignment(
        lesson.id, {file: notebook_text(blank).encode()}, {file: blank}, found, {file}
    )


def _named(only: Sequence[str], known: list[str]) -> list[str]:
    wanted = [name.rstrip("/") for name in only]
    for name in wanted:
        if name not in known:
            raise UserError(f"nothing called {name!r} is released{suggestion(name, known)}")
    return [name for name in known if name in wanted]


def _all_but(exams: list[str], course: Course, released: list[str]) -> list[str]:
    if left_out := sorted(set(course.assignments()) - set(released)):
        print(f"Not released, so left out: {', '.join(left_out)}")
    if exams == released:
        raise UserError(f"only exams are released: to publish one, add --only {exams[0]}")
    if exams:
        print(f"Exams, so left out unless --only names them: {', '.join(exams)}")
    return [name for name in released if name not in exams]


def _released(course: Course, name: str, is_exam: bool, solutions: bool) -> Assignment:
    folder = course.folder("release", name)
    if gone := gone_from_source(course, name):
        print(f"{name}: no longer for students, so left out: {', '.join(gone)}")
    files = {file: data for file, data in files_under(folder).items() if file not in gone}
    for line in on_extra_files(name, files):
        print(line)
    found = Assignment(name, files, {})
    for file in found.files:
        if file.endswith(".ipynb"):
            stored = _read(folder / file)
            notebook, _ = DropSavedState().preprocess(copy.deepcopy(stored), {})
            if is_exam:
                notebook.metadata.backtrail = {**stored.metadata.get("backtrail", {}), "exam": True}
                HideExamAnswers().preprocess(notebook, {})
            if notebook != stored:  # made by nbgrader on its own, or before it became an exam
                found.files[file] = notebook_text(notebook).encode()
            if "/" not in file:
                found.notebooks[file] = notebook
        require_no_markers(name, file, found.files[file])
    for file in found.notebooks if solutions else []:
        if (path := course.folder("source", name) / file).is_file():
            found.solutions[file] = _solutions_in(_read(path), course.coursedir.parent)
    for file, notebook in found.notebooks.items():
        if solutions or (not is_exam and _asks_nothing_new(notebook)):
            found.with_results.add(file)
    return found


def _asks_nothing_new(notebook: NotebookNode) -> bool:
    """Is it a built-in chapter with nothing added or changed? Its results are in our own book."""
    if not (lesson := chapter_behind(notebook)):
        return False
    added = _paragraphs(notebook) - _paragraphs(release(master(lesson)))
    return all(each.startswith(late_days.OPENING) for each in added)


def _paragraphs(notebook: NotebookNode) -> set[str]:
    return {each for cell in notebook.cells for each in cell.source.split("\n\n")}


def _solutions_in(source: NotebookNode, app: object = None) -> dict[str, str]:
    """The code of a master's answer cells, less hidden tests and mark schemes."""
    source = copy.deepcopy(source)
    source.cells = [c for c in source.cells if c.cell_type == "code" and utils.is_solution(c)]
    try:
        MendMarkers(parent=app).preprocess(source, {})
        ClearHiddenTests(parent=app, enforce_metadata=False).preprocess(source, {})
        ClearMarkScheme(parent=app, enforce_metadata=False).preprocess(source, {})
    except (RuntimeError, ValueError) as error:
        raise UserError(f"the solutions of a master cannot be read: {error}") from None
    return {grade_id(cell): without_markers(cell.source) for cell in source.cells}


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise UserError(f"{'/'.join(path.parts[-3:])} is damaged, or is not a notebook") from None
    return notebook
