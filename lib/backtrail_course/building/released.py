"""Read what a released notebook says of itself: its title, its chapter and its cells' roles."""

import copy
import re

from nbformat import NotebookNode

from backtrail.running.beginning import Beginning, find_beginning
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.cell_roles import grade_id, role_of, with_role


def title(notebook: NotebookNode) -> str:
    """Return the main heading that the notebook opens with, or "" if it opens with none."""
    heading = re.match(r"# +(\S.*)", _first_text(notebook))
    return heading[1].strip() if heading else ""


def opening(notebook: NotebookNode, label: str) -> str:
    """Return the first sentence of the paragraph that a lesson opens with "Goal" or "Time"."""
    paragraph = _first_text(notebook).partition(f"**{label}.**")[2].partition("\n\n")[0]
    return re.split(r"(?<=\.) ", " ".join(paragraph.split()))[0]


def _first_text(notebook: NotebookNode) -> str:
    return "".join(c.source.lstrip() for c in notebook.cells[:1] if c.cell_type == "markdown")


def beginning_of(notebook: NotebookNode) -> Beginning | None:
    return find_beginning(cell.source for cell in notebook.cells if cell.cell_type == "code")


def chapter_behind(notebook: NotebookNode) -> Lesson | None:
    """Return the built-in chapter that a notebook is, edited or not."""
    begun = beginning_of(notebook)
    name = begun.chapter_id if begun and not begun.checks else ""
    return next((each for each in lessons() if each.id == name), None)


def up_to_date(notebook: NotebookNode) -> NotebookNode:
    """Return a copy. An early release gains the roles and the plain file's name that it lacks.

    There, an exercise's statement is the prose from the last heading down to its answer cell.
    """
    notebook = copy.deepcopy(notebook)
    lesson = chapter_behind(notebook)
    if not lesson or any(role_of(cell)[0] for cell in notebook.cells):
        return notebook
    notebook.metadata.setdefault("backtrail", {})
    notebook.metadata.backtrail.setdefault("plain_file", lesson.settings.plain_file)
    section: list[NotebookNode] = []
    for cell in notebook.cells:
        if (name := grade_id(cell)) in lesson.placed:
            with_role(cell, name, "answer")
            for prose in section:
                with_role(prose, name, "statement")
            section = []
        elif cell.cell_type == "markdown":
            section = [cell] if re.match("#+ ", cell.source) else [*section, cell]
    return notebook
