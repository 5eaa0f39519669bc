"""Grade a class. Only this side reads the course folder and writes the gradebook."""

import shutil
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from backtrail.running.cells import Unreadable
from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.course.lock import locked
from backtrail_course.course.timestamp_file import as_nbgrader_reads
from backtrail_course.errors import MachineFault, UserError
from backtrail_course.grading.executors import Executor, executor_for
from backtrail_course.grading.faults import blank_submission, cause_of, is_the_machines
from backtrail_course.grading.gradebook import MarkBook, Standing
from backtrail_course.grading.marking import Marked
from backtrail_course.grading.master_changes import bring_up_to_date
from backtrail_course.grading.migration import migrate
from backtrail_course.grading.outside_tests import require_confinable
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.judge import AnswerJudge
from backtrail_course.grading.records import DamagedRecord, Record, read_record, write_record
from backtrail_course.grading.sandbox import Sandboxes
from backtrail_course.grading.submission import RECEIPTS, Submission, read_submission, work_digest

MOST_NAMED = 10


class Graded(NamedTuple):
    student: str
    status: Literal["graded", "unchanged", "needs attention"]
    score: float | None = None  # of the automatic marks
    details: Sequence[str] = ()  # the problem, or else the grader's notes
    lost: Sequence[str] = ()  # each check that failed, with its diagnosis
    before: Standing | None = None  # these two only if this run stored something
    after: Standing | None = None
    authors_errors: Mapping[str, str] = {}  # by file and line
    points_by_hand: float = 0  # those that have no automatic mark
    strangers: Sequence[str] = ()  # each instance that was answered, and is not this student's


def grade_class(
    course: Course,
    plan: Plan,
    students: Sequence[str],
    *,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    create_students: bool = True,
    sandboxes: Sandboxes | None = None,
) -> Generator[Graded, None, None]:
    """Yield each student's result, once it is safely stored. Stopping early loses nothing stored.

    Raises MachineFault, at once if the machine can mark nobody, and otherwise after the others.
    """
    for master in plan.masters:
        if not master.is_python:
            raise UserError(
                f"{master.name} is not a Python notebook, and cannot be confined: "
                "nbgrader autograde grades it once backtrail.toml says confine = false"
            )
        if plan.limits.confine:
            require_confinable(master)
    try:
        migrate(course, plan)
        with (
            locked(course),
            course.gradebook() as gradebook,
            executor_for(plan, jobs, scheduler, sandboxes) as executor,
        ):
            bring_up_to_date(course, gradebook, plan)
            outcomes = _OutcomeStore(
                course, plan, MarkBook(gradebook, plan.assignment, course.root)
            )
            run = _Run(outcomes, executor, AnswerJudge(plan, course.root))
            if plan.questions:
                run.judge.prepare(outcomes.work_to_grade(students, force))
            for student in students:
                yield from run.start(student, force, create_students)
            while run.running:
                yield from run.finish_some()
    except (MachineFault, OSError) as error:
        raise MachineFault(
            f"grading stopped, and no mark has changed for this: {cause_of(error)}"
        ) from None
    if run.passed_over:
        names = sorted(run.passed_over)
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        causes = list(dict.fromkeys(run.passed_over.values()))[:3]
        raise MachineFault(
            f"{', '.join(names[:MOST_NAMED])}{more} could not be graded, "
            f"and any marks stay as they were: {'; '.join(causes)}"
        )


class _Run:
    """Keeps the executor busy, and decides whose fault each failure is."""

    def __init__(self, outcomes: "_OutcomeStore", executor: Executor, judge: AnswerJudge) -> None:
        self.outcomes, self.executor, self.judge = outcomes, executor, judge
        self.running: dict[Future[Marked], tuple[str, Record]] = {}
        self.passed_over: dict[str, str] = {}  # by student, the machine's fault

    def start(self, student: str, force: bool, create_students: bool) -> Iterator[Graded]:
        outcomes = self.outcomes
        record, earlier = outcomes.blank_record(student), outcomes.earlier(student)
        is_same = earlier.is_of(record)
        if is_same and not force and outcomes.is_stored(student):
            lost = earlier.lost(outcomes.plan.exercises)
            result = Graded(student, "unchanged", earlier.score, earlier.notes, lost)
            yield result._replace(
                authors_errors=earlier.authors_errors, points_by_hand=earlier.points_by_hand
            )
            return
        try:
            if not create_students and not outcomes.book.knows(student):
                raise Unreadable("the gradebook has no such student")
            as_nbgrader_reads(outcomes.folder("submitted", student))
            work = read_submission(outcomes.folder("submitted", student), outcomes.plan)
        except Exception as error:
            yield from self._failed(student, record, error)
            return
        work, earned = self.judge.judged(work), earlier.score if is_same else None
        self.running[self.executor.submit(work, earned or 0)] = student, record
        while len(self.running) > 2 * self.executor.slots():  # keeps memory flat
            yield from self.finish_some()

    def finish_some(self) -> Iterator[Graded]:
        for future in self.executor.some_finished(self.running):
            student, record = self.running.pop(future)
            if error := _error_of(future):
                yield from self._failed(student, record, error)
            else:
                yield self.outcomes.store(student, record, future.result())

    def _failed(self, student: str, record: Record, error: BaseException) -> Iterator[Graded]:
        if isinstance(error, Unreadable):
            yield self.outcomes.refuse(student, record, str(error))
            return
        self._require_sound_machine()
        earlier = self.outcomes.earlier(student)
        # Work that has a mark could be graded once, so something else has changed.
        may_be_same = earlier.work == record.work or isinstance(error, PermissionError)
        if is_the_machines(error) or (may_be_same and earlier.score is not None):
            self.passed_over[student] = cause_of(error)
        else:
            yield self.outcomes.refuse(student, record, f"grading failed: {cause_of(error)}")

    def _require_sound_machine(self) -> None:
        """Mark a blank notebook, alone, so that no hand-in can be what makes it fail."""
        others = set(self.running)
        while others:
            others -= self.executor.some_finished(others)
        control = self.executor.submit(blank_submission(self.outcomes.plan), 0)
        self.executor.some_finished([control])
        if error := _error_of(control):
            self.executor.slots()  # a lost cluster is the better explanation
            raise MachineFault(cause_of(error))


