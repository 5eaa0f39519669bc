"""Each student's one deadline, and how long after it their work came in.

docs/reference/lateness.md states the rule.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary
from zoneinfo import ZoneInfo

from nbgrader import api
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select

from backtrail.running.cells import Unreadable
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan
from backtrail_course.term.canvas import CANVAS
from backtrail_course.term.clocks import moment_of
from backtrail_course.term.hand_in_folders import earlier_folder
from backtrail_course.term.people import read_students
from backtrail_course.term.policy import POLICY_FILE, Policy, Rules, read_policy
from backtrail_course.term.receipts import Receipt, read_receipts
from backtrail_course.term.stamps import AmbiguousZone, as_stored, parse_stamp, read_stamp
from backtrail_course.term.stored import read_stored, write_stored
from backtrail_course.term.team_marks import share_entries

Value = TypeVar("Value")
_NO_RECEIPT = Receipt("", "")


class Delay(NamedTuple):
    due: datetime | None
    handed_in: datetime | None = None
    days: float = 0
    is_exact: bool = True
    doubts: tuple[str, ...] = ()  # for the instructor
    cut_off: datetime | None = None  # only if the work came in after it


def in_words(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}"


class Deadlines:
    """One chapter's, from lateness.toml, the gradebook and Moodle's worksheet."""

    def __init__(
        self, course: Course, policy: Policy, gradebook: api.Gradebook, chapter: str
    ) -> None:
        self.course, self.policy, self.chapter = course, policy, chapter
        written = policy.due.get(chapter)
        self.zone = (written and written.tzinfo) or policy.zone or UTC
        self.receipts = read_receipts(course, chapter)
        self.in_file = self._by_id("extensions", policy.extensions.get(chapter, {}))
        self.corrected = self._by_id("handed_in", policy.handed_in.get(chapter, {}))
        self.cut_off = policy.rules.get(chapter, Rules()).cut_off
        self.is_in_file = bool(written) or chapter in policy.rules
        self.plugin = None if self.is_in_file else _late_plugin(course)
        self.class_date = _settle_class_date(course, gradebook, chapter, written)
        table = api.SubmittedAssignment
        granted = self._submissions().with_only_columns(table.student_id, table.extension)
        self.in_gradebook = {key: n for key, n in gradebook.db.execute(granted) if n}
        # Without a zone Moodle's dates mean nothing, which matters only once lateness costs.
        self.is_strict = bool(self.is_in_file or policy.penalty_per_day or self.plugin)
        dates = Counter(sorted(receipt.due for receipt in self.receipts.values() if receipt.due))
        self.moodles_usual = max(dates, key=dates.__getitem__, default="")

    @property
    def usual(self) -> datetime | None:
        """The date for a student who has none of their own."""
        return self.class_date or moment_of(self.moodles_usual, self.policy.zone)

    @property
    def remark(self) -> str:
        """A line for the instructor, if the file no longer has the date in force."""
        written = self.policy.due.get(self.chapter)
        if not written or not self.class_date or as_stored(written) == as_stored(self.class_date):
            return ""
        return (
            f"{self.chapter} is due {in_words(self.class_date.astimezone(self.zone))}, as set in "
            f"formgrader after {POLICY_FILE} said {in_words(written)}."
        )

    def deadline(self, student: str) -> datetime | None:
        """Return the student's deadline, in the zone of the course."""
        receipt = self.receipts.get(student, _NO_RECEIPT)
        own = self._on_worksheet(receipt.due)
        is_set_early = own and receipt.due < self.moodles_usual
        base = own if is_set_early else _latest(self.class_date, own)
        base = base or (self.cut_off if isinstance(self.cut_off, datetime) else None)
        extension = self.in_file.get(student)
        if isinstance(extension, timedelta):
            if not base:
                raise UserError(
                    f"{POLICY_FILE}: extensions.{self.chapter}.{student}: days are added to a due "
                    "date, but the chapter has no date under [due] or in formgrader"
                )
            extension = self._later_by(base, extension)
        if not extension:
            granted = self.in_gradebook.get(student)
            extension = _latest(
                self._on_worksheet(receipt.extension) if base else None,
                self._later_by(self.usual, granted) if self.usual and granted else None,
            )
        deadline = _latest(base, extension)
        return deadline and deadline.astimezone(self.zone)

    def delay(self, student: str) -> Delay:
        due, receipt = self.deadline(student), self.receipts.get(student, _NO_RECEIPT)
        if not self.course.folder("submitted", self.chapter, student).is_dir():
            return Delay(due)
        if not due and self.cut_off is not None:
            raise UserError(
                f"{POLICY_FILE}: rules.{self.chapter}.cut_off counts from a due date, "
                "but the chapter has none under [due] or in formgrader"
            )
        moment = self._handed_in(student, receipt) if due else None
        if due and moment:
            minutes = _minutes_after(moment, due)
            doubts: tuple[str, ...] = ()
            if minutes > 0 and receipt.on_time and moment == self._on_worksheet(receipt.clock):
                doubts = ("Moodle does not call it late: check the due date and time_zone",)
            cut_off = self._cut_off_after(due)
            if not cut_off or _minutes_after(moment, cut_off) <= 0:
                cut_off = None
            elif earlier_folder(self.course, self.chapter, student).is_dir():
                doubts += ("an earlier hand-in is in earlier/",)
            return Delay(due, moment, max(0, minutes / (24 * 60)), True, doubts, cut_off)
        if receipt.late:
            if due and (not self.usual or due > self.usual):
                doubt = "marked late by Canvas, but taken as within the extension"
                return Delay(due, doubts=(doubt,))
            if due and self._cut_off_after(due) == due:
                return Delay(due, days=1, is_exact=False, cut_off=due)
            doubt = "taken as before the cut-off: give its time under [handed_in]"
            return Delay(due, days=1, is_exact=False, doubts=(doubt,) * (self.cut_off is not None))
        if due and receipt.lms != CANVAS:
            return Delay(due, doubts=("taken as on time, since no time of hand-in is known",))
        return Delay(due)

    def _cut_off_after(self, due: datetime) -> datetime | None:
        """Return the last moment for a student with this deadline, which is never before it."""
        if isinstance(self.cut_off, timedelta):
            return self._later_by(due, self.cut_off).astimezone(self.zone)
        return self.cut_off and _latest(due, self.cut_off)

    def store(self, gradebook: api.Gradebook, student: str | None = None) -> None:
        """Put times of hand-in into the gradebook, with what nbgrader's plug-in charges now."""
        table, chosen = api.SubmittedAssignment, self._submissions()
        chosen = chosen.where(table.student_id == student) if student else chosen
        is_charged = chosen.with_only_columns(table.id).where(table.late_submission_penalty > 0)
        charged = set(gradebook.db.scalars(is_charged))
        columns = chosen.with_only_columns(table.id, table.student_id, table.timestamp)
        for key, owner, stored in gradebook.db.execute(columns).all():
            delay = self.delay(owner)
            if delay.handed_in and as_stored(delay.handed_in) != stored:
                gradebook.db.get(table, key).timestamp = as_stored(delay.handed_in)
            is_lifted = key in charged and not delay.days and (self.plugin or delay.due)
            if is_lifted or (self.plugin and delay.days):
                for notebook in gradebook.db.get(table, key).notebooks:
                    notebook.late_submission_penalty = self._charge(owner, notebook.score, delay)
        gradebook.db.commit()

    def _charge(self, student: str, score: float, delay: Delay) -> float | None:
        if not (self.plugin and delay.days and delay.is_exact):
            return None
        seconds = round(delay.days * 24 * 60 * 60)
        penalty = self.plugin.late_submission_penalty(student, score, seconds)
        return None if penalty is None else max(0.0, min(float(penalty), score))

    def _submissions(self) -> Any:
        table = api.SubmittedAssignment
        assignment = select(api.Assignment.id).filter_by(name=self.chapter).scalar_subquery()
        return select(table).where(table.assignment_id == assignment)

    def _later_by(self, moment: datetime, span: timedelta) -> datetime:
        """Days and half days go by the clock on the wall, even where that changes."""
        return moment.astimezone(UTC if span % timedelta(hours=12) else self.zone) + span

    def _handed_in(self, student: str, receipt: Receipt) -> datetime | None:
        if corrected := self.corrected.get(student):
            return corrected
        stamp = read_stamp(self.course.folder("submitted", self.chapter, student))
        if stamp in ("", receipt.stamp):  # so that a corrected zone counts at once
            return self._on_worksheet(receipt.clock)
        try:
            return parse_stamp(stamp, _local_zones(self.course, self.policy.zone))
        except AmbiguousZone as error:
            if self.is_strict:
                raise UserError(
                    f"{student}'s timestamp.txt is in {error}, which several places use: "
                    f"set time_zone in {POLICY_FILE} to the one that is meant"
                ) from None
        except ValueError:
            pass  # grading reports it
        return None

    def _on_worksheet(self, clock: str) -> datetime | None:
        moment = moment_of(clock, self.policy.zone)
        if clock and not moment and self.is_strict:
            raise UserError(f"{POLICY_FILE}: set time_zone to the zone of your LMS profile")
        return moment

    def _by_id(self, section: str, entries: Mapping[str, Value]) -> dict[str, Value]:
        students = list(read_students(self.course).values()) if entries else []
        ids = {name.casefold(): s.id for s in students for name in (s.email, s.id) if name}
        ids |= {student.id: student.id for student in students}
        found = {}
        for name, value in entries.items():
            if student := ids.get(name) or ids.get(name.strip().casefold()):
                found[student] = value
            elif self.course.students(self.chapter):  # a slip of the pen would cost someone marks
                raise UserError(
                    f"{POLICY_FILE}: {section}.{self.chapter}: no student has the id or e-mail "
                    f"{name!r} (nbgrader db student list shows them)"
                )
        return found


