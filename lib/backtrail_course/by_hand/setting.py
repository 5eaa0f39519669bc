"""One instance of a question, set up: its board, and its decisions in the author's own values."""

from functools import cached_property
from typing import Any

from backtrail.hand_search.moves import VERBS, HandPuzzle, Move
from backtrail.hand_search.sheet import Level
from backtrail.puzzles import boards
from backtrail.puzzles.boards import Conflict, DrawnBoard
from backtrail.puzzles.boards.partial_answers import spot_id
from backtrail_course.by_hand.decisions_board import DecisionsBoard
from backtrail_course.by_hand.declaration import ByHand, Hook, Reply
from backtrail_course.by_hand.grid_board import GivenGrid


class BadDeclaration(ValueError):
    """Its arguments are a field of the ByHand, and what is wrong with it."""


def reason(why: object) -> Reply:
    """Return an author's reason, which is words or else a Reply that names spots, as a Reply."""
    if isinstance(why, Reply):
        return Reply(why.say, list(map(spot_id, why.against)))
    return Reply(str(why))


class Setting:
    """The board and the moves speak of spots and values as text. This translates for the author."""

    def __init__(self, question: ByHand, args: tuple[Any, ...]) -> None:
        self.question, self.args = question, args
        declared = question.decisions(*args)
        if not isinstance(declared, dict) or not declared:
            raise BadDeclaration("decisions", "should return a dict of decisions and their values")
        for decision, values in declared.items():
            if isinstance(values, set | frozenset):
                cause = f"gives {decision!r} a set, which has no order of trying: use sorted(...)"
                raise BadDeclaration("decisions", cause)
        self.decisions = {spot_id(decision): decision for decision in declared}
        self.values = {spot_id(d): {str(v): v for v in values} for d, values in declared.items()}

    def ask(self, hook: Hook | None, *first: Any) -> Any:
        """Return what one of the author's functions says, or None if there is none."""
        return hook(*first, *self.args) if hook else None

    def why(self, field: str, *first: Any) -> Any:
        """Return what `objection` or `dead_end` says, which students will read."""
        why = self.ask(getattr(self.question, field), *first)
        if why and not isinstance(why, str | Reply):
            raise BadDeclaration(field, f"returned {why!r}: it should say why in words, or be None")
        return why

    def chosen(self, level: Level) -> dict[Any, Any]:
        return {self.decisions[s]: self.values[s][value] for s, value in level.marks.items()}

    def open_values(self, level: Level) -> dict[str, list[str]]:
        """Return the empty spots, and the values that each has left."""
        empty = (spot for spot in self.values if spot not in level.marks)
        return {spot: level.notes.get(spot, list(self.values[spot])) for spot in empty}

    def left(self, level: Level) -> dict[Any, list[Any]]:
        spots = self.open_values(level).items()
        return {self.decisions[s]: [self.values[s][v] for v in values] for s, values in spots}

    def move(self, verb: str, decision: Any, value: Any) -> Move:
        return Move(verb, spot_id(decision), str(value))

    def objection(self, level: Level, spot: str, value: str) -> Conflict | None:
        """Return why a value may not go on a spot, by the question's rule or else the board's."""
        if not self.question.objection:
            return self.board.conflict(level.marks | {spot: value}, spot)
        choice = self.decisions[spot], self.values[spot][value]
        if not (why := self.why("objection", *choice, self.chosen(level))):
            return None
        return Conflict(reason(why).say, list(reason(why).against))

    @cached_property
    def board(self) -> DrawnBoard:
        declared = self.question.board
        if not declared:
            return DecisionsBoard({spot: list(values) for spot, values in self.values.items()})
        drawn = declared(*self.args) if callable(declared) else boards.make(declared, self.args)
        if drawn is None:
            raise BadDeclaration("board", f"cannot be drawn for the arguments {self.args}")
        return drawn if isinstance(drawn, DrawnBoard) else GivenGrid(drawn)

    @cached_property
    def puzzle(self) -> HandPuzzle:
        board, scene = self.board, self.board.scene()
        spots = {spot["id"] for spot in scene["spots"]}
        for spot in (spot for spot in self.values if spot not in spots):
            raise BadDeclaration(
                "decisions", f"has {self.decisions[spot]!r}, which the board lacks"
            )
        choices = {
            spot: {value: [board.phrase(spot, value), self._label(spot, value)] for value in values}
            for spot, values in self.values.items()
        }
        return HandPuzzle(str(self.ask(self.question.statement)), scene, self.verbs, choices)

    @property
    def outline(self) -> HandPuzzle:
        """Return as much of the puzzle as finding its right moves takes. Drawing it is slow."""
        if self.question.turn:
            return self.puzzle
        choices = {s: {value: [value] * 2 for value in self.values[s]} for s in self.values}
        return HandPuzzle("", {}, self.verbs, choices)

    def _label(self, spot: str, value: str) -> str:
        """Where the order of decisions varies, a node's depth does not say which it is."""
        label = self.board.label(spot, value)
        return f"{spot}={label}" if self.question.next_decision and label == value else label

    @cached_property
    def verbs(self) -> dict[str, str]:
        question = self.question
        if question.verbs:
            return dict(question.verbs)
        looks_ahead = question.forced or question.ruled_out
        offered = {
            "reject": question.objection or (question.board and not looks_ahead),
            "write": question.forced,
            "cross": question.ruled_out,
            "recall": question.state,
            "skip": False,
            "next": False,
        }
        return {verb: words for verb, words in VERBS.items() if offered.get(verb, True)}
