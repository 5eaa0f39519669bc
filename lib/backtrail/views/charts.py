"""What a plot shows: labelled series as lines or bars, in words, and as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from numbers import Real
from typing import Any, Literal

Series = Mapping[str, Mapping[Any, float]]
"""For each label, the y at each x."""

Kind = Literal["lines", "bars"]


@dataclass(frozen=True)
class Chart:
    kind: Kind
    series: Series
    title: str
    x: str
    y: str
    log: bool = False

    @cached_property
    def xs(self) -> list[Any]:
        """Every x: numbers in order, anything else as given."""
        xs = list(dict.fromkeys(x for points in self.series.values() for x in points))
        return sorted(xs) if are_numbers(xs) else xs

    @property
    def ys(self) -> list[float]:
        return [y for points in self.series.values() for y in points.values()]

    @property
    def y_label(self) -> str:
        return f"{self.y} (log scale)" if self.log and "log" not in self.y.split() else self.y

    @property
    def data(self) -> dict[str, Any]:
        """The chart in JSON's types, for a page to draw. protocol.js describes the form."""
        xs = self.xs
        is_measured = self.kind == "lines" and are_numbers(xs) and all(map(isfinite, xs))
        return {
            "kind": self.kind,
            "title": str(self.title),
            "x": str(self.x),
            "y": str(self.y_label),
            "log": bool(self.log),
            # Less the noise in a float, as in 0.1 * 3.
            "names": [str(float(f"{x:.12g}") if isinstance(x, float) else x) for x in xs],
            "places": list(map(float, xs)) if is_measured else None,
            "series": [
                {
                    "label": str(label),
                    "ys": [float(ys[x]) if x in ys and isfinite(ys[x]) else None for x in xs],
                    "figures": [number(ys[x]) if x in ys else "" for x in xs],
                }
                for label, ys in self.series.items()
            ],
            "description": self.description,
        }

    @property
    def description(self) -> str:
        """The chart in words. A long series gives only its ends, its middle and its peak."""
        kind = "Bar chart" if self.kind == "bars" else "Line chart"
        stop = "" if self.title.endswith((".", "?", "!")) else "."
        sentences = [f"{kind}: {self.title}{stop}", f"It shows {self.y_label} by {self.x}."]
        for label, points in self.series.items():
            xs = [x for x in self.xs if x in points]
            if len(xs) > 12:
                chosen = {xs[0], xs[len(xs) // 2], xs[-1], max(xs, key=points.__getitem__)}
                xs = [x for x in xs if x in chosen]
            values = "; ".join(f"{number(points[x])} at {x}" for x in xs)
            sentences.append(f"{label}: {values or 'no values'}.")
        return " ".join(sentences)


def number(value: float) -> str:
    """A figure as a reader would write it."""
    if 1000 <= abs(value) < 1e10 or (abs(value) < 1000 and value == int(value)):
        return f"{round(value):,}"
    return f"{float(value):.3g}".replace("e+", "e")


def are_numbers(xs: Sequence[object]) -> bool:
    return all(isinstance(x, Real) for x in xs)
