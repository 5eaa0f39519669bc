"""The whole term: each student's result in each assignment, and who is falling behind."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import median
from typing import NamedTuple

from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.marks import Status
from backtrail_course.ledger.people import Student
from backtrail_course.ledger.results import Result, Term
from backtrail_course.lms.files.sheets import as_text
from backtrail_course.reports.rendering import render
from backtrail_course.wording import figure


class TermCell(NamedTuple):
    """One student's standing in one assignment."""

    assignment: str
    points: float
    status: Status = Status.NOT_ENROLLED
    score: float | None = None  # after any late penalty
    is_late: bool = False
    has_time: bool = False  # their deadline is still ahead

    @property
    def text(self) -> str:
        return self.status if self.score is None else figure(self.score)

    @property
    def share(self) -> float | None:
        """Return the part of the points earned, or None while that is still open."""
        if self.status is Status.MISSING and self.points and not self.has_time:
            return 0
        return self.score / self.points if self.score is not None and self.points else None


@dataclass
class TermRow:
    student: Student
    late_days_left: float
    entries: list[TermCell] = field(default_factory=list)

    @property
    def expected(self) -> list[TermCell]:
        return [entry for entry in self.entries if entry.status is not Status.NOT_ENROLLED]

    @property
    def total(self) -> float:
        """The sum of the marks as they are shown, so that a row adds up."""
        return sum(round(entry.score or 0, 2) for entry in self.entries)

    @property
    def gaps(self) -> str:
        counts = Counter(entry.status for entry in self.expected if entry.score is None)
        return "; ".join(f"{count} {status}" for status, count in counts.items())

    @property
    def share(self) -> float | None:
        """Return the part of the points earned in the assignments that are settled."""
        settled = [entry for entry in self.entries if entry.share is not None]
        points = sum(entry.points for entry in settled)
        return sum(entry.score or 0 for entry in settled) / points if points else None

    @property
    def latest(self) -> TermCell | None:
        return next((entry for entry in self.entries[::-1] if entry.share is not None), None)

    @property
    def is_behind(self) -> bool:
        latest = self.latest
        return latest is not None and min(self.share or 0, latest.share or 0) < 0.5


def term_rows(term: Term) -> list[TermRow]:
    """Return a row for each student, over the assignments for which anybody has handed in work."""
    course, now = term.course, datetime.now(UTC)
    names = [course.require(name) for name in term.in_order if course.students(name)]
    plans = [make_plan(course, name) for name in names]
    if not plans:
        raise UserError("nothing has been handed in for any chapter")
    students: dict[str, Student] = {}
    columns = []
    for plan in plans:
        results, blank = term.results(plan), TermCell(plan.assignment, plan.points)
        students |= {key: result.mark.student for key, result in results.items()}
        columns.append((blank, {key: _entry(blank, each) for key, each in results.items()}))
    rows = [TermRow(students[key], term.late_days_left(key)) for key in sorted(students)]
    for blank, entries in columns:
        for row in rows:
            due = term.deadlines(blank.assignment).deadline(row.student.id)
            entry = entries.get(row.student.id, blank)
            row.entries.append(entry._replace(has_time=bool(due and due > now)))
    return rows


def _entry(blank: TermCell, result: Result) -> TermCell:
    is_late = bool(result.lateness.days)
    return blank._replace(status=result.mark.status, score=result.score, is_late=is_late)


def term_table(rows: list[TermRow]) -> list[list[str]]:
    names = (as_text(entry.assignment) for entry in rows[0].entries)
    table = [["student", "name", "email", *names, "late days left", "total", "out of", "gaps"]]
    for row in rows:
        who = map(as_text, (row.student.id, row.student.name, row.student.email))
        figures = map(figure, (row.late_days_left, row.total, sum(e.points for e in row.expected)))
        table.append([*who, *(entry.text for entry in row.entries), *figures, row.gaps])
    return table


def not_in_totals(rows: list[TermRow]) -> list[str]:
    """Return a line on each kind of work that was handed in and has no mark yet."""
    entries = (entry for row in rows for entry in row.expected if entry.score is None)
    counts = Counter((e.assignment, e.status) for e in entries if e.status is not Status.MISSING)
    return [
        f"{assignment}: {count} {status}, and not in the totals"
        for (assignment, status), count in sorted(counts.items())
    ]


class Overview(NamedTuple):
    """The class in one assignment."""

    assignment: str
    points: float
    median: float | None
    late: int
    bands: Counter[str]


def term_page(rows: list[TermRow]) -> bytes:
    behind = sorted((row for row in rows if row.is_behind), key=lambda row: row.share or 0)
    columns = zip(*(row.entries for row in rows), strict=True)
    overviews = list(map(_overview, columns))
    return render("term.html", rows=rows, behind=behind, overviews=overviews, band=_band)


def _band(entry: TermCell) -> str:
    if entry.status is Status.NOT_ENROLLED:
        return ""
    if entry.score is None:
        return "missing" if entry.status is Status.MISSING else "no mark yet"
    return "below half" if 2 * entry.score < entry.points else "half or more"


def _overview(entries: tuple[TermCell, ...]) -> Overview:
    scores = [entry.score for entry in entries if entry.score is not None]
    late, bands = sum(entry.is_late for entry in entries), Counter(map(_band, entries))
    middle = median(scores) if scores else None
    return Overview(entries[0].assignment, entries[0].points, middle, late, bands)
