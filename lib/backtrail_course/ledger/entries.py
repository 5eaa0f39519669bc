"""What the ledger holds. Scores, comments, names and addresses are in nbgrader's gradebook.

A time without a zone is as an LMS printed it, and is read in the course's zone whenever it is used.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo

_EARLIEST_ZONE = timezone(timedelta(hours=14))


def in_zone(time: datetime | None, zone: tzinfo | None) -> datetime | None:
    """Return the moment in UTC, or None if its zone is unknown."""
    zone = time.tzinfo or zone if time else None
    return time.replace(tzinfo=zone).astimezone(UTC) if time and zone else None


def is_after(first: datetime | None, second: datetime | None, zone: tzinfo | None) -> bool:
    """Return whether both times are known, and the first is the later."""
    first, second = in_zone(first, zone or UTC), in_zone(second, zone or UTC)
    return bool(first and second and first > second)


@dataclass
class HandIn:
    """One version of a student's work, and all that is known of when it came."""

    digest: str
    code: str = ""  # a digest of its code alone, whatever the files are called
    time: datetime | None = None
    is_late: bool | None = None  # by the LMS's own word
    serial: int = 0  # the LMS's number for the upload: a later one has a higher number
    version: str = ""  # the LMS's word for these very files
    fetched: float = 0  # when it was taken from the LMS, in seconds
    stamp: str = ""  # what was written to timestamp.txt: anything else there is a correction
    paths: list[str] = field(default_factory=list)  # in the download, which said whose it is
    is_teams: bool = False  # it came under the team's name
    copied_from: str = ""  # the partner who handed it in
    is_returned: bool = False  # its mark has been read back from the LMS
    stands_alone: bool = False  # it is not shared with the student's team

    @property
    def is_own(self) -> bool:
        return not (self.is_teams or self.copied_from)


@dataclass
class Enrolment:
    """One student in one assignment."""

    lms: str = ""
    number: str = ""  # the student's there
    on_roster: bool = False
    team: str = ""
    hand_in: HandIn | None = None  # the one in submitted/
    seen: list[str] = field(default_factory=list)  # digests of the others, in earlier/
    rival: str = ""  # the digest of one of those that may be the later
    old_correction: datetime | None = None  # a time that the instructor gave for earlier work
    page_address: str = ""  # where the LMS takes their feedback page
    page_sent: str = ""  # a digest of the page that is there
    # The rest is the LMS's latest word, which may be newer than the hand-in.
    as_of: float = 0  # in seconds
    due: datetime | None = None
    extension: datetime | None = None
    changed: datetime | None = None
    is_reopened: bool = False
    other_mark: str = ""  # a mark there that Backtrail did not send
    joined_after: float = 0  # when the last roster that lacked them was taken, in seconds

    def why_superseded(self, zone: tzinfo | None) -> str:
        """Return why the attempt now in the LMS is not the work that was collected, or ""."""
        if self.is_reopened:
            return f"{self.lms} has reopened the attempt, so the old work's mark does not belong"
        if not (self.changed and self.hand_in):
            return ""
        time, fetched = self.hand_in.time, self.hand_in.fetched
        if time or not fetched:
            is_newer = is_after(self.changed, time, zone)
        else:
            is_newer = is_after(
                self.changed, datetime.fromtimestamp(fetched, UTC), zone or _EARLIEST_ZONE
            )
        when = f"{self.changed:%Y-%m-%d %H:%M}"
        return f"{self.lms} shows a change on {when}, after the work that was collected" * is_newer


@dataclass
class Register:
    """All that the ledger holds of one assignment."""

    students: dict[str, Enrolment] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)  # the instructor's word, by path
    unplaced: list[str] = field(default_factory=list)  # of the last download, in words
    roster_as_of: float = 0  # when the latest one that was collected was taken, in seconds
    team_column: str = ""  # the instructor's word too, and the next by LMS
    mark_columns: dict[str, str] = field(default_factory=dict)
    copied_due: datetime | None = None  # the date last copied to the gradebook, in UTC
    # Manual marks and comments that are a partner's, by gradebook row. None: a marker removed it.
    copies: dict[str, float | str | None] = field(default_factory=dict)
    # By LMS, column and number: the marks sent, oldest first. Any of them may be in the LMS.
    sent: dict[str, list[float]] = field(default_factory=dict)
    lms: str = ""  # where the marks go, and what they are out of there
    maximum: float | None = None
    lms_deducts: bool = False  # it takes off a late penalty, so we take off none

    def renumber(self, student: str, number: str) -> None:
        """Give the student another number in their LMS. The marks sent to them stay ours."""
        entry = self.students[student]
        for key in list(self.sent):
            column, _, old = key.rpartition("/")
            if column.startswith(f"{entry.lms}/") and old == entry.number:
                self.sent[f"{column}/{number}"] = self.sent.pop(key)
        entry.number = number

    def members(self) -> dict[str, list[str]]:
        """Return everybody by their team, whether or not they have work."""
        members = defaultdict(list)
        for student, entry in self.students.items():
            members[entry.team].append(student)
        return members

    def teams(self) -> dict[str, list[str]]:
        """Return, by team, the members who share a hand-in."""
        teams = defaultdict(list)
        for student, each in sorted(self.students.items()):
            if each.team and each.hand_in and not each.hand_in.stands_alone:
                teams[each.team].append(student)
        return dict(teams)

    def team_by_student(self) -> dict[str, str]:
        return {member: team for team, members in self.teams().items() for member in members}

    def is_divided(self, members: list[str]) -> bool:
        """Return whether these students have different code."""
        hand_ins = (self.students[member].hand_in for member in members)
        return len({each.code for each in hand_ins if each and each.code}) > 1

    def doubts(self, corrected: Mapping[str, datetime]) -> dict[str, str]:
        """Return, for each student whose mark must wait, the question and how to answer it.

        `corrected` has the times of hand-in that the instructor gives now.
        """
        doubts = {
            student: f"nothing says which of two hand-ins is the later: collect the second again, "
            f"with --take {student} to mark it or --keep {student} to mark the first"
            for student, each in self.students.items()
            if each.rival
        }
        for student, time in corrected.items():
            if student in self.students and time == self.students[student].old_correction:
                doubts[student] = (
                    "their time under [handed_in] was given for earlier work: change or remove it, "
                    f"or collect again with --keep {student} if it is still right"
                )
        for team, members in self.teams().items():
            if self.is_divided(members):
                doubt = (
                    f"the members of {team} have different work: collect again with --take STUDENT "
                    "to give them all that student's, or --keep STUDENT to mark one on their own"
                )
            else:
                doubt = next((doubts[each] for each in members if each in doubts), "")
            doubts |= dict.fromkeys(members if doubt else [], doubt)
        return doubts


@dataclass
class KnownAs:
    """What rosters have called a student. The gradebook has room for only one id."""

    login: str = ""
    ids: list[str] = field(default_factory=list)


@dataclass
class Ledger:
    people: dict[str, KnownAs] = field(default_factory=dict)
    assignments: dict[str, Register] = field(default_factory=dict)

    def of(self, chapter: str) -> Register:
        return self.assignments.setdefault(chapter, Register())
