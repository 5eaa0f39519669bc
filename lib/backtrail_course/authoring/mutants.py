"""Make small faults in a reference solver, to see whether an exercise's cases catch them."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from backtrail.core.contracts import Case
from backtrail.diagnosis.edits.syntax import Slot, changed, slots_in
from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

_COMPARISONS: dict[type[ast.cmpop], list[type[ast.cmpop]]] = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
_OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}
_COPIERS = {"list", "dict", "set", "sorted", "reversed", "abs"}
_MOST_SECONDS = 1.0


class Mutant(NamedTuple):
    change: str  # "the line before => the line after"
    source: str
    line: int
    rank: int = 0  # the lower, the likelier that a student would write it and be wrong


def mutants(source: str) -> Iterator[Mutant]:
    """Every one-place change to the code. Annotations, docstrings and messages are left alone."""
    tree = ast.parse(source)
    original = ast.unparse(tree).split("\n")
    seen = {"\n".join(original)}
    for slot in filterfalse(_is_left_alone, slots_in(tree)):
        for replacement in _replacements(slot.node):
            with changed([(slot.holder, slot.key, replacement)], slot.node.lineno):
                text = ast.unparse(tree)
            if text not in seen:
                seen.add(text)
                lines = zip(original, text.split("\n"), strict=False)
                old, new = next((a.strip(), b.strip()) for a, b in lines if a != b)
                yield Mutant(f"{old} => {new}", text, slot.node.lineno, _rank(slot, replacement))


def _rank(slot: Slot, replacement: ast.AST) -> int:
    match slot.node, replacement:
        case (ast.Return(), _) | (_, ast.Continue()):  # mostly the same result, by a longer way
            return 3
        case (_, ast.Pass() | ast.If(ast.Constant(False))) | (ast.Call(), _):
            return 0  # a forgotten undo, test or copy
        case (ast.Compare() | ast.BoolOp() | ast.BinOp() | ast.AugAssign(), _):
            return 1
    return 2


def _is_left_alone(slot: Slot) -> bool:
    """Return whether it is part of a docstring, of the parameters or of a type's alias."""
    statement = slot.node if isinstance(slot.node, ast.stmt) else slot.around(ast.stmt)[0]
    if isinstance(statement, ast.Assign) and not slot.around(ast.FunctionDef):
        if not ast.unparse(statement).partition(" =")[0].isupper():
            return True
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or bool(slot.around(ast.arguments))


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(left, operators, rights):
            for index, operator in enumerate(operators):
                for other in _COMPARISONS[type(operator)]:
                    swapped = [*operators[:index], other(), *operators[index + 1 :]]
                    yield ast.Compare(left, swapped, rights)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            yield ast.BinOp(left, _OPERATORS[type(operator)](), right)
        case ast.AugAssign(target, operator, value) if type(operator) in _OPERATORS:
            yield ast.AugAssign(target, _OPERATORS[type(operator)](), value)
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(ast.Or() if isinstance(operator, ast.And) else ast.And(), values)
            for index in range(len(values)):
                yield ast.BoolOp(operator, values[:index] + values[index + 1 :])
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(value)):
            yield ast.Constant(f"X{value}")
        case ast.Name(name) if name in _OPPOSITES:
            yield ast.Name(_OPPOSITES[name], ast.Load())
        case ast.Call(ast.Name(name), [argument]) if name in _COPIERS:
            yield argument
        case ast.Call(ast.Attribute(value, "copy")) | ast.Subscript(value, ast.Slice()):
            yield value
        case ast.If(_, body, orelse):
            yield from (ast.If(ast.Constant(fixed), body, orelse) for fixed in (True, False))
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
    match node:
        case ast.Expr() | ast.AugAssign() | ast.Delete() | ast.Return() | ast.Raise():
            yield ast.Pass()
        case ast.Assign([ast.Subscript() | ast.Attribute()]):
            yield ast.Pass()


def survives(
    exercise: Exercise, mutant: Mutant, cases: Sequence[Case], seconds: float = _MOST_SECONDS
) -> bool:
    try:
        fn = run_limited(lambda: load(exercise, mutant.source), _MOST_SECONDS)
    except (Exception, TimeUp):
        return False
    task = replace(task_of(exercise), seconds=min(exercise.seconds, seconds))
    start = 0
    while batch := cases[start : 2 * start + 4]:  # most mutants fall at once
        if try_cases(fn, task, "check", batch).fault:
            return False
        start += len(batch)
    return True
