"""Checking a board of queens by the numbers of their diagonals, by hand."""

from itertools import product
from random import Random

from backtrail.hand_search.moves import DONE, NEXT, SKIPPED
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards import DrawnBoard
from backtrail.puzzles.boards.drawing import Drawing, Spot, disc, rect, text
from backtrail.puzzles.boards.partial_answers import cell_id
from backtrail.puzzles.queens import CROWN
from backtrail_course.by_hand import ByHand, Move, Reply, Turn

SIZE, SQUARE, BOX = 8, 32, 40
SUMS = {"falling": "row − column", "rising": "row + column"}
NUMBERS = {"falling": range(1 - SIZE, SIZE), "rising": range(2 * SIZE - 1)}
DIAGONALS = {f"{way}{n}": (way, n) for way, numbers in NUMBERS.items() for n in numbers}


class DiagonalsBoard(DrawnBoard):
    """The queens, and below them a box for each diagonal."""

    def __init__(self, columns: list[int]) -> None:
        self.queens = list(enumerate(columns))

    def name(self, spot: str) -> str:
        if spot in DIAGONALS:
            return "{} diagonal {}".format(*DIAGONALS[spot])
        return "the queen on row {}, column {}".format(*spot.split(","))

    def _draw(self) -> Drawing:
        drawing = Drawing(f"A chessboard with queens on {', '.join(map(str, self.queens))}")
        drawing.pieces = {"queen": CROWN, SKIPPED: [disc("trail", 0, 0, 16)]}
        for row, col in product(range(SIZE), repeat=2):
            box = (SQUARE * (col + 1), SQUARE * row, SQUARE, SQUARE)
            drawing.under.append(rect("dark" if (row + col) % 2 else "light", box))
            if (row, col) in self.queens:
                drawing.spots[cell_id(row, col)] = Spot(box, clue="queen")
        for at in range(SIZE):
            drawing.under.append(text("faint", SQUARE - 10, SQUARE * (at + 0.5), at))
            drawing.under.append(text("faint", SQUARE * (at + 1.5), -10, at))
        for top, (way, numbers) in zip((286, 394), NUMBERS.items(), strict=True):
            drawing.under.append(text("clue", 4 * BOX, top - 12, f"{way}: {SUMS[way]}", 14))
            for index, number in enumerate(numbers):
                x, y = index % 8 * BOX, top + index // 8 * BOX
                drawing.spots[f"{way}{number}"] = Spot((x, y, BOX, BOX))
                drawing.over.append(text("ink", x + BOX / 2, y + BOX / 2, number, 17))
        return drawing


def diagonals_of(row: int, col: int) -> dict[str, str]:
    """Return the spots of a square's two diagonals, each with the sum that gives it."""
    return {
        f"falling{row - col}": f"row − column is {row} − {col} = {row - col}",
        f"rising{row + col}": f"row + column is {row} + {col} = {row + col}",
    }


def instance(rng: Random) -> tuple[list[int]]:
    """Return each row's column. The first attack comes late, so that there is work to do."""
    columns: list[int] = []
    while True:
        row, free = len(columns), [col for col in range(SIZE) if col not in columns]
        safe = [c for c in free if all(abs(c - at) != row - r for r, at in enumerate(columns))]
        columns.append(rng.choice(safe if safe and row < rng.choice([6, 7]) else free))
        if columns[-1] not in safe or row == SIZE - 1:
            return (columns + [col for col in free if col not in columns],)


def statement(columns: list[int]) -> str:
    return (
        "No two of these queens share a row or a column. Check their diagonals, one queen at a "
        "time, from the top. Work out her falling diagonal and her rising one. Circle each of the "
        "two numbers, in either order. When you come to one that is circled already, an earlier "
        "queen has it: press “Attack”, and then finish."
    )


def progress(circles: list[str], columns: list[int]) -> tuple[int, int]:
    """Return the row that the student has reached, and how many circles they had drawn by then."""
    wanted = [diagonals_of(*square).keys() for square in enumerate(columns)] + [{}.keys()] * 2
    row = begun = 0
    for drawn, spot in enumerate(circles):
        if drawn > begun and spot in wanted[row + 1] - wanted[row]:  # gone on, after a slip
            row, begun = row + 1, drawn
        if row < SIZE and wanted[row] <= set(circles[begun : drawn + 1]):
            row, begun = row + 1, drawn + 1
    return row, begun


def turn(sheet: SearchSheet, columns: list[int]) -> Turn:
    circles = list(sheet.here.marks)
    row, begun = progress(circles, columns)
    if NEXT in sheet.moves or row == SIZE:
        over = "One attack settles it: the board is invalid." if row < SIZE else "No queen is left."
        return Turn({DONE: Reply(over)}, over)
    found = checking(row, columns, circles, begun)
    if len(circles) >= begun + 2 and row + 1 < SIZE:  # one of her two circles was wrong
        found.right = checking(row + 1, columns, circles, len(circles)).right | found.right
    return found


def checking(row: int, columns: list[int], circles: list[str], begun: int) -> Turn:
    square = row, col = row, columns[row]
    own, queen, at = diagonals_of(*square), [cell_id(*square)], f"You are at the queen on {square}"
    found = Turn({}, f"{at}, and have not finished with her.")
    found.variables = {"queen": f"row {row}, column {col}"}
    found.wrong = {
        Move("skip"): Reply(f"{at}. Falling is row − column, and rising is row + column.", queen),
        Move("skip", f"falling{col - row}"): Reply(f"{at}. Mind the sign: row − column.", queen),
        NEXT: Reply(f"{at}, and no earlier queen has either of her diagonals.", queen),
        DONE: Reply(found.otherwise, queen),
    }
    for spot, how in own.items():
        earlier = [other for other in enumerate(columns[:row]) if spot in diagonals_of(*other)]
        if earlier or spot in circles[:begun]:
            taken = f"as it was for {earlier[0]}" if earlier else "which is circled"
            pair = [*queen, *(cell_id(*other) for other in earlier)]
            why = f"For {square}, {how}, {taken}."
            found.right = {NEXT: Reply(why, pair)} | found.right
            found.wrong[Move("skip", spot)] = Reply(f"{why} So press “Attack”.", pair)
        elif spot in circles:
            found.wrong[Move("skip", spot)] = Reply(f"{at}, and have circled that for her.", queen)
        if spot not in circles:
            found.right[Move("skip", spot)] = Reply(f"For {square}, {how}.", queen)
    return found


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda columns: {spot: [] for spot in DIAGONALS},
    board=DiagonalsBoard,
    verbs={"skip": "Circle", "next": "Attack", "done": "Finish"},
    turn=turn,
    moves=(12, 16),
    first=([2, 5, 1, 6, 0, 3, 4, 7],),
    afterwards="You never compared two queens. Two sets of numbers were all that you needed.",
    leads_to="doesSatisfyNQueens",
)
