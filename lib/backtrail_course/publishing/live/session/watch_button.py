"""The Watch button: play an answer on one of its task's inputs, which the student can change."""

from backtrail.catalog import task_for
from backtrail.core.contracts import Case
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.puzzles import boards
from backtrail.running.chance import with_fixed_chance
from backtrail.running.unwritten import unwritten
from backtrail.tracing.narration import narrate
from backtrail.tracing.sentences import title_of
from backtrail.tracing.tracer import capture
from backtrail.views.cell_output import Remark, present
from backtrail.views.exploring import explore
from backtrail.views.player import player_for

MOST_INPUTS = 12
_EMPTY: list[object] = [("",), ([],), ((),), ({},), (set(),), (0,)]


def failed_case(task: Task, report: Report) -> int | None:
    """Return the number of the visible case that the answer got wrong, for the page to keep."""
    cases = enumerate(task.visible_cases("check")) if report.status == "failed" else ()
    return next((number for number, case in cases if case == report.case), None)


def watch_answer(fn: Function, failed_on: int | None) -> None:
    """It opens on the case that the last check got wrong, or else on a small one, but not empty."""
    task = task_for(fn) if callable(fn) else None
    if task is None:
        present(Remark("There is no function of this exercise's name to watch."))
        return
    cases = task.visible_cases("check")
    offered = cases[:: -(-len(cases) // MOST_INPUTS)]
    if failed_on is not None and failed_on < len(cases):  # the book may have been rebuilt
        first = cases[failed_on]
    else:
        first = min(offered[len(offered) * 2 // 5 :], key=lambda case: case.args[:1] in _EMPTY)

    def play(input: Case = first) -> object:
        run = capture(fn, input.args, invoke=with_fixed_chance(task.contract.invoke))
        if run.not_started:
            return Remark(unwritten(run.error, "to watch it"))
        board = boards.make(task.board, input.args)
        title = title_of(task, input.args)
        recording = narrate(run, title, board, contract=task.contract).recording
        return player_for(recording) if run.events else Remark(recording.steps[-1].say)

    inputs = {title_of(task, case.args): case for case in [*offered, first]}
    explore(play, input=inputs)
