"""An instructor's course folder: nbgrader's, plus Backtrail's settings, seed and records."""

import fnmatch
import os
import site
import sysconfig
import tomllib
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from backtrail_course.errors import UserError

if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

FORMAT = 1
LEAST_MEMORY_MB = 256
SETTINGS_FILE = "backtrail.toml"
PRIVATE = Path(".backtrail")
SEED_FILE = PRIVATE / "seed"


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    confine: bool = True
    memory_mb: int = 1024


@dataclass(frozen=True)
class Course:
    coursedir: "CourseDirectory"

    @property
    def root(self) -> Path:
        return Path(self.coursedir.root)

    @cached_property
    def settings(self) -> Settings:
        return _read_settings(self.root)

    @cached_property
    def seed(self) -> str:
        if not (self.root / SEED_FILE).is_file():
            raise UserError(f"{SEED_FILE} is missing: restore it, or run backtrail init . anew")
        return (self.root / SEED_FILE).read_text(encoding="utf-8").strip()

    def gradebook(self) -> "Gradebook":
        from nbgrader.api import Gradebook

        return Gradebook(self.coursedir.db_url, self.coursedir.course_id)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """A folder of nbgrader's step "source", "release", "submitted", "autograded"..."""
        tree = getattr(self.coursedir, f"{step}_directory")
        return self.root / str(self.coursedir.format_path(tree, student, assignment))

    def students(self, assignment: str) -> list[str]:
        """Everybody with a folder under submitted/ for the assignment."""
        before, after = str(self.folder("submitted", assignment, "\0")).split("\0")
        found = Path(before).glob("*/")
        return sorted(each.name for each in found if Path(f"{each}{after}").is_dir())

    def chosen_students(self, assignment: str) -> list[str]:
        """Those that nbgrader's `--student` and `student_id_exclude` leave."""
        everybody, pattern = self.students(assignment), self.coursedir.student_id
        chosen = [pattern] if pattern in everybody else fnmatch.filter(everybody, pattern)
        if not chosen:
            wanted = self.folder("submitted", assignment, pattern).relative_to(self.root)
            raise UserError(f"nothing has been handed in: there is no folder {wanted}")
        excluded = self.coursedir.student_id_exclude.split(",")
        return [student for student in chosen if student not in excluded]

    def assignments(self) -> list[str]:
        sources = self.folder("source", "any").parent.glob("[!.]*/*.ipynb")
        return sorted({path.parent.name for path in sources})

    def require(self, assignment: str) -> str:
        """The assignment's name, which a shell may have completed with a slash."""
        name = assignment.rstrip("/")
        if name not in self.assignments():
            known = ", ".join(self.assignments())
            raise UserError(f"this course has no chapter {name!r}, only: {known}")
        return name


def _read_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not path.is_file():
        raise UserError(
            f"{root} is not a course folder (it has no {SETTINGS_FILE}): "
            "go to one, or make one with backtrail init DIR"
        )
    found = read_toml(path)
    if isinstance(found.get("format"), int) and found["format"] > FORMAT:
        raise UserError(f"this course is in format {found['format']}: update Backtrail to open it")
    for name, value in found.items():
        usual = vars(Settings()).get(name)
        if type(value) is not type(usual):
            wanted = "is no setting" if usual is None else f"should be like {str(usual).lower()}"
            raise UserError(f"{SETTINGS_FILE}: {name} {wanted}")
    if found.get("memory_mb", LEAST_MEMORY_MB) < LEAST_MEMORY_MB:
        raise UserError(
            f"{SETTINGS_FILE}: right answers fail with memory_mb under {LEAST_MEMORY_MB}"
        )
    return Settings(**found)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path.name} cannot be read: {error}") from None


def open_course(root: Path | None = None) -> Course:
    """The course in a folder, by default the current one, as its nbgrader_config.py sets it up."""
    root = (root or Path()).resolve()
    _read_settings(root)  # before the slow import, so that a wrong folder is reported at once
    put_scripts_on_path()
    from nbgrader.apps.baseapp import NbGrader
    from nbgrader.coursedir import CourseDirectory

    with chdir(root):
        app = NbGrader(log_level="WARN")
        app.load_config_file()
        coursedir = CourseDirectory(parent=app)
        coursedir.root = str(root)
    return Course(coursedir)


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that is not activated."""
    wanted = [sysconfig.get_path("scripts")]
    if site.ENABLE_USER_SITE:  # where pip puts scripts if it may not write beside Python
        wanted.append(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
    path = os.environ.get("PATH", "").split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join([*(each for each in wanted if each not in path), *path])
