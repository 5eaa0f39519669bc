import ast
import re
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backtrail.core.contracts import Case
from backtrail.core.values import plain
from backtrail.tracing import count_nodes
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.authoring.cases import hidden_cases
from backtrail_course.chapters.ch03_sudoku.boards import (
    CELLS,
    CLASSIC,
    CLASSIC_SOLVED,
    blanked,
    board_of,
    solved_board,
    transposed,
    written,
)
from backtrail_course.chapters.ch03_sudoku.can_place import can_place
from backtrail_course.chapters.ch03_sudoku.contracts import IN_PLACE
from backtrail_course.chapters.ch03_sudoku.demos import FOUR_BLANKS
from backtrail_course.chapters.ch03_sudoku.find_first_empty_space import find_first_empty_space
from backtrail_course.chapters.ch03_sudoku.is_solved import is_solved
from backtrail_course.chapters.ch03_sudoku.printing import print_board
from backtrail_course.chapters.ch03_sudoku.puzzles import NEEDING_A_GUESS, options
from backtrail_course.chapters.ch03_sudoku.solve_sudoku import solve_sudoku
from backtrail_course.sudoku.generator import grade_of

LESSON = lesson("03-sudoku")
SOLVED = board_of(CLASSIC_SOLVED)
PEERS = [
    ((r, c), (s, d))
    for (r, c), (s, d) in combinations(CELLS, 2)
    if r == s or c == d or (r // 3 == s // 3 and c // 3 == d // 3)
]
cells = st.sampled_from(CELLS)
full_boards = st.integers(0, 999).map(lambda seed: solved_board(Random(seed)))


def clashes(board):
    return any(board[r][c] == board[s][d] != 0 for (r, c), (s, d) in PEERS)


def cases_of(name, seeds=5):
    exercise = LESSON.exercise(name)
    return [case for seed in range(seeds) for case in hidden_cases(exercise, "check", str(seed))]


@given(full_boards, st.lists(cells, min_size=1, max_size=50), st.integers(1, 9))
def test_the_next_cell_and_its_digits_agree_with_comparing_every_pair(full, empty, digit):
    board = blanked(full, empty)
    assert find_first_empty_space(board) == min(empty)
    assert can_place(digit, *empty[0], board) != clashes(written(board, {empty[0]: digit}))


def test_is_solved_agrees_with_comparing_every_pair():
    for case in cases_of("is_solved", 2):
        [board] = case.args
        assert is_solved(board) == (all(map(all, board)) and not clashes(board))


@settings(max_examples=25)
@given(full_boards, cells, st.integers(1, 9), st.booleans())
def test_the_solver_agrees_with_trying_every_filling(full, cell, digit, as_a_clue):
    peers = [b if a == cell else a for a, b in PEERS if cell in (a, b)]
    empty = [(r, c) for r, c in peers if full[r][c] == digit]
    board = blanked(written(full, {cell: digit if as_a_clue else 0}), empty)
    empty += [] if as_a_clue else [cell]
    ways = product(*(options(board, *blank) for blank in empty))
    fillings = [written(board, dict(zip(empty, way, strict=True))) for way in ways]
    solutions = [filling for filling in fillings if not clashes(filling)]
    left = plain(board)
    assert solve_sudoku(left) == bool(solutions)
    assert left in (solutions or [board])


@pytest.mark.parametrize("name", ["can_place", "is_solved"])
def test_an_input_built_to_break_a_rule_is_refused(name):
    assert {case.expected for case in cases_of(name) if case.rule} == {False}


def test_can_place_is_asked_only_about_empty_cells():
    assert not any(board[row][col] for (_, row, col, board), *_ in cases_of("can_place"))


def test_every_seed_has_small_puzzles_first_and_unsolvable_ones_that_need_cleaning_up():
    for seed in range(10):
        cases = hidden_cases(LESSON.exercise("solve_sudoku"), "check", str(seed))
        blanks = [sum(row.count(0) for row in case.args[0]) for case in cases]
        assert blanks[0] == 1 and max(blanks) <= 51
        assert not any(clashes(case.args[0]) for case in cases)
        unsolvable = [case.args[0] for case in cases if case.expected is None]
        assert len(unsolvable) >= 5
        assert any(all(options(b, r, c) for r, c in CELLS if not b[r][c]) for b in unsolvable)


def test_singles_do_not_finish_the_puzzles_that_need_a_guess():
    assert set(map(grade_of, NEEDING_A_GUESS)) == {"hard"}


def whole_tree(board, empty):
    if not empty:
        return 1
    (row, col), nodes = empty[0], 1
    for digit in options(board, row, col):
        board[row][col] = digit
        nodes += whole_tree(board, empty[1:])
    board[row][col] = 0
    return nodes


def test_every_puzzle_has_a_small_tree_in_any_sensible_order():
    keys = [lambda c: c, lambda c: c[::-1], lambda c: (c[0] // 3, c[1] // 3)]
    for [board], *_ in cases_of("solve_sudoku", 3):
        empty = [(row, col) for row, col in CELLS if not board[row][col]]
        for key, backwards in product(keys, [False, True]):
            assert whole_tree(board, sorted(empty, key=key, reverse=backwards)) < 500


@pytest.mark.parametrize(
    ("solution", "value", "left", "words"),
    [
        (SOLVED, None, SOLVED, "should return True or False"),
        (SOLVED, SOLVED, SOLVED, "should return True or False"),
        (SOLVED, True, [], "nine lists of nine"),
        (SOLVED, True, [["5"] * 9] * 9, "nine lists of nine"),
        (SOLVED, True, FOUR_BLANKS, "just as it was given"),
        (SOLVED, True, transposed(SOLVED), "the clues stay"),
        (SOLVED, False, SOLVED, "534678912 / 672195348"),
        (None, True, FOUR_BLANKS, "has no solution"),
        (None, False, written(FOUR_BLANKS, {(0, 1): 5}), "column 1 held 0, and now holds 5"),
    ],
)
def test_the_contract_says_what_is_wrong(solution, value, left, words):
    case = Case((FOUR_BLANKS,), expected=solution)
    assert words in next(IN_PLACE.faults(case, value, (left,))).say


def test_a_call_is_spelt_in_rows_and_can_be_pasted():
    call = IN_PLACE.spell("f", (6, 0, 2, FOUR_BLANKS))
    assert len(call.splitlines()) == 11
    assert eval(call, {"f": lambda *args: args}) == (6, 0, 2, FOUR_BLANKS)


def test_print_board_rules_off_the_boxes(capsys):
    print_board(board_of(CLASSIC))
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[3], len(lines)) == (
        "5 3 . | . 7 . | . . .",
        "------+-------+------",
        11,
    )


def test_the_figures_in_the_prose():
    classic = board_of(CLASSIC)
    printed = re.findall(r"^\w+ = (\[\n.*?^\])", LESSON.text, re.M | re.S)
    assert list(map(ast.literal_eval, printed)) == [classic, FOUR_BLANKS]
    assert CLASSIC.count(".") == 51
    assert (f"{9**50:.2e}", f"{9**51:.1e}") == ("5.15e+47", "4.6e+48")
    assert find_first_empty_space([SOLVED[0], *classic[1:]]) == (1, 1)
    assert (options(classic, 0, 2), options(classic, 4, 4), SOLVED[0][2]) == ([1, 2, 4], [5], 4)
    placements = [count_nodes(solve_sudoku, board) - 1 for board in (classic, classic[::-1])]
    assert placements == [4208, 609]
    assert count_nodes(solve_sudoku, written(classic, {(0, 2): 1})) - 1 == 332
    assert not solve_sudoku(written(classic, {(0, 2): 1}))
    assert solve_sudoku(classic) and classic == SOLVED

    exercise = LESSON.exercise("solve_sudoku")
    [forgets_undo] = [wrong for wrong in exercise.wrong if wrong.label == "forgets-undo"]
    board = plain(FOUR_BLANKS)
    assert load(exercise, source_of(exercise, forgets_undo))(board) is False
    assert board[0][:2] == [3, 5]
