from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from backtrail_course.exercise import Args, Case, Contract, Exercise, Fault, Mistake, Variant, Wrong

from .background import MINIMAX

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def winner(board: str) -> str | None:
    """The player who has three in a line, "X" or "O", or None if neither has."""
    for a, b, c in LINES:
        if board[a] != "." and board[a] == board[b] == board[c]:
            return board[a]
    return None


def best_move(board: str) -> int:
    """A square, from 0 to 8, that is as good as any for the player to move."""

    # Write a helper that gives a board's minimax value: 1 if X wins, -1 if O wins, 0 for a draw.
    # Then try each empty square. X wants the largest value to follow, and O the smallest.
    ### BEGIN SOLUTION
    def x_to_move(position: str) -> bool:
        return position.count("X") == position.count("O")

    def empty_squares(position: str) -> list[int]:
        return [square for square in range(9) if position[square] == "."]

    def after(position: str, square: int) -> str:
        mark = "X" if x_to_move(position) else "O"
        return position[:square] + mark + position[square + 1 :]

    def minimax(position: str) -> int:
        if winner(position) == "X":
            return 1
        if winner(position) == "O":
            return -1
        if "." not in position:
            return 0
        values = []
        for square in empty_squares(position):
            values.append(minimax(after(position, square)))
        return max(values) if x_to_move(position) else min(values)

    worth = {}
    for square in empty_squares(board):
        worth[square] = minimax(after(board, square))
    choose = max if x_to_move(board) else min
    return choose(worth, key=lambda square: worth[square])
    ### END SOLUTION


@cache
def outcomes(board: str) -> dict[int, int]:
    """By square: 1, 0 or -1, as playing there wins, draws or loses for the player to move."""
    found = {}
    for square in range(9):
        if board[square] == ".":
            after = board[:square] + "OX"[board.count(".") % 2] + board[square + 1 :]
            found[square] = 1 if winner(after) else -max(outcomes(after).values(), default=0)
    return found


def by_negamax(board: str) -> int:
    return max(reversed(outcomes(board)), key=outcomes(board).__getitem__)


def with_undo(board: str) -> int:
    cells = list(board)

    def search(player: str, depth: int) -> tuple[int, int]:
        if won := winner("".join(cells)):
            return (10 - depth if won == "X" else depth - 10), -1
        options = []
        for square in (4, 0, 2, 6, 8, 1, 3, 5, 7):
            if cells[square] == ".":
                cells[square] = player
                score, _ = search("O" if player == "X" else "X", depth + 1)
                cells[square] = "."
                options.append((score, square))
        if not options:
            return 0, -1
        return max(options) if player == "X" else min(options)

    return search("X" if board.count(".") % 2 else "O", 0)[1]


def by_rules_of_thumb(board: str) -> int:
    empty = [square for square in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[square] == "."]
    for mark in "XO" if len(empty) % 2 else "OX":
        for square in empty:
            if winner(board[:square] + mark + board[square + 1 :]):
                return square
    return empty[0]


class AnyBestMove(Contract):
    """Each case brings what every move leads to, since working that out would be the answer."""

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        results, [board] = case.expected, case.args
        best = max(results, key=results.get)
        if type(value) is not int:
            yield Fault("shape", "It should return the number of one square, from 0 to 8.")
        elif value not in results:
            yield Fault("value", f"{value} is not an empty square of this board.")
        elif results[value] < results[best]:
            player, ends = "OX"[board.count(".") % 2], {1: "wins", 0: "draws", -1: "loses"}
            rows = " / ".join([board[:3], board[3:6], board[6:]])
            yield Fault(
                "value",
                f"The rows are {rows}, and {player} is to move. If both then play their best, "
                f"square {value} {ends[results[value]]}, but square {best} {ends[results[best]]}.",
            )


def fullest_first(board: str) -> int:
    return board.count(".")


def later_boards(board: str) -> dict[str, tuple[int, str]]:
    """This board and all that can follow it, each with its worth to X."""
    mover = "OX"[board.count(".") % 2]
    if won := winner(board):
        return {board: (1 if won == "X" else -1, f"{won} has won there")}
    worth = max(outcomes(board).values(), default=0) * (1 if mover == "X" else -1)
    ending = {1: "X wins", 0: "it is a draw", -1: "O wins"}[worth]
    found = {board: (worth, f"with best play {ending}" if "." in board else "that is a draw")}
    for square in outcomes(board):
        found |= later_boards(board[:square] + mover + board[square + 1 :])
    return found


