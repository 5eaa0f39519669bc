"""A feedback page says what the LMS says, and our own marks are known again."""

import html
import os
import re
import zipfile

import pytest
from nbgrader.apps.api import NbGraderAPI

from backtrail_course.errors import UserError
from courses import FIRST

FIFTH = "05-rooks-queens"
SUBMITTED = "Submitted,,100.00"


def sheet(term, cells=SUBMITTED):
    path = term.worksheet((7, "A", "a@example.org", "6 October 2026, 9:00"))
    return term.write(path.name, path.read_text("utf-8").replace(SUBMITTED, cells))


@pytest.fixture
def moodle(term):
    term.collect({"A_7_assignsubmission_file/a.py": ""}, sheet(term))
    term.enter("a", 20 / 24)
    return term


def upload(term, cells=SUBMITTED, *options):
    """Return the mark for Moodle, and the heading of the page in the zip."""
    term.run("export", FIRST, "--into", sheet(term, cells), "--output", "out.csv", *options)
    row = term.rows("out.csv", "Identifier").get("Participant 7")
    return row and row["Grade"], heading(term)


def heading(term):
    with zipfile.ZipFile(term.root / "feedback" / f"{FIRST}.zip") as bundle:
        page = bundle.read(bundle.namelist()[0]).decode()
    return text_of(re.search("<header>(.*)</header>", page, re.S)[1])


