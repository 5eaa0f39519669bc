"""Run an author's code in a Python of its own.

There it sees the files as they are now, sets have the same order on every run, and a solver that
hangs cannot take the command, or formgrader's server, with it.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import backtrail
from backtrail_course.errors import UserError

T = TypeVar("T")

STUCK_SECONDS = 60  # by the clock: the backstop for one long step inside Python itself

_exchange: Path | None = None  # set in the fresh Python alone
_wound_at = 0.0


def in_fresh_python(function: Callable[..., T], *args: Any, hash_seed: int = 0) -> T:
    """Return `function(*args)`, or raise the UserError that it raises."""
    packages = [str(Path(backtrail.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    settings = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(packages)}
    with TemporaryDirectory(prefix="backtrail-") as folder:
        Path(folder, "request").write_bytes(pickle.dumps((function, args)))
        ended = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as m; m.serve()", folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, **settings, "PYTHONUTF8": "1"},
            cwd=folder,
            check=False,
        )
        reply = Path(folder, "reply")
        if not reply.is_file() or (ended.returncode and b"Traceback" in ended.stderr):
            cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"the exercises could not be loaded: {cause}")
        result: T = pickle.loads(reply.read_bytes())
    if isinstance(result, UserError):
        raise result
    return result


def if_stuck(error: UserError | None, seconds: float = 0) -> None:
    """Say what to report should the next step, which may take `seconds`, hang or end Python.

    With None the report stays as it is, and only the clock starts again.
    """
    global _wound_at
    if _exchange and error:
        (_exchange / "reply").write_bytes(pickle.dumps(error))
    if _exchange and (error or time.monotonic() > _wound_at + 1):  # each time starts a thread
        _wound_at = time.monotonic()
        faulthandler.dump_traceback_later(STUCK_SECONDS + seconds + 1, exit=True, file=2)


def serve() -> None:
    global _exchange
    _exchange = Path(sys.argv[1])
    function, args = pickle.loads((_exchange / "request").read_bytes())
    try:
        result = function(*args)
    except UserError as error:
        result = error
    (_exchange / "reply").write_bytes(pickle.dumps(result))
    os._exit(0)  # a runaway mutant's thread may still be there
