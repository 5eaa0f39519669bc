"""Find the work in a student's folder, whatever it is called. The folder is only ever read."""

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from backtrail.catalog import chapter_ids, likely_chapters
from backtrail.exams.answer_text import answers_in
from backtrail.running.cells import MOST_BYTES, Cell, Unreadable, defines, is_notebook, read_cells
from backtrail.running.misnamed import misnamed
from backtrail.running.statements import answers, is_starter, split
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.giveaways import is_imported
from backtrail_course.grading.digests import digest
from backtrail_course.grading.grouping import Key
from backtrail_course.grading.plan import Master, Plan
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.finding import answers_to, without_answers
from backtrail_course.grading.questions.reading import read_answer

MOST_FILES = 1000
MOST_DEPTH = 50
LITTER = {"__MACOSX", "__pycache__", "feedback"}
RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # written by nbgrader, not the student


@dataclass
class Submission:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)  # by master
    files: dict[str, bytes] = field(default_factory=dict)  # everything that is not a notebook
    notes: list[str] = field(default_factory=list)
    # Answers to questions with points are in no cell of `notebooks`, and so are never run.
    answers: dict[Key, GivenAnswer] = field(default_factory=dict)
    answer_texts: dict[Key, str] = field(default_factory=dict)


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the folder's files, but no link: one could lead to the master or a classmate."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        if len(Path(parent).relative_to(folder).parts) > MOST_DEPTH:
            raise Unreadable(f"it has folders nested more than {MOST_DEPTH} deep")
        folders[:] = sorted(name for name in folders if name not in LITTER and name[0] != ".")
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def work_digest(folder: Path) -> str:
    def of(path: Path) -> str:
        size = path.stat().st_size
        return digest(path.read_bytes()) if size <= MOST_BYTES else str(size)

    try:
        parts = [(str(path.relative_to(folder)), of(path)) for path in files_in(folder)]
    except (OSError, Unreadable) as error:  # which `read_submission` will report
        parts = [("", str(error))]
    return digest(ascii(parts).encode())


def read_submission(folder: Path, plan: Plan) -> Submission:
    """Return the work in a folder. Raises Unreadable where a mark would be a guess."""
    paths = list(files_in(folder))
    if len(paths) > MOST_FILES:
        raise Unreadable(f"the folder holds more than {MOST_FILES} files")
    submission = Submission()
    given = {*RECEIPTS, *(Path(name).name for name in plan.files if not name.endswith(".py"))}
    own = [path for path in paths if path.name not in given]
    unclaimed = [path for path in own if is_notebook(path) and not _named_for(path, plan)]
    for master in plan.masters:
        named = [path for path in own if _named_for(path, plan) == master.name]
        if len(plan.masters) == 1:
            submission.notebooks[master.name] = _choose(own, master, submission.notes)
        elif any(map(is_notebook, named)) or (named and master.chapter.tasks):
            submission.notebooks[master.name] = _choose(named, master, submission.notes)
        elif unclaimed:
            name = unclaimed[0].name
            raise Unreadable(f"{master.name}.ipynb is missing: if {name} is it, rename that")
        else:
            submission.notebooks[master.name] = []
            submission.notes.append(f"{master.name}.ipynb was not handed in.")
    if not any(submission.notebooks.values()):
        raise Unreadable(f"no file is named for a notebook of {plan.assignment}")
    for master in (each for each in plan.masters if each.questions):
        _take_answers(submission, master)
    room = MOST_BYTES
    folders = {parent for name in plan.files for parent in Path(name).parents}
    top = Path(os.path.commonpath([path.parent for path in own]))  # a zipped folder, often
    for path in paths:
        if ".ipynb" not in path.name.lower() and path.name not in RECEIPTS:
            if (room := room - path.stat().st_size) < 0:
                raise Unreadable(f"with {path.name} the other files pass {MOST_BYTES >> 20} MB")
            place = path.relative_to(top if path.is_relative_to(top) else folder)
            # The instructor's files are laid on top, and a file cannot also be a folder.
            if place not in folders and not plan.files.keys() & set(map(str, place.parents)):
                submission.files[place.as_posix()] = path.read_bytes()
    return submission


def _take_answers(submission: Submission, master: Master) -> None:
    cells = submission.notebooks[master.name]
    for name, asked in master.questions.items():
        found = answers_to(name, cells, master)
        submission.answers[master.name, name] = read_answer(asked, found, cells)
        texts = (replace(each, before="", after="").source(bool(each.id)) for each in found)
        submission.answer_texts[master.name, name] = "\n\n".join(dict.fromkeys(texts))
    submission.notebooks[master.name] = without_answers(cells, master)


def _named_for(path: Path, plan: Plan) -> str:
    """Return the master whose name is in the file's, as in "Copy of Problem_1.ipynb"."""

    def bare(name: str) -> str:
        return re.sub(r"\(\d+\)|\.ipynb.*|[\W_]", "", name.lower())

    fitting = [each.name for each in plan.masters if bare(each.name) in bare(path.name)]
    return max(fitting, key=len, default="")


