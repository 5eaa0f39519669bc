import functools
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import other_searches as other
import pytest
import queens_styles as queens

import backtrail
from backtrail import trace, watch
from backtrail.tracing.narration import narrate
from backtrail.tracing.recording import Recording
from backtrail.tracing.tracer import capture
from backtrail.views.cell_output import collected

TRIANGLE = [[1, 2], [0, 2], [0, 1]]
ON_A_BOARD = [style for style in queens.STYLES if style is not queens.bit_masks]


def replay(recording):
    """Each step, with the marks on the board after it."""
    marks = {}
    for step in recording.steps:
        marks = {spot: text for spot, text in (marks | step.marks).items() if text is not None}
        yield step, marks


def saved(recording):
    return [step.saved for step in recording.steps if step.kind == "save"]


def line(recording, step):
    return recording.code[step.line].strip()


@pytest.mark.parametrize("style", ON_A_BOARD)
def test_every_style_plays_on_the_board(style):
    recording = trace(style, 4, on="queens")
    assert recording.profile == [1, 4, 6, 4, 2]
    assert "".join(node.label for node in recording.nodes).startswith("0231130220313")
    boards = [marks for step, marks in replay(recording) if step.kind == "save"]
    assert ["".join(marks[row] for row in "0123") for marks in boards] == ["1302", "2031"]
    assert Counter(step.kind for step in recording.steps)["place"] == 16


@pytest.mark.parametrize("style", ON_A_BOARD)
def test_every_conflict_shown_is_a_real_attack(style):
    for step, marks in replay(trace(style, 5, on="queens")):
        if step.kind == "conflict":
            [(row, col)] = [(int(r), int(c)) for r, c in step.trying.items()]
            assert row == len(marks) and step.against
            for r in step.against:
                assert abs(int(marks[r]) - col) in (0, row - int(r))


@pytest.mark.parametrize("style", [queens.closure, queens.method, queens.matrix_and_sets])
def test_every_rejected_candidate_is_shown_at_the_line_that_rejects_it(style):
    recording = trace(style, 4, on="queens")
    conflicts = [step for step in recording.steps if step.kind == "conflict"]
    assert len(conflicts) == 15 * 4 - 16
    assert all(line(recording, step).startswith("if ") for step in conflicts)


def test_choosing_and_undoing_point_to_their_lines():
    recording = trace(queens.closure, 4, on="queens")
    lines = {(step.kind, line(recording, step)) for step in recording.steps}
    assert {text for kind, text in lines if kind == "place"} == {"cols.append(col)"}
    assert {text for kind, text in lines if kind == "undo"} == {"cols.pop()"}
    assert {text for kind, text in lines if kind == "save"} == {"solutions.append(cols[:])"}


def test_the_whole_of_eight_queens_fits():
    recording = trace(queens.closure, 8, on="queens")
    assert (len(recording.nodes), len(saved(recording)), recording.note) == (2057, 92, "")
    assert len(json.dumps(recording.to_json())) < 1_100_000
    assert "2,057 nodes" in repr(recording) and len(repr(recording)) < 200


def test_a_longer_run_is_cut_with_a_note_and_keeps_its_profile():
    recording = Recording.from_json(trace(queens.bit_masks, 9).to_json())
    assert sum(recording.profile) == 8394 > len(recording.nodes)
    assert "of 8,394 nodes" in recording.note
    assert max(step.node for step in recording.steps) < len(recording.nodes)


def test_with_no_variable_that_fits_the_board_the_variables_are_shown():
    recording = trace(queens.bit_masks, 4, on="queens")
    assert recording.scene is None
    assert "Now free is 15." in [step.say for step in recording.steps]


@pytest.mark.parametrize("solver", [other.sudoku_in_place, other.sudoku_on_a_copy])
def test_finding_one_answer_saves_one(solver):
    recording = trace(solver, other.SMALL_SUDOKU, on="sudoku")
    assert saved(recording) == ["[[1, 2, 3, 4], [3, 4, 1, 2], [2, 3, 4, 1], [4, 1, 2, 3]]"]
    assert next(step.trying for step in recording.steps if step.trying) == {"0,1": "1"}
    assert len(list(replay(recording))[-1][1]) == 12


@pytest.mark.parametrize(
    ("fn", "args", "board"),
    [
        (other.seats, ["ABC", [], {"A"}], "seats"),
        (other.seats_from_the_rest, ["ABC", [], set()], "seats"),
        (other.colourings, [TRIANGLE, 3], "colouring"),
        (other.colourings_checked_late, [TRIANGLE, 3], "colouring"),
        (other.letter_sums, ["A", "A", "B"], "letters"),
        (other.perms, ["ABC"], "row"),
        (other.subsets, [["A", "B"]], "subsets"),
        (other.digit_strings, [2, 2], "odometer"),
        (other.generate, [2, 2], "odometer"),
        (other.queens_on_a_stack, [4], "queens"),
    ],
)
def test_each_answer_is_saved_once_with_or_without_a_board(fn, args, board):
    for on in (board, ""):
        assert saved(trace(fn, *args, on=on)) == [repr(answer) for answer in fn(*args)]


