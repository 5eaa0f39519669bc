"""The contracts that an author names with one word: "value", "all", "one" and "best"."""

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any

from backtrail.core.contracts import (
    Broken,
    Case,
    Contract,
    Fault,
    FaultKind,
    FindAll,
    FindOne,
    Rules,
    Table,
)
from backtrail.core.differences import should_leave, should_return, should_return_alike
from backtrail.core.equality import are_equal
from backtrail.core.given_classes import GivenClass, LiveArgs
from backtrail.core.instances import Instance
from backtrail.core.live_objects import is_unchanged
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.typed_calls import typed_call
from backtrail.core.values import MOST_ITEMS, Args, comparable, dumps, show

Alike = Callable[[Any, Any], bool]

_COMPARED_IN_PAIRS = 40  # later answers that are spelt as the solver does need no search
_NO_GENERATOR = "all its answers at once, not a generator"
_SPARE_CHARACTERS = 20_000
_KINDS = {
    "True or False": bool,
    "a number": int | float,
    "a string": str,
    "a list": list,
    "a tuple": tuple,
    "a set": set | frozenset,
    "a dictionary": dict,
}
_INTERCHANGEABLE = {"a tuple": "a list", "True or False": "a number"}


def _kind(value: Any) -> str:
    if isinstance(value, Instance):
        return "a tuple" if value.is_tuple else f"an object of the class {value.kind}"
    return next((name for name, kind in _KINDS.items() if isinstance(value, kind)), "")


def _is_of_another_kind(value: Any, wanted: Any) -> bool:
    one, other = (_INTERCHANGEABLE.get(kind, kind) for kind in (_kind(value), _kind(wanted)))
    return bool(other) and one != other


def _length(value: Any) -> int:
    return len(dumps(value))


def _oversized(value: Any, case: Case) -> list[Fault]:
    """The fault of a result so large that an author's test of it could take minutes."""
    if _length(value) <= _SPARE_CHARACTERS + 20 * _length((case.args, case.expected)):
        return []
    return [Fault("too big", "Its result is far larger than the right answer.")]


def _no_rules(*values: Any) -> Iterator[Broken]:
    return iter(())


@dataclass(frozen=True, kw_only=True)
class TakesObjects(Contract):
    """Arguments and results may be objects of these classes. Put this first among the bases."""

    classes: Mapping[str, GivenClass] = field(default_factory=dict, compare=False)

    def invoke(self, fn: Function, args: Args) -> object:
        if isinstance(args, LiveArgs):
            args.census.classes = self.classes
        return fn(*args)

    def spell(self, name: str, args: Args) -> str:
        return typed_call(name, args, self.classes) or super().spell(name, args)


@dataclass(frozen=True, kw_only=True)
class SolversValue(TakesObjects, Table):
    """Right is what the solver returns and, with `judges_input`, what it leaves in its input."""

    alike: Alike = are_equal
    judges_input: bool = False
    tolerance: float = 0

    def expect(self, value: Any, after: Args) -> Any:
        return (value, after) if self.judges_input else value

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        wanted, wanted_after = case.expected if self.judges_input else (case.expected, after)
        equal = partial(are_equal, tolerance=self.tolerance)
        if equal(value, wanted) or self.alike(value, wanted):
            pass
        elif _is_of_another_kind(value, wanted):
            yield Fault("shape", f"It should return {_kind(wanted)}: here, {show(wanted)}.")
        else:
            if self.alike is are_equal or self.tolerance:
                say = should_return(value, wanted, equal)
            else:
                say = should_return_alike(value, wanted, self.alike)
            yield Fault("value", f"{say} {case.why}".strip(), case.rule)
        for left, right in zip(after, wanted_after, strict=True):
            if self.judges_input and not equal(left, right):
                say = should_leave(left, right, equal)
                yield Fault("value", f"{say} {case.why}".strip(), case.rule)


