"""Run cells in a fresh kernel, for outputs that can be read without one."""

import os
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.atomic import write_whole
from backtrail_course.errors import UserError

CELL_SECONDS = 300
_WIDGET = "application/vnd.jupyter.widget-view+json"


def outputs_of(
    sources: Sequence[str], where: str, files: Mapping[str, bytes] = {}
) -> list[list[NotebookNode]]:
    """Return each cell's outputs, errors included, when run beside `files`.

    It runs in this Python, whatever kernels and IPython settings the user has of their own.
    """
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    client = NotebookClient(notebook, kernel_name="python3", timeout=CELL_SECONDS)
    client.record_timing = client.store_widget_state = False
    client.coalesce_streams = client.allow_errors = True
    started: list[str] = []
    client.on_cell_execute = lambda cell, cell_index: started.append(cell.source)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    with TemporaryDirectory() as folder, TemporaryDirectory() as home:
        for name, content in files.items():
            write_whole(Path(home, name), content)
        if os.name == "posix":  # no ports for parallel runs to compete for
            client.km.transport, client.km.ip = "ipc", str(Path(folder, "kernel"))
        settings = {"PYTHONHASHSEED": "0", "IPYTHONDIR": folder}
        try:
            client.execute(cwd=home, env={**os.environ, **settings})
        except CellTimeoutError:
            cause = f"it was still running after {CELL_SECONDS} seconds"
            raise UserError(failure(where, started[-1], cause)) from None
        except DeadKernelError:
            raise UserError(failure(where, started[-1], "it ended the kernel")) from None
    return [list(_portable(cell.outputs)) for cell in notebook.cells]


def error_in(outputs: Sequence[NotebookNode]) -> str:
    """Return the name and message of what a cell raised, or "" if it raised nothing."""
    raised = (each for each in outputs if each.output_type == "error")
    return next((f"{each.ename}: {each.evalue}".removesuffix(": ") for each in raised), "")


def failure(where: str, source: str, cause: str) -> str:
    """Return a message that names a cell by its first lines."""
    opening = "\n".join(line[:100] for line in source.strip().split("\n")[:3])
    return f"{where}: this cell failed ({cause[:300]}):\n{textwrap.indent(opening, '    ')}"


def _portable(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Without a kernel a widget shows an error in place of its fallback; stderr holds paths."""
    for output in outputs:
        if output.get("name") != "stderr":
            output.get("data", {}).pop(_WIDGET, None)
            if output.get("data", True):
                yield output
