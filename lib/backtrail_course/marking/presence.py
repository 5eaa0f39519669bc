"""Where each marker is. Servers on one course folder tell one another through small files."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from backtrail_course.course.store import Stored
from backtrail_course.errors import UserError

GONE_AFTER_SECONDS = 20


@dataclass
class Whereabouts:
    who: str = ""
    chapter: str = ""
    question: str = ""
    student: str = ""
    time: float = 0


_PLACES = Stored(Whereabouts, "markers/{}", "delete it")  # one writer apiece, so no lock


def meet(root: Path, tab: str, here: Whereabouts) -> list[Whereabouts]:
    """Say where this page is, and return where the chapter's other open pages are."""
    here.time = time.time()
    _PLACES.write(root, here, tab)
    others = []
    for path in sorted(_PLACES.path(root, tab).parent.glob("*.json")):
        with suppress(UserError, OSError):  # it costs at most a refused write
            other = _PLACES.read(root, path.stem)
            if here.time - other.time > GONE_AFTER_SECONDS:
                path.unlink()
            elif path.stem != tab and other.chapter == here.chapter:
                others.append(other)
    return others


def leave(root: Path, tab: str) -> None:
    _PLACES.path(root, tab).unlink(missing_ok=True)
