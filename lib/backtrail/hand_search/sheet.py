"""What a student's moves have made of the board, whether or not they were right."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from backtrail.hand_search.moves import SKIPPED, HandPuzzle, Move
from backtrail.puzzles.boards import Marks

_IN_ANY_ORDER = ("write", "cross", "skip")


@dataclass(frozen=True)
class Level:
    """A node of the student's tree, and the board as it stands there."""

    node: int  # they are numbered in the order of their making
    marks: Marks  # in the order of writing
    notes: dict[str, list[str]]
    choice: Move | None = None  # that led here
    moves: tuple[Move, ...] = ()  # made from here

    @property
    def tried(self) -> list[Move]:
        return [move for move in self.moves if move.verb in ("place", "reject")]


@dataclass(frozen=True)
class SearchSheet:
    """The state of a search by hand. views/player/by_hand does the same in the browser."""

    puzzle: HandPuzzle
    path: tuple[Level, ...]
    left_behind: tuple[Level, ...] = ()  # the nodes that were stepped back from
    moves: tuple[Move, ...] = ()

    @classmethod
    def blank(cls, puzzle: HandPuzzle) -> "SearchSheet":
        return cls(puzzle, (Level(0, {}, puzzle.pencil_marks),))

    @property
    def here(self) -> Level:
        return self.path[-1]

    @property
    def position(self) -> Hashable:
        """Return what two sheets share if they differ only in the order of their deductions."""
        ordered = tuple(move for move in self.moves if move.verb not in _IN_ANY_ORDER)
        return ordered, tuple(frozenset(level.moves) for level in self.path)

    def obstacle(self, move: Move) -> str:
        """Return why a move cannot be made at all, which anyone can see on the board, or ""."""
        if self.moves and self.moves[-1].verb == "done":
            return "the search has been finished"
        if move.verb == "back" and len(self.path) == 1:
            return "there is no choice to take back"
        if move.spot in self.here.marks:
            return f"{self.puzzle.name(move.spot)} is filled already"
        if move.verb == "cross" and move.value not in self.here.notes[move.spot]:
            return "it is crossed out already"
        return ""

    def after(self, move: Move) -> "SearchSheet":
        """Return the sheet once the move is made. One that meets an obstacle changes nothing."""
        if self.obstacle(move):
            return self
        here = replace(self.here, moves=(*self.here.moves, move))
        above, left_behind = self.path[:-1], self.left_behind
        marked = here.marks | {move.spot: move.value or SKIPPED}
        match move.verb:
            case "place":
                node = len(self.path) + len(left_behind)
                path = (*above, here, Level(node, marked, here.notes, move))
            case "back":
                path, left_behind = above, (*left_behind, here)
            case "write" | "skip":
                path = (*above, replace(here, marks=marked))
            case "cross":
                kept = [value for value in here.notes[move.spot] if value != move.value]
                path = (*above, replace(here, notes=here.notes | {move.spot: kept}))
            case _:
                path = (*above, here)
        return SearchSheet(self.puzzle, path, left_behind, (*self.moves, move))