def judged(board: str) -> Case:
    positions = later_boards(board) if board.count(".") <= 4 else None
    return Case((board,), expected=outcomes(board), positions=positions)


def random_board(rng: Random, marks: int) -> str:
    """A game that is still going on after so many random moves."""
    while True:
        turns = dict(zip(rng.sample(range(9), marks), "XOXOXOXO", strict=False))
        board = "".join(turns.get(square, ".") for square in range(9))
        if not winner(board):
            return board


def inputs(rng: Random) -> Iterator[Case]:
    yield judged(random_board(rng, 8))
    for board in ("X...O...X", "..X.O.X..", "O...X...X", ".X.XO...."):  # O must foresee a fork
        yield judged(board)
    for board in ("OO.OXX.X.", "XX.XO...O"):  # every move loses, for X and then for O
        yield judged(board)
    for board in ("XXOOXX.O.", "XXOO.X.XO"):  # the ninth move can win
        yield judged(board)
    yield judged("XO.......")  # the win is five moves away
    for marks in (7, 6, 5, 4):  # each square in turn is the only good move
        wanted = set(range(9))
        while wanted:
            results = outcomes(board := random_board(rng, marks))
            best, *others = [
                square for square in results if results[square] == max(results.values())
            ]
            if best in wanted and not others:
                wanted.remove(best)
                yield judged(board)
    for marks in (6, 6, 5, 5, 4, 4, 3, 3) * 2 + (2,):
        while len(set(outcomes(board := random_board(rng, marks)).values())) == 1:
            pass
        yield judged(board)
    for board in ("XX.OO....", "XX.OO.X..", "XOXO.....", ".XX..OO.."):
        yield judged(board)


EXERCISE = Exercise(
    solver=best_move,
    statement="""
        In noughts and crosses (tic-tac-toe), X moves first, and three in a row, column or diagonal
        wins. A full board with no such line is a draw.

        **Input:** `board`, a string of nine characters, each `X`, `O` or `.` for an empty square.
        The squares are numbered in reading order, so the rows are 0 1 2, then 3 4 5, then 6 7 8.
        At least two moves have been made, and the game is not over. X is to move if both have made
        as many moves, and otherwise O.

        **Output:** the number of an empty square that gives the player to move the best result,
        if both play perfectly from then on. A win is better than a draw, and a draw than a loss.
        Any square with that result will do: a slow win is as good as a quick one.

        You are given `winner(board)`. Leave it in the cell.
    """,
    background=[MINIMAX],
    contract=AnyBestMove(size=fullest_first),
    examples=[judged("XX.OO...."), judged("XX..O...."), judged("X...O...X")],
    inputs=inputs,
    given=["winner"],
    board="noughts",
    hints=[
        "Keep two jobs apart. The helper returns what a board is *worth*, and calls itself. "
        "`best_move` returns a *square*, and calls the helper once for each empty one.",
        "The helper has two base cases. Ask `winner` first, and only then whether the board is "
        "full, since the ninth move can win. A move makes a new string, so nothing needs undoing: "
        "`board[:square] + mark + board[square + 1:]`.",
        "Right for X but wrong for O? O wants the *smallest* value, in `best_move` as well as in "
        "the helper. And return a square even when every move loses.",
    ],
    right=[Variant("negamax", by_negamax), Variant("undo", with_undo)],
    wrong=[
        Wrong("rules-of-thumb", by_rules_of_thumb),
        Wrong("always-plays-x", with_undo, {'"X" if board.count(".") % 2 else "O"': '"X"'}),
        Wrong("both-maximise", best_move, {"else min(values)": "else max(values)"}),
        Wrong("returns-the-value", with_undo, {"0)[1]": "0)[0]"}),
        Wrong("forgets-undo", with_undo, {'cells[square] = "."\n': "\n"}, Mistake.NO_UNDO),
        Wrong(
            "full-board-is-a-draw",
            best_move,
            {'if winner(position) == "X":': 'if winner(position) == "X" and "." in position:'},
        ),
        Wrong(
            "no-move-when-lost",
            by_negamax,
            {
                "max(reversed(outcomes(board)),": (
                    "max([s for s, worth in outcomes(board).items() if worth > -1], default=None,"
                )
            },
        ),
        Wrong(
            "looks-four-moves-ahead",
            with_undo,
            {"if not options:": "if not options or depth == 4:"},
        ),
    ],
    equivalent_mutants={
        "return -1 => return -2": "Only the order of the three values matters.",
        "return 1 => return 2": "Only the order of the three values matters.",
        "return None => pass": "A function that ends returns None.",
    },
)
