"""Which variable a name in a syntax tree means, by Python's own rules."""

import ast
from dataclasses import dataclass, field

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_NAMED = ast.ExceptHandler, ast.MatchAs, ast.MatchStar
_SPECIAL = {*FUNCTIONS, *_COMPREHENSIONS, *_NAMED, ast.ClassDef, ast.NamedExpr, ast.MatchMapping}
_SPECIAL |= {ast.Global, ast.Nonlocal, ast.alias}
_SIGNS = {"ctx", "op", "ops"}
_HINTS = {"annotation", "returns"}


@dataclass(eq=False)
class Scope:
    """The top level, or the inside of a function, class or comprehension."""

    node: ast.AST | None = None
    outer: "Scope | None" = None
    bound: set[str] = field(default_factory=set)
    declared_global: set[str] = field(default_factory=set)
    declared_nonlocal: set[str] = field(default_factory=set)

    @property
    def is_class(self) -> bool:
        return type(self.node) is ast.ClassDef

    def owner(self, name: str) -> "Scope":
        """Return the scope whose variable the name means here. A built-in's is the top level."""
        scope, is_global = self, False
        while scope.outer:
            if scope is self or not scope.is_class:
                is_global = is_global or name in scope.declared_global
                if name in scope.bound and not is_global and name not in scope.declared_nonlocal:
                    break
            scope = scope.outer
        return scope


def scopes_in(tree: ast.AST, scope: Scope, hints: bool = False) -> dict[ast.AST, Scope]:
    """Return the scope of each node, parents first, and note in each scope what it binds.

    Type hints are left out, unless `hints` asks for them.
    """
    found, skipped = {}, _SIGNS if hints else _SIGNS | _HINTS
    waiting = [(tree, scope)]
    while waiting:  # no recursion, since code may be nested to any depth
        node, scope = waiting.pop()
        found[node] = scope
        if type(node) is ast.Name:
            if type(node.ctx) is ast.Store:
                scope.bound.add(node.id)
        elif type(node) in _SPECIAL:
            waiting += _entered(node, scope, skipped)
        elif type(node) is ast.arg:
            scope.bound.add(node.arg)
        elif type(node) is not ast.Constant:
            waiting += [(child, scope) for child in _children(node, skipped)]
    return found


def name_imported(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _entered(node: ast.AST, scope: Scope, skipped: set[str]) -> list[tuple[ast.AST, Scope]]:
    """Return the node's children with their scopes, and note what the node binds or declares."""
    children, inner = _children(node, skipped), Scope(node, scope)
    inside: list[ast.AST] = []
    if name := name_imported(node) if isinstance(node, ast.alias) else getattr(node, "name", ""):
        scope.bound.add(name)
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            parts = _children(node.args, skipped)
            parameters = [each for each in parts if isinstance(each, ast.arg)]
            hints = [hint for each in parameters for hint in _children(each, skipped)]
            children = [each for each in children if each is not node.args] + parts + hints
            inside = [*parameters, *(node.body if isinstance(node.body, list) else [node.body])]
        case ast.ClassDef():
            inside = list(node.body)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            first = node.generators[0]
            inside = [*(each for each in children if each is not first), first.target, *first.ifs]
            children = [first.iter, *inside]
        case ast.NamedExpr(target, value):
            home = scope
            while isinstance(home.node, _COMPREHENSIONS) and home.outer:
                home = home.outer
            return [(target, home), (value, scope)]
        case ast.MatchMapping(rest=str(rest)):
            scope.bound.add(rest)
        case ast.Global(names):
            scope.declared_global.update(names)
        case ast.Nonlocal(names):
            scope.declared_nonlocal.update(names)
    return list((dict.fromkeys(children, scope) | dict.fromkeys(inside, inner)).items())


def _children(node: ast.AST, skipped: set[str]) -> list[ast.AST]:
    children: list[object] = []
    for name in node._fields:
        if name not in skipped:
            value = getattr(node, name, None)
            children += value if type(value) is list else [value]
    return [child for child in children if isinstance(child, ast.AST)]
