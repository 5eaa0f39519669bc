"""`check_all` in a real kernel, which is sent cells as JupyterLab sends them."""

import os
from contextlib import contextmanager

import nbformat
from jupyter_client import KernelManager
from nbformat.v4 import new_code_cell, new_notebook

POINTS = {"perms": {"check": 4}, "subsets": {"check": 2}}
CELLS = {
    "begin": f"import backtrail\nbacktrail.begin('01-enumeration', points={POINTS})",
    "first": """def is_safe(letter, prefix): return letter not in prefix
def perms(s, prefix=""):
    if len(prefix) == len(s): return [prefix]
    return [p for c in s if is_safe(c, prefix) for p in perms(s, prefix + c)]""",
    "shows": "display('an experiment')\nprint('noise')",
    "second": """def is_safe(items): return bool(items)
def subsets(items):
    if not is_safe(items): return [[]]
    return [each for rest in subsets(items[1:]) for each in (rest, [items[0], *rest])]""",
    "last": "backtrail.check_all()",
}
BROKEN = "def perms(s):\n    return []"


@contextmanager
def kernel(path):
    """Yields a function that runs a cell, and returns the text of what it showed."""
    manager = KernelManager(transport="ipc", ip=str(path.with_name("kernel")))
    manager.start_kernel(cwd=path.parent, env={**os.environ, "JPY_SESSION_NAME": str(path)})
    client = manager.client()
    client.start_channels()

    def run(name, source=None):
        content = {"code": source or CELLS[name], "silent": False, "store_history": True}
        request = client.session.msg("execute_request", content, metadata={"cellId": name})
        client.shell_channel.send(request)
        shown = []
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                if (said := message["content"]) == {"execution_state": "idle"}:
                    return "".join(shown)
                shown += [said.get("text", ""), said.get("data", {}).get("text/plain", "")]

    try:
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def save(path, **changes):
    cells = [new_code_cell(source, id=name) for name, source in (CELLS | changes).items()]
    nbformat.write(new_notebook(cells=cells), path)
    os.utime(path, (len(changes),) * 2)  # two saves may fall within one tick of the clock


def test_after_a_restart_it_checks_what_is_saved_and_then_what_has_been_run(tmp_path):
    save(path := tmp_path / "mine.ipynb")
    with kernel(path) as run:
        run("begin")
        table = run("last")
        assert table.startswith("Exercise") and "Points so far: 6 of 6\n" in table
        assert "saved" not in table
        run("first", BROKEN)
        table = run("last")
        assert "2 of 6\n" in table and "not yet saved" in table
        run("first")
        assert "6 of 6\n" in run("last")
        save(path, first=BROKEN)
        assert "2 of 6\n" in run("last")


def test_with_no_file_it_checks_the_cells_that_ran_and_says_so(tmp_path):
    with kernel(tmp_path / "renamed.ipynb") as run:
        run("begin")
        table = run("last")
        assert "not started" not in table and "not been run since the kernel started" in table
        assert "Points so far: 0 of 6, with 6 not checked" in table
        table = [run(name) for name in CELLS][-1]
        assert "Points so far: 6 of 6\n" in table and "not been run" not in table
