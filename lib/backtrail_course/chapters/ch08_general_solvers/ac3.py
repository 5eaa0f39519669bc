from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail_course.chapters.conventions import CONVENTIONS, PRUNING
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, SUPPORT, TESTS, WIPE_OUT
from .calls import BYSTANDER
from .contracts import ARC_CONSISTENT
from .problems import between, each_of, midway
from .vocabulary import (  # noqa: F401
    Assignment,
    Constraint,
    Domains,
    Value,
    Variable,
    adds_up,
    different,
    is_even,
    less,
    next_to,
    passes,
)


def supported(variable: Variable, constraint: Constraint, domains: Domains) -> list[Value]:
    """The values of a variable with which the constraint can still pass."""
    scope, test = constraint
    kept = []
    for value in domains[variable]:
        choices = [[value] if other == variable else domains[other] for other in scope]
        if any(test(*values) for values in product(*choices)):
            kept.append(value)
    return kept


def ac3(domains: Domains, constraints: list[Constraint], assignment: Assignment) -> Domains | None:
    """New domains in which every value has support; None after a wipe-out."""
    # Copy the domains, and cut each assigned variable down to its own value.
    # Keep a list of arcs to revise, each a (variable, constraint) pair. At first it holds them all.
    # When a domain shrinks, put back the arcs of the variables that share a constraint with it.
    ### BEGIN SOLUTION
    left = dict(domains)
    for variable, value in assignment.items():
        left[variable] = [value]
    to_do = [(variable, constraint) for constraint in constraints for variable in constraint[0]]
    while to_do:
        variable, constraint = to_do.pop()
        kept = supported(variable, constraint, left)
        if not kept:
            return None
        if kept != left[variable]:
            left[variable] = kept
            for affected in constraints:
                if variable in affected[0]:
                    to_do += [(other, affected) for other in affected[0] if other != variable]
    return left
    ### END SOLUTION


