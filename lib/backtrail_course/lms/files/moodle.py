"""Moodle's grading worksheet, as it is downloaded and uploaded."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from backtrail_course.course.late_rules import RULES_FILE
from backtrail_course.errors import UserError
from backtrail_course.ledger.spelling import letters
from backtrail_course.lms.files.layouts import ANONYMOUS, MOODLE, Filed
from backtrail_course.lms.files.printed_times import looks_like_time, read_time
from backtrail_course.lms.files.roster import (
    EMAIL,
    Listed,
    Roster,
    decimals_shown,
    id_in,
    labelled,
    plain_name,
    team_in,
)
from backtrail_course.lms.files.sheets import Sheet, number
from backtrail_course.lms.interface import Column, Held, NewMark

_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t]{0,40}?)\s*(\d+)")
_FULL_NAME = r"fullname|name|vollständigername|nomcomplet|nombrecompleto|nomecompleto"
_ID_NUMBER = r"idnumber|idnummer|matrikelnummer|numérodidentification|númerodeid"
_DRAFT = ("draft", "entwurf", "brouillon", "borrador")
_REOPENED = ("reopened", "erneut geöffnet", "rouvert", "reabiert")
_LATEST_ZONE = timezone(timedelta(hours=-12))


class _Places(NamedTuple):
    """The worksheet's columns."""

    identifier: int
    name: int | None
    email: int | None
    login: int | None
    account: int | None
    status: int | None
    due: int | None
    grade: int | None
    maximum: int | None
    can_change: int | None
    handed_in: int | None
    graded: int | None
    group: int | None


def read_sheet(sheet: Sheet, header: int) -> "Worksheet | None":
    """Return the worksheet, if that row is its header. The other rows may be in any order."""
    label = labelled(sheet, header, "identifier")
    ids, rows = label or 0, range(len(sheet.rows))
    if len(sheet.rows[header]) < 2 or _PARTICIPANT.fullmatch(sheet.cell(header, ids)):
        return None
    beside = (row for row in rows[header + 1 : header + 20] if "".join(sheet.rows[row]).strip())
    first = _PARTICIPANT.fullmatch(sheet.cell(next(beside, max(header - 1, 0)), ids))
    if not first or not sheet.cell(header, ids):
        return None
    numbers = {}
    for row in rows:
        found = _PARTICIPANT.fullmatch(sheet.cell(row, ids))
        if found and letters(found[1]) == letters(first[1]):
            numbers[row] = found[2]
    width = len(sheet.rows[header])
    columns = [[sheet.cell(row, column) for row in numbers] for column in range(width)]
    at = _find_columns(sheet, header, ids, columns)
    is_named = label is not None and letters(first[1]) in ANONYMOUS
    if not is_named and at.handed_in is None and at.maximum is None:
        return None
    for row in rows:
        is_someone = sheet.cell(row, ids).isdecimal() or "@" in sheet.cell(row, at.email)
        if is_someone and row > header and row not in numbers:
            raise UserError(f"{sheet.name}, row {row + 1}: it should start like {first[0]!r}")
    people = [_person(sheet, row, participant, at) for row, participant in numbers.items()]
    return Worksheet(sheet, header, people, participant=first[1], at=at)


def _find_columns(sheet: Sheet, header: int, ids: int, columns: list[list[str]]) -> _Places:
    """Return the columns' places. One whose label is translated is told by what it holds."""

    def find(pattern: str, *otherwise: int | None) -> int | None:
        places = (labelled(sheet, header, pattern), *otherwise)
        return next((place for place in places if place is not None), None)

    def holding(test: Callable[[str], object]) -> list[int]:
        filled = enumerate(list(filter(None, cells)) for cells in columns)
        return [column for column, cells in filled if cells and all(map(test, cells))]

    maximum = find("maximumgrade", _maximum_column(columns))
    grade = find("grade", None if maximum is None else maximum - 1)
    times = holding(lambda cell: cell == "-" or (" - " not in cell[:-8] and looks_like_time(cell)))
    changes = times[-2:] if maximum is None else [each for each in times if each > maximum]
    left = range(len(columns))[:grade]
    email = find("email(address)?", *(each for each in holding(EMAIL.fullmatch) if each in left))
    statuses = (n for n in left if any(c.endswith(" -") or _extension(c) for c in columns[n]))
    status = find("stat(us|ut|o)|estado", *statuses)
    # With overrides, three dates follow the status: opening, due and cut-off.
    dates = [each for each in left[(status or email or ids) + 1 :] if each not in changes]
    dates = [each for each in dates if each in times or not any(columns[each])]
    due = find("duedate", *(each for each in dates if each - 1 in dates and each + 1 in dates))
    login = find("username|anmeldename")
    handed_in = find("lastmodifiedsubmission", *changes[: 1 if maximum else -1])
    return _Places(
        identifier=ids,
        name=find(_FULL_NAME, ids + 1 if email is not None and email > ids + 1 else None),
        email=email,
        login=login,
        account=find(_ID_NUMBER, login),
        status=status,
        due=due,
        grade=grade,
        maximum=maximum,
        can_change=find("gradecanbechanged|bewertungkann.*"),
        handed_in=handed_in,
        graded=find("lastmodifiedgrade", *(c for c in changes[-1:] if c != handed_in)),
        group=find("group"),
    )


