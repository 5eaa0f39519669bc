"""Search for the likeliest edit, or pair of edits, with which every visible case passes."""

import ast
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Outcome, Place
from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.edited_runs import BUDGET, Runner, Screen
from backtrail.diagnosis.edits.expressions import early_bindings, expression_edits
from backtrail.diagnosis.edits.statements import guards, memo_keys, statement_edits
from backtrail.diagnosis.edits.syntax import Edit, FunctionTree, slots_in
from backtrail.diagnosis.evidence import Evidence
from backtrail.diagnosis.persistent_variables import preserved
from backtrail.running.reachable import forget_cached_results, reachable_code

ENOUGH_CASES = 6  # with fewer, an edit passes too easily by accident
MOST_LEADS, MOST_PAIRED = 10, 3
_GUARDED = ("IndexError", "KeyError", "TypeError")
# Edited code might do with these what its author never would.
_REACHING_OUT = {"open", "os", "shutil", "subprocess", "pathlib", "Path", "socket", "requests"}


class Candidate(NamedTuple):
    definition: FunctionTree
    edit: Edit

    @property
    def places(self) -> list[Place]:
        return [self.definition.place(line) for line in self.edit.lines]


class Repair(NamedTuple):
    slip: slips.Slip
    place: Place
    edits: int  # how many it took to pass every case; 0 for a plain slip that is not all


def edits_of(
    definition: FunctionTree, ran: Callable[[int], bool], failure: Outcome | None = None
) -> Iterator[Edit]:
    """Yield the edits of a function that could alter a run, given the lines that it `ran`."""
    for slot in slots_in(definition.tree):
        if isinstance(slot.node, ast.FunctionDef | ast.Lambda):
            yield from early_bindings(slot)
        elif isinstance(slot.node, ast.stmt):
            yield from statement_edits(slot)
            if failure and failure.place and failure.place.line == slot.node.lineno:
                yield from guards(slot, failure.error) if failure.error in _GUARDED else ()
        elif isinstance(slot.node, ast.expr) and slot.holder is not definition.tree.decorator_list:
            statement = slot.around(ast.stmt)[0]
            prints = any(getattr(call.func, "id", "") == "print" for call in slot.around(ast.Call))
            if not prints and (ran(statement.lineno) or ran(slot.node.lineno)):
                yield from expression_edits(slot)
                yield from memo_keys(slot)


