"""What the rewritten code reports to: it writes the steps down, and switches those asked for."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from backtrail.diagnosis.following.stations import Station
from backtrail.running.trace_hook import OutOfSteps
from backtrail.tracing.variables import Cells, VariableReader, Variables

MOST_CHECKPOINTS = 4000

Switches = dict[int, Any]
"""By checkpoint: True to turn a test or pass a jump or exit by, or one more item for a loop."""


@dataclass(eq=False)
class Activation:
    """One call of one of the student's functions."""

    station: Station
    ordinal: int  # among the calls of that function
    called_at: "Checkpoint | None"
    outer: Variables  # what the caller could see, if that is another function
    cells: Cells
    latest: "Checkpoint | None" = None
    entry: Variables = field(default_factory=dict)
    visits: Counter[int] = field(default_factory=Counter)  # to each line
    turns: dict[Station | None, "Checkpoint"] = field(default_factory=dict)  # each loop's latest


@dataclass(eq=False)
class Checkpoint:
    """A statement about to run, a test just made, or a loop's turn or end."""

    index: int
    station: Station
    value: Any  # whether a test held, the item of a turn, or all the items of a loop that ends
    call: Activation
    before: "Checkpoint | None"  # in the same call, or else in its caller
    turn: "Checkpoint | None"  # of the nearest loop around it
    visit: int  # how often this call has come to this line
    variables: Variables
    reasons: list["Tested"]  # a test, then the part that decided it, and so on

    def lineage(self) -> Iterator["Checkpoint"]:
        """Yield this checkpoint and those that led to it, backwards, skipping finished calls."""
        checkpoint: Checkpoint | None = self
        while checkpoint:
            yield checkpoint
            checkpoint = checkpoint.before

    def turns(self) -> list["Checkpoint"]:
        """Return the turns of loops that are under way, here and in callers, outermost first."""
        above = self.turn or self.call.called_at
        return (above.turns() if above else []) + [self] * (self.station.kind == "turn")


@dataclass(eq=False)
class Tested:
    station: Station
    held: bool
    variables: Variables  # only for the checkpoint in focus


class Switchboard:
    """The steps inside a test, such as those of a helper that it calls, are no checkpoints."""

    def __init__(self, stations: list[Station]) -> None:
        self.stations = stations

    def start(
        self, switches: Switches, notes_from: int | None, focus: int | None, most: int
    ) -> None:
        """Begin a run of at most so many steps."""
        self.most = most
        self.switches, self.focus = switches, focus
        self.is_noting, self.notes_from = notes_from is not None, notes_from or 0
        self.checkpoints: list[Checkpoint] = []
        self.count = self.depth = self.steps = 0
        self.reader = VariableReader()
        self.calls: dict[FrameType, Activation] = {}
        self.times_called: Counter[Station] = Counter()
        self.reasons: list[Tested] = []

    def enter(self, station: int) -> None:
        self.times_called[self.stations[station]] += 1
        self.reasons = []
        if self.is_noting and not self.depth:
            self._begin_call(self.stations[station], sys._getframe(1))
        self._pass(station)

    def reach(self, station: int) -> bool:
        """Return whether to carry on, instead of making this jump or exit."""
        return self._pass(station) in self.switches

    def loop(self, turn: int, end: int, items: Iterable[Any]) -> Iterator[Any]:
        offered = []
        for item in items:
            self.reasons = []
            offered.append(self.reader.copier.copy(item) if self.is_noting else None)
            self._pass(turn, offered[-1])
            yield item
        self.reasons = []
        if (index := self._pass(end, offered)) in self.switches:
            self._pass(turn, self.switches[index])
            yield self.switches[index]

    def begin(self) -> int:
        self.reasons = []
        self.depth += 1
        return self.depth - 1

    def decide(self, station: int, depth: int, value: Any) -> Any:
        self.depth, held = depth, bool(value)
        if self.is_noting:
            variables = self._read_test(sys._getframe(1)) if self.count == self.focus else {}
            self.reasons = [Tested(self.stations[station], held, variables), *self.reasons]
        return not held if self._pass(station, held) in self.switches else value

    def _pass(self, station: int, value: Any = None) -> int:
        """Return the index of this checkpoint, or -1 inside a test."""
        self.steps += 1
        if self.steps > self.most or self.count > MOST_CHECKPOINTS:
            raise OutOfSteps
        if self.depth:
            return -1
        if self.is_noting:
            self._note(self.stations[station], value, self._own_frame(sys._getframe(2)))
        self.count += 1
        return self.count - 1

    def _own_frame(self, frame: FrameType | None) -> FrameType | None:
        """Return the nearest frame that is a call of theirs, and so no comprehension's."""
        while frame and frame not in self.calls:
            frame = frame.f_back
        return frame

    def _begin_call(self, station: Station, frame: FrameType) -> None:
        self.reader.follow(frame.f_code, frame.f_globals)
        call = Activation(station, self.times_called[station] - 1, None, {}, {})
        if above := self._own_frame(frame.f_back):
            caller = self.calls[above]
            call.called_at, call.cells = caller.latest, dict(caller.cells)
            if caller.station is not station:
                call.outer = self.reader.read(above, {}, caller.cells)
        self.calls[frame] = call

    def _note(self, station: Station, value: Any, frame: FrameType | None) -> None:
        if frame is None:  # a generator expression, run after the function has returned
            raise OutOfSteps
        call = self.calls[frame]
        before = call.latest or call.called_at
        if not call.latest or call.latest.station.line != station.line:
            call.visits[station.line] += 1
        variables = before.variables if before else {}
        if self.count >= self.notes_from:
            variables = self.reader.read(frame, variables, call.cells)
        turn, visit = call.turns.get(station.loop), call.visits[station.line]
        reasons = self.reasons if station.kind == "test" else []
        call.latest = Checkpoint(
            self.count, station, value, call, before, turn, visit, variables, reasons
        )
        self.checkpoints.append(call.latest)
        if station.kind == "turn":
            call.turns[station] = call.latest
        elif station.kind == "call":
            call.entry = variables

    def _read_test(self, frame: FrameType) -> Variables:
        self.reader.follow(frame.f_code, frame.f_globals)
        return self.reader.read(frame, {}, {})
