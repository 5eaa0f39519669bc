"""A course's own assignments and edits. Whatever must stay private holds a telltale word."""

import re
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.lessons import own_lessons
from backtrail_course.building import kernel_run
from backtrail_course.building.cell_roles import grade_id, graded, role_of
from backtrail_course.building.master import master
from backtrail_course.building.writing import files_under
from backtrail_course.errors import UserError
from backtrail_course.grading.releasing import write_release
from backtrail_course.publishing.assignments import Assignment, chosen_assignments
from backtrail_course.publishing.chapter_page import ChapterPage
from backtrail_course.publishing.handout import write_handout
from backtrail_course.publishing.site import write_site
from backtrail_course.starting.folders import make_course

ROOKS = "05-rooks-queens"
EXERCISE = '''
from backtrail_course.exercise import Exercise

def NAME(n):
    """Return n times OWNERword."""
    OWNERvariable = n * 7654321
    return OWNERvariable

def inputs(rng):
    yield from [(n,) for n in range(4)]

EXERCISE = Exercise(solver=NAME, contract="value", inputs=inputs, examples=[(1,)])
'''
LESSON = """\
---
plain_file: answers.py
exam: EXAM
---
# Sheet OWNERtitle

{exercise}`NAME`

```{code-cell}
watch(NAME, 1000)
```

```{code-cell}
print(NAME(1000))
```

```{code-cell}
print("always" + "shown")
```
"""
FROM_A_RUN = ["weeklyvariable", "7654321000", "essaysolution"]
NEVER = ["zebra", "essayhidden", "essayscheme", "essaymodel", "savedplayer"]


@contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


def hand_made():
    solution = "def first():\n    ### BEGIN SOLUTION\n    return 'essaysolution'\n"
    solution += "    ### END SOLUTION"
    scheme = "Be neat.\n=== BEGIN MARK SCHEME ===\nessayscheme\n=== END MARK SCHEME ==="
    task = graded(new_markdown_cell(scheme), "neatness", 1, solution=False)
    task.metadata.nbgrader.update(grade=False, task=True)
    test = "assert first()\n### BEGIN HIDDEN TESTS\nassert 'essayhidden'\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("Read [the words](words.txt)."),
        new_code_cell("print(open('words.txt').read().upper())"),
        graded(new_code_cell(solution), "first", 1, solution=True),
        graded(new_code_cell(test), "tested", 1, solution=False),
        new_code_cell("first()"),
        graded(new_markdown_cell("essaymodel"), "why", 1, solution=True),
        task,
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    course = make_course(root, [lesson(ROOKS)])
    files = {
        "source/essay/words.txt": "aardvark",
        "source/essay/a b.ipynb": nbformat.writes(hand_made()),
    }
    for owner, exam in [("weekly", "false"), ("zebra", "true")]:
        for name, text in [(f"exercises/{owner}_fn.py", EXERCISE), (f"lessons/{owner}.md", LESSON)]:
            text = text.replace("NAME", f"{owner}_fn").replace("OWNER", owner)
            files[name] = text.replace("EXAM", exam)
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    for each in own_lessons(root):
        (root / "source" / each.id).mkdir()
        nbformat.write(master(each), root / f"source/{each.id}/{each.id}.ipynb")
    for name in ("weekly", "zebra", "essay"):
        write_release(course, name)
    with editing(root / "release/weekly/weekly.ipynb") as notebook:
        notebook.metadata.widgets = {"state": "savedplayer"}
    return root


@pytest.fixture
def root(original, tmp_path):
    with chdir(shutil.copytree(original, tmp_path / "course")):
        yield tmp_path / "course"


@pytest.fixture
def found(everything_in):
    def search(folder, words):
        files = {
            str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()
        }
        whole = "\n".join(where + text for where, text in everything_in(files))
        return [word for word in words if word in whole]

    return search


