"""What a live page's script is told about its chapter. protocol.js describes the data."""

import json
from collections import Counter
from html import escape
from typing import Any
from zlib import crc32

from nbformat import NotebookNode
from nbgrader import utils

from backtrail import catalog
from backtrail.exams.answer_state import form_data
from backtrail.views.player import assets
from backtrail_course.building.cell_roles import grade_id, role_of
from backtrail_course.building.released import beginning_of
from backtrail_course.publishing.chapter_page import ChapterPage, is_check, is_test, shown_source
from backtrail_course.publishing.live.site_files import LiveFiles

Plan = dict[str, Any]


def chapter_data(chapter: ChapterPage, live: LiveFiles) -> str:
    """Return the element with the data. It has the release, so a download needs no network."""
    files = chapter.assignment.files
    beside = {name: data for name, data in files.items() if not name.endswith(".ipynb")}
    needs = {index: each._asdict() for index, each in chapter.needs.items()}
    plans = [{**plan, "needs": needs.get(plan["index"])} for plan in cell_plans(chapter.notebook)]
    data = {
        "id": _id_of(chapter),
        "file": chapter.file,
        "notebook": json.loads(files[chapter.file]),
        "cells": plans,
        "worker": live.worker,
        "runtime": {
            "pyodide": live.pyodide,
            "kit": live.kit,
            "files": live.archive(beside) if beside else "",
        },
    }
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    element = f'<script type="application/json" id="live-chapter">{text}</script>'
    if any(role_of(cell)[1] == "response" for cell in chapter.notebook.cells):
        element += f"\n<script>{assets.inline_script('exam.css', 'exam.js')}</script>"
    return element


def progress_place(chapter: ChapterPage) -> str:
    """Return the element in which the map shows how far a chapter has got, or "" for none."""
    plans = cell_plans(chapter.notebook)
    keys = list(dict.fromkeys(plan["tests"] for plan in plans if "tests" in plan))
    questions = [plan["key"] for plan in plans if "question" in plan]
    if not (keys or questions) or chapter.language != "python":
        return ""
    data = f'data-chapter="{escape(_id_of(chapter))}" data-exercises="{escape(json.dumps(keys))}"'
    data += f' data-questions="{escape(json.dumps(questions))}"' * bool(questions)
    return f'<span class="live-progress" {data}></span>'


def _id_of(chapter: ChapterPage) -> str:
    """Students' browsers keep their work under this, and under the cells' keys."""
    return f"{chapter.assignment.name}/{chapter.file}"


def cell_plans(notebook: NotebookNode) -> list[Plan]:
    plans: list[Plan] = []
    copies: Counter[str] = Counter()
    answers: list[str] = []
    for index, cell in enumerate(notebook.cells):
        if role_of(cell)[1] == "question" or not (
            cell.cell_type == "code" or utils.is_solution(cell)
        ):
            continue
        copies[cell.source] += 1
        key = grade_id(cell) or f"{crc32(ascii(cell.source).encode()):x}:{copies[cell.source]}"
        plan = {"index": index, "key": key, "role": "writing", "editable": True}
        if cell.cell_type == "code":
            plan |= _code_plan(cell)
        if role_of(cell)[1] == "response":
            plan |= _question_plan(notebook, cell)
        elif plan["role"] == "answer":
            answers.append(key)
        elif plan["role"] == "test" and answers:
            # A hand-made test belongs to the answer above it.
            plan["tests"] = role_of(cell)[0] if role_of(cell)[0] in answers else answers[-1]
        plans.append(plan)
    return plans


def _question_plan(notebook: NotebookNode, cell: NotebookNode) -> Plan:
    name, begun = role_of(cell)[0], beginning_of(notebook)
    if not begun:
        return {}
    blank = form_data(catalog.chapter_of(*begun).questions[name], [cell.source])
    asking = (at for at, each in enumerate(notebook.cells) if role_of(each) == (name, "question"))
    return {"question": {"index": next(asking, -1), "blank": blank}}


def _code_plan(cell: NotebookNode) -> Plan:
    if utils.is_solution(cell):
        return {"role": "answer"}
    if is_test(cell):
        return {"role": "test", "editable": False, "isCheck": is_check(cell)}
    is_fixed = utils.is_locked(cell) or beginning_of(NotebookNode(cells=[cell]))
    fixed = {"editable": False, "label": shown_source(cell)} if is_fixed else {}
    return {"role": "lesson", **fixed}
