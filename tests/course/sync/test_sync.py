"""`connect` and `sync`, against an LMS in memory. Each real back end has tests of its own."""

from contextlib import chdir
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

import keyring
import pytest
from typer.testing import CliRunner

from backtrail_course.authoring.built_in import lesson
from backtrail_course.cli import app
from backtrail_course.errors import UserError
from backtrail_course.ledger.people import Person
from backtrail_course.ledger.shelf import Arrival
from backtrail_course.lms.interface import Column, Delivery, Held, Lms
from backtrail_course.lms.web import connection
from backtrail_course.lms.web.site import SiteItem
from backtrail_course.starting.samples import answers_with
from courses import FIRST

TOKEN, ADDRESS = "sample-token-7", "https://lms.example/learn"
DUE = datetime(2020, 9, 14, 23, 59, tzinfo=UTC)
RIGHT = "\n\n".join(answers_with(lesson(FIRST)).values())


@dataclass
class Seat:
    code: str = RIGHT
    time: datetime = DUE
    due: datetime = DUE
    team: str = ""
    mark: float | None = None
    page: bytes = b""


@dataclass
class Memory(Lms):
    """It is its own site."""

    seats: dict[str, Seat]
    titles: list[str] = field(default_factory=lambda: ["Essay", "Week 1: 01 Enumeration"])
    deducts: bool = False
    room: int = 99  # for writes, before it fails
    log: list[str] = field(default_factory=list)
    name, token_advice = "Memory", "Look in your profile."
    gives_numbers, numbers_each_assignment, as_of = True, False, 0

    def __call__(self, session):
        self.session, self.notes = session, []
        return self

    def is_here(self):
        return self.session.address == ADDRESS

    def courses(self):
        assert self.session.token == TOKEN
        return [SiteItem("5", "Algorithms"), SiteItem("6", "Logic")]

    def assignments(self, course):
        assert (self.session.token, course) == (TOKEN, "5")
        return [SiteItem(str(n), title) for n, title in enumerate(self.titles)]

    def open(self, course, assignment):
        return self

    def people(self):
        return [
            Person(key, login=key, team=s.team, dates={"due": s.due}, changed=s.time)
            for key, s in self.seats.items()
        ]

    def hand_ins(self):
        def read(key):
            self.log.append(f"fetch {key}")
            return {"a.py": self.seats[key].code.encode()}, []

        arrivals = {
            s.team or key: Arrival(key * (not s.team), s.team, partial(read, key), self.name)
            for key, s in self.seats.items()
        }
        for key, seat in self.seats.items():
            arrival = arrivals[seat.team or key]
            arrival.time, arrival.version = seat.time, f"{seat.team or key} {seat.code}"
        return Delivery([each for each in arrivals.values() if each.time], [])

    def marks(self):
        held = {k: Held(f"{s.mark:g}", s.mark) for k, s in self.seats.items() if s.mark is not None}
        held = dict.fromkeys(self.seats, Held()) | held
        return Column("Grade", 100, held=held, deducts_lateness=self.deducts)

    def send_marks(self, marks):
        for mark in marks:
            if not self.room:
                raise UserError("the token has expired")
            seat, self.room = self.seats[mark.number], self.room - 1
            seat.mark, seat.page = seat.mark if mark.is_page_only else mark.value, mark.page
            self.log.append(f"send {mark.number}")
            yield mark

    def held(self):
        return [seat.mark for seat in self.seats.values()]


@pytest.fixture
def lms(term, monkeypatch):
    lms = Memory({"ontime": Seat(), "late": Seat(time=DUE + timedelta(hours=1))})
    monkeypatch.setattr(connection, "_KINDS", {lms.name: lms})
    monkeypatch.setenv("BACKTRAIL_TOKEN", TOKEN)
    term.write("lateness.toml", "penalty_per_day = 10")
    term.run("connect", f"{ADDRESS}/course/view.php?id=5", "--course", "5")
    return lms


def answering(term, typed, *args):
    with chdir(term.root):
        return CliRunner().invoke(app, args, input=typed, catch_exceptions=False).output


def sync(term, lms, *options):
    lms.log.clear()
    return term.run("sync", FIRST, "--yes", *options)


def test_a_typed_token_goes_to_the_keyring_and_nowhere_else(term, lms, monkeypatch):
    ring = {}
    monkeypatch.delenv("BACKTRAIL_TOKEN")
    monkeypatch.setattr(keyring, "get_password", lambda *key: ring.get(key))
    with pytest.raises(UserError, match="there is no token"):
        sync(term, lms)
    monkeypatch.setattr(keyring, "set_password", lambda *key: ring.update({key[:2]: key[2]}))
    said = answering(term, f"{TOKEN}\nalgorithms\n", "connect", ADDRESS)
    assert "6  Logic" in said and ring == {("backtrail", ADDRESS): TOKEN}
    assert TOKEN not in sync(term, lms) and lms.held() == [100, 90]
    assert not any(TOKEN.encode() in content for content in term.files(".").values())


