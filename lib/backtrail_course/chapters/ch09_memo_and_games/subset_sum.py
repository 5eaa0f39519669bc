from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from random import Random
from typing import Any

from backtrail_course.chapters.conventions import CONVENTIONS
from backtrail_course.exercise import Args, Broken, Exercise, Mistake, Variant, Wrong

from .background import MEMO


def subset_sum(numbers: list[int], target: int) -> list[int] | None:
    """Some of the numbers that add up to target, or None if none do."""
    # One decision: take the next number, or leave it? Get that search right first.
    # Then keep a set of the states that have failed, and give up at once on meeting one again.
    ### BEGIN SOLUTION
    failed = set()

    def search(index: int, remaining: int) -> list[int] | None:
        if remaining == 0:
            return []
        if index == len(numbers) or (index, remaining) in failed:
            return None
        number = numbers[index]
        if number <= remaining:
            rest = search(index + 1, remaining - number)
            if rest is not None:
                return [number, *rest]
        rest = search(index + 1, remaining)
        if rest is None:
            failed.add((index, remaining))
        return rest

    return search(0, target)
    ### END SOLUTION


def with_undo(numbers: list[int], target: int) -> list[int] | None:
    chosen: list[int] = []
    seen = set()

    def extend(start: int, total: int) -> bool:
        if total == target:
            return True
        if total > target or (start, total) in seen:
            return False
        seen.add((start, total))
        for index in range(start, len(numbers)):
            chosen.append(numbers[index])
            if extend(index + 1, total + numbers[index]):
                return True
            chosen.pop()
        return False

    return chosen if extend(0, 0) else None


def from_the_back(numbers: list[int], target: int) -> tuple[int, ...] | None:
    @cache
    def pick(left: tuple[int, ...], wanted: int) -> tuple[int, ...] | None:
        if not left:
            return () if wanted == 0 else None
        without = pick(left[:-1], wanted)
        if without is not None:
            return without
        others = pick(left[:-1], wanted - left[-1])
        return None if others is None else (left[-1], *others)

    return pick(tuple(numbers), target)


def by_table(numbers: list[int], target: int) -> list[int] | None:
    ways: dict[int, list[int]] = {0: []}
    for number in numbers:
        for total, way in list(ways.items()):
            ways.setdefault(total + number, [*way, number])
    return ways.get(target)


def rules(answer: Any, numbers: list[int], target: int) -> Iterator[Broken]:
    for number, _ in (Counter(answer) - Counter(numbers)).most_common(1):
        how = f"it has {'an extra' if number in numbers else 'a stray'} {number!r}"
        yield Broken("no number is used more often than the list has it", how)
    if sum(answer) != target:
        yield Broken("the numbers add up to the target", f"they make {sum(answer)}, not {target}")


def valid(answer: Any, numbers: list[int], target: int) -> bool:
    return isinstance(answer, list | tuple | set)


def _states_spelt_alike(rng: Random) -> Iterator[Args]:
    """Inputs with one answer, which is lost if a key runs the index and the amount together.

    The states (1, 12) and (11, 2) both read "112", and with the amount first, (1, 21) and (11, 2)
    both read "211". One of the two fails, and the answer goes through the other.
    """
    small = rng.randint(2, 4)
    lists = [([50, 50, 40, 31, 29 + small], 100 + small)]  # for the key 100 * index + amount
    for target in (10 + small, 10 * small + 1, small + 1):
        start = [target - small, *rng.choices(range(target + 1, 51), k=9)]
        lists += [(start + end, target) for n in (small, target) for end in ([n, 50], [50, n])]
    for numbers, target in lists:
        yield numbers, target
        yield numbers[::-1], target


