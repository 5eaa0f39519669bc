import base64
import re
import zlib

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from backtrail import catalog
from backtrail.running.beginning import find_beginning
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.preparing import make_cases
from backtrail_course.building.cell_roles import grade_id, graded, role_of
from backtrail_course.building.master import master
from backtrail_course.building.release import release
from backtrail_course.errors import UserError

HELPERS = """\
def is_sum(pair, n):
    return sum(pair) == n

def secret_search(n):
    return [a for a in range(n) if a][:1] and [1, n - 1] or None
"""
EXERCISE = '''\
from itertools import product
from helpers import is_sum, secret_search
from backtrail_course.exercise import Exercise

Pair = list[int]
SECRET_TABLE = {}
SECRET_TABLE[2] = [1, 1]

def split(n) -> Pair:
    """Two positive numbers that add up to n, # or None."""
    # A guiding comment.
    return SECRET_TABLE.get(n) or secret_search(n)  # a secret remark

def inputs(rng):
    yield from [0, 1, 2, 3, rng.randrange(10**8, 10**9) % 5000 + 1000]

EXERCISE = Exercise(
    solver=split, contract="one", inputs=inputs, given=["product"], hints=["A hint."],
    valid=lambda pair, n: is_sum(pair, n) and min(pair) > 0,
)
'''
MARKED = EXERCISE.replace("    return S", "    ### BEGIN SOLUTION\n    return S").replace(
    "remark\n", "remark\n    ### END SOLUTION\n"
)
PLACED = "# Sums\n\n{exercise}`split`\n\n{exercise}`04-tutorial/color_map`\n\n{reflection}`why`\n"


def assignment(write, settings="", exercise=MARKED, saved=str):
    write("exercises/helpers.py", saved(HELPERS))
    write("exercises/split.py", saved(exercise))
    return Lesson("hw", write("lessons/hw.md", saved(f"---\n{settings}\n---\n{PLACED}")))


def begun(notebook):
    return find_beginning(cell.source for cell in notebook.cells if cell.cell_type == "code")


def everything_in(notebook):
    return (
        nbformat.writes(notebook)
        + zlib.decompress(base64.b64decode(begun(notebook).checks)).decode()
    )


def cell(notebook, exercise, role):
    return next(each.source for each in notebook.cells if role_of(each) == (exercise, role))


@pytest.mark.parametrize("exercise", [MARKED, EXERCISE], ids=["markers", "no markers"])
def test_a_release_holds_no_solver_no_helper_of_it_and_no_hidden_input(write, exercise):
    own = assignment(write, exercise=exercise)
    released = release(master(own))
    [hidden] = make_cases([own.placed["split"]], "private")[0]["check"].hidden
    assert "secret" not in everything_in(released).lower()
    assert f"[{hidden.args[0]}]" not in everything_in(released)
    starter = cell(released, "split", "answer")
    assert starter.startswith("from itertools import product\n\nPair = list[int]\n\n\ndef split(")
    assert starter.endswith("raise NotImplementedError()")
    assert ("guiding" in starter) == (exercise is MARKED)


def test_a_contract_may_not_carry_the_search(write):
    leaky = MARKED.replace("is_sum(pair, n) and", "secret_search(n) and")
    with pytest.raises(UserError, match="valid uses secret_search, and students can read it"):
        master(assignment(write, exercise=leaky))


def test_a_contract_may_share_a_helper_for_one_step(write):
    loop = "    for a in range(1, n):\n        if is_sum([a, n - a], n): return [a, n - a]"
    sharing = MARKED.replace("    return SECRET_TABLE.get(n) or secret_search(n)", loop)
    released = release(master(assignment(write, exercise=sharing)))
    assert "def is_sum" in everything_in(released) and "n - a" not in everything_in(released)


def test_files_saved_on_windows_give_the_same_notebook(write):
    clean = nbformat.writes(master(assignment(write)))
    windows = assignment(write, saved=lambda text: "\ufeff" + text.replace("\n", "\r\n"))
    assert nbformat.writes(master(windows)) == clean


