"""Write a call that takes functions as plain data, and make it.

A case holds a function of `csp` by name: "different", or ("total_price", prices) for one that has
to be made. A constraint is then `(scope, name)`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from backtrail.core.contracts import Contract
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, show
from backtrail.puzzles import csp

Named = str | tuple[str, Any]
Written = tuple[csp.Scope, str]

BYSTANDER = "bystander"  # `different`, between variables whose domains have no cause to change
MOST_QUESTIONS = 200


class AskedTooOften(BaseException):
    """A bystander is being tested over and over. Not an Exception, so it reaches the contract."""


def function(named: Named) -> Function:
    if named == BYSTANDER:
        return _bystander()
    made: Function = getattr(csp, named) if isinstance(named, str) else function(named[0])(named[1])
    return made


def _bystander() -> Callable[[int, int], bool]:
    questions = 0

    def different(a: int, b: int) -> bool:
        nonlocal questions
        questions += 1
        if questions > MOST_QUESTIONS:
            raise AskedTooOften
        return a != b

    return different


def live(constraints: list[Written]) -> list[csp.Constraint]:
    return [(scope, function(name)) for scope, name in constraints]


def spell_function(named: Named) -> str:
    if isinstance(named, str):
        return "different" if named == BYSTANDER else named
    return f"{named[0]}({show(named[1], 1000)})"


def spell_constraint(constraint: Written) -> str:
    return f"({show(constraint[0])}, {spell_function(constraint[1])})"


@contextmanager
def _lent(constraints: list[Any]) -> Iterator[list[csp.Constraint]]:
    """Live constraints. A change to their list is copied back, so that the judge sees it."""
    made = live(constraints)
    written = {id(each): original for each, original in zip(made, constraints, strict=True)}
    lent = list(made)
    yield lent
    constraints[:] = [written.get(id(each), each) for each in lent]


@dataclass(frozen=True, kw_only=True)
class TakesConstraints(Contract):
    """Any argument after the `plain` ones is a dict of keywords, each naming a function."""

    constraints_at: int = 1
    plain: int = 3

    def invoke(self, fn: Function, args: Args) -> object:
        given = list(args[: self.plain])
        helpers = {key: function(named) for key, named in self._keywords(args).items()}
        with _lent(given[self.constraints_at]) as given[self.constraints_at]:
            return fn(*given, **helpers)

    def spell(self, name: str, args: Args) -> str:
        parts = [show(arg, 1000) for arg in args[: self.plain]]
        constraints = [spell_constraint(each) for each in args[self.constraints_at]]
        shown = constraints if len(constraints) <= 40 else [*constraints[:40], "..."]
        parts[self.constraints_at] = f"[{', '.join(shown)}]"
        parts += [f"{key}={spell_function(named)}" for key, named in self._keywords(args).items()]
        return f"{name}({', '.join(parts)})"

    def _keywords(self, args: Args) -> dict[str, Named]:
        return args[self.plain] if len(args) > self.plain else {}

    def expect(self, value: Any, after: Args) -> Any:
        return value
