"""What the kit knows of an exercise, and of the chapter that sets it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from backtrail.core.contracts import Case, Contract

Points = dict[str, float]
"""By part: "check", and perhaps "pruning"."""


class Unknown(LookupError):
    """No chapter, task or part has this name."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback


class Terms(NamedTuple):
    """A task as plain data: the form in which it is stored, and sent to a worker."""

    chapter: str  # where the exercise is declared
    name: str
    contract: str | dict[str, Any]  # as `puzzles.declared.contract_from` reads it
    points: Points
    board: str
    requirements: list[str]
    seconds: float


@dataclass(frozen=True)
class Task:
    """An exercise without its solver."""

    chapter: str
    name: str
    contract_terms: str | dict[str, Any]
    points: Points
    board: str
    requirements: list[str]
    seconds: float
    contract: Contract
    load_cases: Callable[[str], list[Case]]

    @property
    def terms(self) -> Terms:
        settings = self.points, self.board, self.requirements, self.seconds
        return Terms(self.chapter, self.name, self.contract_terms, *settings)

    @property
    def optional(self) -> bool:
        return not any(self.points.values())

    def visible_cases(self, part: str) -> list[Case]:
        """The cases that a student can try, simplest first."""
        if part not in self.points:
            raise Unknown(f"{self.name} has no part {part!r}, only: {', '.join(self.points)}.")
        return self.load_cases(part)


class ExamQuestion(NamedTuple):
    """A question with points, less its answer: a choice to make, or else a search to do by hand."""

    name: str
    points: float
    choices: list[str]
    pool: str  # a search's instances, as `exams.pools.Pool` reads them


@dataclass(frozen=True)
class Chapter:
    """A built-in chapter, or an instructor's assignment."""

    id: str
    tasks: dict[str, Task]
    provided: list[str]  # the definitions that the blank notebook makes, starters included
    demonstrations: list[str]  # its other statements
    recordings: dict[str, Any] = field(default_factory=dict)  # an assignment's own, for `demo`
    questions: dict[str, ExamQuestion] = field(default_factory=dict)
