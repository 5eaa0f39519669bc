"""Put a watched step into words: the part of a test that decided it, and the values at hand."""

import ast
import linecache
from collections.abc import Iterator
from typing import Any

from backtrail.core.values import show
from backtrail.diagnosis.following.wording import listed, short
from backtrail.diagnosis.wrong_values.instrumenting import Piece
from backtrail.diagnosis.wrong_values.watched_steps import WatchedStep

WIDTH, LONGEST_CODE, MOST_VALUES = 60, 90, 6


def code_of(node: Any, step: WatchedStep) -> str:
    """Return a piece of the step's function as the student wrote it."""
    text = ast.unparse(node)
    if node.lineno == node.end_lineno:
        line = linecache.getline(step.site.owner.function.__code__.co_filename, node.lineno)
        text = line.encode()[node.col_offset : node.end_col_offset].decode()
    return text if len(text) <= LONGEST_CODE else text[: LONGEST_CODE - 1] + "…"


def deciders(step: WatchedStep) -> list[tuple[ast.expr, bool]]:
    """Return the parts of a test that settled it, each with its own outcome."""

    def was_reached(node: ast.AST) -> bool:
        return any(each in step.pieces for each in ast.walk(node))

    def settle(node: ast.expr, outcome: bool) -> Iterator[tuple[ast.expr, bool]]:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            yield from settle(node.operand, not outcome)
        elif isinstance(node, ast.BoolOp) and outcome == isinstance(node.op, ast.And):
            for part in node.values:
                yield from settle(part, outcome)
        elif isinstance(node, ast.BoolOp) and all(map(_can_be_seen, node.values)):
            yield from settle([*filter(was_reached, node.values)][-1], outcome)
        else:
            yield node, outcome

    return list(settle(step.site.node, step.value))


def _can_be_seen(node: ast.expr) -> bool:
    """Does it leave a note whenever it is worked out?"""
    if isinstance(node, ast.UnaryOp | ast.BoolOp):
        return _can_be_seen(node.operand if isinstance(node, ast.UnaryOp) else node.values[0])
    return isinstance(node, Piece)


def _inputs_of(node: ast.expr, step: WatchedStep) -> Iterator[ast.expr]:
    """Yield the operands of a comparison, then the names and items that go into it."""
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        yield from (each for each in sides if not isinstance(step.pieces.get(each), bool))
    elif not isinstance(step.pieces.get(node), bool):
        yield node
    grids = {each.value for each in ast.walk(node) if isinstance(each, ast.Subscript)}
    for each in ast.walk(node):
        if isinstance(each, ast.Name | ast.Subscript) and each not in grids and each is not node:
            yield each


def _is_input(name: str, value: Any, step: WatchedStep) -> bool:
    """Is it just what the function was given, which the report shows already?"""
    given = step.call.lineage[-1].start.named
    alike = [each for each in given if show(given[each]) == show(value)]
    return name in alike or bool(alike and value and isinstance(value, list | dict))


def at_hand(step: WatchedStep) -> dict[str, Any]:
    """Return the parameters that tell one call from another, and the loop variables."""
    named = list(step.named.items())
    split = len(named) - step.site.loops
    own = [(k, v) for k, v in named[:split] if step.call.parent and not _is_input(k, v, step)]
    return dict([(k, v) for k, v in own if not isinstance(v, dict)] + named[split:])


def assignments(values: dict[str, Any]) -> str:
    """Return "`i = 3` and `j = 0`", for those of the values that are short and are data."""
    texts = {name: short(value) for name, value in values.items()}
    pairs = [f"`{name} = {text}`" for name, text in texts.items() if text not in ("", name)]
    return listed(pairs[:MOST_VALUES])


def with_values(values: dict[str, Any]) -> str:
    return f", with {text}" if (text := assignments(values)) else ""


def outcome_of(step: WatchedStep) -> str:
    """Return "`a < b` was true", for the close-up of a test."""
    parts = deciders(step)
    if len(parts) > 3:
        return f"the whole test was {str(step.value).lower()}"
    return listed([f"`{code_of(node, step)}` was {str(held).lower()}" for node, held in parts])


def operands(step: WatchedStep) -> dict[str, Any]:
    nodes = (each for node, _ in deciders(step) for each in _inputs_of(node, step))
    found = {code_of(node, step): step.pieces[node] for node in nodes if node in step.pieces}

    def is_shown(name: str, value: Any) -> bool:
        is_measured = any(key.startswith((f"len({name})", f"{name}.")) for key in found)
        return is_measured and _is_input(name, value, step)

    return {k: v for k, v in found.items() if not is_shown(k, v)}


def told(step: WatchedStep) -> str:
    """Return a sentence, less its full stop, for the close-up of a test, an exit or a choice."""
    values = at_hand(step)
    if step.site.kind == "leave":
        return f"Line {step.site.line} left the loop{with_values(values)}"
    if step.site.kind == "test":
        return f"On line {step.site.line}, {outcome_of(step)}{with_values(values | operands(step))}"
    ranked = [
        show(item, WIDTH) + (f" (ranked {show(rank, WIDTH)})" if rank != item else "")
        for item, rank in step.pieces.values()
    ]
    among = listed(ranked) if len(ranked) <= MOST_VALUES else f"{len(ranked)} choices"
    took = f"took the `{step.key}` of {among}, which is {show(step.value, WIDTH)}"
    return f"Line {step.site.line} {took}{with_values(values)}"
