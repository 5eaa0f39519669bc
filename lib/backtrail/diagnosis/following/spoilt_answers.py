"""An answer is given that should not be: it breaks a rule, is unfinished, or is given twice."""

import ast
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from backtrail.core.contracts import FindAll
from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.following import wording
from backtrail.diagnosis.following.lost_answers import is_refusal
from backtrail.diagnosis.following.partial_answers import Stage, Way, choices_in, way_taken
from backtrail.diagnosis.following.reruns import Reruns
from backtrail.diagnosis.following.rule_breaking import Choice, first_to_break, is_broken_as_given
from backtrail.diagnosis.following.switchboard import Checkpoint
from backtrail.diagnosis.following.wording import binding, listed, short
from backtrail.diagnosis.following.writes import saves, writer_of

MOST_QUOTED = 2


def _choices_made(runs: Reruns, way: Way) -> list[Choice]:
    """Return the choices that built the answer when it was first whole, in the order made."""

    def stages_back_from(checkpoint: Checkpoint) -> Iterator[Stage]:
        return way.stages(list(filter(runs.is_between_choices, checkpoint.lineage())))

    whole = way.first_whole(list(filter(runs.is_between_choices, runs.plain.checkpoints)))
    later = way.stage(whole) if whole else None
    found: list[Choice] = []
    while later and later.made:
        _, alike = next(groupby(stages_back_from(later.checkpoint), key=lambda each: each.made))
        *_, later = alike
        earlier = next(stages_back_from(writer_of(later)), None)
        if not earlier or not earlier.made.keys() < later.made.keys():
            break
        found.insert(0, (earlier, later))
        later = earlier
    return found


def broken_rule(runs: Reruns, answer: Any) -> WrongStep | None:
    checkpoints = runs.plain.checkpoints
    if is_broken_as_given(runs.evidence, answer):
        end = [each for each in checkpoints if each.call is checkpoints[0].call][-1]
        say = (
            "The entries that the input gives break that rule by themselves, before any choice is "
            f"made. No test stopped the run for that, and it went on to line {end.station.line}."
        )
        return runs.step(end, say)
    if not (way := way_taken(answer, runs.plain)):
        return _passed_whole(runs, answer)
    if not (breach := first_to_break(runs.evidence, way, answer, _choices_made(runs, way))):
        return None
    (earlier, later), why = breach
    writer = writer_of(later)
    choice = wording.choices(way, earlier, later)
    say = f"{wording.state(way, earlier)}, line {writer.station.line} took {choice}. {why}"
    tests = [*_tests_before(writer), *_tests_after(way, later, checkpoints)]
    return runs.step(writer, f"{say} {_let_by(runs, tests, way.name)}".strip())


def _passed_whole(runs: Reruns, answer: Any) -> WrongStep | None:
    """Where candidates are made whole and then tested: the tests before the one was saved."""
    for saved in saves(runs.plain.checkpoints, answer, lambda value: _is_spelling(value, answer)):
        tests = _tests_before(saved)
        if not tests or not saved.turn or not short(answer):
            return None
        say = f"Line {saved.station.line} saved {short(answer)}. {_let_by(runs, tests, '')}"
        return runs.step(tests[-1], say)
    return None


def _let_by(runs: Reruns, tests: list[Checkpoint], known: str) -> str:
    lines = [str(line) for line in sorted({test.station.line for test in tests})]
    if len(tests) > MOST_QUOTED:
        return f"It passed the tests on line{'s' * (len(lines) > 1)} {listed(lines)}."
    decisions = (wording.decision(runs.in_focus(test), known, is_brief=True) for test in tests)
    pairs = zip(tests, decisions, strict=True)
    return " ".join(f"Line {test.station.line} let it by: {said}." for test, said in pairs)


def _could_refuse(checkpoint: Checkpoint) -> bool:
    return checkpoint.station.refuses is not None and not is_refusal(checkpoint)


def _tests_before(writer: Checkpoint) -> list[Checkpoint]:
    """Return the tests that the choice passed in its turn of the loop, but not in inner loops."""
    in_turn = takewhile(lambda each: writer.turn and each is not writer.turn, writer.lineage())
    return [each for each in in_turn if each.turn is writer.turn and _could_refuse(each)][::-1]


def _tests_after(way: Way, stage: Stage, checkpoints: list[Checkpoint]) -> Iterator[Checkpoint]:
    """Yield the tests that hand the new partial answer to a function, before the next choice."""
    for each in checkpoints[stage.checkpoint.index :]:
        now = way.stage(each)
        if each.station.kind == "turn" or (now and now.made != stage.made):
            return
        if _could_refuse(each):
            calls = (n for n in ast.walk(each.station.node) if isinstance(n, ast.Call))
            if any(way.name in names_in(n) and names_in(n.func) != ["len"] for n in calls):
                yield each


def unfinished(runs: Reruns, answer: Any) -> WrongStep | None:
    evidence, start = runs.evidence, choices_in(answer, "items")
    if not isinstance(evidence.first.contract, FindAll) or start is None:
        return None
    known = ((each, choices_in(each, "items") or {}) for each in evidence.case.expected[1])
    longer = next((each for each, made in known if start.keys() < made.keys()), None)
    saved = saves(runs.plain.checkpoints, answer, lambda value: _is_spelling(value, answer))
    if longer is None or not saved or not short(answer) or not short(longer):
        return None
    say = (
        f"Line {saved[0].station.line} saved {short(answer)}, which is only the start of an "
        f"answer such as {short(longer)}."
    )
    test = saved[0].before
    if test and test.station.kind == "test" and test.call is saved[0].call:
        say += f" Line {test.station.line} let it by: {wording.decision(runs.in_focus(test))}."
    return runs.step(saved[0], say)


def _is_spelling(value: Any, answer: Any) -> bool:
    made, wanted = choices_in(value, "items"), choices_in(answer, "items")
    return made is not None and wanted is not None and made.keys() == wanted.keys()


def found_twice(runs: Reruns, answer: Any) -> WrongStep | None:
    """Return the turn of a loop at which the second way to the answer parts from the first."""
    trial = runs.evidence.first
    contract = trial.contract
    if not isinstance(contract, FindAll):
        return None

    def is_it(value: Any) -> bool:
        is_same = trial.is_answer(value) and contract.same(value) == contract.same(answer)
        return is_same or _is_spelling(value, answer)

    saved = saves(runs.plain.checkpoints, answer, is_it)
    if len(saved) < 2 or saved[0].station is not saved[1].station:
        return None
    pairs = zip(saved[0].turns(), saved[1].turns(), strict=False)
    one, other = next(((a, b) for a, b in pairs if a is not b), (None, None))
    if not one or not other or one.station is not other.station or one.call is not other.call:
        return None
    first, second = binding(one, one.value), binding(other, other.value)
    if not first or not second:
        return None
    say = (
        f"{wording.in_call(other)}, the loop on line {other.station.line} tried {first} and later "
        f"{second}{' again' * (first == second)}. Both led to the same answer, and line "
        f"{saved[1].station.line} saved it both times."
    )
    return runs.step(other, say)
