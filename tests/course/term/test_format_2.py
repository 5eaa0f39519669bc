"""A course that the release with format 2 collected, graded and exported.

Chapter 01 is moodle/plain.zip, with a corrected time. Chapter 05 is from Canvas: a column `group`
made a pair, one of whom has a manual mark, and formgrader's due date is newer than the file's.
`exported/` holds what that release wrote, and Canvas's files.
"""

import tarfile
from pathlib import Path

import pytest
from nbgrader.apps.api import NbGraderAPI

from backtrail_course.course import Course
from courses import FIRST, Scratch

FIFTH = "05-rooks-queens"
MOODLE = Path(__file__).with_name("moodle")


@pytest.fixture
def old(tmp_path, term_in):
    with tarfile.open(Path(__file__).with_name("course-in-format-2.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return term_in(Scratch(tmp_path))


def assert_exports_as_it_did(old):
    old.run("export", "--output", "term.csv")
    for name, now in {FIRST: old.table(), FIFTH: old.table(FIFTH)}.items():
        then = old.rows(f"exported/{name}.csv", "student")
        assert {who: {key: now[who][key] for key in row} for who, row in then.items()} == then
    now, then = (old.rows(name, "student") for name in ("term.csv", "exported/term.csv"))
    for column in ("total", "late days left"):
        assert [row[column] for row in now.values()] == [row[column] for row in then.values()]


def test_every_mark_date_and_team_is_whole(old):
    assert_exports_as_it_did(old)
    assert {path.name for path in (old.root / ".backtrail").iterdir()} == {
        *("seed", "lock", "ledger.json", "records")
    }
    coursedir = old.scratch.course.coursedir
    api = NbGraderAPI(coursedir, parent=coursedir.parent)
    assert api.get_submitted_students(FIRST) - api.get_autograded_students(FIRST) == {"onlinetext"}
    said = old.run("collect", FIRST, MOODLE / "plain.zip", "--roster", MOODLE / "plain.csv")
    assert "18 unchanged" in said
    said = old.run("collect", FIFTH, "exported/canvas.zip", "--roster", "exported/canvas.csv")
    assert "3 unchanged" in said and "Pair A: sends, shares" in said
    assert_exports_as_it_did(old)


def test_exported_marks_are_still_ours_and_a_copy_still_follows(old):
    old.mark_by_hand("sends", "doesSatisfyNQueens", 5, chapter=FIFTH)
    said = old.run("export", FIFTH, "--into", "exported/canvas-upload.csv", "--output", "out.csv")
    rows = old.rows("out.csv", "ID")
    assert rows["71"]["Rooks (5)"] == rows["72"]["Rooks (5)"] == "18.00"
    assert said.count("18.00 replaces") == 2


def test_an_upgrade_that_was_killed_is_done_again(old, monkeypatch):
    def die(*args):
        raise OSError

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Course, "raise_format", die)
        old.table()
    assert old.scratch.course.format == 2
    assert_exports_as_it_did(old)
