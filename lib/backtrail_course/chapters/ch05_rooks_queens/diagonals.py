"""Checking a board of queens by the numbers of their diagonals, by hand."""

from random import Random

from backtrail.hand_search.moves import DONE, NEXT, SKIPPED
from backtrail.hand_search.sheet import SearchSheet
from backtrail.puzzles.boards.drawing import Drawing, Spot, disc, text
from backtrail.puzzles.boards.partial_answers import cell_id
from backtrail.puzzles.queens import QueensBoard
from backtrail_course.by_hand import ByHand, Move, Reply, Turn

from .boards import board_of

SIZE = 8
NUMBERS = {"falling": range(1 - SIZE, SIZE), "rising": range(2 * SIZE - 1)}
DIAGONALS = {f"{way}{n}": (way, n) for way, numbers in NUMBERS.items() for n in numbers}


class DiagonalsBoard(QueensBoard):
    """The queens, and beside them a box for each diagonal."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__(board_of(SIZE, list(enumerate(columns))))

    def name(self, spot: str) -> str:
        return (
            "{} diagonal {}".format(*DIAGONALS[spot]) if spot in DIAGONALS else super().name(spot)
        )

    def _draw(self) -> Drawing:
        drawing = super()._draw()
        for top, (way, numbers) in zip((14, 188), NUMBERS.items(), strict=True):
            drawing.under.append(text("clue", 446, top - 14, way, 15))
            for index, number in enumerate(numbers):
                x, y = 336 + index % 5 * 44, top + index // 5 * 44
                drawing.spots[f"{way}{number}"] = Spot((x, y, 44, 44))
                drawing.over.append(text("ink", x + 22, y + 22, number, 17))
        drawing.label += f" with queens on {', '.join(map(str, self.given))}"
        drawing.pieces[SKIPPED] = [disc("trail", 0, 0, 16)]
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
        "No two of these queens share a row or a column. Check their diagonals, taking the queens "
        "from the top. Work out a queen's falling diagonal, row − column, and her rising one, "
        "row + column. If an earlier queen has either, press “Attack”, and then finish. If not, "
        "circle both, in either order, and go on to the next queen."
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
    for spot, how in own.items():
        earlier = [other for other in enumerate(columns[:row]) if spot in diagonals_of(*other)]
        if earlier:
            why = f"For {square}, {how}, as it was for {earlier[0]}."
            found.right = {NEXT: Reply(why, [*queen, cell_id(*earlier[0])])} | found.right
        elif spot in circles[:begun]:
            found.right = {NEXT: Reply(f"For {square}, {how}, which is circled.")} | found.right
        if spot not in circles:
            found.right[Move("skip", spot)] = Reply(f"For {square}, {how}.")
    found.wrong = {
        Move("skip"): Reply(f"{at}. Falling is row − column, and rising is row + column.", queen),
        Move("skip", f"falling{col - row}"): Reply(f"{at}. Mind the sign: row − column.", queen),
        NEXT: Reply(f"{at}, and no earlier queen has either of her diagonals.", queen),
    }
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
