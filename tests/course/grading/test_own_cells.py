"""An instructor's own cells in a chapter, own notebooks, and an awkward course path."""

import copy
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail.core.tasks import Chapter
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.locations import OWN
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.submission import read_submission
from backtrail_course.starting.samples import answers_with
from courses import FIRST, Scratch

RIGHT = answers_with(lesson(FIRST))
TRIPLE = "def triple(x):\n    ### BEGIN SOLUTION\n    return 3 * x\n    ### END SOLUTION"


def own_cell(source, name, points=None):
    marks = {"grade": True, "points": points} if points else {"grade": False}
    marks |= {"grade_id": name, "solution": not points, "locked": bool(points), "task": False}
    return new_code_cell(source, metadata={"nbgrader": {**marks, "schema_version": 3}})


def add_cells(scratch, chapter, *cells):
    path = scratch.root / "source" / chapter / f"{chapter}.ipynb"
    master = nbformat.read(path, 4)
    master.cells += cells
    nbformat.write(master, path)


def test_added_asserts_forgive_harmless_habits_and_see_a_scripts_answers(scratch):
    habits = {
        "input-before": f"import absent\nword = input()\n{RIGHT['perms']}",
        "exit-after": f"{RIGHT['perms']}\nimport os\nos._exit(0)",
        "wrong": "input()\ndef perms(s):\n    return []",
    }
    for student, perms in habits.items():
        scratch.hand_in(student, scratch.notebook(perms=perms))
    scratch.hand_in_file("script", "a.py", "\n".join([*RIGHT.values(), TRIPLE]))
    tests = own_cell("assert perms('ab')", "two", 2), own_cell("assert triple(2) == 6", "six", 1)
    add_cells(scratch, FIRST, own_cell(TRIPLE, "triple"), *tests)
    scores = {student: result.score for student, result in scratch.grade().items()}
    assert scores == {"input-before": 26, "exit-after": 26, "wrong": 20, "script": 27}


def test_an_added_assert_can_use_a_variable_that_the_lesson_sets(new_course):
    chapter = "05-rooks-queens"
    scratch = new_course(chapter)
    scratch.hand_in("right", scratch.notebook(chapter), chapter)
    add_cells(scratch, chapter, own_cell("assert len(crowded) == 100", "mine", 1))
    scratch.grade(chapter)
    assert scratch.scores("right", chapter)["mine"] == 1


def test_a_check_whose_part_is_not_spelt_out_is_refused(scratch):
    add_cells(scratch, FIRST, own_cell("backtrail.check(perms, part=which)", "mine", 1))
    with pytest.raises(UserError, match="plain text for which"):
        make_plan(scratch.course, FIRST)


def test_one_of_several_notebooks_is_known_by_a_loose_name_and_never_lost(scratch):
    notebook = new_notebook(cells=[own_cell(TRIPLE, "a"), own_cell("assert triple(1)", "t", 1)])
    (scratch.root / "source/ps").mkdir()
    for name in ("problem1", "problem2"):
        nbformat.write(copy.deepcopy(notebook), scratch.root / f"source/ps/{name}.ipynb")
    handed_in = {
        "renamed": ["Copy of Problem_1.ipynb", "problem2 (1).ipynb"],
        "untitled": ["problem1.ipynb", "Untitled.ipynb"],
        "half": ["problem1.ipynb"],
    }
    for student, names in handed_in.items():
        for name in names:
            scratch.hand_in_file(student, name, nbformat.writes(notebook), "ps")
    results = scratch.grade("ps")
    assert [results[student].score for student in handed_in] == [2, None, 1]
    assert "Untitled.ipynb" in results["untitled"].details[0]


def test_no_master_reaches_a_student_when_the_course_moves_to_a_path_with_brackets(scratch):
    moved = Scratch(scratch.root.rename(scratch.root.with_name("term [1]")))
    source = moved.root / "source" / FIRST
    (source / ".ipynb_checkpoints").mkdir()
    (source / ".ipynb_checkpoints/solutions.py").write_text("secret")
    (source / "words.txt").write_text("given")
    assert make_plan(moved.course, FIRST).files == {"words.txt": b"given"}


ORDINARY = [
    "import shutil; open('a', 'w').close(); shutil.copy('a', 'b'); shutil.copy2('a', 'c')",
    "import os, shutil; os.mkdir('d'); shutil.copytree('d', 'e'); shutil.move('e', 'f')",
    "import pathlib; pathlib.Path('new').touch(); assert pathlib.Path('new').exists()",
    "import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/a', 'w').close()",
    "import sys; 'é'.encode(sys.stdout.encoding); sys.stdout.fileno(); sys.stderr.isatty()",
    "import sys; sys.stdout.buffer.write(b'x'); sys.stdout.flush()",
    "import asyncio; assert await asyncio.sleep(0, True)",
]


def test_ordinary_python_works_in_an_instructors_test_and_chance_is_fixed(scratch):
    draws = "import numpy, random; assert 0, (random.Random().random(), numpy.random.rand())"
    cells = [own_cell(source, f"t{n}", 1) for n, source in enumerate([*ORDINARY, draws])]
    for student in "ab":
        scratch.hand_in(student, scratch.notebook())
    add_cells(scratch, FIRST, *cells)
    assert scratch.grade()["a"].score == 24 + len(ORDINARY), scratch.feedback("a")
    assert "AssertionError: (0." in scratch.feedback("a")
    assert scratch.feedback("a") == scratch.feedback("b")


def test_a_script_for_an_own_exercise_may_share_its_name_with_a_built_in_one(scratch):
    [master] = make_plan(scratch.course, FIRST).masters
    own = replace(master.chapter.tasks["perms"], chapter=OWN)
    chapter = Chapter("mine", {name: replace(own, name=name) for name in ["perms", "a"]}, [], [])
    plan = replace(make_plan(scratch.course, FIRST), masters=[replace(master, chapter=chapter)])
    path = scratch.hand_in_file("script", "a.py", RIGHT["perms"])
    assert read_submission(path.parent, plan).notebooks[FIRST][0].source == RIGHT["perms"]


def test_a_test_that_starts_a_program_is_refused_before_it_costs_marks(scratch):
    scratch.hand_in("right", scratch.notebook())
    add_cells(
        scratch,
        FIRST,
        new_code_cell("from subprocess import run"),
        own_cell("run(['true'])", "mine", 1),
    )
    with pytest.raises(UserError, match=r"test mine .* uses subprocess\.run"):
        scratch.grade()
    assert scratch.record("right") is None
