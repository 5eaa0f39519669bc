"""Turn what a cell prints, shows and raises into the plain data that page/outputs.js draws."""

import io
import linecache
import traceback
from collections.abc import Callable
from typing import Any

from backtrail.checking import CheckFailed
from backtrail.core.tasks import Unknown
from backtrail.running.unwritten import unwritten
from backtrail.views.by_hand import HandPractice
from backtrail.views.cell_output import Remark, Shown
from backtrail.views.choices import Printed
from backtrail.views.player.embedding import Embedding
from backtrail.views.plots import ChartView
from backtrail.views.verdicts import FoldedPlayer, ReportView

from .notebook import CellLine, Notebook

Output = dict[str, Any]

MOST_CHARACTERS = 20_000  # printed by one run of a cell
MOST_FRAMES = 4
ONLY_STANDARD = "This page has Python's standard library and the Backtrail kit, and nothing else."


class Printer(io.TextIOBase):
    """Sends on what is printed at once, since the run may never end, and up to a limit."""

    def __init__(self, send: Callable[[Output], None]) -> None:
        self._send, self._room = send, MOST_CHARACTERS

    def write(self, text: str) -> int:
        if text and self._room >= 0:
            self._send({"kind": "printed", "text": text[: self._room]})
            self._room -= len(text)
            if self._room < 0:
                self._send({"kind": "notice", "text": "The rest of what it printed is left out."})
        return len(text)


def output_for(item: Any, notebook: Notebook) -> Output | None:
    """Only the kit's own things become HTML. Anything of the student's stays text."""
    match item:
        case None | Shown():
            return None
        case Printed():
            return {"kind": "printed", "text": item[:MOST_CHARACTERS]}
        case Remark():
            return {"kind": "remark", "text": str(item)}
        case ChartView():
            return {"kind": "chart", "chart": item.data}
        case Embedding():
            return {"kind": "player", "show": item.show}
        case HandPractice():
            return {"kind": "html", "html": item.element()}
        case FoldedPlayer():
            return {"kind": "player", "show": item.player.show, "invitation": item.invitation}
        case ReportView(report):
            place = (report.diagnosis and report.diagnosis.place) or report.place
            mark = notebook.line_of(place, report.name) if place else None
            shown = {"kind": "report", "html": _html(item), "status": report.status, "mark": mark}
            is_unwritten = report.fault and report.fault.kind == "not started"
            stopped_in = report.place.function if is_unwritten and report.place else report.name
            return shown | ({"waitsFor": stopped_in} if stopped_in != report.name else {})
    if type(item).__module__.startswith("backtrail.") and hasattr(item, "_repr_mimebundle_"):
        return {"kind": "html", "html": _html(item)}
    return {"kind": "value", "text": repr(item)[:MOST_CHARACTERS]}


def _html(item: Any) -> str:
    return str(item._repr_mimebundle_()["text/html"])


def output_for_error(error: BaseException, notebook: Notebook) -> Output | None:
    if isinstance(error, CheckFailed):
        return None  # its report has been shown
    if isinstance(error, NotImplementedError):
        return {"kind": "notice", "text": unwritten(error)}
    if isinstance(error, Unknown):
        return {"kind": "notice", "text": str(error)}
    if isinstance(error, SyntaxError) and (mark := notebook.line_in(error.filename, error.lineno)):
        line = f"line {mark.line}: {(error.text or '').strip()}"
        return _error(f"{type(error).__name__}: {error.msg}", [line], mark)
    lines, mark = [], None
    for frame, number in traceback.walk_tb(error.__traceback__):
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if here := notebook.line_in(file, number):
            within = "" if name == "<module>" else f", in {name}"
            lines.append(f"line {number}{within}: {linecache.getline(file, number).strip()}")
            mark = here
    summary = traceback.TracebackException.from_exception(error, limit=0)  # with "Did you mean"
    text = "".join(summary.format_exception_only()).strip()[:2000]
    if isinstance(error, ModuleNotFoundError):
        text = f"ModuleNotFoundError: No module named {error.name!r}. {ONLY_STANDARD}"
    return _error(text, list(dict.fromkeys(reversed(lines)))[:MOST_FRAMES], mark)


def _error(text: str, lines: list[str], mark: CellLine | None) -> Output:
    return {"kind": "error", "text": text, "lines": lines, "mark": mark}
