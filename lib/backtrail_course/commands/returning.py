"""`backtrail export`, `feedback` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrail_course.commands.printing import require_files
from backtrail_course.course import open_course
from backtrail_course.errors import UserError

_ChapterOrTerm = Annotated[
    str | None, typer.Argument(metavar="CHAPTER", help="Leave it out for the whole term.")
]
_Column = Annotated[
    str | None, typer.Option(metavar="TITLE", help="The sheet's column for this chapter.")
]


def export(
    chapter: _ChapterOrTerm = None,
    *,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    into: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="A fresh sheet from the LMS, or any class list."),
    ] = None,
    column: _Column = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, help="The column's maximum, if it states none.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also replace marks that Backtrail did not export.")
    ] = False,
) -> None:
    """Write the marks as a table, or write a chapter's marks and pages for upload to the LMS."""
    require_files(into)
    if (column or out_of) and not into:
        raise UserError("--column and --out-of describe a column of the sheet given with --into")
    if into and not chapter:
        raise UserError("--into takes one chapter's marks: name the chapter")
    if output.suffix.lower() in (".xlsx", ".xls", ".ods", ".db"):
        raise UserError(f"the marks are written as CSV: name the file {output.stem}.csv")
    course = open_course()
    chapter = chapter and course.require(chapter)
    from backtrail_course.commands import results
    from backtrail_course.lms.files.back_end import Files

    if not chapter:
        results.write_term_table(course, output)
    elif into:
        results.write_upload(Files(course, chapter, into, output, column, out_of), force)
    else:
        results.write_table(course, chapter, output)


def feedback(
    chapter: str,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="A fresh sheet from the LMS, for its dates and marks."),
    ] = None,
    column: _Column = None,
) -> None:
    """Write each student's feedback page, and a zip of them to upload to Moodle."""
    require_files(roster)
    course = open_course()
    chapter = course.require(chapter)
    from backtrail_course.commands import results
    from backtrail_course.lms.files.back_end import Files

    results.write_feedback(Files(course, chapter, roster, column=column))


def report(
    chapter: _ChapterOrTerm = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, in reports/.")
    ] = None,
) -> None:
    """Write one page on a chapter's marks and mistakes, or on the class across the term."""
    course = open_course()
    chapter = chapter and course.require(chapter)
    from backtrail_course.commands import results

    path = output or course.root / "reports" / f"{chapter or 'whole-term'}.html"
    results.write_report(course, chapter, path)
    print(f"Open in your browser: {path}")
