"""Tell which student each of an LMS's people is, and make ids for newcomers."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from backtrail_course.ledger.people import Person, Student
from backtrail_course.ledger.spelling import slug, words

HANDLE = "github "  # goes before a handle among ids, so that it is not taken for a login


def details_of(someone: Person | Student) -> dict[str, str]:
    """Return those of the account, address and name that are known, in a form to compare."""
    name = "".join(sorted(words(someone.name)))
    details = {"account": _plain(someone.account), "email": someone.email.casefold(), "name": name}
    return {kind: value for kind, value in details.items() if value}


def ids_of(person: Person) -> set[str]:
    """Return what may name the person on another system's list, in whichever column."""
    handle = person.handle and HANDLE + person.handle
    found = map(_plain, [person.login, person.account, *person.other_ids, handle])
    return {key for key in found if not re.fullmatch(r"\d{0,3}", key)}


def login_in(address: str) -> str:
    return address.partition("@")[0].casefold()


def _plain(key: str) -> str:
    return key.casefold().lstrip("0")  # a spreadsheet drops a number's zeros


def _login(person: Person) -> str:
    return login_in(person.login or person.email or person.handle)


def distinguishable(people: Sequence[Person]) -> list[Person]:
    """Return the same people, less any detail that two of them share."""
    counts = Counter(pair for person in people for pair in details_of(person).items())
    return [
        replace(each, **{k: "" for k, value in details_of(each).items() if counts[k, value] > 1})  # type: ignore[arg-type]
        for each in people
    ]


def known_by_number_alone(people: Sequence[Person]) -> set[str]:
    """Return the numbers of those whom no name, address, login or account tells apart."""
    return {
        each.number for each in distinguishable(people) if not (details_of(each) or _login(each))
    }


def may_be(student: Student, person: Person) -> bool:
    """Return whether all that is known of both agrees."""
    known = details_of(student)
    return all(known.get(kind, value) == value for kind, value in details_of(person).items())


def recognise(
    people: Sequence[Person], students: Mapping[str, Student], numbered: Mapping[str, str]
) -> dict[str, str]:
    """Return student ids by the LMS's numbers. `numbered` is the same, from earlier in the chapter.

    The surest evidence goes first. A name counts only where nobody else has it.
    """
    index: dict[tuple[str, str], list[Student]] = defaultdict(list)
    for student in students.values():
        ids = (("id", key) for key in student.ids)
        for key in [*details_of(student).items(), *ids, ("login", student.id.casefold())]:
            index[key].append(student)

    def has_passed_on(student: Student, person: Person) -> bool:
        """Return whether an id that was the student's is now another person's."""
        pairs = [(student.email.casefold(), person.email.casefold())]
        pairs += [(student.login, login_in(person.login))]
        agree = [first == second for first, second in pairs if first and second]
        if any(agree):
            return False
        theirs, ours = set(words(student.name)), set(words(person.name))
        others = [*index["email", person.email.casefold()], *index["id", _plain(person.login)]]
        if agree and others:
            return True
        if theirs and ours and (theirs <= ours or ours <= theirs):
            return False
        is_known_name = index["name", details_of(person).get("name", "")]
        has_other_name = theirs and ours and (not theirs & ours or is_known_name)
        return bool(has_other_name or (agree and (theirs or index["login", _login(person)])))

    if any(has_passed_on(s, p) for p in people for s in index["account", _plain(p.account)]):
        # The list has been numbered anew, so none of its numbers says who anybody was.
        people = [replace(p, account="") if p.name or _login(p) else p for p in people]
        numbered = {}
    logins = Counter(map(_login, people))
    uses = Counter(key for person in people for key in ids_of(person))

    def candidates(person: Person, kind: str) -> Iterable[Student]:
        if kind == "email":
            return index[kind, person.email.casefold()]
        if kind in ("account", "id"):
            keys = [_plain(person.account)] if kind == "account" else sorted(ids_of(person))
            holders = (each for key in keys if uses[key] < 2 for each in index[kind, key])
            return (each for each in holders if not has_passed_on(each, person))
        if kind == "number":
            known = students.get(numbered.get(person.number, ""))
            return [known] if known and _is_still(known, person) else []
        key = _login(person) if kind == "login" else details_of(person).get("name", "")
        fitting = index[kind, key] if kind == "name" or logins[key] == 1 else []
        return fitting if len(fitting) == 1 and not _differ(fitting[0], person) else []

    found: dict[str, str] = {}
    taken, distinct = set(), distinguishable(people)
    for kind in ("account", "email", "number", "id", "login", "name"):
        for person in (each for each in distinct if each.number not in found):
            if free := [each.id for each in candidates(person, kind) if each.id not in taken]:
                found[person.number] = free[0]
                taken.add(free[0])
    return found


def _differ(student: Student, person: Person) -> bool:
    """Return whether they are two people, given that neither address nor account has matched."""
    has_other_login = student.login and person.login and student.login != login_in(person.login)
    has_other_account = student.account not in ("", *person.other_ids) and person.account
    return bool((student.email and person.email) or has_other_account or has_other_login)


def _is_still(student: Student, person: Person) -> bool:
    """Return whether a number is still this student's, and not that of one now unmasked."""
    has_same_name = details_of(student).get("name") == details_of(person).get("name")
    if _differ(student, person):
        return has_same_name
    if student.email or student.account or (student.login and student.login == _login(person)):
        return True
    return (bool(student.name) and has_same_name) or not details_of(person)


def new_ids(people: Sequence[Person], newcomers: set[str], taken: Iterable[str]) -> dict[str, str]:
    """Return an unused id for each newcomer, by the LMS's number."""
    wanted = {}
    for person, sure in zip(people, distinguishable(people), strict=True):
        if person.number in newcomers:
            stem = slug(_login(sure)) or slug(person.name) or slug(sure.account)
            if not (details_of(sure) or _login(sure)):
                stem = stem or "participant" * person.number.isdecimal()
                stem = slug(f"{stem} {person.number}".replace("_", " "))
            wanted[person.number] = stem, str(list(details_of(sure).items()) or person.number)
    counts = Counter([*(stem for stem, _ in wanted.values()), *map(str.casefold, taken), ""])
    ids = {}
    for number, (stem, identity) in wanted.items():
        key = stem
        while counts[key] > (key == stem):
            identity = hashlib.sha256(identity.encode()).hexdigest()
            key = f"{stem or 'student'}-{identity[:5]}"
        counts[key] += key != stem
        ids[number] = key
    return ids
