"""Who is on a Moodle worksheet or a Canvas gradebook, and where their marks go."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from backtrail_course.errors import UserError
from backtrail_course.term.clocks import TIME
from backtrail_course.term.sheets import Sheet, number, readings

MOODLE, CANVAS = "Moodle", "Canvas"
MOST_TITLE_ROWS = 20
_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t]{0,40}?)\s*(\d+)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_FULL_NAME = r"fullname|name|vollständigername|nomcomplet|nombrecompleto|nomecompleto"
_ID_NUMBER = r"idnumber|idnummer|matrikelnummer|numérodidentification|númerodeid"


@dataclass
class Person:
    number: str  # Moodle's participant number for one assignment, or Canvas's user id
    name: str = ""
    email: str = ""
    account: str = ""  # an id that lasts: Canvas's user id, or Moodle's ID number or user name
    login: str = ""
    row: int = 0
    handed_in: str = ""  # as the worksheet prints it
    status: str = ""


@dataclass
class Roster:
    lms: str
    sheet: Sheet
    header: int
    people: list[Person]
    name_columns: list[int]
    maxima: dict[int, str] = field(default_factory=dict)  # by column that can take marks
    locked: set[int] = field(default_factory=set)  # rows
    participant: str = ""  # Moodle's word for one


def letters(text: str) -> str:
    """What is left of a name or a label, however it is spaced, punctuated and capitalised."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def read_roster(path: Path) -> Roster:
    for sheet in readings(path):
        for header in range(min(len(sheet.rows), MOST_TITLE_ROWS)):
            if roster := _canvas(sheet, header) or _moodle(sheet, header):
                _refuse_doubtful(roster)
                return roster
    raise UserError(
        f"{path.name} lists no students as Moodle's grading worksheet does (Identifier, Full name, "
        "...) or as Canvas's gradebook export does (Student, ID, ...)"
    )


def _refuse_doubtful(roster: Roster) -> None:
    sheet = roster.sheet
    rows: dict[str, int] = {}
    for person in roster.people:
        if any(map(str.strip, sheet.rows[person.row][len(sheet.rows[roster.header]) :])):
            raise UserError(
                f"{sheet.name}, row {person.row + 1}: it has more cells than the header"
            )
        if (first := rows.setdefault(person.number, person.row)) != person.row:
            where = f"rows {first + 1} and {person.row + 1}"
            raise UserError(f"{sheet.name}: {where} both have the number {person.number}")


def _labelled(sheet: Sheet, header: int, pattern: str) -> int | None:
    labels = enumerate(map(letters, sheet.rows[header]))
    return next((column for column, label in labels if re.fullmatch(pattern, label)), None)


