"""Bring an LMS's people and hand-ins into the ledger."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from backtrail_course.course import Course
from backtrail_course.course.late_rules import RULES_FILE, read_late_rules
from backtrail_course.errors import UserError
from backtrail_course.ledger.enrolling import enrol
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.intake import Arrival, Effect, Intake
from backtrail_course.ledger.people import read_students, student_called
from backtrail_course.ledger.results import Term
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

    intake, entries = Intake(course, chapter, assignment, zone, taken, force), assignment.students
    people = [person for person in people if person.number in ids]
    intake.regroup({ids[each.number]: each.team for each in people if each.team is not None})
    for each in reassigned:
        intake.disown(each.paths[0], each.read()[0], ids.get(each.owner, ""))
    before = {key: (e.hand_in.time, e.hand_in.serial) for key, e in entries.items() if e.hand_in}
    intake.receive(through(sorted(arrivals, key=lambda each: bool(each.team))), ids)
    corrected = {}
    with suppress(UserError):  # a misspelt name stops every mark until it is mended
        corrected = Term(course, ledger).deadlines(chapter).corrected
    for student in corrected.keys() & before:
        now = entries[student].hand_in
        if intake.effects.get(student) is Effect.LATER and now:
            if (now.time, now.serial) != before[student]:
                entries[student].old_correction = corrected[student]
    intake.keep(kept | (assignment.doubts(corrected).keys() if EVERYBODY in keep else set()))
    assignment.unplaced = unplaced

    missing = []
    for person in people:
        student = ids[person.number]
        notes += [f"{student}: {remark}." for remark in person.remarks]
        if not course.folder("submitted", chapter, student).is_dir():
            missing += [student] * person.on_roster
            if person.changed:
                notes.append(f"{student}: has a time of hand-in, but no file in the download.")
        elif student not in intake.effects and assignment.students[student].why_superseded(zone):
            notes.append(f"{student}: has a newer attempt with no file; the earlier work stays.")
    if not zone and any(each.time and not each.time.tzinfo for each in arrivals):
        notes.append(f"The times of hand-in count once {RULES_FILE} has a time_zone.")
    notes += [*intake.notes, *lms.notes]
    return Collected(ids, intake.effects, missing, unplaced, assignment.doubts(corrected), notes)
