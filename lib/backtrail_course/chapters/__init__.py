"""The chapters: each a package with a lesson.md and one module per exercise."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise, chapter_id


@dataclass(frozen=True)
class Lesson:
    folder: Path

    @property
    def id(self) -> str:
        return chapter_id(self.folder.name)

    @property
    def text(self) -> str:
        return (self.folder / "lesson.md").read_text(encoding="utf-8")

    @property
    def exercise_names(self) -> list[str]:
        return re.findall(r"^\{exercise\}`(\w+)`$", self.text, re.M)

    @property
    def exercises(self) -> list[Exercise]:
        return [self.exercise(name) for name in self.exercise_names]

    def module(self, name: str) -> ModuleType:
        return import_module(f"{__name__}.{self.folder.name}.{name}")

    def exercise(self, name: str) -> Exercise:
        """An exercise's module is its function's name, in snake case."""
        snake_case = re.sub(r"(?<=[a-zA-Z])(?=[A-Z])", "_", name).lower()
        found: Exercise = self.module(snake_case).EXERCISE
        return found


def lessons() -> list[Lesson]:
    return [Lesson(path.parent) for path in sorted(Path(__file__).parent.glob("ch*/lesson.md"))]


def lesson(chapter: str) -> Lesson:
    for candidate in lessons():
        if candidate.id == chapter:
            return candidate
    known = ", ".join(candidate.id for candidate in lessons())
    raise UserError(f"there is no chapter {chapter!r}, only: {known}")
