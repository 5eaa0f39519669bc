"""What instrumented code reports to: one run's calls and steps, and any changes made to them."""

import functools
import inspect
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from backtrail.diagnosis.wrong_values.instrumenting import CodeSite
from backtrail.running.trace_hook import OutOfSteps
from backtrail.tracing.value_copies import Copier
from backtrail.tracing.variables import VariableReader, Variables

ABSENT: Any = object()


@dataclass(eq=False, slots=True)
class WatchedStep:
    """One report. Its values are live, and may have changed since, unless it is a close-up."""

    index: int
    site: CodeSite
    call: "WatchedCall" = field(repr=False)
    at_hand: tuple[Any, ...]  # the values of `site.names`
    value: Any = None  # the test's outcome, or what is returned, put, found or chosen
    key: Any = ABSENT
    pieces: dict[Any, Any] = field(default_factory=dict)  # a test's; or each choice's rank
    holder: Any = None  # the container itself
    replaced: Any = ABSENT  # by a put
    source: "WatchedStep | None" = field(default=None, repr=False)  # the put that a lookup finds
    variables: Variables = field(default_factory=dict)  # only in a close-up

    @property
    def named(self) -> Variables:
        return dict(zip(self.site.names, self.at_hand, strict=True))


@dataclass(frozen=True)
class Meddling:
    """The steps to change.

    A test is turned round, `min` and `max` swap, a loop is not left, and a lookup finds nothing.
    """

    applies: Callable[[WatchedStep], bool] = lambda step: False
    result: Callable[[WatchedStep], Any] = lambda step: step.value  # for a return


