"""Questions with points, from the lesson to the notebook that a student saves."""

import json

import nbformat
import pytest
from nbgrader import utils

import browser
from backtrail import answering, catalog
from backtrail.exams.answer_state import state_in
from backtrail.exams.pools import Pool
from backtrail.views.player.exam_form import ExamForm
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.exam_cells import on_pools
from backtrail_course.building.exam_keys import keys_of
from backtrail_course.building.giveaways import giveaways
from backtrail_course.building.master import master
from backtrail_course.building.plain_file import plain_file
from backtrail_course.building.release import notebook_text, release
from backtrail_course.building.released import beginning_of
from backtrail_course.course import SEED_FILE
from backtrail_course.errors import UserError
from quiz import LESSON, write_quiz


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / SEED_FILE).parent.mkdir()
    (folder / SEED_FILE).write_text("a seed")
    return folder


def questions_of(notebook):
    return catalog.chapter_of(*beginning_of(notebook)).questions


def test_the_master_has_the_answers_and_the_release_has_none(root):
    source = master(write_quiz(root))
    released, keys = release(source), keys_of(source)
    asked = questions_of(released)
    assert (keys["empty"].right, keys["empty"].explanations[1]) == (1, "A private reason.")
    for name in ("digits", "empty"):
        right, blank = (
            state_in(asked[name], [c.source for c in n.cells]) for n in (source, released)
        )
        assert right.summary.startswith("answered") and blank.summary == "not answered"
    pool = Pool(asked["digits"].pool)
    everything = notebook_text(released) + repr(list(map(pool.puzzle, pool.fingerprints)))
    assert len(pool) > 1 and "private" not in everything and "place x" not in everything
    cell = next(cell for cell in released.cells if grade_id(cell) == "digits")
    assert utils.determine_grade(cell) == (0, 5)  # which is how nbgrader validate finds a blank


def test_a_release_is_the_same_whichever_choice_is_right(root):
    unnamed = "\n```{question}\nIs it?\n[x] Yes\n[ ] No\n```\n"
    one = release(master(write_quiz(root, LESSON + unnamed)))
    other = LESSON + unnamed.replace("[x] Yes\n[ ]", "[ ] Yes\n[x]")
    other = other.replace("[x] One", "[ ] One").replace("[ ] Two", "[x] Two <!-- this -->")
    assert notebook_text(release(master(write_quiz(root, other)))) == notebook_text(one)


def test_the_build_counts_the_puzzles_and_warns_of_too_few(root):
    quiz = write_quiz(root)
    count = len(Pool(questions_of(master(quiz))["digits"].pool))
    said, warning = on_pools(quiz)
    assert said.startswith(f"digits: {count} puzzles of ")
    span = said.split(" of ")[1].partition(",")[0]
    assert f"each puzzle takes {span}." in notebook_text(release(master(quiz)))
    most = int(warning.split("more than ")[1].partition(",")[0])
    assert (1 - 1 / count) ** most < 0.5 <= (1 - 1 / count) ** (most - 1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"  digits: 5\n": ""}, "line 8: digits needs a line under points"),
        ({"  empty: 2\n": ""}, "line 10: empty needs a line under points"),
        ({"{question} empty": "{question} Digits"}, "a short name of its own"),
        ({"[x] One": "[ ] One"}, "line 11: a question needs exactly one"),
        ({"[ ] ": ""}, "needs 2 to 26 choices"),
        ({"# Quiz": "{provide}`digits.objection`"}, "holds the rules of a question with points"),
        ({"exam: true\n": "", "# Quiz": "{by-hand}`Digits`"}, "would show the steps of digits"),
    ],
)
def test_a_lesson_that_would_give_an_answer_away_is_refused(root, changes, cause):
    text = LESSON
    for old, new in changes.items():
        text = text.replace(old, new)
    with pytest.raises(UserError, match=cause):
        master(write_quiz(root, text))


def test_a_declaration_beside_the_master_is_kept_back(root):
    write_quiz(root)
    assert "by-hand" in giveaways({"copy.txt": root / "exercises/digits.py"})["copy.txt"]


def test_points_that_were_changed_in_the_master_reach_the_student(root):
    source = master(write_quiz(root))
    next(cell for cell in source.cells if grade_id(cell) == "digits").metadata.nbgrader.points = 8
    released = release(source)
    assert [each.points for each in questions_of(released).values()] == [8, 2]
    assert "**`digits`** (8 points)" in notebook_text(released)


def test_a_plain_file_has_a_place_for_each_answer(root):
    text = LESSON.replace("exam: true", "exam: true\nplain_file: quiz.py")
    released = release(master(write_quiz(root, text + "\n{exercise}`01-enumeration/handshakes`\n")))
    plain = plain_file(released, "quiz.ipynb").replace('"empty", r"""', '"empty", r"""\nc')
    exec(plain, {"__name__": "quiz"})
    states = [state_in(each, [plain]).summary for each in questions_of(released).values()]
    assert states == ["not answered", "answered: C"]


def test_a_page_that_cannot_reach_the_cell_goes_on_from_its_last_run(root, monkeypatch):
    monkeypatch.setattr(
        catalog, "_current", catalog.chapter_of(*beginning_of(master(write_quiz(root))))
    )
    monkeypatch.setattr(answering, "_latest", latest := {})
    asked = catalog.current().questions["empty"]
    first = ExamForm(asked, latest)
    answering.answer("empty", "choice: C")  # Run All gets here before the page has spoken
    first._answer(None, {"sources": [first.text], "id": "", "cells": None, "ticket": 1}, [])
    assert state_in(asked, [ExamForm(asked, latest).text]).chosen == 2
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    with pytest.raises(AssertionError, match="empty: not answered"):
        answering.answer("empty", "")


def test_the_board_keeps_its_moves_in_the_notebook(root, page, tmp_path):
    def move(spot, made):
        page.locator(f'[data-pick="{spot}"]').first.click()
        page.locator(f'[data-move^="{made} {spot}"]').first.click()

    def on_notebook(code):
        return page.evaluate(f"async () => {{ const it = jupyterapp.shell.currentWidget; {code} }}")

    released = release(master(write_quiz(root)))
    nbformat.write(released, tmp_path / "quiz.ipynb")
    with browser.jupyter_server(tmp_path) as lab:
        browser.open_notebook(page, lab, "quiz.ipynb")
        browser.lab_command(page, "notebook:run-all-cells")
        page.get_by_role("button", name="B. One").click()
        page.get_by_label("Your student id").first.press_sequentially("dd 1\n")  # dd deletes a cell
        move("x", "place")

        page.locator(".cm-line", has_text="place x").click()
        page.keyboard.press("End")
        page.keyboard.type("; Step bak")
        page.get_by_text("is not a move on this board").wait_for()
        assert page.locator("[inert] .bt-by-hand").count() == 1
        page.keyboard.press("Backspace")
        page.keyboard.type("ck")
        page.get_by_text("You have made 2 moves").wait_for()

        on_notebook("await it.sessionContext.shutdown()")
        move("y", "reject")  # with no kernel, and with no Save
        page.get_by_text("quiz.ipynb is saved").first.wait_for()
    saved = [
        "".join(c["source"]) for c in json.loads((tmp_path / "quiz.ipynb").read_text())["cells"]
    ]
    search, choice = (state_in(each, saved) for each in questions_of(released).values())
    assert [each[:2] for each in search.moves] == [("place", "x"), ("back", ""), ("reject", "y")]
    assert (search.answer.id, search.is_pinned, choice.chosen) == ("dd 1", True, 1)
    assert len(saved) == len(released.cells) and page.errors == []
