"""The one grading path: a submission in, marks and notebooks out. It touches no course file."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from backtrail.core.reports import Report
from backtrail.views.report_layout import as_html, as_text
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.grading.cleaning import clean_html, clean_prose
from backtrail_course.grading.judging import Tried, judge
from backtrail_course.grading.newer.holds import Holds
from backtrail_course.grading.newer.syntax import runnable, runnable_files
from backtrail_course.grading.own_work import OwnWork
from backtrail_course.grading.partial_credit import credit_for
from backtrail_course.grading.plain_cells import Bench, Outputs, PlainCell, without
from backtrail_course.grading.plan import Master, Plan
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.showing import MOST_LISTED, first_slip_picture
from backtrail_course.grading.records import CellMark, Credit, Raised, as_stored
from backtrail_course.grading.repair import Placed, Repaired, repair
from backtrail_course.grading.sandbox import Sandboxes
from backtrail_course.grading.secrecy import outputs_to_show
from backtrail_course.grading.session import Session
from backtrail_course.grading.submission import Submission


@dataclass
class Marked:
    notebooks: dict[str, str] = field(default_factory=dict)  # the text of each graded notebook
    marks: list[CellMark] = field(default_factory=list)
    unanswered: set[tuple[str, str]] = field(default_factory=set)  # notebook and cell
    notes: list[str] = field(default_factory=list)


@dataclass
class _Found:
    """What running one cell, and judging its checks, found."""

    outputs: Outputs = field(default_factory=list)  # those that the student may see
    score: float | None = None  # by nbgrader's rules, if the cell is a test and was run
    hold: str = ""
    authors_errors: dict[str, str] = field(default_factory=dict)
    reports: list[Report] = field(default_factory=list)
    credits: list[Credit | None] = field(default_factory=list)  # for each one that did not pass
    answer: GivenAnswer | None = None
    picture: str = ""  # of its first slip

    @property
    def credit(self) -> Credit | None:
        """Return that of the check that did worst."""
        return min(self.credits, key=lambda each: each.tenths if each else -1, default=None)

    @property
    def share(self) -> float:
        if not self.credits:
            return 1
        return self.credit.tenths / 10 if self.credit else 0


def lay_out(plan: Plan, submission: Submission) -> Iterator[tuple[Master, Repaired]]:
    """Yield each master, with the student's cells laid onto it."""
    files = {**submission.files, **plan.files}
    readmes = (text for name, text in files.items() if name.lower().endswith("readme.txt"))
    readme = next(readmes, b"").decode("utf-8-sig", errors="replace")[:20_000]
    for master in plan.masters:
        texts = {key[1]: t for key, t in submission.answer_texts.items() if key[0] == master.name}
        yield master, repair(submission.notebooks[master.name], master, readme, texts)


def mark(plan: Plan, submission: Submission, sandboxes: Sandboxes) -> Marked:
    marked = Marked(notes=list(submission.notes))
    own = {name: text for name, text in submission.files.items() if name not in plan.files}
    files = {**runnable_files(own), **plan.files}
    sandbox = sandboxes.current()
    bench = Bench(sandbox, files, list(plan.files), plan.cell_seconds)
    for master, repaired in lay_out(plan, submission):
        found = [_Found() for _ in repaired.placed]
        holds = Holds(repaired.code, own)
        if master.checks:
            sandbox.preread(master.common_code)
        session = Session(sandbox, master.chapter, repaired.code, files)
        try:
            _judge_checks(session, plan, master, repaired, holds, found)
        finally:
            session.discard()
        if master.plain_tests or not (master.checks or _asks_for_no_code(master)):
            _run_plainly(bench, master, repaired, holds, found)
        _add_answers(master, repaired, submission, found)
        cells = _graded_cells(master, repaired, found, marked)
        held = [each.hold for each in marked.marks if each.notebook == master.name]
        notes = [*filter(None, held), *repaired.notes, *session.accidents]
        marked.notebooks[master.name] = _notebook(master, cells, submission.notes + notes)
        marked.notes += notes
    return marked


def _asks_for_no_code(master: Master) -> bool:
    cells = (c for c in master.released.cells if c.cell_type == "code" and utils.is_solution(c))
    return bool(master.questions) and all(grade_id(cell) in master.questions for cell in cells)


