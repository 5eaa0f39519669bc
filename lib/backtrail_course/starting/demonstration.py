"""Grade a sample class with nbgrader, in a new course."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.converters import Autograde, NbGraderException

from backtrail_course.authoring.lessons import Lesson
from backtrail_course.course import SETTINGS_FILE, Course
from backtrail_course.errors import MachineFault, UserError
from backtrail_course.grading.batch import Graded
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import read_record
from backtrail_course.grading.sandbox import Limits, Sandbox
from backtrail_course.grading.summary import print_summary
from backtrail_course.ledger.results import Term
from backtrail_course.reports.feedback import write_pages
from backtrail_course.starting.folders import make_course
from backtrail_course.starting.samples import hand_in_class


def run_demonstration(root: Path, lesson: Lesson, student: str) -> Path:
    """Prints the marks, and returns one student's feedback page."""
    print(f"Making a course in {root}", flush=True)
    course = make_course(root)
    hand_in_class(course, lesson)
    print(f"Running nbgrader autograde on {lesson.id}\n", flush=True)
    course.coursedir.assignment_id = lesson.id
    with _confined_if_possible(course):
        try:
            Autograde(coursedir=course.coursedir, parent=course.coursedir.parent).start()
        except NbGraderException as error:
            raise UserError(str(error)) from None
    plan = make_plan(course, lesson.id)
    term = Term(course)
    write_pages(term, plan, term.results(plan))
    with course.gradebook() as gradebook:
        assignment = gradebook.find_assignment(lesson.id)
        results = []
        for submission in assignment.submissions:
            record = read_record(course, lesson.id, submission.student_id)
            lost = record.lost(plan.exercises) if record else []
            results.append(Graded(submission.student_id, "graded", submission.score, lost=lost))
        print_summary(results, lesson.id, assignment.max_score)
    return course.folder("feedback", lesson.id, student) / f"{lesson.id}.html"


@contextmanager
def _confined_if_possible(course: Course) -> Iterator[None]:
    """The samples are this package's own code. The setting does not outlast them."""
    path = course.root / SETTINGS_FILE
    settings = path.read_bytes()
    try:
        Sandbox(Limits(True, course.settings.memory_mb, ())).close()
    except MachineFault:
        raise
    except UserError as refusal:
        print(f"The samples run unconfined. Real submissions would be refused: {refusal}.\n")
        path.write_bytes(settings.replace(b"confine = true", b"confine = false"))
    try:
        yield
    finally:
        path.write_bytes(settings)
