import errno
from pathlib import Path

import pytest

from backtrail_course.errors import UserError
from courses import FIRST

SHEETS = Path(__file__).parents[4] / "shared/data/sheets"
GRADEBOOK = """\ufeff\
Student;ID;SIS Login ID;Section;Essay (11);Week 1: Enumeration (12);Current Score
;;;;Manual Posting;;
    Points Possible;;;;10,00;50,00;(read only)
Smith, Jr.;31;full;"A;B";7,50;;1
=1+1;32;third;A;;;2
Excused;33;excused;A;;EX;3
Absent;34;absent;A;;;4
By hand;35;by-hand;A;;20,00;5
""".replace("\n", "\r\n")


@pytest.fixture
def canvas(term):
    gradebook = term.write("gradebook.csv", GRADEBOOK)
    term.collect({f"s_{n}_9{n}_a.py": "" for n in (31, 32, 33, 35)}, gradebook)
    for student, share in {"full": 1, "third": 1 / 3, "excused": 1}.items():
        term.enter(student, share)
    return term


def fill(term, sheet, *options, chapter=FIRST):
    return term.run("export", chapter, "--into", sheet, "--output", "out.csv", *options)


def test_canvas_gets_only_our_column_and_our_rows(canvas):
    said = fill(canvas, "gradebook.csv")
    assert (canvas.root / "out.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS Login ID,Section,Week 1: Enumeration (12)",
        "    Points Possible,,,,50.00",
        '"Smith, Jr.",31,full,A;B,50.00',
        "'=1+1,32,third,A,16.67",
    ]
    assert "Excused (excused): excused" in said
    assert "Absent (absent): missing" in said
    assert "By hand (by-hand): not graded" in said and "20,00 there stays" in said


@pytest.mark.parametrize("held", ["0,00", "3,00"])
def test_a_mark_that_was_forced_over_is_not_asked_about_again(canvas, held):
    canvas.write("held.csv", GRADEBOOK.replace("7,50;;", f"7,50;{held};"))
    fill(canvas, "held.csv", "--force")
    assert f"50.00 replaces {held}" in fill(canvas, "held.csv")


def test_a_column_in_doubt_is_asked_for(canvas):
    canvas.write("two.csv", GRADEBOOK.replace("Essay", "Enumeration quiz"))
    with pytest.raises(UserError, match="--column"):
        fill(canvas, "two.csv")
    canvas.write("held.csv", GRADEBOOK.replace("7,50;;", "7,50;3,00;"))
    with pytest.raises(UserError, match="holds other marks"):
        fill(canvas, "held.csv")
    assert not (canvas.root / "out.csv").exists()
    for title in ("12", "week 1", "Week 1: Enumeration (12)"):
        assert "3,00 stays" in fill(canvas, "held.csv", "--column", title)
    assert "50.00 replaces 3,00" in fill(canvas, "held.csv", "--force")


def test_the_plain_table_keeps_names_as_text_and_blanks_as_blanks(canvas):
    rows = canvas.table()
    assert {key: (row["name"], row["status"], row["mark"]) for key, row in rows.items()} == {
        "absent": ("Absent", "missing", ""),
        "by-hand": ("By hand", "not graded", ""),
        "excused": ("Excused", "marked", "24"),
        "full": ("Smith, Jr.", "marked", "24"),
        "third": ("'=1+1", "marked", "8"),
    }
    assert (rows["third"]["perms"], rows["absent"]["perms"]) == ("1.33", "")


def test_a_mark_that_no_longer_stands_is_blank(term):
    scratch = term.scratch
    for student in ("steady", "changed", "reopened", "zero"):
        scratch.hand_in_file(student, "a.py", "def handshakes(people):\n    return None\n")
    scratch.hand_in_file("broken", f"{FIRST}.ipynb", "{")
    scratch.grade()
    term.mark_by_hand("steady", "handshakes", 1)
    term.mark_by_hand("reopened", "handshakes", 1)
    scratch.hand_in_file("reopened", "a.py", "def handshakes(people):\n    return 0\n")
    scratch.grade()
    scratch.hand_in_file("changed", "a.py", "def handshakes(people):\n    return []\n")
    assert {key: (row["status"], row["mark"]) for key, row in term.table().items()} == {
        "broken": ("unreadable", ""),
        "changed": ("out of date", ""),
        "reopened": ("awaiting manual marking", ""),
        "steady": ("marked", "1"),
        "zero": ("marked", "0"),
    }


