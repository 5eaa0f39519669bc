"""What the zip holds, and what Gradescope is told about a hand-in."""

import json
import pickletools
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from backtrail.views.report_layout import headline
from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.cell_roles import graded
from backtrail_course.errors import UserError
from backtrail_course.gradescope import requirements
from backtrail_course.gradescope.zipping import write_autograder
from backtrail_course.grading.check_calls import Check
from backtrail_course.grading.plan import make_plan
from backtrail_course.starting.samples import answers_with, filled_in
from courses import FIRST, run
from plain_assignments import NAME, hand_in, hidden, set_assignment

RIGHT = answers_with(lesson(FIRST))


def shown_at_once(results):
    return [results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")]


def scored(results):
    return {test["name"]: test for test in results["tests"] if "max_score" in test}


NO_EMPTY_STRING = """
def generate_rec(n, m):
    if n == 0:
        return []
    return [str(digit) + rest for digit in range(m) for rest in generate_rec(n - 1, m)]
"""


def perms_that(act, cases):
    """Return an answer that is right, but for this act on these cases."""
    solver = RIGHT["perms"].replace("def perms", "def solve")
    inputs = [case.args[0] for case in cases]
    return f"{solver}\ndef perms(s):\n    if s in {inputs}:\n        {act}\n    return solve(s)"


def test_the_command_writes_a_zip_with_no_seed_and_nothing_of_students(scratch):
    scratch.hand_in("sample-private", scratch.notebook())
    done = run(scratch.root, "backtrail", "gradescope", FIRST, "a.zip")
    assert "Keep it from students" in done.stdout, done.stderr
    assert "Autograder Points set to 24." in done.stdout
    with zipfile.ZipFile(scratch.root / "a.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!")
        assert not [name for name in archive.namelist() if "/chapters/" in name]
        assert b"backtrail" not in archive.read("requirements.txt")
        everything = b"".join(map(archive.read, archive.namelist()))
        words = {word for _, word, _ in pickletools.genops(archive.read("plans.pickle"))}
    for private in (scratch.course.seed, "sample-private", str(scratch.root)):
        assert private.encode() not in everything
    assert not [word for word in words if str(word).startswith("backtrail_course.chapters")]


def test_marks_and_reports_are_those_of_grade_and_what_shows_at_once_ignores_hidden_inputs(
    scratch, container
):
    (scratch.root / "backtrail.toml").write_text(f'partial_credit = ["{FIRST}"]')
    plan = make_plan(scratch.course, FIRST)
    secret = plan.batches(Check(FIRST, "perms", "check", True))[1].cases[-1]
    container.build(scratch, FIRST)
    found = {}
    for student, cases in {"right": [], "fails-hidden": [secret]}.items():
        perms = perms_that("print('<b>', s, chr(0)); return []", cases)
        notebook = scratch.notebook(perms=perms, subsets="", generate_rec=NO_EMPTY_STRING)
        container.submit(scratch.hand_in(student, notebook))
        found[student] = container.grade()
    for student, outcome in scratch.grade().items():
        assert found[student]["score"] == outcome.score
    assert any(mark.credit and mark.score for mark in scratch.record("right").marks)
    assert shown_at_once(found["right"]) == shown_at_once(found["fails-hidden"])
    assert not any("score" in test for test in shown_at_once(found["right"])[1:])
    statuses = {test["name"]: test["status"] for test in shown_at_once(found["right"])[1:]}
    assert statuses["perms (visible tests)"] == "passed"
    assert statuses["subsets (visible tests)"] == "failed"

    tests = scored(found["fails-hidden"])
    assert list(tests) == [each.name for each in plan.exercises if each.functions]
    assert {test["visibility"] for test in tests.values()} == {"after_published"}
    assert sum(test["max_score"] for test in tests.values()) == 24
    (mark,) = (m for m in scratch.record("fails-hidden").marks if m.name == "perms-check")
    output = tests["perms"]["output"]
    assert output.startswith(headline(mark.reports[0])) and mark.reports[0].call in output
    assert "<b>" in output and "\0" not in output
    formats = {value for key, value in found["right"].items() if key.endswith("_format")}
    assert formats == {"text"}


def test_a_python_file_is_graded_and_the_marks_can_show_at_once(scratch, container):
    container.build(scratch, FIRST, "visible")
    container.submit(scratch.hand_in_file("plain", "mine.py", RIGHT["perms"]))
    results = container.grade()
    assert results["score"] == scored(results)["perms"]["score"] == 4
    assert "mine.py was graded" in results["output"]
    assert shown_at_once(results)[1:] == list(scored(results).values())


@pytest.mark.parametrize(
    ("name", "why"), [("a.ipynb", "a.ipynb"), ("a.pdf", "no notebook or Python file, only: a.pdf")]
)
def test_an_unreadable_hand_in_tells_the_student_why(scratch, container, name, why):
    container.build(scratch, FIRST)
    container.submit(scratch.hand_in_file("unreadable", name, '{"cells": [{"cell_'))
    _, test = shown_at_once(container.grade())
    assert why in test["output"] and test["status"] == "failed"


def test_own_test_cells_keep_their_hidden_parts_and_leave_essays_to_rubrics(scratch, container):
    set_assignment(
        scratch, f"assert f(1) == 2\n{hidden('assert f(41) == 82')}", hidden("assert f(43)")
    )
    path = scratch.root / "source" / NAME / f"{NAME}.ipynb"
    master = nbformat.read(path, 4)
    master.cells.append(graded(new_markdown_cell("Because."), "essay", 3, True))
    nbformat.write(master, path)
    container.build(scratch, NAME)
    tells = "def f(x):\n    print(x)\n    assert x != 41, x\n    return 2 * x"
    outcome = hand_in(scratch, {"tells": tells})["tells"]
    container.submit(scratch.root / "submitted/tells" / NAME / f"{NAME}.ipynb")
    results = container.grade()
    opening, visible = shown_at_once(results)
    assert "Marked by hand, and not counted here: essay (3 points)." in opening
    assert (visible["status"], visible["output"]) == ("passed", "t0: passed")
    (test,) = scored(results).values()
    assert (test["score"], test["max_score"]) == (outcome.score, 2) == (1, 2)
    assert "41" not in json.dumps(results)


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="this Python has the function")
def test_an_answer_that_needs_a_newer_python_gets_no_score_and_says_why(scratch, container):
    set_assignment(scratch, "assert f(1) == 2")
    container.build(scratch, NAME, "visible")
    hand_in(scratch, {"newer": "import os\ndef f(x):\n    return os.reload_environ() or 2"})
    container.submit(scratch.root / "submitted/newer" / NAME / f"{NAME}.ipynb")
    (test,) = container.grade()["tests"]
    assert "score" not in test and test["name"] == "f: needs a mark by hand"
    assert "os.reload_environ" in test["output"] and "formgrader" not in test["output"]


