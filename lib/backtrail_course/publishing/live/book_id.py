"""The name under which readers' browsers keep their work on a course, wherever its book is put."""

import secrets
from pathlib import Path

from backtrail_course.atomic import write_whole
from backtrail_course.course import SETTINGS_FILE

ID_FILE = Path("book-id.txt")


def book_id() -> str:
    """Return the id of the course in this folder, which is made the first time that it is needed.

    It is public, so it owes nothing to the seed, and it outlasts a change of seed.
    """
    if not Path(SETTINGS_FILE).is_file():
        return "built-in"
    if not ID_FILE.exists() or not ID_FILE.read_bytes().strip():
        write_whole(ID_FILE, f"{secrets.token_hex(8)}\n".encode())
        print(f"Wrote {ID_FILE}. Keep it with the course: readers' answers are saved under it.")
    return ID_FILE.read_text("utf-8-sig", "replace").strip()
