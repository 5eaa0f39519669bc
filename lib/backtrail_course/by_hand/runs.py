"""The right ways through an instance: one of them, or every position on any of them."""

from typing import NamedTuple

from backtrail.hand_search.moves import DONE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.backtracking import turn_at
from backtrail_course.by_hand.declaration import Turn
from backtrail_course.by_hand.next_moves import Backtracker
from backtrail_course.by_hand.setting import BadDeclaration, Setting

MOST_MOVES = 200
MOST_POSITIONS = 600


class SheetPosition(NamedTuple):
    sheet: SearchSheet
    turn: Turn
    onward: dict[Move, int]  # the index of the position after each right move but Finish


def right_at(setting: Setting, sheet: SearchSheet) -> list[Move]:
    search = checked_turn if setting.question.turn else Backtracker  # which words no replies
    return list(search(setting, sheet).right)


def right_moves(setting: Setting, sheet: SearchSheet, most: int = MOST_MOVES) -> list[Move]:
    """Return moves that take the search from here to its end, or else the first `most` of them."""
    moves: list[Move] = []
    while len(moves) < most and sheet.moves[-1:] != (DONE,):
        moves.append(right_at(setting, sheet)[0])
        sheet = sheet.after(moves[-1])
    return moves


def positions(setting: Setting) -> list[SheetPosition] | None:
    """Return all that right moves lead to, nearest first, or None if there are too many."""
    sheets = [SearchSheet.blank(setting.puzzle)]
    indices, found = {sheets[0].position: 0}, []
    for sheet in sheets:
        found.append(here := SheetPosition(sheet, checked_turn(setting, sheet), {}))
        for move in filter(DONE.__ne__, here.turn.right):
            after = sheet.after(move)
            here.onward[move] = indices.setdefault(after.position, len(sheets))
            if here.onward[move] == len(sheets):
                sheets.append(after)
        if len(sheets) > MOST_POSITIONS:
            return None
    return found


def checked_turn(setting: Setting, sheet: SearchSheet) -> Turn:
    """Return the turn, once it is sure that the student can make each of its right moves."""
    turn, puzzle = turn_at(setting, sheet), setting.puzzle
    field = "turn" if setting.question.turn else "verbs"
    if not turn.right:
        raise BadDeclaration(field, "gives no right move")
    offered = set(puzzle.moves())
    for move in turn.right:
        if move not in offered:
            raise BadDeclaration(field, f"leaves the student no way to make the move '{move}'")
        if obstacle := sheet.obstacle(move):
            raise BadDeclaration(field, f"asks for the move '{move}', but {obstacle}")
    return turn
