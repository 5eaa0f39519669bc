"""What grading needs from an assignment's masters, as data that can go to another machine."""

import ast
import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import Execute

from backtrail.catalog import chapter, chapter_ids, task_from
from backtrail.core.contracts import Case
from backtrail.core.tasks import Chapter, Task
from backtrail.core.values import dumps
from backtrail.running.statements import lesson_code, names_in, split
from backtrail_course.authoring.locations import OWN, ExerciseFile, find_exercise
from backtrail_course.authoring.preparing import describe, for_each_exercise, make_cases
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.giveaways import giveaways, is_named
from backtrail_course.building.release_files import source_files
from backtrail_course.building.release_steps import release_stages
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.check_calls import Check, CheckReader
from backtrail_course.grading.digests import (
    cell_essence,
    digest,
    engine_digest,
    exercises_digest,
    kit_names,
)
from backtrail_course.grading.grouping import Key, Question, group_cells
from backtrail_course.grading.questions.asked import AskedQuestion, asked_in
from backtrail_course.grading.questions.digesting import installations_part, instructors_part
from backtrail_course.grading.sandbox import Limits

_MENDING = {"backtrail.diagnosis.edits.search"}
_MARKS = ("grade_id", "grade", "solution", "points")


@dataclass
class Batch:
    """Cases, their request ready to send, and the replies already found right."""

    cases: list[Case]
    right: set[tuple[int, bytes]] = field(default_factory=set)
    fixed: int | None = None  # the most cases that one fixed answer passes, once it is known
    hard: set[str] = field(default_factory=set)  # for partial credit: from `hard_inputs`

    @cached_property
    def request(self) -> bytes:
        return dumps(["call", [case.args for case in self.cases]]).encode()


Batches = dict[tuple[str, str, str], tuple[Batch, Batch]]
"""Visible and hidden, by an exercise's home, name and part."""


@dataclass(frozen=True)
class Master:
    name: str
    with_tests: NotebookNode  # solutions cleared, hidden tests still in
    released: NotebookNode
    checks: dict[str, list[Check]]  # by test cell
    plain_tests: dict[str, str]  # by test cell: whatever code it has besides
    visible_tests: dict[str, str]  # the same, less hidden tests
    chapter: Chapter  # the tasks that it checks, and its own lesson code
    exercises: list[ExerciseFile]
    demonstrations: frozenset[str]  # those statements that are Backtrail's, not the instructor's
    grouped: list[Question]
    questions: dict[str, AskedQuestion]  # those with points whose answers are read, by answer cell

    @cached_property
    def graded(self) -> dict[str, NotebookNode]:
        """Return the cells with their tests, by nbgrader's id."""
        return {grade_id(cell): cell for cell in self.with_tests.cells}

    @cached_property
    def common_code(self) -> list[str]:
        """Return the code that is the same in most hand-ins, all of it from the release."""
        cells = (cell.source for cell in self.released.cells if cell.cell_type == "code")
        return [*cells, *self.chapter.provided]

    @property
    def is_python(self) -> bool:
        kernel = self.released.metadata.get("kernelspec", {})
        return str(kernel.get("language", "python")).lower() == "python"


@dataclass(frozen=True)
class Plan:
    assignment: str
    masters: list[Master]
    files: dict[str, bytes]  # what lies beside the masters
    seed: str
    limits: Limits
    cell_seconds: float
    gives_partial_credit: bool = False

    @property
    def points(self) -> float:
        cells = (cell for master in self.masters for cell in master.released.cells)
        graded = (cell for cell in cells if utils.is_grade(cell) or utils.is_task(cell))
        return float(sum(cell.metadata.nbgrader.points for cell in graded))

    @cached_property
    def exercises(self) -> list[Question]:
        if len(self.masters) == 1:
            return self.masters[0].grouped
        pairs = ((master.name, each) for master in self.masters for each in master.grouped)
        return [replace(each, name=f"{notebook}: {each.name}") for notebook, each in pairs]

    @property
    def questions(self) -> dict[Key, AskedQuestion]:
        return {(m.name, name): each for m in self.masters for name, each in m.questions.items()}

    @cached_property
    def tests_digest(self) -> str:
        """Return a digest of what the instructor controls: cells, files, seed, own exercises."""
        cells = [
            [cell_essence(cell.source), [cell.metadata.get("nbgrader", {}).get(k) for k in _MARKS]]
            if cell.cell_type == "code"
            else [grade_id(cell), cell.metadata.nbgrader.get("points")]
            for master in self.masters
            for cell in master.with_tests.cells
            if cell.cell_type == "code" or utils.is_grade(cell) or utils.is_task(cell)
        ]
        files = {name: digest(content) for name, content in self.files.items()}
        rule = ["partial credit"] if self.gives_partial_credit else []
        asked = map(instructors_part, self.questions.values())
        return digest(json.dumps([cells, files, self.seed, self._own[1], *rule, *asked]).encode())

    @property
    def grader_digest(self) -> str:
        """Return a digest of what this installation brings to a mark, built-in exercises too."""
        settings = self.limits.memory_mb, self.cell_seconds
        with ThreadPoolExecutor(1) as thread:
            cases = thread.submit(lambda: self._built_in[1])  # which another Python makes
            rules, names = installations_part(self.questions.values())
            engine = engine_digest(self._kit_names | names)
            return digest(f"{engine}{rules} {cases.result()} {settings}".encode())

    @cached_property
    def _kit_names(self) -> frozenset[str]:
        tasks = (task for master in self.masters for task in master.chapter.tasks.values())
        given = [text for master in self.masters for text in master.chapter.provided]
        given += [text for master in self.masters for text in master.plain_tests.values()]
        return kit_names(tasks, given) | (_MENDING if self.gives_partial_credit else set())

    def batches(self, check: Check) -> tuple[Batch, Batch]:
        """Return the visible cases and the hidden ones."""
        batches, _ = self._own if check.chapter == OWN else self._built_in
        visible, hidden = batches[check.chapter, check.name, check.part]
        return visible, hidden if check.hidden else Batch([])

    # Kept once made, so that they travel with the plan. Only grading needs the second.
    @cached_property
    def _own(self) -> tuple[Batches, str]:
        return self._made(own=True)

    @cached_property
    def _built_in(self) -> tuple[Batches, str]:
        return self._made(own=False)

    def _made(self, own: bool) -> tuple[Batches, str]:
        """Return the cases of the course's own exercises or of the built-in ones, and a digest."""
        tasks = {
            file: master.chapter.tasks[file.name]
            for master in self.masters
            for file in master.exercises
            if (file.home == OWN) == own
        }
        made = list(zip(tasks.values(), make_cases(list(tasks), self.seed), strict=True))
        batches = {
            (task.chapter, task.name, part): (Batch(cases.visible), Batch(cases.hidden))
            for task, parts in made
            for part, cases in parts.items()
        }
        if self.gives_partial_credit:
            from backtrail_course.authoring.hard_inputs import hard_inputs  # slow to load

            found = for_each_exercise(hard_inputs, list(tasks), self.seed)
            for task, hard in zip(tasks.values(), found, strict=True):
                for batch in batches[task.chapter, task.name, "check"]:
                    batch.hard = hard
        return batches, exercises_digest(made)