def find_repair(evidence: Evidence, seen: Diagnosis | None) -> Repair | None:
    """Return the line to blame, or None. What was `seen`, or a crash, settles a tie."""
    reaches_out = any(_REACHING_OUT & {*code.co_names} for code in reachable_code(evidence.fn))
    if reaches_out or not evidence.definitions:
        return None
    crash = evidence.first.outcome.place
    # The compiler warns of senseless edits.
    with (
        preserved(evidence.fn) as restore,
        warnings.catch_warnings(action="ignore"),
        ExitStack() as end,
    ):
        end.callback(forget_cached_results, evidence.fn)
        search = _RepairSearch(evidence.definitions, runner := Runner(evidence, restore))
        # Only a likely edit can outweigh an experiment, or be trusted on a few cases.
        if (seen and seen.place) or len(runner.cases) < ENOUGH_CASES:
            fixes = search.fixes(highest=2.2, reserve=BUDGET // 2) if runner.cases[1:] else []
            evidence.mended = _in_force(fixes)
            return _agreed(fixes, 1, seen, crash) or search.plain_slip()
        if fixes := search.fixes(highest=4, reserve=BUDGET // 5):
            evidence.mended = _in_force(fixes)
            return _agreed(fixes, 1, seen, crash)
        return _agreed(search.first_of_pairs(), 2, seen, crash) or search.plain_slip()


def _in_force(fixes: list[Candidate]) -> object:
    return partial(fixes[0].definition.edited, fixes[0].edit) if fixes else None


def _agreed(
    fixes: list[Candidate], edits: int, seen: Diagnosis | None, crash: Place | None
) -> Repair | None:
    """Return the line that all the fixes share, or else the one that other evidence points to."""
    fixes = [fix for fix in fixes if seen and fix.edit.slip.mistake is seen.mistake] or fixes
    shared = [p for fix in fixes for p in fix.places if all(p in each.places for each in fixes)]
    for place in [*shared, seen.place if seen and seen.place else crash]:
        for fix in fixes:
            if place and place in fix.places:
                return Repair(fix.edit.slip, place, edits)
    return None


class _RepairSearch:
    def __init__(self, definitions: list[FunctionTree], runner: Runner) -> None:
        self.definitions, self.runner, self.screen = definitions, runner, Screen(runner)
        self.leads: list[Candidate] = []  # these mend one failure, or are well known and matter

    def _candidates(self, highest: float) -> list[Candidate]:
        """Return them by rank, then with named slips first, then lines that passes avoid."""
        survey, failure = self.screen.survey, self.screen.order[0]
        found: list[tuple[tuple[float, ...], Candidate]] = []
        for definition in self.definitions:
            file = definition.function.__code__.co_filename
            ran = {line for name, line in failure.lines if name == file}
            if ran & {*range(definition.tree.lineno, (definition.tree.end_lineno or 0) + 1)}:
                for edit in edits_of(definition, ran.__contains__, failure.outcome):
                    innocence = sum(r.passed for r in survey if (file, edit.lines[0]) in r.lines)
                    key = edit.rank, edit.slip.mistake is Mistake.SLIP, innocence, len(found)
                    found.append((key, Candidate(definition, edit)))
        return [candidate for key, candidate in sorted(found) if key[0] <= highest]

    def fixes(self, highest: float, reserve: int = 0) -> list[Candidate]:
        """Return the edits of the lowest rank that pass every case, one for each line."""
        found: list[Candidate] = []
        for candidate in [] if self.screen.order[0].passed else self._candidates(highest):
            if found and candidate.edit.rank > found[0].edit.rank:
                break
            if self.runner.left < reserve:
                break
            if all(candidate.places != fix.places for fix in found):
                self.runner.reset()
                with suppress(SyntaxError, ValueError), candidate.definition.edited(candidate.edit):
                    if self._passes(candidate):  # the look for rivals gets a share of its own
                        reserve = reserve if found else max(0, self.runner.left - BUDGET // 3)
                        found.append(candidate)
        return found

    def _passes(self, candidate: Candidate) -> bool:
        runs = self.screen.tried(is_likely=candidate.edit.rank < 2)
        first = runs[0]
        if runs[-1].passed:
            if not (failure := self.runner.first_failure()):
                return True
            self.screen.add(failure)
        matters = first.outcome[:3] != self.screen.order[0].outcome[:3] and not first.outcome.error
        if first.passed or (matters and _is_well_known(candidate.edit)):
            self.leads.append(candidate)
        return False

    def first_of_pairs(self) -> list[Candidate]:
        """Return the most promising edit with which one more edit passes every case."""
        gains = []
        leads = [lead for lead in self.leads if lead.edit.rank < 3][:MOST_LEADS]
        for at, (definition, edit) in enumerate(leads):
            if self.runner.left > BUDGET // 8:
                with definition.edited(edit):
                    runs = self.runner.survey()
                pairs = zip(self.screen.survey, runs, strict=False)
                changes = [new.passed - old.passed for old, new in pairs]
                if _is_well_known(edit) or (sum(changes) > 0 and min(changes) == 0):
                    gains.append((-sum(changes), at))
        for _, at in sorted(gains)[:MOST_PAIRED]:
            with leads[at].definition.edited(leads[at].edit):
                if self.runner.left > 0 and _RepairSearch(self.definitions, self.runner).fixes(1):
                    return [leads[at]]
        return []

    def plain_slip(self) -> Repair | None:
        plain = (lead for lead in self.leads if lead.edit.slip.is_plain)
        return next((Repair(lead.edit.slip, lead.places[0], 0) for lead in plain), None)


def _is_well_known(edit: Edit) -> bool:
    return edit.rank == 0 or edit.slip is slips.NO_UNDO
