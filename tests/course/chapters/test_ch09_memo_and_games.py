import ast
import math
import re
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail import trace
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answers import load, run_source, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases, visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch02_checkers import matches as wildcards
from backtrail_course.chapters.ch09_memo_and_games import (
    alpha_beta,
    best_move,
    can_win,
    count_splits,
    demos,
    split_words,
    subset_sum,
)
from backtrail_course.exercise import Variant

TEXT = " ".join(lesson("09-memo-and-games").text.split())


@pytest.fixture(scope="module")
def shown():
    """The functions that the lesson's cells define."""
    cells = re.findall(
        r"^```\{code-cell\}\n(.*?)^```", lesson("09-memo-and-games").text, re.M | re.S
    )
    functions = [node for node in ast.parse("\n".join(cells)).body if hasattr(node, "name")]
    variables = {"__name__": "__main__"}
    run_source("\n".join(map(ast.unparse, functions)), "<lesson 9>", variables)
    return variables


def report(module, fn, part="check"):
    exercise = module.EXERCISE
    return try_cases(fn, task_of(exercise), part, visible_cases(exercise, part))


@given(st.lists(st.integers(1, 9), max_size=6), st.integers(0, 30))
def test_subset_sum_agrees_with_brute_force(numbers, target):
    every = [
        c for size in range(7) for c in combinations(sorted(numbers), size) if sum(c) == target
    ]
    found = subset_sum.subset_sum(numbers, target)
    assert tuple(sorted(found)) in every if every else found is None


@given(
    st.text("ab", min_size=1, max_size=7),
    st.lists(st.text("ab", min_size=1, max_size=3), unique=True),
)
def test_splits_agree_with_trying_every_set_of_cuts(text, words):
    gaps = product(["", " "], repeat=len(text) - 1)
    cut = ["".join(map(str.__add__, text, [*each, ""])).split() for each in gaps]
    every = sorted(pieces for pieces in cut if set(pieces) <= set(words))
    assert sorted(split_words.split_words(text, words)) == every
    assert count_splits.count_splits(text, words) == len(every)


@given(
    st.lists(st.integers(0, 5), max_size=3), st.lists(st.integers(1, 5), max_size=3, unique=True)
)
def test_can_win_agrees_with_the_theory_of_nim(piles, moves):
    assert can_win.can_win(piles, moves) == can_win.by_nimbers(piles, moves)


@given(
    st.recursive(st.integers(-3, 3), lambda t: st.lists(t, min_size=1, max_size=3), max_leaves=20)
)
def test_alpha_beta_agrees_with_minimax(tree):
    args = alpha_beta.game(tree)
    assert alpha_beta.alpha_beta(*args) == alpha_beta.plain_minimax(*args)


@pytest.mark.parametrize("fn", [count_splits.count_splits, count_splits.by_prefixes])
@pytest.mark.parametrize("args", [("a", ["a"]), ("abc", ["ab", "a", "bc"]), demos.NOWHERE])
def test_watching_a_count_shows_neither_the_memo_nor_the_words_as_a_solution(fn, args):
    assert [step.saved for step in trace(fn, *args).steps if step.saved] == []


def test_the_recurrences(shown):
    for n in range(6):
        assert sum(trace(shown["take_or_leave"], n).profile) == 2 ** (n + 1) - 1
    sizes = [1, 1]
    while len(sizes) <= 30:
        sizes.append(1 + sizes[-1] + sizes[-2])
    assert [sum(trace(shown["stairs"], n).profile) for n in range(8)] == sizes[:8]
    assert ", ".join(map(str, sizes[:6])) in TEXT and f"makes {sizes[30]:,} calls" in TEXT
    assert f"about {sizes[30] / sizes[29]:.1f}." in TEXT


def test_every_way_of_climbing_agrees(shown):
    for n in range(9):
        ways = {shown[name](n) for name in ("stairs", "quick_stairs", "stairs_by_table")}
        assert ways == {len(list(shown["climbs"](n)))}
    assert next(shown["climbs"](100)) == [1] * 100
    assert shown["stairs_by_table"](100) == count_splits.by_table("a" * 100, ["a", "aa"]) > 10**20


