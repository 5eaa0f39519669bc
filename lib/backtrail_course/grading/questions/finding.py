"""Find a hand-in's answers wherever they lie, and take them out of the code that will be run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from backtrail.exams.answer_text import WrittenAnswer, answer_from, answers_in
from backtrail.running.cells import Cell
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.plain_file import RULE
from backtrail_course.grading.plan import Master

MOST_ANSWERS = 20  # to one question, in one hand-in

# In a notebook that was saved as Python, or in the plain file.
_NEXT_CELL = re.compile(rf"^(?=# In ?\[|# %%|{re.escape(RULE)}$)", re.M)
_FOR_ANOTHER = re.compile(r"^(?:(?:def|class|import|from|if) |backtrail\.|\w+\.answer\()", re.M)
_COMMENT_SIGN = re.compile(r"^[ \t]*# ?", re.M)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*$", re.M)
_ASKING = re.compile(r"^backtrail\.question\(\"([^\"\n]*)\"\).*$", re.M)


def answers_to(name: str, cells: list[Cell], master: Master) -> list[WrittenAnswer]:
    """Return all that are not blank. Failing those, whatever else stands in the answer's place."""
    given = {cell.source for cell in master.released.cells}
    texts = [text for cell in cells if cell.source not in given for text in _pieces(cell)]
    if found := [each for text in texts for each in _some_in(text, name) if not each.is_blank]:
        return found
    uncommented = (_COMMENT_SIGN.sub("", text) for text in texts)
    hidden = (each for text in uncommented for each in _some_in(text, name) if not each.is_blank)
    if answer := next(hidden, None):
        return [replace(answer, problems=["The answer is commented out, with #."])]
    return [each for each in _strays(name, cells, master) if each.lines or each.comments]


def without_answers(cells: list[Cell], master: Master) -> list[Cell]:
    """Return the cells with blank lines in place of each answer."""

    def cleared(text: str) -> str:
        for name in master.questions:
            spans = [(len(a.before), len(text) - len(a.after)) for a in _some_in(text, name)]
            for start, end in reversed(spans):
                text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
        return text

    given = {cell.source for cell in master.released.cells if cell.cell_type != "code"}
    return [
        cell if cell.source in given else cell._replace(source="".join(map(cleared, _pieces(cell))))
        for cell in cells
    ]


def _some_in(text: str, name: str) -> Iterator[WrittenAnswer]:
    """Yield a text's answers, up to a limit: each one holds a copy of all the rest."""
    return islice(answers_in(text, name), MOST_ANSWERS + 1)


def _pieces(cell: Cell) -> list[str]:
    """Return a cell's text, or a script's cells, so that a lost quote reaches no further."""
    return _NEXT_CELL.split(cell.source)


def _strays(name: str, cells: list[Cell], master: Master) -> Iterator[WrittenAnswer]:
    """Yield, as one answer, what is beside the quotes, or in a new cell after the board's."""
    if len(cells) == 1:  # in a script, the lesson's prose is comments
        code = (re.sub(r"(?m)^#.*", "", text) for text in _pieces(cells[0])[1:])
        cells = [Cell("code", text.strip()) for text in code]
    released = master.released.cells
    ids = {grade_id(cell) or cell.get("id") for cell in released} - {name, ""}
    sources = {cell.source.strip() for cell in released if grade_id(cell) != name} - {""}
    answer, texts, is_near = WrittenAnswer(name), [], False
    for cell in cells:
        is_given = cell.id in ids or cell.source.strip() in sources
        if name in _ASKING.findall(cell.source):
            is_near = True
        elif blank := next(iter(answers_in(cell.source, name)), None):
            answer, is_near = (blank if blank.id or blank.comments else answer), True
            texts += [blank.before, blank.after]
        elif cell.id == name or (is_near and not is_given and not _FOR_ANOTHER.search(cell.source)):
            texts.append(cell.source)
            is_near = True
        else:
            is_near = False
    head = [f"id: {answer.id}", f"puzzle: {answer.puzzle}", *answer.comments]
    stray = answer_from(name, _FENCE.sub("", "\n".join([*head, *texts])))
    if not stray.lines:
        stray.problems.append("The answer holds nothing but comments.")
    yield stray
