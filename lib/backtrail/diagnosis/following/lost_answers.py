"""An answer is missing: find the one step that, done the other way, lets the run find it."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from backtrail.core.contracts import Case, FindAll, Table
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail.core.values import comparable, has_shape, in_order
from backtrail.core.word_contracts import Completion
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.following.partial_answers import layouts_for, ways_to
from backtrail.diagnosis.following.reruns import Reruns, SwitchedRun
from backtrail.diagnosis.following.stations import called_names
from backtrail.diagnosis.following.switchboard import Checkpoint, Switches
from backtrail.diagnosis.following.wording import deciding_tests
from backtrail.diagnosis.following.writes import SAVING

MOST_EXTRA_ITEMS = 6
MOST_OF_A_KIND = 24
MOST_CHAINED = 12

BUILT = (list, tuple, dict, set, str)
"""A result of these types shows how it was found. True or 3 may come right by accident."""


class Rescue(NamedTuple):
    """A step of the plain run, and a run that finds a lost answer once that step is switched."""

    checkpoint: Checkpoint
    answer: Any
    switches: Switches  # any others are at the same place in the code, further along the way
    keeps_the_rest: bool


class Harvest(NamedTuple):
    right: dict[Hashable, Any]
    wrong: int


def is_refusal(checkpoint: Checkpoint) -> bool:
    return checkpoint.station.kind == "test" and checkpoint.value is checkpoint.station.refuses


class Rescuer:
    def __init__(self, runs: Reruns, known: Any) -> None:
        """`known` is a lost answer, or None. Steps that are far along its way are tried first."""
        self.runs, self.known = runs, known
        self.is_part = bool(lacking_items(runs.evidence))
        wanted = runs.evidence.case.expected if self.is_part else ()
        self.judged = dict.fromkeys(map(comparable, wanted), True)
        self.found = self._harvest(runs.plain.outcome)
        checkpoints = runs.plain.checkpoints
        ways = ways_to(known, checkpoints, layouts_for(known, runs.evidence.first))
        ways = [way for way in ways if way.depths(checkpoints)]
        self.ways, self.reached = ways, [max(way.depths(checkpoints)) for way in ways]
        moving = [way for way in ways if len(way.depths(checkpoints)) > 1] or ways
        depth = {each: max((w.depth(each) for w in moving), default=0) for each in checkpoints}
        self.order = sorted(checkpoints, key=lambda each: -depth[each])

    def rescues(self) -> Iterator[Rescue]:
        """Yield tests that refuse first, then loops that offer too little, then all the others."""
        refusals = list(filter(is_refusal, self.order))
        ends = [each for each in self.order if each.station.kind == "end"]
        ends = [e for e in ends if not called_names(e.station.node.iter) & self.runs.searching]
        jumps = [each for each in self.order if each.station.kind == "jump"]
        exits = [each for each in self.order if each.station.kind == "exit"]
        tests = [e for e in self.order if e.station.kind == "test" and not is_refusal(e)]
        yield from self._singles([e for e in exits if self._follows_a_save(e)])
        yield from self._singles(refusals)
        yield from self._chains(refusals)
        yield from self._singles(ends)
        yield from self._singles(jumps)
        yield from self._singles(tests)
        yield from self._chains(ends)

    def _follows_a_save(self, exit: Checkpoint) -> bool:
        is_saving = exit.before and called_names(exit.before.station.node) & SAVING
        return bool(is_saving) and self._is_deepest(exit, self.reached)

    def _singles(self, checkpoints: list[Checkpoint]) -> Iterator[Rescue]:
        for checkpoint, switch in self._options(checkpoints, MOST_OF_A_KIND):
            if rescue := self._rescue(checkpoint, self.runs.run({checkpoint.index: switch})):
                yield rescue

    def _options(self, some: Sequence[Checkpoint], most: int) -> Iterator[tuple[Checkpoint, Any]]:
        options = (
            (each, switch)
            for each in some
            for switch in (self._extras(each) if each.station.kind == "end" else [True])
        )
        for option in islice(options, most):
            if self.runs.left > 0:
                yield option

    def _extras(self, end: Checkpoint) -> list[Any]:
        """Return what a loop might have offered, and did not."""
        offered: list[Any] = end.value
        turns = (e for e in self.runs.plain.checkpoints if e.station is end.station.loop)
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

    def _rescue(self, checkpoint: Checkpoint, run: SwitchedRun) -> Rescue | None:
        now, before = self._harvest(run.outcome), self.found
        gained = [answer for key, answer in now.right.items() if key not in before.right]
        gained = [each for each in gained if isinstance(each, BUILT)]
        if not gained or now.wrong > before.wrong:
            return None
        answer = next((a for a in gained if comparable(a) == comparable(self.known)), gained[0])
        return Rescue(checkpoint, answer, run.switches, before.right.keys() <= now.right.keys())

    def _chains(self, checkpoints: list[Checkpoint]) -> Iterator[Rescue]:
        """One faulty test or loop may stand in the way at several depths."""
        deepest = [each for each in checkpoints if self._is_deepest(each, self.reached)]
        for first, switch in self._options(deepest, MOST_CHAINED):
            if rescue := self._chain(first, {first.index: switch}, self.reached):
                yield rescue

    def _is_deepest(self, checkpoint: Checkpoint, reached: list[int]) -> bool:
        pairs = zip(self.ways, reached, strict=True)
        return any(way.depth(checkpoint) == depth for way, depth in pairs)

    def _chain(self, first: Checkpoint, switches: Switches, before: list[int]) -> Rescue | None:
        run = self.runs.run(switches, notes_from=max(switches))
        if rescue := self._rescue(first, run):
            return rescue if len(switches) > 1 else None
        later = run.checkpoints[max(switches) + 1 :] if len(switches) < MOST_CHAINED else []
        reached = [max(way.depths(later), default=-2) for way in self.ways]
        further = [new if new > old else -2 for new, old in zip(reached, before, strict=True)]
        alike = [e for e in later if self._is_deepest(e, further) and _cause(e) == _cause(first)]
        best = list(map(max, reached, before))
        for each, switch in self._options(alike, MOST_CHAINED):
            if rescue := self._chain(first, switches | {each.index: switch}, best):
                return rescue
        return None


def a_right_answer(case: Case, evidence: Evidence) -> Any:
    """Return one answer that the case has stored, or None."""
    contract = evidence.task.contract
    if isinstance(contract, FindAll):
        return next(iter(case.expected[1]), None) if case.expected else None
    if isinstance(contract, Completion):
        return case.expected[1] if case.expected else None
    if isinstance(contract, Table) and contract.in_place and isinstance(case.expected, tuple):
        value, after = case.expected
        return answer_of(Outcome("returned", value, after), case.args)
    return case.expected


def lacking_items(evidence: Evidence) -> list[Any]:
    """Return what a right value holds beyond the result, if that is all the difference."""
    wanted, value = evidence.case.expected, evidence.first.value
    if not isinstance(evidence.task.contract, Table) or not isinstance(wanted, list | set):
        return []
    held = set(map(comparable, value)) if isinstance(value, list | set) else {None}
    is_part = held < set(map(comparable, wanted))
    is_of_answers = isinstance(wanted, set) or all(isinstance(each, BUILT) for each in wanted)
    lacking = (each for each in in_order(wanted) if comparable(each) not in held)
    return list(lacking) if is_part and is_of_answers else []


def answer_of(outcome: Outcome, args: Sequence[Any]) -> Any:
    """Return the result or, if that only tells of success, the argument that was filled in."""
    changed = [new for old, new in zip(args, outcome.changed or args, strict=True) if new != old]
    is_flag = outcome.value is None or isinstance(outcome.value, bool)
    return changed[0] if changed and is_flag else outcome.value


def _cause(checkpoint: Checkpoint) -> object:
    if not checkpoint.reasons:
        return checkpoint.station
    last = deciding_tests(checkpoint.reasons)[-1]
    return last.station, last.held


def _items_in(answer: Any) -> Iterator[Any]:
    items = answer.values() if isinstance(answer, dict) else answer
    for item in items if isinstance(answer, list | tuple | dict | str) else ():
        yield item
        if not isinstance(item, str):
            yield from _items_in(item)
