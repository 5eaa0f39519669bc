"""A sheet of people, and what each LMS's module has to say about its sheet."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from typing import ClassVar

from backtrail_course.errors import UserError
from backtrail_course.ledger.people import Person
from backtrail_course.ledger.spelling import letters
from backtrail_course.lms.files.layouts import Filed
from backtrail_course.lms.files.sheets import Sheet
from backtrail_course.lms.interface import Column, NewMark

EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
NO_TEAMS = "none"
_NOTHING = r"0?|na|none|tb[adc]|unknown"
_NO_TEAM = r"no(group|team|partner)?|solo|alone|individual|un(assign|pair|group)ed"
_NO_TEAM += r"|defaultgroup|.*memberof.*"  # Moodle's


@dataclass
class Listed(Person):
    """A person on a sheet."""

    row: int = -1
    other_names: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)  # unlike anyone else's, under unknown labels


@dataclass
class Roster(ABC):
    lms: ClassVar[str]
    sheet: Sheet
    header: int
    people: list[Listed]

    @cached_property
    def by_number(self) -> dict[str, Listed]:
        return {person.number: person for person in self.people}

    @property
    def separator(self) -> str:
        """What goes between the cells of the file that `upload` makes."""
        return ","

    def has_column(self, label: str) -> bool:
        return bool(label) and letters(label) in map(letters, self.sheet.rows[self.header])

    def form_teams(self, label: str) -> None:
        """Put people in the teams that the column with this label gives them."""
        column = labelled(self.sheet, self.header, re.escape(letters(label)))
        if column is None and label != NO_TEAMS:
            labels = ", ".join(filter(None, self.sheet.rows[self.header]))
            raise UserError(f"{self.sheet.name} has no column {label!r}, only: {labels}")
        spellings: dict[str, str] = {}
        for person in self.people:
            team = team_in(re.sub(r"^(\d+)[.,]0$", r"\1", self.sheet.cell(person.row, column)))
            person.team = spellings.setdefault(team.casefold(), team)  # "pair a" is "Pair A"

    def owner_of(self, file: Filed) -> tuple[str, str]:
        """Return the number or else the team that its LMS's file is for, or raise LookupError."""
        if file.number not in self.by_number:
            raise LookupError(f"not on {self.sheet.name}")
        return file.number, ""

    @abstractmethod
    def column_for(
        self, chapter: str, chapters: Sequence[str], title: str | None
    ) -> tuple[int, Column]:
        """Return the place of the column that takes the chapter's marks, and what it holds."""

    @abstractmethod
    def upload(
        self, place: int, column: Column, marks: Sequence[NewMark], zone: tzinfo | None
    ) -> list[list[str]]:
        """Return the rows of a file that gives these marks and changes nothing else."""

    def advice(self, marks: Sequence[NewMark], zone: tzinfo | None) -> list[str]:
        """Return what the instructor must know to make the upload count."""
        return []


def labelled(sheet: Sheet, header: int, pattern: str) -> int | None:
    """Return the first column whose label, as `letters`, matches."""
    labels = enumerate(map(letters, sheet.rows[header]))
    return next((column for column, label in labels if re.fullmatch(pattern, label)), None)


def plain_name(text: str) -> str:
    """Return a name without the guards that an LMS puts round one that looks like a formula."""
    text = re.sub(r"""^="(.*)"$|^'(?=[-=+@])""", r"\1", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def filled_in(cell: str) -> str:
    """Return the cell, unless it only says that there is nothing to put there."""
    return "" if re.fullmatch(_NOTHING, letters(cell)) else plain_name(cell)


def id_in(sheet: Sheet, row: int, column: int | None) -> str:
    """Return an id as it was before a spreadsheet took it for a number."""
    cell = filled_in(plain_name(sheet.cell(row, column)).removeprefix("#"))  # Brightspace's guard
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", cell):
        raise UserError(f"{sheet.name}, row {row + 1}: a spreadsheet has rounded an id to {cell}")
    if re.fullmatch(r"\d{1,3}([.,' \xa0\u202f]\d{3})+([.,]00?)?|\d+[.,]00?", cell):
        return re.sub(r"[.,]00?$|\D", "", cell)
    return cell


def team_in(cell: str) -> str:
    """Return the team's name, or "" for each way of saying that there is no team."""
    return "" if re.fullmatch(_NO_TEAM, letters(cell)) else filled_in(cell)


def decimals_shown(column: Column) -> int:
    """Return the most decimals that any of the column's marks has, up to the two that we send."""
    marks = (each.text for each in column.held.values() if each.value is not None)
    return min(2, max((len(re.sub(r"^.*[.,]|^\d+$", "", mark)) for mark in marks), default=2))


def choose_column(
    names: Mapping[int, Sequence[str]], chapter: str, chapters: Sequence[str], title: str | None
) -> tuple[int, bool]:
    """Return the chapter's column, and whether it is surely that one.

    Each column has several names: its whole label, the assignment's title, and perhaps a number.
    """
    forms = {column: list(map(letters, each)) for column, each in names.items()}

    def naming(name: str) -> list[int]:
        return [column for column in names if letters(name) in forms[column][1]]

    def topic(chapter: str) -> str:
        return chapter.lstrip("0123456789") or chapter

    found = [column for column in names if letters(title or chapter) in forms[column]]
    found = found or naming(title or chapter)
    is_sure = bool(found)
    if not found and not title:
        others = [other for other in chapters if naming(topic(other))]
        found = naming(topic(chapter)) or ([] if others else list(names))
    if len(found) != 1:
        choices = "; ".join(each[0] for each in names.values())
        raise UserError(f"say with --column which of these is {chapter}: {choices}")
    return found[0], is_sure
