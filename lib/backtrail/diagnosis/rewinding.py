"""An experiment: do the student's undoing for them, and see whether the results get better.

That a variable differs after a branch proves nothing by itself. Results pile up, and a search that
overwrites needs no undo.
"""

import re
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from backtrail.diagnosis.counted_reruns import Probe
from backtrail.diagnosis.unrestored_variables import TracedSearch
from backtrail.running.snapshot import Snapshot


class _Attributes:
    """An object's attributes, read and written like a frame's variables."""

    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __contains__(self, name: str) -> bool:
        return hasattr(self.owner, name)

    def __getitem__(self, name: str) -> Any:
        return getattr(self.owner, name)

    def __setitem__(self, name: str, value: object) -> None:
        object.__setattr__(self.owner, name, value)


def _scope_of(frame: FrameType, own: Any, name: str) -> tuple[Any, str]:
    """The mapping that holds a variable such as `self.board` or `s['path']`, and its key there."""
    key, *parts = re.findall(r"\w+", name)
    scope, outer = own, frame.f_back
    while key not in scope and outer and outer.f_globals is frame.f_globals:
        scope, outer = outer.f_locals, outer.f_back  # only a helper closes over it
    if key not in scope:
        scope = frame.f_globals
    for part in parts:
        owner = scope[key] if key in scope else None
        scope, key = owner if isinstance(owner, dict) else _Attributes(owner), part
    return scope, key


class _Kept:
    """Some variables as one frame sees them now."""

    def __init__(self, frame: FrameType, names: list[str]) -> None:
        own = frame.f_locals
        scopes = {name: _scope_of(frame, own, name) for name in names}
        self.values = {name: scope[key] for name, (scope, key) in scopes.items() if key in scope}
        self.snapshot = Snapshot(*self.values.values())

    def restore(self, frame: FrameType) -> None:
        self.snapshot.restore()
        own = frame.f_locals  # read once: before Python 3.13, reading it again loses the writes
        for name, value in self.values.items():
            scope, key = _scope_of(frame, own, name)
            scope[key] = value


@dataclass
class _Progress:
    entry: _Kept
    line: int = 0
    turns: dict[int, _Kept] = field(default_factory=dict)


class Rewinder(Probe):
    """Every turn of a choosing loop starts alike, and every call ends as it began.

    A search with no such loop may need more: `after_calls` also rewinds after each deeper call.
    """

    def __init__(self, search: TracedSearch, names: list[str], after_calls: bool) -> None:
        self.search, self.names, self.after_calls = search, names, after_calls
        self.frames: dict[FrameType, _Progress] = {}

    def see(self, frame: FrameType, event: str, arg: Any) -> None:
        code = frame.f_code
        if code not in self.search.codes and not self.search.loops.get(code):
            return
        if frame not in self.frames:
            self.frames[frame] = _Progress(_Kept(frame, self.names))
        progress = self.frames[frame]
        if event == "line":
            self._line(frame, progress)
        elif event == "return" and (arg is None or not code.co_flags & CO_GENERATOR):
            del self.frames[frame]
            if code in self.search.codes and (self.search.finds_all or not arg):
                progress.entry.restore(frame)

    def _line(self, frame: FrameType, progress: _Progress) -> None:
        line, previous = frame.f_lineno, progress.line
        progress.line = line
        if self.after_calls and previous in self.search.sites[frame.f_code] and line != previous:
            progress.entry.restore(frame)
        for first, body in self.search.loops[frame.f_code].items():
            if line in body and previous not in body:
                progress.turns = {at: kept for at, kept in progress.turns.items() if at not in body}
                if first in progress.turns:
                    progress.turns[first].restore(frame)
                else:
                    progress.turns[first] = _Kept(frame, self.names)
