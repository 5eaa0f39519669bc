"""The `backtrail` command. Each command imports Jupyter and nbgrader only once it runs."""

import gc
import io
import sys

import typer

from backtrail_course.commands.building import build, new
from backtrail_course.commands.code import code
from backtrail_course.commands.collecting import collect
from backtrail_course.commands.connecting import connect
from backtrail_course.commands.gradescope import gradescope
from backtrail_course.commands.grading import grade
from backtrail_course.commands.marking import mark
from backtrail_course.commands.publishing import handout, site
from backtrail_course.commands.returning import export, feedback, report
from backtrail_course.commands.starting import demo, init, lab
from backtrail_course.commands.sudoku import sudoku
from backtrail_course.commands.syncing import sync
from backtrail_course.course.slow_imports import avoid_slow_imports
from backtrail_course.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def backtrail() -> None:
    """A Jupyter course on enumeration, backtracking and constraint solving."""


app.command()(demo)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(lab)
app.command()(init)
app.command()(connect)
app.command()(sync)
app.command()(collect)
app.command()(grade)
app.command()(mark)
app.command()(feedback)
app.command()(export)
app.command()(report)
app.command()(code)
app.command()(gradescope)
app.command()(handout)
app.command()(site)
app.command()(new)
app.command()(build)
app.command()(sudoku)


def main() -> None:
    avoid_slow_imports()
    gc.set_threshold(50_000)  # Jupyter's imports make many objects, and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name must not crash a legacy terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (UserError, OSError) as error:
        print(f"backtrail: {error}", file=sys.stderr)
        sys.exit(2)
    except ImportError as error:
        cause = " ".join(str(error).split())
        print(f"backtrail: this installation is broken, so reinstall it: {cause}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # spares Python a last search of all those objects
