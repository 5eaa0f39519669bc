"""What a course stores may be in use, damaged or lost. Each command then says one true line."""

import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from backtrail_course import cli
from backtrail_course.course import lock
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import record_path
from courses import FIRST

READERS = [("feedback", FIRST), ("report", FIRST), ("export", FIRST, "--output", "marks.csv")]
COMMANDS = [("grade", FIRST), *READERS, ("init", ".")]


@pytest.fixture
def graded(scratch):
    scratch.hand_in("correct", scratch.notebook())
    scratch.grade()
    return scratch


@pytest.fixture
def refusal(graded, monkeypatch, capsys):
    def of(*command):
        monkeypatch.chdir(graded.root)
        monkeypatch.setattr(sys, "argv", ["backtrail", *command])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        assert ended.value.code == 2
        [line] = capsys.readouterr().err.splitlines()
        return line

    return of


def test_a_command_that_has_waited_its_time_for_the_lock_is_refused(graded, refusal, monkeypatch):
    monkeypatch.setattr(lock, "MOST_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(graded.root / lock.LOCK_FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for command in ("grade", "feedback"):
            assert "another command is changing this course" in refusal(command, FIRST)


def test_threads_of_one_server_take_turns(scratch):
    students, course = ["first", "second", "third"], scratch.course
    for student in students:
        scratch.hand_in(student, scratch.notebook())

    def press_the_button(student):
        [result] = grade_class(course, make_plan(course, FIRST), [student], force=True)
        return result.score

    with ThreadPoolExecutor(3) as server:
        assert list(server.map(press_the_button, students)) == [24, 24, 24]


def test_a_locked_gradebook(graded, refusal):
    path = graded.root / "gradebook.db"
    with (graded.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{path}?timeout=0.01'\n")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        graded.hand_in("new", graded.notebook())
        assert "gradebook is locked" in refusal("grade", FIRST)
        other.executescript("BEGIN EXCLUSIVE")
        for command in COMMANDS:
            assert "gradebook is locked" in refusal(*command)
    assert graded.grade()["new"].score == 24


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:9000], lambda old: old[::-1]])
def test_a_damaged_gradebook(graded, refusal, damage):
    path = graded.root / "gradebook.db"
    path.write_bytes(damage(path.read_bytes()))
    for command in COMMANDS:
        assert "gradebook is damaged" in refusal(*command)


@pytest.mark.parametrize("content", [b"", b'{"work": "', b"[]", b'{"marks": [1]}', b"\xff\0"])
def test_a_damaged_record_is_named_and_grading_mends_it(graded, refusal, content):
    record_path(graded.course, FIRST, "correct").write_bytes(content)
    for command in READERS:
        assert f"correct.json is damaged: backtrail grade {FIRST}" in refusal(*command)
    result = graded.grade()["correct"]
    assert result.details == ["The record was damaged, and is made anew."]
    assert result.before == result.after == (24, frozenset())
    assert graded.record("correct").score == 24


@pytest.mark.parametrize("content", [None, b"", b"\n", b"\0" * 33, b"\xff"])
def test_a_lost_seed_is_not_replaced_behind_the_marks(graded, refusal, content):
    seed = graded.root / ".backtrail/seed"
    seed.unlink() if content is None else seed.write_bytes(content)
    for command in COMMANDS:
        assert "seed is missing, empty or damaged: restore it" in refusal(*command)
    assert (seed.read_bytes() if seed.exists() else None) == content


def test_the_advice_for_a_lost_folder_brings_back_extensions(graded, refusal):
    shutil.rmtree(graded.root / ".backtrail")
    for command in [*COMMANDS, ("collect", FIRST, "backtrail.toml")]:
        assert "collect --roster on any LMS downloads again (their ext" in refusal(*command)


def test_before_any_hand_in_init_makes_a_new_seed(scratch):
    (scratch.root / ".backtrail/seed").write_text("")
    cli.init(scratch.root)
    assert len(scratch.course.seed) == 32
