"""One instance of a by-hand question, and the moves that can be made on it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

VERBS = {
    "place": "Place",  # make a choice, and go down to a new node
    "reject": "Reject",  # turn a value down
    "write": "Write",  # a value that is forced, and so makes no node
    "cross": "Cross out",  # take a value from the pencil marks
    "skip": "Skip",  # a spot that the search need not look at
    "next": "Next",  # changes nothing on the board
    "recall": "Seen before",
    "save": "Save solution",
    "back": "Step back",
    "done": "Finish",
}
"""Each kind of move, and the usual words on its button."""

WITH_VALUE = ("place", "reject", "write", "cross")
SKIPPED = "×"  # the mark that a skip leaves


class Move(NamedTuple):
    verb: str
    spot: str = ""
    value: str = ""

    def __str__(self) -> str:
        """Return the move as a student types it, such as "place 2 0"."""
        return " ".join(filter(None, self))


SAVE, BACK, DONE, NEXT, RECALL = map(Move, ["save", "back", "done", "next", "recall"])


@dataclass(frozen=True)
class HandPuzzle:
    """All that a student is shown of an instance, as JSON data. It holds no steps."""

    statement: str  # plain text, in which `backticks` mark code
    scene: dict[str, Any]
    verbs: dict[str, str]  # those on offer, and the words on their buttons
    choices: dict[str, dict[str, list[str]]]  # by spot and value: a phrase, and a node's label

    @property
    def pencil_marks(self) -> dict[str, list[str]]:
        """Return each spot's values, if it has any and they can be crossed out."""
        return {s: list(v) for s, v in self.choices.items() if v and "cross" in self.verbs}

    @property
    def ordered_scene(self) -> dict[str, Any]:
        """Return the scene, each spot having a `domain` that holds its values in order of trying.

        That is the board's own if it agrees, so that a value has the same place in every spot.
        """
        shared = self.scene.get("domain", [])

        def ordered(spot: dict[str, Any]) -> dict[str, Any]:
            values = list(self.choices.get(spot["id"], ()))
            agrees = [value for value in shared if value in values] == values
            return {**spot, "domain": shared if agrees else values} if values else spot

        return {**self.scene, "spots": list(map(ordered, self.scene["spots"]))}

    def for_the_browser(self) -> dict[str, Any]:
        """Return JSON data. JavaScript reorders the keys of `choices`, so it goes by the scene."""
        return {**asdict(self), "scene": self.ordered_scene}

    def moves(self) -> Iterator[Move]:
        """Yield every move that the board offers, right or wrong."""
        for verb in self.verbs:
            if verb in WITH_VALUE:
                yield from (Move(verb, s, v) for s, values in self.choices.items() for v in values)
            elif verb == "skip":
                pencilled = self.pencil_marks  # such a spot is there to be crossed out
                yield from (Move(verb, spot) for spot in self.choices if spot not in pencilled)
            else:
                yield Move(verb)

    def name(self, spot: str) -> str:
        return str(next(each["name"] for each in self.scene["spots"] if each["id"] == spot))

    def phrase(self, move: Move) -> str:
        """Return what a move is made on, such as "a queen on row 2, column 0"."""
        if move.value:
            return self.choices[move.spot][move.value][0]
        return move.spot and self.name(move.spot)

    def told(self, move: Move) -> str:
        """Return the move in words, such as "Place a queen on row 2, column 0"."""
        return f"{self.verbs[move.verb]} {self.phrase(move)}".strip()
