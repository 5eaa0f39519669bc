"""Downloads from a real Moodle, against what that Moodle held."""

import csv
import os
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from backtrail_course.errors import UserError
from backtrail_course.ledger.results import Term
from backtrail_course.ledger.storage import changing_ledger
from backtrail_course.lms.files.roster_reading import read_roster
from courses import FIRST

DATA = Path(__file__).with_name("moodle")


def held(name):
    with (DATA / "expected.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["participant"]: row for row in rows if row["file"] == f"{name}.csv"}


def collect(term, download, sheet=None, zone="America/Chicago"):
    due = f'[due]\n{FIRST} = "2026-09-14 23:59 America/Chicago"'
    term.write("lateness.toml", f'time_zone = "{zone}"\npenalty_per_day = 10\n{due}')
    roster = sheet or DATA / f"{download.removesuffix('-flat')}.csv"
    said = term.run("collect", FIRST, DATA / f"{download}.zip", "--roster", roster)
    term.enter_all()
    return said


def upload(term, sheet, *options):
    sheet = sheet if isinstance(sheet, Path) else DATA / f"{sheet}.csv"
    said = term.run("export", FIRST, "--into", sheet, "--output", "out.csv", *options)
    with (term.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert len(header) == 3
    return {who.split()[-1]: (mark, stamp) for who, mark, stamp in rows}, said


def assert_dates_are_moodles(term, name):
    deadlines, expected = Term(term.scratch.course).deadlines(FIRST), held(name)
    ids = {entry.number: key for key, entry in deadlines.entries.items()}
    for number, row in expected.items():
        delay = deadlines.delay(ids[number])
        assert delay.due == datetime.fromisoformat(row["due in force"]), row
        if row["handed in"]:
            assert delay.handed_in == datetime.fromisoformat(row["handed in"]).replace(second=0)
        assert not delay.doubts


def due_mark(row):
    late = datetime.fromisoformat(row["handed in"]).replace(second=0)
    days = -((datetime.fromisoformat(row["due in force"]) - late).days)
    return f"{100 - 10 * max(0, days)}.00"


@pytest.mark.parametrize(
    "download",
    ["plain", "plain-flat", "plain-marked", "blind", "blind-revealed", "workflow", "london"],
)
def test_every_mark_is_right_and_is_one_that_moodle_takes(term, download):
    name = download.removesuffix("-flat")
    collect(term, download, zone="Europe/London" if name == "london" else "America/Chicago")
    assert_dates_are_moodles(term, name)
    rows, said = upload(term, name, "--force")
    expected = {number: row for number, row in held(name).items() if row["handed in"]}
    assert {n: mark for n, (mark, _) in rows.items()} == {
        n: due_mark(row) for n, row in expected.items()
    }
    for number, (_, stamp) in rows.items():
        # The grade record that Moodle has, or that the feedback zip makes, and nothing later.
        was_marked = name in ("plain-marked", "blind-revealed") and number != "8"
        minute = "43" if name == "plain-marked" else "45"
        record = f"2026-12-31T01:{minute}-06:00" if was_marked else expected[number]["handed in"]
        age = datetime.fromisoformat(record) - datetime.fromisoformat(stamp)
        assert 0 <= age.total_seconds() < 60
    assert ("Released" in said) == (name == "workflow")


def test_newer_work_and_other_peoples_marks_are_left_alone(term):
    collect(term, "plain")
    rows, said = upload(term, "plain-marked")
    assert {n: mark for n, (mark, _) in rows.items()} == {
        **dict.fromkeys(["9", "3", "8", "14"], "100.00"),
        "6": "80.00",
    }
    assert "(extension): 70.00 stays, where the mark here is 100.00" in said
    assert "(resubmits): Moodle shows a change" in said and "(reopened): Moodle has reop" in said
    assert held("plain").keys() - upload(term, "plain-marked", "--force")[0].keys() == {
        *("5", "10", "12")
    }
    assert "reopened: has a newer attempt" in collect(term, "plain-marked")
    rows, _ = upload(term, "plain-marked", "--force")
    assert rows["12"][0] == "90.00" and "10" not in rows


def test_the_time_of_reopening_is_no_time_of_hand_in(term):
    collect(term, "plain")
    said = collect(term, "plain", DATA / "plain-marked.csv")
    assert "resubmits: has changed their work since: download it again" in said
    assert "12" not in upload(term, "plain-marked", "--force")[0]
    assert term.table()["reopened"]["mark"] == "24"


@pytest.mark.parametrize("other", ["london", "blind-revealed", "workflow", "team"])
def test_another_assignments_worksheet_takes_no_mark_and_moves_no_date(term, other):
    collect(term, "plain")
    with pytest.raises(UserError, match="worksheet of another assignment"):
        upload(term, other, "--force")
    with pytest.raises(UserError, match="worksheet of another assignment"):
        term.run("feedback", FIRST, "--roster", DATA / f"{other}.csv")
    assert not (term.root / "out.csv").exists()
    assert_dates_are_moodles(term, "plain")


def test_a_changed_mark_follows_the_student_out_of_blind_marking(term):
    collect(term, "blind")
    upload(term, "blind")
    term.enter_all(0.5)
    assert "download the worksheet again" in upload(term, "blind")[1]
    term.run("collect", FIRST, DATA / "blind-revealed.zip", "--roster", DATA / "blind-revealed.csv")
    rows, said = upload(term, "blind-revealed")
    assert {n: mark for n, (mark, _) in rows.items()} == {
        "63": "50.00",
        "72": "30.00",
        "71": "50.00",
    }
    assert "download the worksheet again" not in said


def test_a_worksheet_in_an_unknown_language_and_sorted(term):
    with (DATA / "plain.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows:
        row[3] = row[3].replace("Extension granted until", "Продлено до").replace("Subm", "Отпр")
    with (term.root / "other.csv").open("w", encoding="utf-8", newline="") as file:
        labels = list("абвгдежзиклмно"[: len(header)])
        csv.writer(file, delimiter=";").writerows([*rows[:5], labels, *rows[5:]])
    collect(term, "plain", term.root / "other.csv")
    assert_dates_are_moodles(term, "plain")
    marks = upload(term, term.root / "other.csv")[0]
    assert (term.root / "out.csv").read_text("utf-8-sig").startswith("а,з,н\n")
    assert marks == upload(term, "plain")[0]


def test_dates_that_were_not_collected_come_from_the_sheet_for_the_export(term):
    collect(term, "plain")
    with changing_ledger(term.scratch.course) as ledger:
        for entry in ledger.of(FIRST).students.values():
            entry.due = entry.extension = None
    assert term.table()["extension"]["mark"] == "16.8"
    rows, _ = upload(term, "plain")
    assert (rows["18"][0], rows["16"][0]) == ("100.00", "100.00")
    assert term.table()["extension"]["mark"] == "24"


def test_without_a_zone_no_row_is_older_than_moodles_record(term):
    term.run("collect", FIRST, DATA / "plain.zip", "--roster", DATA / "plain.csv")
    term.enter_all()
    sheet = term.write("fresh.csv", (DATA / "plain.csv").read_text("utf-8"))
    os.utime(sheet, (2e9, 2e9))
    rows, expected = upload(term, sheet)[0], held("plain")
    assert len(rows) == 18
    for number, (mark, stamp) in rows.items():
        assert mark == "100.00"
        assert datetime.fromisoformat(stamp) >= datetime.fromisoformat(
            expected[number]["handed in"]
        )


def test_a_wrong_zone_that_costs_marks_is_pointed_out(term):
    collect(term, "london", zone="America/Chicago")
    assert "check the due date and time_zone" in term.table()["ontime"]["remarks"]


def test_comments_do_not_go_back(term):
    for student in ("ontime", "late"):
        term.enter(student)
    assert list(upload(term, "comments")[0]) == ["164"]
    assert "Well done" not in (term.root / "out.csv").read_text("utf-8")
    assert len(read_roster(DATA / "comments.csv").people) == 19


@pytest.mark.parametrize("download", ["team", "team-flat"])
def test_each_member_of_a_team_gets_its_mark_on_their_own_row(term, download):
    said = collect(term, download)
    assert upload(term, "team")[0].keys() == {n for n, row in held("team").items() if row["group"]}
    marks = {number: mark for number, (mark, _) in upload(term, "team")[0].items()}
    assert marks == {"48": "100.00", "51": "100.00", "49": "80.00", "57": "80.00"}
    assert "from a student in no team" in said and "no file in the download" not in said
    term.run("feedback", FIRST)
    with zipfile.ZipFile(term.root / "feedback" / f"{FIRST}.zip") as bundle:
        pages = {name: bundle.read(name).decode() for name in bundle.namelist()}
    joint = "_" if download == "team-flat" else "/"
    assert sorted(pages) == [
        f"{team}_assignsubmission_file{joint}feedback-{FIRST}.html"
        for team in ("Pair A_1", "Pair B_2")
    ]
    assert not any("Sample" in page for page in pages.values())


def test_the_work_of_a_student_in_no_team_is_placed_by_hand_and_is_theirs_alone(term):
    collect(term, "team")
    term.collect({"lastminute/answers.py": ""}, DATA / "team.csv")
    term.enter_all()
    assert upload(term, "team")[0].keys() == {"48", "51", "49", "57", "44"}
    assert "lastminute: the download had no folder for it" in term.run("feedback", FIRST)


def test_teams_need_their_worksheet_and_keep_their_marks_when_it_comes(term):
    with pytest.raises(UserError, match="download of teams"):
        term.run("collect", FIRST, DATA / "team.zip")
    files = {"Pair B_48_assignsubmission_file/a.py": ""}  # a team's number can be a student's too
    term.collect(files)
    term.enter_all(0.5)
    with pytest.raises(UserError, match="Pair B is a team"):
        upload(term, "team")
    term.collect(files, DATA / "team.csv")
    assert term.scratch.course.students(FIRST) == ["comma", "late"]
    assert [row["mark"] for row in term.table().values() if row["mark"]] == ["12"]


def test_a_team_on_a_worksheet_in_an_unknown_language(term):
    _, rows = (DATA / "team.csv").read_text("utf-8-sig").split("\n", 1)
    sheet = term.write("other.csv", ",".join("абвгдежзикл") + "\n" + rows)
    collect(term, "team", sheet)
    assert upload(term, sheet)[0].keys() == {"48", "51", "49", "57"}


@pytest.mark.parametrize("name", ["scale", "scale-numbers"])
def test_work_on_a_scale_is_collected_but_gets_no_upload(term, name):
    collect(term, name)
    assert_dates_are_moodles(term, name)
    with pytest.raises(UserError, match="marked on a scale"):
        upload(term, name)


def test_a_student_whom_moodle_has_moved_to_another_team_gets_no_mark_yet(term):
    collect(term, "team")
    moved = (DATA / "team.csv").read_text("utf-8").replace("Pair B", "Pair A", 1)
    assert upload(term, term.write("moved.csv", moved))[0].keys() == {"48", "51", "57"}
