from collections.abc import Iterator
from itertools import product
from random import Random

from backtrail_course.chapters.conventions import CONVENTIONS, PRUNING
from backtrail_course.exercise import Args, Broken, Exercise, Mistake, Variant, Wrong

Tile = tuple[int, int, int]


def fewest_squares(floor: list[str]) -> list[Tile]:
    """As few (row, col, size) tiles as will cover the floor."""
    ### BEGIN SOLUTION
    bare = {(r, c) for r, line in enumerate(floor) for c, mark in enumerate(line) if mark == "."}
    best = [(row, col, 1) for row, col in bare]
    tiles: list[Tile] = []

    def extend() -> None:
        nonlocal best
        if len(tiles) >= len(best):
            return
        if not bare:
            best = tiles.copy()
            return
        row, col = min(bare)  # only a tile that starts on the first bare square can cover it
        largest = len(floor) - row
        for size in range(largest, 0, -1):
            under = {(row + r, col + c) for r in range(size) for c in range(size)}
            if under <= bare:
                tiles.append((row, col, size))
                bare.difference_update(under)
                extend()
                bare.update(under)
                tiles.pop()

    extend()
    return best
    ### END SOLUTION


def small_tiles_first(floor: list[str]) -> list[list[int]]:
    grid = [list(line) for line in floor]
    found: list[list[list[int]]] = []

    def paint(row: int, col: int, size: int, mark: str) -> None:
        for line in grid[row : row + size]:
            line[col : col + size] = mark * size

    def lay(tiles: list[list[int]]) -> None:
        if found and len(tiles) >= len(found[-1]):
            return
        for row, line in enumerate(grid):
            if "." in line:
                col, size = line.index("."), 1
                while [x[col : col + size] for x in grid[row:][:size]] == [["."] * size] * size:
                    paint(row, col, size, "x")
                    lay([*tiles, [row, col, size]])
                    paint(row, col, size, ".")
                    size += 1
                return
        found.append(tiles)

    lay([])
    return found[-1]


def one_more_each_time(floor: list[str]) -> list[Tile]:
    def cover(bare: set[tuple[int, int]], allowed: int) -> list[Tile] | None:
        if not bare:
            return []
        row, col = min(bare)
        for size in range(1, len(floor) + 1) if allowed else []:
            under = set(product(range(row, row + size), range(col, col + size)))
            if not under <= bare:
                break
            if (rest := cover(bare - under, allowed - 1)) is not None:
                return [*rest, (row, col, size)]
        return None

    squares = product(range(len(floor)), range(len(floor[0])))
    bare, allowed = {(r, c) for r, c in squares if floor[r][c] == "."}, 0
    while (tiles := cover(bare, allowed)) is None:
        allowed += 1
    return tiles


def largest_anywhere(floor: list[str]) -> list[Tile]:
    bare = {(r, c) for r, line in enumerate(floor) for c, mark in enumerate(line) if mark == "."}
    tiles = []
    for size in range(len(floor), 0, -1):
        for row, col in sorted(bare):
            under = set(product(range(row, row + size), range(col, col + size)))
            if under <= bare:
                bare -= under
                tiles.append((row, col, size))
    return tiles


def largest_in_turn(floor: list[str]) -> list[Tile]:
    bare = {(r, c) for r, line in enumerate(floor) for c, mark in enumerate(line) if mark == "."}
    tiles = []
    while bare:
        (row, col), size = min(bare), len(floor)
        while not (under := set(product(range(row, row + size), range(col, col + size)))) <= bare:
            size -= 1
        bare -= under
        tiles.append((row, col, size))
    return tiles


def rules(answer: list[Tile], floor: list[str]) -> Iterator[Broken]:
    covered = []
    for tile in answer:
        if not isinstance(tile, list | tuple) or list(map(type, tile)) != [int] * 3 or tile[2] < 1:
            yield Broken("a tile is (row, col, size), of size 1 or more", f"{tile!r} is not")
            return
        row, col, size = tile
        if not (0 <= row <= len(floor) - size and 0 <= col <= len(floor[0]) - size):
            yield Broken("no tile sticks out of the room", f"{tile} does")
            return
        covered += [(row + r, col + c) for r in range(size) for c in range(size)]
    for row, line in enumerate(floor):
        for col, mark in enumerate(line):
            layers = covered.count((row, col))
            if mark == "#" and layers:
                yield Broken("no tile lies on a pillar", f"one lies on {(row, col)}")
            elif layers > 1:
                yield Broken("tiles do not overlap", f"{layers} lie on {(row, col)}")
            elif mark == "." and not layers:
                yield Broken("the whole floor is covered", f"{(row, col)} is bare")