def test_moodles_maximum_its_locks_and_another_chapters_worksheet(term):
    people = [(n, f"S{n}", f"s{n}@example.org", "-") for n in (1, 2)]
    roster = term.worksheet(*people)
    term.collect({f"S{n}_{n}_assignsubmission_file/a.py": "" for n in (1, 2)}, roster)
    term.write(roster.name, "No".join(roster.read_text("utf-8").rsplit("Yes", 1)))
    term.enter("s1", 1.5), term.enter("s2"), term.enter("elsewhere")
    said = fill(term, roster)
    assert [row["Grade"] for row in term.rows("out.csv", "Identifier").values()] == ["100.00"]
    assert all(part in said for part in ("150 is cut", "locked", "elsewhere: has a mark"))
    term.enter("s1", chapter="05-rooks-queens")
    with pytest.raises(UserError, match=f"worksheet of {FIRST}"):
        fill(term, roster, chapter="05-rooks-queens")


def test_work_from_the_exchange_is_matched_by_login(term):
    term.enter("full")
    fill(term, term.write("gradebook.csv", GRADEBOOK))
    assert term.rows("out.csv", "ID")["31"]["Week 1: Enumeration (12)"] == "50.00"


def test_an_address_outranks_a_number_that_was_somebody_elses(term):
    a, b = [("Same Name", f"{login}@example.org", "-") for login in "ab"]
    files = {f"Same Name_{n}_assignsubmission_file/a.py": "" for n in (1, 2)}
    term.collect(files, term.worksheet((1, *a), (2, *b)))
    term.enter("a"), term.enter("b", 0.5)
    fill(term, term.worksheet((1, *b), (2, *a)))
    rows = term.rows("out.csv", "Identifier")
    assert [rows[f"Participant {n}"]["Grade"] for n in (2, 1)] == ["100.00", "50.00"]


def test_the_plain_table_has_the_instructors_comments(canvas):
    canvas.mark_by_hand("full", "perms", 4, "Neat,\nbut slow.")
    canvas.mark_by_hand("full", "handshakes", 1, "=Why?")
    rows = canvas.table()
    assert rows["full"]["comments"] == "handshakes: =Why?\nperms: Neat,\nbut slow."
    assert rows["third"]["comments"] == ""


def test_our_own_marks_are_replaced_and_a_colleagues_are_not(canvas):
    def upload(held):
        sheet = canvas.write("now.csv", GRADEBOOK.replace("7,50;;", f"7,50;{held};"))
        said = fill(canvas, sheet)
        return canvas.rows("out.csv", "ID").get("31", {}).get("Week 1: Enumeration (12)"), said

    assert upload("")[0] == "50.00"
    canvas.enter("full", 0.5)
    assert upload("50,00")[0] == "25.00"
    canvas.enter("full", 0.25)
    assert upload("50,00")[0] == "12.50"  # the second file was never uploaded
    assert upload("12,5")[0] == "12.50"
    for typed in ("40,00", "50,00", "A-"):
        mark, said = upload(typed)
        assert mark is None and f"{typed} stays, where the mark here is 12.50" in said


def test_a_failed_export_leaves_its_input_whole(canvas, monkeypatch):
    def full_disk(path, content):
        write(path, content[:10] if "gradebook" in path.name else content)
        if "gradebook" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    write = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(OSError, match="No space"):
        canvas.run("export", FIRST, "--into", "gradebook.csv", "--output", "gradebook.csv")
    assert (canvas.root / "gradebook.csv").read_bytes() == GRADEBOOK.encode()


@pytest.mark.skipif(not SHEETS.is_dir(), reason="../shared/data is absent")
def test_sheets_as_people_save_them(term):
    for student in ("alee", "bking", "cdiaz"):
        term.enter(student, 0.5)
    for name in ("canvas-avg-under", "canvas-cp1252-semi", "canvas-sorted"):
        fill(term, SHEETS / f"{name}.csv", "--force")
        rows = term.rows("out.csv", "ID")
        assert {key: row["01-enumeration (900)"] for key, row in rows.items()} == {
            "": "24.00",
            **dict.fromkeys(["101", "102", "103"], "12.00"),
        }
        assert rows["103"]["Student"] == ("Díaz, Carla" if "1252" in name else "Diaz, Carla")
    fill(term, SHEETS / "moodle-cp1252-semi.csv")
    assert [row["Grade"] for row in term.rows("out.csv", "Identifier").values()] == ["50.00"] * 3


def test_a_header_that_was_sorted_in_among_the_students(canvas):
    lines = GRADEBOOK.lstrip("\ufeff").splitlines()
    fill(canvas, canvas.write("sorted.csv", "\n".join(sorted(lines))))
    rows = canvas.rows("out.csv", "ID").values()
    assert [row["Week 1: Enumeration (12)"] for row in rows] == ["50.00", "16.67", "50.00"]
    with pytest.raises(UserError, match="lost its row Points Possible"):
        fill(canvas, canvas.write("cut.csv", GRADEBOOK.replace("Points Possible", "Average")))
