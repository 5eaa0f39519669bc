"""What a student wrote for each answer cell of a master, wherever in the hand-in they put it."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from nbgrader import utils

from backtrail.running.beginning import find_beginning
from backtrail.running.cells import Cell, defines
from backtrail.running.statements import answers, names_in, split
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.grading.digests import cell_essence, digest
from backtrail_course.grading.newer.syntax import runnable
from backtrail_course.grading.plan import Master
from backtrail_course.grading.repair import Repaired, asked_for


class Excerpt(NamedTuple):
    """Some of a cell or file, numbered as the reports number it."""

    first_line: int
    text: str


class OwnWork:
    def __init__(self, master: Master, repaired: Repaired) -> None:
        self.code: dict[str, list[Excerpt]] = {}  # these two by answer cell
        self.prose: dict[str, Cell] = {}
        self.added_below: dict[str, list[Cell]] = {}  # by answer or task: the student's new cells
        self._master = master
        originals = master.released.cells
        given = {_less_its_points(cell.source) for cell in originals} | {""}
        own = [source for source in repaired.code if _less_its_points(source) not in given]
        functions = set(map(asked_for, originals)) - {""}
        below: list[Cell] = []
        for slot, cell in repaired.placed:
            if slot is not None:
                below = self.added_below.setdefault(grade_id(originals[slot]), [])
            elif cell:
                below.append(cell)
            if slot is None or not cell or not utils.is_solution(originals[slot]):
                continue
            name, function = grade_id(originals[slot]), asked_for(originals[slot])
            if originals[slot].cell_type != "code":
                self.prose[name] = cell
                continue
            source = cell.source
            if function and source not in repaired.code:  # a pointer to another cell
                source = next((each for each in own[::-1] if answers(each, function)), source)
            self.code[name] = _excerpts(source, function, functions - {function})
        shown = {each.text for excerpts in self.code.values() for each in excerpts}
        self.other_code = [
            cell.source
            for slot, cell in repaired.placed
            if cell and cell.source in own and cell.source not in shown
            # An earlier release may have worded its set-up cell otherwise.
            if slot is None or not find_beginning([originals[slot].source])
        ]

    def text(self, names: Iterable[str]) -> list[str]:
        return [
            self.prose[name].source
            if name in self.prose
            else "\n".join(each.text for each in self.code.get(name, []))
            for name in names
        ]

    def basis(self, name: str, score: float | None) -> str:
        """Return the digest of a graded cell, its answers and its score. See `CellMark.basis`."""
        cell = self._master.graded[name]
        test = cell_essence(cell.source) if cell.cell_type == "code" else cell.source
        tested = next(each.tested[name] for each in self._master.grouped if name in each.tested)
        points = float(cell.metadata.nbgrader.points)
        attached = (self.prose[each].attachments for each in tested if each in self.prose)
        essence = [test, points, self.text(tested), score, *filter(None, attached)]
        return digest(json.dumps(essence, sort_keys=True).encode())


def _less_its_points(source: str) -> str:
    """Return the source without the line in which one release's set-up differs from another's."""
    return re.sub(r"(?m)^backtrail\.begin\(.*\)$", "", source).strip()


def _excerpts(source: str, function: str, others: set[str]) -> list[Excerpt]:
    """Return all of the source or, if it answers other exercises too, the function and helpers."""
    if not function or not any(defines(source, other) for other in others):
        return [Excerpt(1, source)]
    statements, lines = list(split(runnable(source))), source.split("\n")
    if any(isinstance(each.tree, SyntaxError) for each in statements):
        return [Excerpt(1, source)]
    setters: dict[str, list[int]] = {}
    for index, each in enumerate(statements):
        targets = getattr(each.tree, "targets", [getattr(each.tree, "target", each.tree)])
        for name in (getattr(node, "id", getattr(node, "name", "")) for node in targets):
            setters.setdefault(name, []).append(index)
    waiting, chosen = [function], set()
    while waiting:
        for index in setters.pop(waiting.pop(), []):
            chosen.add(index)
            waiting += names_in(statements[index]) - others
    found = []
    for each in (statements[index] for index in sorted(chosen)):
        found.append(
            Excerpt(each.line, "\n".join(lines[each.line - 1 :][: each.text.count("\n") + 1]))
        )
    return found or [Excerpt(1, source)]
