"""The steps of `sync`, and what each tells the instructor."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

import typer

from backtrail_course.commands.collecting import print_collected
from backtrail_course.commands.connecting import choose, sign_in
from backtrail_course.commands.grading import grading
from backtrail_course.commands.printing import print_list
from backtrail_course.commands.results import list_lateness, listed_results
from backtrail_course.course import SETTINGS_FILE, Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.summary import print_summary, with_progress
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.people import read_students, student_called
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.shelf import Arrival, Shelf
from backtrail_course.ledger.spelling import words
from backtrail_course.ledger.storage import save_ledger
from backtrail_course.lms.collecting import collect_from
from backtrail_course.lms.interface import Lms
from backtrail_course.lms.news import take_marks
from backtrail_course.lms.sending import Sending
from backtrail_course.lms.web.connection import CONNECTION, known_token
from backtrail_course.lms.web.fetching import fetched
from backtrail_course.reports.feedback import write_pages
from backtrail_course.wording import date_and_time, figure, printable


def open_assignment(
    course: Course, ledger: Ledger, chapter: str, typed: str | None, may_ask: bool
) -> Lms:
    """Return the LMS's assignment for the chapter: the one chosen before, or named after it."""
    connection = CONNECTION.read(course.root)
    site = connection.site()
    sign_in(site, known_token(connection.address), may_ask)
    listings = site.assignments(connection.course)
    if not listings:
        raise UserError(f"the course in {site.name} has no assignment")
    others = {key: name for name, key in connection.assignments.items() if name != chapter}
    if typed is None and chapter in connection.assignments:
        typed = next((e.id for e in listings if e.id == connection.assignments[chapter]), None)
    elif typed is None:
        name = f" {' '.join(words(chapter))} "
        named = [each.id for each in listings if name in f" {' '.join(words(each.title))} "]
        typed = named[0] if len(named) == 1 and named[0] not in others else None
    chosen = choose(listings, typed, f"the assignments in {site.name}", "--assignment", may_ask)
    if chosen.id in others:
        raise UserError(
            f"{printable(chosen.title)!r} is {others[chosen.id]}'s: "
            f"first give that another, with backtrail sync {others[chosen.id]} --assignment ID"
        )
    print(f"{chapter} is {printable(chosen.title)!r} in {site.name}.")
    lms = site.open(connection.course, chosen.id)
    if connection.assignments.get(chapter, chosen.id) != chosen.id:
        register = ledger.of(chapter)
        sent = [
            key
            for key, each in register.students.items()
            if each.hand_in and each.hand_in.is_returned
        ]
        print_list("Sent to the assignment chosen before, and yours to remove there", sent)
        Shelf(course, chapter, register, None).withdraw_fetched()
        save_ledger(course, ledger)
        print("The work from the assignment chosen before is now in earlier/.")
    connection.assignments[chapter] = chosen.id
    CONNECTION.write(course.root, connection)
    return lms


def fetch(
    lms: Lms, course: Course, ledger: Ledger, chapter: str, take: Sequence[str], keep: Sequence[str]
) -> dict[str, str]:
    """Collect what is new, and return student ids by the LMS's numbers."""
    register, here = ledger.of(chapter), set(course.students(chapter))
    held = {e.hand_in.version for key, e in register.students.items() if e.hand_in and key in here}

    def fetching(arrivals: Sequence[Arrival]) -> Iterable[Arrival]:
        return with_progress(fetched(arrivals, held), len(arrivals), f"Fetching {chapter}")

    result = collect_from(lms, course, ledger, chapter, take=take, keep=keep, through=fetching)
    save_ledger(course, ledger)
    print_collected(chapter, result, register)
    lms.notes.clear()
    return result.ids


def grade(course: Course, chapter: str) -> None:
    plan, students = make_plan(course, chapter), course.chosen_students(chapter)
    with closing(grading(course, plan, students)) as results:
        graded = list(with_progress(results, len(students), f"Grading {chapter}"))
    if news := [each for each in graded if each.status != "unchanged"]:
        print_summary(news, chapter, plan.points)


def send(
    lms: Lms,
    course: Course,
    ledger: Ledger,
    chapter: str,
    ids: Mapping[str, str],
    force: Sequence[str],
    may_ask: bool,
) -> None:
    """Write the pages, show what would change in the LMS, and change it on a yes."""
    register, column = ledger.of(chapter), lms.marks()
    students = [s for s in read_students(course, ledger).values() if s.id in register.students]
    forced = {student_called(name, students, "--force") for name in force}
    take_marks(register, lms, column, ids, forced)
    plan, results = listed_results(term := Term(course, ledger), chapter)
    pages = {key: path.read_bytes() for key, path in write_pages(term, plan, results).items()}
    waiting = term.deadlines(chapter).too_early()
    sending = Sending(lms, column, register, ids, pages)
    sending.prepare(plan, results, term.rules.zone, forced, waiting)
    list_lateness(results[ids[mark.number]] for mark in sending.marks)
    print_list("Kept, since they are somebody else's; --force STUDENT replaces one", sending.kept)
    print_list("No mark", sending.blank)
    print_list(
        f"Held until the deadline, unless {SETTINGS_FILE} lists the chapter under early_feedback",
        (f"{key}: {date_and_time(due)}" for key, due in waiting.items() if key in pages),
    )
    print_list(f"To send, out of {figure(column.maximum or plan.points)}", sending.changes)
    sent = 0
    try:
        if not sending.marks:
            print("There is nothing to send.")
        elif may_ask and not _agrees(f"Send these to {lms.name}?"):
            take_marks(register, lms, column, ids)  # the marks that were to be replaced stay
            print("Nothing was sent.")
        else:
            for _ in with_progress(sending.send(), len(sending.marks), "Sending"):
                save_ledger(course, ledger)
                sent += 1
            print(f"Sent to {lms.name}, and read back: {sent} of {len(sending.marks)}.")
    except (UserError, KeyboardInterrupt) as error:
        raise UserError(
            f"{str(error) or 'stopped'}. {sent} of {len(sending.marks)} were sent and read back; "
            "the next sync does the rest"
        ) from None
    finally:
        print_list("To note", dict.fromkeys([*sending.notes, *lms.notes]))


def _agrees(question: str) -> bool:
    try:
        return bool(typer.confirm(question))
    except typer.Abort:
        print("\nThere was no answer. --yes sends without asking.")
        return False
