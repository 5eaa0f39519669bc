from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Any

from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Args, Case, Exercise, Fault, Mistake, Variant, Wrong

from .background import CONSISTENT, CSP, TESTS
from .calls import TakesConstraints
from .contracts import FIRST_SOLUTION
from .is_consistent import is_consistent
from .problems import between, each_of, problem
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


def any_solution(domains: Domains, constraints: list[Constraint]) -> Assignment | None:
    """A solution, or None if there is none."""

    # Write an inner recursive function of the assignment so far.
    # Unless every variable has a value, take one that has none, and try each value of its domain.
    # Go deeper only if the new assignment is consistent. Pass the first solution up at once.
    ### BEGIN SOLUTION
    def extend(assignment: Assignment) -> Assignment | None:
        unassigned = [variable for variable in domains if variable not in assignment]
        if not unassigned:
            return assignment
        variable = unassigned[0]
        for value in domains[variable]:
            longer = {**assignment, variable: value}
            if is_consistent(constraints, longer):
                solution = extend(longer)
                if solution is not None:
                    return solution
        return None

    return extend({})
    ### END SOLUTION


def by_undoing(domains: Domains, constraints: list[Constraint]) -> Assignment | None:
    names = list(reversed(domains))
    chosen: Assignment = {}

    def search(index: int) -> bool:
        if index == len(names):
            return True
        for value in domains[names[index]]:
            chosen[names[index]] = value
            if is_consistent(constraints, chosen) and search(index + 1):
                return True
            del chosen[names[index]]
        return False

    return chosen if search(0) else None


def by_testing(domains: Domains, constraints: list[Constraint]) -> Assignment | None:
    for values in product(*domains.values()):
        assignment = dict(zip(domains, values, strict=True))
        if all(passes(constraint, assignment) for constraint in constraints):
            return assignment
    return None


class AnySolution(TakesConstraints):
    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        if value is not None and case.expected is not None:
            case = case._replace(expected=value)  # it need not be the reference's solution
        return iter(FIRST_SOLUTION.faults(case, value, after))


def inputs(rng: Random) -> Iterator[Args | Case]:
    yield Case(({}, []), why="With no variables, the empty assignment is the solution.")
    yield {"A": []}, []
    yield {0: [0]}, []
    yield {"A": [1]}, between("is_even", "A")
    yield each_of("ABC", 0, 1), between("different", "AB", "BC", "AC")
    yield each_of("ABC", 2, 1, 0), between("less", "AB", "BC")
    yield each_of("ABC", 0, 1, 2), between("less", "AB", "BC")
    yield each_of("ABC", 0, 1, 2), between("less", "CB", "BA")
    for size in (2, 3, 3, 4, 4, 5, 6):
        domains, constraints, _ = problem(rng, size)
        yield domains, constraints
        scope = tuple(rng.sample(list(domains), 2))
        yield domains, [*constraints, (scope, "less"), (scope[::-1], "less")]


EXERCISE = Exercise(
    solver=any_solution,
    statement="""
        **Input:** the domains of 0 to 6 variables, with up to 5 values each, and the constraints.

        **Output:** any solution, or `None` if there is none. With no variables, the solution is the
        empty assignment, `{}`.
    """,
    background=[CONVENTIONS, CSP, TESTS, CONSISTENT],
    given=["adds_up", "different", "is_even", "less", "next_to", "passes"],
    contract=AnySolution(plain=2),
    examples=[
        (each_of("AB", 1, 2), between("less", "AB")),
        (each_of("AB", 1), between("less", "AB")),
    ],
    inputs=inputs,
    points=0,
    hints=[
        "This is a search for one answer. A decision is a variable's value, and the check is your "
        "`is_consistent`.",
        "`{**assignment, variable: value}` is a new dictionary with one more entry. If each branch "
        "gets its own, there is nothing to undo.",
        "Let the inner function return a solution or `None`. Return what the deeper call gave only "
        "if it `is not None`; otherwise let the loop go on.",
    ],
    right=[Variant("undoes", by_undoing), Variant("tests-at-the-end", by_testing)],
    wrong=[
        Wrong(
            "returns-the-first-branch",
            any_solution,
            {"if solution is not None:": "if True:"},
            Mistake.OVER_PRUNING,
        ),
        Wrong(
            "checks-too-early",
            any_solution,
            {"(constraints, longer)": "(constraints, assignment)"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("forgets-undo", by_undoing, {"del chosen[names[index]]": "pass"}, Mistake.NO_UNDO),
        Wrong("one-constraint-will-do", by_testing, {"if all(": "if any("}),
    ],
    equivalent_mutants={
        "return None => pass": "A function that ends returns None.",
        "variable = unassigned[0] => variable = unassigned[-1]": "Any variable may come next.",
    },
)
