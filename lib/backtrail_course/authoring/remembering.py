"""Keep what a slow check of the build found, until something that it rests on has changed."""

import hashlib
import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import backtrail
from backtrail_course.authoring.files_read import digest_of
from backtrail_course.course import Course
from backtrail_course.course.store import Stored
from backtrail_course.errors import UserError


@dataclass
class _Finding:
    basis: str = ""
    files: dict[str, str] = field(default_factory=dict)  # a digest of each, by its path
    lines: list[str] = field(default_factory=list)


_FINDINGS = Stored(_Finding, "built/{}", "delete it")


@dataclass
class Memory:
    """One finding in a course's store. It holds while `basis`, and Backtrail, stay the same."""

    course: Course
    name: str
    basis: object

    def recall(self) -> list[str] | None:
        with suppress(UserError):  # a damaged one is simply found again
            kept = _FINDINGS.read(self.course.root, self.name)
            now = {name: digest_of(self.course.root / name) for name in kept.files}
            if (kept.basis, kept.files) == (self._digest(), now):
                return kept.lines
        return None

    def keep(self, lines: list[str], files: dict[Path, str]) -> None:
        """`files` are those that it rests on, as `with_files_read` gives them."""
        root = self.course.root  # a copy of the course must look at its own files
        named = {str(path).removeprefix(f"{root}{os.sep}"): each for path, each in files.items()}
        _FINDINGS.write(root, _Finding(self._digest(), named, lines), self.name)

    def _digest(self) -> str:
        return hashlib.sha256(repr([self.basis, _installation()]).encode()).hexdigest()


@cache
def _installation() -> list[str]:
    """Return what tells this Python and this Backtrail from any other."""
    library = Path(backtrail.__file__).parents[1]
    packages = (library / name for name in ("backtrail", "backtrail_course"))
    paths = sorted(path for package in packages for path in package.rglob("*.py"))
    return [sys.version, sys.prefix, *map(digest_of, paths)]
