"""Each student's standing in a chapter, before lateness. Scores come from the gradebook alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import select

from backtrail_course.course import Course
from backtrail_course.grading.grouping import Key, Question
from backtrail_course.grading.migration import migrate
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import Record, read_record
from backtrail_course.grading.submission import work_digest
from backtrail_course.term.people import Student, read_students
from backtrail_course.term.receipts import read_receipts


class Status(StrEnum):
    MARKED = "marked"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    UNGRADED = "not graded"
    OUT_OF_DATE = "out of date"
    AWAITING = "awaiting manual marking"


class Score(NamedTuple):
    value: float
    by_hand: bool
    awaiting: bool


@dataclass
class Mark:
    student: Student
    status: Status = Status.MARKED
    reason: str = ""  # why there is no mark
    scores: dict[Key, Score] = field(default_factory=dict)
    comments: dict[Key, str] = field(default_factory=dict)
    record: Record | None = None
    nbgraders_penalty: float = 0

    @property
    def total(self) -> float:
        return sum(score.value for score in self.scores.values())

    def total_for(self, exercise: Question) -> float:
        return sum(self.scores[key].value for key in exercise.points if key in self.scores)


def read_marks(course: Course, plan: Plan) -> dict[str, Mark]:
    """For everybody who handed in, or is expected to."""
    migrate(course, plan)
    chapter, students = plan.assignment, read_students(course)
    receipts, handed_in = read_receipts(course, chapter), set(course.students(chapter))
    has_roster = any(receipt.on_roster for receipt in receipts.values())
    entered = _from_gradebook(course, chapter)
    everybody = {*(receipts if has_roster else students), *handed_in, *entered}
    everybody -= set(course.coursedir.student_id_exclude.split(","))
    points = {key: n for exercise in plan.exercises for key, n in exercise.points.items()}
    tests, marks = plan.tests_digest, {}
    for key in sorted(everybody):
        mark = marks[key] = entered.get(key) or Mark(Student(key))
        mark.student = students.get(key, mark.student)
        # The gradebook keeps the marks of a notebook that has left source/.
        mark.scores = {cell: score for cell, score in mark.scores.items() if cell in points}
        record = mark.record = read_record(course, chapter, key)
        again = f"run backtrail grade {chapter}"
        waiting = [cell[1] for cell, n in mark.scores.items() if n.awaiting and points[cell]]
        if key not in handed_in and (record or key not in entered):
            mark.status, mark.reason = Status.MISSING, "nothing was handed in"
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
            mark.reason = f"mark or resolve {', '.join(waiting)} in formgrader"
    return marks


def _from_gradebook(course: Course, chapter: str) -> dict[str, Mark]:
    """Three queries for the whole class: nbgrader's own objects make several per cell."""
    marks: dict[str, Mark] = defaultdict(lambda: Mark(Student("")))
    submission, notebook, cell = api.SubmittedAssignment, api.SubmittedNotebook, api.BaseCell
    notebooks = (
        select(submission.student_id, api.Notebook.name)
        .select_from(notebook)
        .join(submission, submission.id == notebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .join(api.Notebook, api.Notebook.id == notebook.notebook_id)
        .where(api.Assignment.name == chapter)
    )
    grade, comment = api.Grade, api.Comment
    grades, comments = (
        notebooks.join(table, table.notebook_id == notebook.id)
        .join(cell, cell.id == table.cell_id)
        .add_columns(cell.name)
        for table in (grade, comment)
    )
    grades = grades.add_columns(grade.score, grade.manual_score, grade.needs_manual_grade)
    comments = comments.add_columns(comment.manual_comment).where(comment.manual_comment != "")
    with course.gradebook() as gradebook:
        rows = gradebook.db.execute
        for student, _, penalty in rows(notebooks.add_columns(notebook.late_submission_penalty)):
            marks[student].nbgraders_penalty += penalty or 0
        for student, book, name, score, manual, awaiting in rows(grades):
            marks[student].scores[book, name] = Score(score, manual is not None, awaiting)
        for student, book, name, text in rows(comments):
            marks[student].comments[book, name] = text
    return dict(marks)
