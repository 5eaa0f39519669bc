"""Find the work in a student's folder, whatever it is called. The folder is only ever read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from backtrail.checking.files import (
    MOST_BYTES,
    Cell,
    Unreadable,
    defines,
    likely_chapters,
    read_cells,
)
from backtrail.checking.statements import answers
from backtrail_course.building.master import grade_id
from backtrail_course.grading.plan import Master, Plan, digest

MOST_FILES = 1000
LITTER = {"__MACOSX", "__pycache__", "feedback"}
RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # written by nbgrader, not the student


@dataclass
class Submission:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)  # by master
    files: dict[str, bytes] = field(default_factory=dict)  # everything that is not a notebook
    notes: list[str] = field(default_factory=list)


def files_in(folder: Path) -> Iterator[Path]:
    """Links are left out: one could lead to the master, or to a classmate's work."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in LITTER and name[0] != ".")
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def work_digest(folder: Path) -> str:
    def of(path: Path) -> str:
        size = path.stat().st_size
        readable = size <= MOST_BYTES and os.access(path, os.R_OK)
        return digest(path.read_bytes()) if readable else str(size)

    return digest(ascii([(str(p.relative_to(folder)), of(p)) for p in files_in(folder)]).encode())


def read_submission(folder: Path, plan: Plan) -> Submission:
    """Raises Unreadable, with the file's name and the cause, where a mark would be a guess."""
    paths = list(files_in(folder))
    if len(paths) > MOST_FILES:
        raise Unreadable(f"the folder holds more than {MOST_FILES} files")
    submission = Submission()
    for master in plan.masters:
        if len(plan.masters) == 1:
            submission.notebooks[master.name] = _choose(paths, master, submission.notes)
        elif named := [path for path in paths if _is_named_for(path, master, plan)]:
            submission.notebooks[master.name] = _choose(named, master, submission.notes)
        else:
            submission.notebooks[master.name] = []
            submission.notes.append(f"{master.name}.ipynb was not handed in.")
    if not any(submission.notebooks.values()):
        raise Unreadable(f"no file is named for a notebook of {plan.assignment}")
    room = MOST_BYTES
    for path in paths:
        if ".ipynb" not in path.name.lower() and path.name not in RECEIPTS:
            if (room := room - path.stat().st_size) < 0:
                raise Unreadable(f"with {path.name} the other files pass {MOST_BYTES >> 20} MB")
            submission.files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return submission


def _is_named_for(path: Path, master: Master, plan: Plan) -> bool:
    fitting = [each.name for each in plan.masters if path.name.startswith(each.name)]
    return max(fitting, key=len, default=None) == master.name


def _choose(paths: list[Path], master: Master, notes: list[str]) -> list[Cell]:
    proper = f"{master.name}.ipynb"
    found: dict[Path, list[Cell]] = {}
    damaged: list[tuple[Path, str]] = []
    foreign: list[tuple[Path, str]] = []
    for path in filter(_may_hold_code, paths):
        try:
            cells = read_cells(path)
        except Unreadable as error:
            (damaged if _is_notebook(path) else foreign).append((path, str(error)))
            continue
        if problem := _why_foreign(path, cells, master):
            foreign.append((path, problem))
        else:
            found[path] = cells
    worked = [path for path in found if _has_work(found[path], master)]
    rightly_named = [path for path in worked if path.name == proper]
    best = rightly_named or list(filter(_is_notebook, worked)) or worked
    if damaged and not rightly_named:  # the damaged file may be the real one
        raise Unreadable(damaged[0][1])
    if not best and foreign and (not found or any(_is_notebook(path) for path, _ in foreign)):
        raise Unreadable(foreign[0][1])
    if not found:
        others = ", ".join(path.name for path in paths if path.name not in RECEIPTS)
        raise Unreadable(f"there is no notebook or Python file, only: {others[:200] or 'nothing'}")
    if len({tuple(cell.source for cell in found[path]) for path in best}) > 1:
        names = " and ".join(path.name for path in best)
        raise Unreadable(f"{names} hold different work: remove all but one")
    chosen = (best or list(found))[0]
    if chosen.name != proper:
        notes.append(f"{chosen.name} was graded as {proper}.")
    notes += [f"{path.name} was not graded." for path in worked if path not in best]
    return found[chosen]


def _is_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower() and path.suffix.lower() != ".py"


def _may_hold_code(path: Path) -> bool:
    return _is_notebook(path) or path.name.lower().endswith((".py", ".py.txt"))


def _why_foreign(path: Path, cells: list[Cell], master: Master) -> str:
    """Empty if the file is an attempt at this master."""
    tasks = master.chapter.tasks
    ours = {name for name in tasks if any(defines(cell.source, name) for cell in cells)}
    if 2 * len(ours) > len(tasks):
        return ""
    likely = likely_chapters(cells)
    chapters = {master.chapter.id, *(task.chapter for task in tasks.values())}
    if likely and not chapters & {each.id for each in likely}:
        if tasks and (_is_notebook(path) or ours <= likely[0].tasks.keys()):
            return f"{path.name} is work for {likely[0].id}"
    ids = set(map(grade_id, master.released.cells)) - {"", "reflection"}
    if ours or ids & {cell.id for cell in cells}:
        return ""
    sources = {cell.source for cell in master.released.cells if cell.source}
    if not tasks and sources & {cell.source for cell in cells}:
        return ""
    return f"{path.name} holds none of the exercises of {master.name}"


def _has_work(cells: list[Cell], master: Master) -> bool:
    if master.chapter.tasks:
        names = master.chapter.tasks
        return any(answers(cell.source, name) for cell in cells for name in names)
    return bool({cell.source for cell in cells} - {cell.source for cell in master.released.cells})