def _maximum_column(columns: list[list[str]]) -> int | None:
    """Return the column with one number all the way down, between marks and words."""
    for column in range(len(columns) - 2, 1, -1):
        marks, maxima, words = columns[column - 1 : column + 2]
        is_constant = len(set(maxima)) == 1 and number(maxima[0])
        if is_constant and all(number(mark) is not None for mark in filter(None, marks)):
            if all(word and number(word) is None for word in words):
                return column
    return None


def _person(sheet: Sheet, row: int, participant: str, at: _Places) -> Listed:
    # Under blind marking the name is "Participant 4711", or "Participant 4711 (Name)".
    name = plain_name(sheet.cell(row, at.name))
    name = re.sub(rf"^\D*\b{participant}(?: \((.*)\))?$", r"\1", name)
    status = sheet.cell(row, at.status)
    account, login = id_in(sheet, row, at.account), id_in(sheet, row, at.login)
    person = Listed(participant, name, sheet.cell(row, at.email), account, login, row=row)
    person.is_reopened = status.casefold().startswith(_REOPENED)
    if status.startswith("Submitted for grading -") and " late" not in status:
        person.is_late = False
    if status.casefold().startswith(_DRAFT):
        person.remarks.append("Moodle has it as a draft")
    printed = {"time": sheet.cell(row, at.handed_in), "due": sheet.cell(row, at.due)}
    printed |= {} if at.status is None else {"extension": _extension(status)}
    for kind, text in printed.items():
        if (time := read_time(text)) or not text.strip("-"):
            person.dates[kind] = time
        else:
            section = "handed_in" if kind == "time" else "extensions"
            person.remarks.append(
                f"{text[:90]!r} has no single reading: give it under [{section}] in {RULES_FILE}"
            )
    person.changed = person.dates.pop("time", None)
    return person


def _extension(status: str) -> str:
    """Return the remark that holds a date: in any language, only an extension's does."""
    remarks = status[:500].split(" - ")[1:]
    remarks += list(map(" ".join, pairwise(remarks)))  # some put a dash before the hour
    return next(filter(looks_like_time, remarks), "")


