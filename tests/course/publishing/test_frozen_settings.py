"""What the build stores for an instructor's controls, and which answers a cell needs."""

import io
import json
from contextlib import redirect_stdout

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.building.cell_roles import graded
from backtrail_course.publishing.assignments import Assignment
from backtrail_course.publishing.book_kernel import CHOICES, MOST_SETTINGS
from backtrail_course.publishing.cell_needs import needs_of
from backtrail_course.publishing.chapter_page import ChapterPage

STARTER = "def share(n):\n    raise NotImplementedError()"
SOLUTION = 'def share(n):\n    return 12 // n if n < 3 else share(n - 3) + len("<private>")'
CELLS = {
    "setup": "from backtrail import *\nlog, total = [], 0",
    "player": "explore(lambda n: watch(share, n), n=[4, 3])",
    "remark": "explore(lambda n: plot_profile(share, n), n=[0, 3, 4])",
    "state": "def add(n):\n    global total\n    total += n\n    log.append(n)\n"
    "    print(log, total)\n\nexplore(add, n=[1, 2, 3])",
    "after": "print(log, total)",
    "many": "explore(lambda a=500, b=0: a + b, a=range(1000), b=range(1000))",
    "stray": "explore(lambda n: display(n), n=[1, 2])",
}


def answer(source, name="share"):
    return graded(new_code_cell(source), name, None, solution=True)


@pytest.fixture(scope="module")
def built():
    cells = [answer(STARTER), *(new_code_cell(text, id=name) for name, text in CELLS.items())]
    notebooks, solutions = {"a.ipynb": new_notebook(cells=cells)}, {"a.ipynb": {"share": SOLUTION}}
    page = ChapterPage(
        "a", Assignment("w", {}, notebooks, solutions, {"a.ipynb"}), "a.ipynb", False
    )
    with redirect_stdout(io.StringIO()) as said:
        page.run(is_live=True)
    page.said, page.outputs = said.getvalue(), {cell.id: cell.outputs for cell in page.code}
    return page


def settings(page, cell):
    script = page.freezer.files[page.outputs[cell][-1].data[CHOICES]["frozen"]].decode()
    return json.loads(script.partition("=")[2].rstrip(";\n"))


def test_no_line_of_a_solution_is_listed_or_quoted(built, everything_in):
    [[player], [crash]] = settings(built, "player").values()
    assert player["kind"] == crash["kind"] == "player"
    assert settings(built, "remark")["1"][-1]["text"].startswith("It crashed in share. ZeroDiv")
    page = json.dumps(built.finished("a.ipynb")).encode()
    texts = [text for _, text in everything_in({**built.freezer.files, "a.ipynb": page})]
    assert any("It crashed" in text and "share(0)" in text for text in texts)
    assert [text for text in texts if "private" in text or "12 // n" in text] == []


def test_no_setting_sees_what_another_left_and_nor_does_the_next_cell(built):
    printed = {key: each["text"] for key, [each] in settings(built, "state").items()}
    assert printed == {"0": "[1] 1", "1": "[1, 2] 3", "2": "[1, 3] 4"}
    assert built.outputs["after"][0].text == "[1] 1\n"


def test_past_the_cap_the_nearest_settings_are_stored_and_the_author_is_told(built):
    many = settings(built, "many")
    assert len(many) == MOST_SETTINGS and many["497,2"] == [{"kind": "value", "text": "499"}]
    assert "only 100 of 1,000,000 settings are stored for the cell that begins 'expl" in built.said


def test_what_bypasses_the_kit_is_left_to_python(built):
    assert "frozen" not in built.outputs["stray"][-1].data[CHOICES]
    assert "no setting is stored for the cell that begins 'explore(lambda n: display" in built.said


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("share(1)", ["share"]),
        ("print(halved)", ["share"]),
        ("explore(lambda: other(), n=[1])", ["other"]),  # though our solution calls share
        ("print(given(), 'share')", []),
        ("def unused(): return share(1)", []),
        ("def f(share): return share\nf(1)", []),
        ("%time print(answer, other)", ["other", "answer"]),
    ],
)
def test_a_cell_needs_the_blanks_that_its_code_reaches(source, names):
    cells = [
        answer(f"def given(): return 1\n{STARTER}"),
        answer(STARTER.replace("share", "other"), "other"),
        answer("raise NotImplementedError()", "variable"),
        new_code_cell("def half(): return share(2)\nhalved = half()"),
        new_code_cell(source),
    ]
    solutions = {"other": "def other(n): return share(n)", "variable": "answer = 42"}
    needs = needs_of(cells, solutions)[4]
    assert [name for each in needs.answers.values() for name in each] == names
    assert needs.is_solved == ("other" in names)
