"""Search for the likeliest edit, or pair of edits, with which every visible case passes."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, suppress
from types import CodeType
from typing import Any, NamedTuple

from backtrail.core.contracts import FindOne
from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Place
from backtrail.core.tasks import Task
from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.candidates import edits_of
from backtrail.diagnosis.edits.edited_runs import Runner, can_be_switched
from backtrail.diagnosis.edits.screening import Screen, sound_helpers
from backtrail.diagnosis.edits.statements import fresh_start
from backtrail.diagnosis.edits.syntax import Edit, FunctionTree, running
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.persistent_variables import preserved, stores_of
from backtrail.running.limits import TimeUp, run_limited

BUDGET, FOR_RIVALS, FOR_PAIRS = 500_000, 60_000, 70_000  # in the runner's units of cost
STALL_SECONDS = 2  # the backstop for work inside one line, which no step counts
ENOUGH_CASES = 6  # with fewer, an unlikely edit passes too easily by accident
LIKELY, ANY = 2.2, 4  # ranks
SHARED = 40  # edits to a compilation
MOST_MENDS, MOST_LEADS, MOST_PAIRED = 3, 40, 3


class Candidate(NamedTuple):
    definition: FunctionTree
    edit: Edit

    @property
    def places(self) -> list[Place]:
        return [self.definition.place(line) for line in self.edit.lines]


class Mend(NamedTuple):
    """A version of the student's code that passes every visible case."""

    made: list[Candidate]
    codes: list[tuple[Any, CodeType]]  # for each function

    @property
    def edits(self) -> int:
        return len(self.made)

    def in_force(self) -> AbstractContextManager[None]:
        """Within this, the student's own functions run as mended."""
        return running(self.codes)


class Repair(NamedTuple):
    slip: slips.Slip
    places: list[Place]  # several, if edits on different lines do equally well
    edits: int  # how many it took to pass every case; 0 for a plain slip that is not all


