from itertools import combinations, permutations, product
from math import factorial

from hypothesis import given
from hypothesis import strategies as st

from backtrail_course.chapters.ch01_enumeration.generate import generate
from backtrail_course.chapters.ch01_enumeration.generate_rec import generate_rec
from backtrail_course.chapters.ch01_enumeration.handshakes import handshakes
from backtrail_course.chapters.ch01_enumeration.next_numb import next_numb
from backtrail_course.chapters.ch01_enumeration.perms import perms
from backtrail_course.chapters.ch01_enumeration.subsets import subsets

names = st.lists(st.sampled_from("abcdefgh"), unique=True, max_size=6)


@given(names)
def test_pairs_orderings_and_subsets_agree_with_itertools(items):
    assert handshakes(items) == list(combinations(items, 2))
    assert sorted(perms("".join(items))) == sorted(map("".join, permutations(items)))
    every_size = [list(c) for size in range(len(items) + 1) for c in combinations(items, size)]
    assert sorted(subsets(items)) == sorted(every_size)


@given(st.integers(0, 3), st.integers(1, 10))
def test_digit_strings_agree_with_itertools(n, m):
    expected = ["".join(digits) for digits in product("0123456789"[:m], repeat=n)]
    assert generate(n, m) == generate_rec(n, m) == expected


@given(st.integers(0, 9999))
def test_the_odometer_adds_one(number):
    arr = [int(digit) for digit in f"{number:04}"]
    assert next_numb(arr, 10) == (number < 9999)
    assert int("".join(map(str, arr))) == (number + 1) % 10_000


def test_the_figures_in_the_prose():
    assert len(handshakes(list("ABCD"))) == len(perms("abc")) == 6
    assert generate(3, 3)[generate(3, 3).index("022") + 1] == "100"
    assert len(generate(3, 3)) == 27
    assert len(subsets(list("abc"))) == 8
    assert (len(perms("abcd")), factorial(10)) == (24, 3_628_800)
    assert f"{factorial(20):.1e}" == "2.4e+18"
    orderings_per_year = 1_000_000 * 365 * 24 * 3600
    assert round(factorial(20) / orderings_per_year, -3) == 77_000
    assert factorial(17) > orderings_per_year
