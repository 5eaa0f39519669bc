"""Edits of a comparison, a calculation, a condition or an index."""

import ast
from collections.abc import Iterator
from typing import Any

from backtrail.diagnosis.edits import slips
from backtrail.diagnosis.edits.surroundings import nearby
from backtrail.diagnosis.edits.syntax import Edit, Slot, unparse

_ORDERINGS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_NEAR = [{ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}, {ast.Is, ast.Eq}, {ast.IsNot, ast.NotEq}]
_COMPARISONS = [_ORDERINGS, [ast.In, ast.NotIn], [ast.Is, ast.IsNot], *_NEAR]
_OPERATORS = [[ast.Add, ast.Sub, ast.Mult], [ast.Div, ast.FloorDiv, ast.Mod, ast.Mult]]
_OPERATORS += [[ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub]]
_JOINS = ("or", "and")


def others(groups: list[Any], member: Any) -> list[Any]:
    """Return all that shares a group with `member`."""
    found = (each for group in groups if member in group for each in group if each != member)
    return list(dict.fromkeys(found))


def slip_of_amount(slot: Slot) -> slips.Slip:
    call = next(iter(slot.around(ast.Call | ast.Subscript)), None)
    return slips.RANGE if call and unparse(call).startswith("range(") else slips.VALUE


def operator_edits(slot: Slot, text: str) -> Iterator[Edit]:
    match node := slot.node:
        case ast.Compare(left, tests, rights):
            for at, test in enumerate(tests):
                for kind in others(_COMPARISONS, type(test)):
                    pair = {kind, type(test)}
                    rank = 1 if pair in _NEAR else 2 + len(pair & {ast.Eq, ast.NotEq}) % 2 / 2
                    changed = ast.Compare(left, [*tests[:at], kind(), *tests[at + 1 :]], rights)
                    yield from slot.becomes(
                        rank, slips.COMPARISON, ast.copy_location(changed, node)
                    )
            one, other = unparse(left), unparse(rights[0])
            if isinstance(tests[0], ast.Eq) and other.isdigit():
                yield from slot.becomes(2.5, slips.COMPARISON, f"{one} <= {other} + 1")
            if isinstance(tests[0], ast.In | ast.NotIn):
                yield from slot.becomes(2, slips.COMPARISON, f"{text}.values()")
                yield from slot.becomes(3, slips.COMPARISON, f"{other}.startswith({one})")
            elif "-" in one:
                both = text.replace(one, f"abs({one})", 1).removesuffix(other) + f"abs({other})"
                yield from slot.becomes(2, slips.COMPARISON, both, f"0 <= {text}", f"0 <= {one}")
            if isinstance(left, ast.Tuple) and isinstance(tests[0], ast.In | ast.NotIn):
                mirrored = unparse(ast.Compare(ast.Tuple(left.elts[::-1]), tests, rights))
                yield from slot.becomes(2, slips.LOGIC, *(f"{text} {w} {mirrored}" for w in _JOINS))
        case ast.BinOp(left, op, right):
            is_text = not slot.may_be(int | float | set | frozenset)
            for sign in [] if is_text else others(_OPERATORS, type(op)):
                yield from slot.becomes(
                    2, slips.ARITHMETIC, ast.copy_location(ast.BinOp(left, sign(), right), node)
                )
            is_step = isinstance(right, ast.Constant) and right.value == 1
            yield from slot.becomes(1 if is_step else 3, slip_of_amount(slot), left)
            yield from slot.becomes(3, slips.ARITHMETIC, right)
            if not isinstance(op, ast.Pow | ast.LShift):
                yield from slot.becomes(2, slips.ORDER, unparse(ast.BinOp(right, op, left)))
            elif isinstance(op, ast.Pow):  # a huge power is one step that nothing can stop
                turned = f"({unparse(right)}) ** min({unparse(left)}, 64)"
                yield from slot.becomes(2, slips.ORDER, turned)
            if isinstance(right, ast.BinOp) and "**" not in text and "<<" not in text:
                regrouped = ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
                yield from slot.becomes(2, slips.ARITHMETIC, unparse(regrouped))
            if isinstance(op, ast.FloorDiv):  # a band's number, where its first row is needed
                alike = [s for s in nearby(slot) if unparse(s.node).endswith(text[-5:])]
                alike = [s for s in alike if isinstance(getattr(s.node, "op", 0), ast.FloorDiv)]
                scaled = [(s.holder, s.key, f"{unparse(s.node)} * {unparse(right)}") for s in alike]
                if alike and alike[0].node is node:
                    yield Edit(2, slips.ARITHMETIC, (node.lineno,), scaled)
            if isinstance(op, ast.Sub):
                yield from slot.becomes(1, slips.ARITHMETIC, f"abs({text})")
        case ast.BoolOp(op, values):
            joined = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield Edit(1, slips.LOGIC, (node.lineno,), [(vars(node), "op", joined)])
            if isinstance(op, ast.Or) and not slot.is_tested and slot.may_be(list):
                # Each side stays a test, or the edit would count as switching one off.
                added = " + ".join(f"(({unparse(value)}) or [])" for value in values)
                yield from slot.becomes(2, slips.ONE_SIDE, added)
            tested = [each.ops for each in values if isinstance(each, ast.Compare)]
            if tested[1:] and len({type(ops[0]) for ops in tested}) == 1:  # one slip, made twice
                for kind in others(_COMPARISONS, type(tested[0][0])):
                    changes = [(ops, 0, kind()) for ops in tested]
                    yield Edit(3, slips.COMPARISON, (node.lineno,), changes)
            for value in values:
                rest = ast.BoolOp(op, [each for each in values if each is not value])
                yield from slot.becomes(3, slips.LOGIC, unparse(rest))
            yield from slot.becomes(2, slips.ORDER, unparse(ast.BoolOp(op, values[::-1])))
        case ast.UnaryOp(_, operand):
            yield from slot.becomes(2, slips.VALUE if text[0] == "-" else slips.LOGIC, operand)
            if slot.may_be(type(None), operand) and isinstance(node.op, ast.Not):
                yield from slot.becomes(2, slips.NONE_IS_FALSE, f"({unparse(operand)}) is False")
        case ast.Subscript(owner, ast.Slice(start)):
            yield from slot.becomes(2, slips.VALUE, owner)
            if isinstance(start, ast.BinOp):  # those after an item, for all the others
                before = f"{unparse(owner)}[:{unparse(start.left)}]"
                yield from slot.becomes(2, slips.VALUE, f"{before} + {text}")
        case ast.Subscript(owner, key):
            looked_up = (f"{unparse(owner)}.get({unparse(key)}, {blank})" for blank in ("0", "()"))
            yield from slot.becomes(3, slips.VALUE, *looked_up)
            yield from slot.becomes(3, slips.VALUE, owner, f"{unparse(owner)}[{unparse(key)}:]")
        case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops) if loops[-1].ifs:
            yield Edit(3, slips.LOGIC, (node.lineno,), [(loops[-1].ifs, slice(None), [])])
