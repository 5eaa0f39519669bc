"""Call a function on inputs and write down what happened. Nothing here knows the right answer."""

import functools
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from types import FrameType, FunctionType
from typing import Any

from backtrail.core.authors_errors import last_line_of_contract
from backtrail.core.given_classes import Census
from backtrail.core.live_objects import is_unchanged, is_untouched, live_args
from backtrail.core.outcomes import Ending, Function, Outcome, Place
from backtrail.core.values import Args, TooBig, plain, show
from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.silence import take_printed
from backtrail.running.witness import RAISED, gave_nothing, witnessed

RECURSION_LIMIT = 3000  # as in a Jupyter kernel
DEEPEST = 5000  # no input needs more, and a raised limit would hide runaway recursion

# After one of these, more inputs would only take long to say the same.
_LAST_STRAWS = {"NotImplementedError", "RecursionError", "MemoryError", "SystemExit"}


def call_each(
    fn: Function,
    inputs: Sequence[Args],
    seconds: float,
    invoke: Callable[[Function, Args], object],
    notify: Callable[[Outcome], None] = lambda outcome: None,
) -> list[Outcome]:
    """One outcome per input, ending early after a call that ran away."""
    outcomes: list[Outcome] = []
    home = home_of(fn)

    def work() -> None:
        for args in inputs:
            outcome = call_once(fn, args, invoke, home)
            outcomes.append(outcome)
            notify(outcome)
            if outcome.ending == "too big" or outcome.error in _LAST_STRAWS:
                return

    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(min(depth, DEEPEST))
    try:
        run_limited(work, seconds, progress=lambda: len(outcomes))
    except TimeUp as time_up:
        ending: Ending = "waiting" if time_up.waiting else "too slow"
        stopped = Outcome(ending, place=place_in(fn, time_up.stack))
        notify(stopped)
        return [*outcomes[: len(inputs) - 1], stopped]
    finally:
        sys.setrecursionlimit(depth)
    return outcomes


def call_once(
    fn: Function, args: Args, invoke: Callable[[Function, Args], object], home: dict[str, Any]
) -> Outcome:
    """Return the outcome of one call, with no limit on it."""
    try:
        own_args = live_args(args, home)
        given, own = witnessed(invoke, fn, own_args)
        value = plain(given, own_args.census)
        after = args if is_untouched(own_args, args) else plain(own_args)
        is_same = is_unchanged(after, args) if own_args.census else after == args
    except TimeUp:
        raise
    except TooBig:
        return Outcome("too big")
    except BaseException as error:
        place = place_in(fn, traceback.walk_tb(error.__traceback__))
        line = None if place or gave_nothing(error) else last_line_of_contract(error)
        traceback.clear_frames(error.__traceback__)  # frees what a MemoryError holds on to
        kind = type(error).__name__
        return Outcome("raised", line, None, take_printed(), kind, str(error)[:300], place)
    outcome = Outcome("returned", value, None if is_same else after, take_printed())
    return outcome if own is given else outcome._replace(own=_as_text(own, own_args.census))


def _as_text(result: object, census: Census) -> str:
    """Return "" if there was no result, or it cannot be read. No mark depends on this."""
    try:
        return "" if result is RAISED else show(plain(result, census), 600)
    except Exception:
        return ""


def underlying(fn: Any) -> Any:
    """Return the plain function behind decorators, partials, methods and callable objects."""
    fn = inspect.unwrap(fn)
    if isinstance(fn, functools.partial):
        return underlying(fn.func)
    if inspect.ismethod(fn):
        return underlying(fn.__func__)
    method = inspect.getattr_static(type(fn), "__call__", None)
    return method if isinstance(method, FunctionType) else fn


def home_of(fn: Function) -> dict[str, Any]:
    """Return the global variables among which a function was written."""
    home: dict[str, Any] = getattr(underlying(fn), "__globals__", {})
    return home


def place_in(fn: Function, stack: Iterable[tuple[FrameType, int]]) -> Place | None:
    """The innermost line of a stack that the author of `fn` wrote."""
    home = home_of(fn)
    found = None
    for frame, line in stack:
        if frame.f_globals is home and line:
            found = frame.f_code, line
    if found is None:
        return None
    code, line = found
    return Place(code.co_name, line, linecache.getline(code.co_filename, line).strip()[:200])
