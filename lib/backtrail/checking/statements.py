"""Split cells into top-level statements, so that one accident spoils only one of them."""

import ast
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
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

    @property
    def position(self) -> tuple[int, int]:
        return self.cell, self.line


def without_magics(source: str) -> str:
    """Python for a cell, where there is no IPython to run its `%` and `!` lines."""
    return re.sub(r"^([ \t]*)(?:%%?[a-z]|![^=]).*$", r"\1pass", textwrap.dedent(source), flags=re.M)


def _parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code")


def as_python(source: str, translate: Callable[[str], str]) -> str:
    """The cell with its magics translated. One that only times or hides the cell is dropped."""
    if not re.search(r"^\s*[%!?]|= *[%!]|\?$|\A\s*\n[ \t]|\A[ \t]", source, re.M):
        return source
    source = re.sub(r"\A(\s*)%%(time|timeit|capture|prun)\b.*", r"\1", source)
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


def lesson_code(sources: Iterable[str]) -> tuple[list[str], list[str]]:
    """A blank notebook's statements, as `Chapter.provided` and `Chapter.demonstrations`."""
    statements = [statement for source in sources for statement in split(source)]
    provided = [each.text for each in statements if is_definition(each.tree)]
    return provided, [each.text for each in statements if not is_definition(each.tree)]


def is_starter(tree: ast.stmt | SyntaxError) -> bool:
    """A function that is only a docstring and `raise NotImplementedError()`."""
    if not isinstance(tree, ast.FunctionDef):
        return False
    body = tree.body[1:] if ast.get_docstring(tree) is not None else tree.body
    only_raises = len(body) == 1 and isinstance(body[0], ast.Raise)
    return only_raises and "NotImplementedError" in ast.unparse(body[0])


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
        if as_prose and not any(answers(source, name) for source in sources):
            index = as_prose[-1]
            sources[index] = re.sub(r"^\s*(```|~~~).*$", "", cells[index].source, flags=re.M)
            rescued.append(name)
    return sources, rescued


def answers(source: str, name: str) -> bool:
    """Does the code hold an attempt at the named function, beyond its starter?"""
    if not defines(source, name):
        return False
    if "NotImplementedError" not in source:
        return True
    return any(defines(s.text, name) and not is_starter(s.tree) for s in split(source))
