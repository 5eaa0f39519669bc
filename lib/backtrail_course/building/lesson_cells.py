"""The cells that a lesson's text and directives become. docs/reference/authoring.md lists them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
from jupytext.myst import MystMetadataParsingError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from backtrail import catalog
from backtrail.core.tasks import Chapter, ExamQuestion, Terms
from backtrail.running.beginning import Beginning
from backtrail.running.statements import as_python, lesson_code, split, without_magics
from backtrail_course.authoring.answer_cell import answer_cell, cleared
from backtrail_course.authoring.contract_code import solver_in
from backtrail_course.authoring.definitions import as_source, gather, names_bound
from backtrail_course.authoring.lessons import DIRECTIVE, DIRECTIVES, Directive, Lesson
from backtrail_course.authoring.locations import ExerciseFile, error_at, suggestion
from backtrail_course.authoring.preparing import describe, for_each_exercise, make_cases
from backtrail_course.authoring.showing import BadDemonstration, demonstration
from backtrail_course.building.cell_roles import grade_id, graded, role_of, with_role
from backtrail_course.building.exam_cells import (
    SetQuestion,
    choice_question,
    question_cells,
    search_question,
)
from backtrail_course.building.exercise_cells import exercise_cells
from backtrail_course.building.folds import (
    FOLDED,
    NAMED_QUESTION,
    BadQuestion,
    with_questions,
)
from backtrail_course.building.hand_practice import practice_of
from backtrail_course.errors import UserError

MOST_PACKED_CHARACTERS = 500_000
MOST_POOLED_CHARACTERS = 700_000  # with the above, short of the most code that a hand-in may have
_CHECK_ALL = "backtrail.check_all()"
_SETUP = Path(__file__).with_name("setup.txt").read_text(encoding="utf-8").strip()


class LessonCells:
    """The cells of one master, made from top to bottom."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.points = dict(lesson.settings.points)  # those not yet given to a cell
        self.files = list(lesson.placed.values())
        self.shown = dict(zip(lesson.placed, describe(self.files), strict=True))
        self.directives = iter(lesson.directives)
        self.cells: list[NotebookNode] = []
        self.setup = new_code_cell(_SETUP)
        self.terms: list[Terms] = []
        self.defined: set[str] = set()  # the names that students have by now
        self.background: set[str] = set()
        self.recordings: dict[str, Any] = {}
        self.questions: dict[str, ExamQuestion] = {}

    def finished(self) -> list[NotebookNode]:
        for cell in self._cells_of_text():
            hiding = re.search(r"(hide|remove)[-_]\w+|\w*hidden", str(cell.metadata))
            if self.lesson.settings.exam and hiding:
                raise self._error_at(
                    hiding[0], "students get a hidden cell in an exam: take it out"
                )
            if cell.cell_type == "code":
                self._add(new_code_cell(self._parsing(cell.source)))
            else:
                self._expand(cell.source)
        for name in self.points:
            advice = suggestion(str(name), [*self.lesson.placed, *self.lesson.by_hand])
            raise self._error_at(f"{name}:", f"nothing here is called {name}{advice}")
        if not any(cell is self.setup for cell in self.cells):
            has_opening = self.cells[:1] and not self.cells[0].metadata
            self.cells.insert(
                1 if has_opening and self.cells[0].cell_type != "code" else 0, self.setup
            )
        code = [cell.source for cell in self.cells if cell.cell_type == "code"]
        if (self.terms or self.questions) and not any(_CHECK_ALL in source for source in code):
            self._add(new_code_cell(f"# Your results, and your points so far.\n{_CHECK_ALL}"))
        checks = self._packed() if self.lesson.course_root else ""
        has_grown = not checks and self.lesson.id in catalog.ADDED_LATER
        points = {terms.name: terms.points for terms in self.terms} if has_grown else None
        self.setup.source += f"\n\n{Beginning(self.lesson.id, points, checks).call}"
        return self.cells

    def _cells_of_text(self) -> list[NotebookNode]:
        try:  # jupytext would take a rule on the first line for settings of its own
            return list(jupytext.reads(f"+++\n{self.lesson.text}", fmt="md:myst").cells)
        except MystMetadataParsingError as error:
            number = re.search(r"at line (\d+)", str(error))
            line = self.lesson.line_of(self.lesson.text) + int(number[1]) - 2 if number else 1
            raise error_at(self.lesson.path, line, "a cell's options cannot be read") from None

    def _error_at(self, text: str, cause: str) -> UserError:
        return error_at(self.lesson.path, self.lesson.line_of(text), cause)

    def _parsing(self, source: str) -> str:
        for each in split(as_python(source, without_magics)):
            if isinstance(each.tree, SyntaxError):
                line = self.lesson.line_of(source) + each.line - 1
                raise error_at(self.lesson.path, line, each.tree.msg)
        return source

    def _add(self, *cells: NotebookNode) -> None:
        for cell in cells:
            self.cells.append(cell)
            for each in split(cleared(cell.source)) if cell.cell_type == "code" else []:
                if not isinstance(each.tree, SyntaxError):
                    self.defined |= names_bound(each.tree)

    def _expand(self, text: str) -> None:
        start = 0
        for match in DIRECTIVE.finditer(text):
            if match[1] in DIRECTIVES:
                self._add_text(text[start : match.start()])
                self._add(*self._cells_for(next(self.directives)))
                start = match.end()
        self._add_text(text[start:])

    def _add_text(self, text: str) -> None:
        start = 0
        for match in NAMED_QUESTION.finditer(text):
            self._add(*self._prose(text[start : match.start()]))
            name, line = match["name"], self.lesson.line_of(match[0])
            self._require_no_fold(match["block"])
            try:
                points = self._points_for(name, line)
                question = choice_question(self.lesson, name, points, match["block"])
            except BadQuestion as error:
                raise error_at(self.lesson.path, line, error.args[1]) from None
            self._add(*self._asking(question))
            start = match.end()
        self._add(*self._prose(text[start:]))

    def _points_for(self, name: str, line: int) -> float:
        """Return what the lesson gives to a question that must have points."""
        if not self._is_free(name) or not self._is_free(f"{name}-question"):
            raise error_at(self.lesson.path, line, "a question needs a short name of its own")
        if name not in self.points or not self.lesson.course_root:
            cause = f"{name} needs a line under points, such as {name}: 5, to keep its answer back"
            raise error_at(self.lesson.path, line, cause)
        return self.points.pop(name)

    def _is_free(self, name: str) -> bool:
        taken = {*map(grade_id, self.cells), *self.lesson.placed}
        is_new = name.lower() not in map(str.lower, taken)  # typed answers are read in any case
        return is_new and bool(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII))

    def _asking(self, question: SetQuestion) -> Iterator[NotebookNode]:
        self.questions[question.released.name] = question.released
        return question_cells(question)

    def _require_no_fold(self, text: str) -> None:
        if self.lesson.settings.exam and (folded := FOLDED.search(text)):
            raise self._error_at(folded[0], "students can open a fold in an exam: take it out")

    def _prose(self, text: str) -> Iterator[NotebookNode]:
        """One cell per section, so that JupyterLab can fold and list them."""
        self._require_no_fold(text)
        try:
            sections = re.split(r"^(?=###? )", with_questions(text), flags=re.M)
        except BadQuestion as error:
            raise self._error_at(*error.args) from None
        return (new_markdown_cell(each.strip()) for each in sections if each.strip())

    def _cells_for(self, directive: Directive) -> Iterator[NotebookNode]:
        kind, argument, line = directive
        if kind == "exercise":
            yield from self._exercise(self.lesson.placed[argument.rpartition("/")[2]], line)
        elif kind == "reflection":
            if not self._is_free(argument):
                raise error_at(self.lesson.path, line, "a reflection needs a short name of its own")
            cell = new_markdown_cell("(Any thoughtful answer.)")
            yield graded(cell, argument, self.points.pop(argument, 0), solution=True)
        elif kind == "demo":
            self.recordings[argument] = self._recorded(argument, line)
            yield new_code_cell(f"backtrail.demo({argument!r})")
        elif kind == "by-hand":
            yield from self._by_hand(argument.rpartition("/")[2], line)
        elif kind == "provide":
            module, _, name = argument.partition(".")
            path = self.lesson.folder / f"{module}.py"
            parts = gather(path, [name], self.defined) if path.is_file() else []
            if not parts or any(solver_in(each.path) in each.binds for each in parts):
                cause = f"write {{provide}}`FILE.NAME`, for a helper in {path.parent.name}/FILE.py"
                raise error_at(self.lesson.path, line, cause)
            for secret in self._with_points.keys() & {each.path for each in parts}:
                cause = f"{secret.name} holds the rules of a question with points: move {name} out"
                raise error_at(self.lesson.path, line, cause)
            yield new_code_cell(as_source(parts))
        elif not any(cell is self.setup for cell in self.cells):
            yield self.setup

    @property
    def _with_points(self) -> dict[Path, str]:
        """Return the names of the by-hand questions that have points, by their files."""
        files = self.lesson.by_hand.values()
        return {file.path: file.name for file in files if file.name in self.lesson.settings.points}

    def _by_hand(self, name: str, line: int) -> Iterator[NotebookNode]:
        if name in self.lesson.settings.points or self.lesson.settings.exam:
            points = self._points_for(name, line)
            yield from self._asking(search_question(self.lesson, name, points))
        elif marked := self._with_points.get(self.lesson.by_hand[name].path):
            cause = f"this would show the steps of {marked}, which has points: take it out"
            raise error_at(self.lesson.path, line, cause)
        else:
            self.recordings |= practice_of(self.lesson, name) if self.lesson.course_root else {}
            yield new_code_cell(f'backtrail.by_hand("{name}")')

    def _recorded(self, call: str, line: int) -> dict[str, Any]:
        file = self.lesson.placed.get(call.partition("(")[0].strip())
        if not file or not self.lesson.course_root:
            cause = "write {demo}`NAME(ARGUMENTS)`, for an exercise that this lesson places"
            raise error_at(self.lesson.path, line, cause)
        try:
            return for_each_exercise(demonstration, [file], call)[0]
        except BadDemonstration as error:
            raise error_at(self.lesson.path, line, str(error)) from None

    def _exercise(self, file: ExerciseFile, line: int) -> Iterator[NotebookNode]:
        shown = self.shown[file.name]
        answer = answer_cell(file.path, file.name, shown.given, self.defined)
        for each in [*answer.shown[:-1], *answer.kept_back]:
            if each.path != file.path and (earlier := solver_in(each.path)) in each.binds:
                home = "" if each.path.parent == self.lesson.folder else f"{file.home}/"
                advice = f"place {{exercise}}`{home}{earlier}` before it"
                raise error_at(self.lesson.path, line, f"{file.name} builds on {earlier}: {advice}")
        if file.path.parent != self.lesson.folder:
            for text in shown.background:
                if text not in self.background:
                    yield with_role(new_markdown_cell(text), file.name, "statement")
            self.background |= set(shown.background)
        points = {
            part: self.points.pop(f"{file.name}-{part}", usual)
            for part, usual in shown.terms.points.items()
        }
        points["check"] = self.points.pop(file.name, points["check"])
        self.terms.append(shown.terms._replace(points=points))
        yield from exercise_cells(shown, self.terms[-1], answer.marked, self.lesson.settings)

    def _packed(self) -> str:
        """An assignment is not in the kit, so its notebook carries what the kit would."""
        tasks = {}
        for terms, parts in zip(self.terms, make_cases(self.files, None), strict=True):
            visible = {part: cases.visible for part, cases in parts.items()}
            if self.lesson.settings.visible == "examples":
                visible["check"] = self.shown[terms.name].examples
            tasks[terms.name] = catalog.task_from(terms, visible.__getitem__)
        cells = (cell for cell in self.cells if role_of(cell)[1] != "response")
        code = [cleared(cell.source) for cell in cells if cell.cell_type == "code"]
        code = [source for source in code if "### BEGIN HIDDEN TESTS" not in source]
        chapter = Chapter(
            self.lesson.id, tasks, *lesson_code(code), self.recordings, self.questions
        )
        packed, pools = catalog.packed(chapter), sum(len(q.pool) for q in self.questions.values())
        if pools > MOST_POOLED_CHARACTERS:
            raise self._error_at("{by-hand}", "the puzzles take over 700 KB: set fewer questions")
        if len(packed) > MOST_PACKED_CHARACTERS + pools:
            raise self._error_at(
                "{exercise}",
                "the visible cases, demos and the data that checks read take over 500 KB",
            )
        return packed
