from collections.abc import Callable, Iterator
from random import Random
from statistics import mean
from typing import Any

from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.trees import even_tree, forked_tree  # noqa: F401
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import PROBE
from .contracts import ESTIMATE

Children = Callable[[Any], list[Any]]


def estimate_tree_size(children: Children, root: Any, probes: int, rng: Random) -> float:
    """Knuth's estimate of the number of nodes: the average over some random walks."""
    # A probe starts at the root and steps to a random child until there is none.
    # On the way, keep the estimated width of the level, and add the widths up.
    ### BEGIN SOLUTION
    total = 0
    for _ in range(probes):
        width = 1
        total += width
        options = children(root)
        while options:
            width *= len(options)
            total += width
            options = children(rng.choice(options))
    return total / probes
    ### END SOLUTION


def by_recursion(children: Children, root: Any, probes: int, rng: Random) -> float:
    def probe(node: Any) -> int:
        below = children(node)
        if len(below) == 0:
            return 1
        return 1 + len(below) * probe(below[rng.randrange(len(below))])

    return mean(probe(root) for _ in range(probes))


def by_shuffling(children: Children, root: Any, probes: int, rng: Random) -> float:
    estimates = []
    for _ in range(probes):
        node, widths = root, [1]
        while children(node):
            options = children(node)
            widths.append(widths[-1] * len(options))
            rng.shuffle(options)
            node = options[-1]
        estimates.append(sum(widths))
    return round(sum(estimates) / probes)


def by_walking_abreast(children: Children, root: Any, probes: int, rng: Random) -> float:
    walkers = [(root, 1 / probes)] * probes
    size = 0.0
    while walkers:
        size += sum(share for _, share in walkers)
        choices = [(children(node), share) for node, share in walkers]
        walkers = [(c[int(rng.random() * len(c))], share * len(c)) for c, share in choices if c]
    return size


def lopsided(branches: int, heavy: int, leaves: int, stem: int = 0) -> dict[int, list[int]]:
    """Below a stem of single children comes a fork. One branch of it has all the leaves."""
    tree: dict[int, list[int]] = {0: []}

    def grow(node: int, count: int) -> list[int]:
        tree[node] = list(range(len(tree), len(tree) + count))
        tree.update({child: [] for child in tree[node]})
        return tree[node]

    for node in range(stem):
        grow(node, 1)
    grow(grow(stem, branches)[heavy], leaves)
    return tree


def inputs(rng: Random) -> Iterator[Args]:
    def case(tree: object, root: object, probes: int) -> Args:
        return tree, root, probes, rng.randrange(1000), []

    for widths in ([], [1], [2], [1, 1, 1], [2, 2], [2, 3], [3, 1, 2], [4, 3, 2, 1]):
        yield case(widths, (), 1)
        yield case(widths, (), rng.randint(2, 7))
    yield case([2, 3, 4], (1,), 2)  # a root that is not the top of the tree
    yield case([rng.randint(3, 9) for _ in range(30)], (), 3)  # too large to walk
    yield case([2, 2], [], 2)  # a node need not be fit for a set or a dictionary
    yield case([1] * 120, (), 2)
    for probes in (1, 1, 2, 3):
        yield case(lopsided(2, rng.randrange(2), rng.randint(6, 9)), 0, probes)
    for branches, heavy, stem in [(2, 0, 0), (2, 1, 1), (3, 0, 0), (3, 1, 0), (3, 2, 0)]:
        yield case(lopsided(branches, heavy, rng.randint(10, 14), stem), 0, 1000)
    # Two outcomes, millions apart, and a prime number of probes: no fewer can give such an average.
    yield case(([], [rng.randint(10, 12) for _ in range(6)]), (), 997)


EXERCISE = Exercise(
    solver=estimate_tree_size,
    statement="""
        **Input:**

        - `children`, a function: `children(node)` gives a list of the nodes just below `node`, and
          `[]` at a leaf. A node may be a number, a string, a tuple or a list. The tree is at most
          120 levels deep, but may be far too large to walk. Do not change a list that
          `children` returns, with `pop` for instance: it may be part of the tree itself.
        - `root`, the node to start from.
        - `probes`, the number of walks, from 1 to 1,000. Make all of them, even if they agree.
        - `rng`, a source of chance made by `Random(seed)`. For instance, `rng.choice(items)` picks
          one of the items, each as likely as any other. Take all your chance from `rng`: the same
          seed then repeats the same run, which is a great help in finding a bug.

        **Output:** the average of the probes' estimates of the number of nodes, the root included.
        You may round it to a whole number.

        Choose a child in any way that gives each the same chance. The check's reports write
        `children` in three ways:

        - `{"A": ["B"], "B": []}.get` looks a node's children up in that dictionary.
        - `even_tree([3, 2])` has 3 children at its root, `()`, and 2 below each of those.
        - `forked_tree([], [3, 2])` has two children at its root, `()`: a leaf, and the top of that
          even tree.
    """,
    background=[PROBE],
    given=["even_tree", "forked_tree"],
    contract=ESTIMATE,
    examples=[({"A": ["B", "C"], "B": [], "C": []}, "A", 1, 0, []), ([3, 2], (), 5, 0, [])],
    inputs=inputs,
    points=5,
    hints=[
        "Write one probe first. It needs the width of the present level, which starts at 1, and "
        "a running total, which starts at 1 too, for the root.",
        "At each step, multiply the width by the number of children, add it to the total, and "
        "move to `rng.choice` of those children.",
        "Every probe starts again from the root, with a width of 1. Add up their totals and "
        "divide by `probes`.",
    ],
    right=[
        Variant("recursive", by_recursion),
        Variant("shuffles", by_shuffling),
        Variant("abreast", by_walking_abreast),
    ],
    wrong=[
        Wrong("counts-leaves", by_recursion, {"1 + len(below)": "len(below)"}, Mistake.SLIP),
        Wrong("forgets-the-root", by_shuffling, {"sum(widths)": "sum(widths[1:])"}, Mistake.SLIP),
        Wrong(
            "first-child",
            estimate_tree_size,
            {"rng.choice(options)": "options[0]"},
            Mistake.UNUSED_ARGUMENT,
        ),
        Wrong(
            "never-the-last-child",
            by_recursion,
            {"randrange(len(below))": "randrange(max(1, len(below) - 1))"},
            Mistake.SLIP,
        ),
        Wrong(
            "pops-the-child", by_shuffling, {"options[-1]": "options.pop()"}, Mistake.CHANGED_INPUT
        ),
        Wrong("one-probe", by_recursion, {"range(probes)": "range(1)"}, Mistake.UNUSED_ARGUMENT),
        Wrong(
            "walks-the-whole-tree",
            by_recursion,
            {"len(below) * probe(below[rng.randrange(len(below))])": "sum(map(probe, below))"},
        ),
        Wrong(
            "own-randomness",
            estimate_tree_size,
            {"total = 0": "total, rng = 0, Random(1)"},
            Mistake.REQUIREMENT,
        ),
        Wrong(
            "prints",
            estimate_tree_size,
            {"return total / probes": "print(total / probes)"},
            Mistake.PRINTED,
        ),
        Wrong(
            "at-most-100-probes",
            estimate_tree_size,
            {"total = 0": "total, probes = 0, min(probes, 100)"},
        ),
    ],
)
