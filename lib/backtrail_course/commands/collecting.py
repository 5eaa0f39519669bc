"""`backtrail collect`."""

from collections import Counter, defaultdict
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrail_course.commands.printing import print_list, require_files
from backtrail_course.course import open_course
from backtrail_course.errors import UserError

if TYPE_CHECKING:
    from backtrail_course.ledger.entries import Register
    from backtrail_course.lms.collecting import Collected

Take = Annotated[
    list[str] | None,
    typer.Option(metavar="STUDENT", help="Mark the work of theirs that comes now, for their team."),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="STUDENT", help="Mark the work that they have here already. Or: all."),
]


def collect(
    chapter: str,
    download: Annotated[Path, typer.Argument(metavar="ZIP")],
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The LMS's worksheet or gradebook, or any class list."),
    ] = None,
    teams: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The roster's column of teams, or none.")
    ] = None,
    owner: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=STUDENT", help="Say whose a folder or file is. Repeatable."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Confirm every owner that was suggested.")
    ] = False,
    take: Take = None,
    keep: Keep = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take this download's work and times, even if older.")
    ] = False,
) -> None:
    """Take in a zip or a folder of a chapter's submissions."""
    require_files(download, roster)
    if teams is not None and not roster:
        raise UserError("--teams names a column of the sheet given with --roster")
    owners = dict(map(_path_and_student, owner or []))
    course = open_course()
    chapter = course.require(chapter)
    from backtrail_course.ledger.storage import changing_ledger
    from backtrail_course.lms.collecting import collect_from
    from backtrail_course.lms.files.back_end import Files

    files, bundle = Files(course, chapter, roster), course.feedback_zip(chapter)
    with changing_ledger(course) as ledger:
        assignment, before = ledger.of(chapter), deepcopy(ledger.of(chapter))
        with files.reading(download, ledger, teams, owners, accept):
            result = collect_from(
                files, course, ledger, chapter, take=take or [], keep=keep or [], force=force
            )
        if bundle.exists() and assignment != before:
            bundle.unlink()
            result.notes.append(f"{bundle.name} is deleted: feedback or export makes it anew.")
    print_collected(chapter, result, assignment)


def print_collected(chapter: str, result: "Collected", assignment: "Register") -> None:
    from backtrail_course.ledger.shelf import Effect

    by_effect, by_doubt = defaultdict(list), defaultdict(list)
    for student, effect in result.effects.items():
        by_effect[effect].append(student)
    for student, doubt in result.doubts.items():
        by_doubt[doubt].append(student)
    sharing = {team: ids for team, ids in assignment.teams().items() if len(ids) > 1}
    print_list("Resubmitted; what they handed in before is in earlier/", by_effect[Effect.LATER])
    print_list("Mended, in place of work that could not be read", by_effect[Effect.MENDED])
    print_list("A later hand-in stays; --take STUDENT marks this one", by_effect[Effect.OLDER])
    print_list(
        "Teams, whose members share one hand-in",
        (f"{t}: {', '.join(ids)}" for t, ids in sharing.items() if not assignment.is_divided(ids)),
    )
    print_list("Nothing handed in", result.missing)
    print_list("To note", result.notes)
    hint = "; --accept confirms every suggestion" * any("--owner" in e for e in result.unplaced)
    print_list(f"Not placed{hint}", result.unplaced)
    print_list("No mark until you say", (f"{', '.join(s)}: {d}" for d, s in by_doubt.items()))
    counts: Counter[str] = Counter(result.effects.values())
    counts.update({"missing": len(result.missing), "not placed": len(result.unplaced)})
    print(f"{chapter}: {', '.join(f'{n} {effect}' for effect, n in counts.items() if n)}.")


def _path_and_student(typed: str) -> tuple[str, str]:
    path, sign, student = typed.rpartition("=")
    if not (sign and path):
        raise UserError(f"--owner takes PATH=STUDENT, as in 'late work/hw.ipynb=login': {typed}")
    return path.replace("\\", "/").strip("/"), student.strip()
