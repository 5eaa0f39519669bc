"""Work out which candidates a search looked at and passed over.

A rejected candidate makes no call and writes nothing: there is only a turn of a `for` loop that
a test ends early, with nothing kept from it. The turns that did lead to a call show how the
student's variables spell a spot and a value. The same spelling then gives the mark that a fruitless
turn stood for.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass

from backtrail.core.values import show
from backtrail.puzzles.boards.partial_answers import new_marks
from backtrail.tracing.function_source import Function
from backtrail.tracing.partial_variable import Partial
from backtrail.tracing.run import Call, Event, Run
from backtrail.tracing.sentences import value_text
from backtrail.tracing.variables import Variables

LESSONS = 200  # fruitful turns studied for each loop
Loop = tuple[Function, int]
Source = tuple[str, ...]  # how a word is found, such as ("item", "people", "i")


@dataclass(frozen=True)
class Skip:
    """A turn of the choosing loop that led to no call."""

    choice: str  # the loop's variables and values, as text
    line: int  # where it was turned down
    mark: tuple[str, str] | None  # its spot and text, where that is sure


@dataclass
class _Turn:
    start: Event
    last: Event
    child: Call | None = None
    calling: Variables | None = None  # the caller's variables when it called `child`
    innermost: bool = False  # is this the loop closest around the call?
    outer: Set[str] = frozenset()  # the variables that were there before the loop
    used: bool = False  # did it yield, or change the board or one of those?

    @property
    def site(self) -> int:
        return self.child.called_at if self.child else 0

    @property
    def loop(self) -> Loop:
        return self.start.call.function, self.start.line


def find_skips(run: Run, partial: Partial | None) -> dict[int, Skip]:
    """The candidates passed over, by the index of the event at which each was given up."""
    turns = [turn for call in run.calls if not call.is_helper for turn in _turns(call, partial)]
    fruitful: dict[Loop, list[_Turn]] = defaultdict(list)
    for turn in turns:
        if turn.innermost:
            fruitful[turn.loop].append(turn)
    spellings = {loop: _Spelling(some[:LESSONS], partial) for loop, some in fruitful.items()}
    sites = {loop: min(turn.site for turn in some) for loop, some in fruitful.items()}
    skips = {}
    for turn in turns:
        if turn.loop in spellings and not turn.child and not turn.used:
            if line := _refusing_line(turn, sites[turn.loop]):
                mark = spellings[turn.loop].mark(turn)
                skips[turn.last.index] = Skip(_choice(turn), line, mark)
    return skips


def _choice(turn: _Turn) -> str:
    function, line = turn.loop
    variables = turn.start.variables
    names = [name for name in function.loops[line] if name in variables]
    return ", ".join(f"{name} = {show(variables[name], 30)}" for name in names)


def _refusing_line(turn: _Turn, site: int) -> int | None:
    """Return the test that ended a turn before the call on line `site`, if a test surely did."""
    last = turn.last
    if isinstance(last.statement, ast.Continue | ast.Break):
        last = last.call.event_before(last)
    test = last.statement
    if not isinstance(test, ast.If) or last.line > site:
        return None
    if site <= (test.test.end_lineno or 0):  # as in `if fits(x) and search(x):`
        is_guarded = isinstance(test.test, ast.BoolOp) and isinstance(test.test.op, ast.And)
        return last.line if is_guarded and not last.call.function.may_be_cached else None
    acts = [part for part in test.body if part.lineno == last.line]  # on the test's own line
    return last.line if all(isinstance(part, ast.Continue | ast.Break) for part in acts) else None


def _turns(call: Call, partial: Partial | None) -> Iterator[_Turn]:
    """Every finished turn of every `for` loop in one call, and those that led to a call."""
    function = call.function
    children = [child for child in reversed(call.children) if child.leads_to_node]
    open_turns: list[_Turn] = []
    outer: dict[int, Set[str]] = {}
    for event in call.events:
        while children and children[-1].events[0].index < event.index:
            child = children.pop()
            for turn in open_turns:
                if not turn.child:
                    turn.child, turn.calling = child, turn.last.variables
                    turn.innermost = turn is open_turns[-1]
        if event.kind == "raise":
            break
        while open_turns and event.line not in function.bodies[open_turns[-1].start.line]:
            turn = open_turns.pop()
            if turn.last is not turn.start:
                yield turn
        wrote = partial and partial.marks(event.before) != partial.marks(event.variables)
        wrote = wrote or event.kind == "yield"
        changed = event.changes.keys() - {partial and partial.upto and partial.name}
        for turn in open_turns:
            turn.last = event
            turn.used = turn.used or bool(wrote) or not turn.outer.isdisjoint(changed)
        if event.kind == "line" and event.line in function.loops:
            names = outer.setdefault(event.line, event.before.keys())
            open_turns.append(_Turn(event, event, outer=names))
    if children and open_turns and not open_turns[-1].child:  # the run ended inside this child
        turn = open_turns[-1]
        turn.child, turn.calling, turn.innermost = children[-1], turn.last.variables, True
    yield from (turn for turn in open_turns if turn.child)


class _Spelling:
    """For each word of a mark, every way to find it that fits all of a loop's fruitful turns."""

    def __init__(self, turns: list[_Turn], partial: Partial | None) -> None:
        self.words: list[set[Source]] = []
        self.cols = getattr(partial and partial.board, "cols", 0)
        for turn in turns:
            known = _sources(turn.start, turn.calling or {}, self.cols)
            words = _written(turn, partial) if partial else None
            if words is None:
                continue
            fits = [{source for source in known if known[source] == word} for word in words]
            if not fits or (self.words and len(fits) != len(self.words)):
                self.words = []
                return
            self.words = [a & b for a, b in zip(fits, self.words or fits, strict=True)]

    def mark(self, turn: _Turn) -> tuple[str, str] | None:
        """The mark that a fruitless turn stood for, if every way to spell it agrees."""
        start = turn.start.variables
        fresh = {k: v for k, v in turn.last.variables.items() if k not in start or start[k] != v}
        known = _sources(turn.start, fresh, self.cols)
        readings = [{known[way] for way in ways if way in known} for ways in self.words]
        if not readings or any(len(reading) != 1 for reading in readings):
            return None
        *spot, text = (reading.pop() for reading in readings)
        return "".join(spot), text