def test_an_exam_has_its_points_and_neither_hints_comments_nor_further_cases(write):
    points = "points: {split: 2.5, color_map: 1, color_map-pruning: 3, why: 2}"
    settings = f"{points}\nhints: false\ncomments: false\nvisible: examples\nexam: true"
    released = release(master(assignment(write, settings)))
    given = {grade_id(c): c.metadata.nbgrader.get("points") for c in released.cells if grade_id(c)}
    assert given == {
        "split": None,
        "split-check": 2.5,
        "why": 2,
        "color_map": None,
        "color_map-check": 1,
        "color_map-pruning": 3,
    }
    assert cell(released, "split", "examples").startswith("**`split`** (2.5 points)")
    assert "(1 point, and 3 for pruning)" in cell(released, "color_map", "examples")
    for gone in ("Hint", "A hint", "guiding", "One decision"):
        assert gone not in everything_in(released)
    assert "# or None" in cell(released, "split", "answer")
    tasks = catalog.chapter_of(*begun(released)).tasks
    assert [len(task.visible_cases("check")) for task in tasks.values()] == [2, 3]
    assert released.metadata.backtrail.exam


def test_points_changed_in_a_master_reach_the_prose_and_the_kit():
    source = master(lesson("04-tutorial"))
    source.cells = [each for each in source.cells if grade_id(each) != "color_map-pruning"]
    for each in source.cells:
        if grade_id(each) == "n_queens-check":
            each.metadata.nbgrader.points = 7
    released = release(source)
    assert cell(released, "n_queens", "examples").startswith("**`n_queens`** (7 points)")
    assert cell(released, "color_map", "examples").startswith("**`color_map`** (4 points)\n")
    tasks = catalog.chapter_of(*begun(released)).tasks
    assert (tasks["n_queens"].optional, tasks["color_map"].points) == (False, {"check": 4})


def test_a_master_that_was_run_or_drawn_in_releases_nothing_of_that():
    source = master(lesson("01-enumeration"))
    source.metadata["widgets"] = {"state": {"code": "the secret solution"}}
    pictures = {"a b.png": {"image/png": "kept"}, "answer.png": {"image/png": "secret"}}
    solution = "### BEGIN SOLUTION\n![](attachment:answer.png)\n### END SOLUTION"
    text = f"![](attachment:a%20b.png)\n{solution}"
    source.cells.append(graded(new_markdown_cell(text, attachments=pictures), "draw", 1, True))
    released = release(source)
    assert "secret" not in nbformat.writes(released)
    assert list(released.cells[-1].attachments) == ["a b.png"]


@pytest.mark.parametrize(
    "edits",
    [
        {"BEGIN SOLUTION": "begin solution", "END SOLUTION": "end solution", "guiding": "SOLUTION"},
        {"### BEGIN SOLUTION": "#Begin  Solution"},
        {"    ### END SOLUTION": "### end solution"},
        {"### BEGIN SOLUTION": "# now append solutions", "### END SOLUTION": ""},
    ],
)
def test_markers_in_any_case_leave_the_signature_and_no_solution(write, edits):
    exercise = MARKED
    for old, new in edits.items():
        exercise = exercise.replace(old, new)
    released = release(master(assignment(write, exercise=exercise)))
    assert "def split(n) -> Pair:" in cell(released, "split", "answer")
    assert "secret" not in everything_in(released).lower()


def test_markers_in_any_case_hold_in_a_master_too():
    source = master(lesson("01-enumeration"))
    expected = [each.source for each in release(source).cells]
    for each in source.cells:
        each.source = re.sub("(BEGIN|END) [A-Z ]+", lambda marker: marker[0].lower(), each.source)
    assert "begin hidden tests" in nbformat.writes(source)
    assert [each.source for each in release(source).cells] == expected


QUESTION = """
<!-- The secret is 7. -->
Write `<!-- this -->` in HTML.

```{question}\t
How many?
[ ] `six`
A secret reason.
[x] seven
Another secret.
```
"""


@pytest.mark.parametrize(("settings", "has_hints"), [("", False), ("hints: true", True)])
def test_an_exam_has_no_answer_to_open_and_hints_only_if_it_asks(write, settings, has_hints):
    exam = assignment(write, f"exam: true\n{settings}")
    write("lessons/hw.md", exam.path.read_text() + QUESTION)
    source = master(exam)
    released = release(source)
    text = everything_in(released)
    assert "Another secret" in nbformat.writes(source)  # the instructor's copy is the key
    assert not re.search("secret|✓|✗|choice (right|wrong)", text)
    assert ("A hint." in text) == ("<details" in text) == has_hints
    [asked] = [each.source for each in released.cells if "How many?" in each.source]
    assert "- <code>six</code>\n\n- seven" in asked and "`<!-- this -->`" in asked


def test_a_master_that_is_made_an_exam_by_hand_has_no_fold_either():
    source = master(lesson("01-enumeration"))
    assert 'class=\\"choice right' in nbformat.writes(release(source))
    source.metadata.backtrail.exam = True
    assert "<details" not in nbformat.writes(release(source))
