"""Runs of the reported input under the switchboard: as it was, or with some steps switched."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from backtrail.core.mistakes import WrongStep
from backtrail.core.outcomes import Outcome
from backtrail.diagnosis.counted_reruns import SECONDS
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.following.stations import StationWriter, called_names, searching_functions
from backtrail.diagnosis.following.switchboard import Checkpoint, Switchboard, Switches
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.running.calling import call_each
from backtrail.running.chance import with_fixed_chance
from backtrail.running.reachable import forget_cached_results

BUDGET = 60_000  # of steps, for all the runs of one function
PER_RUN = 150
PER_NOTE = 8
LONGEST_RUN = 30_000
SPARE_STEPS = 3000  # a switched run may go further than the plain one, or never end


class SwitchedRun(NamedTuple):
    outcome: Outcome
    checkpoints: list[Checkpoint]
    switches: Switches


class Reruns:
    """Each run starts from the same global variables and caches."""

    def __init__(self, evidence: Evidence, stack: ExitStack) -> None:
        self.evidence, self.left = evidence, BUDGET
        self.trace = evidence.first.run  # made now, of the code as the student wrote it
        self.searching = searching_functions(evidence.definitions)
        rewriter = StationWriter(self.searching)
        self.switchboard = Switchboard(rewriter.stations)
        self.restore = stack.enter_context(preserved(evidence.fn))
        for each in evidence.definitions:
            stack.callback(setattr, each.function, "__code__", each.function.__code__)
            each.function.__code__ = rewriter.compiled(each, self.switchboard)
        self.most_steps = LONGEST_RUN
        self.plain = self.run({}, notes_from=0)
        self.most_steps = 3 * self.switchboard.steps + SPARE_STEPS

    def run(
        self, switches: Switches, notes_from: int | None = None, focus: int | None = None
    ) -> SwitchedRun:
        """Return a run. Only with `notes_from` has it checkpoints, with variables from there on."""
        evidence, switchboard = self.evidence, self.switchboard
        self.restore()
        forget_cached_results(evidence.fn)
        switchboard.start(switches, notes_from, focus, self.most_steps)
        invoke = with_fixed_chance(evidence.task.contract.invoke)
        [outcome] = call_each(evidence.fn, [evidence.case.args], SECONDS / 2, invoke)
        self.left -= (
            PER_RUN + switchboard.steps + PER_NOTE * len(switchboard.checkpoints[notes_from:])
        )
        if outcome.ending not in ("returned", "raised") or outcome.error == "MemoryError":
            self.left = 0
        return SwitchedRun(outcome, switchboard.checkpoints, switches)

    def is_between_choices(self, checkpoint: Checkpoint) -> bool:
        """A word may be written letter by letter, in a helper or a loop that does not search."""
        if not self.searching:
            return True
        loop = checkpoint.station.loop
        if checkpoint.station.kind == "turn":
            loop = checkpoint.station
        searches = not loop or called_names(loop.node) & self.searching
        return bool(searches) and checkpoint.call.station.node.name in self.searching

    def in_focus(self, checkpoint: Checkpoint) -> Checkpoint:
        """Return the same checkpoint of the plain run, with the variables of its reasons."""
        return self.run({}, 0, checkpoint.index).checkpoints[checkpoint.index]

    def step(self, checkpoint: Checkpoint, say: str, branch: tuple[str, ...] = ()) -> WrongStep:
        station = checkpoint.station
        return WrongStep(
            say, station.definition.place(station.line), self._event(checkpoint), branch
        )

    def _event(self, checkpoint: Checkpoint) -> int | None:
        """Return the index of the same step in the trace, if that goes so far."""
        active, line = checkpoint.call, checkpoint.station.line
        node, file = active.station.node, active.station.definition.function.__code__.co_filename
        calls = [
            call
            for call in self.trace.calls
            if (call.function.name, call.function.code.co_filename) == (node.name, file)
            and call.function.span[-1:] == range(node.end_lineno, node.end_lineno + 1)
        ]
        for call in calls[active.ordinal : active.ordinal + 1]:
            events = [e for e in call.events if e.line == line and e.kind in ("line", "return")]
            if len(events) >= checkpoint.visit:
                return events[checkpoint.visit - 1].index
        return None


@contextmanager
def reruns_of(evidence: Evidence) -> Iterator[Reruns | None]:
    """Give None unless the watched code does just what the student's did."""
    with ExitStack() as stack:
        can_watch = evidence.definitions and not evidence.reaches_out
        runs = Reruns(evidence, stack) if can_watch else None
        yield runs if runs and runs.plain.outcome[:3] == evidence.first.outcome[:3] else None
