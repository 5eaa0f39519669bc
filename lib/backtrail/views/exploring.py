"""Sliders and dropdowns that redraw a plot or a player, with a picture for pages with no kernel."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from backtrail.views.cell_output import Remark, Shown, present
from backtrail.views.choices import Choices

if TYPE_CHECKING:
    from backtrail.views.player.controls import Controls


def explore(draw: Callable[..., Any], **choices: Iterable[Any]) -> Shown:
    """Show `draw(name=value, ...)`, and redraw it whenever a value is changed.

    A range gives a slider. A list gives a dropdown, as does a dict of labels and their values.
    Each starts at the default of that parameter of `draw`, or else at its first choice.
    A call that takes over 30 seconds is stopped.
    """
    return present(Explorer(Choices(draw, choices)))


class Explorer:
    """The controls and, under them, the `items` that the function last showed.

    The two are separate outputs. A picture inside a widget would be lost with the kernel.
    A page with controls of its own needs only `choices` and `items`, which need no Jupyter.
    """

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.picked: Sequence[int] = choices.start
        self.items = choices.draw(self.picked)
        self._displays: list[Any] = []

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.items))

    @cached_property
    def controls(self) -> "Controls":
        from backtrail.views.player.controls import Controls

        controls = Controls(self.choices.controls, list(self.picked))
        controls.observe(lambda change: self._redraw(change["new"]), "picked")
        return controls

    @property
    def picture(self) -> dict[str, str]:
        """The output, which names its own choice: it is saved, and the controls are not."""
        return as_one_output(self.items, f"Shown for {self.choices.named(self.picked)}.")

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self.controls)
        self._displays.append(display(self.picture, raw=True, display_id=True))

    def _redraw(self, picked: Sequence[int]) -> None:
        self._show(as_one_output([Remark("Working…")], f"Shown for {self.choices.named(picked)}."))
        self.picked, self.items = picked, self.choices.redraw(picked)
        self._show(self.picture)

    def _show(self, picture: dict[str, str]) -> None:
        for handle in self._displays:
            handle.update(picture, raw=True)


def as_one_output(items: list[Any], caption: str = "") -> dict[str, str]:
    """Return several things as one output that needs no widget."""
    from IPython.core.formatters import DisplayFormatter
    from ipywidgets import Widget

    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = False
    bundles = [formatter.format(item)[0] for item in items]
    for item in items:
        if isinstance(item, Widget):
            item.close()
    pictures = [bundle["image/png"] for bundle in bundles if "image/png" in bundle]
    fragments = [
        bundle.get("text/html", f"<pre>{html.escape(bundle['text/plain'])}</pre>")
        for bundle in bundles
    ]
    heading = [f"<p><em>{html.escape(caption)}</em></p>"] if caption else []
    return {
        "text/html": "\n".join([*heading, *fragments]),
        **({"image/png": pictures[0]} if pictures else {}),
        "text/plain": "\n".join([caption, *(bundle["text/plain"] for bundle in bundles)]),
    }
