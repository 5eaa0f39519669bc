"""A master's questions with points, and the code on which their marks rest."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

from nbformat import NotebookNode

from backtrail import catalog
from backtrail.core.tasks import ExamQuestion
from backtrail.exams.pools import Pool, pool_in
from backtrail.running.beginning import find_beginning
from backtrail_course.authoring.data_files import named_in
from backtrail_course.authoring.locations import CHAPTERS, OWN, ExerciseFile, find_exercise
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.building.exam_keys import ChoiceKey, SearchKey, keys_of
from backtrail_course.by_hand.exam_pool import pool_seed
from backtrail_course.course import Course
from backtrail_course.errors import UserError


@dataclass(frozen=True)
class AskedQuestion:
    """It names no path of this machine, and holds no seed but its own, so that it can travel."""

    released: ExamQuestion
    key: SearchKey | ChoiceKey
    seed: str = ""  # of a search's instances
    files: dict[str, bytes] = field(default_factory=dict)  # the declaration, then what it uses

    @property
    def pool(self) -> Pool:
        return pool_in(self.released.pool)

    @property
    def is_own(self) -> bool:
        return isinstance(self.key, SearchKey) and self.key.home == OWN

    @property
    def sources(self) -> list[str]:
        return [decode_source(text) for name, text in self.files.items() if name.endswith(".py")]

    def gives(self, puzzle: str, ids: Iterable[str]) -> bool:
        """Return whether one of the ids gets the instance with this fingerprint."""
        return puzzle in map(self.pool.fingerprint_for, ids)

    def declaration(self, root: Path) -> ExerciseFile:
        """Return a search's file. `root` is the folder that holds exercises/."""
        top = root if self.is_own else CHAPTERS
        return ExerciseFile(self.key.name, top / next(iter(self.files)))


def asked_in(course: Course, master: NotebookNode, code: list[str]) -> dict[str, AskedQuestion]:
    """Return the questions by their answer cells. `code` is the release's. Raises LookupError."""
    cells = {grade_id(cell) for cell in master.cells}
    if not (keys := {name: key for name, key in keys_of(master).items() if name in cells}):
        return {}
    beginning = find_beginning(code)
    released = catalog.chapter_of(*beginning).questions if beginning else {}
    for name in keys.keys() - released.keys():
        raise UserError(f"its call of backtrail.begin lacks the question {name}: build it again")
    return {name: _asked(course, released[name], key) for name, key in keys.items()}


def _asked(course: Course, released: ExamQuestion, key: SearchKey | ChoiceKey) -> AskedQuestion:
    if isinstance(key, ChoiceKey):
        return AskedQuestion(released, key)
    path = find_exercise(key.home, key.name, course.root, "BY_HAND").path
    files = {p.relative_to(path.parents[1]).as_posix(): p.read_bytes() for p in _used_by(path)}
    return AskedQuestion(released, key, pool_seed(course.seed, key.lesson, key.name), files)


def _used_by(declaration: Path) -> list[Path]:
    """Return the file, those of its folder that it may import, and the data that they name."""
    folder, found, data = declaration.parent, [declaration], dict[str, Path]()
    beside = sorted(folder.rglob("[!.]*.py"))
    for path in found:
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError) as error:
            raise UserError(f"{folder.name}/{path.name} is not valid Python: {error}") from None
        imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
        names = set(re.findall(r"\w+", " ".join(map(ast.unparse, imports))))
        used = (p for p in beside if p.relative_to(folder).parts[0].removesuffix(".py") in names)
        found += [each for each in used if each not in found]
        data |= named_in(ast.unparse(tree), folder)
    return [*found, *data.values()]
