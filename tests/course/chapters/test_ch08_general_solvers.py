import re
from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from math import prod
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrail
from backtrail.puzzles import csp
from backtrail.puzzles.models import accepts
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch08_general_solvers import demos
from backtrail_course.chapters.ch08_general_solvers.ac3 import ac3
from backtrail_course.chapters.ch08_general_solvers.calls import live
from backtrail_course.chapters.ch08_general_solvers.cheapest_solution import cheapest_solution
from backtrail_course.chapters.ch08_general_solvers.colouring_model import colouring_model
from backtrail_course.chapters.ch08_general_solvers.exact_covers import exact_covers
from backtrail_course.chapters.ch08_general_solvers.fewest_values import fewest_values
from backtrail_course.chapters.ch08_general_solvers.forward_check import forward_check
from backtrail_course.chapters.ch08_general_solvers.least_constraining import least_constraining
from backtrail_course.chapters.ch08_general_solvers.letter_sum_model import letter_sum_model
from backtrail_course.chapters.ch08_general_solvers.problems import WIDTHS
from backtrail_course.chapters.ch08_general_solvers.queens_model import queens_model
from backtrail_course.chapters.ch08_general_solvers.solve_csp import (
    as_listed,
    first_unassigned,
    no_narrowing,
    solve_csp,
)
from backtrail_course.chapters.ch08_general_solvers.tiling_options import tiling_options
from backtrail_course.exercise import Variant

LESSON = lesson("08-general-solvers")
DIMACS = Path(__file__).parents[4] / "shared" / "data" / "dimacs"


@st.composite
def problems(draw):
    values = st.lists(st.integers(0, 4), min_size=1, max_size=4, unique=True)
    domains = {name: draw(values) for name in "ABCD"}
    names = draw(st.lists(st.sampled_from(list(WIDTHS)), max_size=4))
    return domains, live([(tuple(draw(st.permutations("ABCD"))[: WIDTHS[n]]), n) for n in names])


def brute_force(domains, constraints):
    rows = (dict(zip(domains, values, strict=True)) for values in product(*domains.values()))
    return [row for row in rows if all(test(*map(row.get, scope)) for scope, test in constraints)]


def every_solution(model, **helpers):
    """A `narrow` that refuses each solution it sees makes the solver go on to the next."""
    found = []

    def narrow(domains, constraints, assignment):
        if len(assignment) < len(domains):
            return helpers.get("narrow", forward_check)(domains, constraints, assignment)
        found.append(assignment)
        return None

    assert solve_csp(*model, **{**helpers, "narrow": narrow}) is None
    return found


@given(problems())
def test_every_mix_of_helpers_finds_exactly_the_solutions(model):
    expected = Counter(frozenset(row.items()) for row in brute_force(*model))
    for choose, order, narrow in product(
        (first_unassigned, fewest_values),
        (as_listed, least_constraining),
        (no_narrowing, forward_check, ac3),
    ):
        found = every_solution(model, choose=choose, order=order, narrow=narrow)
        assert Counter(frozenset(row.items()) for row in found) == expected


@given(problems())
def test_ac3_leaves_what_repeated_sweeps_leave(model):
    left, constraints = model
    for _ in range(sum(map(len, left.values()))):
        for scope, test in constraints:
            rows = brute_force({name: left[name] for name in scope}, [(scope, test)])
            left = left | {n: [v for v in left[n] if any(r[n] == v for r in rows)] for n in scope}
    assert ac3(*model, {}) == (left if all(left.values()) else None)


@given(problems(), st.integers(0, 999), st.sampled_from([csp.total_price, csp.highest_price]))
def test_branch_and_bound_finds_the_lowest_cost(model, seed, pricing):
    rng = Random(seed)
    cost = pricing({name: {value: rng.randrange(9) for value in range(5)} for name in "ABCD"})
    best, solutions = cheapest_solution(*model, cost), brute_force(*model)
    assert best in (solutions or [None])
    assert all(cost(best) <= cost(other) for other in solutions)


@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1, unique=True), max_size=8))
def test_exact_covers_agree_with_trying_every_subset(options):
    subsets = (c for size in range(5) for c in combinations(range(len(options)), size))
    expected = [list(c) for c in subsets if sorted(x for i in c for x in options[i]) == [*"abcd"]]
    assert sorted(map(sorted, exact_covers([*"abcd"], options))) == sorted(expected)


