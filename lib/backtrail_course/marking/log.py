"""Every change to a mark or a rubric, in one table of nbgrader's gradebook that only grows.

The latest line on an answer or a rubric is its present state. A mark and its line are written in
one transaction, so neither a crash nor a restored backup can part them.
"""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    Column,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    false,
    func,
    inspect,
    select,
)

from backtrail_course.marking.rubrics import FrozenValue, Judgement

RUBRIC = ""  # in place of a student
HELD = "To be marked again, since the answer, its tests or its points changed"
Reach = Literal["group", "answer", "member"]  # each yields to those after it

_LOG = Table(
    "backtrail_marking_log",
    MetaData(),
    Column("id", Integer, primary_key=True),
    *(Column(name, String(255), nullable=False) for name in ("chapter", "question", "student")),
    *(Column(name, String(255), nullable=False) for name in ("action", "tab", "time", "who")),
    *(Column(name, Text, nullable=False) for name in ("what", "why", "state")),
    Index("backtrail_marking_log_answer", "chapter", "question", "student"),
)


class Entered(FrozenValue):
    """What people have put in the gradebook for one answer."""

    scores: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    comment: str = ""
    extra: float = 0
    is_stale: bool = False  # the answer, its tests or its points have changed since

    @property
    def given(self) -> tuple[object, ...]:
        return *sorted(self.scores.items()), self.comment


class MarkingScale(FrozenValue):
    """What a mark was given against."""

    worth: float
    automatic: float | None


class AnswerState(FrozenValue):
    judgement: Judgement = Judgement()
    entered: Entered = Entered()
    reach: Reach = "group"
    group: str = ""  # the one for which it was given
    marker: str = ""  # who gave the mark
    commenter: str = ""  # who last changed the comment
    is_outside: bool = False  # it was last changed in formgrader, or by a script
    basis: str = ""  # a digest of the answer that was marked
    scale: MarkingScale | None = None  # not known if the mark was first seen when already held
    mark: float | None = None  # these two are for whoever reads the log
    automatic: float | None = None


@dataclass(frozen=True)
class MarkersAction:
    """One key press, which may change many answers."""

    who: str = ""
    why: str = ""
    tab: str = ""  # the open page that it came from
    id: str = field(default_factory=lambda: secrets.token_hex(8))


def has_log(db: Any, chapter: str) -> bool:
    """Return whether the chapter has any line, without making the table."""
    first = select(_LOG.c.id).filter_by(chapter=chapter).limit(1)
    return bool(inspect(db.get_bind()).has_table(_LOG.name) and db.scalar(first))


class MarkingLog:
    """One chapter's lines. Whoever adds one holds the course's lock, and commits."""

    def __init__(self, db: Any, chapter: str) -> None:
        self.db, self._chapter = db, chapter
        self._lines = select(_LOG).filter_by(chapter=chapter).order_by(_LOG.c.id)
        _LOG.create(db.get_bind(), checkfirst=True)

    def begin(self) -> None:
        """Keep formgrader from writing between what we read and what we write."""
        self.db.execute(_LOG.delete().where(false()))

    def latest(self, question: str) -> dict[str, Any]:
        """Return the last line on each student's answer, and on the rubric."""
        last = select(func.max(_LOG.c.id)).filter_by(chapter=self._chapter, question=question)
        lines = self.db.execute(select(_LOG).where(_LOG.c.id.in_(last.group_by(_LOG.c.student))))
        return {line.student: line for line in lines}

    def lines(self, **wanted: str) -> list[Any]:
        return list(self.db.execute(self._lines.filter_by(**wanted)))

    def since(self, question: str, seen: int) -> list[Any]:
        query = self._lines.filter_by(question=question).where(_LOG.c.id > seen)
        return list(self.db.execute(query))

    def add(
        self, action: MarkersAction, question: str, changes: dict[str, tuple[FrozenValue, str]]
    ) -> None:
        """Add a line for each student, with the new state and what happened in words."""
        shared = {"chapter": self._chapter, "question": question, "action": action.id}
        shared |= {"who": action.who, "why": action.why, "tab": action.tab}
        shared["time"] = datetime.now(UTC).isoformat(timespec="seconds")
        lines = [
            {**shared, "student": student, "what": what, "state": state.model_dump_json()}
            for student, (state, what) in changes.items()
        ]
        if lines:
            self.db.execute(_LOG.insert(), lines)
