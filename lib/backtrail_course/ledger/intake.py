"""Decide which of a student's hand-ins is marked, and who shares it. In doubt, the mark waits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from enum import StrEnum
from functools import cache
from pathlib import Path

from backtrail.running.cells import Unreadable, is_notebook, read_cells
from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.course.timestamp_file import STAMP_FILE, parse_stamp, read_stamp
from backtrail_course.grading.digests import digest
from backtrail_course.grading.records import DamagedRecord, read_record
from backtrail_course.grading.submission import files_in, work_digest
from backtrail_course.ledger.entries import HandIn, Register, in_zone, is_after
from backtrail_course.ledger.folders import Files, held_files, retire, shelve


@dataclass
class Arrival:
    """One student's or one team's hand-in, as an LMS gives it."""

    owner: str  # a person's number, or else
    team: str
    read: Callable[[], tuple[Files, list[str]]]  # returns the files, and notes on them
    lms: str = ""  # none, if it was put together by hand
    number: str = ""  # the one that this LMS has filed it under
    time: datetime | None = None
    is_late: bool | None = None
    serial: int = 0
    fetched: float = 0
    version: str = ""  # changes whenever the files do, so that they need not be fetched again
    page_address: str = ""
    paths: list[str] = field(default_factory=list)  # those that say whose it is
    earlier: list["Arrival"] = field(default_factory=list)  # their other attempts


class Effect(StrEnum):
    """What an arrival did."""

    NEW = "new"
    SAME = "unchanged"
    RETIMED = "with a new time"
    LATER = "resubmitted"
    MENDED = "mended"
    OLDER = "older than the one held"
    IN_DOUBT = "in doubt"
    KEPT = "kept as before"


@dataclass
class Intake:
    """Puts hand-ins into submitted/ and earlier/, and records them."""

    course: Course
    chapter: str
    assignment: Register
    zone: tzinfo | None
    take: Collection[str] = ()  # students whose hand-in here is the one, by the instructor's word
    force: bool = False  # the same for everybody, but it decides nothing within a team
    effects: dict[str, Effect] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def regroup(self, teams: Mapping[str, str]) -> None:
        """Put students in teams. Whoever leaves one has only their own work."""
        for student, team in teams.items():
            entry = self.assignment.students[student]
            if entry.team != team and entry.hand_in and entry.hand_in.is_teams:
                self._withdraw(student, "they no longer share a team's work")
            entry.team = team
        self._withdraw_stray_copies()

    def withdraw_fetched(self) -> None:
        """Set aside all that was fetched from the LMS, which has turned out to be other work."""
        for student, entry in self.assignment.students.items():
            entry.page_sent = entry.other_mark = ""
            if entry.hand_in and entry.hand_in.version:
                self._withdraw(student, "their work came from another assignment")

    def disown(self, path: str, files: Files, owner: str) -> None:
        """Take these files back from whoever was given them, now that they are `owner`'s."""
        for student, entry in self.assignment.students.items():
            if student == owner:
                continue
            if entry.rival == _describe(files).digest:
                entry.rival = ""
            if entry.hand_in and path in entry.hand_in.paths and self._held(student):
                if {*held_files(self._folder(student)).values()} & {*files.values()}:
                    self._withdraw(student, f"{path} is not theirs")

    def receive(self, arrivals: Iterable[Arrival], ids: Mapping[str, str]) -> None:
        """Take in these hand-ins, in which students' own must come before teams'."""
        members, is_exam = self._members(), self.course.is_exam(self.chapter)
        for arrival in arrivals:
            student = ids.get(arrival.owner, "")
            held = self._held(student) if student else None
            if arrival.team:
                self._receive(members[arrival.team], arrival, is_teams=True)
            elif held and held.is_teams and not held.stands_alone:  # a new version of the team's
                sharing = self.assignment.teams()[self.assignment.students[student].team]
                self._receive(sharing, arrival, is_teams=True)
            elif student:
                self._receive([student], arrival, stands_alone=is_exam)
        self._share_all()

    def keep(self, students: Collection[str]) -> None:
        """Settle these students' doubts in favour of what they have in submitted/."""
        entries = self.assignment.students
        for student in students:
            entries[student].rival, entries[student].old_correction = "", None
        for members in self.assignment.teams().values():
            is_divided = self.assignment.is_divided(members)
            for student in set(members).intersection(students):
                hand_in = entries[student].hand_in
                if hand_in and is_divided:
                    hand_in.stands_alone = not hand_in.copied_from
                for member in () if is_divided else members:
                    entries[member].rival = ""
        for student, effect in self.effects.items():
            if effect is Effect.IN_DOUBT and not entries[student].rival:
                self.effects[student] = Effect.KEPT
        self._withdraw_stray_copies()
        self._share_all()

    def _members(self) -> dict[str, list[str]]:
        members = defaultdict(list)
        for student, entry in self.assignment.students.items():
            members[entry.team].append(student)
        return members

    def _folder(self, student: str) -> Path:
        return self.course.folder("submitted", self.chapter, student)

    def _held(self, student: str) -> HandIn | None:
        """Return the hand-in in submitted/, even one that came by another way."""
        entry, folder = self.assignment.students[student], self._folder(student)
        if not folder.is_dir():
            return None
        if not entry.hand_in:
            entry.hand_in = _describe(held_files(folder))
            with suppress(ValueError):
                entry.hand_in.time = parse_stamp(read_stamp(folder), filter(None, [self.zone]))
        if entry.team and not entry.hand_in.code:
            entry.hand_in.code = _describe(held_files(folder)).code
        return entry.hand_in

    def _receive(self, students: list[str], arrival: Arrival, **kind: bool) -> None:
        read, is_chosen = cache(arrival.read), bool(set(students).intersection(self.take))
        for student in students:
            entry, held = self.assignment.students[student], self._held(student)
            if held and held.version == arrival.version != "" and not is_chosen:
                same = replace(held, time=arrival.time, is_late=arrival.is_late)
                self.effects[student] = self._confirm(student, held, same, is_forced=False)
                continue
            files, notes = read()
            self.notes += [f"{student}: {note}." for note in notes]
            new = replace(_describe(files, arrival), **kind)  # type: ignore[arg-type]
            is_namesakes = arrival.lms == entry.lms and arrival.number not in ("", entry.number)
            effect = self._compare(student, held, new, is_chosen, is_namesakes and new.is_own)
            if effect in (Effect.OLDER, Effect.IN_DOUBT):
                self._keep_as_earlier(student, files, arrival)
                entry.rival = new.digest if effect is Effect.IN_DOUBT else entry.rival
            elif held and effect is Effect.SAME and new.digest == held.digest:
                effect = self._confirm(student, held, new, is_chosen or self.force)
            elif effect is not Effect.SAME or new.digest not in entry.seen:  # or it was put back
                if held and not (arrival.lms or arrival.time):  # lateness stays with the work
                    new.time, new.is_late, new.stamp = held.time, held.is_late, held.stamp
                    new.serial, new.fetched, new.version = held.serial, held.fetched, held.version
                    stamp = read_stamp(self._folder(student))
                    files = files | ({STAMP_FILE: stamp.encode()} if stamp else {})
                elif held and new.time and new.time == held.time:
                    new.fetched = 0  # that time may be the old work's, so any later one counts
                self._put(student, new, files)
            if arrival.lms and effect not in (Effect.OLDER, Effect.IN_DOUBT):
                entry.page_address = arrival.page_address
                if arrival.number and not arrival.team:
                    entry.lms, entry.number = arrival.lms, arrival.number
            for attempt in arrival.earlier:
                self._keep_as_earlier(student, attempt.read()[0], attempt)
            self.effects[student] = effect

    def _compare(
        self, student: str, held: HandIn | None, new: HandIn, is_chosen: bool, is_anothers: bool
    ) -> Effect:
        """Return how the new hand-in stands to the one held, which may be a namesake's."""
        entry = self.assignment.students[student]
        if not held:
            return Effect.NEW
        if new.digest in (held.digest, _describe(held_files(self._folder(student))).digest):
            return Effect.SAME
        is_seen = new.digest in entry.seen and new.digest != entry.rival
        unknown = Effect.OLDER if is_seen else Effect.IN_DOUBT
        if (new.is_teams or is_anothers) and held.is_own and not is_chosen:
            return unknown  # nothing displaces a student's own work unasked
        if is_chosen or self.force or (held.copied_from and not is_seen):
            return Effect.LATER
        if new.version and held.version:  # the LMS itself says that this is the work now
            return Effect.LATER
        if new.serial and held.serial and new.serial != held.serial:
            return Effect.LATER if new.serial > held.serial else Effect.OLDER
        if is_after(held.time, new.time, self.zone):
            return Effect.OLDER
        if is_after(new.time, held.time, self.zone) and (new.fetched > held.fetched or not is_seen):
            return Effect.LATER
        return Effect.MENDED if not is_seen and self._is_unreadable(student) else unknown

    def _is_unreadable(self, student: str) -> bool:
        """Return whether the hand-in held can get no mark, so that none is lost with it."""
        folder = self._folder(student)
        with suppress(DamagedRecord):
            record = read_record(self.course, self.chapter, student)
            if record and record.work == work_digest(folder):
                return bool(record.problem)
        for path in (each for each in files_in(folder) if _is_code(each.name)):
            with suppress(Unreadable):
                read_cells(path)
                return False
        return True

    def _confirm(self, student: str, held: HandIn, new: HandIn, is_forced: bool) -> Effect:
        """Add what is newly known of a hand-in that is here already."""
        before, is_later = held.time, is_after(new.time, held.time, self.zone)
        if new.version:
            held.is_returned &= held.version == new.version  # a new attempt needs its own mark
            held.time, held.is_late, held.version = new.time, new.is_late, new.version
        elif is_later and new.fetched <= held.fetched and not is_forced:
            self.notes.append(f"{student}: has changed their work since: download it again.")
        elif (
            new.time and (is_later or is_forced or not held.time)
        ) or 0 < new.serial >= held.serial:
            held.time, held.is_late = new.time or held.time, new.is_late
            held.serial = max(held.serial, new.serial)
            if is_later:
                self.notes.append(f"{student}: the time has changed but not the work.")
        held.fetched = max(held.fetched, new.fetched)
        held.is_teams, held.copied_from = new.is_teams, ""
        if is_forced:
            self.assignment.students[student].rival = ""
        is_new_time = self._stamp(student, held, is_forced or held.time != before)
        return Effect.RETIMED if is_new_time else Effect.SAME

    def _put(self, student: str, new: HandIn, files: Files) -> None:
        entry, folder = self.assignment.students[student], self._folder(student)
        # The files are there already if a command was killed before it could record them.
        if not folder.is_dir() or _describe(held_files(folder)).digest != _describe(files).digest:
            shelve(self.course, self.chapter, student, files, current=True)
        if entry.hand_in and entry.hand_in.digest not in (new.digest, *entry.seen):
            entry.seen.append(entry.hand_in.digest)
        entry.hand_in, entry.rival = new, ""
        self._stamp(student, new, replaces_correction=False)

    def _stamp(self, student: str, hand_in: HandIn, replaces_correction: bool) -> bool:
        """Write the time for nbgrader, and return whether that changed anything."""
        stamp, found = self._stamp_for(hand_in.time), read_stamp(self._folder(student))
        if not stamp or not (replaces_correction or found in ("", stamp, hand_in.stamp)):
            return False
        if stamp != found:
            write_whole(self._folder(student) / STAMP_FILE, stamp.encode())
        hand_in.stamp = stamp
        return stamp != found

    def _stamp_for(self, time: datetime | None) -> str:
        moment = in_zone(time, self.zone)
        return f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC" if moment else ""

    def _keep_as_earlier(self, student: str, files: Files, arrival: Arrival) -> None:
        entry, version = self.assignment.students[student], _describe(files).digest
        if version not in (*entry.seen, entry.hand_in and entry.hand_in.digest):
            stamp = self._stamp_for(arrival.time)
            stamped = files | ({STAMP_FILE: stamp.encode()} if stamp else {})
            shelve(self.course, self.chapter, student, stamped, current=False)
            entry.seen.append(version)
            self.notes.append(f"{student}: kept in earlier/, unmarked: {', '.join(files)[:200]}.")

    def _share_all(self) -> None:
        is_exam = self.course.is_exam(self.chapter)
        for team, members in self._members().items():
            if team:
                self._share(members, is_exam)

    def _share(self, members: list[str], is_exam: bool) -> None:
        """Give a member's work to partners who have none, or who hold a copy of the last."""
        held = {key: hand_in for key in members if (hand_in := self._held(key))}
        sharing = [key for key, hand_in in held.items() if not hand_in.stands_alone]
        chosen = [key for key in held if key in self.take and not is_exam]
        if self.assignment.is_divided(chosen):
            chosen = []
        agreed = [] if self.assignment.is_divided(sharing) or is_exam else sharing
        for student in members:
            own = held.get(student)
            source = next(iter(chosen or ([own.copied_from] if own else agreed)), "")
            if source not in held or source == student:
                continue
            original = held[source]
            original.stands_alone = False
            files = held_files(self._folder(source))
            is_repaired = own and chosen and files != held_files(self._folder(student))
            if own and not own.copied_from and own.code == original.code and not is_repaired:
                continue
            sender = "" if original.is_teams else original.copied_from or source
            copy = replace(original, copied_from=sender, stamp=own.stamp if own else "")
            copy.is_returned = False
            if own and own.digest == copy.digest and not is_repaired:
                copy.is_returned = own.is_returned
                self.assignment.students[student].hand_in = copy
                self._stamp(student, copy, replaces_correction=False)
                self.effects.setdefault(student, Effect.SAME)
            else:
                self._put(student, copy, files)
                self.effects[student] = Effect.LATER if own else Effect.NEW

    def _withdraw_stray_copies(self) -> None:
        teams = self.assignment.team_by_student()
        for student, entry in self.assignment.students.items():
            sender = entry.hand_in and entry.hand_in.copied_from
            if sender and teams.get(sender) != entry.team:
                self._withdraw(student, "they no longer share a team's work")

    def _withdraw(self, student: str, why: str) -> None:
        retire(self.course, self.chapter, student)
        entry = self.assignment.students[student]
        entry.hand_in, entry.seen, entry.rival, entry.page_address = None, [], "", ""
        self.effects.pop(student, None)
        self.notes.append(f"{student}: {why}, so it is now in earlier/.")


def _is_code(name: str) -> bool:
    return is_notebook(Path(name)) or ".py" in name.lower()


def _describe(files: Files, arrival: Arrival | None = None) -> HandIn:
    digests = {name: digest(data) for name, data in files.items() if name != STAMP_FILE}
    code = sorted(each for name, each in digests.items() if _is_code(name))
    hand_in = HandIn(digest(ascii(sorted(digests.items())).encode()), digest(ascii(code).encode()))
    if arrival:
        hand_in.time, hand_in.is_late = arrival.time, arrival.is_late
        hand_in.serial, hand_in.fetched = arrival.serial, arrival.fetched
        hand_in.paths, hand_in.version = arrival.paths, arrival.version
    return hand_in
