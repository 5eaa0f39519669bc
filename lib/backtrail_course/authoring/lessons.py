"""Read a lesson file: its settings, and the exercises that it places."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from backtrail_course.authoring.lesson_settings import LessonSettings, settings_and_body
from backtrail_course.authoring.loading import import_file, load_exercise
from backtrail_course.authoring.locations import (
    LESSONS,
    OWN,
    ExerciseFile,
    error_at,
    find_exercise,
    suggestion,
)
from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise

DIRECTIVES = ("setup", "exercise", "provide", "reflection", "demo", "by-hand")
DIRECTIVE = re.compile(r"^ {0,3}\{([\w-]+)\}`([^`\n]*)`[ \t]*$", re.M)
_MISPLACED = re.compile(rf"(?<!`)\{{({'|'.join(DIRECTIVES)})\}}.*|```\{{exercise\}}")


class Directive(NamedTuple):
    kind: str
    argument: str
    line: int


@dataclass(frozen=True)
class Lesson:
    """A built-in chapter's lesson.md, or a course's lessons/NAME.md."""

    id: str
    path: Path

    @property
    def course_root(self) -> Path | None:
        return self.path.parents[1] if self.path.parent.name == LESSONS else None

    @property
    def folder(self) -> Path:
        """Where its own exercises are."""
        return self.course_root / OWN if self.course_root else self.path.parent

    @cached_property
    def _whole(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise error_at(self.path, line, "save this file as UTF-8") from None

    @property
    def text(self) -> str:
        """The lesson, less its settings."""
        return settings_and_body(self.path, self._whole)[1].strip("\n") + "\n"

    def line_of(self, text: str) -> int:
        """The first line that holds some text."""
        return self._whole.count("\n", 0, max(self._whole.find(text), 0)) + 1

    @cached_property
    def settings(self) -> LessonSettings:
        return settings_and_body(self.path, self._whole)[0]

    @cached_property
    def directives(self) -> list[Directive]:
        found: list[Directive] = []
        for line, text in enumerate(self._whole.split("\n"), start=1):
            match = DIRECTIVE.fullmatch(text)
            if match and match[1] in DIRECTIVES:
                found.append(Directive(match[1], match[2].strip(), line))
            elif match and (advice := suggestion(match[1], DIRECTIVES)).endswith("?"):
                raise error_at(self.path, line, f"there is no directive {match[1]}{advice}")
            elif _MISPLACED.search(text):
                cause = "a directive stands on a line of its own, written as {exercise}`name`"
                raise error_at(self.path, line, cause)
        return found

    @cached_property
    def placed(self) -> dict[str, ExerciseFile]:
        """Its exercises, own and borrowed, by function and in order."""
        return self._files("exercise", "EXERCISE")

    @cached_property
    def by_hand(self) -> dict[str, ExerciseFile]:
        """Its by-hand questions, own and borrowed, by name and in order."""
        return self._files("by-hand", "BY_HAND")

    def _files(self, wanted: str, declares: str) -> dict[str, ExerciseFile]:
        found: dict[str, ExerciseFile] = {}
        for kind, argument, line in self.directives:
            if kind == wanted:
                home, _, name = argument.rpartition("/")
                home = home or (OWN if self.course_root else self.id)
                if not re.fullmatch(r"[A-Za-z_]\w{0,49}", name, re.ASCII):
                    raise error_at(
                        self.path, line, f"{name!r} should be a function's name, in ASCII"
                    )
                if name in found:
                    called = "an exercise" if kind == "exercise" else "a question"
                    raise error_at(self.path, line, f"{called} called {name} is placed already")
                try:
                    found[name] = find_exercise(home, name, self.course_root, declares)
                except LookupError as error:
                    raise error_at(self.path, line, str(error)) from None
        return found

    @property
    def exercise_names(self) -> list[str]:
        return list(self.placed)

    @property
    def exercises(self) -> list[Exercise]:
        return [self.exercise(name) for name in self.placed]

    def exercise(self, name: str) -> Exercise:
        """The declaration itself, imported here: for samples, tests and benchmarks."""
        return load_exercise(self.placed[name])

    def module(self, name: str) -> ModuleType:
        return import_file(self.folder / f"{name}.py")


def require_usable_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,60}", name, re.ASCII) or name == OWN:
        raise UserError(f"{name!r} cannot name an assignment: use letters, digits, - and _")


def own_lessons(course_root: Path) -> list[Lesson]:
    """The assignments that a course's instructor has written."""
    paths = sorted((course_root / LESSONS).glob("[!._]*.md"))
    return [Lesson(path.stem, path) for path in paths if path.stem.lower() != "readme"]
