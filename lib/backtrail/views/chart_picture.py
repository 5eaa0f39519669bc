"""A chart as matplotlib draws it, in the house style."""

import base64
import html
import io
import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from backtrail.views.charts import Chart, are_numbers, number

WIDTH, HEIGHT, DPI = 6.8, 3.8, 160
SHOWN_WIDTH = 680  # pixels on the page; the picture has more, for dense screens
MAX_TICKS = 16
INK, FAINT, PAPER = "#1f2430", "#d9dce3", "#fcfcfa"
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]
DASHES = ["-", "--", ":", "-."]
HATCHES = ["", "////", "....", "xxxx", "\\\\\\\\", "----"]
STYLE: dict[str, Any] = {
    # The picture brings its own paper, so it can be read where a dark page drops ON_DARK_PAGES.
    **dict.fromkeys(["figure.facecolor", "axes.facecolor"], PAPER),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.titlelocation": "left",
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.09,
    "figure.constrained_layout.w_pad": 0.12,
    "grid.color": FAINT,
    "hatch.color": PAPER,
    "legend.fontsize": 9.5,
    "text.parse_math": False,  # a $ in a label is a dollar sign
}

# Swaps light for dark and keeps each hue. The pages are those that player.css names.
_DARKEN = ".bt-plot{filter:invert(.91) hue-rotate(180deg)}"
ON_DARK_PAGES = (
    "<style>:is([data-theme=dark],[data-jp-theme-light=false],.vscode-dark,[theme=dark]) "
    f"{_DARKEN}@media (prefers-color-scheme:dark){{[data-theme=auto] {_DARKEN}}}</style>"
)


@dataclass(frozen=True)
class Picture:
    """A finished plot, and the words for a reader who cannot see it."""

    png: bytes = field(repr=False)
    alt: str
    chart: Chart | None = None

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        data = base64.b64encode(self.png).decode("ascii")
        # The live book draws the chart anew from this.
        redrawn = f' data-chart="{html.escape(json.dumps(self.chart.data))}"' if self.chart else ""
        # JupyterLab gives a bare image/png no alt text, so the HTML comes first.
        tag = (
            f'<img alt="{html.escape(self.alt)}" class="bt-plot" width="{SHOWN_WIDTH}" '
            f'style="max-width:100%;height:auto" src="data:image/png;base64,{data}"{redrawn}>'
        )
        bundle = {"text/html": tag + ON_DARK_PAGES, "image/png": data, "text/plain": self.alt}
        return bundle, {"image/png": {"alt": self.alt, "width": SHOWN_WIDTH}}


def picture_of(chart: Chart) -> Picture:
    from matplotlib import style, ticker
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    heights = chart.ys
    with style.context(["default", STYLE]):
        figure = Figure((WIDTH, HEIGHT), DPI, layout="constrained")
        canvas: Any = FigureCanvasAgg(figure)
        axes = figure.subplots()
        if chart.log and any(y > 0 for y in heights):
            axes.set_yscale("log")
            axes.yaxis.set_minor_locator(ticker.NullLocator())
            positive = [y for y in heights if y > 0]
            if max(positive) < 30 * min(positive):  # too few powers of ten to read it by
                axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        elif all(isinstance(y, int) for y in heights):
            axes.yaxis.set_major_locator(
                ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True)
            )
        (_draw_bars if chart.kind == "bars" else _draw_lines)(chart, axes)
        if not chart.log and min(heights, default=0) >= 0:
            axes.set_ylim(bottom=0)
        powers = chart.log and max(heights, default=0) >= 1e9
        axes.yaxis.set_major_formatter(lambda y, _: _power(y) if powers else number(y))
        axes.grid(axis="y")
        axes.set(title=textwrap.fill(chart.title, 60), xlabel=chart.x, ylabel=chart.y_label)
        labels = [textwrap.fill(str(label), 60) for label in chart.series]
        if labels and labels != [chart.y]:
            columns = max(1, min(len(labels), 84 // (max(map(len, labels)) + 8)))
            handles: Any = axes.containers or axes.lines
            figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        canvas.draw()
        image = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    png = io.BytesIO()
    image.convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(png, "PNG")
    return Picture(png.getvalue(), chart.description, chart)


def _height(chart: Chart, y: float) -> float:
    return float("nan") if chart.log and y <= 0 else float(y)


def _draw_lines(chart: Chart, axes: Any) -> None:
    xs = chart.xs
    place = {x: x if are_numbers(xs) else i for i, x in enumerate(xs)}
    looks = zip(chart.series.items(), cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
    for i, ((label, points), colour, marker, dashes) in enumerate(looks):
        mine = [x for x in xs if x in points]
        axes.plot(
            [place[x] for x in mine],
            [_height(chart, points[x]) for x in mine],
            label=label,
            color=colour,
            linestyle=dashes,
            marker=marker,
            clip_on=False,
            markevery=len(mine) // 30 + 1,
            # Hollow and growing, so that a series lying on another leaves both in view.
            markersize=min(5 + 2 * i, 9),
            markerfacecolor="none" if i else colour,
        )
    if not are_numbers(xs):
        _name_ticks(axes, xs)
    elif all(x == int(x) for x in xs):
        axes.xaxis.get_major_locator().set_params(integer=True)
        if xs and xs[-1] - xs[0] <= MAX_TICKS * 1.5 and len(xs) <= MAX_TICKS:
            axes.set_xticks(xs)


def _draw_bars(chart: Chart, axes: Any) -> None:
    xs = chart.xs
    width = 0.8 / max(len(chart.series), 1)
    widest = max((len(number(y)) for y in chart.ys), default=0)
    figures_fit = len(xs) * len(chart.series) * widest <= 60
    looks = zip(chart.series.items(), cycle(COLOURS), cycle(HATCHES))
    for i, ((label, points), colour, hatch) in enumerate(looks):
        mine = {at: points[x] for at, x in enumerate(xs) if x in points}
        bars = axes.bar(
            [at - 0.4 + (i + 0.5) * width for at in mine],
            [_height(chart, y) for y in mine.values()],
            width,
            label=label,
            color=colour,
            hatch=hatch,
        )
        if figures_fit:
            axes.bar_label(bars, [number(y) for y in mine.values()], padding=2, fontsize=8.5)
    axes.margins(y=0.1)
    heights = [y for y in chart.ys if y > 0]
    if chart.log and heights:
        axes.set_ylim(bottom=min(1, *heights) * 0.7)
    _name_ticks(axes, xs)


def _power(value: float) -> str:
    """A tick on a log scale, such as 10¹²."""
    digit, exponent = f"{value:.0e}".split("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"10{raised}" if digit == "1" else f"{digit}×10{raised}"


def _name_ticks(axes: Any, xs: Sequence[object]) -> None:
    stride = len(xs) // (MAX_TICKS + 1) + 1 if are_numbers(xs) else len(xs) // 40 + 1
    names = [str(x) for x in xs[::stride]]
    room = 70 // max(len(names), 1)
    if any(len(word) > room for name in names for word in name.split()):
        axes.set_xticks(range(0, len(xs), stride), names, rotation=30, ha="right")
    else:
        axes.set_xticks(range(0, len(xs), stride), [textwrap.fill(n, room) for n in names])
