"""`connect` and `sync`, against what a real Moodle answered."""

import gzip
import re
from contextlib import chdir
from datetime import UTC, datetime

import pytest
from requests.adapters import HTTPAdapter
from typer.testing import CliRunner

from backtrail_course.cli import app
from backtrail_course.errors import UserError
from backtrail_course.ledger.storage import read_ledger
from backtrail_course.lms.web import connection
from course.sync.moodle_replay import ADDRESS, RECORDINGS, TOKEN, Replay
from courses import FIRST

USERS = {
    "ontime": 6,
    "late": 7,
    "draft": 8,
    "extension": 9,
    "useroverride": 10,
    "groupoverride": 11,
    "nothing": 12,
    "onlinetext": 13,
    "twofiles": 14,
    "resubmits": 15,
    "reopened": 16,
    "commented": 17,
    "marked": 18,
    "overridden": 19,
    "raced": 20,
    "joiner": 23,
    "ungrouped": 22,
}
PAGE, COMMENT = f"/feedback-{FIRST}.html", "assignfeedbackcomments_editor[text]"


class Week:
    """A course folder that is connected to one recording."""

    def __init__(self, term, monkeypatch, name):
        self.term, self.moodle = term, Replay(name)
        monkeypatch.setattr(HTTPAdapter, "send", self.moodle.send)
        monkeypatch.setenv("BACKTRAIL_TOKEN", TOKEN)
        term.write("lateness.toml", "penalty_per_day = 10")
        self.connect("connect")

    def connect(self, run, typed=None):
        self.moodle.begin(run)
        with chdir(self.term.root):
            words = ["connect", ADDRESS, "--course", "Backtracking"]
            return CliRunner().invoke(app, words, input=typed, catch_exceptions=False).output

    def sync(self, run, *options):
        self.moodle.begin(run)
        return self.term.run("sync", FIRST, "--yes", *options)

    def open(self, run):
        self.moodle.begin(run)
        tied = connection.CONNECTION.read(self.term.root)
        site = tied.site()
        site.session.token = TOKEN
        return site.open(tied.course, site.assignments(tied.course)[0].id)

    def forms(self):
        names = {user: name for name, user in USERS.items()}
        return {names[user]: form for user, form in self.moodle.forms().items()}

    def marks(self):
        """Return the mark in each form, or None for a form that leaves it alone."""
        return {k: float(f["grade"]) if "grade" in f else None for k, f in self.forms().items()}

    def page(self, student):
        return (self.term.root / "feedback" / student / FIRST / f"{FIRST}.html").read_bytes()


@pytest.fixture
def week(term, monkeypatch):
    return lambda name: Week(term, monkeypatch, name)


def test_a_week_of_extensions_overrides_colleagues_and_second_thoughts(week, term):
    plain = week("plain")
    said = plain.sync("first")
    full = "ontime draft extension useroverride groupoverride reopened commented".split()
    others = {"late": 80, "twofiles": 83.33, "resubmits": 83.33}
    assert plain.marks() == dict.fromkeys(full, 100) | others
    for student, form in plain.forms().items():
        assert form["files"][PAGE] == plain.page(student)
    commented = plain.forms()["commented"]
    assert commented["files"]["/more/remarks.txt"] == b"From a colleague"
    assert commented[COMMENT] == "<p>Neat<br>work &amp; more</p>"
    assert "Sample Raced: the mark became 42.00 during this run, and stays" in said
    assert "55.00 stays" in said and "overridden in Moodle's gradebook (the 70.00" in said
    assert "draft: Moodle has it as a draft" in said and "read back: 10 of 11" in said
    files = term.files()
    assert b"It is on my laptop" in files[f"onlinetext/{FIRST}/onlinetext.html"]
    assert b"My notes" in [content for path, content in files.items() if "twofiles" in path]
    # The teacher's profile says London, and the site's Chicago.
    late = read_ledger(term.scratch.course).of(FIRST).students["late"]
    assert late.hand_in.time == datetime(2020, 9, 16, 14, tzinfo=UTC) and late.number.isdecimal()

    assert "nothing to send" in plain.sync("idle")
    assert not plain.moodle.downloads() and len(plain.moodle.asked) <= 6

    said = plain.sync("changed")
    assert plain.marks() == {"resubmits": 90, "late": None}
    assert b"95" in plain.forms()["late"]["files"][PAGE]
    assert "reopened the attempt" in said and "95.00 stays" in said
    assert sum("submission_files" in path for path in plain.moodle.downloads()) == 1

    plain.sync("forced", "--force", "marked")
    assert plain.marks() == {"marked": 100} and plain.forms()["marked"][COMMENT] == "<p>By hand</p>"
    assert not any(TOKEN.encode() in content for content in term.files(".").values())