def _minutes_after(moment: datetime, limit: datetime) -> float:
    """Moodle prints no seconds, so nobody is late within the due minute."""
    return moment.timestamp() // 60 - limit.timestamp() // 60


def _latest(*moments: datetime | None) -> datetime | None:
    return max(filter(None, moments), key=datetime.timestamp, default=None)


def _settle_class_date(
    course: Course, gradebook: api.Gradebook, chapter: str, written: datetime | None
) -> datetime | None:
    """Return the file's date or formgrader's, whichever changed last, and show it in formgrader."""
    remedy = f"delete it: the date in {POLICY_FILE} will then replace formgrader's"
    copied = read_stored(course, "due", chapter, datetime.fromisoformat, remedy).get("copied")
    assignment = gradebook.db.scalar(select(api.Assignment).filter_by(name=chapter))
    if assignment is None:
        return written
    wanted, due = as_stored(written), assignment.duedate
    if due in (None, copied) or wanted not in (None, copied):
        due = assignment.duedate = wanted
        gradebook.db.commit()
    if wanted != copied:
        write_stored(course, "due", chapter, {"copied": wanted.isoformat()} if wanted else {})
    return due.replace(tzinfo=UTC) if due else None


def _late_plugin(course: Course) -> Any:
    """Return nbgrader's late plug-in, if the course has set one up."""
    step = AssignLatePenalties(parent=course.coursedir.parent)
    step.init_plugin()
    plugin = step.plugin_inst
    is_idle = type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none"
    return None if is_idle else plugin


