"""The course's students, and the people whom an LMS lists."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from nbgrader import api
from sqlalchemy import select

from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.ledger.entries import Ledger


@dataclass
class Student:
    id: str
    name: str = ""
    email: str = ""
    account: str = ""  # an id that lasts
    login: str = ""
    ids: list[str] = field(default_factory=list)  # all that any roster has called them

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass
class Person:
    """Somebody in one assignment, as an LMS knows them."""

    number: str  # tells them from the others there
    name: str = ""
    email: str = ""
    account: str = ""  # an id that lasts
    login: str = ""
    handle: str = ""  # on a site for code, so unlike their other logins
    other_ids: list[str] = field(default_factory=list)
    on_roster: bool = True  # or else only a file's name speaks of them
    team: str | None = None  # None: the LMS does not say
    # "due" and "extension", each only if the LMS says whether there is one.
    dates: dict[str, datetime | None] = field(default_factory=dict)
    changed: datetime | None = None  # when they last handed in, or the attempt was reopened
    is_reopened: bool = False
    is_late: bool | None = None
    remarks: list[str] = field(default_factory=list)  # for the instructor


def read_students(course: Course, ledger: Ledger) -> dict[str, Student]:
    """Return those in the gradebook, oldest first, and those who only have a folder."""
    table = api.Student
    query = select(table.id, table.first_name, table.last_name, table.email, table.lms_user_id)
    with course.gradebook() as gradebook:
        students = {
            key: Student(key, " ".join(filter(None, [first, last])), email or "", account or "")
            for key, first, last, email, account in gradebook.db.execute(query)
        }
    for chapter in course.assignments():
        for key in course.students(chapter):
            students.setdefault(key, Student(key))
    for key in ledger.people.keys() & students:
        students[key].login, students[key].ids = ledger.people[key].login, ledger.people[key].ids
    return students


def student_called(name: str, students: Iterable[Student], where: str) -> str:
    """Return the id of the student with this id or e-mail address, as the instructor typed it."""
    typed = name.strip().casefold()
    found = [each.id for each in students if typed in (each.id.casefold(), each.email.casefold())]
    if name in found or (typed and len(found) == 1):
        return name if name in found else found[0]
    raise UserError(
        f"{where}: no student has the id or e-mail {name!r} (nbgrader db student list shows them)"
    )