def test_each_of_a_team_gets_their_own_mark_and_page(week):
    team = week("team")
    said = team.sync("first")
    assert team.marks() == {"ontime": 100, "late": 90, "commented": 100}  # one has an extension
    for student, form in team.forms().items():
        assert (form["applytoall"], form["files"]) == ("0", {PAGE: team.page(student)})
    assert "Default group: Moodle does not say who" in said
    assert "(joiner): 33.00 stays" in said  # which Moodle's list of grades leaves out


def test_blind_marking_shows_no_name_and_holds_pages_until_it_ends(week, term):
    blind = week("blind")
    said = blind.sync("first")
    assert blind.marks() == {"ontime": 100, "commented": 83.33} and not blind.moodle.uploads
    assert "until you reveal identities" in said
    stored = term.files(".")
    for text in (said.encode(), *stored.values(), " ".join(stored).encode()):
        assert not re.search(rb"(?i)ontime|(Sample |/)commented|commented(@| alone)", text)
    assert "nothing to send" in blind.sync("idle")
    assert "no longer share" not in blind.sync("revealed")
    assert blind.marks() == {"ontime": None, "commented": None} and not blind.moodle.downloads()
    assert blind.forms()["ontime"]["files"] == {PAGE: blind.page("ontime")}


def test_the_workflow_is_left_alone_and_a_page_follows_the_release(week):
    workflow = week("workflow")
    assert "workflow state to Released" in workflow.sync("first")
    # Until then Moodle hides a colleague's comment and files, so the form must not name them.
    assert workflow.forms()["commented"].keys() == {
        *"grade attemptnumber applytoall addattempt".split()
    }
    assert workflow.marks() == {"ontime": 100, "commented": 83.33} and not workflow.moodle.uploads
    workflow.sync("released")
    assert workflow.marks() == {"commented": None}
    assert workflow.forms()["commented"]["files"].keys() == {PAGE, "/more/remarks.txt"}


def test_a_save_whose_answer_is_lost_is_not_made_twice(week):
    stopped = week("stopped")
    with pytest.raises(UserError, match=r"did not answer.* 1 of 2 were sent"):
        stopped.sync("cut")
    assert stopped.marks() == {"commented": 83.33, "ontime": 100}
    assert "read back: 1 of 1" in stopped.sync("rerun") and not stopped.forms()


@pytest.mark.parametrize(
    ("name", "mark", "has_page", "note"),
    [("no-files", 20, False, "tick Feedback files"), ("reopens", 100, True, "")],
)
def test_a_mark_is_read_back_under_other_settings(week, name, mark, has_page, note):
    other = week(name)
    said = other.sync("first")
    assert other.marks() == {"ontime": mark} and bool(other.moodle.uploads) == has_page
    assert "read back: 1 of 1" in said and note in said


@pytest.mark.parametrize("name", ["scale", "rubric"])
def test_what_is_not_marked_in_plain_points_is_refused(week, name):
    with pytest.raises(UserError, match=f"no mark can be sent.* a {name}"):
        week(name).open("first").marks()


def test_each_refusal_says_what_to_do(week, monkeypatch):
    stopped = week("stopped")
    for run, advice in [
        ("filtered", "clear every filter"),
        ("expired", "expired.*backtrail connect again"),
        ("unknown", "expired.*backtrail connect again"),
    ]:
        with pytest.raises(UserError, match=advice) as error:
            stopped.sync(run)
        assert TOKEN not in str(error.value) and "\n" not in str(error.value)
    monkeypatch.delenv("BACKTRAIL_TOKEN")
    for run, advice in [
        ("off", '"Enable web services" and'),
        ("mobile-off", '"Enable web services for mobile devices"'),
        ("wrong-password", "does not take that username and password"),
    ]:
        with pytest.raises(UserError, match=advice):
            stopped.connect(run, "\nlondon\nsecret\n")


def test_a_password_is_traded_for_a_token(week, monkeypatch):
    stopped, kept = week("stopped"), []
    monkeypatch.delenv("BACKTRAIL_TOKEN")
    monkeypatch.setattr(connection, "keep_token", lambda *pair: kept.append(pair))
    assert "Connected to Backtracking" in stopped.connect("password", "\nlondon\nsecret\n")
    assert "username=london&password=secret&service=moodle_mobile_app" in stopped.moodle.bodies
    assert kept == [(ADDRESS, TOKEN)]


def test_the_recordings_hold_no_token_and_no_real_site():
    texts = [gzip.decompress(path.read_bytes()).decode() for path in RECORDINGS.glob("*.gz")]
    text = "".join(texts).replace("\\", "")
    assert set(re.findall(r"https?://[\w.:]+", text)) == {ADDRESS, "https://docs.moodle.org"}
    assert not re.search(r"\b[0-9a-f]{32}\b", text)
