"""A page for each student. Only their own cells go into it, so never a test or a solution."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from backtrail_course.atomic import write_whole
from backtrail_course.grading.cleaning import clean_prose
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.own_work import Excerpt, OwnWork
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.asked import AskedQuestion
from backtrail_course.grading.questions.showing import board_at, choice_made
from backtrail_course.grading.records import CellMark
from backtrail_course.grading.submission import RECEIPTS
from backtrail_course.ledger.entries import Enrolment
from backtrail_course.ledger.marks import Mark
from backtrail_course.ledger.results import Result, Term, scaled
from backtrail_course.lms.files.back_end import Files
from backtrail_course.lms.files.sheets import number
from backtrail_course.reports.rendering import findings, outcome, render, work_of
from backtrail_course.reports.rubric_sums import comment_for

WAITING = "waits for a marker"


@dataclass
class Card:
    exercise: Question
    outcome: str  # empty for an answer that is neither checked nor marked
    earned: float
    extra: float
    by_hand: bool
    findings: list[CellMark]
    comment: str
    code: list[Excerpt] = field(default_factory=list)
    prose: str = ""
    is_question: bool = False  # the rest is for one of those
    statement: str = ""
    board: str = ""
    choice: tuple[str, str] = ("", "")  # and its explanation

    @property
    def mistake(self) -> str:
        named = (each.mistake for each in self.findings if each.mistake)
        return "" if self.outcome in ("passed", WAITING) else next(named, "")


def write_pages(term: Term, plan: Plan, results: Mapping[str, Result]) -> dict[str, Path]:
    """Return each graded student's page, which lies where nbgrader keeps feedback."""
    course, chapter, pages = term.course, plan.assignment, {}
    teams = term.ledger.of(chapter).team_by_student()
    for student, result in results.items():
        folder = course.folder("feedback", chapter, student)
        paths = [folder / f"{master.name}.html" for master in plan.masters]
        page = _page(term, plan, result, teams.get(student, "")) if result.mark.is_graded else None
        if page != (paths[0].read_bytes() if paths[0].is_file() else None):
            course.feedback_zip(chapter).unlink(missing_ok=True)
        if page is None:
            for path in paths:  # an earlier page would show a mark that no longer stands
                path.unlink(missing_ok=True)
            continue
        for path in paths:
            write_whole(path, page)
        for name in RECEIPTS:  # for exchanges other than nbgrader's own
            if (receipt := course.folder("autograded", chapter, student) / name).is_file():
                write_whole(folder / name, receipt.read_bytes())
        pages[student] = paths[0]
    return pages


def send_pages(
    files: Files, term: Term, plan: Plan, results: Mapping[str, Result], pages: Mapping[str, Path]
) -> list[str]:
    """Send each page that has an address in the LMS, and return a line on each left out."""
    entries = term.ledger.of(plan.assignment).students
    readers = defaultdict(list)  # all of a team see what is sent to its address
    for student, entry in entries.items():
        if entry.page_address and student in results:
            readers[entry.page_address].append(student)
    sent, left_out = {}, []
    for address, students in readers.items():
        paged, team = [each for each in students if each in pages], entries[students[0]].team
        reasons = (entries[each].why_superseded(term.rules.zone) for each in students)
        why = next(filter(None, reasons), "")
        marks = [(results[each].mark, entries[each].other_mark) for each in students]
        shown = [(mark.status, mark.scores, mark.comments, other) for mark, other in marks]
        if not why and any(each != shown[0] for each in shown):
            why = f"all of {team} would see the page, and their marks or comments differ"
        if why or not paged:
            left_out += [f"{student}: {why}" for student in paged]
        elif len(students) > 1:
            sent[address] = _page(term, plan, results[paged[0]], team, is_joint=True)
        else:
            sent[address] = pages[paged[0]].read_bytes()
    addressed = {student for students in readers.values() for student in students}
    if readers:
        left_out += [
            f"{key}: the download had no folder for it" for key in pages.keys() - addressed
        ]
    files.send_pages(sent)
    return left_out


def _page(term: Term, plan: Plan, result: Result, team: str, is_joint: bool = False) -> bytes:
    """Return the page. A team's joint one leaves out lateness, which is each member's affair."""
    mark, assignment = result.mark, term.ledger.of(plan.assignment)
    work = work_of(term.course, plan, mark)
    sections = [_section(mark, each, work.get(each.answer[0])) for each in plan.exercises]
    for section in sections:
        if asked := plan.questions.get(section.exercise.answer):
            _add_answer(section, asked)
    score = mark.total if is_joint else result.score or 0
    maximum = assignment.maximum or plan.points
    other = assignment.students.get(mark.student.id, Enrolment()).other_mark
    in_lms = scaled(score, plan.points, maximum) if plan.points else 0
    return render(
        "feedback.html",
        has_player=any(each.board for each in sections),
        chapter=plan.assignment,
        points=plan.points,
        result=result,
        score=score,
        lms=assignment.lms if assignment.lms.istitle() else "the gradebook",
        maximum=maximum,
        in_lms=in_lms,
        other_mark="" if number(other) in (in_lms, min(in_lms, maximum)) else other,
        lms_deducts=assignment.lms_deducts,
        other_value=number(other),
        team=team,
        is_joint=is_joint,
        sections=[s for s in sections if s.outcome or s.extra or s.code or s.prose or s.comment],
        waiting=[each.exercise for each in sections if each.outcome == WAITING],
        notes=mark.record.notes if mark.record else [],
        added=[Excerpt(1, code) for own in work.values() for code in own.other_code if mark.record],
    )


def _add_answer(section: Card, asked: AskedQuestion) -> None:
    section.is_question = True
    for answer in (each.answer for each in section.findings if each.answer):
        section.choice = choice_made(asked, answer)
        if (count := answer.count) and count.slips:
            puzzle = asked.pool.puzzle(answer.puzzle)
            section.statement = puzzle.statement
            section.board = board_at(count.slips[0], count, puzzle, "Your search")


def _section(mark: Mark, exercise: Question, work: OwnWork | None) -> Card:
    is_judged = exercise.worth or (exercise.functions and mark.record)
    section = Card(
        exercise,
        outcome(mark, exercise) if is_judged else "",
        mark.total_for(exercise),
        sum(mark.scores[key].extra for key in exercise.points),
        any(mark.scores[key].by_hand for key in exercise.points),
        findings(mark, exercise),
        comment_for(mark, exercise),
    )
    if mark.waits_for(exercise):  # whatever a marker has entered so far is no result
        section = Card(exercise, WAITING, 0, 0, False, section.findings, "")
    if work:
        _, name = exercise.answer
        section.code = [each for each in work.code.get(name, []) if each.text.strip()]
        cells = [work.prose[name]] if name in work.prose else []
        cells += [each for each in work.added_below.get(name, []) if each.kind != "code"]
        section.prose = Markup("".join(clean_prose(each) for each in cells if each.source.strip()))
    return section
