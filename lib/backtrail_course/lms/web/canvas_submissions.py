"""Read one of Canvas's submissions as a person, a hand-in and a mark.

Canvas keeps one for each student in an assignment, whether or not they have handed in.
"""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import unquote_plus

from backtrail_course.ledger.people import Person
from backtrail_course.ledger.shelf import Arrival
from backtrail_course.lms.archives import Entry, unpack
from backtrail_course.lms.interface import Held
from backtrail_course.lms.web.canvas_api import CanvasApi, Json
from backtrail_course.wording import figure

CANVAS = "Canvas"


def person_of(submission: Json, number: str, user: Json) -> Person:
    """Return the student. `user` is empty under anonymous grading."""
    person = Person(number, team="", changed=_time(submission["submitted_at"]))
    person.dates = _dates(submission)
    person.is_reopened = bool(submission.get("redo_request"))
    person.is_late = submission["late"] if person.changed else None
    if user:
        person.name = " ".join(unicodedata.normalize("NFC", user["sortable_name"]).split())
        person.account, person.login = number, user.get("login_id") or ""
        person.email = user.get("email") or ""
        person.other_ids = [user["sis_user_id"]] if user.get("sis_user_id") else []
    return person


def _dates(submission: Json) -> dict[str, datetime | None]:
    """Return the dates by which the work is as late as Canvas has it, after a teacher's say."""
    due, handed_in = _time(submission["cached_due_date"]), _time(submission["submitted_at"])
    is_by_hand = submission["late_policy_status"] or submission.get("custom_grade_status_id")
    if handed_in and is_by_hand:
        deadline = handed_in - timedelta(seconds=submission["seconds_late"] * submission["late"])
        if due and deadline > due:
            return {"due": due, "extension": deadline}
        # Not before the true date, since a deadline that has passed lets the page out.
        if deadline < handed_in and (not due or due < datetime.now(UTC)):
            due = deadline
    return {"due": due, "extension": None}


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _files(submission: Json) -> list[Json]:
    """Return the uploads. A link has an attachment too, but that is Canvas's picture of it."""
    is_upload = submission["submission_type"] == "online_upload"
    return submission.get("attachments", []) if is_upload else []


def work_in(submission: Json) -> str:
    """Return what tells this hand-in from others, or "" for none. Teammates' copies agree."""
    if not submission["submitted_at"]:
        return ""
    uploads = sorted(str(file["id"]) for file in _files(submission))
    return " ".join([submission["submitted_at"], *uploads])


def arrival_of(submission: Json, person: Person, api: CanvasApi) -> Arrival:
    """Return the person's hand-in, or their team's."""
    entries = [
        Entry(_own_name(file), file["size"] or 0, partial(api.download, file))
        for file in _files(submission)
    ]
    if not entries:  # with this file they need attention, and are not missing
        typed = (submission["url"] or submission["body"] or "").encode()
        name = "link.html" if submission["url"] else "text.html"
        entries = [Entry(name, len(typed), lambda: typed)]
    owner = "" if person.team else person.number
    arrival = Arrival(owner, person.team or "", partial(unpack, entries), CANVAS, owner)
    arrival.time, arrival.is_late = person.changed, person.is_late
    arrival.version = work_in(submission)
    arrival.serial = max((file["id"] for file in _files(submission)), default=0)
    return arrival


def _own_name(file: Json) -> str:
    """Return the name without the number that Canvas adds to one that it has seen before."""
    shown = unicodedata.normalize("NFC", file["display_name"])
    plain = re.sub(r"-\d+(?=\.\w+$)", "", shown)
    return plain if unquote_plus(file["filename"]).endswith(plain) else shown


def held_in(submission: Json | None, settings: Json) -> Held:
    """Return the mark as it was entered, before any late penalty of Canvas's."""
    if not submission:
        return Held(obstacle="no longer has this assignment in Canvas")
    if submission["excused"]:
        return Held("EX", obstacle="excused")
    value, obstacle = submission["entered_score"], ""
    if submission["late_policy_status"] == "missing" and submission["submitted_at"]:
        obstacle = "a teacher has set the work's status in Canvas to Missing"
    elif value is not None and not (submission["posted_at"] or settings["post_manually"]):
        obstacle = (
            "the mark is hidden in Canvas, and sending would show it: "
            "post it, or set the assignment to post manually"
        )
    # Only the policy for missing work gives a mark without a grader, and the work has come since.
    if value is None or (submission["grader_id"] is None and submission["submitted_at"]):
        return Held(obstacle=obstacle)
    return Held(figure(value), round(value, 6), obstacle)
