"""Find the variables that a traced search changes on the way down and does not put back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from backtrail.diagnosis.trace_queries import deeper, edits, loops_around, own_events
from backtrail.tracing.function_source import Function
from backtrail.tracing.run import Call, Event, Run


@dataclass
class Span:
    """A stretch after which all should be as before: a call, or a turn of its choosing loop."""

    start: Event
    end: Event
    made: list[Event]  # its own changes up to its last deeper call
    undone: list[Event]  # and those after it
    children: list[Call]

    def leaks(self, name: str) -> bool:
        before, after = self.start.variables, self.end.variables
        return name in before and name in after and before[name] != after[name]

    def logs(self, name: str) -> bool:
        """Return whether a list is added to both before and after the branch, as a log is."""
        ends = [*self.making(name)[:1], *self.undoing(name)[:1]]
        moves = [(event.before[name], event.variables[name]) for event in ends]
        return sum(type(a) is type(b) is list and len(a) < len(b) for a, b in moves) == 2

    def making(self, name: str) -> list[Event]:
        return [event for event in self.made if name in edits(event)]

    def undoing(self, name: str) -> list[Event]:
        return [event for event in self.undone if name in edits(event)]


class TracedSearch:
    """The shape of a traced search: where it goes deeper, and its spans in order of ending."""

    def __init__(self, run: Run, finds_all: bool) -> None:
        self.finds_all = finds_all
        self.sites: dict[CodeType, set[int]] = defaultdict(set)
        self.loops: dict[CodeType, dict[int, range]] = defaultdict(dict)
        calls = [call for call in run.calls if not call.is_helper] if run.profile else []
        for call in calls:
            code = call.function.code
            for child in deeper(call):
                if child.called_at not in self.sites[code]:
                    self.sites[code].add(child.called_at)
                    self.loops[code] |= loops_around(call.function, child.called_at)
        self.codes = {call.function.code for call in calls if call.node}
        self.spans = [span for call in calls for span in self._spans(run, call)]
        self.spans.sort(key=lambda span: (span.end.index, -span.start.index))

    def _spans(self, run: Run, call: Call) -> Iterator[Span]:
        changing = [event for event in own_events(run, call) if edits(event)]
        children = deeper(call)
        loops = self.loops[call.function.code]
        for start, end in self._bounds(call):
            if end.kind == "return" and not self.finds_all and _is_handed_up(call):
                continue  # a search for one answer leaves it standing
            inside = [c for c in children if start.index < c.events[0].index < end.index]
            turn = inside[-1].events[0].index if inside else end.index
            # What happens in an inner choosing loop belongs to that loop's own turns.
            inner = [body for line, body in loops.items() if line > start.line]
            own = [event for event in changing if start.index < event.index <= end.index]
            own = [event for event in own if not any(event.line in body for body in inner)]
            made = [event for event in own if event.index <= turn]
            yield Span(start, end, made, own[len(made) :], inside)

    def _bounds(self, call: Call) -> Iterator[tuple[Event, Event]]:
        for first, body in self.loops[call.function.code].items():
            start = end = None
            for event in call.events:
                if event.line in body:
                    end = event
                    continue
                if start and end:
                    yield start, end
                start, end = event if event.line == first else None, None
            if start and end and end.kind == "return":
                yield start, end
        if call.node and call.events[-1].kind == "return":
            yield call.events[0], call.events[-1]

    def suspects(self) -> list[str]:
        """The variables that are changed on the way down and are not always put back."""
        chosen = {
            name: None
            for span in self.spans
            if span.children
            for event in span.made
            for name in edits(event)
            if not counts_a_loop(event.call.function, name)
            if not is_a_memo(event.call.function, name)
        }
        leaking = [name for name in chosen if any(span.leaks(name) for span in self.spans)]
        return [name for name in leaking if not any(span.logs(name) for span in self.spans)]


def _is_handed_up(call: Call) -> bool:
    """Return whether it succeeds, and the search that made it then succeeds too."""
    parent = call.parent
    is_last = (
        not parent or not parent.node or (call in deeper(parent)[-1:] and parent.events[-1].value)
    )
    return bool(call.events[-1].value and is_last)


def is_a_memo(function: Function, name: str) -> bool:
    """Return whether its entries are returned, in which case it is meant to outlast a branch."""
    return any(f"return {name}[" in function.text(line) for line in function.span)


def counts_a_loop(function: Function, name: str) -> bool:
    return any(name in names for line, names in function.loops.items() if line in function.span)