class RepairSearch:
    """`seen` is what the detectors found. Edits on its line, if it has one, are tried early."""

    def __init__(self, evidence: Evidence, others: Iterable[Task], seen: Diagnosis | None) -> None:
        self.evidence, self.others, self.suspect = evidence, others, seen and seen.place
        self.is_stale = bool(seen and seen.mistake is Mistake.LEFTOVER_STATE)
        self.found: list[Mend] = []
        self.waiting: list[Candidate] = []
        self.leads: list[Candidate] = []  # these mend one failure, or are likely and matter
        self.sound: list[FunctionTree] = []
        self.runner = Runner(evidence.fn, evidence.definitions)
        self.can_run = all([evidence.definitions, evidence.cases[1:], not evidence.reaches_out])

    def repair(self) -> Repair | None:
        """Return the line that all the likeliest mends share, or that other evidence points to."""
        self._guarded(self._search)
        fixes = [mend.made[0] for mend in self.found]
        shared = [p for fix in fixes for p in fix.places if all(p in f.places for f in fixes)]
        for place in [self.suspect, *shared, self.evidence.first.outcome.place]:
            for fix in fixes:
                if place and place in fix.places:
                    return Repair(fix.edit.slip, [place], self.found[0].edits)
        if fixes:
            places = sorted({fix.places[0] for fix in fixes}, key=lambda each: each.line)
            return Repair(slips.EITHER, places, self.found[0].edits)
        plain = (lead for lead in self.leads if lead.edit.slip.is_plain)
        return next((Repair(lead.edit.slip, lead.places[:1], 0) for lead in plain), None)

    def find_up_to(self, count: int) -> None:
        """Go on with the edits that are still untried, on a further budget, for one more mend."""
        if not self.runner.cost:
            self._guarded(self._search)
        if len(self.found) == count - 1 and self.waiting:
            self._guarded(lambda: self._next_mend(self.waiting, self.runner.cost + BUDGET))

    def _guarded(self, work: Callable[[], object]) -> None:
        """Do the work on code that counts its steps, and leave all as it was."""
        if not self.can_run:
            return
        fn, definitions = self.evidence.fn, self.evidence.definitions
        with ExitStack() as stack:
            restore = stack.enter_context(preserved(fn))
            stack.enter_context(warnings.catch_warnings(action="ignore"))  # of senseless edits
            self.runner.restore = restore
            stack.callback(self.runner.reset)
            for definition in definitions:
                stack.enter_context(self.runner.counting(definition))
            try:
                run_limited(work, STALL_SECONDS, progress=lambda: self.runner.cost)
            except TimeUp:
                self.can_run = False

    def _search(self) -> None:
        self.sound = sound_helpers(self.evidence, self.others, self.runner)
        self.screen = Screen(self.evidence, self.runner)
        has_enough = len(self.evidence.cases) >= ENOUGH_CASES
        self.waiting = self._candidates(ANY if has_enough else LIKELY)
        # Only a likely edit can outweigh an experiment.
        if self._next_mend(self.waiting, BUDGET, LIKELY if self.suspect else ANY):
            self._rivals(self.found[0].made[0])
        elif has_enough and not self.suspect:
            self._pairs(min(BUDGET, self.runner.cost) + FOR_PAIRS)

    def _rank(self, candidate: Candidate) -> float:
        edit, line = candidate.edit, self.suspect and self.suspect.line
        return min(edit.rank, 0.7) if line in edit.lines and edit.rank <= LIKELY else edit.rank

    def _candidates(self, highest: float) -> list[Candidate]:
        """Return them by rank, then with named slips first, then on lines that passes avoid."""
        screen = self.screen
        # Where any answer will do, a search that needs its choices in one order is only lucky.
        lucky = slips.TURNS if isinstance(self.evidence.task.contract, FindOne) else None
        found = [
            Candidate(definition, edit)
            for definition in self.evidence.definitions
            if definition not in self.sound
            for edit in edits_of(definition, screen.kinds, screen.failure.outcome)
            if edit.rank <= highest and edit.slip is not lucky
        ]
        for store in stores_of(self.evidence.fn) if self.is_stale else ():
            found += [
                Candidate(d, fresh_start(d.tree, store.name)) for d in self.runner.definitions
            ]

        def order(each: Candidate) -> tuple[float, ...]:
            innocence = screen.innocence[each.edit.lines[0]]
            return self._rank(each), each.edit.slip.mistake is Mistake.SLIP, innocence

        return [] if screen.failure.passed else sorted(found, key=order)

    def _next_mend(
        self, waiting: list[Candidate], until: int, highest: float = ANY, *earlier: Candidate
    ) -> bool:
        """Try edits off the list until one passes every case, and return whether one did."""
        while waiting and self._rank(waiting[0]) <= highest and self.runner.cost < until:
            definition, edit = candidate = waiting[0]
            if id(edit) not in self.runner.shared and can_be_switched(edit):
                alike = (e for d, e in waiting[:SHARED] if d is definition and can_be_switched(e))
                self.runner.share_a_compilation(definition, list(alike))
            del waiting[0]
            with suppress(SyntaxError, ValueError):
                if self._passes(candidate, is_second=bool(earlier)):
                    with self.runner.counting(definition, edit):
                        if not self.screen.turns_a_test_off():
                            codes = [(d.function, d.compiled()) for d in self.runner.definitions]
                            self.found.append(Mend([*earlier, candidate], codes))
                            return True
        return False

    def _passes(self, candidate: Candidate, is_second: bool) -> bool:
        with self.runner.switched_on(*candidate):
            first = self.screen.first_run(is_likely=candidate.edit.rank < 2)
            if first.passed and self.screen.passes_the_rest():
                return True
        matters = first.outcome[:3] != self.screen.failure.outcome[:3] and not first.outcome.error
        if not is_second and (first.passed or (matters and candidate.edit.rank <= 1)):
            self.leads.append(candidate)
        return False

    def _rivals(self, first: Candidate) -> None:
        """Look for edits that are as likely, and pass too, on other lines."""
        line, highest = first.edit.lines[0], self._rank(first)
        same = [each for each in self.waiting if line in each.edit.lines]
        self.waiting = [each for each in self.waiting if line not in each.edit.lines]
        until = self.runner.cost + FOR_RIVALS
        while len(self.found) < MOST_MENDS and self._next_mend(self.waiting, until, highest):
            pass
        self.waiting[:0] = same

    def _pairs(self, until: int) -> None:
        """Put the most promising edits in force in turn, and look for one more."""
        gains = []
        leads = [lead for lead in self.leads if lead.edit.rank < 3][:MOST_LEADS]
        for at, (definition, edit) in enumerate(leads):
            with self.runner.counting(definition, edit):
                if self.runner.cost < until and (gain := self.screen.gain()) >= 0:
                    gains.append((-gain, at))
        usual = self.screen
        for _, at in sorted(gains)[:MOST_PAIRED]:
            with self.runner.counting(*leads[at]):
                if self.runner.cost < until and not self.found:
                    self.screen = Screen(self.evidence, self.runner, usual)
                    seconds = self._candidates(LIKELY)
                    seconds = [each for each in seconds if not _make_a_search(leads[at], each)]
                    self._next_mend(seconds, until, LIKELY, leads[at])
        self.screen = usual


def _make_a_search(*pair: Candidate) -> bool:
    """Return whether one adds the step back and the other the undo: a method, and not two slips."""
    steps_back = any(
        each.edit.slip in (slips.FLOW, slips.ONE_TURN, slips.RETURNS_IN_LOOP)
        and re.search(r"\b(return|break)\b", each.places[0].text)
        for each in pair
    )
    return steps_back and any(each.edit.slip.mistake is Mistake.NO_UNDO for each in pair)
