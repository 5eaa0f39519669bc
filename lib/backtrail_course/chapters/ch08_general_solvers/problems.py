"""Small random problems, written as plain data, for the exercises' cases."""

from random import Random

from backtrail.puzzles.csp import Assignment, Domains, Variable, passes

from .calls import Written, function

WIDTHS = {"different": 2, "less": 2, "next_to": 2, "is_even": 1, "adds_up": 3}


def problem(rng: Random, size: int) -> tuple[Domains, list[Written], Assignment]:
    """Unsorted domains, constraints of every width, and one solution.

    Some problems number their variables, since 0 is easily mistaken for "no variable".
    """
    names: list[Variable] = [*range(size)] if rng.random() < 0.3 else [*"ABCDEF"[:size]]
    rng.shuffle(names)
    domains = {name: rng.sample(range(5), rng.randint(2, 4)) for name in names}
    solution = {name: rng.choice(domains[name]) for name in names}
    constraints: list[Written] = []
    for _ in range(2 * size):
        name, width = rng.choice(list(WIDTHS.items()))
        for _ in range(3 if width <= size else 0):
            scope = tuple(rng.sample(names, width))
            if passes((scope, function(name)), solution) and (scope, name) not in constraints:
                constraints.append((scope, name))
                break
    return domains, constraints, solution


def partial(
    rng: Random, domains: Domains, constraints: list[Written], count: int
) -> Assignment | None:
    """Values for `count` variables that break no constraint, or None if this draw breaks one."""
    assignment = {name: rng.choice(domains[name]) for name in rng.sample(list(domains), count)}
    testable = [(s, function(name)) for s, name in constraints if assignment.keys() >= set(s)]
    return assignment if all(passes(each, assignment) for each in testable) else None


def midway(rng: Random, size: int) -> tuple[Domains, list[Written], Assignment]:
    """A problem part of the way through a search, with at least one variable unassigned."""
    while True:
        domains, constraints, _ = problem(rng, size)
        assignment = partial(rng, domains, constraints, rng.randrange(size))
        if assignment is not None:
            return domains, constraints, assignment


def between(name: str, *scopes: str) -> list[Written]:
    """`between("less", "AB", "BC")` is A < B and B < C."""
    return [(tuple(scope), name) for scope in scopes]


def each_of(names: str, *values: int) -> Domains:
    return {name: list(values) for name in names}