def test_the_table_of_times():
    day = 24 * 60 * 60
    times = {20: f"{2**20 / 1e6:.0f} second", 40: f"{2**40 / 1e6 / day:.0f} days"}
    times[60] = f"{round(2**60 / 1e6 / day / 365.25, -3):,.0f} years"
    for n, time in times.items():
        assert f"| {n} | {n**3 / 1e6} seconds | {time} |" in TEXT


def test_the_table_of_wildcards(monkeypatch):
    once, children = wildcards.matches, []
    monkeypatch.setattr(wildcards, "matches", lambda *args: children.append(args))  # never a match
    for stars in (2, 4, 6, 8):

        @cache
        def calls(*args):
            children.clear()
            assert not once(*args)
            return 1 + sum(calls(*child) for child in children.copy())

        total = calls(pattern := "*a" * stars + "b", "a" * 20)
        assert f"| `{pattern}` | {total:,} | {calls.cache_info().currsize} |" in TEXT


def test_the_queens_seldom_meet_a_state_twice():
    def lines(cols):
        return frozenset(k for r, c in enumerate(cols) for k in [(0, c), (1, r - c), (2, r + c)])

    nodes = [()]
    for cols in nodes:
        nodes += [(*cols, c) for c in range(8) if len(lines((*cols, c))) == 3 * len(cols) + 3]
    assert f"has {len(nodes):,} nodes" in TEXT
    assert f"are {len(set(map(lines, nodes))):,} different states" in TEXT


def test_the_amount_alone_is_too_little_to_remember():
    exercise = subset_sum.EXERCISE
    [wrong] = [each for each in exercise.wrong if each.label == "remembers-only-the-amount"]
    assert "With 1, 3, 2, 9 and the target 5" in TEXT
    assert load(exercise, source_of(exercise, wrong))([1, 3, 2, 9], 5) is None
    assert subset_sum.subset_sum([1, 3, 2, 9], 5) == [3, 2]


def test_the_take_away_games():
    assert [can_win.can_win([n], [1, 2]) for n in range(5)] == [False, True, True, False, True]
    assert [can_win.can_win(p, [1, 2]) for p in ([2, 2], [1, 2], [1, 1])] == [False, True, False]
    assert demos.FROZEN["take-away"]().steps[-1].say == "The player who starts loses."


def test_the_size_of_noughts_and_crosses():
    @cache
    def nodes_and_games(board):
        if best_move.winner(board) or "." not in board:
            return 1, 1
        mark, empty = "OX"[board.count(".") % 2], [i for i in range(9) if board[i] == "."]
        below = [nodes_and_games(board[:i] + mark + board[i + 1 :]) for i in empty]
        return 1 + sum(nodes for nodes, _ in below), sum(games for _, games in below)

    figures = (*nodes_and_games("." * 9), nodes_and_games.cache_info().currsize)
    assert figures == (549_946, 255_168, 5_478)
    assert all(f"{figure:,}" in TEXT for figure in figures)
    assert set(best_move.outcomes("." * 9).values()) == {0}
    assert best_move.outcomes(demos.ENDGAME) == {3: 0, 6: -1, 8: -1}


def test_every_best_move_passes_and_no_other():
    contract = task_of(best_move.EXERCISE).contract
    case = best_move.judged("X...O...X")
    faults = {move: next(contract.faults(case, move, case.args), None) for move in range(-1, 10)}
    assert [move for move, fault in faults.items() if not fault] == [1, 3, 5, 7]
    assert "square 2 loses, but square 1 draws" in faults[2].say
    for odd in (None, True, "1", (0, 1), [1], {}):
        assert next(contract.faults(case, odd, case.args)).kind == "shape"


def test_the_boards_are_as_the_statement_promises():
    for case in hidden_cases(best_move.EXERCISE, "check", "one"):
        [board] = case.args
        assert board.count("X") - board.count("O") in (0, 1)
        assert 1 <= board.count(".") <= 7 and not best_move.winner(board)


