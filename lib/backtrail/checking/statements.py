"""Split cells into top-level statements, so that one accident spoils only one of them."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from backtrail.catalog import Chapter
from backtrail.checking.files import Cell, defines

_BLOCK_START = re.compile(r"^(?=(?:def|class|import|from)\s|@|[A-Za-z_]\w* ?= ?\S|print\()", re.M)
_MOST_PIECES = 50


class Statement(NamedTuple):
    cell: int
    line: int
    text: str
    tree: ast.stmt | SyntaxError


def without_magics(source: str) -> str:
    """Python for a cell, where there is no IPython to run its `%` and `!` lines."""
    return re.sub(r"^([ \t]*)(?:%%?[a-z]|![^=]).*$", r"\1pass", source, flags=re.M)


def _parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code")


def as_python(source: str, translate: Callable[[str], str]) -> str:
    return translate(source) if isinstance(_parse(source), SyntaxError) else source


def split(source: str, cell: int = 0) -> Iterator[Statement]:
    """The statements of some code. Around a syntax error, the other definitions survive."""
    lines = source.split("\n")
    whole = _parse(source)
    for first_line, trees in _salvage(source) if isinstance(whole, SyntaxError) else [(1, whole)]:
        if isinstance(trees, SyntaxError):
            yield Statement(
                cell, first_line + (trees.lineno or 1) - 1, lines[first_line - 1], trees
            )
            continue
        for tree in trees:
            if first_line > 1:
                ast.increment_lineno(tree, first_line - 1)
            start = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", [])])
            yield Statement(cell, start, "\n".join(lines[start - 1 : tree.end_lineno]), tree)


def _salvage(source: str) -> Iterator[tuple[int, list[ast.stmt] | SyntaxError]]:
    pieces = [piece for piece in _BLOCK_START.split(source) if piece]
    line, index = 1, 0
    while index < len(pieces):
        # A decorator or a long string spans several pieces.
        taken, trees = 1, _parse(pieces[index])
        for count in range(2, min(_MOST_PIECES, len(pieces) - index) + 1):
            if not isinstance(trees, SyntaxError):
                break
            longer = _parse("".join(pieces[index : index + count]))
            if not isinstance(longer, SyntaxError):
                taken, trees = count, longer
        yield line, trees
        line += "".join(pieces[index : index + taken]).count("\n")
        index += taken


def is_definition(tree: ast.stmt | SyntaxError) -> bool:
    """Does this statement give something a name without running any of the lesson's code?"""
    if isinstance(tree, ast.Assign | ast.AnnAssign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(tree))
    return isinstance(tree, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def is_starter(tree: ast.stmt | SyntaxError) -> bool:
    """A function that is only a docstring and `raise NotImplementedError()`."""
    if not isinstance(tree, ast.FunctionDef):
        return False
    body = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    return [ast.unparse(part) for part in body[:2]] == ["raise NotImplementedError()"]


def code_of(cells: Sequence[Cell], chapter: Chapter) -> tuple[list[str], list[str]]:
    """The code of each cell ("" for prose), and the answers rescued from cells of another type."""
    sources = [cell.source if cell.kind == "code" else "" for cell in cells]
    rescued = []
    for name in chapter.tasks:
        as_prose = [
            index
            for index, cell in enumerate(cells)
            if cell.kind != "code" and "<details" not in cell.source and defines(cell.source, name)
        ]
        if as_prose and not any(_answers(source, name) for source in sources):
            index = as_prose[-1]
            sources[index] = re.sub(r"^\s*(```|~~~).*$", "", cells[index].source, flags=re.M)
            rescued.append(name)
    return sources, rescued


def _answers(source: str, name: str) -> bool:
    return any(defines(s.text, name) and not is_starter(s.tree) for s in split(source))
