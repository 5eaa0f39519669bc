"""What one call of a student's function did, as plain data."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from backtrail.core.values import Args, show

Function = Callable[..., Any]
Ending = Literal["returned", "raised", "too slow", "waiting", "too big", "died"]


class Place(NamedTuple):
    """A line of the student's code."""

    function: str
    line: int
    text: str


class Outcome(NamedTuple):
    """What one call did, as plain data."""

    ending: Ending
    value: Any = None  # or the line of the contract's code, if that is what raised
    changed: Args | None = None  # the arguments afterwards, if they are not as they were
    printed: str = ""
    error: str = ""  # the exception's class
    message: str = ""
    place: Place | None = None
    own: str | None = None  # what the function returned, as text, if `value` was made out of that

    def result_of(self, call: str, name: str, width: int = 400) -> str:
        """Return the value that a student would see who typed `call`, a contract's spelling."""
        if self.ending != "returned":
            return ""
        is_direct = re.search(rf"(^|; )(list\()?{re.escape(name)}\(", call)
        if self.own is None or not is_direct:
            return show(self.value, width)
        return self.own if len(self.own) <= width else self.own[: width - 1] + "…"
