"""The recording that goes under a failed check, and the step at which it opens."""

from typing import NamedTuple

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake, Moment
from backtrail.core.outcomes import Function
from backtrail.core.reports import Report
from backtrail.core.tasks import Task
from backtrail.diagnosis.evidence import RUNAWAYS, traced
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.puzzles import boards
from backtrail.tracing.narration import narrate
from backtrail.tracing.recording import Recording
from backtrail.tracing.sentences import title_of

FEWEST_STEPS = 4  # with fewer, the report has said it all
STEPS_AFTER = 20  # of an endless loop
NOTHING_TO_SEE = (
    Mistake.PRINTED,
    Mistake.NO_RETURN,
    Mistake.LEFTOVER_STATE,
    Mistake.REQUIREMENT,
    Mistake.NO_PRUNING,
    Mistake.REPEATED_WORK,
)


class Replay(NamedTuple):
    recording: Recording
    step: int
    invitation: str


def find_replay(fn: Function, task: Task, report: Report) -> Replay | None:
    """Return None where watching would add nothing to the report."""
    if report.status != "failed" or not report.case or not report.fault:
        return None
    mistake, _, _, moment = report.diagnosis or (None,) * 4
    step = None if mistake in NOTHING_TO_SEE else report.went_wrong
    if step and step.event is not None:
        moment = Moment(report.case.args, step.event, step.say.replace("`", ""))
    if not moment and (mistake in NOTHING_TO_SEE or report.fault.kind in (*RUNAWAYS, "shape")):
        return None
    args = moment.args if moment else report.case.args
    with preserved(fn):
        run = traced(fn, task, args)
    if not run.events or (run.cut and not moment):
        return None
    title = title_of(task, args)
    pause = moment.event if moment else None
    case = report.case if args == report.case.args else Case(args)
    script = narrate(run, title, boards.make(task.board, args), pause, task.contract, case=case)
    steps = script.recording.steps
    if run.ending not in ("returned", "crashed"):  # stopped by limits far lower than the check's
        script.recording.note = steps[-1].say = "Only the start of the run is shown."
        if not script.recording.nodes and script.paused_at is not None:
            del steps[script.paused_at + STEPS_AFTER :]
    if len(steps) < FEWEST_STEPS:
        return None
    if not moment and script.first_false_answer is not None:
        say = "Replay that run, paused at the wrong answer"
        return Replay(script.recording, script.first_false_answer, say)
    if not moment or script.paused_at is None:
        say = "Replay that run, from its last step back"
        return None if moment and not step else Replay(script.recording, len(steps) - 1, say)
    if step and step.event == pause and step.branch:
        script.mark_missed(run.events[moment.event].call, list(step.branch))
    steps[script.paused_at].say = f"{steps[script.paused_at].say} {moment.say}".strip()
    which = "that run" if args == report.case.args else "a run on another input"
    say = f"Replay {which}, paused where it goes wrong"
    return Replay(script.recording, script.paused_at, say)
