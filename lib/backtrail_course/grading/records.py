"""What grading found for each student, kept beside the gradebook as one JSON file apiece."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from backtrail.core.contracts import Fault
from backtrail.core.mistakes import Diagnosis, Mistake, WrongStep
from backtrail.core.outcomes import Place
from backtrail.core.reports import Report, Tally
from backtrail.core.values import has_shape
from backtrail_course.atomic import write_whole
from backtrail_course.course import PRIVATE, Course
from backtrail_course.errors import UserError
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.questions.answers import GivenAnswer, answer_from_json

RECORD_FORMAT = 2
MOST_TENTHS = 9  # so that a wrong answer never earns everything
FOR_WRONG_METHOD = 2  # tenths, at most
MENDED_TENTHS = {1: 8, 2: 5}  # by the number of edits
_AS_THEY_ARE = ("name", "part", "optional", "untried", "call", "ending", "returned", "printed")


class DamagedRecord(UserError):
    """Grading the student again mends it."""


class Raised(NamedTuple):
    name: str
    message: str


class Credit(NamedTuple):
    """How near a wrong function is to a right one."""

    passed: int
    fixed: int  # the cases that the best answer which ignores its input passes
    total: int
    is_hidden: bool
    fails_hard_case: bool = False  # known only where it lowers the credit
    edits: int = 0  # that make it pass every case, where this earns more than the cases do

    @property
    def tenths(self) -> int:
        if self.edits:
            return MENDED_TENTHS[self.edits]
        gained = max(0, self.passed - self.fixed)
        most = FOR_WRONG_METHOD if self.fails_hard_case else MOST_TENTHS
        return gained and min(most, 10 * gained // (self.total - self.fixed))

    @property
    def in_words(self) -> str:
        earns = f"so it earns {10 * self.tenths}% of the points"
        if self.edits:
            mend = "One small change makes" if self.edits == 1 else "Two small changes make"
            return f"{mend} it pass every case{', hidden ones too' * self.is_hidden}, {earns}."
        if self.fails_hard_case:
            return (
                "It passes many cases, but fails one that is large or needs a step back, "
                f"and no small change was found that mends it, {earns}."
            )
        cases = f"{self.total} {'hidden ' * self.is_hidden}cases"
        counts = f"Of {cases} it passes {self.passed} and a fixed answer passes {self.fixed}"
        if self.passed <= self.fixed:
            return f"{counts}, so it earns nothing."
        return (
            f"{counts}, {earns}: {self.passed - self.fixed}/{self.total - self.fixed}, "
            f"rounded down to tenths and at most {10 * MOST_TENTHS}%."
        )


@dataclass
class CellMark:
    notebook: str
    name: str
    score: float | None  # None: a person has to mark it
    points: float
    basis: str  # a digest of the test and the answer: a manual mark stands while this does
    reports: list[Report] = field(default_factory=list)  # of Backtrail's checks
    errors: list[Raised] = field(default_factory=list)  # of the cell's other code
    credit: Credit | None = None  # where the assignment gives partial credit
    hold: str = ""  # why a test that failed is left for a person to mark
    authors_errors: dict[str, str] = field(default_factory=dict)  # for staff, by file and line
    answer: GivenAnswer | None = None  # to a question with points

    @property
    def status(self) -> str:
        """Return "passed", "failed" or "not started", or "" for a cell that a person marks."""
        for report in self.reports:
            if report.status != "passed":
                return report.status
        if self.answer and self.answer.is_blank:
            return "not started"
        if self.score is None or not (self.reports or self.errors or self.points):
            return ""
        if self.errors and not self.reports and self.errors[0].name == "NotImplementedError":
            return "not started"
        return "failed" if self.errors or self.score < self.points else "passed"

    @property
    def mistake(self) -> str:
        if self.answer:
            return self.answer.mistake
        return next((str(each.diagnosis.mistake) for each in self.reports if each.diagnosis), "")


@dataclass
class Record:
    work: str  # digests of the files handed in, of the tests and of the grader
    tests: str
    grader: str
    problem: str = ""  # why it needs attention and has no mark
    notes: list[str] = field(default_factory=list)  # repairs and accidents
    marks: list[CellMark] = field(default_factory=list)

    @property
    def digests(self) -> tuple[str, str, str]:
        return self.work, self.tests, self.grader

    def is_of(self, other: "Record") -> bool:
        """Return whether it has marks for the same work, from the same tests and grader."""
        return not self.problem and self.digests == other.digests

    @property
    def score(self) -> float | None:
        """Return the sum of the automatic marks, or None if the work was not graded."""
        return None if self.problem or not self.work else sum(m.score or 0 for m in self.marks)

    @property
    def authors_errors(self) -> dict[str, str]:
        return {where: what for m in self.marks for where, what in m.authors_errors.items()}

    @property
    def points_by_hand(self) -> float:
        return sum(each.points for each in self.marks if each.score is None)

    def marks_for(self, exercise: Question) -> list[CellMark]:
        return [each for each in self.marks if (each.notebook, each.name) in exercise.points]

    def lost(self, exercises: Iterable[Question]) -> list[str]:
        """Return each hold, and then each exercise that failed a test, with its diagnosis."""
        lines = [each.hold for each in self.marks if each.hold]
        for exercise in exercises:
            if failed := [each for each in self.marks_for(exercise) if each.status == "failed"]:
                is_blank = (
                    not (failed[0].reports or failed[0].errors)
                    and exercise.answer[1] == failed[0].name
                )
                why = failed[0].mistake or ("no answer" if is_blank else "not passed")
                lines.append(f"{exercise.name}: {why}")
        return lines


def as_stored(report: Report) -> Report:
    """Return the report as a record holds it: without the case, which has the right answer."""
    return _report_from(_report_data(report))


def _report_data(report: Report) -> dict[str, Any]:
    fault, found, step = report.fault, report.diagnosis, report.went_wrong
    return {
        **{name: getattr(report, name) for name in _AS_THEY_ARE},
        "status": report.status,
        "tallies": {group: [each.passed, each.total] for group, each in report.tallies.items()},
        "fault": fault and {"kind": fault.kind, "say": fault.say},
        "place": report.place,
        "diagnosis": found
        and {"mistake": found.mistake.name, "advice": found.advice, "place": found.place},
        "went_wrong": step and {"say": step.say, "place": step.place},
    }


def _report_from(data: dict[str, Any]) -> Report:
    report = Report(**{name: data[name] for name in _AS_THEY_ARE})
    report.tallies = {group: Tally(*map(int, each)) for group, each in data["tallies"].items()}
    report.fault = data["fault"] and Fault(**data["fault"])
    report.place = data["place"] and Place(*data["place"])
    if found := data["diagnosis"]:
        place = found["place"] and Place(*found["place"])
        report.diagnosis = Diagnosis(Mistake[found["mistake"]], found["advice"], place)
    if step := data.get("went_wrong"):
        report.went_wrong = WrongStep(step["say"], step["place"] and Place(*step["place"]))
    return report


def records_folder(course: Course, assignment: str) -> Path:
    return course.root / PRIVATE / "records" / assignment


def record_path(course: Course, assignment: str, student: str) -> Path:
    return records_folder(course, assignment) / f"{student}.json"


def read_record(course: Course, assignment: str, student: str) -> Record | None:
    path = record_path(course, assignment, student)
    if not path.is_file():
        return None
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        data = json.loads(path.read_bytes())
        is_current = data.pop("format") == RECORD_FORMAT
        record = Record(**{**data, "marks": list(map(_mark_from, data["marks"]))})
        scores = [mark.score for mark in record.marks]
        is_sound = has_shape(record.notes, [str]) and has_shape(scores, [float | int | None])
        if is_current and is_sound:
            return record
    raise DamagedRecord(
        f"{path.relative_to(course.root)} is damaged: backtrail grade {assignment} makes it anew"
    )


def _mark_from(data: dict[str, Any]) -> CellMark:
    reports, errors = map(_report_from, data["reports"]), data["errors"]
    mark = CellMark(**{**data, "reports": list(reports), "errors": [Raised(*e) for e in errors]})
    mark.credit = mark.credit and Credit(*mark.credit)
    mark.answer = answer_from_json(data["answer"]) if mark.answer else None
    return mark


def write_record(course: Course, assignment: str, student: str, record: Record) -> None:
    marks = [{**vars(m), "reports": list(map(_report_data, m.reports))} for m in record.marks]
    data = {"format": RECORD_FORMAT, **vars(record), "marks": marks}
    write_whole(record_path(course, assignment, student), json.dumps(data, default=asdict).encode())