def test_nothing_goes_without_a_yes_and_nothing_goes_twice(term, lms):
    for typed in ("n\n", ""):
        assert "late: 90.00" in answering(term, typed, "sync", FIRST) and lms.held() == [None] * 2
    lms.room = 1
    with pytest.raises(UserError, match=r"expired\. 1 of 2 were sent"):
        answering(term, "y\n", "sync", FIRST)
    lms.room = 99
    sync(term, lms)
    assert lms.log == ["send late"] and b"90 / 100" in lms.seats["late"].page
    assert "nothing to send" in sync(term, lms) and lms.log == []
    term.mark_by_hand("late", "perms", 4, "Neat")
    lms.seats["ontime"].code = RIGHT.replace("def perms", "def unused")
    sync(term, lms)
    assert lms.log == ["fetch ontime", "send ontime", "send late"] and lms.held() == [83.33, 90]


def test_a_colleagues_mark_or_blank_stays_until_that_student_is_forced(term, lms):
    sync(term, lms)
    lms.seats["ontime"].mark, lms.seats["late"].mark = 55, None
    said = sync(term, lms)
    assert "55 stays" in said and "late: the mark was removed there" in said
    assert lms.held() == [55, None] and b"<b>55</b> / 100" in lms.seats["ontime"].page
    sync(term, lms)
    assert lms.log == []
    sync(term, lms, "--force", "ontime")
    assert lms.held() == [100, None] and b"<b>24</b> / 24" in lms.seats["ontime"].page


def test_nothing_is_sent_before_a_students_or_a_partners_deadline(term, lms):
    ahead = datetime.now(UTC) + timedelta(days=1)
    lms.seats |= {"extended": Seat(due=ahead, team="Pair"), "partner": Seat(team="Pair")}
    assert "Held until the deadline" in sync(term, lms) and lms.held() == [100, 90, None, None]
    assert "Open in your browser" in term.run("report", FIRST)
    settings = (term.root / "backtrail.toml").read_text()
    term.write("backtrail.toml", settings.replace("feedback = []", f'feedback = ["{FIRST}"]'))
    sync(term, lms)
    assert lms.held() == [100, 90, 100, 100]


def test_work_that_the_lms_no_longer_has_gets_no_mark(term, lms):
    answering(term, "n\n", "sync", FIRST)
    lms.seats["late"].time = None
    assert "no longer has the work" in sync(term, lms) and lms.held() == [100, None]


def test_our_penalty_is_never_added_to_the_lmss_own(term, lms):
    lms.deducts = True
    sync(term, lms)
    assert lms.held() == [100, 100] and term.table()["late"]["mark"] == "24"
    assert b"before any penalty that Memory takes off" in lms.seats["late"].page


def test_an_assignment_in_doubt_is_asked_for_once(term, lms):
    lms.titles = ["01-enumeration", "01-enumeration (resit)"]
    with pytest.raises(UserError, match="--assignment ID"):
        sync(term, lms)
    answering(term, "1\nn\n", "sync", FIRST)
    assert "is '01-enumeration (resit)'" in sync(term, lms)
    with pytest.raises(UserError, match=f"is {FIRST}'s"):
        term.run("sync", "05-rooks-queens", "--yes", "--assignment", "1")


def test_choosing_another_assignment_sets_the_first_ones_work_aside(term, lms):
    sync(term, lms)
    lms.seats = {"ontime": Seat(), "late": Seat(time=None)}
    said = sync(term, lms, "--assignment", "0")
    assert "yours to remove there (2)" in said and lms.held() == [100, None]
    assert term.table()["late"]["status"] == "missing"


def test_a_repair_that_is_shared_late_still_gets_the_partner_a_mark(term, lms):
    lms.seats = {key: Seat("x = 1", team="Pair") for key in ("repaired", "partner")}
    sync(term, lms)
    term.scratch.hand_in_file("repaired", "a.py", RIGHT)
    sync(term, lms)
    assert lms.held() == [100, None]
    sync(term, lms, "--take", "repaired")
    assert lms.held() == [100, 100]


def test_a_worksheet_with_no_due_dates_keeps_those_that_sync_learnt(term, lms, monkeypatch):
    monkeypatch.setattr(Memory, "name", "Moodle")
    term.write("lateness.toml", 'penalty_per_day = 10\ntime_zone = "UTC"')
    lms.seats = {"7": lms.seats["late"]}
    sync(term, lms)
    sheet = term.worksheet((7, "", "", "15 September 2020, 00:59"))
    term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
    assert term.rows("out.csv", "Identifier")["Participant 7"]["Grade"] == "90.00"
