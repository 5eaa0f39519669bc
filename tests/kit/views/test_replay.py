import pytest

from backtrail.views.replay import MOST_STEPS, recording_of
from backtrail_course.chapters.ch07_propagation import positions, searches

PUZZLE = positions.STUCK[0]
LOG = searches.log_of(PUZZLE, searches.fewest_candidates, searches.SINGLES, most=99)


def start(text=PUZZLE):
    return positions.state(positions.grid_of(text))


def test_the_pencil_marks_are_right_at_every_step_and_the_inputs_stay():
    grid, marks = start()
    recording = recording_of(grid, marks, LOG)
    assert (grid, marks) == start()
    written, notes = {}, {}
    for step in recording.steps:
        written |= step.marks
        notes |= step.notes
        shown = [[int(written.get(f"{r},{c}") or grid[r][c]) for c in range(9)] for r in range(9)]
        expected = positions.state(shown)[1]
        assert {spot: digits for spot, digits in notes.items() if digits is not None} == {
            f"{r},{c}": sorted(map(str, digits)) for (r, c), digits in expected.items()
        }
    kinds = [step.kind for step in recording.steps if step.kind != "deduce"]
    assert kinds == ["start", "place", "conflict", "undo", "place", "save", "end"]
    assert recording.profile == [1, 2]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (((3, 0), 4, "only candidate"), "has the candidates {4, 9}"),
        (((3, 0), 4, "only place in row 3"), "4 can also go in (3, 7)"),
        (((3, 0), 4, "only place in row 4"), "is not in row 4"),
        (((0, 0), 5, "guess"), "not an empty cell"),
        (((3, 0), 4, "undo"), "no guess to take back"),
        (((3, 0), 4, "row 3"), "a reason is spelt like"),
        ("(3, 0) = 4", "a step looks like"),
        (None, "a step looks like"),
    ],
)
def test_it_stops_at_a_step_that_does_not_hold(entry, words):
    _, objection, end = recording_of(*start(), [entry, *LOG]).steps
    assert words in objection.say
    assert "stops at step 1" in end.say


def test_a_long_log_is_cut_with_a_note_whatever_its_end_holds():
    log = [((3, 0), 4, "guess"), ((3, 0), 4, "undo")] * MOST_STEPS + [None]
    recording = recording_of(*start(), log)
    assert len(recording.steps) == MOST_STEPS
    assert "Only the first" in recording.note


def test_arguments_in_the_wrong_order_are_named():
    grid, marks = start()
    with pytest.raises(ValueError, match="its pencil marks, and then the log"):
        recording_of(grid, LOG, marks)
