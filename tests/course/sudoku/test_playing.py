from random import Random

from backtrail_course.sudoku.generator import generate
from backtrail_course.sudoku.playing import record
from backtrail_course.sudoku.running import Options, run
from backtrail_course.sudoku.verdicts import decide

HARD = generate(Random(4), "hard")
SPOTS = [f"{row},{column}" for row in range(9) for column in range(9)]


def recorded(puzzle):
    events = []
    verdict = decide(puzzle, listen=events.append)
    return record(puzzle, events, verdict), verdict


def test_every_step_has_true_pencil_marks_and_the_last_shows_the_answer():
    recording, verdict = recorded(HARD)
    marks, notes = dict(zip(SPOTS, HARD, strict=True)), {}
    for step in recording.steps:
        if step.kind in ("deduce", "place"):
            [spot] = step.at
            assert step.marks[spot] in notes[spot]
            assert (notes[spot] == [step.marks[spot]]) or "only candidate" not in step.say
        marks |= {spot: mark or "." for spot, mark in step.marks.items()}
        notes |= step.notes
        assert all((marks[spot] == ".") == (notes.get(spot) is not None) for spot in SPOTS)
    assert "".join(marks.values()) == verdict.solutions[0]
    assert len(recording.nodes) == 1 + verdict.stats.branches


def test_clashing_clues_are_pointed_at():
    [step] = recorded("11" + "." * 79)[0].steps
    assert (step.kind, step.at, step.against) == ("conflict", ["0,1"], ["0,0"])


def test_the_board_counts_from_one_like_the_log():
    scene = recorded(HARD)[0].scene
    assert {shape[-1] for shape in scene["under"] if shape[0] == "text"} == set("123456789")
    assert scene["spots"][0]["name"] == "r1c1"


def test_the_page_plays_with_no_network(tmp_path, page):
    path = tmp_path / "steps.html"
    assert run(HARD, Options(explain=False, take_any=False, json=False, html=path)) == 0
    page.goto(path.as_uri())
    slider = page.locator("input[type=range]").first
    slider.press("ArrowRight")
    page.get_by_text(recorded(HARD)[0].steps[1].say).first.wait_for(timeout=15_000)
    assert not page.errors
    assert not [url for url in page.requested if url.startswith("http")]
