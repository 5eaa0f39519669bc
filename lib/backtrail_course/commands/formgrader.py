"""Make formgrader's pages agree with the commands: on due dates, times of hand-in and teams.

Showing a page writes nothing. Saving a date, a mark or a comment brings the gradebook up to date,
and the last two go in the marking log.
"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC
from functools import cache
from typing import Any

from markupsafe import Markup
from nbgrader.api import Comment, Grade
from nbgrader.apps.api import NbGraderAPI
from nbgrader.utils import parse_utc

from backtrail_course.course import Course
from backtrail_course.course.late_rules import read_late_rules, read_zone
from backtrail_course.course.timestamp_file import as_stored
from backtrail_course.errors import UserError
from backtrail_course.ledger.entries import in_zone
from backtrail_course.ledger.gradebook_copies import update_gradebook
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import changing_ledger, read_ledger
from backtrail_course.wording import date_and_time

_PAGE_BODY = '<div class="panel-body">'
_TEAM_NOTICE = Markup(
    '<div class="alert alert-warning" role="note"><strong>This is the work of the team {}: {}.'
    "</strong> A mark or comment that you enter here is copied to every member, and shown on their "
    "feedback page. To mark one member differently, change or clear the copy on their page.</div>"
)


def patch_formgrader() -> None:
    _wrap(NbGraderAPI, "get_assignment", _get_assignment)
    _wrap(NbGraderAPI, "get_submissions", _get_submissions)
    if "nbgrader.server_extensions.formgrader" not in sys.modules:  # no server: spare the import
        return
    from nbgrader.server_extensions.formgrader import apihandlers, handlers

    _wrap(apihandlers.AssignmentHandler, "put", _save_due_date)
    _wrap(apihandlers.GradeHandler, "put", _save_grade)
    _wrap(apihandlers.CommentHandler, "put", _save_comment)
    _wrap(handlers.ManageAssignmentsHandler, "render", _render_assignments)
    _wrap(handlers.SubmissionHandler, "write", _write_marking_page)


@cache
def _wrap(owner: type, name: str, ours: Callable[..., Any]) -> None:
    """Replace a method once, for those courses alone whose config calls Backtrail's."""
    theirs = getattr(owner, name)

    def method(self: Any, *args: Any, **options: Any) -> Any:
        configured = self if isinstance(self, NbGraderAPI) else self.coursedir.parent
        if "configured" not in configured.config.Backtrail:
            return theirs(self, *args, **options)
        return ours(theirs, self, Course(self.coursedir), *args, **options)

    setattr(owner, name, method)


@contextmanager
def _logging_errors(self: Any) -> Iterator[None]:
    """Let the page go on. No mark leaves the course until the cause is put right."""
    try:
        yield
    except UserError as error:
        self.log.warning(str(error))


def _update(self: Any, course: Course, chapter: str) -> None:
    with _logging_errors(self), changing_ledger(course, wait=False) as ledger:
        update_gradebook(course, ledger, chapter)


def _get_assignment(theirs: Any, api: Any, course: Course, name: str, *args: Any, **kw: Any) -> Any:
    shown = theirs(api, name, *args, **kw)
    with _logging_errors(api):
        term = Term(course)
        if shown and name in term.chapters:
            due, zone = term.deadlines(name).class_date, term.rules.zone or UTC
            local = due and due.astimezone(zone)
            shown["duedate"] = due and due.astimezone(UTC).replace(tzinfo=None).isoformat()
            shown["display_duedate"] = local and date_and_time(local)
            shown["duedate_notimezone"] = local and local.replace(tzinfo=None).isoformat()
            shown["duedate_timezone"] = str(term.rules.zone or "+0000")
    return shown


def _get_submissions(theirs: Any, api: Any, course: Course, name: str) -> Any:
    shown = theirs(api, name)
    with _logging_errors(api):
        term = Term(course)
        for each in shown if name in term.chapters else []:
            if time := term.deadlines(name).handed_in(each["student"]):
                each["timestamp"] = time.astimezone(UTC).replace(tzinfo=None).isoformat()
                each["display_timestamp"] = date_and_time(time.astimezone(term.rules.zone or UTC))
    return shown


def _render_assignments(theirs: Any, handler: Any, course: Course, name: str, **values: Any) -> Any:
    with _logging_errors(handler):
        if zone := read_late_rules(course).zone:
            values["default_timezone"] = zone.key
    return theirs(handler, name, **values)


def _save_due_date(theirs: Any, handler: Any, course: Course, name: str) -> Any:
    """Read the date in the course's zone, unless the box gives an offset."""
    if not handler.current_user:
        return theirs(handler, name)
    data = handler.get_json_body()
    typed, zone_name = data.get("duedate_notimezone"), (data.get("duedate_timezone") or "").strip()
    if typed and (not zone_name or "/" in zone_name):
        zone = read_zone(zone_name) if zone_name else read_late_rules(course).zone
        due = as_stored(in_zone(parse_utc(typed), zone or UTC))
        data |= {"duedate_notimezone": due and due.isoformat(), "duedate_timezone": "+0000"}
        handler.request.body = json.dumps(data).encode()
    _update(handler, course, name.strip())  # the file's date is then known to be the older
    theirs(handler, name)
    _update(handler, course, name.strip())


def _save_grade(theirs: Any, handler: Any, course: Course, key: str) -> None:
    _save_entry(theirs, handler, course, key, Grade)


def _save_comment(theirs: Any, handler: Any, course: Course, key: str) -> None:
    _save_entry(theirs, handler, course, key, Comment)


def _save_entry(theirs: Any, handler: Any, course: Course, key: str, table: type) -> None:
    """Save a mark or comment, copy it to the team, and log who changed it."""
    from backtrail_course.marking.desk import desk_for
    from backtrail_course.marking.identity import marker_of

    row = handler.gradebook.db.get(table, key) if handler.current_user else None
    if not row:  # it will be turned away
        return theirs(handler, key)  # type: ignore[no-any-return]
    chapter, cell = row.assignment.name, (row.notebook.name, row.name)
    with ExitStack() as logged:
        with _logging_errors(handler):
            desk = desk_for(course.root, chapter, lambda: course)
            logged.enter_context(desk.logging(cell, marker_of(handler), "in formgrader"))
        theirs(handler, key)
        if handler.get_status() == 200:
            _update(handler, course, chapter)
            handler.gradebook.db.commit()  # so that it reads the copies afresh


def _write_marking_page(theirs: Any, handler: Any, course: Course, page: Any) -> None:
    if isinstance(page, str) and _PAGE_BODY in page and handler.get_status() == 200:
        notebook = handler.gradebook.find_submission_notebook_by_id(handler.path_args[0])
        with _logging_errors(handler):
            assignment = read_ledger(course).of(notebook.assignment.name)
            for team, members in assignment.teams().items():
                if notebook.student.id in members and members[1:]:
                    notice = _TEAM_NOTICE.format(team, ", ".join(members))
                    page = page.replace(_PAGE_BODY, f"{_PAGE_BODY}{notice}", 1)
    theirs(handler, page)
