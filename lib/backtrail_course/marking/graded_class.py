"""What markers do not change: a chapter's questions, and everybody's graded work.

That takes most of a second to read, so it is kept until one of its files changes.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from backtrail_course.course import PRIVATE, SETTINGS_FILE, Course
from backtrail_course.errors import UserError
from backtrail_course.grading.digests import digest
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.records import records_folder
from backtrail_course.ledger.marks import Status, read_marks
from backtrail_course.ledger.storage import read_ledger, upgrade

MOST_KEPT_SECONDS = 60  # since names, and the marks of nbgrader alone, are in no such file


def key_of(question: Question) -> str:
    """Return the name under which the log has a question. A second notebook does not alter it."""
    return "/".join(question.answer)


class GradedClass:
    def __init__(self, course: Course, chapter: str) -> None:
        self.course, self.chapter = course, course.require(chapter)
        self._stamps: dict[str, object] = {}
        upgrade(course)

    def refresh(self) -> None:
        course, chapter, root = self.course, self.chapter, self.course.root
        masters = _stamp(course.folder("source", chapter), root / "exercises", root / SETTINGS_FILE)
        if masters != self._stamps.get("masters"):
            self.course = course = Course(course.coursedir)  # with its settings read afresh
            self.plan = make_plan(course, course.require(chapter))
            self._stamps = {"masters": masters}
        if (ledger := _stamp(root / PRIVATE / "ledger.json")) != self._stamps.get("ledger"):
            self.ledger = read_ledger(course)
            self.register = register = self.ledger.of(chapter)
            teams = (each for each in register.teams().values() if not register.is_divided(each))
            self.teams = {member: team for team in teams if team[1:] for member in team}
            self._stamps["ledger"] = ledger
        before, after = str(course.folder("submitted", chapter, "\0")).split("\0")
        folders = [f"{before}{name}{after}" for name in sorted(os.listdir(before))]
        work = _stamp(records_folder(course, chapter), *folders)
        if work != self._stamps.get("work") or time.monotonic() > self._kept_until:
            marks = read_marks(course, self.ledger, self.plan, {})
            self.marks = {key: m for key, m in marks.items() if m.status is not Status.MISSING}
            self._stamps["work"] = work
            self._kept_until: float = time.monotonic() + MOST_KEPT_SECONDS

    def question(self, key: str) -> Question:
        for question in self.plan.exercises:
            if key_of(question) == key:
                return question
        raise UserError("the master no longer has this question: load the page again")


def _stamp(*paths: Path | str) -> str:
    """Return a word that changes whenever one of these files, or a file in these folders, does."""

    def stamps(path: Path | str) -> Iterator[object]:
        with suppress(OSError):
            stat = os.lstat(path)
            yield stat.st_ino, stat.st_size, stat.st_mtime_ns
            for entry in os.scandir(path):
                if entry.is_dir(follow_symlinks=False):
                    yield from stamps(entry.path)
                else:
                    stat = entry.stat()
                    yield entry.name, stat.st_ino, stat.st_size, stat.st_mtime_ns

    return digest(ascii([each for path in paths for each in stamps(path)]).encode())
