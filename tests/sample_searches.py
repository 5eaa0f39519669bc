"""A small search on every board, recorded by one plain solver."""

from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder

TRIANGLE = [[1, 2], [0, 2], [0, 1]]
HOUSE = [[1, 4], [0, 2, 4], [1, 3], [2, 4], [0, 1, 3]]
SMALL_SUDOKU = [[1, 0, 0, 4], [0, 4, 1, 0], [0, 1, 4, 0], [4, 0, 0, 1]]
CLASSIC = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SLOTS = [[(0, 0), (0, 1), (0, 2)], [(0, 1), (1, 1), (2, 1)]]
ARGUMENTS = {
    "row": ["abc"],
    "pairs": [["A", "B", "C"]],
    "subsets": [[1, 2, 3]],
    "noughts": ["XOX.OO.X."],
    "odometer": [3, 2],
    "brackets": [3],
    "seats": [list("ABCD"), [("A", "B")], {"C"}],
    "lockers": [[[1, 2], [1], [2, 3]]],
    "clauses": [[[1, 2], [-1, 3], [-2, -3]]],
    "colouring": [HOUSE, 3],
    "lock": ["012", 3, [("012", 1), ("021", 0)]],
    "sudoku": [SMALL_SUDOKU],
    "crossword": [["...", "#.#", "#.#"], SLOTS, ["DOG", "CAT", "APE"]],
    "dominoes": [3, 3, [(1, 1)]],
    "path": [HOUSE, 0],
    "tiles": [[(1, 2, 3, 4), (1, 4, 2, 2), (3, 1, 1, 2), (2, 3, 4, 1)]],
    "letters": ["TO", "GO", "OUT"],
    "nonogram": [[[1], [3], [1]], [[1], [3], [1]]],
    "queens": [4],
    "rooks": [3],
    "grid": [[[4, None], [None, None], [7, 3]]],
    "variables": [{"X": [1, 2], "Y": [1, 2], "Z": [1, 2, 3]}, [("X", "Y"), ("Y", "Z")]],
}


def search(name, args=None, **options):
    """Fill each free spot in turn with every value that the board allows."""
    args = ARGUMENTS[name] if args is None else args
    board = make(name, args)
    spots = [s["id"] for s in board.scene().get("spots", []) if "clue" not in s]
    walls = {s["id"] for s in board.scene().get("spots", []) if s.get("style") == "wall"}
    if name == "dominoes":
        walls = {f"{row},{col}" for row, col in args[2]}
    rec = Recorder(name.capitalize(), board, **options)

    def extend(free):
        if not free:
            rec.save()
            return
        for value in board.candidates(free[0]):
            if rec.attempt(free[0], value):
                rec.place(free[0], value)
                extend([spot for spot in free[1:] if spot != other_half(free[0], value)])
                rec.undo()

    extend([spot for spot in spots if spot not in walls])
    return rec.finish()


def other_half(spot, value):
    if value in ("across", "down"):
        row, col = map(int, spot.split(","))
        return f"{row},{col + 1}" if value == "across" else f"{row + 1},{col}"


def first(recording, kind, skip=0):
    return [index for index, step in enumerate(recording.steps) if step.kind == kind][skip]
