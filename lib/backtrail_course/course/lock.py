"""The one lock of a course, held by whatever changes its work, marks or ledger."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from backtrail_course.course import PRIVATE, Course
from backtrail_course.errors import UserError

LOCK_FILE = PRIVATE / "lock"
MOST_WAIT_SECONDS = 20.0

_turns: dict[Path, "threading.RLock"] = {}
_held: set[Path] = set()


class Busy(UserError):
    def __init__(self) -> None:
        super().__init__("another command is changing this course: wait for that to end")


@contextmanager
def locked(course: Course, wait: bool = True) -> Iterator[None]:
    """Hold the lock, or raise Busy. Threads of one server wait for as long as it takes.

    SQLite's lock works on every system where the gradebook does, and ends with its process.
    """
    path = (course.root / LOCK_FILE).resolve()
    turn = _turns.setdefault(path, threading.RLock())
    if not turn.acquire(blocking=wait):
        raise Busy
    with ExitStack() as afterwards:
        afterwards.callback(turn.release)
        if path not in _held:  # or else this thread has it already
            try:
                file = sqlite3.connect(path, timeout=MOST_WAIT_SECONDS * wait)
                afterwards.enter_context(closing(file))
                file.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise Busy from None
                raise UserError(f"{LOCK_FILE} cannot be used: {error}") from None
            _held.add(path)
            afterwards.callback(_held.remove, path)
        yield