def _error_of(future: Future[Marked]) -> BaseException | None:
    return CancelledError("Dask gave it up") if future.cancelled() else future.exception()


class _OutcomeStore:
    """Files one student's outcome. The record is written last, so a kill means a regrade."""

    def __init__(self, course: Course, plan: Plan, book: MarkBook) -> None:
        self.course, self.plan, self.book = course, plan, book
        self.digests = plan.tests_digest, plan.grader_digest
        self.damaged: set[str] = set()

    def folder(self, step: str, student: str) -> Path:
        return self.course.folder(step, self.plan.assignment, student)

    def earlier(self, student: str) -> Record:
        try:
            return read_record(self.course, self.plan.assignment, student) or Record("", "", "")
        except DamagedRecord:
            self.damaged.add(student)
            return Record("", "", "")

    def blank_record(self, student: str) -> Record:
        return Record(work_digest(self.folder("submitted", student)), *self.digests)

    def is_stored(self, student: str) -> bool:
        graded = self.folder("autograded", student)
        stored = all((graded / f"{master.name}.ipynb").is_file() for master in self.plan.masters)
        return stored and self.book.submission(student) is not None

    def work_to_grade(self, students: Sequence[str], force: bool) -> Iterator[Submission]:
        for student in students:
            is_same = self.earlier(student).is_of(self.blank_record(student))
            if force or not is_same or not self.is_stored(student):
                with suppress(Exception):  # it is reported when the student's turn comes
                    yield read_submission(self.folder("submitted", student), self.plan)

    def standing(self, student: str, record: Record) -> Standing | None:
        return None if record.problem else self.book.standing(student, record.marks)

    def store(self, student: str, record: Record, marked: Marked) -> Graded:
        earlier = self.earlier(student)
        before = self.standing(student, earlier)
        record.notes, record.marks = marked.notes, marked.marks
        self.course.feedback_zip(self.plan.assignment).unlink(missing_ok=True)
        if (earlier.notes, earlier.marks, earlier.work) != (
            record.notes,
            record.marks,
            record.work,
        ):
            shutil.rmtree(self.folder("feedback", student), ignore_errors=True)
        self._write_notebooks(student, marked)
        timestamp = as_nbgrader_reads(self.folder("submitted", student))
        self.book.store(student, timestamp, marked, earlier.marks)
        write_record(self.course, self.plan.assignment, student, record)
        mended = ["The record was damaged, and is made anew."] if student in self.damaged else []
        after = self.standing(student, record)
        details, lost = [*mended, *record.notes], record.lost(self.plan.exercises)
        errors = record.authors_errors
        result = Graded(student, "graded", record.score, details, lost, before, after, errors)
        return result._replace(points_by_hand=record.points_by_hand)

    def refuse(self, student: str, record: Record, problem: str) -> Graded:
        before = self.standing(student, self.earlier(student))
        if before:
            self.course.feedback_zip(self.plan.assignment).unlink(missing_ok=True)
        self.book.withdraw(student)
        for step in ("autograded", "feedback"):
            shutil.rmtree(self.folder(step, student), ignore_errors=True)
        record.problem = problem
        write_record(self.course, self.plan.assignment, student, record)
        return Graded(student, "needs attention", details=[problem], before=before)

    def _write_notebooks(self, student: str, marked: Marked) -> None:
        """The student's other files stay in submitted/: formgrader serves what is in here."""
        files = {**self.plan.files}
        for name in RECEIPTS:
            path = self.folder("submitted", student) / name
            if path.is_file() and not path.is_symlink():
                files[name] = path.read_bytes()
            else:
                (self.folder("autograded", student) / name).unlink(missing_ok=True)
        files |= {f"{name}.ipynb": text.encode() for name, text in marked.notebooks.items()}
        for name, content in files.items():
            write_whole(self.folder("autograded", student) / name, content)
