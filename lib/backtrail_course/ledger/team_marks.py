"""Mark a team's hand-in once: what a person enters for one member holds for the others."""

from collections import defaultdict
from typing import Any

from backtrail_course.ledger.entries import Register
from backtrail_course.ledger.gradebook_rows import CellRow

ENTERED = {"manual_score": "mark", "extra_credit": "extra credit", "manual_comment": "comment"}


def share_entries(rows: list[CellRow], assignment: Register) -> dict[str, Any]:
    """Put the copies into these rows, and return them as `Register.copies` holds them.

    A copy follows its original. Once a person changes or clears it, it is that member's own.
    """
    before = assignment.copies
    copies: dict[str, Any] = {}
    teams = {
        member: (team,)
        for team, members in assignment.teams().items()
        for member in ([] if assignment.is_divided(members) else members)
    }
    cells = defaultdict(list)
    for row in rows if teams or before else []:
        for column in ENTERED.keys() & row.values:
            cells[teams.get(row.student, row.student), row.cell, column].append(row)
    for (_, _, column), members in cells.items():
        values = {copy_key(row, column): row.values[column] for row in members}
        own = {key: n for key, n in values.items() if n not in (None, "", before.get(key))}
        originals = set(own.values())
        for row, (key, value) in zip(members, values.items(), strict=True):
            if key in own:
                continue
            if originals and value in (None, "") and key in before:  # a person took the copy away
                copies[key] = None
                continue
            # Where members were given different marks, a copy stays as it is.
            wanted = value if len(originals) > 1 else next(iter(originals), None)
            if wanted not in (None, ""):
                copies[key] = wanted
            if wanted != value and (wanted is not None or value != ""):
                row.values[column] = wanted
                if column == "manual_score":
                    is_open = wanted is not None or row.values["auto_score"] is None
                    row.values["needs_manual_grade"] = is_open
        if column == "manual_score" and originals:
            _resolve_together([row.values for row in members])
    return copies


def copy_key(row: CellRow, column: str) -> str:
    return f"{row.id}/{column}"


def _resolve_together(grades: list[dict[str, Any]]) -> None:
    resolved = {each["manual_score"] for each in grades if not each["needs_manual_grade"]} - {None}
    for grade in grades:
        if grade["manual_score"] in resolved:
            grade["needs_manual_grade"] = False
