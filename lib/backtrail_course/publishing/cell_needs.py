"""Which cells a lesson cell relies on, worked out from the code that readers see."""

import ast
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader import utils

from backtrail.core.tasks import Chapter
from backtrail.running.outline import Outline
from backtrail.running.statements import as_python, without_magics
from backtrail_course.building.cell_roles import grade_id

_STUB = "NotImplementedError"
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Needs(NamedTuple):
    """Cells go by their index in the notebook."""

    cells: list[int]  # all that it relies on
    answers: dict[int, list[str]]  # those whose blanks it reaches, each with the names it uses
    is_solved: bool  # whether it has such needs, and the book has a solution for each


def needs_of(cells: Sequence[NotebookNode], solutions: Mapping[str, str]) -> dict[int, Needs]:
    """Return the needs of each code cell. What only our solution calls, a reader's may not."""
    sources = [_source(cell, solutions.get(grade_id(cell), "")) for cell in cells]
    return {
        index: _needs(cells, sources[: index + 1], solutions)
        for index, cell in enumerate(cells)
        if cell.cell_type == "code" and not (utils.is_solution(cell) or utils.is_grade(cell))
    }


def _needs(cells: Sequence[NotebookNode], sources: Sequence[str], solved: Container[str]) -> Needs:
    outline = _outline(sources)
    pairs = list(zip(outline.statements, outline.mentions, strict=True))
    used = [
        mentions.uses
        for statement, mentions in pairs
        if statement.cell == len(sources) and not isinstance(statement.tree, _DEFINITION)
    ]
    reached = [pairs[index] for index in sorted(outline.needed(set().union(*used)))]
    answers: dict[int, list[str]] = {}
    for statement, mentions in reached:
        index = statement.cell - 1
        is_given = _STUB in sources[index] and _STUB not in statement.text  # beside the blank
        if utils.is_solution(cells[index]) and not is_given:
            answers.setdefault(index, []).extend(sorted(mentions.binds))
    above = sorted({each.cell - 1 for each, _ in reached if each.cell < len(sources)})
    is_solved = bool(answers) and all(grade_id(cells[index]) in solved for index in answers)
    return Needs(above, answers, is_solved)


def _source(cell: NotebookNode, solution: str) -> str:
    """Return its code, with a blank for each name that the answer has yet to define."""
    source = as_python(cell.source, without_magics) if cell.cell_type == "code" else ""
    absent = _names(as_python(solution, without_magics)) - _names(source) if solution else []
    return source + "".join(f"\n{name} = {_STUB}" for name in sorted(absent))


def _names(source: str) -> set[str]:
    return {name for each in _outline([source]).mentions for name in each.binds - {*each.imports}}


def _outline(sources: Sequence[str]) -> Outline:
    return Outline(sources, Chapter("", {}, [], []))
