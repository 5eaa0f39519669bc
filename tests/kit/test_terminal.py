import subprocess
import sys
from pathlib import Path

import pytest

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson

BLANK = Path(__file__).parents[2] / "release/01-enumeration/01-enumeration.ipynb"
PERMS = source_of(lesson("01-enumeration").exercise("perms"))


def check(folder, source, *args):
    if source is not None:
        (folder / "work.py").write_text(source, encoding="utf-8")
        args = ["work.py", *args]
    command = [sys.executable, "-m", "backtrail", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_right_answer_passes_whatever_it_prints(tmp_path):
    done = check(tmp_path, PERMS.replace('    extend("")', "    print('noise'); extend('')"))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("perms: passed all")
    assert "noise" not in done.stdout


def test_a_failure_gives_the_input_the_result_and_the_rule(tmp_path):
    done = check(tmp_path, "def perms(s):\n    return [s[:1] * len(s)]")
    assert done.returncode == 1
    for part in ("Input     perms('", "Returned  ['", "none of the characters is used twice"):
        assert part in done.stdout


def test_a_crash_shows_the_students_line_and_no_traceback(tmp_path):
    done = check(tmp_path, "def perms(s):\n    first = s[0]\n    return [s]")
    assert "line 2, in perms: first = s[0]" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr


def test_a_blank_notebook_is_not_started(tmp_path):
    done = check(tmp_path, None, BLANK, "perms", "subsets")
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if line[:1].islower()] == [
        "perms: not started",
        "subsets: not started",
    ]


@pytest.mark.parametrize("chapter", ["03-sudoku", "04-tutorial"])
def test_the_two_sudoku_tasks_are_told_apart_by_behaviour(tmp_path, chapter):
    exercises = [e for e in lesson(chapter).exercises if chapter < "04" or "sudoku" in e.name]
    source = "\n".join(map(source_of, exercises))
    assert check(tmp_path, source, "solve_sudoku").returncode == 0


@pytest.mark.parametrize(
    ("source", "args", "cause"),
    [
        (None, ["absent.py"], "absent.py"),
        ("x = 1", [], "none of the course's functions"),
        (PERMS, ["prems"], "no exercise 'prems'"),
        (PERMS, ["--chapter", "9"], "no chapter '9'"),
    ],
)
def test_a_wrong_argument_gets_one_line(tmp_path, source, args, cause):
    done = check(tmp_path, source, *args)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in line


def test_a_change_to_a_large_input_is_named_by_its_position(tmp_path):
    exercise = lesson("03-sudoku").exercise("find_first_empty_space")
    right = source_of(exercise).replace("def find_first_empty_space", "def find")
    spoils = (
        "def find_first_empty_space(b):\n    found = find(b)\n    b[2][3] = 10\n    return found"
    )
    assert "at position [2][3] became 10" in check(tmp_path, f"{right}\n{spoils}").stdout


def test_a_sign_that_the_pipe_cannot_carry_is_spelt_out(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = check(tmp_path, "def perms(s):\n    print('♛')\n    return ['♛']")
    assert (done.returncode, done.stderr) == (1, "")
    assert "Returned  ['\\u265b']" in done.stdout


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="nothing here is newer")
@pytest.mark.parametrize("line", ['f"{"a"}"', "from itertools import batched", "1 / 0"])
def test_an_older_python_is_named_where_it_may_be_the_cause(tmp_path, line):
    done = check(tmp_path, f"def perms(s):\n    {line}")
    assert ("This is Python 3.11" in done.stdout) == (line != "1 / 0")
