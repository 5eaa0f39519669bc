"""What instrumented code reports to: it writes the steps down, and switches those asked for."""

from collections.abc import Collection, Iterable, Iterator
from types import FrameType
from typing import Any

from backtrail.diagnosis.went_wrong.watching.containers import StandIn
from backtrail.diagnosis.went_wrong.watching.sites import CodeSite
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep
from backtrail.running.trace_hook import OutOfSteps
from backtrail.tracing.value_copies import Copier, same
from backtrail.tracing.variables import Cells, VariableReader, Variables

PER_NOTE = 4  # what reading the variables costs, in steps
_CHECKPOINTS = frozenset({"enter", "statement", "leave", "exit", "test", "turn", "end"})


class Watcher:
    """The record of one run.

    Its checkpoints are the steps of the search itself: not those inside a test, or a helper that a
    test calls. From `notes_from` on, they and what is put or returned are noted, with copies.
    """

    def __init__(
        self,
        sites: list[CodeSite],
        left: int,
        switch: Switch,
        close_ups: Collection[int] = (),
        notes_from: int | None = None,
    ) -> None:
        self.sites, self.left, self.switch = sites, left, switch
        self.close_ups, self.notes_from = close_ups, notes_from
        self.steps: list[WatchedStep] = []
        self.checkpoints: list[WatchedStep] = []
        self.calls: list[WatchedCall] = []
        self.frames: dict[FrameType, WatchedCall] = {}
        self.puts: dict[int, dict[Any, WatchedStep]] = {}  # by the container's id, then the key
        self.reader, self.notes = VariableReader(), 0

    def step(
        self, site: CodeSite, call: "WatchedCall", at_hand: Any, value: Any = None
    ) -> WatchedStep:
        self.left -= 1
        if self.left < 0:
            raise OutOfSteps
        index, turn = len(self.steps), call.turns.get(site.loop)
        step = WatchedStep(index, site, call, at_hand, value, call.latest, turn)
        self.steps.append(step)
        call.steps.append(step)
        if not (site.is_inner or call.is_inner) and call.frame:
            if self.notes_from is not None and index >= self.notes_from and site.kind != "lookup":
                self._note(step, call.frame)
            if site.kind in _CHECKPOINTS and not site.searches:
                call.latest = step
                self.checkpoints.append(step)
        return step

    def _note(self, step: WatchedStep, frame: FrameType) -> None:
        call, site, copy = step.call, step.site, self.reader.copier.copy
        known = step.before.variables if step.before else {}
        if site.is_inline:  # Pythons differ on which frame has its variables
            loops = list(step.named.items())[len(site.names) - site.loops :]
            new = {k: copy(v) for k, v in loops if k not in known or not same(known[k], v)}
            step.variables = known | new if new else known
        elif site.kind in _CHECKPOINTS:
            step.variables = self.reader.read(frame, known, call.cells)
            self.notes += PER_NOTE
        else:
            step.variables = known
        step.value = copy(step.value)

    def is_switched(self, step: WatchedStep) -> bool:
        """Finish a step, and return whether it is one to switch."""
        if step.index in self.close_ups:
            copy = Copier().copy
            step.at_hand, step.value = tuple(map(copy, step.at_hand)), copy(step.value)
            step.pieces = {piece: copy(value) for piece, value in step.pieces.items()}
            if frame := step.call.frame:
                reader = VariableReader()
                reader.follow(frame.f_code, frame.f_globals)
                step.variables = reader.read(frame, {}, {})
        return self.switch.applies(step)

    def enter(self, number: int, at_hand: Any, frame: FrameType) -> "WatchedCall":
        parent, site = self.running(frame), self.sites[number]
        call = self.frames[frame] = WatchedCall(self, parent, frame)
        self.calls.append(call)
        if self.notes_from is not None and not call.is_inner:
            self.reader.follow(frame.f_code, frame.f_globals)
            if parent and parent.frame:
                call.cells = dict(parent.cells)
                if parent.start.site is not site:
                    call.outer = self.reader.read(parent.frame, {}, parent.cells)
        self.is_switched(self.step(site, call, at_hand))
        if parent:
            parent.children.append(call)
        return call

    def running(self, frame: FrameType | None) -> "WatchedCall | None":
        while frame and frame not in self.frames:
            frame = frame.f_back
        return frame and self.frames[frame]


class WatchedCall:
    """One call. Its comprehensions and lambdas report to it too, even after it has returned."""

    def __init__(
        self, watcher: Watcher, parent: "WatchedCall | None", frame: FrameType | None
    ) -> None:
        self.watcher, self.parent, self.frame = watcher, parent, frame
        self.steps: list[WatchedStep] = []
        self.children: list[WatchedCall] = []
        self.end: WatchedStep | None = None
        self.latest: WatchedStep | None = parent.latest if parent else None
        self.turns: dict[CodeSite | None, WatchedStep] = {}  # each loop's latest
        self.is_testing = False
        self.is_inner: bool = bool(parent and (parent.is_inner or parent.is_testing))
        self.outer: Variables = {}  # what the caller could see, if that is another function
        self.cells: Cells = {}
        self.noted: dict[int, Any] = {}

    def __call__(self) -> None:
        """What is callable, and the kit's, is never read as one of the student's variables."""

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

    def begin_test(self) -> "WatchedCall":
        self.is_testing = True
        return self

    def test(self, number: int, at_hand: Any, value: Any, is_condition: bool) -> Any:
        site, noted = self.watcher.sites[number], self.noted
        self.is_testing = self.is_testing and site.is_inner
        pieces = {node: noted.pop(key) for key, node in site.pieces.items() if key in noted}
        if not is_condition and type(value) is not bool:
            return value
        step = self.watcher.step(site, self, at_hand, outcome := bool(value))
        step.pieces = pieces
        return not outcome if self.watcher.is_switched(step) else value

    def reach(self, number: int, at_hand: Any) -> bool:
        """Return whether to carry on, instead of making this jump."""
        self.is_testing = False  # a test may have raised an error
        return self.watcher.is_switched(self._step(number, at_hand, None))

    def loop(self, turn: int, end: int, items: Iterable[Any]) -> Iterator[Any]:
        watcher, site, offered = self.watcher, self.watcher.sites[turn], []
        for item in items:
            self.turns[site] = step = watcher.step(site, self, (), item)
            offered.append(step.value)
            yield item
        if watcher.is_switched(step := self._step(end, (), offered)):
            self.turns[site] = watcher.step(site, self, (), item := watcher.switch.result(step))
            yield item

    def returns(self, number: int, at_hand: Any, value: Any) -> Any:
        self.end = end = self._step(number, at_hand, value)
        return self.watcher.switch.result(end) if self.watcher.is_switched(end) else value

    def makes(self, number: int, at_hand: Any, value: Any) -> Any:
        self.watcher.is_switched(self._step(number, at_hand, value))
        return value

    def use(self, number: int, at_hand: Any, holder: Any) -> Any:
        site = self.watcher.sites[number]
        if site.kind == "lookup" and id(holder) not in self.watcher.puts:
            return holder
        is_plain = isinstance(holder, list | set | dict)
        return StandIn(self, site, at_hand, holder) if is_plain else holder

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
            is_swapped = self.watcher.is_switched(step) and choose is not sorted
            return pick(max if choose is min else min) if is_swapped else chosen

        return reporting
