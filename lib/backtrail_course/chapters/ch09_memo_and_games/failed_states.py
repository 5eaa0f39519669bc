"""A subset sum with a memo of the states that have failed, by hand."""

from random import Random

from backtrail.puzzles.boards import DrawnBoard
from backtrail.puzzles.boards.drawing import Drawing, Spot, text
from backtrail_course.by_hand import ByHand

Chosen = dict[int, int]  # by index, the amount still to make once its number is taken or left


class AmountsBoard(DrawnBoard):
    naming, wording = "index {}", "“{value} to make” at {name}"

    def __init__(self, numbers: list[int], target: int) -> None:
        self.numbers, self.target = numbers, target

    def _draw(self) -> Drawing:
        drawing = Drawing(f"Making {self.target} from {self.numbers}")
        drawing.under += [
            text("faint", -30, y, w, 11) for y, w in [(-36, "index"), (-14, "number")]
        ]
        drawing.under += [
            text("faint", -30, 38, "to make", 11),
            text("clue", -30, 16, self.target, 20),
        ]
        for index, number in enumerate(self.numbers):
            middle = 46 * index + 20
            drawing.under += [
                text("faint", middle, -36, index),
                text("clue", middle, -14, number, 16),
            ]
            drawing.spots[str(index)] = Spot((middle - 20, 0, 40, 40), radius=8)
        return drawing

    def label(self, spot: str, value: str) -> str:
        return str((int(spot) + 1, int(value)))


def instance(rng: Random) -> tuple[list[int], int]:
    target, small = rng.randint(6, 11), rng.randint(1, 5)
    start = rng.sample([small, small, rng.randint(1, 7)], 3)  # two ways to the same state
    end = rng.choice([[target], [target - small], [target - small, rng.randint(1, 9)]])
    return [*start, rng.randint(2, 9), *end][-5:], target


def statement(numbers: list[int], target: int) -> str:
    return (
        f"Make {target} from {numbers}. At each index, first take the number, unless it is too "
        "large, and later leave it. Either way, place the amount that is then still to make. A "
        "state is (next index, amount). If you reach one that has failed before, press “Seen "
        "before”, and then step back. Step back too when both ways have failed, or the numbers run "
        "out: that last state is not remembered. When the amount is 0, save and finish. Finish "
        "too if index 0 fails both ways."
    )


def state(chosen: Chosen, numbers: list[int], target: int) -> tuple[int, int]:
    latest = max(chosen, default=-1)
    return latest + 1, chosen.get(latest, target)


def objection(index: int, amount: int, chosen: Chosen, numbers: list[int], target: int) -> str:
    before, number = state(chosen, numbers, target)[1], numbers[index]
    if amount in (before - number, before):
        return ""
    if number > before:
        return f"the {number} is too large to take, so {before} is still to make"
    return f"from {before}, neither taking the {number} nor leaving it gives {amount}"


def run_out(chosen: Chosen, numbers: list[int], target: int) -> str:
    index, amount = state(chosen, numbers, target)
    is_over = amount and index == len(numbers)
    return f"no numbers are left, and {amount} is still to make" if is_over else ""


def next_index(chosen: Chosen, left: object, numbers: list[int], target: int) -> list[int]:
    index, amount = state(chosen, numbers, target)
    return [index] if amount else []


BY_HAND = ByHand(
    instance=instance,
    statement=statement,
    decisions=lambda numbers, target: dict.fromkeys(range(len(numbers)), range(target + 1)),
    objection=objection,
    board=AmountsBoard,
    dead_end=run_out,
    next_decision=next_index,
    state=state,
    verbs={"place": "Place", "recall": "Seen before", "save": "Save solution"}
    | {"back": "Step back", "done": "Finish"},
    moves=(16, 35),
    first=([3, 3, 5, 2], 7),
    afterwards="Two paths led to one state, and you searched below it only once.",
    leads_to="subset_sum",
)
