"""What can be known of a student's function without running it."""

import ast
import dis
import functools
import inspect
import linecache
import sysconfig
from itertools import pairwise
from pathlib import Path
from types import CodeType
from typing import Any

from backtrail.running.reachable import globals_named, nested_code

COMPREHENSIONS = frozenset({"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"})
_LIBRARIES = (
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
    Path(ast.__file__).parent,  # Pyodide keeps the standard library in a zip file
    Path(__file__).parents[1],
)


class Function:
    """One of the student's functions. Line numbers are those of its cell or file."""

    def __init__(self, code: CodeType, namespace: dict[str, Any]) -> None:
        self.code = code
        self.name = code.co_name
        self.namespace = namespace
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        starred = bool(code.co_flags & inspect.CO_VARARGS)
        closes_over = set(code.co_freevars) - {self.name}
        self.is_decorator_wrapper = starred and not code.co_argcount and bool(closes_over)
        count = code.co_argcount + code.co_kwonlyargcount + starred
        self.parameters = code.co_varnames[:count]
        self.file_lines = linecache.getlines(code.co_filename, namespace)
        self._outline = _outline("".join(self.file_lines))
        self.loops = self._outline.loops  # the line of each `for`, and the names it binds
        self.bodies = self._outline.bodies  # the lines inside each of those loops
        self.fields = self._outline.fields  # the keys that are spelt out, as in state["path"]
        self.may_be_cached = self.name in self._outline.wrapped  # then a call may leave no trace
        self.comprehension_names = self._outline.comprehension_names  # by the statement's line
        self.statement_of = self._outline.statement_of
        self.statements = self._outline.statements  # the outermost one that starts on each line

    @property
    def span(self) -> range:
        """The lines of the definition; empty if there is no source."""
        first = self.code.co_firstlineno
        return range(first, self._outline.last_line.get(first, first - 1) + 1)

    def text(self, line: int) -> str:
        return self.file_lines[line - 1].strip() if 0 < line <= len(self.file_lines) else ""

    @property
    def names_itself(self) -> bool:
        """Is it written to recurse, whether or not it did so on this input?"""
        if self.name in self.code.co_freevars or self.name in globals_named(self.code):
            return "<locals>" in self.code.co_qualname or "." not in self.code.co_qualname
        steps = (step for code in nested_code(self.code) for step in dis.get_instructions(code))
        return ("self", self.name) in pairwise(step.argval for step in steps)


class _Outline:
    """The statements of one cell or file."""

    def __init__(self, tree: ast.AST) -> None:
        self.last_line: dict[int, int] = {}
        self.loops: dict[int, list[str]] = {}
        self.bodies: dict[int, range] = {}
        self.statements: dict[int, ast.stmt] = {}
        self.fields: set[str] = set()
        self.comprehension_names: dict[int, list[str]] = {}
        self.wrapped: set[str] = set()  # decorated functions, and names as in `f = cache(f)`
        # Python versions disagree on how often they report a line of a long statement or a
        # comprehension. Such lines are listed here, so that each statement is reported once.
        self.statement_of: dict[int, int] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                self.last_line.setdefault(first_line(node), node.end_lineno or 0)
            match node:
                case (
                    ast.FunctionDef(name=name, decorator_list=[_, *_])
                    | ast.Assign(value=ast.Call(args=[ast.Name(name)]))
                ):
                    self.wrapped.add(name)
            if isinstance(node, ast.For):
                self.loops[node.lineno] = _names_in(node.target)
                self.bodies[node.lineno] = range(
                    node.lineno + 1, (node.body[-1].end_lineno or 0) + 1
                )
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
                if isinstance(key := node.slice.value, str) and key.isidentifier() and key[1:]:
                    self.fields.add(key)
            if isinstance(node, ast.stmt):
                self.statements.setdefault(node.lineno, node)
                self._add(node)

    def _add(self, statement: ast.stmt) -> None:
        head = head_of(statement)
        if isinstance(head, ast.stmt) and (hasattr(head, "body") or hasattr(head, "cases")):
            return
        lines = range(statement.lineno, head.end_lineno + 1)
        targets = [part.target for part in ast.walk(head) if isinstance(part, ast.comprehension)]
        if len(lines) > 1 or targets:
            self.comprehension_names[statement.lineno] = _names_in(*targets)
            self.statement_of.update(dict.fromkeys(lines, statement.lineno))


def _names_in(*targets: ast.expr) -> list[str]:
    return [part.id for each in targets for part in ast.walk(each) if isinstance(part, ast.Name)]


def head_of(statement: ast.stmt | None) -> Any:
    """Return the part that runs on its own line: of an `if` or a loop, the test or the items."""
    return getattr(statement, "test", getattr(statement, "iter", statement or ast.Pass()))


def uses_a_pop(statement: ast.stmt | None) -> bool:
    """Does it do anything with an item that it pops, as `cell = stack.pop()` does?"""
    parts = list(ast.walk(statement)) if statement else []
    dropped = [part.value for part in parts if isinstance(part, ast.Expr)]
    calls = (part for part in parts if isinstance(part, ast.Call) and part not in dropped)
    return any(getattr(call.func, "attr", "").startswith("pop") for call in calls)


def first_line(function: ast.FunctionDef | ast.Lambda) -> int:
    """Return the line by which its code knows it, which is that of any decorator."""
    return min(node.lineno for node in [function, *getattr(function, "decorator_list", [])])


@functools.lru_cache(maxsize=32)
def _outline(source: str) -> _Outline:
    try:
        return _Outline(ast.parse(source))
    except SyntaxError:  # the file has been edited since it was loaded
        return _Outline(ast.parse(""))


@functools.lru_cache(maxsize=256)
def is_library(filename: str) -> bool:
    """Does the file belong to Python, an installed package or this kit?"""
    return filename.startswith("<") or any(map(Path(filename).is_relative_to, _LIBRARIES))
