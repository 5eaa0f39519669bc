"""How an exercise is declared. docs/authors.md walks through an example."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from backtrail.core.contracts import Broken, Case, Contract, Fault, FindAll, FindOne, Table
from backtrail.core.mistakes import Mistake
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, show

__all__ = [
    "Args",
    "Broken",
    "Case",
    "Contract",
    "Exercise",
    "Fault",
    "FindAll",
    "FindOne",
    "Function",
    "Mistake",
    "Table",
    "Variant",
    "Wrong",
    "show",
]

Inputs = Callable[[Random], Iterable[Any]]
"""Yields argument tuples; or Cases, to add a `group`, a `rule` or a `why`."""


@dataclass(frozen=True)
class Variant:
    """An answer: a function of the exercise's module, with each key of `edits` replaced."""

    label: str
    base: Function
    edits: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Wrong(Variant):
    """A wrong answer, the part it loses, and its diagnosis (None if no name fits it)."""

    mistake: Mistake | None = None
    part: str = "check"


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise:
    solver: Function
    inputs: Inputs  # run with a public seed for students, and a private one for marking

    # What is right. Students' notebooks carry the code of these fields.
    contract: str | Contract  # "value", "all", "one", "best", or a puzzle's: "graphs:COLOURINGS"
    valid: Function | None = None  # valid(answer, *args)
    same: Function | None = None  # same(answer) gives a key; same(one, other) compares
    rules: Function | None = None  # rules(answer, *args) yields a Broken for each broken rule
    cost: Function | None = None  # cost(answer, *args), for "best"
    goal: str = ""  # "least" or "greatest", where the build cannot tell which cost is best
    tolerance: float = 0  # how far out a number may be
    in_place: bool | str = False  # the arguments are judged too; for "one", the first or this one
    may_change_input: bool = False
    generator: bool = False  # the answers must be yielded

    # What students are shown.
    statement: str = ""  # by default, the solver's docstring
    background: Sequence[str] = ()  # what its own lesson explains first; shown if it is borrowed
    examples: Sequence[Args] = ()  # worked in the lesson, and always among the cases
    hints: Sequence[str] = ()
    given: Sequence[str] = ()  # helpers and constants that only the solution uses, and may be had
    board: str | Function = ""  # a name, or board(partial, *args), which returns rows of cells

    # How it is marked.
    points: float = 4  # 0 makes the exercise optional
    held_back: Sequence[Args] = ()  # hidden, and never visible: for inputs that no seed varies
    pruning_inputs: Inputs | None = None  # students can try the first
    pruning_points: float = 1
    requirements: Sequence[str] = ()  # "recursion", "no itertools", "uses next_numb"
    seconds: float = 3.0  # of processor time, for each call

    # What tests the tests.
    right: Sequence[Variant] = ()  # besides the solver
    wrong: Sequence[Wrong] = ()
    equivalent_mutants: Mapping[str, str] = field(default_factory=dict)  # each with the reason

    @property
    def name(self) -> str:
        return self.solver.__name__

    @property
    def path(self) -> Path:
        return Path(str(sys.modules[self.solver.__module__].__file__))
