"""The student kit. matplotlib and the widgets load when something is first drawn."""

from backtrail.answering import answer, question
from backtrail.catalog import begin
from backtrail.checking import check
from backtrail.scoring import check_all
from backtrail.views.by_hand import by_hand
from backtrail.views.demo import demo
from backtrail.views.exploring import explore
from backtrail.views.picture import picture
from backtrail.views.plots import plot_bars, plot_growth, plot_lines, plot_profile, plot_profiles
from backtrail.watching import trace, watch

__all__ = [
    "answer",
    "begin",
    "by_hand",
    "check",
    "check_all",
    "demo",
    "explore",
    "picture",
    "plot_bars",
    "plot_growth",
    "plot_lines",
    "plot_profile",
    "plot_profiles",
    "question",
    "trace",
    "watch",
]
