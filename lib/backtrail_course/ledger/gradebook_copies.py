"""Copy into nbgrader's gradebook what the ledger works out, so that formgrader shows it too."""

from nbgrader import api
from sqlalchemy import update

from backtrail_course.course import Course
from backtrail_course.course.timestamp_file import as_stored
from backtrail_course.ledger.entries import Ledger
from backtrail_course.ledger.gradebook_rows import read_rows, submitted_notebooks
from backtrail_course.ledger.marks import entered_marks
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.team_marks import share_entries


def update_gradebook(course: Course, ledger: Ledger, chapter: str) -> None:
    """Store the due date, teams' marks and nbgrader's late penalties, as they stand now."""
    term, assignment = Term(course, ledger), ledger.of(chapter)
    if chapter not in term.chapters:
        return
    with course.gradebook() as gradebook:

        def store(table: type, key: str, **values: object) -> None:
            gradebook.db.execute(update(table).filter_by(id=key).values(values))

        due = as_stored(term.deadlines(chapter).class_date)
        for row in gradebook.db.query(api.Assignment).filter_by(name=chapter):
            row.duedate = due
        rows = read_rows(gradebook, chapter) if assignment.teams() or assignment.copies else []
        before = [dict(row.values) for row in rows]
        copies = share_entries(rows, assignment)
        for row, old in zip(rows, before, strict=True):
            # Only what changed, since a marker may be typing in the same row.
            if changes := {key: value for key, value in row.values.items() if value != old[key]}:
                store(row.table, row.id, **changes)
        table = api.SubmittedNotebook
        query = submitted_notebooks(chapter).add_columns(table.id, table.late_submission_penalty)
        notebooks = [each for each in gradebook.db.execute(query) if term.plugin or each[-1]]
        marks = entered_marks(gradebook, chapter, assignment) if notebooks else {}
        for student, notebook, key, stored in notebooks:
            charges = term.plugins_charges(chapter, student, marks[student])
            if charges is not None and charges.get(notebook) != stored:
                store(table, key, late_submission_penalty=charges.get(notebook))
        gradebook.db.commit()
    assignment.copies, assignment.copied_due = copies, as_stored(term.rules.due.get(chapter))
