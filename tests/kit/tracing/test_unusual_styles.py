"""The board shows the student's search, however the search keeps its state."""

import ast
import linecache
import re
from pathlib import Path

import pytest

from backtrail import trace
from backtrail.puzzles import boards

TEXT = Path(__file__).with_name("unusual.txt").read_text(encoding="utf-8")
BLOCKS = {block.split()[0]: block for block in re.split("^=== ", TEXT, flags=re.M)[1:]}


def answer(label):
    heading, _, source = BLOCKS[label].partition("\n")
    _, name, board, args = heading.split(" ", 3)
    file, namespace = f"{label}.py", {}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), namespace)
    return namespace[name], ast.literal_eval(args), board


def traced(label):
    fn, args, board = answer(label)
    return trace(fn, *args, on=board)


def boards_at(recording, *kinds):
    marks = {}
    for step in recording.steps:
        marks = {spot: text for spot, text in (marks | step.marks).items() if text is not None}
        if step.kind in kinds:
            yield marks


def says(recording, *kinds):
    return [step.say for step in recording.steps if step.kind in kinds]


@pytest.mark.parametrize(
    "label",
    "nested-loops locker-to-person state-in-a-dict free-cells digits-in-order flat-prefix".split(),
)
def test_each_answer_is_on_the_board_when_it_is_saved(label):
    fn, args, name = answer(label)
    board = boards.make(name, args)
    assert list(boards_at(traced(label), "save")) == [board.read(each) for each in fn(*args)]


def test_answers_built_on_the_way_up_show_their_choices_on_the_way_down():
    placed = boards_at(traced("built-on-the-way-up"), "place")
    assert " ".join("".join(marks.values()) for marks in placed) == "a ab ac b ba bc c ca cb"


def test_a_row_filled_from_the_right_and_a_grid_filled_from_a_flat_list():
    assert list(boards_at(traced("from-the-right"), "place"))[1] == {"2": "a", "1": "b"}
    [grid] = boards_at(traced("cell-by-cell"), "save")
    assert grid == {"0,0": "1", "0,1": "0", "1,0": "1", "1,1": "1"}


def test_a_recursion_that_works_in_place_shows_its_input():
    assert list(boards_at(traced("recursive-odometer"), "end")) == [{"0": "2", "1": "0", "2": "0"}]


def test_a_recursive_helper_is_not_the_search():
    recording = traced("recursive-helper")
    assert recording.profile == [1, 1, 1, 1]
    assert says(recording, "place")[:2] == ["Place 0 1 0 in row 0.", "Place 1 1 1 in row 1."]
    recording = traced("only-the-helper-recurses")
    assert recording.profile == []
    assert "".join(next(boards_at(recording, "end")).values()) == "010111010"


def test_a_word_is_one_step():
    assert says(traced("letter-by-letter"), "place", "undo") == [
        "Place DOG across from row 0, column 0.",
        "Take back DOG across from row 0, column 0.",
        "Place CAT across from row 0, column 0.",
        "Place APE down from row 0, column 1.",
    ]


def test_a_skipped_candidate_is_found_from_a_flat_index():
    assert says(traced("flat-tuple"), "conflict")[0].startswith("Try 1 in row 0, column 1:")


def test_a_helpers_closure_stays_out_of_the_searchs_variables():
    def count_down(n):
        def is_small(k):
            limit = 2

            def below(x):
                return x < limit

            return below(k)

        return 0 if is_small(n) else count_down(n - 1)

    fn, _, _ = answer("helper-from-a-factory")
    for recording, names in [(trace(fn, 4), {"n", "qs", "r"}), (trace(count_down, 4), {"n"})]:
        assert {name for step in recording.steps for name in step.variables} == names


@pytest.mark.parametrize(
    ("label", "spots"),
    [
        ("stack-of-closers", list("012345")),
        ("only-counts", list("012")),
        ("scans-the-board", ["0,1", "1,3", "2,2"]),
        ("indexes-the-board", ["0,0", "0,2", "0,1", "1,2"]),
    ],
)
def test_a_checker_points_to_what_it_is_reading(label, spots):
    steps = [step for step in traced(label).steps if step.kind == "step" and not step.marks]
    read = [spot for step in steps for spot in step.at]
    assert list(dict.fromkeys(read))[: len(spots)] == spots
