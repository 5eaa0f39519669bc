"""A page for each student. Only their own cells go into it, so never a test or a solution."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from backtrail_course.atomic import write_whole
from backtrail_course.course import Course
from backtrail_course.grading.cleaning import clean_prose
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.own_work import Excerpt, OwnWork
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import CellMark
from backtrail_course.grading.submission import RECEIPTS
from backtrail_course.term.hand_in_text import work_of
from backtrail_course.term.lateness import Result
from backtrail_course.term.marks import Mark
from backtrail_course.term.moodle import why_superseded
from backtrail_course.term.policy import read_policy
from backtrail_course.term.receipts import read_receipts
from backtrail_course.term.rendering import findings, outcome, render


@dataclass
class Section:
    exercise: Question
    outcome: str  # empty for an answer that is neither checked nor marked
    earned: float
    by_hand: bool
    findings: list[CellMark]
    comment: str
    code: list[Excerpt] = field(default_factory=list)
    prose: str = ""

    @property
    def mistake(self) -> str:
        named = (each.mistake for each in self.findings if each.mistake)
        return "" if self.outcome == "passed" else next(named, "")


def write_pages(course: Course, plan: Plan, results: Mapping[str, Result]) -> dict[str, Path]:
    """Return each marked student's page, which lies where nbgrader keeps feedback."""
    chapter, pages = plan.assignment, {}
    teams = {student: each.group for student, each in read_receipts(course, chapter).items()}
    for student, result in results.items():
        folder = course.folder("feedback", chapter, student)
        paths = [folder / f"{master.name}.html" for master in plan.masters]
        page = None if result.score is None else _page(course, plan, result, teams.get(student, ""))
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


def superseded(course: Course, chapter: str) -> dict[str, str]:
    """Return why, for each student whose attempt in Moodle is not the one that was collected."""
    zone, receipts = read_policy(course).zone, read_receipts(course, chapter)
    return {
        student: why
        for student, each in receipts.items()
        if (why := why_superseded(each, each.latest, each.is_reopened, zone))
    }


def zip_for_moodle(
    course: Course, plan: Plan, results: Mapping[str, Result], pages: Mapping[str, Path]
) -> list[str]:
    """Write the zip, if any work came from Moodle. Return a line on each page left out of it."""
    chapter = plan.assignment
    receipts, passed_over = read_receipts(course, chapter), superseded(course, chapter)
    readers = defaultdict(list)  # all of a team see what is in its folder
    for student, receipt in receipts.items():
        if receipt.label and student in results:
            readers[receipt.label].append(student)
    course.feedback_zip(chapter).unlink(missing_ok=True)
    content, left_out = io.BytesIO(), []
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for label, students in readers.items():
            name, team = f"{label}feedback-{chapter}.html", receipts[students[0]].group
            paged = [student for student in students if student in pages]
            why = next((passed_over[each] for each in students if each in passed_over), "")
            if not why and not _are_marked_alike([results[each].mark for each in students]):
                why = f"all of {team} would see the page, and their marks or comments differ"
            if why or not paged:
                left_out += [f"{student}: {why}" for student in paged]
            elif len(students) > 1:
                archive.writestr(name, _page(course, plan, results[paged[0]], team, is_joint=True))
            else:
                archive.write(pages[paged[0]], name)
    if readers:
        labelled = {student for students in readers.values() for student in students}
        left_out += [f"{key}: Moodle has no folder for it" for key in pages if key not in labelled]
    if archive.namelist():
        write_whole(course.feedback_zip(chapter), content.getvalue())
    return left_out


def _are_marked_alike(marks: list[Mark]) -> bool:
    first = marks[0].status, marks[0].scores, marks[0].comments
    return all((each.status, each.scores, each.comments) == first for each in marks)


def withdraw_zip(course: Course, chapter: str, students: Collection[str]) -> list[str]:
    """Delete the zip if it may hold a page for one of these students, and return a line on that."""
    path = course.feedback_zip(chapter)
    paged = [key for key in students if any(course.folder("feedback", chapter, key).glob("*.html"))]
    if not paged or not path.exists():
        return []
    path.unlink()
    return [
        f"{path.name} is deleted, being out of date for {', '.join(sorted(paged))}: "
        f"backtrail feedback {chapter} makes it anew."
    ]


def _page(course: Course, plan: Plan, result: Result, team: str, is_joint: bool = False) -> bytes:
    """A team's joint page leaves out lateness, which depends on each member's own affairs."""
    mark = result.mark
    work = work_of(course, plan, mark)
    sections = [_section(mark, each, work.get(each.answer[0])) for each in plan.exercises]
    return render(
        "feedback.html",
        chapter=plan.assignment,
        points=plan.points,
        result=result,
        team=team,
        is_joint=is_joint,
        sections=[s for s in sections if s.outcome or s.code or s.prose or s.comment],
        notes=mark.record.notes if mark.record else [],
        added=[Excerpt(1, code) for own in work.values() for code in own.other_code if mark.record],
    )


def _section(mark: Mark, exercise: Question, work: OwnWork | None) -> Section:
    is_judged = exercise.worth or (exercise.functions and mark.record)
    section = Section(
        exercise,
        outcome(mark, exercise) if is_judged else "",
        mark.total_for(exercise),
        any(mark.scores[key].by_hand for key in exercise.points),
        findings(mark, exercise),
        mark.comments.get(exercise.answer, ""),
    )
    if work:
        _, name = exercise.answer
        section.code = [each for each in work.code.get(name, []) if each.text.strip()]
        if name in work.prose and work.prose[name].source.strip():
            section.prose = Markup(clean_prose(work.prose[name]))
    return section
