"""Run a released notebook, and make it a page of the book. Its cells keep their ids and roles."""

import copy
import html
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from urllib.parse import quote

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader import utils

from backtrail_course.authoring.answers import source_of
from backtrail_course.building import readers_edition as edition
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.kernel_run import error_in, failure, outputs_of
from backtrail_course.building.released import beginning_of, chapter_behind, title, up_to_date
from backtrail_course.errors import UserError
from backtrail_course.publishing.assignments import Assignment
from backtrail_course.publishing.cell_needs import needs_of
from backtrail_course.publishing.frozen_settings import Freezer, with_controls
from backtrail_course.publishing.prose import page, without_notebook_advice

_HOST = """\
from backtrail_course.publishing.book_kernel import prepare_kernel
prepare_kernel({public!r})
del prepare_kernel"""
_WRITING = '<div class="live-writing tag_live-{index}"></div>'


@dataclass
class ChapterPage:
    name: str  # of its file in the book, less the suffix
    assignment: Assignment
    file: str
    shows_solutions: bool

    def __post_init__(self) -> None:
        self.notebook = up_to_date(self.assignment.notebooks[self.file])
        self.title = title(self.notebook) or self.file.removesuffix(".ipynb")
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        self.exercises = [grade_id(cell) for cell in self.code if utils.is_solution(cell)]
        masters = self.assignment.solutions.get(self.file, {})
        self.folded = masters if self.shows_solutions else {}
        # Ours are public. An instructor's, and an exam's, are run only where they are shown.
        lesson = chapter_behind(self.notebook)
        is_exam = self.notebook.metadata.get("backtrail", {}).get("exam")
        ours = [name for name in self.exercises if lesson and name in lesson.placed and not is_exam]
        self.answers = {n: source_of(lesson.exercise(n)) for n in ours if lesson} | masters
        self.needs = needs_of(self.notebook.cells, self.answers)
        # What a solver gives for another setting may be just what the instructor is asking.
        is_open = self.file in self.assignment.with_results
        may_freeze = is_open or not (is_exam or self.answers)
        self.freezer = Freezer(self.notebook.cells, self.needs if may_freeze else {})
        self._could_open = not (is_open or is_exam)
        self.lost_exercises = bool(lesson and lesson.placed.keys() - set(ours))
        self.is_ours = lesson is not None
        kernel = self.notebook.metadata.get("kernelspec", {})
        self.language = kernel.get("language", "python").lower()
        for cell in self.code:
            cell.outputs, cell.execution_count = [], None

    def run(self, is_live: bool = False) -> None:
        """Give the cells their outputs. After an unanswered exercise, a cell may well fail."""
        if self.language != "python":
            return
        where, steps = f"{self.assignment.name}/{self.file}", list(self._steps())
        lines = {line.strip() for cell in self.code for line in cell.source.split("\n")}
        host = _HOST.format(public=None if self.shows_solutions else {"", *lines})
        pairs = ((source, self.freezer.code_after(cell, is_live)) for cell, source, _ in steps)
        _, *run = outputs_of([host, *chain(*pairs)], where, self.assignment.files)
        if not self.shows_solutions:
            run = _without_quotes(run, "\n".join(self.answers.values()), lines)
        for (cell, source, may_fail), outputs, after in zip(
            steps, run[::2], run[1::2], strict=True
        ):
            error = error_in(outputs)
            if not error or "raises-exception" in cell.metadata.get("tags", []):
                # A verdict on a finished answer would stand under a starter that has not earned it.
                is_shown = not (utils.is_solution(cell) or is_test(cell))
                cell.outputs = list(map(_without_traceback, outputs)) if is_shown else []
                if shortfall := self.freezer.store(cell, after):
                    print(f"{where}: {shortfall}")
            elif not may_fail:
                raise UserError(failure(where, source, error))
            elif not error.startswith("NotImplementedError"):
                advice = "It is shown with no output, since it may need a finished answer."
                print(failure(where, source, error), advice, sep="\n", file=sys.stderr)
        if self._could_open and self.exercises and self.freezer.has_left_out:
            option = f"--results {self.assignment.name}"
            print(f"{where}: its controls need the reader's answers. To show yours, add {option}")

    def _steps(self) -> Iterator[tuple[NotebookNode, str, bool]]:
        """Each cell that is run, the code run for it, and whether an answer is missing by then."""
        is_missing = self.lost_exercises
        for cell in self.code:
            name = grade_id(cell)
            is_missing |= utils.is_solution(cell) and name not in self.answers
            is_verdict = is_check(cell) or "backtrail.check_all(" in cell.source
            if not (is_verdict or (is_test(cell) and is_missing)):
                yield cell, self.answers.get(name, cell.source), is_missing

    def finished(self, download: str, live_data: str = "") -> NotebookNode:
        """The page, with a title and a note on top, and the code as readers should see it.

        With `live_data`, which is HTML, its cells are ready to become editors.
        """
        which = "shown" if self.folded else "hidden" if self.answers else "none"
        answers = page(f"answers-{which}.md").strip() if self.exercises else ""
        template = "chapter-note-live.md" if live_data else "chapter-note.md"
        note = page(template, download=quote(download), answers=answers)
        cells = list(self._for_readers(bool(live_data)))
        if title(self.notebook):
            cells[0].source = cells[0].source.lstrip().partition("\n")[2]
        if live_data:
            cells.append(new_markdown_cell(page("chapter-foot.md", data=live_data), id="live-foot"))
        heading = new_markdown_cell(f"# {self.title}\n\n{note}", id=edition.NOTE)
        notebook: NotebookNode = new_notebook()
        notebook.cells = [heading, *cells]
        for number, cell in enumerate(notebook.cells):
            cell.setdefault("id", f"cell-{number}")
        notebook.metadata.language_info = {"name": self.language}
        return notebook

    def _for_readers(self, is_live: bool) -> Iterator[NotebookNode]:
        for index, cell in enumerate(copy.deepcopy(self.notebook.cells)):
            if cell.cell_type == "code":
                cell.source = shown_source(cell)
                is_solved = index in self.needs and self.needs[index].is_solved
                for each in cell.outputs:
                    if "text/html" in each.get("data", {}):
                        each.data = {"text/html": with_controls(each, is_solved)}
                if is_live:
                    cell.metadata.tags = [*cell.metadata.get("tags", []), "live", f"live-{index}"]
                else:
                    cell.source = edition.without_prompts(cell.source)
            elif utils.is_solution(cell):
                cell.source = _WRITING.format(index=index) if is_live else edition.NO_ANSWER_CELL
            else:
                cell.source = self._linked(cell)
                if self.is_ours:
                    cell.source = without_notebook_advice(cell.source, is_live)
            if not is_check(cell):
                yield cell
            if grade_id(cell) in self.folded:
                yield edition.solution_cell(grade_id(cell), self.folded[grade_id(cell)])

    def _linked(self, cell: NotebookNode) -> str:
        """The text, with its pictures and links aimed at where the book keeps them."""
        targets = {
            form: f"downloads/{quote(self.assignment.name)}/{quote(name)}"
            for name in self.assignment.files
            for form in (name, quote(name), f"./{name}")
            if len(self.assignment.files) > 1
        }
        for name, forms in cell.get("attachments", {}).items():
            for kind, data in forms.items():
                targets[f"attachment:{quote(name)}"] = f"data:{kind};base64,{''.join(data.split())}"
        text = str(cell.source)
        for old, new in targets.items():
            text = text.replace(f"]({old})", f"]({new}){{.external}}")  # not a page of the book
            text = text.replace(f'="{old}"', f'="{new}"')
        return text