def run_plain(path, *words):
    command = [sys.executable, "-I", "-S", path, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_own_solutions_are_run_and_shown_only_when_asked_for(root, tmp_path, found, capsys):
    book = tmp_path / "book"
    write_site(book, True, ["weekly", "essay"])
    assert found(book, FROM_A_RUN + NEVER) == FROM_A_RUN
    shutil.rmtree(root / "release" / ROOKS)
    write_site(book, False)
    assert found(book, FROM_A_RUN + NEVER) == []
    assert "alwaysshown" in (book / "weekly.html").read_text("utf-8")
    essay = (book / "essay.html").read_text("utf-8")
    assert "AARDVARK" in essay and 'href="downloads/essay/words.txt"' in essay
    assert (book / "downloads/essay/words.txt").read_text() == "aardvark"
    pages = {path.stem for path in book.glob("*.html")}
    assert pages == {"index", "start", "search", "weekly", "essay"}
    assert capsys.readouterr().err == ""


def test_an_exam_goes_out_when_named_and_is_gone_the_next_time(root, tmp_path, found):
    out = tmp_path / "out/handout"
    write_handout(out, ["zebra/"])
    assert found(out.parent, ["zebraword", "zebravariable", "weekly"]) == ["zebraword"]
    write_handout(out)
    assert found(out.parent, [*NEVER, *FROM_A_RUN, "weeklyword"]) == ["weeklyword"]


@pytest.mark.parametrize("sayer", ["lessons", "source", "release"])
def test_one_word_that_it_is_an_exam_is_enough(root, tmp_path, sayer):
    for step in {"source", "release"} - {sayer}:
        with editing(root / step / "zebra/zebra.ipynb") as notebook:
            del notebook.metadata.backtrail["exam"]
    if sayer != "lessons":
        (root / "lessons/zebra.md").unlink()
    assert [each.name for each in chosen_assignments(tmp_path, [])] == [ROOKS, "essay", "weekly"]


def test_naming_what_is_not_released_is_refused(root, tmp_path):
    shutil.rmtree(root / "release/weekly")
    with pytest.raises(UserError, match="nothing called 'weekly' is released"):
        write_handout(tmp_path / "out", ["weekly"])


def test_an_own_assignments_plain_file_checks_itself(root, tmp_path):
    write_handout(tmp_path / "out", ["weekly"])
    path = tmp_path / "out/weekly/answers.py"
    assert "weekly_fn: not started" in run_plain(path).stdout
    answer = path.read_text().replace("    raise NotImplementedError()", "    return n * 7654321")
    path.write_text(answer)
    assert run_plain(path).returncode == 0


@pytest.mark.parametrize("has_roles", [True, False])
def test_a_plain_file_follows_the_courses_edits(root, tmp_path, has_roles):
    with editing(root / f"source/{ROOKS}/{ROOKS}.ipynb") as notebook:
        notebook.cells = [c for c in notebook.cells if role_of(c)[0] != "doesSatisfyNRooks"]
        cells = {role_of(cell)[1]: cell for cell in notebook.cells}
        cells["statement"].source += "\n\nDue on Friday."
        cells["answer"].source = f"# Our own advice\n{cells['answer'].source}"
        cells["check"].metadata.nbgrader.points = 17
        if not has_roles:
            del notebook.metadata.backtrail["plain_file"]
            for cell in notebook.cells:
                cell.metadata.pop("backtrail", None)
    write_release(make_course(root, [lesson(ROOKS)]), ROOKS)
    write_handout(tmp_path / "out", [ROOKS])
    text = files_under(tmp_path / "out")[f"{ROOKS}/verifyNQueens.py"].decode()
    assert all(words in text for words in ("Due on Friday", "Our own advice", "(17 points)"))
    assert "def doesSatisfyNRooks" not in text
    done = run_plain(tmp_path / f"out/{ROOKS}/verifyNQueens.py", "all")
    assert re.findall(r"^(\w+): not started", done.stdout, re.M) == ["doesSatisfyNQueens"]


def page_of(*cells):
    notebooks = {"a.ipynb": new_notebook(cells=list(cells))}
    return ChapterPage("a", Assignment("week", {}, notebooks), "a.ipynb", False)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "it ended the kernel")],
)
def test_a_failing_cell_is_named(source, cause):
    with pytest.raises(UserError, match=rf"week/a.ipynb: .*{cause}.*\n +{re.escape(source)}"):
        page_of(new_code_cell(source)).run()


