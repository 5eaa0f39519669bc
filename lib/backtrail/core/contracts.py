"""The kinds of task, and what makes a returned value right for each."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from backtrail.core.differences import should_leave, should_return, should_return_alike
from backtrail.core.instances import instances_in
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, comparable, dumps, has_shape, loads, plain, show

KEPT_ANSWERS = 24  # enough to show a student one that they missed
_NOT_NEW = "its own input, not a copy"

FaultKind = Literal[
    "not started",
    "crash",
    "too slow",
    "too big",
    "requirement",
    "changed input",
    "shape",  # not the kind of value that was asked for
    "rule",  # an answer breaks a rule
    "duplicate",
    "missing",  # an answer exists that was not given
    "order",
    "value",  # differs from the table
    "beats the solver",  # the exercise is at fault, so a person gives the mark
]


class Case(NamedTuple):
    """An input, and what the judge needs to know about it."""

    args: Args
    group: str = ""  # the heading under which the report counts it
    rule: str = ""  # the rule that this input was built to break, if any
    why: str = ""  # why the right answer is what it is
    expected: Any = None
    raises: str = ""  # the exception that the contract asks for
    # For the diagnosis: the input itself and the smaller problems inside it, each under what a
    # recursive call on it may be given, with its right result and a clause that says so.
    positions: dict[Any, tuple[Any, str]] | None = None

    @property
    def row(self) -> list[Any]:
        """Its fields as they are stored, where few cases have positions."""
        return list(self if self.positions else self[:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle follows links by recursion, which neither a long list nor a cycle survives."""
        return (_case_from, (dumps(self),)) if any(instances_in(self)) else (Case, tuple(self))


def _case_from(text: str) -> Case:
    return Case(*loads(text))


class Fault(NamedTuple):
    """One thing that is wrong with what a call did."""

    kind: FaultKind
    say: str
    rule: str = ""
    answer: Any = None  # the answer that is wrong, repeated or missing
    mistake: Mistake | None = None  # where this fault alone proves which mistake was made
    advice: str = ""  # what the diagnosis then says, in the puzzle's own words
    doubt: bool = False  # may the result be right after all?
    authors_error: tuple[str, ...] = ()  # for staff: where an author's test stopped on it, and how


class Broken(NamedTuple):
    """A rule that an answer breaks: the rule in a few words, then how it is broken here."""

    rule: str
    how: str
    places: Sequence[object] = ()  # the positions, cells or names involved, for a board to mark
    in_full: str = ""  # for a board to say, where `how` is unclear without the rule before it


Rules = Callable[..., Iterator[Broken]]
"""Called as `rules(answer, *args)`, with an answer of the right shape."""


def _magnitude(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(_magnitude, value))
    return abs(value) if isinstance(value, int) else 0


def written_size(*args: Any) -> tuple[int, int]:
    return len(dumps(args)), _magnitude(args)


@dataclass(frozen=True, kw_only=True)
class Contract:
    """What a function promises. Subclass it where the three kinds below do not fit."""

    in_place: bool = False  # may it change its arguments?
    size: Callable[..., Any] = written_size  # a sort key: simpler inputs first

    def invoke(self, fn: Function, args: Args) -> object:
        """Make the call. Override this to hand over functions built from the plain arguments."""
        return fn(*args)

    def spell(self, name: str, args: Args) -> str:
        """The call as a student would type it."""
        return f"{name}({', '.join(show(arg, 1000) for arg in args)})"

    def expect(self, value: Any, after: Args) -> Any:
        """What to keep of the reference solver's result, as `Case.expected`."""
        raise NotImplementedError

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        """What is wrong with `value`, which may be any plain data, the most telling first."""
        raise NotImplementedError


class ReturnsNew(Contract):
    """The result must be a copy even where it equals the input. Put this first among the bases."""

    def original(self, args: Args) -> object:
        """Return the part of the arguments that could pass for the result, or None."""
        return args[0]

    def invoke(self, fn: Function, args: Args) -> object:
        before, original = plain(args), self.original(args)
        value = super().invoke(fn, args)
        # Plain data has no identity, so tell it here. A changed input is a fault of its own.
        is_original = value is original and value is not None
        return _NOT_NEW if is_original and plain(args) == before else value

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        is_original = value == _NOT_NEW
        yield from super().faults(case, self.original(case.args) if is_original else value, after)
        if is_original:
            say = "The result should be new, even when nothing needs changing. Return a copy."
            yield Fault("requirement", say)


