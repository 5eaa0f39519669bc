"""The sentences that describe a run."""

import ast
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

from backtrail.core.tasks import Task
from backtrail.core.values import Args, show
from backtrail.puzzles.boards import DrawnBoard, Marks
from backtrail.puzzles.boards.drawing import shorten
from backtrail.running.calling import underlying
from backtrail.tracing.run import Call, Event, Run
from backtrail.tracing.value_copies import Copier
from backtrail.tracing.variables import Variables

_STOPPED = {
    "too deep": "The calls went deeper and deeper and were stopped{where}. "
    "Is there a base case, and does every call get closer to it?",
    "too many calls": "The run was stopped{where}: it makes too many calls to follow. "
    "Either it never ends, or it needs more pruning or a smaller input.",
    "too many lines": "The run was stopped{where} after a very long time in a loop. "
    "Either the loop never ends, or it needs a smaller input.",
    "too slow": "The run was stopped{where} because it took too long. "
    "Either it never ends, or it needs a smaller input.",
    "waiting": "The run was stopped{where} because it was sleeping or waiting for something.",
}


def name_of(fn: Callable[..., Any]) -> str:
    return str(getattr(underlying(fn), "__name__", type(fn).__name__))


def call_text(fn: Callable[..., Any], args: Sequence[Any], width: int = 70) -> str:
    """The call as it would be typed, with "…" for what cannot be typed or is too long."""
    texts = [
        name_of(arg) if inspect.isroutine(arg) else show(Copier().copy(arg), 2 * width)
        for arg in args
    ]
    for at in sorted(range(len(texts)), key=lambda at: -len(texts[at])):
        if len(", ".join(texts)) > width or texts[at].startswith("<"):
            texts[at] = "…"
    return f"{name_of(fn)}({', '.join(texts)})"


def title_of(task: Task, args: Args, width: int = 90) -> str:
    """Return the call that a check makes, as a student would type it, on one short line."""
    call = re.sub(r"(,?)\s*\n\s*([)\]]?)", _rejoined, task.contract.spell(task.name, args))
    return shorten(call, width)


def _rejoined(gap: re.Match[str]) -> str:
    comma, closer = gap.groups()
    return closer or ", " * bool(comma)


def why_it_stopped(run: Run, quotes_line: bool = True) -> str:
    """Why the function gave no result, or "" if it gave one."""
    if run.ending == "returned":
        return ""
    where = ""
    if run.ended_at:
        function, line = run.ended_at
        text = function.text(line)
        where = f" in {function.name}" + (f", at `{text[:80]}`" if text and quotes_line else "")
    if run.ending == "crashed":
        message = str(run.error).partition("\n")[0][:200].rstrip(".")
        return f"It crashed{where}. {type(run.error).__name__}{': ' * bool(message)}{message}."
    return _STOPPED[run.ending].format(where=where)


def signature(call: Call) -> str:
    arguments = [f"{name}={show(value, 20)}" for name, value in call.arguments.items()]
    return f"{call.function.name}({', '.join(arguments[:4] + ['…'] * (len(arguments) > 4))})"


def assignments(changes: Variables, before: Variables) -> str:
    parts = [_assignment(name, before.get(name), value) for name, value in changes.items()]
    return f"Now {listed(parts)}." if parts else ""


def _assignment(name: str, old: Any, new: Any) -> str:
    """Quote the value or, if it is long and only one item of it is new, that item."""
    whole = show(new, 40)
    if whole.endswith("…") and type(old) is type(new):
        keys: list[Any] = []
        if isinstance(new, dict) and old.keys() <= new.keys():
            keys = [key for key in new if key not in old or old[key] != new[key]]
        elif isinstance(new, list) and len(old) <= len(new):
            keys = [at for at in range(len(new)) if old[at : at + 1] != new[at : at + 1]]
        elif isinstance(new, set) and len(new - old) == 1 and old < new:
            return f"{name} also holds {show((new - old).pop(), 40)}"
        if len(keys) == 1:
            [key] = keys
            was = old.get(key) if isinstance(old, dict) else next(iter(old[key:]), None)
            return _assignment(f"{name}[{show(key, 20)}]", was, new[key])
    return f"{name} is {whole}"


def what_the_line_did(event: Event) -> str:
    """Return a sentence for a line that changed no variable, to be read beside that line."""
    statement = event.statement
    following = next(iter(event.call.events_after(event, 1)), None)
    if following and isinstance(statement, ast.If | ast.While | ast.For):
        first, last = statement.body[0].lineno, statement.body[-1].end_lineno or 0
        enters = first <= following.line <= last
        if first > statement.lineno and following.kind != "raise":
            if isinstance(statement, ast.For):
                return "The loop takes its next turn." if enters else "The loop is over."
            return f"The test is {'true' if enters else 'false'}."
    if isinstance(statement, ast.Break | ast.Continue):
        return "Leave the loop." if isinstance(statement, ast.Break) else "On to the next turn."
    return "No variable changes."


def move(verb: str, board: DrawnBoard, moved: Marks, marks: Marks) -> str:
    """The sentence for putting down or taking back `moved`, which are among `marks`."""
    return f"{verb} {listed(board.phrases(moved, marks))}." if moved else ""


def listed(parts: list[str]) -> str:
    if len(parts) > 3:
        parts = [*parts[:2], f"{len(parts) - 2} more"]
    return " and ".join(filter(None, ["; ".join(parts[:-1]), parts[-1]]))


def value_text(value: object) -> str:
    """Return a value as the player shows it, on one line."""
    return show(value, 80)
