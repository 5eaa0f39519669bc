"""`backtrail grade`."""

import sys
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from backtrail_course.course import Course, open_course, read_seed
from backtrail_course.errors import UserError

if TYPE_CHECKING:
    from backtrail_course.grading.batch import Graded
    from backtrail_course.grading.plan import Plan


def grade(
    chapter: str,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="By default, one per core and two more.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
) -> None:
    """Grade a chapter's submissions in parallel, into nbgrader's gradebook."""
    from backtrail_course.grading.sandbox import Limits, Sandboxes

    sys.setswitchinterval(0.001)  # a worker stands idle while its thread waits for a turn
    with closing(Sandboxes(Limits.of(Path().resolve()))) as sandboxes:
        if not scheduler:
            sandboxes.warm_up()  # while nbgrader is being imported
        _grade(chapter, force=force, jobs=jobs, scheduler=scheduler, sandboxes=sandboxes)


def grading(
    course: Course, plan: "Plan", students: list[str], **options: Any
) -> Generator["Graded", None, None]:
    """Yield each student's result, and then give the gradebook its teams' marks and penalties."""
    from backtrail_course.grading.batch import grade_class
    from backtrail_course.grading.records import read_record
    from backtrail_course.ledger.gradebook_copies import update_gradebook
    from backtrail_course.ledger.instance_owners import InstanceOwners
    from backtrail_course.ledger.storage import changing_ledger

    with changing_ledger(course) as ledger:
        owners = InstanceOwners(course, ledger, plan)
        with closing(grade_class(course, plan, students, **options)) as results:
            for each in results:
                record = (
                    read_record(course, plan.assignment, each.student) if plan.questions else None
                )
                yield each._replace(strangers=owners.strangers(each.student, record))
        with suppress(UserError):  # it need not stop grading: no mark goes out until it is mended
            update_gradebook(course, ledger, plan.assignment)


def _begin_cases(thread: ThreadPoolExecutor, name: str, root: Path) -> None:
    """Have a built-in chapter's cases made while nbgrader is imported.

    They are remembered for the plan. Should it need others, or this fail, it makes its own.
    """
    from backtrail.catalog import chapter, chapter_ids
    from backtrail_course.authoring.locations import find_exercise
    from backtrail_course.authoring.preparing import make_cases

    if name in chapter_ids():
        files = [find_exercise(name, task, root) for task in chapter(name).tasks]
        thread.submit(make_cases, files, read_seed(root))


def _grade(chapter: str, **options: Any) -> None:
    with ThreadPoolExecutor(1) as thread:
        _begin_cases(thread, chapter, Path().resolve())
        course = open_course()
        assignment = course.require(chapter)
        from backtrail_course.grading.plan import make_plan
        from backtrail_course.grading.summary import print_summary, with_progress

        students = course.chosen_students(assignment)
        plan = make_plan(course, assignment)
    results = grading(course, plan, students, **options)
    finished: list[Graded] = []
    try:
        with closing(results):
            finished.extend(with_progress(results, len(students), f"Grading {assignment}"))
    except KeyboardInterrupt:
        print("Stopped. The marks so far are saved: run the command again for the rest.")
        raise typer.Exit(130) from None
    finally:
        if finished:  # the next run will call these unchanged, and not say what moved
            print_summary(finished, assignment, plan.points)
    from backtrail_course.commands.results import list_joiners

    with suppress(UserError):  # whatever is wrong stops the marks from going out, and is said then
        list_joiners(course, assignment)
