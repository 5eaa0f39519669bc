"""Bring an LMS's people and hand-ins into the ledger."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from backtrail_course.course import Course
from backtrail_course.course.late_rules import RULES_FILE, read_late_rules
from backtrail_course.errors import UserError
from backtrail_course.ledger.enrolling import enrol, note_joiners
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.intake import Intake
from backtrail_course.ledger.people import read_students, student_called
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.sharing import Sharing
from backtrail_course.ledger.shelf import Arrival, Effect, Shelf
from backtrail_course.ledger.storage import save_ledger
from backtrail_course.lms.interface import Lms
from backtrail_course.lms.news import require_same_assignment, take_dates, take_marks

EVERYBODY = "all"


@dataclass
class Collected:
    ids: dict[str, str]  # students, by the LMS's numbers
    effects: dict[str, Effect]  # by student
    missing: list[str]
    unplaced: list[str]
    doubts: dict[str, str]  # by student
    notes: list[str]


def collect_from(
    lms: Lms,
    course: Course,
    ledger: Ledger,
    chapter: str,
    *,
    take: Sequence[str] = (),
    keep: Sequence[str] = (),
    force: bool = False,
    through: Callable[[Sequence[Arrival]], Iterable[Arrival]] = iter,
) -> Collected:
    """Collect. `take` and `keep` name the students whose doubts the instructor has settled.

    The arrivals pass `through` a function that may fetch ahead, or show progress.
    """
    people, (arrivals, unplaced, reassigned) = lms.people(), lms.hand_ins()
    require_same_assignment(ledger, chapter, lms, may_be_new=True)
    assignment, zone = ledger.of(chapter), read_late_rules(course).zone
    listed_before = {key for key, each in assignment.students.items() if each.on_roster}
    ids, notes = enrol(course, ledger, chapter, lms.name * lms.gives_numbers, people, arrivals)
    is_news = all(lms.as_of >= each.as_of for each in assignment.students.values())
    notes += take_dates(assignment, lms, ids, force)
    with suppress(UserError):  # no column for marks is no reason not to collect
        if is_news and not lms.is_live and (column := lms.marks()).is_sure and column.maximum:
            take_marks(assignment, lms, column, ids)
    save_ledger(course, ledger)  # a kill must not lose who is who
    students = [s for s in read_students(course, ledger).values() if s.id in assignment.students]
    taken = {student_called(name, students, "--take") for name in take}
    kept = {student_called(name, students, "--keep") for name in keep if name != EVERYBODY}

    shelf, entries = Shelf(course, chapter, assignment, zone), assignment.students
    intake, sharing = Intake(shelf, taken, force), Sharing(shelf, taken)
    people = [person for person in people if person.number in ids]
    sharing.regroup({ids[each.number]: each.team for each in people if each.team is not None})
    for each in reassigned:
        shelf.disown(each.paths[0], each.read()[0], ids.get(each.owner, ""))
    before = {key for key, each in entries.items() if each.hand_in}
    intake.receive(through(sorted(arrivals, key=lambda each: bool(each.team))), ids)
    kept = set(entries) if EVERYBODY in keep else kept
    intake.keep(sharing.settle(kept))
    sharing.share()
    listed = {ids[person.number] for person in people if person.on_roster}
    note_joiners(assignment, listed, listed_before, lms.as_of, zone)
    corrected, joiners = {}, set()
    with suppress(UserError):  # a misspelt name stops every mark until it is mended
        deadlines = Term(course, ledger).deadlines(chapter)
        corrected, joiners = deadlines.corrected, set(filter(deadlines.joined_late, listed))
    for student in kept:
        entries[student].old_correction = None
    for student in (corrected.keys() & before) - kept:
        if shelf.effects.get(student) is Effect.LATER:
            entries[student].old_correction = corrected[student]
    assignment.unplaced = unplaced

    missing = []
    for person in people:
        student = ids[person.number]
        notes += [f"{student}: {remark}." for remark in person.remarks]
        if not course.folder("submitted", chapter, student).is_dir():
            if student in joiners:
                notes.append(f"{student}: joined after the deadline, so no work is expected.")
            elif person.on_roster:
                missing.append(student)
            if person.changed:
                notes.append(f"{student}: has a time of hand-in, but no file in the download.")
        elif student not in shelf.effects and assignment.students[student].why_superseded(zone):
            notes.append(f"{student}: has a newer attempt with no file; the earlier work stays.")
    if not zone and any(each.time and not each.time.tzinfo for each in arrivals):
        notes.append(f"The times of hand-in count once {RULES_FILE} has a time_zone.")
    notes += [*shelf.notes, *lms.notes]
    return Collected(ids, shelf.effects, missing, unplaced, assignment.doubts(corrected), notes)
