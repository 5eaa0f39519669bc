"""Mark a student's moves, each from the position that their own earlier moves had led to."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from backtrail.hand_search.moves import DONE, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail_course.by_hand.backtracking import turn_at
from backtrail_course.by_hand.declaration import Reply
from backtrail_course.by_hand.runs import MOST_MOVES, positions, right_moves
from backtrail_course.by_hand.setting import Setting

_LEAVE_THE_NODE = ("place", "back", "done")


class Slip(NamedTuple):
    """A move that was wrong, or else one before which some steps were left out."""

    number: int  # from 0, among the student's moves
    made: Move
    due: Move  # a move that was right there
    reply: Reply
    left_out: int = 0


@dataclass
class StepCount:
    shortest: int  # the fewest moves in which the search can be done
    right: int = 0
    to_go: int = 0  # from where the student stopped
    slips: list[Slip] = field(default_factory=list)

    @property
    def wrong(self) -> int:
        return sum(not slip.left_out for slip in self.slips)

    @property
    def out_of(self) -> int:
        """Return the steps of the student's own search, which a slip cannot make a short one."""
        left_out = sum(slip.left_out for slip in self.slips)
        return max(self.shortest, self.right + left_out + self.to_go)

    @property
    def share(self) -> float:
        """Return the share of the points. A wrong step cancels a right one, so luck earns none."""
        return max(0, self.right - self.wrong) / self.out_of


def count_steps(setting: Setting, moves: Sequence[Move]) -> StepCount:
    sheet, count = SearchSheet.blank(setting.puzzle), StepCount(_shortest(setting))
    credited: set[Hashable] = set()  # a branch that is searched twice earns once
    for index, move in enumerate(moves):
        slip = _slip(setting, sheet, index, move)
        count.slips += [slip] if slip else []
        is_right = not slip or slip.left_out > 0
        if is_right:
            credited.add((tuple(level.choice for level in sheet.path), sheet.here.moves, move))
        if is_right or move != DONE:  # to finish too soon leaves the rest still to do
            sheet = sheet.after(move)
    count.right, count.to_go = len(credited), len(right_moves(setting, sheet))
    return count


def _slip(setting: Setting, sheet: SearchSheet, index: int, move: Move) -> Slip | None:
    if sheet.moves[-1:] == (DONE,):
        return Slip(index, move, DONE, Reply("The search was over."))
    turn = turn_at(setting, sheet)
    if move in turn.right:
        return None
    due = next(iter(turn.right))
    if obstacle := sheet.obstacle(move):
        return Slip(index, move, due, Reply(f"That cannot be done: {obstacle}."))
    return Slip(index, move, due, turn.reply_to(move), _left_out(setting, sheet, move))


def _left_out(setting: Setting, sheet: SearchSheet, move: Move) -> int:
    """Return how many steps at this node, such as rejections, would have made the move right."""
    for steps in range(MOST_MOVES):
        right = turn_at(setting, sheet).right
        if move in right:
            return steps
        if (due := next(iter(right))).verb in _LEAVE_THE_NODE:
            break
        sheet = sheet.after(due)
    return 0


def _shortest(setting: Setting) -> int:
    ends = (each.sheet for each in positions(setting) or [] if DONE in each.turn.right)
    if nearest := next(ends, None):
        return len(nearest.moves) + 1
    return len(right_moves(setting, SearchSheet.blank(setting.puzzle)))
