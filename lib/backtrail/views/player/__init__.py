"""Plays a recording: as a widget, as a fragment of HTML, or as a page of its own."""

from typing import TYPE_CHECKING

from backtrail.views.player.embedding import html, page

if TYPE_CHECKING:
    from backtrail.views.player.widget import Player

__all__ = ["Player", "html", "page"]


def __getattr__(name: str) -> object:
    if name == "Player":  # loads Jupyter, which html() and page() do without
        from backtrail.views.player.widget import Player

        return Player
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
