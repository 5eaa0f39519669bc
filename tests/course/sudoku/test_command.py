import json
import os
import subprocess
import sys
from random import Random

import pytest
from typer.testing import CliRunner

from backtrail_course.cli import app
from backtrail_course.errors import UserError
from backtrail_course.sudoku.generator import generate

HARD = generate(Random(4), "hard")
EMPTY = "." * 81
CLASHING = "11" + "." * 79
UNSOLVABLE = "12345678." + "........9" + "." * 63
COMMAND = [sys.executable, "-m", "backtrail_course", "sudoku"]


def sudoku(*arguments, stdin=None):
    return CliRunner().invoke(app, ["sudoku", *map(str, arguments)], stdin, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "code", "says"),
    [
        ([HARD], 0, "solved: it has exactly one solution"),
        ([" ".join(HARD) + " " * 200], 0, "solved"),
        ([HARD.replace(".", "X")], 0, "solved"),
        ([EMPTY, "--any"], 0, "solved: this is the first solution found"),
        ([EMPTY], 1, "multiple: "),
        ([UNSOLVABLE], 1, "unsolvable: "),
        ([CLASHING], 1, "contradictory: 1 appears twice in row 1, at r1c1 and r1c2"),
        ([HARD[:80]], 2, "malformed: line 1: 80 cells"),
    ],
)
def test_verdicts_and_exit_codes(arguments, code, says):
    result = sudoku(*arguments)
    assert (result.exit_code, result.stderr) == (code, "")
    assert says in result.stdout


def test_explaining_adds_the_steps_and_changes_nothing_else():
    heading, *report = sudoku(HARD).stdout.splitlines()
    explained = sudoku(HARD, "--explain").stdout.splitlines()
    steps = json.loads(sudoku(HARD, "--explain", "--json").stdout)["steps"]
    assert any("guess" in step for step in steps)
    assert explained == [heading, *steps, *report]


def test_json_has_a_line_for_each_puzzle_good_or_bad():
    puzzles = [HARD.replace(".", "0"), HARD[:50], CLASHING, EMPTY, UNSOLVABLE]
    result = sudoku("-", "--json", stdin="\n".join(puzzles))
    solved, malformed, clashing, multiple, unsolvable = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2
    assert (solved["puzzle"], solved["unique"], len(solved["solution"])) == (HARD, True, 81)
    assert set(solved["stats"]) == {"rounds", "deductions", "guesses", "depth", "branches"}
    assert (malformed["status"], malformed["line"], malformed["puzzle"]) == ("malformed", 2, None)
    assert clashing["conflict"] == {"digit": 1, "unit": "row 1", "cells": ["r1c1", "r1c2"]}
    assert len(set(multiple["solutions"])) == 2
    assert (unsolvable["status"], unsolvable["solution"]) == ("unsolvable", None)


def test_a_collection_ends_with_a_tally(tmp_path):
    file = tmp_path / "12345"
    file.write_text(f"{HARD}\n{EMPTY}\n{HARD}\n", encoding="utf-16")
    assert sudoku(file).stdout.endswith("3 puzzles: 2 solved, 1 multiple\n")


def test_a_wrong_path_is_not_taken_for_a_puzzle(tmp_path):
    with pytest.raises(UserError, match="no file called"):
        sudoku("puzzles/2024-01-15.txt")
    with pytest.raises(UserError, match="is a folder"):
        sudoku(tmp_path)


def test_html_takes_one_puzzle_and_spares_its_file(tmp_path):
    file = tmp_path / "puzzle.txt"
    file.write_text(HARD)
    with pytest.raises(UserError, match="overwrite"):
        sudoku(file, "--html", file)
    assert file.read_text() == HARD
    with pytest.raises(UserError, match="another starts at line 2"):
        sudoku("-", "--html", tmp_path / "page.html", stdin=f"{HARD}\n{HARD}")


def test_it_imports_no_jupyter_and_says_the_same_on_every_run():
    runs = [
        subprocess.run(
            [*COMMAND, HARD, "--explain"],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPROFILEIMPORTTIME": "1"},
            capture_output=True,
            text=True,
            check=True,
        )
        for seed in "12"
    ]
    assert runs[0].stdout == runs[1].stdout
    imported = {line.split("|")[-1].strip().split(".")[0] for line in runs[0].stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"IPython", "jupyter_core", "nbformat", "nbgrader", "matplotlib"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal, and select on pipes")
def test_answers_come_before_the_input_ends_and_a_terminal_shows_progress():
    import pty
    import select

    screen, terminal = pty.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([*COMMAND, "-", "--json"], **pipes) as process:
        process.stdin.write(f"{HARD}\n".encode())
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 60)[0]
        assert json.loads(process.stdout.readline())["status"] == "solved"
        process.stdin.close()
        assert process.stdout.read() == b""
    assert b"Puzzles done: 1" in os.read(screen, 100_000)
    os.close(screen)
    os.close(terminal)
