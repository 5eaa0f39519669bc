"""Answer the page's requests, which protocol.js describes."""

import builtins
import json
import operator
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from backtrail import catalog
from backtrail.checking import show_attempt
from backtrail.exams.answer_state import form_data
from backtrail.running.beginning import Beginning, find_beginning
from backtrail.running.trial import try_readings
from backtrail.views.cell_output import present, shown_to
from backtrail.views.exploring import Explorer
from backtrail.views.score_table import ScoreTable

from .long_tracebacks import free_long_tracebacks, hold_long_tracebacks
from .notebook import Notebook, PageCell
from .outputs import Output, Printer, output_for, output_for_error
from .python_cache import use_python_cache
from .watch_button import failed_case, watch_answer

RECURSION_LIMIT = 3000  # as in a Jupyter kernel
_CHECK = re.compile(r"""backtrail\.check\((\w+)(?:, *["'](\w+)["'])?\)""")


class PageKernel:
    """Takes over this Python. `post` is given each output, as JSON."""

    def __init__(self, post: Callable[[str], None]) -> None:
        self._post = post
        self._notebook = Notebook(self._announce)
        self._picks: Iterator[list[int]] = iter([])  # the reader's, for each `explore` in turn
        self._last: object = None  # the last request, less its picks, if it succeeded
        self._shown: list[Output | Explorer] = []  # by that request
        vars(builtins).update(display=present, input=_no_input)
        use_python_cache()
        hold_long_tracebacks()

    def answer(self, message: str) -> bool:
        """Return whether the request was carried out with no error."""
        free_long_tracebacks()
        request = json.loads(message)
        picks = request.pop("picks")
        self._picks = iter(picks)
        sys.setrecursionlimit(RECURSION_LIMIT)
        if picks and request == self._last:  # only a choice has changed
            for each in self._shown:
                self._draw(each)
            return True
        self._last, self._shown = None, []
        printer: Any = Printer(self._keep)
        with shown_to(self._show), redirect_stdout(printer), redirect_stderr(printer):
            try:
                self._carry_out(request)
            except BaseException as error:
                self._send(output_for_error(error, self._notebook))
                for key, text in self._notebook.troubles.items():
                    self._send({"kind": "trouble", "key": key, "text": text})
                return False
        self._last = request
        return True

    def _carry_out(self, request: dict[str, Any]) -> None:
        notebook, cell = self._notebook, PageCell(**request["cell"])
        earlier, later = ([PageCell(**each) for each in request[k]] for k in ("earlier", "later"))
        if request["action"] == "read":  # no cell is run for this
            begun = find_beginning(each.source for each in earlier) or Beginning("")
            question = catalog.chapter_of(*begun).questions[cell.key]
            self._send({"kind": "form", "form": form_data(question, [cell.source], request["id"])})
            return
        is_watch, check = request["action"] == "watch", _CHECK.fullmatch(cell.source.strip())
        if is_watch or check:
            notebook.load([*earlier, cell, *later])  # an answer may rely on a cell below it
        tasks = notebook.program.chapter.tasks
        if is_watch:
            fn: Any = next(notebook.program.readings(cell.key)) if cell.key in tasks else None
            watch_answer(fn, request.get("failedOn"))
        elif check and check[1] in tasks:
            self._check(check[1], check[2] or "check")
        else:
            self._show(notebook.run(earlier, cell, request["action"] == "test"))

    def _check(self, name: str, part: str) -> None:
        program = self._notebook.program
        attempt, task = try_readings(program, name, part), program.chapter.tasks[name]
        if part == "check":
            self._send({"kind": "checked", "failedOn": failed_case(task, attempt.report)})
        show_attempt(attempt, task)

    def _show(self, item: Any) -> None:
        if isinstance(item, ScoreTable):
            self._send({"kind": "scored"})
        if shown := item if isinstance(item, Explorer) else output_for(item, self._notebook):
            self._keep(shown)

    def _keep(self, shown: Output | Explorer) -> None:
        self._shown.append(shown)
        self._draw(shown)

    def _draw(self, shown: Output | Explorer) -> None:
        if not isinstance(shown, Explorer):
            return self._send(shown)
        controls, picked = shown.choices.controls, next(self._picks, [])
        sizes = [len(each["labels"]) for each in controls]
        if len(picked) != len(sizes) or any(map(operator.ge, picked, sizes)):  # it has been edited
            picked = shown.choices.start
        self._send({"kind": "choices", "controls": controls, "picked": picked})
        for item in shown.items if picked == shown.picked else shown.choices.redraw(picked):
            self._send(output_for(item, self._notebook))
        return None

    def _announce(self, key: str) -> None:
        self._send({"kind": "at", "key": key})

    def _send(self, output: Output | None) -> None:
        if output:
            self._post(json.dumps(output))


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() cannot ask on this page: write the value in the cell instead")
