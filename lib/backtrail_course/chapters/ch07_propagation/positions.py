"""Positions for the exercises' inputs. Most are met on the way through a generated puzzle.

They are chosen for one property, which the chapter's tests confirm, and `disguises` keeps it.
"""

from collections.abc import Iterator
from random import Random

from backtrail.puzzles.pencil import Grid, Marks, write

EMPTY = "." * 81
FULL = "791524683354876219268391457173645892845239761629187345437918526986752134512463978"
EASY = "32..145.614..28.79..6.3.2........9579.14.7......395.1....97...3..2..31.5.631..79."
MEDIUM = "3...1...614..28.79..6.3.2.........579.1..7......39..1....97...3..2..3..5.6.1..79."

# In each of these, the whole grid has exactly one hidden single.
HIDDEN_IN_LINE = "728946153149352678563178249.92.1.4..41..9.5.2.5.2.491.675489321934721865281...794"
HIDDEN_IN_BOX = "3654.1...9873..146241.9635.17863.4.5596.48..3423...6..759264831612..3974834917562"
NO_NAKED = "25634971873481265989157632451926.4.334..95.6.62.43.9.5465.83.9.17295483698362.54."
NO_HIDDEN = "478612395269..51..1359.8.6.324857916517496823896123754982..4..1641..9.3.7532.1..9"

# One sweep for naked singles leaves more of them, and no hidden single.
NAKED_AGAIN = "1..84.927874329561..971.384798462135...578496.4.93.872.5.6842199..25374848.197653"

# No singles of either kind.
STUCK = [
    "593476821841295637726183459.65.182.338.62.1.517253496861835279423..41586.5.86.312",
    "7516823498927..15646359182728..5.713.1527.9849.71.8562.2..1547857.86.2311.8.27695",
    "317..8964695134278428967..125..418978.97....617.89..2398..7..4256..8.7.97.2.19685",
    "8.7...9..6195742833..8.96.7795163428..6298..5.8.457.96.7.982.6.9.17..8.2..8.....9",
]
HOPELESS = "3467815291259.67.8789.5216.8912.567.267.189.5534679281452163897978524316613897452"
TWO_WAYS = "7915246833548.621.2683.145.173645892845239761629187345437918526986752134512463978"
TWELVE_WAYS = ".23.56.89.56.89.23.89.23.56234567891567891234891234567345678912678912345912345678"

# Five cells of the top row share four candidates, and all other cells have more. So every search
# for the fewest candidates stays in that row, and has to try a fourth.
FOUR_FOR_FIVE = ".....1234" + "9........" + ".....9..." + "." * 54
# The same with six cells and five candidates.
FIVE_FOR_SIX = "1..2..3.." + "9........" + "....9...." + ".......9." + "." * 26 + "9" + "." * 18

# Naked singles in one row, all for the same digit.
RIVALS = "1835296477.583.91292.41783569274135835896217447138526924967358181.254793537198426"

# Each shows one contradiction of one kind, and no other.
NO_CANDIDATE = "345761289718329456962485317.7.918632.3.2765.82865.37.1153692874694837125827154963"
NO_PLACE_IN_LINE = (
    "34576128971832945696248531757.9.8.3243.2765982895.37.1153692874694837125827154963"
)
NO_PLACE_IN_BOX = (
    "8..21..34.2.48.596.4..9..28.6.8293454.8.3.27123.5416893759684.2684172953912354867"
)


def grid_of(text: str) -> Grid:
    digits = [int(character) for character in text.replace(".", "0")]
    return [digits[start : start + 9] for start in range(0, 81, 9)]


def text_of(grid: Grid) -> str:
    return "".join(str(digit or ".") for row in grid for digit in row)


def state(grid: Grid) -> tuple[Grid, Marks]:
    """A copy of the grid, and its pencil marks."""
    cells = [divmod(index, 9) for index in range(81)]
    copy = [row[:] for row in grid]
    marks = {(row, col): set(range(1, 10)) for row, col in cells if not grid[row][col]}
    for row, col in cells:
        if grid[row][col]:
            write(copy, marks, (row, col), grid[row][col])
    return copy, marks


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def disguises(text: str, rng: Random) -> Iterator[Grid]:
    """The position in nine forms. Any one cell visits every row, column, box and digit."""

    def lines() -> list[int]:
        return [3 * band + line for band in rng.sample(range(3), 3) for line in shuffled(3)]

    def shuffled(count: int) -> list[int]:
        return rng.sample(range(count), count)

    def turned(line: int, bands: int, within: int) -> int:
        return (line // 3 + bands) % 3 * 3 + (line + within) % 3

    grid, rows, cols, digits = grid_of(text), lines(), lines(), shuffled(9)
    for turn in range(9):
        a, b = divmod(turn, 3)
        names = [0, *((digit + turn) % 9 + 1 for digit in digits)]
        yield [
            [names[grid[rows[turned(r, a, b)]][cols[turned(c, b, a)]]] for c in range(9)]
            for r in range(9)
        ]


def disguised(text: str, rng: Random) -> Grid:
    return next(disguises(text, rng))


def with_blanks(rng: Random, count: int) -> Grid:
    """A solved grid with some cells rubbed out."""
    grid = disguised(FULL, rng)
    for index in rng.sample(range(81), count):
        grid[index // 9][index % 9] = 0
    return grid


def after_a_guess(text: str, rng: Random) -> Iterator[Grid]:
    """The position with each candidate of one cell written in: all but one are wrong."""
    grid, marks = state(disguised(text, rng))
    row, col = cell = rng.choice(list(marks))
    for digit in sorted(marks[cell]):
        grid[row][col] = digit
        yield [line[:] for line in grid]
