"""Rewrite a function so that it reports each step as it runs.

The trace sees only whole lines. This sees the values inside one, and can change them.
"""

import ast
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from backtrail.diagnosis.edits.syntax import FunctionTree, names_in
from backtrail.diagnosis.went_wrong.watching.sites import (
    CodeSite,
    SiteKind,
    called_names,
    is_call_of,
    is_negation,
    refusing_value,
)

_LISTENER, _CALL = "the listener stands here", "__watched_call__"
_PUTS, _TAKES = ("add", "append", "appendleft"), ("remove", "discard")
_CHOOSERS = ("min", "max", "sorted")
_BARE = ("statement", "exit", "turn", "end")  # so many, that no values are gathered for them
Piece = ast.Name | ast.Subscript | ast.Attribute | ast.Call | ast.BinOp | ast.Compare
"""The parts of a test whose values are noted."""


def instrumented(
    definition: FunctionTree, sites: list[CodeSite], searching: set[str], listener: object
) -> CodeType:
    """Return the code that reports, line for line as the student's. Its sites join `sites`.

    The listener's `enter` gives a `WatchedCall`, to which the rest of that call reports.
    """
    copy = pickle.loads(pickle.dumps(definition.tree))  # far quicker than deepcopy
    tree = _Instrumenter(definition, copy, sites, searching).function(copy)
    code = FunctionTree(definition.function, ast.fix_missing_locations(tree)).compiled()
    return _with_listener(code, listener)


def _with_listener(code: CodeType, listener: object) -> CodeType:
    """A constant, unlike a global variable, is nothing that the student's code can see."""

    def swapped(each: object) -> object:
        if isinstance(each, CodeType):
            return _with_listener(each, listener)
        return listener if isinstance(each, str) and each == _LISTENER else each

    return code.replace(co_consts=tuple(map(swapped, code.co_consts)))


def _is_test(node: ast.AST) -> bool:
    is_summary = is_call_of(node, "all", "any")
    return isinstance(node, ast.Compare | ast.BoolOp) or is_negation(node) or is_summary


def _report(method: str, *args: Any, to: ast.expr | None = None) -> ast.Call:
    parts: list[Any] = [each if isinstance(each, ast.AST) else ast.Constant(each) for each in args]
    return ast.Call(ast.Attribute(to or ast.Name(_CALL, ast.Load()), method, ast.Load()), parts, [])


