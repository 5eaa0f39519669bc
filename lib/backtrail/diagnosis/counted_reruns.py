"""Run a function again, for a counted number of steps, so that every run ends at the same place."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any

from backtrail.core.contracts import Case
from backtrail.core.outcomes import Function, Outcome, Place
from backtrail.core.tasks import Task
from backtrail.core.values import Args, plain
from backtrail.running.calling import call_each, home_of, place_in
from backtrail.running.chance import with_fixed_chance
from backtrail.running.trace_hook import OutOfSteps, StepCounter, call_hooked

STEPS = 150_000  # lines, calls and returns
STEPS_PER_CASE = 300  # for copying and judging
SECONDS = 1.0  # the backstop for work inside one line


class Probe:
    """Watches the calls of an experiment, and may interfere with them."""

    def begin(self, args: Args) -> None:
        """A call is about to be made with these very objects."""

    def wrap(self, fn: Function) -> Function:
        """What to call in place of the student's function."""
        return fn

    def see(self, frame: FrameType, event: str, arg: Any) -> None:
        """The student's code is at a call, a line or a return."""

    def end(self, value: object) -> None:
        """The call has returned this very object."""


def counted(
    task: Task, counter: StepCounter, probe: Probe | None = None
) -> Callable[[Function, Args], object]:
    """Return a way to make the contract's call, with its steps counted and its luck fixed."""

    def invoke(fn: Function, args: Args) -> object:
        def work() -> object:
            value = task.contract.invoke(probe.wrap(fn) if probe else fn, args)
            is_lazy = hasattr(value, "__next__")
            return plain(value, getattr(args, "census", None)) if is_lazy else value

        if probe:
            probe.begin(args)
        value = call_hooked(work, counter.hook)
        if probe:
            probe.end(value)
        return value

    return with_fixed_chance(invoke)


def attempt(
    fn: Function, task: Task, cases: Sequence[Case], probe: Probe | None = None, steps: int = STEPS
) -> list[Outcome]:
    """Return the outcomes of as many of the cases as there are steps for."""
    counter = StepCounter(steps, home_of(fn), probe.see if probe else None)
    outcomes: list[Outcome] = []

    def keep(outcome: Outcome) -> None:
        if counter.left < 0 or outcome.ending in ("too slow", "waiting"):
            raise OutOfSteps
        counter.left -= STEPS_PER_CASE
        outcomes.append(outcome)

    with suppress(OutOfSteps):
        call_each(fn, [case.args for case in cases], SECONDS, counted(task, counter, probe), keep)
    return outcomes


class Spoiler(Probe):
    """Finds the line after which `spoilt` last became true."""

    def __init__(self, fn: Function, spoilt: Callable[[Args], bool]) -> None:
        self.fn, self.spoilt = fn, spoilt
        self.place: Place | None = None

    def begin(self, args: Args) -> None:
        self.args, self.was_spoilt = args, False
        self.running: list[tuple[FrameType, int]] = []

    def see(self, frame: FrameType, event: str, arg: Any) -> None:
        now = self.spoilt(self.args)
        if now and not self.was_spoilt:
            self.place = place_in(self.fn, self.running)
        self.was_spoilt = now
        running = frame.f_back if event == "return" else frame
        self.running = [(running, running.f_lineno)] if running else []
