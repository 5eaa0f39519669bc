"""DPLL, by hand."""

from random import Random

from backtrail.puzzles.boards.drawing import Drawing, Spot, text
from backtrail.puzzles.clauses import ClausesBoard
from backtrail_course.by_hand import ByHand

from .formulas import Clauses, random_formula

Chosen = dict[int, bool]
VARIABLES = range(1, 7)


class ClausesToTap(ClausesBoard):
    """The variables are large enough for a finger, and each clause is also written as a list."""

    def _draw(self) -> Drawing:
        drawing = Drawing(f"{len(self.clauses)} clauses in {len(self.variables)} variables")
        for index, spot in enumerate(map(str, self.variables)):
            drawing.under.append(text("clue", 58 * index + 26, -12, self.name(spot), 15))
            drawing.spots[spot] = Spot((58 * index, 0, 52, 40), radius=8)
        for row, clause in enumerate(self.clauses):
            top = 56 + 32 * row
            drawing.under.append(text("clue", 34, top + 13, clause, 13))
            for place, literal in enumerate(clause):
                spot, left = str(abs(literal)), 118 + 92 * place
                words = "not " * (literal < 0) + self.name(spot)
                drawing.under.append(text("ink", left - 3 - 3.3 * len(words), top + 13, words))
                drawing.spots[spot].copies.append((left, top, 42, 26))
        return drawing


def instance(rng: Random) -> tuple[Clauses]:
    """Return a formula with a trap, in which x1 or x2 forces its way to a conflict."""
    while True:
        bait = rng.choice([1, 1, 2])
        others = rng.sample([each for each in VARIABLES if each > bait], 3)
        a, b, c = (rng.choice([each, -each]) for each in others)
        trap = [[-bait, a], [-a, b], [rng.choice([-bait, -a]), -b, c], [-b, -c]]
        clauses = trap + random_formula(rng, len(VARIABLES), [2, 2, 3])
        if len({*map(frozenset, clauses)}) == 7 and len({abs(x) for c in clauses for x in c}) == 6:
            return ([sorted(clause, key=abs) for clause in rng.sample(clauses, 7)],)


def statement(clauses: Clauses) -> str:
    return (
        f"Satisfy `{clauses}`. Whenever a clause is a unit, force its open literal; take units in "
        "any order. When there is none, decide the lowest variable that has no value, True first. "
        "At a conflict, or when both values have failed, step back: that takes away one decision "
        "and all that it forced. When every variable has a value, save and finish. Finish too "
        "if x1 fails both ways. A box shows its variable's value, before any “not”."
    )


def hopes(clause: list[int], chosen: Chosen) -> list[int]:
    """Return the literals that are not false."""
    return [literal for literal in clause if chosen.get(abs(literal)) != (literal < 0)]


def conflict(chosen: Chosen, clauses: Clauses) -> str:
    false = (clause for clause in clauses if not hopes(clause, chosen))
    return next((f"every literal of {clause} is false, a conflict" for clause in false), "")


def units(chosen: Chosen, left: object, clauses: Clauses) -> dict[tuple[int, bool], str]:
    return {
        (abs(only[0]), only[0] > 0): f"the rest of {clause} is false"
        for clause in clauses
        if len(only := hopes(clause, chosen)) == 1 and abs(only[0]) not in chosen
    }


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda clauses: dict.fromkeys(VARIABLES, (True, False)),
    board=ClausesToTap,
    dead_end=conflict,
    forced=units,
    verbs={"write": "Force", "place": "Decide", "save": "Save solution"}
    | {"back": "Step back", "done": "Finish"},
    moves=(12, 26),
    first=([[-2, 6], [-3, -6], [2, 6], [-1, -5], [1, 4, 6], [5, -6], [-2, 5, 6]],),
    afterwards="Only your decisions are nodes of the tree. Propagation did the rest.",
    leads_to="dpll",
)
