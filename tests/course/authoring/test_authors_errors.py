"""An author's error stops the build with its file, line and cause."""

import pytest

from backtrail_course.authoring import fresh_python
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.preparing import for_each_exercise, require_steady
from backtrail_course.authoring.strength import strength_of
from backtrail_course.building.master import master
from backtrail_course.errors import UserError

EXERCISE = '''\
import random
from backtrail_course.exercise import Exercise, Table, Variant, Wrong

def halves(n):
    """The ways to write n as a sum of two."""
    ### BEGIN SOLUTION
    return [[a, n - a] for a in range(n + 1)]
    ### END SOLUTION

def inputs(rng):
    yield (0,)
    yield (rng.randint(1, 90),)

EXERCISE = Exercise(
    solver=halves,
    contract="all",
    inputs=inputs,
)
'''
RETURN = "return [[a, n - a] for a in range(n + 1)]"
ALL = '"all",'
SUBCLASS = "class Mine(Table):\n  def expect(self, value, after):\n    value.size\nEXERCISE ="
BEST = '"best", valid=lambda a, n: len(a) == 2 and sum(a) == n, cost='
ONE = {RETURN: "return [0, n]"}


def built(write, edits=None, lesson="{exercise}`halves`"):
    text = EXERCISE
    for old, new in (edits or {}).items():
        assert old in text
        text = text.replace(old, new)
    write("exercises/halves.py", text)
    assignment = Lesson("hw", write("lessons/hw.md", lesson))
    notebook = master(assignment)
    files = list(assignment.placed.values())
    require_steady(files, "seed")
    return notebook, files


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"(n):": "(n)"}, "line 4: expected ':'"),
        ({"import random": "import rnadom"}, "line 1: importing it raises ModuleNotFoundError"),
        ({"inputs=inputs": "inputz=inputs"}, "line 14: importing it raises TypeError.*inputz"),
        ({"EXERCISE =": "TASK ="}, "line 1: the file should end with EXERCISE"),
        ({"halves": "half"}, "line 15: the solver is called half, but the lesson says halves"),
        ({'"""The ways to write n as a sum of two."""': ""}, "line 15: halves needs a docstring"),
        ({ALL: '"al",'}, "line 16: there is no contract 'al': did you mean all"),
        ({ALL: '"graphs:TOURS",'}, "line 16: the contract raises AttributeError.*TOURS"),
        ({ALL: '"one",'}, "line 16: the contract 'one' needs valid="),
        ({ALL: '"all", board="quens",'}, "line 16: there is no board quens: did you mean queens"),
        ({ALL: '"all", hints="Count.",'}, "line 16: hints should be a list"),
        ({ALL: '"all", requirements=["recursion"],'}, "line 16: the solver does not meet"),
        ({"n - a]": "n // a]"}, r"line 7: halves\(0\) raises ZeroDivisionError"),
        ({"n - a]": "m - a]"}, r"line 7: halves\(0\) raises NameError.*'m'"),
        ({RETURN: "while True: pass", ALL: '"all", seconds=0.2,'}, "line 7: .*still running"),
        ({RETURN: "import os; os._exit(1)"}, "line 4: halves hangs, or ends Python"),
        ({"[a, n - a]": "[a, random.random()]"}, "line 4: .* varies from one call to the next"),
        ({RETURN: "return [list(set('abcdefgh'))]"}, "line 4: .* varies from run to run"),
        ({RETURN: "return [[n], [n]]"}, "line 4: .* fails its own check.*repeats"),
        ({RETURN: "print(n)"}, "line 4: .* returns None, not a list of answers"),
        ({RETURN: "return [object()]"}, "line 4: .* and not numbers, strings"),
        ({"(0,)": "(object(),)"}, "line 11: inputs gives .* not plain data"),
        ({"(0,)": "Decimal(1)", "import random": "from decimal import *"}, "line 11: .* a Decimal"),
        ({"(0,)": "(inputs,)"}, r'line 11: inputs gives .* given=\["inputs"\]'),
        ({"(0,)": "(Box(),)", "import random": "class Box: pass"}, r'line 11: .* given=\["Box"\]'),
        (
            {**ONE, ALL: f"{BEST}lambda a, n: a[0], goal='greatest',"},
            "line 16: valid accepts a better",
        ),
        ({**ONE, ALL: f"{BEST}lambda a, n: 0,"}, "line 16: say which cost is best"),
        ({ALL: '"all", board=lambda a, n: [[n]],'}, "line 16: board should return .* differ"),
        ({"(0,)": "(0, 1)"}, r"line 11: inputs gives \(0, 1\) for halves\(n\): too many"),
        ({"(0,)": "(1 / 0,)"}, "line 11: inputs raises ZeroDivisionError"),
        ({"yield (0,)": "while True: yield (0,)"}, "line 10: inputs yields more than 10,000"),
        ({"yield": ""}, "line 10: inputs yields nothing"),
        ({"rng.randint": "random.randint"}, "line 17: the inputs vary from run to run"),
        ({"    ### END SOLUTION": ""}, "line 4: ### BEGIN SOLUTION and ### END SOLUTION should"),
        ({ALL: '"all", same=lambda a: a.size,'}, r"line 16: same raises Attr.* has a = \[0, 0\]"),
        ({"EXERCISE =": SUBCLASS, ALL: "Mine(),"}, r"line 16: the contract of halves .*\[\[0, 0"),
        ({**ONE, ALL: '"one", valid=lambda a, n: a == 0,'}, "line 16: valid rejects.*line 4$"),
        ({**ONE, ALL: '"one", valid=lambda a: True,'}, "line 16: valid should take .answer, n."),
        ({**ONE, ALL: '"one", valid=lambda a, n: a == halves(n),'}, "line 16: valid uses halves"),
        (
            {RETURN: "n.sort(); return n", "(0,)": "[2, 1]", "(rng.randint(1, 90),)": "[]"},
            "line 4: .* changes its input",
        ),
    ],
)
def test_in_an_exercise(write, edits, message):
    with pytest.raises(UserError, match=f"^exercises/halves.py, {message}"):
        built(write, edits)


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        ("{exercise}`halves`\n\n{demo}`halves(m)`", "line 3: halves.m. .*NameError"),
        ("# A\n\n{exercise}`halfs`", "line 3: there is no exercises/halfs.py: did you mean halves"),
        ("{exercise}`color_map`", "line 1: .*to borrow it, write 04-tutorial/color_map"),
        ("{exercise}`4-tutorial/color_map`", "line 1: there is no chapter .*mean 04-tutorial"),
        ("{exercise}`04-tutorial/colour_map`", "line 1: 04-tutorial has no .*mean color_map"),
        ("{exercise}`halves`\n{exercise}`halves`", "line 2: .* is placed already"),
        ("{excercise}`halves`", "line 1: there is no directive excercise: did you mean exercise"),
        ("Do {exercise}`halves` now", "line 1: a directive stands on a line of its own"),
        ("{exercise}`01-enumeration/generate`", "line 1: .*place .*01-enumeration/next_numb"),
        ("---\nexam: true\nhint: false\n---\n", "line 3: there is no setting hint: did you mean"),
        ("---\nexam: \x1b[0mtrue\n---\n", "line 1: the settings hold a control character"),
        ("---\nexam: ye\n---\n", "line 2: exam should be true or false"),
        ("---\nexam:true\n---\n", "line 2: write each setting as name: value"),
        ("---\npoints:\n\thalves: 2\n---\n", "line 3: the settings cannot be read"),
        ("---\npoints:\n  halves: ten\n---\n", "line 2: the points of halves should be a number"),
        ("---\npoints:\n  half: 2\n---\n{exercise}`halves`", "line 3: nothing here is called half"),
        ("# A\n\n```{code-cell}\nx = 1\ny = (\n```", r"line 5: '\(' was never closed"),
        ("```{question}\nWhy?\n[ ] No\n```", "line 2: a question needs exactly one"),
        ("```{question}\nWhy?\n[x] So", "line 1: a question opens with .* and closes"),
        ("A\n\n:::{question}\nWhy?\n[x] So\n:::", "line 3: a question opens with"),
        ("```{Questoin}\nWhy?\n[x] So\n```", "line 1: a question opens with"),
        ("---\nexam: true\n---\n<details>42</details>", "line 4: students can open a fold"),
        (
            "# A\n\n```{code-cell}\n---\ntags: [\n---\n```",
            "line 3: a cell's options cannot be read",
        ),
        ("{provide}`halves.halves`", "line 1: write {provide}`FILE.NAME`, for a helper"),
        (b"# A\ncaf\xe9", "line 2: save this file as UTF-8"),
    ],
)
def test_in_a_lesson(write, lesson, message):
    with pytest.raises(UserError, match=f"^lessons/hw.md, {message}"):
        built(write, lesson=lesson)


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        ('right=[Variant("odd", halves, {"+ 1": ""})]', r"odd fails on halves\(0\)"),
        ('wrong=[Wrong("odd", halves, {"+ 1": "- -1"})]', "odd is wrong, but no input shows it"),
    ],
)
def test_in_a_kept_answer(write, kept, message):
    _, files = built(write, {ALL: f"{ALL} {kept},"})
    with pytest.raises(UserError, match=f"line 16: the kept answer {message}"):
        for_each_exercise(strength_of, files, "seed")


def test_in_a_helper_of_another_file(write):
    write("exercises/helping.py", "def share(whole, parts):\n    return whole // parts")
    edits = {"import random": "from helping import share", "n - a]": "share(n + 7, a)]"}
    said = r"helping.py, line 2: for halves, halves\(0\) raises Zero.*has whole = 7, parts = 0$"
    with pytest.raises(UserError, match=said):
        built(write, edits)


def test_one_long_step_inside_python_is_stopped_too(write):
    impatient = f"import {fresh_python.__name__} as it; it.STUCK_SECONDS = 2"
    edits = {"import random": impatient, RETURN: "sum(range(10**18))", ALL: '"all", seconds=0.2,'}
    with pytest.raises(UserError, match="line 4: halves hangs"):
        built(write, edits)
