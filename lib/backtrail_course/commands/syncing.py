"""`backtrail sync`."""

from typing import Annotated

import typer

from backtrail_course.commands.collecting import Keep, Take
from backtrail_course.course import open_course


def sync(
    chapter: str,
    yes: Annotated[bool, typer.Option("--yes", help="Send without asking, as from cron.")] = False,
    assignment: Annotated[
        str | None, typer.Option(metavar="ID", help="The LMS's assignment. It is remembered.")
    ] = None,
    force: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Replace the mark that somebody else gave them."),
    ] = None,
    take: Take = None,
    keep: Keep = None,
) -> None:
    """Fetch new work from the LMS, grade it, and send back marks and feedback pages."""
    course = open_course()
    chapter = course.require(chapter)
    from backtrail_course.commands import sync_steps
    from backtrail_course.ledger.storage import changing_ledger

    with changing_ledger(course) as ledger:
        lms = sync_steps.open_assignment(course, ledger, chapter, assignment, may_ask=not yes)
        ids = sync_steps.fetch(lms, course, ledger, chapter, take or [], keep or [])
        if not course.students(chapter):
            return print("Nothing has been handed in yet.")
        sync_steps.grade(course, chapter)
        sync_steps.send(lms, course, ledger, chapter, ids, force or [], may_ask=not yes)
