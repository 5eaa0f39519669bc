"""The options of `backtrail sudoku`."""

from pathlib import Path
from typing import Annotated

import typer


def sudoku(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE|PUZZLE|-",
            help="A file of puzzles, one puzzle's 81 cells, or - for standard input.",
        ),
    ],
    explain: Annotated[
        bool, typer.Option("--explain", help="List every step with its reason.")
    ] = False,
    take_any: Annotated[
        bool, typer.Option("--any", help="Take the first solution and look for no other.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object per puzzle.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write one puzzle's steps as a self-contained player."),
    ] = None,
) -> None:
    """Solve Sudoku puzzles, and tell the deductions from the guesses.

    Exit code 0: every puzzle is solved.
    Exit code 1: one is multiple, unsolvable or contradictory.
    Exit code 2: one is malformed, or the input cannot be read.
    """
    from backtrail_course.sudoku.running import Options, run

    raise typer.Exit(run(source, Options(explain, take_any, json, html)))
