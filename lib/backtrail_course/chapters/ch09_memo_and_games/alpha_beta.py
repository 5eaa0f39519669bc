import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from backtrail_course.exercise import (
    Args,
    Case,
    Exercise,
    Fault,
    Function,
    Mistake,
    Table,
    Variant,
    Wrong,
    show,
)

from .background import CUT_OFF, MINIMAX

MOST_LEAVES = 700

Children = Callable[[str], list[str]]
Value = Callable[[str], float]


def game(tree: Any) -> tuple[str, Children, Value]:
    """The three arguments of alpha_beta, for a tree written as lists within lists."""

    def part(node: str) -> Any:
        here = tree
        for index in node.split("/")[1:]:
            here = here[int(index)]
        return here

    def children(node: str) -> list[str]:
        count = len(part(node)) if isinstance(part(node), list) else 0
        return [f"{node}/{index}" for index in range(count)]

    def value(node: str) -> Any:
        if isinstance(part(node), list):
            raise ValueError(f"only a leaf has a score, and {node} has children")
        return part(node)

    return "root", children, value


def alpha_beta(node: str, children: Children, value: Value) -> float:
    """The minimax value of node, with Max to move."""

    # Write plain minimax first, with a helper that knows whose turn it is.
    # Then pass alpha and beta down, tighten one after each child, and stop once alpha >= beta.
    ### BEGIN SOLUTION
    def search(here: str, max_to_move: bool, alpha: float, beta: float) -> float:
        below = children(here)
        if not below:
            return value(here)
        for child in below:
            score = search(child, not max_to_move, alpha, beta)
            if max_to_move:
                alpha = max(alpha, score)
            else:
                beta = min(beta, score)
            if alpha >= beta:
                break
        return alpha if max_to_move else beta

    return search(node, True, -math.inf, math.inf)
    ### END SOLUTION


def two_functions(node: str, children: Children, value: Value) -> float:
    def highest(here: str, alpha: float, beta: float) -> float:
        best = -math.inf if children(here) else value(here)
        for child in children(here):
            best = max(best, lowest(child, alpha, beta))
            if best > beta:
                return best
            alpha = max(alpha, best)
        return best

    def lowest(here: str, alpha: float, beta: float) -> float:
        best = math.inf if children(here) else value(here)
        for child in children(here):
            best = min(best, highest(child, alpha, beta))
            if best < alpha:
                return best
            beta = min(beta, best)
        return best

    return highest(node, -math.inf, math.inf)


def negamax_from_the_right(node: str, children: Children, value: Value) -> float:
    def gain(here: str, sign: int, low: float, high: float) -> float:
        waiting = children(here)
        if not waiting:
            return sign * value(here) if value(here) else 0
        while waiting and low < high:
            low = max(low, -gain(waiting.pop(), -sign, -high, -low))
        return low

    return gain(node, 1, -1e9, 1e9)


def plain_minimax(node: str, children: Children, value: Value, turn: int = 0) -> float:
    scores = [plain_minimax(child, children, value, turn + 1) for child in children(node)]
    if not scores:
        return value(node)
    return min(scores) if turn % 2 else max(scores)


class CountsLeaves(Table):
    """A case is a tree as lists. Its nodes go by name, so only `value` can tell a leaf's score."""

    def invoke(self, fn: Function, args: Args) -> object:
        root, children, value = game(*args)
        asked = set()

        def counted(node: str) -> float:
            asked.add(node)
            return value(node)

        result = fn(root, children, counted)
        return result if len(asked) <= MOST_LEAVES else {"value": result, "leaves": len(asked)}

    def spell(self, name: str, args: Args) -> str:
        return f"{name}(*game({show(args[0], 600)}))"

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if not (isinstance(value, dict) and value.keys() == {"value", "leaves"}):
            yield from super().faults(case, value, after)
            return
        yield from super().faults(case, value["value"], after)
        yield Fault(
            "value",
            f"The value is right, but it asked about {show(value['leaves'])} leaves, and "
            f"{MOST_LEAVES} are allowed.",
            mistake=Mistake.NO_PRUNING,
            advice="Both players need their cut-off: after each child, Max raises alpha or Min "
            "lowers beta, and the next child is given the new bounds.",
        )


def random_tree(rng: Random, depth: int, scores: range, ragged: bool) -> Any:
    if depth == 0:
        return rng.choice(scores)
    depths = [depth - 1] + [rng.randrange(depth) if ragged else depth - 1] * rng.randint(1, 2)
    return [random_tree(rng, each, scores, ragged) for each in rng.sample(depths, len(depths))]


