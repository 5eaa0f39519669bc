"""Where lessons and exercises are kept, and how an error in one of their files is reported."""

import inspect
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from backtrail.core.values import show
from backtrail_course.errors import UserError

OWN = "exercises"  # the course's folder of them, and the home that masters name for them
LESSONS = "lessons"
CHAPTERS = Path(__file__).parents[1] / "chapters"
_UNTELLING = ("self", "rng")


def place(path: Path, line: int) -> str:
    return f"{path.parent.name}/{path.name}, line {line}"


def values_in(frame: FrameType) -> str:
    """Return the end of a message about an error in a function: what its parameters held."""
    names, _, _, values = inspect.getargvalues(frame)
    held = [(name, values[name]) for name in names if name.isidentifier() and name in values]
    shown = [f"{name} = {show(value, 120)}" for name, value in held if name not in _UNTELLING]
    return f", where {frame.f_code.co_name} has {', '.join(shown)}" if shown else ""


def error_at(path: Path, line: int, cause: str) -> UserError:
    """Return the error that names a line of an author's file, and what is wrong there."""
    return UserError(f"{place(path, line)}: {cause}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest one, or else all of them."""
    names = sorted(known)
    if close := get_close_matches(name, names, 1):
        return f": did you mean {close[0]}?"
    return f", only: {', '.join(names)}" if names else ""


def home_of_folder(folder: Path) -> str:
    """A package chNN_some_words is the home NN-some-words."""
    return folder.name.removeprefix("ch").replace("_", "-")


def chapter_folders() -> dict[str, Path]:
    lessons = sorted(CHAPTERS.glob("ch*/lesson.md"))
    return {home_of_folder(path.parent): path.parent for path in lessons}


class ExerciseFile(NamedTuple):
    """Where the exercise for a function is declared."""

    name: str
    path: Path

    @property
    def home(self) -> str:
        return home_of_folder(self.path.parent)


def find_exercise(
    home: str, name: str, course_root: Path | None, declares: str = "EXERCISE"
) -> ExerciseFile:
    """The file named after the function, as it is or in snake case. Raises LookupError."""
    folders = chapter_folders() | ({OWN: course_root / OWN} if course_root else {})
    if home not in folders:
        raise LookupError(f"there is no chapter {home}{suggestion(home, chapter_folders())}")
    snake_case = re.sub(r"(?<=[a-zA-Z])(?=[A-Z])", "_", name).lower()
    paths = {path.stem: path for path in folders[home].glob("*.py")}
    if path := paths.get(name) or paths.get(snake_case):
        return ExerciseFile(name, path)
    known = [stem for stem, path in paths.items() if declares.encode() in path.read_bytes()]
    if home != OWN:
        kind = "exercise" if declares == "EXERCISE" else "by-hand question"
        raise LookupError(f"{home} has no {kind} {name}{suggestion(name, known)}")
    for chapter, folder in chapter_folders().items():
        if (folder / f"{snake_case}.py").is_file():
            raise LookupError(f"there is no {OWN}/{name}.py: to borrow it, write {chapter}/{name}")
    raise LookupError(f"there is no {OWN}/{name}.py{suggestion(name, known)}")
