from collections.abc import Iterator
from itertools import product
from random import Random

from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import UNITS, Cell
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import GRID, UNIT_NAMES
from .deductions import PEERS


def peers_of(cell: Cell) -> set[Cell]:
    """The other cells that share a row, a column or a box with this one."""
    # Gather the cells of every unit that holds this cell.
    # A cell is not its own peer.
    ### BEGIN SOLUTION
    peers = set()
    for unit in UNITS.values():
        if cell in unit:
            peers.update(unit)
    peers.remove(cell)
    return peers
    ### END SOLUTION


def by_arithmetic(cell: Cell) -> set[Cell]:
    row, col = cell
    top, left = row // 3 * 3, col // 3 * 3
    lines = {(row, c) for c in range(9)} | {(r, col) for r in range(9)}
    box = {(top + r, left + c) for r in range(3) for c in range(3)}
    return (lines | box) - {cell}


def by_sifting(cell: Cell) -> list[Cell]:
    row, col = cell
    return [
        (r, c)
        for r, c in product(range(9), repeat=2)
        if (r, c) != cell and (r == row or c == col or (r // 3, c // 3) == (row // 3, col // 3))
    ]


def inputs(rng: Random) -> Iterator[Args]:
    for cell in product(range(9), repeat=2):
        yield (cell,)


EXERCISE = Exercise(
    solver=peers_of,
    statement="""
        **Input:** a `Cell`, which is `(row, col)`.

        **Output:** the set of its peers: the other cells that share a unit with it.
    """,
    background=[GRID, UNIT_NAMES],
    contract=PEERS,
    examples=[((0, 0),)],
    inputs=inputs,
    held_back=[((row, col),) for row, col in product(range(9), repeat=2) if (row + col) % 3 == 1],
    points=1,
    hints=[
        "`UNITS.values()` gives the 27 lists of cells, and `cell in unit` picks out three of them.",
        "A set drops repeats for you: `update` adds a whole list, and `remove` takes one item out.",
    ],
    right=[Variant("arithmetic", by_arithmetic), Variant("sifts", by_sifting)],
    wrong=[
        Wrong("own-peer", peers_of, {"peers.remove(cell)": ""}),
        Wrong("no-box", by_arithmetic, {"(lines | box)": "lines"}, Mistake.RULE_UNCHECKED),
        Wrong("no-column", by_sifting, {"c == col or ": ""}, Mistake.RULE_UNCHECKED),
        Wrong("box-number-for-corner", by_arithmetic, {"col // 3 * 3": "col // 3"}),
    ],
)
