"""What boards share, and the boards by name. Each lives in its family's module, with the rules.

Each is made from the arguments of its exercises. Positions count from 0, as in code.

    name        arguments                       spot            value
    row         items[, slots]                  slot            item
    pairs       people                          0 or 1          person
    subsets     items                           item's index    take, leave
    odometer    n or digits, base               wheel           digit
    brackets    n                               position        ( or )
                string[, length]                "stack 0", ...  bracket (positions hold the string)
    seats       people, forbidden, middle_only  seat            person
    lockers     allowed                         person          locker
    colouring   graph, k                        vertex          colour
    lock        digits, length, clues           position        digit
    sudoku      rows, or 16 or 81 characters    "row,col"       digit
    crossword   board, slots, words             "row,col"       letter
    dominoes    rows, cols, blocked             "row,col"       across, down
    path        graph, start                    stop            vertex
    tiles       tiles                           0 to 3          tile id
    letters     left, right, total              letter          digit
    nonogram    row_clues, col_clues            "row,col"       0, 1
    queens      n, or a 0/1 board               row             column (given pieces: "row,col")
    rooks       the same
    grid        rows, None for empty            "row,col"       number
    clauses     clauses[, assignment]           variable        True, False
    noughts     nine of "X", "O" and "."        "row,col"       X, O
    variables   names or domains[, edges]       name            anything
"""

import pkgutil
from collections.abc import Sequence

from backtrail.puzzles.boards.authors_board import AuthorsBoard
from backtrail.puzzles.boards.base import MISFITS, Conflict, DrawnBoard
from backtrail.puzzles.boards.partial_answers import Marks

__all__ = ["BOARDS", "Conflict", "DrawnBoard", "Marks", "make"]

# Named as contracts are, and not imported: each family's module imports this package.
BOARDS = {
    "brackets": "brackets:BracketsBoard",
    "clauses": "clauses:ClausesBoard",
    "colouring": "graphs:ColouringBoard",
    "crossword": "crosswords:CrosswordBoard",
    "dominoes": "dominoes:DominoBoard",
    "grid": "monotone:MonotoneBoard",
    "letters": "letters:LetterSumBoard",
    "lock": "locks:LockBoard",
    "lockers": "lockers:LockersBoard",
    "nonogram": "nonograms:NonogramBoard",
    "noughts": "noughts:NoughtsBoard",
    "odometer": "listing:OdometerBoard",
    "pairs": "listing:PairBoard",
    "path": "graphs:PathBoard",
    "queens": "queens:QueensBoard",
    "rooks": "queens:RooksBoard",
    "row": "listing:RowBoard",
    "seats": "seating:SeatsBoard",
    "subsets": "listing:SubsetBoard",
    "sudoku": "sudoku:SudokuBoard",
    "tiles": "tiles:TilesBoard",
    "variables": "csp_board:VariablesBoard",
}


def make(name: str, args: Sequence[object]) -> DrawnBoard | None:
    """Return the named board for a call's arguments, or None if they misfit or are too large.

    The board keeps no reference to the arguments, so the call may go on to change them.
    """
    try:
        if "BOARD = " in name:  # not a name, but an author's code
            return AuthorsBoard(name, *args)
        board: DrawnBoard = pkgutil.resolve_name(f"backtrail.puzzles.{BOARDS[name]}")(*args)
    except MISFITS:
        return None
    return board
