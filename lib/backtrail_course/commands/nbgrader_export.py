"""Make nbgrader's own `export` agree with Backtrail's."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from backtrail_course.course import Course
from backtrail_course.course.timestamp_file import as_stored
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.marks import Status
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import upgrade
from backtrail_course.lms.files.sheets import as_text, write_csv
from backtrail_course.wording import printable

COLUMNS = """assignment duedate timestamp student_id last_name first_name email raw_score
late_submission_penalty score max_score""".split()


class Export(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, with a blank wherever there is no mark."""

    def export(self, gradebook: Gradebook) -> None:
        try:
            rows = self._rows(gradebook, Course(self.parent.coursedir))
        except UserError as error:
            self.parent.fail("%s", error)
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        write_csv(path, [COLUMNS, *rows], for_excel=False)

    def _rows(self, gradebook: Gradebook, course: Course) -> list[list[str]]:
        upgrade(course)
        term, rows = Term(course), []
        chapters, chosen = set(map(str, self.assignment)), set(map(str, self.student))
        students = [each for each in gradebook.students if not chosen or each.id in chosen]
        for assignment in gradebook.assignments:
            name = assignment.name
            if chapters and name not in chapters:
                continue
            submissions = {each.student_id: each for each in assignment.submissions}
            has_master = name in term.chapters
            has_work = has_master and (submissions or course.students(name))
            results = term.results(make_plan(course, name)) if has_work else {}
            for each in results.values():
                if each.mark.status not in (Status.MARKED, Status.MISSING):
                    self.log.warning("%s, left blank: %s", name, printable(each.why_blank))
            for student in students:
                submission, result = submissions.get(student.id), results.get(student.id)
                scores: list[float | None] = [None] * 3
                if result and result.score is not None:
                    scores = [result.mark.total, float(result.penalty), result.score]
                elif submission and not has_master and not submission.needs_manual_grade:
                    total, penalty = submission.score, submission.late_submission_penalty
                    scores = [total, penalty, max(0.0, total - penalty)]
                due, time = assignment.duedate, submission and submission.timestamp
                if has_master:
                    due = as_stored(term.deadlines(name).deadline(student.id))
                    time = submission and as_stored(term.deadlines(name).handed_in(student.id))
                row = [name, due, time, student.id, student.last_name]
                row += [student.first_name, student.email, *scores, assignment.max_score]
                rows.append(list(map(_cell, row)))
        return rows


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(round(value, 6))
    return "" if value is None else as_text(str(value))
