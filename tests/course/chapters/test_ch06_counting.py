from fractions import Fraction
from itertools import product
from math import factorial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch06_counting import demos, estimate_tree_size, three_ways
from backtrail_course.chapters.ch06_counting.fits import fits
from backtrail_course.chapters.ch06_counting.level_profile import by_testing_all, level_profile
from backtrail_course.chapters.ch06_counting.solve_monotone_grid import solve_monotone_grid
from backtrail_course.exercise import Variant

TEXT = lesson("06-counting").text
ESTIMATE = estimate_tree_size.EXERCISE


@st.composite
def grids(draw):
    rows, cols = draw(st.sampled_from([(1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2)]))
    cell = st.none() | st.none() | st.integers(0, 4)
    grid = [[draw(cell) for _ in range(cols)] for _ in range(rows)]
    grid[-1][0] = draw(st.integers(0, 4))
    return grid


def in_order(grid):
    filled = [(r, c, v) for r, row in enumerate(grid) for c, v in enumerate(row) if v is not None]
    return all(
        v > w
        for (r, c, v), (s, d, w) in product(filled, filled)
        if (r == s and c < d) or (c == d and r > s)
    )


@given(grids())
def test_every_way_agrees_with_brute_force(grid):
    options = [product(*[range(5) if v is None else [v] for v in row]) for row in grid]
    options = [[list(row) for row in rows if in_order([row])] for rows in options]
    expected = [list(full) for full in product(*options) if in_order(full)]
    assert sorted(solve_monotone_grid(grid)) == expected
    if expected:
        assert {way(grid).completions for way in demos.WAYS.values()} == {len(expected)}


@given(grids().filter(in_order))
def test_fits_and_its_quick_form_agree_with_writing_the_value_in(grid):
    puzzle, cols = three_ways.MonotoneGrid(grid), len(grid[0])
    for cell, value in product(range(len(puzzle.start)), range(puzzle.largest)):
        if puzzle.start[cell] is None:
            row, col = divmod(cell, cols)
            trial = [line[:] for line in grid]
            trial[row][col] = value
            assert fits(grid, row, col, value) == in_order(trial)
            assert (value in puzzle.fitting(puzzle.start, cell)) == in_order(trial)


def test_the_big_grid():
    found = sorted(solve_monotone_grid(demos.BIG))
    assert len(found) == 760
    assert found[0] == [[100, 1, 0], [101, 2, 1], [120, 5, 2]]
    assert found[-1] == [[100, 3, 2], [119, 4, 3], [120, 5, 4]]
    assert sum(grid[1][0] == 101 for grid in found) == 40
    assert len(solve_monotone_grid([*demos.BIG[:2], [119, 5, None]])) == 760 - 40
    assert [value for value in range(120) if fits(demos.BIG, 0, 1, value)] == [0, 1, 2, 3, 4]
    for row in range(3):
        held = [sorted({grid[row][col] for grid in found}) for col in range(3)]
        cells = [f"{v[0]} to {v[-1]}" if len(v) > 1 else str(v[0]) for v in held]
        assert f"| **row {row}** | {' | '.join(cells)} |" in TEXT
    assert (round(120**6, -12), factorial(6)) == (3 * 10**12, 720)


def test_the_work_of_the_three_ways():
    work = demos.three_ways()
    assert set(work["completions found"].values()) == {760}
    visited, tried = work["grids visited"], work["values tried"]
    assert (visited["fixed order"], round(visited["bounds"], -1)) == (1536, 1450)
    assert round(tried["any cell next"] / tried["bounds"], -4) == 40_000


def test_the_recordings_of_the_small_grid():
    recordings = {way: demos.small_grid(way) for way in demos.WAYS}
    assert [sum(recording.profile) for recording in recordings.values()] == [55, 12, 11]
    for way, recording in recordings.items():
        assert sum(recording.profile) == demos.WAYS[way](demos.SMALL).visits
        assert sum(step.kind == "save" for step in recording.steps) == 5
    assert all(step.kind != "conflict" for step in recordings["bounds"].steps)


