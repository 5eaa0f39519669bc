"""Write marks and feedback pages to Canvas. Every step may be repeated after a kill."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from backtrail_course.lms.interface import Held, NewMark
from backtrail_course.lms.web.canvas_api import CanvasApi, Json, Refused
from backtrail_course.lms.web.canvas_submissions import held_in
from backtrail_course.lms.web.session import AT_ONCE
from backtrail_course.wording import counted

# These two tell our comments from others, in later releases too.
COMMENT = "Your feedback from Backtrail is attached. Download the page, and open it in a browser."
_PAGE_NAME = re.compile(r"feedback-[0-9a-f]{12}\.html")
_ONE_MARK = (
    "Canvas would give this mark to the whole group, and it is not known to be every member's: "
    "in the assignment's settings, tick Assign grades to each student individually"
)


class Seat(NamedTuple):
    """A student's place in the assignment, as it was when the marks were last read."""

    user: int
    title: str
    attempt: int | None  # the one that was collected
    held: Held
    sharing: frozenset[int]  # all the users to whom Canvas gives a mark that is entered here


@dataclass
class _Outcome:
    sent: list[NewMark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hidden: int = 0  # of those sent


class Sender:
    def __init__(
        self, api: CanvasApi, assignment: str, settings: Json, seats: Mapping[str, Seat]
    ) -> None:
        self.api, self.settings, self.seats = api, settings, seats
        self._submissions = f"{assignment}/submissions"
        self._me = 0

    def send(self, marks: Sequence[NewMark], notes: list[str]) -> Iterator[NewMark]:
        """Yield each mark once it has been read back. A failure ends it after those under way."""
        if not marks:
            return
        self._me = self.api.ask("GET", "users/self", "say whose the token is")["id"]
        by_sharing = defaultdict(list)
        for mark in marks:
            by_sharing[self.seats[mark.number].sharing].append(mark)
        units, hidden = list(by_sharing.values()), 0
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for start in range(0, len(units), AT_ONCE):
                batch = [(unit, _Outcome()) for unit in units[start : start + AT_ONCE]]
                jobs = [pool.submit(self._send_unit, *each) for each in batch]
                failures = [error for job in jobs if (error := job.exception())]
                for _, outcome in batch:
                    hidden += outcome.hidden
                    notes += outcome.notes
                    yield from outcome.sent
                if failures:
                    raise failures[0]
        if hidden:
            notes.append(
                f"Canvas hides the mark and page from {counted(hidden, 'student')} until you "
                "choose Post grades in this assignment's column of the gradebook."
            )

    def _send_unit(self, marks: list[NewMark], outcome: _Outcome) -> None:
        """Send to one student, or to a group that Canvas gives one mark."""
        seats = [self.seats[mark.number] for mark in marks]
        try:
            now = {seat.user: self._read(seat.user) for seat in seats}
            for seat in seats:
                self._require_unchanged(seat, now[seat.user])
            wanted = {
                seat.user: mark.value
                for seat, mark in zip(seats, marks, strict=True)
                if not mark.is_page_only
            }
            if due := [user for user, value in wanted.items() if not self._has(now[user], value)]:
                self._require_one_mark(seats[0].sharing, wanted, now, due[0])
                self._enter(due[0], wanted[due[0]])
            for seat, mark in zip(seats, marks, strict=True):
                submission = self._read(seat.user) if due else now[seat.user]
                self._require_mark(submission, mark)
                if mark.page:
                    submission = self._put_page(seat, submission, mark.page)
                outcome.sent.append(mark)
                outcome.hidden += not submission["posted_at"]
        except Refused as why:
            left = " and ".join(seat.title for seat in seats[len(outcome.sent) :])
            outcome.notes.append(f"{left}: not done, since {why}.")

    def _read(self, user: int) -> Json:
        path = f"{self._submissions}/{user}"
        return self.api.ask("GET", path, "show a student's mark", include=["submission_comments"])

    def _require_unchanged(self, seat: Seat, submission: Json) -> None:
        held = held_in(submission, self.settings)
        if held != seat.held or held.obstacle:
            now = held.obstacle or f"the mark is now {held.text or 'empty'}, and stays"
            raise Refused(f"somebody changed Canvas during this run: {now}")
        if submission["attempt"] != seat.attempt or submission.get("redo_request"):
            raise Refused("Canvas has a new attempt since the work was fetched: run this again")

    def _has(self, submission: Json, value: float) -> bool:
        """Return whether Canvas has this mark for the latest attempt, with that one's penalty."""
        return bool(submission["grade_matches_current_submission"]) and _is_same(
            held_in(submission, self.settings).value, value
        )

    def _require_one_mark(
        self, group: frozenset[int], wanted: Mapping[int, float], now: dict[int, Json], first: int
    ) -> None:
        """Refuse unless the first's mark is right for everybody whom Canvas would give it."""
        enrolled = {seat.user for seat in self.seats.values()}
        replaced = held_in(now[first], self.settings).value
        for user in group:
            try:
                submission = now.get(user) or self._read(user)
            except Refused:  # as for a member in a section that the token's owner cannot see
                raise Refused(_ONE_MARK) from None
            held = held_in(submission, self.settings).value
            follows_group = user not in enrolled and held in (None, replaced)  # as one who has left
            is_right = _is_same(wanted.get(user, held), wanted[first])
            if not (is_right or follows_group or submission["excused"]):
                raise Refused(_ONE_MARK)

    def _enter(self, user: int, value: float) -> None:
        # Never with the comment: in a group, Canvas would give that to the first member.
        self.api.ask(
            "PUT",
            f"{self._submissions}/{user}",
            "take the mark",
            submission={"posted_grade": f"{value:.2f}"},
            prefer_points_over_scheme=True,  # or 4.00 could be read as a grade of that name
        )

    def _require_mark(self, submission: Json, mark: NewMark) -> None:
        held = held_in(submission, self.settings)
        if not (mark.is_page_only or _is_same(held.value, mark.value)):
            shown = held.text or "no mark"
            raise Refused(f"Canvas shows {shown} after {mark.value:.2f} was entered")

    def _put_page(self, seat: Seat, submission: Json, page: bytes) -> Json:
        """Return the submission once it has this page, and no earlier one of ours."""
        path = f"{self._submissions}/{seat.user}"
        if not self._comment_with(submission, page):
            file = self.api.upload(f"{path}/comments/files", _name_of(page), page)
            # Students see a comment under the attempt that it names, or else under the first.
            comment = {"text_comment": COMMENT, "file_ids": [file], "attempt": seat.attempt}
            # Canvas answers with the submission as it has stored it.
            submission = self.api.ask("PUT", path, "take the page's comment", comment=comment)
        if not (current := self._comment_with(submission, page)):
            raise Refused("Canvas does not show the page under the latest attempt: run this again")
        for each in self._own_comments(submission):
            if each is not current and each["comment"] == COMMENT:  # one with words added stays
                self.api.ask("DELETE", f"{path}/comments/{each['id']}", "remove the earlier page")
        return submission

    def _own_comments(self, submission: Json) -> list[Json]:
        """Return the comments by the token's owner that carry one of our pages."""
        return [
            each
            for each in submission["submission_comments"]
            if each["author_id"] == self._me and _PAGE_NAME.fullmatch(_attached(each))
        ]

    def _comment_with(self, submission: Json, page: bytes) -> Json | None:
        for each in self._own_comments(submission):
            if (_attached(each), each["attempt"]) == (_name_of(page), submission["attempt"]):
                return each
        return None


def _is_same(first: float | None, second: float) -> bool:
    return first is not None and abs(first - second) < 0.00501


def _name_of(page: bytes) -> str:
    """Return a name from the content, so that a rerun knows the page without fetching it."""
    return f"feedback-{hashlib.sha256(page).hexdigest()[:12]}.html"


def _attached(comment: Json) -> str:
    return " ".join(file["display_name"] for file in comment.get("attachments", []))
