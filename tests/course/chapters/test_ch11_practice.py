import re
from pathlib import Path

import nbformat
import pytest

from backtrail.core.contracts import Case, FindAll
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.authoring.cases import hidden_cases, solved, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.building.cell_roles import role_of

ROOT = Path(__file__).parents[3]
LESSON = lesson("11-practice")

WORD = ["ABA", "BCA"], "ABA"
SCHOOL = [("Kim", "A"), ("Kim", "B"), ("Lee", "A"), ("Max", "C")], 3, 2, [("Lee", 2)]
BOARD = (["K##", "##.", ".##"],)
GRID = [[0, 0], [0, 2]], [((0, 1), (0, 0))]
MAGIC = ([[0, 0, 0], [0, 5, 0], [0, 0, 8]],)
PILES = [1, 2, 3, 4], 2
BREACHES = [
    ("find_word", WORD, [(0, 0), (0, -2), (0, 2)], "a path stays on the grid"),
    ("find_word", WORD, [(0, 0), (0, 1)], "a path spells the word"),
    ("find_word", WORD, [(0, 0), (0, 1), (1, 2)], "each step is up, down, left or right"),
    ("find_word", WORD, [(0, 0), (0, 1), (0, 0)], "no square is used twice"),
    ("make_timetable", SCHOOL, [0, 1, 1], "each lesson has one period"),
    ("make_timetable", SCHOOL, [0, 1, 1, -1], "periods run from 0 to periods - 1"),
    ("make_timetable", SCHOOL, [0, 1, 2, 0], "nobody teaches while away"),
    ("make_timetable", SCHOOL, [0, 0, 1, 1], "no teacher has two lessons at once"),
    ("make_timetable", SCHOOL, [0, 1, 0, 1], "no group has two lessons at once"),
    ("make_timetable", SCHOOL, [0, 1, 1, 1], "each lesson needs a room"),
    ("knight_route", BOARD, [(2, 0), (1, 2), (0, 0)], "a tour starts on the K"),
    ("knight_route", BOARD, [(0, 0), (2, 1)], "the knight lands only on open squares of the board"),
    ("knight_route", BOARD, [(0, 0), (2, 0), (1, 2)], "each step is a knight's move"),
    ("knight_route", BOARD, [(0, 0), (1, 2), (2, 0), (1, 2)], "no square is visited twice"),
    ("knight_route", BOARD, [(0, 0), (1, 2)], "every open square is visited"),
    ("solve_futoshiki", GRID, [[2, 1]], "the grid keeps its size"),
    ("solve_futoshiki", GRID, [[1, 2], [2, 1]], "the clues stay"),
    ("solve_futoshiki", GRID, [[3, 1], [1, 2]], "every square holds a number from 1 to n"),
    ("solve_futoshiki", GRID, [[1, 1], [2, 2]], "no row repeats a number"),
    ("solve_futoshiki", GRID, [[1, 2], [1, 2]], "no column repeats a number"),
    ("solve_futoshiki", ([[0, 0], [0, 0]], GRID[1]), [[1, 2], [2, 1]], "every sign holds"),
    ("magic_squares", MAGIC, [[2, 7, 6]], "the grid keeps its size"),
    ("magic_squares", MAGIC, [[6, 7, 2], [1, 5, 9], [8, 3, 4]], "the clues stay"),
    (
        "magic_squares",
        MAGIC,
        [[2, 8, 5], [8, 5, 2], [5, 2, 8]],
        "each number from 1 to n × n is used once",
    ),
    ("magic_squares", MAGIC, [[2, 9, 6], [7, 5, 1], [4, 3, 8]], "each row has the magic sum"),
    ("magic_squares", MAGIC, [[2, 9, 4], [3, 5, 7], [6, 1, 8]], "each column has the magic sum"),
    (
        "magic_squares",
        ([[5, 9, 1], [7, 2, 6], [0, 0, 0]],),
        [[5, 9, 1], [7, 2, 6], [3, 4, 8]],
        "each diagonal has the magic sum",
    ),
    ("equal_piles", PILES, [[1, 2, 3, 4]], "there are k piles"),
    ("equal_piles", PILES, [[1, 4, 0], [2, 3]], "the piles hold only the given numbers"),
    ("equal_piles", PILES, [[1, 2], [3]], "each number is used once"),
    ("equal_piles", PILES, [[1, 2], [3, 4]], "the piles have equal sums"),
]


def faults(name, args, answer):
    exercise = LESSON.exercise(name)
    [case], contract = solved(exercise, [Case(args)]), task_of(exercise).contract
    return list(contract.faults(case, [answer] if isinstance(contract, FindAll) else answer, args))


@pytest.mark.parametrize(("name", "args", "answer", "rule"), BREACHES)
def test_a_report_names_the_rule_that_broke(name, args, answer, rule):
    assert faults(name, args, answer)[0].rule == rule


@pytest.mark.parametrize(("name", "args"), {each[0]: each[1] for each in BREACHES}.items())
def test_an_answer_of_another_form_is_wrong_and_does_not_crash_the_judge(name, args):
    for answer in [True, 3, "AB", [], [[]], [None], [[1, "a"]], [[[0], [0]]], {0: 1}, [(0, 0, 0)]]:
        assert faults(name, args, answer), answer


@pytest.mark.parametrize("exercise", LESSON.exercises, ids=lambda each: each.name)
def test_the_rules_accept_the_answers_and_inputs_have_both_outcomes(exercise):
    finds_all = isinstance(task_of(exercise).contract, FindAll)
    for cases in (visible_cases(exercise, "check"), hidden_cases(exercise, "check", "one")):
        counts = set()
        for case in cases:
            answers = (
                case.expected[1] if finds_all else [case.expected] * (case.expected is not None)
            )
            assert not any(
                any(task_of(exercise).contract.rules(each, *case.args)) for each in answers
            )
            counts.add(min(len(answers), 2))
        assert counts == ({0, 1, 2} if finds_all else {0, 1})


def test_students_get_statements_and_examples_alone():
    cells = nbformat.read(ROOT / "release" / LESSON.id / f"{LESSON.id}.ipynb", 4).cells
    assert {role_of(cell)[1] for cell in cells} - {""} == {
        "statement",
        "examples",
        "answer",
        "check",
    }
    starters = "\n".join(cell.source for cell in cells if role_of(cell)[1] == "answer")
    assert re.findall("# .*", starters) == ["# YOUR CODE HERE"] * 6


def test_the_names_that_instructors_start_with_are_left_to_them():
    taken = {name for each in lessons() for name in each.exercise_names}
    assert taken.isdisjoint({"knights_tour", "subset_sums"})
