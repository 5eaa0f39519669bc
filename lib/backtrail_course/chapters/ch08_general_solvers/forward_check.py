from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, FORWARD_CHECKING, TESTS, WIPE_OUT
from .contracts import FORWARD_CHECKED
from .is_consistent import is_consistent
from .problems import between, each_of, midway
from .vocabulary import (  # noqa: F401
    Assignment,
    Constraint,
    Domains,
    adds_up,
    different,
    is_even,
    less,
    next_to,
    passes,
)


def forward_check(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Domains | None:
    """New domains without the values that the assignment rules out; None after a wipe-out."""
    # Start from a copy of the domains: the solver still needs the old ones for its next branch.
    # Find the constraints that have exactly one unassigned variable.
    # Keep those values of that variable with which the constraint would pass.
    ### BEGIN SOLUTION
    left = dict(domains)
    for constraint in constraints:
        waiting = [variable for variable in constraint[0] if variable not in assignment]
        if len(waiting) == 1:
            [last] = waiting
            left[last] = [
                value for value in left[last] if passes(constraint, {**assignment, last: value})
            ]
            if not left[last]:
                return None
    return left
    ### END SOLUTION


def by_removing(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Domains | None:
    new = {name: values[:] for name, values in domains.items()}
    for scope, test in constraints:
        free = set(scope) - set(assignment)
        if len(free) != 1:
            continue
        name = free.pop()
        for value in new[name][:]:
            if not test(*[assignment.get(other, value) for other in scope]):
                new[name].remove(value)
    return new if all(new.values()) else None


def by_variable(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> dict[object, set[int]] | None:
    left: dict[object, set[int]] = {name: {value} for name, value in assignment.items()}
    for name in domains.keys() - assignment.keys():
        left[name] = {
            v for v in domains[name] if is_consistent(constraints, assignment | {name: v})
        }
    return None if set() in left.values() else left


def inputs(rng: Random) -> Iterator[Args | Case]:
    yield {}, [], {}
    yield each_of("AB", 0, 1), between("less", "AB"), {"A": 0, "B": 1}
    yield each_of("AB", 0, 1), between("less", "AB"), {}
    yield each_of("AB", 0, 1), between("different", "AB"), {"A": 0}
    yield each_of("AB", 0, 1), between("less", "AB"), {"A": 1}
    yield each_of("AB", 0, 1, 2, 3), between("less", "BA"), {"A": 1}
    yield each_of("ABC", 1, 2), between("different", "AB", "BC"), {"A": 1}
    yield each_of("ABC", 1, 2, 3), between("adds_up", "ABC"), {"B": 2}
    yield Case(
        (each_of("A", 1, 0), between("is_even", "A"), {}),
        why="A constraint on a single variable has just that one unassigned.",
    )
    for scope in ("ABC", "ACB", "CAB"):
        yield each_of("ABC", 1, 2, 3), between("adds_up", scope), {"A": 1, "B": 2}
    yield {"A": [1], "B": [0, 1, 2]}, between("less", "AB"), {"A": 1}
    for values in ((1, 2), (1, 2, 3)):
        yield Case(
            (each_of("ABC", *values), between("different", "AC", "BC"), {"A": 1, "B": 2}),
            why="Both A and B take a value from C.",
        )
    for size in (2, 3, 4, 5, 6) * 6:
        yield midway(rng, size)


EXERCISE = Exercise(
    solver=forward_check,
    statement="""
        **Input:** the domains of 0 to 6 variables, none of them empty; the constraints, none of
        which names a variable twice; and a consistent assignment.

        **Output:** a new dictionary, even if nothing changes, with the domain that forward checking
        leaves to every variable; or `None` after a wipe-out. Use every constraint that has exactly
        one unassigned variable. A variable that is down to one value still counts as unassigned. An
        assigned variable may keep its domain, or be cut down to its own value.
    """,
    background=[CONVENTIONS, CSP, TESTS, CONSISTENT, FORWARD_CHECKING, WIPE_OUT],
    given=["adds_up", "different", "is_even", "less", "next_to"],
    contract=FORWARD_CHECKED,
    examples=[
        (each_of("ABC", 1, 2, 3), between("less", "AB", "BC"), {"A": 2}),
        (each_of("ABC", 1, 2, 3), between("less", "AB", "BC"), {"A": 3}),
    ],
    inputs=inputs,
    hints=[
        "For each constraint, list the variables of its scope that are not in `assignment`. You "
        "have work to do only when that list has length 1.",
        "`passes(constraint, {**assignment, variable: value})` tries a value without assigning it.",
        "`dict(domains)` is a new dictionary that holds the *same* lists. So give the variable a "
        "new list, built from what it has left so far, and never call `remove` on the old one.",
    ],
    right=[Variant("removes", by_removing), Variant("by-variable", by_variable)],
    wrong=[
        Wrong("no-copy", forward_check, {"dict(domains)": "domains"}, Mistake.REQUIREMENT),
        Wrong("shallow-copy", by_removing, {"values[:]": "values"}, Mistake.CHANGED_INPUT),
        Wrong(
            "removes-while-looping",
            by_removing,
            {"new[name][:]": "new[name]"},
            Mistake.CHANGED_IN_LOOP,
        ),
        Wrong(
            "restores-earlier-cuts",
            forward_check,
            {"in left[last]": "in domains[last]"},
            Mistake.SLIP,
        ),
        Wrong("misses-wipe-out", by_removing, {" if all(new.values()) else None": ""}),
        Wrong(
            "pairs-only",
            by_removing,
            {"len(free) != 1": "len(free) != 1 or len(scope) != 2"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("forgets-return", forward_check, {"return left": "pass"}, Mistake.NO_RETURN),
    ],
)
