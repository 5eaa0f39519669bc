"""The steps of `export`, `feedback` and `report`, and what each tells the instructor."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from backtrail_course.atomic import write_whole
from backtrail_course.commands.printing import print_list
from backtrail_course.copying.section import leads_section
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan, make_plan
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.gradebook_copies import update_gradebook
from backtrail_course.ledger.marks import Status
from backtrail_course.ledger.results import Result, Term
from backtrail_course.ledger.storage import changing_ledger, save_ledger, upgrade
from backtrail_course.lms.files.back_end import Files
from backtrail_course.lms.files.sheets import write_csv
from backtrail_course.lms.news import students_in, take_dates, take_marks
from backtrail_course.lms.sending import Sending
from backtrail_course.marking.joiners import unmarked_joiners
from backtrail_course.reports.class_report import class_report
from backtrail_course.reports.feedback import send_pages, write_pages
from backtrail_course.reports.tables import chapter_table
from backtrail_course.reports.whole_term import not_in_totals, term_page, term_rows, term_table
from backtrail_course.wording import figure


def write_table(course: Course, chapter: str, output: Path) -> None:
    plan, results = listed_results(_term(course), chapter)
    write_csv(output, chapter_table(plan, results))
    marked = [each for each in results.values() if each.score is not None]
    list_lateness(marked)
    print_list("Left blank", (each.why_blank for each in results.values() if each.score is None))
    print(f"Marks written to {output}, out of {figure(plan.points)}: {len(marked)}.")


def write_term_table(course: Course, output: Path) -> None:
    rows = term_rows(_term(course))
    write_csv(output, term_table(rows))
    print_list("To note", not_in_totals(rows))
    print(f"Students written to {output}: {len(rows)}.")


def write_report(course: Course, chapter: str | None, path: Path) -> None:
    term = _term(course)
    if not chapter:
        return write_whole(path, term_page(term_rows(term)))
    plan, results = listed_results(term, chapter)
    handed_in = set(course.students(chapter))
    students = [each.mark.student for key, each in results.items() if key in handed_in]
    section = leads_section(course, plan, students, term.ledger.of(chapter).team_by_student())
    write_whole(path, class_report(course, plan, results, section._asdict()))
    print(f"Leads on copying, which change no mark: {len(section.comparison.leads)}.")


def write_upload(files: Files, force: bool) -> None:
    """Write the marks and the pages from one sheet, so that they agree."""
    course, chapter = files.course, files.chapter
    with changing_ledger(course) as ledger:
        column = files.marks()
        ids, notes = _take_news(files, ledger)
        update_gradebook(course, ledger, chapter)
        plan, results = listed_results(term := Term(course, ledger), chapter)
        sending = Sending(files, column, ledger.of(chapter), ids)
        sending.prepare(plan, results, term.rules.zone, set(ids.values()) if force else ())
        take_marks(ledger.of(chapter), files, column, ids)
        list(sending.send())
        ledger.of(chapter).mark_columns[files.name] = column.title
        save_ledger(course, ledger)  # a kill among the pages must not lose what was sent
        list_lateness(results[ids[mark.number]] for mark in sending.marks)
        print_list("To note", [*sending.notes, *files.notes, *notes])
        print_list(
            "Kept, since Backtrail has no record of exporting them; --force replaces them",
            sending.kept,
        )
        print_list("Left blank", sending.blank)
        maximum = figure(column.maximum or plan.points)
        where = f"{files.upload}, in the column {column.title!r}, out of {maximum}"
        print(f"Marks written to {where}: {len(sending.marks)}.")
        _write_pages(files, term, plan, results)


def write_feedback(files: Files) -> None:
    course, chapter = files.course, files.chapter
    with changing_ledger(course) as ledger:
        if files.roster:
            ids, notes = _take_news(files, ledger)
            print_list("To note", notes)
            with suppress(UserError):  # a sheet with no column for marks still has its dates
                take_marks(ledger.of(chapter), files, files.marks(), ids)
        update_gradebook(course, ledger, chapter)
        plan, results = listed_results(term := Term(course, ledger), chapter)
        ungraded = (each for each in results.values() if not each.mark.is_graded)
        print_list("No page", (each.why_blank for each in ungraded))
        _write_pages(files, term, plan, results)


def _term(course: Course) -> Term:
    _ = course.seed  # it refuses if .backtrail/ is lost, and the times of hand-in with it
    upgrade(course)
    return Term(course)


def _take_news(files: Files, ledger: Ledger) -> tuple[dict[str, str], list[str]]:
    """Return student ids by the sheet's numbers, and notes on what is new since `collect`."""
    files.read_teams(ledger)
    ids = students_in(files.course, ledger, files.chapter, files)
    files.send_pages({})  # the last pages rest on older news
    return ids, take_dates(ledger.of(files.chapter), files, ids)


def _write_pages(files: Files, term: Term, plan: Plan, results: Mapping[str, Result]) -> None:
    course, pages = term.course, write_pages(term, plan, results)
    print_list("Not in the zip for Moodle", send_pages(files, term, plan, results, pages))
    early = sorted(term.deadlines(plan.assignment).too_early().keys() & pages)
    print_list("Their deadline is still ahead, and a page can show a hidden input", early)
    where = course.folder("feedback", plan.assignment, "STUDENT").relative_to(course.root)
    print(f"Pages written to {where}: {len(pages)}.")
    if unmarked := sum(results[key].score is None for key in pages):
        print(f"Of those, showing no mark yet, since an answer waits for its marker: {unmarked}.")
    if (bundle := course.feedback_zip(plan.assignment)).exists():
        print(f'For Moodle\'s "Upload feedback files in a zip": {bundle}')


def listed_results(term: Term, chapter: str) -> tuple[Plan, dict[str, Result]]:
    """Return the chapter's results, and print what the instructor must know to trust them."""
    plan = make_plan(term.course, chapter)
    if remark := term.deadlines(chapter).remark:
        print(remark)
    results = term.results(plan)
    if all(result.mark.status is Status.MISSING for result in results.values()):
        raise UserError(f"nothing has been handed in for {chapter}")
    print_list("Still not placed by collect", term.ledger.of(chapter).unplaced)
    copied, uneven = [], []
    for team, members in term.ledger.of(chapter).teams().items():
        marks = {key: results[key].mark for key in members if key in results}
        copied += [f"{key} ({team}): {', '.join(m.copied)}" for key, m in marks.items() if m.copied]
        totals = {key: figure(m.total) for key, m in marks.items() if m.status is Status.MARKED}
        if len(set(totals.values())) > 1:
            uneven.append(f"{team}: {', '.join(f'{key} {n}' for key, n in totals.items())}")
    print_list("Copied from what was entered for a partner; clear a copy in formgrader", copied)
    print_list("Teams whose members are marked differently", uneven)
    list_joiners(term.course, chapter)
    return plan, results


def list_joiners(course: Course, chapter: str) -> None:
    print_list(
        f"In a marked group, but with only the automatic mark; run backtrail mark {chapter}",
        unmarked_joiners(course, chapter),
    )


def list_lateness(results: Iterable[Result]) -> None:
    late = (each for each in results if each.on_lateness)
    lines = (f"{each.mark.student.title}: {each.on_lateness}{each.lateness.since}" for each in late)
    print_list("Lateness", lines)
