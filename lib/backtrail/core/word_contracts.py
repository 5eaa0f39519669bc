"""The contracts that an author names with one word: "value", "all", "one" and "best"."""

from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from backtrail.core.authors_errors import errors_noted
from backtrail.core.contracts import (
    Broken,
    Case,
    Fault,
    FaultKind,
    FindAll,
    FindOne,
    Rules,
    Table,
)
from backtrail.core.differences import should_leave, should_return, should_return_alike
from backtrail.core.equality import are_equal
from backtrail.core.live_objects import is_unchanged
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.result_forms import (
    advice_on_form,
    form_in_words,
    has_form,
    in_containers_of,
    kind_of,
)
from backtrail.core.takes_objects import TakesObjects
from backtrail.core.values import MOST_ITEMS, Args, comparable, dumps, show

Alike = Callable[[Any, Any], bool]

_COMPARED_IN_PAIRS = 40  # later answers that are spelt as the solver does need no search
_NO_GENERATOR = "all its answers at once, not a generator"
_SPARE_CHARACTERS = 20_000


def _length(value: Any) -> int:
    return len(dumps(value))


def _oversized(value: Any, case: Case) -> list[Fault]:
    """The fault of a result so large that an author's test of it could take minutes."""
    if _length(value) <= _SPARE_CHARACTERS + 20 * _length((case.args, case.expected)):
        return []
    return [Fault("too big", "Its result is far larger than the right answer.")]


def _accepted(test: Callable[[Any], bool], answer: Any, solvers: Any) -> list[Any]:
    """Return in a list the answer as it passes: in the solver's containers, or else as it is."""
    if test(recast := in_containers_of(solvers, answer)):
        return [recast]
    with errors_noted():  # the author could not be expected to foresee these
        return [answer] if recast != answer and test(answer) else []


def _no_rules(*values: Any) -> Iterator[Broken]:
    return iter(())


@dataclass(frozen=True, kw_only=True)
class SolversValue(TakesObjects, Table):
    """Right is what the solver returns and, with `judges_input`, what it leaves in its input."""

    alike: Alike = are_equal
    has_same: bool = False  # is `alike` the author's?
    judges_input: bool = False
    tolerance: float = 0

    def expect(self, value: Any, after: Args) -> Any:
        return (value, after) if self.judges_input else value

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        wanted, wanted_after = case.expected if self.judges_input else (case.expected, after)
        equal = partial(are_equal, tolerance=self.tolerance)
        if equal(value, wanted) or self._is_alike(value, wanted):
            pass
        elif wanted is not None and (fault := self._fault_of_form(value, wanted)):
            yield fault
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

    def _fault_of_form(self, value: Any, wanted: Any) -> Fault | None:
        """Further in, a plain value's first difference tells more than its form does."""
        kind = {"": [kind_of(wanted)]}
        form = {**self.form_with([wanted]), **kind}
        advice = advice_on_form(value, form)
        if has_form(value, form if self.has_same or advice else kind):
            return None
        say = f"It should return {form_in_words(form, None)}: here, {show(wanted)}.{advice}"
        return Fault("shape", say)

    def _is_alike(self, value: Any, wanted: Any) -> bool:
        if not self.has_same:
            return self.alike(value, wanted)
        return bool(_accepted(lambda each: self.alike(each, wanted), value, wanted))


@dataclass(frozen=True, kw_only=True)
class SolversAnswers(TakesObjects, FindAll):
    """Right is the solver's answers, each once. `rules` only help to say why another is wrong."""

    shape: Any = object
    described: str = "as the task describes"
    rules: Rules = _no_rules
    alike: Alike | None = None  # for an author who compares two answers, and gives no key
    has_same: bool = False  # is `same` or `alike` the author's?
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
        before, start, rest = super().spell(name, args).rpartition(f"; {name}(")
        call = start.removeprefix("; ") + rest
        return before + start[:2] + (f"list({call})" if self.generator else call)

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

        key = first_alike if alike else self.same
        model = max(answers[:_COMPARED_IN_PAIRS], key=_length, default=None)
        same = (lambda answer: key(in_containers_of(model, answer))) if self.has_same else key
        described = (answers and kind_of(answers[0])) or self.described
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
        if faults := self.faults_of_form(answer, answers[:_COMPARED_IN_PAIRS]):
            yield from faults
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
        is_of_objects = any(kind.startswith("an object") for kind in (self.form or {}).get("", ()))
        if is_of_objects and case.expected is None and value is not None:  # as for an empty list
            yield Fault("rule", "For this input, the result should be None.", answer=value)
        elif is_of_objects and case.expected is not None and value is None:
            say = f"It should return an answer such as {show(case.expected)}, and not None."
            yield Fault("missing", say, answer=case.expected)
        else:
            yield from _oversized(value, case) or FindOne.faults(self, case, value, after)

    def accepted(self, answer: Any, case: Case) -> list[Any]:
        """Return a list of the answer as `valid` and `rules` accept it, or else an empty one."""

        def is_valid(each: Any) -> bool:
            return not any(self.rules(each, *case.args)) and self.valid(each, *case.args)

        return _accepted(is_valid, answer, case.expected)

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        if case.expected is None or not self.accepted(answer, case):
            yield from self._objections(answer, case)

    def _objections(self, answer: Any, case: Case) -> list[Fault]:
        recast = in_containers_of(case.expected, answer)
        return (
            self._misshapen(recast, case, answer)
            or list(FindOne.faults_of_answer(self, recast, case))
            or [Fault("rule", f"{show(answer)} is not a valid answer.", answer=answer)]
        )

    def _misshapen(self, recast: Any, case: Case, answer: Any) -> list[Fault]:
        solvers = [] if case.expected is None else [case.expected]
        return self.faults_of_form(recast, solvers) and self.faults_of_form(answer, solvers)


@dataclass(frozen=True, kw_only=True)
class BestAnswer(ValidAnswer):
    """Right is any valid answer that costs what the solver's does."""

    cost: Callable[..., Any]  # None for an answer that it cannot read
    goal: str = ""  # "least" or "greatest"
    tolerance: float = 0

    def standing(self, answer: Any, case: Case) -> str:
        """Return the goal under which a valid answer would beat the solver's, or ""."""
        if case.expected is None or not (valid := self.accepted(answer, case)):
            return ""
        own, solvers = self.cost(valid[0], *case.args), self.cost(case.expected, *case.args)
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
        return not self.faults_of_form(answer, []) and bool(self.accepted(answer, case))

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        if case.expected is None or not (valid := self.accepted(answer, case)):
            yield from self._objections(answer, case)
            return
        own, solvers = self.cost(valid[0], *case.args), self.cost(case.expected, *case.args)
        verb = "costs" if self.goal == "least" else "scores"
        scores = f"It {verb} {show(own)}, and {show(case.expected)} {verb} {show(solvers)}."
        if own is not None and self._are_level(own, solvers):
            return
        if faults := self._misshapen(valid[0], case, answer):  # which a lax `valid` let through
            yield from faults
        elif own is None:
            yield Fault("rule", f"{show(answer)} is not a valid answer.", answer=answer)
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