def by_constraints(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Domains | None:
    new = {v: [assignment[v]] if v in assignment else domains[v][:] for v in domains}
    queue = list(constraints)
    while queue:
        rule = queue.pop(0)
        for name in rule[0]:
            before, new[name] = new[name], supported(name, rule, new)
            if len(new[name]) < len(before):
                queue += [c for c in constraints if name in c[0] and c not in queue]
    return new if all(new.values()) else None


def by_changed_variables(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Domains | None:
    new = domains | {name: [value] for name, value in assignment.items()}
    changed = list(new)
    while changed:
        name = changed.pop()
        for scope, test in [each for each in constraints if name in each[0]]:
            rows = [row for row in product(*(new[v] for v in scope)) if test(*row)]
            if not rows:
                return None
            for other, column in zip(scope, zip(*rows, strict=True), strict=True):
                if len(set(column)) < len(new[other]):
                    new[other] = sorted(set(column))
                    changed.append(other)
    return new


def inputs(rng: Random) -> Iterator[Args | Case]:
    again = "When one domain shrinks, values in another can lose their support."
    yield {}, [], {}
    yield Case((each_of("A", 0, 1), [], {"A": 0}), why="An assigned variable has only its value.")
    yield each_of("A", 1, 3, 0), between("is_even", "A"), {}
    yield each_of("A", 1), between("is_even", "A"), {}
    yield each_of("AB", 0, 1), between("less", "AB"), {}
    yield each_of("AB", 0, 1), between("less", "AB"), {"A": 1}
    yield each_of("ABC", 0, 1), between("different", "AB", "BC", "AC"), {}
    yield each_of("ABC", 0, 1), between("different", "AB", "BC", "AC"), {"A": 0}
    yield Case((each_of("AB", *range(10)), between("less", "AB", "BA"), {}), why=again)
    for size in (3, 4, 4, 5, 6, 6):
        names = "".join(rng.sample("ABCDEF"[:size], size))
        links = rng.sample([a + b for a, b in pairwise(names)], size - 1)
        order = "".join(sorted(names))
        yield Case((each_of(order, *range(size)), between("less", *links), {}), why=again)
        yield Case((each_of(order, 0, 1), between("different", *links), {names[0]: 0}), why=again)
    for scope in ("ABC", "ACB", "CAB"):
        wide, narrow = between("adds_up", scope), between("less", "CD")
        for constraints in (wide + narrow, narrow + wide):
            yield Case((each_of("ABC", 1, 2, 3, 4) | {"D": [3]}, constraints, {}), why=again)
    # Only the last variable of the wide scope has anything to lose, once the first has shrunk.
    wide, narrow = between("adds_up", "ABC"), between("is_even", "A")
    for constraints in (wide + narrow, narrow + wide):
        yield Case(({"A": [1, 2], "B": [1], "C": [2, 3]}, constraints, {}), why=again)
    # Each constraint on the pair undermines a value that the other has passed already.
    for a, b in [([0, 2], [1, 4]), ([0, 3], [1, 2]), ([0, 3], [2, 4]), ([1, 2], [0, 3])]:
        pair = between("less", "AB") + between("next_to", "AB")
        for constraints in (pair, pair[::-1]):
            yield Case(({"A": a, "B": b}, constraints, {}), why=again)
    for size in (2, 3, 4, 5, 6) * 4:
        yield midway(rng, size)


def pruning_inputs(rng: Random) -> Iterator[Args]:
    """A long chain in no order, which takes a sweep for every link or two, and two bystanders."""
    chain = rng.sample(range(4, 204), 200)
    links = [(link, "different") for link in rng.sample(list(pairwise(chain)), 199)]
    constraints = [((0, 1), BYSTANDER), *links, ((2, 3), BYSTANDER)]
    yield {variable: [0, 1] for variable in range(204)}, constraints, {chain[0]: 0}


EXERCISE = Exercise(
    solver=ac3,
    statement="""
        **Input:** the domains of 0 to 6 variables, with 1 to 10 values each; the constraints, none
        of which names a variable twice; and a consistent assignment.

        **Output:** a new dictionary of domains, even if nothing changes, or `None` after a
        wipe-out. Cut each assigned variable down to its own value, then remove values until all
        that are left have support in every constraint. The order of the work does not change the
        result. Two constraints may have the same scope.

        `supported` is given, and does the looking for one arc. In it, `product` lists every way to
        pick one value from each list.

        **Pruning:** a long chain of variables, which takes many revisions to settle, and beside it
        two constraints whose variables never lose a value. The check counts how often you test
        those. Sweeping over all the arcs again and again tests them too often, so put an arc back
        on your list only when a variable of its constraint has lost a value.
    """,
    background=[CONVENTIONS, PRUNING, CSP, TESTS, CONSISTENT, SUPPORT, WIPE_OUT],
    contract=ARC_CONSISTENT,
    examples=[
        (each_of("ABC", 1, 2, 3), between("less", "AB", "BC"), {}),
        (each_of("ABC", 1, 2, 3), between("less", "AB", "BC"), {"A": 2}),
    ],
    inputs=inputs,
    pruning_inputs=pruning_inputs,
    points=5,
    given=["adds_up", "different", "is_even", "less", "next_to", "passes", "supported"],
    hints=[
        "The loop is `while to_do:`. Take one arc off the list and call `supported` with your own "
        "copy of the domains. The result is empty, or shorter than before, or the same.",
        "If it is shorter, store it. Then go through the constraints whose scope holds that "
        "variable, and add an arc for each *other* variable in the scope.",
        "Add arcs only when a domain really shrank. That is why the loop ends: domains cannot "
        "shrink for ever.",
    ],
    right=[Variant("queues-constraints", by_constraints), Variant("tables", by_changed_variables)],
    wrong=[
        Wrong("one-pass", ac3, {"if variable in affected[0]": "if False"}, Mistake.UNFINISHED),
        Wrong(
            "requeues-itself", ac3, {"other != variable]": "other == variable]"}, Mistake.UNFINISHED
        ),
        Wrong(
            "skips-the-same-pair",
            ac3,
            {"other != variable]": "other not in constraint[0]]"},
            Mistake.UNFINISHED,
        ),
        Wrong(
            "skips-the-same-scope",
            ac3,
            {"if variable in affected[0]": "if variable in affected[0] != constraint[0]"},
            Mistake.UNFINISHED,
        ),
        Wrong(
            "requeues-two-of-three",
            ac3,
            {"for other in affected[0]": "for other in affected[0][:2]"},
            Mistake.UNFINISHED,
        ),
        Wrong("ignores-assignment", ac3, {"left[variable] = [value]": "pass"}),
        Wrong("no-copy", ac3, {"dict(domains)": "domains"}, Mistake.REQUIREMENT),
        Wrong(
            "eats-the-constraints",
            by_constraints,
            {"list(constraints)": "constraints"},
            Mistake.CHANGED_INPUT,
        ),
        Wrong(
            "always-changed",
            by_constraints,
            {"< len(before)": "<= len(before)"},
            Mistake.FALSE_CHANGE,
        ),
        Wrong(
            "sweeps-everything",
            by_constraints,
            {"name in c[0] and ": ""},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
)
