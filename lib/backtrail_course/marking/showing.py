"""What the page is told of a question, of its answers and of a student's standing."""

import re
from collections import Counter
from itertools import chain
from typing import Any

import nbformat
from markupsafe import Markup
from nbgrader import utils

from backtrail.running.cells import Cell
from backtrail_course.building.cell_roles import grade_id, role_of
from backtrail_course.grading.cleaning import clean_prose, length_of_text
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.own_work import Excerpt, OwnWork
from backtrail_course.ledger.marks import Status
from backtrail_course.ledger.results import Result, Term
from backtrail_course.marking.aliases import Aliases
from backtrail_course.marking.answers import (
    BLANK,
    BY_HAND,
    NOT_READY,
    PASSED,
    UNEXPLAINED,
    AnswerToMark,
)
from backtrail_course.marking.graded_class import GradedClass
from backtrail_course.marking.question_marks import QuestionMarks
from backtrail_course.marking.rubrics import Rubric
from backtrail_course.reports.rendering import findings, render, work_of
from backtrail_course.wording import counted, figure

MOST_SHOWN_CHARACTERS = 100_000
_AFTER_THE_MISTAKES = [UNEXPLAINED, BLANK, PASSED, NOT_READY]


def status_of(answer: AnswerToMark) -> str:
    if not answer.is_ready:
        return "not ready"
    if answer.state.entered.is_stale:
        return "changed"
    if answer.is_done:
        return "marked"
    return "automatic" if answer.kind in (BLANK, PASSED) and not answer.waits else "to mark"


def listing(marks: QuestionMarks, aliases: Aliases) -> list[dict[str, Any]]:
    """Return a row for each student: the commonest mistake first, and a team's members together."""
    sizes = Counter(each.kind for each in marks.answers.values())

    def place(answer: AnswerToMark) -> tuple[object, ...]:
        kind, student = answer.kind, answer.student
        rank = _AFTER_THE_MISTAKES.index(kind) if kind in _AFTER_THE_MISTAKES else -1
        names = aliases.title(student).casefold(), aliases.name(student).casefold()
        return kind != BY_HAND, rank, -sizes[kind], kind, *names

    return [_row(each, marks.rubric, aliases) for each in sorted(marks.answers.values(), key=place)]


def _row(answer: AnswerToMark, rubric: Rubric, aliases: Aliases) -> dict[str, Any]:
    """Return what the page shows. A held answer has the mark that accepting it would save."""
    state, student = answer.state, answer.student
    judgement, mark, held = answer.carried_over(rubric), answer.mark, None
    if state.entered.is_stale and answer.is_ready:
        offered = answer.entered_by(judgement, rubric)
        scale = state.scale and state.scale.model_dump()
        held = {"mark": mark, "scale": scale, "differs": offered.given != state.entered.given}
        held["isOutgrown"] = answer.has_outgrown_mark
        mark = answer.total(offered.scores)
    return {
        "key": aliases.keys[student],
        "handIn": aliases.keys[aliases.team(student)[0]],
        "title": aliases.title(student),
        "name": aliases.name(student),
        "kind": answer.kind,
        "group": answer.group,
        "status": status_of(answer),
        "basis": answer.basis,
        "automatic": answer.automatic,
        "start": answer.start(rubric),
        "mark": mark,
        "held": held,
        "extra": state.entered.extra,
        "judgement": judgement.model_dump(),
        "comment": state.entered.comment,
        "takesComment": bool(answer.comment),
        "reach": state.reach,
        "givenFor": state.group,
        "marker": state.marker,
        "commenter": state.commenter,
        "isOutside": state.is_outside,
    }


def question_text(graded: GradedClass, question: Question) -> dict[str, str]:
    """Return as HTML what the student was asked, and the master's own answer."""
    notebook, name = question.answer
    path = graded.course.folder("source", graded.chapter) / f"{notebook}.ipynb"
    cells = nbformat.read(path, 4).cells
    index = [*map(grade_id, cells)].index(name)
    own, asked = cells[index], list[Any]()
    for cell in reversed(cells[:index]):  # the prose above it, as far as a heading or other code
        if role_of(cell)[1] in ("examples", "hints"):
            continue
        is_prose = cell.cell_type == "markdown"
        is_anothers = utils.is_solution(cell) or utils.is_grade(cell) or utils.is_task(cell)
        if is_anothers or (asked and not is_prose):
            break
        asked[:0] = [cell] * is_prose
        if is_prose and (headings := list(re.finditer(r"(?m)^#{1,6} ", cell.source))):
            cell.source = cell.source[0 if "```" in cell.source else headings[-1].start() :]
            break

    def as_html(cell: Any) -> str:
        prose = Cell(cell.cell_type, cell.source, attachments=cell.get("attachments"))
        return clean_prose(prose, is_authors=True)

    if utils.is_task(own):
        return {"asked": as_html(own), "model": ""}
    return {"asked": "".join(map(as_html, asked)), "model": as_html(own)}


