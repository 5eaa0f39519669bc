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


# Each has one writer, so needs no lock. A folder for them might be closed to other accounts.
_PLACES = Stored(Whereabouts, "marker-{}", "delete it")


def meet(root: Path, tab: str, here: Whereabouts) -> list[Whereabouts]:
    """Say where this page is, and return where the chapter's other open pages are."""
    here.time = time.time()
    _PLACES.write(root, here, tab)
    others = []
    for path in sorted(_PLACES.path(root, tab).parent.glob("marker-*.json")):
        theirs = path.stem.removeprefix("marker-")
        with suppress(UserError, OSError):  # it costs at most a refused write
            other = _PLACES.read(root, theirs)
            if here.time - other.time > GONE_AFTER_SECONDS:
                path.unlink()
            elif theirs != tab and other.chapter == here.chapter:
                others.append(other)
    return others


def leave(root: Path, tab: str) -> None:
    _PLACES.path(root, tab).unlink(missing_ok=True)
