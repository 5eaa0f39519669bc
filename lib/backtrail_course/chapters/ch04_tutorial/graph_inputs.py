"""Graphs for the inputs of color_map and visit_all."""

from collections.abc import Iterable
from itertools import combinations
from random import Random

Graph = list[list[int]]
Edges = Iterable[tuple[int, int]]

TRIANGLE = [[1, 2], [0, 2], [0, 1]]


def graph_of(size: int, edges: Edges) -> Graph:
    neighbours: list[set[int]] = [set() for _ in range(size)]
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return [sorted(each) for each in neighbours]


def unsorted(rng: Random, graph: Graph) -> Graph:
    return [rng.sample(neighbours, len(neighbours)) for neighbours in graph]


def complete(size: int) -> Graph:
    return graph_of(size, combinations(range(size), 2))


def ring(rng: Random, size: int) -> Graph:
    order = rng.sample(range(size), size)
    return unsorted(rng, graph_of(size, [(order[i - 1], order[i]) for i in range(size)]))


def random_graph(rng: Random, size: int, edges: int) -> Graph:
    return unsorted(rng, graph_of(size, rng.sample(list(combinations(range(size), 2)), edges)))
