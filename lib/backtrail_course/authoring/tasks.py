"""Turn an exercise's declaration into the task that the kit judges by, which has no solver."""

import inspect
from functools import cache
from typing import Any

from backtrail.catalog import task_from
from backtrail.core.tasks import Task, Terms
from backtrail.puzzles.declared import WORDS
from backtrail_course.authoring.contract_code import board_code, contract_code, with_options
from backtrail_course.authoring.locations import OWN, home_of_folder
from backtrail_course.authoring.origins import origins_of
from backtrail_course.exercise import Exercise


@cache
def task_of(exercise: Exercise) -> Task:
    points = {"check": exercise.points}
    if exercise.pruning_inputs:
        points["pruning"] = exercise.pruning_points
    contract: str | dict[str, Any]
    if isinstance(exercise.contract, str) and ":" in exercise.contract:
        contract = exercise.contract
    else:
        code = contract_code(
            exercise.path, exercise.name, exercise.given, exercise.contract in WORDS
        )
        if isinstance(exercise.in_place, str):
            parameters = list(inspect.signature(exercise.solver).parameters)
            code = with_options(code, answer_at=parameters.index(exercise.in_place))
        contract = {"code": code}
        if exercise.path.parent.name == OWN:
            contract["origins"] = origins_of(code, exercise.path)
    home = home_of_folder(exercise.path.parent)
    board = exercise.board
    if not isinstance(board, str):
        board = board_code(exercise.path, exercise.name, exercise.given)
    settings = points, board, list(exercise.requirements), exercise.seconds
    return task_from(Terms(home, exercise.name, contract, *settings))
