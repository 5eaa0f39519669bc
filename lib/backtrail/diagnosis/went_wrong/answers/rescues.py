"""An answer is missing: find the one step that, done the other way, lets the run find it."""

import ast
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from backtrail.core.contracts import FindAll
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail.core.values import comparable, has_shape
from backtrail.diagnosis.went_wrong.answers.named_answers import (
    BUILT,
    answer_of,
    lacking_items,
    parts_of,
)
from backtrail.diagnosis.went_wrong.answers.partial_answers import layouts_for, ways_to
from backtrail.diagnosis.went_wrong.answers.provenance import SAVING
from backtrail.diagnosis.went_wrong.deciding_tests import behind, deciders
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep, at_each

MOST_EXTRA_ITEMS = 6
MOST_OF_A_KIND = 24
MOST_CHAINED = 12


class Rescue(NamedTuple):
    """A step of the plain run, and a run that finds a lost answer once that step is switched."""

    checkpoint: WatchedStep
    answer: Any
    switches: dict[int, Any]  # any others are at the same place in the code, further along the way
    keeps_the_rest: bool


class Harvest(NamedTuple):
    right: dict[Hashable, Any]
    wrong: int


class Rescuer:
    def __init__(self, runs: Reruns, known: Any) -> None:
        """`known` is a lost answer, or None. Steps that are far along its way are tried first."""
        self.runs, self.known = runs, known
        self.is_part = bool(lacking_items(runs.evidence))
        wanted = runs.evidence.case.expected if self.is_part else ()
        self.judged = dict.fromkeys(map(comparable, wanted), True)
        self.found = self._harvest(runs.noted.outcome)
        checkpoints = runs.noted.checkpoints
        ways = ways_to(known, checkpoints, layouts_for(known, runs.evidence.first))
        ways = [way for way in ways if way.depths(checkpoints)]
        self.ways, self.reached = ways, [max(way.depths(checkpoints)) for way in ways]
        moving = [way for way in ways if len(way.depths(checkpoints)) > 1] or ways
        depth = {each: max((w.depth(each) for w in moving), default=0) for each in checkpoints}
        self.order = sorted(checkpoints, key=lambda each: -depth[each])

    def rescues(self) -> Iterator[Rescue]:
        """Yield tests that refuse first, then loops that offer too little, then all the others."""
        refusals = [each for each in self.order if each.is_refusal]
        ends = [each for each in self.order if each.site.kind == "end"]
        ends = list(filter(self._may_offer_more, ends))
        jumps = [each for each in self.order if each.site.kind == "leave"]
        exits = [each for each in self.order if each.site.kind == "exit"]
        tests = [e for e in self.order if e.site.kind == "test" and not e.is_refusal]
        yield from self._singles([e for e in exits if self._follows_a_save(e)])
        yield from self._singles(refusals)
        yield from self._chains(refusals)
        yield from self._singles(ends)
        yield from self._singles(jumps)
        yield from self._singles(tests)
        yield from self._chains(ends)

    def _may_offer_more(self, end: WatchedStep) -> bool:
        """A loop over the results of a search may not, nor one over a part of the input."""
        items = end.site.node.iter
        is_stored = isinstance(items, ast.Name | ast.Subscript) and ":" not in ast.unparse(items)
        given = (
            part for part in parts_of(self.runs.evidence.case.args) if type(part) in (list, tuple)
        )
        is_input = is_stored and end.value in map(list, given)
        offers = [each.value for each in self.runs.noted.checkpoints if each.site is end.site]
        if (
            isinstance(items, ast.Subscript)
            and offers[1:]
            and offers.count(end.value) == len(offers)
        ):
            is_input = False  # always the same part, which may be the wrong one
        return not is_input and not called_names(items) & self.runs.searching

    def _follows_a_save(self, exit: WatchedStep) -> bool:
        is_saving = exit.before and called_names(exit.before.site.node) & SAVING
        return bool(is_saving) and self._is_deepest(exit, self.reached)

    def _singles(self, checkpoints: list[WatchedStep]) -> Iterator[Rescue]:
        for checkpoint, switch in self._options(checkpoints, MOST_OF_A_KIND):
            switches = {checkpoint.index: switch}
            run = self.runs.rerun(self.runs.first, at_each(switches))
            if rescue := self._rescue(checkpoint, run, switches):
                yield rescue

    def _options(self, some: Sequence[WatchedStep], most: int) -> Iterator[tuple[WatchedStep, Any]]:
        options = (
            (each, switch)
            for each in some
            for switch in (self._extras(each) if each.site.kind == "end" else [True])
        )
        for option in islice(options, most):
            if self.runs.left > 0:
                yield option

    def _extras(self, end: WatchedStep) -> list[Any]:
        """Return what a loop might have offered, and did not."""
        offered: list[Any] = end.value
        turns = (e for e in self.runs.noted.checkpoints if e.site is end.site.loop)
        elsewhere = [turn.value for turn in turns]
        items = list(_items_in(self.known))
        if all(type(item) is int for item in offered + elsewhere):
            near = [max(offered) + 1, min(offered) - 1] if offered else [0, 1]
            items = [item for item in near if item >= 0] + items
        if has_shape(self.known, [(int, int)]):  # a route, whose moves the loop may list
            items = [(c - a, d - b) for (a, b), (c, d) in pairwise(self.known)] + items
        kinds = set(map(type, offered or elsewhere)) or {int, str, tuple}
        fitting = [item for item in items + elsewhere if type(item) in kinds]
        new = {comparable(item): item for item in fitting if item not in offered}
        return list(new.values())[:MOST_EXTRA_ITEMS]

    def _harvest(self, outcome: Outcome) -> Harvest:
        """Return the right answers that a call gave, and the number of others."""
        evidence, value = self.runs.evidence, outcome.value
        contract = evidence.first.contract
        if outcome.ending != "returned":
            return Harvest({}, 0)
        if not isinstance(contract, FindAll) and not self.is_part:
            if outcome[:3] == evidence.first.outcome[:3]:
                return Harvest({}, 0)
            is_right = not verdict_on(evidence.task, evidence.case, outcome)
            return Harvest({None: answer_of(outcome, evidence.case.args)} if is_right else {}, 0)
        items = list(value) if isinstance(value, list | tuple | set) else []
        same = contract.same if isinstance(contract, FindAll) else comparable
        right = {same(item): item for item in items if self._is_answer(item)}
        return Harvest(right, len(items) - len(right))

    def _is_answer(self, item: Any) -> bool:
        if (key := comparable(item)) not in self.judged:
            self.judged[key] = self.runs.evidence.first.is_answer(item)
        return self.judged[key]

    def _rescue(
        self, checkpoint: WatchedStep, run: WatchedRun, switches: dict[int, Any]
    ) -> Rescue | None:
        now, before = self._harvest(run.outcome), self.found
        gained = [answer for key, answer in now.right.items() if key not in before.right]
        gained = [each for each in gained if isinstance(each, BUILT)]
        if not gained or now.wrong > before.wrong:
            return None
        answer = next((a for a in gained if comparable(a) == comparable(self.known)), gained[0])
        return Rescue(checkpoint, answer, switches, before.right.keys() <= now.right.keys())

    def _chains(self, checkpoints: list[WatchedStep]) -> Iterator[Rescue]:
        """One faulty test or loop may stand in the way at several depths."""
        deepest = [each for each in checkpoints if self._is_deepest(each, self.reached)]
        for first, switch in self._options(deepest, MOST_CHAINED):
            if rescue := self._chain(first, {first.index: switch}, self.reached):
                yield rescue

    def _is_deepest(self, checkpoint: WatchedStep, reached: list[int]) -> bool:
        pairs = zip(self.ways, reached, strict=True)
        return any(way.depth(checkpoint) == depth for way, depth in pairs)

    def _chain(
        self, first: WatchedStep, switches: dict[int, Any], before: list[int]
    ) -> Rescue | None:
        run = self.runs.rerun(self.runs.first, at_each(switches), notes_from=max(switches))
        if rescue := self._rescue(first, run, switches):
            return rescue if len(switches) > 1 else None
        later = run.after(max(switches)) if len(switches) < MOST_CHAINED else []
        reached = [max(way.depths(later), default=-2) for way in self.ways]
        further = [new if new > old else -2 for new, old in zip(reached, before, strict=True)]
        alike = [e for e in later if self._is_deepest(e, further) and _cause(e) == _cause(first)]
        best = list(map(max, reached, before))
        for each, switch in self._options(alike, MOST_CHAINED):
            if rescue := self._chain(first, switches | {each.index: switch}, best):
                return rescue
        return None


def _cause(step: WatchedStep) -> object:
    return deciders(behind(step)) if step.site.kind == "test" else step.site


def _items_in(answer: Any) -> Iterator[Any]:
    items = answer.values() if isinstance(answer, dict) else answer
    for item in items if isinstance(answer, list | tuple | dict | str) else ():
        yield item
        if not isinstance(item, str):
            yield from _items_in(item)
