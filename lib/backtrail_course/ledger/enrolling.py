"""Give each of an LMS's people a student's id, a row in the gradebook and a place in the ledger."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from datetime import tzinfo

from nbgrader import api
from sqlalchemy import select

from backtrail_course.course import Course
from backtrail_course.ledger.entries import Enrolment, KnownAs, Ledger, Register, in_zone
from backtrail_course.ledger.folders import reassign
from backtrail_course.ledger.people import Person, Student, read_students
from backtrail_course.ledger.recognising import (
    details_of,
    distinguishable,
    ids_of,
    known_by_number_alone,
    login_in,
    may_be,
    new_ids,
    recognise,
)
from backtrail_course.ledger.shelf import Arrival


def numbered_in(assignment: Register, lms: str) -> dict[str, str]:
    """Return student ids by the numbers that this LMS has given them in the assignment."""
    return {each.number: key for key, each in assignment.students.items() if each.lms == lms != ""}


def enrol(
    course: Course,
    ledger: Ledger,
    chapter: str,
    lms: str,
    people: Sequence[Person],
    arrivals: Sequence[Arrival],
) -> tuple[dict[str, str], list[str]]:
    """Return student ids by number, and notes. `lms` is "" if the numbers mean nothing."""
    students, assignment = read_students(course, ledger), ledger.of(chapter)
    nameless, notes = known_by_number_alone(people), []
    for person in (each for each in people if each.number in nameless and each.name):
        advice = "to be known by next time" if lms else "or id, and is left out: add such a column"
        notes.append(f"{person.name}: shares a name, and has no e-mail {advice}.")
    ids = {each.number: each.number for each in people if not lms and not each.on_roster}
    people = [p for p in people if p.number not in ids and (lms or p.number not in nameless)]
    ids |= recognise(people, students, numbered_in(assignment, lms))
    newcomers = {person.number for person in people} - ids.keys()
    # An id that a killed command made from a number is in no assignment, and is free again.
    in_use = {each.id for each in students.values() if each.email or each.account}
    in_use = in_use.union(ids.values(), *(each.students for each in ledger.assignments.values()))
    ids |= new_ids(people, newcomers & nameless, in_use)
    ids |= new_ids(people, newcomers - nameless, {*students, *ids.values()})
    _remember(course, ledger, {ids[person.number]: person for person in people})

    absent = {
        key: students.get(key, Student(key))  # a killed command may have removed them already
        for key in {*students, *assignment.students}.difference(ids.values())
    }
    by_owner = defaultdict(list)
    for arrival in arrivals:
        by_owner[arrival.owner, arrival.team].append(arrival)
    namesakes = {details_of(each).get("name"): key for key, each in absent.items() if each.name}
    for person, sure in zip(people, distinguishable(people), strict=True):
        student = ids[person.number]
        theirs = by_owner[person.number, ""] + by_owner["", person.team or ""]
        if old := _former_id(assignment, absent, lms, person, theirs):
            if reassign(course, chapter, old, student):
                assignment.students[student] = assignment.students.pop(old)
                assignment.renumber(student, person.number)
                notes.append(f"{student}: was {old}, whose work and marks have moved.")
            else:
                notes.append(f"{student}: has work of their own, so that of {old} stays as it is.")
        elif person.number in newcomers and (other := namesakes.get(details_of(sure).get("name"))):
            notes.append(f"{student}: is taken for another person than {other}, of the same name.")
        entry = assignment.students.setdefault(student, Enrolment())
        if lms and (theirs or not entry.hand_in):
            entry.lms, entry.number = lms, person.number
        entry.on_roster |= person.on_roster
    for student in ids.values():
        assignment.students.setdefault(student, Enrolment())
    return ids, notes


def note_joiners(
    assignment: Register, listed: Set[str], before: Set[str], as_of: float, zone: tzinfo | None
) -> None:
    """Record who is `listed` on this roster, and was not on those collected `before`.

    Nothing follows from a roster of other people, nor from one that lacked somebody who had
    handed in by then: those were of a part of the class.
    """
    newcomers = [assignment.students[key] for key in listed - before]
    times = (in_zone(each.hand_in.time, zone) for each in newcomers if each.hand_in)
    was_whole = all(time and time.timestamp() > assignment.roster_as_of for time in times)
    if listed & before and was_whole and as_of > assignment.roster_as_of:
        for each in newcomers:
            each.joined_after = assignment.roster_as_of
    if listed:
        assignment.roster_as_of = max(assignment.roster_as_of, as_of)


def _former_id(
    assignment: Register,
    absent: Mapping[str, Student],
    lms: str,
    person: Person,
    arrivals: Sequence[Arrival],
) -> str:
    """Return the id that their work has had so far: an anonymous one, or their team's name."""
    for key in absent.keys() & assignment.students:
        entry, student = assignment.students[key], absent[key]
        serial = entry.hand_in and entry.hand_in.is_own and entry.hand_in.serial
        has_number = (entry.lms, entry.number) == (lms, person.number) and lms
        if (has_number or any(0 < a.serial == serial for a in arrivals)) and may_be(
            student, person
        ):
            return key
        if any((a.number, a.team) == (entry.number, student.name) for a in arrivals if a.team):
            return key
    return ""


def _remember(course: Course, ledger: Ledger, people: Mapping[str, Person]) -> None:
    """Store what the LMS says of each student."""
    with course.gradebook() as gradebook:
        stored = {student.id: student for student in gradebook.db.scalars(select(api.Student))}
        for key, person in people.items():
            student = stored.get(key) or api.Student(id=key)
            gradebook.db.add(student)
            may_rename = not student.first_name and (person.on_roster or not student.last_name)
            if person.name and may_rename:
                # Never split: that would be a guess, and given both parts formgrader's marking
                # page shows them unescaped.
                student.last_name, student.first_name = person.name, ""
            student.email = person.email or student.email
            student.lms_user_id = person.account or student.lms_user_id
            if person.on_roster:
                known = ledger.people.setdefault(key, KnownAs())
                known.login = login_in(person.login) or known.login
                known.ids = sorted({*known.ids, *ids_of(person)})
        gradebook.db.commit()
