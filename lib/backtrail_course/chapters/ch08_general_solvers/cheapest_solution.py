from collections.abc import Callable, Iterator
from math import inf
from random import Random

from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.csp import Prices
from backtrail_course.chapters.conventions import CONVENTIONS, PRUNING
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, TESTS
from .contracts import CHEAPEST
from .fewest_values import fewest_values
from .forward_check import forward_check
from .is_consistent import is_consistent
from .problems import between, each_of, problem
from .solve_csp import solve_csp
from .vocabulary import (  # noqa: F401
    Assignment,
    Constraint,
    Domains,
    adds_up,
    different,
    highest_price,
    is_even,
    less,
    next_to,
    passes,
    total_price,
)


def cheapest_solution(
    domains: Domains, constraints: list[Constraint], cost: Callable[[Assignment], int]
) -> Assignment | None:
    """A solution of the lowest cost, or None if there is no solution."""
    # Backtrack, but do not stop at a solution: remember it as the best so far.
    # Give up a branch as soon as its partial assignment costs as much as that best.
    ### BEGIN SOLUTION
    variables = list(domains)
    best: Assignment | None = None

    def extend(assignment: Assignment) -> None:
        nonlocal best
        if best is not None and cost(assignment) >= cost(best):
            return
        if len(assignment) == len(variables):
            best = assignment
            return
        variable = variables[len(assignment)]
        for value in domains[variable]:
            longer = {**assignment, variable: value}
            if is_consistent(constraints, longer):
                extend(longer)

    extend({})
    return best
    ### END SOLUTION


def by_undoing(
    domains: Domains, constraints: list[Constraint], cost: Callable[[Assignment], int]
) -> Assignment | None:
    chosen: Assignment = {}
    found: list[Assignment] = []

    def search(left: Domains, bound: float) -> float:
        if len(chosen) == len(domains):
            found.append(dict(chosen))
            return cost(chosen)
        name = fewest_values(left, constraints, chosen)
        for value in reversed(left[name]):
            chosen[name] = value
            narrowed = forward_check(left, constraints, chosen)
            if narrowed and is_consistent(constraints, chosen) and cost(chosen) <= bound:
                bound = search(narrowed, bound)
            del chosen[name]
        return bound

    search(domains, inf)
    return min(found, key=cost, default=None)


def by_asking_again(
    domains: Domains, constraints: list[Constraint], cost: Callable[[Assignment], int]
) -> Assignment | None:
    best, limit = None, inf

    def narrow(left: Domains, _: list[Constraint], assignment: Assignment) -> Domains | None:
        return left if cost(assignment) < limit else None

    while (better := solve_csp(domains, constraints, narrow=narrow)) is not None:
        best, limit = better, cost(better)
        if not domains:
            break
    return best


def _total(prices: Prices) -> dict[str, object]:
    return {"cost": ("total_price", prices)}


def inputs(rng: Random) -> Iterator[Args]:
    yield {}, [], _total({})
    yield {"A": []}, [], _total({"A": {}})
    yield {"A": [1]}, between("is_even", "A"), _total({"A": {1: 0}})
    for prices in ((0, 1, 2), (2, 1, 0), (1, 0, 1), (5000, 4000, 4500), (10**12, 10**11, 10**12)):
        yield each_of("A", 0, 1, 2), [], _total({"A": dict(enumerate(prices))})
    two = each_of("AB", 0, 1), between("different", "AB")
    yield *two, _total({"A": {0: 1, 1: 2}, "B": {0: 1, 1: 5}})
    yield *two, {"cost": ("highest_price", {"A": {0: 0, 1: 3}, "B": {0: 3, 1: 4}})}
    for size in (2, 3, 3, 4, 4, 5, 6) * 2:
        domains, constraints, _ = problem(rng, size)
        table = {name: {value: rng.randrange(10) for value in domains[name]} for name in domains}
        yield domains, constraints[: size - 1], _total(table)
        yield domains, constraints, {"cost": ("highest_price", table)}
        if size == 3:
            scope = tuple(rng.sample(list(domains), 2))
            yield domains, [(scope, "less"), (scope[::-1], "less")], _total(table)


