"""nbgrader's steps for making a release, with what Backtrail adds to them."""

import copy
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    NbGraderPreprocessor,
    SaveCells,
)

from backtrail import catalog
from backtrail.core.tasks import Chapter, Points, Unknown
from backtrail.running.beginning import find_beginning
from backtrail_course.authoring.markers import with_exact_markers
from backtrail_course.building.cell_roles import grade_id, role_of
from backtrail_course.building.exercise_cells import points_heading
from backtrail_course.building.folds import without_answers
from backtrail_course.building.late_days import AnnounceLateDays

_SILENT = logging.Logger("release", logging.CRITICAL)  # a step raises whatever it logs


def release_steps() -> list[type]:
    """nbgrader's preprocessors, with ours around those that clear."""
    steps = list(GenerateAssignment.preprocessors.default())
    after = steps.index(ClearMarkScheme) + 1
    steps[after:after] = [AnnounceLateDays, ShowGivenPoints, HideExamAnswers, DropSavedState]
    steps.insert(steps.index(ClearSolutions) + 1, BlankResponses)
    steps.insert(steps.index(ClearSolutions), MendMarkers)
    return steps


def release_stages(
    source: NotebookNode, resources: dict[str, Any], app: object = None
) -> tuple[NotebookNode, NotebookNode]:
    """Return the notebook as the gradebook stores it, and as students get it."""
    notebook = with_tests = copy.deepcopy(source)
    for step in release_steps():
        if step is SaveCells:
            with_tests = copy.deepcopy(notebook)
        else:
            notebook, resources = _apply(step(parent=app, log=_SILENT), notebook, resources)
    return with_tests, notebook


def _apply(step: Any, notebook: NotebookNode, resources: Any) -> Any:
    try:
        return step.preprocess(notebook, resources)
    except CellExecutionError as error:  # AUTOTEST runs the master; this error cannot be printed
        raise ValueError(f"a cell raises {error.ename}: {error.evalue}") from None
    finally:
        if kernel := getattr(step, "kc", None):  # which it leaves running if it fails
            kernel.shutdown()


class MendMarkers(NbGraderPreprocessor):  # type: ignore[misc]
    """Unmended, `begin solution` loses a cell its signature, and `BEGIN HIDDEN TEST` goes out."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        kinds = {
            "solution": ClearSolutions,
            "test": ClearHiddenTests,
            "mark_scheme": ClearMarkScheme,
        }
        for kind, clearing in kinds.items():
            step = clearing(config=self.config)
            begin, end = (getattr(step, f"{side}_{kind}_delimeter") for side in ("begin", "end"))
            for cell in nb.cells:
                cell.source = with_exact_markers(cell.source, begin, end)
        return nb, resources


class BlankResponses(NbGraderPreprocessor):  # type: ignore[misc]
    """Leave a question with points its empty answer, without nbgrader's stub."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        stub = ClearSolutions(config=self.config).code_stub["python"]
        for cell in (cell for cell in nb.cells if role_of(cell)[1] == "response"):
            cell.source = cell.source.removesuffix(stub).rstrip()
        return nb, resources


class HideExamAnswers(NbGraderPreprocessor):  # type: ignore[misc]
    """Take from an exam its questions' answers, its comments, and hints that it did not ask for."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        settings = nb.metadata.get("backtrail", {})
        if settings.get("exam"):
            settings.pop("digest", None)  # each choice of a question could be tried against it
        for cell in list(nb.cells) if settings.get("exam") else []:
            if cell.cell_type == "markdown":
                cell.source = without_answers(cell.source, bool(settings.get("hints")))
                if not cell.source and not grade_id(cell):
                    nb.cells.remove(cell)
        return nb, resources


class DropSavedState(NbGraderPreprocessor):  # type: ignore[misc]
    """A master that was run keeps its players, solutions and all, outside the cells' outputs."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            for name in ("widgets", "execution", "colab"):
                cell.metadata.pop(name, None)
            for name in list(cell.get("attachments", {})):
                if f"attachment:{name}" not in unquote(cell.source):
                    del cell.attachments[name]  # a picture in a solution that has been cleared
        return nb, resources


class ShowGivenPoints(NbGraderPreprocessor):  # type: ignore[misc]
    """Where the points of a master's cells were changed, tell the student and the kit."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        beginning = find_beginning(cell.source for cell in nb.cells if cell.cell_type == "code")
        with suppress(Unknown):
            chapter = catalog.chapter_of(*beginning) if beginning else Chapter("", {}, [], [])
            shown = {name: task.points for name, task in chapter.tasks.items()}
            shown |= {name: {"check": each.points} for name, each in chapter.questions.items()}
            given = {name: points for name in shown if (points := _given(nb, name, shown[name]))}
            if beginning and given and given != shown:
                changes = {beginning.call: beginning._replace(points=given).call}
                changes |= {points_heading(n, shown[n]): points_heading(n, given[n]) for n in given}
                for cell in nb.cells:
                    for old, new in changes.items():
                        cell.source = cell.source.replace(old, new)
        return nb, resources


def _given(notebook: NotebookNode, name: str, parts: Points) -> Points:
    cells = {grade_id(cell): cell for cell in notebook.cells}
    cells |= {f"{n}-check": cell for n, cell in cells.items() if role_of(cell)[1] == "response"}
    present = {part: cells[f"{name}-{part}"] for part in parts if f"{name}-{part}" in cells}
    return {part: cell.metadata.nbgrader.get("points", 0) for part, cell in present.items()}
