"""What the by-hand questions share: constraints written as "A<B" or "A≠B", and their board."""

from itertools import combinations
from random import Random

from backtrail.puzzles.boards.drawing import Drawing, centre, rect, text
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
        super().__init__(domains, [(rule[0], rule[2]) for rule in rules])
        self.rules = rules

    def _draw(self) -> Drawing:
        drawing = super()._draw()
        for rule in self.rules:
            (x1, y1), (x2, y2) = (centre(drawing.spots[name].box) for name in rule[::2])
            x, y = (x1 + x2) / 2, (y1 + y2) / 2
            drawing.under += [rect("paper", (x - 14, y - 7, 28, 14), 4), text("ink", x, y, rule)]
        return drawing
