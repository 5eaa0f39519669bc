"""Which course folders a user's Jupyter servers serve: only those that `backtrail mark` named.

Opening a course runs its nbgrader_config.py, so no address may lead to a folder of its own choice.
"""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_data_dir

from backtrail_course.atomic import write_whole

PREFIX = "backtrail/mark"


def _note_on(key: str) -> Path:
    return Path(jupyter_data_dir(), "backtrail", "courses", key)


def offer(root: Path, chapter: str) -> str:
    """Let this user's servers open the course, and return its page's address below their base."""
    key = hashlib.sha256(bytes(root)).hexdigest()[:12]
    write_whole(_note_on(key), bytes(root))
    return f"{PREFIX}/{key}/{quote(chapter, safe='')}"


def offered(key: str) -> Path | None:
    note = _note_on(key)
    return Path(os.fsdecode(note.read_bytes())) if note.is_file() else None
