"""Slips that have nothing to do with searching."""

import dis
import re
from collections.abc import Iterator
from typing import Any

from backtrail.checking.contracts import Case, Search
from backtrail.checking.mistakes import Diagnosis, Mistake
from backtrail.checking.values import comparable
from backtrail.diagnosis.attempts import Probe
from backtrail.diagnosis.evidence import Evidence, place_of
from backtrail.diagnosis.reading import listed
from backtrail.views import boards
from backtrail.views.boards.base import CellBoard

ENOUGH = 4  # cases on each side, before a pattern among them is believed


def unmet_requirement(evidence: Evidence) -> Diagnosis | None:
    if evidence.fault.kind != "requirement":
        return None
    return Diagnosis(Mistake.REQUIREMENT, "The result itself is fine.")


def unbound_name(evidence: Evidence) -> Diagnosis | None:
    """It assigns to a name that an outer function or the notebook has, and so hides that one."""
    trial = evidence.first
    named = re.search(r"'(\w+)'", trial.outcome.message)
    if trial.outcome.error != "UnboundLocalError" or not named:
        return None
    name, crash = named[1], trial.crash
    outer = crash and crash.call.parent
    while outer and crash and outer.function is crash.call.function:
        outer = outer.parent
    if not crash or not outer:
        return None
    if not any(name in e.variables for e in outer.events) and name not in outer.function.namespace:
        return None
    inner = crash.call.function.name
    advice = (
        f"`{inner}` assigns to `{name}`, so Python gives it a new variable of that name. This "
        f"line reads that one, which has no value yet, and not the `{name}` outside `{inner}`."
    )
    return trial.blame(Mistake.WRONG_SCOPE, advice, crash)


def bad_input_accepted(evidence: Evidence) -> Diagnosis | None:
    trial, wanted = evidence.first, evidence.case.raises
    if not wanted or trial.outcome.ending != "returned":
        return None
    if not all(each.case.raises for each in evidence.failures):
        return None
    advice = (
        f"The inputs that have an answer come out right, but this one gets to this line instead "
        f"of raising {wanted}. Returning something, even None, tells the caller that all went well."
    )
    return trial.blame(Mistake.NOT_REFUSED, advice, trial.last_event)


class _Twins(Probe):
    found = False

    def end(self, value: object) -> None:
        items = value.values() if isinstance(value, dict) else value
        parts = (
            [part for part in items if isinstance(part, list | set)]
            if isinstance(value, list | dict)
            else []
        )  # type: ignore[attr-defined]
        self.found = len(parts) > 1 and len(set(map(id, parts))) == 1


def _alike(value: Any) -> bool:
    parts = list(value.values() if isinstance(value, dict) else value)
    return len(parts) > 1 and all(isinstance(p, list | set) and p == parts[0] for p in parts)


def shared_parts(evidence: Evidence) -> Diagnosis | None:
    """The rows of the result are all one object."""
    trial = evidence.first
    if evidence.finds_all or not isinstance(trial.value, list | dict) or not _alike(trial.value):
        return None
    evidence.tried([evidence.case], twins := _Twins())
    for event in trial.run.events if twins.found else []:
        for name, value in event.changes.items():
            if event.kind != "call" and type(value) is type(trial.value) and _alike(value):
                kind = type(next(iter(value.values())) if isinstance(value, dict) else value[0])
                advice = (
                    f"This line puts the very same {kind.__name__} in every place of `{name}`, so "
                    f"a change to one is a change to all. Each place needs a {kind.__name__} of its own."
                )
                return trial.blame(Mistake.SHARED_PARTS, advice, event)
    return None


def _is_square(evidence: Evidence, case: Case) -> bool | None:
    board = boards.make(evidence.task.board, case.args) if evidence.task.board else None
    if isinstance(board, CellBoard):
        return board.rows == board.cols if board.rows * board.cols > 1 else None
    grid = case.args[0]
    if isinstance(grid, list) and grid and all(isinstance(row, list) for row in grid):
        if not board and len({len(row) for row in grid}) == 1 and len(grid) * len(grid[0]) > 1:
            return len(grid) == len(grid[0])
    return None


def _transposed(evidence: Evidence) -> Iterator[bool]:
    """For each failure that returns a cell: is it right with row and column exchanged?"""
    for trial in evidence.failures[: 2 * ENOUGH]:
        cell, wanted, grid = trial.value, trial.case.expected, trial.case.args[-1]
        if not isinstance(cell, tuple | list) or len(cell) != 2 or not isinstance(grid, list):
            yield False
        elif comparable(cell[::-1]) == comparable(wanted):
            yield True
        else:
            turned = [list(column) for column in zip(*grid, strict=False)]
            again = evidence.tried([trial.case._replace(args=(*trial.case.args[:-1], turned))])
            value = again[0].value if again else None
            yield isinstance(value, tuple | list) and comparable(value[::-1]) == comparable(wanted)


def rows_for_columns(evidence: Evidence) -> Diagnosis | None:
    trial, failures = evidence.first, evidence.failures
    if len(failures) < ENOUGH:
        return None
    if (
        trial.kinds == {"value"}
        and isinstance(trial.value, tuple | list)
        and all(_transposed(evidence))
    ):
        advice = (
            "With rows and columns exchanged, your results would be right. In `board[a][b]`, a is "
            "the row, and reading order finishes a row before it starts the next."
        )
        return trial.blame(Mistake.ROWS_FOR_COLUMNS, advice, trial.last_event)
    if any(_is_square(evidence, each.case) is not False for each in failures):
        return None
    squares = [case for case in evidence.passes if _is_square(evidence, case)]
    alike = [case for case in squares if case.rule == evidence.case.rule]
    if min(len(squares), len(failures)) < 2 * ENOUGH or len(alike) < 2:
        return None
    advice = (
        "It is right on every square board that was tried, and wrong only on boards that are not "
        "square. Look for a place that uses the number of rows where it means columns, or the reverse."
    )
    return trial.blame(Mistake.ROWS_FOR_COLUMNS, advice, place=trial.outcome.place)


def unused_argument(evidence: Evidence) -> Diagnosis | None:
    trial = evidence.first
    if trial.outcome.ending != "returned" or not trial.run.calls:
        return None
    call = trial.run.calls[0]
    code = call.function.code
    steps = [step for step in dis.get_instructions(code) if "LOAD" in step.opname]
    loaded = {*code.co_cellvars}
    for step in steps:
        loaded.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    unused = [name for name in call.function.parameters if name not in loaded]
    if not unused or len(unused) == len(call.function.parameters):
        return None
    place = place_of(call, code.co_firstlineno)
    advice = f"`{call.function.name}` is given {listed(unused)} and never looks at it"
    advice = advice if len(unused) == 1 else advice.removesuffix("it") + "them"
    if isinstance(evidence.task.contract, Search):
        for fault in (fault for each in evidence.failures for fault in each.faults if fault.rule):
            advice += f". On some inputs its answers break the rule that {fault.rule}."
            return trial.blame(Mistake.RULE_UNCHECKED, advice, place=place)
    advice += ". Read again what the task says each argument is for."
    return trial.blame(Mistake.UNUSED_ARGUMENT, advice, place=place)
