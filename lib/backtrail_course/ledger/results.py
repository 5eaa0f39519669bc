"""Each student's result: the mark, less what lateness costs. It is worked out afresh each time."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property, partial

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from backtrail_course.course import Course
from backtrail_course.course.late_rules import OwnRules, read_late_rules
from backtrail_course.grading.plan import Plan, make_plan
from backtrail_course.ledger.deadlines import NEVER, Deadlines
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.marks import Mark, Status, read_marks
from backtrail_course.ledger.storage import read_ledger
from backtrail_course.wording import counted, date_and_time


@dataclass
class Lateness:
    days: float = 0  # after the student's own due date
    called_late_by: str = ""  # an LMS that gave no time
    due: datetime | None = None
    cut_off: datetime | None = None  # only if the work came in after it
    doubts: list[str] = field(default_factory=list)  # for the instructor
    spent: float = 0  # late days
    left: float = 0
    per_cent: float = 0

    @property
    def due_in_words(self) -> str:
        return date_and_time(self.due) if self.due else ""

    @property
    def cut_off_in_words(self) -> str:
        return f"after the cut-off of {date_and_time(self.cut_off)}" if self.cut_off else ""

    @property
    def since(self) -> str:
        """The due date, to follow a remark."""
        return f" (due {self.due_in_words})" if self.due else ""

    @property
    def in_words(self) -> str:
        if self.called_late_by:
            return f"marked late by {self.called_late_by}, which counts as one day"
        days, minutes = divmod(round(self.days * 24 * 60), 24 * 60)
        parts = {"day": days, "hour": minutes // 60, "minute": 0 if days else minutes % 60}
        return " ".join(counted(n, unit) for unit, n in parts.items() if n) + " late"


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
    def why_blank(self) -> str:
        return f"{self.mark.student.title}: {self.mark.status}, {self.mark.reason}"

    @property
    def on_lateness(self) -> str:
        """All that the instructor should know of it, or nothing."""
        late = self.lateness
        said = [late.in_words] if late.days else []
        said += [late.cut_off_in_words] if late.cut_off else []
        said += [f"{counted(late.spent, 'late day')} spent"] if late.spent else []
        said += [f"{counted(self.penalty, 'point')} off"] if self.penalty else []
        return "; ".join(said + late.doubts)


def scaled(score: float, points: float, maximum: float) -> float:
    """Return a score out of `points` as an LMS gets it: out of `maximum`, to two decimals."""
    return round(score / points * maximum, 2)


def spend(days_late: float, balance: float) -> tuple[float, int]:
    """Return the late days to spend, and the days still charged. None is spent for nothing."""
    charged = math.ceil(max(0, days_late - balance))
    return math.ceil(2 * max(0, days_late - charged)) / 2, charged


class Term:
    """Everybody's results in every chapter, as they stand now. It writes nothing."""

    def __init__(self, course: Course, ledger: Ledger | None = None) -> None:
        self.course, self.rules = course, read_late_rules(course)
        self.ledger = ledger or read_ledger(course)
        step = AssignLatePenalties(parent=course.coursedir.parent)
        step.init_plugin()
        plugin = step.plugin_inst
        is_idle = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
        self.plugin = None if is_idle else plugin  # nbgrader's, if the course has set one up
        self.deadlines = cache(partial(Deadlines, course, self.rules, self.ledger, not is_idle))
        self.chapters = course.assignments()
        self._earning = cache(self._earning_results)
        self._rules = cache(self._rules_in_force)

    @cached_property
    def in_order(self) -> list[str]:
        """The chapters by due date, which is the order in which late days are spent."""
        return sorted(self.chapters, key=lambda chapter: self.deadlines(chapter).usual or NEVER)

    def results(self, plan: Plan, only: Collection[str] = ()) -> dict[str, Result]:
        chapter, points, results = plan.assignment, plan.points, {}
        doubts = self.ledger.of(chapter).doubts(self.deadlines(chapter).corrected)
        for student, mark in read_marks(self.course, self.ledger, plan, doubts, only).items():
            if mark.status is Status.MISSING and self.deadlines(chapter).joined_late(student):
                continue
            late = self._lateness(chapter, student)
            penalty = points * late.per_cent / 100
            if not (penalty or self.deadlines(chapter).is_in_file):
                charges = self.plugins_charges(chapter, student, mark)
                penalty = mark.stored_penalty if charges is None else sum(charges.values())
            result = results[student] = Result(mark, late, min(max(mark.total, 0), penalty))
            if chapter in self.rules.earn and result.score is not None:
                share = round(100 * result.score / points, 6) if points else 0
                steps = self.rules.earn[chapter].items()
                result.earned = max((days for least, days in steps if share >= least), default=0)
        return results

    def plugins_charges(self, chapter: str, student: str, mark: Mark) -> dict[str, float] | None:
        """Return nbgrader's late penalty by notebook, or None to leave what its gradebook has."""
        late = self._delay(chapter, student)
        if not (self.plugin and late.days and self._is_plugins(chapter, late)):
            return {} if self.plugin or (late.due and not late.days) else None
        seconds, charge = round(late.days * 24 * 60 * 60), self.plugin.late_submission_penalty
        return {
            notebook: max(0.0, min(float(charge(student, score, seconds) or 0), score))
            for notebook, score in mark.by_notebook().items()
        }

    def late_days_left(self, student: str, after: list[str] | None = None) -> float:
        """Return the days given and earned, less those spent on these chapters, or on any."""
        results = (self._earning(chapter).get(student) for chapter in self.rules.earn)
        balance = self.rules.late_days + sum(each.earned or 0 for each in results if each)
        for chapter in self.in_order if after is None else after:
            late = self._delay(chapter, student)
            if late.days:
                balance -= self._spend(chapter, late, balance)[0]
        return balance

    def _earning_results(self, chapter: str) -> dict[str, Result]:
        has_work = chapter in self.chapters and self.course.students(chapter)
        return self.results(make_plan(self.course, chapter)) if has_work else {}

    def _lateness(self, chapter: str, student: str) -> Lateness:
        late = self._delay(chapter, student)
        if not late.days or self._is_plugins(chapter, late):
            return late
        earlier = self.in_order[: self.in_order.index(chapter)]
        may_spend = self._may_spend(chapter, late)
        balance = self.late_days_left(student, earlier) if may_spend else 0
        late.spent, charged = self._spend(chapter, late, balance)
        late.left = balance - late.spent
        penalty_per_day, _ = self._rules(chapter)
        late.per_cent = 100 if late.cut_off else min(100, charged * penalty_per_day)
        for earning in self.rules.earn if late.per_cent and may_spend else []:
            result = self._earning(earning).get(student)
            if result and result.mark.status not in (Status.MARKED, Status.MISSING):
                late.doubts.append(f"may yet earn late days in {earning}")
        return late

    def _spend(self, chapter: str, late: Lateness, balance: float) -> tuple[float, int]:
        spent, charged = spend(late.days, min(balance, self._may_spend(chapter, late)))
        is_lost_anyway = charged * self._rules(chapter)[0] >= 100
        return spend(late.days, 0) if is_lost_anyway else (spent, charged)

    def _may_spend(self, chapter: str, late: Lateness) -> float:
        return 0 if late.cut_off or self._is_plugins(chapter, late) else self._rules(chapter)[1]

    def _rules_in_force(self, chapter: str) -> tuple[float, float]:
        """Return the penalty for a day, and the most late days that the chapter takes."""
        own, usual = self.rules.own.get(chapter, OwnRules()), self.rules.penalty_per_day
        penalty = usual if own.penalty_per_day is None else own.penalty_per_day
        is_worth_saving = usual or any(each.penalty_per_day for each in self.rules.own.values())
        if chapter in self.rules.earn or (is_worth_saving and not penalty):
            return penalty, 0  # they would buy late days, or nothing
        if own.late_days is None:
            return penalty, 0 if self.course.is_exam(chapter) else math.inf
        return penalty, own.late_days

    def _is_plugins(self, chapter: str, late: Lateness) -> bool:
        """Return whether nbgrader's late plug-in decides the cost. It needs a time."""
        return bool(self.plugin) and not (self.deadlines(chapter).is_in_file or late.called_late_by)

    def _delay(self, chapter: str, student: str) -> Lateness:
        delay, register = self.deadlines(chapter).delay(student), self.ledger.of(chapter)
        if register.lms_deducts:
            left = f"late, and its penalty is left to {register.lms}"
            return Lateness(due=delay.due, doubts=[left] if delay.days else [])
        return Lateness(delay.days, delay.called_late_by, delay.due, delay.cut_off, [*delay.doubts])
