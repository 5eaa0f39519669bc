from itertools import combinations, product
from math import comb
from pathlib import Path
from random import Random

import pytest
from pysat.solvers import Minisat22

from backtrail.catalog import frozen
from backtrail.core.contracts import Case
from backtrail.puzzles.boards import make
from backtrail.running.trial import try_cases
from backtrail.tracing.recorder import Recorder
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases, solved, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch04_tutorial.color_map import color_map
from backtrail_course.chapters.ch04_tutorial.graph_inputs import graph_of
from backtrail_course.chapters.ch04_tutorial.n_queens import n_queens
from backtrail_course.chapters.ch10_sat_and_local_search import demos, hardness
from backtrail_course.chapters.ch10_sat_and_local_search import min_conflicts as repair
from backtrail_course.chapters.ch10_sat_and_local_search.colouring_clauses import colouring_clauses
from backtrail_course.chapters.ch10_sat_and_local_search.distinct_queens import (
    distances,
    distinct_queens,
)
from backtrail_course.chapters.ch10_sat_and_local_search.dpll import dpll, pruning_inputs
from backtrail_course.chapters.ch10_sat_and_local_search.formulas import (
    PARTY,
    TWO_TRAPS,
    every_clause,
    random_formula,
)
from backtrail_course.chapters.ch10_sat_and_local_search.narrated import NarratedSolver
from backtrail_course.chapters.ch10_sat_and_local_search.satisfies import satisfies
from backtrail_course.chapters.ch10_sat_and_local_search.unit_propagate import unit_propagate
from backtrail_course.exercise import Variant

LESSON = lesson("10-sat-and-local-search")
TEXT = " ".join(LESSON.text.split())
DIMACS = Path(__file__).parents[4] / "shared/data/dimacs"


def models(clauses):
    with Minisat22(bootstrap_with=clauses) as solver:
        yield from solver.enum_models()


def is_satisfiable(clauses):
    with Minisat22(bootstrap_with=clauses) as solver:
        return solver.solve()


def formulas(count):
    rng = Random(10)
    for _ in range(count):
        size = rng.randint(3, 14)
        yield random_formula(rng, size, rng.choices((2, 3, 3, 3), k=rng.randint(1, 6 * size)))


def fault_of(name, fn, *inputs):
    exercise = LESSON.exercise(name)
    cases = solved(exercise, list(map(Case, inputs))) or visible_cases(exercise, "check")
    return try_cases(fn, task_of(exercise), "check", cases).fault


def test_every_solver_of_the_chapter_agrees_with_minisat():
    verdicts = []
    for clauses in formulas(300):
        verdicts.append(truth := is_satisfiable(clauses))
        model = dpll(clauses)
        assert (model is not None) == truth == hardness.decisions_for(clauses)[0]
        if truth:
            assert is_satisfiable(clauses + [[v if value else -v] for v, value in model.items()])
            assert satisfies(clauses, model)
        assert NarratedSolver(clauses, Recorder("", limit=0)).search() == truth
        learner = NarratedSolver(clauses, Recorder("", limit=0))
        assert learner.learn() == truth
        for learned in learner.clauses[len(clauses) :]:
            assert not is_satisfiable(clauses + [[-literal] for literal in learned])
    assert 100 < sum(verdicts) < 200


@pytest.mark.skipif(not DIMACS.exists(), reason="the DIMACS graphs are not beside the project")
@pytest.mark.parametrize(
    ("name", "k", "proved_least"),
    [("myciel3", 4, True), ("myciel4", 5, False), ("queen5_5", 5, True), ("queen6_6", 7, False)],
)
def test_dpll_colours_the_dimacs_graphs(name, k, proved_least):
    """k is the chromatic number. For two graphs, only MiniSat is asked to rule out k - 1."""
    lines = [line.split() for line in (DIMACS / f"{name}.col").read_text().splitlines()]
    [size] = [int(line[2]) for line in lines if line[:1] == ["p"]]
    edges = {tuple(sorted(int(v) - 1 for v in line[1:])) for line in lines if line[:1] == ["e"]}
    graph = graph_of(size, sorted(edges))
    model = dpll(colouring_clauses(graph, k))
    colours = [c for v in range(size) for c in range(k) if model[v * k + c + 1]]
    assert len(colours) == size and all(colours[a] != colours[b] for a, b in edges)
    assert is_satisfiable(colouring_clauses(graph, k))
    too_few = colouring_clauses(graph, k - 1)
    assert not is_satisfiable(too_few)
    if proved_least:
        assert dpll(too_few) is None


def test_the_pruning_inputs_take_two_decisions_in_any_order():
    found = []
    for [clauses] in pruning_inputs(Random(1)):
        assert len(clauses) <= 124
        for variable, value in product(range(1, 121), (True, False)):
            with Minisat22(bootstrap_with=clauses) as solver:
                fine, forced = solver.propagate([variable if value else -variable])
            assert not fine or len(forced) in (60, 120)
        found.append(len(list(models(clauses))))
    assert found == [1, 0, 1]


