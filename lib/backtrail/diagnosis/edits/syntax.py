"""The syntax tree of a student's live functions, and how an edit of it is put to work."""

import __future__

import ast
import linecache
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from backtrail.core.outcomes import Function, Place
from backtrail.diagnosis.edits.slips import Slip
from backtrail.running.calling import underlying
from backtrail.running.reachable import own_functions
from backtrail.tracing.function_source import first_line

Change = tuple[Any, Any, Any]
"""`holder[key] = new`, for a list of nodes or a node's fields. A string stands for its code."""


Kinds = dict[ast.AST, set[type]]
"""The types of what each expression gave in a failed run. One that is absent gave nothing."""


class Edit(NamedTuple):
    rank: float  # 0 undoes a well-known slip; the higher, the likelier it is to work by accident
    slip: Slip
    lines: tuple[int, ...]  # the one to show, then any that could as well be blamed
    changes: list[Change]


class Slot(NamedTuple):
    """A node, and where it stands."""

    node: Any
    holder: Any
    key: Any
    above: "Slot | None"
    kinds: Kinds | None = None

    @property
    def parent(self) -> Any:
        return self.above and self.above.node

    @property
    def is_tested(self) -> bool:
        parent = self.parent
        is_joined = isinstance(parent, ast.BoolOp) or type(getattr(parent, "op", 0)) is ast.Not
        return is_joined or self.key == "test" or self.holder is getattr(parent, "ifs", None)

    def may_be(self, kind: Any, node: Any = None) -> bool:
        """Return False if this node, or the other, was seen to give only other kinds of value."""
        seen = (self.kinds or {}).get(node or self.node)
        return not seen or any(issubclass(each, kind) for each in seen)

    def around(self, kind: Any) -> list[Any]:
        """Return the nodes of this kind that enclose it, the nearest first."""
        found, slot = [], self.above
        while slot:
            if isinstance(slot.node, kind):
                found.append(slot.node)
            slot = slot.above
        return found

    def becomes(self, rank: float, slip: Slip, *options: Any) -> Iterator[Edit]:
        for new in options:
            yield Edit(rank, slip, (self.node.lineno,), [(self.holder, self.key, new)])


def slots_in(node: ast.AST, above: Slot | None = None) -> Iterator[Slot]:
    """Yield all that is inside a node, but for annotations and the wording of errors."""
    above = above or Slot(node, None, None, None)
    for field, value in () if isinstance(node, ast.Raise) else ast.iter_fields(node):
        holder: Any = value if isinstance(value, list) else vars(node)
        for key in range(len(value)) if holder is value else [field]:
            if isinstance(holder[key], ast.AST) and field not in ("annotation", "returns", "ctx"):
                yield (slot := Slot(holder[key], holder, key, above, above.kinds))
                yield from slots_in(slot.node, slot)


@cache
def unparse(node: ast.AST) -> str:
    """Return a node's code. It is remembered until `edits_of` next looks at a tree."""
    return ast.unparse(node)


def names_in(node: ast.AST, use: Any = ast.expr_context) -> list[str]:
    names = (n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use))
    return list(dict.fromkeys(names))


def parsed(new: Any, line: int, is_statement: bool) -> Any:
    if isinstance(new, list):
        return [parsed(each, line, True) for each in new]
    if not isinstance(new, str):
        return new
    code: Any = ast.parse("\n" * (line - 1) + (new if is_statement else f"({new})")).body[0]
    return code if is_statement else code.value


@contextmanager
def changed(changes: Iterable[Change], line: int) -> Iterator[None]:
    """Make the changes to a tree, and take them back afterwards."""
    changes = list(changes)
    before = [(holder, holder.copy()) for holder, _, _ in changes]
    try:
        for holder, key, new in changes:
            holder[key] = parsed(new, line, isinstance(holder[key], ast.stmt))
        yield
    finally:
        for holder, held in before:
            holder.clear()
            (holder.extend if isinstance(holder, list) else holder.update)(held)


@contextmanager
def running(codes: list[tuple[Any, CodeType]]) -> Iterator[None]:
    """Give each function the other code for a while."""
    usual = [function.__code__ for function, _ in codes]
    try:
        for function, code in codes:
            function.__code__ = code
        yield
    finally:
        for (function, _), code in zip(codes, usual, strict=True):
            function.__code__ = code


_wrapper: Any = lru_cache(maxsize=8)(ast.parse)


class FunctionTree(NamedTuple):
    """A live function and its tree. Swapping its code reaches every caller, in any cell."""

    function: Any
    tree: ast.FunctionDef

    def compiled(self) -> CodeType:
        code = self.function.__code__
        scope = "pass" if code.co_name in code.co_freevars else f"global {code.co_name}"
        module = _wrapper(f"def _({', '.join(code.co_freevars)}): {scope}; pass")
        module.body[0].body[-1] = self.tree
        flags = code.co_flags & __future__.annotations.compiler_flag
        found: CodeType = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
        for name in ("_", code.co_name):
            found = next(c for c in found.co_consts if getattr(c, "co_name", "") == name)
        return found

    @contextmanager
    def edited(self, edit: Edit | None, unseen: Iterable[Change] = ()) -> Iterator[None]:
        """Run with the edit in force. Raises SyntaxError or ValueError if it makes no sense.

        The `unseen` changes are compiled in too, but do not stay in the tree.
        """
        with changed(edit.changes, edit.lines[0]) if edit else nullcontext():
            with changed(unseen, 0):
                code = self.compiled()
            with running([(self.function, code)]):
                yield

    def place(self, line: int) -> Place:
        functions = (n for n in ast.walk(self.tree) if isinstance(n, ast.FunctionDef))
        names = [n.name for n in functions if n.lineno <= line <= (n.end_lineno or 0)]
        text = linecache.getline(self.function.__code__.co_filename, line).strip()[:200]
        return Place((names or [""])[-1], line, text)

    def made_outside(self, name: str) -> ast.Assign | ast.AnnAssign | None:
        """Return the line of its cell that makes a global variable, or a class's, if one does."""
        return _outer_assignments(_source_of(self.function)).get(name)


def _source_of(function: FunctionType) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


@lru_cache(maxsize=8)
def _outer_assignments(source: str) -> dict[str, ast.Assign | ast.AnnAssign]:
    found = {}
    for top in ast.parse(source).body:
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.Assign | ast.AnnAssign):
                for part in ast.walk(node):
                    if isinstance(getattr(part, "ctx", None), ast.Store):
                        found[getattr(part, "id", getattr(part, "attr", ""))] = node
    return found


def definitions_of(fn: Function) -> list[FunctionTree]:
    """Return `fn` and the helpers that it can reach, where their source is still as it was run."""
    functions = sorted(own_functions(fn), key=lambda each: each is not underlying(fn))
    return list(filter(None, map(_definition, functions)))


def _definition(function: FunctionType) -> FunctionTree | None:
    code = function.__code__
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(_source_of(function))):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                if first_line(node) == code.co_firstlineno:
                    found = FunctionTree(function, node)
                    return found if _essence(found.compiled()) == _essence(code) else None
    return None


def _essence(code: CodeType) -> object:
    inner = [_essence(each) for each in code.co_consts if isinstance(each, CodeType)]
    lines = {line for _, _, line in code.co_lines()}
    return code.co_names, code.co_varnames, code.co_freevars, lines, inner