def _name(text: str) -> str:
    """Without the guards that an LMS puts round a name that looks like a formula."""
    text = re.sub(r"""^="(.*)"$|^'(?=[-=+@])""", r"\1", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def _canvas(sheet: Sheet, header: int) -> Roster | None:
    found = (_labelled(sheet, header, label) for label in ("student", "lastname", "firstname"))
    names = [column for column in found if column is not None]
    ids, logins = _labelled(sheet, header, "id"), _labelled(sheet, header, "sisloginid")
    if not names or ids is None:
        return None
    people, points = [], None
    for row in range(header + 1, len(sheet.rows)):
        name = ", ".join(filter(None, (_name(sheet.cell(row, column)) for column in names)))
        user, login = sheet.cell(row, ids), sheet.cell(row, logins)
        if user.isdecimal():
            email = login if _EMAIL.fullmatch(login) else ""
            people.append(Person(user, name, email, user, login, row))
        elif user and letters(user) != "id":
            raise UserError(f"{sheet.name}, row {row + 1}: {user[:40]!r} is no Canvas ID")
        elif name and not people:
            points = row
    titles = enumerate(sheet.rows[header])
    columns = [column for column, title in titles if re.search(r"\(\d+\)\s*$", title)]
    maxima = {column: sheet.cell(points, column) if points else "" for column in columns}
    return Roster(CANVAS, sheet, header, people, names, maxima) if people else None


def _moodle(sheet: Sheet, header: int) -> Roster | None:
    """Labels are translated, so a column whose label is unknown is told by what it holds."""
    labels = sheet.rows[header]
    ids = _labelled(sheet, header, "identifier") or 0
    below = (row for row in range(header + 1, len(sheet.rows)) if "".join(sheet.rows[row]).strip())
    first = _PARTICIPANT.fullmatch(sheet.cell(next(below, header), ids))
    if not first or len(labels) < 2 or _PARTICIPANT.fullmatch(sheet.cell(header, ids)):
        return None
    numbers = {}
    for row in range(header + 1, len(sheet.rows)):
        found = _PARTICIPANT.fullmatch(sheet.cell(row, ids))
        if found and letters(found[1]) == letters(first[1]):
            numbers[row] = found[2]
    columns = [[sheet.cell(row, column) for row in numbers] for column in range(len(labels))]

    def find(pattern: str, otherwise: int | None = None) -> int | None:
        column = _labelled(sheet, header, pattern)
        return otherwise if column is None else column

    maximum = find("maximumgrade", _maximum_column(columns))
    grade = find("grade", None if maximum is None else maximum - 1)
    times = _holding(columns, lambda cell: cell == "-" or _is_time(cell))
    times = times[-2:-1] if maximum is None else [each for each in times if each > maximum]
    handed_in = find("lastmodifiedsubmission", next(iter(times), None))
    email = find("email(address)?", next(iter(_holding(columns[:grade], _EMAIL.fullmatch)), None))
    if find("identifier") is None and (handed_in is None and maximum is None):
        return None
    for row in range(header + 1, len(sheet.rows)):
        if row not in numbers and (
            sheet.cell(row, ids).isdecimal() or "@" in sheet.cell(row, email)
        ):
            raise UserError(f"{sheet.name}, row {row + 1}: it should start like {first[0]!r}")
    name = find(_FULL_NAME, ids + 1 if email is not None and email > ids + 1 else None)
    login = find("username|anmeldename")
    account = find(_ID_NUMBER, login)
    status, can_change = find("stat(us|ut|o)|estado"), find("gradecanbechanged|bewertungkann.*")
    people = []
    for row, participant in numbers.items():
        person = Person(participant, _name(sheet.cell(row, name)), sheet.cell(row, email), row=row)
        person.account, person.login = sheet.cell(row, account), sheet.cell(row, login)
        person.handed_in, person.status = sheet.cell(row, handed_in), sheet.cell(row, status)
        # Under blind marking the name is "Participant 4711", or "Participant 4711 (Name)".
        person.name = re.sub(rf"^\D*\b{participant}(?: \((.*)\))?$", r"\1", person.name)
        people.append(person)
    roster = Roster(MOODLE, sheet, header, people, [] if name is None else [name])
    if grade is not None and maximum is not None:
        roster.maxima = {grade: _only_maximum(sheet, columns[maximum])}
    roster.locked = {
        row for row in numbers if letters(sheet.cell(row, can_change)) in ("no", "nein")
    }
    roster.participant = first[1]
    return roster


def _is_time(cell: str) -> bool:
    return len(cell) < 80 and bool(TIME.search(cell) and re.search(r"\d{4}", cell))


def _holding(columns: list[list[str]], test: Callable[[str], object]) -> list[int]:
    filled = enumerate(list(filter(None, cells)) for cells in columns)
    return [column for column, cells in filled if cells and all(map(test, cells))]


def _maximum_column(columns: list[list[str]]) -> int | None:
    """One number all the way down, between the marks and a column of words."""
    for column in range(len(columns) - 2, 1, -1):
        marks, maxima, words = columns[column - 1 : column + 2]
        is_constant = len(set(maxima)) == 1 and number(maxima[0])
        if is_constant and all(number(mark) is not None for mark in filter(None, marks)):
            if all(word and number(word) is None for word in words):
                return column
    return None


def _only_maximum(sheet: Sheet, cells: list[str]) -> str:
    values = {number(cell): cell for cell in cells if cell}
    if len(values) > 1:
        raise UserError(f"{sheet.name} has several maximum grades: {' and '.join(values.values())}")
    return next(iter(values.values()), "")
