"""The code of an author's contract, as it travels in students' notebooks: never with the solver."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from backtrail_course.authoring.answer_cell import AnswerCell, answer_cell
from backtrail_course.authoring.data_files import carrying_data
from backtrail_course.authoring.definitions import (
    Definition,
    definitions_in,
    gather,
    names_used,
)
from backtrail_course.authoring.locations import error_at

FIELDS = "contract valid same rules cost goal tolerance in_place may_change_input generator".split()


def declaration(path: Path) -> ast.Call:
    """The call in `EXERCISE = Exercise(...)`."""
    for each in reversed(definitions_in(path)):
        call = getattr(each.node, "value", None)
        if "EXERCISE" in each.binds and isinstance(call, ast.Call):
            if call.keywords and all(keyword.arg for keyword in call.keywords):
                return call
    raise error_at(path, 1, "the file should end with EXERCISE = Exercise(solver=..., ...)")


def solver_in(path: Path) -> str:
    """The name of the solver that a file declares, or "" for a file of helpers."""
    if not any("EXERCISE" in each.binds for each in definitions_in(path)):
        return ""
    return next((ast.unparse(e.value) for e in declaration(path).keywords if e.arg == "solver"), "")


def line_of(path: Path, field: str) -> int:
    """The line of the declaration that sets a field."""
    call = declaration(path)
    return next((each.lineno for each in call.keywords if each.arg == field), call.lineno)


def contract_code(path: Path, name: str, given: Iterable[str], is_word: bool) -> str:
    """Code that sets OPTIONS, for `backtrail.puzzles.declared.contract_from`."""
    fields = [each for each in declaration(path).keywords if each.arg in FIELDS]
    cell = answer_cell(path, name, given)
    for field in fields:
        _used_by(field, path, name, cell)
    settings = list(map(ast.unparse, fields))
    used = gather(path, names_used(f"dict({', '.join(settings)})"))
    if cell.classes and is_word:
        settings.append(f"classes=[{', '.join(cell.classes)}]")
        allowed = {*used, *cell.public}  # a method may call the solver
        names = [*cell.classes, *(name for each in used for name in each.binds)]
        used = [each for each in gather(path, names) if each in allowed]
    options = f"OPTIONS = dict({', '.join(settings)})"
    return _as_code(used, options, path)


def board_code(path: Path, name: str, given: Iterable[str]) -> str:
    """Return code that sets BOARD, for `backtrail.puzzles.boards.make`."""
    [field] = [each for each in declaration(path).keywords if each.arg == "board"]
    used = _used_by(field, path, name, answer_cell(path, name, given))
    return _as_code(used, f"BOARD = {ast.unparse(field.value)}", path)


def _used_by(field: ast.keyword, path: Path, name: str, cell: AnswerCell) -> list[Definition]:
    """Return what a field uses, or raise an error if that would give the solution away."""
    used = gather(path, names_used(ast.unparse(field.value)))
    if secret := _solving_part(used, name, [*cell.kept_back, cell.shown[-1]]):
        cause = f"{field.arg} uses {secret}, and students can read it: judge an answer without "
        unless = "" if secret == name else f', or let them have it: given=["{secret}"]'
        raise error_at(path, field.lineno, f"{cause}the code that finds one{unless}")
    return used


def _as_code(used: list[Definition], last: str, path: Path) -> str:
    return carrying_data("\n".join([*(ast.unparse(each.node) for each in used), last]), path.parent)


def with_options(code: str, **options: object) -> str:
    """Return the code with further OPTIONS, which were worked out and not declared."""
    return f"{code}\nOPTIONS.update({options!r})"


def _solving_part(used: list[Definition], name: str, solution: list[Definition]) -> str:
    """The name of what would give the solution away. A helper for one step does not."""
    shared = [each for each in solution if each in used]
    is_most = 2 * _size(shared) > _size(solution)
    called_once = set(_outside_loops(solution[-1].node))
    for each in used:
        is_recursive = each.is_block and each.binds & each.uses
        does_the_work = each.is_block and each.binds & called_once
        is_marked = name in each.binds or "BEGIN SOLUTION" in each.text
        if is_marked or (each in shared and (is_most or is_recursive or does_the_work)):
            return min(each.binds)
    return ""


def _outside_loops(function: ast.AST) -> Iterator[str]:
    """The names that a function uses in no loop and no inner function."""
    for node in ast.iter_child_nodes(function):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.For | ast.comprehension):
            yield from _outside_loops(ast.Expr(node.iter))
        elif not isinstance(node, ast.While | ast.FunctionDef | ast.Lambda):
            yield from _outside_loops(node)


def _size(definitions: list[Definition]) -> int:
    return sum(1 for each in definitions for _ in ast.walk(each.node))
