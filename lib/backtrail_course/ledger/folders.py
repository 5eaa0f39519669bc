"""Put hand-ins into the course folder. Nothing that was there is ever deleted."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

from nbgrader import api
from sqlalchemy import delete, select, update

from backtrail_course.course import PRIVATE, Course
from backtrail_course.grading.records import record_path
from backtrail_course.grading.submission import RECEIPTS, files_in

Files = dict[str, bytes]  # by path


def earlier_folder(course: Course, chapter: str, student: str) -> Path:
    return course.root / "earlier" / student / chapter


def _next_earlier(course: Course, chapter: str, student: str) -> Path:
    places = (earlier_folder(course, chapter, student) / str(number) for number in count(1))
    return next(place for place in places if not place.exists())


def _move(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)


def held_files(folder: Path) -> Files:
    """Return the work in a hand-in's folder, without the files that nbgrader adds."""
    found = {path.relative_to(folder).as_posix(): path for path in files_in(folder)}
    return {name: path.read_bytes() for name, path in found.items() if name not in RECEIPTS}


def shelve(course: Course, chapter: str, student: str, files: Files, *, current: bool) -> None:
    """Store a hand-in as the one to grade, or among the earlier ones."""
    with tempfile.TemporaryDirectory(dir=course.root / PRIVATE) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if current:
            retire(course, chapter, student)
            _move(draft, course.folder("submitted", chapter, student))
        else:
            _move(draft, _next_earlier(course, chapter, student))


def retire(course: Course, chapter: str, student: str) -> None:
    """Move the hand-in that would be graded among the earlier ones."""
    _move(course.folder("submitted", chapter, student), _next_earlier(course, chapter, student))


def _belongings(course: Course, chapter: str, student: str) -> list[Path]:
    folders = [course.folder(s, chapter, student) for s in ("submitted", "autograded", "feedback")]
    return [
        *folders,
        earlier_folder(course, chapter, student),
        record_path(course, chapter, student),
    ]


def reassign(course: Course, chapter: str, old: str, new: str) -> bool:
    """Move a chapter's work, marks and comments to another id, unless that has its own."""
    sources, targets = _belongings(course, chapter, old), _belongings(course, chapter, new)
    # Pair by pair, so that a move which was killed half-way can be finished.
    if any(a.exists() and b.exists() for a, b in zip(sources, targets, strict=True)):
        return False
    table = api.SubmittedAssignment
    with course.gradebook() as gradebook:
        assignment = select(api.Assignment.id).filter_by(name=chapter).scalar_subquery()
        owners = select(table.student_id).where(table.assignment_id == assignment)
        if {old, new} <= set(gradebook.db.scalars(owners)):
            return False
        mine = update(table).where(table.student_id == old, table.assignment_id == assignment)
        gradebook.db.execute(mine.values(student_id=new))
        for source, target in zip(sources, targets, strict=True):
            _move(source, target)
            if source.parent.name == old and source.parent.is_dir():
                if not any(source.parent.iterdir()):
                    source.parent.rmdir()
        has_more = gradebook.db.scalar(select(table.id).filter_by(student_id=old))
        if not has_more and not course.folder("submitted", chapter, old).parent.exists():
            gradebook.db.execute(delete(api.Student).filter_by(id=old))
        gradebook.db.commit()
    return True
