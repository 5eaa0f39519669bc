"""Import an exercise's file and check its declaration. Every fault names the file and line."""

import importlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from backtrail.puzzles.boards import BOARDS
from backtrail.puzzles.declared import WORDS
from backtrail.running.limits import TimeUp, run_limited
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.definitions import definitions_in
from backtrail_course.authoring.fresh_python import if_stuck
from backtrail_course.authoring.locations import (
    CHAPTERS,
    OWN,
    ExerciseFile,
    error_at,
    suggestion,
    values_in,
)
from backtrail_course.authoring.tasks import task_of
from backtrail_course.errors import UserError
from backtrail_course.exercise import Contract, Exercise, Function

T = TypeVar("T")

PATIENCE_SECONDS = 30


def run_authors(work: Callable[[], T], what: str, path: Path, line: int) -> T:
    """Return `work()`. If it fails or hangs, the error is at the last line of the author's."""
    if_stuck(error_at(path, line, f"{what} hangs, or ends Python"), PATIENCE_SECONDS)
    advice = ""
    try:
        return run_limited(work, PATIENCE_SECONDS)
    except UserError:
        raise
    except TimeUp as time_up:
        stack, cause = time_up.stack, f"is still running after {PATIENCE_SECONDS} seconds"
    except SyntaxError as error:
        raise error_at(Path(error.filename or path), error.lineno or line, error.msg) from None
    except (Exception, SystemExit) as error:
        stack = tuple(traceback.walk_tb(error.__traceback__))
        cause = f"raises {type(error).__name__}: {error}".removesuffix(": ")
        advice = f". Keep data files in {OWN}/" if isinstance(error, FileNotFoundError) else ""
    own = [(f, number) for f, number in stack if Path(f.f_code.co_filename).parent == path.parent]
    if own:
        named = [frame for frame, _ in own if not frame.f_code.co_name.endswith(("comp>", "expr>"))]
        cause += "".join(map(values_in, named[-1:]))
        where, line = Path(own[-1][0].f_code.co_filename), own[-1][1]
        path, what = where, what if where == path else f"for {path.stem}, {what}"
    raise error_at(path, line, f"{what} {cause}{advice}")


def import_file(path: Path) -> ModuleType:
    """Return the module at a path in a course's exercises/, or in a built-in chapter."""
    top = path.parents[1] if path.parent.name == OWN else CHAPTERS.parents[1]
    if path.parent.name == OWN and str(path.parent) not in sys.path:
        sys.dont_write_bytecode = True  # a cached copy could hide an edit made within the second
        sys.path[:] = [str(top), *sys.path, str(path.parent)]
    return importlib.import_module(".".join(path.relative_to(top).with_suffix("").parts))


def load_exercise(file: ExerciseFile) -> Exercise:
    """The exercise, in this process. Commands call this through `in_fresh_python`."""
    module = run_authors(lambda: import_file(file.path), "importing it", file.path, 1)
    exercise = getattr(module, "EXERCISE", None)
    if not isinstance(exercise, Exercise):
        raise error_at(
            file.path, 1, "the file should end with EXERCISE = Exercise(solver=..., ...)"
        )
    for field, cause in _faults(exercise, file, module):
        raise error_at(file.path, line_of(file.path, field), cause)
    run_authors(
        lambda: task_of(exercise), "the contract", file.path, line_of(file.path, "contract")
    )
    return exercise


def _faults(
    exercise: Exercise, file: ExerciseFile, module: ModuleType
) -> Iterator[tuple[str, str]]:
    """Each field that is wrong, with the cause. Only the first is sure to make sense."""
    defined = {name for each in definitions_in(file.path) for name in each.binds}
    solver = inspect.unwrap(exercise.solver)
    if not inspect.isfunction(solver) or solver.__module__ != module.__name__:
        yield "solver", "solver should be a function that this file defines, with no () after it"
    if exercise.name != file.name:
        yield "solver", f"the solver is called {exercise.name}, but the lesson says {file.name}"
    if not (exercise.statement or solver.__doc__):
        yield "solver", f"{file.name} needs a docstring: it is the statement that students read"
    if not callable(exercise.inputs):
        yield "inputs", "inputs should be a function that takes rng, with no () after it"
    yield from _contract_faults(exercise)
    for field in ("background", "examples", "hints", "given", "requirements"):
        if not isinstance(getattr(exercise, field), list | tuple):
            yield field, f"{field} should be a list"
    for name in exercise.given:
        if name not in defined:
            yield "given", f"this file defines no {name}{suggestion(name, defined)}"
    for text in exercise.requirements:
        if not re.fullmatch(r"recursion|(no|uses) \w+", text):
            yield (
                "requirements",
                f'{text!r} is not "recursion", "no MODULE" or "uses FUNCTION"',
            )
    if callable(exercise.board):
        if not _takes(exercise.board, exercise.solver):
            yield "board", "board should take a partial answer, and then the solver's arguments"
    elif exercise.board and exercise.board not in BOARDS:
        yield "board", f"there is no board {exercise.board}{suggestion(exercise.board, BOARDS)}"
    for field, least in {"points": 0, "pruning_points": 0, "seconds": 0.1, "tolerance": 0}.items():
        if type(value := getattr(exercise, field)) not in (int, float) or not least <= value < 1e6:
            yield field, f"{field} should be a number, {least} or more"


def _contract_faults(exercise: Exercise) -> Iterator[tuple[str, str]]:
    contract = exercise.contract
    is_word = contract in WORDS
    if not (is_word or isinstance(contract, Contract) or ":" in str(contract)):
        yield "contract", f"there is no contract {contract!r}{suggestion(str(contract), WORDS)}"
    serves = {
        "valid": ["one", "best"],
        "cost": ["best"],
        "goal": ["best"],
        "tolerance": ["value", "all", "best"],
        "same": ["all", "value"],
        "rules": ["all", "one", "best"],
        "in_place": ["value", "one"],
        "generator": ["all"],
        "may_change_input": list(WORDS),
    }
    for field, words in serves.items():
        if getattr(exercise, field) and contract not in words:
            yield field, f"{field} goes only with the contract {' or '.join(map(repr, words))}"
    for field in ("valid", "same", "rules", "cost"):
        if (value := getattr(exercise, field)) is not None and not callable(value):
            yield field, f"{field} should be a function"
    if contract in ("one", "best") and not (exercise.valid or exercise.rules):
        yield "contract", f"the contract {contract!r} needs valid=, a function valid(answer, *args)"
    if contract == "best" and not exercise.cost:
        yield "contract", "the contract 'best' needs cost=, a function cost(answer, *args)"
    parameters = list(inspect.signature(exercise.solver).parameters)
    for field in ("valid", "rules", "cost"):
        if (test := getattr(exercise, field)) and not _takes(test, exercise.solver):
            yield field, f"{field} should take ({', '.join(['answer', *parameters])})"
    if exercise.goal not in ("", "least", "greatest"):
        yield "goal", 'goal should be "least" or "greatest"'
    if isinstance(name := exercise.in_place, str) and name not in parameters:
        yield "in_place", f"the solver has no parameter {name}{suggestion(name, parameters)}"


def _takes(test: Function, solver: Function) -> bool:
    """Return whether it can take an answer, and then some arguments that suit the solver."""
    counts = range(len(inspect.signature(solver).parameters) + 9)
    return any(_can_take(solver, count) and _can_take(test, count + 1) for count in counts)


def _can_take(fn: Function, count: int) -> bool:
    with suppress(ValueError):  # a built-in type has no signature
        try:
            inspect.signature(fn).bind(*[None] * count)
        except TypeError:
            return False
    return True
