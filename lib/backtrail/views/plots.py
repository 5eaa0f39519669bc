"""The plots that lessons and students call. Each shows itself, and survives unfinished work."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from backtrail import catalog
from backtrail.running.unwritten import unwritten
from backtrail.tracing.recording import Recording
from backtrail.tracing.sentences import call_text, name_of, why_it_stopped
from backtrail.tracing.tracer import survey
from backtrail.views.cell_output import Remark, Shown, present
from backtrail.views.chart_picture import Picture, picture_of
from backtrail.views.chart_table import ChartTable
from backtrail.views.charts import Chart, Kind, Series
from backtrail.views.player.host import HOST

Profiles = Mapping[str, Recording | Sequence[int]]

LONGEST_LABEL = 40  # a longer call would crowd the legend


class ChartView:
    """A chart on its way to a page, which may draw `data` itself. If not, it gets a picture."""

    def __init__(self, chart: Chart) -> None:
        self.chart, self.data = chart, chart.data

    @cached_property
    def drawn(self) -> Picture | ChartTable:
        return picture_of(self.chart) if find_spec("matplotlib") else ChartTable(self.chart)

    def __repr__(self) -> str:
        return repr(self.drawn)

    def _repr_mimebundle_(self, **_: object) -> object:
        return self.drawn._repr_mimebundle_()


def plot_lines(series: Series, *, title: str, x: str, y: str, log: bool = False) -> Shown:
    """Plot one line for each label in `series`, which is `{label: {x: y}}`."""
    return _plot("lines", series, title, x, y, log)


def plot_bars(series: Series, *, title: str, x: str, y: str, log: bool = False) -> Shown:
    """Plot `{label: {x: y}}` as bars, the labels side by side at each x."""
    return _plot("bars", series, title, x, y, log)


def plot_profiles(
    profiles: Profiles, *, title: str = "Nodes at each depth", log: bool = False
) -> Shown:
    """Plot labelled profiles side by side. Each is a list of counts, or a `trace(...)`."""
    series, reasons = {}, []
    for label, source in profiles.items():
        counts = source.profile if isinstance(source, Recording) else source
        if counts:
            series[f"{label}: {sum(counts):,} in all"] = dict(enumerate(counts))
        elif isinstance(source, Recording) and source.note:
            reasons.append(source.note)
    remark = Remark("\n".join(dict.fromkeys(reasons)))
    if not series:
        return present(remark or Remark("There is no search tree to plot yet."))
    kind: Kind = "bars" if max(map(len, series.values())) * len(series) <= 60 else "lines"
    shown = _plot(kind, series, title, "depth (choices made)", "nodes", log)
    if remark:
        present(remark)
    return shown


def plot_profile(
    fn: Callable[..., Any], *args: Any, beside: Profiles | None = None, log: bool = False
) -> Shown:
    """Plot the nodes at each depth of `fn(*args)`, with any other profiles `beside` it."""
    run = survey(fn, args)
    call = call_text(fn, args, 40)
    remark = why_it_stopped(run)
    if run.not_started:
        remark = unwritten(run.error, "to see its search tree")
    elif not run.profile:
        remark = remark or f"{call} makes no recursive call, so it has no search tree to plot."
    elif remark:
        remark += " The plot counts the nodes up to that point."
    label = call if len(call) <= LONGEST_LABEL else f"{HOST.whose} {name_of(fn)}"
    mine = {} if run.not_started or not run.profile else {label: run.profile}
    if not mine and not beside:
        return present(Remark(remark))
    # It comes last, so that the others have the same colours without it.
    shown = plot_profiles({**(beside or {}), **mine}, log=log)
    if remark:
        present(Remark(remark))
    return shown


def plot_growth(fn: Callable[..., Any], name: str) -> Shown:
    """Plot the branches that `fn` explores as the problem grows, beside the series in `name`."""
    data = catalog.frozen(name)
    mine, remark = _growth(fn, data["x"], data["sizes"], data["inputs"])
    whose, series = f"{HOST.whose} {name_of(fn)}", {}
    for label, counts in data["series"].items():
        points = dict(zip(data["sizes"], counts, strict=False))
        series[f"{label} = {whose}" if points == mine else label] = points
    if mine and mine not in series.values():
        series[whose] = mine
    shown = plot_lines(series, title=data["title"], x=data["x"], y="branches explored", log=True)
    if remark:
        present(Remark(remark))
    return shown


def _plot(kind: Kind, series: Series, title: str, x: str, y: str, log: bool) -> Shown:
    as_they_are_now = {label: dict(points) for label, points in series.items()}
    return present(ChartView(Chart(kind, as_they_are_now, title, x, y, log)))


def _growth(
    fn: Callable[..., Any], x: str, sizes: Sequence[Any], inputs: Sequence[Sequence[Any]]
) -> tuple[dict[Any, int], str]:
    """The nodes at each size, as far as `fn` gets, and what there is to say about the rest."""
    nodes: dict[Any, int] = {}
    for size, args in zip(sizes, inputs, strict=True):
        run = survey(fn, args)
        if run.not_started:
            return nodes, unwritten(run.error, "to add your own line to this plot")
        if run.ending != "returned":
            return nodes, f"Your line has no point from {x} = {size} on. {why_it_stopped(run)}"
        if run.profile:
            nodes[size] = sum(run.profile)
    if not nodes:
        return nodes, f"{name_of(fn)} makes no recursive call, so it has no branches to count."
    return nodes, ""