def is_test(cell: NotebookNode) -> bool:
    return bool(utils.is_grade(cell) and not utils.is_solution(cell))


def is_check(cell: NotebookNode) -> bool:
    """Is it a test that only calls `check`? A page has a button in its place, or nothing."""
    return is_test(cell) and bool(re.fullmatch(r"backtrail\.check\(.*\)", cell.source.strip()))


def shown_source(cell: NotebookNode) -> str:
    """The code, less the advice on installing and an assignment's packed checks."""
    source = edition.without_install_advice(cell.source)
    begun = beginning_of(NotebookNode(cells=[cell]))
    return source.replace(begun.checks, "…") if begun and begun.checks else source


def _without_quotes(
    run: list[list[NotebookNode]], answers: str, public: set[str]
) -> list[list[NotebookNode]]:
    """The outputs, less any line of the answers that the kit quotes to say where a run stopped."""
    text = json.dumps(run)
    for line in {line.strip() for line in answers.split("\n")} - public:
        for form in (line[:80], html.escape(line[:80])):
            text = text.replace(f", at `{json.dumps(form)[1:-1]}`", "")
    return list(from_dict(json.loads(text)))


def _without_traceback(output: NotebookNode) -> NotebookNode:
    if output.output_type == "error":  # its traceback could pass through a solution
        output.traceback = [error_in([output])]
    return output
