"""Sliders and dropdowns that redraw a plot or a player, with a picture for pages with no kernel."""

import html
import inspect
import io
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from typing import Any

from backtrail.views.showing import Remark, Shown, collected, show

WIDGET = "application/vnd.jupyter.widget-view+json"
Bundle = dict[str, Any]


def explore(draw: Callable[..., Any], **choices: Iterable[Any]) -> Shown:
    """Show `draw(name=value, ...)`, and redraw it whenever a value is changed.

    A range gives a slider. A list gives a dropdown, as does a dict of labels and their values.
    Each starts at the default of that parameter of `draw`, or else at its first choice.
    """
    return show(Explorer(draw, choices))


class Explorer:
    """The controls and, under them, whatever `draw` last showed."""

    def __init__(self, draw: Callable[..., Any], choices: Mapping[str, Iterable[Any]]) -> None:
        import ipywidgets

        self.draw = draw
        self.options = {name: _options(name, values) for name, values in choices.items()}
        parameters = inspect.signature(draw).parameters
        self.controls = {}
        for name, options in self.options.items():
            default = parameters[name].default if name in parameters else None
            start = next((i for i, (_, value) in enumerate(options) if value == default), 0)
            slides = isinstance(choices[name], range)
            control = (ipywidgets.SelectionSlider if slides else ipywidgets.Dropdown)(
                options=[(label, i) for i, (label, _) in enumerate(options)],
                value=start,
                description=name.replace("_", " "),
                style={"description_width": "initial"},
                **({"continuous_update": False} if slides else {}),
            )
            control.observe(lambda _: self.redraw(), "value")
            self.controls[name] = control
        self.output = ipywidgets.Output()
        row = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self.box = ipywidgets.VBox([row, self.output])
        self.items: list[Any] = []
        self.bundles: list[Bundle] = []
        self._show(self._draw())

    def redraw(self) -> None:
        try:
            items = self._draw()
        except Exception as error:  # Jupyter would hide it, and leave the old picture up
            items = [Remark(f"This choice raised {type(error).__name__}: {error}")]
        self._show(items)

    def _chosen(self) -> dict[str, tuple[str, Any]]:
        return {name: self.options[name][control.value] for name, control in self.controls.items()}

    def _draw(self) -> list[Any]:
        with collected() as items, redirect_stdout(io.StringIO()) as printed:
            try:
                result = self.draw(**{name: value for name, (_, value) in self._chosen().items()})
            except NotImplementedError:
                return [Remark("Finish the exercise above, then run this cell again.")]
        if result is not None and not isinstance(result, Shown):
            items.append(result)
        text = printed.getvalue().rstrip()
        return [*items, Remark(text)] if text else items

    def _show(self, items: list[Any]) -> None:
        self.items = items
        self.bundles = [_bundle(item) for item in items]
        self.output.outputs = tuple(
            {
                "output_type": "display_data",
                "data": {WIDGET: bundle[WIDGET]} if WIDGET in bundle else bundle,
                "metadata": {},
            }
            for bundle in self.bundles
        )

    def __repr__(self) -> str:
        return "\n".join(bundle["text/plain"] for bundle in self.bundles)

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        """The live controls, over the present choice for any page that cannot run them."""
        chosen = ", ".join(f"{name} = {label}" for name, (label, _) in self._chosen().items())
        parts = [
            f"<p><em>Shown for {html.escape(chosen)}. In JupyterLab you can change this.</em></p>"
        ]
        for bundle in self.bundles:
            parts.append(bundle.get("text/html", f"<pre>{html.escape(bundle['text/plain'])}</pre>"))
        pictures = [bundle["image/png"] for bundle in self.bundles if "image/png" in bundle]
        return {
            WIDGET: _bundle(self.box)[WIDGET],
            "text/html": "\n".join(parts),
            **({"image/png": pictures[0]} if pictures else {}),
            "text/plain": repr(self),
        }


def _options(name: str, values: Iterable[Any]) -> list[tuple[str, Any]]:
    pairs = values.items() if isinstance(values, Mapping) else ((value, value) for value in values)
    options = [(str(label), value) for label, value in pairs]
    if not options:
        raise ValueError(f"explore needs at least one choice for {name}")
    return options


def _bundle(item: Any) -> Bundle:
    from IPython.core.formatters import DisplayFormatter

    return dict(DisplayFormatter().format(item)[0])
