"""A chapter's grades and comments, read from nbgrader's gradebook as plain values."""

from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy import Select, select

from backtrail_course.grading.grouping import Key

_COLUMNS = {
    api.Grade: ["auto_score", "manual_score", "extra_credit", "needs_manual_grade"],
    api.Comment: ["manual_comment", "auto_comment"],
}


@dataclass
class CellRow:
    """One student's grade or comment for one cell."""

    table: Any
    id: str
    student: str
    cell: Key
    values: dict[str, Any]  # by column


def submitted_notebooks(chapter: str) -> Select[Any]:
    """Return a query for each student and notebook name in the chapter."""
    submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    return (
        select(submission.student_id, api.Notebook.name)
        .select_from(notebook)
        .join(submission, submission.id == notebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .join(api.Notebook, api.Notebook.id == notebook.notebook_id)
        .where(api.Assignment.name == chapter)
    )


def read_rows(gradebook: api.Gradebook, chapter: str, *conditions: Any) -> list[CellRow]:
    """Return the rows, in two queries. nbgrader's own objects make several for each cell."""
    rows = []
    for table, columns in _COLUMNS.items():
        query = (
            submitted_notebooks(chapter)
            .join(table, table.notebook_id == api.SubmittedNotebook.id)
            .join(api.BaseCell, api.BaseCell.id == table.cell_id)
            .where(*conditions)
            .add_columns(api.BaseCell.name, table.id, *(getattr(table, each) for each in columns))
        )
        for student, notebook, cell, key, *values in gradebook.db.execute(query):
            by_column = dict(zip(columns, values, strict=True))
            rows.append(CellRow(table, key, student, (notebook, cell), by_column))
    return rows
