"""Derive from a recursive solver the version that never steps back.

Each call follows its first choice that leads to further choices, and tries no other. A choice
that ends at once, as one does that is refused on entry, is a mere look and does not count.
"""

import ast
from collections.abc import Container, Iterator, Sequence
from typing import Any

_ONE_WAY = """
class _OneWay:
    deepest = {}  # of the calls of each search, the last that came to a choice

    def __init__(self, search):
        self.search, self.has_begun, self.result = search, False, None

    def is_open(self):
        if not self.has_begun:
            self.has_begun, self.deepest[self.search] = True, self
        return self.deepest[self.search] is self

    def choices(self, every):
        for each in every if self.is_open() else ():
            yield each
            if not self.is_open():
                return

    def taken(self, result):
        self.result = result
        return result

    def not_taken(self):
        if isinstance(self.result, (int, float, str, list, set, frozenset, dict)):
            return type(self.result)()
        return self.result
"""
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def never_stepping_back(source: str, given: Container[str] = ()) -> str | None:
    """Return the code with its search made greedy, or None if it has no recursion that branches.

    The functions and classes that are `given` stay as they are.
    """
    tree = ast.parse(source)
    own = (each for each in tree.body if getattr(each, "name", "") not in given)
    functions = [f for each in own for f in ast.walk(each) if isinstance(f, ast.FunctionDef)]
    callers = {f: _leading_to(f, functions) for f in functions}
    searches = {f: names for f in functions if (names := callers[f] & _calls_in(f.body))}
    if all(_most_calls(f.body, names) < 2 for f, names in searches.items()):
        return None
    for function, names in searches.items():
        start = 0 if ast.get_docstring(function) is None else 1
        rest = [_FirstChoiceOnly(names).visit(each) for each in function.body[start:]]
        search = " ".join(sorted(callers[function]))  # the same for those that call each other
        function.body[start:] = [ast.parse(f"_way = _OneWay({search!r})").body[0], *rest]
    return f"{ast.unparse(tree)}\n\n{_ONE_WAY}"


def _name_called(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def _within(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the node and its parts, but not those of a function that it defines."""
    if not isinstance(node, ast.FunctionDef):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _within(child)


def _calls_in(nodes: Sequence[ast.AST]) -> set[str]:
    return {_name_called(part) for node in nodes for part in _within(node)} - {""}


def _leading_to(function: ast.FunctionDef, functions: list[ast.FunctionDef]) -> set[str]:
    """Return its name, and those of the functions from which a chain of calls reaches it."""
    names = {function.name}
    while callers := {f.name for f in functions if _calls_in(f.body) & names} - names:
        names |= callers
    return names


def _most_calls(body: list[ast.stmt], names: set[str], after: int = 0, on_break: int = 0) -> int:
    """Return the most calls on one path through the statements, with two turns of each loop."""
    for statement in reversed(body):
        match statement:
            case ast.Return() | ast.Raise():
                after = _count(statement, names)
            case ast.Break():
                after = on_break
            case ast.If(test, then, orelse):
                ways = (_most_calls(way, names, after, on_break) for way in (then, orelse))
                after = _count(test, names) + max(ways)
            case ast.For(_, head, turn) | ast.While(head, turn):
                last = max(after, _most_calls(turn, names, after, after))
                after = _count(head, names) + max(last, _most_calls(turn, names, last, after))
            case _:
                after += _count(statement, names)
    return after


def _count(node: ast.AST, names: set[str]) -> int:
    if isinstance(node, ast.IfExp):
        return _count(node.test, names) + max(_count(node.body, names), _count(node.orelse, names))
    children = [] if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    calls = (_name_called(node) in names) + sum(_count(child, names) for child in children)
    if isinstance(node, _COMPREHENSIONS):
        return 2 * calls - _count(node.generators[0].iter, names)
    return calls


class _FirstChoiceOnly(ast.NodeTransformer):
    """Puts one function's recursive calls, and the loops around them, under its `_way`."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit(self, node: ast.AST) -> Any:
        if not self._recurses(node):
            return node
        if isinstance(node, ast.For) and self._recurses(*node.body):
            node.iter = _ask("choices", node.iter)
        elif isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.And(), [node.test, _ask("is_open")])
        elif isinstance(node, _COMPREHENSIONS):
            made = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            for index, loop in enumerate(node.generators):
                if self._recurses(*made, *loop.ifs, *node.generators[index + 1 :]):
                    loop.iter = _ask("choices", loop.iter)
        self.generic_visit(node)
        if isinstance(node, ast.Call) and _name_called(node) in self.names:
            return ast.IfExp(_ask("is_open"), _ask("taken", node), _ask("not_taken"))
        return node

    def _recurses(self, *nodes: ast.AST) -> bool:
        return bool(_calls_in(nodes) & self.names)


def _ask(method: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name("_way"), method), list(args), [])
