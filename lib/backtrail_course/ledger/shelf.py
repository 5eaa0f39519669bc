"""An assignment's hand-ins, in submitted/ and earlier/, and their entries in the ledger."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from enum import StrEnum
from pathlib import Path

from backtrail.running.cells import is_notebook
from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.course.timestamp_file import STAMP_FILE, parse_stamp, read_stamp
from backtrail_course.grading.digests import digest
from backtrail_course.ledger.entries import HandIn, Register, in_zone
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
class Shelf:
    """Moves and records hand-ins as it is told. `intake` and `sharing` decide which."""

    course: Course
    chapter: str
    assignment: Register
    zone: tzinfo | None
    effects: dict[str, Effect] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def folder(self, student: str) -> Path:
        return self.course.folder("submitted", self.chapter, student)

    def held(self, student: str) -> HandIn | None:
        """Return the hand-in in submitted/, even one that came by another way."""
        entry, folder = self.assignment.students[student], self.folder(student)
        if not folder.is_dir():
            return None
        if not entry.hand_in:
            entry.hand_in = describe(held_files(folder))
            with suppress(ValueError):
                entry.hand_in.time = parse_stamp(read_stamp(folder), filter(None, [self.zone]))
        if entry.team and not entry.hand_in.code:
            entry.hand_in.code = describe(held_files(folder)).code
        return entry.hand_in

    def put(self, student: str, new: HandIn, files: Files) -> None:
        entry, folder = self.assignment.students[student], self.folder(student)
        # The files are there already if a command was killed before it could record them.
        if not folder.is_dir() or describe(held_files(folder)).digest != describe(files).digest:
            shelve(self.course, self.chapter, student, files, current=True)
        if entry.hand_in and entry.hand_in.digest not in (new.digest, *entry.seen):
            entry.seen.append(entry.hand_in.digest)
        entry.hand_in, entry.rival = new, ""
        self.stamp(student, new, replaces_correction=False)

    def stamp(self, student: str, hand_in: HandIn, replaces_correction: bool) -> bool:
        """Write the time for nbgrader, and return whether that changed anything."""
        stamp, found = self.stamp_for(hand_in.time), read_stamp(self.folder(student))
        if not stamp or not (replaces_correction or found in ("", stamp, hand_in.stamp)):
            return False
        if stamp != found:
            write_whole(self.folder(student) / STAMP_FILE, stamp.encode())
        hand_in.stamp = stamp
        return stamp != found

    def stamp_for(self, time: datetime | None) -> str:
        moment = in_zone(time, self.zone)
        return f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC" if moment else ""

    def keep_as_earlier(self, student: str, files: Files, arrival: Arrival) -> None:
        entry, version = self.assignment.students[student], describe(files).digest
        if version not in (*entry.seen, entry.hand_in and entry.hand_in.digest):
            stamp = self.stamp_for(arrival.time)
            stamped = files | ({STAMP_FILE: stamp.encode()} if stamp else {})
            shelve(self.course, self.chapter, student, stamped, current=False)
            entry.seen.append(version)
            self.notes.append(f"{student}: kept in earlier/, unmarked: {', '.join(files)[:200]}.")

    def withdraw(self, student: str, why: str) -> None:
        retire(self.course, self.chapter, student)
        entry = self.assignment.students[student]
        entry.hand_in, entry.seen, entry.rival, entry.page_address = None, [], "", ""
        self.effects.pop(student, None)
        self.notes.append(f"{student}: {why}, so it is now in earlier/.")

    def withdraw_fetched(self) -> None:
        """Set aside all that was fetched from the LMS, which has turned out to be other work."""
        for student, entry in self.assignment.students.items():
            entry.page_sent = entry.other_mark = ""
            if entry.hand_in and entry.hand_in.version:
                self.withdraw(student, "their work came from another assignment")

    def disown(self, path: str, files: Files, owner: str) -> None:
        """Take these files back from whoever was given them, now that they are `owner`'s."""
        for student, entry in self.assignment.students.items():
            if student == owner:
                continue
            if entry.rival == describe(files).digest:
                entry.rival = ""
            if entry.hand_in and path in entry.hand_in.paths and self.held(student):
                if {*held_files(self.folder(student)).values()} & {*files.values()}:
                    self.withdraw(student, f"{path} is not theirs")


def is_code(name: str) -> bool:
    return is_notebook(Path(name)) or ".py" in name.lower()


def describe(files: Files, arrival: Arrival | None = None) -> HandIn:
    digests = {name: digest(data) for name, data in files.items() if name != STAMP_FILE}
    code = sorted(each for name, each in digests.items() if is_code(name))
    hand_in = HandIn(digest(ascii(sorted(digests.items())).encode()), digest(ascii(code).encode()))
    if arrival:
        hand_in.time, hand_in.is_late = arrival.time, arrival.is_late
        hand_in.serial, hand_in.fetched = arrival.serial, arrival.fetched
        hand_in.paths, hand_in.version = arrival.paths, arrival.version
    return hand_in
