"""What shares a screen, what is numbered, and what turns dark, in Chromium."""

import io
import json
import linecache

import pytest
from PIL import Image

from backtrail import trace
from backtrail.tracing.recording import Recording
from backtrail.tracing.sentences import call_text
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
    page.locator(".bt-player").press("Shift+PageDown")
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


def with_everything(name):
    recording = search(name)
    recording.code, recording.note = [f"line {number}" for number in range(40)], "A note."
    for index, step in enumerate(recording.steps):
        step.line, step.variables = index % 40, {f"name{index % 9}": str(index) * 30}
    return recording


SMALLEST_TYPE = """player => Math.min(...[...player.querySelectorAll("*")]
    .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
    .map(e => [parseFloat(getComputedStyle(e).fontSize), e.getScreenCTM?.().a ?? e.currentCSSZoom])
    .map(([size, scale]) => size * scale))
"""


@pytest.mark.parametrize(
    ("name", "width", "height"), [("queens", 1280, 720), ("sudoku", 1024, 768)]
)
def test_full_screen_is_large_and_needs_no_scrolling(page, name, width, height):
    show(page, with_everything(name), width, height)
    scale = "document.querySelector('.bt-board').getScreenCTM().a"
    usual = page.evaluate(scale)
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function(f"{scale} > {1.3 * usual}")
    page.keyboard.press("End")
    page.wait_for_function(f"({SMALLEST_TYPE})(document.fullscreenElement) >= 16")
    for part in (".bt-board", ".bt-tree", ".bt-line[aria-current]", ".bt-say", ".bt-controls"):
        box = page.locator(part).bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= height, part
        assert 0 < box["x"] < box["x"] + box["width"] <= width, part
    page.get_by_role("button", name="Leave full screen").click()
    page.wait_for_function(f"Math.abs({scale} - {usual}) < 0.01")
    assert page.errors == []


def test_in_full_screen_a_clicker_takes_one_step_wherever_the_focus_is(page):
    show(page, {"first": search("queens"), "second": search("sudoku")}, 1280, 720)
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_selector(".bt-large")
    moves = [
        "activeElement.blur()",
        *(f"querySelector('{e}').focus()" for e in ("select", "input")),
    ]
    for step, move in enumerate(moves, start=2):
        page.evaluate(f"document.{move}")
        page.keyboard.press("PageDown")
        assert page.inner_text(".bt-counter") == f"{step} / 96"
    page.evaluate("self.heard = []; document.onkeydown = ({ key }) => { heard.push(key) }; 0")
    for move in moves:
        page.evaluate(f"document.{move}")
        page.keyboard.press("x")  # with which a notebook would cut the cell
    assert page.evaluate("heard") == []
    page.keyboard.press("End")
    page.keyboard.press("PageDown")
    page.get_by_text(search("sudoku").title, exact=True).wait_for()
    page.keyboard.press(".")
    assert Image.open(io.BytesIO(page.screenshot())).convert("L").getextrema() == (0, 0)
    page.keyboard.press("PageDown")  # which only ends the blank
    page.keyboard.press("PageDown")
    assert page.inner_text(".bt-counter").startswith("2 /")
    for _ in range(5):  # held down
        page.keyboard.down("PageUp")
    page.get_by_text(search("queens").title, exact=True).wait_for()
    assert page.inner_text(".bt-counter") == "1 / 96"


def test_a_title_names_functions_and_cuts_no_value_in_half():
    tree = [[[4, 6], [7, 9]], [[1, 3], [8, 2]]]
    assert call_text(map, [tree, max, lambda: 0]) == f"map({tree}, max, …)"
    assert call_text(map, [tree * 3, 7]) == "map(…, 7)"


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