def test_a_loop_has_steps_and_no_tree():
    recording = trace(other.are_valid, "([])", on="brackets")
    assert recording.nodes == recording.profile == []
    stacks = ["".join(marks.values()) for step, marks in replay(recording) if step.marks]
    assert stacks == ["(", "([", "(", ""]


def test_a_checker_shows_the_board_it_was_given_and_no_pieces_of_its_own():
    def rooks_apart(board):
        for row in board:
            if sum(row) > 1:
                return False
        for c in range(len(board)):
            column = [row[c] for row in board]
            if sum(column) > 1:
                return False
        return True

    recording = trace(rooks_apart, [[0, 1], [1, 0]], on="rooks")
    assert recording.scene and not any(step.marks for step in recording.steps)


def test_with_no_board_and_no_loop_nodes_are_labelled_by_their_arguments():
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    assert [node.label for node in trace(fib, 3).nodes] == ["", "2", "1", "0", "1"]


def test_a_missing_undo_is_visible():
    recording = trace(functools.partial(other.colourings, undo=False), TRIANGLE, 3, on="colouring")
    says = [step.say for step in recording.steps]
    assert "Now colours is [0, 1, 2, 2]. That does not fit on the board." in says
    assert "undo" not in {step.kind for step in recording.steps}


def test_an_answer_saved_without_a_copy_is_shown_as_it_was_then():
    recording = trace(functools.partial(other.colourings, copy=False), TRIANGLE, 3)
    assert saved(recording)[:2] == ["[0, 1, 2]", "[0, 2, 1]"]


def test_a_crash_ends_at_its_line_with_the_board_as_it_stood():
    recording = trace(queens.crashes, 4, on="queens")
    step, marks = list(replay(recording))[-1]
    assert "ZeroDivisionError" in step.say and step.say == recording.note
    assert "1 / " in line(recording, step)
    assert marks == {"0": "0", "1": "2"}


def test_a_pause_at_an_event_falls_on_its_step():
    run = capture(other.colourings, [TRIANGLE, 3])
    event = next(e for e in run.events if e.kind == "line" and e.changes.get("found"))
    script = narrate(run, "colourings", pause=event.index)
    assert script.recording.steps[script.paused_at].saved == "[0, 1, 2]"


def test_a_function_with_no_source_is_still_traced():
    namespace = {}
    exec("def down(n):\n    return n and down(n - 1)", namespace)
    recording = trace(namespace["down"], 2)
    assert (recording.profile, recording.code) == ([1, 1, 1], [])


def test_watch_shows_one_line_for_a_starter_or_a_call_that_cannot_begin():
    def n_queens(n):
        raise NotImplementedError

    with collected() as shown:
        watch(n_queens, 4)
        watch(queens.closure)
    assert shown[0].startswith("n_queens is not written yet.")
    assert "missing 1 required positional argument" in shown[1]


def test_mistaken_calls_of_watch_say_what_to_type():
    with pytest.raises(TypeError, match=r"watch\(f, 4\)"):
        watch(queens.closure(4))
    with pytest.raises(ValueError, match="queens"):
        watch(queens.closure, 4, on="chess")


@functools.cache
def recordings_from(python, version, hash_seed):
    """The recordings made by a bare Python, with no installed package to lean on."""
    library = str(Path(backtrail.__file__).parents[1])
    settings = {"PYTHONPATH": library, "PYTHONHASHSEED": hash_seed, "PYENV_VERSION": version}
    done = subprocess.run(
        [python, "-S", "-W", "error", queens.__file__],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=120,
    )
    if done.returncode and "pyenv" in done.stderr.partition(":")[0]:
        pytest.skip(f"pyenv has no Python {version}")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_every_python_makes_the_same_recordings(version):
    running = "{}.{}".format(*sys.version_info)
    python = sys.executable if version == running else shutil.which(f"python{version}")
    if not python:
        pytest.skip(f"python{version} is not on PATH")
    theirs = recordings_from(python, version, "1")
    for mine, other_one in zip(recordings_from(sys.executable, running, "2"), theirs, strict=True):
        assert mine == other_one, mine["title"]


def test_the_unwritten_function_is_named_even_when_it_is_a_helper():
    def helper():
        raise NotImplementedError

    def finished():
        return helper()

    assert trace(finished).note.startswith("helper is not written yet")
