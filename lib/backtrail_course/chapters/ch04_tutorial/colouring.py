"""Colouring a graph, by hand."""

from itertools import combinations
from random import Random

from backtrail.puzzles.graphs import ColouringBoard
from backtrail_course.by_hand import ByHand, Reply

Edges = list[tuple[int, int]]


def instance(rng: Random) -> tuple[int, Edges, list[int]]:
    """Return a graph that has a colouring, but not by always taking the first colour that fits."""
    while True:
        size = rng.choice([7, 7, 8])
        hidden = [vertex % 3 for vertex in rng.sample(range(size), size)]
        allowed = [(a, b) for a, b in combinations(range(size), 2) if hidden[a] != hidden[b]]
        edges, greedy = sorted(rng.sample(allowed, 11)), list[int]()
        for vertex in range(size):
            greedy.append(min({0, 1, 2, 3} - {greedy[a] for a, b in edges if b == vertex}))
            if greedy[-1] == 3:
                return size, edges, rng.sample(range(3), 3)


def graph_of(size: int, edges: Edges) -> list[list[int]]:
    return [[a + b - vertex for a, b in edges if vertex in (a, b)] for vertex in range(size)]


def statement(size: int, edges: Edges, colours: list[int]) -> str:
    joined = ", ".join(f"`{a}-{b}`" for a, b in edges)
    return (
        f"The edges are {joined}. Colour the vertices from 0 to {size - 1}, so that neighbours "
        f"differ. At each vertex, try the colours in the order {', '.join(map(str, colours))}. "
        "Reject a colour that a neighbour has, and place one that none has. When all three have "
        "been tried, step back. Carry on with the next colour for the vertex before. Save the "
        "first whole colouring, and finish."
    )


def objection(
    vertex: int, colour: int, chosen: dict[int, int], size: int, edges: Edges, colours: list[int]
) -> Reply | None:
    same = [str(other) for other in graph_of(size, edges)[vertex] if chosen.get(other) == colour]
    return Reply(f"its neighbour, vertex {same[0]}, has that colour", same) if same else None


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda size, edges, colours: dict.fromkeys(range(size), colours),
    objection=objection,
    board=lambda size, edges, colours: ColouringBoard(graph_of(size, edges), 3),
    moves=(15, 32),
    first=(6, [(0, 1), (0, 3), (0, 4), (1, 2), (1, 5), (2, 3), (2, 5), (3, 4), (4, 5)], [0, 1, 2]),
    afterwards="You stopped at one colouring. To find them all, step back after saving, and go on.",
    leads_to="color_map",
)
