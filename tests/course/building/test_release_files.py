"""What lies beside a master is named when it goes out, and stops going out when it is deleted."""

import logging
from contextlib import chdir
from html import escape

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.apps.api import NbGraderAPI
from typer.testing import CliRunner

from backtrail_course.authoring.answer_cell import without_markers
from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.writing import files_under
from backtrail_course.cli import app
from backtrail_course.grading.plan import make_plan
from backtrail_course.publishing.assignments import chosen_assignments
from backtrail_course.starting.folders import make_course
from courses import FIRST, run

NOTEBOOK = f"{FIRST}.ipynb"
EXTRA = {
    "Untitled.ipynb": nbformat.writes(new_notebook(cells=[new_code_cell("secret = 1")])),
    "answers.py": "secret = 1",
    "data/words.txt": "aardvark",
}
APPLE_DOUBLE = b"\0\5\26\7\0\2\0\0Mac OS X\xb0\xff"


def command(root, *words, status=0):
    with chdir(root):
        done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code == status
    return done.output


def press(scratch, button):
    """Return what formgrader shows after one of its buttons."""
    coursedir = scratch.course.coursedir
    api = NbGraderAPI(coursedir, config=coursedir.config, log_level=logging.INFO)
    with chdir(scratch.root):
        if button == "release_assignment":
            api.unrelease(FIRST)
        done = getattr(api, button)(FIRST)
    assert done["success"], done
    return done["log"]


DOORS = {
    "build": lambda scratch: command(scratch.root, "build", FIRST),
    "button": lambda scratch: press(scratch, "generate_assignment"),
}


def names_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def put_extra_files(scratch):
    source = scratch.root / "source" / FIRST
    for name, text in EXTRA.items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text)
    for name in (f"._{NOTEBOOK}", ".DS_Store", "data/._words.txt"):
        (source / name).write_bytes(APPLE_DOUBLE)


def delete_answers(scratch):
    for name in ("Untitled.ipynb", "answers.py"):
        (scratch.root / "source" / FIRST / name).unlink()


@pytest.fixture
def stale(scratch):
    """A course whose release has two files that are deleted from source/."""
    put_extra_files(scratch)
    DOORS["build"](scratch)
    delete_answers(scratch)
    return scratch


@pytest.mark.parametrize("door", DOORS)
def test_named_and_then_removed(scratch, door):
    release = scratch.root / "release" / FIRST
    put_extra_files(scratch)
    assert "students also get Untitled.ipynb, answers.py, data/words.txt\n" in DOORS[door](scratch)
    assert names_in(release) == [NOTEBOOK, *EXTRA]
    delete_answers(scratch)
    (release / "by-hand.txt").write_text("the only copy")
    said = DOORS[door](scratch)
    assert "Untitled.ipynb, answers.py, by-hand.txt. Replace" in said
    assert "students also get data/words.txt\n" in said
    assert names_in(release) == [NOTEBOOK, "data/words.txt"]
    kept = scratch.root / ".backtrail/withdrawn" / FIRST / "by-hand.txt"
    assert kept.read_text() == "the only copy"


def test_nbgraders_command_removes_them_even_where_it_skips_the_release(stale):
    done = run(stale.root, "nbgrader", "generate_assignment", FIRST)
    assert done.returncode == 0 and "students also get data/words.txt" in done.stderr
    assert names_in(stale.root / "release" / FIRST) == [NOTEBOOK, "data/words.txt"]


def test_publishing_leaves_them_out_before_any_build(stale, tmp_path):
    assert "Stale" in command(stale.root, "build", FIRST, "--check", status=1)
    said = command(stale.root, "handout", str(tmp_path / "out"))
    assert "left out: Untitled.ipynb, answers.py" in said and "also get data/words.txt" in said
    assert list(files_under(tmp_path / "out" / FIRST)) == [NOTEBOOK, "data/words.txt"]
    with chdir(stale.root):
        [for_the_book] = chosen_assignments(tmp_path / "book", [])
    assert list(for_the_book.notebooks) == [NOTEBOOK]


