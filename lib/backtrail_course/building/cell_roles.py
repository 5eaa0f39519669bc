"""What each cell of a master is for, as nbgrader's metadata and our own record it."""

from typing import Literal

from nbformat import NotebookNode

Role = Literal["statement", "examples", "hints", "answer", "check", "question", "response"]
"""The last two are of a question with points: the cell that asks it, and the one to answer in."""


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def graded(cell: NotebookNode, name: str, points: float | None, solution: bool) -> NotebookNode:
    """The cell, marked for nbgrader as an answer, a test, or an answer that carries points."""
    cell.metadata["nbgrader"] = {
        "grade": points is not None,
        "grade_id": name,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
        **({} if points is None else {"points": points}),
    }
    return cell


def with_role(cell: NotebookNode, exercise: str, role: Role) -> NotebookNode:
    cell.metadata["backtrail"] = {"exercise": exercise, "role": role}
    return cell


def role_of(cell: NotebookNode) -> tuple[str, str]:
    """Return the exercise that the cell belongs to and its role there, or two empty strings."""
    found = cell.metadata.get("backtrail", {})
    return found.get("exercise", ""), found.get("role", "")
