"""Each student's one deadline, and how long after it their work came in.

docs/reference/lateness.md states the rule. `Deadlines.deadline` is the only code that applies it.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from nbgrader import api
from sqlalchemy import select

from backtrail_course.course import Course
from backtrail_course.course.late_rules import RULES_FILE, LateRules, OwnRules
from backtrail_course.course.timestamp_file import AmbiguousZone, as_stored, parse_stamp, read_stamp
from backtrail_course.errors import UserError
from backtrail_course.ledger.entries import Enrolment, HandIn, Ledger, in_zone, is_after
from backtrail_course.ledger.folders import earlier_folder
from backtrail_course.ledger.people import read_students, student_called
from backtrail_course.wording import date_and_time

Value = TypeVar("Value")
NEVER = datetime.max.replace(tzinfo=UTC)


class Delay(NamedTuple):
    due: datetime | None
    handed_in: datetime | None = None
    days: float = 0
    called_late_by: str = ""  # an LMS that gave no time
    doubts: tuple[str, ...] = ()  # for the instructor
    cut_off: datetime | None = None  # only if the work came in after it


def _class_date(
    written: datetime | None, copied: datetime | None, in_gradebook: datetime | None
) -> datetime | None:
    """Return the date in the file or the one in the gradebook, whichever changed last."""
    if in_gradebook in (None, copied) or as_stored(written) not in (None, copied):
        return written
    return in_zone(in_gradebook, UTC)


class Deadlines:
    """One chapter's, from lateness.toml, the gradebook and the LMS."""

    def __init__(
        self, course: Course, rules: LateRules, ledger: Ledger, has_plugin: bool, chapter: str
    ) -> None:
        self.course, self.rules, self.ledger, self.chapter = course, rules, ledger, chapter
        written, assignment = rules.due.get(chapter), ledger.of(chapter)
        self.zone = (written and written.tzinfo) or rules.zone or UTC
        self.entries = assignment.students
        self.teams = {each: team for team in assignment.teams().values() for each in team}
        self.in_file = self._by_id("extensions", rules.extensions.get(chapter, {}))
        self.corrected = self._by_id("handed_in", rules.handed_in.get(chapter, {}))
        self.cut_off = rules.own.get(chapter, OwnRules()).cut_off
        self.is_in_file = bool(written) or chapter in rules.own
        table = api.SubmittedAssignment
        granted = select(table.student_id, table.extension).join(api.Assignment)
        granted = granted.where(api.Assignment.name == chapter)
        with course.gradebook() as gradebook:
            self.in_gradebook = {key: n for key, n in gradebook.db.execute(granted) if n}
            stored = gradebook.db.scalar(select(api.Assignment.duedate).filter_by(name=chapter))
        self.class_date = _class_date(written, assignment.copied_due, stored)
        is_overruled = stored not in (None, assignment.copied_due, as_stored(self.class_date))
        self.overruled = in_zone(stored, UTC) if is_overruled else None
        # Without a zone an LMS's dates mean nothing, which matters only once lateness costs.
        self.needs_zone = bool(self.is_in_file or rules.penalty_per_day or has_plugin)
        dates = Counter(each.due for each in self.entries.values() if each.due)
        self.usual_in_lms = max(sorted(dates, key=str), key=dates.__getitem__, default=None)

    @property
    def usual(self) -> datetime | None:
        """The date for a student who has none of their own."""
        return self.class_date or in_zone(self.usual_in_lms, self.rules.zone)

    @property
    def remark(self) -> str:
        """A line for the instructor, if the file and the gradebook have different dates."""
        written = self.rules.due.get(self.chapter)
        if written and self.overruled:
            return (
                f"{self.chapter} is due {date_and_time(written)}, as in {RULES_FILE}, and not "
                f"{date_and_time(self.overruled.astimezone(self.zone))}, as in the gradebook."
            )
        if not written or not self.class_date or as_stored(written) == as_stored(self.class_date):
            return ""
        return (
            f"{self.chapter} is due {date_and_time(self.class_date.astimezone(self.zone))}, "
            f"as set in formgrader after {RULES_FILE} said {date_and_time(written)}."
        )

    def deadline(self, student: str) -> datetime | None:
        """Return the student's deadline, in the zone of the course."""
        entry = self.entries.get(student, Enrolment())
        own = self._from_lms(entry.due)
        is_brought_forward = own and is_after(self.usual_in_lms, entry.due, self.zone)
        base = own if is_brought_forward else _latest(self.class_date, own)
        base = base or (self.cut_off if isinstance(self.cut_off, datetime) else None)
        extension = self.in_file.get(student)
        if isinstance(extension, timedelta):
            if not base:
                raise UserError(
                    f"{RULES_FILE}: extensions.{self.chapter}.{student}: days are added to a due "
                    "date, but the chapter has no date under [due] or in formgrader"
                )
            extension = self._later_by(base, extension)
        if not extension:
            granted = self.in_gradebook.get(student)
            extension = _latest(
                self._from_lms(entry.extension) if base else None,
                self._later_by(self.usual, granted) if self.usual and granted else None,
            )
        deadline = _latest(base, extension)
        return deadline and deadline.astimezone(self.zone)

    def joined_late(self, student: str) -> bool:
        """Return whether a roster that was taken after their deadline did not have them yet."""
        after = self.entries.get(student, Enrolment()).joined_after
        due = self.deadline(student) if after else None
        return bool(due and due.timestamp() < after)

    def too_early(self) -> dict[str, datetime]:
        """Return the deadline of each student whose page could still help them, or a partner."""
        now, waiting = datetime.now(UTC), {}
        for student in [] if self.chapter in self.course.settings.early_feedback else self.entries:
            due = _latest(*map(self.deadline, self.teams.get(student, [student])))
            if due and due > now:
                waiting[student] = due
        return waiting

    def delay(self, student: str) -> Delay:
        due, entry = self.deadline(student), self.entries.get(student, Enrolment())
        if not self.course.folder("submitted", self.chapter, student).is_dir():
            return Delay(due)
        if not due and self.cut_off is not None:
            raise UserError(
                f"{RULES_FILE}: rules.{self.chapter}.cut_off counts from a due date, "
                "but the chapter has none under [due] or in formgrader"
            )
        hand_in, lms = self._first_hand_in(student), entry.lms or "the LMS"
        if due and (moment := self.handed_in(student)):
            minutes = _minutes_after(moment, due)
            doubts: tuple[str, ...] = ()
            if minutes > 0 and hand_in.is_late is False and moment == self._from_lms(hand_in.time):
                doubts = (f"{lms} does not call it late: check the due date and time_zone",)
            cut_off = self._cut_off_after(due)
            if not cut_off or _minutes_after(moment, cut_off) <= 0:
                cut_off = None
            elif earlier_folder(self.course, self.chapter, student).is_dir():
                doubts += ("an earlier hand-in is in earlier/",)
            return Delay(due, moment, max(0, minutes / (24 * 60)), "", doubts, cut_off)
        if hand_in.is_late:
            if due and (not self.usual or due > self.usual):
                doubt = f"marked late by {lms}, but taken as within the extension"
                return Delay(due, doubts=(doubt,))
            if due and self._cut_off_after(due) == due:
                return Delay(due, None, 1, lms, cut_off=due)
            doubt = "taken as before the cut-off: give its time under [handed_in]"
            return Delay(due, None, 1, lms, (doubt,) * (self.cut_off is not None))
        if due and hand_in.is_late is None:
            return Delay(due, doubts=("taken as on time, since no time of hand-in is known",))
        return Delay(due)

    def handed_in(self, student: str) -> datetime | None:
        """Return when the work came in. A correction for one member of a team holds for all."""
        team = self.teams.get(student, [student])
        given = {self.corrected[each] for each in team if each in self.corrected}
        if len(given) > 1:
            raise UserError(
                f"{RULES_FILE}: handed_in.{self.chapter}: {' and '.join(team)} share one hand-in, "
                "so give one time for it"
            )
        stamps = filter(None, map(self._stamped, dict.fromkeys([student, *team])))
        corrected = next(iter(given), None) or next(stamps, None)
        return corrected or self._from_lms(self._first_hand_in(student).time)

    def _first_hand_in(self, student: str) -> HandIn:
        """Return their hand-in, or the first if several of their team sent the same work."""
        team = (self.entries.get(each, Enrolment()) for each in self.teams.get(student, [student]))
        return min(
            (each.hand_in for each in team if each.hand_in),
            key=lambda each: (in_zone(each.time, self.zone) or NEVER, each.is_late is not False),
            default=HandIn(""),
        )

    def _stamped(self, student: str) -> datetime | None:
        """Return the time in timestamp.txt, unless it is only our copy of the LMS's."""
        stamp = read_stamp(self.course.folder("submitted", self.chapter, student))
        hand_in = self.entries.get(student, Enrolment()).hand_in
        if not stamp or (hand_in and stamp == hand_in.stamp):
            return None
        config = self.course.coursedir.parent.config
        zones = [self.rules.zone] if self.rules.zone else []
        with suppress(LookupError, ValueError, OSError):
            zones.append(ZoneInfo(config.Exchange.get("timezone", "UTC")))
        try:
            return parse_stamp(stamp, zones)
        except AmbiguousZone as error:
            if self.needs_zone:
                raise UserError(
                    f"{student}'s timestamp.txt is in {error}, which several places use: "
                    f"set time_zone in {RULES_FILE} to the one that is meant"
                ) from None
        except ValueError:
            pass  # grading reports it
        return None

    def _cut_off_after(self, due: datetime) -> datetime | None:
        """Return the last moment for a student with this deadline, which is never before it."""
        if isinstance(self.cut_off, timedelta):
            return self._later_by(due, self.cut_off).astimezone(self.zone)
        return self.cut_off and _latest(due, self.cut_off)

    def _later_by(self, moment: datetime, span: timedelta) -> datetime:
        """Return the sum. Days and half days keep the hour, even where the clocks change."""
        return moment.astimezone(UTC if span % timedelta(hours=12) else self.zone) + span

    def _from_lms(self, time: datetime | None) -> datetime | None:
        moment = in_zone(time, self.rules.zone)
        if time and not moment and self.needs_zone:
            raise UserError(f"{RULES_FILE}: set time_zone to the zone of your LMS profile")
        return moment

    def _by_id(self, section: str, entries: Mapping[str, Value]) -> dict[str, Value]:
        if not entries:
            return {}
        students, found = read_students(self.course, self.ledger).values(), {}
        where = f"{RULES_FILE}: {section}.{self.chapter}"
        for name, value in entries.items():
            try:
                found[student_called(name, students, where)] = value
            except UserError:
                if self.course.students(self.chapter):  # by now, a misspelt name would cost marks
                    raise
        return found


def _minutes_after(moment: datetime, limit: datetime) -> float:
    """Return the whole minutes between them, so that nobody is late within the due minute."""
    return moment.timestamp() // 60 - limit.timestamp() // 60


def _latest(*moments: datetime | None) -> datetime | None:
    return max(filter(None, moments), key=datetime.timestamp, default=None)
