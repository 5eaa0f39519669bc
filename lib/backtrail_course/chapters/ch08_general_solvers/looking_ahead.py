"""Forward checking with the fewest-values rule, by hand."""

from random import Random

from backtrail_course.by_hand import ByHand

from .comparisons import ComparisonsBoard, LetterDomains, holds, other_in, random_rules

Chosen = dict[str, int]


def instance(rng: Random) -> tuple[LetterDomains, list[str]]:
    while True:
        domains = {name: sorted(rng.sample(range(1, 5), rng.choice([2, 3, 3]))) for name in "ABCDE"}
        rules = random_rules(rng, "ABCDE", "<<≠≠≠≠")
        for _ in range(8):  # a solution that avoids the values tried first
            values = {name: rng.choice(domain[1:]) for name, domain in domains.items()}
            if all(holds(rule, values) for rule in rules):
                return domains, rules


def statement(domains: LetterDomains, rules: list[str]) -> str:
    return (
        f"The constraints are {', '.join(rules)}. Choose the variable with the fewest values left; "
        "on a tie, the highest degree; then the first in the alphabet. Place its smallest untried "
        "value, even if it has only one. Then cross out, in any order, each value of an unassigned "
        "variable that would break a constraint with it. Step back after a wipe-out, or when a "
        "variable has no value left to try. Save the first solution, and finish."
    )


def ruled_out(
    chosen: Chosen, left: LetterDomains, domains: LetterDomains, rules: list[str]
) -> dict[tuple[str, int], str]:
    return {
        (other, value): f"with {name} = {chosen[name]}, it would break {rule}"
        for name in list(chosen)[-1:]
        for rule in rules
        if name in rule and (other := other_in(rule, name)) in left
        for value in left[other]
        if not holds(rule, {name: chosen[name], other: value})
    }


def degree(name: str, left: LetterDomains, rules: list[str]) -> int:
    return sum(name in rule and other_in(rule, name) in left for rule in rules)


def fewest(
    chosen: Chosen, left: LetterDomains, domains: LetterDomains, rules: list[str]
) -> list[str]:
    return sorted(left, key=lambda name: (len(left[name]), -degree(name, left, rules)))[:1]


def must_wait(
    name: str, chosen: Chosen, left: LetterDomains, domains: LetterDomains, rules: list[str]
) -> str:
    [due] = fewest(chosen, left, domains, rules)
    if len(left[name]) > len(left[due]):
        return f"{name} has {len(left[name])} values left, and {due} has only {len(left[due])}"
    own, highest = degree(name, left, rules), degree(due, left, rules)
    if own < highest:
        return (
            f"{due} has as few values as {name}, and its degree is {highest} against {own}. "
            "Degree counts the constraints with other unassigned variables"
        )
    return f"{due} ties with {name} on values and on degree, and comes first in the alphabet"


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda domains, rules: domains,
    board=ComparisonsBoard,
    ruled_out=ruled_out,
    next_decision=fewest,
    order=must_wait,
    moves=(14, 30),
    first=(
        {"A": [1, 2], "B": [1, 2, 3], "C": [1, 3], "D": [1, 3, 4], "E": [1, 3, 4]},
        ["A≠C", "A<E", "B≠C", "B≠D", "C≠D", "E<D"],
    ),
    afterwards="You rejected nothing: whatever would have clashed had been crossed out already.",
    leads_to="fewest_values",
)
