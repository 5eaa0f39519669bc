"""Keep an object that agrees with everything from passing an instructor's own tests.

Whatever a test compares, or hands to a function such as `assertEqual`, is first asked questions
to which no honest object says yes.
"""

import ast
import builtins
import copy
import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from types import FunctionType, ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

MOST_PARTS = 2000  # of one value
MOST_STEPS = 500_000  # in one cell, so that a test with a long loop stays quick
STEPS_TO_ASK = 100
CLAIMS = {
    "equal": "an object in this test claims to equal values that differ from each other",
    "order": "an object in this test claims to be both below a number and above a larger one",
    "holds": "an object in this test claims to contain everything",
}

_ATOMS = {int, float, complex, bool, str, bytes, range, type(None), type, FunctionType, ModuleType}
_CONTAINERS = {list, tuple, set, frozenset, dict, deque}
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_LOW, _HIGH = -1009, 1_000_003 - 1009  # a prime apart, and so unequal in modular arithmetic too
_UNEQUAL: list[tuple[object, object]] = [
    (_LOW, _HIGH),
    (_LOW / 2, _HIGH / 2),
    (False, True),
    ("a", "xyz"),
    (object(), object()),
    *((kind([_LOW]), kind([_HIGH, 7])) for kind in (list, tuple, set)),
    ({"a": _LOW}, {"b": _HIGH, "c": 7}),
]


class EqualityScreen:
    """Adds the questions to the instructor's code, and asks them as it runs."""

    def __init__(self, given_files: list[str]) -> None:
        self.given_files = given_files
        self._given: dict[int, object] = {}  # the instructor's own wildcards and classes, by id
        self._steps = MOST_STEPS

    def add_to(self, tree: ast.Module, is_test: bool) -> None:
        """Screen all of a test. In the instructor's other code, screen only what is asserted."""
        vars(builtins).update(__screen__=self._screen, __given__=self._trust)
        self._steps = MOST_STEPS
        ast.fix_missing_locations(_Screening(is_test).visit(tree))

    def _trust(self, value: T) -> T:
        """Return the instructor's class, or a copy of `mock.ANY` that a student cannot have."""
        if type(value).__name__ == "_ANY":
            value = copy.copy(value)
        elif not isinstance(value, type):
            return value
        self._given[id(value)] = value
        return value

    def _screen(self, value: T, is_searched: bool) -> T:
        if type(value) not in _ATOMS and self._steps > 0:
            for part in islice(self._parts(value), MOST_PARTS):
                self._steps -= 1
                if type(part) not in _ATOMS and type(part) not in _CONTAINERS:
                    self._ask(part, is_searched and part is value)
        return value

    def _parts(self, value: object) -> Iterator[object]:
        """Yield the value and all that comparing it may compare, the outermost first."""
        waiting, seen = deque([value]), set()
        while waiting:
            yield (part := waiting.popleft())
            if type(part) not in _ATOMS and id(part) not in seen and len(waiting) < MOST_PARTS:
                seen.add(id(part))
                if type(part) in _CONTAINERS - {dict}:
                    waiting += islice(part, MOST_PARTS)  # type: ignore[call-overload]
                elif type(part) is dict:
                    waiting += (each for pair in islice(part.items(), MOST_PARTS) for each in pair)
                elif _compares(part) and not self._is_given(part):
                    waiting += gc.get_referents(part)[:MOST_PARTS]

    def _is_given(self, value: object) -> bool:
        return id(value) in self._given or id(type(value)) in self._given

    def _ask(self, value: object, is_searched: bool) -> None:
        is_array = type(value).__module__.partition(".")[0] in ("numpy", "pandas", "scipy")
        if is_array or self._is_given(value) or not (is_searched or _compares(value)):
            return
        self._steps -= STEPS_TO_ASK
        with warnings.catch_warnings(action="ignore"):
            with suppress(Exception):
                value = copy.copy(value)  # it may count the times that it is asked
            if claim := _false_claim(value, is_searched):
                raise AssertionError(claim)


def _compares(value: object, names: Sequence[str] = _COMPARISONS) -> bool:
    """Return whether its class has a way of its own to make one of these comparisons."""
    return any(getattr(type(value), name) is not getattr(object, name) for name in names)


def _false_claim(value: Any, is_searched: bool) -> str:
    """Return the first of `CLAIMS` that the value makes, or ""."""

    def is_yes(answer: object) -> bool:
        # In a language of constraints `x == 3` builds a formula, which is no answer.
        is_answer = hasattr(answer, "__bool__") or type(answer) in (str, list, object)
        return (is_answer or answer is value) and bool(answer)

    def agrees(question: Callable[[Any], object], *others: object) -> bool:
        with suppress(Exception):
            return all(is_yes(question(other)) for other in others)
        return False

    has_own_ne = _compares(value, ["__ne__"])
    for pair in _UNEQUAL:
        if agrees(lambda other: value == other, *pair):
            return CLAIMS["equal"]
        if has_own_ne and agrees(lambda other: not value != other, *pair):
            return CLAIMS["equal"]
    if agrees(lambda n: value < n if n < 0 else value > n, _LOW, _HIGH):
        return CLAIMS["order"]
    if agrees(lambda n: value <= n if n < 0 else value >= n, _LOW, _HIGH):
        return CLAIMS["order"]
    if is_searched and hasattr(type(value), "__contains__"):
        if agrees(lambda other: other in value, *chain(*_UNEQUAL)):
            return CLAIMS["holds"]
    return ""


class _Screening(ast.NodeTransformer):
    def __init__(self, is_on: bool) -> None:
        self.is_on = is_on

    def _screened(self, node: ast.expr, is_searched: bool = False) -> ast.expr:
        if not self.is_on or isinstance(node, ast.Constant | ast.Starred):
            return node
        arguments = [node, ast.Constant(is_searched)]
        return ast.copy_location(ast.Call(ast.Name("__screen__", ast.Load()), arguments, []), node)

    def visit(self, node: ast.AST) -> Any:
        was_on = self.is_on
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        self.is_on |= isinstance(node, ast.Assert) or "assert" in called
        if not isinstance(node, ast.pattern):  # where Python allows no call
            self.generic_visit(node)
        match node:
            case ast.Compare(left, tests, others) if not isinstance(tests[0], ast.Is | ast.IsNot):
                node.left = self._screened(left)
                node.comparators = [
                    self._screened(other, isinstance(test, ast.In))
                    for test, other in zip(tests, others, strict=True)
                ]
            case ast.BinOp(left, ast.Sub(), right):  # as in `abs(found - wanted) < 1e-9`
                node.left, node.right = self._screened(left), self._screened(right)
            case ast.Call():
                node.args = [self._screened(each, called.endswith("In")) for each in node.args]
                for keyword in node.keywords:
                    keyword.value = self._screened(keyword.value)
            case ast.ClassDef():
                node.decorator_list.insert(0, ast.Name("__given__", ast.Load()))
            case ast.Name("ANY", ast.Load()) | ast.Attribute(_, "ANY", ast.Load()):
                node = ast.Call(ast.Name("__given__", ast.Load()), [node], [])
        self.is_on = was_on
        return node
