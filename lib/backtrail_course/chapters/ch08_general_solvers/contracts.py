"""What the parts of a general solver must return."""

from ast import literal_eval
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from backtrail.core.contracts import Broken, Case, Fault, FindOne, ReturnsNew, Table
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, has_shape, show
from backtrail.puzzles.csp import Assignment, Domains, Variable, passes

from .calls import (
    MOST_QUESTIONS,
    AskedTooOften,
    TakesConstraints,
    Written,
    function,
    spell_constraint,
)

_TIED = "equally good: "
_STOPPED = "nothing: it was stopped"


def _solution_rules(
    answer: Assignment, domains: Domains, constraints: list[Written], *_: object
) -> Iterator[Broken]:
    if answer.keys() != domains.keys():
        yield Broken("each variable has a value", f"the variables are {show(list(domains))}")
        return
    for variable, value in answer.items():
        if value not in domains[variable]:
            yield Broken("values come from their domains", f"{variable!r} cannot be {value}")
    for scope, name in constraints:
        if not passes((scope, function(name)), answer):
            yield Broken("every constraint passes", f"{spell_constraint((scope, name))} fails")


_ANY_SOLUTION = FindOne(
    shape={Variable: int},
    described="a dictionary that gives each variable one value",
    rules=_solution_rules,
)


class _Consistent(TakesConstraints):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        return Table().faults(case, value, after)


class _FirstSolution(TakesConstraints):
    """The helpers fix the order of the search, so only a solver that obeys them gets this one."""

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        faults = list(_ANY_SOLUTION.faults(case, value, after))
        yield from faults
        if not faults and value != case.expected:
            say = (
                "That passes every constraint, but a search that obeys choose, order and narrow "
                f"at every step returns {show(case.expected)}. {case.why}"
            )
            yield Fault("value", say.strip(), case.rule)


class _Cheapest(TakesConstraints):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        faults = list(_ANY_SOLUTION.faults(case, value, after))
        yield from faults
        cost = function(case.args[2]["cost"])
        if not faults and value is not None and cost(value) > cost(case.expected):
            say = (
                f"That solution costs {cost(value)}, "
                f"but {show(case.expected)} costs only {cost(case.expected)}."
            )
            yield Fault("missing", say, answer=case.expected)


@dataclass(frozen=True, kw_only=True)
class _Narrowed(TakesConstraints):
    """Exactly the values that a technique leaves, in any order."""

    rule: str
    cuts_assigned: bool  # must an assigned variable be left with its own value alone?

    def invoke(self, fn: Function, args: Args) -> object:
        try:
            return super().invoke(fn, args)
        except AskedTooOften:
            return _STOPPED

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        domains = case.args[0]
        if value == _STOPPED:
            say = (
                f"It ran one constraint's test more than {MOST_QUESTIONS} times, although none of "
                "that constraint's domains ever changed. Look again only where something shrank."
            )
            yield Fault("too slow", say)
        elif value is None:
            if case.expected is not None:
                say = f"None means a wipe-out, but there is none: {show(case.expected)} is left."
                yield Fault("missing", say, answer=case.expected)
        elif not _are_domains(value) or value.keys() != domains.keys():
            say = "It should return None, or a dictionary with a list of values for every variable."
            yield Fault("shape", say)
        elif case.expected is None:
            say = "A variable is left with no value here, so it should return None."
            yield Fault("value", f"{say} {case.why}".strip(), case.rule or self.rule)
        else:
            for variable in domains:
                yield from self._faults_of_domain(case, variable, list(value[variable]))

    def _faults_of_domain(self, case: Case, variable: Variable, left: list[int]) -> Iterator[Fault]:
        assignment, wanted = case.args[2], case.expected[variable]
        if not self.cuts_assigned and variable in assignment and left == [assignment[variable]]:
            return
        say = f"The domain of {variable!r} should be {show(wanted)}, not {show(left)}."
        if set(wanted) - set(left):
            yield Fault("missing", f"{say} There is no cause yet to remove so much.")
        elif set(left) - set(wanted):
            yield Fault("value", f"{say} {case.why}".strip(), case.rule or self.rule)
        elif len(left) > len(wanted):
            yield Fault("duplicate", say)


def _are_domains(value: Any) -> bool:
    return has_shape(value, {Variable: list | tuple | set}) and all(
        has_shape(list(values), [int]) for values in value.values()
    )


def tied(groups: list[list[Any]]) -> str:
    """The `rule` of a case in which the choices within each group are equally good.

    The case has to say so, because a judge that scored the choices would hold the answer.
    """
    return _TIED + repr(groups)


def _as_good_as(choice: Variable, case: Case) -> list[Variable]:
    groups = literal_eval(case.rule.removeprefix(_TIED) or "[]")
    return next((group for group in groups if choice in group), [choice])


class _BestVariable(TakesConstraints):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        domains, _, assignment = case.args
        if not has_shape(value, Variable) or value not in domains:
            yield Fault("shape", f"It should return one variable, such as {case.expected!r}.")
        elif value in assignment:
            rule = "only an unassigned variable is chosen"
            yield Fault("rule", f"{value!r} has a value already.", rule)
        elif value not in (best := _as_good_as(case.expected, case)):
            say = f"It should return {' or '.join(map(repr, best))}."
            yield Fault("value", f"{say} {case.why}".strip())


class _BestValues(TakesConstraints):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        wanted = case.expected
        if not has_shape(value, [int]):
            yield Fault("shape", f"It should return a list of values, such as {show(wanted)}.")
        elif sorted(value) != sorted(wanted):
            say = f"It should list each value of the domain once, as {show(wanted)} does."
            yield Fault("missing" if set(wanted) - set(value) else "value", say)
        elif any(a not in _as_good_as(b, case) for a, b in zip(value, wanted, strict=True)):
            has_ties = any(_as_good_as(each, case) != [each] for each in wanted)
            say = (
                f"It should return {show(wanted)}{', with ties in any order' if has_ties else ''}."
            )
            yield Fault("order", f"{say} {case.why}".strip())


class _NewDomains(ReturnsNew, _Narrowed):
    pass


class _NewValues(ReturnsNew, _BestValues):
    def original(self, args: Args) -> object:
        variable, domains, *_ = args
        return domains[variable]


CONSISTENT = _Consistent(constraints_at=0, plain=2)
FIRST_SOLUTION = _FirstSolution(plain=2)
CHEAPEST = _Cheapest(plain=2)
FORWARD_CHECKED = _NewDomains(
    rule="a value goes if it fails a constraint whose other variables are assigned",
    cuts_assigned=False,
)
ARC_CONSISTENT = _NewDomains(rule="every value left has support", cuts_assigned=True)
BEST_VARIABLE = _BestVariable()
BEST_VALUES = _NewValues(constraints_at=2, plain=4)
