import os
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.apps.api import NbGraderAPI

from backtrail_course.errors import UserError
from backtrail_course.ledger.gradebook_copies import update_gradebook
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import changing_ledger
from courses import FIRST, run

POLICY = 'time_zone = "America/Chicago"\npenalty_per_day = 25\n'


def due(when):
    return f'[due]\n{FIRST} = "{when}"\n'


def set_in_formgrader(term, when):
    """What formgrader's handler does on Save. test_formgrader.py tries the real one."""
    with changing_ledger(course := term.scratch.course) as ledger:
        update_gradebook(course, ledger, FIRST)
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(FIRST, duedate=when)
        update_gradebook(course, ledger, FIRST)
    return shown_in_formgrader(term)


def shown_in_formgrader(term):
    coursedir = term.scratch.course.coursedir
    return NbGraderAPI(coursedir, parent=coursedir.parent).get_assignment(FIRST)["duedate"]


def grant(term, student, **span):
    with term.scratch.course.gradebook() as gradebook:
        gradebook.grant_extension(FIRST, student, **span)


def standing(term, student="a"):
    row = term.table()[student]
    return row["due"], row["mark"]


def test_the_class_date_that_was_changed_last_holds_in_both_places(term):
    term.enter("a", when="2026-10-07 12:00")
    term.write("lateness.toml", POLICY)
    set_in_formgrader(term, "2026-10-07 11:00 UTC")
    assert standing(term) == ("2026-10-07 06:00 CDT", "18")
    term.write("lateness.toml", POLICY + due("2026-10-05 23:59"))
    assert shown_in_formgrader(term) == "2026-10-06T04:59:00"
    assert "not 2026-10-07 06:00 CDT, as in the gradebook" in term.run("report", FIRST)
    assert standing(term) == ("2026-10-05 23:59 CDT", "12")
    assert set_in_formgrader(term, "2026-10-08 00:00 UTC") == "2026-10-08T00:00:00"
    assert standing(term) == ("2026-10-07 19:00 CDT", "24")
    assert "as set in formgrader after" in term.run("report", FIRST)
    term.write("lateness.toml", POLICY + due("2026-10-06 23:59"))
    assert standing(term) == ("2026-10-06 23:59 CDT", "18")
    term.run("feedback", FIRST)
    term.write("lateness.toml", POLICY)
    assert (shown_in_formgrader(term), standing(term)) == (None, ("", "24"))


def test_extensions_keep_the_hour_across_a_clock_change_by_every_door(term):
    for student in "abcd":
        term.enter(student, when="2026-11-03 05:30")  # 23:30 in Chicago
    term.write("lateness.toml", POLICY + due("2026-10-30 23:59") + f"[extensions.{FIRST}]\na = 3")
    grant(term, "a", days=1), grant(term, "b", days=3), grant(term, "c", hours=2)
    assert standing(term, "a") == standing(term, "b") == ("2026-11-02 23:59 CST", "24")
    assert standing(term, "c") == ("2026-10-31 01:59 CDT", "6")
    assert run(term.root, "nbgrader", "export", "--assignment", FIRST).returncode == 0
    rows = term.rows("grades.csv", "student_id").values()
    assert [(row["duedate"], row["score"]) for row in rows] == [
        *[("2026-11-03 05:59:00", "24.0")] * 2,
        ("2026-10-31 06:59:00", "6.0"),
        ("2026-10-31 04:59:00", "0.0"),
    ]
    term.run("feedback", FIRST), term.run("report", FIRST)
    for page in (f"feedback/c/{FIRST}/{FIRST}.html", f"reports/{FIRST}.html"):
        assert "(due 2026-10-31 01:59 CDT)" in (term.root / page).read_text("utf-8")