def test_own_exercises_need_no_course_and_show_only_the_cases_that_students_have(scratch, image):
    assert run(scratch.root, "backtrail", "new", "sums").returncode == 0
    page = scratch.root / "lessons/sums.md"
    page.write_text(page.read_text().replace("visible: all", "visible: examples"))
    assert run(scratch.root, "backtrail", "build", "sums").returncode == 0
    image.build(scratch, "sums")
    (exercise,) = (scratch.root / "exercises").glob("*.py")
    right = exercise.read_text().split("\n\n\n")[1]
    notebook = filled_in(scratch.course, "sums", {exercise.stem: right})
    image.submit(scratch.hand_in("right", notebook, "sums"))
    exercise.unlink()
    done = image.run()
    assert done.returncode == 0, done.stderr
    assert image.results()["score"] == 10
    assert "passed all 3 cases" in shown_at_once(image.results())[1]["output"]


def test_packages_that_the_master_imports_are_installed_too(scratch, monkeypatch):
    set_assignment(scratch, hidden("import hypothesis.strategies, json, rich, not_installed"))
    (scratch.root / "source" / NAME / "rich.py").touch()
    course = scratch.course
    (line,) = write_autograder(course, NAME, scratch.root / "a.zip", "visible", 768)[1]
    assert line.startswith("hypothesis==")
    assert line in zipfile.ZipFile(scratch.root / "a.zip").read("requirements.txt").decode()
    private = scratch.root / "private-1.dist-info"
    private.mkdir()
    (private / "direct_url.json").write_text('{"url": "file:///private"}')
    monkeypatch.syspath_prepend(scratch.root)
    monkeypatch.setattr(requirements, "packages_distributions", lambda: {"hypothesis": ["private"]})
    with pytest.raises(UserError, match="private, which was not installed from a registry"):
        write_autograder(course, NAME, scratch.root / "a.zip", "visible", 768)


@pytest.mark.parametrize(
    ("test", "file", "memory", "why"),
    [
        ("f(1)", f"source/{NAME}/a.zip", 768, "students would get"),
        ("f(1)", "release/a.zip", 768, "students would get"),
        ("f(1)", "gradebook.db", 768, "ends in .zip"),
        ("f(1)", "a.zip", 384, "at least 576 MB"),
        ("import os\nos.system('ls')", "a.zip", 768, "on Gradescope all code is confined"),
    ],
)
def test_a_zip_that_could_do_harm_or_not_work_is_refused(scratch, test, file, memory, why):
    set_assignment(scratch, test)
    with pytest.raises(UserError, match=why):
        write_autograder(scratch.course, NAME, scratch.root / file, "visible", memory)
    assert not list(scratch.root.rglob("*.zip"))
