"""Read the ledger, or change it under the course's lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from backtrail_course.course import FORMAT, PRIVATE, Course
from backtrail_course.course.lock import locked
from backtrail_course.course.store import Stored
from backtrail_course.ledger import migration
from backtrail_course.ledger.entries import Ledger, Register

_LEDGER = Stored(Ledger, "ledger", "delete it and run backtrail collect again with each download")


def _is_old(course: Course) -> bool:
    if course.format < FORMAT:
        return True
    has_old_files = any((course.root / PRIVATE / name).exists() for name in migration.OLD_FILES)
    return has_old_files and not _LEDGER.path(course.root).exists()


def read_ledger(course: Course) -> Ledger:
    """Return the ledger as it stands. Nothing is written, even in a folder of an earlier format."""
    return migration.old_ledger(course) if _is_old(course) else _LEDGER.read(course.root)


def save_ledger(course: Course, ledger: Ledger) -> None:
    used = {name: each for name, each in ledger.assignments.items() if each != Register()}
    _LEDGER.write(course.root, Ledger(ledger.people, used))


@contextmanager
def changing_ledger(course: Course, wait: bool = True) -> Iterator[Ledger]:
    """Lend the ledger, and save it even after an error, since files may have moved by then."""
    with locked(course, wait):
        upgrade(course)
        ledger = read_ledger(course)
        try:
            yield ledger
        finally:
            save_ledger(course, ledger)


def upgrade(course: Course) -> None:
    """Bring a folder to the present format. The old files count until the new one is whole."""
    if not _is_old(course):
        return
    with locked(course):
        if _is_old(course):  # another command may have done it meanwhile
            migration.convert_marks(course)
            save_ledger(course, migration.old_ledger(course))
            course.raise_format(FORMAT)
            for path in (course.root / PRIVATE / name for name in migration.OLD_FILES):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
