"""A subset sum with a memo of the states that have failed, by hand."""

from random import Random

from backtrail.puzzles.boards import DrawnBoard
from backtrail.puzzles.boards.drawing import Drawing, Spot, line, rect, text
from backtrail_course.by_hand import ByHand, Reply

Chosen = dict[int, str]  # by index, "take" or "leave"


class NumbersToTake(DrawnBoard):
    """A number that is taken is lit up, and one that is left is struck out."""

    def __init__(self, numbers: list[int], target: int) -> None:
        self.numbers, self.target = numbers, target

    def _draw(self) -> Drawing:
        drawing = Drawing(f"Making {self.target} from {self.numbers}")
        drawing.under.append(text("clue", 26 * len(self.numbers), -76, f"Make {self.target}", 16))
        for index, number in enumerate(self.numbers):
            x = 52 * index + 26
            drawing.under.append(text("faint", x, -48, f"index {index}", 11))
            drawing.over.append(text("clue", x, -21, number, 20))
            shows = {
                "take": [rect("good", (x - 16, -37, 32, 32), 16)],
                "leave": [line("edge", x - 12, -11, x + 12, -31)],
            }
            drawing.spots[str(index)] = Spot((x - 24, 0, 48, 40), radius=8, shows=shows)
        return drawing

    def name(self, spot: str) -> str:
        return f"the {self.numbers[int(spot)]} at index {spot}"

    def phrase(self, spot: str, value: str) -> str:
        return f"“{value}” for {self.name(spot)}"

    def label(self, spot: str, value: str) -> str:
        return f"{value} {self.numbers[int(spot)]}"


def states_reached(numbers: list[int], target: int) -> list[tuple[int, int]]:
    """Return the state at each node of the search, in order, but none with no numbers left."""
    reached: list[tuple[int, int]] = []

    def can_make(index: int, amount: int) -> bool:
        if amount <= 0 or index == len(numbers):
            return amount == 0
        reached.append((index, amount))
        is_new = reached.count((index, amount)) == 1
        return is_new and any(can_make(index + 1, amount - x) for x in (numbers[index], 0))

    can_make(0, target)
    return reached


def instance(rng: Random) -> tuple[list[int], int]:
    """Return a small search that comes to some state twice."""
    while True:
        target = rng.randint(6, 12)
        numbers = rng.choices(range(1, target + 3), k=rng.choice([6, 7, 7]))
        reached = states_reached(numbers, target)
        if len(set(reached)) < len(reached) and 11 <= len(reached) <= 14:
            return numbers, target


def statement(numbers: list[int], target: int) -> str:
    return (
        f"Make {target} from {numbers}, going from the left. At each number, try “take” and then "
        "“leave”. If it is too large to take, just leave it. A state is (next index, amount still "
        "to make). When both ways have failed, step back, which puts the state in the memo. If "
        "you reach it again, press “Seen before”, and step back. If the numbers run out, just step "
        "back. When the amount is 0, save and finish. Finish too if index 0 fails both ways."
    )


def state(chosen: Chosen, numbers: list[int], target: int) -> tuple[int, int]:
    taken = sum(numbers[index] for index in chosen if chosen[index] == "take")
    return max(chosen, default=-1) + 1, target - taken


def objection(index: int, way: str, chosen: Chosen, numbers: list[int], target: int) -> str:
    amount = state(chosen, numbers, target)[1]
    is_too_large = way == "take" and numbers[index] > amount
    return f"it is too large, with {amount} still to make" if is_too_large else ""


def dead_end(chosen: Chosen, numbers: list[int], target: int) -> Reply | None:
    index, amount = state(chosen, numbers, target)
    if amount < 0:  # only after a slip
        return Reply(f"the numbers taken add up to more than {target}")
    if amount and index == len(numbers):
        return Reply(f"no numbers are left, and {amount} is still to make", [str(index - 1)])
    return None


def next_index(chosen: Chosen, left: object, numbers: list[int], target: int) -> list[int]:
    index, amount = state(chosen, numbers, target)
    return [index] if amount else []


def shown(chosen: Chosen, numbers: list[int], target: int) -> dict[str, object]:
    now = state(chosen, numbers, target)
    return {"still to make": now[1], "state": now}


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda numbers, target: dict.fromkeys(range(len(numbers)), ("take", "leave")),
    objection=objection,
    board=NumbersToTake,
    dead_end=dead_end,
    next_decision=next_index,
    state=state,
    shown=shown,
    verbs={"place": "Choose", "recall": "Seen before", "save": "Save solution"}
    | {"back": "Step back", "done": "Finish"},
    moves=(16, 35),
    first=([3, 3, 5, 2], 7),
    afterwards="Two paths led to one state, and you searched below it only once.",
    leads_to="subset_sum",
)
