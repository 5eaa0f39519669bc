"""Compile a student's function again, so that it reports each step and any one can be switched."""

import ast
import copy
import linecache
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any, Literal

from backtrail.diagnosis.edits.syntax import FunctionTree

StationKind = Literal["call", "statement", "jump", "exit", "test", "turn", "end"]
"""A jump leaves a loop, and an exit is any other `return`. A loop has turns, and an end."""

_SWITCHBOARD = "the switchboard stands here"
_TIDYING = ("pop", "remove", "discard", "print")
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


@dataclass(eq=False)
class Station:
    """One place in the code at which the switchboard is told."""

    kind: StationKind
    node: Any
    definition: FunctionTree
    statement: Any
    loop: "Station | None" = None  # the turn of the nearest `for` around it
    refuses: bool | None = None  # the value with which a test does less, where that is plain
    parts: list["Station"] = field(default_factory=list)

    @property
    def line(self) -> int:
        return int(self.statement.lineno)

    def spell(self, node: ast.AST | None = None) -> str:
        """Return the source of its node, or of a part of it, on one line."""
        lines = linecache.getlines(self.definition.function.__code__.co_filename)
        return " ".join((ast.get_source_segment("".join(lines), node or self.node) or "").split())


def name_called(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


@lru_cache(maxsize=512)
def called_names(node: ast.AST) -> frozenset[str]:
    return frozenset(name_called(each) for each in ast.walk(node) if isinstance(each, ast.Call))


def searching_functions(definitions: Sequence[FunctionTree]) -> set[str]:
    """Return the names of the functions that recurse, or that call one which does."""
    nodes = (node for each in definitions for node in ast.walk(each.tree))
    reach = {n.name: {*called_names(n)} for n in nodes if isinstance(n, ast.FunctionDef)}
    for middle in reach:
        for names in reach.values():
            names |= reach[middle] if middle in names else set()
    recursive = {name for name, names in reach.items() if name in names}
    return {name for name, names in reach.items() if names & recursive}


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


def _refusing_value(node: ast.If) -> bool | None:
    if _gives_up(node.body) != _gives_up(node.orelse):
        return _gives_up(node.body)
    return None if node.orelse or isinstance(node.body[-1], JUMPS) else False


class StationWriter:
    """Builds a changed copy of a tree, with the same line numbers. The tree is left as it was."""

    def __init__(self, searching: set[str]) -> None:
        self.searching = searching
        self.stations: list[Station] = []
        self.loop: Station | None = None
        self.in_loop = False

    def compiled(self, definition: FunctionTree, switchboard: object) -> CodeType:
        self.definition = definition
        self.statement: ast.stmt = definition.tree
        tree = ast.fix_missing_locations(self._rewritten(definition.tree))
        return _with_switchboard(definition._replace(tree=tree).compiled(), switchboard)

    def _station(self, kind: StationKind, node: ast.AST, refuses: bool | None = None) -> ast.expr:
        self.stations.append(
            Station(kind, node, self.definition, self.statement, self.loop, refuses)
        )
        return ast.Constant(len(self.stations) - 1)

    def _tell(self, method: str, at: Any, *args: ast.expr) -> ast.expr:
        told = ast.Attribute(ast.Constant(_SWITCHBOARD), method, ast.Load())
        return ast.copy_location(ast.Call(told, list(args), []), at)

    def _rewritten(self, node: Any) -> Any:
        if isinstance(node, list):
            is_block = node and isinstance(node[0], ast.stmt)
            return self._block(node) if is_block else list(map(self._rewritten, node))
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        if isinstance(node, ast.ClassDef | ast.AsyncFunctionDef | ast.Name | ast.Constant):
            return node
        new = copy.copy(node)
        around = self.loop, self.in_loop
        for name, value in self._special_fields(node).items():
            setattr(new, name, value)
        self.loop, self.in_loop = around
        for name in node._fields:
            if getattr(new, name) is getattr(node, name):
                setattr(new, name, self._rewritten(getattr(node, name)))
        return new

    def _special_fields(self, node: ast.AST) -> dict[str, Any]:
        match node:
            case ast.FunctionDef():
                self.loop, self.in_loop = None, False
                entry = ast.Expr(self._tell("enter", node, self._station("call", node)))
                return {"body": [ast.copy_location(entry, node), *self._block(node.body)]}
            case ast.If():
                return {"test": self._test(node.test, _refusing_value(node))}
            case ast.Return(value) | ast.Assign(_, value) if value and _is_verdict(value):
                return {"value": self._test(value, None)}
            case ast.IfExp():
                return {"test": self._test(node.test, None)}
            case ast.While():
                test = self._test(node.test, False)
                self.loop, self.in_loop = None, True
                return {"test": test, "body": self._block(node.body)}
            case ast.For():
                items = self._items(node)
                self.in_loop = True
                return {"iter": items, "body": self._block(node.body)}
            case ast.comprehension():
                items = self._items(node)
                return {"iter": items, "ifs": [self._test(each, False) for each in node.ifs]}
            case ast.BoolOp(op, [*tests, last]):
                refuses = False if isinstance(op, ast.And) else None
                return {"values": [*(self._test(t, refuses) for t in tests), self._rewritten(last)]}
        return {}

    def _items(self, loop: ast.For | ast.comprehension) -> ast.expr:
        items = self._rewritten(loop.iter)
        turn = self._station("turn", loop)
        self.loop = self.stations[-1]
        return self._tell("loop", loop.iter, turn, self._station("end", loop), items)

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for each in statements:
            self.statement = each
            if self.in_loop and isinstance(each, ast.Return | ast.Break):
                told = self._tell("reach", each, self._station("jump", each))
                new: list[ast.stmt] = [ast.If(told, [ast.Continue()], []), self._rewritten(each)]
            elif isinstance(each, ast.Return):
                told = self._tell("reach", each, self._station("exit", each))
                new = [ast.If(told, [ast.Pass()], [self._rewritten(each)])]
            else:
                told = self._tell("reach", each, self._station("statement", each))
                new = [ast.Expr(told), self._rewritten(each)]
            block += [ast.copy_location(new[0], each), *new[1:]]
        return block

    def _test(self, node: ast.expr, refuses: bool | None) -> Any:
        """Return a test that reports itself and its parts. One that searches cannot be switched."""
        new: Any = copy.copy(node)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            new.operand = self._test(node.operand, refuses if refuses is None else not refuses)
            return new
        first = len(self.stations)
        if isinstance(node, ast.BoolOp):
            new.values = [self._test(each, refuses) for each in node.values]
        elif element := _element_of_any_or_all(node):
            new = self._rewritten(node)
            new.args[0].elt = self._test(element, None)
        else:
            new = self._rewritten(node)
        if called_names(node) & self.searching or isinstance(node, ast.Constant):
            return new
        parts, station = self.stations[first:], self._station("test", node, refuses)
        self.stations[-1].parts = parts
        return self._tell("decide", node, station, self._tell("begin", node), new)


def _is_verdict(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return any(map(_is_verdict, node.values))
    is_not = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_not or isinstance(node, ast.Compare) or bool(_element_of_any_or_all(node))


def _element_of_any_or_all(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(element)]):
            return element
    return None


def _with_switchboard(code: CodeType, switchboard: object) -> CodeType:
    """A constant, unlike a global variable, is nothing that the student's code can see."""

    def swapped(each: object) -> object:
        if isinstance(each, CodeType):
            return _with_switchboard(each, switchboard)
        return switchboard if isinstance(each, str) and each == _SWITCHBOARD else each

    return code.replace(co_consts=tuple(map(swapped, code.co_consts)))
