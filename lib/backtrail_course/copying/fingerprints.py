"""Reduce answers to what is left without names, comments, type hints and layout. Nothing is run."""

import ast
import keyword
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from backtrail.running.cells import Unreadable
from backtrail.running.statements import is_starter, parse, split
from backtrail_course.grading.digests import digest

Line = tuple[str, ...]
"""A statement's kind and its words, which are its names and constants. A free name is blank."""

MOST_TOKENS = 100_000  # in one answer with its helpers: some thousands of lines
_SCOPES = {ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda}
_SCOPES |= {ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp}
_IGNORED = {"annotation", "returns", "type_comment", "type_params", "ctx"}
_EVALUATED_OUTSIDE = {"decorator_list", "defaults", "kw_defaults"}
_DEFINITION = re.compile(r"^(?:def|class) +(\w+).*(?:\n(?=[\s#)]).*)*", re.M)


class Fingerprint(NamedTuple):
    digest: str
    lines: dict[ast.stmt, Line]  # by statement, so that a helper of two answers counts once


def words_in(answers: Iterable[Fingerprint], given: Counter[Line]) -> int:
    """Return how many names and constants the answers hold, beyond the lines that were given."""
    lines = {node: line for each in answers for node, line in each.lines.items()}
    return sum(len(line) - 1 for line in (Counter(lines.values()) - given).elements())


@dataclass(eq=False)
class _Scope:
    """A cell, function, class or comprehension."""

    outer: "_Scope | None" = None
    is_class: bool = False
    names: dict[str, list[ast.stmt]] = field(default_factory=dict)  # with what defines each
    declared: set[str] = field(default_factory=set)  # global or nonlocal


class _Name(NamedTuple):
    text: str
    scope: _Scope | None  # None for an attribute
    callee: str = ""  # for the keyword of an argument


class Codebase:
    """Cells of code, laid over those of another program. Exercises keep their names."""

    def __init__(
        self, cells: Iterable[str], exercises: Collection[str], over: "Codebase | None" = None
    ) -> None:
        self.exercises = exercises
        self.homes: dict[str, _Scope] = dict(over.homes) if over else {}  # the last to define it
        self.aliases: dict[str, str] = dict(over.aliases) if over else {}
        self.statements: list[tuple[ast.stmt, _Scope]] = []
        for source in cells:
            cell = _Scope()
            for names, tree in _statements(source):
                self.statements.append((tree, cell))
                self.note_aliases(tree)
                for name in [] if is_starter(tree) else names:
                    cell.names[name], self.homes[name] = [tree], cell

    def note_aliases(self, tree: ast.AST) -> None:
        if isinstance(tree, ast.Import | ast.ImportFrom):
            self.aliases |= {each.asname: each.name for each in tree.names if each.asname}

    def answer(self, name: str) -> Fingerprint:
        """Return the fingerprint of a function and of all that it uses, but for other exercises."""
        home = self.homes.get(name, _Scope())
        return _Fingerprinter(self).read(
            [(tree, home) for tree in home.names.get(name, [])], MOST_TOKENS
        )

    def whole(self, most: int = sys.maxsize) -> Fingerprint:
        """Return the fingerprint of every statement in these cells, in order."""
        return _Fingerprinter(self).read(self.statements, most)


def _statements(source: str) -> Iterator[tuple[list[str], ast.stmt]]:
    """Yield each top-level statement, with the names that it defines."""
    if isinstance(trees := parse(source), SyntaxError):
        trees = [each.tree for each in split(source) if isinstance(each.tree, ast.stmt)]
        parsed = {getattr(tree, "name", "") for tree in trees}
        for found in _DEFINITION.finditer(source):
            if found[1] not in parsed:
                yield [found[1]], _as_text(found[0])
    for tree in trees:
        match tree:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield [tree.name], tree
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                targets = tree.targets if isinstance(tree, ast.Assign) else [tree.target]
                parts = (part for each in targets for part in getattr(each, "elts", [each]))
                yield [part.id for part in parts if isinstance(part, ast.Name)], tree
            case ast.Expr(ast.Call(ast.Name("print"))):
                pass
            case _:
                yield [], tree


def _as_text(source: str) -> ast.stmt:
    """Return a stand-in for code that cannot be parsed: its tokens, with the names numbered."""
    numbers: dict[str, int] = {}
    tokens = [
        numbers.setdefault(each, len(numbers))
        if each.isidentifier() and not keyword.iskeyword(each)
        else each
        for each in re.findall(r"\w+|\S", re.sub(r'#.*|"""(?s:.*?)"""', "", source))
    ]
    return ast.Return(ast.Constant(repr(tokens)))


