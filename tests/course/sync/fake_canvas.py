"""A Canvas on loopback, with one course, one assignment, and a second host that stores files.

It does what Canvas's source does. The comments name the places in instructure/canvas-lms.
"""

import json
import math
import re
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, quote_plus, urlencode, urlsplit

TOKEN, TEACHER, COLLEAGUE = "7~SampleOnlyZq8x", 1, 2
COURSE, ASSIGNMENT, GROUP_SET = "31", "42", 9
DUE = datetime(2020, 9, 14, 23, 59, 59, tzinfo=UTC)
_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}  # lib/authentication_methods.rb
THROTTLED = 403, {}, b"403 Forbidden (Rate Limit Exceeded)\n"  # middleware/request_throttle.rb
FORBIDDEN = 403, {}, {"status": "unauthorized", "errors": [{"message": "user not authorized"}]}
NOT_FOUND = 404, {}, {"errors": [{"message": "The specified resource does not exist."}]}


def iso(time):
    return time and f"{time:%Y-%m-%dT%H:%M:%SZ}"


@dataclass
class Student:
    """A user, with their enrolment and their submission."""

    id: int
    login: str
    state: str = "active"  # or "inactive", "completed" or "test"
    group: int | None = None
    due: datetime | None = DUE
    is_closed: bool = False  # their grading period
    submitted_at: datetime | None = None
    attempt: int | None = None
    kind: str | None = None
    files: list[int] = field(default_factory=list)
    url: str | None = None
    score: float | None = None
    deducted: float | None = None
    grader: int | None = None
    matches: bool = True
    excused: bool = False
    is_posted: bool = False
    status: str | None = None
    seconds_override: int | None = None
    redo: bool = False
    comments: list[dict] = field(default_factory=list)

    @property
    def seconds_late(self):  # models/submission.rb, Tardiness
        if self.status == "late":
            return self.seconds_override or 0
        late = ((self.submitted_at or datetime.now(UTC)) - self.due) if self.due else None
        return max(0, int(late.total_seconds())) if late else 0

    @property
    def is_late(self):
        if self.excused or self.status:
            return not self.excused and self.status == "late"
        return bool(self.submitted_at and self.seconds_late)

    @property
    def entered(self):
        return None if self.score is None else self.score + (self.deducted or 0)


@dataclass
class Request:
    method: str
    path: str
    fields: dict
    headers: object
    body: bytes
    is_to_storage: bool

    def one(self, name, default=None):
        return self.fields.get(name, [default])[0]

    def __str__(self):
        """Such as "PUT mark 101", for tests to match."""
        kind = "mark" * ("submission[posted_grade]" in self.fields)
        kind += "comment" * ("comment[text_comment]" in self.fields)
        return " ".join(
            filter(None, [self.method, kind, self.path.rpartition(f"/{ASSIGNMENT}")[2]])
        )


