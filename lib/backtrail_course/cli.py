"""The `backtrail` command. Each command imports Jupyter and nbgrader only once it runs."""

import sys

import typer

from backtrail_course.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def backtrail() -> None:
    """A Jupyter course on enumeration, backtracking and constraint solving."""


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        print(f"backtrail: {error}", file=sys.stderr)
        sys.exit(2)
