"""What a player says and draws when it has no code to point at."""

import re

import pytest

from backtrail import trace
from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.views import player
from backtrail.views.player.host import HOST
from backtrail.views.player.poster import board_shapes

POINTS_AT_CODE = re.compile(r"The test|The loop|the loop|next turn|No variable|Your code|`")


def rooks_are_safe(board):
    seen = set()
    for row in range(len(board)):
        for col in range(len(board)):
            if not board[row][col]:
                continue
            if col in seen:
                return False
            seen.add(col)
    return True


def orderings(word):
    found = []

    def extend(prefix):
        if len(prefix) == len(word):
            found.append(prefix)
        for letter in word:
            if letter not in prefix:
                extend(prefix + letter)

    extend("")
    return found


def crashes(n):
    while n:
        n -= 1
    return 1 / n


@pytest.mark.parametrize(
    ("call", "on", "said"),
    [
        ((rooks_are_safe, [[0, 1], [0, 1]]), "rooks", "Read row 0, column 1."),
        ((rooks_are_safe, [[0, 1], [0, 1]]), "rooks", "Here rooks_are_safe returns False. Look"),
        ((orderings, "ab"), "row", "The search skips it."),
        ((crashes, 2), "", "It crashed in crashes. ZeroDivisionError"),
    ],
)
def test_no_sentence_points_at_code_that_is_not_listed(monkeypatch, call, on, said):
    def sentences():
        return " ".join(step.say for step in trace(*call, on=on).steps)

    assert POINTS_AT_CODE.search(sentences())
    monkeypatch.setattr(HOST, "public_lines", set())
    assert said in sentences() and not POINTS_AT_CODE.search(sentences())


def test_the_false_clause_alone_is_lit(page):
    rec = Recorder("SAT", make("clauses", [[[1, 2], [-1, -2], [1, -1], [-2, 3]]]))
    rec.place(1, True)
    rec.place(2, True)
    rec.say("A conflict.", "conflict", against=[1, 2])
    recording = rec.finish()
    styles = [shape[1] for shape in board_shapes(recording.scene, recording.steps[:4])]
    assert (styles.count("alarm"), styles.count("against")) == (1, 0)
    page.set_content(player.page(recording, 3))
    page.wait_for_selector(".bt-player")
    lit = page.locator(".bt-s-alarm").bounding_box()
    second_clause = page.locator(".bt-mark[data-spot='1'] text").nth(2).bounding_box()
    assert lit["y"] < second_clause["y"] < lit["y"] + lit["height"]
    assert page.locator(".bt-board .bt-s-hatch").count() == 0
    page.locator(".bt-player").press("ArrowLeft")
    assert page.locator(".bt-s-alarm").count() == 0