def inputs(rng: Random) -> Iterator[Args]:
    tiny: list[list[int]] = [[], [1], [2], [2, 2], [1, 2], [3, 1]]
    for numbers in tiny:
        for target in range(5):
            yield numbers, target
    yield [4, 3, 3], 6  # taking the largest first is a dead end
    yield [1, 3, 2, 2], 7  # 4 cannot be made from the last 2 onwards, but can from the first
    for order in permutations([1, 3, 2]):  # one remainder fails at one index and not at another
        yield [*order, 9], 5
        yield [9, *order], 5
    yield from _states_spelt_alike(rng)
    for size in (4, 5, 6, 7, 8, 10, 12):
        numbers = [rng.randint(1, 4 * size) for _ in range(size)]
        for count in (2, size // 2, size - 1):
            yield numbers, sum(rng.sample(numbers, count))
        yield [2 * rng.randint(1, 20) for _ in range(size)], 2 * rng.randint(size, 5 * size) + 1


def pruning_inputs(rng: Random) -> Iterator[Args]:
    """The first has no answer, so that no order is lucky on the input that students can try.

    All the numbers but one are multiples of 3, and that one leaves 1 where the target leaves 2.
    The second has one more number, which makes a single answer.
    """
    for solvable in (False, True):
        numbers = [*rng.sample(range(3, 151, 3), 39), rng.randrange(4, 150, 3)]
        target = rng.randrange(701, 750, 3)
        numbers += [target - min(numbers)] * solvable
        yield rng.sample(numbers, len(numbers)), target


EXERCISE = Exercise(
    solver=subset_sum,
    statement="""
        **Input:** `numbers`, a list of 0 to 12 whole numbers from 1 to 50, perhaps with repeats;
        and `target`, a whole number from 0 to 600.

        **Output:** a list of some of the numbers, in any order, that add up to `target`, or `None`
        if there is no such list. Any one answer will do. A number may be used only as often as it
        occurs. The empty list adds up to 0.

        **Pruning:** a second check has about 40 numbers, and a target that may be out of reach.
        Each number, and the target, is at most 750. To finish in the five seconds that a call is
        allowed, never search again from a state that has failed.
    """,
    background=[CONVENTIONS, MEMO],
    contract="one",
    rules=rules,
    valid=valid,
    examples=[([4, 3, 5, 3], 6), ([4, 3, 5], 6), ([4], 0)],
    inputs=inputs,
    pruning_inputs=pruning_inputs,
    seconds=5,
    pruning_points=2,
    hints=[
        "Write a helper that takes `index`, the position of the next number, and `remaining`, the "
        "amount still to make. It succeeds if `remaining` is 0, and fails if no numbers are left.",
        "If the helper returns lists, test its result with `is not None`. The empty list is a "
        "success, but `if result:` would treat it as a failure.",
        "When both branches have failed, add the pair `(index, remaining)` to a set, and look in "
        "that set at the start of each call. Make the set inside `subset_sum`: what failed for one "
        "list of numbers may succeed for the next.",
    ],
    right=[
        Variant("undo", with_undo),
        Variant("cache", from_the_back),
        Variant("table", by_table),
    ],
    wrong=[
        Wrong("forgets-undo", with_undo, {"chosen.pop()": ""}, Mistake.NO_UNDO),
        Wrong(
            "reuses-a-number",
            with_undo,
            {"extend(index + 1,": "extend(index,"},
            Mistake.RULE_UNCHECKED,
        ),
        Wrong("empty-is-failure", subset_sum, {"if rest is not None:": "if rest:"}),
        Wrong(
            "remembers-only-the-amount",
            subset_sum,
            {"(index, remaining) in": "remaining in", "add((index, remaining))": "add(remaining)"},
            Mistake.SHARED_KEY,
        ),
        Wrong(
            "runs-the-key-together",
            subset_sum,
            {
                "(index, remaining) in": 'f"{index}{remaining}" in',
                "add((index, remaining))": 'add(f"{index}{remaining}")',
            },
        ),
        Wrong(
            "keeps-the-memo",
            subset_sum,
            {"target: int)": "target: int, failed=set())", "    failed = set()\n": ""},
            Mistake.LEFTOVER_STATE,
        ),
        Wrong(
            "never-remembers",
            with_undo,
            {"seen.add((start, total))": ""},
            Mistake.REPEATED_WORK,
            part="pruning",
        ),
        Wrong(
            "remembers-the-path",
            with_undo,
            {"(start, total) in": "(start, *chosen) in", "((start, total))": "((start, *chosen))"},
            Mistake.REPEATED_WORK,
            part="pruning",
        ),
        Wrong(
            "remembers-the-number-not-its-place",
            subset_sum,
            {
                "(index, remaining) in": "(numbers[index], remaining) in",
                "add((index, remaining))": "add((number, remaining))",
            },
        ),
    ],
    equivalent_mutants={
        "if number <= remaining: => if True:": "An amount below 0 fails too, a little later.",
        "if rest is None: => if True:": "After a success the memo is never read again.",
    },
)
