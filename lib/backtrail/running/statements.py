"""Split cells into top-level statements, so that one accident spoils only one of them."""

import ast
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from backtrail.core.tasks import Chapter
from backtrail.running.cells import MOST_CODE_CHARACTERS, Cell, defines

_BLOCK_START = re.compile(r"""^(?!(?:else|elif|except|finally|return)\b)(?=[\w@"'])""", re.M)
_INVISIBLE = str.maketrans({"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""})
_MAGIC = re.compile(r"^[ \t]*[%!?]|= *[%!]|^[^#\n]*\?$", re.M)
_LIKE_CODE = re.compile(r"(?:def|class|async|import|from) |@")
_MOST_PIECES = 50
_MOST_FAILURES = 2000  # of parsing, in one cell; after that only definitions are looked for
_MOST_TRANSLATING = 500_000
_PARSING = threading.RLock()  # Python 3.11 can fail when two threads parse at once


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
    source = re.sub(r"^([ \t]*)%time +", r"\1", textwrap.dedent(source), flags=re.M)
    return re.sub(r"^([ \t]*)(?:%%?[a-z]|![^=\n]).*$", r"\1pass", source, flags=re.M)


def parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this code")


def is_slow_to_translate(source: str) -> bool:
    """IPython reads the whole cell again for each magic in it."""
    return (len(_MAGIC.findall(source)) + 1) * len(source) > _MOST_TRANSLATING


def as_python(source: str, translate: Callable[[str], str]) -> str:
    """The cell with its magics translated. One that only times or hides the cell is dropped."""
    has_magic = any(sign in source for sign in "%!?") and _MAGIC.search(source)
    if not has_magic and not source.lstrip("\n").startswith((" ", "\t")):
        return source
    source = re.sub(r"^[ \t]*%%(time|timeit|capture|prun)\b.*", "", source, flags=re.M)
    if not isinstance(parse(source), SyntaxError):
        return source
    if is_slow_to_translate(source):
        return without_magics(source)
    try:
        return translate(source)
    except Exception:  # IPython gives up on uneven indentation
        return without_magics(source)


def split(source: str, cell: int = 0) -> Iterator[Statement]:
    """The statements of some code. Around a syntax error, the other definitions survive."""
    lines = source.split("\n")
    whole = parse(source) if source else []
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
    line, start, was_broken = 1, 0, False
    failures, room = 0, 4 * len(source) + 100_000  # characters that may be parsed a second time
    while start < len(pieces):
        end = start + 1
        if failures > _MOST_FAILURES and was_broken and not _LIKE_CODE.match(pieces[start]):
            line, start = line + pieces[start].count("\n"), end
            continue
        trees = parse(pieces[start])
        failures += isinstance(trees, SyntaxError)
        may_go_on = room > 0 and (failures <= _MOST_FAILURES or _LIKE_CODE.match(pieces[start]))
        for further in islice(_possible_ends(pieces, start, trees), _MOST_PIECES * bool(may_go_on)):
            text = "".join(pieces[start:further])
            if not isinstance(longer := parse(text), SyntaxError):
                end, trees = further, longer
                break
            failures += 1
            room -= len(text) if failures > _MOST_FAILURES or len(text) > 5000 else 0
        is_broken = isinstance(trees, SyntaxError)
        if not (was_broken and is_broken) or pieces[start].startswith("def "):
            yield line, trees  # pasted prose is one error, not one a line
        line += "".join(pieces[start:end]).count("\n")
        start, was_broken = end, is_broken


def _possible_ends(pieces: list[str], start: int, parsed: object) -> Iterable[int]:
    """A decorator, an open bracket or a long string may span several pieces."""
    ends = range(start + 2, len(pieces) + 1)
    problem = parsed.msg if isinstance(parsed, SyntaxError) else ""
    if "triple-quoted" in problem:
        return (end for end in ends if '"""' in pieces[end - 1] or "'''" in pieces[end - 1])
    return ends if "never closed" in problem or (problem and pieces[start][0] == "@") else ()


def statements_in(source: str, is_script: bool = False) -> Iterator[Statement]:
    """Yield what a cell runs. That includes `if __name__ == "__main__":`, except in a script."""
    for statement in split(as_python(source, without_magics)):
        match statement.tree:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                lines = statement.text.split("\n")
                for tree in statement.tree.orelse if is_script else statement.tree.body:
                    text = lines[tree.lineno - statement.line][:2000].lstrip()
                    yield Statement(0, tree.lineno, text, tree)
            case _:
                yield statement


def names_in(statement: Statement, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The variables that a statement mentions; with `ast.Store`, only those that it sets."""
    nodes = [] if isinstance(statement.tree, SyntaxError) else ast.walk(statement.tree)
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def is_definition(tree: ast.stmt | SyntaxError) -> bool:
    """Does this statement give something a name without running any of the lesson's code?"""
    if isinstance(tree, ast.Assign | ast.AnnAssign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(tree))
    functions = ast.FunctionDef | ast.AsyncFunctionDef
    return isinstance(tree, ast.Import | ast.ImportFrom | functions | ast.ClassDef)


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
    return only_raises and any(
        getattr(node, "id", "") == "NotImplementedError" for node in ast.walk(body[0])
    )


def code_of(cells: Sequence[Cell], chapter: Chapter) -> tuple[list[str], list[str]]:
    """The code of each cell ("" for prose), and the answers rescued from cells of another type."""
    sources = [cell.source if cell.kind == "code" else "" for cell in cells]
    rescued = []
    for name in chapter.tasks:
        as_prose = [
            index
            for index, cell in enumerate(cells)
            if cell.kind != "code" and len(cell.source) < MOST_CODE_CHARACTERS // 10
            if "<details" not in cell.source and defines(cell.source, name)
        ]
        if as_prose and not any(answers(source, name) for source in sources):
            index = as_prose[-1]
            sources[index] = re.sub(r"^[ \t]*(```|~~~).*$", "", cells[index].source, flags=re.M)
            rescued.append(name)
    return [with_plain_spaces(source) for source in sources], rescued


def with_plain_spaces(source: str) -> str:
    """Code that has been through a web page can have spaces that Python refuses."""
    if source.isascii() or (plain := source.translate(_INVISIBLE)) == source:
        return source
    return plain if isinstance(parse(source), SyntaxError) else source


def answers(source: str, name: str) -> bool:
    """Does the code hold an attempt at the named function, beyond its starter?"""
    if not defines(source, name):
        return False
    if "NotImplementedError" not in source:
        return True
    return any(defines(text, name) for text in _beyond_starters(source))


@lru_cache(maxsize=32)
def _beyond_starters(source: str) -> frozenset[str]:
    return frozenset(each.text for each in split(source) if not is_starter(each.tree))
