"""The version of a solver that never steps back, however its search is written."""

import pytest

from backtrail_course.authoring.greedy import never_stepping_back

# Each says whether coins of 5 and 3 can pay n. The first choice, a 5, is wrong for 9.
STYLES = {
    "loop": """
    for coin in (5, 3):
        if coin <= n and pays(n - coin):
            return True
    return n == 0""",
    "refused on entry": """
    if n <= 0:
        return n == 0
    return any(pays(n - coin) for coin in (5, 3))""",
    "two calls": """
    return n == 0 or (n > 0 and (pays(n - 5) or pays(n - 3)))""",
    "while": """
    coins = [3, 5]
    while n > 0 and coins:
        if pays(n - coins.pop()):
            return True
    return n == 0""",
    "generator": """
    def ways(left):
        if left == 0:
            yield []
        for coin in (5, 3):
            if coin <= left:
                yield from ([coin, *rest] for rest in ways(left - coin))
    return bool(list(ways(n)))""",
    "through another function": """
    def after(coin):
        return pays(n - coin)
    return n == 0 or any([after(coin) for coin in (5, 3) if coin <= n])""",
    "beside another recursion": """
    def fits(coin, left):
        return coin == 0 or (left > 0 and fits(coin - 1, left - 1))
    return n == 0 or any(fits(coin, n) and pays(n - coin) for coin in (5, 3))""",
    "counting": """
    def count(left):
        return int(left == 0) if left <= 0 else count(left - 5) + count(left - 3)
    return count(n) > 0""",
}


@pytest.mark.parametrize("style", STYLES)
def test_it_follows_the_first_choice_that_fits(style):
    source, right, greedy = f"def pays(n):{STYLES[style]}", {}, {}
    exec(source, right)
    exec(never_stepping_back(source), greedy)
    assert [n for n in range(13) if right["pays"](n)] == [0, 3, 5, 6, 8, 9, 10, 11, 12]
    assert [n for n in range(13) if greedy["pays"](n)] == [0, 3, 5, 8, 10]


@pytest.mark.parametrize(
    "body",
    [
        "return sum(range(n))",
        "return n * f(n - 1) if n else 1",
        "if n > 9:\n  return f(n // 2)\n return n and f(n - 1)",
        "for k in range(n):\n  if k > 2:\n   return f(k)",
        "for k in range(n):\n  if k > 2:\n   f(k)\n   break",
        "return [[n, *rest] for rest in f(n - 1)] if n else [[]]",
    ],
)
def test_code_that_never_branches_has_no_such_version(body):
    assert never_stepping_back(f"def f(n):\n {body}") is None


def test_a_given_helper_is_no_part_of_the_search():
    source = "def size(t):\n return 1 + sum(size(b) for b in t)\ndef f(t):\n return size(t)"
    assert never_stepping_back(source) and not never_stepping_back(source, ["size"])
