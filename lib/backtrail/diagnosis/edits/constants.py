"""Edits of a table of moves, and of a constant that is made outside the function."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.surroundings import nearby, variables_at
from backtrail.diagnosis.edits.syntax import Edit, FunctionTree, Slot

MOST_MOVES = 12


def constant_edits(slot: Slot, definition: FunctionTree) -> Iterator[Edit]:
    """Yield a table written out here, or each use of a global constant, with another value."""
    node = slot.node
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        yield from slot.becomes(2, slips.MOVES, *map(repr, _other_moves(_literal(node))))
    elif isinstance(node, ast.Name) and node.id not in variables_at(slot):
        uses, held = nearby(slot, node.id), definition.function.__globals__.get(node.id)
        if uses[0].node is node and (made := definition.made_outside(node.id)) and made.value:
            value = _literal(made.value)
            if value and type(held) is type(value) and held == value:
                is_count = type(value) is int
                for new in (value + 1, value - 1) if is_count else _other_moves(value):
                    changes = [(use.holder, use.key, repr(new)) for use in uses]
                    yield Edit(2, slips.VALUE if is_count else slips.MOVES, (made.lineno,), changes)


def _literal(node: ast.expr) -> Any:
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return None


def _is_move(item: object) -> bool:
    return isinstance(item, tuple | list) and [type(part) for part in item] == [int, int]


def _other_moves(table: Any) -> Iterator[Any]:
    """Yield it with a move that symmetry suggests: added, or in place of one that is there."""
    is_table = isinstance(table, list | tuple | set) and 1 < len(table) <= MOST_MOVES
    if not is_table or not all(map(_is_move, table)):
        return
    moves = list(table)
    images = (
        type(move)((down * a, right * b))
        for move in moves
        for (a, b), down, right in product((move, move[::-1]), (1, -1), (1, -1))
    )
    missing = {repr(image): image for image in images if image not in moves}
    for move, at in product(list(missing.values())[:4], reversed(range(len(moves) + 1))):
        yield type(table)([*moves[:at], move, *moves[at + 1 :]])
