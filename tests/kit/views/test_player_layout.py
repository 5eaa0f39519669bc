"""What shares a screen, what is numbered, and what turns dark, in Chromium."""

import io
import json
import linecache

import pytest
from PIL import Image

from backtrail import trace
from backtrail.tracing.recording import Recording
from backtrail.views import player
from backtrail.views.chart_picture import picture_of
from backtrail.views.charts import Chart
from sample_searches import search

CELL = """\
import math

def half(n):
    return n // 2


# The search.
def countdown(n):
    if n:
        countdown(half(n))
"""


def show(page, recording, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.set_content(player.page(recording))
    page.wait_for_selector(".bt-player")


def test_lines_are_numbered_as_in_their_cell(page, monkeypatch):
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, CELL.splitlines(True), "<cell>"))
    exec(compile(CELL, "<cell>", "exec"), cell := {"__name__": "__main__"})
    stored = json.dumps(trace(cell["countdown"], 2).to_json())
    show(page, Recording.from_json(json.loads(stored)), 1280, 800)
    listed = page.eval_on_selector_all(
        ".bt-line", "all => all.map(e => [getComputedStyle(e, '::before').content, e.textContent])"
    )
    numbers = {text: number.strip('"▸ ') for number, text in listed if text.strip()}
    lines = CELL.split("\n")
    assert numbers == {lines[number - 1]: str(number) for number in (3, 4, 8, 9, 10)}


def test_on_a_laptop_the_board_and_the_current_line_share_a_screen(page):
    recording = search("sudoku")
    recording.code = [f"line {number}" for number in range(40)]
    for index, step in enumerate(recording.steps):
        step.line = index % 40
    show(page, recording, 1280, 800)
    page.locator(".bt-player").press("PageDown")
    board, code = (page.locator(part).bounding_box() for part in (".bt-board", ".bt-code"))
    assert code["y"] + code["height"] - board["y"] < 650  # what JupyterLab's bars leave


def test_the_pause_notice_covers_nothing(page):
    show(page, search("queens"), 390, 844)
    page.get_by_label("Speed").select_option("100")
    page.get_by_role("button", name="Play").click()
    notice = page.get_by_text("Paused at the first").bounding_box()
    for part in (".bt-table", ".bt-controls", ".bt-say", ".bt-forest"):
        box = page.locator(part).bounding_box()
        assert (
            box["y"] + box["height"] <= notice["y"] or notice["y"] + notice["height"] <= box["y"]
        ), part


def test_full_screen_enlarges_the_player_and_keeps_its_keys(page):
    show(page, search("queens"), 1920, 1080)
    usual = page.locator(".bt-board").bounding_box()["height"]
    height = "document.querySelector('.bt-board').getBoundingClientRect().height"
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function(f"{height} > {1.4 * usual}")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".bt-counter") == "2 / 96"
    assert page.locator(".bt-facts").bounding_box()["y"] < 1000
    page.get_by_role("button", name="Leave full screen").click()
    page.wait_for_function(f"Math.abs({height} - {usual}) < 1")
    assert page.errors == []


@pytest.mark.parametrize(
    ("body", "system", "dark"),
    [
        ("data-theme=light", "dark", False),
        ("data-theme=auto", "light", False),
        ("data-theme=auto", "dark", True),
        ("data-jp-theme-light=false", "light", True),
    ],
)
def test_a_plot_follows_the_theme_of_its_page(page, body, system, dark):
    bundle, _ = picture_of(Chart("bars", {"a": {1: 2}}, "Title", "x", "y"))._repr_mimebundle_()
    page.emulate_media(color_scheme=system)
    page.set_content(f"<body {body}>{bundle['text/html']}")
    shot = Image.open(io.BytesIO(page.locator("img").screenshot()))
    assert (shot.convert("L").getpixel((3, 3)) < 50) == dark
