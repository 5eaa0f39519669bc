from backtrail.core.mistakes import Mistake
from backtrail_course.exercise import Exercise, Variant, Wrong

from .background import PREFIX
from .generate import inputs


def generate_rec(n: int, m: int) -> list[str]:
    """Every string of n base-m digits, in counting order, found by recursion."""
    # Write an inner function extend(prefix), and start it on the empty string.
    # A prefix of n digits is an answer. A shorter one is extended by each digit in turn.
    ### BEGIN SOLUTION
    strings = []

    def extend(prefix: str) -> None:
        if len(prefix) == n:
            strings.append(prefix)
            return
        for digit in range(m):
            extend(prefix + str(digit))

    extend("")
    return strings
    ### END SOLUTION


def by_shorter_strings(n: int, m: int) -> list[str]:
    if n == 0:
        return [""]
    return [str(digit) + rest for digit in range(m) for rest in by_shorter_strings(n - 1, m)]


def fill(digits: list[int], position: int, m: int, found: list[str]) -> list[str]:
    if position == len(digits):
        found.append("".join(map(str, digits)))
    else:
        for digit in range(m):
            digits[position] = digit
            fill(digits, position + 1, m, found)
    return found


def by_overwriting(n: int, m: int) -> list[str]:
    return fill([0] * n, 0, m, [])


def by_looping(n: int, m: int) -> list[str]:
    strings = [""]
    for _ in range(n):
        strings = [string + str(digit) for string in strings for digit in range(m)]
    return strings


EXERCISE = Exercise(
    solver=generate_rec,
    statement="""
        **Input:** the number of digits `n`, from 0 to 8, and the base `m`, from 1 to 10, with mⁿ at
        most 1,000.

        **Output:** a list of all the strings of `n` digits, each digit from 0 to m − 1, in counting
        order. With no digits there is one string, the empty one. Use recursion.
    """,
    background=[PREFIX],
    contract="listing:DIGIT_STRINGS",
    examples=[(2, 2), (0, 2)],
    inputs=inputs,
    board="odometer",
    requirements=["recursion"],
    hints=[
        "One call looks after one prefix. Unless that is complete, it loops over `range(m)` and "
        "calls `extend(prefix + str(digit))` for each digit.",
        "Make an empty list in `generate_rec`, above `extend`. The base case appends `prefix` to "
        'it and returns. After `extend("")` has finished, return the list. (An inner function '
        "may `append` to an outer list, but `=` or `+=` would make a variable of its own.)",
    ],
    right=[Variant("shorter", by_shorter_strings), Variant("overwrites", by_overwriting)],
    wrong=[
        Wrong("empty-base", by_shorter_strings, {'[""]': "[]"}, Mistake.EMPTY_ANSWER),
        Wrong("goes-on-after-saving", generate_rec, {"return\n": "\n"}, Mistake.TOO_DEEP),
        Wrong(
            "shared-default",
            by_overwriting,
            {"found: list[str])": "found=[])", "0, m, [])": "0, m)"},
            Mistake.LEFTOVER_STATE,
        ),
        Wrong(
            "grows-leftward",
            generate_rec,
            {"prefix + str(digit)": "str(digit) + prefix"},
            Mistake.WRONG_ORDER,
        ),
        Wrong("no-recursion", by_looping, {}, Mistake.REQUIREMENT),
    ],
)
