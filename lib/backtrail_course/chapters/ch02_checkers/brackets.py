"""The pruned search for valid strings of brackets, by hand."""

from random import Random

from backtrail.puzzles.boards import DrawnBoard
from backtrail.puzzles.boards.drawing import Drawing, Spot, text
from backtrail_course.by_hand import ByHand, Reply

BLANK = "?"


class BracketsWithBlanks(DrawnBoard):
    wording = "“{value}” in {name}"

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def _draw(self) -> Drawing:
        drawing = Drawing(f"{len(self.pattern)} positions for brackets")
        for at, given in enumerate(self.pattern):
            drawing.spots[str(at)] = Spot((28 * at, 0, 28, 44), clue=given.strip(BLANK) or None)
            drawing.under.append(text("faint", 28 * at + 14, -9, at, 11))
        return drawing


def flaw(pattern: str) -> Reply | None:
    """Return why no way of filling in the blanks is valid. Opening early is the best hope."""
    pairs = len(pattern) // 2
    for bracket in "()":
        if pattern.count(bracket) > pairs:
            others = [str(at) for at, each in enumerate(pattern) if each == bracket]
            why = f"that makes {len(others)} of “{bracket}”, and {pairs} pairs have only {pairs}"
            return Reply(why, others)
    best = pattern.replace(BLANK, "(", pairs - pattern.count("(")).replace(BLANK, ")")
    for at in range(len(best)):
        if 2 * best[: at + 1].count(")") > at + 1:
            in_blanks = {best[i] for i in range(at) if pattern[i] == BLANK}
            even = ", even with “(” in each blank before it" * (in_blanks == {"("})
            return Reply(f"the “)” in position {at} would have nothing to close{even}", [str(at)])
    return None


def count_ways(pattern: str) -> int:
    """Return how many valid strings fit, counting no further than 2."""
    if flaw(pattern):
        return 0
    if BLANK not in pattern:
        return 1
    found = count_ways(pattern.replace(BLANK, "(", 1))
    return found if found == 2 else min(2, found + count_ways(pattern.replace(BLANK, ")", 1)))


def instance(rng: Random) -> tuple[str]:
    """Return a pattern whose first blank can go either way, so a slip there leaves a search."""
    while True:
        size = rng.choice([10, 12, 12])
        given = rng.sample(range(1, size - 1), size - rng.choice([7, 8, 8]))
        pattern = "(" + "".join(rng.choice("()") if i in given else BLANK for i in range(1, size))
        if all(count_ways(pattern.replace(BLANK, bracket, 1)) == 2 for bracket in ")("):
            return (pattern,)


def statement(pattern: str) -> str:
    given = f" that fit `{pattern}`, where `?` is a blank" * bool(pattern.strip(BLANK))
    return (
        f"Find the first two valid strings of {len(pattern) // 2} pairs of brackets{given}. "
        "Fill the blanks from the left, and try `)` before `(`. Place a bracket if the string can "
        "then still become valid. Reject it if not. Save each full string. Step back after saving, "
        "or when a blank has had both brackets tried. Finish as soon as you have saved two."
    )


def objection(position: int, bracket: str, chosen: dict[int, str], pattern: str) -> Reply | None:
    filled = chosen | {position: bracket}
    found = flaw("".join(filled.get(at, given) for at, given in enumerate(pattern)))
    if found and found.against == [str(position)]:
        return Reply("no bracket is open for it to close")
    return found and found._replace(against=[at for at in found.against if at != str(position)])


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda pattern: {at: ")(" for at, given in enumerate(pattern) if given == BLANK},
    objection=objection,
    board=BracketsWithBlanks,
    answers=2,
    moves=(18, 35),
    first=(BLANK * 8,),
    afterwards="Each rejection was a no like `can_extend`'s, and cut off all that lay below it.",
    leads_to="balanced",
)