class Watcher:
    """The record of one run."""

    def __init__(
        self, sites: list[CodeSite], left: int, meddling: Meddling, close_ups: Collection[int] = ()
    ) -> None:
        self.sites, self.left, self.meddling, self.close_ups = sites, left, meddling, close_ups
        self.steps: list[WatchedStep] = []
        self.calls: list[WatchedCall] = []
        self.frames: dict[FrameType, WatchedCall] = {}
        self.puts: dict[int, dict[Any, WatchedStep]] = {}  # by the container's id, then the key

    def tick(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise OutOfSteps

    def step(
        self, site: CodeSite, call: "WatchedCall", at_hand: Any, value: Any = None
    ) -> WatchedStep:
        self.tick()
        step = WatchedStep(len(self.steps), site, call, at_hand, value)
        self.steps.append(step)
        call.steps.append(step)
        return step

    def is_changed(self, step: WatchedStep) -> bool:
        """Finish a step, and return whether it is one to meddle with."""
        if step.index in self.close_ups:
            copy = Copier().copy
            step.at_hand, step.value = tuple(map(copy, step.at_hand)), copy(step.value)
            step.pieces = {piece: copy(value) for piece, value in step.pieces.items()}
            if step.call.frame:
                reader = VariableReader()
                reader.follow(step.call.frame.f_code, step.call.frame.f_globals)
                step.variables = reader.read(step.call.frame, {}, {})
        return self.meddling.applies(step)

    def enter(self, number: int, at_hand: Any) -> "WatchedCall":
        frame = sys._getframe(2)  # past the bench
        call = self.frames[frame] = WatchedCall(self, self.running(frame), frame)
        self.calls.append(call)
        self.is_changed(self.step(self.sites[number], call, at_hand))
        if call.parent:
            call.parent.children.append(call)
        return call

    def running(self, frame: FrameType | None) -> "WatchedCall | None":
        while frame and frame not in self.frames:
            frame = frame.f_back
        return frame and self.frames[frame]


def visible_cache(cached: Any, sites: list[CodeSite], current: Callable[[], Watcher]) -> Any:
    """Return a stand-in for a function under `functools.cache`, whose memo reports like any other.

    Each use is a call of its own, outside the run's tree. Any other function comes back as it is.
    """
    if not hasattr(cached, "cache_clear") or not inspect.isfunction(plain := cached.__wrapped__):
        return cached
    code, memo = plain.__code__, dict[Any, Any]()
    is_it = (s for s in sites if s.kind == "enter" and s.node.name == code.co_name)
    if not (entry := next(is_it, None)):
        return cached
    lookup, put = (
        CodeSite(k, entry.node, entry.node, entry.owner, [], 0) for k in ("lookup", "put")
    )

    @functools.wraps(plain)
    def remembering(*args: Any, **options: Any) -> Any:
        watcher, key = current(), (*args, *options.items())
        call = WatchedCall(watcher, watcher.running(sys._getframe()), None)
        start = watcher.step(entry, call, ())
        if start.index in watcher.close_ups:
            outer = inspect.getclosurevars(plain)
            held = {
                **outer.globals,
                **outer.nonlocals,
                **dict(zip(entry.names, args, strict=False)),
            }
            start.variables = {k: Copier().copy(v) for k, v in held.items() if not callable(v)}
        if key not in _Reporter(call, lookup, (), memo):
            _Reporter(call, put, (), memo)[key] = plain(*args, **options)
        call.end = watcher.step(entry, call, (), memo[key])
        watcher.is_changed(call.end)
        return memo[key]

    vars(remembering).update(cache_clear=memo.clear, cache_info=cached.cache_info)
    return remembering


class WatchedCall:
    """One call. Its comprehensions and lambdas report to it too, even after it has returned."""

    def __init__(
        self, watcher: Watcher, parent: "WatchedCall | None", frame: FrameType | None
    ) -> None:
        self.watcher, self.parent, self.frame = watcher, parent, frame
        self.steps: list[WatchedStep] = []
        self.children: list[WatchedCall] = []
        self.end: WatchedStep | None = None
        self.noted: dict[int, Any] = {}

    @property
    def start(self) -> WatchedStep:
        return self.steps[0]

    @property
    def name(self) -> str:
        return str(self.start.site.node.name)

    @property
    def lineage(self) -> list["WatchedCall"]:
        """Itself, its caller, and so on up."""
        calls = [self]
        while above := calls[-1].parent:
            calls.append(above)
        return calls

    @property
    def is_recursive(self) -> bool:
        """Is it below another call of its function, or just above one?"""
        others = [*self.lineage[1:], *self.children]
        return any(call.start.site is self.start.site for call in others)

    def _step(self, number: int, at_hand: Any, value: Any) -> WatchedStep:
        return self.watcher.step(self.watcher.sites[number], self, at_hand, value)

    def note(self, piece: int, value: Any) -> Any:
        # Copied at once, since the rest of the test may change it.
        self.noted[piece] = Copier().copy(value) if self.watcher.close_ups else value
        return value

    def test(self, number: int, at_hand: Any, value: Any, is_condition: bool) -> Any:
        site, noted = self.watcher.sites[number], self.noted
        pieces = {node: noted.pop(key) for key, node in site.pieces.items() if key in noted}
        if not is_condition and type(value) is not bool:
            return value
        step = self.watcher.step(site, self, at_hand, outcome := bool(value))
        step.pieces = pieces
        return outcome != self.watcher.is_changed(step)

    def returns(self, number: int, at_hand: Any, value: Any) -> Any:
        self.end = end = self._step(number, at_hand, value)
        return self.watcher.meddling.result(end) if self.watcher.is_changed(end) else value

    def stays(self, number: int, at_hand: Any) -> bool:
        return self.watcher.is_changed(self._step(number, at_hand, None))

    def makes(self, number: int, at_hand: Any, value: Any) -> Any:
        self.watcher.is_changed(self._step(number, at_hand, value))
        return value

    def use(self, number: int, at_hand: Any, holder: Any) -> Any:
        site = self.watcher.sites[number]
        if site.kind == "lookup" and id(holder) not in self.watcher.puts:
            return holder
        is_plain = isinstance(holder, list | set | dict)
        return _Reporter(self, site, at_hand, holder) if is_plain else holder

    def sorter(self, number: int, at_hand: Any, items: Any) -> Any:
        def sort(**options: Any) -> None:
            items[:] = self.chooser(number, at_hand, sorted)(items, **options)

        return sort if type(items) is list else items.sort

    def chooser(self, number: int, at_hand: Any, choose: Any) -> Any:
        if choose not in (min, max, sorted):
            return choose

        def reporting(*args: Any, key: Any = None, **options: Any) -> Any:
            items = list(args if len(args) > 1 else args[0])
            ranks = [key(item) for item in items] if key else items
            if not items:
                return choose(items, **options)

            def pick(choose: Any) -> Any:
                at = choose(range(len(items)), key=ranks.__getitem__, **options)
                return [items[each] for each in at] if choose is sorted else items[at]

            step = self._step(number, at_hand, chosen := pick(choose))
            step.key = choose.__name__
            step.pieces = dict(enumerate(zip(items, ranks, strict=True)))
            is_swapped = self.watcher.is_changed(step) and choose is not sorted
            return pick(max if choose is min else min) if is_swapped else chosen

        return reporting


class _Reporter:
    """Stands for a list, set or dictionary during one operation."""

    def __init__(self, call: WatchedCall, site: CodeSite, at_hand: Any, holder: Any) -> None:
        self.call, self.site, self.at_hand, self.holder = call, site, at_hand, holder

    def _report(self, key: Any, value: Any) -> WatchedStep:
        step = self.call.watcher.step(self.site, self.call, self.at_hand, value)
        step.key, step.holder = key, self.holder
        return step

    def _held(self, key: Any) -> Any:
        holder = self.holder
        if isinstance(holder, list):
            return holder[key] if type(key) is int and 0 <= key < len(holder) else ABSENT
        return ABSENT if key not in holder else holder[key] if isinstance(holder, dict) else key

    def _put(self, key: Any, value: Any) -> None:
        step = self._report(key, value)
        step.replaced = self._held(key)
        self.call.watcher.puts.setdefault(id(self.holder), {})[key] = step
        self.call.watcher.is_changed(step)

    def _look(self, key: Any) -> Any:
        """Return the container, without the entry if this lookup is to find nothing."""
        puts = self.call.watcher.puts.get(id(self.holder), {})
        if isinstance(key, set | slice) or (value := self._held(key)) is ABSENT or key not in puts:
            return self.holder
        step = self._report(key, value)
        step.source = source = puts[key]
        if self.call.watcher.is_changed(step):
            del puts[key]
            if isinstance(self.holder, list):
                self.holder[key] = source.replaced
            else:
                (self.holder.discard if isinstance(self.holder, set) else self.holder.pop)(key)
        return self.holder

    def __contains__(self, key: Any) -> bool:
        return key in (self.holder if isinstance(self.holder, list) else self._look(key))

    def __getitem__(self, key: Any) -> Any:
        return (self._look(key) if self.site.kind == "lookup" else self.holder)[key]

    def get(self, key: Any, *default: Any) -> Any:
        return self._look(key).get(key, *default)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(key, slice):
            self._put(key, value)
        self.holder[key] = value

    def add(self, item: Any) -> None:
        self._put(item, item)
        self.holder.add(item)

    def __getattr__(self, name: str) -> Any:
        """Return `append`, `remove` or the like."""
        method = getattr(self.holder, name)

        def reporting(item: Any) -> None:
            if self.site.kind == "put" or item in self.holder:
                self.call.watcher.is_changed(self._report(ABSENT, item))
            method(item)

        return reporting
