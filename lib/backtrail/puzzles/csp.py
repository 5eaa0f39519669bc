"""Constraint satisfaction problems: the vocabulary, and the functions that checks pass in."""

from collections.abc import Callable

Variable = int | str
Value = int
Domains = dict[Variable, list[Value]]
Assignment = dict[Variable, Value]
Scope = tuple[Variable, ...]
Constraint = tuple[Scope, Callable[..., bool]]
Model = tuple[Domains, list[Constraint]]

Prices = dict[Variable, dict[Value, int]]


def passes(constraint: Constraint, assignment: Assignment) -> bool:
    """Apply a constraint's test. Every variable in its scope must have a value."""
    scope, test = constraint
    return test(*[assignment[variable] for variable in scope])


def different(a: Value, b: Value) -> bool:
    return a != b


def less(a: Value, b: Value) -> bool:
    return a < b


def next_to(a: Value, b: Value) -> bool:
    return abs(a - b) == 1


def is_even(a: Value) -> bool:
    return a % 2 == 0


def adds_up(a: Value, b: Value, c: Value) -> bool:
    return a + b == c


def last_unassigned(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Variable:
    """A `choose`: the variable named last, reading the domains and then the scopes."""
    named = [*domains, *(variable for scope, _ in constraints for variable in scope)]
    return [variable for variable in named if variable not in assignment][-1]


def lowest_total(
    domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> Variable:
    """A `choose` that notices narrowing: the variable whose values add up to the least."""
    return min((sum(domains[v]), v) for v in domains if v not in assignment)[1]


def largest_first(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    """An `order`: from the largest value down."""
    return sorted(domains[variable], reverse=True)


def rotated(
    variable: Variable, domains: Domains, constraints: list[Constraint], assignment: Assignment
) -> list[Value]:
    """An `order` that starts one value further on for each constraint and each choice made."""
    values = list(domains[variable])
    start = (len(constraints) + len(assignment)) % max(len(values), 1)
    return values[start:] + values[:start]


def trim_once(domains: Domains, constraints: list[Constraint], assignment: Assignment) -> Domains:
    """A `narrow` that acts just after the first choice: the others in any scope lose their 0."""
    if len(assignment) != 1:
        return domains
    trimmed = {v for scope, _ in constraints for v in scope if v not in assignment}
    return {v: [x for x in domains[v] if x != 0 or v not in trimmed] for v in domains}


def vetoing(
    vetoes: list[tuple[Variable, Value, Variable, Value]],
) -> Callable[[Domains, list[Constraint], Assignment], Domains | None]:
    """Make a `narrow`. The veto ("A", 1, "B", 2) takes 2 from an unassigned B once A is 1."""

    def narrow(
        domains: Domains, constraints: list[Constraint], assignment: Assignment
    ) -> Domains | None:
        gone = {(y, b) for x, a, y, b in vetoes if assignment.get(x) == a and y not in assignment}
        left = {y: [b for b in domains[y] if (y, b) not in gone] for y in domains}
        return left if all(left.values()) else None

    return narrow


def total_price(prices: Prices) -> Callable[[Assignment], int]:
    """Make a `cost`: the sum of `prices[variable][value]` over the choices made."""
    return lambda assignment: sum(prices[v][value] for v, value in assignment.items())


def highest_price(prices: Prices) -> Callable[[Assignment], int]:
    """Make a `cost`: the price of the dearest choice made."""
    return lambda assignment: max((prices[v][x] for v, x in assignment.items()), default=0)
