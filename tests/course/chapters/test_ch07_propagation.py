import ast
import re
from copy import deepcopy
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backtrail.core.mistakes import Mistake
from backtrail.puzzles import pencil
from backtrail.running.reachable import global_names
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch07_propagation import (
    deductions,
    demos,
    guessing,
    positions,
    searches,
)
from backtrail_course.chapters.ch07_propagation.candidates import candidates
from backtrail_course.chapters.ch07_propagation.find_conflict import find_conflict
from backtrail_course.chapters.ch07_propagation.naked_singles import naked_singles
from backtrail_course.chapters.ch07_propagation.parse_grid import parse_grid
from backtrail_course.chapters.ch07_propagation.peers_of import peers_of
from backtrail_course.chapters.ch07_propagation.positions import grid_of, state, text_of
from backtrail_course.chapters.ch07_propagation.propagate import by_cheapest_first, propagate
from backtrail_course.chapters.ch07_propagation.search_sudoku import search_sudoku
from backtrail_course.chapters.ch07_propagation.verdict_on import verdict_on
from backtrail_course.sudoku.generator import grade_of
from backtrail_course.sudoku.verdicts import decide

LESSON = lesson("07-propagation")
RULES = {
    Mistake.BRANCH_LEAK: guessing.ISOLATED,
    Mistake.FALSE_CHANGE: deductions.HONEST_CHANGE,
    Mistake.FULL_GRID_UNCHECKED: guessing.FULL_GRID_CHECKED,
}


def search(grid, limit, passes=searches.SINGLES):
    def settle(grid, marks, log):
        return propagate(grid, marks, log, passes)

    return search_sudoku(deepcopy(grid), candidates(grid), [], limit, settle)


def verdict(text):
    return verdict_on(text, parse_grid, find_conflict, lambda grid, limit: search(grid, limit)[0])


