"""Reduce answers to what is left without names, comments, type hints and layout. Nothing is run."""

import ast
import keyword
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from backtrail.running.cells import Unreadable
from backtrail.running.scopes import Scope, name_imported, scopes_in
from backtrail.running.statements import is_starter, parse, split
from backtrail_course.grading.digests import digest
from backtrail_course.grading.newer.syntax import runnable

Line = tuple[str, ...]
"""A statement's kind and its words, which are its names and constants. A free name is blank."""

MOST_TOKENS = 100_000  # in one answer with its helpers: some thousands of lines
_IGNORED = {"annotation", "returns", "type_comment", "type_params", "ctx"}
_DEFINITION = re.compile(r"^(?:def|class) +(\w+).*(?:\n(?=[\s#)]).*)*", re.M)


class Fingerprint(NamedTuple):
    digest: str
    lines: dict[ast.stmt, Line]  # by statement, so that a helper of two answers counts once


def words_in(answers: Iterable[Fingerprint], given: Counter[Line]) -> int:
    """Return how many names and constants the answers hold, beyond the lines that were given."""
    lines = {node: line for each in answers for node, line in each.lines.items()}
    return sum(len(line) - 1 for line in (Counter(lines.values()) - given).elements())


class _Name(NamedTuple):
    text: str
    scope: Scope | None  # None for an attribute
    callee: str = ""  # for the keyword of an argument


class Codebase:
    """Cells of code, laid over those of another program. Exercises keep their names."""

    def __init__(
        self, cells: Iterable[str], exercises: Collection[str], over: "Codebase | None" = None
    ) -> None:
        self.exercises = exercises
        self.homes: dict[str, Scope] = dict(over.homes) if over else {}  # the last to define it
        self.definitions: dict[_Name, list[ast.stmt]] = dict(over.definitions) if over else {}
        self.aliases: dict[str, str] = dict(over.aliases) if over else {}
        self.statements: list[tuple[ast.stmt, Scope]] = []
        for source in cells:
            cell = Scope()
            for names, tree in _statements(source):
                self.statements.append((tree, cell))
                self.note_aliases(tree)
                for name in [] if is_starter(tree) else names:
                    self.definitions[_Name(name, cell)], self.homes[name] = [tree], cell
                    cell.bound.add(name)

    def note_aliases(self, tree: ast.AST) -> None:
        if isinstance(tree, ast.Import | ast.ImportFrom):
            self.aliases |= {each.asname: each.name for each in tree.names if each.asname}

    def answer(self, name: str) -> Fingerprint:
        """Return the fingerprint of a function and of all that it uses, but for other exercises."""
        home = self.homes.get(name, Scope())
        roots = [(tree, home) for tree in self.definitions.get(_Name(name, home), [])]
        return _Fingerprinter(self).read(roots, MOST_TOKENS)

    def whole(self, most: int = sys.maxsize) -> Fingerprint:
        """Return the fingerprint of every statement in these cells, in order."""
        return _Fingerprinter(self).read(self.statements, most)


def _statements(source: str) -> Iterator[tuple[list[str], ast.stmt]]:
    """Yield each top-level statement, with the names that it defines."""
    source = runnable(source)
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
        self.scopes: dict[ast.AST, Scope] = {}
        self.definitions = dict(program.definitions)  # with the nested helpers that are met
        self.imported: set[_Name] = set()

    def read(self, roots: Sequence[tuple[ast.stmt, Scope]], most: int) -> Fingerprint:
        waiting, seen = list(roots), {tree for tree, _ in roots}
        tokens: list[str | _Name | ast.stmt] = []
        for tree, scope in waiting:  # which grows
            if tree not in self.scopes:
                self.scopes |= scopes_in(tree, scope)
            found = list(islice(self._tokens(tree), most))  # whole, to know its helpers
            if len(tokens) + len(found) >= most:
                raise Unreadable("an answer is too long to compare")
            for token in found:
                if type(token) is _Name and token.scope:
                    token = self._resolved(token)
                if type(token) is _Name and (home := token.scope):
                    fresh = [each for each in self.definitions.get(token, []) if each not in seen]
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
        text = name.callee or name.text
        scope = name.scope and name.scope.owner(text)
        if scope and text not in scope.bound:  # a global that is not of this cell
            scope = self.program.homes.get(text)
        if name.callee:  # a parameter is known by its place, since it may have been renamed
            match self.definitions.get(_Name(text, scope)):
                case [ast.FunctionDef(args=args)]:
                    parameters = [each.arg for each in args.args + args.kwonlyargs]
                    if name.text in parameters:
                        return f"=parameter {parameters.index(name.text)}"
            return f"={name.text}"
        if scope and scope.is_class:
            self.attributes.add(text)
            return _Name(text, None)
        is_exercise = scope and not scope.outer and text in self.program.exercises
        if not scope or is_exercise or _Name(text, scope) in self.imported:
            return f"={self.program.aliases.get(text, text)}"
        return _Name(text, scope)

    def _tokens(self, tree: ast.stmt) -> Iterator[str | _Name | ast.stmt]:
        """Yield the tree in prefix order, without recursion. A word begins with "="."""
        stack: list[object] = [tree]
        while stack:
            if isinstance(node := stack.pop(), ast.Name):
                yield _Name(node.id, self.scopes[node])
            elif isinstance(node, str | _Name):
                yield node
            elif isinstance(node, ast.Constant):  # repr refuses a very long integer
                yield f"={node.value:#x}" if type(node.value) is int else f"={node.value!r}"
            elif isinstance(node, list):
                stack += ["end", *filter(self._stays, reversed(node))]
            elif isinstance(node, ast.AST):
                yield node if isinstance(node, ast.stmt) else type(node).__name__
                stack += reversed(self._parts(node))
            else:
                yield repr(node)

    def _stays(self, node: object) -> bool:
        """No for a docstring, a bare hint or an import; nor for a helper, until it is used."""
        if not isinstance(node, ast.stmt):
            return True
        scope = self.scopes[node]
        match node:
            case ast.FunctionDef(name) if not scope.is_class:
                key = _Name(name, scope)
                self.definitions[key] = [*self.definitions.get(key, []), node]
            case ast.Import() | ast.ImportFrom():
                self.program.note_aliases(node)
                self.imported.update(_Name(name_imported(each), scope) for each in node.names)
            case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case _:
                return True
        return False

    def _parts(self, node: ast.AST) -> list[object]:
        match node:
            case ast.Call(ast.Name(callee), args, keywords) if keywords:
                named = [[_Name(k.arg or "**", self.scopes[k], callee), k.value] for k in keywords]
                return [[node.func, args, named]]
            case ast.Attribute(value, name, use):
                if type(use) is ast.Store:
                    self.attributes.add(name)
                return [value, _Name(name, None)]
            case ast.keyword(name, value):
                return [f"={name}", value]
            case ast.AnnAssign(target, _, value):
                return [[target], value]
            case ast.Global(names) | ast.Nonlocal(names):
                for name in names if isinstance(node, ast.Global) else []:
                    self.program.homes.setdefault(name, Scope())
                return [[_Name(name, self.scopes[node]) for name in names]]
        parts = (getattr(node, label) for label in node._fields if label not in _IGNORED)
        return [_Name(part, self.scopes[node]) if type(part) is str else part for part in parts]
