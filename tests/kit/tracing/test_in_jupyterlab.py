import inspect

import nbformat
import queens_styles as queens
from nbformat.v4 import new_code_cell, new_notebook

from browser import jupyter_server, lab_command, open_notebook

CELLS = [
    "from backtrail import explore, plot_profile, trace, watch\n" + inspect.getsource(queens.safe),
    inspect.getsource(queens.closure),
    "trace(closure, 8)",
    "watch(closure, 4, on='queens')",
    "plot_profile(closure, 5)\nplot_profile(closure, 6)",
    "explore(lambda n: watch(closure, n, on='queens'), n=[5, 6])",
]


def test_watching_plotting_and_exploring_in_a_notebook(page, tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in CELLS], metadata=kernel)
    nbformat.write(notebook, tmp_path / "a.ipynb")
    page.set_viewport_size({"width": 1400, "height": 4000})
    logged = []
    page.on("console", lambda message: logged.append(message.text))
    with jupyter_server(tmp_path) as server:
        open_notebook(page, server, "a.ipynb")
        lab_command(page, "notebook:run-all-cells")
        _, _, traced, watched, plotted, explored = page.locator(".jp-Cell-outputArea").all()

        traced.get_by_text("1, 8, 42, 140, 344, 568, 550, 312, 92").wait_for()
        watched.get_by_text("cols.append(col)").wait_for()
        assert watched.locator(".jp-OutputArea-child").count() == 1
        alts = [image.get_attribute("alt") for image in plotted.locator("img").all()]
        assert len(alts) == 2 and "54 in all" in alts[0] and "153 in all" in alts[1]

        explored.get_by_text("Start closure(5).").wait_for()
        explored.locator(".bt-choices select").press("ArrowDown")
        explored.get_by_text("Start closure(6).").wait_for()
        assert explored.locator(".jp-OutputArea-child").count() == 2
        assert not [text for text in logged + page.errors if "anywidget" in text]

        lab_command(page, "docmanager:save")
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        open_notebook(page, server, "a.ipynb")
        explored.get_by_text("Run this cell again to change n.").wait_for()
        explored.get_by_text("Start closure(6).").wait_for()
