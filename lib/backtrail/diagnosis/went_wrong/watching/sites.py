"""The spots in a student's code that report, and what the source alone says of them."""

import ast
import linecache
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from backtrail.core.outcomes import Place
from backtrail.diagnosis.edits.syntax import FunctionTree

SiteKind = Literal[
    "enter",
    "statement",  # about to run
    "leave",  # a `break` or `return` in a loop, about to run
    "exit",  # any other `return`, about to run
    "return",  # with its value
    "test",
    "turn",  # of a `for`
    "end",  # of a `for` that has run out
    "put",  # into a container, or by `yield` or a comprehension
    "take",
    "lookup",
    "choose",  # by `min`, `max` or `sorted`
]
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_TIDYING = ("pop", "remove", "discard", "print")


@dataclass(eq=False)
class CodeSite:
    kind: SiteKind
    node: Any  # of a put, take or lookup, the container; None for the end of a function
    statement: Any
    owner: FunctionTree
    names: Sequence[str] = ()  # the parameters and loop variables in force, the outermost first
    loops: int = 0  # how many of those belong to loops
    loop: "CodeSite | None" = None  # the turn of the nearest `for` around it
    is_inline: bool = False  # is it in a comprehension or a lambda?
    is_inner: bool = False  # is it inside a test?
    searches: bool = False  # is it a test that calls the search?
    refuses: bool | None = None  # the outcome with which a test does less, where that is plain
    pieces: dict[int, ast.expr] = field(default_factory=dict)  # of a test, by their numbers

    @property
    def line(self) -> int:
        if not self.node:
            return int(self.statement.end_lineno)
        return int(getattr(self.node, "lineno", self.statement.lineno))

    @property
    def place(self) -> Place:
        return self.owner.place(self.line)

    def spell(self, node: Any = None) -> str:
        """Return its node, or another of the function's, as the student wrote it."""
        node = node or self.node
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        line = linecache.getline(self.owner.function.__code__.co_filename, node.lineno)
        return line.encode()[node.col_offset : node.end_col_offset].decode()


def is_call_of(node: Any, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in names


def is_negation(node: ast.AST) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def name_called(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


@lru_cache(maxsize=512)
def called_names(node: ast.AST) -> frozenset[str]:
    return frozenset(name_called(each) for each in ast.walk(node) if isinstance(each, ast.Call))


def _called_in(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Call):
            yield name_called(node)
        if not isinstance(node, ast.FunctionDef):
            yield from _called_in(ast.iter_child_nodes(node))


def recursion_in(definitions: Sequence[FunctionTree]) -> tuple[set[str], set[str]]:
    """Return the functions that recurse; then those that search: these, and their callers."""
    nodes = (node for each in definitions for node in ast.walk(each.tree))
    reach = {n.name: {*_called_in(n.body)} for n in nodes if isinstance(n, ast.FunctionDef)}
    for middle in reach:
        for names in reach.values():
            names |= reach[middle] if middle in names else set()
    recursive = {name for name, names in reach.items() if name in names}
    return recursive, {name for name, names in reach.items() if names & recursive}


def _gives_up(block: list[ast.stmt]) -> bool:
    """Does it leave at once, with nothing to show?"""
    last = block[-1] if block else None
    value = last.value if isinstance(last, ast.Return) else None
    is_true = isinstance(value, ast.Constant) and value.value is True
    is_empty = isinstance(value, ast.List | ast.Tuple | ast.Dict) and not ast.unparse(value)[1:-1]
    is_nothing = value is None or is_empty or isinstance(value, ast.Constant | ast.Subscript)
    return (
        isinstance(last, JUMPS) and is_nothing and not is_true and all(map(_tidies_up, block[:-1]))
    )


def _tidies_up(statement: ast.stmt) -> bool:
    """Does it only set a flag, undo a choice or print?"""
    match statement:
        case ast.Assign(_, ast.Constant()) | ast.Delete() | ast.Pass():
            return True
        case ast.Expr(ast.Call() as call):
            return name_called(call) in _TIDYING
    return False


def refusing_value(node: ast.If) -> bool | None:
    """Return the outcome with which it does less, where that is plain."""
    if _gives_up(node.body) != _gives_up(node.orelse):
        return _gives_up(node.body)
    return None if node.orelse or isinstance(node.body[-1], JUMPS) else False
