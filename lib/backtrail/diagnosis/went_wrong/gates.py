"""The tests that could have stopped something, and let it pass. Each is verified by a switch."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import Any

from backtrail.diagnosis.went_wrong.deciding_tests import behind, deciders, without_not
from backtrail.diagnosis.went_wrong.quoting import at_hand, listed, told
from backtrail.diagnosis.went_wrong.watching.reruns import Reruns, WatchedRun
from backtrail.diagnosis.went_wrong.watching.sites import CodeSite, called_names
from backtrail.diagnosis.went_wrong.watching.steps import WatchedStep, at

MOST_SITES, MOST_MOMENTS, MOST_QUOTED = 10, 3, 3
_LITERAL = re.compile(r"\([^()]+,[^()]*\)|\[[^\[\]]*\]|'[^' ]+'|row (\d+), column (\d+)")


def named_in(text: str) -> list[Any]:
    """Return the tuples, lists, strings and cells that a sentence spells out."""
    found: list[WatchedStep] = []
    for match in _LITERAL.finditer(text):
        with suppress(ValueError, SyntaxError):
            found.append(ast.literal_eval(", ".join(match.groups()) if match[1] else match[0]))
    return found


def _cells_read(step: WatchedStep) -> list[tuple[Any, Any]]:
    cells = (n for n in step.pieces if isinstance(n, ast.Subscript))
    pairs = ((n.value.slice, n.slice) for n in cells if isinstance(n.value, ast.Subscript))
    return [(step.pieces.get(row), step.pieces.get(column)) for row, column in pairs]


def things_at(step: WatchedStep) -> Iterator[Any]:
    """Yield the values at hand and in the test, and each two in a row as a pair."""
    held = list(at_hand(step).values())
    yield from held
    yield from pairwise(held)
    yield from step.pieces.values()


def _only_hands_on(test: WatchedStep, helpers: set[str]) -> bool:
    """Is it made only of these helpers, or of a flag that another test has just set?"""
    nodes = [without_not(*part)[0] for part in deciders(test)]
    if all(isinstance(node, ast.Name) for node in nodes):
        return behind(test) is not test
    return all(isinstance(node, ast.Call) and called_names(node) & helpers for node in nodes)


def _share(step: WatchedStep, named: list[Any]) -> int:
    things = _cells_read(step) or [*things_at(step)]
    return sum(any(type(t) is type(each) and t == each for t in things) for each in named)


def _picks_a_value(site: CodeSite) -> bool:
    """Is it the test of `a if test else b`, where neither is a verdict?"""
    forks = (n for n in ast.walk(site.statement) if isinstance(n, ast.IfExp))
    branches = {ast.unparse(b) for n in forks if n.test is site.node for b in (n.body, n.orelse)}
    return bool(branches) and not branches & {"True", "False", "None", "[]", "0"}


def _may_guard(step: WatchedStep) -> bool:
    """Not a filter that leaves an item out, a loop's test, or a fork whose branches both go on."""
    site = step.site
    is_fork = site.refuses is None and getattr(site.statement, "orelse", None) and not site.is_inner
    is_fork = is_fork or _picks_a_value(site)
    is_filter = site.is_inline and step.is_refusal
    is_loop = isinstance(site.statement, ast.While)
    return site.kind == "test" and not (site.searches or is_fork or is_filter or is_loop)


def last_look(runs: Reruns) -> list[WatchedStep]:
    """Return the last test in a loop's turn for the last thing that the report names, if any."""
    named, top = named_in(runs.evidence.fault.say)[-1:], runs.first.calls[0]
    tests = (s for s in reversed(top.steps) if s.site.kind == "test" and s.site.loops)
    return [*islice((step for step in tests if [step.at_hand[-1]] == named), 1)]


def gates(
    runs: Reruns, steps: Iterable[WatchedStep], stops: Callable[[WatchedRun], bool]
) -> list[WatchedStep]:
    """Return a moment of each test among the steps whose other outcome `stops` it.

    The moment is one that is about what the report names, or else the last.
    """
    share = partial(_share, named=named_in(runs.evidence.fault.say))
    by_site: dict[CodeSite, list[WatchedStep]] = {}
    for step in filter(_may_guard, steps):
        by_site.setdefault(step.site, []).append(runs.first.steps[step.index])
    found: list[WatchedStep] = []
    for moments in list(by_site.values())[-MOST_SITES:]:
        likeliest = sorted(moments[:-300:-1], key=lambda step: -share(step))[:MOST_MOMENTS]
        found += islice((s for s in likeliest if stops(runs.rerun(runs.first, at(s)))), 1)
    helpers = {step.call.name for step in found if step.call.is_inner}
    telling = [step for step in found if not _only_hands_on(step, helpers)]
    wholes = {step.site.statement for step in telling if not step.site.is_inner}
    telling = [s for s in telling if not (s.site.is_inner and s.site.statement in wholes)]
    return sorted(telling or found, key=lambda step: step.index)


def passed(runs: Reruns, tests: list[WatchedStep], is_placed: bool = False) -> str:
    """Return the sentences that quote them. Any of them may be right, and about another rule."""
    if not tests:
        return ""
    if len(tests) > MOST_QUOTED:
        lines = [str(line) for line in sorted({test.site.line for test in tests})]
        return f"Those that could have are on line{'s' * (len(lines) > 1)} {listed(lines)}."
    quotes = [
        f"{told(seen, is_placed=is_placed and not seen.call.is_inner)}."
        for seen in runs.close_up(*tests)
    ]
    return " ".join(quotes)