class FakeCanvas:
    def __init__(self):
        self.token, self.students, self.files, self.groups = TOKEN, {}, {}, {}
        self.settings = {
            "id": int(ASSIGNMENT),
            "name": "Week 1: 01 Enumeration",
            "published": True,
            "points_possible": 100.0,
            "grading_type": "points",
            "group_category_id": None,
            "grade_group_students_individually": False,
            "moderated_grading": False,
            "anonymous_grading": False,
            "post_manually": False,
        }
        self.percent_a_day = None  # the course's late policy
        self.most_per_page, self.uploads_by_redirect = 100, True
        self.log, self.lock, self._ids = [], threading.RLock(), count(5001)
        # Each gets the request. `before` may return an answer, and `after` True to hang up.
        self.before = self.after = lambda request: None
        self.address = self.storage = ""

    # What people do in Canvas's own pages.

    def enrol(self, login, **details):
        student = self.students[login] = Student(7101 + len(self.students), login, **details)
        return student

    def form_group(self, name, *members):
        self.settings["group_category_id"] = GROUP_SET
        self.groups[key := next(self._ids)] = name
        for member in members:
            member.group = key

    def hand_in(self, student, content, time=DUE, name="answers.py"):
        """models/abstract_assignment.rb, submit_homework"""
        shown = name.replace(".", f"-{student.attempt}.") if student.attempt else name
        files = [self._store(shown, content.encode(), name)]
        for each in self._group_of(student):
            each.files, each.kind, each.submitted_at = files, "online_upload", time
            each.attempt, each.matches = (each.attempt or 0) + 1, each.score is None
            each.status, each.seconds_override, each.redo = None, None, False
        return student

    def grade(self, student, score, grader=COLLEAGUE):
        """models/abstract_assignment.rb, grade_student; models/late_policy.rb"""
        alone = self.settings["grade_group_students_individually"]
        graded = [student] if alone else self._group_of(student)
        graded = [each for each in graded if each is student or not each.excused]
        for each in graded:
            days = math.ceil(each.seconds_late / 86400)
            most = self.settings["points_possible"] * (self.percent_a_day or 0) * days / 100
            each.deducted = round(min(score, most), 2) if each.is_late else None
            each.score, each.grader = score - (each.deducted or 0), grader
            each.matches, each.excused = True, False
            each.is_posted |= not self.settings["post_manually"]
        return graded

    def give_missing_mark(self, student):
        """lib/missing_policy_applicator.rb"""
        student.score, student.grader, student.is_posted = 0.0, None, True

    def comment(self, student, text, files=(), author=COLLEAGUE, attempt=None):
        """models/submission.rb, add_comment"""
        files = [each if isinstance(each, int) else self._store(each, b"...") for each in files]
        comment = {"id": next(self._ids), "author_id": author, "comment": text}
        student.comments.append(comment | {"attempt": attempt, "files": files})
        student.is_posted |= author != student.id and not self.settings["post_manually"]

    def pages(self, student):
        """Return the files that the token's owner has attached for the student."""
        ours = (each for each in student.comments if each["author_id"] == TEACHER)
        return [self.files[key]["content"] for each in ours for key in each["files"]]

    def scores(self):
        return {login: each.score for login, each in self.students.items()}

    def writes(self):
        return [str(each) for each in self.log if each.method != "GET"]

    def _group_of(self, student):
        members = (each for each in self.students.values() if each.group == student.group)
        return [e for e in members if e.state != "completed"] if student.group else [student]

    def _store(self, shown, content, name=None):
        key = next(self._ids)
        self.files[key] = {"shown": shown, "name": name or shown, "content": content}
        return key

    # The API.

    def answer(self, request):
        """Return a status, headers and a body."""
        if request.is_to_storage:
            return self._in_storage(request)
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            if not request.path.startswith(("/api/v1/", "/files/")):
                return 404, {}, b"<html>Page not found</html>"
            return 401, _CHALLENGE, {"errors": [{"message": "Invalid access token."}]}
        course = f"/api/v1/courses/{COURSE}"
        submissions = f"{course}/assignments/{ASSIGNMENT}/submissions"
        routes = {
            "GET /api/v1/users/self": lambda _: (200, {}, {"id": TEACHER}),
            "GET /api/v1/courses": self._courses,
            f"GET {course}/users": self._users,
            f"GET {course}/groups": self._groups,
            f"GET {course}/late_policy": self._late_policy,
            f"GET {course}/effective_due_dates": self._due_dates,
            f"GET {course}/assignments": lambda r: self._page(r, [self._assignment()]),
            f"GET {course}/assignments/{ASSIGNMENT}": lambda _: (200, {}, self._assignment()),
            f"GET {submissions}": self._index,
            rf"GET {submissions}/(\d+)": self._show,
            rf"PUT {submissions}/(\d+)": self._update,
            rf"POST {submissions}/(\d+)/comments/files": self._preflight,
            rf"DELETE {submissions}/(\d+)/comments/(\d+)": self._delete_comment,
            r"GET /files/(\d+)/download": self._download,
            r"GET /api/v1/files/(\d+)/create_success": self._confirm_upload,
        }
        for pattern, action in routes.items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                with suppress(StopIteration):
                    return action(request, *map(int, found.groups()))
        return NOT_FOUND

    def _page(self, request, items):
        """lib/api.rb, paginate"""
        size = min(int(request.one("per_page", 10)), self.most_per_page)
        page = int(request.one("page", 1))
        pages = {"current": page, "first": 1} | ({"next": page + 1} if items[page * size :] else {})
        links = (
            f"<{self.address}{request.path}?"
            f'{urlencode(request.fields | {"page": n, "per_page": size}, doseq=True)}>; rel="{rel}"'
            for rel, n in pages.items()
        )
        return 200, {"Link": ",".join(links)}, items[(page - 1) * size : page * size]

    def _courses(self, request):
        """controllers/courses_controller.rb, courses_for_user"""
        courses = {
            "teacher": [{"id": int(COURSE), "name": "Algorithms"}],
            "ta": [{"id": 32, "name": "Logic"}, {"id": 33, "access_restricted_by_date": True}],
            "student": [{"id": 34, "name": "Pottery"}],
        }
        role = request.one("enrollment_type")
        return self._page(request, [c for k in courses if role in (k, None) for c in courses[k]])

    def _user(self, student):
        name, login = student.login.title(), student.login
        user = {"id": student.id, "name": f"Sample {name}", "sortable_name": f"{name}, Sample"}
        return user | {"login_id": login, "email": f"{login}@school.example", "sis_user_id": None}

    def _users(self, request):
        """controllers/courses_controller.rb, users"""
        users = [self._user(each) for each in self.students.values() if each.state == "active"]
        if request.fields.get("enrollment_type[]") != ["student"]:
            users.append({"id": TEACHER, "sortable_name": "Teacher, The"})
        return self._page(request, users)

    def _groups(self, request):
        """controllers/groups_controller.rb, context_index; lib/api/v1/group.rb"""
        groups = [
            {"id": k, "name": n, "group_category_id": GROUP_SET} for k, n in self.groups.items()
        ]
        groups.append({"id": 1, "name": "Everybody", "group_category_id": GROUP_SET + 1})
        for group in groups if "users" in request.fields.get("include[]", []) else []:
            members = (each for each in self.students.values() if group["id"] in (1, each.group))
            group["users"] = list(map(self._user, members))
        return self._page(request, groups)

    def _late_policy(self, request):
        """controllers/late_policy_controller.rb"""
        if self.percent_a_day is None:
            return NOT_FOUND
        policy = {"late_submission_deduction_enabled": True, "late_submission_interval": "day"}
        return 200, {}, {"late_policy": policy | {"late_submission_deduction": self.percent_a_day}}

    def _due_dates(self, request):
        """controllers/courses_controller.rb, effective_due_dates"""
        dates = {
            each.id: {"due_at": iso(each.due), "in_closed_grading_period": each.is_closed}
            for each in self.students.values()
        }
        return 200, {}, {ASSIGNMENT: dates}

    def _assignment(self):
        """lib/api/v1/assignment.rb"""
        active = [each for each in self.students.values() if each.state == "active"]
        is_masked = self.settings["anonymous_grading"] and not all(e.is_posted for e in active)
        is_closed = any(each.is_closed for each in active)
        return self.settings | {
            "anonymize_students": is_masked,
            "in_closed_grading_period": is_closed,
        }

    def _file(self, key):
        """lib/api/v1/attachment.rb"""
        file = self.files[key]
        return {
            "id": key,
            "display_name": file["shown"],
            "filename": quote_plus(file["name"]),
            "size": len(file["content"]),
            "url": f"{self.address}/files/{key}/download?download_frd=1&verifier=signed{key}",
        }

    def _submission(self, student, request, with_comments=False):
        """lib/api/v1/submission.rb"""
        fields = {
            "id": 90000 + student.id % 1000,
            "user_id": student.id,
            "url": student.url,
            "body": None,
            "score": student.score,
            "entered_score": student.entered,
            "points_deducted": student.deducted,
            "excused": student.excused or None,
            "attempt": student.attempt,
            "submission_type": student.kind,
            "submitted_at": iso(student.submitted_at),
            "cached_due_date": iso(student.due),
            "grade_matches_current_submission": student.matches,
            "grader_id": student.grader,
            "late_policy_status": student.status,
            "custom_grade_status_id": None,
            "posted_at": iso(DUE) if student.is_posted else None,
            "redo_request": student.redo,
            "late": student.is_late,
            "seconds_late": student.seconds_late,
        }
        if student.files:
            fields["attachments"] = list(map(self._file, student.files))
        wanted = {*request.fields.get("response_fields[]", fields)}
        wanted -= {*request.fields.get("exclude_response_fields[]", [])}
        fields = {name: value for name, value in fields.items() if name in wanted}
        if request.one("anonymize_user_id"):
            fields.pop("user_id", None)
            fields["anonymous_id"] = self.mask(student)
        if with_comments or "submission_comments" in request.fields.get("include[]", []):
            fields["submission_comments"] = list(map(self._comment, student.comments))
        return fields

    @staticmethod
    def mask(student):
        return f"Q{student.id * 7919 % 65536:04x}"

    def _comment(self, comment):
        """lib/api/v1/submission_comment.rb"""
        fields = {name: value for name, value in comment.items() if name != "files"}
        files = list(map(self._file, comment["files"]))
        return fields | ({"attachments": files} if files else {})

    def _student(self, user):
        return next(e for e in self.students.values() if e.id == user and e.state != "completed")

    # controllers/submissions_api_controller.rb

    def _index(self, request):
        listed = (each for each in self.students.values() if each.state in ("active", "test"))
        return self._page(request, [self._submission(each, request) for each in listed])

    def _show(self, request, user):
        return 200, {}, self._submission(self._student(user), request)

    def _update(self, request, user):
        student = self._student(user)
        if grade := request.one("submission[posted_grade]"):
            if student.is_closed or self.settings["moderated_grading"]:
                return FORBIDDEN
            score = float(grade)
            is_scheme = self.settings["grading_type"] == "gpa_scale"
            if is_scheme and score == 4 and request.one("prefer_points_over_scheme") != "true":
                score = self.settings["points_possible"]
            student = self.grade(student, score, TEACHER)[0]  # so a comment goes to the first
        if text := request.one("comment[text_comment]"):
            files = list(map(int, request.fields.get("comment[file_ids][]", [])))
            if not all(self.files[key].get("is_confirmed") for key in files):
                return FORBIDDEN
            attempt = request.one("comment[attempt]")
            is_for_group = request.one("comment[group_comment]") == "true"
            for each in self._group_of(student) if is_for_group else [student]:
                self.comment(each, text, files, TEACHER, attempt and int(attempt))
        return 200, {}, self._submission(student, request, with_comments=True)

    # controllers/submission_comments_api_controller.rb, and doc/api/file_uploads.md

    def _delete_comment(self, request, user, key):
        comments = self._student(user).comments
        comments.remove(comment := next(each for each in comments if each["id"] == key))
        return 200, {}, self._comment(comment)

    def _preflight(self, request, user):
        self._student(user)
        ticket = {"key": self._store(request.one("name"), b""), "Policy": "signed"}
        return 200, {}, {"upload_url": f"{self.storage}/upload", "upload_params": ticket}

    def _confirm_upload(self, request, key):
        self.files[key]["is_confirmed"] = True
        return 200, {}, self._file(key)

    def _download(self, request, key):
        return 302, {"Location": f"{self.storage}/stored/{key}?signature=signed{key}"}, b""

    def _in_storage(self, request):
        if request.method == "GET":
            return 200, {}, self.files[int(request.path.rpartition("/")[2])]["content"]
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        parts = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in message_from_bytes(head + request.body).get_payload()
        }
        if list(parts) != ["key", "Policy", "file"]:
            return 403, {}, b"<Error>AccessDenied</Error>"
        self.files[key := int(parts["key"])]["content"] = parts["file"]
        if self.uploads_by_redirect:
            return (
                303,
                {"Location": f"{self.address}/api/v1/files/{key}/create_success?uuid=u"},
                b"",
            )
        location = {"Location": f"{self.address}/api/v1/files/{key}"}
        return 201, location, self._confirm_upload(request, key)[2]

    def tally(self):
        return Counter(re.sub(r"\d+", "N", str(each)) for each in self.log)


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def serve(self):
        canvas, url = self.server.canvas, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_form = "urlencoded" in self.headers.get("Content-Type", "")
        fields = parse_qs(url.query) | parse_qs(body.decode() if is_form else "")
        request = Request(
            self.command, url.path, fields, self.headers, body, self.server.is_storage
        )
        canvas.log.append(request)
        answer = canvas.before(request)
        with canvas.lock:
            status, headers, content = answer or canvas.answer(request)
        if canvas.after(request):
            self.close_connection = True
            return
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = serve

    def log_message(self, *args):
        pass


@contextmanager
def running_canvas():
    canvas = FakeCanvas()
    with ExitStack() as stack:
        for host in ("address", "storage"):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
            server.canvas, server.is_storage = canvas, host == "storage"
            setattr(canvas, host, f"http://127.0.0.1:{server.server_port}")
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
        yield canvas
