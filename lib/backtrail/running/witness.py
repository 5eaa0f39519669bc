"""See what a function itself returns, whatever a contract's `invoke` then makes of that."""

import functools
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from backtrail.core.outcomes import Function
from backtrail.core.values import Args

RAISED = object()


class Witness:
    """Stands in for a function during one `invoke`."""

    def __init__(self, fn: Function) -> None:
        self._fn = fn
        self._calls = 0
        self._result: object = RAISED
        functools.update_wrapper(self, fn, updated=())

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._calls += 1
        self._result = RAISED
        self._result = self._fn(*args, **kwargs)
        return self._result

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__["_fn"], name)


def witnessed(
    invoke: Callable[[Function, Args], object], fn: Function, args: Args
) -> tuple[object, object]:
    """Return what `invoke` returns, and what the function returned to it, or RAISED.

    The second is the first again unless there was just one call, and it gave no iterator.
    """
    witness = Witness(fn)
    value = invoke(fn if isinstance(fn, type) else witness, args)
    is_known = witness._calls == 1 and not isinstance(witness._result, Iterator)
    return value, witness._result if is_known else value


def gave_nothing(error: BaseException) -> bool:
    """Return whether the function had raised, or returned None, when this ended `witnessed`."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    seen = (frame.f_locals.get("witness") for frame in frames if frame.f_code is witnessed.__code__)
    return any(w and w._calls and (w._result is None or w._result is RAISED) for w in seen)
