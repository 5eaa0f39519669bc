"""Spare every command two slow imports, which nbgrader makes and no command needs."""

import importlib
import sys
from functools import partial
from types import ModuleType
from typing import Any

_ARCHIVES = "setuptools.archive_util"


def avoid_slow_imports() -> None:
    """Call this before nbgrader is imported."""
    # jsonschema would take a second to load this, for a check that no notebook's schema asks for.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # All of setuptools would load, and list every package, for `nbgrader zip_collect`.
    stand_in = ModuleType(_ARCHIVES)
    for name in ("unpack_archive", "unpack_tarfile", "unpack_zipfile"):
        setattr(stand_in, name, partial(_call_the_real, stand_in, name))
    sys.modules.setdefault(_ARCHIVES, stand_in)


def _call_the_real(stand_in: ModuleType, name: str, *args: Any, **options: Any) -> Any:
    if sys.modules.get(_ARCHIVES) is stand_in:
        del sys.modules[_ARCHIVES]
    return getattr(importlib.import_module(_ARCHIVES), name)(*args, **options)
