"""Marks as a plain table, or filled into the LMS's own sheet."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan
from backtrail_course.term.lateness import Result
from backtrail_course.term.marks import exercises_of
from backtrail_course.term.people import may_be, read_students, recognise
from backtrail_course.term.receipts import read_receipts
from backtrail_course.term.rosters import CANVAS, MOODLE, Roster, letters
from backtrail_course.term.sheets import Sheet, as_text, decimal_mark, figure, number

NOT_OURS = {"ex": "excused", "excused": "excused", "na": "not open to marks in Canvas"}


@dataclass
class Exported:
    sheet: Sheet
    what: str
    written: list[Result] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def why_blank(result: Result) -> str:
    return f"{result.mark.student.title}: {result.mark.status}, {result.mark.reason}"


def plain_table(plan: Plan, results: Mapping[str, Result]) -> Exported:
    exercises = [exercise for exercise in exercises_of(plan) if exercise.worth]
    header = ["student", "name", "email", "status", "mark", "out of"]
    header += [as_text(exercise.name) for exercise in exercises]
    header += ["before penalty", "penalty", "days late", "late days spent", "late days earned"]
    points = figure(plan.points)
    exported = Exported(Sheet("", [[*header, "remarks"]]), f"out of {points}")
    for result in results.values():
        mark, late, student = result.mark, result.lateness, result.mark.student
        values = [*map(mark.total_for, exercises), mark.total, result.penalty]
        values += [math.ceil(late.days * 100) / 100, late.spent]
        figures = [*map(figure, values), figure(result.earned)]
        if result.score is None:
            figures = [""] * len(figures)
            exported.blank.append(why_blank(result))
        else:
            exported.written.append(result)
        row = [*map(as_text, (student.id, student.name, student.email)), mark.status]
        row += [figure(result.score), points, *figures, as_text(mark.reason or result.on_lateness)]
        exported.sheet.rows.append(row)
    return exported


def fill_in(
    course: Course, plan: Plan, results: Mapping[str, Result], roster: Roster, title: str | None
) -> Exported:
    sheet, points = roster.sheet, plan.points
    if not points:
        raise UserError(f"{plan.assignment} carries no points, so there is nothing to scale")
    column, is_sure = _column(course, plan.assignment, roster, title)
    maximum, label = _maximum(roster, column), sheet.cell(roster.header, column)
    point = _decimal_mark(roster, column)
    ids = _students(course, plan.assignment, roster)
    exported = Exported(sheet, f"in the column {label!r}, out of {figure(maximum)}")
    for person in roster.people:
        result, held = results.get(ids.get(person.number, "")), sheet.cell(person.row, column)
        who = result.mark.student.title if result else person.name or person.number
        kept = "locked in Moodle" if person.row in roster.locked else NOT_OURS.get(letters(held))
        if kept:
            exported.notes.append(f"{who}: {kept}, so left as it is")
        elif result is None or result.score is None:
            why = why_blank(result) if result else f"{who}: missing, no work is known as theirs"
            exported.blank.append(f"{why} (the sheet's {held} stays)" if held else why)
        else:
            scaled = round(result.score / points * maximum, 2)
            if scaled > maximum and roster.lms == MOODLE:
                exported.notes.append(f"{who}: {figure(scaled)} is cut to Moodle's maximum")
                scaled = maximum
            text = f"{scaled:.2f}".replace(".", point)
            if held and number(held) != scaled:
                if not is_sure:
                    raise UserError(f"{label!r} holds other marks: to replace them, add --column")
                exported.notes.append(f"{who}: {text} replaces the sheet's {held}")
            sheet.put(person.row, column, text)
            exported.written.append(result)
        for name_column in roster.name_columns:  # neither LMS needs the name to take a mark back
            name = sheet.cell(person.row, name_column)
            if as_text(name) != name and not re.fullmatch(r'="[^"]*"', name):
                sheet.put(person.row, name_column, as_text(name))
    placed = set(ids.values())
    exported.notes += [
        f"{result.mark.student.title}: has a mark, but no row of {sheet.name} is known as theirs"
        for student, result in results.items()
        if student not in placed and result.score is not None
    ]
    return exported


def _students(course: Course, chapter: str, roster: Roster) -> dict[str, str]:
    def numbered(chapter: str) -> dict[str, str]:
        receipts = read_receipts(course, chapter).items()
        return {receipt.number: key for key, receipt in receipts if receipt.lms == roster.lms}

    numbers, own = {person.number for person in roster.people}, numbered(chapter)
    if roster.lms == MOODLE and not numbers & own.keys():
        for other in course.assignments():
            if numbers & numbered(other).keys():
                raise UserError(f"{roster.sheet.name} is the worksheet of {other}, not {chapter}")
    # The number that work was collected under outranks what a later sheet reveals of its owner.
    students = read_students(course)
    known = recognise(roster.people, students, own)
    collected = {
        person.number: student.id
        for person in roster.people
        if (student := students.get(own.get(person.number, ""))) and may_be(student, person)
    }
    taken = set(collected.values())
    return {number: key for number, key in known.items() if key not in taken} | collected


def _column(course: Course, chapter: str, roster: Roster, title: str | None) -> tuple[int, bool]:
    """The column for the marks, and whether it is surely that one."""
    titles = {column: roster.sheet.cell(roster.header, column) for column in roster.maxima}
    if not titles:
        wanted = "assignment's column, Title (123)" if roster.lms == CANVAS else "Maximum grade"
        raise UserError(f"{roster.sheet.name} has no {wanted}: it must be marked in points")
    if roster.lms == MOODLE:
        return next(iter(titles)), True
    forms = {c: list(map(letters, [t, *t.rpartition("(")[::2]])) for c, t in titles.items()}

    def naming(name: str) -> list[int]:
        return [column for column in titles if letters(name) in forms[column][1]]

    def topic(chapter: str) -> str:
        return chapter.lstrip("0123456789") or chapter

    found = [column for column in titles if letters(title or chapter) in forms[column]]
    found = found or naming(title or chapter)
    is_sure = bool(found)
    if not found and not title:
        others = [other for other in course.assignments() if naming(topic(other))]
        found = naming(topic(chapter)) or ([] if others else list(titles))
    if len(found) != 1:
        choices = "; ".join(titles.values())
        raise UserError(f"say with --column which of these is {chapter}: {choices}")
    return found[0], is_sure


def _maximum(roster: Roster, column: int) -> float:
    text, label = roster.maxima[column], roster.sheet.cell(roster.header, column)
    maximum = number(text)
    # Moodle prints up to five decimals and never groups thousands. Canvas prints two.
    if not maximum or (roster.lms == CANVAS and re.fullmatch(r"\d+[.,]\d{3}", text)):
        raise UserError(
            f"{roster.sheet.name} gives {text!r} as the most points for {label!r}: "
            "it should be a number such as 100.00"
        )
    return maximum


def _decimal_mark(roster: Roster, column: int) -> str:
    sheet = roster.sheet
    cells = [roster.maxima[column], *roster.maxima.values()]
    cells += [sheet.cell(person.row, each) for person in roster.people for each in roster.maxima]
    return next(filter(None, map(decimal_mark, cells)), "," if sheet.separator == ";" else ".")