@dataclass(frozen=True, kw_only=True)
class Table(Contract):
    """One right value per input. For predicates, where a rule check would be the answer."""

    shape: Any = int
    described: str = "True or False"
    same: Callable[[Any], Hashable] = comparable

    def expect(self, value: Any, after: Args) -> Any:
        return (value, after) if self.in_place else value

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        wanted, wanted_after = case.expected if self.in_place else (case.expected, after)
        if not has_shape(value, self.shape):
            yield Fault("shape", f"It should return {self.described}: here, {show(wanted)}.")
        elif self.same(value) != self.same(wanted):
            if self.same is comparable:
                say = should_return(value, wanted)
            else:
                say = should_return_alike(value, wanted, lambda a, b: self.same(a) == self.same(b))
            yield Fault("value", f"{say} {case.why}".strip(), case.rule)
        if self.in_place and comparable(after) != comparable(wanted_after):
            say = should_leave(after[0], wanted_after[0])
            yield Fault("value", f"{say} {case.why}".strip(), case.rule)


@dataclass(frozen=True, kw_only=True)
class Search(Contract):
    """A task whose answers are judged by the puzzle's rules."""

    shape: Any
    described: str  # one answer, in words: "a list of colours"
    rules: Rules

    def faults_of_answer(self, answer: Any, case: Case) -> Iterator[Fault]:
        if not has_shape(answer, self.shape):
            say = f"An answer should be {self.described}, and {show(answer)} is not."
            yield Fault("shape", say, answer=answer)
            return
        for broken in self.rules(answer, *case.args):
            say = f"{show(answer)} breaks the rule that {broken.rule}: {broken.how}."
            yield Fault("rule", say, broken.rule, answer)


@dataclass(frozen=True, kw_only=True)
class FindOne(Search):
    """Any answer that obeys the rules, or None where there is none."""

    def expect(self, value: Any, after: Args) -> Any:
        return value

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if value is None:
            if case.expected is not None:
                say = f"None says that there is no answer, but {show(case.expected)} is one."
                yield Fault("missing", say, answer=case.expected)
            return
        for fault in self.faults_of_answer(value, case):
            if case.expected is None:
                say = f"{fault.say} This input has no answer, so the result should be None."
                fault = fault._replace(say=say)
            yield fault


@dataclass(frozen=True, kw_only=True)
class FindAll(Search):
    """Every answer, each once. `Case.expected` is their number, and the first few."""

    same: Callable[[Any], Hashable] = comparable  # equal for two spellings of one answer
    order: Callable[..., Any] | None = None  # `order(answer, *args)`, where order is asked for

    def expect(self, value: Any, after: Args) -> Any:
        return len(value), list(value)[:KEPT_ANSWERS]

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if isinstance(value, set) and self.order is None:
            value = sorted(value, key=show)
        if not isinstance(value, list | tuple):
            yield Fault("shape", f"It should return a list of answers, each {self.described}.")
            return
        seen = set()
        sound = True
        for answer in value:
            for fault in self.faults_of_answer(answer, case):
                sound = False
                yield fault
            if sound and (key := self.same(answer)) in seen:
                say = f"{show(answer)} repeats an earlier answer. Each should appear once."
                yield Fault("duplicate", say, answer=answer)
            elif sound:
                seen.add(key)
        if sound:
            yield from self._missing(case, seen)
            yield from self._out_of_order(case, value)

    def _missing(self, case: Case, seen: set[Hashable]) -> Iterator[Fault]:
        count, some = case.expected
        if len(seen) == count:
            return
        say = f"There {'is 1 answer' if count == 1 else f'are {count} answers'}, not {len(seen)}."
        for answer in some:
            if self.same(answer) not in seen:
                say += f" {show(answer)} obeys every rule, and is missing."
                yield Fault("missing", say, answer=answer)
                return
        yield Fault("missing", say)

    def _out_of_order(self, case: Case, answers: Any) -> Iterator[Fault]:
        if self.order is None:
            return
        for index in range(1, len(answers)):
            earlier, later = answers[index - 1], answers[index]
            if self.order(earlier, *case.args) > self.order(later, *case.args):
                say = f"Order matters here: {show(later)} should come before {show(earlier)}."
                yield Fault("order", say, answer=later)
                return