def test_the_rows_that_a_colouring_case_keeps_are_the_colourings():
    for case in hidden_cases(LESSON.exercise("colouring_clauses"), "check", "one"):
        graph, k = case.args
        assert len(graph) * k <= 16
        rows = [sum(1 << v * k + c for v, c in enumerate(each)) for each in color_map(graph, k)]
        assert case.expected == sorted(rows)


def test_an_encoding_passes_exactly_when_it_has_the_same_models():
    graph, rng = [[1], [0, 2], [1]], Random(3)
    right = colouring_clauses(graph, 3)
    wanted, verdicts = sorted(models(right)), []
    for _ in range(60):
        clauses = rng.sample(right, len(right) - rng.randrange(2))
        clauses += random_formula(rng, 9, [rng.randint(2, 5)])
        verdicts.append(not fault_of("colouring_clauses", lambda *_, c=clauses: c, (graph, 3)))
        assert verdicts[-1] == (sorted(models(clauses)) == wanted)
    assert 10 < sum(verdicts) < 50


@pytest.mark.parametrize(
    ("clauses", "words"),
    [
        ([[1, 2]], "vertex 0 has colours 0 and 1"),
        ([[-1, -2]], "vertex 0 has no colour"),
        ([[1], [-1, -2]], "colours [1] breaks no rule, but your clause [1] forbids"),
        ([[]], "your clause [] forbids"),
        ([[0, 1]], "they run from 1 to 2"),
        ([[3]], "they run from 1 to 2"),
        ([["1"]], "'1' is not"),
        ([[[1]]], "[1] is not"),
        ([1, 2], "a list of clauses"),
        (None, "a list of clauses"),
    ],
)
def test_a_wrong_encoding_is_told_why(clauses, words):
    assert words in fault_of("colouring_clauses", lambda *_: clauses, ([[]], 2)).say


@pytest.mark.parametrize("answer", [True, False, [1], {-1: False}, {1: None}, {1: [1]}, {"1": 1}])
def test_dpll_must_return_an_assignment(answer):
    assert fault_of("dpll", lambda _: answer, ([[1]],)).kind in ("shape", "rule")


MUST_MOVE = {"        fewest = min(": "        attacks[columns[row]] = n\n        fewest = min("}
LOW_RATES = {8: 0.7, 16: 0.8, 50: 0.98, 5: 0.14}  # under every right style's chance in one run


@pytest.mark.parametrize("edits", [{}, MUST_MOVE])
def test_min_conflicts_is_at_least_as_lucky_as_the_check_assumes(edits):
    fn = load(repair.EXERCISE, source_of(repair.EXERCISE, Variant("", repair.min_conflicts, edits)))
    for n, _, steps, _ in repair.FAIR_SHARES:
        seeds = range(100 if n > 10 else 400)
        wins = sum(fn(n, Random(seed), steps) is not None for seed in seeds)
        assert wins >= LOW_RATES[n] * len(seeds), n


HIGH_RATE = 0.6  # over every right style's chance in one run of OFTEN_STUCK


@pytest.mark.parametrize(
    "style", [Variant("", repair.min_conflicts, MUST_MOVE), *repair.EXERCISE.right]
)
def test_min_conflicts_gets_stuck_as_often_as_the_check_assumes(style):
    fn = load(repair.EXERCISE, source_of(repair.EXERCISE, style))
    n, _, steps, _ = repair.OFTEN_STUCK
    assert sum(fn(n, Random(seed), steps) is not None for seed in range(200)) < HIGH_RATE * 200


def test_good_luck_fails_under_one_check_in_a_million():
    _, runs, _, most = repair.OFTEN_STUCK
    risk = sum(
        comb(runs, wins) * HIGH_RATE**wins * (1 - HIGH_RATE) ** (runs - wins)
        for wins in range(most + 1, runs + 1)
    )
    assert risk < 1e-6


def test_bad_luck_fails_under_one_check_in_a_hundred_thousand():
    risk = sum(
        comb(runs, wins) * LOW_RATES[n] ** wins * (1 - LOW_RATES[n]) ** (runs - wins)
        for n, runs, _, fewest in repair.FAIR_SHARES
        for wins in range(fewest)
    )
    assert risk < 1e-5


def test_a_remembered_placement_does_not_pass_for_min_conflicts():
    known = {
        n: next(filter(None, (repair.min_conflicts(n, Random(s), 300) for s in range(9))), None)
        for n in (1, 2, 3, 4, 5, 8, 16, 30, 50)
    }

    def recite(n, rng, steps):
        return known.get(n) if steps > 1 else None

    assert "Every seed gave the same" in fault_of("min_conflicts", recite).say


