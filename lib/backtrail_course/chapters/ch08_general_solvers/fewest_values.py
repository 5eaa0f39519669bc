from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, DEGREE, TESTS
from .calls import Written
from .contracts import BEST_VARIABLE, tied
from .problems import between, each_of, midway
from .vocabulary import (  # noqa: F401
    Assignment,
    Constraint,
    Domains,
    Variable,
    adds_up,
    different,
    is_even,
    less,
    next_to,
    passes,
)


def fewest_values(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Variable:
    """The unassigned variable with the fewest values; among those, one of the highest degree."""

    # Write a helper that works out one variable's degree.
    # Then pick among the unassigned variables, by size of domain first and by degree second.
    ### BEGIN SOLUTION
    def degree(variable: Variable) -> int:
        return sum(
            any(other != variable and other not in assignment for other in scope)
            for scope, _ in constraints
            if variable in scope
        )

    unassigned = [variable for variable in domains if variable not in assignment]
    return min(unassigned, key=lambda variable: (len(domains[variable]), -degree(variable)))
    ### END SOLUTION


def by_two_rounds(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Variable:
    sizes = {name: len(domains[name]) for name in domains if name not in assignment}
    smallest = [name for name in sizes if sizes[name] == min(sizes.values())]
    degrees: Counter[Variable] = Counter()
    for scope, _ in constraints:
        waiting = [name for name in scope if name not in assignment]
        if len(waiting) > 1:
            degrees.update(waiting)
    return max(reversed(smallest), key=lambda name: degrees[name])


def by_sorting(domains: Domains, constraints: list[Constraint], assignment: Assignment) -> Variable:
    scopes = [set(scope) - set(assignment) for scope, _ in constraints]
    names = sorted(set(domains) - set(assignment), key=str)
    names.sort(key=lambda name: sum(name in s and len(s) > 1 for s in scopes), reverse=True)
    names.sort(key=lambda name: len(domains[name]))
    return names[0]


def _explained(domains: Domains, constraints: list[Written], assignment: Assignment) -> Case:
    scopes = [set(scope) - set(assignment) for scope, _ in constraints]
    scores = {
        name: (len(domains[name]), -sum(name in scope and len(scope) > 1 for scope in scopes))
        for name in domains
        if name not in assignment
    }
    best = [name for name in scores if scores[name] == min(scores.values())]
    facts = [f"{name!r} has {size} left, and degree {-d}" for name, (size, d) in scores.items()]
    return Case((domains, constraints, assignment), rule=tied([best]), why="; ".join(facts) + ".")


def _ranked(*standings: tuple[int, int]) -> Case:
    """Variables 0, 1, ... with these sizes and degrees. They get their degrees from Y and Z."""
    domains: Domains = {name: list(range(size)) for name, (size, _) in enumerate(standings)}
    links = [(other, test) for test in ("different", "less", "next_to") for other in "YZ"]
    constraints: list[Written] = [
        ((name, other), test)
        for name, (_, degree) in enumerate(standings)
        for other, test in links[:degree]
    ]
    return _explained(domains | each_of("YZ", 0, 1, 2, 3), constraints, {})


def inputs(rng: Random) -> Iterator[Case]:
    yield _explained({"A": [1], "B": [1, 2]}, [], {"A": 1})
    yield _explained({0: [0], 1: [1, 2]}, [], {1: 1})
    yield _explained({"A": [1], 0: [1]}, [], {})
    yield _explained({"A": [1, 2], "B": [1], "C": [1, 2]}, between("less", "AC"), {})
    yield _explained({"A": [1], "B": [1, 2], "C": [1, 2]}, between("less", "BC"), {})
    yield _explained(each_of("ABC", 1, 2), between("different", "AB", "BC", "AC"), {})
    # A and B tie on size, and B wins on degree, unless the degree is miscounted.
    decoys = [
        between("different", "BC"),
        between("different", "CB", "AE", "FA"),
        between("is_even", "A") + between("less", "AE") + between("different", "BC"),
        between("adds_up", "AEF") + between("less", "AE") + between("different", "BC"),
        between("adds_up", "ACD") + between("less", "BC", "DB"),
        between("adds_up", "CEB"),
        between("different", "AC", "BC") + between("less", "BC"),
    ]
    for constraints in decoys:
        for first in ("AB", "BA"):
            names = dict(zip("ABCDEF", first + "CDEF", strict=True))
            renamed: list[Written] = [
                (tuple(names[str(v)] for v in s), test) for s, test in constraints
            ]
            used = {variable for scope, _ in renamed for variable in scope}
            rest = "".join(name for name in "CDEF" if name in used)
            assignment: Assignment = {name: 0 for name in "EF" if name in used}
            yield _explained(each_of("AB", 0, 2) | each_of(rest, 0, 1, 2), renamed, assignment)
    for standings in [
        [(2, 0), (2, 1), (2, 2)],  # three tie on size
        [(2, 0), (2, 1), (2, 1)],  # two of them tie on degree as well
        [(2, 0), (2, 1), (3, 2)],  # the highest degree is not among those that tie
        [(2, 0), (2, 0), (2, 0), (2, 1)],
        [(1, 0), (1, 1)],  # a single value is no reason to stop looking
        [(2, 0), (3, 6)],  # no degree makes up for one more value
    ]:
        for order in sorted(set(permutations(standings))):
            yield _ranked(*order)
    for size in (2, 3, 4, 5, 6) * 3:
        yield _explained(*midway(rng, size))


EXERCISE = Exercise(
    solver=fewest_values,
    statement="""
        **Input:** the domains of 0 to 6 variables, none of them empty; the constraints, none of
        which names a variable twice; and a consistent assignment. At least one variable is
        unassigned. A model may have both numbers and strings as variables, and Python cannot sort
        such a mix.

        **Output:** the unassigned variable with the smallest domain, taking the domains as they are
        given. If several tie, one of them with the highest degree. If they still tie, any of those.
    """,
    background=[CONVENTIONS, CSP, TESTS, CONSISTENT, DEGREE],
    given=["adds_up", "different", "is_even", "less", "next_to", "passes"],
    contract=BEST_VARIABLE,
    examples=[
        ({"A": [1], "B": [1, 2, 3], "C": [2, 3]}, [], {"A": 1}),
        (each_of("ABC", 1, 2), between("different", "AB", "BC"), {}),
    ],
    inputs=inputs,
    points=3,
    hints=[
        "`min(things, key=score)` returns the thing whose score is lowest, and `score` may be a "
        "function of your own.",
        "Tuples are compared by their first parts, and by their second parts only in a tie. A "
        "minus sign turns *highest* degree into *lowest* score.",
    ],
    right=[Variant("two-rounds", by_two_rounds), Variant("sorts", by_sorting)],
    wrong=[
        Wrong("no-tie-break", fewest_values, {"-degree(variable)": "0"}),
        Wrong("lowest-degree", by_two_rounds, {"return max": "return min"}, Mistake.SLIP),
        Wrong("degree-alone", by_sorting, {"names.sort(key=lambda name: len(domains[name]))": ""}),
        Wrong("counts-assigned-neighbours", fewest_values, {" and other not in assignment": ""}),
        Wrong("counts-itself", by_two_rounds, {"len(waiting) > 1": "waiting"}),
        Wrong(
            "picks-an-assigned-one",
            fewest_values,
            {"min(unassigned": "min(domains"},
            Mistake.RULE_UNCHECKED,
        ),
    ],
)
