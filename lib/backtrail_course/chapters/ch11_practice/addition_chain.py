from collections.abc import Iterator
from itertools import pairwise
from random import Random

from backtrail_course.chapters.conventions import CONVENTIONS, PRUNING
from backtrail_course.exercise import Args, Broken, Exercise, Mistake, Variant, Wrong


def addition_chain(target: int) -> list[int]:
    """A shortest addition chain that ends at the target."""
    ### BEGIN SOLUTION
    chain = [1]

    def extend(steps_left: int) -> bool:
        last = chain[-1]
        if last == target:
            return True
        if last * 2**steps_left < target:  # even doubling at every step falls short
            return False
        sums = {a + b for a in chain for b in chain}
        for number in sorted(sums):
            if last < number <= target:
                chain.append(number)
                if extend(steps_left - 1):
                    return True
                chain.pop()
        return False

    steps = 0
    while not extend(steps):
        steps += 1
    return chain
    ### END SOLUTION


def keeping_the_best(target: int) -> list[int]:
    chain, best = [1], list(range(1, target + 1))

    def grow() -> None:
        nonlocal best
        room = len(best) - 1 - len(chain)
        if room < 0 or chain[-1] << room < target:
            return
        if chain[-1] == target:
            best = chain[:]
        for a in chain[::-1]:
            for b in chain[::-1]:
                if chain[-1] < a + b <= target:
                    chain.append(a + b)
                    grow()
                    chain.pop()

    grow()
    return best


def level_by_level(target: int) -> tuple[int, ...]:
    for length in range(1, target + 1):
        chains: list[tuple[int, ...]] = [(1,)]
        for still in range(length - 2, -1, -1):
            chains = [
                (*chain, number)
                for chain in chains
                for number in {a + b for a in chain for b in chain}
                if chain[-1] < number <= target <= number * 2**still
            ]
        for chain in chains:
            if chain[-1] == target:
                return chain
    return ()


def by_halving(target: int) -> list[int]:
    if target == 1:
        return [1]
    return [*by_halving(target - 1 if target % 2 else target // 2), target]


def rules(answer: list[int], target: int) -> Iterator[Broken]:
    if not isinstance(answer, list | tuple) or not all(isinstance(x, int) for x in answer):
        yield Broken("a chain is a list of whole numbers", "this is not")
        return
    if not answer or answer[0] != 1:
        yield Broken("a chain starts with 1", "this one does not")
    for at, (before, number) in enumerate(pairwise(answer), start=1):
        earlier = set(answer[:at])
        if number <= before:
            yield Broken("each number is larger than the last", f"{number} follows {before}")
        elif not any(number - each in earlier for each in earlier):
            yield Broken("each number is the sum of two earlier ones", f"{number} is not")
    if answer and answer[-1] != target:
        yield Broken("the chain ends at the target", f"this one ends at {answer[-1]}")


def cost(answer: list[int], target: int) -> int:
    return len(answer)


# Always doubling, or always halving, gives too long a chain for 15, 23, 27, 30 and all of `large`.
def inputs(rng: Random) -> Iterator[Args]:
    for target in [*range(1, 17), 23]:
        yield (target,)


def large(rng: Random) -> Iterator[Args]:
    for target in [3456, *rng.sample([3264, 3840, 6912, 7680], 2)]:
        yield (target,)


EXERCISE = Exercise(
    solver=addition_chain,
    statement="""
        An **addition chain** is a rising list of numbers that starts with 1. Each later number is
        the sum of two earlier ones, which may be the same one twice. So `[1, 2, 4, 5, 10]` is a
        chain: 2 = 1 + 1, 4 = 2 + 2, 5 = 4 + 1 and 10 = 5 + 5.

        **Input:** `target`, a whole number from 1 to 30.

        **Output:** any shortest chain that ends at `target`. There are millions of chains for 30,
        so do not grow one that is already too long to be the shortest.

        **Pruning:** targets up to 8,000. Look for a chain of one number, then of two, and so on.
        Each new number is at most double the last, so give up on a chain as soon as doubling in
        all the places that are left would still fall short of the target.
    """,
    background=[CONVENTIONS, PRUNING],
    contract="best",
    rules=rules,
    cost=cost,
    goal="least",
    examples=[(10,), (15,), (1,)],
    inputs=inputs,
    held_back=[(target,) for target in (17, 19, 21, 22, 25, 27, 29, 30)],
    pruning_inputs=large,
    hints=[
        "One decision is the sum that comes next. The largest is not always right.",
        "Write a search that is told how many more numbers it may add. Call it with 0, 1, 2, ...",
    ],
    right=[Variant("keeps-the-best", keeping_the_best), Variant("level-by-level", level_by_level)],
    wrong=[
        Wrong("greedy", by_halving),
        Wrong("not-copied", keeping_the_best, {"chain[:]": "chain"}, Mistake.NOT_COPIED),
        Wrong("forgets-undo", addition_chain, {"chain.pop()": ""}, Mistake.NO_UNDO),
        Wrong("unsound-bound", keeping_the_best, {"<< room <": "<< room <="}),
        Wrong("starts-too-long", addition_chain, {"steps = 0": "steps = target"}),
        Wrong(
            "never-looks-ahead",
            addition_chain,
            {"last * 2**steps_left < target": "steps_left == 0"},
            Mistake.NO_PRUNING,
            part="pruning",
        ),
    ],
    equivalent_mutants={
        "return False => pass": "None is false too, and only the helper's truth is used.",
        "steps = 0 => steps = 1": "The chain [1] is found before any step is taken.",
        "steps = 0 => steps = -1": "It adds a round that finds nothing new.",
        "if last < number <= target: => if last <= number <= target:": (
            "A repeated number wastes a step, so no shortest chain has one."
        ),
        "for number in sorted(sums): => for number in sums:": ("Any shortest chain will do."),
    },
)
