"""Bring a chapter's records from format 1, which held reports as text, to the present format.

Each record says which format it is in and is replaced whole, so a kill loses nothing, and records
that come back from a backup are converted too.
"""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import nbformat
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

from backtrail.core.contracts import Fault
from backtrail.core.mistakes import Diagnosis, Mistake
from backtrail.core.outcomes import Place
from backtrail.core.reports import Report, Tally
from backtrail.running.cells import Unreadable
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.course import Course
from backtrail_course.course.lock import locked
from backtrail_course.grading.digests import digest
from backtrail_course.grading.marking import lay_out
from backtrail_course.grading.own_work import OwnWork
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import (
    RECORD_FORMAT,
    CellMark,
    Raised,
    Record,
    records_folder,
    write_record,
)
from backtrail_course.grading.submission import read_submission

_REPORT = re.compile(
    r"(?P<name>\w+)(?: \((?P<part>[^)\n]+)\))?: (?P<status>not started|passed|not right yet)"
    r"(?: all (?P<all>\d+) cases|, passed (?P<passed>\d+) of (?P<total>\d+) cases)?"
    r"(?:, (?P<untried>\d+) not tried)?(?P<optional> \(optional\))?(?P<rows>(?:\n  .*)*)(?:\n|\Z)"
)
_PLACE = re.compile(r"line (\d+), in (.*?): (.*)", re.S)
_TALLY = re.compile(r"(?:^|; )(?:(.*?): )?passed (\d+) of (\d+)")


def has_old_records(course: Course, assignment: str) -> bool:
    return any(_old_records(course, assignment))


def migrate(course: Course, plan: Plan) -> None:
    course.raise_format(RECORD_FORMAT)
    if not has_old_records(course, plan.assignment):
        return
    with locked(course):  # or an old record could be written over a regraded one
        tests = _old_tests_digest(course, plan)
        for student, record in _old_records(course, plan.assignment):
            if record.tests == tests:
                record.tests = plan.tests_digest
            with suppress(Unreadable, OSError):  # then its manual marks are reviewed on a regrade
                _renew_bases(course, plan, student, record)
            write_record(course, plan.assignment, student, record)


def _old_records(course: Course, assignment: str) -> Iterator[tuple[str, Record]]:
    """Yield each student and record. A damaged one is left for `read_record` to report."""
    for path in sorted(records_folder(course, assignment).glob("*.json")):
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            if "format" not in (data := json.loads(path.read_bytes())):
                yield path.stem, Record(**{**data, "marks": list(map(_mark, data["marks"]))})


def _old_tests_digest(course: Course, plan: Plan) -> str:
    """Format 1 took it of the masters as nbgrader's own steps leave them for the gradebook."""
    source, cells = course.folder("source", plan.assignment), []
    steps = list(GenerateAssignment.preprocessors.default())
    context = {"parent": course.coursedir.parent, "log": logging.Logger("", logging.CRITICAL)}
    for master in plan.masters:
        notebook = nbformat.read(source / f"{master.name}.ipynb", 4)
        where = {"assignment": plan.assignment, "notebook": master.name}
        resources = {"nbgrader": where, "metadata": {"path": str(source)}}
        for step in steps[: steps.index(SaveCells)]:
            notebook, resources = step(**context).preprocess(notebook, resources)
        cells += notebook.cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    checksums = [cell.metadata.get("nbgrader", {}).get("checksum") for cell in cells]
    files = {name: digest(content) for name, content in plan.files.items()}
    return digest(json.dumps([code, list(filter(None, checksums)), files, plan.seed]).encode())


def _renew_bases(course: Course, plan: Plan, student: str, record: Record) -> None:
    """Give today's basis to each mark whose test and answer are still those it was given for."""
    marks = {(mark.notebook, mark.name): mark for mark in record.marks}
    submission = read_submission(course.folder("submitted", plan.assignment, student), plan)
    for master, repaired in lay_out(plan, submission):
        work, answer = OwnWork(master, repaired), ""  # format 1 took the nearest answer above
        for slot, own in repaired.placed:
            if slot is None:
                continue
            cell = master.with_tests.cells[slot]
            if utils.is_solution(cell):
                answer = own.source if own else ""
            mark = marks.get((master.name, grade_id(cell)))
            if mark and (utils.is_grade(cell) or utils.is_task(cell)):
                old = [cell.source, float(cell.metadata.nbgrader.points), answer, mark.score]
                if mark.basis == digest(json.dumps(old).encode()):
                    mark.basis = work.basis(mark.name, mark.score)


def _mark(data: dict[str, Any]) -> CellMark:
    mark = CellMark(*(data[key] for key in ("notebook", "name", "score", "points", "basis")))
    text = data["report"]
    while data["status"] and (found := _REPORT.match(text)):
        mark.reports.append(_report(found))
        text = text[found.end() :]
    if text:
        name, _, message = text.partition(": ")
        mark.errors.append(Raised(name, message))
    return mark


def _report(found: re.Match[str]) -> Report:
    report = Report(found["name"], found["part"] or "check", bool(found["optional"]))
    report.untried = int(found["untried"] or 0)
    if found["status"] == "not started":
        report.fault = Fault("not started", found["rows"].strip())
        return report
    rows = _rows(found["rows"])
    if found["status"] != "passed":
        report.fault = Fault("value", rows.pop("Problem", ""))  # format 1 did not keep the kind
        report.call, report.returned = rows.pop("Input", ""), rows.pop("Returned", "")
        report.printed = rows.pop("Printed", "")
        if place := _PLACE.fullmatch(rows.pop("Look at", "")):
            report.place = Place(place[2], int(place[1]), place[3])
        if said := rows.pop("Mistake", ""):
            mistake, _, advice = said.replace("rule is not checked.", "rule is broken.").partition(
                ". "
            )
            report.diagnosis = Diagnosis(Mistake(mistake), advice, report.place)
    for heading, counts in rows.items():
        for kind, passed, total in _TALLY.findall(counts):
            group = f"{heading}: {kind}" if kind else heading
            report.tallies[group] = Tally(int(passed), int(total))
    passed, total = (int(found[key] or found["all"] or 0) for key in ("passed", "total"))
    if total > (grouped := report.overall).total:
        report.tallies[""] = Tally(passed - grouped.passed, total - grouped.total)
    return report


def _rows(text: str) -> dict[str, str]:
    """Return each row's text by its label. All texts start in one column."""
    lines = text.split("\n")[1:]
    labelled = (re.match(r"  \S.*?  ", line) for line in lines)
    column = max((each.end() for each in labelled if each), default=0)
    rows: dict[str, str] = {}
    for line in lines:
        if label := line[:column].strip():
            rows[label] = line[column:]
        else:
            rows[next(reversed(rows))] += f"\n{line[column:]}"
    return rows
