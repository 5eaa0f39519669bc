import json
import secrets
import shutil

import pytest

from backtrail_course.marking.desk import MarkingDesk
from courses import Scratch
from marking_class import WRITTEN, copy_hand_ins, form_team, grade_samples


class Marker:
    """Sends what the page sends, to a desk of their own, as in a server of their own."""

    def __init__(self, scratch, who, question=WRITTEN):
        self.desk = MarkingDesk(scratch.course, scratch.course.assignments()[0])
        self.who, self.question, self.tab = who, question, secrets.token_hex(8)
        self.look()

    def ask(self, name, **request):
        request = {"tab": self.tab, "question": self.question, "names": True, **request}
        return self.desk.serve(name, json.dumps(request).encode(), self.who)

    def look(self):
        self.view = self.ask("look")
        self.rows = {row["name"]: row for row in self.view["rows"]}
        return self.rows

    def give(self, *students, reach="answer", why="", rejoins=False, **judgement):
        bases = {self.rows[each]["key"]: self.rows[each]["basis"] for each in students}
        request = {"bases": bases, "seen": self.view["seen"], "judgement": judgement, "why": why}
        return self.ask("mark", **request, reach=reach, rejoins=rejoins)["action"]

    def item(self, key, points=None, comment="", **options):
        """Add, edit or, with no points, delete it."""
        before = next((each for each in self.view["rubric"]["items"] if each["id"] == key), None)
        after = None if points is None else {"id": key, "points": points, "comment": comment or key}
        action = self.ask("item", before=before, after=after, **options)["action"]
        self.look()
        return action

    def marks(self, *students):
        rows = self.look()
        return [rows[each]["mark"] for each in students]

    def about(self, name, student):
        return self.ask(name, answer=self.rows[student]["key"])


@pytest.fixture(scope="package")
def graded_samples(new_course):
    grade_samples(scratch := new_course())
    return scratch.root


@pytest.fixture
def samples(graded_samples, tmp_path):
    return Scratch(shutil.copytree(graded_samples, tmp_path / "course"))


@pytest.fixture
def marker(samples):
    """Makes a marker, for the samples and a team whose code forgets the undo."""
    team = ["sample-a", "sample-b", "sample-c"]
    copy_hand_ins(samples, dict.fromkeys(team, "sample-forgets-undo"))
    form_team(samples, "Trio", team)
    return lambda *args: Marker(samples, *args)
