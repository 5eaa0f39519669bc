"""Each hand-in's own code as a Python file, laid out for MOSS and JPlag."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from backtrail.running.beginning import beginning_in
from backtrail.running.cells import Unreadable
from backtrail.running.statements import Statement, is_starter, parse, split
from backtrail_course.building.plain_file import plain_file, plain_name
from backtrail_course.copying.hand_in_code import given_code, read_code
from backtrail_course.course import Course
from backtrail_course.errors import UserError
from backtrail_course.grading.newer.syntax import runnable
from backtrail_course.grading.plan import Plan
from backtrail_course.ledger.storage import read_ledger

HAND_INS, BASE = "hand-ins", "base"


class OwnCode:
    """Tells a student's code from what was given, in a notebook or in the handout's plain file."""

    def __init__(self, course: Course, plan: Plan) -> None:
        self._course, self._plan = course, plan
        self.given_cells = [cell for master in plan.masters for cell in given_code(plan, master)]
        sources = list(self.given_cells)
        for master in plan.masters:
            with suppress(UserError):  # then the handout has no such file either
                if plain_name(master.released):
                    sources.append(plain_file(master.released, f"{master.name}.ipynb"))
        self._given = {each.text for source in sources for each in split(source)}
        self._given.update(re.findall("^#.*", "\n".join(sources), re.M))

    def text(self, student: str) -> str:
        """Return the student's own code as one file. Raises Unreadable."""
        notebooks = read_code(self._course, self._plan, student).values()
        return _joined(_own_part(cell, self._given) for code in notebooks for cell in code.cells)


@dataclass
class CodeFiles:
    files: dict[str, bytes] = field(default_factory=dict)  # by path
    written: int = 0  # hand-ins
    shared: list[str] = field(default_factory=list)  # these four are lines for the instructor
    blank: list[str] = field(default_factory=list)
    invalid: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def code_files(course: Course, plan: Plan) -> CodeFiles:
    """Return a file for each hand-in, named after its first student, and one of the given code."""
    result, teams = CodeFiles(), read_ledger(course).of(plan.assignment).team_by_student()
    own = OwnCode(course, plan)
    valid = (
        cell for cell in own.given_cells if isinstance(parse(cell), list)
    )  # or JPlag refuses to run
    result.files[f"{BASE}/starter.py"] = _joined(valid).encode()
    firsts: dict[tuple[str, str], str] = {}
    for student in course.chosen_students(plan.assignment):
        try:
            text = own.text(student)
            parsed = parse(runnable(text))
        except Unreadable as error:
            result.unread.append(f"{student}: {error}")
            continue
        group = teams.get(student, "")
        if not text:
            result.blank.append(student)
        elif group and (first := firsts.setdefault((group, text), student)) != student:
            result.shared.append(f"{student}: see {first}.py")
        else:
            result.files[f"{HAND_INS}/{student}.py"] = text.encode()
            result.written += 1
            if isinstance(parsed, SyntaxError):
                result.invalid.append(f"{student}.py: {parsed}".replace("<unknown>, ", ""))
    return result


def _joined(cells: Iterable[str]) -> str:
    return "\n\n".join(cell.strip("\n") + "\n" for cell in cells if cell.strip())


def _own_part(cell: str, given: set[str]) -> str:
    """Return the cell without the statements and comments that were given."""
    statements, lines = list(split(cell)), cell.split("\n")
    dropped = [each for each in statements if _is_given(each, given)]
    if len(dropped) == len(statements):
        return ""
    gone = {each.line + n for each in dropped for n in range(each.text.count("\n") + 1)}
    gone |= {n for n, line in enumerate(lines, 1) if line[:1] == "#" and line in given}
    kept = (line for n, line in enumerate(lines, 1) if n not in gone)
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept))


def _is_given(statement: Statement, given: set[str]) -> bool:
    if isinstance(statement.tree, SyntaxError):
        return False
    # These two differ from today's whenever the points or the kit have changed.
    is_checker = isinstance(statement.tree, ast.If) and "plain_main import" in statement.text
    is_set_up = is_checker or beginning_in(statement) is not None
    return is_set_up or statement.text in given or is_starter(statement.tree)
