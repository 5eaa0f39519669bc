"""Let ordinary work on files succeed in a confined worker's scratch folder."""

import ast
import os
import tempfile
from collections.abc import Callable
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

# Confinement cannot allow these for one folder alone, and `shutil.copy` and its like call them.
_RESULTS: dict[str, object] = {"chmod": None, "utime": None, "chflags": None, "listxattr": ()}


def settle_in(scratch: str) -> None:
    """Keep temporary files there, and skip, not refuse, a change of mode or time inside it."""
    tempfile.tempdir = scratch
    for name in _RESULTS.keys() & vars(os).keys():
        setattr(os, name, _forgiving(getattr(os, name), _RESULTS[name], Path(scratch)))


def adapt_modules(scratch: str, adapt: Callable[[ast.Module, str], None]) -> None:
    """Let `adapt(tree, file)` change each module that is imported from there."""
    usual = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if Path(path).is_relative_to(scratch):
            adapt(data := ast.parse(data, path), os.path.relpath(path, scratch))
        return usual(loader, data, path, *args, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment, method-assign]


def _forgiving(call: Callable[..., object], result: object, scratch: Path) -> Callable[..., object]:
    @wraps(call)
    def attempt(path: Any, *args: Any, **options: Any) -> object:
        try:
            return call(path, *args, **options)
        except PermissionError:
            if isinstance(path, int) or not Path(os.fsdecode(path)).resolve().is_relative_to(
                scratch
            ):
                raise
        os.stat(path)  # a missing file is still an error
        return result

    return attempt