@dataclass(kw_only=True)
class Worksheet(Roster):
    lms = MOODLE
    participant: str  # its word for an anonymous student
    at: _Places

    def owner_of(self, file: Filed) -> tuple[str, str]:
        person, name = self.by_number.get(file.number), file.label
        name = "" if letters(name) == letters(self.participant) else name
        alike = self._groups.get(letters(name), {}) if name else {}
        if alike and not (person and person.name == name):  # the number is then the team's
            if len(alike) > 1 and name not in alike:
                raise LookupError("several groups have that name")
            team = name if name in alike else next(iter(alike))
            for member in alike[team]:
                member.team = team
            return "", team
        if person and name and person.name and not _are_alike(name, person.name):
            raise LookupError(f"{self.sheet.name} has {person.name} at that number")
        if person and letters(name) in map(letters, self.sheet.rows[person.row]):
            person.name = person.name or name
        return super().owner_of(file)

    def is_team(self, name: str) -> bool:
        return letters(name) in self._groups and all(each.name != name for each in self.people)

    def group_of(self, person: Listed) -> str | None:
        """Return their team in Moodle, if the worksheet has a column that is known to say."""
        return (
            None if self.at.group is None else team_in(self.sheet.cell(person.row, self.at.group))
        )

    @cached_property
    def _groups(self) -> dict[str, dict[str, list[Listed]]]:
        """Members by a name's letters, then by the name. A translated Group may be any column."""
        at = self.at
        places = range((at.status or at.email or at.identifier) + 1, at.grade or 0)
        groups: dict[str, dict[str, list[Listed]]] = defaultdict(lambda: defaultdict(list))
        for place in places if at.group is None else [at.group]:
            for person in self.people:
                if name := plain_name(self.sheet.cell(person.row, place)):
                    groups[letters(name)][name].append(person)
        return groups

    def column_for(
        self, chapter: str, chapters: Sequence[str], title: str | None
    ) -> tuple[int, Column]:
        sheet, at = self.sheet, self.at
        if labelled(sheet, self.header, "scale") is not None:
            raise UserError(
                f"{sheet.name} is marked on a scale, which is not supported: "
                "set the assignment's grade type to Point, and download the worksheet again"
            )
        if at.grade is None or at.maximum is None or at.graded is None:
            raise UserError(
                f"{sheet.name} needs the columns Grade, Maximum grade and Last modified (grade): "
                "download the worksheet again, of an assignment that is marked in points"
            )
        cells = (sheet.cell(person.row, at.maximum) for person in self.people)
        maxima = {number(cell): cell for cell in cells if cell}
        maximum = next(iter(maxima), None)
        if len(maxima) != 1 or not maximum:
            raise UserError(
                f"{sheet.name} gives {' and '.join(maxima.values())!r} as the maximum grade: "
                "it should be one number, such as 100.00"
            )
        column = Column(sheet.cell(self.header, at.grade), maximum, takes_extra_credit=False)
        for person in self.people:
            text = sheet.cell(person.row, at.grade)
            is_locked = letters(sheet.cell(person.row, at.can_change)) in ("no", "nein")
            column.held[person.number] = Held(text, number(text), "locked in Moodle" * is_locked)
        column.decimals = decimals_shown(column)
        return at.grade, column

    def upload(
        self, place: int, column: Column, marks: Sequence[NewMark], zone: tzinfo | None
    ) -> list[list[str]]:
        """Return the rows to upload. Other columns are left out, since Moodle would import them."""
        places = (self.at.identifier, place, self.at.graded)
        rows = [[self.sheet.cell(self.header, each) for each in places]]
        for mark in marks:
            identifier = self.sheet.cell(self.by_number[mark.number].row, self.at.identifier)
            rows.append([identifier, f"{mark.value:.2f}", self._last_change(mark, zone)])
        return rows

    def _last_change(self, mark: NewMark, zone: tzinfo | None) -> str:
        """Return the time of the grade record that we know of. Moodle skips a row if it is newer.

        The record that a feedback file creates bears the time of the submission.
        """
        row = self.by_number[mark.number].row
        graded, handed_in = (self.sheet.cell(row, n) for n in (self.at.graded, self.at.handed_in))
        if graded.strip("-"):
            times = [read_time(graded)]
        else:
            times = [read_time(handed_in)] if handed_in.strip("-") else []
            times += [mark.handed_in] if mark.handed_in else []
        saved = datetime.fromtimestamp(int(self.sheet.saved), UTC)
        moments = []
        for clock in times:
            if not clock:
                moments.append(saved)
            elif known := clock.tzinfo or zone:
                moments.append(clock.replace(tzinfo=known, fold=1))
            else:
                moments.append(min(clock.replace(tzinfo=_LATEST_ZONE), saved))
        return max(moments).isoformat() if moments else "-"

    def advice(self, marks: Sequence[NewMark], zone: tzinfo | None) -> list[str]:
        lines = []
        if unseen := sum(mark.is_unconfirmed for mark in marks):
            lines.append(
                f"This worksheet does not show {unseen} of the marks last exported, which "
                "have changed since. If you uploaded those, Moodle will skip the new ones: "
                "download the worksheet again and export into that."
            )
        if labelled(self.sheet, self.header, "markingworkflowstate") is not None:
            lines.append("Students see no mark until you set its workflow state to Released.")
        if not zone:
            lines.append(
                f"{RULES_FILE} has no time_zone, so Moodle can protect only those marks of a "
                f"colleague's that are newer than the file {self.sheet.name}."
            )
        return lines


def _are_alike(first: str, second: str) -> bool:
    """Return whether they may be one name. A zip's names lose punctuation and accents."""
    words = [set(map(letters, name.split())) - {""} for name in (first, second)]
    similarity = SequenceMatcher(None, letters(first), letters(second)).ratio()
    return bool(words[0] & words[1]) or similarity > 0.6
