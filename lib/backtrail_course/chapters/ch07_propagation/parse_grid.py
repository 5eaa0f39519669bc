import re
from collections.abc import Iterator
from random import Random

from backtrail.core.contracts import Case
from backtrail.core.mistakes import Mistake
from backtrail.core.values import Args
from backtrail.puzzles.pencil import Grid
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import GRID
from .deductions import PARSED
from .positions import EASY, text_of, with_blanks


def parse_grid(text: str) -> Grid:
    """The grid that the text shows, with 0 for an empty cell. ValueError if it is not one."""
    # Go through the characters: each is a cell, or layout to skip, or a mistake.
    # Make sure that there are exactly 81 cells, then cut them into rows.
    ### BEGIN SOLUTION
    cells = []
    for character in text:
        if character in "0123456789":
            cells.append(int(character))
        elif character == ".":
            cells.append(0)
        elif character not in "|-+" and not character.isspace():
            raise ValueError(f"{character!r} does not belong in a grid")
    if len(cells) != 81:
        raise ValueError(f"a grid has 81 cells, not {len(cells)}")
    return [cells[9 * row : 9 * row + 9] for row in range(9)]
    ### END SOLUTION


def by_pattern(text: str) -> Grid:
    cells = re.sub(r"[\s|+-]", "", text).replace(".", "0")
    if not re.fullmatch("[0-9]{81}", cells):
        raise ValueError("not a grid")
    return [list(map(int, row)) for row in re.findall(".{9}", cells)]


def by_filling(text: str) -> Grid:
    for layout in "|-+":
        text = text.replace(layout, "")
    text = "".join(text.split())
    if len(text) != 81:
        raise ValueError("wrong length")
    grid = [[0] * 9 for _ in range(9)]
    for index in range(81):
        if text[index] != ".":
            grid[index // 9][index % 9] = int(text[index])
    return grid


def boxed(cells: str) -> str:
    threes = [" ".join(cells[start : start + 3]) for start in range(0, 81, 3)]
    rows = [" | ".join(threes[start : start + 3]) + "\n" for start in range(0, 27, 3)]
    return "------+-------+------\n".join("".join(rows[start : start + 3]) for start in (0, 3, 6))


def inputs(rng: Random) -> Iterator[Args | Case]:
    for blanks in (0, 30, 55, 81):
        cells = text_of(with_blanks(rng, blanks))
        rows = [cells[start : start + 9] for start in range(0, 81, 9)]
        yield (cells,)
        yield Case((cells.replace(".", "0"),), why="0 is an empty cell, like a dot.")
        for text in ("\n".join(rows), "\r\n".join(rows), "\t".join(rows), f"\n {cells} \n"):
            yield Case((text,), why="Spaces, tabs and line ends are only layout.")
        yield Case((boxed(cells),), why="|, - and + are only layout.")
    yield Case(("11" + "." * 79,), why="Reading a grid does not ask whether it can be solved.")
    cells, at = text_of(with_blanks(rng, 40)), rng.randrange(81)
    yield (cells.replace(".", "0", 20),)
    for text in ("", cells[:9], cells[1:], cells[1:] + " ", cells + "1", cells + ".", cells * 2):
        yield Case((text,), raises="ValueError", why="It does not have 81 cells.")
    yield Case((boxed(cells)[:-2],), raises="ValueError", why="It has only 80 cells.")
    for stray in "xX?,":
        for text in (cells[:at] + stray + cells[at + 1 :], cells[:at] + stray + cells[at:]):
            yield Case((text,), raises="ValueError", why=f"{stray!r} is neither cell nor layout.")


EXERCISE = Exercise(
    solver=parse_grid,
    statement="""
        **Input:** a Sudoku, row after row, as a string of ASCII characters (the ones on an English
        keyboard). `1` to `9` are clues, and `0` or `.` is an empty cell. White space (spaces, tabs
        and line ends) and the characters `|`, `-` and `+` are only layout.

        **Output:** the `Grid`. If there is any other character, or the number of cells is not 81,
        `raise ValueError("...")` with a message that says what is wrong.
    """,
    background=[GRID],
    contract=PARSED,
    examples=[(EASY,), (boxed(EASY),)],
    inputs=inputs,
    points=2,
    hints=[
        "Forget about lines. Collect the cells in one flat list, whatever the layout. "
        "`character.isspace()` is true of spaces, tabs and line ends.",
        "Row `r` of the grid is the slice of that list from `9 * r` to `9 * r + 9`.",
    ],
    right=[Variant("pattern", by_pattern), Variant("fills", by_filling)],
    wrong=[
        Wrong(
            "one-row-nine-times", by_filling, {" for _ in range(9)]": "] * 9"}, Mistake.SHARED_PARTS
        ),
        Wrong("keeps-strings", by_pattern, {"map(int, row)": "row"}, Mistake.WRONG_SHAPE),
        Wrong("allows-extra-cells", by_filling, {"!= 81": "< 81"}, Mistake.NOT_REFUSED),
        Wrong("skips-strays", by_pattern, {r"[\s|+-]": "[^0-9.]"}, Mistake.NOT_REFUSED),
        Wrong(
            "returns-none",
            by_pattern,
            {'raise ValueError("not a grid")': "return None"},
            Mistake.NOT_REFUSED,
        ),
        Wrong(
            "flat-list",
            parse_grid,
            {"[cells[9 * row : 9 * row + 9] for row in range(9)]": "cells"},
            Mistake.WRONG_SHAPE,
        ),
    ],
    equivalent_mutants={
        "if character in '0123456789': => if character in 'X0123456789':": (
            "int('X') raises ValueError too."
        ),
    },
)
