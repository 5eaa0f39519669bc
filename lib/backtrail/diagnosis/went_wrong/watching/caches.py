"""Make `functools.cache` report like a memo that the student wrote."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from backtrail.diagnosis.went_wrong.watching.containers import StandIn
from backtrail.diagnosis.went_wrong.watching.sites import CodeSite
from backtrail.diagnosis.went_wrong.watching.watcher import WatchedCall, Watcher
from backtrail.tracing.value_copies import Copier


def visible_cache(cached: Any, sites: list[CodeSite], current: Callable[[], Watcher]) -> Any:
    """Return a stand-in for a function under `functools.cache`, whose memo reports like any other.

    Each use is a call of its own, outside the run's tree. Any other function comes back as it is.
    """
    if not hasattr(cached, "cache_clear") or not inspect.isfunction(plain := cached.__wrapped__):
        return cached
    code, memo = plain.__code__, dict[Any, Any]()
    is_it = (s for s in sites if s.kind == "enter" and s.node.name == code.co_name)
    if not (entry := next(is_it, None)):
        return cached
    lookup, put = (CodeSite(k, entry.node, entry.node, entry.owner) for k in ("lookup", "put"))

    @functools.wraps(plain)
    def remembering(*args: Any, **options: Any) -> Any:
        watcher, key = current(), (*args, *options.items())
        call = WatchedCall(watcher, watcher.running(sys._getframe()), None)
        start = watcher.step(entry, call, ())
        if start.index in watcher.close_ups:
            outer = inspect.getclosurevars(plain)
            held = {
                **outer.globals,
                **outer.nonlocals,
                **dict(zip(entry.names, args, strict=False)),
            }
            start.variables = {k: Copier().copy(v) for k, v in held.items() if not callable(v)}
        if key not in StandIn(call, lookup, (), memo):
            StandIn(call, put, (), memo)[key] = plain(*args, **options)
        call.end = watcher.step(entry, call, (), memo[key])
        watcher.is_switched(call.end)
        return memo[key]

    vars(remembering).update(cache_clear=memo.clear, cache_info=cached.cache_info)
    return remembering
