"""The names that one top-level statement sets and reads, from its syntax tree alone."""

import ast
import re
from collections import defaultdict

from backtrail.running.scopes import FUNCTIONS, Scope, name_imported, scopes_in
from backtrail.running.statements import parse

COMPUTED = "?"  # in place of a module whose name is worked out as the code runs

_NOTABLE = {*FUNCTIONS, ast.Assign, ast.AugAssign, ast.Import, ast.ImportFrom, ast.Expr}
_NOTABLE |= {ast.Attribute, ast.Subscript, ast.Call, ast.Constant}
_FILLERS = {"add", "append", "appendleft", "extend", "insert", "setdefault", "update"}
_IMPORTERS = {"__import__", "import_module", "sys.modules", "sys.modules.get"}
_KIT_DATA = re.compile(r"backtrail[/\\]data|-(check|pruning)\.jsonl")

Dotted = tuple[str, ...]


class Mentions:
    """Type hints are left out, since marking never works them out, unless `hints` is given."""

    def __init__(self, tree: ast.AST, hints: bool = False) -> None:
        self._top = top = Scope()
        self.binds = top.bound
        self.imports: dict[str, Dotted] = {}  # what each imported name stands for
        self.stars: list[str] = []  # modules from which it imports everything
        self.fills: set[str] = set()  # globals that it adds to
        self.filled_later: set[str] = set()  # those that its functions add to, once called
        self.resets: set[str] = set()  # globals that its functions assign or empty
        self.reads: set[Dotted] = set()  # globals, with the attributes that follow them
        self.reads_later: set[Dotted] = set()  # those that its functions read
        self.modules: set[Dotted] = set()  # what it reaches by an import that is not top-level
        self.calls: defaultdict[str, set[str]] = defaultdict(set)  # what each function names
        self._imports = defaultdict[Scope, dict[str, Dotted]](dict, {top: self.imports})
        self._names: dict[ast.AST | None, str] = {}  # of functions
        self._tails: dict[ast.AST, Dotted] = {}  # the attributes that follow an expression
        self._docstrings: set[ast.AST] = set()
        self._uses: list[tuple[Dotted, Scope, str]] = []
        self._nodes = list(scopes_in(tree, top, hints).items())
        for node, scope in self._nodes:  # which grows
            if type(node) is ast.Name:
                how = "reset" if type(node.ctx) is ast.Store else "read"
                self._uses.append(((node.id, *self._tails.get(node, ())), scope, how))
            elif type(node) in _NOTABLE:
                self._visit(node, scope)
        for dotted, scope, how in dict.fromkeys(self._uses):
            self._resolve(dotted, scope, how)
        del self._nodes, self._uses  # far larger than what is kept

    @property
    def uses(self) -> set[str]:
        """Return the globals that it or its functions read."""
        return {dotted[0] for dotted in self.reads | self.reads_later}

    def _function(self, scope: Scope) -> str:
        """Return the name of the innermost function around the scope; "" at the top level."""
        while scope.outer and scope.node not in self._names:
            scope = scope.outer
        return self._names.get(scope.node, "")

    def _resolve(self, dotted: Dotted, scope: Scope, how: str) -> None:
        name, owner, function = dotted[0], scope.owner(dotted[0]), self._function(scope)
        if how == "read":
            if name in self._imports[owner]:
                self.modules.add(self._imports[owner][name] + dotted[1:])
            elif owner is self._top:
                (self.reads_later if function else self.reads).add(dotted)
            if function and self._function(owner) != function:
                self.calls[function].add(name)
        elif owner is self._top and how == "fill":
            (self.filled_later if function else self.fills).add(name)
        elif owner is self._top and function:
            self.resets.add(name)

    def _visit(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Constant(text):
                if type(text) is str and node not in self._docstrings and _KIT_DATA.search(text):
                    self.modules.add(("backtrail", "data"))
            case ast.Subscript(value, _, ast.Store()) | ast.Attribute(value, _, ast.Store()):
                self._note(value, scope, "fill")
            case ast.Attribute(value, name):
                self._tails[value] = (name, *self._tails.get(node, ()))
                if function := self._function(scope):
                    self.calls[function].add(f".{name}")
            case ast.Call(ast.Attribute(value, method)) if method in _FILLERS or method == "clear":
                self._note(value, scope, "reset" if method == "clear" else "fill")
            case ast.Call(called, [argument, *_]) | ast.Subscript(called, argument):
                for tree in self._by_name(called, argument):
                    self._nodes += scopes_in(tree, scope).items()
            case ast.Expr(ast.Constant() as text):
                self._docstrings.add(text)
            case ast.Assign([ast.Name(name)], ast.Lambda() as value):
                self._names[value] = name
            case ast.Assign([ast.Name(name)], ast.Name(other)) if name != other:
                self.calls[name].add(other)
            case ast.AugAssign(ast.Name(name)):
                self._uses.append(((name,), scope, "read"))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                name = self._names.get(node) or getattr(node, "name", f"<lambda {id(node)}>")
                # `found.extend(more)` is no call of a function named extend.
                self._names[node] = f".{name}" if scope.is_class else name
                if function := self._function(scope):
                    self.calls[function].add(self._names[node])
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                dotted = tuple(alias.name.split("."))[: None if alias.asname else 1]
            else:
                dotted = (*(node.module or "").split("."), alias.name)
            if alias.name == "*":
                self.stars.append(".".join(dotted[:-1]))
            else:
                name = name_imported(alias)
                self._imports[scope.owner(name)][name] = dotted

    def _note(self, target: ast.expr, scope: Scope, how: str) -> None:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            self._uses.append(((target.id,), scope, how))

    def _by_name(self, called: ast.expr, argument: ast.expr) -> list[ast.AST]:
        """Note a module that is named by a string, and return any code that a string spells."""
        parts, root = list[str](), called
        while isinstance(root, ast.Attribute):
            parts, root = [root.attr, *parts], root.value
        parts.insert(0, getattr(root, "id", ""))
        value = argument.value if isinstance(argument, ast.Constant) else None
        text = value if isinstance(value, str) else ""
        if _IMPORTERS & {parts[-1], ".".join(parts)} and getattr(argument, "id", "") != "__name__":
            self.modules.add(tuple(text.split(".")) if text else (COMPUTED,))
        elif parts[-1] == "files" and text.startswith("backtrail"):
            self.modules.add(("backtrail", "data"))
        match called:
            case ast.Name("eval" | "exec") | ast.Call(ast.Name("globals" | "vars"), []):
                trees = parse(text)
                return [] if isinstance(trees, SyntaxError) else list(trees)
        return []
