"""What a recursive call should have returned, in the way that the student's code keeps score.

The kit has no solver, so it asks the cases: a call may be on a position that `Case.positions`
gives, or on the input of another case.
"""

from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import Any, NamedTuple

from backtrail.core.contracts import Case, Table
from backtrail.core.values import comparable
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.steps import Switch, WatchedStep
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall

LEAST_AGREEMENT = 0.7  # not all, since a search with bounds may rightly return one of those
CALIBRATING_RUNS = 8
Route = tuple[tuple[str, Hashable], ...]  # each position from the first call down, and its spelling


class Scoring(NamedTuple):
    """How the student's code writes down what a position is worth."""

    slot: int | None  # where the score stands in a pair
    alternates: bool  # is it negated at each level, as in negamax?
    sign: int
    by_sign: bool  # may a win be any positive number?

    def score_in(self, result: Any) -> Any:
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        score = result if self.slot is None else result[self.slot] if is_pair else None
        return score if isinstance(score, int | float) else None

    def score_for(self, worth: Any, route: Route) -> Any:
        sign = self.sign * (-1) ** (self.alternates * len(route))
        return worth == (sign > 0) if isinstance(worth, bool) else worth * sign


class Oracle:
    """Tells, for the calls of one case's runs, what each should have returned."""

    def __init__(self, runs: Reruns, case: Case, inputs: dict[Hashable, Any]) -> None:
        self.runs, self.case = runs, case
        self.known = inputs | {comparable(k): entry for k, entry in (case.positions or {}).items()}
        self.routes: dict[WatchedCall, Route] = {}
        self.scoring = Scoring(None, False, 1, False)

    def see(self, step: WatchedStep) -> bool:
        """Note the position of a call as it begins, since a shared board will change."""
        call = step.call
        if step.site.kind == "enter" and call.frame and call.name in self.runs.recursive:
            above = next((self.routes[c] for c in call.lineage if c in self.routes), ())
            for spelling, key in _spellings(step, is_own=step.site is self.runs.sites[0]):
                if key in self.known and (spelling, key) not in above:
                    if spelling == above[0][0] if above else self._may_begin(call, spelling, key):
                        self.routes[call] = (*above, (spelling, key))
                        break
        return False

    def _may_begin(self, call: WatchedCall, spelling: str, key: Hashable) -> bool:
        """Indices may count from either end, so they must begin at the whole input."""
        whole = next(iter((self.case.positions or {}).values()), None)
        is_first = all(each.name not in self.runs.recursive for each in call.lineage[1:])
        return spelling != "indices" or (is_first and self.known[key] == whole)

    def truth(self, call: WatchedCall) -> Any:
        return self.known[self.routes[call][-1][1]]

    def watch(self) -> WatchedRun:
        return self.runs.run(self.case, Switch(self.see), steps=6000)

    def wanted(self, call: WatchedCall) -> Any:
        return self.scoring.score_for(self.truth(call)[0], self.routes[call])

    def is_right(self, call: WatchedCall) -> bool:
        score = self.score(call)
        if score is not None and self.scoring.by_sign:
            score = (score > 0) - (score < 0)
        return bool(score == self.wanted(call))

    def is_bound(self, call: WatchedCall) -> bool:
        """Is its result a true bound, outside a window that two of its arguments give?"""
        score, wanted = self.score(call), self.wanted(call)
        numbers = [value for value in call.start.at_hand if type(value) in (int, float)]
        if score is None or isinstance(wanted, bool) or len(numbers) < 2:
            return False
        if self.routes[call][-1][0] in ("indices", "arguments"):
            return False  # those numbers are the position
        low, high = numbers[-2:]
        return bool(wanted < score <= low or high <= score < wanted)

    def score(self, call: WatchedCall) -> Any:
        return self.scoring.score_in(call.end and call.end.value)

    def telling(self, run: WatchedRun) -> list[WatchedCall]:
        """Return the calls that tell how it scores. A draw has no sign."""
        known = [call for call in run.calls if call in self.routes]
        if not self.scoring.by_sign:
            return known
        return [call for call in known if self.wanted(call) and self.score(call) != 0]

    def agreement(self, run: WatchedRun, scoring: Scoring) -> list[bool]:
        """Adopt a way of scoring, and return whether it fits each call of a run.

        A win may be scored for whoever moves first in that game, so its sign is fitted by run.
        """
        fits = {}
        for sign in (scoring.sign, -scoring.sign)[: 1 + scoring.by_sign]:
            self.scoring = scoring._replace(sign=sign)
            fits[self.scoring] = [self.is_right(c) for c in self.telling(run)]
        self.scoring = max(fits, key=lambda each: sum(fits[each]))
        return fits[self.scoring]

    def passes_trusting(self, route: Route, depth: int) -> bool:
        """Does the case pass if the calls off this route, down to that depth, are put right?"""

        def applies(step: WatchedStep) -> bool:
            own = self.routes.get(step.call) if not self.see(step) else None
            is_beside = own and own[:-1] == route[: len(own) - 1] and own != route[: len(own)]
            is_beside = is_beside and len(own or ()) <= depth
            return bool(step.site.kind == "return" and is_beside and not self.is_right(step.call))

        def result(step: WatchedStep) -> Any:
            wanted, slot = self.wanted(step.call), self.scoring.slot
            if slot is None or self.scoring.score_in(step.value) is None:
                return wanted
            return (step.value[0], wanted) if slot else (wanted, step.value[1])

        return self.runs.rerun(self.runs.first, Switch(applies, result)).passed


