"""Canvas's gradebook, as it is exported and imported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from backtrail_course.errors import UserError
from backtrail_course.ledger.spelling import letters
from backtrail_course.lms.files.layouts import CANVAS
from backtrail_course.lms.files.roster import (
    EMAIL,
    Listed,
    Roster,
    choose_column,
    id_in,
    labelled,
    plain_name,
)
from backtrail_course.lms.files.sheets import Sheet, as_text, number
from backtrail_course.lms.interface import Column, Held, NewMark

_NAMES = ("Student", "LastName", "FirstName")
_IDENTITY = (*_NAMES, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account")
_POINTS = "Points Possible"
_CLOSED = {"ex": "excused", "excused": "excused", "na": "not open to marks in Canvas"}


def read_sheet(sheet: Sheet, header: int) -> "Gradebook | None":
    """Return the gradebook, if that row is its header. The other rows may be in any order."""
    ids = labelled(sheet, header, "id")
    if ids is None:
        return None
    found = (labelled(sheet, header, letters(label)) for label in _NAMES)
    names = [column for column in found if column is not None]
    if not names or not _has_canvas_marks(sheet, header, names[0]):
        return None
    logins, numbers = labelled(sheet, header, "sisloginid"), labelled(sheet, header, "sisuserid")
    people, points = [], None
    for row in range(len(sheet.rows)):
        name = ", ".join(filter(None, (plain_name(sheet.cell(row, column)) for column in names)))
        user, login = id_in(sheet, row, ids), id_in(sheet, row, logins)
        if user.isdecimal() and (row > header or len(sheet.rows[row]) > ids + 1):
            email = login if EMAIL.fullmatch(login) else ""
            others = [id_in(sheet, row, numbers)]
            people.append(Listed(user, name, email, user, login, other_ids=others, row=row))
        elif letters(name) == letters(_POINTS):
            points = row
        elif user and letters(user) != "id" and row > header:
            raise UserError(f"{sheet.name}, row {row + 1}: {user[:40]!r} is no Canvas ID")
    return Gradebook(sheet, header, people, points_row=points) if people else None


def _has_canvas_marks(sheet: Sheet, header: int, names: int) -> bool:
    """Return whether there is more to it than any list with the columns Student and ID."""
    labels = sheet.rows[header]
    has_titles = "Section" in labels and any(re.search(r"\(\d+\)$", each) for each in labels)
    rows = range(len(sheet.rows))
    has_points = any(letters(sheet.cell(row, names)) == letters(_POINTS) for row in rows)
    return has_titles or has_points or labelled(sheet, header, "sis(login|user)id") is not None


@dataclass
class Gradebook(Roster):
    lms = CANVAS
    points_row: int | None = None

    def column_for(
        self, chapter: str, chapters: Sequence[str], title: str | None
    ) -> tuple[int, Column]:
        sheet = self.sheet
        labels = enumerate(map(str.strip, sheet.rows[self.header]))
        titles = {place: label for place, label in labels if re.search(r"\(\d+\)$", label)}
        if not titles:
            raise UserError(f"{sheet.name} has no assignment's column, such as Title (123)")
        names = {place: [label, *label.rpartition("(")[::2]] for place, label in titles.items()}
        place, is_sure = choose_column(names, chapter, chapters, title)
        if self.points_row is None:
            raise UserError(f"{sheet.name} has lost its row {_POINTS}: export it from Canvas again")
        text = sheet.cell(self.points_row, place)
        maximum = number(text)
        if not maximum or re.fullmatch(r"\d+[.,]\d{3}", text):  # Canvas prints two decimals
            raise UserError(
                f"{sheet.name} gives {text!r} as the most points for {titles[place]!r}: "
                "it should be a number such as 100.00"
            )
        key = titles[place].rpartition("(")[2].removesuffix(")")
        cells = {person.number: sheet.cell(person.row, place) for person in self.people}
        held = {n: Held(c, number(c), _CLOSED.get(letters(c), "")) for n, c in cells.items()}
        return place, Column(titles[place], maximum, key, held, is_sure=is_sure)

    def upload(
        self, place: int, column: Column, marks: Sequence[NewMark], zone: tzinfo | None
    ) -> list[list[str]]:
        """Return only our rows and column, since Canvas posts every cell that differs."""
        found = {label: labelled(self.sheet, self.header, letters(label)) for label in _IDENTITY}
        places: dict[str, int | None] = {k: n for k, n in found.items() if n is not None}
        places["Section"] = labelled(self.sheet, self.header, "section")  # Canvas insists on it
        gap = [""] * (len(places) - 1)
        rows = [[*places, column.title], [f"    {_POINTS}", *gap, f"{column.maximum:.2f}"]]
        for mark in marks:
            row = self.by_number[mark.number].row
            cells = (
                id_in(self.sheet, row, at) if "ID" in label else self.sheet.cell(row, at)
                for label, at in places.items()
            )
            rows.append([*(as_text(plain_name(cell)) for cell in cells), f"{mark.value:.2f}"])
        return rows
