"""All the edits of a function that could alter a failed run."""

import ast
from collections.abc import Iterator

from backtrail.core.outcomes import Outcome
from backtrail.diagnosis.edits import expressions, statements, surroundings
from backtrail.diagnosis.edits.constants import constant_edits
from backtrail.diagnosis.edits.syntax import Edit, FunctionTree, Kinds, Slot, slots_in, unparse

_GUARDED = ("IndexError", "KeyError", "TypeError")


def edits_of(
    definition: FunctionTree, kinds: Kinds | None = None, failure: Outcome | None = None
) -> Iterator[Edit]:
    """Without the `kinds` that a run showed, every part is taken to have run."""
    for remembered in (unparse, surroundings.variables_of, surroundings.slots_of):
        remembered.cache_clear()
    tree, crash = definition.tree, failure and failure.place and failure.place.line
    slots = list(slots_in(tree, Slot(tree, None, None, None, kinds)))
    begun: set[ast.AST] = set()
    for slot in reversed(slots):  # parts come before what they are part of
        if kinds is None or slot.node in kinds or slot.node in begun:
            begun |= {slot.node, slot.parent}
    for slot in slots if begun else ():
        node, is_crash = slot.node, getattr(slot.node, "lineno", 0) == crash
        has_run = node in begun or is_crash or (_gives_no_value(node) and slot.parent in begun)
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from expressions.early_bindings(slot)
        elif isinstance(node, ast.stmt):
            yield from statements.statement_edits(slot, has_run)
            yield from statements.scopes(slot, definition.function.__globals__)
            if failure and failure.error in _GUARDED and is_crash:
                yield from statements.guards(slot, failure.error)
        elif isinstance(node, ast.expr) and has_run and slot.holder is not tree.decorator_list:
            if all(unparse(call.func) != "print" for call in slot.around(ast.Call)):
                # What a line gave as it crashed says little of what it should give.
                yield from expressions.expression_edits(
                    slot._replace(kinds=None) if is_crash else slot
                )
                yield from statements.memo_keys(slot)
                yield from constant_edits(slot, definition)


def _gives_no_value(node: ast.AST) -> bool:
    is_bare = isinstance(node, ast.Return) and not node.value
    is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
    return is_bare or is_stored or isinstance(node, ast.Break | ast.Continue | ast.Pass)
