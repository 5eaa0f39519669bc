"""The options of `backtrail handout` and `backtrail site`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is not there.")]
Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only", metavar="NAME", help="Just this assignment, even an exam. May be repeated."
    ),
]


def handout(folder: Folder, only: Only = None) -> None:
    """Write what students get, as DIR and DIR.zip: notebooks, kit, start page and plain files.

    In a course folder, the notebooks are those of its release/.
    """
    from backtrail_course.publishing.handout import write_handout

    write_handout(folder, only or [])


def site(
    folder: Folder,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Fold each solution under its exercise.")
    ] = False,
    results: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Show what this assignment's solutions give, without their code. May be repeated.",
        ),
    ] = None,
    only: Only = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then serve it to this computer alone, until Ctrl+C.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=1, max=65535, help="For --serve. A browser keeps work by port.")
    ] = 8765,
) -> None:
    """Build the book: static pages in which readers write, check and watch their answers.

    In a course folder, the pages are those of its release/. Without npm, the book is read-only.
    """
    from backtrail_course.publishing.serving import book_server, serve_until_stopped
    from backtrail_course.publishing.site import write_site

    # A port that is taken should be known before the build, which takes a while.
    with book_server(folder, port) if serve else nullcontext() as server:
        write_site(folder, solutions, only or [], results or [])
        if server:
            serve_until_stopped(server)
