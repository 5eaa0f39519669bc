import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from browser import jupyter_server, lab_command, open_notebook

NO_UNDO = """def assign_lockers(allowed):
    found, given = [], []
    def assign(person):
        if person == len(allowed):
            return found.append(given[:])
        for locker in allowed[person]:
            if locker not in given:
                given.append(locker)
                assign(person + 1)
    assign(0)
    return found
"""
ANSWERS = [
    "def assign_lockers(allowed):\n    raise NotImplementedError()\n",
    NO_UNDO,
    "def assign_lockers(allowed):\n    i = 0\n    while i <= len(allowed):\n        j = i + 1\n",
    "def assign_lockers(allowed):\n    exit()\n",
    "def assign_lockers(allowed):\n    return [list(way) for way in ways(allowed)]\n",
]
HELPER = """%time import itertools
def ways(allowed):
    return [w for w in itertools.product(*allowed) if len(set(w)) <= len(w)]
"""
SETUP = """import backtrail
from backtrail import check
backtrail.begin("04-tutorial")
alive = 6 * 7"""


def test_failed_checks_in_a_notebook(page, tmp_path):
    cells = [f"{answer}check(assign_lockers)" for answer in ANSWERS]
    cells = [SETUP, HELPER, *cells, "print('still', alive)\nbacktrail.check_all()"]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells], metadata=kernel)
    nbformat.write(notebook, tmp_path / "a.ipynb")
    page.set_viewport_size({"width": 1300, "height": 3200})
    with jupyter_server(tmp_path) as server:
        open_notebook(page, server, "a.ipynb")
        lab_command(page, "notebook:run-all-cells")
        *_, blank, wrong, endless, leaving, slip, last = page.locator(".jp-Cell-outputArea").all()
        last.get_by_text("still 42").wait_for()
        last.get_by_role("row", name="assign_lockers not right yet 0 of").wait_for()

        assert "not started" in blank.inner_text() and "Replay" not in blank.inner_text()
        assert wrong.bounding_box()["height"] < 400  # the report stays on a laptop's screen
        wrong.get_by_text("Replay that run, paused where it goes wrong").click()
        wrong.get_by_text("That does not fit on the board. With given = [2]").first.wait_for()
        assert "A choice is never undone" in wrong.inner_text()
        assert "line 8, in assign: given.append(locker)" in wrong.inner_text()
        assert "A loop never ends" in endless.inner_text()
        assert "It tried to end the whole program" in leaving.inner_text()
        assert "line 3, in ways" in slip.inner_text()
        for output in (blank, wrong, endless, leaving):
            assert "run its cell and then this one again" in output.inner_text()
            assert "Traceback" not in output.inner_text() and ".py" not in output.inner_text()
