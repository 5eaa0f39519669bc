import copy
import json
from collections import deque
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail import catalog
from backtrail.core.contracts import FindAll, FindOne
from backtrail.puzzles.boards import BOARDS, make
from backtrail.tracing.recorder import Recorder
from backtrail.views.player.painting import styles
from backtrail.views.player.poster import draw
from sample_searches import ARGUMENTS, CLASSIC, SMALL_SUDOKU, search

ATOMS = st.none() | st.booleans() | st.integers(-2, 9) | st.text("AB.#Q(01", max_size=4)
ANYTHING = st.recursive(
    ATOMS | st.floats() | st.just(10**30),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.frozensets(ATOMS, max_size=3)
        | st.dictionaries(ATOMS | st.tuples(ATOMS, ATOMS), inner, max_size=3)
    ),
    max_leaves=12,
)
QUEENS = {"0": "1", "1": "3"}
SEATED = {"0": "B", "1": "C"}
CAT = {"0,0": "C", "0,1": "A", "0,2": "T"}
FILLED_SUDOKU = [[1, 2, 0, 4], *SMALL_SUDOKU[1:]]


def board(name):
    return make(name, ARGUMENTS[name])


def saved(recording):
    return [step.saved for step in recording.steps if step.kind == "save"]


def test_every_board_has_a_sample():
    assert set(ARGUMENTS) == set(BOARDS)


