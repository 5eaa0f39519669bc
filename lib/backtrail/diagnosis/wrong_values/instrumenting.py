"""Rewrite a function so that it reports its tests, returns, stores and lookups as it runs.

The trace sees only whole lines. This sees the values inside one, and can change them.
"""

import ast
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, Literal

from backtrail.core.outcomes import Place
from backtrail.diagnosis.edits.syntax import FunctionTree, names_in

WATCHER, _CALL = "__watcher__", "__watched_call__"
SiteKind = Literal["enter", "test", "return", "put", "take", "lookup", "choose", "leave"]

_PUTS, _TAKES = ("add", "append", "appendleft"), ("remove", "discard")
_CHOOSERS = ("min", "max", "sorted")
Piece = ast.Name | ast.Subscript | ast.Attribute | ast.Call | ast.BinOp | ast.Compare
"""The parts of a test whose values are noted."""


@dataclass(eq=False)
class CodeSite:
    """A spot in the student's code that reports."""

    kind: SiteKind
    node: Any  # of a put, take or lookup, the container; None for the end of a function
    statement: Any
    owner: FunctionTree
    names: list[str]  # the parameters and loop variables in force, the outermost first
    loops: int  # how many of those belong to loops
    pieces: dict[int, ast.expr] = field(default_factory=dict)  # of a test, by their numbers

    @property
    def line(self) -> int:
        return int(self.node.lineno if self.node else self.statement.end_lineno)

    @property
    def place(self) -> Place:
        return self.owner.place(self.line)


def instrumented(definition: FunctionTree, sites: list[CodeSite]) -> CodeType:
    """Return the code that reports, line for line as the student's. Its sites join `sites`."""
    copy = pickle.loads(pickle.dumps(definition.tree))  # far quicker than deepcopy
    tree = _Instrumenter(definition, copy, sites).function(copy)
    return FunctionTree(definition.function, ast.fix_missing_locations(tree)).compiled()