def test_the_best_order_needs_few_leaves():
    asked = []

    def children(node):
        return [(*node, move) for move in range(10)] if len(node) < 6 else []

    def value(leaf):
        asked.append(leaf)
        return -sum(move * (-1) ** turn * 10 ** (6 - turn) for turn, move in enumerate(leaf))

    assert alpha_beta.alpha_beta((), children, value) == 0
    assert f"just {len(asked):,} leaves" in TEXT


@pytest.mark.parametrize("tie", [">=", ">"])
@pytest.mark.parametrize("order", ["below", "reversed(below)"])
@pytest.mark.parametrize(
    "passed", ["alpha, beta", "*((alpha, math.inf) if max_to_move else (-math.inf, beta))"]
)
def test_the_count_of_leaves_is_fair_to_ties_direction_and_shallow_bounds(tie, order, passed):
    exercise = alpha_beta.EXERCISE
    edits = {
        "if alpha >= beta": f"if alpha {tie} beta",
        "child in below": f"child in {order}",
        "not max_to_move, alpha, beta": f"not max_to_move, {passed}",
    }
    fn = load(exercise, source_of(exercise, Variant("edited", exercise.solver, edits)))
    for seed in "abc":
        cases = hidden_cases(exercise, "pruning", seed)
        assert try_cases(fn, task_of(exercise), "pruning", cases).fault is None


def test_the_leaves_are_counted_and_a_wrong_value_is_told_first():
    assert (
        "asked about 5400 leaves"
        in report(alpha_beta, alpha_beta.plain_minimax, "pruning").fault.say
    )

    def wrong(*args):
        return alpha_beta.plain_minimax(*args) + 1

    assert report(alpha_beta, wrong, "pruning").fault.say.startswith("It should return")
    assert report(alpha_beta, lambda *args: math.nan).status == "failed"


@pytest.mark.parametrize(
    ("module", "answer"), [(subset_sum, [99] * 2000), (split_words, [["z"] * 2000])]
)
def test_a_long_answer_is_told_each_rule_once(module, answer):
    exercise = module.EXERCISE
    case = visible_cases(exercise, "check")[-1]
    rules = [fault.rule for fault in task_of(exercise).contract.faults(case, answer, case.args)]
    assert len(rules) == len(set(rules)) == 2


def test_only_the_second_large_sum_can_be_made():
    for seed in range(5):
        found = [subset_sum.by_table(*args) for args in subset_sum.pruning_inputs(Random(seed))]
        assert [each is not None for each in found] == [False, True]


def test_the_memo_folds_the_tree_into_one_node_for_each_state(shown):
    def twins(recording):
        return {step.node: step.same_as for step in recording.steps if step.kind == "recall"}

    plain, folded = demos.stairs(5, False), demos.stairs(5, True)
    assert plain.profile == trace(shown["stairs"], 5).profile
    assert folded.profile == trace(shown["quick_stairs"], 5).profile
    kept = [node.label for index, node in enumerate(folded.nodes) if index not in twins(folded)]
    assert sorted(kept) == list("012345")
    for recording in (folded, demos.FROZEN["failing-sums"](), demos.FROZEN["take-away"]()):
        labels, joined = [node.label for node in recording.nodes], twins(recording)
        assert joined and all(labels[one] == labels[other] for one, other in joined.items())


def test_the_cut_offs_skip_what_the_lesson_says():
    def skipped(tree):
        recording = demos.cut_offs(tree)
        return [recording.nodes[index].label for step in recording.steps for index in step.skipped]

    assert skipped(demos.GOOD_FIRST) == ["9", "Max", "8", "2"] and str(demos.GOOD_FIRST) in TEXT
    assert skipped(demos.GOOD_LAST) == []
    first, last = (re.findall(r"\d", str(tree)) for tree in (demos.GOOD_FIRST, demos.GOOD_LAST))
    assert last == first[::-1]
