"""What `explore` offers and what each choice shows, with no widget and no Jupyter."""

import inspect
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any, TypedDict

from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.unwritten import unwritten
from backtrail.views.cell_output import Remark, Shown, collected

SECONDS = 30  # the slowest choice in a lesson takes about 5


class Control(TypedDict):
    """A slider or a dropdown, as JSON data."""

    name: str
    labels: list[str]
    slides: bool


class Printed(Remark):
    """What a choice printed."""


class Choices:
    """A function and the values for its parameters. `picked` holds an index for each control."""

    def __init__(self, draw: Callable[..., Any], choices: Mapping[str, Iterable[Any]]) -> None:
        self._draw = draw
        self._values: dict[str, list[Any]] = {}
        self.controls: list[Control] = []
        self.start: list[int] = []  # what is picked at first
        parameters = inspect.signature(draw).parameters
        for name, given in choices.items():
            pairs = list(given.items() if isinstance(given, Mapping) else ((v, v) for v in given))
            if not pairs:
                raise ValueError(f"explore needs at least one choice for {name}")
            values = self._values[name] = [value for _, value in pairs]
            default = parameters[name].default if name in parameters else None
            self.start.append(values.index(default) if default in values else 0)
            labels, slides = [str(label) for label, _ in pairs], isinstance(given, range)
            self.controls.append(Control(name=name.replace("_", " "), labels=labels, slides=slides))

    def named(self, picked: Sequence[int]) -> str:
        """Return words such as "puzzle = easy, limit = 2"."""
        pairs = zip(self.controls, picked, strict=True)
        return ", ".join(f"{each['name']} = {each['labels'][at]}" for each, at in pairs)

    def draw(self, picked: Sequence[int]) -> list[Any]:
        """Return what the function shows, returns and prints, or a remark if it does not end."""
        try:
            return run_limited(lambda: self._gather(picked), SECONDS)
        except NotImplementedError as error:
            return [Remark(unwritten(error))]
        except TimeUp:
            return [Remark(f"This choice was stopped: it had not finished in {SECONDS} seconds.")]

    def redraw(self, picked: Sequence[int]) -> list[Any]:
        """Return what `draw` does, with an error as a remark: no cell is running to report it."""
        try:
            return self.draw(picked)
        except KeyboardInterrupt:
            return [Remark("This choice was interrupted.")]
        except (Exception, SystemExit) as error:
            return [Remark(f"This choice raised {type(error).__name__}: {error}")]

    def _gather(self, picked: Sequence[int]) -> list[Any]:
        chosen = zip(self._values.items(), picked, strict=True)
        with collected() as items, redirect_stdout(io.StringIO()) as printed:
            result = self._draw(**{name: values[at] for (name, values), at in chosen})
        if result is not None and not isinstance(result, Shown):
            items.append(result)
        text = printed.getvalue().rstrip()
        return [*items, Printed(text)] if text else items