def is_call_of(node: Any, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in names


def _is_test(node: ast.AST) -> bool:
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    is_summary = is_call_of(node, "all", "any")
    return isinstance(node, ast.Compare | ast.BoolOp) or is_negation or is_summary


def _report(method: str, *args: Any, to: str = _CALL) -> ast.Call:
    parts: list[Any] = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in args]
    return ast.Call(ast.Attribute(ast.Name(to, ast.Load()), method, ast.Load()), parts, [])


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, owner: FunctionTree, copy: ast.AST, sites: list[CodeSite]) -> None:
        self.owner, self.sites = owner, sites
        self.original = dict(zip(ast.walk(copy), ast.walk(owner.tree), strict=True))
        self.parameters: list[str] = []
        self.loops: list[str] = []
        self.is_in_loop = False
        self.statement: Any = None
        self.test: CodeSite | None = None  # the one whose pieces are being noted
        self.conditions: set[ast.AST] = set()

    @contextmanager
    def within(self, **state: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)

    def site(self, kind: SiteKind, node: Any) -> tuple[int, ast.expr]:
        """Return a new site's number, and the expression for the values at hand there."""
        loops = [name for name in dict.fromkeys(self.loops) if name != "_"]
        names = [name for name in self.parameters if name not in loops] + loops
        found = CodeSite(
            kind, self.original.get(node), self.statement, self.owner, names, len(loops)
        )
        self.sites.append(found)
        return len(self.sites) - 1, ast.Tuple([ast.Name(n, ast.Load()) for n in names], ast.Load())

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            self.conditions.add(node.test)
        if isinstance(node, ast.stmt):
            with self.within(statement=self.original[node], test=None):
                return super().visit(node)
        if isinstance(node, ast.pattern | ast.JoinedStr):
            return node
        if (is_condition := node in self.conditions) or (not self.test and _is_test(node)):
            number, at_hand = self.site("test", node)
            with self.within(test=self.sites[number]):
                report = _report("test", number, at_hand, self.piece(node), is_condition)
            return ast.copy_location(report, node)
        return self.piece(node)

    def piece(self, node: Any) -> Any:
        if is_call_of(node, "all", "any") and node.args and hasattr(node.args[0], "elt"):
            self.conditions.add(node.args[0].elt)
        new: Any = super().visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (self.test and is_read and isinstance(node, Piece)):
            return new
        original: Any = self.original[node]
        self.test.pieces[id(original)] = original
        return ast.copy_location(_report("note", id(original), new), node)

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        named = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        with self.within(parameters=[a.arg for a in named], loops=[], is_in_loop=False):
            start = _report("enter", *self.site("enter", node), to=WATCHER)
            with self.within(statement=self.original[node]):
                end = ast.Return(_report("returns", *self.site("return", None), None))
            body = [self.visit(each) for each in node.body]
        node.body = [ast.Assign([ast.Name(_CALL, ast.Store())], start), *body, end]
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.decorator_list:
            watcher = ast.Name(WATCHER, ast.Load())
            node.decorator_list.insert(0, ast.Attribute(watcher, "cached", ast.Load()))
        return self.function(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        with self.within(parameters=[], loops=[a.arg for a in node.args.args], test=None):
            node.body = self.visit(node.body)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        does_work = any(isinstance(each, ast.Call) for each in ast.walk(node))
        value = node.value and self.visit(node.value)
        node.value = _report("returns", *self.site("return", node), value)
        return self.visit_Break(node) if self.is_in_loop and not does_work else node

    def visit_Break(self, node: ast.Break | ast.Return) -> ast.AST:
        stays = _report("stays", *self.site("leave", node))
        return ast.copy_location(ast.If(stays, [ast.Continue()], [node]), node)

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = self.visit(node.iter)
        with self.within(loops=self.loops + names_in(node.target, ast.Store), is_in_loop=True):
            node.body = [ast.Expr(_report("tick", to=WATCHER)), *map(self.visit, node.body)]
        node.orelse = [self.visit(each) for each in node.orelse]
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        node.test = self.visit(node.test)
        with self.within(is_in_loop=True):
            node.body = [self.visit(each) for each in node.body]
        node.orelse = [self.visit(each) for each in node.orelse]
        return node

    def comprehension(self, node: Any) -> Any:
        with self.within(loops=list(self.loops), test=None):
            for loop in node.generators:
                loop.iter = self.visit(loop.iter)
                self.loops += names_in(loop.target, ast.Store)
                self.conditions.update(loop.ifs)
                loop.ifs = [self.visit(each) for each in loop.ifs]
            if isinstance(node, ast.DictComp):
                node.key, node.value = self.visit(node.key), self.visit(node.value)
            elif node.elt in self.conditions:
                node.elt = self.visit(node.elt)
            else:
                node.elt = _report("makes", *self.site("put", node), self.visit(node.elt))
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = comprehension

    def container(self, kind: SiteKind, node: ast.expr) -> ast.Call:
        """Return the code for a stand-in that reports what is done with the container."""
        return ast.copy_location(_report("use", *self.site(kind, node), self.visit(node)), node)

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> ast.AST:
        node.value = self.visit(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Subscript):
                target.value = self.container("put", target.value)
        return node

    visit_AugAssign = visit_Assign

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if not isinstance(node.ctx, ast.Load) or isinstance(node.slice, ast.Slice):
            return self.generic_visit(node)
        node.value, node.slice = self.container("lookup", node.value), self.visit(node.slice)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.In | ast.NotIn):
            return self.generic_visit(node)
        node.left = self.visit(node.left)
        node.comparators = [self.container("lookup", node.comparators[0])]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        node.args = [self.visit(each) for each in node.args]
        node.keywords = [self.visit(each) for each in node.keywords]
        if is_call_of(node, *_CHOOSERS):
            node.func = _report("chooser", *self.site("choose", node), node.func)
        elif isinstance(called := node.func, ast.Attribute):
            if called.attr == "sort":
                node.func = _report("sorter", *self.site("choose", node), self.visit(called.value))
            elif called.attr in (*_PUTS, *_TAKES, "get"):
                name = called.attr
                kind: SiteKind = "put" if name in _PUTS else "take" if name in _TAKES else "lookup"
                called.value = self.container(kind, called.value)
            else:
                called.value = self.visit(called.value)
        elif not isinstance(called, ast.Name):
            node.func = self.visit(called)
        return node
