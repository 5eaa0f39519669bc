"""Read what formats 1 and 2 kept in five folders of .backtrail/ as a ledger."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator

from backtrail.running.cells import Unreadable
from backtrail_course.course import PRIVATE, Course
from backtrail_course.course.store import Stored
from backtrail_course.course.timestamp_file import as_nbgrader_reads
from backtrail_course.errors import UserError
from backtrail_course.grading.migration import has_old_records, migrate
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.entries import Enrolment, HandIn, KnownAs, Ledger, Register

OLD_FILES = ("collected", "exported", "due", "people", "shared", "grading.lock")
_Time = Annotated[
    str, AfterValidator(lambda text: text and datetime.fromisoformat(text).isoformat())
]


@dataclass
class _Receipt:
    lms: str
    number: str
    on_roster: bool = False
    label: str = ""
    clock: _Time = ""
    latest: _Time = ""
    is_reopened: bool = False
    due: _Time = ""
    extension: _Time = ""
    dates_saved: float = 0
    collected: float = 0
    stamp: str = ""
    late: bool = False
    on_time: bool = False
    attachment: int = 0
    group: str = ""
    is_copy: bool = False
    digests: list[str] = field(default_factory=list)  # the current one last


_REMEDY = "delete it and run backtrail collect again with the latest download"
_RECEIPTS = Stored(dict[str, _Receipt], "collected/{}", _REMEDY)
_EXPORTED = Stored(dict[str, list[float]], "exported/{}", _REMEDY)
_DUE = Stored(dict[str, datetime], "due/{}", _REMEDY)
_SHARED = Stored(dict[str, float | str | None], "shared/{}", _REMEDY)
_IDS = Stored(dict[str, list[str]], "people/ids", _REMEDY)


def old_ledger(course: Course) -> Ledger:
    root = course.root
    ledger = Ledger({key: KnownAs(ids[0], ids[1:]) for key, ids in _IDS.read(root).items()})
    folders = (root / PRIVATE / name for name in ("collected", "exported", "due", "shared"))
    for chapter in sorted({path.stem for each in folders for path in each.glob("[!.]*.json")}):
        receipts = _RECEIPTS.read(root, chapter)
        senders = {r.group: key for key, r in receipts.items() if r.group and not r.is_copy}
        ledger.assignments[chapter] = Register(
            {key: _enrolment(each, senders.get(each.group, "")) for key, each in receipts.items()},
            copied_due=_DUE.read(root, chapter).get("copied"),
            copies=_SHARED.read(root, chapter),
            sent=_EXPORTED.read(root, chapter),
        )
    return ledger


def _enrolment(old: _Receipt, sender: str) -> Enrolment:
    new = Enrolment(old.lms, old.number, old.on_roster, old.group, seen=old.digests[:-1])
    new.page_address, new.as_of, new.is_reopened = old.label, old.dates_saved, old.is_reopened
    new.due, new.extension, new.changed = map(_time, (old.due, old.extension, old.latest))
    if old.digests:
        new.hand_in = HandIn(
            old.digests[-1],
            time=_time(old.clock),
            is_late=old.late if old.late or old.on_time or old.attachment else None,
            serial=old.attachment,
            fetched=old.collected,
            stamp=old.stamp,
            is_teams=old.is_copy and not sender,
            copied_from=sender if old.is_copy else "",
        )
    return new


def _time(text: str) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def convert_marks(course: Course) -> None:
    """Convert format 1's records, and put back the times that formgrader compares."""
    for chapter in course.assignments():
        if has_old_records(course, chapter):
            with suppress(UserError):  # a damaged master: grading converts them once it is mended
                migrate(course, make_plan(course, chapter))
    with course.gradebook() as gradebook:
        for assignment in gradebook.assignments:
            for submission in assignment.submissions:
                graded = course.folder("autograded", assignment.name, submission.student_id)
                with suppress(Unreadable):
                    if graded.is_dir():
                        submission.timestamp = as_nbgrader_reads(graded)
        gradebook.db.commit()
