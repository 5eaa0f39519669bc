"""Run a student's function, unmodified, under the trace hook."""

import copy
import functools
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from types import FrameType, GeneratorType, TracebackType
from typing import Any

from backtrail.core.live_objects import live_args
from backtrail.core.values import Args
from backtrail.running.calling import home_of
from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.reachable import forget_cached_results
from backtrail.running.silence import take_printed
from backtrail.running.trace_hook import OutOfSteps, call_hooked
from backtrail.running.witness import RAISED, witnessed
from backtrail.tracing.function_source import COMPREHENSIONS, Function, is_library
from backtrail.tracing.run import Call, Ending, Event, EventKind, Run
from backtrail.tracing.sentences import why_it_stopped
from backtrail.tracing.tree_nodes import Route, mark_nodes
from backtrail.tracing.variables import Cells, VariableReader, Variables


@dataclass(frozen=True)
class TraceLimits:
    """Counts, so that a run is cut at the same place every time. The clock is the last resort."""

    events: int = 250_000  # after these, or this many copied items, calls are only counted
    copied_items: int = 3_000_000
    helper_calls: int = 50  # later calls of a function that does not recurse have no line events
    calls: int = 2_000_000
    lines: int = 3_000_000
    depth: int = 800
    seconds: float = 15  # of processor time
    silent_seconds: float = 3  # with no call and no line to count


def capture(
    fn: Callable[..., Any],
    args: Sequence[Any] = (),
    limits: TraceLimits | None = None,
    kwargs: Mapping[str, Any] | None = None,
    invoke: Callable[[Callable[..., Any], tuple[Any, ...]], object] | None = None,
) -> Run:
    """Call `fn` on a copy of `args` and report what it did, also if it fails or never ends.

    With a contract's `invoke`, the call is made as the check makes it.
    """
    tracer = _Tracer(fn, limits or TraceLimits())
    kwargs = kwargs or {}
    if invoke:
        work = functools.partial(_own_result, invoke, fn, live_args(tuple(args), home_of(fn)))
    else:
        copies = _private_copy([*args, *kwargs.values()])
        named = dict(zip(kwargs, copies[len(args) :], strict=True))
        work = functools.partial(fn, *copies[: len(args)], **named)
    forget_cached_results(fn)
    try:
        run_limited(lambda: tracer.call(work), tracer.limits.silent_seconds, tracer.progress)
    except TimeUp as time_up:
        tracer.end("waiting" if time_up.waiting else "too slow")
    return tracer.finish()


def survey(fn: Callable[..., Any], args: Sequence[Any] = ()) -> Run:
    """Like `capture`, but much cheaper: the profile and the ending, with no events."""
    return capture(fn, args, TraceLimits(events=0))


def count_nodes(fn: Callable[..., Any], *args: Any) -> int:
    """The size of the search tree of `fn(*args)`; 0 without recursion.

    A run that does not finish has no count: this raises its error, or RuntimeError.
    """
    run = survey(fn, args)
    if run.ending != "returned":
        raise run.error or RuntimeError(why_it_stopped(run))
    return sum(run.profile)


def _own_result(invoke: Callable[[Any, Args], object], fn: Any, args: Args) -> object:
    """Return the function's own result, without what the contract adds to it for the judge."""
    _, own = witnessed(invoke, fn, args)
    return None if own is RAISED else own


def _private_copy(args: Sequence[Any]) -> list[Any]:
    """Copies of the arguments. What cannot be copied, such as a generator, is passed as it is."""
    copies = []
    memo: dict[int, Any] = {}
    for arg in args:
        try:
            copies.append(copy.deepcopy(arg, memo))
        except (TypeError, RecursionError):
            copies.append(arg)
    return copies