def make_plan(course: Course, assignment: str) -> Plan:
    found = source_files(course, assignment)
    secret = giveaways(found)
    notebooks = (path for name, path in found.items() if name not in secret)
    masters = [_master(course, path) for path in notebooks if path.suffix == ".ipynb"]
    # Students' code can read these files, so it gets a secret one only if a test needs that.
    code = "\n".join(cell.source for master in masters for cell in master.with_tests.cells)
    files = {
        name: path.read_bytes()
        for name, path in found.items()
        if path.suffix != ".ipynb" and (name not in secret or is_named(name, code))
    }
    limits = Limits.of(course.root)
    seconds = Execute(config=course.coursedir.config).timeout
    seconds, is_partial = max(seconds or 0, 0) or 600, course.gives_partial_credit(assignment)
    return Plan(assignment, masters, files, course.seed, limits, seconds, is_partial)


def _master(course: Course, path: Path) -> Master:
    resources = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }
    try:
        original = nbformat.read(path, 4)
        with_tests, released = release_stages(original, resources, course.coursedir.parent)
    except Exception as error:
        cause = str(error).strip().split("\n")[0]
        raise UserError(f"{path.relative_to(course.root)} is no valid master: {cause}") from None
    code = [cell.source for cell in released.cells if cell.cell_type == "code"]
    checks, plain_tests = {}, {}
    try:
        reader = CheckReader(code)
        for cell in with_tests.cells:
            if cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell):
                found, rest = reader.read(cell.source)
                if found:
                    checks[grade_id(cell)] = found
                if rest or not found:
                    plain_tests[grade_id(cell)] = rest
        cells = {grade_id(cell): cell for cell in released.cells}
        visible_tests = {name: reader.read(cells[name].source)[1] for name in plain_tests}
        every = [check for found in checks.values() for check in found]
        files = {each.name: find_exercise(each.chapter, each.name, course.root) for each in every}
        questions = asked_in(course, original, code)
    except (UserError, LookupError) as error:
        raise UserError(f"{path.relative_to(course.root)}: {error}") from None
    own = original.metadata.get("backtrail", {}).get("chapter")
    exercises = list(files.values())
    covered = Chapter(own or path.stem, _tasks(exercises, checks, with_tests), *lesson_code(code))
    shown = chapter(own).demonstrations if own in chapter_ids() else []
    demonstrations = _not_needed(shown, plain_tests.values())
    grouped = group_cells(path.stem, original.cells, checks)
    return Master(
        path.stem,
        with_tests,
        released,
        checks,
        plain_tests,
        visible_tests,
        covered,
        exercises,
        demonstrations,
        grouped,
        questions,
    )


def _tasks(
    exercises: list[ExerciseFile], checks: dict[str, list[Check]], notebook: NotebookNode
) -> dict[str, Task]:
    """Return the tasks as their files now declare them, with the points that the master gives."""
    own = [file for file in exercises if file.home == OWN]
    described = dict(zip(own, describe(own), strict=True))
    # The kit has the terms of the built-in ones, which saves starting another Python.
    terms = {
        file.name: (described.get(file) or chapter(file.home).tasks[file.name]).terms
        for file in exercises
    }
    given = {name: dict.fromkeys(each.points, 0.0) for name, each in terms.items()}
    for cell in notebook.cells:
        for _, name, part, _ in checks.get(grade_id(cell), []):
            if part not in given[name]:
                raise UserError(f"a test cell checks the part {part!r}, which {name} lacks")
            given[name][part] += cell.metadata.nbgrader.points
    return {name: task_from(each._replace(points=given[name])) for name, each in terms.items()}


def _not_needed(demonstrations: list[str], tests: Iterable[str]) -> frozenset[str]:
    """Return the demonstrations, less those that set a variable on which the tests build."""
    needed = {name for test in tests for each in split(test) for name in names_in(each, ast.Load)}
    spare = set(demonstrations)
    for text in reversed(demonstrations if needed else []):
        if names_in(statement := next(split(text)), ast.Store) & needed:
            needed |= names_in(statement)
            spare.discard(text)
    return frozenset(spare)
