"""The build hands its release in to the grader, and does nothing slow twice."""

import shutil
from contextlib import chdir

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from typer.testing import CliRunner

from backtrail_course.authoring import remembering
from backtrail_course.authoring.locations import ExerciseFile
from backtrail_course.building import assignments
from backtrail_course.building.cell_roles import graded
from backtrail_course.cli import app
from backtrail_course.errors import UserError
from backtrail_course.grading import proving, sandbox
from backtrail_course.grading.plan import make_plan
from courses import Scratch, run

# Every input can be paid, and with the first coin that fits.
PAYS = '''\
import os
from backtrail_course.exercise import Exercise
from sizes import LARGEST

def pays(n):
    """Can coins of 5 and 3 pay n?"""
    return n == 0 or any(pays(n - coin) for coin in (5, 3) if coin <= n)

def inputs(rng):
    with open("../amounts.txt") as file:
        yield from map(int, file)
    yield 5 * rng.randrange(3, LARGEST)

EXERCISE = Exercise(solver=pays, contract="value", inputs=inputs)
'''
FILES = {
    "exercises/pays.py": PAYS,
    "exercises/sizes.py": "LARGEST = 9",
    "amounts.txt": "0\n3\n8\n",
    "lessons/hw.md": "---\npoints:\n  why: 2\n---\n{exercise}`pays`\n\n{reflection}`why`",
}


def backtrail(scratch, *args):
    with chdir(scratch.root):
        return CliRunner().invoke(app, args, catch_exceptions=False).output


@pytest.fixture(scope="module")
def built(new_course):
    scratch = new_course()
    for name, text in FILES.items():
        (scratch.root / name).parent.mkdir(exist_ok=True)
        (scratch.root / name).write_text(text)
    return scratch, backtrail(scratch, "build")


@pytest.fixture
def course(built, tmp_path):
    return Scratch(shutil.copytree(built[0].root, tmp_path / "course"))


def test_it_says_what_each_earns_and_leaves_no_trace(built):
    scratch, said = built
    assert "reference answer earns 4 of 4, with 2 points left to mark by hand" in said
    assert "A blank earns 0.\n" in said
    assert "pays gives 4 of 4 for `return True`" in said
    assert "the first choice that fits earns marks in pays (4 of 4)" in said
    with scratch.course.gradebook() as gradebook:
        assert not gradebook.students
    stored = {path.name for path in (scratch.root / ".backtrail").iterdir()}
    assert stored == {"seed", "built"} and not scratch.course.students("hw")


def test_a_reference_that_the_grader_fails_stops_the_build_and_changes_nothing(course):
    def files():
        return {path: path.read_bytes() for path in course.root.glob("[sr]*/hw/*")}

    before = files()
    only_here = f"    os.listdir({str(course.root / 'lessons')!r})\n    return n"
    (course.root / "exercises/pays.py").write_text(PAYS.replace("    return n", only_here))
    with pytest.raises(UserError, match=r"(?s)hw earns 0 of 4.*pays-check: pays\(0\).*Error"):
        backtrail(course, "build")
    assert files() == before and len(before) == 2


def with_own_cells(course, answer):
    path = course.root / "source/hw/hw.ipynb"
    notebook = nbformat.read(path, 4)
    solution = f"### BEGIN SOLUTION\nleast = {answer}\n### END SOLUTION"
    notebook.cells += [
        graded(new_code_cell(solution), "least", None, solution=True),
        graded(new_code_cell("assert least == 3"), "least-test", 1, solution=False),
    ]
    nbformat.write(notebook, path)


def test_the_other_doors_prove_an_instructors_own_cells_too(course):
    release = course.root / "release/hw/hw.ipynb"
    before = release.read_bytes()
    with_own_cells(course, 5)
    done = run(course.root, "nbgrader", "generate_assignment", "hw", "--force")
    assert done.returncode and "least-test: AssertionError" in done.stderr
    assert release.read_bytes() == before
    with pytest.raises(UserError, match="hw earns 4 of 5"):
        backtrail(course, "gradescope", "hw", "hw.zip")
    assert not (course.root / "hw.zip").exists()


def test_a_machine_that_cannot_grade_still_builds(course, monkeypatch):
    shutil.rmtree(course.root / ".backtrail/built/releases")
    monkeypatch.delattr(sandbox.os, "fork")
    [line] = proving.prove(course.course, make_plan(course.course, "hw"))
    assert line.startswith("Warning: the release is not proved, since this system has no fork")


def test_nothing_unchanged_is_tried_again(built, course, monkeypatch):
    monkeypatch.delattr(assignments, "strength_of")
    monkeypatch.delattr(proving, "Sandboxes")
    (course.root / "exercises/another.py").write_text("")
    (course.root / "lessons/hw.md").write_text(FILES["lessons/hw.md"] + "\n\nGood luck!")
    said = backtrail(course, "build")
    assert "Unchanged." in said and "=>" in built[1] and "=>" not in said
    assert said.partition("  Warning")[2] == built[1].partition("  Warning")[2]


@pytest.mark.parametrize(
    "name", ["exercises/pays.py", "exercises/sizes.py", "amounts.txt", ".backtrail/seed", ""]
)
def test_whatever_an_exercise_rests_on_counts(course, name, monkeypatch):
    file = ExerciseFile("pays", course.root / "exercises/pays.py")
    assert assignments.memory_of(course.course, file).recall()
    if name:
        with (course.root / name).open("a") as changed:
            changed.write("5")
    else:
        monkeypatch.setattr(remembering, "_installation", lambda: ["another version"])
    assert assignments.memory_of(course.course, file).recall() is None


RISING = '''\
from backtrail_course.exercise import Exercise

def rising(numbers, floor=0):
    """Return the length of the longest rising selection."""
    if not numbers:
        return 0
    best = rising(numbers[1:], floor)
    if numbers[0] > floor:
        more = rising(numbers[1:], numbers[0])
        best = max(best, more + 1)
    return best

def inputs(rng):
    for length in [*range(7)] * 3:
        yield rng.choices(range(1, 9), k=length)

EXERCISE = Exercise(solver=rising, contract="value", inputs=inputs)
'''


def test_no_edit_gives_the_greedy_version_its_search_back(course):
    (course.root / "exercises/rising.py").write_text(RISING)
    (course.root / "lessons/hw.md").write_text("{exercise}`rising`")
    (course.root / "backtrail.toml").write_text('format = 3\npartial_credit = ["hw"]')
    said = backtrail(course, "build")
    assert "never steps back, earns 0" in said and "earns marks in" not in said


def test_a_lesson_with_no_points_is_not_said_to_earn_any(new_course):
    scratch = new_course()
    (scratch.root / "lessons").mkdir(exist_ok=True)
    (scratch.root / "lessons/read.md").write_text(
        "# Read\n\n```{question}\nIs it?\n[x] Yes\n[ ] No\n```\n"
    )
    said = backtrail(scratch, "build", "read")
    assert "The grader has nothing to mark here." in said and "0 of 0" not in said
