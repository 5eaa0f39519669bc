"""Find the variable in which one answer is built up, and read how far along it is."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from backtrail.core.contracts import FindAll
from backtrail.core.values import comparable, in_order
from backtrail.diagnosis.evidence import Trial
from backtrail.diagnosis.went_wrong.watching.reruns import WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep

Layout = Literal["items", "cells", "bag"]
"""Choices stand one at each position or key; or one in each cell of each row; or in any order."""
Choices = dict[tuple[Hashable, Hashable], Any]
"""From a position and what stands there, in a form that compares well, to the item itself."""

LAYOUTS: tuple[Layout, ...] = ("items", "cells", "bag")
_BLANKS = {None, "0", "-1", "False", "", " ", ".", "_", "-", "?"}


def _alike(item: Any) -> Hashable:
    return str(item) if isinstance(item, int) else comparable(item)  # 1 may stand for "1"


def _entries(value: Any) -> list[tuple[Any, Any]] | None:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list | tuple | str) else None


def choices_in(value: Any, layout: Layout) -> Choices | None:
    """Return None for a value that has not this layout."""
    if layout == "bag":
        if not isinstance(value, list | tuple | set | frozenset):
            return None
        seen: Counter[Hashable] = Counter()
        return {(seen.update([_alike(x)]) or seen[_alike(x)], _alike(x)): x for x in value}
    entries = _entries(value)
    if entries is not None and layout == "cells":
        if isinstance(value, str) or not all(isinstance(r, list | tuple | str) for _, r in entries):
            return None
        entries = [((r, c), item) for r, row in entries for c, item in enumerate(row)]
    return None if entries is None else {(at, _alike(item)): item for at, item in entries}


def is_spelling(value: Any, answer: Any) -> bool:
    """Is it the answer, if perhaps as another kind of sequence?"""
    made, wanted = choices_in(value, "items"), choices_in(answer, "items")
    if made is None or wanted is None:
        return comparable(value) == comparable(answer)
    return made.keys() == wanted.keys()


def is_blank(alike: Hashable) -> bool:
    return alike in _BLANKS


class Stage(NamedTuple):
    """What the variable holds at one checkpoint."""

    checkpoint: WatchedStep
    value: Any
    made: Choices
    is_on_way: bool
    is_being_made: bool = False  # by that very step, so that no variable holds it yet


class Way:
    """The way to one answer, as one variable would go it."""

    def __init__(self, name: str, layout: Layout, goal: Choices, start: Any) -> None:
        first = choices_in(start, layout) or {}
        self.name, self.layout, self.goal = name, layout, goal
        # A variable that has its full size from the start holds blanks for the choices to come.
        self.is_preset = (
            0 < len(first) == len(goal) and layout != "bag" and not isinstance(start, str)
        )
        self.blanks = {key for key in first.keys() - goal if self.is_preset and key[1] in _BLANKS}
        # Where a blank could also be a choice, as 0 may, nothing can be said of what comes next.
        self.is_plain = not (self.is_preset and any(k[1] in _BLANKS for k in first.keys() & goal))
        self._readings: dict[int, tuple[Any, Choices | None, int]] = {}

    def _read(self, checkpoint: WatchedStep) -> tuple[Any, Choices | None, int]:
        value = checkpoint.variables.get(self.name, checkpoint.call.outer.get(self.name))
        if id(value) not in self._readings:  # a copy is shared for as long as nothing changes
            found = choices_in(value, self.layout)
            made = found and {key: item for key, item in found.items() if key not in self.blanks}
            is_on_way = made is not None and made.keys() <= self.goal.keys()
            self._readings[id(value)] = value, made, len(made or ()) if is_on_way else -1
        return self._readings[id(value)]

    def stage(self, checkpoint: WatchedStep) -> Stage | None:
        value, made, depth = self._read(checkpoint)
        return None if made is None else Stage(checkpoint, value, made, depth >= 0)

    def stages(self, checkpoints: Sequence[WatchedStep]) -> Iterator[Stage]:
        return filter(None, map(self.stage, checkpoints))

    def depth(self, checkpoint: WatchedStep) -> int:
        """Return how many of the answer's choices are made, or -1 off the way."""
        return self._read(checkpoint)[2]

    def depths(self, checkpoints: Sequence[WatchedStep]) -> set[int]:
        different = {id(each.variables): each for each in checkpoints}.values()
        return set(map(self.depth, different)) - {-1}

    def first_whole(self, checkpoints: Sequence[WatchedStep]) -> WatchedStep | None:
        return next((each for each in checkpoints if self.depth(each) == len(self.goal)), None)


def layouts_for(answer: Any, trial: Trial) -> Sequence[Layout]:
    """Return the layouts that suit an answer: first a bag, if it is as good in another order."""
    if not isinstance(answer, list | tuple):
        return ["bag"] if isinstance(answer, set) else ["items", "cells"]
    others = answer[::-1], [*answer[1:], *answer[:1]]
    if isinstance(contract := trial.contract, FindAll):
        is_free = all(contract.same(each) == contract.same(answer) for each in others)
    else:
        is_free = all(map(trial.is_answer, others))
    return ["bag", "items"] if is_free and len(answer) > 1 else ["items", "cells"]


def ways_to(
    answer: Any, checkpoints: Sequence[WatchedStep], layouts: Sequence[Layout] = LAYOUTS
) -> list[Way]:
    """Return a way for each variable that changes, and each layout that it and the answer fit."""
    first: dict[str, Any] = {}
    for variables in {id(each.variables): each.variables for each in checkpoints}.values():
        first = variables | first
    return [
        Way(name, layout, goal, value)
        for layout in layouts
        if (goal := choices_in(answer, layout)) is not None
        for name, value in first.items()
        if choices_in(value, layout) is not None
    ]


def way_taken(answer: Any, run: WatchedRun, after: int = 0) -> Way | None:
    """Return the way of the variable that grows into the answer.

    Best is to get there only `after` that checkpoint; then in order, in most stages, and soonest.
    """
    scored, checkpoints, result = [], run.checkpoints, run.outcome.value
    is_sorted = (
        "sorted" in called_names(run.calls[0].start.site.node)
        and isinstance(answer, list)
        and answer == in_order(answer)
    )
    for way in ways_to(answer, checkpoints):
        last = next(way.stages(checkpoints[::-1]))
        is_result_list = last.value == result != answer  # ["1"] only looks like the answer "1"
        # A set of what is used holds the items of every ordering.
        is_tally = isinstance(last.value, set) and isinstance(answer, list) and not is_sorted
        if not (is_result_list or is_tally) and (whole := way.first_whole(checkpoints)):
            stages = len(way.depths([each for each in checkpoints if each.index < whole.index]))
            if stages or not way.is_plain:
                is_later, is_ordered = stages > 0 and whole.index > after, way.layout != "bag"
                scored.append(((is_later, is_ordered, stages, -whole.index), way))
    return max(scored, key=lambda each: each[0])[1] if scored else None
