from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail.running.trial import try_cases
from backtrail.views.report_layout import as_text
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import visible_cases
from backtrail_course.authoring.tasks import task_of
from backtrail_course.chapters.ch05_rooks_queens import demos
from backtrail_course.chapters.ch05_rooks_queens.boards import PEACEFUL, board_of, cases
from backtrail_course.chapters.ch05_rooks_queens.does_satisfy_n_queens import doesSatisfyNQueens
from backtrail_course.chapters.ch05_rooks_queens.does_satisfy_n_rooks import doesSatisfyNRooks

LESSON = lesson("05-rooks-queens")
PIECES = ["rook", "queen"]


def squares_of(board):
    return [(r, c) for r, row in enumerate(board) for c, held in enumerate(row) if held]


def attacks(board, piece):
    """The kinds of line along which some two pieces attack each other."""
    lines = set()
    for (r, c), (s, d) in combinations(squares_of(board), 2):
        if r == s or c == d:
            lines.add("row" if r == s else "column")
        elif piece == "queen" and abs(r - s) == abs(c - d):
            lines.add("diagonal")
    return lines


@cache
def built(piece, seed=0):
    return list(cases(Random(seed), piece))


@given(st.integers(1, 10), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=6))
def test_the_checkers_agree_with_comparing_every_pair(n, squares):
    board = board_of(n, [(row % n, col % n) for row, col in squares])
    assert doesSatisfyNRooks(board) == (not attacks(board, "rook"))
    assert doesSatisfyNQueens(board) == (not attacks(board, "queen"))


def test_the_queen_checker_accepts_the_published_number_of_solutions():
    counts = [
        sum(doesSatisfyNQueens(board_of(n, list(enumerate(p)))) for p in permutations(range(n)))
        for n in range(1, 8)
    ]
    assert counts == [1, 0, 0, 2, 10, 4, 40]


@pytest.mark.parametrize(("piece", "seed"), list(product(PIECES, range(3))))
def test_every_label_agrees_with_comparing_every_pair(piece, seed):
    for case in built(piece, seed):
        [board], (size, kind) = case.args, case.group.split(": ")
        lines = attacks(board, piece)
        assert size == f"n = {len(board)}"
        assert kind == (
            "invalid" if lines - {"diagonal"} else "diagonal only" if lines else "valid"
        )
        if case.rule:
            assert [f"no two {piece}s share a {line}" for line in lines] == [case.rule]


@pytest.mark.parametrize("piece", PIECES)
def test_each_group_has_a_hundred_boards(piece):
    kinds = ["invalid", "diagonal only"] if piece == "queen" else ["invalid"]
    groups = [f"n = {n}: valid" for n in range(11)]
    groups += [f"n = {n}: {kind}" for n in range(2, 11) for kind in kinds]
    assert Counter(case.group for case in built(piece)) == dict.fromkeys(groups, 100)


@pytest.mark.parametrize(("piece", "n"), list(product(PIECES, range(4, 11))))
def test_valid_boards_run_from_no_pieces_to_n(piece, n):
    valid = [case.args[0] for case in built(piece) if case.group == f"n = {n}: valid"]
    assert {0, 1, n // 2, n} <= {len(squares_of(board)) for board in valid}


def test_the_report_counts_each_kind_of_board_for_each_n():
    exercise = LESSON.exercise("doesSatisfyNQueens")
    report = try_cases(
        doesSatisfyNRooks, task_of(exercise), "check", visible_cases(exercise, "check")
    )
    lines = [" ".join(line.split()) for line in as_text(report).splitlines()]
    assert "n = 1 valid: passed 100 of 100" in lines
    kinds = "valid: passed 100 of 100; invalid: passed 100 of 100; diagonal only: passed 0 of 100"
    assert lines[-9:] == [f"n = {n} {kinds}" for n in range(2, 11)]
    assert len(report.case.args[0]) == 2


def test_a_board_is_spelt_with_its_columns_in_line():
    assert PEACEFUL.spell("f", ([[0, 1], [1, 0]],)) == "f([\n    [0, 1],\n    [1, 0],\n])"
    assert PEACEFUL.spell("f", ([],)) == "f([])"


def test_the_boards_in_the_prose_are_those_of_the_recordings():
    boards = [board_of(4, squares) for squares in (demos.BOARD_A, demos.BOARD_B, demos.BOARD_C)]
    rows = ["      ".join(" ".join(map(str, board[r])) for board in boards) for r in range(4)]
    assert "\n".join(rows) in LESSON.text
    assert f"watch(doesSatisfyNQueens, {boards[2]})" in LESSON.text
    assert [attacks(board, "queen") for board in boards] == [
        set(),
        {"column", "diagonal"},
        {"diagonal"},
    ]
    for piece, board in product(PIECES, boards):
        verdict = demos.inspection(piece, squares_of(board)).steps[-1].say
        assert verdict.startswith("Valid") == (not attacks(board, piece))


def test_the_figures_in_the_prose():
    def valid_boards(n):
        rows = list(product([0, 1], repeat=n))
        return sum(map(doesSatisfyNRooks, product(rows, repeat=n))), len(rows) ** n

    assert [valid_boards(n) for n in (1, 2, 3, 4)] == [(2, 2), (7, 16), (34, 512), (209, 65_536)]
    assert (round(100 * 9 / 16), round(100 * 7 / 16)) == (56, 44)
    assert round(1 - (1 - 209 / 65_536) ** 100, 2) == 0.27
    rooks, queens = LESSON.exercises
    assert rooks.points == queens.points