def _written(turn: _Turn, partial: Partial) -> list[str] | None:
    """The words of the one spot that a fruitful turn wrote on, then its text; None if unknown."""
    child = turn.child
    while child and not child.is_node:
        child = next((call for call in child.children if call.leads_to_node), None)
    before = partial.marks(turn.start.variables)
    after = partial.marks(child.entry) if child else None
    if before is None or after is None:
        return None
    new = list(new_marks(before, after).items())
    return [*re.findall(r"\d+|[^\W\d]+|.", new[0][0]), new[0][1]] if len(new) == 1 else []


def _sources(start: Event, later: Variables, cols: int) -> dict[Source, str]:
    """Every word to hand at the start of a turn, and in variables that the turn sets `later`."""
    node = start.call.node
    known: dict[Source, object] = {("comma",): ",", ("depth",): node.depth if node else 0}
    known |= {("later", name): value for name, value in later.items()}
    indexes = {name: value for name, value in start.variables.items() if type(value) is int}
    for name, value in start.variables.items():
        known["value", name] = value
        if isinstance(value, list | tuple | str):
            known["length", name] = len(value)
            for index_name, index in indexes.items():
                if 0 <= index < len(value):
                    known["item", name, index_name] = value[index]
    for source, value in list(known.items()):
        if isinstance(value, tuple) and len(value) == 2:
            known[(*source, "row")], known[(*source, "column")] = value
        elif cols and source[0] == "value" and type(value) is int:  # cells counted in one row
            known[(*source, "row")], known[(*source, "column")] = divmod(value, cols)
    return {
        source: value if isinstance(value, str) else value_text(value)
        for source, value in known.items()
        if isinstance(value, str | int)
    }
