import re
from itertools import combinations, permutations, product
from math import perm, prod
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail import trace
from backtrail.core.contracts import Case
from backtrail.core.values import comparable
from backtrail.puzzles import nonograms, sudoku
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch04_tutorial.demos import FROZEN, chain
from backtrail_course.chapters.ch04_tutorial.graph_inputs import TRIANGLE, graph_of
from backtrail_course.chapters.ch04_tutorial.solve_sudoku import HOPELESS, grid_of

[LESSON] = [lesson for lesson in lessons() if lesson.id == "04-tutorial"]
NONOGRAMS = Path(__file__).parents[4] / "shared" / "data" / "nonograms"


def solve(name, *args):
    return LESSON.exercise(name).solver(*args)


def assert_finds_what_the_rules_allow(name, args, candidates):
    """Brute force: the kit's rules, which share no code with the solver, sift every candidate."""
    contract = task_of(LESSON.exercise(name)).contract
    allowed = [each for each in candidates if not any(contract.faults_of_answer(each, Case(args)))]
    result = solve(name, *args)
    if hasattr(contract, "same"):
        assert len(result) == len(allowed)
        assert set(map(contract.same, result)) == set(map(contract.same, allowed))
    else:
        assert comparable(result) in (comparable(allowed) or [None])


def some_of(items):
    items = list(items)
    return st.lists(st.sampled_from(items), unique=True) if items else st.just([])


def graphs(least):
    return st.integers(least, 5).flatmap(
        lambda size: some_of(combinations(range(size), 2)).map(lambda edges: graph_of(size, edges))
    )


@given(st.integers(1, 5), st.data())
def test_seating_agrees_with_brute_force(size, data):
    people = list("ABCDE"[:size])
    forbidden = data.draw(some_of(permutations(people, 2)))[:3]
    middle_only = set(data.draw(some_of(people))[:2])
    args = people, forbidden, middle_only
    assert_finds_what_the_rules_allow("seat_people", args, permutations(people))


@given(st.lists(some_of(range(5)), max_size=4))
def test_lockers_agree_with_brute_force(allowed):
    candidates = product(range(5), repeat=len(allowed))
    assert_finds_what_the_rules_allow("assign_lockers", (allowed,), candidates)


@given(graphs(0), st.integers(1, 3))
def test_colourings_agree_with_brute_force(graph, k):
    assert_finds_what_the_rules_allow("color_map", (graph, k), product(range(k), repeat=len(graph)))


@given(st.lists(st.tuples(st.text("0123", min_size=3, max_size=3), st.integers(0, 2)), max_size=3))
def test_codes_agree_with_brute_force(clues):
    candidates = map("".join, product("0123", repeat=3))
    assert_finds_what_the_rules_allow("solve_lock", ("0123", 3, clues), candidates)


@pytest.fixture(scope="module")
def all_grids():
    rows = list(permutations(range(1, 5)))
    halves = [(a, b) for a, b in product(rows, rows) if len({*a[:2], *b[:2]}) == 4]
    grids = [upper + lower for upper, lower in product(halves, halves)]
    return [grid for grid in grids if not any(sudoku.rules(grid, [[0] * 4] * 4))]


def test_the_rules_allow_the_published_number_of_sudoku_grids(all_grids):
    assert len(all_grids) == 288


@given(st.dictionaries(st.integers(0, 15), st.integers(1, 4), max_size=5))
def test_sudoku_agrees_with_brute_force(all_grids, clues):
    board = [[clues.get(4 * row + col, 0) for col in range(4)] for row in range(4)]
    assert_finds_what_the_rules_allow("solve_sudoku", (board,), all_grids)


@given(
    st.text("....AB", min_size=4, max_size=4),
    st.lists(st.text("ABC", min_size=2, max_size=2), min_size=3, max_size=7),
)
def test_crosswords_agree_with_brute_force(cells, words):
    slots = [[(0, 0), (0, 1)], [(0, 1), (1, 1)], [(1, 0), (1, 1)]]
    candidates = [[a + b, c + d] for a, b, c, d in product("ABC", repeat=4)]
    args = [cells[:2], cells[2:]], slots, words
    assert_finds_what_the_rules_allow("fill_crossword", args, candidates)