class _Instrumenter(ast.NodeTransformer):
    def __init__(
        self, owner: FunctionTree, copy: ast.AST, sites: list[CodeSite], searching: set[str]
    ) -> None:
        self.owner, self.sites, self.searching = owner, sites, searching
        self.original: dict[Any, Any] = dict(zip(ast.walk(copy), ast.walk(owner.tree), strict=True))
        self.parameters: list[str] = []
        self.loops: list[str] = []
        self.loop: CodeSite | None = None
        self.is_in_loop = self.is_inline = self.is_inner = False
        self.statement: Any = owner.tree
        self.test: CodeSite | None = None  # the one whose pieces are being noted
        self.conditions: dict[ast.AST, bool | None] = {}  # each with the outcome that refuses

    @contextmanager
    def within(self, **state: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)

    def site(self, kind: SiteKind, node: Any) -> tuple[int, ast.expr]:
        """Return a new site's number, and the expression for the values at hand there."""
        found = CodeSite(kind, self.original.get(node), self.statement, self.owner)
        found.loop, found.is_inline, found.is_inner = self.loop, self.is_inline, self.is_inner
        if kind not in _BARE:
            loops = [name for name in dict.fromkeys(self.loops) if name != "_"]
            found.names = [name for name in self.parameters if name not in loops] + loops
            found.loops = len(loops)
        self.sites.append(found)
        at_hand = ast.Tuple([ast.Name(name, ast.Load()) for name in found.names], ast.Load())
        return len(self.sites) - 1, at_hand

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.If):
            self.conditions[node.test] = refusing_value(node)
        elif isinstance(node, ast.While | ast.IfExp):
            self.conditions[node.test] = False if isinstance(node, ast.While) else None
        if isinstance(node, ast.stmt):
            with self.within(statement=self.original[node], test=None):
                return self.announced(node)
        if isinstance(node, ast.pattern | ast.JoinedStr):
            return node
        is_test = node in self.conditions or (not self.test and _is_test(node))
        return self.tested(node) if is_test else self.piece(node)

    def announced(self, node: ast.stmt) -> list[ast.stmt]:
        """Return a statement after its report. A `break` or `return` can be passed by."""
        is_jump = isinstance(node, ast.Return | ast.Break)
        kind: SiteKind = "statement" if not is_jump else "leave" if self.is_in_loop else "exit"
        report, new = _report("reach", *self.site(kind, node)), super().visit(node)
        if is_jump:
            instead = ast.Continue() if self.is_in_loop else ast.Pass()
            return [ast.copy_location(ast.If(report, [instead], [new]), node)]
        return [ast.copy_location(ast.Expr(report), node), new]

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for each in statements for new in self.visit(each)]

    def searches(self, node: ast.AST) -> bool:
        return bool(self.searching and called_names(self.original[node]) & self.searching)

    def tested(self, node: ast.expr) -> ast.expr:
        number, at_hand = self.site("test", node)
        site, is_condition = self.sites[number], node in self.conditions
        site.refuses, site.searches = self.conditions.get(node), self.searches(node)
        if site.searches:
            self.split(node, site.refuses)
        begun = None if site.searches or site.is_inner else _report("begin_test")
        with self.within(test=site, is_inner=not site.searches):
            report = _report("test", number, at_hand, self.piece(node), is_condition, to=begun)
        return ast.copy_location(report, node)

    def split(self, node: Any, refuses: bool | None) -> None:
        """A test that searches cannot be switched, so its other parts are tests of their own."""
        if is_negation(node):
            self.split(node.operand, refuses if refuses is None else not refuses)
        elif isinstance(node, ast.BoolOp):
            refuses = False if refuses is None and isinstance(node.op, ast.And) else refuses
            for part in node.values:
                if self.searches(part):
                    self.split(part, refuses)
                elif part is not node.values[-1] or _is_test(part):
                    self.conditions[part] = refuses

    def piece(self, node: Any) -> Any:
        if is_call_of(node, "all", "any") and node.args and hasattr(node.args[0], "elt"):
            self.conditions[node.args[0].elt] = None
        new: Any = super().visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (self.test and is_read and isinstance(node, Piece)):
            return new
        original = self.original[node]
        self.test.pieces[id(original)] = original
        return ast.copy_location(_report("note", id(original), new), node)

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        named = [a.arg for a in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        with self.within(parameters=named, loops=[], loop=None, is_in_loop=False):
            start = _report("enter", *self.site("enter", node), to=ast.Constant(_LISTENER))
            end = ast.Return(_report("returns", *self.site("return", None), None))
            body = self.block(node.body)
        node.body = [ast.Assign([ast.Name(_CALL, ast.Store())], start), *body, end]
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.decorator_list:
            cached = ast.Attribute(ast.Constant(_LISTENER), "cached", ast.Load())
            node.decorator_list.insert(0, cached)
        return self.function(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        named = [a.arg for a in node.args.args]
        with self.within(parameters=[], loops=named, test=None, is_inline=True):
            node.body = self.visit(node.body)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        value = node.value and self.visit(node.value)
        node.value = _report("returns", *self.site("return", node), value)
        return node

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        node.value = node.value and _report(
            "makes", *self.site("put", node), self.visit(node.value)
        )
        return node

    def items(self, loop: ast.For | ast.comprehension) -> ast.expr:
        """Return the items of a loop, which report its turns and end. What follows is in it."""
        items, (turn, _) = self.visit(loop.iter), self.site("turn", loop)
        self.loop, self.loops = self.sites[turn], self.loops + names_in(loop.target, ast.Store)
        return ast.copy_location(_report("loop", turn, self.site("end", loop)[0], items), loop.iter)

    def visit_For(self, node: ast.For) -> ast.AST:
        with self.within(loops=self.loops, loop=self.loop, is_in_loop=True):
            node.iter, node.body = self.items(node), self.block(node.body)
        node.orelse = self.block(node.orelse)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        node.test = self.visit(node.test)
        with self.within(loop=None, is_in_loop=True):
            node.body = self.block(node.body)
        node.orelse = self.block(node.orelse)
        return node

    def comprehension(self, node: Any) -> Any:
        with self.within(loops=self.loops, loop=self.loop, test=None, is_inline=True):
            for loop in node.generators:
                loop.iter = self.items(loop)
                self.conditions.update(dict.fromkeys(loop.ifs, False))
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
