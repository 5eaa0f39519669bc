"""Chessboards that are valid or invalid by construction: no checker is asked for a label."""

from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, islice
from random import Random

from backtrail.core.contracts import Case
from backtrail.puzzles.common import BoardQuestion

Square = tuple[int, int]

LARGEST = 10
PER_GROUP = 100
PEACEFUL = BoardQuestion(size=lambda board: (len(board), sum(map(sum, board))))


def board_of(n: int, squares: Sequence[Square]) -> list[list[int]]:
    board = [[0] * n for _ in range(n)]
    for row, col in squares:
        board[row][col] = 1
    return board


def cases(rng: Random, piece: str) -> Iterator[Case]:
    """Every group of boards for the piece, "rook" or "queen"."""
    for n in range(LARGEST + 1):
        why = f"No two {piece}s attack each other, and any number of them is allowed."
        for squares in islice(_valid(rng, n, piece), PER_GROUP):
            yield Case((board_of(n, squares),), f"n = {n}: valid", why=why)
        if n >= 2:
            yield from islice(_in_a_row_or_column(rng, n, piece), PER_GROUP)
        if n >= 2 and piece == "queen":
            yield from islice(_on_a_diagonal(rng, n), PER_GROUP)


def _valid(rng: Random, n: int, piece: str) -> Iterator[list[Square]]:
    yield []
    if n:
        yield from ([corner] for corner in _corners(n))
    if n >= 4:
        yield _full_set_of_queens(n)
    if n and piece == "rook":
        yield from ([(k, k) for k in range(n)], [(k, n - 1 - k) for k in range(n)])
    while True:
        yield _with_bystanders(rng, n, [], piece)


def _in_a_row_or_column(rng: Random, n: int, piece: str) -> Iterator[Case]:
    group = f"n = {n}: invalid"
    rows = [[(row, col) for col in range(n)] for row in range(n)]
    columns = [[(row, col) for row in range(n)] for col in range(n)]
    # Crowds defeat checks that cancel pieces out in pairs, or that look for exactly two.
    for squares in (_corners(n), [square for row in rows for square in row]):
        yield Case((board_of(n, squares),), group, why=f"Several {piece}s share the top row.")
    yield _clash(n, group, piece, rng.choice(rows)[:3])
    yield _clash(n, group, piece, rng.choice(columns)[:3])
    for pair in _pairs(rng, [rows[0], rows[-1], columns[0], columns[-1]], rows + columns):
        yield _clash(n, group, piece, _with_bystanders(rng, n, pair, piece))


def _on_a_diagonal(rng: Random, n: int) -> Iterator[Case]:
    group = f"n = {n}: diagonal only"
    falling = [[(r, r + d) for r in range(n) if 0 <= r + d < n] for d in range(2 - n, n - 1)]
    rising = [[(row, n - 1 - col) for row, col in line] for line in falling]
    longest = [falling[n - 2], rising[n - 2]]
    for line in longest:
        yield _clash(n, group, "queen", line)
        yield _clash(n, group, "queen", line[:3])
    extremes = [*longest, falling[0], falling[-1], rising[0], rising[-1]]
    for pair in _pairs(rng, extremes, falling + rising):
        # Mostly the pair is the only clash. Now and then the board fills up as if with rooks.
        company = "rook" if rng.random() < 0.1 else "queen"
        yield _clash(n, group, "queen", _with_bystanders(rng, n, pair, company))


def _pairs(
    rng: Random, extremes: list[list[Square]], lines: list[list[Square]]
) -> Iterator[Sequence[Square]]:
    """Two squares on a line: the ends of the extreme lines and of every line, then all in turn."""
    for line in extremes:
        yield from (line[:2], line[-2:])
    yield from ((line[0], line[-1]) for line in lines)
    every_pair = [pair for line in lines for pair in combinations(line, 2)]
    rng.shuffle(every_pair)
    yield from cycle(every_pair)


def _with_bystanders(rng: Random, n: int, given: Sequence[Square], piece: str) -> list[Square]:
    """The given squares, then some more that attack no other: none, a few or as many as fit."""
    squares = list(given)
    rows = sorted(set(range(n)) - {row for row, _ in given})
    cols = sorted(set(range(n)) - {col for _, col in given})
    rng.shuffle(rows)
    rng.shuffle(cols)
    for row in rows[: rng.randint(0, n + 1)]:
        for col in cols:
            if piece == "rook" or all(abs(row - r) != abs(col - c) for r, c in squares):
                squares.append((row, col))
                cols.remove(col)
                break
    return squares


def _clash(n: int, group: str, piece: str, squares: Sequence[Square]) -> Case:
    """The case for a board whose first two squares attack each other."""
    (r1, c1), (r2, c2) = squares[:2]
    line = "row" if r1 == r2 else "column" if c1 == c2 else "diagonal"
    why = f"The {piece}s at ({r1}, {c1}) and ({r2}, {c2}) share a {line}."
    return Case((board_of(n, squares),), group, f"no two {piece}s share a {line}", why)


def _corners(n: int) -> list[Square]:
    return [(0, 0), (0, n - 1), (n - 1, 0), (n - 1, n - 1)]


def _full_set_of_queens(n: int) -> list[Square]:
    """The staircase of knight's moves, mended where it would clash."""
    first, second = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        second = [2, 0, *second[3:], 4]
    elif n % 6 == 3:
        first, second = [*first[1:], 1], [*second[2:], 0, 2]
    return list(enumerate(first + second))
