"""The one judge: given an input and what a call did with it, say what is wrong, if anything."""

from collections.abc import Iterator

from backtrail.core.authors_errors import fault_of_invoke, faults_with_errors
from backtrail.core.contracts import Case, Fault
from backtrail.core.outcomes import Outcome
from backtrail.core.tasks import Task
from backtrail.core.values import show

_PLAIN_WORDS = {
    "IndexError": "It asked for a position that the list or string does not have.",
    "KeyError": "It asked for something that the dictionary or set does not hold.",
    "NameError": "It used a name that has no value. Check the spelling, and run the cell that "
    "defines it.",
    "UnboundLocalError": "It read a variable before giving it a value. To change a variable of "
    "an outer function, declare it nonlocal.",
    "TypeError": "A value was of the wrong kind for what was done with it.",
    "AttributeError": "A value was asked to do something that its kind cannot.",
    "RecursionError": "Its calls went deeper than Python allows. Either no case ends them, or "
    "they take too long to come to one.",
    "MemoryError": "It ran out of memory: something grows without end, or is far too big.",
    "SystemExit": "It tried to end the whole program. Use return to leave a function.",
    "EOFError": "It asked for typed input. Everything it needs is in its arguments.",
}


Verdict = tuple[Outcome, Fault] | None
"""None for a right result; or else what the call did, and the first thing wrong with it."""


def verdict_on(task: Task, case: Case, outcome: Outcome) -> Verdict:
    fault = next(faults(task, case, outcome), None)
    return (outcome, fault) if fault else None


def faults(task: Task, case: Case, outcome: Outcome) -> Iterator[Fault]:
    if case.raises and outcome.error == case.raises:
        return
    terms = task.contract_terms
    origins = terms.get("origins") if isinstance(terms, dict) else None  # an instructor's own
    if outcome.ending != "returned":
        yield (origins and fault_of_invoke(outcome, origins)) or _accident(task, outcome)
    elif case.raises:
        yield Fault("value", f"It should raise {case.raises}. {case.why}".strip(), case.rule)
    else:
        result = case, outcome.value, outcome.changed or case.args
        if origins:
            yield from faults_with_errors(task.contract, origins, *result)
        else:
            yield from task.contract.faults(*result)
        if outcome.changed is not None and not task.contract.in_place:
            yield _changed_input(case, outcome)


def _changed_input(case: Case, outcome: Outcome) -> Fault:
    before, after = case.args, outcome.changed
    path: list[int] = []
    while not path or ((path[1:] or len(show(before)) > 100) and _are_alike(before, after)):
        path.append(next(i for i, item in enumerate(after or ()) if item != before[i]))
        before, after = before[path[-1]], (after or ())[path[-1]]
    where = " at position " + "".join(f"[{i}]" for i in path[1:]) if path[1:] else ""
    change = f"{show(before)}{where} became {show(after)}"
    return Fault("changed input", f"It should leave its input as it was, but {change}.")


def _are_alike(before: object, after: object) -> bool:
    return isinstance(before, list) and isinstance(after, list) and len(before) == len(after)


def _accident(task: Task, outcome: Outcome) -> Fault:
    if outcome.ending == "too slow":
        return Fault("too slow", f"It was still running after {task.seconds:g} seconds.")
    if outcome.ending == "waiting":
        return Fault("too slow", "It was sleeping or waiting for something, and was stopped.")
    if outcome.ending == "too big":
        say = "Its result never ends, contains itself, or is far larger than the right answer."
        return Fault("too big", say)
    if outcome.ending == "died":
        return Fault("crash", outcome.message)
    if outcome.error == "NotImplementedError":
        unfinished = outcome.place.function if outcome.place else task.name
        if unfinished != task.name:
            return Fault("not started", f"It calls {unfinished}, which you have yet to write.")
        return Fault(
            "not started", "Replace the line `raise NotImplementedError()` with your code."
        )
    error = f"{outcome.error}: {outcome.message}" if outcome.message else outcome.error
    return Fault(
        "crash", f"{_PLAIN_WORDS.get(outcome.error, 'It stopped with an error.')} ({error})"
    )
