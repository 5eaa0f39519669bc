"""What building and grading need of exercises, as plain data. The author's code runs elsewhere."""

import hashlib
import inspect
import os
import random
import re
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from backtrail.core.contracts import Case
from backtrail.core.instances import Instance, instances_in
from backtrail.core.judge import verdict_on
from backtrail.core.result_forms import form_of
from backtrail.core.tasks import Terms
from backtrail.core.values import show
from backtrail.core.word_contracts import Completion, SolversAnswers, SolversValue
from backtrail.puzzles.declared import WORDS
from backtrail.running.calling import RECURSION_LIMIT
from backtrail_course.authoring.cases import (
    example_cases,
    hidden_cases,
    outcomes_of_solver,
    solver_error,
    visible_cases,
    without_repeats,
)
from backtrail_course.authoring.contract_code import line_of, with_options
from backtrail_course.authoring.data_files import data_files
from backtrail_course.authoring.fresh_python import in_fresh_python
from backtrail_course.authoring.goals import goal_of
from backtrail_course.authoring.loading import load_exercise
from backtrail_course.authoring.locations import OWN, ExerciseFile, error_at
from backtrail_course.authoring.showing import require_drawable
from backtrail_course.authoring.solver_checks import naming_errors_of_contract, require_right
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

T = TypeVar("T")
_FORBIDS_CHANGE = re.compile(
    r"(not|n't|never|without) (be )?(chang|modif|mutat|alter)|unchanged|\bleave\b[^.]* as ", re.I
)


class Description(NamedTuple):
    """What a lesson shows of an exercise."""

    terms: Terms
    statement: str
    background: list[str]
    hints: list[str]
    given: list[str]
    examples: list[Case]
    worked: str  # the examples as typed at Python's prompt, with the solver's results


class Cases(NamedTuple):
    """Of one part of an exercise. No hidden case repeats a visible one."""

    visible: list[Case]
    hidden: list[Case]
    digested: list[Case]  # `hidden` with a group's repeats, as the digests of stored marks have it


def describe(files: Sequence[ExerciseFile]) -> list[Description]:
    return for_each_exercise(_description, files)


def make_cases(files: Sequence[ExerciseFile], seed: str | None) -> list[dict[str, Cases]]:
    """Each exercise's cases, by part. With no seed there are no hidden ones."""
    return for_each_exercise(_cases_by_part, files, seed)


def require_steady(files: Sequence[ExerciseFile], seed: str | None) -> None:
    """Refuse an exercise whose inputs or results depend on the run of Python that made them."""
    for file, cases in zip(files, make_cases(files, seed), strict=True):
        in_fresh_python(on_each, _compare, [file], (seed, cases), hash_seed=1)


def for_each_exercise(step: Callable[..., T], files: Sequence[ExerciseFile], *args: Any) -> list[T]:
    """`step(exercise, *args)` for each, in a fresh Python. Kept until a file changes."""
    return _remembered(step, tuple(files), args, contents_digest(files)) if files else []


def contents_digest(files: Sequence[ExerciseFile]) -> bytes:
    """Return a digest of the code and the data in these files' folders."""
    folders = sorted({file.path.parent for file in files})
    code = (path for each in folders for path in sorted(each.glob("[!._]*.py")))
    paths = chain(code, *(data_files(each).values() for each in folders))
    return hashlib.sha256(b"".join(bytes(path) + path.read_bytes() for path in paths)).digest()


@lru_cache(maxsize=32)
def _remembered(step: Any, files: Sequence[ExerciseFile], args: Any, contents: bytes) -> list[Any]:
    return in_fresh_python(on_each, step, files, args)


def on_each(step: Callable[..., T], files: Sequence[ExerciseFile], args: Any) -> list[T]:
    results = []
    sys.setrecursionlimit(RECURSION_LIMIT)
    for file in files:
        os.chdir(file.path.parent)
        random.seed(os.environ["PYTHONHASHSEED"])
        with naming_errors_of_contract(exercise := load_exercise(file)):
            results.append(step(exercise, *args))
    return results


