"""A data file that is written into an author's code, which then runs in any folder."""

import base64
import io
from typing import Any


def carried_file(zipped: str) -> Any:
    """Return what can be opened and read as a Path can."""
    import zipfile  # slow to load, and seldom needed

    return zipfile.Path(io.BytesIO(base64.b64decode(zipped)), "data")


def _open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    if type(file).__module__.startswith("zipfile"):
        return file.open(mode, **({} if "b" in mode else {"encoding": "utf-8"}) | options)
    return open(file, mode, *args, **options)


FILE_NAMES = {"carried_file": carried_file, "open": _open}
"""The global variables that such code needs."""
