"""Student versions, made by the steps of `nbgrader generate_assignment` that need no gradebook."""

import copy
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells


def notebook_path(tree: Path, chapter: str) -> Path:
    """Where a chapter lies under source/, release/ or one student's folder."""
    return tree / chapter / f"{chapter}.ipynb"


def release(master: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(master)
    for step in GenerateAssignment.preprocessors.default():
        if step is not SaveCells:
            notebook, _ = step().preprocess(notebook, {})
    return notebook
