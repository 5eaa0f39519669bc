"""`backtrail gradescope`."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from backtrail_course.commands.printing import print_list
from backtrail_course.course import open_course
from backtrail_course.wording import counted, figure


class Visibility(StrEnum):
    """Gradescope's words for when students see a test."""

    AFTER_PUBLISHED = auto()
    AFTER_DUE_DATE = auto()
    VISIBLE = auto()
    HIDDEN = auto()


def gradescope(
    name: str,
    file: Annotated[Path, typer.Argument(metavar="FILE.zip")],
    marks: Annotated[
        Visibility, typer.Option(help="When students see their marks and the hidden results.")
    ] = Visibility.AFTER_PUBLISHED,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The container's memory, as set in Gradescope.")
    ] = 768,
) -> None:
    """Write an autograder for Gradescope, which marks an assignment as `grade` does."""
    course = open_course()
    assignment = course.require(name)
    from backtrail_course.gradescope.results import points_by_hand
    from backtrail_course.gradescope.zipping import write_autograder

    plan, added = write_autograder(course, assignment, file, marks.value, memory)
    by_hand = points_by_hand(plan)
    print(f"Wrote {file}. Keep it from students: it holds the hidden tests and their solutions.")
    print(
        "Upload it to a programming assignment in Gradescope, with Autograder Points set to "
        f"{figure(plan.points - sum(by_hand.values()))}."
    )
    lines = (f"{exercise}: {counted(worth, 'point')}" for exercise, worth in by_hand.items())
    print_list("Left to Gradescope's rubrics, so enable manual grading", lines)
    print_list("It also installs what the assignment imports", added)
    if plan.limits.memory_mb < course.settings.memory_mb:
        print(
            f"In a container of {memory} MB, students' code gets {plan.limits.memory_mb} MB, "
            f"not the {course.settings.memory_mb} of memory_mb. See --memory."
        )
    if marks is Visibility.VISIBLE:
        print("Students will see at once any hidden input that they fail, and can submit again.")
        if plan.questions:
            print(
                "The marks for questions wait until the due date, since each gives its answer away."
            )
