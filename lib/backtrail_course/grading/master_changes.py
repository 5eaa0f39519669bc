"""Let a master gain, lose or change graded cells after students have handed in."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, preprocessors
from traitlets import Unicode

from backtrail_course.course import Course
from backtrail_course.course.store import Stored
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.records import CellMark

_ENTERED = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}
_SET_ASIDE = Stored(
    dict[str, dict[str, Any]], "removed/{}/{}", "delete it and lose the marks of removed cells"
)


class SaveCells(preprocessors.SaveCells):  # type: ignore[misc]
    """nbgrader's step, without its refusal to add or remove cells.

    Manual marks and comments on a removed cell are set aside, and return if the cell does.
    """

    root = Unicode(help="The course folder.").tag(config=True)

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except api.MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            self._reshape(notebook)
        super()._create_notebook(nb)

    def _reshape(self, notebook: Any) -> None:
        db = self.gradebook.db
        root, keys = Path(self.root), (self.assignment_id, notebook.name)
        set_aside = _SET_ASIDE.read(root, *keys)
        kinds = [
            (api.GradeCell, notebook.grade_cells, self.new_grade_cells, [api.Grade]),
            (api.SolutionCell, notebook.solution_cells, self.new_solution_cells, [api.Comment]),
            (api.TaskCell, notebook.task_cells, self.new_task_cells, [api.Grade, api.Comment]),
            (api.SourceCell, list(notebook.source_cells), self.new_source_cells, []),
        ]
        for _, old, new, tables in kinds:
            for cell in (cell for cell in old if cell.name not in new):
                for table in tables:
                    for row in db.query(table).filter_by(cell_id=cell.id):
                        entered = {column: getattr(row, column) for column in _ENTERED[table]}
                        if any(value is not None for value in entered.values()):
                            set_aside[_key(table, cell.name, row.notebook.student.id)] = entered
                        db.delete(row)
                db.delete(cell)
        if set_aside:
            _SET_ASIDE.write(root, set_aside, *keys)
        for kind, old, new, tables in kinds:
            for name in new.keys() - {cell.name for cell in old}:
                cell = kind(id=api.new_uuid(), name=name, notebook_id=notebook.id, **new[name])
                db.add(cell)
                for table in tables:
                    for submitted in notebook.submissions:
                        entered = set_aside.pop(_key(table, name, submitted.student.id), {})
                        db.add(table(cell_id=cell.id, notebook_id=submitted.id, **entered))
        db.commit()
        if _SET_ASIDE.path(root, *keys).exists():
            _SET_ASIDE.write(root, set_aside, *keys)


def _key(table: Any, cell: str, student: str) -> str:
    return f"{student}/{cell}/{table.__tablename__}"


def marks_set_aside(root: Path, assignment: str, student: str, mark: CellMark) -> dict[str, Any]:
    """Return what a person entered for a cell that the master no longer has, by column."""
    set_aside = _SET_ASIDE.read(root, assignment, mark.notebook)
    return set_aside.get(_key(api.Grade, mark.name, student), {})


def bring_up_to_date(course: Course, gradebook: api.Gradebook, plan: Plan) -> None:
    """Make the gradebook's cells those of the masters in source/."""
    assignment = gradebook.update_or_create_assignment(plan.assignment)
    stored = {
        notebook.name: {cell.name: cell.checksum for cell in notebook.source_cells}
        for notebook in assignment.notebooks
    }
    gradebook.db.commit()
    for name in stored.keys() - {master.name for master in plan.masters}:
        has_marks = gradebook.find_notebook(name, plan.assignment).max_score
        if assignment.submissions and has_marks:  # they would go on counting towards the total
            raise UserError(f"{name}.ipynb has marks but is gone from source/: put it back")
        gradebook.remove_notebook(name, plan.assignment)
    for master in plan.masters:
        marks = (cell.metadata.get("nbgrader", {}) for cell in master.with_tests.cells)
        wanted = {each["grade_id"]: each["checksum"] for each in marks if "checksum" in each}
        if stored.get(master.name) != wanted:
            where = {"notebook": master.name, "assignment": plan.assignment}
            resources = {"nbgrader": {**where, "db_url": course.coursedir.db_url}}
            SaveCells(root=str(course.root)).preprocess(master.with_tests, resources)
    gradebook.db.expire_all()