def test_the_exchange_gets_none_of_them(stale):
    assert "students also get data/words.txt" in press(stale, "release_assignment")
    offered = stale.root / "exchange/backtrail/outbound" / FIRST
    assert names_in(offered) == [NOTEBOOK, "data/words.txt"]


def test_init_releases_the_chapter_alone(scratch):
    put_extra_files(scratch)
    (scratch.root / "release" / FIRST / NOTEBOOK).unlink()
    make_course(scratch.root, [lesson(FIRST)])
    assert names_in(scratch.root / "release" / FIRST) == [NOTEBOOK]


def test_a_stray_notebook_can_go_after_work_was_graded(scratch):
    put_extra_files(scratch)
    DOORS["build"](scratch)
    scratch.hand_in("sample-correct", scratch.notebook())
    assert scratch.grade()["sample-correct"].score == 24
    delete_answers(scratch)
    DOORS["build"](scratch)
    assert names_in(scratch.root / "release" / FIRST) == [NOTEBOOK, "data/words.txt"]
    assert sum(scratch.scores("sample-correct").values()) == 24


def test_macos_files_among_the_lessons_and_exercises_are_passed_over(scratch):
    command(scratch.root, "new", "hw")
    (scratch.root / "source/old").mkdir()
    for name in ("lessons/._hw.md", "exercises/._subset_sums.py", "source/old/._old.ipynb"):
        (scratch.root / name).write_bytes(APPLE_DOUBLE)
    assert command(scratch.root, "build").count("Built") == 1
    assert scratch.course.assignments() == [FIRST, "hw"]


def put_giveaways(scratch):
    """Return the names of the files put beside the master that no student may get."""
    source = scratch.root / "source" / FIRST
    text = (source / NOTEBOOK).read_text()
    [marked] = [c.source for c in nbformat.reads(text, 4).cells if c.id == "perms"]
    solver = without_markers(marked)
    files = {
        f"{NOTEBOOK}.bak": text,
        f"{NOTEBOOK}~": text,
        f"{FIRST}-Copy1.ipynb": text,
        "old/export.py": marked.lower(),
        "export.html": "".join(f"<span>{escape(word)}</span> " for word in solver.split(" ")),
        "Untitled.ipynb": nbformat.writes(new_notebook(cells=[new_code_cell(solver)])),
        "answers.py": "def perms(s):\n    return another_way(s)",
    }
    (source / "old").mkdir()
    for name, content in files.items():
        (source / name).write_text(content)
    (source / "starter.py").write_text("def perms(s):\n    raise NotImplementedError")
    return list(files)


@pytest.mark.parametrize("door", DOORS)
def test_a_file_that_gives_an_answer_away_is_kept_back(scratch, door):
    names = put_giveaways(scratch)
    said = DOORS[door](scratch)
    assert names_in(scratch.root / "release" / FIRST) == [NOTEBOOK, "starter.py"]
    assert all(f"{FIRST}: {name} " in said for name in names)
    plan = make_plan(scratch.course, FIRST)
    assert (plan.points, list(plan.files)) == (24, ["starter.py"])
    scratch.hand_in("sample-correct", scratch.notebook())
    assert scratch.grade()["sample-correct"].after == (24, set())


def test_the_exchange_gets_no_solution_that_is_in_the_release_already(scratch):
    source, release = (scratch.root / step / FIRST for step in ("source", "release"))
    for folder in (source, release):
        (folder / "old.bak").write_bytes((source / NOTEBOOK).read_bytes())
    assert "old.bak holds a solution" in press(scratch, "release_assignment")
    assert names_in(scratch.root / "exchange/backtrail/outbound" / FIRST) == [NOTEBOOK]
    (release / NOTEBOOK).write_bytes((source / NOTEBOOK).read_bytes())
    with pytest.raises(AssertionError, match="a hidden test: remove it"):
        press(scratch, "release_assignment")
    assert not (scratch.root / "exchange/backtrail/outbound" / FIRST).exists()
