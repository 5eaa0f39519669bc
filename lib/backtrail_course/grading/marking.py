"""The one grading path: a submission in, marks and notebooks out. It touches no course file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

from nbformat import from_dict
from nbgrader import utils

from backtrail.core.reports import Report
from backtrail.views.report_layout import as_html, as_text
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.grading.cleaning import clean_html, clean_prose
from backtrail_course.grading.judging import Tried, judge
from backtrail_course.grading.own_work import OwnWork
from backtrail_course.grading.partial_credit import credit_for
from backtrail_course.grading.plain_cells import Outputs, run_cells, without
from backtrail_course.grading.plan import Master, Plan
from backtrail_course.grading.records import CellMark, Credit, Raised, as_stored
from backtrail_course.grading.repair import Placed, Repaired, repair
from backtrail_course.grading.sandbox import Sandbox, Sandboxes
from backtrail_course.grading.session import Session
from backtrail_course.grading.submission import Submission


@dataclass
class Marked:
    notebooks: dict[str, str] = field(default_factory=dict)  # the text of each graded notebook
    marks: list[CellMark] = field(default_factory=list)
    unanswered: set[tuple[str, str]] = field(default_factory=set)  # notebook and cell
    notes: list[str] = field(default_factory=list)


@dataclass
class _Judged:
    """What Backtrail's checks in one test cell found."""

    reports: list[Report] = field(default_factory=list)
    credits: list[Credit | None] = field(default_factory=list)  # for each one that did not pass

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
        yield master, repair(submission.notebooks[master.name], master, readme)


def mark(plan: Plan, submission: Submission, sandboxes: Sandboxes) -> Marked:
    marked = Marked(notes=list(submission.notes))
    files = {**submission.files, **plan.files}
    with sandboxes.lend() as sandbox:
        for master, repaired in lay_out(plan, submission):
            judged, accidents = _judged(sandbox, plan, master, repaired, files)
            outputs = _run_plainly(sandbox, plan, master, repaired, files)
            notes = [*repaired.notes, *accidents]
            cells = _graded_cells(master, repaired, judged, outputs, marked)
            marked.notebooks[master.name] = _notebook(master, cells, submission.notes + notes)
            marked.notes += notes
    return marked


def _judged(
    sandbox: Sandbox, plan: Plan, master: Master, repaired: Repaired, files: dict[str, bytes]
) -> tuple[dict[str, _Judged], list[str]]:
    session = Session(sandbox, master.chapter, repaired.code, files)
    judged = {name: _Judged() for name in master.checks}
    tried: Tried = {}
    try:
        for name, checks in master.checks.items():
            for check in checks:
                task = master.chapter.tasks[check.name]
                report = judge(session, task, check, plan, tried)
                judged[name].reports.append(report)
                if report.status != "passed":
                    judged[name].credits.append(credit_for(session, task, report, check, plan))
    finally:
        session.discard()
    return judged, session.accidents


def _run_plainly(
    sandbox: Sandbox, plan: Plan, master: Master, repaired: Repaired, files: dict[str, bytes]
) -> dict[int, Outputs]:
    if master.checks and not master.plain_tests:
        return {}
    sources, last_test = {}, 0
    for index, (slot, own) in enumerate(repaired.placed):
        original: Any = {} if slot is None else master.with_tests.cells[slot]
        name = grade_id(original) if original else ""
        if name in master.plain_tests:
            sources[index], last_test = master.plain_tests[name], index
        elif name not in master.checks and _kind(master, Placed(slot, own)) == "code":
            sources[index] = without(
                master.demonstrations, own.source if own else original["source"]
            )
    forgiven = set()
    if master.checks:  # an assert added to a chapter must not make a harmless habit cost marks
        sources = {index: source for index, source in sources.items() if index <= last_test}
        forgiven = {index for index in sources if repaired.placed[index].cell}
    return run_cells(sandbox, sources, files, plan.cell_seconds, forgiven)


def _kind(master: Master, placed: Placed) -> str:
    if placed.slot is not None:
        original = master.released.cells[placed.slot]
        if grade_id(original) or not placed.cell:
            return str(original.cell_type)
    return "code" if placed.cell and placed.cell.kind == "code" else "markdown"


def _graded_cells(
    master: Master,
    repaired: Repaired,
    judged: dict[str, _Judged],
    outputs: dict[int, Outputs],
    marked: Marked,
) -> list[dict[str, Any]]:
    """The notebook's cells with their outputs. Their marks go into `marked`."""
    cells, work = [], OwnWork(master, repaired)
    for index, placed in enumerate(repaired.placed):
        cell = _cell(master, placed, index)
        cells.append(cell)
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        found = judged.get(name, _Judged())
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs.get(index, []) + _shown(found)
        if not name or placed.slot is None:
            continue
        original = master.with_tests.cells[placed.slot]
        answer = placed.cell.source if placed.cell else ""
        if utils.is_solution(original) and not answer.strip():
            marked.unanswered.add((master.name, name))
        if utils.is_grade(original) or utils.is_task(original):
            points = float(original.metadata.nbgrader.points)
            score = _score(original, cell, points, answer) if found.share else 0.0
            if score and found.share < 1:
                score = round(score * found.share, 6)
            own = CellMark(master.name, name, score, points, work.basis(name, score))
            own.reports = list(map(as_stored, found.reports))
            own.credit = found.credit if points and (score or not found.share) else None
            errors = (each for each in cell.get("outputs", []) if each["output_type"] == "error")
            own.errors = [Raised(each["ename"], each["evalue"]) for each in errors]
            marked.marks.append(own)
    return cells


def _cell(master: Master, placed: Placed, index: int) -> dict[str, Any]:
    """Nothing of the student's is kept but source text, and prose is cleaned."""
    original = {} if placed.slot is None else master.released.cells[placed.slot]
    if placed.cell is None:
        return {**original, "id": f"cell-{index}"}
    kind = _kind(master, placed)
    cell = {"cell_type": kind, "id": f"cell-{index}", "metadata": original.get("metadata", {})}
    if kind == "code":
        return {**cell, "source": placed.cell.source, "execution_count": None}
    return {**cell, "cell_type": "markdown", "source": clean_prose(placed.cell)}


def _shown(judged: _Judged) -> Outputs:
    said = [{"text/html": as_html(each), "text/plain": as_text(each)} for each in judged.reports]
    said += [{"text/plain": f"Partial credit: {judged.credit.in_words}"}] if judged.credit else []
    return [{"output_type": "display_data", "data": data, "metadata": {}} for data in said]


def _score(original: Any, cell: dict[str, Any], points: float, answer: str) -> float | None:
    if points == 0:
        return 0.0
    if utils.is_solution(original):
        return None if answer.strip() else 0.0
    if utils.is_task(original):
        return None
    score: float | None = utils.determine_grade(from_dict(cell))[0]
    return score


def _notebook(master: Master, cells: list[dict[str, Any]], notes: list[str]) -> str:
    if notes:
        items = "".join(f"<li>{escape(note)}</li>" for note in notes)
        source = clean_html(f"<b>Notes from the grader</b><ul>{items}</ul>")
        cells = [{"cell_type": "markdown", "id": "notes", "metadata": {}, "source": source}, *cells]
    notebook = {"metadata": master.released.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": cells, **notebook}, indent=1, sort_keys=True) + "\n"