def _description(exercise: Exercise) -> Description:
    examples = example_cases(exercise)
    if callable(exercise.board):
        require_drawable(exercise, visible_cases(exercise, "check"))
    parameters = list(inspect.signature(exercise.solver).parameters)
    lines = []
    for case, did in zip(examples, outcomes_of_solver(exercise, examples), strict=True):
        call = task_of(exercise).contract.spell(exercise.name, case.args)
        lines += [f">>> {call}", did.error or did.result_of(call, exercise.name, 600)]
        if not exercise.may_change_input:
            changes = zip(parameters, case.args, did.changed or (), strict=False)
            lines += [f"# {name} is now{_in_rows(new)}" for name, old, new in changes if old != new]
    statement = inspect.cleandoc(exercise.statement or exercise.solver.__doc__ or "")
    could_change = any(
        isinstance(arg, list | set | dict | Instance) for case in examples for arg in case.args
    )
    if (
        task_of(exercise).chapter == OWN
        and could_change
        and not task_of(exercise).contract.in_place
        and not _FORBIDS_CHANGE.search(statement)
    ):
        statement += "\n\nLeave the arguments as you found them."  # a chapter says so once
    if task_of(exercise).chapter == OWN and exercise.contract in ("one", "best"):
        others = "that is as good" if exercise.contract == "best" else "that obeys the rules"
        statement += f"\n\nAn example shows one right answer. Any other {others} is right too."
    if exercise.tolerance:
        statement += f"\n\nA number may be out by up to {exercise.tolerance:g}."
    return Description(
        terms_of(exercise),
        statement,
        list(map(inspect.cleandoc, exercise.background)),
        list(exercise.hints),
        list(exercise.given),
        examples,
        "\n".join(lines),
    )


def terms_of(exercise: Exercise) -> Terms:
    """Return the task as notebooks and the grader get it, with what the solver's answers tell."""
    terms = task_of(exercise).terms
    if exercise.contract not in WORDS or isinstance(terms.contract, str):
        return terms
    options: dict[str, object] = {}
    if exercise.contract == "best":
        options["goal"] = goal_of(exercise, visible_cases(exercise, "check"))
    if terms.chapter == OWN:
        options["form"] = form_of(_answers(exercise))
    if not options:
        return terms
    code = with_options(terms.contract["code"], **options)
    return terms._replace(contract=terms.contract | {"code": code})


def _answers(exercise: Exercise) -> list[Any]:
    """Return the solver's answers to the visible cases, as the author's tests are given them."""
    contract = task_of(exercise).contract
    kept = [case.expected for case in visible_cases(exercise, "check") if not case.raises]
    if isinstance(contract, SolversAnswers):
        return [answer for _, answers in kept for answer in answers[:100]]
    if isinstance(contract, Completion):
        return [each[1] for each in kept if each]
    if isinstance(contract, SolversValue) and contract.judges_input:
        kept = [each[0] for each in kept]
    return [each for each in kept if each is not None]


def _in_rows(value: Any) -> str:
    if len(show(value)) < 70 or not isinstance(value, list) or any(instances_in(value)):
        return f" {show(value)}"
    return "".join(f"\n#   {show(row)}" for row in value)


def _cases_by_part(exercise: Exercise, seed: str | None) -> dict[str, Cases]:
    found = {}
    for part in task_of(exercise).points:
        visible = visible_cases(exercise, part)
        hidden = [] if seed is None else hidden_cases(exercise, part, seed)
        unseen = without_repeats(hidden, visible)
        kept = set(map(id, unseen))
        found[part] = Cases(visible, unseen, [c for c in hidden if c.group or id(c) in kept])
    if task_of(exercise).chapter == OWN:  # the built-in ones cannot have changed since their tests
        require_right(
            exercise, [case for each in found.values() for case in each.visible + each.hidden]
        )
    return found


def _compare(exercise: Exercise, seed: str | None, before: dict[str, Cases]) -> None:
    for part, now in _cases_by_part(exercise, seed).items():
        cases = [*before[part].visible, *before[part].hidden]
        if [case.args for case in now.visible + now.hidden] != [case.args for case in cases]:
            field = "inputs" if part == "check" else "pruning_inputs"
            cause = "vary from run to run: take all chance from rng, and sort sets of strings"
            raise error_at(exercise.path, line_of(exercise.path, field), f"the {field} {cause}")
        for case, did in zip(cases, outcomes_of_solver(exercise, cases), strict=True):
            if verdict := verdict_on(task_of(exercise), case, did):
                cause = "varies from run to run, by chance or with the order of a set"
                raise solver_error(exercise, case, f"{cause}. {verdict[1].say}")
