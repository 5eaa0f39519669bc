"""Read an assignment's marks in Moodle, and write ours without touching what else is there."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from dataclasses import dataclass, field
from threading import Event
from typing import NamedTuple
from urllib.parse import urlencode

from backtrail_course.errors import UserError
from backtrail_course.lms.interface import Column, Held, NewMark
from backtrail_course.lms.web.moodle_service import Call, Json, Service, files_in, rows_in, text_in
from backtrail_course.lms.web.session import AT_ONCE

_HTML = 1  # among Moodle's formats of text
_NEWCOMER = (
    "joined the team after it handed in, so Moodle does not say whether they have a mark: "
    "enter it there, or sync again once marks are shown to students"
)


class MoodleSeat(NamedTuple):
    """One student's place in the assignment."""

    user: int
    title: str
    submission: Json  # theirs or their team's, as it was fetched. Empty if there is none
    is_newcomer: bool  # to a team that had handed in. Moodle's list of grades leaves them out

    @property
    def attempt(self) -> int:
        return int(self.submission.get("attemptnumber", 0))


class _Standing(NamedTuple):
    """What Moodle has for one student at one moment."""

    held: Held
    files: dict[str, Json]  # of feedback. Moodle lists none until the workflow releases them
    comment: str | None  # None: the workflow hides it
    has_other_work: bool  # than was fetched
    free_draft: int  # the id of an empty area for uploads


class _LeftOut(Exception):
    """Says why one student's mark is not known to be there."""


