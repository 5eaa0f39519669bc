"""`check`, as a student calls it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from backtrail.catalog import chapter_setting, tasks_for
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task, Unknown
from backtrail.running.calling import home_of
from backtrail.running.requirements import Answer
from backtrail.running.trial import Attempt, try_part
from backtrail.views.cell_output import present, shows_pictures
from backtrail.views.player.embedding import Embedding
from backtrail.views.report_layout import headline
from backtrail.views.verdicts import FoldedPlayer, ReportView


class CheckFailed(AssertionError):
    """Tells nbgrader and nbval that the cell did not pass."""

    def _render_traceback_(self) -> list[str]:
        return [
            f"{self}.",
            "After a change to your function, run its cell and then this one again.",
        ]


def check(fn: Function, part: str = "check") -> None:
    """Try your function on small inputs, and show the simplest one that it gets wrong.

    `check(fn, "pruning")` tries a large input too, where the task has a pruning mark.
    """
    tasks = tasks_for(fn) if callable(fn) else []
    if not tasks:
        raise Unknown(
            "check needs one of the exercises' functions, under its own name and with no "
            "brackets after it, as in check(handshakes)."
        )
    with _exit_spares_the_kernel(home_of(fn)):
        answers = [Answer.behind(fn, task, chapter_setting(task)) for task in tasks]
        tried = [
            (Attempt(fn, answer, try_part(fn, task, part, answer)), task)
            for task, answer in zip(tasks, answers, strict=True)
        ]
        show_attempt(*max(tried, key=lambda each: _share_passed(each[0].report)))


def show_attempt(attempt: Attempt, task: Task) -> None:
    """Show the report, with its diagnosis and replay. Raise CheckFailed if points are missed."""
    fn, answer, report = attempt
    show_report(diagnosed(fn, task, report))
    if caution := answer.caution():
        print(caution)
    with suppress(Exception):  # the report must stand, whatever the code under study does
        from backtrail.diagnosis.failed_run_replay import find_replay

        if replay := shows_pictures() and find_replay(fn, task, report):
            present(FoldedPlayer(Embedding(replay.recording, replay.step), replay.invitation))
    if report.status != "passed" and not report.optional:
        raise CheckFailed(headline(report))


def diagnosed(fn: Function, task: Task, report: Report) -> Report:
    with suppress(RecursionError):  # a student may have lowered the limit too far for an import
        from backtrail.diagnosis import diagnose  # which would slow every start by a third

        others = chapter_setting(task).tasks.values()
        report.diagnosis = report.diagnosis or diagnose(fn, task, report, others)
    return report


def _share_passed(report: Report) -> float:
    return report.overall.passed / max(1, report.overall.total)


def show_report(report: Report) -> None:
    present(ReportView(report))


@contextmanager
def _exit_spares_the_kernel(home: dict[str, Any]) -> Iterator[None]:
    """In a notebook, `exit()` raises nothing: it asks the kernel to shut down."""
    usual = {
        name: home[name]
        for name in ("exit", "quit")
        if type(home.get(name)).__module__.startswith("IPython")
    }
    home.update(dict.fromkeys(usual, sys.exit))
    try:
        yield
    finally:
        home.update(usual)