def _add_answers(
    master: Master, repaired: Repaired, submission: Submission, found: list[_Found]
) -> None:
    for (slot, _), cell in zip(repaired.placed, found, strict=True):
        name = "" if slot is None else grade_id(master.released.cells[slot])
        if name in master.questions:
            cell.answer = answer = submission.answers.get((master.name, name), GivenAnswer())
            cell.picture = first_slip_picture(master.questions[name], answer)
            where, _, what = answer.authors_error.partition(": ")
            cell.hold, cell.authors_errors = answer.hold, {where: what} if where else {}


def _judge_checks(
    session: Session,
    plan: Plan,
    master: Master,
    repaired: Repaired,
    holds: Holds,
    found: list[_Found],
) -> None:
    tried: Tried = {}
    held: dict[str, str] = {}  # by task: a further part waits for the main check
    for (slot, _), cell in zip(repaired.placed, found, strict=True):
        name = "" if slot is None else grade_id(master.with_tests.cells[slot])
        for check in master.checks.get(name, []):
            task = master.chapter.tasks[check.name]
            cell.reports.append(report := judge(session, task, check, plan, tried))
            if report.status != "passed":
                session.doubts.discard(task.name)  # the count for credit meets those that matter
                cell.credits.append(credit_for(session, task, report, check, plan))
                # With partial credit, every case bears on the mark.
                batches = plan.batches(check) if cell.credits[-1] else ()
                cases = [case for batch in batches for case in batch.cases]
                cause = held.get(task.name, "")
                if not cause and (report.case or task.name not in held):
                    cause = holds.of_check(session, task, report, cases)
                if report.fault and report.fault.kind == "beats the solver":
                    cause = f"its answer beats the solver's on {report.call[:200]}"
                is_in_doubt = report.fault and report.fault.doubt
                if is_in_doubt or (cell.credits[-1] and task.name in session.doubts):
                    cause = "the exercise's own test stopped on one of its results"
                held[task.name], cell.hold = cause, cell.hold or cause
            cell.authors_errors |= session.authors_errors
            session.authors_errors = {}


def _run_plainly(
    bench: Bench, master: Master, repaired: Repaired, holds: Holds, found: list[_Found]
) -> None:
    cells = _plain_cells(master, repaired, master.with_tests, master.plain_tests)
    visible = _plain_cells(master, repaired, master.released, master.visible_tests)
    run, failed = bench.run(cells), []
    for index, outputs in outputs_to_show(bench, cells, visible, run).items():
        found[index].outputs = outputs
        cell = {**_cell(master, repaired.placed[index], index), "outputs": run.outputs[index]}
        if cells[index].role == "test" and cell["metadata"]["nbgrader"]["points"]:
            found[index].score, points = utils.determine_grade(from_dict(cell))
            failed += [index] if (found[index].score or 0) < points else []
    for index, cause in holds.of_tests(bench, cells, failed).items():
        found[index].hold = found[index].hold or cause


def _plain_cells(
    master: Master, repaired: Repaired, notebook: NotebookNode, tests: Mapping[str, str]
) -> dict[int, PlainCell]:
    """Return the cells to run, by index, with the tests of one stage of the master."""
    cells = {}
    for index, (slot, own) in enumerate(repaired.placed):
        name = "" if slot is None else grade_id(notebook.cells[slot])
        if name in tests:
            cells[index] = PlainCell(tests[name], "test")
        elif name in master.checks or _kind(master, Placed(slot, own)) != "code":
            continue
        elif name.removesuffix("-question") in master.questions:
            continue
        elif own:
            # An assert added to a chapter must not make a harmless habit cost marks.
            source = without(master.demonstrations, runnable(own.source))
            cells[index] = PlainCell(source, "student", is_forgiven=bool(master.checks))
        else:
            source = without(master.demonstrations, notebook.cells[slot].source)
            cells[index] = PlainCell(source, "given")
    while master.checks and cells[max(cells)].role != "test":  # the rest can change no mark
        cells.popitem()
    return cells


def _kind(master: Master, placed: Placed) -> str:
    if placed.slot is not None:
        original = master.released.cells[placed.slot]
        if grade_id(original) or not placed.cell:
            return str(original.cell_type)
    return "code" if placed.cell and placed.cell.kind == "code" else "markdown"


