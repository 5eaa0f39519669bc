"""Tell the machine's faults from a hand-in's, taking no worker's word for either."""

import errno
import re
import sys
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from backtrail.running.cells import Cell
from backtrail.running.program import IMPORT_SECONDS
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.errors import MachineFault, UserError
from backtrail_course.grading.marking import Marked, mark
from backtrail_course.grading.plain_cells import Bench, PlainCell, error_in
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.sandbox import Sandboxes
from backtrail_course.grading.submission import Submission

MOST_IMPORTS = 50

# What the names and modes of a hand-in's own files can cause.
_ODD_FILES = {errno.EACCES, errno.EEXIST, errno.EILSEQ, errno.EISDIR, errno.ELOOP}
_ODD_FILES |= {errno.ENAMETOOLONG, errno.ENOTDIR}
# The limits that a sound package can run into in a worker.
_LIMITS = {"PermissionError", "MemoryError", "CellTimeoutError"}
_ALWAYS_THERE = {"backtrail", *sys.stdlib_module_names}  # every worker starts with the kit loaded
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+))", re.M)


def is_the_machines(error: BaseException) -> bool:
    """Return whether an error is of a kind that says nothing about the hand-in."""
    if isinstance(error, OSError):
        return error.errno not in _ODD_FILES
    if type(error).__module__.startswith(("distributed.", "concurrent.")):  # lost or cancelled
        return True
    return isinstance(error, UserError | ImportError | MemoryError | SystemError)


def cause_of(error: BaseException) -> str:
    """Return an error's cause as one line."""
    kind = "" if isinstance(error, UserError | OSError) else f"{type(error).__name__}: "
    shown = "".join(each if each.isprintable() else " " for each in f"{kind}{error}"[:500])
    return " ".join(shown.split()).rstrip(":.")


def blank_submission(plan: Plan) -> Submission:
    """Return the release as a hand-in. A machine that cannot mark that can mark nobody."""
    notebooks = {
        master.name: [
            Cell(cell.cell_type, cell.source, grade_id(cell)) for cell in master.released.cells
        ]
        for master in plan.masters
    }
    return Submission(notebooks)


def mark_soundly(plan: Plan, work: Submission, sandboxes: Sandboxes, earned: float) -> Marked:
    """Return the marks, unless some were lost while a module that the code needs is broken.

    `earned` is what the same work got from the same tests and grader before. If it now gets less,
    every import is in doubt, and otherwise only those of installed packages.
    """
    marked = mark(plan, work, sandboxes)
    automatic = [(each.score, each.points) for each in marked.marks if each.score is not None]
    has_dropped = sum(score for score, _ in automatic) < earned
    if any(score < points for score, points in automatic):
        modules = _imported(plan, work)
        if not has_dropped:
            tops = {name.partition(".")[0] for name in modules}
            modules = {name for name in tops - _ALWAYS_THERE if name in _installed()}
        for name in sorted(modules)[:MOST_IMPORTS]:
            # None of the student's code or files is in it.
            bench = Bench(sandboxes.current(), plan.files, [], IMPORT_SECONDS)
            run = bench.run({0: PlainCell(f"import {name}", "student")})
            error, message = error_in(run.outputs[0])
            if error and (has_dropped or error not in _LIMITS):
                cause = f"{error}: {message.strip()}"
                raise MachineFault(f"{name} cannot be imported on this machine ({cause})")
    return marked


def _imported(plan: Plan, work: Submission) -> set[str]:
    """Return the modules that the hand-in or its tests import, other than its own."""
    cells = [cell for cells in work.notebooks.values() for cell in cells]
    sources = [cell.source for cell in cells if cell.kind == "code"]
    sources += [test for master in plan.masters for test in master.plain_tests.values()]
    files = {name: content for name, content in work.files.items() if name.endswith(".py")}
    sources += [content.decode(errors="replace") for content in files.values()]
    lists = (match[1] or match[2] for source in sources for match in _IMPORT.finditer(source))
    names = {part.split()[0] for each in lists for part in each.split(",") if part.strip()}
    own = {PurePosixPath(name).parts[0].removesuffix(".py") for name in files}
    return {name for name in names if name.partition(".")[0] not in {"", "backtrail_course", *own}}


_installed = cache(packages_distributions)  # slow, and most hand-ins import nothing installed
