"""How a by-hand question is declared: by what is right to do next, from any state of the board.

That one rule gives the practice board its replies, and lets an exam mark each step from the
student's own position, so that a slip costs little more than itself.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from backtrail.hand_search.moves import Move

Hook = Callable[..., Any]


class Reply(NamedTuple):
    """What the board says of a move."""

    say: str
    against: Sequence[str] = ()  # the spots that are to blame
    same_as: int | None = None  # for a recall: the node that was searched before


@dataclass
class Turn:
    """The moves that are right in one position, and the replies to those that are not."""

    right: dict[Move, Reply]  # any of them counts, and the first is the one that is offered
    otherwise: str  # for a wrong move with no reply of its own: true, and short of the answer
    wrong: dict[Move, Reply] = field(default_factory=dict)  # Move(verb) stands for all of a verb's
    variables: dict[str, str] = field(default_factory=dict)  # shown beside the board, in practice

    def reply_to(self, move: Move) -> Reply:
        """Return the reply to a move, be it right or wrong."""
        replies = self.right.get(move), self.wrong.get(move), self.wrong.get(Move(move.verb))
        return next(filter(None, replies), Reply(self.otherwise))


@dataclass(frozen=True, kw_only=True)
class ByHand:
    """A search for the student to do. Every function takes an instance's arguments last.

    `chosen` is a dict of the decisions made so far and their values, in order. `left` is a dict of
    the other decisions and the values that have not been crossed out. The board points to
    the choices that an `objection` rests on, unless it returns a Reply that names the spots.
    """

    instance: Hook  # (rng): a tuple of arguments
    statement: Hook  # (): the puzzle, and the order of trying
    decisions: Hook  # (): a dict of each decision and its values, both in the order of trying
    objection: Hook | None = None  # (decision, value, chosen): why to reject it; else the board's
    board: str | Hook = ""  # a board's name, or (): rows of cells, or a DrawnBoard
    answers: int | None = 1  # how many to find; None is all
    moves: tuple[int, int] = (10, 40)  # the fewest and the most that an instance may take
    first: tuple[Any, ...] | None = None  # the instance that practice opens with
    afterwards: str = ""  # said at the end of practice
    leads_to: str = ""  # the exercise that codes this search

    dead_end: Hook | None = None  # (chosen): why to step back at once
    next_decision: Hook | None = None  # (chosen, left): a list of those that may come next
    order: str | Hook = ""  # that rule in words, or (decision, chosen, left): why it must wait
    forced: Hook | None = None  # (chosen, left): a dict of (decision, value) to write, and why
    ruled_out: Hook | None = None  # (chosen, left): the same, of values to cross out
    in_order: bool = False  # whether only the first of such a dict is right, and not any
    state: Hook | None = None  # (chosen): what a memo would be keyed by
    shown: Hook | None = None  # (chosen): a dict to show beside the board, in practice

    verbs: Mapping[str, str] | None = None  # the buttons, by verb, if not the usual ones
    turn: Hook | None = None  # (sheet): a Turn, for a search that is not backtracking
