"""Make an exercise's cases: inputs from its generator, expectations from its solver."""

import inspect
import random
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any

from backtrail.core.contracts import Case, FindAll
from backtrail.core.judge import verdict_on
from backtrail.core.live_objects import live_args
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.takes_objects import TakesObjects
from backtrail.core.values import Args, TooBig, dumps, loads, plain, show
from backtrail.running.calling import call_each, home_of
from backtrail_course.authoring.answer_cell import answer_cell
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.definitions import Definition, gather
from backtrail_course.authoring.fresh_python import if_stuck
from backtrail_course.authoring.input_data import InputCensus
from backtrail_course.authoring.loading import run_authors
from backtrail_course.authoring.locations import error_at
from backtrail_course.authoring.tasks import task_of
from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise

PUBLIC_SEED = "public"
MOST_INPUTS = 10_000
_PLAIN = "numbers, strings, None, and lists, tuples, sets and dictionaries of those"


def visible_cases(exercise: Exercise, part: str) -> list[Case]:
    """What the build freezes for students."""
    inputs = _inputs(exercise, part, PUBLIC_SEED)
    if part == "pruning":
        return _cases(exercise, inputs[:1])
    held_back = {dumps(case.args) for case in _held_back(exercise)}
    inputs = [case for case in inputs if dumps(case.args) not in held_back]
    return _with_second_calls(exercise, _cases(exercise, [*_examples(exercise), *inputs]))


def hidden_cases(exercise: Exercise, part: str, seed: str) -> list[Case]:
    inputs = _inputs(exercise, part, f"hidden {seed}")
    if part == "pruning":
        return _cases(exercise, inputs)
    return _with_second_calls(exercise, _cases(exercise, [*_held_back(exercise), *inputs]))


def example_cases(exercise: Exercise) -> list[Case]:
    """The author's examples, or else two small inputs that have something to show."""
    if exercise.examples:
        return solved(exercise, _examples(exercise))
    cases = visible_cases(exercise, "check")
    outcomes = outcomes_of_solver(exercise, cases)
    telling = [case for case, did in zip(cases, outcomes, strict=True) if did.value and case.args]
    return telling[1:3] or cases[:1]


def without_repeats(hidden: list[Case], visible: list[Case]) -> list[Case]:
    """Return the hidden cases that are not visible too: those answers can be looked up."""
    public = {dumps(case.args) for case in visible}
    return [case for case in hidden if dumps(case.args) not in public]


def _examples(exercise: Exercise) -> list[Case]:
    return list(checked_inputs(exercise, "examples", exercise.examples))


def _held_back(exercise: Exercise) -> list[Case]:
    return list(checked_inputs(exercise, "held_back", exercise.held_back))


def _inputs(exercise: Exercise, part: str, seed: str) -> list[Case]:
    field = "inputs" if part == "check" else "pruning_inputs"
    generate, line = getattr(exercise, field), _line_of_function(exercise, field)

    def listed() -> list[Case]:
        items = generate(random.Random(f"{seed} {exercise.name} {part}")) or []
        return list(islice(checked_inputs(exercise, field, items), MOST_INPUTS + 1))

    cases = run_authors(listed, field, exercise.path, line)
    if not 0 < len(cases) <= MOST_INPUTS:
        amount = f"more than {MOST_INPUTS:,} inputs" if cases else "nothing"
        raise error_at(exercise.path, line, f"{field} yields {amount}")
    return cases


def _line_of_function(exercise: Exercise, field: str) -> int:
    code = getattr(inspect.unwrap(getattr(exercise, field)), "__code__", None)
    is_here = code and code.co_filename == str(exercise.path)
    return int(code.co_firstlineno) if code and is_here else line_of(exercise.path, field)


def checked_inputs(exercise: Exercise, field: str, items: Iterable[Any]) -> Iterator[Case]:
    """Copies of the inputs. A lone argument needs no tuple round it."""
    signature = inspect.signature(exercise.solver)
    for item in items:
        case = item if isinstance(item, Case) else Case(item)
        args = case.args if isinstance(case.args, tuple) else (case.args,)
        frame = getattr(items, "gi_frame", None)
        is_here = frame and frame.f_code.co_filename == str(exercise.path)
        try:
            data = _as_data(exercise, args)
            if isinstance(exercise.contract, str) and ":" not in exercise.contract:
                signature.bind(*args)
        except TypeError as error:
            line = frame.f_lineno if frame and is_here else line_of(exercise.path, field)
            cause = (
                f"{field} gives {reprlib.repr(args)[:80]} for {exercise.name}{signature}: {error}"
            )
            raise error_at(exercise.path, line, cause) from None
        yield case._replace(args=data)


def _as_data(exercise: Exercise, args: Args) -> Args:
    contract = task_of(exercise).contract
    classes = contract.classes if isinstance(contract, TakesObjects) else {}
    census = InputCensus(classes, _public(exercise))
    try:
        data: Args = plain(args, census)
    except TooBig:
        raise TypeError("that is too large, too deeply nested, or contains itself") from None
    if not _is_plain(data if census.has_stand_ins else args):
        raise TypeError(f"that is not plain data, which is {_PLAIN}{_advice(exercise, data)}")
    return data


