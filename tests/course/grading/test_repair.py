"""One class, in which each student's file is damaged in one way."""

import copy
import json
import os
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import MissingEntry
from nbgrader.nbgraderformat import MetadataValidator

from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.master import master
from backtrail_course.building.release import release
from backtrail_course.starting.samples import answers_with
from courses import FIRST

NAME = f"{FIRST}.ipynb"
RIGHT = answers_with(lesson(FIRST))
WRONG_PERMS = "def perms(s):\n    return []"
THOUGHT = "Recursion, naturally: café."
BLANK = release(master(lesson(FIRST)))


def done():
    notebook = copy.deepcopy(BLANK)
    for cell in notebook.cells:
        cell.source = {**RIGHT, "reflection": THOUGHT}.get(grade_id(cell), cell.source)
    return notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if grade_id(cell) == name)


def changed(change):
    notebook = done()
    change(notebook)
    return {NAME: json.dumps(notebook)}


def paste(first, second):
    def change(notebook):
        cell = cell_of(notebook, "perms")
        notebook.cells.insert(notebook.cells.index(cell) + 1, {**cell, "source": second})
        cell.source = first

    return change


def rewrite(position):
    def change(notebook):
        cell_of(notebook, "perms").source = cell_of(BLANK, "perms").source
        notebook.cells.insert(position, new_code_cell(RIGHT["perms"]))

    return change


def retype(kind, form="{}"):
    def change(notebook):
        cell_of(notebook, "perms").update(cell_type=kind, source=form.format(RIGHT["perms"]))

    return change


def strip(notebook):
    notebook.update(metadata={}, nbformat_minor=0)
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]


def as_colab(notebook):
    strip(notebook)
    notebook.metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "python3"}}
    for number, cell in enumerate(notebook.cells):
        cell.update(metadata={"id": f"x{number}"}, source=cell.source.splitlines(keepends=True))


def with_crlf(notebook):
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", "\r\n")


def write_below(notebook):
    cell = cell_of(notebook, "reflection")
    cell.source = cell_of(BLANK, "reflection").source
    notebook.cells.insert(notebook.cells.index(cell) + 1, new_markdown_cell(THOUGHT))


def with_own_helper(name, form):
    answer = RIGHT[name].replace('"""\n', f'"""\n    assert helper() == {name!r}\n', 1)
    assert answer != RIGHT[name]
    return form.format(helper=f"def helper(): return {name!r}", answer=answer)


def pasted_together(form):
    answers = RIGHT | {name: with_own_helper(name, form) for name in RIGHT if name != "next_numb"}
    return {"a.py": "\n".join(answers.values())}


def import_a_helper(notebook):
    cell_of(notebook, "perms").source = with_own_helper("perms", "from mine import *\n{answer}")


def leave_perms(notebook):
    cell_of(notebook, "perms").source = cell_of(BLANK, "perms").source


CLEAN = json.dumps(done(), indent=1, ensure_ascii=False)
SCRIPT = "\n\n".join(RIGHT.values())
REPAIRABLE = {
    "pasted-twice": (changed(paste(WRONG_PERMS, RIGHT["perms"])), "the last one counts"),
    "rewritten-below": (changed(rewrite(1000)), "in a new cell"),
    "rewritten-above": (changed(rewrite(0)), "in a new cell"),
    "markdown": (changed(retype("markdown")), "text cell"),
    "fenced": (changed(retype("markdown", "```python\n{}\n```")), "text cell"),
    "raw": (changed(retype("raw")), "text cell"),
    "test-deleted": (changed(lambda nb: nb.cells.remove(cell_of(nb, "perms-check"))), ""),
    "test-edited": (changed(lambda nb: cell_of(nb, "perms-check").update(source="4")), "Put back"),
    "points-edited": (
        changed(lambda nb: cell_of(nb, "perms-check").metadata.nbgrader.update(points=99)),
        "",
    ),
    "reversed": (changed(lambda nb: nb.cells.reverse()), "out of order"),
    "stripped": (changed(strip), "lost its metadata"),
    "colab": (changed(as_colab), "lost its metadata"),
    "kernel": (changed(lambda nb: nb.metadata.kernelspec.update(name="conda-base")), ""),
    "crlf-inside": (changed(with_crlf), ""),
    "bom-crlf": ({NAME: "\ufeff" + CLEAN.replace("\n", "\r\n")}, ""),
    "utf-16": ({NAME: CLEAN.encode("utf-16")}, ""),
    "numbered": ({f"{FIRST} (1).ipynb": CLEAN}, "(1).ipynb was graded"),
    "json": ({f"{NAME}.json": CLEAN}, ".json was graded"),
    "txt": ({f"{NAME}.txt": CLEAN}, ".txt was graded"),
    "nested": ({f"work/{NAME}": CLEAN, f"__MACOSX/._{NAME}": "x"}, ""),
    "beside-the-blank": ({NAME: json.dumps(BLANK), "mine.ipynb": CLEAN}, "mine.ipynb was graded"),
    "script": ({"answers.py": SCRIPT + "\nif __name__ == '__main__':\n    input()"}, "answers.py"),
    "script-helpers-above": (pasted_together("{helper}\n{answer}"), "a.py"),
    "script-helpers-below": (pasted_together("# %%\n%%time\n{answer}\n{helper}"), "a.py"),
    "script-for-each": ({f"{name}.py": RIGHT[name] for name in RIGHT}, "perms.py was graded too"),
    "one-answer-apart": ({**changed(leave_perms), "p.py": RIGHT["perms"]}, "p.py was graded too"),
    "nested-module": (
        {f"a/{NAME}": changed(import_a_helper)[NAME], "a/mine.py": "def helper(): return 'perms'"},
        "",
    ),
    "tried-out-below": (changed(paste(RIGHT["perms"], "perms = perms('ab')")), ""),
    "written-below": (changed(write_below), "in a new cell"),
    "windows-script": ({"a.py": f"# é\n{SCRIPT}".replace("\n", "\r\n").encode("cp1252")}, "a.py"),
}
OTHER_CHAPTER = json.dumps(release(master(lesson("02-checkers"))))
REFUSED = {
    "truncated": ({NAME: CLEAN[:5000]}, f"{NAME} is cut short"),
    "truncated-beside-the-blank": ({NAME: json.dumps(BLANK), "b.ipynb": CLEAN[:99]}, "b.ipynb is"),
    "empty": ({NAME: ""}, f"{NAME} is empty"),
    "not-a-notebook": ({NAME: "[1, 2]"}, "not a notebook"),
    "wrong-chapter": ({NAME: OTHER_CHAPTER}, f"{NAME} is work for 02-checkers"),
    "unrelated": ({NAME: json.dumps({"cells": [new_markdown_cell("Hi")]})}, "holds none"),
    "pdf": ({"work.pdf": "%PDF"}, "only: work.pdf"),
    "two-versions": (
        {"a.ipynb": CLEAN, "b.ipynb": changed(paste("", WRONG_PERMS))[NAME]},
        "a.ipynb and b.ipynb",
    ),
    "further-on-in-a-copy": ({**changed(leave_perms), "b.ipynb": CLEAN}, "b.ipynb hold different"),
    "blank-and-zip": ({NAME: json.dumps(BLANK), "work.zip": "PK"}, "work.zip cannot be graded"),
    "blank-and-utf-16": ({NAME: json.dumps(BLANK), "a.py": SCRIPT.encode("utf-16")}, "a.py cannot"),
    "bad-timestamp": ({NAME: CLEAN, "timestamp.txt": "soon"}, "timestamp.txt"),
    "oversized": ({}, "larger than 100 MB"),
    "link-to-the-master": ({}, "no notebook"),
}


