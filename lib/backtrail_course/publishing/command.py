"""The options of `backtrail handout` and `backtrail site`."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is not there.")]


def handout(folder: Folder) -> None:
    """Write what students get, as DIR and DIR.zip: notebooks, kit, start page and plain files.

    In a course folder, the notebooks are those of its release/.
    """
    from backtrail_course.publishing.handout import write_handout

    write_handout(folder)


def site(
    folder: Folder,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Fold each solution under its exercise.")
    ] = False,
) -> None:
    """Build the book: static pages whose players, questions and hints need no kernel."""
    from backtrail_course.publishing.site import write_site

    write_site(folder, solutions)
