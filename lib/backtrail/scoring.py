"""`check_all`, as a student calls it."""

import os
import sys
from collections.abc import Iterator
from typing import Any

from backtrail import catalog
from backtrail.checking import exit_spares_the_kernel, last_passed
from backtrail.core.reports import Report
from backtrail.core.scores import Scoresheet, ends_the_task, not_started
from backtrail.core.tasks import Chapter, Task
from backtrail.running.requirements import Answer
from backtrail.running.trial import try_part
from backtrail.views.cell_output import present
from backtrail.views.score_table import ScoreTable


def check_all() -> None:
    """Check every exercise of this notebook, and show each result and the points so far."""
    if "NBGRADER_EXECUTION" not in os.environ:  # nbgrader has just run each check itself
        present(ScoreTable(scoresheet(catalog.current(), sys._getframe(1).f_globals)))


def scoresheet(chapter: Chapter, variables: dict[str, Any]) -> Scoresheet:
    """Return the scores of the functions among a notebook's global variables."""
    with exit_spares_the_kernel(variables):
        found = [
            each
            for task in chapter.tasks.values()
            for each in _reports(chapter, task, variables.get(task.name))
        ]
    earlier = [report for report, is_earlier in found if is_earlier]
    return Scoresheet.of(chapter, [report for report, _ in found], earlier)


def _reports(chapter: Chapter, task: Task, fn: object) -> Iterator[tuple[Report, bool]]:
    """Yield each part's report, and whether that is the one from its own check cell.

    Marking accepts a function as it stood there, whatever later cells do to its helpers.
    """
    answer = Answer.behind(fn, task, chapter) if callable(fn) else None
    for part in task.points:
        if callable(fn):
            report = try_part(fn, task, part, answer)
        else:
            report = not_started(task, part)
        checked, passed = last_passed.get((task.chapter, task.name, part), (None, None))
        if passed and report.fault and (fn is checked or not callable(fn)):
            yield passed, True
        else:
            yield report, False
            if ends_the_task(report):
                return