@dataclass
class Grades:
    service: Service
    settings: Json  # the assignment's
    module: Json  # its settings as an activity in the course
    seats: Mapping[str, MoodleSeat]  # by number
    notes: list[str]
    _last: dict[str, Held] = field(default_factory=dict)  # as `column` last gave them

    def column(self) -> Column:
        """Return the marks that are there now, and note what keeps them from students."""
        if why := self._why_unsupported():
            raise UserError(f"no mark can be sent, since in Moodle this assignment {why}")
        grades, flags, report = self.service.call(*self._calls_for_marks(user=0))
        self._last = self._held(self.seats, grades, flags, report)
        self.notes += [each for each in self._advice(report) if each not in self.notes]
        column = Column("Grade", self.settings["grade"], held=dict(self._last))
        column.takes_extra_credit = False
        column.takes_page_alone = not self._may_reopen
        column.deducts_lateness = bool(self.settings.get("gradepenalty"))  # since Moodle 5.0
        return column

    def send(self, marks: Sequence[NewMark]) -> Iterator[NewMark]:
        """Yield each mark once it is read back. After a failure, only those under way go on."""
        stop, failure = Event(), None

        def attempt(mark: NewMark) -> NewMark | None:
            try:
                return None if stop.is_set() else self._send(mark)
            except _LeftOut as why:
                self.notes.append(f"{self.seats[mark.number].title}: {why}")
                return None
            except UserError:
                stop.set()
                raise

        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                # The first goes alone: Moodle makes files for it that the others would race for.
                outcomes = [pool.submit(attempt, mark) for mark in marks[:1]]
                wait(outcomes)
                outcomes += [pool.submit(attempt, mark) for mark in marks[1:]]
                for outcome in as_completed(outcomes):
                    failure = failure or outcome.exception()
                    if not outcome.exception() and (sent := outcome.result()):
                        yield sent
            finally:
                stop.set()
        if failure:
            raise failure

    def _send(self, mark: NewMark) -> NewMark:
        seat, path = self.seats[mark.number], f"/{mark.page_name}"
        before = self._unchanged(mark)
        has_mark = mark.is_page_only or before.held.value == mark.value
        has_page = not mark.page or (
            path in before.files and self.service.download(before.files[path]) == mark.page
        )
        if has_mark and has_page:
            return mark
        # Moodle fills in whatever this form leaves out. Its mod_assign_save_grade would not.
        form: Json = {"attemptnumber": seat.attempt, "applytoall": 0, "addattempt": 0}
        if not has_mark:
            form["grade"] = f"{mark.value:.5f}"
        if not has_page:
            # New files replace all that were there, so the others go up again with the page.
            others = {p: self.service.download(f) for p, f in before.files.items() if p != path}
            self.service.upload(before.free_draft, {**others, path: mark.page})
            form[f"files_{seat.user}_filemanager"] = before.free_draft
            files, before = before.files, self._unchanged(mark)
            if before.files != files:
                raise _LeftOut("their feedback files changed during this run: sync again")
        if before.comment is not None:  # or Moodle would tidy its HTML, or copy online text in
            form["assignfeedbackcomments_editor[text]"] = before.comment
            form["assignfeedbackcomments_editor[format]"] = _HTML
        arguments = {"assignmentid": self.settings["id"], "userid": seat.user}
        arguments["jsonformdata"] = json.dumps(urlencode(form))
        after = self._standing(mark.number, ("mod_assign_submit_grading_form", arguments))
        if after.held.value != (before.held.value if has_mark else mark.value):
            sent = "the page" if mark.is_page_only else f"{mark.value:.2f}"
            raise _LeftOut(f"Moodle shows {after.held.text or 'no mark'} after {sent} was sent")
        if not has_page and (missing := {path, *before.files} - after.files.keys()):
            raise _LeftOut(f"Moodle has the mark, but did not keep the file {min(missing)[1:]}")
        if mark.is_page_only and before.held.text:
            self.notes.append(f"{seat.title}: the mark stays, but Moodle now names you as grader")
        return mark

    def _unchanged(self, mark: NewMark) -> _Standing:
        """Return the student's standing now, if it is still the one that the mark was meant for."""
        now, last = self._standing(mark.number), self._last[mark.number]
        if now.held.obstacle:
            raise _LeftOut(now.held.obstacle)
        if now.held.value != last.value:
            raise _LeftOut(f"the mark became {now.held.text or 'blank'} during this run, and stays")
        if now.has_other_work or now.held.takes_page != last.takes_page:
            raise _LeftOut("their hand-in or its state changed during this run: sync again")
        return now

    def _standing(self, number: str, *first: Call) -> _Standing:
        """Return what is there for one student, after the calls `first` in the same request."""
        seat = self.seats[number]
        *_, draft, status, grades, flags, report = self.service.call(
            *first,
            ("core_files_get_unused_draft_itemid", {}),
            (
                "mod_assign_get_submission_status",
                {"assignid": self.settings["id"], "userid": seat.user},
            ),
            *self._calls_for_marks(seat.user),
        )
        held = self._held({number: seat}, grades, flags, report)[number]
        plugins = status.get("feedback", {}).get("plugins", [])
        for earlier in status.get("previousattempts", []):  # a mark may itself reopen the attempt
            if first and earlier["attemptnumber"] == seat.attempt:
                held, plugins = (
                    _shown(earlier.get("grade", {}).get("grade")),
                    earlier.get("feedbackplugins", []),
                )
        kind = "teamsubmission" if self.settings["teamsubmission"] else "submission"
        work = status.get("lastattempt", {}).get(kind, {})
        is_graded = any(each["userid"] == seat.user for each in rows_in(grades, "grades"))
        is_unseen = self.settings["markingworkflow"] and is_graded and "feedback" not in status
        return _Standing(
            held,
            files_in(plugins, "feedback_files"),
            None if is_unseen else text_in(plugins, "comments"),
            bool(seat.submission) and _stage(work) != _stage(seat.submission),
            draft["itemid"],
        )

    def _calls_for_marks(self, user: int) -> list[Call]:
        """Return the calls whose answers `_held` takes, for this user or for 0, everybody."""
        ours = {"assignmentids": [self.settings["id"]]}
        in_gradebook = {"courseid": self.settings["course"], "userid": user}
        return [
            ("mod_assign_get_grades", ours),
            ("mod_assign_get_user_flags", ours),
            ("gradereport_user_get_grade_items", in_gradebook),
        ]

    def _held(
        self, seats: Mapping[str, MoodleSeat], grades: Json, flags: Json, report: Json
    ) -> dict[str, Held]:
        rows = {(each["userid"], each["attemptnumber"]): each for each in rows_in(grades, "grades")}
        states = {each["userid"]: each.get("workflowstate") for each in rows_in(flags, "userflags")}
        items, held = self._in_gradebook(report), {}
        for number, seat in seats.items():
            row, item = rows.get((seat.user, seat.attempt), {}), items.get(seat.user, {})
            is_released = (
                states.get(seat.user) == "released" or not self.settings["markingworkflow"]
            )
            is_shown = is_released and not self._hides_marks  # and so it is in the gradebook
            mark, in_gradebook = (
                _shown(row.get("grade")),
                _shown(item.get("graderaw")),
            )
            if item.get("gradeisoverridden"):
                mark = in_gradebook._replace(obstacle="overridden in Moodle's gradebook")
            elif item.get("gradeislocked"):
                mark = in_gradebook._replace(obstacle="locked in Moodle's gradebook")
            elif seat.is_newcomer and not row:
                mark = in_gradebook if is_shown else Held(obstacle=_NEWCOMER)
            held[number] = mark._replace(takes_page=is_shown and self._takes_files)
        return held

    def _in_gradebook(self, report: Json) -> dict[int, Json]:
        """Return the gradebook's entry for this assignment, by user id."""
        return {
            each["userid"]: item
            for each in report["usergrades"]
            for item in each["gradeitems"]
            if item.get("cmid") == self.settings["cmid"] and not item.get("outcomeid")
        }

    @property
    def _hides_marks(self) -> bool:
        """Whether blind marking keeps marks from students. It would not keep a page from them."""
        settings = self.settings
        may_release = settings["markingworkflow"] and settings.get("markinganonymous")
        return bool(settings["blindmarking"] and not (settings["revealidentities"] or may_release))

    @property
    def _takes_files(self) -> bool:
        wanted = {"subtype": "assignfeedback", "plugin": "file", "name": "enabled", "value": "1"}
        return any(wanted.items() <= each.items() for each in self.settings["configs"])

    @property
    def _may_reopen(self) -> bool:
        """Whether saving the grading form may itself start a new attempt."""
        method = self.settings["attemptreopenmethod"]
        has_pass_mark = bool(str(self.module.get("gradepass") or "").strip("0.,"))
        reopens = method == "automatic" or (method == "untilpass" and has_pass_mark)
        return reopens and self.settings["maxattempts"] != 1

    def _why_unsupported(self) -> str:
        settings = self.settings
        if settings["grade"] <= 0:
            kind = "is marked on a scale" if settings["grade"] else "has no grade"
            return f"{kind}: set its grade type to Point"
        if any(each.get("method") for each in self.module.get("advancedgrading", [])):
            return "has a rubric or marking guide: set its grading method to Simple direct grading"
        if settings.get("markercount", 1) > 1:
            return "has several markers for each student: set their number to 1"
        if settings["teamsubmission"] and self._may_reopen:
            return (
                "reopens a team's attempt at its first member's mark, which shuts out the others': "
                "set Grant attempts to Manually"
            )
        return ""

    def _advice(self, report: Json) -> Iterator[str]:
        """Yield what the instructor must still do for students to see marks and pages."""
        if not self._takes_files:
            yield "No page can be sent: tick Feedback files in the assignment's settings in Moodle."
        elif self._hides_marks:
            yield "Students see no mark until you reveal identities. Then sync again for pages."
        elif not all(held.takes_page for held in self._last.values()):
            yield (
                "A student sees no mark until you set its workflow state to Released. "
                "Then sync again, for their page."
            )
        if any(item.get("gradeishidden") for item in self._in_gradebook(report).values()):
            yield "Moodle's gradebook hides marks of this assignment, and their pages with them."


def _shown(grade: str | float | None) -> Held:
    """Return the mark that Moodle gives thus. For none it has "", null or a negative number."""
    value = -1.0 if grade is None or grade == "" else float(grade)
    return Held(f"{value:.2f}", value) if value >= 0 else Held()


def _stage(submission: Json) -> tuple[int, int] | None:
    """Return what tells one state of a hand-in from another, or None if there is no hand-in."""
    if submission.get("status", "new") == "new":
        return None
    return submission["attemptnumber"], submission["timemodified"]
