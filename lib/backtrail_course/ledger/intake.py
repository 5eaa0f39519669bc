"""Decide which of a student's hand-ins is marked. In doubt, the mark waits."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from backtrail.running.cells import Unreadable, read_cells
from backtrail_course.course.timestamp_file import STAMP_FILE, read_stamp
from backtrail_course.grading.records import DamagedRecord, read_record
from backtrail_course.grading.submission import files_in, work_digest
from backtrail_course.ledger.entries import HandIn, is_after
from backtrail_course.ledger.folders import held_files
from backtrail_course.ledger.shelf import Arrival, Effect, Shelf, describe, is_code


@dataclass
class Intake:
    shelf: Shelf
    take: Collection[str] = ()  # students whose hand-in here is the one, by the instructor's word
    force: bool = False  # the same for everybody

    def receive(self, arrivals: Iterable[Arrival], ids: Mapping[str, str]) -> None:
        """Take in these hand-ins, in which students' own must come before teams'."""
        assignment = self.shelf.assignment
        members, is_exam = assignment.members(), self.shelf.course.is_exam(self.shelf.chapter)
        for arrival in arrivals:
            student = ids.get(arrival.owner, "")
            held = self.shelf.held(student) if student else None
            if arrival.team:
                self._receive(members[arrival.team], arrival, is_teams=True)
            elif held and held.is_teams and not held.stands_alone:  # a new version of the team's
                sharing = assignment.teams()[assignment.students[student].team]
                self._receive(sharing, arrival, is_teams=True)
            elif student:
                self._receive([student], arrival, stands_alone=is_exam)

    def keep(self, students: Collection[str]) -> None:
        """Settle these students' doubts in favour of what they have in submitted/."""
        entries, effects = self.shelf.assignment.students, self.shelf.effects
        for student in students:
            entries[student].rival = ""
            if effects.get(student) is Effect.IN_DOUBT:
                effects[student] = Effect.KEPT

    def _receive(self, students: list[str], arrival: Arrival, **kind: bool) -> None:
        read, is_chosen = cache(arrival.read), bool(set(students).intersection(self.take))
        for student in students:
            entry, held = self.shelf.assignment.students[student], self.shelf.held(student)
            if held and held.version == arrival.version != "" and not is_chosen:
                same = replace(held, time=arrival.time, is_late=arrival.is_late)
                self.shelf.effects[student] = self._confirm(student, held, same, is_forced=False)
                continue
            files, notes = read()
            self.shelf.notes += [f"{student}: {note}." for note in notes]
            new = replace(describe(files, arrival), **kind)  # type: ignore[arg-type]
            is_namesakes = arrival.lms == entry.lms and arrival.number not in ("", entry.number)
            effect = self._compare(student, held, new, is_chosen, is_namesakes and new.is_own)
            if effect in (Effect.OLDER, Effect.IN_DOUBT):
                self.shelf.keep_as_earlier(student, files, arrival)
                entry.rival = new.digest if effect is Effect.IN_DOUBT else entry.rival
            elif held and effect is Effect.SAME and new.digest == held.digest:
                effect = self._confirm(student, held, new, is_chosen or self.force)
            elif effect is not Effect.SAME or new.digest not in entry.seen:  # or it was put back
                if held and not (arrival.lms or arrival.time):  # lateness stays with the work
                    new.time, new.is_late, new.stamp = held.time, held.is_late, held.stamp
                    new.serial, new.fetched, new.version = held.serial, held.fetched, held.version
                    stamp = read_stamp(self.shelf.folder(student))
                    files = files | ({STAMP_FILE: stamp.encode()} if stamp else {})
                elif held and new.time and new.time == held.time:
                    new.fetched = 0  # that time may be the old work's, so any later one counts
                self.shelf.put(student, new, files)
            if arrival.lms and effect not in (Effect.OLDER, Effect.IN_DOUBT):
                entry.page_address = arrival.page_address
                if arrival.number and not arrival.team:
                    entry.lms, entry.number = arrival.lms, arrival.number
            for attempt in arrival.earlier:
                self.shelf.keep_as_earlier(student, attempt.read()[0], attempt)
            self.shelf.effects[student] = effect

    def _compare(
        self, student: str, held: HandIn | None, new: HandIn, is_chosen: bool, is_anothers: bool
    ) -> Effect:
        """Return how the new hand-in stands to the one held, which may be a namesake's."""
        entry, zone = self.shelf.assignment.students[student], self.shelf.zone
        if not held:
            return Effect.NEW
        if new.digest in (held.digest, describe(held_files(self.shelf.folder(student))).digest):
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
        if is_after(held.time, new.time, zone):
            return Effect.OLDER
        if is_after(new.time, held.time, zone) and (new.fetched > held.fetched or not is_seen):
            return Effect.LATER
        return Effect.MENDED if not is_seen and self._is_unreadable(student) else unknown

    def _is_unreadable(self, student: str) -> bool:
        """Return whether the hand-in held can get no mark, so that none is lost with it."""
        folder = self.shelf.folder(student)
        with suppress(DamagedRecord):
            record = read_record(self.shelf.course, self.shelf.chapter, student)
            if record and record.work == work_digest(folder):
                return bool(record.problem)
        for path in (each for each in files_in(folder) if is_code(each.name)):
            with suppress(Unreadable):
                read_cells(path)
                return False
        return True

    def _confirm(self, student: str, held: HandIn, new: HandIn, is_forced: bool) -> Effect:
        """Add what is newly known of a hand-in that is here already."""
        before, is_later = held.time, is_after(new.time, held.time, self.shelf.zone)
        if new.version:
            held.is_returned &= held.version == new.version  # a new attempt needs its own mark
            held.time, held.is_late, held.version = new.time, new.is_late, new.version
        elif is_later and new.fetched <= held.fetched and not is_forced:
            self.shelf.notes.append(f"{student}: has changed their work since: download it again.")
        elif (
            new.time and (is_later or is_forced or not held.time)
        ) or 0 < new.serial >= held.serial:
            held.time, held.is_late = new.time or held.time, new.is_late
            held.serial = max(held.serial, new.serial)
            if is_later:
                self.shelf.notes.append(f"{student}: the time has changed but not the work.")
        held.fetched = max(held.fetched, new.fetched)
        held.is_teams, held.copied_from = new.is_teams, ""
        if is_forced:
            self.shelf.assignment.students[student].rival = ""
        is_new_time = self.shelf.stamp(student, held, is_forced or held.time != before)
        return Effect.RETIMED if is_new_time else Effect.SAME