def images(placement):
    n = len(placement)
    for flip_rows, flip_cols, swap in product((0, 1), repeat=3):
        squares = [
            (abs(flip_rows * (n - 1) - r), abs(flip_cols * (n - 1) - c))
            for r, c in enumerate(placement)
        ]
        yield tuple(c for _, c in sorted(each[::-1] if swap else each for each in squares))


@pytest.mark.parametrize(("n", "count"), list(enumerate([1, 0, 0, 1, 2, 1, 6, 12], start=1)))
def test_the_judge_tells_apart_exactly_the_classes(n, count):
    pairs = {(min(images(each)), distances(each)) for each in n_queens(n)}
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) == count
    assert len(distinct_queens(n)) == count


def test_a_mirror_image_is_called_one():
    say = fault_of("distinct_queens", n_queens, (4,)).say
    assert say.startswith("[2, 0, 3, 1] is [1, 3, 0, 2] turned or reflected")


def test_the_board_finds_the_false_clause():
    board = make("clauses", [PARTY])
    marks = board.read({1: True, 2: False})
    assert board.conflict(marks, "2") == ("every literal of [-1, 2] is false", ["1"])
    assert board.conflict(board.read({1: True}), "1") is None
    assert make("clauses", [[[0]]]) is make("clauses", [[]]) is None


def test_the_formulas_worked_by_hand():
    assert f"party = {PARTY}" in TEXT and f"two_traps = {TWO_TRAPS}" in TEXT
    assert list(models(PARTY)) == [[-1, 2, -3]]
    assert str(every_clause(1, 2)) in TEXT and unit_propagate(every_clause(1, 2), {}) == {}
    pair = colouring_clauses([[1], [0]], 2)
    assert all(f"`{sorted(clause, key=abs)}`" in TEXT for clause in pair)
    assert unit_propagate(pair, {1: True}) == {1: True, 2: False, 3: False, 4: True}
    assert len(str(2**100)) == 31


def test_the_graph_with_no_triangles():
    graph = eval(TEXT.partition("no_triangles = ")[2].partition(" def ")[0])
    assert len(graph) == 11 and all(v in graph[w] for v in range(11) for w in graph[v])
    assert not any(b in graph[a] for near in graph for a, b in combinations(near, 2))
    assert [is_satisfiable(colouring_clauses(graph, k)) for k in (3, 4)] == [False, True]


def test_the_counts_of_the_demonstrations():
    ends = [
        each.steps[-1].say
        for name in ("two-traps", "learning")
        for each in demos.FROZEN[name]().values()
    ]
    assert "Decisions: 4." in ends[0] and "Decisions: 39." in ends[1]
    assert "makes 4 decisions," in TEXT and "Switch it off, and it makes 39" in TEXT
    assert "Conflicts: 8." in ends[2] and "Conflicts: 2." in ends[3]
    assert "meets 8 conflicts on this formula, and the learner 2" in TEXT
    plain, learner = demos.conflicts_by_bystanders().values()
    assert plain == {count: 2 * 2**count for count in plain} and set(learner.values()) == {2}


def test_the_hardness_peak_is_where_the_lesson_says():
    data = frozen("hardness")
    assert f"{hardness.FORMULAS} random formulas" in TEXT
    for share, work in zip(data["satisfiable"].values(), data["decisions"].values(), strict=True):
        assert share[4] > 50 > share[5] and 4 < max(work, key=work.get) < 5
    small, large = data["satisfiable"].values()
    assert large[4] - large[5] > small[4] - small[5]
    small, large = data["decisions"].values()
    assert large[4.5] > small[4.5]


def test_the_queens_worked_by_hand():
    assert [len(demos.attackers([1, 3, 0, 0], 3, col)) for col in range(4)] == [1, 3, 0, 1]
    counts = [[len(demos.attackers(demos.STUCK, r, c)) for c in range(7)] for r in range(7)]
    attacked = [row for row, col in zip(counts, demos.STUCK, strict=True) if row[col]]
    assert [sorted(row)[:2] for row in attacked] == [[1, 2], [1, 2]]
    assert sum(row[col] for row, col in zip(counts, demos.STUCK, strict=True)) == 2
    assert len(n_queens(7)) == 40
    assert sorted(len(set(images(each))) for each in distinct_queens(8)) == [4] + [8] * 11
    assert "is the answer" in demos.FROZEN["repair"]()["eight queens"].steps[-1].say
    assert (4, 1, 3, 0, 2) == tuple(
        c for _, c in sorted((c, 4 - r) for r, c in enumerate([0, 2, 4, 1, 3]))
    )


def test_small_boards_are_the_ones_that_get_stuck():
    def successes(n):
        return sum(repair.min_conflicts(n, Random(s), 10 * n) is not None for s in range(20))

    assert successes(6) < successes(12) < successes(30)
    assert repair.min_conflicts(100, Random(1), 1000)
