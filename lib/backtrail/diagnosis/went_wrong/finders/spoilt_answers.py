"""An answer or item is given that should not be: where it came to be, and what let it by."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from backtrail.core.contracts import FindAll
from backtrail.core.mistakes import WrongStep
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers import wording
from backtrail.diagnosis.went_wrong.answers.named_answers import (
    BUILT,
    bad_answer_of,
    bad_item_of,
    parts_of,
)
from backtrail.diagnosis.went_wrong.answers.partial_answers import (
    Stage,
    Way,
    choices_in,
    is_spelling,
)
from backtrail.diagnosis.went_wrong.answers.provenance import history_of, saves, writer_of
from backtrail.diagnosis.went_wrong.answers.rule_breaking import first_to_break, is_broken_as_given
from backtrail.diagnosis.went_wrong.deciding_tests import decider
from backtrail.diagnosis.went_wrong.gates import MOST_QUOTED, gates, passed
from backtrail.diagnosis.went_wrong.quoting import code, decision, short, with_values
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.tracing.function_source import head_of

MOST_MAKERS = 4


def broken_rule(runs: Reruns) -> WrongStep | None:
    """Return the choice with which an answer first broke a rule."""
    if runs.evidence.fault.kind != "rule" or (answer := bad_answer_of(runs.evidence)) is None:
        return None
    if is_broken_as_given(runs.evidence, answer) and (end := runs.first.calls[0].end):
        say = (
            "The entries that the input gives break that rule by themselves, before any choice is "
            f"made. No test stopped the run for that, and it went on to line {end.site.line}."
        )
        return runs.finding(end, say)
    if not (history := history_of(runs, answer)):
        return None
    way, made = history
    if not (breach := first_to_break(runs.evidence, way, answer, made)):
        return None
    (earlier, later), why = breach
    writer, choice = writer_of(later), wording.choices(way, earlier, later)
    new = [item for key, item in later.made.items() if key not in earlier.made]
    turns = (turn for turn in writer.turns() if turn.call is writer.call and [turn.value] == new)
    read = names_in(head_of(writer.site.statement), ast.Load)
    loops = [t.site for t in turns if t.site.spell(t.site.node.target) in read]
    loops = [each for each in loops if not each.is_inline] or loops
    loop = loops[0] if len(loops) == 1 else None  # two loops may hold equal items
    source = f", from {code(loop.spell(loop.node.iter))} on line {loop.line}" if loop else ""
    say = f"{wording.state(way, earlier)}, line {writer.site.line} took {choice}{source}. {why}"
    tests = _let_by(runs, writer, answer, [*_checks_after(runs, way, later)])
    return _with_tests(runs, writer, say, tests)


def bad_item(runs: Reruns) -> WrongStep | None:
    """Return the step that gave what the fault names: the last with tests, or else the first."""
    if (item := bad_item_of(runs.evidence)) is None:
        return None
    if not runs.evidence.finds_all and item == runs.first.outcome.value:
        return _bad_result(runs, item)
    steps = saves(runs.noted, lambda value: value == item)
    steps = steps or saves(runs.noted, lambda v: type(v) in BUILT and is_spelling(v, item))
    steps = [each for each in steps if not each.site.is_inline] or steps
    tested = ((step, _let_by(runs, step, item)) for step in steps[::-1][:MOST_MAKERS])
    step, tests = next((each for each in tested if each[1]), (next(iter(steps), None), []))
    values = with_values(wording.ingredients(step, item)) if step else ""
    if step and not values and (loop := step.site.loop):
        values = f", from {code(loop.spell(loop.node.iter))}"
    if not step or not (tests or (step.turn and values) or _unused_argument(runs)):
        return None
    what = short(item) or "it"
    did = f"made {what}" if step.holder is None else f"put {what} in {code(step.site.spell())}"
    say = f"Line {step.site.line} {did}{values}."
    earlier = runs.first.steps[step.call.start.index : step.index]
    if not tests and runs.sees_all and all(each.site.kind != "test" for each in earlier):
        say += " Nothing was tested first."
    return _with_tests(runs, step, say, tests)


def _bad_result(runs: Reruns, answer: Any) -> WrongStep | None:
    """Return the line that gave up the one answer, with the tests of it as a whole."""
    own = runs.searching | {runs.first.calls[0].name}
    ends = (s for s in runs.noted.steps if s.site.kind == "return" and s.call.name in own)
    if not (end := next((each for each in ends if each.variables and each.value == answer), None)):
        return None
    tests = [] if runs.recursive else _let_by(runs, end, answer)
    if not runs.recursive and not 0 < len(tests) <= MOST_QUOTED:
        tests = [test] if (test := decider(end.call)) else []
    if not tests and not _unused_argument(runs):
        return None
    return _with_tests(runs, end, f"Line {end.site.line} returned {short(answer) or 'it'}.", tests)


def _with_tests(runs: Reruns, step: WatchedStep, say: str, tests: list[WatchedStep]) -> WrongStep:
    then = f"No test stopped it. {passed(runs, tests, is_placed=True)}" if tests else ""
    return runs.finding(step, " ".join(filter(None, [say, then, _unused_argument(runs)])))


def _unused_argument(runs: Reruns) -> str:
    top = runs.first.calls[0].start.site
    unused = [name for name in top.names if name not in names_in(top.node)]
    return f"No line uses the argument `{unused[0]}`." if unused else ""


def _tests_since(runs: Reruns, start: WatchedStep, step: WatchedStep) -> list[WatchedStep]:
    """Return the tests in between, less those of other turns, and of calls outside a test."""
    under_way = {turn.site: turn for turn in step.turns() if turn.call is step.call}

    def belongs(each: WatchedStep) -> bool:
        if each.call is not step.call and (
            each.call.name in runs.searching or not each.call.is_inner
        ):
            return False
        own = (turn for turn in each.turns() if turn.call is step.call)
        return all(under_way.get(turn.site, turn) is turn for turn in own)

    between = runs.noted.steps[start.index : step.index]
    return [each for each in between if each.site.kind == "test" and belongs(each)]


def _let_by(
    runs: Reruns, step: WatchedStep, item: Any, later: Sequence[WatchedStep] = ()
) -> list[WatchedStep]:
    """Return the tests that could have kept the item out, from the nearest turn that has any."""

    def times(run: WatchedRun) -> int:
        return [*parts_of([run.outcome.value, run.outcome.changed])].count(item)

    def stops(run: WatchedRun) -> bool:
        return run.outcome.ending == "returned" and times(run) < times(runs.first)

    def is_base_case(test: WatchedStep) -> bool:
        """So is, in a recursion, an earlier `if` that reads nothing of what the step does."""
        statement = test.site.statement
        if not isinstance(statement, ast.If) or test.call.name not in runs.recursive:
            return False
        is_apart = not test.turn and step.site.statement not in ast.walk(statement)
        is_about = {*names_in(statement.test)} & {*names_in(head_of(step.site.statement))}
        is_beside = is_apart and test.index < step.index and not is_about
        return is_beside or (test.site.refuses is None and not test.site.is_inner)

    turns = [turn for turn in step.turns() if turn.call is step.call]
    for start in [*turns[::-1], step.call.start]:
        tests = [*_tests_since(runs, start, step), *later]
        if found := gates(runs, [each for each in tests if not is_base_case(each)], stops):
            return found
    return []


def _checks_after(runs: Reruns, way: Way, stage: Stage) -> Iterator[WatchedStep]:
    """Yield the steps of the tests that judge the new partial answer, before the next choice."""
    for each in () if stage.is_being_made else runs.noted.after(stage.checkpoint.index - 1):
        now = way.stage(each)
        if each.site.kind == "turn" or (now and now.made != stage.made):
            return
        if each.site.refuses is not None and each.before and called_names(each.site.node) - {"len"}:
            yield from runs.noted.steps[each.before.index + 1 : each.index + 1]


def unfinished(runs: Reruns) -> WrongStep | None:
    """Return the step that saved what is only the start of an answer."""
    evidence, answer = runs.evidence, bad_answer_of(runs.evidence)
    start = choices_in(answer, "items")
    if not evidence.finds_all or evidence.fault.kind != "rule" or start is None:
        return None
    known = ((each, choices_in(each, "items") or {}) for each in evidence.case.expected[1])
    longer = next((each for each, made in known if start.keys() < made.keys()), None)
    if longer is None or not short(answer) or not short(longer):
        return None
    saved = saves(runs.noted, lambda value: is_spelling(value, answer))
    if not (saved := [each for each in saved if not each.site.is_inline]):
        return None
    say = (
        f"Line {saved[-1].site.line} saved {short(answer)}, which is only the start of an "
        f"answer such as {short(longer)}."
    )
    test = saved[-1].before and saved[-1].before.before
    if test and test.site.kind == "test" and test.call is saved[-1].call:
        say += f" Line {test.site.line} let it by: {decision(runs, test)}."
    return runs.finding(saved[-1], say)


def found_twice(runs: Reruns) -> WrongStep | None:
    """Return the turn of a loop at which the second way to the answer parts from the first."""
    trial, answer = runs.evidence.first, bad_answer_of(runs.evidence)
    contract = trial.contract
    if not isinstance(contract, FindAll) or runs.evidence.fault.kind != "duplicate":
        return None

    def is_it(value: Any) -> bool:
        if type(value) not in BUILT:
            return False
        is_same = trial.is_answer(value) and contract.same(value) == contract.same(answer)
        return is_same or is_spelling(value, answer)

    saved = saves(runs.noted, is_it)
    saved = [each for each in saved if each.site is saved[0].site]
    pairs = zip(saved[0].turns(), saved[1].turns(), strict=False) if len(saved) > 1 else ()
    one, other = next(((a, b) for a, b in pairs if a is not b), (None, None))
    if not one or not other or one.site is not other.site or one.call is not other.call:
        return None
    first, second = wording.binding(one, one.value), wording.binding(other, other.value)
    if not first or not second:
        return None
    tried = (
        f"tried {first} and later {second}" if first != second else f"had two turns with {first}"
    )
    say = (
        f"{wording.in_call(other)}, the loop on line {other.site.line} {tried}. Both led to the "
        f"same answer, and line {saved[1].site.line} saved it both times."
    )
    return runs.finding(other, say)