def cost(answer: list[Tile], floor: list[str]) -> int:
    return len(answer)


def board(tiles: list[Tile], floor: list[str]) -> list[list[str]]:
    cells = [list(line) for line in floor]
    for number, (row, col, size) in enumerate(tiles):
        for r in range(row, row + size):
            for c in range(col, col + size):
                cells[r][c] = chr(ord("A") + number % 26)
    return cells


def scattered(rng: Random, rows: int, cols: int) -> list[str]:
    return ["".join(rng.choices(".#", [7, 1], k=cols)) for _ in range(rows)]


def is_a_trap(floor: list[str]) -> bool:
    greedy = min(len(largest_anywhere(floor)), len(largest_in_turn(floor)))
    return len(fewest_squares(floor)) < greedy


def inputs(rng: Random) -> Iterator[Args]:
    for text in [".", "#", "..", ". .", ".#.", ".. ..", ".. .#", "#. ..", "... ...", "... .#. ..."]:
        yield (text.split(),)
    yield (["......"] * 5,)
    for rows, cols in [(2, 4), (3, 3), (3, 4), (4, 3), (5, 2)]:
        yield (scattered(rng, rows, cols),)
    for rows, cols in [(4, 4), (4, 5), (5, 4), (5, 5), (4, 6)]:
        while not is_a_trap(floor := scattered(rng, rows, cols)):
            pass
        yield (floor,)


def large(rng: Random) -> Iterator[Args]:
    yield (["." * 9] * 8,)
    yield (["." * 8] * 9,)
    notch = rng.choice(["###......", "......###"])
    yield ([notch] * 3 + ["." * 9] * 6,)


EXERCISE = Exercise(
    solver=fewest_squares,
    statement="""
        Cover the floor of a room with as few square tiles as you can. You have plenty of each size:
        1 by 1, 2 by 2, and so on. Tiles may not overlap, stick out of the room, or lie on a pillar.

        **Input:** `floor`, a list of 1 to 5 strings, all of one length from 1 to 6. A `.` is a
        square to cover, and a `#` is a pillar.

        **Output:** any shortest list of tiles that covers every `.`, in any order. A tile is
        `(row, col, size)`: its top left square, and the length of its side.

        **Pruning:** floors of up to 9 by 9, which need at most 7 tiles. Always cover the first bare
        square in reading order next, so that you meet each tiling only once. Give up on a tiling as
        soon as it has as many tiles as the best that you have found.
    """,
    background=[CONVENTIONS, PRUNING],
    contract="best",
    rules=rules,
    cost=cost,
    goal="least",
    board=board,
    examples=[(["...", "..."],), (["...#", "....", "....", "...."],), (["#"],)],
    inputs=inputs,
    pruning_inputs=large,
    hints=[
        "One decision is the size of the tile whose top left corner is the first bare square.",
        "The largest tile that fits is not always right. Try each size, and copy the best tiling.",
    ],
    right=[
        Variant("small-tiles-first", small_tiles_first),
        Variant("one-more-each-time", one_more_each_time),
    ],
    wrong=[
        Wrong("greedy", largest_in_turn),
        Wrong("greedy-anywhere", largest_anywhere),
        Wrong("not-copied", fewest_squares, {"tiles.copy()": "tiles"}, Mistake.NOT_COPIED),
        Wrong("half-an-undo", fewest_squares, {"bare.update(under)": ""}, Mistake.PARTIAL_UNDO),
        Wrong(
            "unsound-bound",
            fewest_squares,
            {"len(tiles) >= len(best)": "len(tiles) + len(bare) // 2 >= len(best)"},
        ),
        Wrong("keeps-the-first", small_tiles_first, {"return found[-1]": "return found[0]"}),
        Wrong(
            "tries-every-tiling",
            fewest_squares,
            {"len(tiles) >= len(best)": "not bare and len(tiles) >= len(best)"},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
    equivalent_mutants={
        "for size in range(largest, 0, -1): => for size in range(largest, -1, -1):": (
            "A tile of size 0 is never in a shortest tiling."
        ),
        "largest = len(floor) - row => largest = len(floor) + row": "Larger tiles do not fit.",
        "if len(tiles) >= len(best): => if len(tiles) > len(best):": (
            "It keeps another tiling that is as short."
        ),
    },
)