@dataclass(frozen=True, kw_only=True)
class SolversAnswers(TakesObjects, FindAll):
    """Right is the solver's answers, each once. `rules` only help to say why another is wrong."""

    shape: Any = object
    described: str = "as the task describes"
    rules: Rules = _no_rules
    alike: Alike | None = None  # for an author who compares two answers, and gives no key
    known: frozenset[Hashable] | None = None  # the keys of one case's answers
    generator: bool = False  # must the call give a generator?

    def invoke(self, fn: Function, args: Args) -> object:
        value = super().invoke(fn, args)
        if not self.generator or not isinstance(value, list | tuple | set | Iterator):
            return value
        # Collected as a caller would, so that one list that is yielded again and again shows.
        is_generator = isinstance(value, Generator)
        return list(islice(value, MOST_ITEMS + 1)) if is_generator else _NO_GENERATOR

    def spell(self, name: str, args: Args) -> str:
        call = super().spell(name, args)
        return f"list({call})" if self.generator else call

    def expect(self, value: Any, after: Args) -> Any:
        answers = sorted(value, key=show) if isinstance(value, set) else list(value)
        return len(answers), answers

    def for_case(self, case: Case) -> "SolversAnswers":
        """Return the contract with this case's answers at hand, to judge many quickly."""
        if self.known is not None:
            return self
        answers, alike = case.expected[1], self.alike
        exact = set(map(comparable, answers[_COMPARED_IN_PAIRS:])) if alike else set()

        def first_alike(answer: Any) -> Hashable:
            if comparable(answer) in exact:
                return comparable(answer)
            return comparable(next((a for a in answers if alike and alike(a, answer)), answer))

        same = first_alike if alike else self.same
        described = (answers and _kind(answers[0])) or self.described
        return replace(self, same=same, known=frozenset(map(same, answers)), described=described)

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if self.generator and not isinstance(value, list):
            say = "This task asks for a generator, which hands over one answer at a time."
            advice = "Write `yield answer` for each answer as it is found, and return nothing."
            mistake = Mistake.REQUIREMENT if value == _NO_GENERATOR else None
            yield Fault("shape", say, mistake=mistake, advice=advice)
        else:
            faults = FindAll.faults(self.for_case(case), case, value, after)
            items = value if isinstance(value, list | tuple) else []
            yield from _oversized(max(items, key=_length, default=None), case) or faults

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        contract, answers = self.for_case(case), case.expected[1]
        if contract.same(answer) in (contract.known or ()):
            return
        if answers and all(_is_of_another_kind(answer, each) for each in answers):
            say = f"An answer should be {contract.described}, and {show(answer)} is not."
            yield Fault("shape", say, answer=answer)
            return
        unnamed = Fault("rule", f"{show(answer)} is not one of the answers.", answer=answer)
        yield from list(FindAll.faults_of_answer(self, answer, case)) or [unnamed]


@dataclass(frozen=True, kw_only=True)
class ValidAnswer(TakesObjects, FindOne):
    """Right is any answer that `valid` and `rules` accept, or None where the solver has none."""

    shape: Any = object
    described: str = "as the task describes"
    rules: Rules = _no_rules
    valid: Callable[..., bool]

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        yield from _oversized(value, case) or FindOne.faults(self, case, value, after)

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        broken = list(FindOne.faults_of_answer(self, answer, case))
        if not broken and case.expected is not None and self.valid(answer, *case.args):
            return
        if _is_of_another_kind(answer, case.expected):
            say = f"An answer should be {_kind(case.expected)}, and {show(answer)} is not."
            yield Fault("shape", say, answer=answer)
        else:
            unnamed = Fault("rule", f"{show(answer)} is not a valid answer.", answer=answer)
            yield from broken or [unnamed]


