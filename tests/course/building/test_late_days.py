"""What a release says of late days is what the course's lateness.toml says."""

import nbformat
import pytest

from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.late_days import announcement
from backtrail_course.building.master import master
from backtrail_course.building.release import notebook_path, release
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.releasing import write_release
from courses import run

CHAPTER = "05-rooks-queens"


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def released(scratch):
    return prose(nbformat.read(notebook_path(scratch.root / "release", CHAPTER), 4))


def test_outside_a_course_nothing_is_promised():
    assert "late day" not in prose(release(master(lesson(CHAPTER))))


def test_each_new_release_follows_the_file_and_no_mark_goes_stale(new_course):
    scratch = new_course(CHAPTER)
    assert "50% of the points earns half a late day. At least 80%" in released(scratch)
    tests = make_plan(scratch.course, CHAPTER).tests_digest

    policy = scratch.root / "lateness.toml"
    policy.write_text(f"[earn.{CHAPTER}]\n90 = 2\n")
    result = run(scratch.root, "nbgrader", "generate_assignment", CHAPTER, "--force")
    assert result.returncode == 0, result.stderr
    assert "At least 90% of the points earns 2 late days." in released(scratch)
    assert "80%" not in released(scratch)

    for text in ("[earn]\n", "[earn\n"):  # turned off, and mistyped
        policy.write_text(text)
        write_release(scratch.course, CHAPTER)
        assert "late day" not in released(scratch)
        assert make_plan(scratch.course, CHAPTER).tests_digest == tests


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ({50: 1, 80: 0.5, 10: 0}, "work. At least 50% of the points earns one late day."),
        ({0: 1.5}, "work. Any mark earns 1.5 late days."),
    ],
)
def test_only_steps_that_earn_more_are_announced(steps, ending):
    assert announcement(steps).endswith(ending)
    assert announcement(dict.fromkeys(steps, 0)) == ""
