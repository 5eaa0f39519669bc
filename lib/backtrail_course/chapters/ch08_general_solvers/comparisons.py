"""What the by-hand questions share: constraints written as "A<B" or "A≠B", and their board."""

from itertools import combinations
from random import Random

from backtrail.puzzles.boards.drawing import Drawing, Spot, line, rect, ring, text
from backtrail.puzzles.csp_board import VariablesBoard

LetterDomains = dict[str, list[int]]


def holds(rule: str, values: dict[str, int]) -> bool:
    a, b = values[rule[0]], values[rule[2]]
    return a < b if rule[1] == "<" else a != b


def other_in(rule: str, name: str) -> str:
    return rule[2] if name == rule[0] else rule[0]


def random_rules(rng: Random, names: str, signs: str) -> list[str]:
    """Return a constraint for each sign, that between them hold every variable."""
    while True:
        pairs = sorted(rng.sample(list(combinations(names, 2)), len(signs)))
        if {name for pair in pairs for name in pair} == set(names):
            mixed = zip(pairs, rng.sample(signs, len(signs)), strict=True)
            return [sign.join(rng.sample(pair, 2) if sign == "<" else pair) for pair, sign in mixed]


class ComparisonsBoard(VariablesBoard):
    """Each constraint is an edge, with its text half way along."""

    def __init__(self, domains: LetterDomains, rules: list[str]) -> None:
        super().__init__(domains)
        self.rules = rules

    def _draw(self) -> Drawing:
        label = ", ".join(f"{name} from {' '.join(left)}" for name, left in self.domains.items())
        drawing = Drawing(f"Variables: {label}", domain=list("1234"))
        points = dict(zip(self.domains, ring(len(self.domains), 124), strict=True))
        ends = [(*points[rule[0]], *points[rule[2]]) for rule in self.rules]
        drawing.under += [line("edge", *each) for each in ends]
        for rule, (x1, y1, x2, y2) in zip(self.rules, ends, strict=True):
            x, y = (x1 + x2) / 2, (y1 + y2) / 2
            drawing.under += [
                rect("paper", (x - 15, y - 8, 30, 16), 4),
                text("ink", x, y, rule, 13),
            ]
        for name, (x, y) in points.items():
            middle, side = 1.25 * x, 1 if y > 0 else -1  # the domain lies clear of the edges
            pencil = (middle - 32, y + 36 * side - 12, 64, 24)
            drawing.under += [rect("tag", pencil, 6), text("clue", middle, y + 60 * side, name, 16)]
            box = (x - 20, y - 20, 40, 40)
            drawing.spots[name] = Spot(box, radius=20, pencil=pencil, notes=self.domains[name])
        return drawing
