"""What an exercise shows of its own solver: on its board, and in a lesson's demonstration."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.live_objects import for_author
from backtrail.core.takes_objects import TakesObjects
from backtrail.puzzles import boards
from backtrail.tracing.narration import narrate
from backtrail.tracing.tracer import capture
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.cases import checked_inputs, outcomes_of_solver
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.loading import run_authors
from backtrail_course.authoring.locations import error_at
from backtrail_course.authoring.tasks import task_of
from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise


class BadDemonstration(UserError):
    """The call in a lesson's {demo} cannot be recorded."""


def require_drawable(exercise: Exercise, cases: Sequence[Case]) -> None:
    """Raise an error unless the author's board shows something of one of the solver's answers."""
    assert callable(exercise.board)
    task, line = task_of(exercise), line_of(exercise.path, "board")
    classes = task.contract.classes if isinstance(task.contract, TakesObjects) else {}
    answers = []
    for case, did in zip(cases, outcomes_of_solver(exercise, cases), strict=True):
        inside = list(did.value)[:1] if exercise.contract == "all" else []
        changed = [
            new for old, new in zip(case.args, did.changed or (), strict=False) if old != new
        ]
        for answer in filter(None, [*inside, *changed] or [did.value]):
            if (board := boards.make(task.board, case.args)) and board.read(answer):
                return
            answers += [] if isinstance(answer, int | float) else [(answer, case.args)]
    for answer, args in answers[:1]:  # where the result is a number, only a search can show it
        draw = partial(exercise.board, *for_author((answer,), args, classes))
        run_authors(draw, "board", exercise.path, line)
        cause = "board should return up to 25 rows of cells, for an answer and for an empty one"
        raise error_at(exercise.path, line, f"{cause}, and the two should differ")


def demonstration(exercise: Exercise, call: str) -> dict[str, Any]:
    """Return the recording of a call of the solver, with none of its code."""
    names = {**vars(sys.modules[exercise.solver.__module__]), exercise.name: lambda *args: args}
    try:
        [case] = checked_inputs(exercise, "solver", [eval(call, names)])
    except Exception as error:
        cause = str(error).partition(": ")[2] if isinstance(error, UserError) else repr(error)
        raise BadDemonstration(
            f"{call} should be a call, with its arguments in order: {cause}"
        ) from None
    task = task_of(exercise)
    outcomes_of_solver(exercise, [case])
    run = capture(load(exercise, source_of(exercise)), case.args, invoke=task.contract.invoke)
    if run.ending != "returned":
        raise BadDemonstration(f"{call} is too large a search to record: use a smaller input")
    title, board = task.contract.spell(task.name, case.args), boards.make(task.board, case.args)
    script = narrate(run, title, board, contract=task.contract, may_list=lambda _: False)
    return script.recording.to_json()