def _local_zones(course: Course, zone: tzinfo | None) -> list[tzinfo]:
    zones = [zone] if zone else []
    with suppress(LookupError, ValueError, OSError):
        zones.append(ZoneInfo(course.coursedir.config.Exchange.get("timezone", "UTC")))
    return zones


def read_timestamp(course: Course, assignment: str, student: str) -> datetime | None:
    """Return the time in a hand-in's timestamp.txt, as the gradebook holds times."""
    stamp = read_stamp(course.folder("submitted", assignment, student))
    try:
        return as_stored(parse_stamp(stamp, _local_zones(course, None))) if stamp else None
    except AmbiguousZone:
        return None  # `Deadlines` settles it, or asks for the zone
    except ValueError:
        raise Unreadable(f"timestamp.txt holds no time: {stamp[:40]!r}") from None


def bring_dates_up_to_date(course: Course, chapter: str) -> None:
    """Make the gradebook's due date, times, penalties and teams' marks those in force now."""
    with course.gradebook() as gradebook:
        share_entries(course, gradebook, chapter)
        Deadlines(course, read_policy(course), gradebook, chapter).store(gradebook)


_of_batch: WeakKeyDictionary[api.Gradebook, dict[str, Deadlines | None]] = WeakKeyDictionary()


def store_lateness(course: Course, plan: Plan, gradebook: api.Gradebook, student: str) -> None:
    """The same for one student who has just been graded. The dates are read once for a batch."""
    known, chapter = _of_batch.setdefault(gradebook, {}), plan.assignment
    with suppress(UserError):  # it need not stop grading: no mark goes out until it is put right
        if chapter not in known:
            known[chapter] = None
            known[chapter] = Deadlines(course, read_policy(course), gradebook, chapter)
        if deadlines := known[chapter]:
            deadlines.store(gradebook, student)
