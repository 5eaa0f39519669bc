"""Find whether an exercise seeks the least cost or the greatest, by trying other valid answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, cycle, islice
from random import Random
from types import FrameType
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.live_objects import live_args
from backtrail.core.values import TooBig, in_order, plain, show
from backtrail.core.word_contracts import BestAnswer
from backtrail.running.calling import home_of
from backtrail.running.reachable import forget_cached_results
from backtrail.running.trace_hook import OutOfSteps, StepCounter, call_hooked
from backtrail_course.authoring.cases import disagreement
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.locations import error_at
from backtrail_course.authoring.solver_checks import require_right
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

TRIES, MOST_TRIES = 500, 5000  # the second while nothing tells the goal
MOST_PARTS = 200
TRACED_CASES, TRACED_STEPS = 20, 2000


def goal_of(exercise: Exercise, cases: Sequence[Case]) -> str:
    """Return "least" or "greatest". Raise an error if a valid answer beats the solver's."""
    contract = task_of(exercise).contract
    assert isinstance(contract, BestAnswer)
    solved = [case for case in cases if case.expected is not None]
    seen: dict[str, tuple[Case, Any]] = {}  # by the goal under which the answer would win
    altered = _alterations(solved)
    others = chain(islice(altered, TRIES), _considered(exercise, solved), altered)
    for tried, (case, answer) in enumerate(others):
        if wins_as := contract.standing(answer, case):
            seen.setdefault(wins_as, (case, answer))
        if tried >= TRIES and (seen or exercise.goal):
            break
    if (beaten := seen.get(exercise.goal)) or len(seen) == 2:
        found = [beaten] if beaten else seen.values()
        case = next(iter(found))[0]
        said = "; ".join(_compared(exercise, contract, *each, case) for each in found)
        field = "valid" if exercise.valid else "rules"
        cause = f"{field} accepts a better answer than the solver's"
        if not beaten:
            cause = f"{field} accepts answers that cost both less and more than the solver's"
            said += ". Whichever cost is best, one of these beats it"
        raise disagreement(exercise, field, case, cause, f"{said}.")
    if not exercise.goal and not seen:
        require_right(exercise, cases)  # a fault in valid or cost is the likelier cause
        cause = 'say which cost is best: add goal="least" or goal="greatest"'
        raise error_at(exercise.path, line_of(exercise.path, "cost"), cause)
    return exercise.goal or ("greatest" if "least" in seen else "least")


def _compared(exercise: Exercise, best: BestAnswer, case: Case, answer: Any, named: Case) -> str:
    own, solvers = (show(best.cost(each, *case.args)) for each in (answer, case.expected))
    where = "" if case is named else f"for {best.spell(exercise.name, case.args)[:200]}, "
    return f"{where}{show(answer, 80)} is valid and costs {own}, against the solver's {solvers}"


def _considered(exercise: Exercise, cases: Sequence[Case]) -> Iterator[tuple[Case, Any]]:
    """Yield the values that the solver's functions hold and return, which it chooses among."""
    contract, home = task_of(exercise).contract, home_of(exercise.solver)
    for case in cases[:: len(cases) // TRACED_CASES + 1]:
        args, values = live_args(case.args, home), list[Any]()

        def see(frame: FrameType, event: str, result: Any) -> None:
            held = [result, *frame.f_locals.values()] if event == "return" else []
            wanted = (each for each in held if not isinstance(each, Iterator))
            values.extend(plain(each, args.census) for each in wanted)  # noqa: B023

        forget_cached_results(exercise.solver)
        with suppress(OutOfSteps, TooBig):
            hook = StepCounter(TRACED_STEPS, home, see).hook
            call_hooked(partial(contract.invoke, exercise.solver, args), hook)
        alike = (each for each in values if type(each) is type(case.expected))
        yield from ((case, each) for each in {show(each): each for each in alike}.values())


def _alterations(cases: Sequence[Case]) -> Iterator[tuple[Case, Any]]:
    rng = Random(0)
    for case in islice(cycle(cases), MOST_TRIES):
        parts = list(islice(_parts([case.expected, *case.args]), MOST_PARTS))
        answer = rng.choice([case, case, rng.choice(cases)]).expected
        for _ in range(rng.randint(1, 3)):
            answer = _altered(answer, parts, rng)
        yield case, answer


def _parts(values: list[Any]) -> Iterator[Any]:
    """Yield what an answer might be made of, the outermost first. It extends `values`."""
    for value in values:
        if isinstance(value, dict):
            values += [*value, *value.values()]
        elif isinstance(value, list | tuple | set) or (isinstance(value, str) and value[1:]):
            values += in_order(value)
            yield from range(min(len(value), 10))
        yield value


def _altered(answer: Any, parts: list[Any], rng: Random) -> Any:
    """Return the answer with one item dropped, added, moved or changed."""
    if isinstance(answer, dict):
        pairs = _altered(list(answer.items()), parts, rng)
        return {
            pair[0]: pair[1]
            for pair in pairs
            if isinstance(pair, tuple) and len(pair) == 2 and _is_key(pair[0])
        }
    if not isinstance(answer, list | tuple | set | str):
        return _like(answer, parts, rng)
    items = list(in_order(answer))
    at, edit = rng.randrange(len(items) or 1), rng.choice(["drop", "add", "move", "change"])
    if not items or edit == "add":
        items.insert(rng.randint(0, len(items)), _like(items[at] if items else None, parts, rng))
    elif edit == "change":
        is_nested = isinstance(items[at], list | tuple | set | dict)
        items[at] = (_altered if is_nested else _like)(items[at], parts, rng)
    elif (item := items.pop(at)) is not None and edit == "move":
        if isinstance(item, list) and item[1:]:  # as when a group is split in two
            items.insert(at, item[1:])
            item = item[:1]
        items.insert(rng.randint(0, len(items)), item)
    if isinstance(answer, str):
        return "".join(map(str, items))
    return set(filter(_is_key, items)) if isinstance(answer, set) else type(answer)(items)


def _like(item: Any, parts: list[Any], rng: Random) -> Any:
    return rng.choice([part for part in parts if type(part) is type(item)] or parts)


def _is_key(item: Any) -> bool:
    if isinstance(item, tuple):
        return all(map(_is_key, item))
    return not isinstance(item, list | set | dict)