@given(*[st.text("ABC", min_size=1, max_size=2)] * 2, st.text("ABC", min_size=2, max_size=3))
def test_letter_sums_agree_with_arithmetic(left, right, total):
    letters = sorted(set(left + right + total))
    expected = []
    for digits in permutations(range(10), len(letters)):
        table = str.maketrans("".join(letters), "".join(map(str, digits)))
        a, b, c = words = [word.translate(table) for word in (left, right, total)]
        if int(a) + int(b) == int(c) and all(word == str(int(word)) for word in words):
            expected.append(digits)
    found = every_solution(letter_sum_model(left, right, total), narrow=ac3)
    assert sorted(tuple(map(row.get, letters)) for row in found) == expected


def test_the_published_counts():
    assert [len(every_solution(queens_model(n))) for n in range(1, 9)] == [
        1,
        0,
        0,
        2,
        10,
        4,
        40,
        92,
    ]
    for side, count in [(2, 2), (4, 36), (6, 6728)]:
        board = list(product(range(side), repeat=2))
        dominoes = [option[1:] for option in tiling_options(board, {"D": [(0, 0), (0, 1)]})]
        assert len(exact_covers(board, dominoes)) == count


def dimacs_graph(name):
    path = DIMACS / f"{name}.col"
    if not path.exists():
        pytest.skip(f"needs {path.name} from the DIMACS colouring graphs")
    lines = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    [size] = [int(line[2]) for line in lines if line[:1] == ["p"]]
    edges = {frozenset(int(end) - 1 for end in line[1:]) for line in lines if line[:1] == ["e"]}
    return [[v for v in range(size) if frozenset((u, v)) in edges] for u in range(size)]


def colouring_with_a_clique_fixed(graph, k):
    """Colours can be renamed, so fixing a clique's loses nothing, and spares k! relabellings."""
    clique = []
    for vertex in range(len(graph)):
        if all(other in graph[vertex] for other in clique):
            clique.append(vertex)
    domains, constraints = colouring_model(graph, k)
    return domains | {v: [colour] for colour, v in enumerate(clique[:k])}, constraints


@pytest.mark.parametrize("narrow", [forward_check, ac3])
@pytest.mark.parametrize(
    ("name", "chromatic"), [("myciel3", 4), ("myciel4", 5), ("queen5_5", 5), ("queen6_6", 7)]
)
def test_the_chromatic_numbers_of_the_dimacs_graphs(name, chromatic, narrow):
    graph = dimacs_graph(name)
    helpers = {"choose": fewest_values, "narrow": narrow}
    assert solve_csp(*colouring_with_a_clique_fixed(graph, chromatic - 1), **helpers) is None
    colours = solve_csp(*colouring_with_a_clique_fixed(graph, chromatic), **helpers)
    assert len(set(colours.values())) == chromatic
    assert all(colours[u] != colours[v] for u in range(len(graph)) for v in graph[u])


@pytest.mark.parametrize(("name", "chromatic"), [("myciel3", 4), ("queen5_5", 5)])
def test_branch_and_bound_finds_the_chromatic_number(name, chromatic):
    model = colouring_with_a_clique_fixed(dimacs_graph(name), chromatic + 1)
    best = cheapest_solution(*model, lambda colours: max(colours.values(), default=0))
    assert len(set(best.values())) == chromatic


def report_on(name, fn):
    exercise = LESSON.exercise(name)
    return try_cases(fn, task_of(exercise), "check", visible_cases(exercise, "check"))


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (None, "a dictionary of domains"),
        ([[0], []], "a dictionary of domains"),
        (({"Q0": [0]}, []), "needs a variable called 0"),
        (({0: [0]}, [(0, csp.is_even)]), "A constraint is a pair"),
        (({0: [0]}, [((0, 1), csp.less)]), "names 1, which has no domain"),
        (({0: [0]}, [((0, [1]), csp.less)]), "which has no domain"),
        ((dict.fromkeys(range(3), (0,)), [((0, 1, 2), csp.adds_up)]), "2 variables at most"),
        ((dict.fromkeys(range(9), range(9)), []), "5,000 combinations"),
    ],
)
def test_a_malformed_model_is_told_what_is_wrong(model, words):
    assert words in report_on("queens_model", lambda n: model).fault.say


