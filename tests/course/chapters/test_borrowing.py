"""Each built-in exercise works in an instructor's assignment, away from its own lesson."""

import ast
import builtins
import inspect
import keyword
import re
from dataclasses import replace

import pytest

from backtrail import catalog
from backtrail.core.tasks import Chapter
from backtrail.running.trial import try_cases
from backtrail_course.authoring import preparing
from backtrail_course.authoring.answers import run_source
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import example_cases
from backtrail_course.authoring.definitions import definitions_in, names_bound
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.loading import load_exercise
from backtrail_course.authoring.tasks import task_of
from backtrail_course.building import lesson_cells
from backtrail_course.building.cell_roles import role_of
from backtrail_course.building.master import master
from backtrail_course.building.release import release
from backtrail_course.errors import UserError

HOMES = {f"{each.id}/{name}": each for each in lessons() for name in each.exercise_names}
OUT_OF_PLACE = (
    r"[Tt]ask \d|[Cc]hapter|[Mm]ilestone|[Dd]emonstration|[Oo]ptional|\bpoints\b|as before"
)
# The checks pass stand-ins under these names, as the statements say.
STAND_INS = {
    "07-propagation/propagate": {"naked_singles", "hidden_singles"},
    "07-propagation/verdict_on": {"solutions_of"},
}


@pytest.fixture
def borrow(tmp_path, monkeypatch):
    """Builds a master of one exercise, after those that the build asks for."""

    def describe_here(files):
        return [preparing._description(load_exercise(file)) for file in files]

    monkeypatch.setattr(lesson_cells, "describe", describe_here)  # a fresh Python each is too slow
    monkeypatch.setattr(lesson_cells.LessonCells, "_packed", lambda self: "")
    path = tmp_path / "lessons" / "borrowed.md"
    path.parent.mkdir()

    def build(*keys):
        path.write_text("# Borrowed\n\n" + "".join(f"{{exercise}}`{key}`\n\n" for key in keys))
        try:
            return master(Lesson("borrowed", path))
        except UserError as error:
            asked = re.search(r"(\w+) builds on .*`(.*)` before it", str(error))
            assert asked, error
            at = [key.partition("/")[2] for key in keys].index(asked[1])
            return build(*keys[:at], asked[2], *(key for key in keys[at:] if key != asked[2]))

    return build


def answers(notebook):
    return [cell.source for cell in notebook.cells if role_of(cell)[1] == "answer"]


def run(sources):
    variables = {"__name__": "__main__"}
    for number, source in enumerate(sources):
        run_source(source, f"<borrowed {number}>", variables)
    return variables


def helpers_of(lesson):
    """The functions and constants that the lesson's cells or its exercises' files define."""
    cells = re.findall(r"^```\{code-cell\}\n(.*?)^```", lesson.text, re.M | re.S)
    nodes = [node for cell in cells for node in ast.parse(cell).body]
    nodes += [each.node for file in lesson.placed.values() for each in definitions_in(file.path)]
    nodes = [node for node in nodes if not isinstance(node, ast.Expr)]
    constants = {n for node in nodes for n in names_bound(node) if n[0].isupper() and n[1:]}
    others = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ImportFrom)]
    return constants.union(*map(names_bound, others)) - {*dir(builtins), *keyword.kwlist}


@pytest.mark.parametrize("key", HOMES)
def test_it_can_be_borrowed_alone(key, borrow):
    lesson, name = HOMES[key], key.partition("/")[2]
    exercise, master = lesson.exercise(name), borrow(key)
    solver = run(answers(master))[name]
    assert try_cases(solver, task_of(exercise), "check", example_cases(exercise)).status == "passed"

    released = release(master)
    at_hand = run(answers(released))
    prose = "\n".join(cell.source for cell in released.cells if cell.cell_type == "markdown")
    comments = " ".join(re.findall(r"# .*", "\n".join(answers(released))))
    quoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", " ".join(re.findall(r"`+([^`]+)`+", prose)))
    named = {*re.findall(r"(?<![\w.])\w+", quoted), *re.findall(r"\w+_\w+|[A-Z]{3,}", comments)}
    own = {*inspect.signature(solver).parameters, *STAND_INS.get(key, ())}
    assert named & helpers_of(lesson) - own <= set(at_hand)
    written = [exercise.statement, *exercise.background, *exercise.hints, comments]
    assert not re.findall(OUT_OF_PLACE, " ".join(" ".join(written).split()))

    placed = {role_of(cell)[0] for cell in released.cells}
    for other in {*lesson.exercise_names} & {*at_hand}:
        assert other in placed
        assert "raise NotImplementedError()" in inspect.getsource(at_hand[other])


@pytest.mark.parametrize("key", HOMES)
def test_the_statement_is_whole_and_the_lesson_does_not_repeat_it(key):
    statement = HOMES[key].exercise(key.partition("/")[2]).statement
    assert "**Input:**" in statement and "**Output:**" in statement
    assert not re.search(r"\babove\b|as for `", statement)
    assert "**Input:**" not in HOMES[key].text


@pytest.mark.parametrize(
    "old", ["guessing:SEARCH", {"code": "from backtrail.puzzles.deductions import spell_call"}]
)
def test_a_notebook_that_borrowed_it_from_an_earlier_release_is_checked_as_it_is_marked(old):
    now = catalog.chapter("07-propagation").tasks["search_sudoku"]
    then = replace(now, contract_terms=old, points={"check": 2})
    checks = catalog.packed(Chapter("hw", {then.name: then}, [], []))
    [task] = catalog.chapter_of("hw", checks=checks).tasks.values()
    assert task.terms == now.terms._replace(points={"check": 2})
