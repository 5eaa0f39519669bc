"""The part of the input that the report names, where the code never looked at it.

The report's words only choose the place. What is said of it is observed.
"""

import re
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import Args, show
from backtrail.diagnosis.counted_reruns import Probe
from backtrail.diagnosis.went_wrong.finders.wrong_verdicts import is_wrongly_accepted
from backtrail.diagnosis.went_wrong.gates import named_in
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.puzzles.models import Accepts


def unconstrained(runs: Reruns) -> WrongStep | None:
    """Return, for a model that accepts too much, two named variables that nothing ties together."""
    case, end = runs.evidence.case, runs.first.calls[0].end
    if not (isinstance(runs.evidence.task.contract, Accepts) and is_wrongly_accepted(runs) and end):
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
    return runs.finding(end, f"{say} {one!r} and {other!r} in its scope.")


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


def never_used(runs: Reruns) -> WrongStep | None:
    """Return a named cell of a grid whose value the function had no use for."""
    case, top = runs.evidence.case, runs.first.calls[0]
    if not is_wrongly_accepted(runs) or not top.end or top.end.value is not True:
        return None
    named, numbers = named_in(case.why), re.findall(r"(?<=[Tt]he )\d+", case.why)
    for position, (name, grid) in enumerate(zip(top.start.site.names, case.args, strict=False)):
        rows = grid if isinstance(grid, list) and all(type(r) is list for r in grid) else []
        cells = {(r, c): held for r, row in enumerate(rows) for c, held in enumerate(row)}
        spelt = [cell for cell in cells if str(cells[cell]) in numbers]
        for row, column in [cell for cell in cells if cell in named] or spelt * (len(spelt) == 1):
            probe = _Covering(position, row, column)
            outcome = runs.run(case, probe=probe).outcome
            if outcome.value is True and not probe.cover.is_used:
                held = f"the {show(cells[row, column])} in `{name}[{row}][{column}]`"
                say = f"Line {top.end.site.line} returned True, and no line had used {held}."
                return runs.finding(top.end, say)
    return None
