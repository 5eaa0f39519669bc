"""The clauses from which the row is made. Each says what a checkpoint holds, and no more."""

import ast
from collections.abc import Iterator
from typing import Any

from backtrail.core.values import show
from backtrail.diagnosis.following.partial_answers import Stage, Way
from backtrail.diagnosis.following.stations import name_called
from backtrail.diagnosis.following.switchboard import Checkpoint, Tested
from backtrail.tracing.value_copies import Uncopied
from backtrail.tracing.variables import Variables

LONGEST_VALUE = 70
LONGEST_CODE = 90
MOST_VALUES = 4
_UNKNOWN = Uncopied("")


def short(value: Any) -> str:
    """Return a value as Python writes it, or "" if it is long or holds an object."""
    text = show(value, LONGEST_VALUE + 1)
    return "" if len(text) > LONGEST_VALUE or _holds_object(value) else text


def _holds_object(value: Any) -> bool:
    items = value.items() if isinstance(value, dict) else value
    is_collection = isinstance(value, list | tuple | set | frozenset | dict)
    return any(map(_holds_object, items)) if is_collection else isinstance(value, Uncopied)


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def code(text: str) -> str:
    text = text.replace("`", "'")
    return f"`{text if len(text) <= LONGEST_CODE else text[:LONGEST_CODE] + '…'}`"


def the_answer(answer: Any) -> str:
    return f"the answer {short(answer)}" if short(answer) else "a right answer"


def state(way: Way, stage: Stage) -> str:
    """Return the start of a sentence, such as "With `path = [3]`"."""
    text = short(stage.value)
    return f"With {code(f'{way.name} = {text}')}" if text else in_call(stage.checkpoint)


def choices(way: Way, earlier: Stage, later: Stage) -> str:
    """Return what was chosen in between: "2", or "`grid[0][1] = 2`"."""
    new = [
        (at, item) for (at, alike), item in later.made.items() if (at, alike) not in earlier.made
    ]
    is_placed = way.is_preset or way.layout == "cells" or isinstance(later.value, dict)
    texts = []
    for at, item in new[:3]:
        keys: Any = at if way.layout == "cells" else [at]
        spot = way.name + "".join(f"[{show(key, 30)}]" for key in keys)
        texts.append(code(f"{spot} = {show(item, 40)}") if is_placed else show(item, 40))
    return listed(texts + ["more"] * (len(new) > 3))


def binding(loop: Checkpoint, item: Any) -> str:
    """Return "`c = 2`" for an item of a loop, or "" if the item cannot be shown."""
    return short(item) and code(f"{loop.station.spell(loop.station.node.target)} = {short(item)}")


def labels(earlier: Stage, later: Stage) -> list[str]:
    """Return the choices in between, as the tree shows them."""
    new = (item for key, item in later.made.items() if key not in earlier.made)
    return [item if isinstance(item, str) else show(item, 20) for item in new]


def in_call(checkpoint: Checkpoint) -> str:
    """Return "In `go` with `i = 1`", from the parameters that the first call does not share."""
    call = top = checkpoint.call
    while top.called_at:
        top = top.called_at.call
    names = [each.arg for each in call.station.node.args.args if each.arg in call.entry]
    own = [name for name in names if all(call.entry[name] != v for v in _inputs(top))]
    given = [code(f"{name} = {text}") for name in own if (text := short(call.entry[name]))]
    if call is top or not given:
        return f"In `{call.station.node.name}`"
    return f"In `{call.station.node.name}`, called with {listed(given[:3])}"


def _inputs(top: Any) -> list[Any]:
    values = (top.entry.get(each.arg) for each in top.station.node.args.args)
    return [value for value in values if isinstance(value, list | dict | set) and value]


