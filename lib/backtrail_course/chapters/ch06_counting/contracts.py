"""Contracts for measuring a search tree: its nodes at each depth, and an estimate of its size."""

import math
from collections.abc import Iterator
from itertools import accumulate
from operator import mul
from random import Random
from typing import Any

from backtrail.core.contracts import Case, Contract, Fault, Table
from backtrail.core.outcomes import Function
from backtrail.core.values import Args, show
from backtrail.puzzles.trees import even_tree, forked_tree

Listed = dict[Any, list[Any]]  # each node's children

FEW_PROBES = 3  # up to here, or with two outcomes, every possible average is worked out
RISK = 1e-15  # the most chance that a correct estimator has of missing the bound on one input
CALLS_PER_STEP = 20  # far more than any way of writing a walk needs


class _Profile(Table):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if isinstance(value, list | tuple):  # levels with no nodes may be left off the end
            value = [*value, *[0] * (len(case.expected) - len(value))]
        yield from super().faults(case, value, after)


class _Estimate(Contract):
    """The arguments are a tree, its root, probes, a seed and a notepad.

    The tree is listed in a dictionary, or is a list of widths, or a tuple of two such lists.
    No random stream is matched: a result passes if the method could have produced it.
    """

    def invoke(self, fn: Function, args: Args) -> object:
        tree, root, probes, seed, notepad = args
        lookup = tree.__getitem__ if isinstance(tree, dict) else even_tree(tree)
        levels = len(tree) + 1
        if isinstance(tree, tuple):
            lookup, levels = forked_tree(*tree), max(map(len, tree)) + 2
        allowed = calls = CALLS_PER_STEP * probes * levels

        def children(node: Any) -> list[Any]:
            nonlocal calls
            calls -= 1
            if calls < 0:
                raise RuntimeError(
                    f"children was called over {allowed:,} times. A probe goes straight down "
                    "one path, and ends at a node with no children"
                )
            return lookup(node)

        rng = Random(seed)
        untouched = rng.getstate()
        value = fn(children, root, probes, rng)
        if rng.getstate() == untouched:
            notepad.append("rng was never used")
        return value

    def spell(self, name: str, args: Args) -> str:
        tree, root, probes, seed, _ = args
        made = f"forked_tree{tree}" if isinstance(tree, tuple) else f"even_tree({tree})"
        children = f"{show(tree, 1000)}.get" if isinstance(tree, dict) else made
        return f"{name}({children}, {root!r}, {probes}, Random({seed}))"

    def expect(self, value: Any, after: Args) -> Any:
        tree, root = after[:2]
        if isinstance(tree, tuple):
            sizes = [sum(accumulate(widths, mul, initial=1)) for widths in tree]
            return 1 + sum(sizes), sorted({1 + len(tree) * size for size in sizes})
        if not isinstance(tree, dict):
            return value, [value]
        return _count(tree, root), sorted(_outcomes(tree, root))

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        size, outcomes = case.expected
        probes = case.args[2]
        if isinstance(after[0], dict) and _links(after[0]) < _links(case.args[0]):
            say = "It takes nodes out of the lists that children gives. Later probes need them."
            yield Fault("changed input", say)
        elif not isinstance(value, int | float) or not math.isfinite(value):
            yield Fault("shape", "It should return one number, the average over the probes.")
        elif len(outcomes) == 1:
            if not math.isclose(value, size):
                say = f"Every probe of this tree gives its exact size, {size:,.0f} with the root."
                yield Fault("value", say)
        elif not _may_be_an_average(value, outcomes, probes):
            say = f"One probe of this tree gives {' or '.join(map(str, outcomes))}."
            more = f" No {probes} of those have this average." if probes > 1 else ""
            yield Fault("value", say + more)
        elif abs(value - size) > (slack := _slack(outcomes, probes)):
            say = (
                f"The tree has {size} nodes, and the average of {probes:,} probes should come "
                f"within {math.ceil(slack)} of that. Does each probe choose afresh, with every "
                "child equally likely, and count once in the average?"
            )
            yield Fault("value", say)
        elif after[4]:
            say = "It never uses rng. Take every random choice from it, so a run can be repeated."
            yield Fault("requirement", say)


def _links(tree: Listed) -> int:
    return sum(map(len, tree.values()))


def _count(tree: Listed, node: Any) -> int:
    return 1 + sum(_count(tree, child) for child in tree[node])


def _outcomes(tree: Listed, node: Any) -> set[int]:
    below = {outcome for child in tree[node] for outcome in _outcomes(tree, child)}
    return {1 + len(tree[node]) * outcome for outcome in below} or {1}


def _may_be_an_average(value: float, outcomes: list[int], probes: int) -> bool:
    totals = {0}
    if len(outcomes) == 2:
        totals = {k * outcomes[0] + (probes - k) * outcomes[1] for k in range(probes + 1)}
    elif probes > FEW_PROBES:
        return True
    else:
        for _ in range(probes):
            totals = {total + outcome for total in totals for outcome in outcomes}
    return any(abs(value - total / probes) < 1 for total in totals)  # rounding is no mistake


def _slack(outcomes: list[int], probes: int) -> float:
    """Hoeffding's inequality, and 1 for rounding."""
    return 1 + (outcomes[-1] - outcomes[0]) * math.sqrt(math.log(2 / RISK) / (2 * probes))


PROFILE = _Profile(shape=[int], described="a list of counts")
ESTIMATE = _Estimate(
    in_place=True,
    size=lambda tree, root, probes, *_: (isinstance(tree, tuple), len(str(tree)), probes),
)
