"""Canvas, through its REST API: the site, and one assignment's people, hand-ins and marks."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from backtrail_course.errors import UserError
from backtrail_course.ledger.people import Person
from backtrail_course.lms.interface import Column, Delivery, Lms, NewMark
from backtrail_course.lms.web.canvas_api import Absent, CanvasApi, Json
from backtrail_course.lms.web.canvas_sending import Seat, Sender
from backtrail_course.lms.web.canvas_submissions import (
    CANVAS,
    arrival_of,
    held_in,
    person_of,
    work_in,
)
from backtrail_course.lms.web.session import SiteSession
from backtrail_course.lms.web.site import Site, SiteItem

# Canvas keeps the points, and works out a percentage or a letter from them.
_IN_POINTS = ("points", "percent", "letter_grade", "gpa_scale")


class CanvasSite(Site):
    name = CANVAS
    token_advice = (
        "In Canvas, open Account, Settings, and choose New Access Token. If that is missing, "
        "ask an administrator to make an access token for your account."
    )

    def __init__(self, session: SiteSession) -> None:
        super().__init__(session)
        self.api = CanvasApi(session)

    def is_here(self) -> bool:
        response = self.session.get(f"{self.api.root}/api/v1/users/self")
        is_canvas = "canvas-lms" in response.headers.get("WWW-Authenticate", "")
        reached = urlsplit(response.url)
        if is_canvas and response.history and not response.url.startswith(f"{self.api.root}/"):
            raise UserError(f"Canvas is at {reached.scheme}://{reached.netloc}: connect to that")
        return is_canvas

    def courses(self) -> list[SiteItem]:
        titles = {}
        for role in ("teacher", "ta"):
            for course in self.api.every("courses", "list your courses", enrollment_type=role):
                if "name" in course:  # one that is closed by its dates has only an id
                    titles[str(course["id"])] = course["name"]
        return [SiteItem(*each) for each in titles.items()]

    def assignments(self, course: str) -> list[SiteItem]:
        found = self.api.every(f"courses/{course}/assignments", "list the course's assignments")
        return [SiteItem(str(each["id"]), each["name"]) for each in found]

    def open(self, course: str, assignment: str) -> Lms:
        return CanvasAssignment(self.api, course, assignment)


class CanvasAssignment(Lms):
    name = CANVAS
    gives_numbers = True
    numbers_each_assignment = False

    def __init__(self, api: CanvasApi, course: str, assignment: str) -> None:
        self.api, self.as_of, self.notes = api, time.time(), []
        self._key, self._course = assignment, f"courses/{course}"
        self._path = f"{self._course}/assignments/{assignment}"
        settings = self._settings()
        if not settings["published"]:
            raise UserError(f"{settings['name']!r} is not published in Canvas: publish it first")
        self._is_blind = bool(settings.get("anonymize_students"))
        # Unlike the submissions, this list leaves out the test student.
        students = api.every(
            f"{self._course}/users", "list the students", enrollment_type=["student"]
        )
        users = {each["id"]: each for each in students}
        # The rest are by Canvas's user ids, which under anonymous grading stay in this object.
        self._collected = {
            each["user_id"]: each
            for each in self._submissions()
            # Somebody masked is known again by their upload, so one with none would stay for ever.
            if each["user_id"] in users and (work_in(each) or not self._is_blind)
        }
        self._groups = self._groups_in(settings.get("group_category_id"))
        masks = self._masks() if self._is_blind else {}
        self._people = {
            user: person_of(each, masks[each["id"]], {})
            if self._is_blind
            else person_of(each, str(user), users[user])
            for user, each in self._collected.items()
        }
        self._form_teams()
        self._sender: Sender | None = None

    def people(self) -> Sequence[Person]:
        people = list(self._people.values())
        return sorted(people, key=lambda each: each.number) if self._is_blind else people

    def hand_ins(self) -> Delivery:
        arrivals = {}
        for user, person in self._people.items():
            if work_in(self._collected[user]):
                arrival = arrival_of(self._collected[user], person, self.api)
                arrival.fetched = self.as_of
                arrivals[arrival.owner, arrival.team] = arrival
        return Delivery([arrivals[key] for key in sorted(arrivals)], [])

    def marks(self) -> Column:
        settings = self._settings()
        _require_marks_in_points(settings)
        closed = self._in_closed_period() if settings.get("in_closed_grading_period") else set()
        light = self._submissions(exclude_response_fields=["attachments", "preview_url"])
        now = {each["user_id"]: each for each in light}
        seats, held = {}, {}
        is_one_mark = not settings.get("grade_group_students_individually")
        groups = {user: group for group in self._groups.values() for user in group if is_one_mark}
        for user, person in self._people.items():
            found = held_in(now.get(user), settings)
            seats[person.number] = Seat(
                user,
                person.name or person.number,
                self._collected[user]["attempt"],
                found,
                groups.get(user, frozenset([user])),
            )
            if user in closed:
                found = found._replace(obstacle="its grading period is closed in Canvas")
            held[person.number] = found
        self._sender = Sender(self.api, self._path, settings, seats)
        title, maximum = f"{settings['name']} ({self._key})", settings["points_possible"]
        return Column(title, maximum, self._key, held, deducts_lateness=self._deducts_lateness())

    def send_marks(self, marks: Sequence[NewMark]) -> Iterator[NewMark]:
        if not self._sender:
            self.marks()
        assert self._sender
        return self._sender.send(marks, self.notes)

    def _settings(self) -> Json:
        return self.api.ask("GET", self._path, "show the assignment")

    def _submissions(self, **fields: object) -> list[Json]:
        return self.api.every(f"{self._path}/submissions", "list the hand-ins", **fields)

    def _masks(self) -> dict[int, str]:
        """Return, by submission, the number that Canvas puts in an anonymous download."""
        masked = self._submissions(anonymize_user_id=True, response_fields=["id"])
        return {each["id"]: f"anon_{each['anonymous_id']}" for each in masked}

    def _groups_in(self, group_set: int | None) -> dict[str, frozenset[int]]:
        """Return the members of each group, by a name that no other has."""
        if not group_set:
            return {}
        found = self.api.every(f"{self._course}/groups", "list the groups", include=["users"])
        groups = [each for each in found if each["group_category_id"] == group_set]
        uses, members = Counter(each["name"] for each in groups), {}
        for group in groups:
            name = "group" if self._is_blind else group["name"]
            title = name if uses[name] == 1 and not self._is_blind else f"{name} ({group['id']})"
            members[title] = frozenset(user["id"] for user in group["users"])
        return members

    def _form_teams(self) -> None:
        """Make a team of each group whose members, and nobody else, hold the same hand-in.

        Canvas gives each member a copy when it is handed in, and leaves it there if they move.
        """
        holders = defaultdict(set)
        for user, submission in self._collected.items():
            holders[work_in(submission)].add(user)
        for name, group in self._groups.items():
            members = self._people.keys() & group
            works = {work_in(self._collected[user]) for user in members}
            is_team = all(holders[work] == members for work in works if work)
            for person in (self._people[user] for user in members):
                if is_team:
                    person.team = name
                else:
                    person.remarks.append(
                        f"{name} has changed since it handed in, so each member is marked on "
                        "what Canvas holds for them"
                    )

    def _in_closed_period(self) -> set[int]:
        path = f"{self._course}/effective_due_dates"
        dates = self.api.ask("GET", path, "show the due dates", assignment_ids=[self._key])
        students = dates.get(self._key, {}).items()
        return {int(user) for user, date in students if date["in_closed_grading_period"]}

    def _deducts_lateness(self) -> bool:
        try:
            answer = self.api.ask("GET", f"{self._course}/late_policy", "show the late policy")
        except Absent:
            return False
        policy = answer["late_policy"]
        is_on = policy["late_submission_deduction_enabled"]
        return bool(is_on and float(policy["late_submission_deduction"]))


def _require_marks_in_points(settings: Json) -> None:
    """Refuse an assignment whose marks a number from us would misstate or overrule."""
    title = repr(settings["name"])
    if settings["grading_type"] not in _IN_POINTS or not settings["points_possible"]:
        raise UserError(f"{title} is not marked in points: give it points in Canvas's settings")
    if settings.get("moderated_grading"):
        raise UserError(
            f"{title} has moderated grading, so its marks are the moderator's: "
            "enter them in Canvas, from backtrail export"
        )
    if settings.get("use_rubric_for_grading"):
        raise UserError(
            f"{title} takes its marks from a rubric: "
            "in Canvas, untick Use this rubric for assignment grading"
        )
