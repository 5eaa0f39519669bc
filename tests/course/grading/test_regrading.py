"""Grading again: after new work, after a changed master, and after an interruption."""

import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.errors import UserError
from backtrail_course.grading.summary import movement
from backtrail_course.starting.folders import make_course
from courses import FIRST, run

NAME = f"{FIRST}.ipynb"
WRONG = {"perms": "def perms(s):\n    return []"}


def graded_cell(source, name, points=None, solution=False, new=new_code_cell):
    marks = {"grade": points is not None, "solution": solution, "locked": not solution}
    marks |= {"grade_id": name, "schema_version": 3, **({"points": points} if points else {})}
    return new(source, metadata={"nbgrader": marks})


def edit_master(scratch, change):
    path = scratch.root / "source" / FIRST / NAME
    notebook = nbformat.read(path, 4)
    change(notebook.cells, {grade_id(cell): cell for cell in notebook.cells})
    nbformat.write(notebook, path)


def enter(scratch, student, cell, score, comment_on=None):
    with scratch.course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, FIRST, FIRST, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment_on:
            gradebook.find_comment(comment_on, FIRST, FIRST, student).manual_comment = "Close."
        gradebook.db.commit()


def open_cells(scratch, student):
    with scratch.course.gradebook() as gradebook:
        grades = gradebook.find_submission_notebook(FIRST, FIRST, student).grades
        return {grade.name for grade in grades if grade.needs_manual_grade}


def test_only_changed_work_is_graded_again(scratch):
    for student in ("improves", "rests"):
        scratch.hand_in(student, scratch.notebook(**WRONG, reflection="A thought."))
    scratch.grade()
    assert open_cells(scratch, "rests") == set()
    scratch.hand_in("improves", scratch.notebook())
    results = scratch.grade()
    assert results["improves"][1:3] == ("graded", 24)
    assert movement(results["improves"]) == "from 20 to 24"
    assert results["rests"][1:3] == ("unchanged", 20)
    assert movement(results["rests"]) == ""
    assert scratch.grade(force=True)["rests"].status == "graded"


def test_a_failed_regrade_leaves_no_old_mark_and_loses_no_manual_one(scratch):
    for student in ("plain", "marked"):
        scratch.hand_in(student, scratch.notebook(**WRONG))
    scratch.grade()
    enter(scratch, "marked", "perms-check", 2)
    for student in ("plain", "marked"):
        scratch.hand_in_file(student, NAME, "{")
    results = scratch.grade().values()
    assert {result.status for result in results} == {"needs attention"}
    assert set(map(movement, results)) == {"from 20 to no mark", "from 22 to no mark"}
    with scratch.course.gradebook() as gradebook:
        [kept] = gradebook.assignment_submissions(FIRST)
        assert kept.needs_manual_grade
        assert {grade.auto_score for grade in kept.notebooks[0].grades} == {None}
    assert not list(scratch.root.glob("autograded/*/*/*"))
    scratch.hand_in("marked", scratch.notebook(**WRONG))
    scratch.grade()
    assert sum(scratch.scores("marked").values()) == 22
    assert open_cells(scratch, "marked") == {"perms-check"}


def test_a_changed_master_reopens_only_what_changed(scratch):
    edit_master(scratch, lambda _, named: named["reflection"].metadata.nbgrader.update(points=2))
    scratch.hand_in("student", scratch.notebook(**WRONG, reflection="A thought."))
    scratch.grade()
    assert open_cells(scratch, "student") == {"reflection"}
    enter(scratch, "student", "reflection", 1.5)
    enter(scratch, "student", "perms-check", 1, comment_on="perms")
    enter(scratch, "student", "subsets-check", 3)
    original = (scratch.root / "source" / FIRST / NAME).read_text()

    def change(cells, named):
        named["subsets-check"].source += "\nassert subsets([]) == []"
        cells.remove(named["perms"])
        cells.remove(named["perms-check"])
        cells.append(graded_cell("assert len(generate(2, 2)) == 4", "extra", 3))

    edit_master(scratch, change)
    assert run(scratch.root, "nbgrader", "generate_assignment", FIRST, "-f").returncode == 0
    assert "extra" in (scratch.root / "release" / FIRST / NAME).read_text()
    moved = "Moved: student, from 21.5 to 23.5 (on hold: use backtrail mark for subsets-check"
    assert moved in run(scratch.root, "backtrail", "grade", FIRST).stdout
    scores = scratch.scores("student")
    assert "perms-check" not in scores
    assert (scores["extra"], scores["subsets-check"], scores["reflection"]) == (3, 3, 1.5)
    assert open_cells(scratch, "student") == {"subsets-check"}

    (scratch.root / "source" / FIRST / NAME).write_text(original)
    scratch.grade()
    assert scratch.scores("student")["perms-check"] == 1
    with scratch.course.gradebook() as gradebook:
        assert gradebook.find_comment("perms", FIRST, FIRST, "student").comment == "Close."


def test_a_mark_that_only_goes_on_hold_is_listed_and_a_steady_one_is_not(scratch):
    for student in ("by-hand", "plain"):
        scratch.hand_in(student, scratch.notebook(**WRONG))
    scratch.grade()
    enter(scratch, "by-hand", "perms-check", 2)

    def change(_, named):
        named["perms-check"].source += "\nprint()"

    edit_master(scratch, change)
    assert {student: movement(result) for student, result in scratch.grade().items()} == {
        "by-hand": "at 22 (on hold: use backtrail mark for perms-check)",
        "plain": "",
    }


