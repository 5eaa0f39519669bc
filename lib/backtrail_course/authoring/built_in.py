"""The course that comes with Backtrail, read from the folder chapters/."""

import tomllib

from backtrail_course.authoring.lessons import Lesson
from backtrail_course.authoring.locations import CHAPTERS, chapter_folders
from backtrail_course.errors import UserError


def lessons() -> list[Lesson]:
    return [Lesson(name, folder / "lesson.md") for name, folder in chapter_folders().items()]


def lesson(chapter: str) -> Lesson:
    for candidate in lessons():
        if candidate.id == chapter:
            return candidate
    raise UserError(f"there is no chapter {chapter!r}, only: {', '.join(chapter_folders())}")


def defaults(section: str) -> dict[str, str]:
    """Return a section of chapters/defaults.toml."""
    return dict(tomllib.loads((CHAPTERS / "defaults.toml").read_text(encoding="utf-8"))[section])