def _graded_cells(
    master: Master, repaired: Repaired, findings: list[_Found], marked: Marked
) -> list[dict[str, Any]]:
    """Return the notebook's cells with their outputs. Their marks go into `marked`."""
    cells, work = [], OwnWork(master, repaired)
    for index, (placed, found) in enumerate(zip(repaired.placed, findings, strict=True)):
        cells.append(cell := _cell(master, placed, index))
        if cell["cell_type"] == "code":
            cell["outputs"] = found.outputs + _shown(found)
        if placed.slot is None or not (name := grade_id(master.with_tests.cells[placed.slot])):
            continue
        original = master.with_tests.cells[placed.slot]
        answer = placed.cell.source if placed.cell else ""
        if utils.is_solution(original) and not answer.strip():
            marked.unanswered.add((master.name, name))
        if utils.is_grade(original) or utils.is_task(original):
            points = float(original.metadata.nbgrader.points)
            score = _score(original, found, points, answer)
            own = CellMark(master.name, name, score, points, work.basis(name, score))
            own.authors_errors, own.answer = found.authors_errors, found.answer
            if found.hold and points:
                own.hold = f"{name} cannot be marked automatically: {found.hold}."
            else:
                own.reports = list(map(as_stored, found.reports))
                own.credit = found.credit if points and (score or not found.share) else None
                errors = (each for each in found.outputs if each["output_type"] == "error")
                own.errors = [Raised(each["ename"], each["evalue"]) for each in errors]
            marked.marks.append(own)
    return cells


def _cell(master: Master, placed: Placed, index: int) -> dict[str, Any]:
    """Return a cell of the graded notebook. Only its text is the student's; prose is cleaned."""
    original = {} if placed.slot is None else master.released.cells[placed.slot]
    if placed.cell is None:
        return {**original, "id": f"cell-{index}"}
    kind = _kind(master, placed)
    cell = {"cell_type": kind, "id": f"cell-{index}", "metadata": original.get("metadata", {})}
    if kind == "code":
        return {**cell, "source": placed.cell.source, "execution_count": None}
    return {**cell, "cell_type": "markdown", "source": clean_prose(placed.cell)}


def _shown(judged: _Found) -> Outputs:
    said = [{"text/html": as_html(each), "text/plain": as_text(each)} for each in judged.reports]
    said += [{"text/plain": f"Partial credit: {judged.credit.in_words}"}] if judged.credit else []
    said += [{"image/png": judged.picture}] if judged.picture else []
    if judged.answer and judged.answer.count:
        said += [{"text/plain": slip.say} for slip in judged.answer.count.slips[:MOST_LISTED]]
    return [{"output_type": "display_data", "data": data, "metadata": {}} for data in said]


def _score(original: NotebookNode, found: _Found, points: float, answer: str) -> float | None:
    """Return the cell's automatic mark, or None if a person has to give it."""
    if points == 0:
        return 0.0
    if found.answer and not found.answer.is_blank:
        # Rounded down, so that only a perfect answer shows as full marks.
        share = found.answer.share
        return points if share == 1 else share and math.floor(100 * points * share + 1e-9) / 100
    if utils.is_solution(original):
        return None if answer.strip() else 0.0
    if utils.is_task(original) or found.hold or original.cell_type != "code":
        return None
    score = (points if found.score is None else found.score) if found.share else 0.0
    return round(score * found.share, 6) if score and found.share < 1 else score


def _notebook(master: Master, cells: list[dict[str, Any]], notes: list[str]) -> str:
    if notes:
        items = "".join(f"<li>{escape(note)}</li>" for note in notes)
        source = clean_html(f"<b>Notes from the grader</b><ul>{items}</ul>")
        cells = [{"cell_type": "markdown", "id": "notes", "metadata": {}, "source": source}, *cells]
    rest = {"metadata": master.released.metadata, "nbformat": 4, "nbformat_minor": 5}
    lines = ",\n".join(map(json.dumps, cells))  # with `indent` it would be ten times as slow
    return f'{{"cells": [\n{lines}\n], {json.dumps(rest)[1:]}\n'