def answer_html(graded: GradedClass, answer: AnswerToMark, shows_names: bool) -> str:
    """Return the student's answer and the grader's report on it."""
    hand_in, (notebook, _) = answer.hand_in, answer.question.answer
    if not answer.is_ready:
        why = hand_in.reason if hand_in.status is not Status.AWAITING else ""
        if not why or (hand_in.status is Status.UNREADABLE and not shows_names):  # it names files
            why = f"run backtrail grade {graded.chapter}, which says more"
        return Markup("<p class='aside'>This hand-in cannot be marked yet: {}.</p>").format(why)
    work = work_of(graded.course, graded.plan, hand_in).get(notebook)
    own, other = _cells_of(work, answer.question) if work else ([], [])
    room, shown = MOST_SHOWN_CHARACTERS, list[list[Markup | Excerpt]]()
    for cells in (own, other):
        shown.append([])
        for each in cells:
            length = length_of_text(each) if isinstance(each, Cell) else len(each.text)
            if room > 0 and isinstance(each, Excerpt):
                shown[-1].append(each._replace(text=each.text[:room]))
            elif room > 0 and isinstance(each, Cell):
                cut = each._replace(source=each.source[:room]) if length > room else each
                shown[-1].append(Markup(clean_prose(cut)))
            room -= length
    graded_cells = hand_in.record.marks_for(answer.question) if hand_in.record else []
    return render(
        "answer.html",
        own=shown[0],
        other=shown[1],
        is_cut=room < 0,
        findings=findings(hand_in, answer.question),
        holds=[each.hold for each in graded_cells if each.hold],
    ).decode()


def _cells_of(work: OwnWork, question: Question) -> tuple[list[Cell | Excerpt], ...]:
    """Return the answers that the question marks, with any cells added below; and other code."""
    own: list[Cell | Excerpt] = []
    for name in dict.fromkeys([question.answer[1], *chain(*question.tested.values())]):
        own += [work.prose[name]] if name in work.prose else work.code.get(name, [])
        for cell in work.added_below.get(name, []):
            if cell.kind != "code":
                own.append(cell)
            elif cell.source in work.other_code:  # or else it is some question's answer
                own.append(Excerpt(1, cell.source))
    other = (Excerpt(1, each) for each in work.other_code)
    return [each for each in own if each[1].strip()], [each for each in other if each not in own]


def standings(graded: GradedClass, aliases: Aliases, student: str) -> list[dict[str, Any]]:
    """Return, for each who shares the hand-in, their deadline and their mark for the chapter."""
    term, team = Term(graded.course, graded.ledger), aliases.team(student)
    results, usual = term.results(graded.plan, team), term.deadlines(graded.chapter).usual
    found = []
    for member in sorted(team, key=lambda each: aliases.name(each).casefold()):
        late = results[member].lateness
        lines = []
        if late.due and usual and late.due > usual:
            lines.append(f"Extension to {late.due_in_words}")
        if late.days:
            spent = f"{counted(late.spent, 'late day')} spent" if late.spent else ""
            lines.append("; ".join(filter(None, [late.in_words, late.cut_off_in_words, spent])))
        elif late.due and not late.doubts:
            lines.append("On time")
        lines = [_chapter_mark(results[member], graded.plan.points), *lines, *late.doubts]
        lines = [line[0].upper() + line[1:] for line in lines]
        found.append({"name": aliases.name(member), "lines": lines})
    return found


def _chapter_mark(result: Result, points: float) -> str:
    total, status = result.mark.total, result.mark.status
    if status not in (Status.MARKED, Status.AWAITING):
        return f"No mark for the chapter yet: {status}"
    sums = f"{figure(total)} − {figure(result.penalty)} for lateness = " if result.penalty else ""
    heading = "Chapter so far" if status is Status.AWAITING else "Chapter"
    return f"{heading}: {sums}{figure(total - result.penalty)} / {figure(points)}"