class _Fingerprinter:
    """Takes helpers in the order of their first use, and numbers names in the same way."""

    def __init__(self, program: Codebase) -> None:
        self.program = program
        self.attributes: set[str] = set()  # those that the code itself sets

    def read(self, roots: Sequence[tuple[ast.stmt, _Scope]], most: int) -> Fingerprint:
        waiting, seen = list(roots), {tree for tree, _ in roots}
        tokens: list[str | _Name | ast.stmt] = []
        for tree, scope in waiting:  # which grows
            found = list(islice(self._tokens(tree, scope), most))  # whole, to know its variables
            if len(tokens) + len(found) >= most:
                raise Unreadable("an answer is too long to compare")
            for token in found:
                if type(token) is _Name and token.scope:
                    token = self._resolved(token)
                if type(token) is _Name and (home := token.scope):
                    fresh = [each for each in home.names.get(token.text, []) if each not in seen]
                    waiting += [(each, home) for each in fresh]
                    seen.update(fresh)
                tokens.append(token)
        return self._numbered(tokens)

    def _numbered(self, tokens: list[str | _Name | ast.stmt]) -> Fingerprint:
        numbers: dict[_Name, str] = {}
        lines: dict[ast.stmt, list[str]] = {}
        text, line = [], [""]
        for token in tokens:
            if isinstance(token, str):
                if token[0] == "=":
                    line.append(token)
            elif isinstance(token, ast.stmt):
                line = lines[token] = [type(token).__name__.removeprefix("Ann")]
                token = line[0]
            elif token.scope or (token.text in self.attributes and token.text[:2] != "__"):
                token = numbers.setdefault(token, f"#{len(numbers)}")
                line.append("")
            else:
                line.append(token := f".{token.text}")
            text.append(token)
        kept = {node: tuple(words) for node, words in lines.items()}
        return Fingerprint(digest("\n".join(text).encode()), kept)

    def _resolved(self, name: _Name) -> str | _Name:
        """Return the name with the scope that it belongs to, or as a word if it is not free."""
        text, scope = name.callee or name.text, name.scope
        while scope and (text not in scope.names or text in scope.declared):
            scope = scope.outer
        scope = scope or self.program.homes.get(text)
        if name.callee:  # a parameter is known by its place, since it may have been renamed
            match scope and scope.names.get(text):
                case [ast.FunctionDef(args=args)]:
                    parameters = [each.arg for each in args.args + args.kwonlyargs]
                    if name.text in parameters:
                        return f"=parameter {parameters.index(name.text)}"
            return f"={name.text}"
        if not scope or (not scope.outer and text in self.program.exercises):
            return f"={self.program.aliases.get(text, text)}"
        return _Name(text, scope)

    def _tokens(self, tree: ast.stmt, scope: _Scope) -> Iterator[str | _Name | ast.stmt]:
        """Yield the tree in prefix order, without recursion. A word begins with "="."""
        stack: list[tuple[object, _Scope]] = [(tree, scope)]
        while stack:
            node, scope = stack.pop()
            if isinstance(node, ast.Name):
                is_set = type(node.ctx) is ast.Store
                yield self._bound(node.id, scope) if is_set else _Name(node.id, scope)
            elif isinstance(node, str | _Name):
                yield node
            elif isinstance(node, ast.Constant):  # repr refuses a very long integer
                yield f"={node.value:#x}" if type(node.value) is int else f"={node.value!r}"
            elif isinstance(node, list):
                stack.append(("end", scope))
                stack += [(each, scope) for each in reversed(node) if self._stays(each, scope)]
            elif isinstance(node, ast.AST):
                yield node if isinstance(node, ast.stmt) else type(node).__name__
                stack += reversed(self._parts(node, scope))
            else:
                yield repr(node)

    def _stays(self, node: object, scope: _Scope) -> bool:
        """No for a docstring, a bare hint or an import; nor for a helper, until it is used."""
        if not isinstance(node, ast.stmt):
            return True
        match node:
            case ast.FunctionDef() if not scope.is_class:
                scope.names.setdefault(node.name, []).append(node)
            case ast.Import() | ast.ImportFrom():
                self.program.note_aliases(node)
            case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case _:
                return True
        return False

    def _parts(self, node: ast.AST, scope: _Scope) -> list[tuple[object, _Scope]]:
        match node:
            case ast.Call(ast.Name(callee), args, keywords) if keywords:
                named = [[_Name(k.arg or "**", scope, callee), k.value] for k in keywords]
                return [([node.func, args, named], scope)]
            case ast.Attribute(value, name, use):
                if type(use) is ast.Store:
                    self.attributes.add(name)
                return [(value, scope), (_Name(name, None), scope)]
            case ast.keyword(name, value):
                return [(f"={name}", scope), (value, scope)]
            case ast.AnnAssign(target, _, value):
                return [([target], scope), (value, scope)]
            case ast.Global(names) | ast.Nonlocal(names):
                scope.declared.update(names)
                for name in names if isinstance(node, ast.Global) else []:
                    self.program.homes.setdefault(name, _Scope())
                return [([_Name(name, scope) for name in names], scope)]
        inner = _Scope(scope, type(node) is ast.ClassDef) if type(node) in _SCOPES else scope
        parts: list[tuple[object, _Scope]] = []
        for label in node._fields:
            if label not in _IGNORED:
                part = getattr(node, label)
                if type(part) is str:
                    part = self._bound(part, scope)
                is_outside = label in _EVALUATED_OUTSIDE
                parts.append((part, (inner.outer or inner) if is_outside else inner))
        return parts

    def _bound(self, name: str, scope: _Scope) -> _Name:
        if scope.is_class:
            self.attributes.add(name)
            return _Name(name, None)
        scope.names.setdefault(name, [])
        return _Name(name, scope)
