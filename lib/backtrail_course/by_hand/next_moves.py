"""What a backtracking search does next, from wherever the student has got to."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any

from backtrail.hand_search.moves import BACK, DONE, RECALL, SAVE, Move
from backtrail.hand_search.sheet import Level, SearchSheet
from backtrail.puzzles.boards.partial_answers import spot_id
from backtrail_course.by_hand.declaration import Reply
from backtrail_course.by_hand.setting import Setting, reason


class NodeStage(Enum):
    """How things stand at a node. The first of these that applies is the one that counts."""

    ENOUGH = auto()  # solutions have been saved
    SAVED = auto()
    RECALLED = auto()
    IN_THE_MEMO = auto()
    DEAD_END = auto()
    DEDUCING = auto()
    SOLVED = auto()
    EXHAUSTED = auto()
    DECIDING = auto()


class Backtracker:
    """The search at the node where a sheet stands. It takes the student's earlier moves as given.

    On a board with no Reject button, it passes over the values that break a rule.
    """

    def __init__(self, setting: Setting, sheet: SearchSheet) -> None:
        self.setting, self.question = setting, setting.question
        self.sheet, self.here, self.tried = sheet, sheet.here, sheet.here.tried
        self.chosen, self.open = setting.chosen(self.here), setting.open_values(self.here)
        self.leave = BACK if self.here.choice else DONE
        self.stage, self.right = self._next()

    def _next(self) -> tuple[NodeStage, list[Move]]:
        if self.question.answers and self.sheet.moves.count(SAVE) >= self.question.answers:
            return NodeStage.ENOUGH, [DONE]
        if SAVE in self.here.moves:
            return NodeStage.SAVED, [self.leave]
        if RECALL in self.here.moves:
            return NodeStage.RECALLED, [self.leave]
        if self.question.state and not self.tried and self.state in self.memo:
            return NodeStage.IN_THE_MEMO, [RECALL]
        if self.wiped_out or self.setting.why("dead_end", self.chosen):
            # Which deductions come before the dead end is noticed depends on their order.
            return NodeStage.DEAD_END, [self.leave, *self._may_deduce()]
        if self.deductions:
            return NodeStage.DEDUCING, self._may_deduce()
        if not self.spots:
            return NodeStage.SOLVED, [SAVE]
        moves = [*map(self._move_on, self.spots), *self.passed_over]
        return NodeStage.EXHAUSTED if moves[0] == self.leave else NodeStage.DECIDING, moves

    @cached_property
    def left(self) -> dict[Any, list[Any]]:
        return self.setting.left(self.here)

    @property
    def wiped_out(self) -> list[str]:
        return [spot for spot, values in self.open.items() if not values]

    @property
    def state(self) -> Any:
        return self._state_at(self.here)

    @cached_property
    def memo(self) -> dict[Any, int]:
        """Return each state that has been searched in vain, and the first node that had it."""
        memo: dict[Any, int] = {}
        latest_solution = -1
        for level in self.sheet.left_behind:  # a node is left after those below it
            latest_solution = level.node if SAVE in level.moves else latest_solution
            if level.tried and latest_solution < level.node:
                memo.setdefault(self._state_at(level), level.node)
        return memo

    def _state_at(self, level: Level) -> Any:
        return self.setting.ask(self.question.state, self.setting.chosen(level))

    @cached_property
    def deductions(self) -> dict[Move, Reply]:
        """Return those that are due, and why. They come before any value is tried at a node."""
        for verb, hook in ("cross", self.question.ruled_out), ("write", self.question.forced):
            if hook and not self.tried:
                found = self.setting.ask(hook, self.chosen, self.left) or {}
                moves = {self.setting.move(verb, *pair): reason(why) for pair, why in found.items()}
                if due := {m: moves[m] for m in moves if m.value in self.open.get(m.spot, ())}:
                    return due
        return {}

    def _may_deduce(self) -> list[Move]:
        return list(self.deductions)[: 1 if self.question.in_order else None]

    @cached_property
    def spots(self) -> list[str]:
        """Return those that may be decided now. One that the student has begun on stands."""
        allowed = list(self.open)[:1]
        if self.question.next_decision:
            named = self.setting.ask(self.question.next_decision, self.chosen, self.left)
            allowed = [spot_id(decision) for decision in named or ()]
        begun = [move.spot for move in reversed(self.tried) if move.spot in self.open]
        regular = [spot for spot in allowed if spot in begun] or allowed
        return [spot for spot in dict.fromkeys(begun[:1] + regular) if spot in self.open]

    def _moves_on(self, spot: str, values: list[str]) -> Iterator[Move]:
        """Yield the right move on each of these values that has not been tried."""
        used = {move.value for move in self.tried if move.spot == spot}
        for value in (value for value in values if value in self.open[spot] and value not in used):
            if not self.setting.objection(self.here, spot, value):
                yield Move("place", spot, value)
            elif "reject" in self.setting.verbs:
                yield Move("reject", spot, value)

    def _split(self, spot: str) -> tuple[list[str], list[str]]:
        """Return a spot's values as far as the furthest one tried, and those after it."""
        values = list(self.setting.values[spot])
        used = (values.index(move.value) + 1 for move in self.tried if move.spot == spot)
        reached = max(used, default=0)
        return values[:reached], values[reached:]

    def _move_on(self, spot: str) -> Move:
        return next(self._moves_on(spot, self._split(spot)[1]), self.leave)

    @cached_property
    def passed_over(self) -> list[Move]:
        """Return moves on values that a slip left untried. It counts once, made good or not."""
        return [move for spot in self.spots for move in self._moves_on(spot, self._split(spot)[0])]
