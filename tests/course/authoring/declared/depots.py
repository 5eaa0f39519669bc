from itertools import combinations

from backtrail_course.exercise import Exercise


def depots(roads):
    """Return a smallest set of towns such that every town has a depot or is next to one.

    `roads` maps each town to the set of its neighbours. Any smallest set will do.
    """

    ### BEGIN SOLUTION
    def cover(uncovered, left):
        if not uncovered:
            return set()
        if left == 0:
            return None
        town = min(uncovered)
        for site in sorted(roads[town] | {town}):
            rest = cover(uncovered - roads[site] - {site}, left - 1)
            if rest is not None:
                return rest | {site}
        return None

    for k in range(len(roads) + 1):
        best = cover(set(roads), k)
        if best is not None:
            return best
    ### END SOLUTION


def valid(sites, roads):
    return set(sites) <= set(roads) and all(set(sites) & (roads[t] | {t}) for t in roads)


def cost(sites, roads):
    return len(sites)


def inputs(rng):
    yield ({},)
    for n in range(1, 9):
        for _ in range(4):
            towns = "ABCDEFGH"[:n]
            roads = {t: set() for t in towns}
            for a, b in combinations(towns, 2):
                if rng.random() < 0.35:
                    roads[a].add(b)
                    roads[b].add(a)
            yield (roads,)


EXERCISE = Exercise(solver=depots, contract="best", valid=valid, cost=cost, inputs=inputs)
