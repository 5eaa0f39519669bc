"""What runs in the kernel that runs a chapter, so that its outputs suit a page of the book."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import Any

from IPython.display import display

from backtrail.running.chance import repeatable
from backtrail.running.ipython_shell import current_shell
from backtrail.running.snapshot import Snapshot
from backtrail.views.exploring import Explorer, as_one_output
from backtrail.views.player.host import HOST
from backtrail_course.publishing.live.session.notebook import Notebook
from backtrail_course.publishing.live.session.outputs import Output, output_for

CHOICES = "application/vnd.backtrail.choices+json"
"""The type of the form of an output that describes its dropdowns and sliders."""
FROZEN = "application/vnd.backtrail.frozen+json"
"""The type of an output that holds what their settings show."""

# The first two hold for one call of `explore`, and the last for all the calls in a cell.
MOST_SETTINGS = 100
MOST_CHARACTERS = 3_000_000
MOST_SECONDS = 60

_explorers: dict[int, list[Explorer]] = {}  # by the count of the cell that showed them


def prepare_kernel(public_lines: set[str] | None) -> None:
    HOST.has_script, HOST.public_lines = True, public_lines
    HOST.whose = "the book's"
    current_shell().display_formatter.ipython_display_formatter.for_type(Explorer, _without_widget)


def _without_widget(explorer: Explorer) -> None:
    _explorers.setdefault(current_shell().execution_count, []).append(explorer)
    choices = {"controls": explorer.choices.controls, "picked": explorer.picked}
    display({**explorer.picture, CHOICES: choices}, raw=True)


def freeze_settings(is_live: bool) -> None:
    """Display what each setting of the last cell's controls shows, as far as the limits allow.

    Each starts from the variables as that cell left them, and so do the cells that follow.
    """
    shell, deadline = current_shell(), time.monotonic() + MOST_SECONDS
    for explorer in _explorers.pop(shell.execution_count - 1, []):
        variables, choices = dict(shell.user_ns), explorer.choices
        own = [value for name, value in variables.items() if name not in shell.user_ns_hidden]
        before = Snapshot(*own, *vars(choices).values(), module="__main__")
        sizes = [len(each["labels"]) for each in choices.controls]
        settings, room = {}, MOST_CHARACTERS
        for picked in islice(_nearest_first(tuple(choices.start), sizes), MOST_SETTINGS):
            with repeatable():
                items = explorer.items if list(picked) == choices.start else choices.redraw(picked)
            outputs = _outputs(items, is_live)
            shell.user_ns.update(variables)
            before.restore()
            if (room := room - len(json.dumps(outputs))) >= 0:
                settings[",".join(map(str, picked))] = outputs
            if room < 0 or time.monotonic() > deadline:
                break
        display({FROZEN: {"settings": settings, "of": prod(sizes)}}, raw=True)


def _outputs(items: list[Any], is_live: bool) -> list[Output]:
    """Return what the live session would send. A read-only page draws nothing, so it gets HTML."""
    if not is_live:
        return [{"kind": "html", "html": as_one_output(items)["text/html"]}]
    notebook = Notebook(announce=lambda key: None)
    return [output for item in items if (output := output_for(item, notebook))]


def _nearest_first(start: tuple[int, ...], sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Yield every setting, in order of the moves that it takes to get there."""
    waiting, seen = [start], {start}
    for picked in waiting:  # which grows
        yield picked
        for order, size in enumerate(sizes):
            for index in (picked[order] + 1, picked[order] - 1):
                near = (*picked[:order], index, *picked[order + 1 :])
                if 0 <= index < size and near not in seen:
                    seen.add(near)
                    waiting.append(near)
