"""Each student's mark in a chapter, before lateness. Scores come from the gradebook alone."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from nbgrader import api

from backtrail_course.course import Course
from backtrail_course.grading.grouping import Key, Question
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import Record, read_record
from backtrail_course.grading.submission import work_digest
from backtrail_course.ledger.entries import Ledger, Register
from backtrail_course.ledger.gradebook_rows import read_rows, submitted_notebooks
from backtrail_course.ledger.people import Student, read_students
from backtrail_course.ledger.team_marks import ENTERED, copy_key, share_entries
from backtrail_course.wording import figure


class Status(StrEnum):
    MARKED = "marked"
    MISSING = "missing"
    IN_DOUBT = "in doubt"
    UNREADABLE = "unreadable"
    UNGRADED = "not graded"
    OUT_OF_DATE = "out of date"
    AWAITING = "awaiting manual marking"
    NOT_ENROLLED = "not enrolled"


class Score(NamedTuple):
    value: float
    extra: float
    by_hand: bool
    awaiting: bool


@dataclass
class Mark:
    student: Student
    status: Status = Status.MARKED
    reason: str = ""  # why there is no mark
    scores: dict[Key, Score] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    copied: list[str] = field(default_factory=list)  # what was entered for a partner, in words
    record: Record | None = None
    stored_penalty: float = 0  # the gradebook's

    @property
    def total(self) -> float:
        return sum(score.value + score.extra for score in self.scores.values())

    def total_for(self, question: Question) -> float:
        """Return the points for a question, without extra credit."""
        return sum(self.scores[key].value for key in question.points if key in self.scores)

    @property
    def is_graded(self) -> bool:
        """Whether its automatic marks stand, though a person may have yet to give the others."""
        return self.status in (Status.MARKED, Status.AWAITING)

    def waits_for(self, question: Question) -> bool:
        """Return whether a person has yet to mark, or resolve, some of the question's points."""
        return any(self.scores[key].awaiting for key, points in question.points.items() if points)

    @property
    def extra_credit(self) -> float:
        return sum(score.extra for score in self.scores.values())

    def by_notebook(self) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for (notebook, _), score in self.scores.items():
            totals[notebook] += score.value + score.extra
        return totals


def read_marks(
    course: Course,
    ledger: Ledger,
    plan: Plan,
    doubts: Mapping[str, str],
    only: Collection[str] = (),
) -> dict[str, Mark]:
    """Return the mark of everybody who handed in, or is expected to; or `only` of a team."""
    chapter, students = plan.assignment, read_students(course, ledger)
    assignment, handed_in = ledger.of(chapter), set(course.students(chapter))
    has_roster = any(each.on_roster for each in assignment.students.values())
    with course.gradebook() as gradebook:
        entered = entered_marks(gradebook, chapter, assignment, only)
    everybody = {*(assignment.students if has_roster else students), *handed_in, *entered}
    everybody -= set(course.coursedir.student_id_exclude.split(","))
    points = {key: n for question in plan.exercises for key, n in question.points.items()}
    tests, marks = plan.tests_digest, {}
    for key in sorted(only or everybody):
        mark = marks[key] = entered.get(key) or Mark(Student(key))
        mark.student = students.get(key, mark.student)
        # The gradebook keeps the marks of a notebook that has left source/.
        mark.scores = {
            cell: n if points[cell] else n._replace(value=0, extra=n.value + n.extra)
            for cell, n in mark.scores.items()
            if cell in points
        }
        record = mark.record = read_record(course, chapter, key)
        again = f"run backtrail grade {chapter}"
        waiting = [cell[1] for cell, n in mark.scores.items() if n.awaiting and points[cell]]
        if key not in handed_in and (record or key not in entered):
            mark.status, mark.reason = Status.MISSING, "nothing was handed in"
        elif key in doubts:
            mark.status, mark.reason = Status.IN_DOUBT, doubts[key]
        elif record and record.work != work_digest(course.folder("submitted", chapter, key)):
            mark.status, mark.reason = Status.OUT_OF_DATE, f"the hand-in has changed: {again}"
        elif record and record.problem:
            mark.status, mark.reason = Status.UNREADABLE, record.problem
        elif record and record.tests != tests:
            mark.status, mark.reason = Status.OUT_OF_DATE, f"the tests have changed: {again}"
        elif key not in entered or points.keys() - mark.scores.keys():
            mark.status, mark.reason = Status.UNGRADED, again
        elif waiting:
            mark.status = Status.AWAITING
            causes = [each.hold for each in record.marks if each.name in waiting] if record else []
            asked = f"run backtrail mark {chapter} for {', '.join(waiting)}"
            sentences = [asked, *filter(None, dict.fromkeys(causes))]
            mark.reason = ". ".join(each.removesuffix(".") for each in sentences)
    return marks


def entered_marks(
    gradebook: api.Gradebook, chapter: str, assignment: Register, only: Collection[str] = ()
) -> dict[str, Mark]:
    """Return what the gradebook holds for each student, with what their partners were given."""
    marks: dict[str, Mark] = defaultdict(lambda: Mark(Student("")))
    penalties = submitted_notebooks(chapter).add_columns(
        api.SubmittedNotebook.late_submission_penalty
    )
    for student, _, penalty in gradebook.db.execute(penalties):
        marks[student].stored_penalty += penalty or 0
    whose = [api.SubmittedAssignment.student_id.in_(only)] if only else []
    rows = read_rows(gradebook, chapter, *whose)
    copies = share_entries(rows, assignment)
    for row in rows:
        mark, values = marks[row.student], row.values
        if row.table is api.Grade:
            manual, awaiting = values["manual_score"], values["needs_manual_grade"]
            score = values["auto_score"] if manual is None else manual
            extra = 0 if score is None else values["extra_credit"] or 0
            mark.scores[row.cell] = Score(score or 0, extra, manual is not None, awaiting)
        elif values["manual_comment"]:
            mark.comments[row.cell] = values["manual_comment"]
        for column, what in ENTERED.items() if copies else []:
            if (copy := copies.get(copy_key(row, column))) is not None:
                amount = "" if isinstance(copy, str) else f" of {figure(copy)}"
                mark.copied.append(f"the {what}{amount} on {row.cell[1]}")
    return dict(marks)
