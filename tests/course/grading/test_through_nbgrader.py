"""nbgrader's own commands and pages, on a course as `init` leaves it."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from backtrail_course.authoring.built_in import lessons
from backtrail_course.starting.samples import filled_in
from browser import jupyter_server
from courses import FIRST, run

RAN = "window.studentScriptRan = true"
HOSTILE = (
    f"<script>{RAN}</script><img src=x onerror='{RAN}'><svg onload='{RAN}'></svg>"
    f"<iframe srcdoc='<script>parent.{RAN}</script>'></iframe>\n\n[a](javascript:{RAN[:23]}=1)"
    f"\n\n```\n</div>\n\n<img src=x onerror='{RAN}'>\n```\n$<img src=x onerror='{RAN}'>$ **bold**"
)


def test_every_chapters_reference_gets_all_automatic_marks_and_its_blank_none(new_course):
    scratch = new_course("all")
    for lesson in lessons():
        scratch.hand_in("reference", scratch.notebook(lesson.id), lesson.id)
        scratch.hand_in("blank", filled_in(scratch.course, lesson.id, {}), lesson.id)
    done = run(scratch.root, "nbgrader", "autograde", "*")
    assert done.returncode == 0, done.stderr
    with scratch.course.gradebook() as gradebook:
        for lesson in lessons():
            reference, blank = (
                gradebook.find_submission(lesson.id, s) for s in ("reference", "blank")
            )
            assert reference.score == reference.max_score > 0, lesson.id
            assert blank.score == 0
            assert not reference.needs_manual_grade and not blank.needs_manual_grade
            for student, status in [("reference", "passed"), ("blank", "not started")]:
                record = scratch.record(student, lesson.id)
                assert {mark.status for mark in record.marks} - {""} == {status}
                assert record.notes == []


def test_the_masters_also_grade_under_unconfigured_nbgrader(scratch):
    (scratch.root / "nbgrader_config.py").unlink()
    scratch.hand_in("student", scratch.notebook(perms="def perms(s):\n    return []"))
    done = run(scratch.root, "nbgrader", "autograde", FIRST)
    assert done.returncode == 0, done.stderr
    assert scratch.record("student") is None
    scores = scratch.scores("student")
    assert (scores["perms-check"], sum(scores.values())) == (0, 20)


def test_a_refused_file_fails_the_command_by_name_after_the_rest_are_graded(scratch):
    scratch.hand_in_file("a-empty", f"{FIRST}.ipynb", "")
    scratch.hand_in("b-correct", scratch.notebook())
    done = run(scratch.root, "nbgrader", "autograde", FIRST)
    assert done.returncode == 1
    assert f"a-empty: needs attention. {FIRST}.ipynb is empty" in done.stderr
    assert "Traceback" not in done.stderr
    assert sum(scratch.scores("b-correct").values()) == 24


@pytest.fixture
def hostile(scratch):
    answer = f"bad = {HOSTILE!r}\ndef perms(s):\n    print(bad)\n    return bad\nraise OSError(bad)"
    notebook = scratch.notebook(perms=answer, reflection=HOSTILE)
    shown = new_output("display_data", {"text/html": HOSTILE, "application/javascript": RAN})
    notebook.cells[0].source = HOSTILE
    notebook.cells += [new_markdown_cell(HOSTILE), new_raw_cell(HOSTILE)]
    notebook.cells.append(new_code_cell(f"%%html\n{HOSTILE}", outputs=[shown]))
    notebook.metadata["title"] = HOSTILE
    scratch.hand_in_file("hostile", f"{FIRST} (1).ipynb", json.dumps(notebook))
    scratch.hand_in_file("hostile", "page.html", HOSTILE)
    return scratch


def test_formgrader_grades_and_no_students_script_runs_there_or_in_feedback(hostile, page):
    def visit(address):
        page.goto(address)
        page.wait_for_load_state("networkidle")
        assert page.locator("strong", has_text="bold").count() > 0
        assert page.locator("a[href^='javascript:window'], iframe, [onerror]").count() == 0
        assert page.evaluate("window.studentScriptRan") is None

    page.route(lambda url: not url.startswith(("http://127.0.0.1", "file:")), lambda r: r.abort())
    with jupyter_server(hostile.root) as server:
        listed = page.request.get(server.url("assignments?course_id=backtrail")).json()
        assert [each["assignment_id"] for each in listed["value"]] == [FIRST]
        page.goto(server.url(f"formgrader/manage_submissions/{FIRST}"))
        page.locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        assert sum(hostile.scores("hostile").values()) == 20
        with hostile.course.gradebook() as gradebook:
            notebook = gradebook.find_submission_notebook(FIRST, FIRST, "hostile").id
        visit(server.url(f"formgrader/submissions/{notebook}/"))
        page.goto(server.url(f"formgrader/manage_submissions/{FIRST}"))
        page.locator("td.generate-feedback a").click()
        page.get_by_text("Successfully generated feedback").wait_for()
    assert not list(hostile.root.glob("autograded/**/page.html"))
    feedback = hostile.root / "feedback/hostile" / FIRST / f"{FIRST}.html"
    visit(feedback.as_uri())
    assert page.inner_text(".mark") == "20 / 24"
    assert "HIDDEN" not in feedback.read_text() and "check_hidden" not in feedback.read_text()

    unguarded = hostile.root / "submitted/hostile" / FIRST / "page.html"
    page.goto(unguarded.as_uri())
    assert page.evaluate("window.studentScriptRan") is True
