"""DPLL, by hand."""

from random import Random

from backtrail.puzzles.boards import Conflict, Marks
from backtrail.puzzles.boards.drawing import Box, Drawing, Shape, Spot, rect, text
from backtrail.puzzles.clauses import ClausesBoard
from backtrail_course.by_hand import ByHand, Reply

from .formulas import Clauses, random_formula

Chosen = dict[int, bool]
VARIABLES = range(1, 7)


def spot_of(clause: list[int]) -> str:
    return f"clause {clause}"


def in_words(literal: int) -> str:
    return "not " * (literal < 0) + f"x{abs(literal)}"


def truth_in(box: Box, is_true: bool) -> list[Shape]:
    style, word = ("good", "true") if is_true else ("given", "false")
    return [rect(style, box, 6), text("ink", box[0] + 70, box[1] + 13, word, 13)]


class ClausesToTap(ClausesBoard):
    """The variables are large enough for a finger, and each literal shows whether it is true."""

    def name(self, spot: str) -> str:
        return super().name(spot) if spot.isdigit() else f"the {spot}"

    def _draw(self) -> Drawing:
        drawing = Drawing(f"The clauses {self.clauses}")
        for index, spot in enumerate(map(str, self.variables)):
            drawing.under.append(text("clue", 58 * index + 26, -12, self.name(spot), 15))
            drawing.spots[spot] = Spot((58 * index, 0, 52, 40), radius=8)
        for row, clause in enumerate(self.clauses):
            top = 54 + 34 * row
            drawing.spots[spot_of(clause)] = Spot((-4, top - 4, 364, 34), None, radius=8)
            drawing.over.append(text("ink", 34, top + 13, clause))
            for place, literal in enumerate(clause):
                left = 72 + 96 * place
                box, shows = (left, top, 90, 26), drawing.spots[str(abs(literal))].shows
                drawing.under.append(rect("cell", box, 6))
                drawing.over.append(text("clue", left + 26, top + 13, in_words(literal)))
                for value in True, False:
                    shows.setdefault(str(value), []).extend(truth_in(box, value == (literal > 0)))
        return drawing

    def conflict(self, marks: Marks, spot: str) -> Conflict | None:
        chosen = {int(each): value == "True" for each, value in marks.items()}
        for clause in self.clauses:
            if int(spot) in map(abs, clause) and not hopes(clause, chosen):
                return Conflict(f"every literal of {clause} would be false", [spot_of(clause)])
        return None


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
        f"Satisfy these {len(clauses)} clauses. Each literal's box shows whether the "
        "literal is true. A clause is a unit if one literal is open and the rest are false. Force "
        "the open literal to be true, by tapping its variable at the top. Take units in any order. "
        "With no unit, decide the lowest variable that has no value, True first. Step back at a "
        "conflict, or when both values have failed. When every variable has a value, save and "
        "finish. Finish too if x1 fails both ways."
    )


def hopes(clause: list[int], chosen: Chosen) -> list[int]:
    """Return the literals that are not false."""
    return [literal for literal in clause if chosen.get(abs(literal)) != (literal < 0)]


def conflict(chosen: Chosen, clauses: Clauses) -> Reply | None:
    for clause in clauses:
        if not hopes(clause, chosen):
            return Reply(f"every literal of {clause} is false, a conflict", [spot_of(clause)])
    return None


def units(chosen: Chosen, left: object, clauses: Clauses) -> dict[tuple[int, bool], Reply]:
    return {
        (abs(only[0]), only[0] > 0): Reply(
            f"the rest of {clause} is false, so “{in_words(only[0])}” must be true",
            [spot_of(clause)],
        )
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
