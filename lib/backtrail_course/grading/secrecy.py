"""What a student may be shown of a run that included an instructor's hidden tests.

Their code shares a process with those tests, so from the first one on, anything that it prints or
raises may spell a test out. They see a second run instead, which has only the visible tests.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping

from backtrail.running.statements import as_python, split, without_magics
from backtrail_course.grading.cleaning import error_output
from backtrail_course.grading.plain_cells import Bench, CellsRun, Outputs, PlainCell, error_in
from backtrail_course.grading.worker.equality import CLAIMS

WITHHELD = "the details are left out, since they could give a hidden test away"
TIMED_OUT = "CellTimeoutError"


def outputs_to_show(
    bench: Bench, cells: Mapping[int, PlainCell], visible: Mapping[int, PlainCell], real: CellsRun
) -> dict[int, Outputs]:
    """Return each cell's outputs. `real` is the run of `cells`; `visible` has them as released."""
    first = min((index for index in cells if cells[index] != visible[index]), default=None)
    shown = dict(real.outputs)
    if first is None:
        return shown
    exposed = [i for i in cells if i >= first and real.outputs[i] and i not in real.stopped]
    # A test that ran out of time is not waited for again.
    slow = {i for i in cells if i in real.stopped or error_in(real.outputs[i])[0] == TIMED_OUT}
    again = {i: cell for i, cell in visible.items() if i not in slow or cell.role != "test"}
    safe = bench.run(again).outputs if exposed else {}
    for index in exposed:
        name, message = error_in(real.outputs[index])
        shown[index] = outputs = safe.get(index, [])
        if error_in(outputs)[0] != name:
            shown[index] = [each for each in outputs if each["output_type"] != "error"]
            if name:
                shown[index].append(_withheld(name, message, cells[index], bench.seconds))
        if _has_stderr(real.outputs[index]) and not _has_stderr(outputs):
            text = f"Something was written to stderr: {WITHHELD}."
            shown[index].append({"output_type": "stream", "name": "stderr", "text": text})
    return shown


def _has_stderr(outputs: Outputs) -> bool:
    return any(each.get("name") == "stderr" for each in outputs)


def _withheld(name: str, message: str, cell: PlainCell, seconds: float) -> dict[str, object]:
    """Return an error in words that are Python's, the grader's or the instructor's."""
    if name == TIMED_OUT:
        return error_output(name, f"stopped after {seconds:g} seconds")
    kind = getattr(builtins, name, None)
    is_pythons = isinstance(kind, type) and issubclass(kind, BaseException)
    wordings = [[claim] for claim in CLAIMS.values()] + list(_messages(cell.source))
    said = next(("…".join(each) for each in wordings if _fits(message, each)), WITHHELD)
    return error_output(name if is_pythons else "Error", said)


def _messages(source: str) -> Iterator[list[str]]:
    """Yield the messages that a test's `assert` and `raise` give, as the text around any values."""
    trees = (each.tree for each in split(as_python(source, without_magics)))
    for node in (node for tree in trees if isinstance(tree, ast.stmt) for node in ast.walk(tree)):
        match node:
            case (
                ast.Assert(msg=ast.expr() as message)
                | ast.Raise(ast.Call(args=[message]))
                | ast.keyword("msg", message)
            ):
                parts = message.values if isinstance(message, ast.JoinedStr) else [message]
                texts = (
                    str(each.value) if isinstance(each, ast.Constant) else "\0" for each in parts
                )
                if re.search(r"\w", text := "".join(texts)):
                    yield text.split("\0")


def _fits(message: str, parts: list[str]) -> bool:
    """Return whether the message has these parts, in order, and ends as they do."""
    rest = message
    for part in parts:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return message.endswith(parts[-1])