def test_profiles_agree_with_brute_force_and_the_published_counts():
    assert all(level_profile(n) == by_testing_all(n) for n in range(1, 6))
    assert [sum(level_profile(n)) for n in range(4, 10)] == [17, 54, 153, 552, 2057, 8394]
    assert level_profile(8) == [1, 8, 42, 140, 344, 568, 550, 312, 92]
    assert level_profile(4)[:3] == [1, 4, 6]


def test_the_recorded_probes_are_walks_to_a_leaf():
    def children(queens):
        lines = [{c, c + len(queens) - r, c - len(queens) + r} for r, c in enumerate(queens)]
        return [[*queens, col] for col in range(6) if not any(col in line for line in lines)]

    for columns in demos.PROBES.values():
        estimate = estimate_tree_size.estimate_tree_size(children, [], 1, Towards(columns))
        assert children(columns) == []
        assert demos.one_probe(columns).steps[-1].say.endswith(f" {estimate:.0f}.")


class Towards:
    """Chance that leads to one leaf, and keeps the probability of getting there."""

    def __init__(self, leaf):
        self.leaf, self.chance = leaf, Fraction(1)

    def choice(self, options):
        self.chance /= len(options)
        [path] = [path for path in options if path == self.leaf[: len(path)]]
        return path


@given(st.recursive(st.just([]), lambda trees: st.lists(trees, max_size=4), max_leaves=15))
def test_the_estimate_is_exactly_unbiased(tree):
    def children(path):
        node = tree
        for index in path:
            node = node[index]
        return [[*path, index] for index in range(len(node))]

    nodes = [[]]
    for node in nodes:
        nodes += children(node)
    expectation = 0
    for leaf in (node for node in nodes if not children(node)):
        rng = Towards(leaf)
        expectation += int(estimate_tree_size.estimate_tree_size(children, [], 1, rng)) * rng.chance
    assert expectation == len(nodes)


@pytest.mark.parametrize("answer", [ESTIMATE.solver, *(right.base for right in ESTIMATE.right)])
def test_a_right_estimator_passes_whatever_the_seed(answer):
    for seed in range(8):
        cases = hidden_cases(ESTIMATE, "check", str(seed))
        assert try_cases(answer, task_of(ESTIMATE), "check", cases).fault is None


def test_counting_small_trees_and_probing_large_ones_does_not_pass():
    def hedges(children, root, probes, rng):
        estimate = ESTIMATE.solver(children, root, probes, rng)
        if estimate > 100:
            return estimate
        nodes = [root]
        for node in nodes:
            nodes += children(node)
        return len(nodes)

    report = try_cases(hedges, task_of(ESTIMATE), "check", hidden_cases(ESTIMATE, "check", "one"))
    assert "One probe of this tree gives" in report.fault.say


def test_the_figures_on_estimating():
    def walks(walk):
        x, y = walk[-1]
        around = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} - set(walk)
        return 1 + (len(walk) <= 10 and sum(walks([*walk, point]) for point in around))

    assert walks([(0, 0)]) == 69_673
    tree = {"A": "BC", "B": "DEF", "C": "", "D": "", "E": "", "F": ""}
    assert {ESTIMATE.solver(tree.get, "A", 1, Random(seed)) for seed in range(20)} == {3, 9}
    assert round(0.999**10, 2) == 0.99


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("level_profile", "!= row - r", "!= row - r + n * (row - r > 6)"),
        ("level_profile", "[0] * (n + 1)", "[0] * min(n + 1, 8)"),
        ("solve_monotone_grid", "return found", "return found[:1000]"),
        ("solve_monotone_grid", "filled == len(empty)", "filled == min(5, len(empty))"),
        ("estimate_tree_size", "children(root)", "{root: children(root)}[root]"),
    ],
)
def test_an_answer_that_is_wrong_only_on_unusual_inputs_is_caught(name, old, new):
    exercise = lesson("06-counting").exercise(name)
    answer = load(exercise, source_of(exercise, Variant("edited", exercise.solver, {old: new})))
    report = try_cases(answer, task_of(exercise), "check", hidden_cases(exercise, "check", "one"))
    assert report.status == "failed"
    assert report.tallies[""].passed > report.tallies[""].total / 2