@pytest.mark.parametrize(
    ("name", "args", "count"),
    [
        ("row", ["abcd"], 24),
        ("subsets", [[1, 2, 3]], 8),
        ("odometer", [[0, 0], 3], 9),
        ("brackets", [4], 14),
        ("seats", [list("ABC"), [], {"A"}], 2),
        ("seats", ARGUMENTS["seats"], 8),
        ("lockers", ARGUMENTS["lockers"], 1),
        ("colouring", [[[1, 2], [0, 2], [0, 1]], 2], 0),
        ("colouring", [[[1, 2], [0, 2], [0, 1]], 3], 6),
        ("lock", ARGUMENTS["lock"], 2),
        ("sudoku", ["1234" + "." * 12], 288 // 24),
        ("crossword", ARGUMENTS["crossword"], 1),
        ("dominoes", [4, 4, []], 36),
        ("dominoes", [3, 3, []], 0),
        ("path", [[[1, 2], [0, 2], [0, 1]], 0], 2),
        ("tiles", [[(1, 1, 1, 1)] * 4], 24),
        ("tiles", ARGUMENTS["tiles"], 1),
        ("letters", ["A", "A", "B"], 4),
        ("letters", ["A", "B", "A"], 9),
        ("nonogram", [[[1]] * 3, [[1]] * 3], 6),
        ("nonogram", [[[1, 1], [], [3]], [[1, 1], [1], [1, 1]]], 1),
        ("queens", [6], 4),
        ("rooks", [4], 24),
        ("grid", [[[3, None], [5, None]]], 4 + 3 + 2),
    ],
)
def test_the_rules_allow_the_known_number_of_answers(name, args, count):
    assert len(set(saved(search(name, args)))) == count


@pytest.mark.parametrize(
    ("name", "value", "marks"),
    [
        ("queens", [1, 3], QUEENS),
        ("queens", (1, 3, -1, -1), QUEENS),
        ("queens", [1, 3, None, None], QUEENS),
        ("queens", deque([1, 3]), QUEENS),
        ("queens", {0: 1, 1: 3}, QUEENS),
        ("queens", "13", QUEENS),
        ("queens", [(0, 1), (1, 3)], QUEENS),
        ("queens", [[0, 1], [1, 3]], QUEENS),
        ("queens", {(0, 1), (1, 3)}, QUEENS),
        ("queens", [[0, 1, 0, 0], [0, 0, 0, 1], [0] * 4, [0] * 4], QUEENS),
        ("queens", [[False, True, False, False], [False, False, False, True]], QUEENS),
        ("queens", [".Q..", "...Q", "....", "...."], QUEENS),
        ("queens", [list("Q..Q")], {"0": "0,3"}),
        ("queens", [], {}),
        ("seats", ["B", "C"], SEATED),
        ("seats", ["B", "C", None, ""], SEATED),
        ("seats", "BC", SEATED),
        ("seats", {0: "B", 1: "C"}, SEATED),
        ("seats", {"B": 0, "C": 1, "A": -1}, SEATED),
        ("colouring", [0, -1, 2, -1, -1], {"0": "0", "2": "2"}),
        ("lockers", {1: 1}, {"1": "1"}),
        ("lock", ["1", "0"], {"0": "1", "1": "0"}),
        ("odometer", "01", {"0": "0", "1": "1"}),
        ("brackets", "((", {"0": "(", "1": "("}),
        ("subsets", [1, 3], {"0": "take", "2": "take"}),
        ("path", [0, 4], {"0": "0", "1": "4"}),
        ("sudoku", FILLED_SUDOKU, {"0,1": "2"}),
        ("sudoku", [digit for row in FILLED_SUDOKU for digit in row], {"0,1": "2"}),
        ("sudoku", "12.4.41..14.4..1", {"0,1": "2"}),
        ("sudoku", {(0, 1): {2}, (0, 2): {2, 3}}, {"0,1": "2"}),
        ("crossword", ["CAT", "#.#", "#.#"], CAT),
        ("crossword", [list("CAT"), list("#.#"), list("#.#")], CAT),
        ("crossword", ["CAT"], CAT),
        ("crossword", {0: "CAT"}, CAT),
        ("dominoes", [((0, 1), (0, 0)), [[0, 2], [1, 2]]], {"0,0": "across", "0,2": "down"}),
        ("dominoes", [[1, 1, 2], [0, -1, 2], [0, 0, 0]], {"0,0": "across", "0,2": "down"}),
        ("tiles", [[2, None], [None, 0]], {"0": "2", "3": "0"}),
        ("tiles", [(1, 4, 2, 2)], {"0": "1"}),
        ("letters", {"T": 2, "O": None}, {"T": "2"}),
        ("letters", {2: "T"}, {"T": "2"}),
        ("nonogram", [(0, 1, 0)], {"0,0": "0", "0,1": "1", "0,2": "0"}),
        ("nonogram", [[1, -1, -1], [None] * 3], {"0,0": "1"}),
        ("grid", [[4, 0], [None, None], [7, 3]], {"0,1": "0"}),
        ("variables", {"X": 2}, {"X": "2"}),
    ],
)
def test_reads_the_ways_people_hold_a_partial_answer(name, value, marks):
    assert board(name).read(value) == marks


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("queens", [True, False, False, False]),
        ("queens", {1, 3}),
        ("queens", [[1, 3, 0, 2]]),
        ("queens", [1, 4]),
        ("queens", 2),
        ("seats", {"B", "C"}),
        ("seats", [["A", "C", "B", "D"]]),
        ("sudoku", [1, 0, 0, 4]),
        ("sudoku", [SMALL_SUDOKU]),
        ("letters", [2, 1]),
        ("dominoes", [((0, 0), (2, 2))]),
        ("variables", {"X": [1, 2]}),
    ],
)
def test_does_not_read_bookkeeping_or_lists_of_results(name, value):
    assert board(name).read(value) is None


def test_reading_leaves_an_iterator_alone():
    columns = iter([1, 3])
    assert board("queens").read(columns) is None
    assert list(columns) == [1, 3]


@given(ANYTHING)
def test_whatever_is_read_lies_on_the_board(value):
    for name in BOARDS:
        drawn = board(name)
        marks = drawn.read(value) or {}
        spots = {spot["id"] for spot in drawn.scene()["spots"]} if marks else set()
        assert set(marks) <= spots
        for conflict in filter(None, (drawn.conflict(marks, spot) for spot in marks)):
            assert set(conflict.spots) <= spots


@given(ANYTHING)
def test_any_wrong_argument_gives_a_drawable_board_or_none(value):
    for name, args in ARGUMENTS.items():
        for index in range(len(args)):
            drawn = make(name, [*args[:index], value, *args[index + 1 :]])
            assert drawn is None or min(drawn.scene()["view"][2:]) > 0


