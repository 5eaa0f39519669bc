from random import Random

import pytest

from backtrail_course.sudoku.generator import GRADES, generate, grade_of
from backtrail_course.sudoku.verdicts import decide


def reasons(puzzle):
    events = []
    assert decide(puzzle, listen=events.append).unique
    return events


@pytest.mark.parametrize("grade", GRADES)
def test_a_seed_fixes_the_puzzle(grade):
    assert generate(Random(5), grade) == generate(Random(5), grade) != generate(Random(6), grade)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("grade", GRADES)
def test_a_grade_says_what_the_puzzle_takes(grade, seed):
    puzzle = generate(Random(seed), grade)
    assert any(event.kind == "guess" for event in reasons(puzzle)) == (grade == "hard")
    assert naked_singles_finish(puzzle) == (grade == "easy")


def naked_singles_finish(puzzle):
    def sees(a, b):
        return a // 9 == b // 9 or a % 9 == b % 9 or (a // 27, a % 9 // 3) == (b // 27, b % 9 // 3)

    for cell in (cell for cell in range(81) if puzzle[cell] == "."):
        digits = set("123456789") - {puzzle[other] for other in range(81) if sees(cell, other)}
        if len(digits) == 1:
            return naked_singles_finish(puzzle[:cell] + digits.pop() + puzzle[cell + 1 :])
    return "." not in puzzle


def test_the_number_of_clues_can_be_chosen():
    assert generate(Random(0), "easy", clues=60).count(".") == 21


@pytest.mark.parametrize(("grade", "clues"), [("fiendish", None), ("easy", 17), ("hard", 70)])
def test_requests_that_would_never_finish_are_refused(grade, clues):
    with pytest.raises(ValueError, match=grade):
        generate(Random(0), grade, clues)


def test_a_puzzle_with_many_solutions_has_no_grade():
    assert grade_of("." * 81) is None
