"""A long wrong value is told by how it differs from the right one."""

import pytest

from backtrail.core.contracts import Case, Table
from backtrail.core.word_contracts import SolversValue

WORDS = [f"word{number:02}" for number in range(42)]
GRID = [[(row + col) % 6 for col in range(6)] for row in range(6)]
MARKS = {(0, col): {1, 2, col + 3} for col in range(6)}


def said(value, wanted, contract=None):
    case = Case((), expected=wanted)
    return " ".join(fault.say for fault in (contract or SolversValue()).faults(case, value, ()))


@pytest.mark.parametrize(
    ("value", "wanted", "sentence"),
    [
        ([1], [1, 2], "It should return [1, 2]."),
        (set(WORDS[1:]), set(WORDS), "The result lacks 'word00'."),
        (
            {*WORDS[6:], "z"},
            set(WORDS),
            "The result lacks 'word00', 'word01', 'word02', 'word03' and 2 more; "
            "it also has 'z' as an extra.",
        ),
        ([*WORDS, WORDS[3]], WORDS, "The result has 'word03' as an extra."),
        (
            WORDS[::-1],
            WORDS,
            "The result has the right items in the wrong order: 'word00' belongs at [0].",
        ),
        (
            [*GRID[:5], [5, 0, 9, 2, 3, 4]],
            GRID,
            "The result has 9 at [5][2], where 1 belongs.",
        ),
        (
            {**{cell: MARKS[cell] for cell in list(MARKS)[1:]}, (0, 2): {1, 2}},
            MARKS,
            "The result lacks the key (0, 0); it also lacks 5 at [(0, 2)].",
        ),
        ([0.1 + 0.2, *WORDS[1:]], [0.3, *WORDS], "The result lacks 'word00'."),
    ],
)
def test_the_difference_is_named(value, wanted, sentence):
    assert said(value, wanted) == sentence


def test_order_is_not_blamed_where_the_task_ignores_it():
    any_order = Table(shape=[str], same=sorted)
    assert said(["z", *WORDS[:0:-1]], WORDS, any_order) == (
        "The result lacks 'word00'; it also has 'z' as an extra."
    )


def test_an_authors_own_comparison_gets_no_difference():
    ignoring_case = SolversValue(alike=lambda a, b: str(a).lower() == str(b).lower())
    assert said([w.upper() for w in WORDS[1:]], WORDS, ignoring_case).startswith("It should return")


def test_an_argument_that_is_left_wrong():
    case = Case(([],), expected=(None, (WORDS,)))
    [fault] = SolversValue(judges_input=True).faults(case, None, (WORDS[:-1],))
    assert fault.say == "What it leaves in its argument lacks 'word41'."