@dataclass(frozen=True, kw_only=True)
class BestAnswer(ValidAnswer):
    """Right is any valid answer that costs what the solver's does."""

    cost: Callable[..., Any]  # None for an answer that it cannot read
    goal: str = ""  # "least" or "greatest"
    tolerance: float = 0

    def standing(self, answer: Any, case: Case) -> str:
        """Return the goal under which a valid answer would beat the solver's, or ""."""
        if any(ValidAnswer.faults_of_answer(self, answer, case)):
            return ""
        own, solvers = self.cost(answer, *case.args), self.cost(case.expected, *case.args)
        with suppress(TypeError):
            if not self._are_level(own, solvers):
                return "least" if own < solvers else "greatest" if own > solvers else ""
        return ""

    def _are_level(self, one: Any, other: Any) -> bool:
        return are_equal(one, other, self.tolerance) or are_equal(other, one, self.tolerance)

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        is_unexpected = case.expected is None and value is not None
        if is_unexpected and not _oversized(value, case) and self._is_valid(value, case):
            yield _beaten(f"{show(value)} is accepted, though the exercise knows of no answer.")
        else:
            yield from ValidAnswer.faults(self, case, value, after)

    def _is_valid(self, answer: Any, case: Case) -> bool:
        return not any(self.rules(answer, *case.args)) and self.valid(answer, *case.args)

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        if faults := list(ValidAnswer.faults_of_answer(self, answer, case)):
            yield from faults
            return
        own, solvers = self.cost(answer, *case.args), self.cost(case.expected, *case.args)
        verb = "costs" if self.goal == "least" else "scores"
        scores = f"It {verb} {show(own)}, and {show(case.expected)} {verb} {show(solvers)}."
        if own is None:
            yield Fault("rule", f"{show(answer)} is not a valid answer.", answer=answer)
        elif self._are_level(own, solvers):
            return
        elif self.goal and self.standing(answer, case) == self.goal:
            yield _beaten(f"{show(answer)} is better than the exercise's own answer. {scores}")
        else:
            say = f"{show(answer)} obeys the rules, but is not the best. {scores}"
            yield Fault("value", say, answer=answer)


def _beaten(evidence: str) -> Fault:
    say = f"{evidence} That is a fault in the exercise: tell your instructor."
    return Fault("beats the solver", say)


@dataclass(frozen=True, kw_only=True)
class Completion(TakesObjects):
    """Right is any valid answer that is left in one argument, with the result that the solver has.

    `Case.expected` is False where the solver returns that, and else its result and its answer.
    """

    answers: ValidAnswer
    at: int = 0  # the argument that holds the answer
    may_change_input: bool = False  # the other arguments, and this one if there is no answer

    def expect(self, value: Any, after: Args) -> Any:
        return value is not False and (value, after[self.at])

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        wanted, answer = case.expected or (False, None)
        left, solved = after[self.at], case._replace(expected=answer)
        has_answer = bool(case.expected) and (
            wanted is not None or not any(self.answers.faults_of_answer(answer, solved))
        )
        if has_answer and wanted == answer:  # the solver hands back the argument too
            if not are_equal(value, left):
                yield Fault("value", "It should fill in its argument, and also return it.")
        elif not are_equal(value, wanted):
            why = f"{show(answer)} is an answer" if has_answer else "there is no answer"
            is_missed = has_answer and value is False
            kind: FaultKind = "missing" if is_missed else "value"
            yield Fault(kind, f"It should return {show(wanted)}: {why}.", answer=answer)
        faults = self.answers.faults(solved, left, after) if has_answer else ()
        for fault in faults:
            yield fault._replace(say=f"The answer is what it leaves in its argument. {fault.say}")
        for at, (old, new) in enumerate(zip(case.args, after, strict=True)):
            may_differ = self.may_change_input or (has_answer and at == self.at)
            if not may_differ and not is_unchanged(new, old):
                when = "With no answer, it" if at == self.at else "It"
                say = f"{when} should leave {show(old)} as it was, but that became {show(new)}."
                yield Fault("changed input" if at != self.at else "value", say)
