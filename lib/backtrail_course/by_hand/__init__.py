"""Questions in which the student does the search. docs/reference/by-hand.md tells authors how."""

from backtrail.hand_search.moves import Move
from backtrail_course.by_hand.declaration import ByHand, Reply, Turn

__all__ = ["ByHand", "Move", "Reply", "Turn"]