def brute_force(cells):
    filled = [(*divmod(i, 9), digit) for i, digit in enumerate(cells) if digit != "."]
    for unit in (lambda r, c: r, lambda r, c: c, lambda r, c: (r // 3, c // 3)):
        if len({(unit(r, c), digit) for r, c, digit in filled}) < len(filled):
            return []
    if "." not in cells:
        return [cells]
    return [found for digit in "123456789" for found in brute_force(cells.replace(".", digit, 1))]


@st.composite
def puzzles(draw):
    known = [positions.FULL, positions.TWO_WAYS, positions.TWELVE_WAYS, positions.HOPELESS]
    cells = list(draw(st.sampled_from([*known, positions.STUCK[0]])))
    for index in draw(st.sets(st.integers(0, 80), max_size=8)):
        cells[index] = "."
    for index in draw(st.sets(st.integers(0, 80), max_size=1)):
        cells[index] = draw(st.sampled_from("123456789"))
    return "".join(cells)


@settings(max_examples=50)
@given(puzzles())
def test_the_whole_solver_agrees_with_brute_force_and_the_command(text):
    word, grids = verdict(text)
    expected = brute_force(text)
    assert word == decide(text).status
    assert len(set(map(text_of, grids)) & set(expected)) == len(grids) == min(2, len(expected))
    if word != "contradictory":
        assert candidates(grid_of(text)) == state(grid_of(text))[1]
        assert sorted(map(text_of, search(grid_of(text), 1000)[0])) == expected


@pytest.mark.parametrize("exercise", LESSON.exercises, ids=lambda exercise: exercise.name)
def test_a_milestone_needs_no_other_answer(exercise):
    others = set(LESSON.exercise_names) - {exercise.name}
    used = global_names(load(exercise, source_of(exercise))) & others
    assert used == ({"peers_of"} if exercise.name == "candidates" else set())


# The warm-up returns a bare count, so it has no log in which a rule could be seen to break.
@pytest.mark.parametrize(
    "exercise", [e for e in LESSON.exercises if e.points], ids=lambda e: e.name
)
def test_three_mistakes_are_told_by_their_rule_and_no_others_are(exercise):
    for cases in (visible_cases(exercise, "check"), hidden_cases(exercise, "check", "rules")):
        for wrong in exercise.wrong:
            if wrong.mistake != Mistake.ENDLESS_LOOP:
                fn = load(exercise, source_of(exercise, wrong))
                rule = try_cases(fn, task_of(exercise), "check", cases).fault.rule
                assert (rule if rule in RULES.values() else None) == RULES.get(wrong.mistake)


@pytest.mark.parametrize("mistake", RULES)
def test_each_of_the_three_is_kept_in_two_styles(mistake):
    kept = [wrong for exercise in LESSON.exercises for wrong in exercise.wrong]
    assert len({wrong.base for wrong in kept if wrong.mistake == mistake}) >= 2


@pytest.mark.parametrize("cap", range(5, 9))
def test_a_search_that_tries_only_some_candidates_fails_on_the_empty_grid(cap):
    exercise = LESSON.exercise("search_sudoku")
    source = source_of(exercise).replace("sorted(marks[cell])", f"sorted(marks[cell])[:{cap}]")
    [empty] = (case for case in visible_cases(exercise, "check") if len(case.args[1]) == 81)
    report = try_cases(load(exercise, source), task_of(exercise), "check", [empty])
    assert f"{cap + 1} was never tried" in report.fault.say
    _, stats = eval(report.call, {"search_sudoku": exercise.solver})
    assert stats["branches"] == 9


def test_any_tie_break_and_any_order_of_digits_passes():
    exercise = LESSON.exercise("search_sudoku")
    for seed in range(6):
        source = f"from random import Random\nrng = Random({seed})\n{source_of(exercise)}"
        source = source.replace("cell: len(marks[cell])", "cell: (len(marks[cell]), rng.random())")
        source = source.replace(
            "sorted(marks[cell])", "sorted(marks[cell], key=lambda d: rng.random())"
        )
        assert source.count("rng.random()") == 2
        cases = hidden_cases(exercise, "check", str(seed))
        assert try_cases(load(exercise, source), task_of(exercise), "check", cases).fault is None


@pytest.mark.parametrize("name", ["naked_singles", "hidden_singles", "propagate"])
def test_the_kits_stand_in_answers_nothing(name):
    def borrowed(grid, marks, log, *passes):
        result = pencil.simple_settle(grid, marks, log)
        return result if passes else result[1] > 0

    exercise = LESSON.exercise(name)
    assert try_cases(borrowed, task_of(exercise), "check", visible_cases(exercise, "check")).fault


def census(grid):
    """The cells with one candidate and with none; the units with a digit in one place and none."""
    grid, marks = state(grid)
    places = [
        (name, sum(digit in marks.get(cell, ()) for cell in unit))
        for (name, unit), digit in product(pencil.UNITS.items(), range(1, 10))
        if all(grid[r][c] != digit for r, c in unit)
    ]
    cells = [sum(len(digits) == count for digits in marks.values()) for count in (1, 0)]
    return *cells, *([name for name, n in places if n == count] for count in (1, 0))


@pytest.mark.parametrize(
    ("text", "kind", "index"),
    [
        (positions.HIDDEN_IN_LINE, "row", 2),
        (positions.HIDDEN_IN_BOX, "box", 2),
        (positions.NO_PLACE_IN_LINE, "row", 3),
        (positions.NO_PLACE_IN_BOX, "box", 3),
    ],
)
def test_the_disguises_carry_a_lone_feature_through_every_unit(text, kind, index):
    counts = [census(grid) for grid in positions.disguises(text, Random(0))]
    assert sorted(count[index] for count in counts) == [[f"{kind} {n}"] for n in range(9)]
    assert not any(count[1] for count in counts)


def test_the_other_positions_are_what_they_are_called():
    for text in [*positions.STUCK, positions.HOPELESS]:
        assert census(grid_of(text)) == (0, 0, [], [])
    assert census(grid_of(positions.NO_CANDIDATE))[1::2] == (1, [])
    assert census(grid_of(positions.NO_NAKED))[0] == 0
    assert census(grid_of(positions.NO_HIDDEN))[:3] == (1, 0, [])
    texts = [positions.HOPELESS, positions.TWO_WAYS, positions.TWELVE_WAYS]
    assert [len(brute_force(text)) for text in texts] == [0, 2, 12]


def test_the_lessons_vocabulary_is_the_kits():
    [cell] = re.findall(r"^Cell = .*?(?=```)", LESSON.text, re.M | re.S)
    names = {}
    exec(cell, {}, names)
    assert names == {
        name: getattr(pencil, name) for name in ("Cell", "Grid", "Marks", "Step", "Log")
    }


def test_the_lessons_puzzles_are_the_generators():
    [literal] = re.findall(r"^PUZZLES = (\{.*?\})", LESSON.text, re.M | re.S)
    assert ast.literal_eval(literal) == demos.puzzles()
    assert all(grade_of(text) == grade for grade, text in demos.puzzles().items())


def test_the_figures_in_the_prose():
    easy, medium, hard = map(grid_of, demos.puzzles().values())
    assert {len(peers_of(cell)) for cell in product(range(9), repeat=2)} == {20}
    assert candidates(easy)[0, 3] == {7}
    assert [row[3] for row in easy if row[3]] == [4, 3, 9, 1]
    marks, log = candidates(medium), []
    assert propagate(deepcopy(medium), marks, log, [naked_singles]) == ("stuck", len(log))
    top = {col: digits for (row, col), digits in marks.items() if row == 0}
    assert (len(log), top) == (1, {1: {3, 6}, 3: {1, 3}, 4: {1, 3, 6, 7}, 6: {3, 6}})
    assert search(medium, 1)[0][0][0][3] == 1
    assert positions.STUCK[0].count(".") == 11 and positions.STUCK[0] in LESSON.text
    assert demos.one_guess().profile == [1, 2]
    assert by_cheapest_first(grid_of("5" * 81), {}, [], searches.SINGLES) == ("solved", 0)
    assert demos.plain_search()["hard"] == 45_485
    assert search(hard, 1, passes=[])[1]["branches"] == 551
    assert [search(grid, 1)[1]["branches"] for grid in (easy, medium, hard)] == [0, 0, 12]
    for row in re.findall(r"^\| \d\. .* \| (`.*`) \| (\d+) \|$", LESSON.text, re.M):
        names = re.findall(r"`(\w+)`", row[0])
        assert sum(LESSON.exercise(name).points for name in names) == int(row[1])


def test_the_spoilt_puzzles_show_all_five_verdicts():
    [literal] = re.findall(r"^trials = (\{.*?\})", LESSON.text, re.M | re.S)
    trials = eval(literal, {"hard": demos.puzzles()["hard"]})
    words = ["solved", "multiple", "unsolvable", "contradictory", "malformed"]
    assert [verdict(text)[0] for text in trials.values()] == words


def test_the_stall_and_its_cure():
    [drawn] = re.findall(r"^\. \. \. \| 1 2 3 .*?(?=```)", LESSON.text, re.M | re.S)
    assert text_of(parse_grid(drawn)) == demos.STALLER
    assert f'STALLER = "{demos.STALLER}"' in LESSON.text
    assert decide(demos.STALLER).status == "unsolvable"
    marks = candidates(grid_of(demos.STALLER))
    assert [len(marks[2, 1]), len(marks[2, 2]), min(map(len, marks.values()))] == [8, 9, 3]
    choose = searches.fewest_candidates
    assert searches.branches(demos.STALLER, choose, searches.SINGLES, most=2001) == 2001
    assert list(demos.stall()["branches"].values()) == [2_000_000, 2]


def test_the_stages_of_the_search_show_what_the_lesson_says():
    assert f'TWO_WAYS = "{positions.TWO_WAYS}"' in LESSON.text
    for limit, count, steps in [(1, 1, ["guess"]), (3, 2, ["guess", "undo"] * 2)]:
        log, position = [], state(grid_of(positions.TWO_WAYS))
        solutions, stats = search_sudoku(*position, log, limit, pencil.simple_settle)
        assert len(solutions) == count
        assert [reason for *_, reason in log if reason != "only candidate"] == steps
    assert ", ".join(f"{name} {count}" for name, count in stats.items()) in LESSON.text


def test_the_warm_up_counts_as_brute_force_does_within_its_stated_limit():
    for case in hidden_cases(LESSON.exercise("count_solutions"), "check", "one"):
        grid, marks = case.args
        assert len(marks) <= 20 and case.expected == len(brute_force(text_of(grid)))
