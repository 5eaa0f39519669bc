"""Everybody's answers to one question, read from the gradebook and written back with the log."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from nbgrader import api
from sqlalchemy import update

from backtrail_course.grading.grouping import Question
from backtrail_course.ledger.gradebook_rows import CellRow, read_rows
from backtrail_course.ledger.storage import changing_ledger
from backtrail_course.ledger.team_marks import copy_key, share_entries
from backtrail_course.marking.answers import AnswerToMark
from backtrail_course.marking.graded_class import GradedClass, key_of
from backtrail_course.marking.log import (
    HELD,
    RUBRIC,
    AnswerState,
    Entered,
    MarkersAction,
    MarkingLog,
    Reach,
)
from backtrail_course.marking.rubrics import FrozenValue, Judgement, Rubric

Changes = dict[str, tuple[AnswerState, str]]
"""By student: the new state, and what happened in words."""

_UNTOUCHED = AnswerState()


class QuestionMarks:
    def __init__(self, graded: GradedClass, gradebook: api.Gradebook, question: Question) -> None:
        self.graded, self.question, self.key = graded, question, key_of(question)
        self.log = MarkingLog(gradebook.db, graded.chapter)
        latest = self.log.latest(self.key)
        self.seen = max((line.id for line in latest.values()), default=0)
        self.rubric = Rubric.model_validate_json(latest[RUBRIC].state if RUBRIC in latest else "{}")
        cells = api.BaseCell.name.in_(name for _, name in [question.answer, *question.points])
        rows = read_rows(gradebook, graded.chapter, cells, api.Notebook.name == question.answer[0])
        self._stored = {row.id: dict(row.values) for row in rows}
        share_entries(rows, graded.register)
        by_student = defaultdict(list)
        for row in rows:
            by_student[row.student].append(row)
        self.answers = {
            key: AnswerToMark(question, hand_in, by_student[key], _state_in(latest.get(key)))
            for key, hand_in in graded.marks.items()
        }
        self.unlogged = self._changed_elsewhere()
        for student, (state, _) in self.unlogged.items():
            self.answers[student].take(state)

    def log_outside_changes(self, action: MarkersAction, where: str = "outside this page") -> None:
        """Log how the gradebook differs from the log. The caller holds the course's lock."""
        lines: dict[str, tuple[FrozenValue, str]] = {}
        for student, (state, what) in self.unlogged.items():
            marker = action.who if state.is_outside and not state.marker else state.marker
            self.answers[student].take(state.model_copy(update={"marker": marker}))
            lines[student] = self.answers[student].state, what.format(where)
        self.log.add(action, self.key, lines)
        if lines:
            self.seen, self.unlogged = self.log.since(self.key, self.seen)[-1].id, {}

    def save(self, action: MarkersAction, changes: Changes, on_rubric: str = "") -> bool:
        """Write these states, and the rubric if there is a word on it. Return whether any is new.

        The caller holds the course's lock, and has logged the outside changes.
        """
        lines: dict[str, tuple[FrozenValue, str]] = {}
        for student, (state, what) in changes.items():
            answer = self.answers[student]
            before = answer.state
            answer.take(state)
            if answer.state != before or on_rubric:  # that reaches a held answer too
                lines[student] = answer.state, what
        teams = {tuple(self.graded.teams[key]) for key in lines.keys() & self.graded.teams}
        # A kill from here on leaves each member with their own mark, old or new.
        self._record_copies({key: None for team in teams for key, _ in self._entries_of(team)})
        for student in {*lines, *(member for team in teams for member in team)} & set(self.answers):
            self._write(self.answers[student])
        if on_rubric:
            lines[RUBRIC] = self.rubric, on_rubric
        self.log.add(action, self.key, lines)
        self.log.db.commit()
        alike = (team for team in teams if self._is_marked_as_one(team))
        self._record_copies(
            {key: value for team in alike for key, value in self._entries_of(team[1:])}
        )
        return bool(lines)

    def _write(self, answer: AnswerToMark) -> None:
        entered = answer.state.entered
        for name, row in answer.grades.items():
            score = entered.scores.get(name)
            waits = row.values["auto_score"] is None if score is None else entered.is_stale
            self._store(row, manual_score=score, needs_manual_grade=waits)
        if answer.comment:
            self._store(answer.comment, manual_comment=entered.comment or None)

    def _store(self, row: CellRow, **values: Any) -> None:
        row.values |= values
        if any(self._stored[row.id][column] != value for column, value in values.items()):
            self.log.db.execute(update(row.table.__table__).filter_by(id=row.id).values(values))

    def _members(self, team: tuple[str, ...] | list[str]) -> list[AnswerToMark]:
        return [self.answers[member] for member in team if member in self.answers]

    def _is_marked_as_one(self, team: tuple[str, ...]) -> bool:
        states = [each.state for each in self._members(team)]
        is_alike = len(states) == len(team) and len({each.entered.given for each in states}) == 1
        return is_alike and all(each.reach != "member" for each in states)

    def _entries_of(self, members: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
        """Yield their marks and comments, as `Register.copies` would have them."""
        for answer in self._members(members):
            for row in answer.grades.values():
                yield copy_key(row, "manual_score"), row.values["manual_score"]
            if row_of_comment := answer.comment:
                comment = row_of_comment.values["manual_comment"]
                yield copy_key(row_of_comment, "manual_comment"), comment

    def _record_copies(self, copies: Mapping[str, Any]) -> None:
        """Tell the ledger which entries follow a partner's, and with None which never do."""
        if copies:
            with changing_ledger(self.graded.course) as ledger:
                ledger.of(self.graded.chapter).copies |= copies

    def _changed_elsewhere(self) -> Changes:
        changes: Changes = {}
        for student, answer in self.answers.items():
            if answer.rows and (entered := answer.in_gradebook()) != answer.state.entered:
                changes[student] = self._explained(answer, entered)
        for team in {tuple(self.graded.teams[key]) for key in changes.keys() & self.graded.teams}:
            changes |= self._within_team(team, changes)
        return changes

    def _within_team(self, team: tuple[str, ...], changes: Changes) -> Changes:
        """Set apart those who now differ from most of the team. A newcomer takes on its state."""
        members = [a for a in self._members(team) if a.rows and a.state.reach != "member"]
        members.sort(key=lambda each: each.student in changes)  # the unchanged win a tie
        given = [each.in_gradebook().given for each in members]
        found: Changes = {}
        for each in members:
            usual = members[given.index(max(given, key=given.count))]
            unchanged = each.state, "The rest of the team was marked {}"
            state, what = changes.get(each.student, unchanged)
            if state.entered.given != usual.in_gradebook().given:
                found[each.student] = state.model_copy(update={"reach": "member"}), what
            elif usual.student not in changes and state.entered.given != each.state.entered.given:
                theirs = usual.state.model_copy(update={"entered": state.entered})
                found[each.student] = theirs, "Given the team's mark {}"
        return found

    def _explained(self, answer: AnswerToMark, now: Entered) -> tuple[AnswerState, str]:
        """Return the state that fits the gradebook, and what must have happened."""
        state = answer.state
        then, judgement = state.entered, state.judgement
        if now.given == then.given:
            basis = state.basis if now.is_stale else answer.basis
            what = "Confirmed {}" if then.is_stale != now.is_stale else "Extra credit changed {}"
            if now.is_stale and not then.is_stale:
                what = HELD
            state = state.model_copy(update={"entered": now, "basis": basis})
            if then.is_stale and not now.is_stale:  # the number stands, on today's points
                fitted = self._fitted(answer, now, judgement)
                state = state.model_copy(update={"judgement": fitted, "scale": answer.scale})
            return state, what
        reach: Reach = "member" if state.reach == "member" else "answer"
        if not (now.scores or now.comment):
            return AnswerState(entered=now, reach=reach), "Cleared {}"
        if now.comment != then.comment:  # an item whose line was deleted is given no more
            lines = now.comment.splitlines()
            kept = (e.id for e in self.rubric.chosen(judgement) if f"- {e.in_words}" in lines)
            judgement = judgement.model_copy(update={"items": tuple(kept)})
        is_same_mark = now.scores == then.scores
        if not is_same_mark or judgement.items != state.judgement.items:
            judgement = self._fitted(answer, now, judgement)
        note = self.rubric.note_in(now.comment, judgement)
        is_current = answer.is_ready and not now.is_stale
        found = AnswerState(
            judgement=judgement.model_copy(update={"note": note}),
            entered=now,
            reach=reach,
            is_outside=True,
            basis=answer.basis,
            scale=answer.scale if is_current else state.scale if is_same_mark else None,
        )
        return found, "Changed {}"

    def _fitted(self, answer: AnswerToMark, now: Entered, judgement: Judgement) -> Judgement:
        """Return the judgement with the start from which its items give the gradebook's mark."""
        mark = answer.total(now.scores) if now.scores else None
        start = None if mark is None else mark - self.rubric.points(judgement)
        return judgement.model_copy(update={"start": start})


def _state_in(line: Any) -> AnswerState:
    return AnswerState.model_validate_json(line.state) if line else _UNTOUCHED
