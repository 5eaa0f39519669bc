"""Which of two hand-ins is marked, and what becomes of its lateness."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from courses import FIRST

LIST = "login\nfirst\nsecond\n"
CANVAS = "Student,ID,SIS Login ID,Section\nLate,71,late,A\n"
POLICY = f'time_zone = "UTC"\npenalty_per_day = 25\n[due]\n{FIRST} = "2026-10-05 12:00"\n'


def standing(term, student):
    term.enter_all()
    row = term.table()[student]
    return row["mark"] or row["status"], term.files()[f"{student}/{FIRST}/a.py"]


@pytest.mark.parametrize(
    ("answer", "marked"),
    [("--take first", b"2"), ("--force", b"2"), ("--keep first", b"1"), ("--keep all", b"1")],
)
def test_with_no_times_the_mark_waits_for_one_answer(term, answer, marked):
    sheet = term.write("list.csv", LIST)
    versions = [{"first/a.py": text, "second/a.py": "same"} for text in "12"]
    for files in [*versions, *versions[::-1]]:
        said = term.collect(files, sheet)
    assert "--take first" in said and "--keep first" in said
    assert [standing(term, each)[0] for each in ("first", "second")] == ["in doubt", "24"]
    assert "first: in doubt" in term.run("feedback", FIRST)
    term.collect(versions[1], sheet, *answer.split())
    for files in versions:
        assert "in doubt" not in term.collect(files, sheet)
        assert standing(term, "first") == ("24", marked)
    assert {b"1", b"2"} <= {*term.files().values(), *term.files("earlier").values()}


def test_new_work_with_an_old_worksheet_waits_for_the_new_one(term):
    term.write("lateness.toml", POLICY)
    for text, day in [("1", 4), ("2", 4), ("2", 6)]:
        sheet = term.worksheet((7, "A", "a@example.org", f"{day} October 2026, 9:00"))
        term.collect({"A_7_assignsubmission_file/a.py": text}, sheet)
        assert standing(term, "a")[0] == {"14": "24", "24": "in doubt", "26": "18"}[f"{text}{day}"]


def test_work_from_the_exchange_is_not_displaced_by_work_of_no_time(term):
    term.scratch.hand_in_file("first", "a.py", "1")
    term.collect({"first/a.py": "2"}, term.write("list.csv", LIST))
    assert standing(term, "first") == ("in doubt", b"1")


@pytest.mark.parametrize(("rule", "mark"), [("", "18"), (f"[rules.{FIRST}]\ncut_off = 0", "0")])
@pytest.mark.parametrize(("broken", "options"), [("a.ipynb", []), ("a.py", ["--take", "late"])])
@pytest.mark.parametrize("lms", ["Canvas", "Moodle", "Blackboard"])
def test_a_mended_file_is_as_late_as_the_one_it_replaces(term, lms, broken, options, rule, mark):
    term.write("lateness.toml", POLICY + rule)
    name, sheet = {
        "Canvas": ("late_LATE_71_900_", term.write("canvas.csv", CANVAS)),
        "Blackboard": ("HW_late_attempt_2026-10-06-09-00-00_", term.write("l.csv", "login\nlate")),
        "Moodle": (
            "Late_7_assignsubmission_file/",
            term.worksheet((7, "Late", "late@example.org", "6 October 2026, 9:00")),
        ),
    }[lms]
    term.collect({name + broken: "{"}, sheet)
    term.collect({"late/a.py": "mended"}, None, *options)
    assert standing(term, "late") == (mark, b"mended")
    term.collect({"late/a.py": "mended"}, sheet)
    term.collect({name + broken: "{"}, sheet)
    assert standing(term, "late") == (mark, b"mended")


def test_two_collects_at_once_lose_no_late_mark(term):
    term.write("lateness.toml", POLICY)
    commands = []
    for half in (range(100, 130), range(130, 159)):
        files = {f"s{n}_LATE_{n}_9{n}_a.py": "" for n in half}
        path = term.download(files).rename(term.root / f"{half[0]}.zip")
        commands.append([sys.executable, "-m", "backtrail_course", "collect", FIRST, path])
    running = [
        subprocess.Popen(each, cwd=term.root, stdout=subprocess.DEVNULL) for each in commands
    ]
    assert [each.wait() for each in running] == [0, 0]
    term.enter_all()
    assert [row["mark"] for row in term.table().values()] == ["18"] * 59


@pytest.mark.parametrize("other", [f"{FIRST}-FINAL.ipynb", "old/Untitled.ipynb", "answers.py"])
def test_a_rightly_named_file_does_not_beat_a_differing_one_beside_it(term, other):
    scratch, perms = term.scratch, "def perms(s):\n    return [s]"
    for student, notebook in {
        "differs": scratch.notebook(),
        "same": scratch.notebook(perms=perms),
    }.items():
        scratch.hand_in(student, notebook)
        text = perms if other.endswith(".py") else nbformat.writes(scratch.notebook(perms=perms))
        scratch.hand_in_file(student, other, text)
    results = scratch.grade()
    assert results["same"].score == 20 and results["differs"].score is None
    assert "hold different work" in results["differs"].details[0]


def test_work_taken_with_an_old_worksheet_gets_its_time_from_the_next(term):
    term.write("lateness.toml", POLICY)
    sheet = term.worksheet((7, "A", "a@example.org", "4 October 2026, 9:00"))
    term.collect({"A_7_assignsubmission_file/a.py": "1"}, sheet)
    term.collect({"A_7_assignsubmission_file/a.py": "2"}, sheet, "--take", "a")
    sheet = term.worksheet((7, "A", "a@example.org", "6 October 2026, 9:00"))
    term.run("collect", FIRST, "download.zip", "--roster", sheet)
    assert standing(term, "a") == ("18", b"2")


@pytest.mark.parametrize(("keeps", "mark"), [(True, "24"), (False, "12")])
def test_a_corrected_time_does_not_pass_to_later_work_unasked(term, keeps, mark):
    sheet = term.write("list.csv", LIST)
    term.collect({"HW_first_attempt_2026-10-06-09-00-00_a.py": "1"}, sheet)
    term.write("lateness.toml", f"{POLICY}[handed_in.{FIRST}]\nfirst = 2026-10-04")
    later = {"HW_first_attempt_2026-10-07-09-00-00_a.py": "2"}
    assert "was given for earlier work" in term.collect(later, sheet)
    assert standing(term, "first")[0] == "in doubt"
    term.collect(later, sheet, "--keep", "first") if keeps else term.write("lateness.toml", POLICY)
    assert standing(term, "first") == (mark, b"2")


def test_a_corrected_time_does_not_pass_to_work_that_has_no_time(term):
    sheet = term.write("list.csv", LIST)
    term.collect({"first/a.py": "1"}, sheet)
    term.write("lateness.toml", f"{POLICY}[handed_in.{FIRST}]\nfirst = 2026-10-04")
    assert "was given for earlier work" in term.collect({"first/a.py": "2"}, sheet, "--force")


def test_an_earlier_hand_in_that_was_put_back_stays_through_any_download(term):
    term.write("lateness.toml", POLICY)
    sheet = term.write("list.csv", LIST)
    downloads = [{f"HW_first_attempt_2026-10-0{n}-09-00-00_a.py": str(n)} for n in (4, 8)]
    for files in downloads:
        term.collect(files, sheet)
    earlier, held = term.root / "earlier/first" / FIRST / "1", term.root / "submitted/first" / FIRST
    shutil.copytree(earlier, held, dirs_exist_ok=True)
    for files in downloads:
        term.collect(files, sheet)
        assert standing(term, "first") == ("24", b"4")