def _choose(paths: list[Path], master: Master, notes: list[str]) -> list[Cell]:
    proper = f"{master.name}.ipynb"
    found: dict[Path, list[Cell]] = {}
    damaged: list[tuple[Path, str]] = []
    foreign: list[tuple[Path, str]] = []
    unread = [path for path in paths if not (_may_hold_code(path) or _is_readme(path))]
    for path in filter(_may_hold_code, paths):
        try:
            cells = read_cells(path)
        except Unreadable as error:
            (damaged if is_notebook(path) else foreign).append((path, str(error)))
            unread.append(path)
            continue
        if problem := _why_foreign(path, cells, master):
            foreign.append((path, problem))
        else:
            found[path] = cells
    worked = [path for path in found if _has_work(found[path], master)]
    best = sorted(filter(is_notebook, worked), key=lambda path: path.name != proper) or worked
    if damaged:  # the damaged file may be the real one
        remedy = f". To mark {worked[0].name} instead, remove it" if worked else ""
        raise Unreadable(damaged[0][1].removesuffix(".") + remedy)
    if not best and foreign and (not found or any(is_notebook(path) for path, _ in foreign)):
        raise Unreadable(foreign[0][1])
    if not found:
        others = ", ".join(path.name for path in paths)
        raise Unreadable(f"there is no notebook or Python file, only: {others[:200] or 'nothing'}")
    chosen = (best or list(found))[0]
    if not best and unread:
        raise Unreadable(f"{chosen.name} holds no answers, and {unread[0].name} cannot be graded")
    if chosen.name != proper:
        notes.append(f"{chosen.name} was graded as {proper}.")
    cells = found[chosen]
    ours = _attempts(cells, master)
    for path in worked:
        if [cell.source for cell in found[path]] == [cell.source for cell in found[chosen]]:
            continue
        theirs = _attempts(found[path], master)
        if theirs and not ours & theirs and not is_notebook(path):
            cells, ours = _joined(cells, found[path][0]), ours | theirs
            notes.append(f"{path.name} was graded too.")
        elif any(is_imported(path.name, cell.source) for cell in cells if cell.kind == "code"):
            continue  # a part of the chosen work, and no rival to it
        elif path in best or (theirs and not _work(found[path], master) <= _work(cells, master)):
            first, second = (
                p.relative_to(os.path.commonpath([chosen, path])) for p in (chosen, path)
            )
            raise Unreadable(f"{first} and {second} hold different work: keep only one")
        else:
            notes.append(f"{path.name} was not graded.")
    return cells


def _work(cells: list[Cell], master: Master) -> set[str]:
    """Return each answer to a question, and each function beyond a starter, without its layout."""
    given = (each for name in master.questions for each in answers_to(name, cells, master))
    trees = (each.tree for cell in cells if cell.kind == "code" for each in split(cell.source))
    functions = (t for t in trees if isinstance(t, ast.FunctionDef) and not is_starter(t))
    return {*map(ast.dump, functions), *(str([a.name, a.id, a.lines]) for a in given)}


def _joined(cells: list[Cell], script: Cell) -> list[Cell]:
    if len(cells) > 1:
        return [*cells, script]
    return [script._replace(source=f"{cells[0].source}\n\n{script.source}")]


def _is_readme(path: Path) -> bool:
    return "readme" in path.name.lower()


def _may_hold_code(path: Path) -> bool:
    return is_notebook(path) or path.name.lower().endswith((".py", ".py.txt"))


def _why_foreign(path: Path, cells: list[Cell], master: Master) -> str:
    """Return why the file is no attempt at this master, or "" if it is one."""
    tasks = master.chapter.tasks
    ours = {name for name in tasks if any(defines(cell.source, name) for cell in cells)}
    if 2 * len(ours) > len(tasks):
        return ""
    if any(list(answers_in(cell.source, name)) for name in master.questions for cell in cells):
        return ""
    if not is_notebook(path) and any(tasks[name].chapter not in chapter_ids() for name in ours):
        return ""  # the course's own exercise, whatever built-in one shares its name
    likely = likely_chapters(cells)
    chapters = {master.chapter.id, *(task.chapter for task in tasks.values())}
    if likely and not chapters & {each.id for each in likely}:
        if tasks and (is_notebook(path) or ours <= likely[0].tasks.keys()):
            return f"{path.name} is work for {likely[0].id}"
    ids = set(map(grade_id, master.released.cells)) - {"", "reflection"}
    if ours or ids & {cell.id for cell in cells}:
        return ""
    sources = {cell.source for cell in master.released.cells if cell.source}
    if not tasks and sources & {cell.source for cell in cells}:
        return ""
    problem = f"{path.name} holds none of the exercises of {master.name}"
    hints = misnamed([cell.source for cell in cells], master.chapter).values()
    return ". ".join([problem, *hints][:2]).removesuffix(".")


def _attempts(cells: list[Cell], master: Master) -> set[str]:
    names = master.chapter.tasks
    written = {name for name in names if any(answers(cell.source, name) for cell in cells)}
    return written | {name for name in master.questions if answers_to(name, cells, master)}


def _has_work(cells: list[Cell], master: Master) -> bool:
    if master.chapter.tasks:
        return bool(_attempts(cells, master))
    return bool({cell.source for cell in cells} - {cell.source for cell in master.released.cells})
