"""The pruned search for valid strings of brackets, by hand."""

from random import Random

from backtrail.puzzles.brackets import BracketsBoard
from backtrail_course.by_hand import ByHand


class QuotedBrackets(BracketsBoard):
    wording = "“{value}” in {name}"


def instance(rng: Random) -> tuple[int, list[int]]:
    pairs = rng.choice([4, 5, 5, 5, 5])
    return pairs, [position for position in range(2 * pairs) if rng.random() < 0.5]


def decisions(pairs: int, closer_first: list[int]) -> dict[int, str]:
    return {position: ")(" if position in closer_first else "()" for position in range(2 * pairs)}


def statement(pairs: int, closer_first: list[int]) -> str:
    opener_first = [position for position in range(2 * pairs) if position not in closer_first]
    order, exceptions = "`(` before `)`", closer_first
    if len(closer_first) > pairs:
        order, exceptions = "`)` before `(`", opener_first
    if exceptions:
        where = f"position{'s' * (len(exceptions) > 1)} {', '.join(map(str, exceptions))}"
        order += f", but the other way round in {where}"
    return (
        f"Find the first two valid strings of {pairs} pairs of brackets. Fill the positions from "
        f"the left, and try {order}. Place a bracket if the prefix can then still become valid, "
        "and reject it if not. Save each full string. After saving, or when both brackets have "
        "been tried in a position, step back. Finish as soon as you have saved two."
    )


def objection(
    position: int, bracket: str, chosen: dict[int, str], pairs: int, closer_first: list[int]
) -> str:
    prefix = "".join(chosen[earlier] for earlier in chosen if earlier < position) + bracket
    still_open, left = prefix.count("(") - prefix.count(")"), 2 * pairs - position - 1
    if bracket == ")" and still_open < 0:
        return "no bracket is open for it to close"
    if bracket == "(" and still_open > left:
        room = {0: "no place", 1: "only 1 place"}.get(left, f"only {left} places")
        return f"“{prefix}” would have {still_open} open, with {room} left for closers"
    return ""


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=decisions,
    objection=objection,
    board=lambda pairs, closer_first: QuotedBrackets(pairs),
    answers=2,
    moves=(18, 35),
    first=(4, list(range(8))),
    afterwards="Each rejection was a no from `can_extend`, and cut off all that lay below it.",
    leads_to="balanced",
)
