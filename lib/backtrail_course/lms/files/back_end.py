"""An LMS that is reached through files: a download, a roster, and the files to upload."""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.course.late_rules import read_late_rules
from backtrail_course.errors import UserError
from backtrail_course.ledger.enrolling import numbered_in
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.people import Person, read_students
from backtrail_course.ledger.recognising import HANDLE
from backtrail_course.ledger.spelling import words
from backtrail_course.ledger.storage import read_ledger
from backtrail_course.lms.archives import open_download
from backtrail_course.lms.files.class_list import CLASS_LIST, ClassList
from backtrail_course.lms.files.download import Download
from backtrail_course.lms.files.layouts import MOODLE
from backtrail_course.lms.files.moodle import Worksheet
from backtrail_course.lms.files.name_index import Owner
from backtrail_course.lms.files.roster import Listed
from backtrail_course.lms.files.roster_reading import read_roster
from backtrail_course.lms.files.sheets import write_csv
from backtrail_course.lms.interface import Column, Delivery, Lms, NewMark, page_name


class Files(Lms):
    is_live = False

    def __init__(
        self,
        course: Course,
        chapter: str,
        roster: Path | None = None,
        upload: Path = Path("upload.csv"),
        column: str | None = None,
        maximum: float | None = None,
    ) -> None:
        """`maximum` is for a column that does not state its own."""
        self.course, self.chapter, self.notes = course, chapter, []
        self.roster = read_roster(roster) if roster else None
        self.as_of = self.roster.sheet.saved if self.roster else 0
        self.upload, self._title, self._maximum = upload, column, maximum
        self._download: Download | None = None
        self._owners: Mapping[str, str] = {}
        self._call(self.roster.lms if self.roster else CLASS_LIST)

    def _call(self, name: str) -> None:
        self.name, self.gives_numbers = name, name != CLASS_LIST
        self.numbers_each_assignment = name == MOODLE

    def people(self) -> Sequence[Person]:
        source = self._download or self.roster
        return source.people if source else []

    def hand_ins(self) -> Delivery:
        if not (download := self._download):
            return Delivery([], [])
        unplaced = [f"{path}: {why}" for path, why in download.unplaced.items()]
        reassigned = [
            download.arrival(
                download.owner_called(name) or Owner(""), download.confirmed[path], None
            )
            for path, name in self._owners.items()
        ]
        return Delivery(download.arrivals(), unplaced, reassigned)

    def marks(self) -> Column:
        return self._column[1]

    @cached_property
    def _column(self) -> tuple[int, Column]:
        if not self.roster:
            raise UserError("there is no sheet to take the marks")
        register = read_ledger(self.course).of(self.chapter)
        last = register.mark_columns.get(self.name, "")
        title = self._title or (last if self.roster.has_column(last) else None)
        place, column = self.roster.column_for(self.chapter, self.course.assignments(), title)
        if last and not column.is_sure:
            raise UserError(
                f"{self.chapter}'s marks last went to {last!r}, which is not on this sheet: "
                f"if {column.title!r} is the column now, name it with --column"
            )
        if self._maximum and column.maximum not in (None, self._maximum):
            raise UserError(f"{column.title!r} is out of {column.maximum:g}: leave out --out-of")
        is_as_before = (register.lms, last) == (self.name, column.title)
        column.maximum = (
            column.maximum or self._maximum or (is_as_before and register.maximum) or None
        )
        return place, column

    def send_marks(self, marks: Sequence[NewMark]) -> Iterator[NewMark]:
        if self.roster:
            zone = read_late_rules(self.course).zone
            rows = self.roster.upload(*self._column, marks, zone)
            write_csv(self.upload, rows, self.roster.separator)
            self.notes += self.roster.advice(marks, zone)
            yield from marks

    def send_pages(self, pages: Mapping[str, bytes]) -> None:
        path, content = self.course.feedback_zip(self.chapter), io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for address, page in pages.items():
                archive.writestr(address + page_name(self.chapter), page)
        write_whole(path, content.getvalue()) if pages else path.unlink(missing_ok=True)

    @contextmanager
    def reading(
        self, path: Path, ledger: Ledger, teams: str | None, owners: Mapping[str, str], accept: bool
    ) -> Iterator[None]:
        """Open a download. The instructor's word on whose a path is goes into the ledger."""
        roster, assignment = self.roster, ledger.of(self.chapter)
        if roster and (teams or roster.has_column(assignment.team_column)):
            roster.form_teams(teams or assignment.team_column)
            assignment.team_column = teams or assignment.team_column
        self._owners = {unit: n for unit, n in owners.items() if assignment.owners.get(unit) != n}
        titles = [
            self.chapter,
            *(p.name for p in self.course.folder("source", self.chapter).iterdir()),
        ]
        known = [] if roster else self._known(ledger)
        with open_download(path) as entries:
            download = self._download = Download(entries, titles, path.stat().st_mtime)
            download.sort(roster, known, assignment.owners | dict(owners))
            for unit, name in owners.items():
                if unit not in download.confirmed:
                    raise UserError(f"--owner: {path.name} has no folder or file {unit!r}")
                if name and not download.owner_called(name):
                    raise UserError(f"--owner: {name!r} is not one student's login, id or name")
            accepted = download.suggestions if accept else {}
            assignment.owners |= {**owners, **accepted}
            self.notes += [f"{unit} is taken as {name}'s." for unit, name in accepted.items()]
            if accepted:
                download.sort(roster, known, assignment.owners)
            self._check(download, path.name)
            self._complete(download)
            yield

    def read_teams(self, ledger: Ledger) -> None:
        """Take the roster's teams as `collect` did. Refuse if one was collected as a student."""
        register = ledger.of(self.chapter)
        if self.roster and self.roster.has_column(register.team_column):
            self.roster.form_teams(register.team_column)
        elif isinstance(self.roster, Worksheet):
            for person in self.roster.people if register.teams() else []:
                person.team = self.roster.group_of(person)
            students = read_students(self.course, ledger)
            for key in numbered_in(register, self.name).values():
                if key in students and self.roster.is_team(students[key].name):
                    raise UserError(
                        f"{students[key].name} is a team, but was collected as a student: run "
                        f"backtrail collect again with --roster {self.roster.sheet.name}, and grade"
                    )

    def _known(self, ledger: Ledger) -> list[Listed]:
        """Return the course's students, as a roster would list them."""
        people, entries = [], ledger.of(self.chapter).students
        for each in read_students(self.course, ledger).values():
            person = Listed(each.id, each.name, each.email, each.account, each.login or each.id)
            person.other_ids = [each.id, *(known.removeprefix(HANDLE) for known in each.ids)]
            person.on_roster, person.team = (
                False,
                entries[each.id].team if each.id in entries else None,
            )
            people.append(person)
        return people

    def _check(self, download: Download, name: str) -> None:
        """Refuse a download and a roster that do not go together."""
        roster, unplaced = self.roster, download.unplaced
        if roster and download.lms and roster.lms not in (download.lms, CLASS_LIST):
            raise UserError(
                f"{name} is {download.lms}'s, but {roster.sheet.name} is {roster.lms}'s"
            )
        if not roster and any("in no team" in why for why in unplaced.values()):
            raise UserError("this is a download of teams: give its grading worksheet as --roster")
        if isinstance(roster, ClassList) and roster.label:
            label = f" {' '.join(words(roster.label))} "
            if any(label in f" {' '.join(words(unit))} " for unit in unplaced):
                raise UserError(
                    f"{roster.sheet.name} starts with a student, {roster.label}: "
                    "put a row above that names the column, such as login or name"
                )
        if download.placed or download.suggestions:
            return
        example = "".join(f" ({unit}: {why})" for unit, why in list(unplaced.items())[:1])
        if not example:
            raise UserError(f"{name} holds no hand-ins")
        if not roster:
            raise UserError(
                f"{name} holds no known student's hand-in: give --roster a CSV file with a "
                f"column of the logins, ids or full names that its paths hold{example}"
            )
        advice = ": download both from the same assignment" if download.lms else example
        raise UserError(f"no file in {name} is surely anybody's on {roster.sheet.name}{advice}")

    def _complete(self, download: Download) -> None:
        """Add what the download says of its people."""
        roster = self.roster
        if download.lms and not any(person.on_roster for person in download.people):
            self._call(download.lms)
            if self.numbers_each_assignment:
                self.notes.append("Without --roster there are no times, and only names to go by.")
        elif not roster:
            owners = {owner.number for owner in download.placed}
            download.people = [each for each in download.people if each.number in owners]
        elif isinstance(roster, Worksheet) and any(owner.team for owner in download.placed):
            for person in roster.people:
                person.team = person.team or roster.group_of(person)
                if not person.team and (person.number, "") not in download.placed:
                    person.changed = None  # it shows one hand-in's time for all who have no team
