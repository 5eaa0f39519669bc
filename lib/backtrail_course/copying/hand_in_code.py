"""The Python that was handed in and the Python that was given, whether or not it was graded."""

import re
import textwrap
from pathlib import PurePath
from typing import NamedTuple

from nbgrader import utils

from backtrail.running.cells import MOST_CODE_CHARACTERS, Cell, Unreadable
from backtrail.running.statements import code_of, parse
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.course import Course
from backtrail_course.grading.plan import Master, Plan
from backtrail_course.grading.repair import asked_for, repair
from backtrail_course.grading.submission import read_submission

_MAGIC = re.compile(
    r"^([ \t]*)((?:\w+ *= *)?(?:%%?[a-z]|![^=\n]).*|\?+[\w.]+ *|[\w.]+\?+ *)$", re.M
)


class Code(NamedTuple):
    """Of one notebook."""

    cells: list[str]  # those that are not as they were given, after any file that they import
    scripts: dict[str, str]  # by answer cell, where it asks for no function


def read_code(course: Course, plan: Plan, student: str) -> dict[str, Code]:
    """Return a student's code by notebook. Raises Unreadable."""
    try:
        submission = read_submission(course.folder("submitted", plan.assignment, student), plan)
    except OSError as error:
        raise Unreadable(f"its files cannot be opened: {error.strerror}") from None
    found = {}
    for master in (each for each in plan.masters if each.is_python):
        cells = submission.notebooks[master.name]
        sources, _ = code_of(cells, master.chapter)
        given = {cell.source.strip() for cell in master.released.cells} | {""}
        sources = _imported(sources, submission.files, plan) + sources
        own = [as_python(each) for each in sources if each.strip() not in given]
        found[master.name] = Code(own, _scripts(cells, master))
    return found


def _scripts(cells: list[Cell], master: Master) -> dict[str, str]:
    names = {
        slot: grade_id(cell)
        for slot, cell in enumerate(master.released.cells)
        if cell.cell_type == "code" and utils.is_solution(cell) and not asked_for(cell)
        if grade_id(cell) not in master.questions
    }
    placed = repair(cells, master).placed if names else []
    return {names[slot]: as_python(cell.source) for slot, cell in placed if cell and slot in names}


def given_code(plan: Plan, master: Master) -> list[str]:
    """Return the Python files and the code cells that students were given."""
    cells = [cell.source for cell in master.released.cells if cell.cell_type == "code"]
    return list(map(as_python, _python_in(plan.files) + cells)) if master.is_python else []


def _imported(cells: list[str], files: dict[str, bytes], plan: Plan) -> list[str]:
    """Return the student's Python files that the cells import."""
    lines = re.findall(r"^[ \t]*(?:from|import) .*", "\n".join(cells), re.M)
    names = set(re.findall(r"\w+", " ".join(lines)))
    own = {k: v for k, v in files.items() if PurePath(k).stem in names and k not in plan.files}
    sources = [each for each in _python_in(own) if each not in cells]
    if sum(map(len, sources)) > MOST_CODE_CHARACTERS:
        raise Unreadable(f"the files that it imports have over {MOST_CODE_CHARACTERS:,} characters")
    return sources


def _python_in(files: dict[str, bytes]) -> list[str]:
    contents = (content for name, content in files.items() if name.endswith(".py"))
    return [re.sub(r"\r\n?", "\n", each.decode("utf-8-sig", "replace")) for each in contents]


def as_python(cell: str) -> str:
    """Return the cell with its magics commented out."""
    if not (_MAGIC.search(cell) or cell[:1].isspace()) or isinstance(parse(cell), list):
        return cell
    cell = textwrap.dedent(cell)
    if re.match(r"\s*%%(?!time|capture|prun)", cell):  # the rest is no Python, or is not run
        return textwrap.indent(cell, "# ")
    return _MAGIC.sub(lambda line: f"{line[1]}{'pass  ' if line[1] else ''}# {line[2]}", cell)