def test_an_endless_cell_is_named(monkeypatch):
    monkeypatch.setattr(kernel_run, "CELL_SECONDS", 1)
    with pytest.raises(UserError, match=r"still running.*\n +import time"):
        kernel_run.outputs_of(["import time; time.sleep(30)"], "week")


def test_a_cell_that_may_need_an_answer_is_named_and_left_empty(capsys):
    starter = graded(new_code_cell("raise NotImplementedError()"), "total", None, solution=True)
    page = page_of(starter, new_code_cell("print(total)"))
    page.run()
    assert "print(total)" in capsys.readouterr().err
    cells = page.finished("a.ipynb").cells[1:]
    assert [(grade_id(cell), cell.outputs) for cell in cells] == [("total", []), ("", [])]


def test_an_exam_with_misplaced_settings_stops_the_handout(root, tmp_path):
    path = root / "lessons/weekly.md"
    path.write_text("# Final\n\n" + path.read_text().replace("exam: false", "exam: true"))
    with pytest.raises(
        UserError, match=r"lessons/weekly\.md, line 4: settings stand at the very top"
    ):
        write_handout(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_what_became_an_exam_after_its_release_shows_no_answer_and_runs_no_solver(root, tmp_path):
    def page():
        [chosen] = chosen_assignments(tmp_path, [ROOKS])
        return ChapterPage(ROOKS, chosen, f"{ROOKS}.ipynb", False)

    assert page().answers and b"<details" in page().assignment.files[f"{ROOKS}.ipynb"]
    with editing(root / f"source/{ROOKS}/{ROOKS}.ipynb") as notebook:
        notebook.metadata.backtrail.exam = True
    assert not page().answers and b"<details" not in page().assignment.files[f"{ROOKS}.ipynb"]


def test_settings_are_stored_only_where_no_secret_solver_could_answer_a_question(root, tmp_path):
    def stored(name, **options):
        [chosen] = chosen_assignments(tmp_path, [name], **options)
        page = ChapterPage(name, chosen, f"{name}.ipynb", False)
        assert not page.folded
        return [c.source.split()[-1] for c in page.code if page.freezer.code_after(c, True)]

    for name in ("weekly", "zebra"):
        with editing(root / f"release/{name}/{name}.ipynb") as notebook:
            notebook.cells += [new_code_cell(f"explore({f}) # {f}") for f in ("abs", f"{name}_fn")]
    assert (stored("weekly"), stored("zebra")) == (["abs"], [])
    assert stored("weekly", results=["weekly"]) == ["abs", "weekly_fn"]
    assert stored("zebra", results=["weekly"]) == []
    with pytest.raises(UserError, match="nothing called 'weakly'"):
        stored("weekly", results=["weakly"])

    assert stored(ROOKS)
    with editing(root / f"release/{ROOKS}/{ROOKS}.ipynb") as notebook:
        notebook.cells.append(new_markdown_cell("What share is valid when chance is 0.1?"))
    assert not stored(ROOKS) and stored(ROOKS, results=[ROOKS])


def test_an_exams_other_notebook_loses_its_comments_too(root, tmp_path):
    notes = new_notebook(cells=[new_markdown_cell("Notes<!-- seven -->")])
    for step in ("source", "release"):
        nbformat.write(notes, root / step / "zebra/Untitled.ipynb")
    [chosen] = chosen_assignments(tmp_path, ["zebra"])
    assert nbformat.reads(chosen.files["Untitled.ipynb"].decode(), 4).cells[0].source == "Notes"
