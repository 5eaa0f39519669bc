"""The variables and code around a node, from which an edit may borrow."""

import ast
from functools import cache

from backtrail.diagnosis.edits.syntax import Slot, names_in, slots_in, unparse

_KIN = {tuple: list, set: list, dict: list, float: int}


def variables_at(slot: Slot) -> list[str]:
    """Return the parameters and variables of the functions around a node, the nearest first."""
    around = slot.around(ast.FunctionDef | ast.Lambda)
    found = dict.fromkeys(name for function in around for name in variables_of(function))
    return [name for name in found if name not in ("self", "_")]


@cache
def variables_of(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    found = [parameter.arg for parameter in function.args.args]
    for part in function.body if isinstance(function, ast.FunctionDef) else ():
        found += [] if isinstance(part, ast.FunctionDef) else names_in(part, ast.Store)
    return found


def nearby(slot: Slot, name: str = "") -> list[Slot]:
    """Return all that is in the same definition, or just the uses of a variable there."""
    return slots_of(slot.around(ast.FunctionDef)[-1]).get(name, [])


@cache
def slots_of(tree: ast.FunctionDef) -> dict[str, list[Slot]]:
    found = {"": list(slots_in(tree))}
    for slot in (each for each in found[""] if isinstance(each.node, ast.Name)):
        found.setdefault(slot.node.id, []).append(slot)
    return found


def attributes_of(slot: Slot, owner: ast.expr) -> set[str]:
    """Return the attributes that the definition reads, or that the owner's class declares."""
    uses = (s for s in nearby(slot) if isinstance(s.node, ast.Attribute) and s.key != "func")
    found = {use.node.attr for use in uses}
    for kind in (slot.kinds or {}).get(owner, ()):
        found.update(getattr(kind, "__annotations__", ()), getattr(kind, "_fields", ()))
        found.update(getattr(getattr(vars(kind).get("__init__"), "__code__", None), "co_names", ()))
    return found


def is_recursive(slot: Slot, call: ast.Call) -> bool:
    """Return whether the call is of a function, in this definition, that calls itself."""
    name, outermost = unparse(call.func), slot.around(ast.FunctionDef)[-1]
    nodes = [outermost, *(each.node for each in nearby(slot))]
    callees = (n for n in nodes if isinstance(n, ast.FunctionDef) and name.endswith(n.name))
    return any(f"{name}(" in unparse(part) for callee in callees for part in callee.body)


def are_alike(slot: Slot, other: str) -> bool:
    """Return False if this variable and the other were seen to hold different kinds of value."""
    kinds = slot.kinds or {}
    own, theirs = (
        {_KIN.get(kind, kind) for use in nearby(slot, name) for kind in kinds.get(use.node, ())}
        for name in (slot.node.id, other)
    )
    return not own or not theirs or bool(own & theirs)
