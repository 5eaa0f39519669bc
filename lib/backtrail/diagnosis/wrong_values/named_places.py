"""Where the run looked at the part of the input that the report names, or that it never did.

The report's words only choose the place. What is said of it is observed.
"""

import ast
import re
from contextlib import suppress
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import Args, show
from backtrail.diagnosis.counted_reruns import Probe
from backtrail.diagnosis.following.wording import listed
from backtrail.diagnosis.wrong_values.items import things_at
from backtrail.diagnosis.wrong_values.watched_runs import Workbench, at
from backtrail.diagnosis.wrong_values.watched_steps import WatchedStep
from backtrail.diagnosis.wrong_values.wording import (
    WIDTH,
    at_hand,
    operands,
    outcome_of,
    told,
    with_values,
)
from backtrail.puzzles.models import Accepts

MOST_SWITCHES, MOST_TOLD = 16, 3
_LITERAL = re.compile(r"\([^()]+,[^()]*\)|\[[^\[\]]*\]|'[^' ]+'|row (\d+), column (\d+)")


def _named_in(text: str) -> list[Any]:
    """Return the tuples, lists, strings and cells that a sentence spells out."""
    found = []
    for match in _LITERAL.finditer(text):
        with suppress(ValueError, SyntaxError):
            found.append(ast.literal_eval(", ".join(match.groups()) if match[1] else match[0]))
    return found


def _cells_read(step: WatchedStep) -> list[tuple[Any, Any]]:
    cells = (n for n in step.pieces if isinstance(n, ast.Subscript))
    pairs = ((n.value.slice, n.slice) for n in cells if isinstance(n.value, ast.Subscript))
    return [(step.pieces.get(row), step.pieces.get(column)) for row, column in pairs]


def _is_accepted(bench: Workbench) -> bool:
    run = bench.first
    is_wrongly_true = run.outcome.value is True and run.case.expected is False
    return is_wrongly_true and not any(call.is_recursive for call in run.calls)


def let_by(bench: Workbench) -> WrongStep | None:
    """Return the turn at which the named place was tested, and passed."""
    run, named = bench.first, _named_in(bench.evidence.case.why)
    if not named or not _is_accepted(bench):
        return None

    def share(step: WatchedStep) -> int:
        things = _cells_read(step) or [*things_at(step)]
        return sum(any(type(t) is type(each) and t == each for t in things) for each in named)

    shares = {step: share(step) for step in run.steps if step.site.kind == "test"}
    most = max(shares.values(), default=0)
    there = [step for step in shares if most and shares[step] == most][-MOST_SWITCHES:]
    gates = [step for step in there if bench.rerun(run, at(step)).passed]
    if not gates or sum(type(v) is int for v in at_hand(gates[-1]).values()) > 2 * most + 1:
        return None  # at best, a named place is tested against some other
    turn = [step for step in gates if step.at_hand == gates[-1].at_hand]
    if len(turn) > MOST_TOLD:
        return None
    seen = bench.close_up(*turn)
    values = at_hand(seen[0]) | (operands(seen[0]) if len(seen) == 1 else {})
    tests = listed([f"on line {step.site.line}, {outcome_of(step)}" for step in seen])
    return bench.finding(turn[0], f"O{tests[1:]}{with_values(values)}. So it went on.")


def overlooked(bench: Workbench) -> WrongStep | None:
    """Return the last test of the named item, where that calls for None or an error."""
    run, named = bench.first, _named_in(bench.evidence.case.why)[-1:]
    end = run.calls[0].end
    if run.case.expected is not None or bench.recursive or not end or end.site.loops:
        return None
    tests = (step for step in reversed(run.steps) if step.site.kind == "test" and step.site.loops)
    last = next((step for step in tests if [step.at_hand[-1]] == named), None)
    if not last:
        return None
    then = f"So it went on past {show(named[0], WIDTH)}."
    return bench.finding(last, f"{told(*bench.close_up(last))}. {then}")


def unconstrained(bench: Workbench) -> WrongStep | None:
    """Return, for a model that accepts too much, two named variables that nothing ties together."""
    case, end = bench.evidence.case, bench.first.calls[0].end
    if not (isinstance(bench.evidence.task.contract, Accepts) and _is_accepted(bench) and end):
        return None
    (domains, constraints), answer = end.value, case.args[-1]
    spelt = {str(variable): variable for variable in answer}
    pair = re.search(r"(\w+) and (\w+)", case.why)
    if not (pair and {*pair.groups()} <= spelt.keys() and isinstance(constraints, list)):
        return None
    one, other = (spelt[each] for each in pair.groups())
    if len(domains) > len(answer) or any({one, other} <= {*scope} for scope, _ in constraints):
        return None
    say = f"Line {end.site.line} returned a model in which no constraint has both"
    return bench.finding(end, f"{say} {one!r} and {other!r} in its scope.")


class _Untouchable:
    """Stands in one cell of the input. Any use of it is noted, or raises an error."""

    is_used = False

    def _use(self, *others: object) -> Any:
        self.is_used = True
        raise TypeError

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __reduce_ex__ = __getattr__ = _use
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __index__ = _use


class _Covering(Probe):
    def __init__(self, at: int, row: int, column: int) -> None:
        self.at, self.row, self.column, self.cover = at, row, column, _Untouchable()

    def begin(self, args: Args) -> None:
        self.cells = args[self.at][self.row]
        self.held, self.cells[self.column] = self.cells[self.column], self.cover

    def end(self, value: object) -> None:
        self.cells[self.column] = self.held


def never_used(bench: Workbench) -> WrongStep | None:
    """Return a named cell of a grid whose value the function had no use for."""
    case, top = bench.evidence.case, bench.first.calls[0]
    if not _is_accepted(bench) or not top.end or top.end.value is not True:
        return None
    named, numbers = _named_in(case.why), re.findall(r"(?<=[Tt]he )\d+", case.why)
    for position, (name, grid) in enumerate(zip(top.start.site.names, case.args, strict=False)):
        rows = grid if isinstance(grid, list) and all(type(r) is list for r in grid) else []
        cells = {(r, c): held for r, row in enumerate(rows) for c, held in enumerate(row)}
        spelt = [cell for cell in cells if str(cells[cell]) in numbers]
        for row, column in [cell for cell in cells if cell in named] or spelt * (len(spelt) == 1):
            probe = _Covering(position, row, column)
            outcome = bench.run(case, probe=probe).outcome
            if outcome.value is True and not probe.cover.is_used:
                held = f"the {show(cells[row, column])} in `{name}[{row}][{column}]`"
                say = f"Line {top.end.site.line} returned True, and no line had used {held}."
                return bench.finding(top.end, say)
    return None
