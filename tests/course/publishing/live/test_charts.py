"""Plots as the live page draws them. None of these starts Python."""

from itertools import combinations

import pytest

from backtrail.views.chart_picture import Picture
from backtrail.views.charts import Chart
from browser import accessibility_faults

PUZZLES = ["colouring", "12 queens", "SEND + MORE", "Sudoku"]
AWKWARD = [
    ("bars", {label: dict(zip(PUZZLES, [1432, 0, 2000, 7], strict=True)) for label in "abcd"}),
    ("bars", {"a": {depth: depth**2 for depth in range(52)}}),
    ("bars", {"<img src=x>": {"Supercalifragilistic" * 2: -5, "<i>a b</i>": 7.25, "c": 1e9}}),
    ("lines", {"a": {n: 9**n for n in (1, 10, 45, 51)}, "b": {1: 0, 10: float("nan"), 51: 3}}),
    ("lines", {"a": {x * 1000: 1e-7 * (x % 9) for x in range(1000)}}),
    ("lines", {"a": {f"Wednesday {n}": 110 + n for n in range(30)}}),
    ("bars", {"a": {n / 7: n for n in range(3)}}),
    ("bars", {"a": {10_000 + n: n for n in range(41)}}),
    ("lines", {"a": {3: 100}}),
    ("lines", {}),
    ("bars", {"a": {}}),
]
BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"


@pytest.fixture
def draw(page, book):
    """Put charts on a page with the book's script and styles, as the build leaves them."""

    def drawn(*charts):
        pictures = [Picture(b"", "", chart)._repr_mimebundle_()[0]["text/html"] for chart in charts]
        page.set_content(f"<body style='font-family:sans-serif'><article>{''.join(pictures)}")
        page.add_style_tag(path=book.folder / "_static/live.css")
        page.add_script_tag(path=book.folder / "_static/live.js")
        settle(page)
        return page.locator(".live-chart").all()

    yield drawn
    assert page.errors == []


def settle(page):
    page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")


def boxes(figure, selector):
    return figure.locator(f".live-chart-area {selector}").evaluate_all(BOXES)


def overlap(one, other):
    sides = [("left", "right"), ("top", "bottom")]
    return all(min(one[to], other[to]) - max(one[at], other[at]) > 2 for at, to in sides)


@pytest.mark.parametrize(
    ("kind", "mark"), [("bars", ".live-column"), ("lines", ".live-marker")], ids=["bars", "lines"]
)
def test_a_value_stands_level_with_the_tick_that_names_it(draw, kind, mark):
    cases = [([20, 40, 100], False), ([1, 100, 10_000], True), ([2, 5, 10], True)]
    charts = [
        Chart(kind, {"a": dict(zip("pqr", ys, strict=True))}, "T", "x", "y", log)
        for ys, log in cases
    ]
    for figure, (ys, _) in zip(draw(*charts), cases, strict=True):
        ticks = "text:not(.live-figure)"
        names = figure.locator(f".live-chart-area {ticks}").all_text_contents()
        for y, box in zip(ys, boxes(figure, mark), strict=True):
            tick = boxes(figure, ticks)[names.index(f"{y:,}")]
            level = box["top"] + (box["height"] / 2 if kind == "lines" else 0)
            assert level == pytest.approx(tick["top"] + tick["height"] / 2, abs=2)


def test_on_a_phone_no_text_is_cut_or_covered_whatever_the_data(page, draw):
    page.set_viewport_size({"width": 344, "height": 800})
    charts = [Chart(*each, "<b>T</b>", "x", "y", log) for each in AWKWARD for log in (False, True)]
    for figure, chart in zip(draw(*charts), charts, strict=True):
        [frame] = boxes(figure, "svg")
        assert "NaN" not in figure.inner_html(), chart
        for box in boxes(figure, "text"):
            assert frame["left"] - 1 <= box["left"] <= box["right"] <= frame["right"] + 1, chart
            assert frame["top"] - 1 <= box["top"] <= box["bottom"] <= frame["bottom"] + 1, chart
        level = boxes(figure, "text:not([transform*='rotate(-40)'])")
        assert not any(overlap(*pair) for pair in combinations(level, 2)), chart
    assert page.locator("img, b, i").count() == 0


def test_a_chart_grows_with_its_type(page, draw):
    [figure] = draw(Chart("bars", {"a": {1: 5}}, "T", "x", "y"))
    [small] = boxes(figure, ".live-figure")
    page.add_style_tag(content=".live-chart{font-size:26px!important;--chart-height:600px}")
    settle(page)
    assert boxes(figure, ".live-figure")[0]["height"] == pytest.approx(2 * small["height"], abs=2)
    assert boxes(figure, ".live-column")[0]["height"] > 450


def test_a_built_plot_is_a_chart_that_suits_the_theme_paper_and_a_screen_reader(page, book):
    page.goto(f"{book.address}week.html")
    assert page.locator(".bt-plot").count() == 0
    chart = page.get_by_role("img", name="Bar chart: Squares. It shows area by n. square: 9 at 3.")
    page.get_by_text("The numbers").click()
    assert page.get_by_role("table", name="Squares").get_by_role("cell").inner_text() == "9"
    inks = """(area) => [["text", "fill"], [".live-column", "stroke"]].map(
      ([part, ink]) => getComputedStyle(area.querySelector(part))[ink])"""
    light = chart.evaluate(inks)
    page.evaluate("document.body.dataset.theme = 'dark'")
    assert set(light).isdisjoint(chart.evaluate(inks))
    assert accessibility_faults(page) == []
    page.emulate_media(media="print")
    assert chart.evaluate(inks) == ["rgb(0, 0, 0)", light[1]]


def test_a_reader_with_no_scripts_keeps_the_picture(book):
    assert 'class="bt-plot"' in (book.folder / "week.html").read_text("utf-8")


def test_the_book_carries_its_libraries_licences(book):
    notices = (book.folder / "_static/licences.txt").read_text("utf-8")
    assert "Permission is hereby granted" in notices.split("==== chartist")[1].split("====")[0]
