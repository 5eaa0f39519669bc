"""The end of a Sudoku, by propagation and guessing, by hand."""

from functools import lru_cache
from random import Random

from backtrail.puzzles.boards.drawing import Drawing
from backtrail.puzzles.boards.partial_answers import cell_id
from backtrail.puzzles.pencil import UNITS, Cell
from backtrail.puzzles.sudoku import SudokuBoard
from backtrail_course.by_hand import ByHand

from .positions import disguised

Chosen = dict[Cell, int]

ENDINGS = [  # in each, singles run dry and a guess can fail
    "278415396643.79.155193..74.395.4.187827153469164798523951.34.7.4865279317329.1.54",
    "..9586.316182375495.341968.8.19.5.63937862154.653.189.184753926396128475752694318",
    "2175384968654792319436128..3962..18.78419356252186.3.917938.62.4589267136327.19.8",
    "5.1.8379.37..598.182971643563719425841532867998256714379.83251.2536419871.89753..",
    "91273645875.481.92.8492571.86735412929.178.4..41692.87.7.819234429563871138247965",
    "2.34518.99.12.845.485.961.23596427186489173251275836947928.45.1836125947514..928.",
]
UNITS_OF = {
    cell: [name for name, unit in UNITS.items() if cell in unit]
    for cell in (divmod(index, 9) for index in range(81))
}


@lru_cache(maxsize=1)
def pencil_marks(text: str) -> dict[Cell, list[int]]:
    held = {name: {text[9 * r + c] for r, c in unit} for name, unit in UNITS.items()}
    return {
        cell: [d for d in range(1, 10) if all(str(d) not in held[name] for name in names)]
        for cell, names in UNITS_OF.items()
        if text[9 * cell[0] + cell[1]] == "."
    }


class PencilledSudoku(SudokuBoard):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text

    def _draw(self) -> Drawing:
        drawing = super()._draw()
        for cell, digits in pencil_marks(self.text).items():
            drawing.spots[cell_id(*cell)].notes = [str(digit) for digit in digits]
        return drawing


def instance(rng: Random) -> tuple[str]:
    digits = [str(digit or ".") for row in disguised(rng.choice(ENDINGS), rng) for digit in row]
    digits[rng.randrange(81)] = "."
    return ("".join(digits),)


def statement(text: str) -> str:
    return (
        "The pencil marks are those of the start, and are not rubbed out. Ignore any that a peer "
        "now holds. Write the first naked single in reading order, again and again. If there is "
        "none, write the first hidden single. If there is none of those, guess. Take the first "
        "cell with the fewest candidates, and its smallest untried one. Step back at a "
        "contradiction, or when a cell's guesses have all failed. Save the full grid, and finish."
    )


def candidates(chosen: Chosen, text: str) -> dict[Cell, list[int]]:
    taken = {(name, digit) for cell, digit in chosen.items() for name in UNITS_OF[cell]}
    return {
        cell: [d for d in digits if taken.isdisjoint((name, d) for name in UNITS_OF[cell])]
        for cell, digits in pencil_marks(text).items()
        if cell not in chosen
    }


def places(chosen: Chosen, text: str) -> dict[tuple[str, int], list[Cell]]:
    """Return the cells that can take each digit that a unit lacks."""
    found: dict[tuple[str, int], list[Cell]] = {}
    left = candidates(chosen, text)
    for cell, digits in pencil_marks(text).items():
        for key in ((name, digit) for name in UNITS_OF[cell] for digit in digits):
            found.setdefault(key, []).extend([cell] if key[1] in left.get(cell, ()) else [])
    filled = {(name, digit) for cell, digit in chosen.items() for name in UNITS_OF[cell]}
    return {key: cells for key, cells in found.items() if key not in filled}


def contradiction(chosen: Chosen, text: str) -> str:
    for (row, col), digits in candidates(chosen, text).items():
        if not digits:
            marks = " and ".join(map(str, pencil_marks(text)[row, col]))
            return f"row {row}, column {col} has no candidate left, as its peers now hold {marks}"
    homeless = (key for key, cells in places(chosen, text).items() if not cells)
    return next((f"{name} has no place left for a {digit}" for name, digit in homeless), "")


def singles(chosen: Chosen, left: object, text: str) -> dict[tuple[Cell, int], str]:
    found = {
        (cell, digits[0]): "it is the cell's only candidate, a naked single"
        for cell, digits in candidates(chosen, text).items()
        if len(digits) == 1
    }
    for (name, digit), cells in sorted(places(chosen, text).items(), key=lambda each: each[1]):
        if len(cells) == 1:
            found.setdefault((cells[0], digit), f"it has no other place in {name}, a hidden single")
    return found


def fewest(chosen: Chosen, left: object, text: str) -> list[Cell]:
    marks = candidates(chosen, text)
    return sorted(marks, key=lambda cell: len(marks[cell]))[:1]


def must_wait(cell: Cell, chosen: Chosen, left: object, text: str) -> str:
    marks, [due] = candidates(chosen, text), fewest(chosen, left, text)
    if len(marks[cell]) == len(marks[due]):
        return f"an earlier cell in reading order has {len(marks[due])} candidates too"
    return f"this cell has {len(marks[cell])} candidates, and another has only {len(marks[due])}"


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=pencil_marks,
    board=PencilledSudoku,
    dead_end=contradiction,
    forced=singles,
    in_order=True,
    next_decision=fewest,
    order=must_wait,
    verbs={"write": "Write", "place": "Guess", "save": "Save solution"}
    | {"back": "Step back", "done": "Finish"},
    moves=(15, 26),
    first=("583.126.9619.5..28472896.1529157.8.6.489615.2.65.28.91954187263836249157127635984",),
    afterwards="One step back took away a guess and all its singles. A copy per branch does that.",
    leads_to="search_sudoku",
)
