"""`check_all`, as a student calls it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from backtrail import catalog
from backtrail.core.reports import Report
from backtrail.core.scores import Scoresheet, not_started
from backtrail.core.tasks import Chapter, Task
from backtrail.running.cells import defines, read_cells
from backtrail.running.ipython_shell import current_shell, shell_of
from backtrail.running.open_notebook import OpenNotebook, open_notebook
from backtrail.running.program import MODULE_NAME, Program
from backtrail.running.requirements import Answer, module_on_disk
from backtrail.running.statements import code_of
from backtrail.running.trial import try_part, try_task
from backtrail.views.cell_output import present
from backtrail.views.score_table import ScoreTable, question_rows

_NOT_RUN = "Some answers have not been run since the kernel started: run all cells."
_NOT_SAVED = "This includes changes that are not yet saved: save before you hand in."


def check_all() -> None:
    """Run this notebook's cells afresh, as marking does, and show each result and the points."""
    variables = sys._getframe(1).f_globals
    if "NBGRADER_EXECUTION" in os.environ or variables.get("__name__") == MODULE_NAME:
        return  # this is such a run already
    chapter = catalog.current()
    if shell := shell_of(variables):
        present(_table(chapter, open_notebook(shell)))
    elif (path := Path(variables.get("__file__", ""))).is_file():
        present(_table(chapter, OpenNotebook(read_cells(path))))
    else:  # at Python's own prompt there is no code to run again
        found = ((task, variables.get(name)) for name, task in chapter.tasks.items())
        reports = [each for task, fn in found for each in _as_it_stands(fn, task, chapter)]
        present(ScoreTable(Scoresheet.of(chapter, reports)))


def _table(chapter: Chapter, notebook: OpenNotebook) -> ScoreTable:
    code = code_of(notebook.cells, chapter)[0]
    program = Program(chapter, read_module=module_on_disk)
    with _nothing_shown() if current_shell() else nullcontext():
        program.run(code)
        reports = [tried.report for name in chapter.tasks for tried in try_task(program, name)]
    blank = (each.name for each in reports if each.status == "not started")
    unseen = {n for n in blank if not (notebook.is_whole or any(defines(each, n) for each in code))}
    sheet = Scoresheet.of(chapter, (each for each in reports if each.name not in unseen))
    rows = question_rows(chapter, notebook)
    unseen |= {row.name for row in rows if row.result == "not answered" and not notebook.is_whole}
    remark = _NOT_RUN if unseen else _NOT_SAVED if notebook.has_unsaved else ""
    return ScoreTable(sheet, remark, rows)


def _as_it_stands(fn: Any, task: Task, chapter: Chapter) -> list[Report]:
    if not callable(fn):
        return [not_started(task)]
    return [try_part(fn, task, part, Answer.behind(fn, task, chapter)) for part in task.points]


@contextmanager
def _nothing_shown() -> Iterator[None]:
    """Keep what the cells display or plot from appearing a second time, under the table."""
    from IPython.utils.capture import capture_output

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums() if pyplot else ())

    before = figures()
    with capture_output():
        yield
    for number in figures() - before:
        sys.modules["matplotlib.pyplot"].close(number)
