"""An IPython shell whose outputs are kept as a notebook would keep them."""

import base64
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from traceback import walk_stack
from types import ModuleType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.program import MODULE_NAME
from backtrail.running.statements import as_python, is_slow_to_translate, without_magics

MOST_OUTPUTS = 50
MOST_STREAM_CHARACTERS = 20_000
MOST_PICTURE_CHARACTERS = 500_000

_outputs: list[tuple[str, Any]] = []  # of the cell that is running: a kind, and its content
is_students: dict[str, bool] = {}  # by the name under which a cell or module was compiled


def _is_student_writing() -> bool:
    """Return whether the innermost code on the stack, libraries apart, is the student's."""
    files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
    return next((is_students[file] for file in files if file in is_students), False)


class _Bytes(io.RawIOBase):
    def __init__(self, name: str) -> None:
        self.name, self.room = name, dict.fromkeys(["stdout", "stderr"], MOST_STREAM_CHARACTERS)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def write(self, data: Any) -> int:
        # Any stderr fails a test, which only the instructor's code may mean to do.
        kind = "stdout" if self.name == "stdout" or _is_student_writing() else "stderr"
        if self.room[kind] > 0 and data:
            earlier = _outputs.pop()[1] if _outputs and _outputs[-1][0] == kind else ""
            text = bytes(data).decode(errors="replace")
            _outputs.append((kind, earlier + text[: self.room[kind]]))
            self.room[kind] -= len(text)
        return len(data)


def _stream(name: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_Bytes(name), "utf-8", "replace", write_through=True)


def _keep(kind: str, data: dict[str, Any]) -> None:
    if isinstance(data.get("image/png"), bytes):
        data = {**data, "image/png": base64.b64encode(data["image/png"]).decode()}
    texts = {mime: text for mime, text in data.items() if isinstance(text, str)}
    if kind == "execute_result" or len(_outputs) < MOST_OUTPUTS:
        small = {mime: text for mime, text in texts.items() if len(text) < MOST_PICTURE_CHARACTERS}
        _outputs.append((kind, small))


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _keep("execute_result", format_dict)


class _Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        _keep("display_data", data)


class Shell(InteractiveShell):
    def __init__(self) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            config=Config({"HistoryManager": {"enabled": False}}),
            user_module=ModuleType(MODULE_NAME),
            displayhook_class=_Results,
            display_pub_class=_Displays,
        )
        self.user_ns.update(exit=sys.exit, quit=sys.exit)
        self.role = "student"  # of the cell that is running

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *args: Any, **options: Any) -> Any:
        is_students[cell_name] = self.role == "student"
        return await super().run_ast_nodes(nodelist, cell_name, *args, **options)

    def transform_cell(self, raw_cell: str) -> str:
        if is_slow_to_translate(raw_cell):
            return as_python(raw_cell, without_magics)
        return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]

    def system(self, cmd: str) -> None:
        """`!ls` and `%pip install` do nothing: a worker starts no programs."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        return []

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """A traceback would quote hidden tests, so only the error itself is kept."""
        if (error := sys.exception()) and not isinstance(error, TimeUp):
            _outputs.append(("error", (type(error).__name__, str(error)[:1000])))

    showsyntaxerror = showindentationerror = showtraceback

    def outputs_of(self, source: str, seconds: float) -> list[tuple[str, Any]]:
        def run() -> None:
            with redirect_stdout(_stream("stdout")), redirect_stderr(_stream("stderr")):
                result = InteractiveShell.run_cell(self, source)
            if not result.success and all(kind != "error" for kind, _ in _outputs):
                _outputs.append(("error", ("Error", "")))

        _outputs.clear()
        try:
            run_limited(run, seconds)
        except TimeUp:
            _outputs.append(("error", ("CellTimeoutError", f"stopped after {seconds:g} seconds")))
        return list(_outputs)
