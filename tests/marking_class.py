"""A graded class to mark: a few real hand-ins, and as many copies of them as are wanted."""

import shutil

import nbformat
from nbgrader import api
from sqlalchemy import select

from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.cell_roles import grade_id
from backtrail_course.grading.records import record_path
from backtrail_course.ledger.entries import Enrolment, HandIn
from backtrail_course.ledger.storage import changing_ledger
from backtrail_course.starting.samples import answers_with, filled_in
from courses import FIRST

WRITTEN, CODE = f"{FIRST}/reflection", f"{FIRST}/subsets"
HOSTILE = (
    "Recursion, **because** it can stop early. <script>window.ran = 1</script>"
    '<img src="http://127.0.0.1:9/a.png" onerror="window.ran = 1"> ![b](http://127.0.0.1:9/b.png)'
    '<p id="mark" style="position: fixed">[c](javascript:window.ran=1)</p>'
)
SOUND = (
    "I would change the **recursion**. It can return as soon as the prefix is `00`, which skips "
    "the whole subtree.\n\nThe odometer would still visit each of those strings, only to drop it."
)


def set_points(scratch, points):
    master = scratch.root / "source" / FIRST / f"{FIRST}.ipynb"
    notebook = nbformat.read(master, 4)
    cell = next(each for each in notebook.cells if grade_id(each) == "reflection")
    cell.metadata.nbgrader.points = points
    nbformat.write(notebook, master)


def hand_in(scratch, student, mistake="", **answers):
    """It answers two questions: the code for 4 points, and the written one for 5."""
    subsets = answers_with(lesson(FIRST), mistake)["subsets"]
    answers = {"subsets": subsets, "reflection": SOUND, **answers}
    scratch.hand_in(student, filled_in(scratch.course, FIRST, answers))


def grade_samples(scratch):
    set_points(scratch, 5)
    hand_in(scratch, "sample-correct")
    hand_in(scratch, "sample-forgets-undo", "forgets-undo")
    hand_in(scratch, "sample-forgets-copy", "forgets-copy", reflection=HOSTILE)
    hand_in(scratch, "sample-blank", reflection="")
    scratch.grade(jobs=1)


def copy_hand_ins(scratch, originals):
    """Give each student, who is a key, the files, record and gradebook rows of another."""
    course = scratch.course
    with course.gradebook() as gradebook:
        new = {}

        def copy(kind, where, **changes):
            table = kind.__table__
            for row in gradebook.db.execute(select(table).filter_by(**where)).mappings():
                new.setdefault(table, []).append({**row, "id": api.new_uuid(), **changes})
                yield row["id"], new[table][-1]["id"]

        for student, original in originals.items():
            shutil.copytree(*(course.folder("submitted", FIRST, s) for s in (original, student)))
            shutil.copy(*(record_path(course, FIRST, each) for each in (original, student)))
            list(copy(api.Student, {"id": original}, id=student))
            [work] = copy(api.SubmittedAssignment, {"student_id": original}, student_id=student)
            [book] = copy(api.SubmittedNotebook, {"assignment_id": work[0]}, assignment_id=work[1])
            for kind in (api.Grade, api.Comment):
                list(copy(kind, {"notebook_id": book[0]}, notebook_id=book[1]))
        for table, rows in new.items():
            gradebook.db.execute(table.insert(), rows)
        gradebook.db.commit()


def form_team(scratch, name, members):
    with changing_ledger(scratch.course) as ledger:
        for member in members:
            ledger.of(FIRST).students[member] = Enrolment(team=name, hand_in=HandIn("shared"))


def fill_class(scratch, size):
    """Add copies up to this size. The first three are a team."""
    samples = ["sample-forgets-undo"] * 3 + ["sample-correct"] * 6 + ["sample-forgets-copy"]
    copies = {f"sample-{n:03}": samples[n % len(samples)] for n in range(size - 4)}
    copy_hand_ins(scratch, copies)
    form_team(scratch, "Trio <A>", list(copies)[:3])