def pruning_inputs(rng: Random) -> Iterator[Args]:
    """Millions of solutions, and one that is nearly free, so a bound bites in any order."""
    for _ in range(2):
        size, values = 13, list(range(5))
        cheap = [2 * (i % 2) + rng.randrange(2) for i in range(size)]
        prices: Prices = {
            i: {value: 0 if value == cheap[i] else rng.randint(2, 3) for value in values}
            for i in range(size)
        }
        prices[size // 2][cheap[size // 2]] = 1
        constraints = [((i, i + 1), "different") for i in range(0, size - 1, 4)]
        yield dict.fromkeys(range(size), values), constraints, _total(prices)


EXERCISE = Exercise(
    solver=cheapest_solution,
    statement="""
        **Input:** the domains of 0 to 6 variables, with up to 5 values each; the constraints; and a
        function `cost`, passed by name. `cost(assignment)` takes any assignment, partial or
        complete, and returns a whole number, 0 or more, that never falls when the assignment is
        extended.

        **Output:** any solution of the lowest cost, or `None` if there is no solution.

        The check makes its costs from a table of prices: `total_price` adds up the prices of the
        choices, and `highest_price` takes the dearest.

        **Pruning:** 13 variables with hundreds of millions of solutions. Give up a branch as soon
        as it cannot beat the best solution so far.
    """,
    background=[CONVENTIONS, PRUNING, CSP, TESTS, CONSISTENT],
    given=[
        "adds_up",
        "different",
        "is_even",
        "less",
        "next_to",
        "passes",
        "highest_price",
        "total_price",
    ],
    contract=CHEAPEST,
    examples=[
        (
            each_of("AB", 1, 2),
            between("different", "AB"),
            _total({"A": {1: 1, 2: 2}, "B": {1: 1, 2: 5}}),
        )
    ],
    inputs=inputs,
    pruning_inputs=pruning_inputs,
    pruning_points=2,
    hints=[
        "Keep `best` in the outer function, starting as `None`. To assign to it from the inner "
        "function, begin that with `nonlocal best`.",
        "Make the bound the first thing that the inner function tests. A complete assignment that "
        "gets past it must be cheaper than `best`, and can simply replace it.",
    ],
    right=[Variant("undoes", by_undoing), Variant("asks-again", by_asking_again)],
    wrong=[
        Wrong(
            "keeps-the-first",
            cheapest_solution,
            {" and cost(assignment) >= cost(best)": ""},
            Mistake.UNUSED_ARGUMENT,
        ),
        Wrong(
            "greedy",
            cheapest_solution,
            {
                "domains[variable]": "sorted(domains[variable], "
                "key=lambda v: cost({variable: v}))[:1]"
            },
            Mistake.OVER_PRUNING,
        ),
        Wrong("forgets-nonlocal", cheapest_solution, {"nonlocal best": ""}, Mistake.WRONG_SCOPE),
        Wrong("saves-no-copy", by_undoing, {"dict(chosen)": "chosen"}, Mistake.NOT_COPIED),
        Wrong(
            "small-first-bound", by_undoing, {"domains, inf": "domains, 999"}, Mistake.OVER_PRUNING
        ),
        Wrong(
            "ignores-constraints",
            cheapest_solution,
            {"is_consistent(constraints, longer)": "True"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "no-bound",
            by_undoing,
            {" and cost(chosen) <= bound": ""},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
    equivalent_mutants={
        "if best is not None and cost(assignment) >= cost(best): => "
        "if best is not None and cost(assignment) > cost(best):": (
            "Following ties as well is still branch and bound, and finds the same cost."
        ),
    },
)
