"""The reader's edition: a chapter with its outputs, and each solution folded away."""

import os
import re
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backtrail_course.answers import source_of, starter
from backtrail_course.building.folds import fold
from backtrail_course.building.master import grade_id, master
from backtrail_course.chapters import Lesson

_WIDGET = "application/vnd.jupyter.widget-view+json"
_HIDDEN_TESTS = re.compile(r"\n### BEGIN HIDDEN TESTS.*### END HIDDEN TESTS", re.S)


def readers_edition(lesson: Lesson) -> NotebookNode:
    original = master(lesson)
    cells = [new for cell in original.cells for new in _for_readers(cell, lesson)]
    metadata = {key: original.metadata[key] for key in ("kernelspec", "language_info")}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=dict(metadata))
    with TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False)
        client.coalesce_streams = True
        client.execute(cwd=folder, env={**os.environ, "PYTHONHASHSEED": "0"})
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(_portable(cell.outputs))
    return notebook


def _for_readers(cell: NotebookNode, lesson: Lesson) -> Iterator[NotebookNode]:
    name = grade_id(cell)
    if name in lesson.exercise_names:
        exercise = lesson.exercise(name)
        solution = fold("Solution", f"```python\n{source_of(exercise)}\n```")
        yield new_markdown_cell(f"```python\n{starter(exercise)}\n```", id=name)
        yield new_markdown_cell(solution, id=f"{name}-solution")
        loader = f'use_solution("{lesson.id}", "{name}", globals())'
        source = f"from backtrail_course.solutions import use_solution\n\n{loader}"
        yield new_code_cell(source, id=f"{name}-loader", metadata={"tags": ["remove-cell"]})
    elif cell.cell_type == "code":
        yield new_code_cell(_HIDDEN_TESTS.sub("", cell.source), id=cell.id)
    elif not name:
        yield cell


def _portable(outputs: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Without a kernel a widget shows an error in place of its fallback; stderr holds paths."""
    for output in outputs:
        if output.get("name") != "stderr":
            output.get("data", {}).pop(_WIDGET, None)
            if output.get("data", True):
                yield output