class _Tracer:
    def __init__(self, fn: Callable[..., Any], limits: TraceLimits) -> None:
        self.limits = limits
        self.home = home_of(fn)
        self.run = Run(cut=not limits.events)
        self.reader = VariableReader()
        self.top = Route()
        self.stack = [_Active(self, self.top, None, 0)]
        self.known: dict[int, Function | None] = {}
        self.codes: list[object] = []  # kept alive, so that the ids in `known` stay theirs
        self.times_called: Counter[Function] = Counter()
        self.recursive: set[Function] = set()
        self.makers: dict[FrameType, _Active] = {}  # who returned a generator not yet finished
        self.calls = 0
        self.lines = 0
        self.deadline = time.process_time() + limits.seconds

    def progress(self) -> int | None:
        return self.calls + self.lines if time.process_time() < self.deadline else None

    def call(self, work: Callable[[], Any]) -> None:
        def drained() -> Any:
            result = work()
            is_lazy = isinstance(result, Iterator)
            return list(islice(result, self.limits.calls)) if is_lazy else result

        try:
            self.run.result = self.reader.copier.copy(call_hooked(drained, self.enter))
        except BaseException as error:
            self._locate(error)
            if isinstance(error, Exception):
                self.note_raised(error.__traceback__)
            if isinstance(error, RecursionError):
                self.end("too deep")
            elif isinstance(error, Exception | SystemExit):
                self.run.error = error
                self.end("crashed")
            elif not isinstance(error, OutOfSteps):
                raise

    def end(self, ending: Ending) -> None:
        if self.run.ending == "returned":
            self.run.ending = ending

    def stop(self, ending: Ending) -> None:
        self.end(ending)
        raise OutOfSteps

    def note_raised(self, below: TracebackType | None) -> None:
        """A call that tidies up while an error passes through seems to return. Correct that."""
        last = self.run.events[-1] if self.run.events and not self.run.cut else None
        if last and last.kind in ("return", "yield") and last.value is None:
            if any(f.f_code is last.call.function.code for f, _ in traceback.walk_tb(below)):
                last.kind = "raise"

    def _locate(self, error: BaseException) -> None:
        for frame, line in traceback.walk_tb(error.__traceback__):
            if (function := self.known.get(id(frame.f_code))) and line:
                # A call stopped on its way in is the doing of its caller's line.
                if line != frame.f_code.co_firstlineno or not self.run.ended_at:
                    self.run.ended_at = function, function.statement_of.get(line, line)

    def finish(self) -> Run:
        self.run.profile = mark_nodes(self.top)
        self.run.calls = [call for call in self.run.calls if call.events]
        for call in self.run.calls:
            # A generator's pause and its end look alike. Only the last can have been the end.
            last = call.events[-1]
            if last.kind == "yield" and last.value is None:
                last.kind = "return"
        return self.run

    def enter(self, frame: FrameType, _event: str, _arg: object) -> Any:
        try:
            function = self.known[id(frame.f_code)]
        except KeyError:
            function = self._meet(frame)
        if function is None:
            if self.makers and frame in self.makers:
                frame.f_trace_lines = False
                self.stack.append(self.makers[frame])
                return self._leave_expression
            return None
        active: Any = frame.f_trace
        if isinstance(active, _Active) and active.tracer is self:
            self.stack.append(active)
            active.record("resume", frame)
            return active
        return self._begin(function, frame)

    def _leave_expression(self, _frame: FrameType, event: str, _arg: object) -> Any:
        if event == "return":
            self.stack.pop()
        return self._leave_expression

    def _meet(self, frame: FrameType) -> Function | None:
        code = frame.f_code
        function = None
        mine = frame.f_globals is self.home or not is_library(code.co_filename)
        if mine and code.co_name not in COMPREHENSIONS:
            function = Function(code, frame.f_globals)
            self.run.functions.append(function)
            self.reader.follow(code, frame.f_globals)
            self.reader.fields |= function.fields
        self.codes.append(code)
        self.known[id(code)] = function
        return function

    def _note_recursion(self, function: Function) -> None:
        """Follow every line of a recursion, unless it only serves an outer one."""
        chain = [active.function for active in self.stack[1:]]
        if function in chain:
            first = chain.index(function)
            if function in self.recursive or self.recursive.isdisjoint(chain[:first]):
                self.recursive.update(chain[first:])

    def _begin(self, function: Function, frame: FrameType) -> "_Active":
        if self.calls >= self.limits.calls:
            self.stop("too many calls")
        if len(self.stack) > self.limits.depth:
            self.stop("too deep")
        self.calls += 1
        caller = self.makers.pop(frame, self.stack[-1]) if self.makers else self.stack[-1]
        route = caller.route.onward.get(function)
        if route is None:
            line = frame.f_back.f_lineno if frame.f_back else 0
            loops = caller.function.bodies.values() if caller.function else ()
            from_loop = any(line in body for body in loops)
            route = caller.route.onward[function] = Route(function, self.calls, from_loop)
            self._note_recursion(function)
        route.calls += 1
        if route.last_caller == caller.number:
            route.repeats = True
        route.last_caller = caller.number

        self.times_called[function] += 1
        early = self.times_called[function] <= self.limits.helper_calls
        frame.f_trace_lines = early or (not self.run.cut and function in self.recursive)
        active = _Active(self, route, function, self.calls)
        self.stack.append(active)
        if not self.run.cut:
            active.call = Call(function, caller.call, caller.line, route)
            active.variables, active.cells = caller.look_between_calls(frame), dict(caller.cells)
            self.run.calls.append(active.call)
            active.record("call", frame)
            if caller.call and active.call.events:
                caller.call.children.append(active.call)
        return active


