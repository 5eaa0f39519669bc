"""Find which files an author's code rests on, by seeing what Python reads as it runs."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_READINGS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")  # Python's audit events
_NO_DATA = re.compile(r".*\.py|\..*|__pycache__")  # one more exercise changes nothing for the rest


def with_files_read(work: Callable[..., T], *args: Any) -> tuple[T, dict[Path, str]]:
    """Return `work(*args)`, and a digest of each file and folder that this Python has read.

    An audit hook cannot be removed, so this is for a fresh Python.
    """
    files: dict[Path, str] = {}

    def note(name: object) -> None:
        if isinstance(name, str | os.PathLike) and not str(name).endswith(".pyc"):
            if (path := Path(name).absolute()) not in files:
                files[path] = ""  # or reading it here would come back to this line
                files[path] = digest_of(path)

    def hear(event: str, details: tuple[Any, ...]) -> None:
        # Every import lists the folders in which it looks, the course's own among them.
        if event in _READINGS and sys._getframe(1).f_code.co_name != "_fill_cache":
            note(details[0] or ".")

    sys.addaudithook(hear)
    result = work(*args)
    for module in list(sys.modules.values()):  # some were read from their compiled copies
        note(getattr(module, "__file__", None))
    return result, dict(files)


def digest_of(path: Path) -> str:
    """Return a digest of a file's content or a folder's names, or "" if there is neither."""
    with suppress(OSError):
        if path.is_dir():
            names = (name for name in os.listdir(path) if not _NO_DATA.fullmatch(name))
            return hashlib.sha256(ascii(sorted(names)).encode()).hexdigest()[:16]
        if not path.stat().st_size:  # as is a device, or a gauge under /proc
            return "empty"
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""