def _spellings(step: WatchedStep, is_own: bool) -> Iterator[tuple[str, Hashable]]:
    """Yield what may name a call's position: its arguments, or something that it shares."""
    frame: Any = step.call.frame
    if is_own:
        yield "arguments", _key(step.at_hand)
    yield "indices", tuple(value for value in step.at_hand if type(value) is int)
    yield "strings", tuple(value for value in step.at_hand if type(value) is str)
    shared = [frame.f_locals.get(name) for name in frame.f_code.co_freevars]
    for value in [*step.at_hand, *(each for each in shared if type(each) is list)]:
        if type(value) in (str, list, tuple):
            yield "one", _key(value)
            yield "one", _as_text(value) if value or value == "" else None


def _as_text(value: Any) -> str:
    """Return a list of characters, or of rows of them, as one string."""
    if isinstance(value, list | tuple):
        return "".join(map(_as_text, value))
    return value if isinstance(value, str) else "?"


def _key(value: Any) -> Hashable:
    try:
        hash(key := comparable(value))
    except TypeError:  # one of the student's own objects
        return None
    return key


def _other_inputs(runs: Reruns) -> dict[Hashable, Any]:
    task = runs.evidence.task
    if not isinstance(task.contract, Table) or type(task.contract).invoke is not Table.invoke:
        return {}
    cases = [*runs.evidence.earlier, runs.evidence.case, *runs.evidence.later]
    return {
        comparable(case.args): (case.expected, f"the right result is {case.expected}")
        for case in cases
        if isinstance(case.expected, int) and runs.sites[0].node.name in runs.recursive
    }


def leads_astray(runs: Reruns, switch: Switch) -> bool:
    """Do these changes take the search to a position that the case does not have?"""

    def strays(applies: Callable[[WatchedStep], bool]) -> bool:
        oracle = Oracle(runs, runs.evidence.case, {})
        run = runs.rerun(runs.first, Switch(lambda step: oracle.see(step) or applies(step)))
        return any(c.name in runs.recursive and c not in oracle.routes for c in run.calls)

    has_positions = bool(runs.evidence.case.positions)
    return has_positions and strays(switch.applies) and not strays(lambda step: False)


def calibrated_oracle(runs: Reruns) -> tuple[Oracle, WatchedRun] | None:
    """Return the oracle of the reported case, if one way of scoring fits the code well enough."""
    evidence, inputs = runs.evidence, _other_inputs(runs)
    if not (evidence.case.positions or inputs) or not runs.recursive:
        return None
    near = [*evidence.earlier[-CALIBRATING_RUNS:], *evidence.later][:CALIBRATING_RUNS]
    oracles = [Oracle(runs, case, inputs) for case in [*near, evidence.case]]
    watched = [oracle.watch() for oracle in oracles]

    def share(scoring: Scoring) -> float:
        pairs = zip(oracles, watched, strict=True)
        fits = [fit for oracle, run in pairs for fit in oracle.agreement(run, scoring)]
        return sum(fits) / max(1, len(fits))

    worths = {repr(worth) for oracle in oracles for worth, _ in oracle.known.values()}
    by_sign = "-1" in worths and worths <= {"-1", "0", "1"}
    ways = product((None, 0, 1), (False, True), (1, -1), [by_sign])
    scoring = max((Scoring(*way) for way in ways), key=share)
    # A value that is written down as the task has it needs less to show that it is.
    is_plain = scoring == Scoring(None, False, 1, False)
    agreement = share(scoring)
    fits = agreement >= LEAST_AGREEMENT / (1 + is_plain)
    scores = (
        o.score(call) or 0 for o, run in zip(oracles, watched, strict=True) for call in run.calls
    )
    fits = fits and (not by_sign or any(score < 0 for score in scores))
    return (oracles[-1], watched[-1]) if fits and watched[-1].finished else None
