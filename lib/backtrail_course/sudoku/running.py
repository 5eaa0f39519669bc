"""Stream puzzles from their source, through a solver, to the output."""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import cast, get_args

from backtrail_course.errors import UserError
from backtrail_course.sudoku import printing
from backtrail_course.sudoku.entries import Entry, Malformed, Puzzle
from backtrail_course.sudoku.explaining import ExplainedStep
from backtrail_course.sudoku.reader import read_bytes, read_text
from backtrail_course.sudoku.verdicts import Status, Verdict, decide

EXIT_CODES = {"solved": 0, "multiple": 1, "unsolvable": 1, "contradictory": 1, "malformed": 2}


@dataclass(frozen=True)
class Options:
    explain: bool
    take_any: bool
    json: bool
    html: Path | None


def run(source: str, options: Options) -> int:
    """Report on every puzzle, and return the exit code."""
    entries = _entries(source)
    if options.html:
        entries = _only_one(entries, source, options.html)
    tally = _tally(_report(number, entry, options) for number, entry in enumerate(entries, 1))
    if tally.total() > 1 and not options.json:
        counts = ", ".join(f"{tally[s]} {s}" for s in get_args(Status) if tally[s])
        print(f"\n{tally.total()} puzzles: {counts}")
    return max(EXIT_CODES[status] for status in tally)


def _report(number: int, entry: Entry, options: Options) -> Status:
    events: list[ExplainedStep] = []
    if isinstance(entry, Malformed):
        verdict = Verdict("malformed", str(entry))
    else:
        listen = events.append if options.explain or options.html else None
        verdict = decide(entry.cells, take_any=options.take_any, listen=listen)
    steps = [printing.log_line(event) for event in events] if options.explain else []
    if options.json:
        data = printing.as_json(entry, verdict)
        print(json.dumps(data | {"steps": steps} if options.explain else data))
    else:
        heading = ("\n" if number > 1 else "") + f"Puzzle {number} (line {entry.line})"
        print("\n".join([heading, *steps, printing.as_text(entry, verdict)]))
    if options.html and isinstance(entry, Puzzle):
        from backtrail.views.player import page
        from backtrail_course.sudoku.playing import record

        options.html.write_text(page(record(entry.cells, events, verdict)), encoding="utf-8")
    return verdict.status


def _entries(source: str) -> Iterator[Entry]:
    if source == "-":
        yield from read_bytes(_chunks(cast(BufferedIOBase, sys.stdin.buffer)))
    elif os.path.isdir(source):
        raise UserError(f"{source} is a folder; name a file of puzzles")
    elif os.path.exists(source):  # unlike Path.exists, this allows a name too long for a file
        with open(source, "rb") as file:
            yield from read_bytes(_chunks(file))
    elif _looks_like_a_name(source):
        raise UserError(f"there is no file called {source}")
    else:
        yield from read_text(source)


def _looks_like_a_name(source: str) -> bool:
    letters = len(re.findall(r"[^\W\d_xX]", source))
    cells = len(re.findall(r"[\d._*xX]", source))
    return "\n" not in source and letters > 0 and cells < 40


def _chunks(stream: BufferedIOBase) -> Iterator[bytes]:
    while chunk := stream.read1(16_384):
        yield chunk
        sys.stdout.flush()  # a program at the other end of a pipe may be waiting for its answer


def _only_one(entries: Iterator[Entry], source: str, html: Path) -> Iterator[Entry]:
    first_two = list(islice(entries, 2))
    if len(first_two) > 1:
        raise UserError(f"--html plays one puzzle, but another starts at line {first_two[1].line}")
    if html.exists() and os.path.exists(source) and html.samefile(source):
        raise UserError(f"--html would overwrite the puzzle in {source}; choose another name")
    return iter(first_two)


def _tally(statuses: Iterator[Status]) -> Counter[Status]:
    """Count them. A terminal shows a running total, unless the reports are scrolling past on it."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        return Counter(statuses)
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "Puzzles done: {task.completed:,.0f}", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        task, tally = progress.add_task("", total=None), Counter[Status]()
        for status in statuses:
            tally[status] += 1
            progress.advance(task)
        return tally
