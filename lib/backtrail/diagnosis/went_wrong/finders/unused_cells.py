"""A part of the input, or of the work, that the code never looked at.

The report's words only choose the place. What is said of it is observed.
"""

import ast
import re
from typing import Any

from backtrail.core.mistakes import WrongStep
from backtrail.core.values import Args, show
from backtrail.diagnosis.counted_reruns import Probe
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.evidence import LONGEST_CALL
from backtrail.diagnosis.went_wrong.answers.provenance import saves
from backtrail.diagnosis.went_wrong.finders.wrong_verdicts import is_wrongly_accepted
from backtrail.diagnosis.went_wrong.gates import named_in
from backtrail.diagnosis.went_wrong.quoting import assignments, listed
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.puzzles.models import Accepts
from backtrail.tracing.sentences import title_of

Spot = tuple[int, ...]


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
    def __init__(self, at: int, spot: Spot) -> None:
        self.path, self.last, self.cover = (at, *spot[:-1]), spot[-1], _Untouchable()

    def begin(self, args: Args) -> None:
        holder: Any = args
        for at in self.path:
            holder = holder[at]
        self.cells = holder
        self.held, self.cells[self.last] = self.cells[self.last], self.cover

    def end(self, value: object) -> None:
        self.cells[self.last] = self.held


def _cells(value: Any) -> dict[Spot, Any]:
    """Return the entries of a list, or of a list of lists."""
    if type(value) is not list:
        return {}
    if all(type(row) is list for row in value):
        return {(r, c): held for r, row in enumerate(value) for c, held in enumerate(row)}
    return {(at,): held for at, held in enumerate(value)}


def _if_unused(runs: Reruns, position: int, spot: Spot) -> WrongStep | None:
    case, top, result = runs.evidence.case, runs.first.calls[0], runs.first.outcome.value
    if not top.end or top.end.value is not result:
        return None
    probe = _Covering(position, spot)
    outcome = runs.run(case, probe=probe).outcome
    if outcome.ending != "returned" or outcome.value is not result or probe.cover.is_used:
        return None
    entry = top.start.site.names[position] + "".join(f"[{at}]" for at in spot)
    held = f"the {show(probe.held)} in `{entry}`"
    say = f"Line {top.end.site.line} returned {result}, and no line had used {held}."
    return runs.finding(top.end, say)


def never_used(runs: Reruns) -> WrongStep | None:
    """Return a named cell of a grid whose value the function had no use for."""
    case, names = runs.evidence.case, runs.first.calls[0].start.site.names
    if not is_wrongly_accepted(runs):
        return None
    named, numbers = named_in(case.why), re.findall(r"(?<=[Tt]he )\d+", case.why)
    for position, grid in enumerate(case.args[: len(names)]):
        cells = {spot: held for spot, held in _cells(grid).items() if len(spot) == 2}
        spelt = [cell for cell in cells if str(cells[cell]) in numbers]
        for spot in [cell for cell in cells if cell in named] or spelt * (len(spelt) == 1):
            if found := _if_unused(runs, position, spot):
                return found
    return None


def lone_entry(runs: Reruns) -> WrongStep | None:
    """Return the one entry that is not blank, if a wrong True or False was given without it."""
    case, names = runs.evidence.case, runs.first.calls[0].start.site.names
    if not (case.args and names and type(case.expected) is type(runs.first.outcome.value) is bool):
        return None
    cells = _cells(case.args[0])
    filled = [spot for spot, held in cells.items() if held]
    return _if_unused(runs, 0, filled[0]) if len(filled) == 1 < len(cells) else None


def dropped_work(runs: Reruns) -> WrongStep | None:
    """Return a value that no line reads: the last one set in a loop, or a keyword argument."""
    evidence, run = runs.evidence, runs.evidence.first.run
    trees = [each.tree for each in evidence.definitions]
    read = {name for tree in trees for name in names_in(tree, ast.Load)}
    for loop in (n for t in trees for n in ast.walk(t) if isinstance(n, ast.For | ast.While)):
        match loop.body[-1]:
            case ast.Assign([ast.Name(name)], ast.Call()) as last if name not in read | {"_"}:
                ran = (e for e in run.events if e.kind == "line" and e.line == last.lineno)
                if event := next((e for e in ran if name in e.variables), None):
                    held = assignments({name: event.variables[name]}) or f"`{name}`"
                    say = f"Line {event.line} set {held}, and that turn of the loop ended there."
                    return WrongStep(f"{say} No line uses `{name}`.", event.place, event.index)
    top, call = trees[0], title_of(evidence.task, evidence.case.args, LONGEST_CALL)
    for name in (each.arg for each in top.args.args if f", {each.arg}=" in call):
        if name not in names_in(top) and runs.is_faithful and (end := runs.first.calls[0].end):
            say = f"Line {end.site.line} returned that result, and no line uses the argument"
            return runs.finding(end, f"{say} `{name}`.")
    return None


def no_clause_against(runs: Reruns) -> WrongStep | None:
    """Return, for clauses that allow too much, the one from each line that is nearest to false."""
    clauses, end = runs.first.outcome.value, runs.first.calls[0].end
    spelt = re.search(r"clauses allow (\{[^{}]*\})", runs.evidence.fault.say)
    if not (spelt and end):
        return None
    if not clauses:
        say = f"Line {end.site.line} returned no clause at all, so nothing rules those values out."
        return runs.finding(end, say)
    true = {each if is_so else -each for each, is_so in ast.literal_eval(spelt[1]).items()}
    nearest: dict[int, WatchedStep] = {}
    saved = saves(runs.noted, lambda value: value in clauses)
    for step in sorted(saved, key=lambda step: len(true & {*step.value})):
        nearest.setdefault(step.site.line, step)
    if not all(any(step.value == each for step in saved) for each in clauses) or len(nearest) > 3:
        return None
    parts = [
        f"Line {line} made {show(step.value)}, which they satisfy through "
        f"{listed([str(each) for each in step.value if each in true])}."
        for line, step in nearest.items()
    ]
    say = f"No clause rules those values out. {' '.join(parts)} No other line made a clause."
    return runs.finding(next(iter(nearest.values())), say)
