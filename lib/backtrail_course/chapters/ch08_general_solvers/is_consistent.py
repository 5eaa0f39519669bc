from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CSP, TESTS
from .calls import live, spell_constraint
from .contracts import CONSISTENT
from .problems import WIDTHS, between, problem
from .vocabulary import Assignment, Constraint, adds_up, different, is_even, less, next_to, passes  # noqa: F401


def is_consistent(constraints: list[Constraint], assignment: Assignment) -> bool:
    """Does the assignment pass every constraint that can be tested so far?"""
    # A constraint can be tested once every variable in its scope has a value.
    # One failure settles the matter. A constraint that cannot be tested yet is no failure.
    ### BEGIN SOLUTION
    for constraint in constraints:
        scope = constraint[0]
        ready = all(variable in assignment for variable in scope)
        if ready and not passes(constraint, assignment):
            return False
    return True
    ### END SOLUTION


def by_collecting(constraints: list[Constraint], assignment: Assignment) -> bool:
    fine = True
    for scope, test in constraints:
        values = [assignment[name] for name in scope if name in assignment]
        if len(values) < len(scope):
            continue
        fine = fine and test(*values)
    return fine


def by_sets(constraints: list[Constraint], assignment: Assignment) -> bool:
    return all(passes(each, assignment) for each in constraints if set(each[0]) <= set(assignment))


def inputs(rng: Random) -> Iterator[Case]:
    waits = "A constraint cannot fail until its whole scope has values."
    yield Case(([], {}), why="With no constraints, nothing can fail.")
    yield Case((between("less", "AB"), {}), why=waits)
    yield Case((between("less", "BA"), {"A": 2, "B": 1}), why="The scope puts B first, and 1 < 2.")
    yield Case((between("adds_up", "ABC"), {"A": 2, "C": 1}), why=waits)
    yield Case((between("different", "AB"), {"A": 0, "B": 0}), why="0 is a value like any other.")
    yield Case(([((0, 1), "different")], {0: 2, 1: 2}), why="Variables 0 and 1 are both 2.")
    yield Case((between("less", "AC", "AB"), {"A": 2, "B": 1}), why="A is not less than B.")
    for tests in (("less", "different"), ("different", "less")):
        both = [(("A", "B"), test) for test in tests]
        yield Case((both, {"A": 2, "B": 1}), why="Two constraints may have the same scope.")
    for size in (2, 3, 4, 6):
        for name, width in WIDTHS.items():
            _, constraints, solution = problem(rng, max(size, width))
            scope = tuple(rng.sample(list(solution), width))
            some = {v: solution[v] for v in solution if v in scope or rng.random() < 0.5}
            yield Case((constraints, some), why="Every constraint that can be tested passes.")
            if not is_consistent(live([(scope, name)]), some):
                at = rng.randint(0, len(constraints))
                spoilt = [*constraints[:at], (scope, name), *constraints[at:]]
                yield Case((spoilt, some), why=f"{spell_constraint((scope, name))} fails.")
    yield Case((between("is_even", "A"), {"A": 1}), why="A scope may hold a single variable.")
    yield Case((between("adds_up", "ABC"), {"A": 1, "B": 1, "C": 1}), why="1 + 1 is not 1.")
    yield Case((between("less", "AB", "BA", "AB"), {"A": 1, "B": 2}), why="B is not less than A.")


EXERCISE = Exercise(
    solver=is_consistent,
    statement="""
        An assignment is **consistent** if it passes every constraint whose whole scope has values.

        **Input:** up to 20 constraints, and an assignment. A scope holds one or more different
        variables.

        **Output:** `True` if the assignment is consistent, and otherwise `False`.
    """,
    background=[CONVENTIONS, CSP, TESTS],
    given=["adds_up", "different", "is_even", "less", "next_to"],
    contract=CONSISTENT,
    examples=[
        (between("less", "AB", "BC"), {"A": 1, "B": 3}),
        (between("less", "AB", "BC"), {"B": 3, "C": 2}),
    ],
    inputs=inputs,
    points=2,
    hints=[
        "`constraint[0]` is the scope, and `variable in assignment` says whether a variable has "
        "a value.",
        "Return `False` as soon as a constraint is ready and `passes` says no. Return `True` only "
        "after the loop.",
    ],
    right=[Variant("collects", by_collecting), Variant("sets", by_sets)],
    wrong=[
        Wrong("tests-too-soon", is_consistent, {"ready and ": ""}),
        Wrong(
            "zero-is-unassigned",
            by_collecting,
            {"name in assignment": "assignment.get(name)"},
            Mistake.TAKEN_FOR_FALSE,
        ),
        Wrong("last-one-decides", by_collecting, {"fine and ": ""}, Mistake.OVERWRITTEN),
        Wrong("gives-up-at-unready", by_collecting, {"continue": "break"}, Mistake.SLIP),
        Wrong(
            "values-out-of-order",
            by_collecting,
            {"in scope if": "in sorted(scope) if"},
            Mistake.SLIP,
        ),
        Wrong("forgets-true", is_consistent, {"return True": "pass"}, Mistake.NO_RETURN),
    ],
)
