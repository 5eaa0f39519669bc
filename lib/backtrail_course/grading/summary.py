"""A class's results, for the terminal and for nbgrader's log."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from backtrail_course.grading.batch import Graded
from backtrail_course.wording import printable

MOST_DETAILS = 3
NOT_THEIRS = "Answered a puzzle that is not their own"
Item = TypeVar("Item")


def movement(result: Graded) -> str:
    """Return how the mark changed or went on hold, or nothing if it did neither."""
    before, after = result.before, result.after
    if not before or (after and after.total == before.total and after.awaiting <= before.awaiting):
        return ""
    was = f"from {before.total:g}{' (on hold)' if before.awaiting else ''}"
    if after is None:
        return f"{was} to no mark"
    cells = ", ".join(sorted(after.awaiting))
    hold = f" (on hold: use backtrail mark for {cells})" if cells else ""
    if after.total == before.total:
        return f"at {after.total:g}{hold}"
    return f"{was} to {after.total:g}{hold}"


def _heading(result: Graded) -> str:
    before, after = result.before, result.after
    return "Held" if before and after and before.total == after.total else "Moved"


def one_line(result: Graded) -> str:
    said = result.status if result.score is None else f"{result.status}, {result.score:g} points"
    moved = [f"{_heading(result)} {how}."] if (how := movement(result)) else []
    errors = [f"{where}: {what}." for where, what in result.authors_errors.items()]
    strangers = [f"{NOT_THEIRS}: {each}." for each in result.strangers]
    lines = [f"{result.student}: {said}.", *result.details, *errors, *strangers, *moved]
    return printable(" ".join(lines))


def on_authors_errors(results: Sequence[Graded]) -> Iterator[str]:
    """Yield a line for each of the author's lines that stopped on somebody's result."""
    places = sorted({where for result in results for where in result.authors_errors})
    if places:
        yield "Your own code stopped on these results. If one is right, mend it and grade again:"
    for where in places:
        first, *others = (result for result in results if where in result.authors_errors)
        whose = first.student + (f" and {len(others)} more" if others else "")
        yield printable(f"  {where}: {first.authors_errors[where]} ({whose})")


def with_progress(results: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    console = Console(stderr=True)
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield from bar.track(results, total, description=title)


def print_summary(results: Sequence[Graded], title: str, points: float) -> None:
    table = Table("Student", "Automatic mark", "Remarks", title=Text(title), title_justify="left")
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    table.columns[2].overflow = "fold"
    results = sorted(results)
    for result in results:
        by_hand = result.points_by_hand
        out_of = f"{points - by_hand:g}" + (f", and {by_hand:g} by hand" if by_hand else "")
        mark = result.status if result.score is None else f"{result.score:g} / {out_of}"
        remarks = list(dict.fromkeys([*result.lost, *result.details]))
        if len(remarks) > MOST_DETAILS + 1:
            remarks[MOST_DETAILS:] = [f"and {len(remarks) - MOST_DETAILS} more"]
        remarks = [] if result.score is None else remarks
        cells = printable(result.student), mark, "\n".join(map(printable, remarks))
        table.add_row(*map(Text, cells))
    console = Console()
    console.width = console.width if console.is_terminal else 140
    console.print(table)
    for result in filter(movement, results):
        print(printable(f"{_heading(result)}: {result.student}, {movement(result)}"))
    for result in results:
        if result.score is None:
            print(one_line(result._replace(before=None)))
    for line in on_authors_errors(results):
        print(line)
    if strangers := [f"  {r.student}: {each}" for r in results for each in r.strangers]:
        print(f"{NOT_THEIRS}, and the mark stands:", *map(printable, strangers), sep="\n")
    counts = Counter(result.status for result in results)
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())) + ".")