def _look_up(node: ast.AST, variables: Variables) -> Any:
    """Return the value of a name, or of an item of one, from copies. Nothing is run."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name | ast.Attribute):
        return variables.get(ast.unparse(node), _UNKNOWN)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -number if type(number := _look_up(node.operand, variables)) is int else _UNKNOWN
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        left, right = _look_up(node.left, variables), _look_up(node.right, variables)
        if type(left) is int and type(right) is int:
            return left + right if isinstance(node.op, ast.Add) else left - right
    if isinstance(node, ast.Subscript):
        holder, key = _look_up(node.value, variables), _look_up(node.slice, variables)
        if isinstance(holder, dict) and isinstance(key, int | str | tuple):
            return holder.get(key, _UNKNOWN)
        if isinstance(holder, list | tuple | str) and isinstance(key, int):
            return holder[key] if -len(holder) <= key < len(holder) else _UNKNOWN
    return _UNKNOWN


def _named_values(node: ast.AST, variables: Variables) -> Iterator[tuple[str, str]]:
    bound = [each.target for each in getattr(node, "generators", [])]
    hidden = {name.id for each in bound for name in ast.walk(each) if isinstance(name, ast.Name)}
    variables = {name: value for name, value in variables.items() if name not in hidden}
    is_named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    if text := is_named and short(_look_up(node, variables)):
        yield ast.unparse(node), text
    elif not isinstance(node, ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _named_values(child, variables)


def with_values(node: ast.AST, variables: Variables, known: str = "") -> str:
    """Return ", with `a = 1` and `b = 2`" for what the code names, but for the name `known`."""
    values = dict(_named_values(node, variables))
    if isinstance(node, ast.Name) and values.get(node.id) in ("True", "False"):
        return ""
    for part in ast.walk(node):
        if isinstance(part, ast.Subscript) and ast.unparse(part) in values:
            values |= _named_values(part.slice, variables)
    pairs = [code(f"{name} = {text}") for name, text in values.items() if name != known]
    return f", with {listed(pairs[:MOST_VALUES])}" if pairs else ""


def deciding_tests(reasons: list[Tested]) -> list[Tested]:
    """Return the part of a test that decided it and, if that calls a helper, the helper's part."""
    found = reasons[:1]
    for inner in reasons[1:]:
        outer = found[-1]
        node = outer.station.node
        if inner.station not in outer.station.parts:
            if not isinstance(node, ast.Call) or name_called(node) != _function_of(inner):
                break
            found.append(inner)
        elif isinstance(node, ast.BoolOp) and outer.held == isinstance(node.op, ast.Or):
            if not any(inner.station.node is _without_not(each) for each in node.values):
                break
            found[-1] = inner
        elif isinstance(node, ast.Call) and name_called(node) == ("any" if outer.held else "all"):
            found[-1] = inner
        else:
            break
    return found


def _function_of(tested: Tested) -> str:
    return tested.station.definition.place(tested.station.line).function


def _without_not(node: ast.expr) -> ast.expr:
    return _without_not(node.operand) if isinstance(node, ast.UnaryOp) else node


def _origin_of_flag(checkpoint: Checkpoint, tested: Tested) -> str:
    name = getattr(tested.station.node, "id", "")
    if not isinstance(tested.variables.get(name), bool):
        return ""
    for each in checkpoint.lineage():
        statement = each.station.statement
        if each.call is checkpoint.call and isinstance(statement, ast.Assign):
            if any(getattr(target, "id", "") == name for target in statement.targets):
                return f", as line {statement.lineno} had left it"
    return ""


def decision(checkpoint: Checkpoint, known: str = "", is_brief: bool = False) -> str:
    """Return "`a < b` was true, with `a = 1` and `b = 2`", for a checkpoint that is in focus."""
    first, *inner = deciding_tests(checkpoint.reasons)

    def told(tested: Tested, known: str) -> str:
        values = with_values(tested.station.node, tested.variables, known)
        return f"{code(tested.station.spell())} was {str(tested.held).lower()}{values}"

    if is_brief or not inner:
        return told(first, known) + _origin_of_flag(checkpoint, first)
    place = f"line {inner[-1].station.line}, in `{_function_of(inner[-1])}`"
    return f"{told(first, known)}. Its last test was on {place}: {told(inner[-1], '')}"
