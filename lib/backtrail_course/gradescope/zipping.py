"""Write the zip that an instructor uploads to Gradescope."""

import io
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import backtrail_course
from backtrail_course.atomic import write_whole
from backtrail_course.building.kit import kit_package
from backtrail_course.building.writing import Files, files_under
from backtrail_course.course import LEAST_MEMORY_MB, Course
from backtrail_course.errors import UserError
from backtrail_course.gradescope.plans import PLANS_FILE, Plans, full_plan, packed, visible_plan
from backtrail_course.gradescope.requirements import imported_requirements, own_requirements
from backtrail_course.gradescope.results import automatic_cells
from backtrail_course.grading.outside_tests import require_confinable
from backtrail_course.grading.plan import Plan, make_plan
from backtrail_course.grading.proving import prove

GRADER_MB = 320  # of a container's memory, for all but the student's code
SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(
    course: Course, assignment: str, path: Path, visibility: str, container_mb: int
) -> tuple[Plan, list[str]]:
    """Write the zip. Return the plan in it, and the packages that it adds to Backtrail's."""
    _require_private(course, path)
    plan = make_plan(course, assignment)
    _require_gradable(plan)
    if container_mb < (least := GRADER_MB + LEAST_MEMORY_MB):
        raise UserError(f"the autograder needs a container with at least {least} MB")
    memory_mb = min(plan.limits.memory_mb, container_mb - GRADER_MB)
    plan = replace(plan, limits=replace(plan.limits, memory_mb=memory_mb))
    prove(course, plan, reference_only=True)  # within the container's memory
    added = imported_requirements(course, plan)
    files = {
        **files_under(Path(__file__).with_name("files")),
        **{f"lib/{name}": content for name, content in _library(plan).items()},
        **{n: c for each in plan.questions.values() if each.is_own for n, c in each.files.items()},
        PLANS_FILE: packed(Plans(full_plan(plan), visible_plan(plan), visibility)),
        "requirements.txt": "\n".join([*own_requirements(), *added, ""]).encode(),
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
    }
    write_whole(path, _zipped(files))
    path.chmod(0o600)
    return plan, added


def _require_private(course: Course, path: Path) -> None:
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise UserError(f"{path} is no name for the autograder: name a file that ends in .zip")
    for step in ("source", "release"):
        if path.resolve().is_relative_to(course.folder(step, "any").parent.resolve()):
            raise UserError(f"students would get {path} with their notebook: name another folder")


def _require_gradable(plan: Plan) -> None:
    for master in plan.masters:
        if not master.is_python:
            raise UserError(f"{master.name} is not a Python notebook, so it cannot be confined")
        require_confinable(master, remedy="Change it: on Gradescope all code is confined")
    if not automatic_cells(plan):
        raise UserError(f"{plan.assignment} has no test cell, so it needs no autograder")


def _library(plan: Plan) -> Files:
    """Return Backtrail itself. Only a search by hand needs any code of the built-in chapters."""
    staff = files_under(Path(backtrail_course.__file__).parent, "backtrail_course/")
    unused = ("backtrail_course/chapters/", "backtrail_course/publishing/")
    names = [name for name in staff if not name.startswith(unused)]
    if any(each.files for each in plan.questions.values()):
        names += [name for name in staff if name.startswith(unused[0]) and name.endswith(".py")]
    return kit_package() | {name: staff[name] for name in names}


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            # A checkout on Windows may have given the scripts line ends that bash refuses.
            content = content.replace(b"\r\n", b"\n") if name in SCRIPTS else content
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
