"""Alpha-beta on a small game tree, by hand."""

import math
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple

from backtrail.hand_search.moves import DONE, SKIPPED
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards import DrawnBoard, Marks
from backtrail.puzzles.boards.drawing import Drawing, Spot, line, text
from backtrail_course.by_hand import ByHand, Move, Reply, Turn

WIDE, DOWN = 34, 62


class GameNode(NamedTuple):
    name: str
    depth: int
    children: list["GameNode"]
    scores: list[int]  # of the leaves at or below it

    @property
    def player(self) -> str:
        return "Min" if self.depth % 2 else "Max"

    def walk(self) -> list["GameNode"]:
        return [self, *(node for child in self.children for node in child.walk())]


def tree_of(nested: list[Any]) -> GameNode:
    """Return the root. The nodes are lettered in the order that minimax would reach them."""
    letters = iter(ascii_uppercase)

    def node(part: Any, depth: int) -> GameNode:
        name = next(letters)
        children = [node(each, depth + 1) for each in part] if isinstance(part, list) else []
        return GameNode(name, depth, children, [s for c in children for s in c.scores] or [part])

    return node(nested, 0)


class GameTreeBoard(DrawnBoard):
    wording = "{value} on {name}"

    def __init__(self, nested: list[Any]) -> None:
        self.root = tree_of(nested)
        self.nodes = {node.name: node for node in self.root.walk()}

    def name(self, spot: str) -> str:
        return f"{'node' if self.nodes[spot].children else 'leaf'} {spot}"

    def _draw(self) -> Drawing:
        drawing = Drawing("A game tree")
        for depth, player in enumerate(["Max", "Min", "Max"]):
            drawing.under.append(text("clue", -12, depth * DOWN, player))
        self._draw_from(self.root, 0, drawing)
        return drawing

    def _draw_from(self, node: GameNode, left: float, drawing: Drawing) -> tuple[float, float]:
        x, y = left + WIDE * len(node.scores) / 2, node.depth * DOWN
        drawing.spots[node.name] = Spot((x - 16, y - 16, 32, 32), radius=16 if node.children else 4)
        if node.children:
            below = [c.name + f" (score {c.scores[0]})" * (not c.children) for c in node.children]
            drawing.label += f". {node.player} at {node.name} has {' and '.join(below)}"
            drawing.under.append(text("faint", x - 23, y - 10, node.name))
        else:
            drawing.under += [
                text("clue", x, y + 28, node.scores[0], 16),
                text("faint", x, y + 45, node.name),
            ]
        for child in node.children:
            to_x, to_y = self._draw_from(child, left, drawing)
            drawing.under.append(line("edge", x, y + 16, to_x, to_y - 16))
            left += WIDE * len(child.scores)
        return x, y


def instance(rng: Random) -> tuple[list[Any]]:
    shape = rng.choice([[2, 2, 1], [2, 1, 2], [1, 2, 2]])
    return ([[[rng.randint(1, 9) for _ in range(2)] for _ in range(size)] for size in shape],)


def statement(nested: list[Any]) -> str:
    return (
        "Search this game with alpha-beta, depth first and from the left. To look at a leaf, write "
        "its score on it. Once alpha ≥ beta at a node, skip each child that it has left; what lies "
        "below a skipped child needs no mark. When a node has no child left, write on it the best "
        "value, for its player, among the children that were not skipped. Finish when the root has "
        "its value."
    )


def shown(bound: float) -> str:
    return {math.inf: "∞", -math.inf: "−∞"}.get(bound, str(bound))


def has_value(node: GameNode, marks: Marks) -> bool:
    return any(marks.get(each.name, SKIPPED) != SKIPPED for each in node.walk())


def turn(sheet: SearchSheet, nested: list[Any]) -> Turn:
    root, marks = tree_of(nested), sheet.here.marks
    if root.name in marks:
        return Turn(
            {DONE: Reply(f"The game is worth {marks[root.name]}.")}, "The root has its value."
        )
    found = turn_below(root, marks, -math.inf, math.inf)
    found.wrong[DONE] = Reply("Not yet: the root has no value.")
    return found


def turn_below(node: GameNode, marks: Marks, *inherited: float) -> Turn:
    """Return the turn at the first unfinished node, taking the student's values as they stand."""
    values = [int(marks[c.name]) for c in node.children if marks.get(c.name, SKIPPED) != SKIPPED]
    alpha, beta = inherited
    if node.player == "Max":
        alpha = max([alpha, *values])
    else:
        beta = min([beta, *values])
    rest = [child for child in node.children if child.name not in marks]
    bounds = f"alpha is {shown(alpha)} and beta is {shown(beta)}"
    if not rest:
        found = valuing(node, values)
    elif alpha >= beta and not has_value(rest[0], marks):
        found = cutting(node, rest, f"At node {node.name}, {bounds}", alpha, beta)
    elif rest[0].children:  # one who has missed a cut-off goes on as if there had been none
        found = turn_below(rest[0], marks, *(inherited if alpha >= beta else (alpha, beta)))
    else:
        leaf, [score] = rest[0].name, rest[0].scores
        look = {Move("write", leaf, str(score)): Reply(f"Leaf {leaf} scores {score}.")}
        found = Turn(look, f"The search is at node {node.name}, and leaf {leaf} comes next.")
    if rest and alpha < beta:
        no_cut = Reply(f"At node {node.name}, {bounds}. That is no cut-off: it takes alpha ≥ beta.")
        found.wrong[Move("skip", rest[0].name)] = no_cut
    at = {"at": f"node {node.name}", "alpha": shown(alpha), "beta": shown(beta)}
    found.variables = found.variables or at
    return found


def valuing(node: GameNode, values: list[int]) -> Turn:
    waiting = f"Node {node.name} has no child left, and needs its value first."
    if not values:
        return Turn({Move("skip", node.name): Reply("All of its children were skipped.")}, waiting)
    best, kind = (max(values), "largest") if node.player == "Max" else (min(values), "smallest")
    rule = f"{node.player} moves at node {node.name}, and takes the {kind} value that was found"
    found = Turn({Move("write", node.name, str(best)): Reply(f"{rule}: {best}.")}, waiting)
    others = (Move("write", node.name, str(score)) for score in node.scores if score != best)
    found.wrong = dict.fromkeys(others, Reply(f"{rule} among its children."))
    return found


def cutting(node: GameNode, rest: list[GameNode], bounds: str, alpha: float, beta: float) -> Turn:
    avoids = f"Max is sure of {alpha}" if node.player == "Min" else f"Min can hold Max to {beta}"
    why = Reply(f"{bounds}: a cut-off. {avoids} elsewhere, and has no reason to come here.")
    found = Turn({Move("skip", child.name): why for child in rest}, "")
    found.otherwise = f"{bounds}, so what it has left is skipped, starting with {rest[0].name}."
    return found


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda nested: {n.name: sorted(set(n.scores)) for n in tree_of(nested).walk()},
    board=GameTreeBoard,
    verbs={"write": "Write", "skip": "Skip", "done": "Finish"},
    turn=turn,
    moves=(14, 20),
    first=([[[3, 5], [6, 1]], [[2, 4], [9, 7]], [[8, 6]]],),
    afterwards="The root has its minimax value, whatever the leaves that you skipped may hold.",
    leads_to="alpha_beta",
)
