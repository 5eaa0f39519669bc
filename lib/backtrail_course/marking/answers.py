"""One student's answer to one question: its rows in the gradebook, and how it came by them."""

from dataclasses import dataclass
from functools import cached_property

from nbgrader import api

from backtrail_course.grading.digests import digest
from backtrail_course.grading.grouping import Question
from backtrail_course.ledger.gradebook_rows import CellRow
from backtrail_course.ledger.marks import Mark, Status
from backtrail_course.marking.log import AnswerState, Entered, MarkingScale
from backtrail_course.marking.rubrics import Judgement, Rubric, spread
from backtrail_course.reports.rendering import findings

BLANK, PASSED, UNEXPLAINED = "No answer", "Passed", "Wrong, with no diagnosis"
BY_HAND, NOT_READY = "To mark by hand", "Not ready to mark"
_NOT_READY = (Status.UNREADABLE, Status.UNGRADED, Status.OUT_OF_DATE)


@dataclass
class AnswerToMark:
    question: Question
    hand_in: Mark  # only its student, status and record are up to date
    rows: list[CellRow]
    state: AnswerState

    @property
    def student(self) -> str:
        return self.hand_in.student.id

    @cached_property
    def points(self) -> dict[str, float]:
        return {name: points for (_, name), points in self.question.points.items() if points}

    @cached_property
    def grades(self) -> dict[str, CellRow]:
        grades = (row for row in self.rows if row.table is api.Grade)
        return {row.cell[1]: row for row in grades if row.cell[1] in self.points}

    @cached_property
    def comment(self) -> CellRow | None:
        """Return its comment's row. nbgrader has none for a test that stands alone."""
        return next((row for row in self.rows if row.table is api.Comment), None)

    @property
    def is_ready(self) -> bool:
        has_rows = bool(self.rows) and self.grades.keys() == self.points.keys()
        return has_rows and self.hand_in.status not in _NOT_READY

    @cached_property
    def basis(self) -> str:
        """Return a digest of the answer, its tests and its points, as they were last graded."""
        if not (record := self.hand_in.record):
            return ""
        cells = [each.basis for each in record.marks_for(self.question)] or [record.work]
        return digest(" ".join(cells).encode())[:16]

    @cached_property
    def is_blank(self) -> bool:
        if statuses := {each.status for each in findings(self.hand_in, self.question)}:
            return statuses == {"not started"}
        return bool(self.comment and self.comment.values["auto_comment"])

    @cached_property
    def kind(self) -> str:
        """Return the diagnosed mistake, or else one of this module's headings."""
        if not self.is_ready:
            return NOT_READY
        if self.is_blank:
            return BLANK
        found = findings(self.hand_in, self.question)
        if failed := [each for each in found if each.status == "failed"]:
            return failed[0].mistake or UNEXPLAINED
        if self.automatic is None or not (found or self.points):
            return BY_HAND
        return PASSED if self.automatic >= self.question.worth else UNEXPLAINED

    @property
    def group(self) -> str:
        """Return the name of the answers with which it can be marked as one, or ""."""
        return "" if self.kind in (PASSED, UNEXPLAINED, BY_HAND, NOT_READY) else self.kind

    @property
    def automatic(self) -> float | None:
        return self.total({})

    @property
    def mark(self) -> float | None:
        return self.total(self.state.entered.scores)

    @property
    def is_done(self) -> bool:
        """Return whether a person has marked it, or commented where there are no points."""
        entered = self.state.entered
        is_marked = entered.scores and self.mark is not None
        is_read = entered.comment or self.state.judgement.gives_mark
        return bool(is_marked if self.points else is_read) and not entered.is_stale

    @property
    def waits(self) -> bool:
        """Return whether it keeps the student's mark from going out."""
        return any(row.values["needs_manual_grade"] for row in self.grades.values())

    def in_gradebook(self) -> Entered:
        cells = {name: row.values for name, row in self.grades.items()}
        scores = {name: n for name, row in cells.items() if (n := row["manual_score"]) is not None}
        comment = (self.comment and self.comment.values["manual_comment"]) or ""
        extra = sum(row.values.get("extra_credit") or 0 for row in self.rows)
        if scores:
            is_stale = any(cells[name]["needs_manual_grade"] for name in scores)
        else:  # grading holds no comment, so we look at the answer ourselves
            is_same = comment and comment == self.state.entered.comment
            is_stale = bool(is_same) and self.state.basis != self.basis
        return Entered(scores=scores, comment=comment, extra=extra, is_stale=is_stale)

    @property
    def scale(self) -> MarkingScale:
        return MarkingScale(worth=self.question.worth, automatic=self.automatic)

    def start(self, rubric: Rubric) -> float:
        """Return the mark that the rubric's items are added to, unless a marker typed one."""
        starts = {"zero": 0, "full": 0 if self.is_blank else self.question.worth}
        usual = sum(row.values["auto_score"] or 0 for row in self.grades.values())
        return starts.get(rubric.start, usual)

    @property
    def has_outgrown_mark(self) -> bool:
        """Return whether it was marked as wrong or blank, and is that no longer."""
        state, scale = self.state, self.state.scale
        fell_short = scale and scale.automatic is not None and scale.automatic < scale.worth
        is_mended = (state.group or fell_short) and self.kind in (PASSED, BY_HAND)
        is_begun = state.group == BLANK and self.kind not in (BLANK, NOT_READY)
        return state.entered.is_stale and bool(is_mended or is_begun)

    def carried_over(self, rubric: Rubric) -> Judgement:
        """Return the judgement for the answer and the points as they are now.

        A typed mark keeps its share of them, and so does a mark that was full.
        """
        if self.has_outgrown_mark:
            return Judgement()
        judgement, scale, worth = self.state.judgement, self.state.scale, self.question.worth
        if not (self.state.entered.is_stale and scale and scale.worth) or scale.worth == worth:
            return judgement
        start = judgement.start and round(judgement.start * worth / scale.worth, 2)
        if (judgement.items or start) and (self.mark or 0) >= scale.worth:
            start = worth - rubric.points(judgement)
        return judgement.model_copy(update={"start": start})

    def entered_by(self, judgement: Judgement, rubric: Rubric, is_stale: bool = False) -> Entered:
        """Return what the judgement puts in the gradebook.

        A comment alone fixes the automatic mark, so that grading holds it if the answer changes.
        """
        automatic = {name: row.values["auto_score"] for name, row in self.grades.items()}
        points, total = {name: self.points[name] for name in self.points if name in automatic}, None
        if judgement.gives_mark:
            start = self.start(rubric) if judgement.start is None else judgement.start
            total = start + rubric.points(judgement)
        elif judgement.note:
            total = self.automatic
        scores = {} if total is None else spread(total, automatic, points)
        comment = rubric.comment(judgement) if self.comment else ""
        extra, is_stale = self.state.entered.extra, is_stale and bool(scores or comment)
        return Entered(scores=scores, comment=comment, extra=extra, is_stale=is_stale)

    def take(self, state: AnswerState) -> None:
        """Make this its state, with the marks that the log will show."""
        marks = {"mark": self.total(state.entered.scores), "automatic": self.automatic}
        self.state = state.model_copy(update=marks) if self.points else state

    def total(self, manual: dict[str, float]) -> float | None:
        """Return the mark with these scores in place of the automatic ones, if it is whole."""
        scores = [manual.get(name, row.values["auto_score"]) for name, row in self.grades.items()]
        is_whole = None not in scores and len(scores) == len(self.points)
        return round(sum(scores), 6) if is_whole else None
