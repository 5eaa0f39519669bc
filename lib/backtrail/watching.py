"""Watch your own function search."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from backtrail.catalog import task_for
from backtrail.core.contracts import Case
from backtrail.core.given_classes import Census
from backtrail.core.takes_objects import TakesObjects
from backtrail.core.tasks import Task
from backtrail.core.values import plain
from backtrail.puzzles import boards
from backtrail.running.unwritten import unwritten
from backtrail.tracing.narration import narrate
from backtrail.tracing.recording import Recording, Step
from backtrail.tracing.run import Run
from backtrail.tracing.sentences import call_text, title_of
from backtrail.tracing.tracer import capture
from backtrail.views.cell_output import Remark, Shown, present
from backtrail.views.player import player_for
from backtrail.views.player.host import HOST


def trace(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Recording:
    """Record `fn(*args)` step by step. Its `.profile` is the number of nodes at each depth.

    The arguments are copied first. An exercise is drawn on its own board, and any other function
    by one of its lists. `state="board"` names the variable to draw, and `on="queens"` a board that
    takes the same arguments. Where `fn` still needs a `state` or an `on`, it is given them.
    """
    return _record(fn, args, kwargs)[1]


def watch(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Shown:
    """Play `fn(*args)`: the board, the search tree and the line of your code that is running.

    It takes the same arguments as `trace`, with `state=` and `on=`.
    """
    run, recording = _record(fn, args, kwargs)
    if run.not_started or not run.events:
        return present(Remark(recording.steps[-1].say))
    return present(player_for(recording))


def _record(
    fn: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Run, Recording]:
    if not callable(fn):
        raise TypeError("Give the function and then its arguments: watch(f, 4), not watch(f(4)).")
    on, state = (_take_option(name, fn, args, kwargs) for name in ("on", "state"))
    if on and on not in boards.BOARDS:
        raise ValueError(f"There is no board {on!r}, only: {', '.join(boards.BOARDS)}.")
    task = task_for(fn)
    values = _in_order(fn, args, kwargs)
    board = boards.make(on or (task.board if task else ""), values)
    case = _as_case(task, values) if task else None
    has_objects = task and isinstance(task.contract, TakesObjects) and task.contract.classes
    title = title_of(task, case.args) if task and case and has_objects else call_text(fn, values)
    run = capture(fn, args, kwargs=kwargs)
    if run.not_started:
        say = unwritten(run.error, "to watch it")
        return run, Recording(title, steps=[Step("end", say)], note=say)
    variable = _variable_called(state, run) if state and run.events else ""
    contract = task.contract if task else None
    script = narrate(run, title, board, None, contract, variable, case, HOST.may_list)
    drawn = script.partial.board if script.partial else None
    remarks = []
    if on and not board:
        remarks.append(f"The board {on!r} does not fit these arguments, so it is not drawn.")
    elif on and drawn is not board:
        which = f"{state} does not fit" if state else "None of the variables fits"
        remarks.append(f"{which} the board {on!r}, so it is not drawn.")
    if state and not drawn:
        remarks.append(
            f"{state} is not drawn: it never holds a small list, grid, set or dictionary."
        )
    script.recording.note = " ".join([*remarks, script.recording.note]).strip()
    return run, script.recording


def _as_case(task: Task, args: list[Any]) -> Case | None:
    """Return the arguments as plain data, if they can be copied."""
    classes = task.contract.classes if isinstance(task.contract, TakesObjects) else {}
    if not any(isinstance(arg, Iterator) for arg in args):  # copying one would use it up
        with suppress(Exception):
            return Case(plain(tuple(args), Census(classes)))
    return None


def _take_option(
    name: str, fn: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> str:
    """Remove one of our own keywords from `kwargs` and return it, unless it is meant for `fn`."""
    try:
        signature = inspect.signature(fn)
        unfilled = signature.parameters.keys() - signature.bind_partial(*args).arguments.keys()
    except (TypeError, ValueError):  # the call itself will say what is wrong
        unfilled = set()
    if name not in kwargs or name in unfilled:
        return ""
    if not isinstance(kwargs[name], str):
        example = "queens" if name == "on" else "board"
        raise TypeError(f'{name}= takes a name in quotes, such as {name}="{example}".')
    return str(kwargs.pop(name))


def _variable_called(state: str, run: Run) -> str:
    """Return the full name of a variable, such as `self.board` for "board"."""
    names = dict.fromkeys(name for event in run.events for name in event.changes)
    found = [name for name in names if name.endswith((f".{state}", f"[{state!r}]"))]
    if state in names or (run.ending != "returned" and not found):  # it may have stopped too soon
        return state
    if not found:
        raise ValueError(f"There is no variable {state!r}, only: {', '.join(sorted(names))}.")
    return found[0]


def _in_order(fn: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """Every argument by position, which is how boards take them."""
    try:
        return list(inspect.signature(fn).bind(*args, **kwargs).args if kwargs else args)
    except TypeError:  # the call itself will say what is wrong
        return list(args)
