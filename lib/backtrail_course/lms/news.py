"""Record an LMS's latest word on dates, attempts and other people's marks."""

from collections import Counter
from collections.abc import Collection, Mapping

from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.ledger.enrolling import numbered_in
from backtrail_course.ledger.entries import Ledger, Register, is_after
from backtrail_course.ledger.people import read_students
from backtrail_course.ledger.recognising import details_of, may_be, recognise
from backtrail_course.lms.interface import Column, Lms
from backtrail_course.wording import date_and_time


def require_same_assignment(ledger: Ledger, chapter: str, lms: Lms, may_be_new: bool) -> None:
    """Refuse people whose numbers were given for another assignment."""
    numbers = {person.number for person in lms.people()}
    own = numbered_in(ledger.of(chapter), lms.name)
    if not lms.numbers_each_assignment or numbers & own.keys():
        return
    for other, assignment in ledger.assignments.items():
        if numbers & numbered_in(assignment, lms.name).keys() and not (may_be_new and not own):
            raise UserError(f"this is the worksheet of {other}, not {chapter}")
    if own and not may_be_new:
        raise UserError(
            f"this is the worksheet of another assignment: {chapter}'s work came from a "
            f"different one in {lms.name}"
        )


def students_in(course: Course, ledger: Ledger, chapter: str, lms: Lms) -> dict[str, str]:
    """Return the ids of those of the LMS's people who are known here, by their numbers."""
    require_same_assignment(ledger, chapter, lms, may_be_new=False)
    people, students = lms.people(), read_students(course, ledger)
    own = numbered_in(ledger.of(chapter), lms.name) if lms.gives_numbers else {}
    # Work that was collected under a number stays with it, though its owner is now unmasked.
    collected = {
        person.number: student.id
        for person in people
        if (student := students.get(own.get(person.number, "")))
        and may_be(student, person)
        and not details_of(student).keys() - {"name"}
    }
    known = recognise(people, students, own)
    return {n: key for n, key in known.items() if key not in collected.values()} | collected


def take_dates(
    assignment: Register, lms: Lms, ids: Mapping[str, str], force: bool = False
) -> list[str]:
    """Return notes on what changed. News that is older than the last can only give more time."""
    notes = []
    dates = Counter(each.dates.get("due") for each in lms.people())
    usual = max(dates, key=dates.__getitem__, default=None)
    for person in (each for each in lms.people() if each.on_roster):
        student = ids.get(person.number, "")
        entry = assignment.students.get(student)
        if not entry or (entry.lms, entry.number) != (lms.name, person.number):
            continue
        is_old = lms.as_of < entry.as_of and not (force or lms.is_live)
        for kind, date in {**person.dates, "changed": person.changed}.items():
            before = getattr(entry, kind)
            if date == before or (is_old and before and not is_after(date, before, None)):
                continue
            if kind == "due" and not (date or lms.is_live) and before.tzinfo:
                continue  # the LMS itself gave that date, and a sheet may just not show it
            setattr(entry, kind, date)
            if kind != "changed" and entry.hand_in and (before or date != usual):
                label, now = kind.replace("due", "due date"), date and date_and_time(date)
                notes.append(f"{student}: the {label} in {lms.name} is now {now or 'none'}.")
        if not is_old:
            entry.is_reopened, entry.as_of = person.is_reopened, lms.as_of
    return notes


def sent_key(lms: Lms, column: Column, number: str) -> str:
    return f"{lms.name}/{column.key}/{number}"


def take_marks(
    assignment: Register,
    lms: Lms,
    column: Column,
    ids: Mapping[str, str],
    forced: Collection[str] = (),
) -> None:
    """Record the maximum, and the marks that are not ours and not `forced`, for the pages."""
    if not column.maximum and assignment.lms not in ("", lms.name):
        return  # a list of one's own does not outrank the LMS that students see
    assignment.lms, assignment.maximum = lms.name, column.maximum
    if lms.is_live:  # a file does not say
        assignment.lms_deducts = column.deducts_lateness
    for number, held in column.held.items():
        entry = assignment.students.get(ids.get(number, ""))
        if entry:
            sent = assignment.sent.get(sent_key(lms, column, number), [])
            is_ours = ids[number] in forced or any(column.shows(held, each) for each in sent)
            entry.other_mark = "" if is_ours else held.text
