"""One assignment in Moodle: its people, their dates and teams, and what they handed in."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

from backtrail_course.errors import UserError
from backtrail_course.grading.digests import digest
from backtrail_course.ledger.people import Person
from backtrail_course.ledger.shelf import Arrival
from backtrail_course.lms.archives import Entry, unpack
from backtrail_course.lms.interface import Column, Delivery, Lms, NewMark
from backtrail_course.lms.web.moodle_grades import Grades, MoodleSeat
from backtrail_course.lms.web.moodle_service import Json, Service, files_in, rows_in, text_in
from backtrail_course.lms.web.session import AT_ONCE

_ROWS_IN_A_REQUEST = 16_000  # for each due date, Moodle goes through the whole class
_TEXT_PAGE = '<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>{}</body></html>'


class MoodleAssignment(Lms):
    name = "Moodle"
    gives_numbers = numbers_each_assignment = True

    def __init__(self, service: Service, settings: Json) -> None:
        self.as_of, self.notes = time.time(), []
        self._service, self._id = service, settings["id"]
        self._is_blind = bool(settings["blindmarking"] and not settings["revealidentities"])
        self._has_teams = bool(settings["teamsubmission"])
        ours = {"assignmentids": [self._id]}
        everybody = {"assignid": self._id, "groupid": 0, "filter": "", "includeenrolments": False}
        module, users, submissions, flags, mappings = service.call(
            ("core_course_get_course_module", {"cmid": settings["cmid"]}),
            ("mod_assign_list_participants", everybody),
            ("mod_assign_get_submissions", ours),
            ("mod_assign_get_user_flags", ours),
            ("mod_assign_get_user_mappings", ours),
        )
        if not users:
            raise UserError(
                "Moodle lists no student of this assignment to you: "
                "with separate groups, you need its capability moodle/site:accessallgroups"
            )
        self._users: dict[int, Json] = {each["id"]: each for each in users}
        self._submissions = {
            (each["userid"], each["groupid"]): each for each in rows_in(submissions, "submissions")
        }
        self._extensions = {
            each["userid"]: each["extensionduedate"] for each in rows_in(flags, "userflags")
        }
        self._numbers = self._participant_numbers(rows_in(mappings, "mappings"))
        self._teams = self._team_names(is_masked=settings["blindmarking"])
        due_dates = self._due_dates()
        self._people = [self._person(user, due_dates[user]) for user in self._users]
        seats = {self._numbers[user]: self._seat(user) for user in self._users}
        self._grades = Grades(service, settings, module["cm"], seats, self.notes)

    def people(self) -> Sequence[Person]:
        return self._people

    def hand_ins(self) -> Delivery:
        arrivals, unplaced = [], []
        for (user, group), submission in self._submissions.items():
            if submission["status"] == "new" or not (entries := self._entries(submission)):
                continue
            if self._has_teams and (user, group) == (0, 0):
                unplaced.append(
                    "Default group: Moodle does not say who handed this in. "
                    "Put them in a group, and have them hand it in again"
                )
            elif group in self._teams if self._has_teams else user in self._users:
                arrivals.append(self._arrival(submission, entries))
        return Delivery(arrivals, unplaced)

    def marks(self) -> Column:
        return self._grades.column()

    def send_marks(self, marks: Sequence[NewMark]) -> Iterator[NewMark]:
        return self._grades.send(marks)

    def _participant_numbers(self, mappings: list[Json]) -> dict[int, str]:
        """Return by user id the number that the worksheet has, where Moodle tells it."""
        known = {user: each["recordid"] for user, each in self._users.items()}
        known |= {each["userid"]: each["id"] for each in mappings}
        if self._is_blind and any(known[user] < 0 for user in self._users):
            raise UserError("Moodle has only now numbered the anonymous students: sync again")
        # Moodle numbers them when it first needs to, and shows that only to an editing teacher.
        return {
            user: str(known[user]) if known[user] > 0 else f"{self._id}-{user}"
            for user in self._users
        }

    def _team_names(self, is_masked: bool) -> dict[int, str]:
        """Return a name of its own for each group.

        Under blind marking its real name could tell who is in it. The mask stays on once they
        are revealed, since a team with another name is another team.
        """
        names = {
            each["groupid"]: "Team" if is_masked else each.get("groupname", "Team")
            for each in self._users.values()
            if self._has_teams and each.get("groupid")
        }
        uses = Counter([*names.values(), "Team"])
        for group in (each for each in names if uses[names[each]] > 1):
            names[group] += " " + digest(f"{self._id} {group}".encode())[:8]
        return names

    def _due_dates(self) -> dict[int, int]:
        """Return each user's due date. No list shows overrides, so Moodle is asked about each."""
        calls = [
            ("mod_assign_get_participant", {"assignid": self._id, "userid": user})
            for user in sorted(self._users)
        ]
        size = max(1, _ROWS_IN_A_REQUEST // len(calls))
        batches = [calls[start : start + size] for start in range(0, len(calls), size)]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            answers = pool.map(lambda batch: self._service.call(*batch), batches)
            return {each["id"]: each["duedate"] for answer in answers for each in answer}

    def _submission_of(self, user: int) -> Json:
        """Return their latest attempt, or their team's. The default group is nobody's team."""
        group = self._users[user].get("groupid")
        return self._submissions.get((0, group) if self._has_teams else (user, 0), {})

    def _person(self, user: int, due: int) -> Person:
        details, submission = self._users[user], self._submission_of(user)
        person = Person(self._numbers[user], team=self._teams.get(details.get("groupid", 0), ""))
        if not self._is_blind:
            person.name = " ".join(details["fullname"].split())
            person.email, person.login = details.get("email", ""), details.get("username", "")
            person.account = details.get("idnumber") or person.login
        person.dates = {"due": _time(due), "extension": _time(self._extensions.get(user))}
        status = submission.get("status", "new")
        person.changed = None if status == "new" else _time(submission["timemodified"])
        person.is_reopened = status == "reopened"
        if status == "draft":
            person.remarks.append("Moodle has it as a draft")
        return person

    def _seat(self, user: int) -> MoodleSeat:
        submission, number = self._submission_of(user), self._numbers[user]
        title = f"participant {number}" if self._is_blind else self._users[user]["fullname"]
        # A hand-in gives each member a record of their own, which a newcomer to a team lacks.
        own, status = self._users[user].get("submissionstatus"), submission.get("status", "new")
        is_newcomer = status != "new" and (
            own != status if submission["attemptnumber"] else not own
        )
        return MoodleSeat(user, title, submission, is_newcomer)

    def _entries(self, submission: Json) -> list[Entry]:
        """Return the files, with any online text as Moodle's own download has it."""
        plugins = submission.get("plugins", [])
        files = files_in(plugins, "submissions_onlinetext") | files_in(plugins, "submission_files")
        entries = [
            Entry(path.lstrip("/"), file["filesize"], partial(self._service.download, file))
            for path, file in files.items()
        ]
        if text := text_in(plugins, "onlinetext").strip():
            page = _TEXT_PAGE.format(text.replace("@@PLUGINFILE@@/", "")).encode()
            entries.append(Entry("onlinetext.html", len(page), lambda: page))
        return entries

    def _arrival(self, submission: Json, entries: list[Entry]) -> Arrival:
        owner = "" if self._has_teams else self._numbers[submission["userid"]]
        team = self._teams.get(submission["groupid"], "")
        arrival = Arrival(owner, team, partial(unpack, entries), self.name, owner)
        arrival.time, arrival.fetched = _time(submission["timemodified"]), self.as_of
        files = files_in(submission["plugins"], "submission_files")
        stamps = sorted((path, f["filesize"], f["timemodified"]) for path, f in files.items())
        facts = [submission["id"], submission["timemodified"], stamps]
        facts.append(text_in(submission["plugins"], "onlinetext"))
        arrival.version = digest(json.dumps(facts).encode())
        return arrival


def _time(seconds: int | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