def trees(rng: Random) -> Iterator[Args]:
    pairs = [[1, 2], [2, 1], [-2, -1], [0, -1], [1, 0], [1, 1]]
    for tree in [0, 3, -3, [2], [[2]], *pairs, *([pair] for pair in pairs)]:
        yield (tree,)
    yield ([1, [2, 3]],)
    yield ([[3, 1], 2],)
    yield ([2, [3, 1]],)  # a cut-off that comes too soon would give 3
    yield ([[2, [1, 3]]],)
    yield ([[[1, 2]], [[4, 3]]],)
    yield ([-9999, -9998],)
    yield ([[9999, 9998]],)
    for depth in (2, 2, 3, 3, 4, 4):
        for scores in (range(-2, 3), range(1, 50), range(-99, 0)):
            yield (random_tree(rng, depth, scores, rng.random() < 0.5),)


def node_values(tree: Any, node: str = "root") -> dict[str, tuple[int, str]]:
    """Each node's minimax value, the root's first."""
    if not isinstance(tree, list):
        return {node: (tree, f"that leaf's score is {tree}")}
    below: dict[str, tuple[int, str]] = {}
    for index, child in enumerate(tree):
        below |= node_values(child, f"{node}/{index}")
    player, choose = ("Min", min) if node.count("/") % 2 else ("Max", max)
    worth = choose(below[f"{node}/{index}"][0] for index in range(len(tree)))
    return {node: (worth, f"with {player} to move its minimax value is {worth}"), **below}


def inputs(rng: Random) -> Iterator[Case]:
    for args in trees(rng):
        yield Case(args, positions=node_values(*args))


def well_ordered(rng: Random, shape: Any, worth: int, sign: int) -> Any:
    """A tree of that shape and value. A node's first child is its best, and its last is next."""
    if not shape:
        return worth
    losses = [0, *(rng.randint(100, 999) for _ in shape[2:]), rng.randint(1, 9)]
    pairs = zip(shape, losses, strict=True)
    return [well_ordered(rng, below, worth - sign * loss, -sign) for below, loss in pairs]


def pruning_inputs(rng: Random) -> Iterator[Args]:
    """Most leaves are Min's choice in one part and Max's in another, so both must cut off.

    Every tree has one shape and order, so the one that students can try tells them the truth.
    """
    wide: Any = [[[]] * 30] * 30
    for _ in range(2):
        yield (well_ordered(rng, [[wide, [wide, wide]]] * 2, rng.randint(-999, 999), 1),)


EXERCISE = Exercise(
    solver=alpha_beta,
    statement=f"""
        **Input:** `node`, the root of a game tree, and two functions. `children(n)` returns a list
        of the children of a node `n`, which is empty if `n` is a leaf. `value(n)` returns the score
        of a leaf, a whole number between -10,000 and 10,000. Max moves at `node`, and the players
        then alternate. Leaves may lie at different depths, down to 5, and `node` may be one itself.

        **Output:** the minimax value of `node`.

        You are given `game`, which makes the three arguments from a tree written as lists within
        lists. The `*` in `alpha_beta(*game(tree))` passes them on as three. Leave it in the cell.

        **Pruning:** a second check has a tree with 5,400 leaves, in which the best move is listed
        first. You may ask for the scores of at most {MOST_LEAVES} different leaves. That needs
        cut-offs for **both** players.
    """,
    background=[MINIMAX, CUT_OFF],
    contract=CountsLeaves(shape=int | float, described="a number"),
    examples=[([[3, 5], [2, 9]],), ([4, [6, [1, 7]]],), (-2,)],
    inputs=inputs,
    pruning_inputs=pruning_inputs,
    pruning_points=2,
    given=["game"],
    hints=[
        "Give a helper four arguments: a node, whether Max is to move, `alpha` and `beta`. At the "
        "root nobody is sure of anything, so start with `-math.inf` and `math.inf`. Scores can be "
        "negative, so 0 will not do.",
        "Search each child with the bounds as they are *now*. Then Max raises `alpha` to the "
        "child's value if that is higher, and Min lowers `beta` to it if that is lower.",
        "After each child, leave the loop if `alpha >= beta`. Keep the bounds as arguments, never "
        "as shared variables: they hold for one path, and must not leak back up it.",
    ],
    right=[Variant("two-functions", two_functions), Variant("negamax", negamax_from_the_right)],
    wrong=[
        Wrong("starts-at-zero", alpha_beta, {"-math.inf": "0"}),
        Wrong("never-changes-turn", alpha_beta, {"not max_to_move": "max_to_move"}),
        Wrong("cuts-off-too-soon", two_functions, {"best < alpha": "best > alpha"}),
        Wrong("forgets-the-sign", negamax_from_the_right, {"sign * value": "value"}),
        Wrong("never-prunes", plain_minimax, {}, Mistake.NO_PRUNING, part="pruning"),
        Wrong(
            "never-lowers-beta",
            two_functions,
            {"beta = min(beta, best)": ""},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
        Wrong(
            "never-raises-alpha",
            two_functions,
            {"alpha = max(alpha, best)": ""},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
    equivalent_mutants={
        "if alpha >= beta: => if alpha > beta:": "Some textbooks go on after a tie. That passes."
    },
)
