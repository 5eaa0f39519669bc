"""Lay a student's cells onto the master, so that every graded cell is there once, in its place."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader import utils

from backtrail.running.cells import Cell
from backtrail.running.statements import answers, code_of
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.grading.plan import Master


class Placed(NamedTuple):
    """A cell of the repaired notebook."""

    slot: int | None  # its index in the master; None for a cell that the student added
    cell: Cell | None  # None where the master's own cell stands


class Repaired(NamedTuple):
    placed: list[Placed]
    code: list[str]  # of each of the student's cells, in the student's order
    notes: list[str]


def repair(
    cells: list[Cell], master: Master, readme: str = "", answered: Mapping[str, str] = {}
) -> Repaired:
    """`answered` has the text of the answers to questions, which the cells no longer hold."""
    code, rescued = code_of(cells, master.chapter)
    cells = [
        cell._replace(kind="code", source=source) if source else cell
        for cell, source in zip(cells, code, strict=True)
    ]
    notes = [f"{name} was in a text cell, and was run as code." for name in rescued]
    filled = _match(cells, master, notes)
    notes += _what_differs(cells, filled, master)
    slot_of = {index: slot for slot, index in filled.items()}
    added: defaultdict[int, list[Placed]] = defaultdict(list)
    previous = -1
    for index, cell in enumerate(cells):
        if index in slot_of:
            previous = slot_of[index]
        elif cell.source.strip():
            added[_anchor(cell, index, previous, filled, master)].append(Placed(None, cell))
    placed = added[-1]
    for slot, original in enumerate(master.released.cells):
        own = cells[filled[slot]] if slot in filled else None
        if own and (utils.is_locked(original) or own.source.strip() == original.source.strip()):
            own = None
        if not own and readme and grade_id(original) == "collaboration":
            own = Cell("raw", readme)
        if text := answered.get(grade_id(original)):
            own = Cell("code", text)
        name = asked_for(original)
        if not own and name and "NotImplementedError" in original.source:
            if any(answers(each, name) for each in code if each.strip() != original.source.strip()):
                own = Cell("code", f"# {name} is defined in another cell.")
        placed += [Placed(slot, own), *added[slot]]
    return Repaired(placed, code, notes)


def asked_for(original: NotebookNode) -> str:
    """Return the function that an answer cell is for, or ""."""
    if original.cell_type != "code" or not utils.is_solution(original):
        return ""
    names = re.findall(r"^(?:def|class) (\w+)", original.source, re.M)
    return grade_id(original) if grade_id(original) in names else "".join(names[-1:])


def _match(cells: list[Cell], master: Master, notes: list[str]) -> dict[int, int]:
    """Return the index of the student's cell for each of the master's that they still have."""
    originals = master.released.cells
    filled: dict[int, int] = {}
    taken: set[int] = set()

    def fill(slot: int, candidates: list[int], last: bool) -> None:
        free = [index for index in candidates if index not in taken]
        if free and slot not in filled and grade_id(originals[slot]) not in master.questions:
            filled[slot] = free[-1 if last else 0]
            taken.add(filled[slot])

    by_id, by_text = defaultdict(list), defaultdict(list)
    for index, cell in enumerate(cells):
        by_id[cell.id].append(index)
        by_text[cell.source.strip()].append(index)
    for slot, original in enumerate(originals):
        if name := asked_for(original):
            code = ((i, cell.source) for i, cell in enumerate(cells) if cell.kind == "code")
            attempts = [i for i, source in code if answers(source, name)]
            if len(attempts) > 1:
                notes.append(f"{name} is defined in {len(attempts)} cells: the last one counts.")
            if name in master.chapter.tasks or not by_id[grade_id(original)]:
                fill(slot, attempts, last=True)
    for slot, original in enumerate(originals):
        if name := grade_id(original) or original.get("id"):
            fill(slot, by_id[name], last=utils.is_solution(original))
    for slot, original in enumerate(originals):
        if not utils.is_solution(original):
            fill(slot, by_text[original.source.strip()], last=False)
    for slot, original in enumerate(originals):  # with no id, an answer is known by its place
        if utils.is_solution(original) and (slot == 0 or slot - 1 in filled):
            following = filled.get(slot - 1, -1) + 1
            if following < len(cells) and cells[following].kind == original.cell_type:
                fill(slot, [following], last=False)
    for slot, index in filled.items():  # a written answer, in a new cell under the one meant for it
        original, below = originals[slot], index + 1
        if utils.is_solution(original) and utils.is_grade(original) and below < len(cells):
            untouched = cells[index].source.strip() in ("", original.source.strip())
            if untouched and below not in taken and cells[below].source.strip():
                if cells[below].kind == original.cell_type:
                    filled[slot] = below
    return filled


def _anchor(cell: Cell, index: int, previous: int, filled: dict[int, int], master: Master) -> int:
    """Return the slot after which an added cell goes. An old answer goes above the new one."""
    for slot, original in enumerate(master.released.cells):
        name = grade_id(original)
        if name and filled.get(slot, -1) > index:
            if cell.id == name or (name in master.chapter.tasks and answers(cell.source, name)):
                return min(previous, slot - 1)
    return previous


def _what_differs(cells: list[Cell], filled: dict[int, int], master: Master) -> list[str]:
    if len(cells) <= 1:  # a Python file
        return []
    graded = {slot: cell for slot, cell in enumerate(master.released.cells) if grade_id(cell)}
    kept = {slot: cells[filled[slot]] for slot in graded if slot in filled}
    lists = {
        # A cell that is absent, or of another release, may be the instructor's doing.
        "Put back, having been changed": [
            grade_id(graded[slot])
            for slot, cell in kept.items()
            if utils.is_locked(graded[slot])
            and cell.checksum == graded[slot].metadata.nbgrader.get("checksum")
            and cell.source.strip() != graded[slot].source.strip()
        ],
        "Recognised by content, in a new cell or one that had lost its metadata": [
            grade_id(graded[slot])
            for slot, cell in kept.items()
            if utils.is_solution(graded[slot]) and cell.id != grade_id(graded[slot])
        ],
    }
    notes = [f"{what}: {', '.join(names)}." for what, names in lists.items() if names]
    if (order := [filled[slot] for slot in kept]) != sorted(order):
        notes.append("The cells were out of order, and are shown in the lesson's.")
    return notes
