from dataclasses import dataclass

from backtrail_course.exercise import Exercise


@dataclass
class Chain:
    first: int
    rest: "Chain | None" = None


def longest_rising(chain):
    """Return a longest strictly rising linked list that can be had by leaving out items of `chain`.

    `chain` is a Chain of up to 10 items, or None for the empty list. Do not change it.
    """

    ### BEGIN SOLUTION
    def above(link, floor):
        if link is None:
            return 0, None
        length, best = above(link.rest, floor)
        if floor is None or link.first > floor:
            more, tail = above(link.rest, link.first)
            if more + 1 > length:
                return more + 1, Chain(link.first, tail)
        return length, best

    return above(chain, None)[1]
    ### END SOLUTION


def items(link):
    return [] if link is None else [link.first] + items(link.rest)


def valid(answer, chain):
    picked, source = items(answer), iter(items(chain))
    return all(a < b for a, b in zip(picked, picked[1:])) and all(x in source for x in picked)


def cost(answer, chain):
    return len(items(answer))


def linked(numbers):
    return Chain(numbers[0], linked(numbers[1:])) if numbers else None


def inputs(rng):
    for numbers in [[], [3], [2, 2], [5, 1, 2], [1, 9, 2, 3], [-2, 0, 1]]:
        yield (linked(numbers),)
    for size in range(3, 11):
        yield (linked([rng.randint(-3, 9) for _ in range(size)]),)


EXERCISE = Exercise(
    solver=longest_rising, contract="best", valid=valid, cost=cost, inputs=inputs, given=["Chain"]
)
