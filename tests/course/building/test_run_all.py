"""Run All goes on past a failure, and every kind of marking still sees that failure."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.validator import Validator

from backtrail import catalog
from backtrail_course.authoring.built_in import lessons
from backtrail_course.building.cell_roles import graded

ROOT = Path(__file__).parents[3]
BEGIN = "import backtrail\nbacktrail.begin('01-enumeration')"
WRONG = "def perms(s):\n    return [s]"


@pytest.fixture(scope="module")
def run_all(tmp_path_factory):
    """Queue the cells at once, as JupyterLab does. Return each one's status and outputs."""
    folder = tmp_path_factory.mktemp("kernel")
    manager = KernelManager(transport="ipc", ip=str(folder / "kernel"))
    manager.start_kernel(cwd=folder)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(sources):
        sent = [client.execute(each, allow_stdin=True) for each in ["%reset -f", *sources]]
        statuses, outputs = {}, {each: [] for each in sent}
        while sent[-1] not in statuses:
            reply = client.get_shell_msg(timeout=120)
            statuses[reply["parent_header"]["msg_id"]] = reply["content"]["status"]
        while {"execution_state": "idle"} not in outputs[sent[-1]]:
            message = client.get_iopub_msg(timeout=120)
            outputs.get(message["parent_header"].get("msg_id"), []).append(message["content"])
        return [(statuses[each], outputs[each]) for each in sent[1:]]

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def errors(results):
    return [each["ename"] for _, outputs in results for each in outputs if "ename" in each]


@pytest.mark.parametrize("each", lessons(), ids=lambda each: each.id)
def test_a_blank_chapter_runs_to_its_table_and_only_its_checks_fail(each, run_all):
    cells = nbformat.read(ROOT / "release" / each.id / f"{each.id}.ipynb", 4).cells
    results = run_all([cell.source for cell in cells if cell.cell_type == "code"])
    assert {status for status, _ in results} == {"ok"}
    tasks = [task for task in catalog.chapter(each.id).tasks.values() if not task.optional]
    assert errors(results) == ["CheckFailed"] * sum(len(task.points) for task in tasks)
    [table] = [out["data"]["text/plain"] for out in results[-1][1] if "data" in out]
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
    assert f"Points so far: 0 of {points:g}\n" in table
    assert table.count("not started") == len(each.exercise_names)


def test_a_broken_answer_does_not_stop_it_but_an_interrupt_does(run_all):
    sources = [BEGIN, "def perms(:", "backtrail.check(perms)", WRONG, "backtrail.check(perms)"]
    results = run_all([*sources, "perms(1)[1]", "raise KeyboardInterrupt"])
    assert [status for status, _ in results] == ["ok"] * 6 + ["error"]
    assert errors(results) == [
        *("SyntaxError", "NameError", "CheckFailed", "IndexError", "KeyboardInterrupt")
    ]


@pytest.fixture
def failing():
    test = graded(new_code_cell("backtrail.check(perms)"), "perms-check", 2, solution=False)
    cells = [*map(new_code_cell, [BEGIN, WRONG]), test, new_code_cell("backtrail.check_all()")]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def test_validate_sees_the_failure_and_skips_the_table(failing):
    validator = Validator()
    notebook = validator._preprocess(failing)
    assert validator._get_failed_cells(notebook) == [notebook.cells[2]]
    assert notebook.cells[3].execution_count and notebook.cells[3].outputs == []


def test_a_script_that_runs_the_notebook_still_fails(failing):
    with pytest.raises(CellExecutionError, match="perms: not right yet"):
        NotebookClient(failing).execute()


def test_nbval_sees_the_failure(failing, tmp_path):
    nbformat.write(failing, tmp_path / "a.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "a.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 3 passed" in done.stdout
