"""Which of a master's cells belong together: each answer, and the cells that give points for it."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader import utils

from backtrail.running.statements import as_python, names_in, split, without_magics
from backtrail_course.building.cell_roles import grade_id, role_of
from backtrail_course.grading.check_calls import Check

Key = tuple[str, str]  # a notebook, and a cell in it


@dataclass
class Question:
    """An answer cell and the cells that give points for it, or else a test that stands alone."""

    name: str
    answer: Key
    points: dict[Key, float] = field(default_factory=dict)
    functions: list[str] = field(default_factory=list)  # those that Backtrail's judge checks
    tested: dict[str, list[str]] = field(default_factory=dict)  # answer cells, by graded cell

    @property
    def worth(self) -> float:
        return sum(self.points.values())


def group_cells(
    notebook: str, cells: Sequence[NotebookNode], checks: Mapping[str, list[Check]]
) -> list[Question]:
    """Return the questions of a master that still has its solutions, in their order."""
    cells = [cell for cell in cells if _is_answer(cell) or utils.is_grade(cell)]
    found = {name: Question(name, (notebook, name)) for name in map(grade_id, cells)}
    answers = [cell for cell in cells if _is_answer(cell)]
    defined = {grade_id(cell): _defined_by(cell) for cell in answers}
    above: list[NotebookNode] = []
    for cell in cells:
        home = name = grade_id(cell)
        tested, functions = [name], [check.name for check in checks.get(name, [])]
        if _is_answer(cell):
            above.append(cell)
        else:
            nearest_first = [*reversed(above), *answers[len(above) :]]
            used = functions or sorted(_used_by(cell))
            owners = (_owner(each, nearest_first, defined) for each in used)
            tested = list(dict.fromkeys(filter(None, owners)))
            is_code = (
                above and above[-1].cell_type == "code" and role_of(above[-1])[1] != "response"
            )
            last = grade_id(above[-1]) if is_code else ""
            if functions or len(tested) == 1:
                home = tested[0] if tested else name
            elif last and (last in tested or not tested):
                home, tested = last, tested or [last]
        if utils.is_grade(cell) or utils.is_task(cell):
            question = found[home]
            question.points[notebook, name] = float(cell.metadata.nbgrader.points)
            question.functions = list(dict.fromkeys([*question.functions, *functions]))
            question.tested[name] = tested
    return [each for name, each in found.items() if each.points or name in defined]


def _is_answer(cell: NotebookNode) -> bool:
    return bool(utils.is_solution(cell) or utils.is_task(cell))


def _owner(name: str, answers: list[NotebookNode], defined: Mapping[str, set[str]]) -> str:
    """Return the id of the answer cell that is meant to define the name, or ""."""
    declared = (grade_id(cell) for cell in answers if role_of(cell) == (name, "answer"))
    defining = (each for each in map(grade_id, answers) if name in defined[each])
    return next(declared, "") or next(defining, "")


def _defined_by(cell: NotebookNode) -> set[str]:
    """Return the global names that the cell sets, other than by importing or counting."""
    names = set()
    for each in split(as_python(cell.source, without_magics) if cell.cell_type == "code" else ""):
        if isinstance(each.tree, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(each.tree.name)
        elif not isinstance(each.tree, ast.For):
            names |= names_in(each, ast.Store)
    return names


def _used_by(cell: NotebookNode) -> set[str]:
    """Return the names that the cell reads before it has set them itself."""
    used: set[str] = set()
    own: set[str] = set()
    for each in split(as_python(cell.source, without_magics)):
        own |= names_in(each, ast.Store)
        used |= names_in(each, ast.Load) - own
    return used
