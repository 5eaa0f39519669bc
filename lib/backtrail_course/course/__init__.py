"""An instructor's course folder: nbgrader's, plus Backtrail's settings, seed and records."""

import fnmatch
import json
import os
import re
import secrets
import site
import sysconfig
import tomllib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from backtrail_course.atomic import write_whole
from backtrail_course.errors import UserError

if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory

FORMAT = 3
LEAST_MEMORY_MB = 256
SETTINGS_FILE = "backtrail.toml"
PRIVATE = Path(".backtrail")
SEED_FILE = PRIVATE / "seed"

_DAMAGED_GRADEBOOK = (
    "the gradebook is damaged: restore gradebook.db from a backup. Failing that, move it away, run "
    "backtrail init . and collect and grade again; what was entered in formgrader is then lost"
)


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    confine: bool = True
    memory_mb: int = 1024
    partial_credit: list[str] = field(default_factory=list)  # assignments
    early_feedback: list[str] = field(default_factory=list)  # those sent before their deadline


@dataclass(frozen=True)
class Course:
    coursedir: "CourseDirectory"

    @property
    def root(self) -> Path:
        return Path(self.coursedir.root)

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root)

    @property
    def format(self) -> int:
        return read_settings(self.root).format  # afresh, since a command may raise it

    @cached_property
    def seed(self) -> str:
        if seed := read_seed(self.root):
            return seed
        lost = f"{SEED_FILE} is missing, empty or damaged"
        has_ledger = (self.root / PRIVATE / "ledger.json").exists()
        if not any(map(self.students, self.assignments())):
            raise UserError(f"{lost}: restore it, or run backtrail init . for a new seed")
        collect = (
            "run backtrail collect --roster on any LMS downloads again (their extensions and "
            f"hand-in times are kept in {PRIVATE}/), "
        )
        raise UserError(
            f"{lost}: restore it, and anything else lost from {PRIVATE}/, from a backup. "
            "Failing that, write a long random word to "
            f"{SEED_FILE}, {'' if has_ledger else collect}and grade again; "
            "the hidden inputs will be new, so marks may move"
        )

    @contextmanager
    def gradebook(self) -> Iterator["Gradebook"]:
        """Open the gradebook. Whatever goes wrong with the database is told in one line."""
        from nbgrader.api import Gradebook
        from sqlalchemy import exc, make_url

        url = make_url(self.coursedir.db_url)
        path = Path(url.database or "")
        if url.get_backend_name() == "sqlite" and path.is_file() and not path.stat().st_size:
            raise UserError(_DAMAGED_GRADEBOOK)  # nbgrader would start afresh, without a word
        try:
            with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
                yield gradebook
        except exc.DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorname", "")
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                message = "the gradebook is locked by another program: close that, and try again"
            elif code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                message = _DAMAGED_GRADEBOOK
            else:
                message = f"the gradebook cannot be used: {' '.join(str(error.orig).split())}"
            raise UserError(message) from None

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """A folder of nbgrader's step "source", "release", "submitted", "autograded"..."""
        tree = getattr(self.coursedir, f"{step}_directory")
        return self.root / str(self.coursedir.format_path(tree, student, assignment))

    def feedback_zip(self, assignment: str) -> Path:
        """The file for Moodle, which holds a copy of every feedback page."""
        return Path(self.root, self.coursedir.feedback_directory, f"{assignment}.zip")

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
        sources = self.folder("source", "any").parent.glob("[!.]*/[!.]*.ipynb")
        return sorted({path.parent.name for path in sources})

    def gives_partial_credit(self, assignment: str) -> bool:
        known = [*self.assignments(), *(path.stem for path in self.root.glob("lessons/*.md"))]
        for name in (name for name in self.settings.partial_credit if name not in known):
            raise UserError(
                f"{SETTINGS_FILE}: partial_credit: this course has no chapter {name!r}, "
                f"only: {', '.join(dict.fromkeys(known))}"
            )
        return assignment in self.settings.partial_credit

    def is_exam(self, assignment: str) -> bool:
        """Return whether its master or its release says so, since they may be out of step."""
        folders = (self.folder(step, assignment) for step in ("source", "release"))
        for path in (path for folder in folders for path in folder.glob("[!.]*.ipynb")):
            try:
                if json.loads(path.read_bytes())["metadata"].get("backtrail", {}).get("exam"):
                    return True
            except (ValueError, LookupError, TypeError, AttributeError):
                name = "/".join(path.parts[-3:])
                raise UserError(f"{name} is damaged, or is not a notebook") from None
        return False

    def require(self, assignment: str) -> str:
        """Return the assignment's name, without the slash that a shell may have added."""
        name = assignment.rstrip("/")
        if name not in self.assignments():
            known = ", ".join(self.assignments())
            raise UserError(f"this course has no chapter {name!r}, only: {known}")
        _ = self.seed  # no command may work on without what was stored beside it
        return name

    def raise_format(self, least: int) -> None:
        """Say in the settings that an earlier release can no longer read what is stored here."""
        if self.format < least:
            path = self.root / SETTINGS_FILE
            line = rb"""(?m)^([^#\n]*\bformat["']?\s*=\s*)\d+"""
            write_whole(path, re.sub(line, rb"\g<1>%d" % least, path.read_bytes()))


def read_seed(root: Path) -> str:
    try:
        seed = (root / SEED_FILE).read_text(encoding="utf-8-sig").strip()
    except (FileNotFoundError, UnicodeDecodeError):
        return ""
    return "" if "\0" in seed else seed


def provide_seed(root: Path) -> None:
    """Give a course a seed if it has none, unless work was handed in under one that is lost."""
    if read_seed(root):
        return
    if (root / SETTINGS_FILE).exists():
        course = open_course(root)
        if any(map(course.students, course.assignments())):
            _ = course.seed  # refuses, and says what to do
    (root / PRIVATE).mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(root / SEED_FILE, f"{secrets.token_hex(16)}\n".encode())


def cache_folder() -> Path:
    """Return the user's folder for what Backtrail can make again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "backtrail")


def read_settings(root: Path) -> Settings:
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
            example = '["midterm"]' if usual == [] else str(usual).lower()
            wanted = "is no setting" if usual is None else f"should be like {example}"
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
    read_settings(root)  # before the slow import, so that a wrong folder is reported at once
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
