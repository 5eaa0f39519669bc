"""A memo's joins and a search's skipped branches, from the Recorder to the player and poster."""

import pytest

from backtrail.puzzles import boards
from backtrail.tracing.narration import narrate
from backtrail.tracing.recorder import Branch, Recorder
from backtrail.tracing.recording import Recording
from backtrail.tracing.tracer import capture
from backtrail.views import player
from backtrail.views.player.poster_tree import tree_shapes
from sample_searches import first


def record(**options):
    """Node 1 is remembered, node 2 repeats it, and nodes 3 to 5 are skipped."""
    rec = Recorder("A small game", root="top", **options)
    rec.place("move", "a")
    rec.remember("same", worth=0)
    rec.undo()
    rec.place("move", "b")
    rec.recall("same")
    rec.undo()
    rec.skip([Branch("c", [Branch("d"), Branch("e")])], worth="≥7")
    return rec.finish()


GAME = record()
RECALL, SKIP = first(GAME, "recall"), first(GAME, "skip")


def test_the_recording_names_the_twin_and_counts_no_skipped_node():
    assert (GAME.steps[RECALL].node, GAME.steps[RECALL].same_as) == (2, 1)
    assert GAME.steps[SKIP].skipped == [3, 4, 5]
    assert [(node.parent, node.depth) for node in GAME.nodes[3:]] == [(0, 1), (3, 2), (3, 2)]
    assert GAME.profile == [1, 2]
    assert Recording.from_json(GAME.to_json()) == GAME


def test_no_nodes_are_added_without_a_tree_or_past_the_limit():
    assert record(tree=False).nodes == []
    assert record(limit=SKIP).nodes == GAME.nodes[:3]


def test_a_state_that_was_never_remembered_cannot_be_recalled():
    with pytest.raises(ValueError, match="no remember"):
        Recorder("Nothing").recall("same")


def test_the_poster_folds_the_repeat_and_marks_what_is_skipped():
    shapes = list(tree_shapes(GAME, GAME.steps, 276))
    written = [shape[-1] for shape in shapes if shape[0] == "text"]
    assert sorted(written) == sorted(["top", "≥7", "a", "0", "c", "d", "e"])
    assert {"join", "arrow", "unvisited", "cross"} <= {shape[1] for shape in shapes}
    earlier = list(tree_shapes(GAME, GAME.steps[:RECALL], 276))
    assert not {"join", "unvisited"} & {shape[1] for shape in earlier}


def test_the_player_folds_and_unfolds_as_it_moves(page):
    def seen(index):
        page.get_by_role("slider", name="Position").fill(str(index + 1))
        parts = ["[data-node='2']", ".bt-join[data-to='1']", ".bt-node.bt-skipped", ".bt-cut-off"]
        return [page.locator(part).count() for part in parts]

    page.set_content(player.page(GAME))
    assert seen(RECALL) == [1, 1, 0, 0]
    assert seen(SKIP) == [0, 1, 3, 1]
    assert "≥7" in page.text_content("[data-node='0']")
    assert "3 of 6 nodes" in page.text_content(".bt-forest")
    assert seen(RECALL - 1) == [1, 0, 0, 0]
    assert "≥7" not in page.text_content("[data-node='0']")
    assert page.errors == []


def with_a_missed_branch():
    def climb(path):
        for step in (1, 2)[: 2 - len(path)]:
            climb([*path, step])

    run = capture(climb, [[]])
    script = narrate(run, "climb([])", pause=run.nodes[1].events[-1].index)
    script.mark_missed(run.nodes[1], ["7", "8"])
    return script.recording, script.paused_at


def test_a_missed_branch_is_on_the_poster_and_in_no_count():
    recording, pause = with_a_missed_branch()
    assert recording.profile == [1, 2, 2] and Recording.from_json(recording.to_json()) == recording
    for upto, labels in [(pause, []), (pause + 1, ["7", "8"])]:
        shapes = tree_shapes(recording, recording.steps[:upto], 276)
        assert [shape[-1] for shape in shapes if shape[1] == "lack"] == labels


def test_the_player_draws_a_missed_branch_from_the_pause_and_says_so(page):
    recording, pause = with_a_missed_branch()
    page.set_content(player.page(recording))
    slider = page.get_by_role("slider", name="Position")
    slider.fill(str(pause))
    assert page.locator(".bt-node.bt-missed").count() == 0
    slider.fill(str(pause + 1))
    assert page.locator(".bt-node.bt-missed").count() == 2
    said = page.get_attribute(".bt-tree", "aria-label")
    assert "3 of 5 nodes" in said and "depth 2: it should have taken 7, then 8" in said
    assert "should have been taken" in page.text_content(".bt-forest .bt-legend")
    assert page.errors == []


def test_a_conflict_is_drawn_on_the_call_that_is_made_with_it(page):
    def colour(graph, k):
        colours = {}

        def go(v):
            if v == 2:
                return
            for c in range(k):
                colours[v] = c
                go(v + 1)
                del colours[v]

        go(0)

    args = [[1], [0]], 2
    recording = narrate(capture(colour, args), "colour", boards.make("colouring", args)).recording
    page.set_content(player.page(recording))
    position = page.get_by_role("slider", name="Position")
    position.fill(str(len(recording.steps)))
    crossed = page.locator("[data-node]:has(.bt-s-cross)").all()
    assert [node.get_attribute("data-node") for node in crossed] == ["2", "6"]

    returned = first(recording, "back")
    position.fill(str(returned + 1))
    assert "was" not in page.text_content(".bt-variables")
    position.fill(str(returned + 2))
    assert "was {0: 0, 1: 0}" in page.text_content(".bt-variables")
