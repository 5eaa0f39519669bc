"""`backtrail code`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from backtrail_course.commands.printing import print_list
from backtrail_course.course import open_course
from backtrail_course.errors import UserError


def code(chapter: str, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write each hand-in's own code as a .py file, for MOSS or JPlag."""
    course = open_course()
    chapter = course.require(chapter)
    from backtrail_course.building.writing import require_usable, write_folder
    from backtrail_course.copying.code_files import BASE, HAND_INS, code_files
    from backtrail_course.grading.plan import make_plan

    require_usable(folder)
    plan = make_plan(course, chapter)
    if not any(master.is_python for master in plan.masters):
        raise UserError(f"{chapter} is not in Python")
    result = code_files(course, plan)
    write_folder(folder, result.files)
    print_list("In their group's file", result.shared)
    print_list("No code of their own, so no file", result.blank)
    print_list(
        "Written as handed in, with a syntax error, so JPlag may leave them out", result.invalid
    )
    print_list("Could not be read", result.unread)
    hand_ins, base = (shlex.quote(str(folder / name)) for name in (HAND_INS, BASE))
    print(f"Hand-ins written to {folder / HAND_INS}: {result.written}. To compare them:")
    print(f"  moss -l python -b {base}/starter.py {hand_ins}/*.py")
    print(f"  java -jar jplag.jar -l python3 -bc {base} {hand_ins}")
