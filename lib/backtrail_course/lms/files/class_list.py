"""Any other roster: a CSV of one's own, or Blackboard's or Brightspace's gradebook."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from backtrail_course.errors import UserError
from backtrail_course.ledger.spelling import letters
from backtrail_course.lms.files.roster import (
    EMAIL,
    Listed,
    Roster,
    choose_column,
    decimals_shown,
    id_in,
    labelled,
    plain_name,
)
from backtrail_course.lms.files.sheets import Sheet, as_text, number
from backtrail_course.lms.interface import Column, Held, NewMark

CLASS_LIST = "class list"
MOST_ROWS_ABOVE_HEADER = 20
_WHOSE = "(students?|sis|school|campus|university|roster)?"
_LABELS = {
    "login": _WHOSE + "(login(id|name)?|user(name|id)?|netid|handle|account)",
    "handle": "github(login|user(name)?|handle|account|name)?",
    "email": _WHOSE + "e?mail(address)?",
    "account": _WHOSE + "(id(number)?|identifier)|student(number|no)|sid|orgdefinedid|matri[ck].*",
    "name": "students?|(student|full|display)?name",
    "first": "(first|given|fore)names?|first|vorname|prénom",
    "last": "(last|family|sur)name|last|nachname|nom",
}
# How Blackboard and Brightspace title an assignment's column.
_LMS_COLUMN = re.compile(
    r"\s*(?:(?:\[Total Pts: |Points Grade <Numeric MaxPoints:)([\d.,]*)|Points Grade$)"
)
_NOT_IN_POINTS = re.compile(r"Total Pts: (up to|[\d.,]+ (Letter|Percentage|Text|Complete))")
_OUT_OF = re.compile(r"\W*\bout of (\d[\d.,]*)", re.IGNORECASE)
_STATE = re.compile(r"^(?:-+|(?:needs (?:grading|marking)|in progress) ?(?:\((.*)\))?)$", re.I)
_TEAMS = r"(pair|team|group|partner).*"
_SUMMARY = re.compile(r"(class)?(average|mean|median|total)s?|pointspossible|max(imum)?points")


def read_sheet(sheet: Sheet) -> "ClassList | None":
    """Return the list, if a column says who each row is."""
    filled = [row for row, cells in enumerate(sheet.rows) if "".join(cells).strip()]
    if not filled:
        return None
    header = max(filled[:MOST_ROWS_ABOVE_HEADER], key=lambda row: len(_labelled(sheet, row)))
    at = _labelled(sheet, header)
    rows = [row for row in filled if row != header and not _is_no_student(sheet, header, row, at)]
    others = [c for c in _telling_columns(sheet, header, rows) if c not in at.values()]
    unknown_label = ""
    if not at.keys() - {"first", "last"} and len(at) < 2:
        if not others or EMAIL.fullmatch(unknown_label := sheet.cell(header, others[0])):
            return None
        at["account"] = others.pop(0)
    people = [_person(sheet, row, at, others) for row in rows]
    people = [person for person in people if person.number]
    uses = Counter(person.number for person in people)
    for person in people:
        has_id = person.login or person.email or person.account or person.handle
        if uses[person.number] > 1 and not has_id:  # namesakes are two people
            person.account = "".join(person.details[:1])
            person.number += f"-{person.account or person.row + 1}"
    found = ClassList(sheet, header, people, identity=sorted(at.values()), label=unknown_label)
    return found if people else None


def _labelled(sheet: Sheet, header: int) -> dict[str, int]:
    found = {detail: labelled(sheet, header, label) for detail, label in _LABELS.items()}
    return {detail: column for detail, column in found.items() if column is not None}


def _is_no_student(sheet: Sheet, header: int, row: int, at: dict[str, int]) -> bool:
    """Return whether the row is a title or an average. A sort puts students above the header."""
    said = [sheet.cell(row, column) for column in at.values() or [0]]
    is_title = row < header and sum(map(bool, map(str.strip, sheet.rows[row]))) < 2
    return is_title or bool(_SUMMARY.fullmatch(letters("".join(said))))


def _telling_columns(sheet: Sheet, header: int, rows: list[int]) -> list[int]:
    """Return the columns that tell everybody apart, whatever their label. Marks are left out."""
    telling = []
    for column in range(len(sheet.rows[header])):
        cells = {sheet.cell(row, column) for row in rows}
        has_marks = any(re.fullmatch(r"\d{0,3}([.,]\d+)?%?|[A-F][-+]?", cell) for cell in cells)
        is_team = re.fullmatch(_TEAMS, letters(sheet.cell(header, column)))
        if len(cells) == len(rows) and not has_marks and not is_team:
            telling.append(column)
    return telling


def _person(sheet: Sheet, row: int, at: dict[str, int], others: list[int]) -> Listed:
    said = {key: plain_name(sheet.cell(row, at.get(key))) for key in ("name", "first", "last")}
    said |= {key: id_in(sheet, row, at.get(key)) for key in ("login", "handle", "email", "account")}
    parts = [said["first"], said["last"]]
    if any(parts) and not all(parts) and "".join(parts) not in said["name"]:
        parts[parts.index("")] = said["name"]  # as under "Vorname, Name" or "Name, Surname"
    name = " ".join(parts) if all(parts) else said["name"]
    login, email, account = said["login"], said["email"], said["account"]
    if EMAIL.fullmatch(account):
        email, account = email or account, ""
    elif re.search(r"[^\W\d],? [^\W\d]", account):  # an "identifier" may be a name
        name, account, parts = account, "", [name]
    elif account.isalpha() and not login:
        login, account = account, ""
    key = (email or login or account or said["handle"]).casefold() or letters(name)
    person = Listed(key, name, email, account, login, said["handle"], row=row)
    person.other_names = [" ".join(parts[::-1]), said["name"]] if all(parts) else []
    person.details = [re.sub(r"\.0$", "", sheet.cell(row, column)) for column in others]
    return person


@dataclass(kw_only=True)
class ClassList(Roster):
    lms = CLASS_LIST
    identity: list[int]  # the columns that say who a row is
    label: str  # the first one's, if it is of no known kind, and so may be a student's

    @property
    def _titles(self) -> dict[int, str]:
        labels = enumerate(map(str.strip, self.sheet.rows[self.header]))
        return {place: label for place, label in labels if place not in self.identity}

    @property
    def _is_from_an_lms(self) -> bool:
        return any(map(_LMS_COLUMN.search, self._titles.values()))

    def column_for(
        self, chapter: str, chapters: Sequence[str], title: str | None
    ) -> tuple[int, Column]:
        if self._is_from_an_lms:
            place, column = self._lms_column(chapter, chapters, title)
        else:
            place, column = self._own_column(title or chapter)
        for person in self.people:
            text = _STATE.sub(r"\1", self.sheet.cell(person.row, place))
            column.held[person.number] = Held(text, number(text))
        column.decimals = decimals_shown(column)
        return place, column

    def _lms_column(
        self, chapter: str, chapters: Sequence[str], title: str | None
    ) -> tuple[int, Column]:
        found = {p: match for p, t in self._titles.items() if (match := _LMS_COLUMN.search(t))}
        found = {p: match for p, match in found.items() if match[1] != ""}  # not the totals
        names = {place: [m.string, m.string[: m.start()]] for place, m in found.items()}
        place, is_sure = choose_column(names, chapter, chapters, title)
        label, most = found[place].string, found[place][1]
        if (most and not number(most)) or _NOT_IN_POINTS.search(label):
            raise UserError(f"{label!r} is not marked in points: change that, and download again")
        return place, Column(label, number(most or ""), letters(names[place][1]), is_sure=is_sure)

    def _own_column(self, title: str) -> tuple[int, Column]:
        """Return the column of that title, or a new one. A part of a title would be a guess."""
        if any(letters(self.sheet.cell(self.header, p)) == letters(title) for p in self.identity):
            raise UserError(f"the column {title!r} says who a student is: it can take no marks")
        titles = self._titles.items()
        found = [(p, t) for p, t in titles if t.casefold() == title.strip().casefold()] or [
            (p, t) for p, t in titles if letters(_OUT_OF.split(t)[0]) == letters(title) != ""
        ]
        if len(found) > 1:
            raise UserError(f"{self.sheet.name} has several columns called {title!r}")
        place, label = found[0] if found else (len(self.sheet.rows[self.header]), title)
        most = _OUT_OF.search(label)
        return place, Column(label, number(most[1].rstrip(".,")) if most else None, letters(label))

    def upload(
        self, place: int, column: Column, marks: Sequence[NewMark], zone: tzinfo | None
    ) -> list[list[str]]:
        """Return one's own sheet whole. An LMS gets only our cells, since it imports them all."""
        width = max(len(self.sheet.rows[self.header]), place + 1)
        rows = [[*cells, *[""] * (width - len(cells))] for cells in self.sheet.rows]
        rows[self.header][place] = column.title
        point = "," if self.separator == ";" else "."  # such a spreadsheet takes 12.05 for a date
        marked = {self.by_number[mark.number].row: f"{mark.value:.2f}" for mark in marks}
        for row, text in marked.items():
            rows[row][place] = text.replace(".", point)
        if self._is_from_an_lms:
            for row in marked:
                for at in self.identity:
                    rows[row][at] = re.sub(r"^(#?\d+)\.0$", r"\1", rows[row][at])
            end = labelled(self.sheet, self.header, "endoflineindicator")
            places = [*self.identity, place, *filter(None, [end])]
            rows = [[rows[row][each] for each in places] for row in [self.header, *marked]]
        return [list(map(as_text, cells)) for cells in rows]

    @property
    def separator(self) -> str:
        return "," if self._is_from_an_lms else self.sheet.separator
