"""The player in a real JupyterLab."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

import browser

CELLS = [
    "from ipywidgets import VBox\n"
    "from backtrail.views.player.widget import Player\n"
    "from sample_searches import search\n"
    "player = Player(search('seats', [['$a$', '<b>', 'C']]))\n"
    "player",
    "print('Python saw step', player.step)\nplayer.step = 20",
    "VBox([Player(search('queens'))])",
    "import backtrail\nbacktrail.by_hand('queens')",
]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def run(page, index):
    page.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
    browser.lab_command(page, "notebook:run-cell")


def play_by_hand_with_the_keyboard(page):
    page.locator("[data-pick='0']").first.click()
    commands = "d d x a m"  # which would each edit the notebook
    moves = (
        "Enter Enter ArrowDown"
        + " Enter ArrowRight Space ArrowRight" * 2
        + " Enter ArrowLeft Enter"
    )
    for key in f"{commands} {moves} {commands}".split():
        page.keyboard.press(key)
    queens = page.locator(".bt-by-hand .bt-mark").all()
    assert [queen.get_attribute("data-value") for queen in queens] == ["0", "2"]
    kinds = "[...jupyterapp.shell.currentWidget.model.cells].map(cell => cell.type)"
    assert page.evaluate(kinds) == ["code"] * len(CELLS)


def test_a_player_runs_in_lab_and_survives_saving_and_reopening(page, tmp_path):
    cells = [new_code_cell(code) for code in CELLS]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), tmp_path / "a.ipynb")
    with browser.jupyter_server(
        tmp_path, {"PYTHONPATH": str(Path(browser.__file__).parent)}
    ) as lab:
        browser.open_notebook(page, lab, "a.ipynb")
        run(page, 0)
        seats = page.locator(".bt-embed .bt-player")
        counter = seats.locator(".bt-counter")
        seats.get_by_role("button", name="Step").click()
        page.keyboard.press("ArrowRight")
        assert counter.inner_text() == "3 / 68"
        assert seats.locator(".bt-sentence").inner_text() == "Choose $a$ in seat 0."

        seats.press("End")  # JupyterLab would take this to mean its last cell
        assert counter.inner_text() == "68 / 68"
        assert page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex") == 0
        page.locator(".jp-Notebook .cm-content").first.click()
        page.keyboard.press("Home")
        assert counter.inner_text() == "68 / 68"

        run(page, 1)
        page.get_by_text("Python saw step 67").wait_for()
        seats.get_by_text("21 / 68").wait_for()

        run(page, 2)
        queens = page.get_by_role("group", name="Queens")
        queens.get_by_role("button", name="Last").click()
        assert queens.locator(".bt-counter").inner_text() == "96 / 96"

        run(page, 3)
        page.locator(".bt-by-hand").wait_for(state="attached")

        browser.lab_command(page, "docmanager:save")
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        browser.open_notebook(page, lab, "a.ipynb")
        seats.get_by_role("button", name="Last").click()
        assert counter.inner_text() == "68 / 68"
        play_by_hand_with_the_keyboard(page)
        assert all(url.startswith((lab.address, "blob:", "data:")) for url in page.requested)

    [output] = nbformat.read(tmp_path / "a.ipynb", 4).cells[0].outputs
    assert set(output.data) == {"text/html", "image/png", "text/plain"}
