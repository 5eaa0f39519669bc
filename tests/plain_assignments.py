"""An ordinary nbgrader assignment: one function `f`, and an instructor's own tests of it."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.building.cell_roles import graded
from backtrail_course.grading.plan import make_plan

NAME = "plain"


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def set_assignment(scratch, *tests, given="pass"):
    """Each test, t0 and so on, is worth a point. An empty cell follows them."""
    answer = "def f(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [new_code_cell(given), graded(new_code_cell(answer), "f", None, True)]
    cells += [graded(new_code_cell(test), f"t{n}", 1, False) for n, test in enumerate(tests)]
    (folder := scratch.root / "source" / NAME).mkdir()
    nbformat.write(new_notebook(cells=[*cells, new_code_cell("")]), folder / f"{NAME}.ipynb")


def hand_in(scratch, answers, last=""):
    """Grade these answers, by student. Each has `last` in the cell below the tests."""
    notebook = make_plan(scratch.course, NAME).masters[0].released
    for student, answer in answers.items():
        notebook.cells[1].source, notebook.cells[-1].source = answer, last
        scratch.hand_in(student, notebook, NAME)
    return scratch.grade(NAME)
