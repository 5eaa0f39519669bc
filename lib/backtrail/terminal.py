"""`python -m backtrail FILE`: the notebook's checks, in a terminal."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from backtrail import catalog
from backtrail.catalog import likely_chapters
from backtrail.checking import diagnosed
from backtrail.core.reports import Report
from backtrail.core.scores import Scoresheet, not_started
from backtrail.core.tasks import Chapter, Unknown
from backtrail.exams.answer_state import state_in
from backtrail.running.beginning import find_beginning
from backtrail.running.calling import RECURSION_LIMIT
from backtrail.running.cells import Cell, Unreadable, defines, is_notebook, read_cells
from backtrail.running.misnamed import misnamed
from backtrail.running.program import Program
from backtrail.running.requirements import module_on_disk
from backtrail.running.statements import code_of
from backtrail.running.trial import try_task
from backtrail.views.report_layout import as_text
from backtrail.views.score_table import LIMITS, total_line
from backtrail.views.typed_answer import TypedAnswer

NEWEST_PYTHON = (3, 14)  # the live book's
_MAY_BE_VERSION = re.compile(
    "syntax error|ImportError|ModuleNotFoundError|AttributeError: module|keyword argument"
)


def check_cells(
    cells: Sequence[Cell], chapter: Chapter, names: Sequence[str]
) -> tuple[list[str], list[Report]]:
    """What went wrong while the cells ran, and a report on each part of each named task."""
    catalog.make_current(chapter)
    program = Program(chapter, read_module=module_on_disk)
    program.run(code_of(cells, chapter)[0])
    reports = [
        diagnosed(fn, chapter.tasks[name], report)
        for name in names
        for fn, _, report in try_task(program, name)
    ]
    cautions = dict.fromkeys(program.answer(name).caution() for name in names)
    return [*program.accidents, *filter(None, cautions)], reports


def _chapters_for(cells: Sequence[Cell], named: str | None) -> list[Chapter]:
    """The chapter that is named, perhaps by its notebook; or else those that the cells may be."""
    if named and not is_notebook(Path(named)):
        return [catalog.chapter(named)]
    cells = read_cells(Path(named)) if named else cells
    beginning = find_beginning(cell.source for cell in cells if cell.kind == "code")
    return [catalog.chapter_of(*beginning)] if beginning else likely_chapters(cells)


def check_file(path: Path, names: Sequence[str], chapter_id: str | None = None) -> int:
    """Print the reports and the points so far, and return the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe lacks most signs
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    cells = read_cells(path)
    code = [cell.source for cell in cells if cell.kind == "code"]
    every = map(catalog.chapter, catalog.chapter_ids())
    chapters = _chapters_for(cells, chapter_id) or [c for c in every if misnamed(code, c)]
    if not chapters:
        raise Unreadable(f"{path.name} defines none of the course's functions")
    fitting = [chapter for chapter in chapters if set(names) <= chapter.tasks.keys()]
    if not fitting:
        wrong = next(name for name in names if name not in chapters[0].tasks)
        known = ", ".join(chapters[0].tasks)
        raise Unknown(f"{chapters[0].id} has no exercise {wrong!r}, only: {known}")
    text = "\n".join(cell.source for cell in cells)
    results = []
    for chapter in fitting:
        nearly = misnamed(code, chapter)
        tried = [name for name in chapter.tasks if defines(text, name) or name in nearly]
        with chdir(path.parent):  # as in Jupyter and in grading, data files lie beside it
            results.append(check_cells(cells, chapter, names or tried))
    chapter, (accidents, reports) = max(
        zip(fitting, results, strict=True), key=lambda each: _cases_passed(each[1][1])
    )
    print(said := "\n".join([*accidents, *map(as_text, reports)]))
    if sys.version_info < NEWEST_PYTHON and _MAY_BE_VERSION.search(said):
        here = "{}.{}".format(*sys.version_info)
        print(f"\nThis is Python {here}. If your code works in a newer one, that may be the cause.")
    present = {name for name in chapter.tasks if defines(text, name)} | {r.name for r in reports}
    absent = [not_started(task) for name, task in chapter.tasks.items() if name not in present]
    sheet = Scoresheet.of(chapter, [*absent, *reports])
    for name, question in chapter.questions.items():
        print(f"\n{name}\n{TypedAnswer(question, state_in(question, [c.source for c in cells]))!r}")
    print("", total_line(sheet), LIMITS, sep="\n")
    counted = [report for report in reports if names or not report.optional]
    return 0 if reports and all(report.status == "passed" for report in counted) else 1


def _cases_passed(reports: list[Report]) -> int:
    return sum(report.overall.passed for report in reports)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m backtrail",
        description="Check your answers. Exits 0 if they pass, 1 if not, 2 on a wrong argument.",
    )
    parser.add_argument("file", type=Path, help="a .py or .ipynb file")
    parser.add_argument("names", nargs="*", metavar="NAME", help="check only these functions")
    parser.add_argument(
        "--chapter",
        help="a chapter or an assignment's notebook, if in doubt",
    )
    options = parser.parse_args()
    sys.path.insert(0, str(options.file.absolute().parent))  # as `python FILE` would
    try:
        return check_file(options.file, options.names, options.chapter)
    except (Unreadable, Unknown, OSError) as error:
        print(f"backtrail: {error}", file=sys.stderr)
        return 2