def text_of(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


@pytest.mark.parametrize(
    ("shown", "is_ours"),
    [
        ("83.3,100.0", 1),
        ("83,100", 1),
        ('"83,3","100,0"', 1),
        ("83.33000,100.00000", 1),
        ("83.4,100.0", 0),
        ("84,100", 0),
        ("83.00,100.00", 0),
        ("83.30,100.00", 0),
    ],
)
def test_our_mark_is_known_however_moodle_rounds_it(moodle, shown, is_ours):
    assert upload(moodle)[0] == "83.33"
    moodle.enter("a", 0.5)
    assert upload(moodle, f"Submitted,{shown}")[0] == ("50.00" if is_ours else None)


def test_one_worksheet_serves_marks_and_pages(moodle):
    rules = f'time_zone = "UTC"\npenalty_per_day = 25\n[due]\n{FIRST} = 2026-10-05'
    moodle.write("lateness.toml", rules)
    moodle.run("feedback", FIRST)
    assert "14 / 24" in heading(moodle)
    mark, page = upload(moodle, '"Submitted - Extension granted until: 9 October 2026, 9:00",,7.00')
    assert mark == "5.83" and "20 ÷ 24 × 7 = 5.83 / 7" in page and "late" not in page


def test_a_page_gives_a_colleagues_mark_by_every_door_until_it_is_replaced(moodle):
    mark, page = upload(moodle, "Submitted,70.00,100.00")
    assert mark is None and "70 / 100" in page and "20" not in page and "83" not in page
    moodle.run("feedback", FIRST)
    assert heading(moodle) == page
    mark, page = upload(moodle, "Submitted,70.00,100.00", "--force")
    assert mark == "83.33" and "83.33 / 100" in page and "70" not in page
    moodle.run("feedback", FIRST, "--roster", "worksheet.csv")
    assert heading(moodle) == page
    moodle.run("feedback", FIRST, "--roster", sheet(moodle, "Submitted,65.00,100.00"))
    assert "65 / 100" in heading(moodle)


def test_a_mark_is_recorded_only_once_its_file_is_written(moodle):
    with pytest.raises(OSError):
        moodle.run("export", FIRST, "--into", sheet(moodle), "--output", "gradebook.db/out.csv")
    moodle.enter("a", 0.5)
    assert upload(moodle, "Submitted,83.33,100.00")[0] is None


def test_work_from_elsewhere_goes_on_no_row_that_may_be_another_assignments(term):
    term.enter("a"), term.enter("b")
    people = [(1, "A", "a@example.org", "-"), (2, "B", "b@example.org", "6 October 2026, 9:00")]
    said = term.run("export", FIRST, "--into", term.worksheet(*people), "--output", "out.csv")
    assert "Participant 1" not in term.rows("out.csv", "Identifier") and "none of theirs" in said


def test_extra_credit_has_a_row_and_a_column_and_comments_are_markdown(term):
    term.enter("a", 0.5)
    term.mark_by_hand(
        "a", "perms", 2, "**Close**: use `a<b`\n- <i>one</i>\n- two\n\n![x](http://a.invalid/x)"
    )
    with term.scratch.course.gradebook() as gradebook:
        grades = gradebook.find_submission(FIRST, "a").notebooks[0].grades
        next(each for each in grades if each.name == "perms-check").extra_credit = 1.5
        gradebook.db.commit()
    row = term.table()["a"]
    columns = list(row)[list(row).index("out of") + 1 : list(row).index("before penalty")]
    assert (row["perms"], row["extra credit"], row["mark"]) == ("2", "1.5", "13.5")
    assert sum(float(row[each]) for each in columns) == 13.5
    term.run("feedback", FIRST)
    page = term.files("feedback")[f"a/{FIRST}/{FIRST}.html"].decode()
    assert "Extra crediton perms+1.5" in text_of(page)
    assert "<strong>Close</strong>: use <code>a&lt;b</code>" in page
    assert "<li>&lt;i&gt;one&lt;/i&gt;</li>" in page and "<img" not in page


def test_a_late_joiner_is_not_missing_from_earlier_weeks(term):
    term.collect({"first/a.py": ""}, term.write("list.csv", "login\nfirst\nabsent"))
    term.collect({"joins/a.py": ""}, term.write("list.csv", "login\nfirst\njoins"), chapter=FIFTH)
    term.enter("first"), term.enter("joins", chapter=FIFTH)
    term.run("export", "--output", "term.csv")
    rows = term.rows("term.csv", "student")
    assert [rows[each][FIRST] for each in ("joins", "absent")] == ["not enrolled", "missing"]
    assert [rows["joins"][each] for each in ("total", "out of", "gaps")] == ["10", "10", ""]
    term.run("report")
    behind = (term.root / "reports/whole-term.html").read_text().split("Falling behind")[1]
    assert "joins" not in behind.split("Everybody")[0]


@pytest.mark.parametrize(
    ("due", "listed", "status"),
    [
        ("2020-09-14", "first\nabsent\njoins", "not enrolled"),
        ("2999-09-14", "first\nabsent\njoins", "missing"),  # they joined in time
        ("2020-09-14", "first\njoins\nother", "missing"),  # the first roster was not whole
    ],
)
def test_nor_from_a_week_that_is_collected_again(term, due, listed, status):
    term.write("lateness.toml", f'time_zone = "UTC"\n[due]\n{FIRST} = {due} 23:59:00')
    term.collect({"first/a.py": ""}, term.write("list.csv", "login\nfirst\nabsent"))
    later = term.write("list.csv", f"login\n{listed}")
    said = term.collect({"first/a.py": "", "other/a.py": ""}, later)
    assert ("joins: joined after the deadline" in said) == (status == "not enrolled")
    rows = term.table()
    assert rows["absent"]["status"] == "missing"
    assert (rows["joins"]["status"] if "joins" in rows else "not enrolled") == status


def test_reading_writes_nothing(moodle):
    moodle.write("lateness.toml", f'time_zone = "UTC"\n[due]\n{FIRST} = 2026-10-05')
    coursedir, outside = moodle.scratch.course.coursedir, moodle.root.parent / "out.csv"
    before = moodle.files(".")
    for command in ("export", "report"):
        moodle.run(command, FIRST, "--output", outside), moodle.run(command, "--output", outside)
    api = NbGraderAPI(coursedir, parent=coursedir.parent)
    assert api.get_assignment(FIRST)["duedate"] == "2026-10-05T23:59:00"
    assert api.get_submissions(FIRST)[0]["timestamp"] == "2026-10-06T09:00:00"
    assert moodle.files(".") == before


def test_the_page_follows_the_sheet_of_the_export_whatever_the_files_age(moodle):
    path = sheet(moodle, "Submitted,70.00,100.00")
    os.utime(path, (1000, 1000))
    moodle.run("export", FIRST, "--into", path, "--output", "out.csv")
    assert "70 / 100" in heading(moodle)


def test_the_column_is_remembered_and_no_other_takes_its_place(term):
    def export(titles, *options):
        points = ",10" * (titles.count(",") + 1)
        text = f"Student,ID,SIS Login ID,Section,{titles}\nPoints Possible,,,{points}\nA,71,a,S"
        path = term.write("canvas.csv", text)
        return term.run("export", FIRST, "--into", path, "--output", "out.csv", *options)

    term.enter("a")
    export("HW 1 (7),HW 2 (8)", "--column", "HW 1")
    assert "'HW 1 (7)'" in export("HW 1 (7),HW 2 (8)")
    with pytest.raises(UserError, match="last went to 'HW 1"):
        export("HW 2 (8)")


def test_a_page_written_before_its_deadline_is_pointed_out(moodle):
    assert "still ahead" not in moodle.run("feedback", FIRST)
    moodle.write("lateness.toml", f'time_zone = "UTC"\n[due]\n{FIRST} = 2199-01-01')
    assert "a hidden input (1):\n  a\n" in moodle.run("feedback", FIRST)
