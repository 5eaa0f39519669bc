"""An instructor's own cells in a chapter, own notebooks, and an awkward course path."""

import copy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.chapters import lesson
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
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
