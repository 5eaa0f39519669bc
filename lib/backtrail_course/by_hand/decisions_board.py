"""The board of a question that gives none: a line for each decision."""

import math
import textwrap

from backtrail.puzzles.boards.base import DrawnBoard
from backtrail.puzzles.boards.drawing import CELL, Drawing, Spot, rect, text

WIDTH = 330  # fits a phone at full size
LETTER = 8  # the width of one, in a name or in a pencil mark
LONGEST_BESIDE = 10  # letters: longer names go above their slots
LINE, GAP = 26, 8


class DecisionsBoard(DrawnBoard):
    """Each decision has its name in full, a slot, and its values in the order of reading."""

    naming, wording = "{}", "{name} = {value}"

    def __init__(self, domains: dict[str, list[str]]) -> None:
        self.domains = domains

    def _draw(self) -> Drawing:
        drawing = Drawing(f"{len(self.domains)} decisions and their values")
        longest = max((len(value) for row in self.domains.values() for value in row), default=1)
        longest_name = max(map(len, self.domains))
        is_beside = longest_name <= LONGEST_BESIDE
        left = LETTER * longest_name + 2 * GAP if is_beside else 0
        slot, cell = max(CELL, LETTER * longest + 2 * GAP), LETTER * longest + 14
        fitting = max(1, (WIDTH - left - slot - GAP) // cell)
        y = 0
        for name, values in self.domains.items():
            if is_beside:
                drawing.under.append(text("clue", (left - GAP) / 2, y + 16, name, 13))
            else:
                for words in textwrap.wrap(name, WIDTH // LETTER):
                    drawing.under.append(text("clue", 3.6 * len(words), y + 8, words, 13))
                    y += 18
            rows = math.ceil(len(values) / fitting) or 1
            across = math.ceil(len(values) / rows) or 1
            pencil = (left + slot + GAP, y + 3, across * cell, rows * LINE)
            drawing.under.append(rect("tag", pencil, 6))
            box = (left, y, slot, 32)
            drawing.spots[name] = Spot(box, radius=16, pencil=pencil, notes=values, across=across)
            y += 6 + rows * LINE + GAP
        return drawing
