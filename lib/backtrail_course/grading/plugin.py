"""What a course's nbgrader_config.py calls, so that nbgrader's commands grade Backtrail's way.

nbgrader's configurable steps all start after it has found and parsed a notebook by its exact name.
That is too late for a renamed, damaged or `.py` file, so `start` itself is replaced. For a course
that is not configured here, on the same server, nbgrader's own `start` still runs.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from fnmatch import filter as matching
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader import api, dbutil
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.preprocessors import SaveCells

from backtrail_course.building.release_files import ReleaseAssignment, tidy_release, withdraw_gone
from backtrail_course.building.release_steps import release_steps
from backtrail_course.commands.formgrader import patch_formgrader
from backtrail_course.course import PRIVATE, Course, put_scripts_on_path
from backtrail_course.errors import UserError
from backtrail_course.grading.database_file import address_gradebook

_nbgraders_autograde = Autograde.start
_nbgraders_generate = GenerateAssignment.start
_nbgraders_feedback = GenerateFeedback.start


def configure(c: Any, config_file: str) -> None:
    root = Path(config_file).resolve().parent
    put_scripts_on_path()
    c.CourseDirectory.root = c.SaveCells.root = str(root)
    address_gradebook(c, root)
    c.CourseDirectory.course_id = "backtrail"
    c.Exchange.root = str(root / "exchange")
    c.Exchange.cache = str(root / PRIVATE / "exchange-cache")
    c.GenerateAssignment.preprocessors = [
        "backtrail_course.grading.master_changes.SaveCells" if step is SaveCells else step
        for step in release_steps()
    ]
    c.ExchangeFactory.release_assignment = ReleaseAssignment
    c.ExportApp.plugin_class = "backtrail_course.commands.nbgrader_export.Export"
    c.ExchangeFactory.release_feedback = (
        "backtrail_course.commands.nbgrader_feedback.ReleaseFeedback"
    )
    c.Backtrail.configured = True
    Autograde.start = _for_our_courses(_autograde, _nbgraders_autograde)
    GenerateAssignment.start = _for_our_courses(_generate_assignment, _nbgraders_generate)
    GenerateFeedback.start = _for_our_courses(_generate_feedback, _nbgraders_feedback)
    api.get_alembic_version = _gradebook_version
    patch_formgrader()


@cache
def _gradebook_version() -> str | None:
    """Return what nbgrader would start `alembic heads` to learn, which takes a second."""
    from alembic.script import ScriptDirectory

    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


def _for_our_courses(
    ours: Callable[[Any, Course], None], theirs: Callable[[Any], None]
) -> Callable[[Any], None]:
    def start(converter: Any) -> None:
        if "configured" not in converter.config.Backtrail:
            return theirs(converter)
        try:
            ours(converter, Course(converter.coursedir))
        except UserError as error:
            converter.log.error(str(error))
            raise NbGraderException(str(error)) from None

    return start


def _autograde(converter: Any, course: Course) -> None:
    from backtrail_course.commands.grading import grading
    from backtrail_course.grading.plan import make_plan
    from backtrail_course.grading.summary import one_line

    wanted = course.coursedir.assignment_id
    problems = []
    for assignment in matching(course.assignments(), wanted) or [course.require(wanted)]:
        plan = make_plan(course, assignment)
        can_run = hasattr(os, "fork") and all(master.is_python for master in plan.masters)
        if not can_run and not course.settings.confine:
            _nbgraders_autograde(converter)
            return
        options = {"force": converter.force, "create_students": converter.create_student}
        for result in grading(course, plan, course.chosen_students(assignment), **options):
            if result.status == "needs attention":
                problems.append(one_line(result))
            else:
                converter.log.info(one_line(result))
    if problems:
        raise UserError("\n".join(problems))


def _generate_feedback(converter: Any, course: Course) -> None:
    from backtrail_course.commands.nbgrader_feedback import generate_feedback

    generate_feedback(course, converter.log)


def _generate_assignment(converter: Any, course: Course) -> None:
    """nbgrader deletes a release before it makes the next, and leaves none if that fails."""
    from backtrail_course.authoring.lessons import own_lessons
    from backtrail_course.grading.plan import make_plan
    from backtrail_course.grading.proving import prove

    chosen = matching(course.assignments(), course.coursedir.assignment_id or "*")
    for each in (lesson.id for lesson in own_lessons(course.root) if lesson.id in chosen):
        for line in prove(course, make_plan(course, each), reference_only=True):
            converter.log.warning(line)
    for line in [line for each in chosen for line in withdraw_gone(course, each)]:
        converter.log.warning(line)
    releases = course.folder("release", "any").parent
    before = list(releases.glob(course.coursedir.assignment_id or "*"))
    with tempfile.TemporaryDirectory() as spare:
        for folder in filter(Path.is_dir, before):
            shutil.copytree(folder, Path(spare, folder.name))
        try:
            _nbgraders_generate(converter)
        except BaseException:
            shutil.copytree(spare, releases, dirs_exist_ok=True, copy_function=_copy_if_missing)
            raise
        finally:  # nbgrader copies every file, even if it fails later
            for line in [line for each in chosen for line in tidy_release(course, each)]:
                converter.log.warning(line)


def _copy_if_missing(source: str, target: str) -> None:
    if not os.path.exists(target):
        shutil.copy2(source, target)
