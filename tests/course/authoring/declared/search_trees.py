from __future__ import annotations

from dataclasses import dataclass

from backtrail_course.exercise import Exercise


@dataclass(frozen=True)
class Node:
    key: int
    left: Node | None = None
    right: Node | None = None


def search_trees(keys):
    """Yield every binary search tree that holds the sorted `keys`. The empty tree is None."""
    if not keys:
        yield None
    for at, key in enumerate(keys):
        for left in search_trees(keys[:at]):
            for right in search_trees(keys[at + 1 :]):
                yield Node(key, left, right)


def inputs(rng):
    for size in range(5):
        yield sorted(rng.sample(range(20), size))


EXERCISE = Exercise(
    solver=search_trees, contract="all", generator=True, inputs=inputs, given=["Node"]
)