@given(st.integers(1, 3), st.integers(1, 3), st.data())
def test_tilings_agree_with_brute_force(rows, cols, data):
    cells = list(product(range(rows), range(cols)))
    blocked = set(data.draw(some_of(cells)))
    steps = [((r, c), (r + down, c + 1 - down)) for r, c in cells for down in (0, 1)]
    places = [domino for domino in steps if domino[1] in cells]
    candidates = combinations(places, (len(cells) - len(blocked)) // 2)
    assert_finds_what_the_rules_allow("tile_dominoes", (rows, cols, blocked), candidates)


@given(graphs(1), st.integers(0, 4))
def test_paths_agree_with_brute_force(graph, start):
    args = graph, start % len(graph)
    assert_finds_what_the_rules_allow("visit_all", args, permutations(range(len(graph))))


@given(st.lists(st.tuples(*[st.integers(0, 1)] * 4), min_size=4, max_size=4))
def test_tiles_agree_with_brute_force(tiles):
    assert_finds_what_the_rules_allow("assemble_tiles", (tiles,), product(range(4), repeat=4))


@given(st.tuples(*[st.text("ABC", min_size=1, max_size=2)] * 3))
def test_letter_sums_agree_with_brute_force(words):
    letters = sorted(set("".join(words)))
    every = product(range(10), repeat=len(letters))
    candidates = [dict(zip(letters, digits, strict=True)) for digits in every]
    assert_finds_what_the_rules_allow("solve_letters", words, candidates)


clue_lists = st.lists(st.sampled_from([[1], [], [2], [1, 1], [3]]), min_size=1, max_size=3)


@given(clue_lists, clue_lists)
def test_nonograms_agree_with_brute_force(rows, cols):
    candidates = product(product((0, 1), repeat=len(cols)), repeat=len(rows))
    assert_finds_what_the_rules_allow("solve_nonogram", (rows, cols), candidates)


@pytest.mark.parametrize("n", range(1, 6))
def test_queens_agree_with_brute_force(n):
    assert_finds_what_the_rules_allow("n_queens", (n,), product(range(n), repeat=n))


def test_the_published_counts():
    assert [len(solve("n_queens", n)) for n in range(1, 11)] == [
        1,
        0,
        0,
        2,
        10,
        4,
        40,
        92,
        352,
        724,
    ]
    assert [len(solve("tile_dominoes", n, n, set())) for n in (2, 4, 6)] == [2, 36, 6728]


def read_nonogram(path):
    text = path.read_text(encoding="utf-8")

    def clues(heading):
        lines = re.search(rf"^{heading}\n((?:[\d,]+\n)+)", text, re.M)[1].split()
        return [[int(run) for run in line.split(",") if run != "0"] for line in lines]

    rows, cols = clues("rows"), clues("columns")
    cells = [int(cell) for cell in re.search(r'^goal "(\d+)"', text, re.M)[1]]
    return [cells[i : i + len(cols)] for i in range(0, len(cells), len(cols))], rows, cols


@pytest.mark.skipif(not NONOGRAMS.is_dir(), reason="needs the nonograms in ../shared/data")
def test_the_nonogram_rules_hold_for_published_puzzles():
    paths = sorted(NONOGRAMS.glob("*.non"))
    assert paths
    for grid, rows, cols in map(read_nonogram, paths):
        assert not any(nonograms.rules(grid, rows, cols))
        for row, col in product(range(len(rows)), range(len(cols))):
            grid[row][col] ^= 1
            assert any(nonograms.rules(grid, rows, cols))
            grid[row][col] ^= 1


def test_the_worked_cases_in_the_prose():
    assert solve("seat_people", list("ABC"), [], {"A"}) == [list("BAC"), list("CAB")]
    assert len(solve("seat_people", list("ABCD"), [("A", "B")], {"C"})) == 8
    assert {len(solve("seat_people", *chain(size))) for size in range(2, 9)} == {2}
    assert solve("assign_lockers", [[1, 2], [1], [2, 3]]) == [[2, 1, 3]]
    line = [[1], [0, 2], [1]]
    assert solve("color_map", line, 2) == [[0, 1, 0], [1, 0, 1]]
    assert [len(solve("color_map", TRIANGLE, k)) for k in (2, 3)] == [0, 6]
    assert solve("solve_lock", "012", 3, [("012", 1), ("021", 0)]) == ["102", "210"]
    for digit in "23":
        assert solve("solve_sudoku", grid_of(f"1{digit}.4 .41. .14. 4..1"))
    assert [solve("solve_sudoku", grid_of(text)) for text in HOPELESS] == [None] * 3
    assert solve("tile_dominoes", 4, 4, {(0, 0), (3, 3)}) == []
    assert [len(solve("visit_all", line, start)) for start in (0, 1)] == [1, 0]
    assert len(solve("assemble_tiles", [(0, 0, 0, 0)] * 4)) == 24
    [(tiles,)] = LESSON.exercise("assemble_tiles").examples
    assert solve("assemble_tiles", tiles) == [[1, 3, 0, 2]]
    assert [len(solve("solve_letters", *words)) for words in ("AAB", "ABA")] == [4, 9]
    assert perm(10, 5) == 30_240
    lines = product((0, 1), repeat=4)
    assert sum(not any(nonograms.rules([x], [[2]], [[1] * c for c in x])) for x in lines) == 3
    for n in range(4, 9):
        profile = trace(LESSON.exercise("n_queens").solver, n).profile
        assert profile.index(max(profile)) < n


def steps_of(recording, kind):
    return [step for step in recording.steps if step.kind == kind]


def test_the_demonstrations_show_what_the_prose_says():
    middle_first, from_the_left = FROZEN["seating"]().values()
    assert any("dead end" in step.say for step in middle_first.steps)
    for recording in (middle_first, from_the_left):
        assert [step.saved for step in steps_of(recording, "save")] == ["A C B", "B C A"]
    assert [len(steps_of(each, "save")) for each in FROZEN["triangle"]().values()] == [0, 6]
    lucky, unlucky = FROZEN["small-sudoku"]().values()
    assert not steps_of(lucky, "undo")
    assert steps_of(unlucky, "undo")
    [undo] = steps_of(FROZEN["crossword"](), "undo")
    assert undo.marks == {"1,1": None}
    assert FROZEN["four-queens"]().profile == [1, 4, 6, 4, 2]


def is_undirected(graph):
    return all(a != b and a in graph[b] for a, others in enumerate(graph) for b in others)


def is_a_crossword(board, slots, words):
    held = {(r, c): x for r, row in enumerate(board) for c, x in enumerate(row)}
    in_slots = {cell for slot in slots for cell in slot}
    return (
        max(len(board), len(board[0]), len(slots)) <= 4
        and len(words) <= 7
        and all(held[cell] != "#" for cell in in_slots)
        and all(cell in in_slots for cell in held if held[cell] == ".")
    )


STATED_LIMITS = {
    "seat_people": lambda people, forbidden, middle: 1 <= len(people) <= 6,
    "assign_lockers": lambda allowed: len(allowed) <= 6,
    "color_map": lambda graph, k: len(graph) <= 6 and 1 <= k <= 5 and is_undirected(graph),
    "solve_lock": lambda digits, length, clues: length <= 5 and perm(len(digits), length) <= 720,
    "fill_crossword": is_a_crossword,
    "tile_dominoes": lambda rows, cols, blocked: rows * cols - len(blocked) <= 12,
    "visit_all": lambda graph, start: start < len(graph) <= 7 and is_undirected(graph),
    "solve_letters": lambda *words: len(set("".join(words))) <= 5 and max(map(len, words)) <= 4,
    "solve_nonogram": lambda rows, cols: max(len(rows), len(cols)) <= 5,
}
COMPLETE_ANSWERS = {
    "seat_people": lambda people, *_: perm(len(people)),
    "assign_lockers": lambda allowed: prod(map(len, allowed)),
    "color_map": lambda graph, k: k ** len(graph),
    "solve_lock": lambda digits, length, _: perm(len(digits), length),
    "visit_all": lambda graph, _: perm(len(graph) - 1),
}


@pytest.mark.parametrize("name", STATED_LIMITS)
def test_cases_stay_inside_the_stated_limits(name):
    for seed in "abc":
        for case in hidden_cases(LESSON.exercise(name), "check", seed):
            assert STATED_LIMITS[name](*case.args), case.args


@pytest.mark.parametrize("name", COMPLETE_ANSWERS)
def test_pruning_inputs_have_answers_and_are_beyond_generate_and_test(name):
    for seed in map(str, range(20)):
        for case in hidden_cases(LESSON.exercise(name), "pruning", seed):
            assert 1 <= case.expected[0] <= 24
            assert COMPLETE_ANSWERS[name](*case.args) > 400_000_000


@pytest.mark.parametrize("name", ["solve_sudoku", "fill_crossword", "solve_letters"])
def test_mistakes_that_few_inputs_show_are_caught_whatever_the_seed(name):
    exercise = LESSON.exercise(name)
    for seed in "abc":
        cases = hidden_cases(exercise, "check", seed)
        for wrong in exercise.wrong:
            fn = load(exercise, source_of(exercise, wrong))
            assert try_cases(fn, task_of(exercise), "check", cases).fault, wrong.label
