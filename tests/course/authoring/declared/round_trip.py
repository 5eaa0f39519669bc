from itertools import combinations
from math import dist
from typing import NamedTuple

from backtrail_course.exercise import Exercise


class Spot(NamedTuple):
    x: int
    y: int


class Town:
    def __init__(self, name, spot):
        self.name, self.spot, self.roads = name, spot, set()


def round_trip(home, towns):
    """Return a shortest list of all the towns that starts at `home`, goes by roads and has a road back."""

    def extend(path):
        if len(path) == len(towns):
            return [path] if home in path[-1].roads else []
        onward = [town for town in towns if town in path[-1].roads and town not in path]
        return [trip for town in onward for trip in extend([*path, town])]

    return min(extend([home]), key=length, default=None)


def length(trip, *_):
    return sum(dist(a.spot, b.spot) for a, b in zip(trip, trip[1:] + trip[:1]))


def valid(trip, home, towns):
    by_road = all(b in a.roads for a, b in zip(trip, trip[1:] + trip[:1]))
    return trip[0] is home and len(trip) == len(towns) and set(trip) == set(towns) and by_road


def inputs(rng):
    for size in [2, 3, 3, 4, 4, 5, 5, 5]:
        towns = [Town(name, Spot(rng.randrange(9), rng.randrange(9))) for name in "ABCDE"[:size]]
        for a, b in combinations(towns, 2):
            if rng.random() < 0.85:
                a.roads.add(b)
                b.roads.add(a)
        yield rng.choice(towns), towns


EXERCISE = Exercise(
    solver=round_trip,
    contract="best",
    valid=valid,
    cost=length,
    inputs=inputs,
    given=["Town", "Spot", "length"],
)
