"""Who was late, what their late days cover, and the mark that is left. Nothing here is stored."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache

from nbgrader import utils

from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan, make_plan
from backtrail_course.term.clocks import moment_of
from backtrail_course.term.marks import Mark, Status, read_marks
from backtrail_course.term.people import read_students
from backtrail_course.term.policy import POLICY_FILE, read_policy
from backtrail_course.term.receipts import read_receipts, read_stamp
from backtrail_course.term.rosters import CANVAS
from backtrail_course.term.sheets import figure

NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass
class Lateness:
    days: float = 0  # after the student's own due date
    is_exact: bool = True
    spent: float = 0  # late days
    left: float = 0
    charged: int = 0  # days
    per_cent: float = 0
    doubts: list[str] = field(default_factory=list)  # for the instructor

    @property
    def in_words(self) -> str:
        if not self.is_exact:
            return "marked late by Canvas, which counts as one day"
        days, minutes = divmod(round(self.days * 24 * 60), 24 * 60)
        parts = {"day": days, "hour": minutes // 60, "minute": 0 if days else minutes % 60}
        return " ".join(counted(n, unit) for unit, n in parts.items() if n) + " late"

    def penalty(self, total: float, points: float) -> float:
        return min(max(total, 0), points * self.per_cent / 100)


@dataclass
class Result:
    mark: Mark
    lateness: Lateness
    penalty: float
    earned: float | None = None  # late days, in a chapter that earns them

    @property
    def score(self) -> float | None:
        return self.mark.total - self.penalty if self.mark.status is Status.MARKED else None

    @property
    def on_lateness(self) -> str:
        """All that the instructor should know of it, or nothing."""
        late = self.lateness
        said = [late.in_words] if late.days else []
        said += [f"{counted(late.spent, 'late day')} spent"] if late.spent else []
        said += [f"{counted(self.penalty, 'point')} off"] if self.penalty else []
        return "; ".join(said + late.doubts)


def counted(number: float, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def spend(days_late: float, balance: float) -> tuple[float, int]:
    """The late days to spend, and the days still charged. None is spent where it saves nothing."""
    charged = math.ceil(max(0, days_late - balance))
    return math.ceil(2 * max(0, days_late - charged)) / 2, charged


class Ledger:
    """The whole term's lateness, as it stands now."""

    def __init__(self, course: Course) -> None:
        self.course, self.policy = course, read_policy(course)
        # Late days go to the work that was due first.
        self.chapters = sorted(course.assignments(), key=lambda c: self.policy.due.get(c, NEVER))
        self.receipts = {chapter: read_receipts(course, chapter) for chapter in self.chapters}
        self._earning = cache(self._earning_results)
        students = read_students(course).values()
        self._ids = {name.casefold(): s.id for s in students for name in (s.email, s.id) if name}
        self._ids |= {student.id: student.id for student in students}
        self.extensions = self._by_id("extensions", self.policy.extensions)
        self.handed_in = self._by_id("handed_in", self.policy.handed_in)

    def _by_id(
        self, section: str, tables: dict[str, dict[str, datetime]]
    ) -> dict[tuple[str, str], datetime]:
        found = {}
        for chapter, table in tables.items():
            for name, moment in table.items():
                if student := self._ids.get(name) or self._ids.get(name.strip().casefold()):
                    found[chapter, student] = moment
                elif self.course.students(chapter):  # a slip of the pen would cost someone marks
                    raise UserError(
                        f"{POLICY_FILE}: {section}.{chapter}: no student has the id or e-mail "
                        f"{name!r} (nbgrader db student list shows them)"
                    )
        return found

    def results(self, plan: Plan) -> dict[str, Result]:
        results, points = {}, plan.points
        for student, mark in read_marks(self.course, plan).items():
            lateness = self.lateness(plan.assignment, student)
            penalty = lateness.penalty(mark.total, points)
            if plan.assignment not in self.policy.due and not lateness.per_cent:
                penalty = min(mark.nbgraders_penalty, mark.total)
            result = results[student] = Result(mark, lateness, penalty)
            if plan.assignment in self.policy.earn and result.score is not None:
                share = round(100 * result.score / points, 6) if points else 0
                steps = self.policy.earn[plan.assignment].items()
                result.earned = max((days for least, days in steps if share >= least), default=0)
        return results

    def _earning_results(self, chapter: str) -> dict[str, Result]:
        has_work = chapter in self.chapters and self.course.students(chapter)
        return self.results(make_plan(self.course, chapter)) if has_work else {}

    def lateness(self, chapter: str, student: str) -> Lateness:
        late = self._delay(chapter, student)
        if not late.days:
            return late
        balance, unsettled = 0.0, []
        if chapter not in self.policy.earn:  # late days cannot buy late days
            balance = self.policy.late_days
            for earning in self.policy.earn:
                if result := self._earning(earning).get(student):
                    balance += result.earned or 0
                    if result.mark.status not in (Status.MARKED, Status.MISSING):
                        unsettled.append(earning)
            for earlier in self.chapters[: self.chapters.index(chapter)]:
                if earlier not in self.policy.earn:
                    balance -= spend(self._delay(earlier, student).days, balance)[0]
        late.spent, late.charged = spend(late.days, balance)
        late.left = balance - late.spent
        late.per_cent = min(100, late.charged * self.policy.penalty_per_day)
        if late.per_cent:
            late.doubts += [f"may yet earn late days in {earning}" for earning in unsettled]
        return late

    def _delay(self, chapter: str, student: str) -> Lateness:
        folder = self.course.folder("submitted", chapter, student)
        if not folder.is_dir():
            return Lateness()
        receipt, due = self.receipts[chapter].get(student), self.policy.due.get(chapter)
        deadline = self.extensions.get((chapter, student))
        moment = self.handed_in.get((chapter, student))
        if due and not moment:
            stamp = read_stamp(folder)
            if receipt and stamp in ("", receipt.stamp):  # so that a corrected zone counts at once
                moment = self._on_worksheet(receipt.clock)
            else:
                moment = _parsed(stamp)
        if due and not deadline:
            deadline = max(due, self._on_worksheet(receipt.extension if receipt else "") or due)
        if deadline and moment:
            # Moodle prints no seconds, so nobody is late within the due minute.
            delay = moment.replace(second=0, microsecond=0) - deadline.replace(second=0)
            return Lateness(max(0, delay / timedelta(days=1)))
        if receipt and receipt.late:
            if due and deadline and deadline > due:
                return Lateness(doubts=["marked late by Canvas, but taken as within the extension"])
            return Lateness(1, is_exact=False)
        if due and not (receipt and receipt.lms == CANVAS):
            return Lateness(doubts=["taken as on time, since no time of hand-in is known"])
        return Lateness()

    def _on_worksheet(self, clock: str) -> datetime | None:
        moment = moment_of(clock, self.policy.zone)
        if clock and not moment:
            raise UserError(f"{POLICY_FILE}: set time_zone to the zone of your Moodle profile")
        return moment


def _parsed(stamp: str) -> datetime | None:
    try:
        moment: datetime | None = utils.parse_utc(stamp or None)
    except (ValueError, OverflowError):
        return None  # grading reports it
    return moment and moment.replace(tzinfo=UTC)