def test_a_model_may_leave_out_values_that_are_in_no_solution():
    def tightened(n):
        domains, constraints = queens_model(n)
        solutions = every_solution((domains, constraints))
        return {row: {each[row] for each in solutions} for row in domains}, constraints

    assert report_on("queens_model", cache(tightened)).status == "passed"


@pytest.fixture(scope="module")
def notebook():
    """The lesson's variables once every cell has run, and what it plotted."""
    variables = {"backtrail": backtrail, "watch": lambda *args, on: None, "plots": {}}
    cells = re.findall(
        r"^```\{code-cell\}\n(.*?)^```|^\{exercise\}`(\w+)`", LESSON.text, re.M | re.S
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backtrail, "demo", lambda name: None)
        patch.setattr(backtrail, "picture", lambda name: None)
        patch.setattr(backtrail, "explore", lambda draw, **choices: draw())
        patch.setattr(
            backtrail,
            "plot_bars",
            lambda bars, title, **_: variables["plots"].update({title: bars}),
        )
        for code, name in cells:
            exec(code or source_of(LESSON.exercise(name)), variables)
    return variables


def test_a_reported_call_can_be_pasted_into_the_notebook(notebook):
    for exercise in LESSON.exercises:
        contract = task_of(exercise).contract
        for case in visible_cases(exercise, "check"):
            value = eval(contract.spell(exercise.name, case.args), notebook)
            assert contract.expect(value, case.args) == case.expected


def test_the_lesson_and_the_kit_share_one_vocabulary(notebook):
    for name in ("Variable", "Value", "Domains", "Assignment", "Scope", "Constraint", "Model"):
        assert notebook[name] == getattr(csp, name)


def test_hidden_cases_keep_to_the_stated_limits():
    def arguments(name):
        exercise = LESSON.exercise(name)
        return [case.args for seed in "abc" for case in hidden_cases(exercise, "check", seed)]

    for left, right, total, _ in arguments("letter_sum_model"):
        assert max(len(left), len(right)) <= len(total) <= 6
        assert len(set(left + right + total)) <= 10
    assert all(
        len(items) <= 8 and len(options) <= 12 for items, options in arguments("exact_covers")
    )
    for name, most in [
        ("solve_csp", 5),
        ("cheapest_solution", 5),
        ("forward_check", 5),
        ("ac3", 10),
    ]:
        for domains, *_ in arguments(name):
            assert len(domains) <= 6 and all(len(values) <= most for values in domains.values())


def test_the_figures_in_the_prose(notebook):
    exams = notebook["exam_slots"], notebook["exam_rules"]
    assert exams[0] == demos.EXAMS and [scope for scope, _ in exams[1]] == demos.CLASHES
    assert {row["A"] for row in brute_force(*exams)} == {3}
    ahead = [forward_check(*exams, {"A": slot}) for slot in (1, 2, 3)]
    assert [sum(len(left[name]) for name in "BCD") for left in ahead] == [4, 4, 6]
    assert ahead[0]["C"] == ahead[0]["D"] == [2] and ac3(*exams, {"A": 1}) is None
    assert fewest_values(*exams, {}) in "CD"
    triangle = {name: [1, 2] for name in "ABC"}
    assert ac3(triangle, notebook["triangle"], {}) == triangle

    [only] = every_solution(letter_sum_model("TO", "GO", "OUT"), narrow=ac3)
    assert [only[letter] for letter in "OTGU"] == [1, 2, 8, 0]
    money = solve_csp(*letter_sum_model("SEND", "MORE", "MONEY"), narrow=ac3)
    assert [money[letter] for letter in "SENDMORY"] == [9, 5, 6, 7, 1, 0, 8, 2]
    assert accepts(letter_sum_model("TO", "GO", "OUT"), {letter: only[letter] for letter in "OTGU"})

    assert [i for i, option in enumerate(demos.OPTIONS) if "d" in option] == [2, 5]
    assert " | ".join(map(" ".join, demos.OPTIONS)) in LESSON.text
    pieces, square = notebook["pentominoes"], notebook["square"]
    assert len(exact_covers([*pieces, *square], tiling_options(square, pieces))) == 8
    branchings = notebook["nodes_searched"]
    assert branchings(queens_model(4)) - branchings(queens_model(4), narrow=forward_check) == 2
    plans = {
        p: sum(demos.PRICES[j][m] for j, m in zip("ABC", p, strict=True))
        for p in permutations(range(3))
    }
    assert (plans[0, 1, 2], plans[1, 0, 2], min(plans.values())) == (13, 8, 8)
    assert all(
        f"| {job} | {' | '.join(map(str, row))} |" in LESSON.text
        for job, row in demos.PRICES.items()
    )
    domains, pairs, _ = visible_cases(LESSON.exercise("cheapest_solution"), "pruning")[0].args
    assert len(domains) == 13
    assert 2e8 < prod(map(len, domains.values())) * (4 / 5) ** len(pairs) < 1e9