def test_the_zip_for_moodle_goes_with_a_regrade_or_a_withdrawal(scratch):
    bundle = scratch.root / "feedback" / f"{FIRST}.zip"
    bundle.parent.mkdir(exist_ok=True)

    def survives_grading():
        bundle.write_bytes(b"old pages")
        scratch.grade()
        return bundle.exists()

    scratch.hand_in("student", scratch.notebook())
    scratch.grade()
    assert survives_grading()
    scratch.hand_in("student", scratch.notebook(**WRONG))
    assert not survives_grading()
    scratch.hand_in_file("student", NAME, "{")
    assert not survives_grading()
    assert survives_grading()


def test_init_leaves_the_marks_of_a_changed_master_to_grading(scratch):
    scratch.hand_in("correct", scratch.notebook())
    scratch.grade()
    edit_master(scratch, lambda cells, named: cells.remove(named["perms-check"]))
    make_course(scratch.root, [lesson(FIRST)])
    assert sum(scratch.scores("correct").values()) == 24
    assert movement(scratch.grade()["correct"]) == "from 24 to 20"


def test_a_broken_master_destroys_neither_release_nor_marks(scratch):
    scratch.hand_in("correct", scratch.notebook())
    scratch.grade()
    release = (scratch.root / "release" / FIRST / NAME).read_bytes()
    edit_master(scratch, lambda _, named: named["perms"].update(source="### BEGIN SOLUTION"))
    assert run(scratch.root, "nbgrader", "generate_assignment", FIRST, "-f").returncode == 1
    assert (scratch.root / "release" / FIRST / NAME).read_bytes() == release
    [line] = run(scratch.root, "backtrail", "grade", FIRST).stderr.splitlines()
    assert "no valid master" in line
    assert sum(scratch.scores("correct").values()) == 24


def test_a_master_renamed_after_grading_is_refused_rather_than_counted_twice(scratch):
    scratch.hand_in("correct", scratch.notebook())
    scratch.grade()
    master = scratch.root / "source" / FIRST / NAME
    master.rename(master.with_name("week-one.ipynb"))
    with pytest.raises(UserError, match=f"{NAME} has marks"):
        scratch.grade()


def test_an_instructors_own_assignment_has_nbgraders_meaning(scratch):
    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nassert double(7) == 14  # private\n### END HIDDEN TESTS"
    cells = [
        new_code_cell("base = int(open('data.txt').read())"),
        graded_cell(solution, "double", solution=True),
        graded_cell(f"assert double(base) == 4\n{hidden}", "asserts", 2),
        graded_cell("double(0.75)", "partial", 3),
        graded_cell("import sys; print('x', file=sys.stderr)", "stderr", 1),
        graded_cell("assert base == 2", "independent", 1),
        graded_cell("Why?", "essay", 5, solution=True, new=new_markdown_cell),
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
    ]
    source = scratch.root / "source" / "own"
    source.mkdir()
    (source / "data.txt").write_text("2")
    nbformat.write(new_notebook(cells=cells), source / "own.ipynb")
    assert run(scratch.root, "nbgrader", "generate_assignment", "own").returncode == 0
    answers = {
        "right": "def double(x):\n    return x + x",
        "squares": "def double(x):\n    return x * x",
        "dies": "import os\ndef double(x):\n    os._exit(0)",
    }
    for student, answer in answers.items():
        notebook = nbformat.read(scratch.root / "release/own/own.ipynb", 4)
        notebook.cells[1].source = answer
        notebook.cells = notebook.cells[: None if student == "right" else -1]
        scratch.hand_in(student, notebook, "own")
        scratch.hand_in_file(student, "data.txt", "99", "own")
    assert run(scratch.root, "nbgrader", "autograde", "own").returncode == 0
    common = {"stderr": 0, "independent": 1, "essay": 0}
    assert scratch.scores("right", "own") == {"asserts": 2, "partial": 1.5, **common}
    assert scratch.scores("squares", "own") == {"asserts": 0, "partial": 0.5625, **common}
    assert scratch.scores("dies", "own") == {"asserts": 0, "partial": 0, **common}
    assert "image/png" in (scratch.root / "autograded/right/own/own.ipynb").read_text()
    assert "private" not in (scratch.root / "autograded/squares/own/own.ipynb").read_text()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(scratch, how):
    scratch.hand_in("a-quick", scratch.notebook())
    scratch.hand_in("b-endless", scratch.notebook(perms="def perms(s):\n    while True: pass"))
    command = [sys.executable, "-m", "backtrail_course", "grade", FIRST, "--jobs", "1"]
    with psutil.Popen(command, cwd=scratch.root, stdout=subprocess.DEVNULL) as grader:
        while not scratch.record("a-quick") and grader.poll() is None:
            time.sleep(0.05)
        children = grader.children(recursive=True)
        grader.send_signal(how)
    assert children
    alive = psutil.wait_procs(children, timeout=5)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert scratch.record("b-endless") is None
    results = scratch.grade()
    assert results["a-quick"][1:3] == ("unchanged", 24)
    assert results["b-endless"][1:3] == ("graded", 20)
