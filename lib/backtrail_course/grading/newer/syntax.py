"""Give this Python code that it can read, in place of code in newer syntax."""

import json
import re
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache

from backtrail.running.cells import MOST_CODE_CHARACTERS, Unreadable
from backtrail.running.statements import as_python, parse, without_magics
from backtrail_course.errors import MachineFault
from backtrail_course.grading.newer.names import without_newer_imports

MAY_BE_NEWER = re.compile(
    r"""(?i:\b(?:r?[ft]|[ft]r)["'])|\bexcept\b[^:\n]*[,)\\]|\b(?:type|def|class)[ \t]+\w+\s*[\[=]"""
)
_KILLS = (1, 2, 9, 15)  # SIGHUP, SIGINT, SIGKILL and SIGTERM, which no hand-in can cause
_TURN = threading.Lock()


@lru_cache(maxsize=500)
def runnable(source: str) -> str:
    """Return a cell or file as this Python must have it. Every line keeps its number."""
    if sys.version_info < (3, 14) and MAY_BE_NEWER.search(source):
        if isinstance(parse(as_python(source, without_magics)), SyntaxError):
            source = _rewritten(source)
    return without_newer_imports(source)


def runnable_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files, with each module made runnable."""
    found = dict(files)
    for name, content in files.items():
        if name.endswith(".py") and len(content) <= MOST_CODE_CHARACTERS:
            source = re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", "replace"))
            if (changed := runnable(source)) != source:
                found[name] = changed.encode()
    return found


def _rewritten(source: str) -> str:
    with _TURN:
        process = _rewriter()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(source), file=process.stdin, flush=True)
        if reply := process.stdout.readline():
            return str(json.loads(reply))
        _rewriter.cache_clear()
        process.communicate()
    if -process.returncode in _KILLS:
        raise MachineFault("the system killed LibCST, which reads newer Python")
    raise Unreadable(
        "it has code that may be for a newer Python, and that cannot be rewritten for this one: "
        "grade with Python 3.14, or mend that code"
    )


@cache
def _rewriter() -> "subprocess.Popen[str]":
    """Start LibCST in a process of its own, since deeply nested code can crash its parser."""
    command = [sys.executable, "-P", "-m", f"{__package__}.rewriting"]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
    assert process.stdout
    if not process.stdout.readline():
        last_words = process.communicate()[1].strip().split("\n")[-1]
        raise MachineFault(f"LibCST, which reads newer Python, cannot be started ({last_words})")
    return process
