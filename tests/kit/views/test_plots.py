import io
import json
import subprocess
import sys

import pytest
from PIL import Image

from backtrail import catalog, explore, plot_bars, plot_growth, plot_lines, plot_profile, trace
from backtrail.views import choices, plots
from backtrail.views.cell_output import collected
from backtrail.views.chart_picture import Picture
from backtrail.views.player.host import HOST

WORDS = {"title": "Work <done>", "x": "n", "y": "calls"}
GROWTH = {
    "title": "Binary strings",
    "x": "n",
    "sizes": [1, 2, 3],
    "inputs": [(1,), (2,), (3,)],
    "series": {"reference": [3, 7, 14]},
}


def doubling(n):
    return n and doubling(n - 1) + doubling(n - 1)


def starter(n):
    raise NotImplementedError


def fails_at_three(n):
    return doubling(n) // (n - 3)


def shown_by(plot, *args, **options):
    with collected() as items:
        plot(*args, **options)
    return [getattr(item, "drawn", item) for item in items]


def test_importing_the_kit_loads_neither_matplotlib_nor_widgets():
    code = (
        "import backtrail, sys; print({'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("plot", [plot_lines, plot_bars])
def test_a_plot_is_one_small_repeatable_picture_with_its_figures_in_words(plot):
    import matplotlib

    series = {"plain $x$": {1: 5, 2: 12_000}, "pruned": {1: 0, 2: 30}}
    [picture] = shown_by(plot, series, **WORDS, log=True)
    with matplotlib.rc_context({"font.size": 30}):
        assert shown_by(plot, series, **WORDS, log=True) == [picture]
        assert matplotlib.rcParams["font.size"] == 30
    assert Image.open(io.BytesIO(picture.png)).format == "PNG" and len(picture.png) < 30_000
    assert "plain $x$: 5 at 1; 12,000 at 2." in picture.alt
    tag = picture._repr_mimebundle_()[0]["text/html"]
    assert 'alt="' in tag and "Work &lt;done&gt;" in tag


@pytest.mark.parametrize("series", [{}, {"zero": {"a b": 0}}, {"huge": {1: 1, 2: 9**51}}])
def test_awkward_data_draws_without_a_warning(series, recwarn):
    for plot in (plot_lines, plot_bars):
        assert shown_by(plot, series, log=True, **WORDS)[0].png
    assert not recwarn.list


def test_profiles_stand_side_by_side():
    [picture] = shown_by(plot_profile, doubling, 2, beside={"a": [1, 3], "b": trace(doubling, 1)})
    assert "doubling(2): 7 in all: 1 at 0; 2 at 1; 4 at 2." in picture.alt
    assert list(picture.chart.series)[:2] == ["a: 4 in all", "b: 3 in all"]


@pytest.mark.parametrize(("fn", "words"), [(starter, "not written yet"), (abs, "no recursive")])
def test_with_no_tree_there_is_a_remark_and_no_profile(fn, words):
    [remark] = shown_by(plot_profile, fn, 2)
    assert words in remark


@pytest.mark.parametrize(
    ("fn", "own_line", "remark"),
    [
        (doubling, "your doubling: 3 at 1; 7 at 2; 15 at 3.", None),
        (fails_at_three, "your fails_at_three: 3 at 1; 7 at 2.", "from n = 3 on. It crashed"),
        (starter, "", "not written yet"),
        (lambda n: n, "", "no recursive call"),
    ],
)
def test_growth_goes_as_far_as_the_students_function_does(monkeypatch, fn, own_line, remark):
    monkeypatch.setattr(catalog, "frozen", {"strings": GROWTH}.get)
    picture, *remarks = shown_by(plot_growth, fn, "strings")
    assert picture.alt.endswith(f"reference: 3 at 1; 7 at 2; 14 at 3. {own_line}".strip())
    assert [remark in text for text in remarks] == ([True] if remark else [])


def test_a_profile_of_a_long_call_is_labelled_by_the_functions_name():
    def halves(items):
        return len(items) > 1 and [halves(items[::2]), halves(items[1::2])]

    [picture] = shown_by(plot_profile, halves, list(range(32)))
    assert "halves(…): 63 in all" in picture.alt


def test_explore_redraws_and_keeps_a_picture_for_pages_with_no_kernel():
    [explorer] = shown_by(explore, lambda n=2: plot_profile(doubling, n), n=range(1, 5))
    assert set(explorer.picture) == {"text/html", "image/png", "text/plain"}
    assert "doubling(2): 7 in all" in explorer.picture["text/html"]
    explorer.controls.picked = [2]
    assert "15 in all" in explorer.picture["text/html"]


def test_explore_passes_labelled_values_and_reports_a_choice_that_fails():
    def draw(sizes):
        print("<b>", 6 // sizes[0])
        return Picture(b"", "a picture")

    [explorer] = shown_by(explore, draw, sizes={"small": [2], "none": [0]})
    assert repr(explorer) == "a picture\n<b> 3"
    assert "&lt;b&gt; 3" in explorer.picture["text/html"]
    explorer.controls.picked = [1]
    assert "ZeroDivisionError" in repr(explorer)


def test_explore_survives_a_starter():
    [explorer] = shown_by(explore, starter, n=[1, 2])
    assert repr(explorer) == "starter is not written yet. Write it, then run this cell again."


def test_an_endless_choice_is_stopped_and_every_picture_names_its_own_choice(monkeypatch):
    def draw(puzzle):
        while puzzle == "hard":
            pass
        print("solved", puzzle)

    [explorer] = shown_by(explore, draw, puzzle=["easy", "hard"])
    assert explorer.picture["text/plain"] == "Shown for puzzle = easy.\nsolved easy"
    updates = []
    monkeypatch.setattr(explorer, "_show", lambda picture: updates.append(picture["text/plain"]))
    monkeypatch.setattr(choices, "SECONDS", 0.2)
    explorer.controls.picked = [1]
    waiting, stopped = updates
    assert waiting == "Shown for puzzle = hard.\nWorking…"
    assert stopped.startswith("Shown for puzzle = hard.\nThis choice was stopped")


def test_explore_needs_neither_jupyter_nor_a_library_for_pictures():
    program = """
import sys
sys.modules.update(dict.fromkeys("anywidget ipywidgets traitlets matplotlib PIL".split()))
from backtrail import explore
choices = explore(lambda n=2: print(n * n), n=range(1, 4)).item.choices
print(choices.controls, choices.start, choices.redraw([2]))
assert "IPython" not in sys.modules
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).splitlines() == [
        "4",
        "[{'name': 'n', 'labels': ['1', '2', '3'], 'slides': True}] [1] [9]",
    ]


def test_a_page_is_given_the_plot_as_it_was_called_and_in_jsons_types():
    series = {"a": {2: 12_000, 1: 0.5}, 7: {2: float("inf")}}
    view = plot_lines(series, **WORDS, log=True).item
    series["a"][1] = 99
    data = json.loads(json.dumps(view.data, allow_nan=False))
    assert (data["names"], data["places"], data["y"]) == (["1", "2"], [1, 2], "calls (log scale)")
    assert data["series"] == [
        {"label": "a", "ys": [0.5, 12_000], "figures": ["0.5", "12,000"]},
        {"label": "7", "ys": [None, None], "figures": ["", "inf"]},
    ]
    assert view.chart.data == data


def test_a_book_does_not_call_its_own_solver_the_readers(monkeypatch):
    monkeypatch.setattr(catalog, "frozen", {"strings": GROWTH}.get)
    monkeypatch.setattr(HOST, "whose", "our")
    [picture] = shown_by(plot_growth, doubling, "strings")
    assert list(picture.chart.series) == ["reference", "our doubling"]


def test_a_function_that_matches_a_series_shares_its_line(monkeypatch):
    series = {"reference": [3, 7, 15], "plain": [4, 16, 64]}
    monkeypatch.setattr(catalog, "frozen", lambda _: {**GROWTH, "series": series})
    [picture] = shown_by(plot_growth, doubling, "strings")
    assert list(picture.chart.series) == ["reference = your doubling", "plain"]


def test_without_matplotlib_a_plot_is_a_table(monkeypatch):
    monkeypatch.setattr(plots, "find_spec", lambda name: None)
    [table] = shown_by(plot_bars, {"a": {1: 5}, "b": {2: 1200}}, **WORDS)
    assert repr(table) == "Work <done> (calls)\nn\ta\tb\n1\t5\t\n2\t\t1,200"
    assert "Work &lt;done&gt;" in table._repr_mimebundle_()["text/html"]