@cache
def _public(exercise: Exercise) -> list[Definition]:
    return answer_cell(exercise.path, exercise.name, exercise.given).public


def _advice(exercise: Exercise, data: Any) -> str:
    """Return how to declare the class of the first object that is not data, if it is the file's."""
    for name in re.findall(r'\{"o":"(\w+)"', dumps(data)):
        if name not in exercise.given and gather(exercise.path, [name]):
            return f'. For objects, let students have their class: given=["{name}"]'
    return ""


def _is_plain(value: Any) -> bool:
    with suppress(TooBig, ValueError):
        text = dumps(plain(value))
        return '{"o":' not in text and bool(loads(text) == value)
    return False


def _cases(exercise: Exercise, inputs: Iterable[Case]) -> list[Case]:
    cases: dict[str | int, Case] = {}
    for index, case in enumerate(inputs):
        # A group keeps its repeats, so that its total is the round number the lesson promises.
        cases[index if case.group else dumps(case.args)] = case
    size = task_of(exercise).contract.size
    return solved(exercise, sorted(cases.values(), key=lambda case: size(*case.args)))


def _with_second_calls(exercise: Exercise, cases: list[Case]) -> list[Case]:
    """Ask some inputs again, to catch what a function remembers from the first time."""
    again = solved(exercise, _examples(exercise)) or cases[len(cases) // 2 :][:2]
    return cases + again


def solved(exercise: Exercise, cases: Sequence[Case]) -> list[Case]:
    """The cases with what the reference solver makes of them."""
    pairs = zip(cases, outcomes_of_solver(exercise, cases), strict=True)
    return [case if case.raises else _expecting(exercise, case, did) for case, did in pairs]


def _expecting(exercise: Exercise, case: Case, outcome: Outcome) -> Case:
    contract, value = task_of(exercise).contract, outcome.value
    if isinstance(contract, FindAll) and not isinstance(value, list | tuple | set):
        raise solver_error(exercise, case, f"returns {show(value, 80)}, not a list of answers")
    if not _is_plain(value):
        cause = f"returns {show(value, 80)}, and not {_PLAIN}{_advice(exercise, value)}"
        raise solver_error(exercise, case, cause)
    if outcome.changed is not None and not contract.in_place:
        advice = "work on a copy, or declare may_change_input=True or in_place=True"
        raise solver_error(exercise, case, f"changes its input: {advice}")
    if case.expected is not None:  # the author's own, for a contract that needs more than a result
        return case
    return case._replace(expected=contract.expect(value, outcome.changed or case.args))


def outcomes_of_solver(
    exercise: Exercise, cases: Sequence[Case], solver: Function | None = None
) -> list[Outcome]:
    """One outcome for each case. Each has returned, or raised what its case asks for."""
    task, line = task_of(exercise), _line_of_function(exercise, "solver")
    stuck = error_at(exercise.path, line, f"{exercise.name} hangs, or ends Python")
    inputs: list[Args] = [case.args for case in cases]
    if_stuck(stuck, task.seconds)
    outcomes = call_each(
        solver or exercise.solver,
        inputs,
        task.seconds,
        task.contract.invoke,
        lambda outcome: if_stuck(None, task.seconds),
    )
    for case, did in zip(cases, outcomes, strict=False):
        ends_as_asked = did.error == case.raises and did.ending in ("returned", "raised")
        if not ends_as_asked and (verdict := verdict_on(task, case, did)):
            if did.error and not solver:  # again, to find the line in whichever file it lies
                args = live_args(case.args, home_of(exercise.solver))
                call = partial(task.contract.invoke, exercise.solver, args)
                run_authors(call, _call_in_words(exercise, case), exercise.path, line)
            cause = (
                f"raises {did.error}: {did.message}" if did.error else f"fails. {verdict[1].say}"
            )
            at = did.place.line if did.place and not solver else 0
            raise solver_error(exercise, case, cause.removesuffix(": "), at)
    return outcomes


def solver_error(exercise: Exercise, case: Case, cause: str, line: int = 0) -> UserError:
    line = line or _line_of_function(exercise, "solver")
    return error_at(exercise.path, line, f"{_call_in_words(exercise, case)} {cause}")


def disagreement(exercise: Exercise, field: str, case: Case, cause: str, proof: str) -> UserError:
    """Return the error that names both a test and the solver, since either may be at fault."""
    solver = f"the solver, at line {_line_of_function(exercise, 'solver')}"
    said = f"{cause} to {_call_in_words(exercise, case)}. {proof} Mend {field}, or else {solver}"
    return error_at(exercise.path, _line_of_function(exercise, field), said)


def _call_in_words(exercise: Exercise, case: Case) -> str:
    return " ".join(task_of(exercise).contract.spell(exercise.name, case.args).split())[:200]
