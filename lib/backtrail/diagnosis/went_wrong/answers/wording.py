"""Clauses on a partial answer. Each says what a noted step holds, and no more."""

import ast
from typing import Any

from backtrail.core.values import show
from backtrail.diagnosis.edits.syntax import names_in
from backtrail.diagnosis.went_wrong.answers.partial_answers import Stage, Way, is_spelling
from backtrail.diagnosis.went_wrong.answers.provenance import SAVING
from backtrail.diagnosis.went_wrong.quoting import assignments, code, listed, short
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep
from backtrail.tracing.function_source import head_of


def the_answer(answer: Any) -> str:
    return f"the answer {short(answer)}" if short(answer) else "a right answer"


def state(way: Way, stage: Stage) -> str:
    """Return the start of a sentence, such as "With `path = [3]`"."""
    text = short(stage.value)
    is_shown = text and way.name
    return f"With {code(f'{way.name} = {text}')}" if is_shown else in_call(stage.checkpoint)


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


def binding(loop: WatchedStep, item: Any) -> str:
    """Return "`c = 2`" for an item of a loop, or "" if the item cannot be shown."""
    return short(item) and code(f"{loop.site.spell(loop.site.node.target)} = {short(item)}")


def labels(earlier: Stage, later: Stage) -> list[str]:
    """Return the choices in between, as the tree shows them."""
    new = (item for key, item in later.made.items() if key not in earlier.made)
    return [item if isinstance(item, str) else show(item, 20) for item in new]


def in_call(step: WatchedStep) -> str:
    """Return "In `go`, called with `i = 1`", for a noted step. The input itself is left out."""
    start = step.call.start
    entry = {name: start.variables[name] for name in start.site.names if name in start.variables}
    top = step.call.lineage[-1].start
    given = [top.variables.get(name) for name in top.site.names]
    own = {
        k: v for k, v in entry.items() if not (v and type(v) in (list, dict, set) and v in given)
    }
    values = assignments(own) if step.call.parent else ""
    return f"In `{step.call.name}`, called with {values}" if values else f"In `{step.call.name}`"


def ingredients(step: WatchedStep, item: Any) -> dict[str, Any]:
    """Return the variables from which a noted step made an item, and those of its loops."""
    site = step.site
    source = getattr(site.node, "elt", None) or head_of(site.statement)
    loops = [n for t in step.turns() if t.call is step.call for n in names_in(t.site.node.target)]
    owners = [
        names_in(n.value)
        for n in ast.walk(source)
        if isinstance(n, ast.Attribute) and n.attr in (*SAVING, "update", "extend")
    ]
    names = [
        name for name in [*loops, *names_in(source, ast.Load)] if [name] not in [*owners, ["_"]]
    ]
    held = {name: step.variables[name] for name in names if name in step.variables}
    return {name: value for name, value in held.items() if not is_spelling(value, item)}