def test_what_the_prose_says_of_the_gallery(notebook):
    narrowing, ordering, bill = notebook["plots"].values()
    for puzzle in notebook["gallery"]():
        none, forward, arcs = (bars[puzzle] for bars in narrowing.values())
        assert none >= forward > arcs
    assert narrowing["AC-3"]["Sudoku"] == len(notebook["gallery"]()["Sudoku"][0]) == 51
    assert ordering["+ degree"]["12 queens"] == ordering["+ fewest values"]["12 queens"]
    assert ordering["+ least constraining"]["Sudoku"] == ordering["+ degree"]["Sudoku"] == 51
    assert min(bill["nodes"], key=bill["nodes"].get) == "AC-3"
    assert min(bill["tests run"], key=bill["tests run"].get) != "AC-3"


def verdicts_on_edited(name, old, new):
    exercise = LESSON.exercise(name)
    answer = load(exercise, source_of(exercise, Variant("edited", exercise.solver, {old: new})))
    suites = [visible_cases(exercise, "check"), hidden_cases(exercise, "check", "one")]
    return {try_cases(answer, task_of(exercise), "check", cases).status for cases in suites}


@pytest.mark.parametrize("order", ["[::-1]", "[1::2] + {0}[::2]"])
@pytest.mark.parametrize(
    ("name", "call", "choices"),
    [
        ("fewest_values", "min(", "unassigned"),
        ("least_constraining", "sorted(", "domains[variable]"),
    ],
)
def test_ties_may_be_broken_in_any_way(name, call, choices, order):
    old = call + choices
    assert verdicts_on_edited(name, old, old + order.format(choices)) == {"passed"}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "fewest_values",
            "min(unassigned",
            "min(sorted(unassigned, key=lambda v: len(domains[v]))[:3]",
        ),
        ("fewest_values", "), -degree(variable))", ") * 5 - degree(variable))"),
        ("fewest_values", "-degree(variable)", "-degree(variable) * (len(domains[variable]) > 1)"),
        (
            "least_constraining",
            "key=room",
            "key=room if len({*map(room, domains[variable])}) == len(domains[variable]) else bool",
        ),
        ("solve_csp", "narrow(left, constraints", "narrow(domains, constraints"),
        ("solve_csp", "narrow(left, constraints", "narrow(left, []"),
        ("solve_csp", "choose(left, constraints", "choose(left, []"),
        ("solve_csp", "order(variable, left, constraints", "order(variable, left, []"),
        ("solve_csp", "constraints, assignment):", "constraints, {}):"),
        ("is_consistent", "in constraints:", "in dict(constraints).items():"),
    ],
)
def test_a_subtle_slip_is_caught(name, old, new):
    assert verdicts_on_edited(name, old, new) == {"failed"}


def test_helpers_may_be_called_with_the_names_in_the_lesson():
    state = {"domains": {"A": [0]}, "constraints": [], "assignment": {}}
    assert csp.last_unassigned(**state) == csp.lowest_total(**state) == "A"
    assert csp.largest_first(variable="A", **state) == csp.rotated(variable="A", **state) == [0]
    assert csp.vetoing([])(**state) == csp.trim_once(**state) == {"A": [0]}


def test_the_table_of_parts_gives_each_parts_exercises_and_points():
    rows = re.findall(r"^\| \d\. .*? \| (.*) \| \d hours \| (\d+) \|$", LESSON.text, re.M)
    for (names, points), part in zip(rows, LESSON.text.split("\n## Part ")[1:], strict=True):
        placed = re.findall(r"^\{exercise\}`(\w+)`", part, re.M)
        assert re.findall(r"`(\w+)`", names) == placed
        assert sum(sum(task_of(LESSON.exercise(n)).points.values()) for n in placed) == int(points)