@pytest.mark.parametrize(
    ("name", "args"),
    [("queens", [10**9]), ("queens", []), ("sudoku", ["123"]), ("chess", [8]), ("row", [None])],
)
def test_arguments_that_do_not_fit_give_none(name, args):
    assert make(name, args) is None


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("lockers", [[]]),
        ("colouring", [[], 1]),
        ("odometer", [0, 2]),
        ("row", [""]),
        ("lock", ["01", 0, [("", 0)]]),
        ("brackets", [""]),
        ("brackets", ["((", 6]),
        ("queens", [[]]),
        ("sudoku", [5, 0, 2, SMALL_SUDOKU]),
        ("sudoku", [CLASSIC]),
        ("grid", [[[1, None], [3, None]], 0, 1, 0]),
        ("variables", [["X", "Y"], {"X": ["Y"], "Y": ["X"]}]),
    ],
)
def test_the_edges_of_each_contract_have_a_board(name, args):
    drawn = make(name, args)
    assert drawn.scene()["label"]
    assert draw(Recorder(name, drawn).finish(), 0).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", BOARDS)
def test_a_scene_is_json_in_known_styles_and_outlives_its_arguments(name):
    args = copy.deepcopy(ARGUMENTS[name])
    drawn = make(name, args)
    for arg in args:
        if isinstance(arg, list | dict | set):
            arg.clear()
    scene = drawn.scene()
    assert scene == json.loads(json.dumps(board(name).scene()))
    assert {shape[1] for shape in scene.get("under", []) + scene.get("over", [])} <= set(styles())


def test_a_conflict_names_every_source():
    conflict = board("queens").conflict({"0": "0", "1": "2", "2": "2"}, "2")
    assert conflict.spots == ["1", "0"]
    assert conflict.reason == "the queen on row 1, column 2 attacks it along the column"


@pytest.mark.parametrize(
    ("name", "marks", "spot", "reason"),
    [
        ("seats", {"0": "A", "2": "A"}, "0", "A is already in seat 2"),
        ("lock", {"0": "1", "2": "1"}, "2", "1 is already in position 0"),
        ("tiles", {"0": "2", "3": "2"}, "0", "2 is already at the bottom right"),
        ("sudoku", {"0,1": "1"}, "0,1", "1 is already in row 0 and in column 1"),
    ],
)
def test_a_repeat_says_where_the_other_is(name, marks, spot, reason):
    assert board(name).conflict(marks, spot).reason == reason


def test_the_pieces_of_a_given_board_are_clues():
    given = [[1, 0], [0, 1]]
    assert make("queens", [given]).read(given) == {}
    assert make("queens", [given]).conflict({}, "1,1").spots == ["0,0"]
    assert make("rooks", [given]).conflict({}, "1,1") is None


def test_a_given_string_shows_its_stack():
    drawn = make("brackets", ["([])"])
    assert drawn.read(["(", "["]) == drawn.read([0, 1]) == {"stack 0": "(", "stack 1": "["}


def test_a_nonogram_row_is_rejected_as_soon_as_no_completion_matches():
    rows = ["".join(cells) for cells in product("01", repeat=5)]
    for runs in ([], [2], [1, 2], [1, 1, 1], [5]):
        matching = [row for row in rows if [len(run) for run in row.split("0") if run] == runs]
        drawn = make("nonogram", [[[1], runs], [[1]] * 5])
        for prefix in {row[:length] for row in rows for length in range(1, 6)}:
            marks = {f"1,{col}": cell for col, cell in enumerate(prefix)}
            allowed = drawn.conflict(marks, f"1,{len(prefix) - 1}") is None
            assert allowed == any(row.startswith(prefix) for row in matching)


SEARCHES = [
    task
    for name in catalog.chapter_ids()
    for task in catalog.chapter(name).tasks.values()
    if task.board and isinstance(task.contract, FindAll | FindOne)
    if task.name not in ("exact_covers", "tiling_options", "find_conflict")
]


@pytest.mark.parametrize("task", SEARCHES, ids=lambda task: task.name)
def test_no_start_of_an_answer_that_the_judge_accepts_is_a_conflict(task):
    cases = [case for case in task.visible_cases("check") if case.expected]
    marks_tried = 0
    for case in cases[:: len(cases) // 15 + 1]:
        answers = case.expected[1][:3] if isinstance(task.contract, FindAll) else [case.expected]
        drawn = make(task.board, case.args)
        for answer in answers if drawn else []:
            assert not any(task.contract.faults_of_answer(answer, case))
            marks = {}
            for spot, value in (drawn.read(answer) or {}).items():
                marks[spot] = value
                assert not any(drawn.conflict(marks, each) for each in marks)
                marks_tried += 1
    assert marks_tried
