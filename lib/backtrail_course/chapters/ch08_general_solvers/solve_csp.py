from collections.abc import Callable, Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail_course.chapters.conventions import CONVENTIONS, PRUNING
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import CONSISTENT, CSP, TESTS
from .contracts import FIRST_SOLUTION
from .is_consistent import is_consistent
from .problems import between, each_of, problem
from .vocabulary import (  # noqa: F401
    Assignment,
    Constraint,
    Domains,
    Value,
    Variable,
    adds_up,
    different,
    is_even,
    largest_first,
    last_unassigned,
    less,
    lowest_total,
    next_to,
    passes,
    rotated,
    trim_once,
    vetoing,
)


def first_unassigned(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Variable:
    return next(variable for variable in domains if variable not in assignment)


def as_listed(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    return domains[variable]


def no_narrowing(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Domains:
    return domains


def solve_csp(
    domains: Domains,
    constraints: list[Constraint],
    choose: Callable[..., Variable] = first_unassigned,
    order: Callable[..., list[Value]] = as_listed,
    narrow: Callable[..., Domains | None] = no_narrowing,
) -> Assignment | None:
    """The first solution that the three helpers lead to, or None."""

    # Write an inner recursive function of the domains that are left and the assignment so far.
    # Unless every variable has a value, choose one and try its values in order.
    # Go deeper only if the new assignment is consistent and narrow does not return None,
    # and hand down the domains that narrow did return.
    ### BEGIN SOLUTION
    def extend(left: Domains, assignment: Assignment) -> Assignment | None:
        if len(assignment) == len(domains):
            return assignment
        variable = choose(left, constraints, assignment)
        for value in order(variable, left, constraints, assignment):
            longer = {**assignment, variable: value}
            if not is_consistent(constraints, longer):
                continue
            narrowed = narrow(left, constraints, longer)
            if narrowed is not None:
                solution = extend(narrowed, longer)
                if solution is not None:
                    return solution
        return None

    return extend(domains, {})
    ### END SOLUTION


def by_undoing(
    domains: Domains,
    constraints: list[Constraint],
    choose: Callable[..., Variable] = first_unassigned,
    order: Callable[..., list[Value]] = as_listed,
    narrow: Callable[..., Domains | None] = no_narrowing,
) -> Assignment | None:
    chosen: Assignment = {}

    def search(before: Domains) -> bool:
        now = narrow(before, constraints, chosen)
        if now is None or not is_consistent(constraints, chosen):
            return False
        if len(chosen) == len(now):
            return True
        name = choose(now, constraints, chosen)
        for value in order(name, now, constraints, chosen):
            chosen[name] = value
            if search({**now, name: [value]}):
                return True
            del chosen[name]
        return False

    return chosen if search(domains) else None


def by_stack(
    domains: Domains,
    constraints: list[Constraint],
    choose: Callable[..., Variable] = first_unassigned,
    order: Callable[..., list[Value]] = as_listed,
    narrow: Callable[..., Domains | None] = no_narrowing,
) -> Assignment | None:
    stack: list[tuple[Domains, Assignment]] = [(domains, {})]
    while stack:
        left, assignment = stack.pop()
        if assignment.keys() == left.keys():
            return assignment
        name = choose(left, constraints, assignment)
        for value in reversed(order(name, left, constraints, assignment)):
            child = assignment | {name: value}
            smaller = narrow(left, constraints, child)
            if smaller and is_consistent(constraints, child):
                stack.append((smaller, child))
    return None


def inputs(rng: Random) -> Iterator[Args | Case]:
    yield Case(({}, []), why="With no variables, the empty assignment is the solution.")
    yield {"A": []}, []
    yield {"A": [1]}, between("is_even", "A")
    yield each_of("ABC", 0, 1), between("different", "AB", "BC", "AC")
    yield each_of("ABC", 2, 1, 0), between("less", "AB", "BC")
    yield each_of("ABC", 0, 1, 2), between("less", "CB", "BA")
    two = each_of("AB", 0, 1), between("different", "AB")
    yield Case((*two, {"choose": "last_unassigned"}), why="This choose picks B first.")
    yield Case((*two, {"order": "largest_first"}), why="This order tries 1 first.")
    yield Case(
        (each_of("AB", 0, 1), [], {"narrow": ("vetoing", [("A", 0, "B", 0)])}),
        why="Once A is 0, this narrow takes 0 out of B's domain.",
    )
    yield Case(
        ({"A": [0, 1], "B": [0]}, [], {"narrow": ("vetoing", [("A", 0, "B", 0)])}),
        why="Once A is 0, this narrow returns None.",
    )
    yield Case(
        (
            {"A": [0, 1], "B": [0, 1], "C": [0]},
            between("different", "BC"),
            {"narrow": ("vetoing", [("A", 0, "B", 1)])},
        ),
        why="What narrow takes from B while A is 0 is back when A is 1.",
    )
    yield Case(
        (
            {"A": [0], "B": [1, 3], "C": [1, 2, 4]},
            between("different", "BC"),
            {"choose": "lowest_total", "narrow": ("vetoing", [("A", 0, "C", 4)])},
        ),
        why="Given the narrowed domains, this choose picks C before B.",
    )
    yield Case(
        (each_of("AB", 0, 1), between("different", "BA"), {"choose": "last_unassigned"}),
        why="Given the constraints, this choose picks A first.",
    )
    yield Case(
        (each_of("AB", 0, 1, 2), between("different", "AB"), {"order": "rotated"}),
        why="This order depends on the constraints and on the assignment.",
    )
    yield Case(
        (each_of("AB", 0, 1, 2), [], {"order": "rotated"}),
        why="This order starts at 1 for the second variable.",
    )
    yield Case(
        (each_of("ABC", 0, 2), between("is_even", "C"), {"narrow": "trim_once"}),
        why="This narrow takes C's 0 once A is chosen. Its next call must get what it left.",
    )
    for size in (2, 3, 3, 4, 4, 5, 6):
        domains, constraints, _ = problem(rng, size)
        yield domains, constraints
        scope = tuple(rng.sample(list(domains), 2))
        yield domains, [*constraints, (scope, "less"), (scope[::-1], "less")]
        yield domains, constraints, {"choose": "last_unassigned", "order": "largest_first"}
        pairs = [rng.sample(list(domains), 2) for _ in range(2 * size)]
        vetoes = [(x, rng.choice(domains[x]), y, rng.choice(domains[y])) for x, y in pairs]
        yield domains, constraints[::2], {"choose": "lowest_total", "narrow": ("vetoing", vetoes)}


def pruning_inputs(rng: Random) -> Iterator[Args]:
    for _ in range(2):
        values = rng.sample(range(5), 3)
        yield dict.fromkeys(range(24), values), [((i, i + 1), "different") for i in range(23)]


EXERCISE = Exercise(
    solver=solve_csp,
    statement="""
        Write a backtracking solver that leaves three decisions to **helper** functions:

        - `choose(domains, constraints, assignment)` returns the unassigned variable to take next.
        - `order(variable, domains, constraints, assignment)` returns that variable's values, as a
          list in the order to try them.
        - `narrow(domains, constraints, assignment)` returns the domains to go on with after the
          latest choice, or `None` for a dead end.

        The answer cell starts with the plainest three, which are the defaults: take the first
        variable, keep the values as listed, and rule nothing out.

        **Input:** the domains of 0 to 6 variables, with up to 5 values each; the constraints; and
        perhaps some helpers, passed by name.

        **Output:** the first solution that you reach, or `None` if there is none. At each step, ask
        `choose` for a variable and try its values as `order` lists them. If the longer assignment
        is consistent, pass it to `narrow`, and use the domains that come back for everything below
        that choice, helpers included.

        To see that your solver really uses its helpers, the check also calls it with some that lead
        to a different solution. For instance, `order=largest_first` tries the largest value first.
        If a report names one that you do not know, such as `vetoing`, run `help(vetoing)`.

        **Pruning:** 24 variables, far too many if you test only at the end.
    """,
    background=[CONVENTIONS, PRUNING, CSP, TESTS, CONSISTENT],
    given=[
        "adds_up",
        "different",
        "is_even",
        "less",
        "next_to",
        "passes",
        "largest_first",
        "last_unassigned",
        "lowest_total",
        "rotated",
        "trim_once",
        "vetoing",
    ],
    contract=FIRST_SOLUTION,
    examples=[
        (each_of("AB", 1, 2, 3), between("less", "AB")),
        (each_of("AB", 1, 2, 3), between("less", "AB"), {"order": "largest_first"}),
        (each_of("AB", 1), between("less", "AB")),
    ],
    inputs=inputs,
    pruning_inputs=pruning_inputs,
    points=6,
    hints=[
        "This is ordinary backtracking: check, choose, recurse, undo. Get it working with "
        "`choose` and `order` first, and add `narrow` afterwards.",
        "`{**assignment, variable: value}` is a new dictionary with one more entry. If each branch "
        "gets its own, there is nothing to undo.",
        "Give the result of `narrow` a name of its own. The next value in the loop must start from "
        "the domains as they were before.",
    ],
    right=[Variant("undoes", by_undoing), Variant("stack", by_stack)],
    wrong=[
        Wrong(
            "ignores-choose",
            solve_csp,
            {"variable = choose(": "variable = first_unassigned("},
            Mistake.UNUSED_ARGUMENT,
        ),
        Wrong(
            "ignores-order",
            by_undoing,
            {"order(name, now, constraints, chosen)": "now[name]"},
            Mistake.UNUSED_ARGUMENT,
        ),
        Wrong(
            "drops-narrowed-domains", solve_csp, {"extend(narrowed,": "extend(left,"}, Mistake.SLIP
        ),
        Wrong(
            "chooses-from-old-domains", solve_csp, {"choose(left,": "choose(domains,"}, Mistake.SLIP
        ),
        Wrong(
            "narrowing-leaks",
            solve_csp,
            {"solution = extend(": "left = narrowed\n                solution = extend("},
            Mistake.BRANCH_LEAK,
        ),
        Wrong("forgets-undo", by_undoing, {"del chosen[name]": "pass"}, Mistake.NO_UNDO),
        Wrong(
            "trusts-narrow",
            by_stack,
            {" and is_consistent(constraints, child)": ""},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong(
            "tests-at-the-end",
            by_undoing,
            {
                " or not is_consistent(constraints, chosen)": "",
                "len(now):\n            return True": "len(now):\n            "
                "return is_consistent(constraints, chosen)",
            },
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
    equivalent_mutants={"return None => pass": "A function that ends returns None."},
)
