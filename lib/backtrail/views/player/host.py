"""What the page that shows the players asks of them. A notebook asks nothing; a book does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from backtrail.tracing.recording import Recording


@dataclass
class Host:
    has_script: bool = False  # so a player need not bring a copy
    public_lines: set[str] | None = None  # the only code that may be listed; None allows any
    whose: str = "your"  # before a function's name in a plot's legend

    def allow(self, lines: Iterable[str]) -> None:
        if self.public_lines is not None:
            self.public_lines |= {line.strip() for line in lines}

    def may_list(self, lines: Iterable[str]) -> bool:
        listed = {line.strip() for line in lines} - {""}
        return self.public_lines is None or listed <= self.public_lines

    def fitted(self, recording: Recording) -> Recording:
        """The recording, with no code at all if it lists a line that is not public."""
        if self.may_list(recording.code):
            return recording
        steps = [replace(step, line=None, say=_unquoted(step.say)) for step in recording.steps]
        return replace(recording, code=[], steps=steps, note=_unquoted(recording.note))


def _unquoted(sentence: str) -> str:
    return re.sub(r"`[^`]*`", "…", re.sub(r", at `[^`]*`", "", sentence))


HOST = Host()
