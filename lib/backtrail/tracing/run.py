"""What happened in one call of a student's function: the facts, with no wording."""

import ast
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any, Literal

from backtrail.core.outcomes import Place
from backtrail.tracing.function_source import Function
from backtrail.tracing.tree_nodes import Route
from backtrail.tracing.variables import Variables

EventKind = Literal["call", "line", "return", "yield", "resume", "raise"]
Ending = Literal[
    "returned", "crashed", "too deep", "too many calls", "too many lines", "too slow", "waiting"
]


@dataclass(eq=False, slots=True)
class Call:
    """One call. A generator is one call however often it resumes; a comprehension is none."""

    function: Function
    parent: "Call | None" = field(repr=False)
    called_at: int  # the parent's line
    route: Route = field(repr=False)
    events: list["Event"] = field(default_factory=list, repr=False)
    children: list["Call"] = field(default_factory=list, repr=False)
    # The caller between this recursive call and the next call on its line. In no list of events.
    interval: "Event | None" = field(default=None, repr=False)

    @property
    def depth(self) -> int | None:
        """Its depth in the search tree, or None if it is not a node."""
        return self.route.depth

    @property
    def is_node(self) -> bool:
        return self.route.depth is not None

    @property
    def is_helper(self) -> bool:
        """Is it neither a node nor on the way to one? Without a tree, no call is a helper."""
        return self.route.is_helper

    @property
    def node(self) -> "Call | None":
        """The node on whose behalf it runs: itself, or its nearest ancestor that is one."""
        call: Call | None = self
        while call and not call.is_node:
            call = call.parent
        return call

    @property
    def above(self) -> "Call | None":
        """The node on whose behalf it was called."""
        return self.parent and self.parent.node

    @property
    def leads_to_node(self) -> bool:
        onward = (child.leads_to_node for child in self.children if not child.is_helper)
        return self.is_node or any(onward)

    @property
    def is_leaf(self) -> bool:
        return self.is_node and not any(child.leads_to_node for child in self.children)

    @property
    def entry(self) -> Variables:
        """Its variables as it begins."""
        return self.events[0].variables

    @property
    def arguments(self) -> Variables:
        return {name: self.entry[name] for name in self.function.parameters if name in self.entry}

    @property
    def loop_values(self) -> Variables:
        """The variables of the loops from which it was called, the nearest first."""
        call = self
        while (caller := call.parent) and (call is self or not call.is_node):
            function = caller.function
            loops = [line for line, body in function.bodies.items() if call.called_at in body]
            if loops:
                held = caller.event_before(call.events[0]).variables
                names = [name for line in sorted(loops) for name in function.loops[line]]
                return {name: held[name] for name in reversed(names) if name in held}
            call = caller
        return {}

    def event_before(self, event: "Event") -> "Event":
        """What this call last did before an event, which may be another call's."""
        return self.events[self._position(event) - 1]

    def events_after(self, event: "Event", most: int) -> list["Event"]:
        at = self._position(event) + (event.call is self)
        return self.events[at : at + most]

    def _position(self, event: "Event") -> int:
        return bisect_left(self.events, event.index, key=lambda each: each.index)


@dataclass(eq=False, slots=True)
class Event:
    """One moment. A "line" event comes when its line has finished, after any calls it made."""

    index: int  # in Run.events
    kind: EventKind
    call: Call = field(repr=False)
    line: int
    before: Variables = field(repr=False)  # at this call's previous event
    variables: Variables
    value: Any = None  # a copy of what was returned or yielded
    printed: str = ""  # the start of what was printed since the event before

    @property
    def statement(self) -> ast.stmt | None:
        return self.call.function.statements.get(self.line)

    @property
    def place(self) -> Place | None:
        text = self.call.function.text(self.line)[:200]
        return Place(self.call.function.name, self.line, text) if text else None

    @property
    def changes(self) -> Variables:
        """The variables that are new or different since this call's previous event."""
        before = self.before
        if before is self.variables:
            return {}
        return {k: v for k, v in self.variables.items() if k not in before or before[k] is not v}


@dataclass(eq=False, repr=False)
class Run:
    """`calls` and `events` cover the start of a long run; `profile` covers all of it."""

    functions: list[Function] = field(default_factory=list)  # in order of first call
    calls: list[Call] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    cut: bool = False  # did the run go on after the last event?
    profile: list[int] = field(default_factory=list)  # nodes per depth; empty without recursion
    ending: Ending = "returned"
    result: Any = None  # a copy; an iterator is drained into a list
    error: BaseException | None = None
    ended_at: tuple[Function, int] | None = None  # where it crashed or was stopped

    @property
    def nodes(self) -> list[Call]:
        return [call for call in self.calls if call.is_node]

    @property
    def not_started(self) -> bool:
        return isinstance(self.error, NotImplementedError)
