"""The one way to quote a step: the code as it was written, and the values that it had."""

import ast
from collections.abc import Iterator
from typing import Any

from backtrail.core.values import show
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.deciding_tests import behind, deciders, without_not
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.tracing.value_copies import Uncopied

WIDTH, LONGEST_VALUE, LONGEST_CODE, LONGEST_NAME, MOST_VALUES = 60, 70, 90, 30, 5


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


def assignments(values: dict[str, Any]) -> str:
    """Return "`i = 3` and `j = 0`", for those of the values that are short and are data."""
    texts = {name: short(value) for name, value in values.items()}
    pairs = [code(f"{name} = {text}") for name, text in texts.items() if text not in ("", name)]
    pairs = [pair for pair in pairs if not pair.endswith("…`")]
    return listed(pairs[:MOST_VALUES])


def with_values(values: dict[str, Any]) -> str:
    return f", with {text}" if (text := assignments(values)) else ""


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


def _parts_to_show(node: ast.expr, step: WatchedStep) -> Iterator[ast.expr]:
    """Yield the operands of a comparison, then the names and items that go into it."""
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else [node]
    yield from (each for each in sides if not isinstance(step.pieces.get(each), bool))
    grids = {each.value for each in ast.walk(node) if isinstance(each, ast.Subscript)}
    for each in ast.walk(node):
        if isinstance(each, ast.Name | ast.Subscript) and each not in grids and each is not node:
            yield each


def operands(step: WatchedStep) -> dict[str, Any]:
    """Return what went into the deciding parts of a test's close-up, by its code."""
    found = {}
    for decisive in deciders(step):
        node, _ = without_not(*decisive)
        bound = names_in(node, ast.Store)
        for part in _parts_to_show(node, step):
            if part in step.pieces:
                found[step.site.spell(part)] = step.pieces[part]
            elif isinstance(part, ast.Name) and bound and part.id in step.variables.keys() - bound:
                found[part.id] = step.variables[part.id]  # a comprehension notes no pieces
    sides = {
        step.site.spell(n) for c in step.pieces if isinstance(c, ast.Compare) for n in c.comparators
    }

    def is_news(name: str, value: Any) -> bool:
        is_given = type(value) in (list, dict) and _is_input(name, value, step)
        return len(name) <= LONGEST_NAME and (name in sides or not is_given)

    news = {name: value for name, value in found.items() if is_news(name, value)}
    lengths = {f"len({name})" for name, value in news.items() if 0 < len(short(value)) < 20}
    return {name: value for name, value in news.items() if name not in lengths}


def outcome_of(step: WatchedStep) -> str:
    """Return "`a < b` was true", for the close-up of a test."""
    parts = deciders(step)
    # In `row and d < row[-1]`, the bare name only guards the rest.
    parts = [part for part in parts if not isinstance(part[0], ast.Name)] or parts
    if len(parts) > 3:
        return f"the whole test was {str(step.value).lower()}"

    def verb(node: ast.expr) -> str:
        return "was" if isinstance(step.pieces.get(node, True), bool) else "counted as"

    return listed(
        [f"{code(step.site.spell(n))} {verb(n)} {str(is_so).lower()}" for n, is_so in parts]
    )


def decision(runs: Reruns, test: WatchedStep, known: str = "") -> str:
    """Return a test's outcome and values, but for the variable `known`; then the test behind it."""
    outer, inner = runs.close_up(test, behind(test))
    shown = inner if inner.site.statement is outer.site.statement else outer
    said = outcome_of(shown) + with_values({k: v for k, v in operands(shown).items() if k != known})
    if shown is inner:
        return said
    where = "" if inner.call is outer.call else f", in `{inner.call.name}`"
    cause = f"{outcome_of(inner)}{with_values(operands(inner))}"
    return f"{said}. That came from line {inner.site.line}{where}: {cause}"


def told(step: WatchedStep, *, is_placed: bool = False) -> str:
    """Return a sentence, less its full stop, for the close-up of a test, an exit or a choice.

    It tells the call and the turn of the loop too, unless the reader has been placed there.
    """
    values = {} if is_placed else at_hand(step)
    if step.site.kind == "leave":
        return f"Line {step.site.line} left the loop{with_values(values)}"
    if step.site.kind == "test":
        return f"On line {step.site.line}, {outcome_of(step)}{with_values(operands(step) | values)}"
    ranked = [
        show(item, WIDTH) + (f" (ranked {show(rank, WIDTH)})" if rank != item else "")
        for item, rank in step.pieces.values()
    ]
    among = listed(ranked) if len(ranked) <= MOST_VALUES else f"{len(ranked)} choices"
    took = f"took the `{step.key}` of {among}, which is {show(step.value, WIDTH)}"
    return f"Line {step.site.line} {took}{with_values(values)}"
