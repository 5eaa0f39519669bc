import re
import subprocess
import sys
from functools import cache

import pytest

from backtrail.running.cells import MOST_CODE_CHARACTERS
from backtrail_course.authoring.answers import source_of, starter
from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.plain_file import plain_file
from backtrail_course.publishing.assignments import built_in

TUTORIAL = "04-tutorial"
PLAIN_FILES = {TUTORIAL: "constraints.py", "05-rooks-queens": "verifyNQueens.py"}
TASKS = [
    *("seat_people", "assign_lockers", "color_map", "solve_lock", "solve_sudoku"),
    *("fill_crossword", "tile_dominoes", "visit_all", "assemble_tiles", "solve_letters"),
    *("solve_nonogram", "n_queens"),
]
BARE = [sys.executable, "-I", "-S"]


@cache
def blank(chapter):
    [(name, notebook)] = built_in(lesson(chapter)).notebooks.items()
    return plain_file(notebook, name)


def answered(chapter, names, variant=None):
    text = blank(chapter)
    for exercise in map(lesson(chapter).exercise, names):
        assert starter(exercise) in text
        text = text.replace(starter(exercise), source_of(exercise, variant))
    return text


@pytest.fixture
def run(tmp_path):
    def run(text, *words, python=BARE, name="constraints.py"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        command = [*python, name, *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)

    return run


def reported(done):
    return re.findall(r"^(\w+): ", done.stdout, re.M)


def test_bare_python_has_no_kit(run):
    assert "No module named 'backtrail'" in run("import backtrail").stderr


@pytest.mark.parametrize("chapter", PLAIN_FILES)
def test_an_untouched_file_is_not_started(run, tmp_path, chapter):
    done = run(blank(chapter), "all", name=PLAIN_FILES[chapter])
    assert (done.returncode, done.stderr) == (1, "")
    assert re.findall(r"^(\w+): not started", done.stdout, re.M) == lesson(chapter).exercise_names
    assert [path.name for path in tmp_path.iterdir()] == [PLAIN_FILES[chapter]]


@pytest.mark.parametrize("chapter", PLAIN_FILES)
def test_a_finished_file_passes_alone_and_under_the_kit(run, chapter):
    text = answered(chapter, lesson(chapter).exercise_names)
    alone = run(text, "all")
    assert (alone.returncode, alone.stderr) == (0, "")
    under_the_kit = run(text, python=[sys.executable, "-m", "backtrail"])
    assert (under_the_kit.returncode, under_the_kit.stdout) == (0, alone.stdout)


@pytest.mark.parametrize("chapter", PLAIN_FILES)
def test_each_task_is_stated_above_the_checker(chapter):
    text = blank(chapter)
    top = text.partition('if __name__ == "__main__":')[0]
    assert text.isascii()
    assert len(text) < MOST_CODE_CHARACTERS / 3
    assert "<details" not in top and "```" not in top
    for name in lesson(chapter).exercise_names:
        statement, _, top = top.partition(f"\ndef {name}(")
        assert "# Input" in statement and "Output" in statement and f">>> {name}(" in statement


@pytest.mark.parametrize(
    ("words", "names", "code"),
    [
        ([], TASKS[:10], 0),
        (["core"], TASKS[:10], 0),
        (["extra"], TASKS[10:], 1),
        (["all"], TASKS, 1),
        (["1"], TASKS[:1], 0),
        (["12", "color_map", "3"], ["n_queens", "color_map"], 1),
    ],
)
def test_the_arguments_choose_tasks(run, words, names, code):
    done = run(answered(TUTORIAL, TASKS[:10]), *words)
    assert (reported(done), done.returncode) == (names, code)


@pytest.mark.parametrize("word", ["0", "13", "-1", "everything", "--fast"])
def test_a_wrong_argument_checks_nothing(run, word):
    done = run(blank(TUTORIAL), "1", word)
    assert (done.returncode, done.stdout) == (2, "")
    assert word in done.stderr and "Traceback" not in done.stderr


def test_a_mistake_is_named_as_the_kit_names_it(run):
    wrong = lesson(TUTORIAL).exercise("seat_people").wrong
    mistake = next(each for each in wrong if each.label == "forgets-undo")
    text = answered(TUTORIAL, ["seat_people"], mistake)
    alone = run(text, "1")
    assert alone.returncode == 1
    assert str(mistake.mistake) in alone.stdout
    assert alone.stdout == run(text, TASKS[0], python=[sys.executable, "-m", "backtrail"]).stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_file_saved_on_windows_still_runs(run, encoding):
    text = answered(TUTORIAL, TASKS[:1]).replace("\n", "\r\n")
    assert run(text.encode(encoding), "1", name="constraints (1).py").returncode == 0