def test_days_need_a_date_and_an_extension_never_shortens(term):
    term.enter("a", when="2026-10-07 12:00")
    term.write("lateness.toml", f"{POLICY}[extensions.{FIRST}]\na = 2")
    with pytest.raises(UserError, match="no date under"):
        term.table()
    term.write("lateness.toml", f"{POLICY}{due('2026-10-09')}[extensions.{FIRST}]\na = 2026-10-06")
    assert standing(term) == ("2026-10-09 23:59 CDT", "24")


def test_moodles_dates_follow_a_moved_class_date(term):
    days = {"a": 5, "b": 5, "early": 2, "later": 7}
    header = "Identifier,Email address,Status,Due date,Last modified (submission)\n"
    rows = (
        f"Participant {n},{key}@example.org,Submitted,{day} October 2026 23:59,-\n"
        for n, (key, day) in enumerate(days.items())
    )
    term.collect(
        {"A_0_assignsubmission_file/a.py": ""}, term.write("w.csv", header + "".join(rows))
    )
    for date, wanted in {"": [5, 5, 2, 7], "06": [6, 6, 2, 7], "09": [9, 9, 2, 9]}.items():
        term.write("lateness.toml", POLICY + (date and due(f"2026-10-{date}")))
        assert [int(row["due"][8:10]) for row in term.table().values()] == wanted


def test_an_older_worksheet_withdraws_no_extension_and_a_newer_one_does(term):
    def collect(status, saved):
        roster = term.worksheet((7, "A", "a@example.org", "7 October 2026, 9:00 AM"))
        term.write(roster.name, roster.read_text("utf-8").replace("Submitted", status))
        os.utime(roster, (saved, saved))
        term.collect({"A_7_assignsubmission_file/a.py": ""}, roster)
        return standing(term)[0]

    term.write("lateness.toml", POLICY + due("2026-10-05"))
    assert collect("Abgegeben - Verlängert bis: 8. Oktober 2026 - 12:00 -  - ", 2000)[8:10] == "08"
    assert collect("Submitted", 1000)[8:10] == "08"
    assert collect("Submitted", 3000)[8:10] == "05"


def test_no_penalty_of_nbgraders_plugin_outlives_its_date(term):
    def stored():
        with term.scratch.course.gradebook() as gradebook:
            return gradebook.find_submission(FIRST, "a").late_submission_penalty

    with (term.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    term.scratch.hand_in("a", term.scratch.notebook())
    term.write(f"submitted/a/{FIRST}/timestamp.txt", "2026-10-07 12:00:00 UTC")
    set_in_formgrader(term, "2026-10-06 12:00 UTC")
    term.run("grade", FIRST)
    assert (stored(), standing(term)[1]) == (24, "0")
    set_in_formgrader(term, "2026-10-08 12:00 UTC")
    assert (stored(), standing(term)[1]) == (0, "24")
    set_in_formgrader(term, "2026-10-06 12:00 UTC")
    assert stored() == 24
    grant(term, "a", days=1)
    assert standing(term)[1] == "24"
    term.run("feedback", FIRST)
    assert stored() == 0


def test_a_stamps_zone_is_read_or_asked_for(term):
    term.enter("a")
    course, path = term.scratch.course, f"submitted/a/{FIRST}/timestamp.txt"
    zones = {"CEST": 2, "+0200": 2, "+03": 3, "-05:00": -5, "Asia/Tokyo": 9, "EDT": -4, "": 0}
    for zone, hours in zones.items():
        term.write(path, f"2026-10-05 23:30:00.000000 {zone}")
        wanted = datetime(2026, 10, 5, 23, 30, tzinfo=UTC) - timedelta(hours=hours)
        assert Term(course).deadlines(FIRST).handed_in("a") == wanted, zone
    term.write(path, "2026-12-05 23:30:00.000000 CST")
    term.write("lateness.toml", due("2026-12-06 05:00 UTC"))
    with pytest.raises(UserError, match="CST, which several places use"):
        term.table()
    term.write("lateness.toml", POLICY + due("2026-12-06 05:00 UTC"))
    assert term.table()["a"]["remarks"] == "30 minutes late; 6 points off"
