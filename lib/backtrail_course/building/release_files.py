"""Which files an assignment gives to students. A release holds only what its source folder does."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from backtrail_course.atomic import write_whole
from backtrail_course.authoring.data_files import data_files
from backtrail_course.authoring.files_read import digest_of
from backtrail_course.authoring.locations import OWN
from backtrail_course.building.giveaways import giveaways, has_markers
from backtrail_course.building.writing import remove
from backtrail_course.course import PRIVATE, Course
from backtrail_course.errors import UserError

_MACOS_FILES = ["._*", ".DS_Store"]


def source_files(course: Course, assignment: str) -> dict[str, Path]:
    """Return the masters and the files beside them, by their names in a release."""
    found = _files_of(course, "source", assignment)
    kept_once = data_files(course.root / OWN)  # grading follows these, built again or not
    found |= {name: kept_once[name] for name in data_of(course, assignment) if name in kept_once}
    # As in nbgrader, a notebook that is hidden or in a subfolder is neither a master nor copied.
    return {name: found[name] for name in found if not re.fullmatch(r"(\.|.*/).*\.ipynb", name)}


def data_of(course: Course, assignment: str) -> dict[str, str]:
    """Return the digest of each file of exercises/ that the master was built with, by its name."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        master = course.folder("source", assignment) / f"{assignment}.ipynb"
        return dict(json.loads(master.read_bytes())["metadata"]["backtrail"]["data"])
    return {}


def data_copies(
    course: Course, assignment: str, names: Collection[str]
) -> dict[Path, bytes | None]:
    """Return what to write beside the master, for nbgrader and nbval. None is a copy to delete."""
    folder, before = course.folder("source", assignment), data_of(course, assignment)
    wanted = {name: (course.root / OWN / name).read_bytes() for name in names}
    for name in sorted({*before, *wanted}):
        is_ours = not (folder / name).exists() or digest_of(folder / name) == before.get(name)
        if not is_ours and name in wanted and (folder / name).read_bytes() != wanted[name]:
            raise UserError(
                f"source/{assignment}/{name} differs from {OWN}/{name}: "
                f"keep the one that you want in {OWN}/, and delete the other"
            )
        if not is_ours and name not in wanted:
            del before[name]
    return {folder / name: wanted.get(name) for name in {*before, *wanted}}


def kept_back(course: Course, assignment: str) -> dict[str, str]:
    """Return a line on each file of the source folder that students must not get, by its name."""
    return {
        name: f"{assignment}: {name} {cause}, so students do not get it. Move it out of source/."
        for name, cause in giveaways(source_files(course, assignment)).items()
    }


def require_no_markers(assignment: str, name: str, content: bytes) -> None:
    """Refuse a released file that was put there by hand, or before its source was mended."""
    if has_markers(content):
        raise UserError(
            f"release/{assignment}/{name} still holds a solution or a hidden test: "
            f"remove it, or make it anew with nbgrader generate_assignment {assignment} --force"
        )


def gone_from_source(course: Course, assignment: str) -> list[str]:
    """Return the release's files that its source folder, if any, lacks or keeps back."""
    wanted = source_files(course, assignment).keys() - kept_back(course, assignment)
    return [
        name for name in _files_of(course, "release", assignment) if wanted and name not in wanted
    ]


def withdraw_gone(course: Course, assignment: str) -> list[str]:
    """Take out of the release what is gone from source/, and return a line on that, if any."""
    release, gone = course.folder("release", assignment), gone_from_source(course, assignment)
    for path in [path for pattern in _MACOS_FILES for path in release.rglob(pattern)]:
        path.unlink(missing_ok=True)
    kept = PRIVATE / "withdrawn" / assignment  # one that was put there by hand has no other copy
    for name in gone:
        write_whole(course.root / kept / name, (release / name).read_bytes())
        remove(release / name)
    said = f"{assignment}: no longer for students, so moved from the release to {kept.as_posix()}/"
    return [f"{said}: {', '.join(gone)}. Replace any earlier handout or book."] if gone else []


def tidy_release(course: Course, assignment: str) -> list[str]:
    """Withdraw what is gone. Return lines on that, and on the extra files that stay."""
    said = [*kept_back(course, assignment).values(), *withdraw_gone(course, assignment)]
    return said + on_extra_files(assignment, _files_of(course, "release", assignment))


def on_extra_files(assignment: str, names: Iterable[str]) -> list[str]:
    """Return a line that names all but the assignment's own notebook, if there is more."""
    extra = sorted(set(names) - {f"{assignment}.ipynb"})
    return [f"{assignment}: students also get {', '.join(extra)}"] if extra else []


def _files_of(course: Course, step: str, assignment: str) -> dict[str, Path]:
    folder = course.folder(step, assignment)
    found = _files_in(folder, [*course.coursedir.ignore, *_MACOS_FILES])
    return {path.relative_to(folder).as_posix(): path for path in found}


def _files_in(folder: Path, ignored: list[str]) -> Iterator[Path]:
    """nbgrader's find_all_files ignores nothing if the path has a bracket."""
    for path in sorted(folder.glob("*")):
        if not any(fnmatch(path.name, pattern) for pattern in ignored):
            if path.is_dir() and not path.is_symlink():
                yield from _files_in(path, ignored)
            elif path.is_file():
                yield path


class ReleaseAssignment(ExchangeReleaseAssignment):  # type: ignore[misc]
    """`nbgrader release_assignment`, and formgrader's button for it."""

    def copy_files(self) -> None:
        course, assignment = Course(self.coursedir), self.coursedir.assignment_id
        for line in tidy_release(course, assignment):
            self.log.warning(line)
        try:
            for name, path in _files_of(course, "release", assignment).items():
                require_no_markers(assignment, name, path.read_bytes())
        except UserError as error:
            self.fail(str(error))
        super().copy_files()
