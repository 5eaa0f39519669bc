"""The first few orderings of four letters, by hand."""

from itertools import product
from random import Random

from backtrail.puzzles.boards.drawing import Drawing, Spot, text
from backtrail.puzzles.listing import RowBoard
from backtrail_course.by_hand import ByHand

Bans = list[tuple[str, int]]  # a letter, and a slot that it may not take


class SlotsAlone(RowBoard):
    """It has no tray of letters, which would look like buttons."""

    def _draw(self) -> Drawing:
        drawing = Drawing(f"{self.size} slots")
        for slot in range(self.size):
            drawing.spots[str(slot)] = Spot((56 * slot, 0, 48, 48), radius=8)
            drawing.under.append(text("faint", 56 * slot + 24, 60, f"slot {slot}", 11))
        return drawing


def instance(rng: Random) -> tuple[str, Bans]:
    bans = rng.sample(list(product("ABCD", range(4))), rng.choice([1, 2, 3]))
    return "".join(rng.sample("ABCD", 4)), sorted(bans)


def statement(letters: str, bans: Bans) -> str:
    banned = ", and ".join(f"{letter} may not go in slot {slot}" for letter, slot in bans)
    return (
        f"List the first four orderings of `{letters}`{f', where {banned}' if bans else ''}. "
        f"Fill the slots from the left. In each, try the letters in the order "
        f"{', '.join(letters)}, and place the next one that is allowed there. Save each full row. "
        "Step back after saving, or when a slot has no letter left to try. That takes one letter "
        "away. Finish as soon as you have saved four, or when there are no more."
    )


def objection(slot: int, letter: str, chosen: dict[int, str], letters: str, bans: Bans) -> str:
    for other, held in chosen.items():
        if held == letter:
            return f"{letter} is already in slot {other}"
    return "this puzzle forbids it" if (letter, slot) in bans else ""


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda letters, bans: dict.fromkeys(range(4), letters),
    objection=objection,
    board=lambda letters, bans: SlotsAlone(letters),
    verbs={"place": "Place", "save": "Save ordering", "back": "Step back", "done": "Finish"},
    answers=4,
    moves=(20, 36),
    first=("STOP", []),
    afterwards="Each letter that you placed is a call of `extend`, and each step back a return.",
    leads_to="perms",
)
