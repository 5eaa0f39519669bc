from collections.abc import Iterator
from itertools import permutations
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, FORWARD_CHECKING, TESTS, WIPE_OUT
from .calls import Written, live
from .contracts import BEST_VALUES, tied
from .forward_check import forward_check
from .is_consistent import is_consistent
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


def least_constraining(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    """The variable's values, starting with the one that leaves the others the most room."""

    # Score a value by pretending to assign it and calling your forward_check.
    # Then sort the values by their scores, into a new list.
    ### BEGIN SOLUTION
    def room(value: Value) -> int:
        longer = {**assignment, variable: value}
        left = forward_check(domains, constraints, longer)
        if left is None:
            return 0
        return sum(len(left[other]) for other in left if other not in longer)

    return sorted(domains[variable], key=room, reverse=True)
    ### END SOLUTION


def by_losses(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    others = [name for name in domains if name != variable and name not in assignment]
    scored = []
    for value in domains[variable]:
        trial = dict(assignment)
        trial[variable] = value
        after = forward_check(domains, constraints, trial)
        lost = 1e9 if after is None else sum(len(domains[v]) - len(after[v]) for v in others)
        scored.append((lost, value))
    return [value for _, value in sorted(scored)]


def by_counting(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    scores = {}
    for value in domains[variable]:
        trial = assignment | {variable: value}
        counts = []
        for name in domains.keys() - trial.keys():
            rules = [each for each in constraints if name in each[0]]
            counts.append(sum(is_consistent(rules, trial | {name: v}) for v in domains[name]))
        scores[value] = sum(counts) if all(counts) else -1
    return sorted(scores, key=lambda value: scores[value])[::-1]


def _explained(
    variable: Variable, domains: Domains, written: list[Written], assignment: Assignment
) -> list[Case]:
    """The case, unless one of the values breaks a constraint outright."""
    constraints, facts = live(written), {}
    for value in domains[variable]:
        longer = assignment | {variable: value}
        if not is_consistent(constraints, longer):
            return []
        left = forward_check(domains, constraints, longer)
        room = sum(len(left[name]) for name in left if name not in longer) if left else None
        facts[value] = "causes a wipe-out" if room is None else f"leaves {room}"
    why = "; ".join(f"{variable} = {value} {fact}" for value, fact in facts.items()) + "."
    groups = [[v for v in facts if facts[v] == fact] for fact in dict.fromkeys(facts.values())]
    return [Case((variable, domains, written, assignment), rule=tied(groups), why=why)]


def inputs(rng: Random) -> Iterator[Case]:
    yield from _explained("A", each_of("A", 1, 0), [], {})
    yield from _explained("A", each_of("AB", 0, 1, 2), between("different", "AB"), {})
    yield from _explained("A", {"A": [1, 2], "B": [0]}, between("less", "AB"), {})
    for values in ([0, 1], [1, 0]):
        yield from _explained("A", {"A": values, "B": [0]}, between("different", "AB"), {})
        yield from _explained("A", {"A": values, "B": [1, 2]}, between("different", "AB"), {})
        # A wipe-out is worst, though the other value removes more.
        domains: Domains = {"A": values, "B": [0], "C": [1, 2], "D": [1, 2]}
        yield from _explained("A", domains, between("different", "AB", "AC", "AD"), {})
        domains = {"A": values, "B": [1, 2], "C": [1, 3, 2]}
        yield from _explained(
            "A", domains, between("adds_up", "ABC") + between("less", "AC"), {"B": 2}
        )
        # Only the assignment shows that B's 0 is gone already.
        domains = {"A": values, "B": [0, 2], "C": [0], "D": [1, 2], "E": [0, 2]}
        constraints = between("different", "AB", "AD", "AE", "CB", "CE")
        yield from _explained("A", domains, constraints, {"C": 0})
        # The totals favour 0. The smallest domain left, or the product of the sizes, favours 1.
        domains = {"A": values, "B": [0, 2], "C": [1, 2, 3, 4], "D": [1, 2, 3, 4]}
        yield from _explained("A", domains, between("different", "AB", "AC", "AD"), {})
    neighbours: list[Domains] = [
        {"B": [0, 3], "C": [1, 3]},  # two tie for last place
        {"B": [0, 3], "C": [3]},  # two tie for first place
        {"B": [0], "C": [1]},  # two cause a wipe-out
        {"B": [0, 1, 3], "C": [0, 3]},  # all three differ
    ]
    for others in neighbours:
        for order in permutations(range(3)):
            domains = each_of("A", *order) | others
            yield from _explained("A", domains, between("different", "AB", "AC"), {})
    for size in (2, 3, 4, 5) * 4:
        for _ in range(20):
            domains, constraints, assignment = midway(rng, size)
            variable = rng.choice([name for name in domains if name not in assignment])
            cases = _explained(variable, domains, constraints, assignment)
            if cases:
                yield from cases
                break


EXERCISE = Exercise(
    solver=least_constraining,
    statement="""
        **Input:** an unassigned variable; the domains of 0 to 6 variables, none of them empty; the
        constraints, none of which names a variable twice; and a consistent assignment. Each of the
        variable's values is consistent with the assignment.

        **Output:** a new list of all the variable's values. Score each by how many values forward
        checking would leave, in all, to the other unassigned variables. The highest score comes
        first, and values that cause a wipe-out come last. Ties may be in any order.
    """,
    background=[CONVENTIONS, CSP, TESTS, CONSISTENT, FORWARD_CHECKING, WIPE_OUT],
    given=["adds_up", "different", "is_even", "less", "next_to", "passes"],
    contract=BEST_VALUES,
    examples=[("B", each_of("AB", 1, 2, 3), between("less", "AB"), {})],
    inputs=inputs,
    points=3,
    hints=[
        "Write an inner function that takes one value and returns its score. Remember that "
        "`forward_check` may return `None`: score that lower than anything else.",
        "`sorted(values, key=score, reverse=True)` makes a new list with the highest score first. "
        "`values.sort(...)` would change the domain that you were given.",
    ],
    right=[Variant("losses", by_losses), Variant("counts", by_counting)],
    wrong=[
        Wrong("most-first", least_constraining, {", reverse=True": ""}, Mistake.WRONG_ORDER),
        Wrong("wipe-out-first", by_losses, {"1e9": "0"}, Mistake.WRONG_ORDER),
        Wrong(
            "wipe-out-unnoticed", by_counting, {" if all(counts) else -1": ""}, Mistake.WRONG_ORDER
        ),
        Wrong(
            "multiplies-the-sizes",
            by_counting,
            {
                "sum(counts)": "prod(counts)",
                "scores = {}": "from math import prod\n    scores = {}",
            },
            Mistake.WRONG_ORDER,
        ),
        Wrong("forgets-assignment", by_losses, {"dict(assignment)": "{}"}, Mistake.WRONG_ORDER),
        Wrong(
            "really-assigns", by_losses, {"dict(assignment)": "assignment"}, Mistake.CHANGED_INPUT
        ),
        Wrong(
            "ties-overwrite",
            by_losses,
            {"sorted(scored)": "sorted(dict(scored).items())"},
            Mistake.SLIP,
        ),
        Wrong(
            "returns-scores",
            by_losses,
            {"[value for _, value in sorted(scored)]": "sorted(scored)"},
            Mistake.WRONG_SHAPE,
        ),
    ],
    equivalent_mutants={
        "return 0 => return -1": (
            "Either is below the score of any value that leaves the others something."
        ),
    },
)