@pytest.fixture(scope="module")
def graded(new_course):
    scratch = new_course()
    for student, (files, _) in (REPAIRABLE | REFUSED).items():
        for name, content in files.items():
            scratch.hand_in_file(student, name, content)
    scratch.hand_in_file("last-is-wrong", NAME, changed(paste(RIGHT["perms"], WRONG_PERMS))[NAME])
    scratch.hand_in_file("broken-script", "a.py", SCRIPT.replace("perms(s: str)", "perms(s: str"))
    with scratch.hand_in_file("oversized", NAME, CLEAN).open("ab") as file:
        file.truncate(101 << 20)
    link = scratch.hand_in_file("link-to-the-master", NAME, "")
    link.unlink()
    link.symlink_to(scratch.root / "source" / FIRST / NAME)
    scratch.results = scratch.grade()
    return scratch


@pytest.mark.parametrize("student", REPAIRABLE)
def test_a_damaged_notebook_is_repaired(graded, student):
    files, note = REPAIRABLE[student]
    assert sum(graded.scores(student).values()) == 24, graded.feedback(student)
    assert note in " ".join(graded.record(student).notes)
    for name, content in files.items():
        kept = (graded.root / "submitted" / student / FIRST / name).read_bytes()
        assert kept == (content if isinstance(content, bytes) else content.encode())
    notebook = nbformat.read(graded.root / "autograded" / student / FIRST / NAME, 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert [*filter(None, map(grade_id, notebook.cells))] == [
        *filter(None, map(grade_id, BLANK.cells))
    ]
    assert "script" in student or THOUGHT in cell_of(notebook, "reflection").source


def test_a_folder_that_may_not_be_read_needs_attention_and_the_batch_goes_on(scratch, monkeypatch):
    def is_file(path):  # root may read anything, so a mode would not do
        if {"submitted", "locked"} <= set(path.parts):
            raise PermissionError(13, "Permission denied", str(path))
        return os.path.isfile(path)

    for student in ("locked", "open"):
        scratch.hand_in_file(student, NAME, CLEAN)
    monkeypatch.setattr(Path, "is_file", is_file)
    results = scratch.grade()
    assert (results["locked"].status, results["open"].score) == ("needs attention", 24)


def test_the_last_definition_wins_even_if_it_is_wrong(graded):
    assert graded.scores("last-is-wrong")["perms-check"] == 0


def test_trying_an_answer_out_under_its_own_name_is_no_second_answer(graded):
    assert graded.record("tried-out-below").notes == []


def test_a_syntax_error_in_a_script_costs_one_exercise(graded):
    scores = graded.scores("broken-script")
    assert (scores["perms-check"], sum(scores.values())) == (0, 20)


@pytest.mark.parametrize("student", REFUSED)
def test_an_unreadable_file_needs_attention_and_gets_no_mark(graded, student):
    result = graded.results[student]
    assert (result.status, result.score) == ("needs attention", None)
    assert REFUSED[student][1] in result.details[0]
    with pytest.raises(MissingEntry):
        graded.scores(student)
