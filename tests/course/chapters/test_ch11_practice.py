import re
import tarfile
from pathlib import Path

import nbformat
import pytest

from backtrail import catalog
from backtrail.core.contracts import Case, FindAll
from backtrail.core.mistakes import Mistake
from backtrail.diagnosis import diagnose
from backtrail.running.beginning import find_beginning
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson, lessons
from backtrail_course.authoring.cases import hidden_cases, solved, visible_cases, without_repeats
from backtrail_course.authoring.tasks import task_of
from backtrail_course.building.cell_roles import role_of
from courses import Scratch

ROOT = Path(__file__).parents[3]
LESSON = lesson("11-practice")

WORD = ["ABA", "BCA"], "ABA"
SCHOOL = [("Kim", "A"), ("Kim", "B"), ("Lee", "A"), ("Max", "C")], 3, 2, [("Lee", 2)]
BOARD = (["K##", "##.", ".##"],)
GRID = [[0, 0], [0, 2]], [((0, 1), (0, 0))]
MAGIC = ([[0, 0, 0], [0, 5, 0], [0, 0, 8]],)
PILES = [1, 2, 3, 4], 2
MINE = ([[1, 2], [0, 3]],)
FLOOR = (["..#", "..."],)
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
    ("gold_run", MINE, [0, 0], "a walk is a list of (row, col) squares"),
    ("gold_run", MINE, [(0, 0), (0, -1)], "a walk stays in the mine"),
    ("gold_run", MINE, [(0, 0), (1, 0)], "a walk never enters rock"),
    ("gold_run", MINE, [(0, 0), (1, 1)], "each step is up, down, left or right"),
    ("gold_run", MINE, [(0, 1), (1, 1), (0, 1)], "no square is visited twice"),
    ("fewest_squares", FLOOR, [(0, 0, 0)], "a tile is (row, col, size), of size 1 or more"),
    ("fewest_squares", FLOOR, [(0, 0, 10**9)], "no tile sticks out of the room"),
    ("fewest_squares", FLOOR, [(0, 0, 2), (0, 2, 1)], "no tile lies on a pillar"),
    ("fewest_squares", FLOOR, [(0, 0, 2), (1, 1, 1)], "tiles do not overlap"),
    ("fewest_squares", FLOOR, [(0, 0, 2)], "the whole floor is covered"),
    ("addition_chain", (5,), [1, 2, "4", 5], "a chain is a list of whole numbers"),
    ("addition_chain", (5,), [2, 4, 5], "a chain starts with 1"),
    ("addition_chain", (5,), [1, 2, 4, 3, 5], "each number is larger than the last"),
    ("addition_chain", (5,), [1, 2, 5], "each number is the sum of two earlier ones"),
    ("addition_chain", (5,), [1, 2, 4], "the chain ends at the target"),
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
        found = faults(name, args, answer)
        assert found and not any(fault.doubt for fault in found), answer


@pytest.mark.parametrize("exercise", LESSON.exercises[:6], ids=lambda each: each.name)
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


@pytest.mark.parametrize("exercise", LESSON.exercises[6:], ids=lambda each: each.name)
def test_greedy_answers_fail_on_unseen_inputs_whatever_the_seed(exercise):
    visible = visible_cases(exercise, "check")
    greedy = [wrong.base for wrong in exercise.wrong if wrong.label.startswith("greedy")]
    assert greedy
    for seed in "abc":
        unseen = without_repeats(hidden_cases(exercise, "check", seed), visible)
        for fn in greedy:
            passed = try_cases(fn, task_of(exercise), "check", unseen).overall.passed
            assert passed <= len(unseen) - 2


@pytest.mark.parametrize(
    ("name", "label", "mistake"),
    [
        ("gold_run", "not-copied", Mistake.NOT_COPIED),
        ("addition_chain", "not-copied", Mistake.NOT_COPIED),
        ("gold_run", "longest-walk", None),  # it undoes the best walk, as it should
    ],
)
def test_a_search_for_the_best_is_diagnosed_as_one(name, label, mistake):
    exercise = LESSON.exercise(name)
    [wrong] = [each for each in exercise.wrong if each.label == label]
    fn, task = load(exercise, source_of(exercise, wrong)), task_of(exercise)
    found = diagnose(fn, task, try_cases(fn, task, "check", task.visible_cases("check")))
    assert (found and found.mistake) == mistake
    assert not found or found.place.text.strip().startswith("best = ")


def test_students_get_statements_and_examples_alone():
    cells = nbformat.read(ROOT / "release" / LESSON.id / f"{LESSON.id}.ipynb", 4).cells
    assert {role_of(cell)[1] for cell in cells} - {""} == {
        "statement",
        "examples",
        "answer",
        "check",
    }
    starters = "\n".join(cell.source for cell in cells if role_of(cell)[1] == "answer")
    assert re.findall("# .*", starters) == ["# YOUR CODE HERE"] * 9


@pytest.fixture
def earlier(tmp_path, term_in):
    """A course as it was made, graded and exported while this chapter had six puzzles."""
    with tarfile.open(Path(__file__).with_name("course-with-six-puzzles.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return term_in(Scratch(tmp_path))


@pytest.mark.slow
def test_an_earlier_course_keeps_its_marks_and_total(earlier):
    before = earlier.rows("marks.csv", "student")
    assert "1 graded" in earlier.run("grade", LESSON.id, "--force")
    assert earlier.table(LESSON.id) == before
    assert [(row["mark"], row["out of"]) for row in before.values()] == [("20", "24")]


def check_all(path, capsys):
    cells = nbformat.read(path, 4).cells
    begun = find_beginning(cell.source for cell in cells if cell.cell_type == "code")
    try:
        exec(f"import backtrail\n{begun.call}\nbacktrail.check_all()", {"__file__": str(path)})
    finally:
        catalog.make_current(None)
    return capsys.readouterr().out


def test_a_notebook_counts_the_puzzles_that_it_was_given(earlier, capsys):
    [handed_in] = (earlier.root / "submitted").rglob("*.ipynb")
    old = check_all(handed_in, capsys)
    new = check_all(ROOT / "release" / LESSON.id / f"{LESSON.id}.ipynb", capsys)
    assert "20 of 24" in old and "0 of 38" in new
    assert [name for name in LESSON.exercise_names if name in old] == LESSON.exercise_names[:6]
    assert all(name in new for name in LESSON.exercise_names)


def test_the_names_that_instructors_start_with_are_left_to_them():
    taken = {name for each in lessons() for name in each.exercise_names}
    assert taken.isdisjoint({"knights_tour", "subset_sums"})
