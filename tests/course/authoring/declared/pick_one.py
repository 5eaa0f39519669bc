from operator import neg
from random import Random

from backtrail_course.exercise import Exercise


def is_odd(n):
    return n % 2 == 1


def pick_one(numbers, test, rng):
    """Return one of the `numbers` that passes `test`, chosen with `rng`, or None."""
    passing = [n for n in numbers if test(n)]
    return rng.choice(passing) if passing else None


def above(least):
    def test(n):
        return n > least

    return test


def inputs(rng):
    for k in range(2, 5):
        tests = [lambda n, k=k: n % k == 0, lambda n: n < size, is_odd, above(k), neg, {k: 1}.get]
        for size, test in enumerate(tests):
            yield rng.sample(range(9), size), test, Random(k)


EXERCISE = Exercise(
    solver=pick_one,
    contract="one",
    valid=lambda n, numbers, test, rng: n in numbers and test(n),
    inputs=inputs,
    given=["is_odd"],
)