class _Active:
    """A call in progress, and the trace function of its frame."""

    def __init__(self, tracer: _Tracer, route: Route, function: Any, number: int) -> None:
        self.tracer = tracer
        self.route = route
        self.function: Function = function
        self.number = number
        self.call: Call | None = None
        self.variables: Variables = {}
        self.cells: Cells = {}
        self.line = 0  # the line now running
        self.raising = False

    def __call__(self, frame: FrameType, event: str, arg: Any) -> "_Active":
        tracer = self.tracer
        if event == "line":
            tracer.lines += 1
            if tracer.lines > tracer.limits.lines:
                tracer.stop("too many lines")
            if not tracer.run.cut:
                self._next_line(frame)
        elif event == "return":
            if type(arg) is GeneratorType and arg.gi_frame and not self.function.is_generator:
                tracer.makers.setdefault(arg.gi_frame, self)
            if not tracer.run.cut:
                leaving: EventKind = "yield" if self.function.is_generator else "return"
                self.record("raise" if self.raising else leaving, frame, arg)
            tracer.stack.pop()
        elif event == "exception":
            self.raising = not issubclass(arg[0], StopIteration)
            if self.raising and arg[2]:
                tracer.note_raised(arg[2].tb_next)
        return self

    def _next_line(self, frame: FrameType) -> None:
        self.raising = False
        statement = self.function.statement_of.get(frame.f_lineno)
        if statement != self.line:
            if self.line:
                self.record("line", frame)
            self.line = statement or frame.f_lineno

    def look_between_calls(self, callee: FrameType) -> Variables:
        """Return the latest variables, read afresh if a recursive call on this line just ended."""
        tracer = self.tracer
        last = tracer.run.events[-1] if tracer.run.events else None
        if not (self.call and last and last.call.parent is self.call):
            return self.variables
        frame = callee.f_back if last.call.function in tracer.recursive else None
        while frame and frame.f_trace is not self:
            frame = frame.f_back
        if not frame:
            return self.variables
        now = tracer.reader.read(frame, self.variables, self.cells)
        # Some Pythons show the variables of a comprehension that is under way, over the call's own.
        inner = self.function.comprehension_names.get(self.line, ())
        now = {k: old if k in inner else now[k] for k, old in self.variables.items() if k in now}
        last.call.interval = Event(last.index, "line", self.call, self.line, self.variables, now)
        return now

    def record(self, kind: EventKind, frame: FrameType, value: object = None) -> None:
        tracer, run = self.tracer, self.tracer.run
        copier = tracer.reader.copier
        limits = tracer.limits
        if len(run.events) >= limits.events or copier.items_copied > limits.copied_items:
            run.cut = True
        if run.cut or self.call is None:
            return
        before = {} if kind == "call" else self.variables
        self.variables = tracer.reader.read(frame, self.variables, self.cells)
        line = self.line or frame.f_lineno or self.function.code.co_firstlineno
        event = Event(len(run.events), kind, self.call, line, before, self.variables)
        event.printed = take_printed()
        if value is not None:
            event.value = copier.copy(value)
        run.events.append(event)
        self.call.events.append(event)
