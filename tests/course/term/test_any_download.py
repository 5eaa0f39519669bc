"""Downloads and rosters that are neither Moodle's nor Canvas's."""

import csv

import pytest

from backtrail_course.errors import UserError
from courses import FIRST

LIST = """\
Last Name,First Name,Username,Student ID,Section
Early,Sample,searly,2001,A
Early-Riser,Sample,searly-riser,2002,A
D'Accént,Sample,saccent,2003,B
Twin,Sample,sample.twin,2004,B
Twin,Sample,stwin2,101,B
"""


@pytest.mark.parametrize(
    "roster",
    [
        "login\nsearly\nslate",
        "Uni-Kennung\nsearly\nslate\n",
        "Class of 2026\n\nNetID;Mark\n searly ;1,5\nslate;\nAverage;1,5\n",
        "Name\tKürzel\nSample Early\tsearly\nSample Late\tslate\n",
        "Student,ID\nSample Early,searly\nSample Late,slate\n",
        "id,login\nN/A,searly\nN/A,slate\n",
        "E-mail\nsearly@example.org\nslate@example.org\n",
        "OrgDefinedId,Username,End-of-Line Indicator\n#1,#searly,#\n#2,#slate,#\n",
        "identifier,github_username,github_id,name\ns1,searly,901,\ns2,slate,902,\ns3,,,\n",
    ],
)
def test_any_csv_with_such_a_column_is_a_roster(term, roster):
    sheet = term.write("list.csv", roster)
    said = term.collect({"searly/hw.py": "1", "slate.py": "2", "nobody/hw.py": "3"}, sheet)
    assert sorted(term.files().values()) == [b"1", b"2"]
    assert "nobody: it is no student" in said and "verage" not in said
    assert "2 unchanged" in term.collect({"searly/hw.py": "1", "slate.py": "2"}, sheet)
    term.enter_all()
    assert ": 2." in term.run("export", FIRST, "--into", sheet, "--output", "out.csv")


def test_a_doubtful_file_is_listed_with_those_whose_it_may_be(term):
    said = term.collect({"searly/a.py": "", "Sample Twin/a.py": ""}, term.write("l.csv", LIST))
    assert "Sample Twin: it could belong to sample.twin or stwin2" in said
    assert list(term.files()) == [f"searly/{FIRST}/a.py"]


def test_without_a_roster_the_known_students_serve(term):
    with pytest.raises(UserError, match="give --roster"):
        term.collect({"searly/a.py": ""})
    sheet = term.worksheet((7, "Sample Early", "searly@example.org", "-"))
    term.collect({"Sample Early_7_assignsubmission_file/a.ipynb": "damaged"}, sheet)
    assert "1 mended" in term.collect({"searly/a.py": "mailed"})
    term.collect({"Sample Early_7_assignsubmission_file/a.ipynb": "damaged"}, sheet)
    assert term.files() == {f"searly/{FIRST}/a.py": b"mailed"}
    term.enter_all()
    term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
    assert term.rows("out.csv", "Identifier")["Participant 7"]["Grade"] == "100.00"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("HW_searly_attempt_2026-09-14-18-00-00_", "HW_searly_attempt_2026-09-15-09-05-00_"),
        ("1-2 - Sample Early - Sep 14, 2026 600 PM/", "1-2 - Sample Early - Sep 15, 2026 905 AM/"),
        (
            "1-2 - Sample Early 2001- Sep 14, 2026 600 PM/",
            "1-2 - Sample Early 2001- Sep 15, 2026 905 AM/",
        ),
        (
            "1-2_-_Sample_Early_2001-_Sep_14,_2026_600_PM/",
            "1-2_-_Sample_Early_2001-_Sep_15,_2026_905_AM/",
        ),
        ("1-2_Sample Early_Sep 14, 2026 600 PM_", "1-2_Sample Early_Sep 15, 2026 905 AM_"),
        ("1 - searly - Sep 14, 2026 600 p.m./", "1 - searly - Sep 15, 2026 905 a.m./"),
        ("1-2 - searly - 14 September 2026 1800 - ", "1-2 - searly - 15 September 2026 0905 - "),
    ],
)
def test_the_last_attempt_is_graded_and_its_time_counts(term, first, second):
    due = f'[due]\n{FIRST} = "2026-09-14 23:59"'
    term.write("lateness.toml", f'time_zone = "America/Chicago"\npenalty_per_day = 50\n{due}')
    files = {f"{second}a.py": "new", f"{first}a.py": "old", "index.html": ""}
    files[second.replace("2026", "2027") + "report.pdf"] = ""
    for _ in range(2):
        term.collect(files, term.write("list.csv", LIST))
    assert term.files()[f"searly/{FIRST}/a.py"] == b"new"
    assert [data for name, data in term.files("earlier").items() if ".py" in name] == [b"old"]
    term.enter_all()
    row = term.table()["searly"]
    assert (row["mark"], row["remarks"]) == ("12", "9 hours 6 minutes late; 12 points off")


def filled(term, sheet, *options, separator=","):
    path = term.write("sheet.csv", sheet)
    term.collect({"searly/a.py": "", "slate/a.py": ""}, path)
    term.enter_all(0.5)
    said = term.run("export", FIRST, "--into", path, "--output", "out.csv", *options)
    with (term.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator)), said


def test_a_sheet_of_ones_own_comes_back_whole(term):
    sheet = "login,HW1,HW10,bonus\nsearly,,3,-2\nslate,7,4,=1+1\nsabsent,,5\n"
    rows, said = filled(term, sheet, "--column", "hw1")
    assert rows[1:] == [
        ["searly", "12.00", "3", "-2"],
        ["slate", "7", "4", "'=1+1"],
        ["sabsent", "", "5", ""],
    ]
    assert "7 stays" in said
    assert filled(term, "login,HW2\nsearly,\nslate,")[0][0] == ["login", "HW2", FIRST]
    with pytest.raises(UserError, match="says who a student is"):
        filled(term, sheet, "--column", "login", "--force")


def test_a_sheet_keeps_its_semicolons_and_may_state_a_maximum(term):
    rows, _ = filled(term, "login;HW (out of 5)\nsearly;\nslate;", "--column", "HW", separator=";")
    assert rows[1] == ["searly", "2,50"]


@pytest.mark.parametrize(
    ("ours", "other", "end"),
    [
        ("HW 3 [Total Pts: 50 Score] |71", "Quiz [Total Pts: 5 Score] |72", []),
        (
            "HW 3 Points Grade <Numeric MaxPoints:50 Weight:10>",
            "Quiz Points Grade <Numeric MaxPoints:5>",
            ["End-of-Line Indicator"],
        ),
    ],
)
def test_blackboard_and_brightspace_get_only_our_column_scaled(term, ours, other, end):
    marks = [["searly", "4", "Needs Grading"], ["slate", "3", ""], ["sabsent", "2", ""]]
    lines = [["Username", other, ours, *end], *([*row, *"#" * len(end)] for row in marks)]
    sheet = "\n".join(map(",".join, lines))
    with pytest.raises(UserError, match="say with --column"):
        filled(term, sheet)
    rows, _ = filled(term, sheet, "--column", "HW 3")
    assert rows[0] == ["Username", ours, *end]
    assert [row[:2] for row in rows[1:]] == [["searly", "25.00"], ["slate", "25.00"]]


def test_work_from_elsewhere_goes_to_canvas(term):
    canvas = term.write(
        "canvas.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\nPoints Possible,,,,,10\n"
        '"Early, Sample",71,2001,searly,A,\n"Late, Sample",72,2009,slate,A,\n',
    )
    term.collect({"searly/a.py": ""}, term.write("list.csv", LIST))
    term.collect({"2009/a.py": ""}, canvas)
    term.enter_all()
    term.run("export", FIRST, "--into", canvas, "--output", "out.csv")
    assert [term.rows("out.csv", "ID")[n]["HW (5)"] for n in ("71", "72")] == ["10.00", "10.00"]


def test_a_list_with_no_labels_is_refused_rather_than_lose_its_first_student(term):
    with pytest.raises(UserError, match="starts with a student, searly"):
        term.collect({"searly/a.py": "", "max/a.py": ""}, term.write("list.csv", "searly\nmax"))


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW (5)
Points Possible,,,,,24
"Laté, Sample",72,2002,slate,A,
"Early, Sample",71,2001,searly,A,
"""
TWINS = "ID,Name,Email\n1,Twin,e@example.org\n2,Twin,l@example.org"
NUMBERED = "ID,Name,Email\n1001,Sample Early,e@example.org\n1002,Sample Late,l@example.org"


@pytest.mark.parametrize(
    ("before", "paths", "after"),
    [
        ("identifier,github_username\nsearly,e1\nslate@example.org,l1", "e1 l1", CANVAS),
        ("identifier,github_username\n2001,e1\nSample Late,l1", "e1 l1", CANVAS),
        ("login,id\ne1,002001\nl1,002002", "e1 l1", "login,id\nl1,2002\ne1,2001"),
        ("Name,Surname\nSample,Early\nSample,Laté", "SampleEarly SampleLate", CANVAS),
        ("Name,Tag\nTwin,e111\nTwin,l222", "e111 l222", "Name,Tag\nTwin,l222\nTwin,e111"),
        (NUMBERED, "1001 1002", "ID,Name\n1001,Sample Late\n1002,Sample Early"),
        ("ID,Name\n1,Sample Early\n2,Sample Late", "1 2", "ID,Name\n1,Sample Late\n2,Sample Early"),
        (TWINS, "1 2", "ID,Name,Email\n1,Twin,l@example.org\n2,Twin,e@example.org"),
        ("ID,Name,Login\n1,Twin,e\n2,Twin,l", "e l", "ID,Name,Login\n1,Twin,l\n2,Twin,e"),
        ("id\n100231.0\n100232.0", "100231 100232", "id\n100232\n100231"),
        ("id\n100231\n100232", "100231 100232", 'id,x\n"100,232",\n100231.00,'),
        (NUMBERED, "1001 1002", "ID,Email\n1001,l@example.org\n1002,e@example.org"),
    ],
)
def test_marks_follow_the_student_from_one_list_to_another(term, before, paths, after):
    files = dict(zip([f"{each}/a.py" for each in paths.split()], ["1", "0.5"], strict=True))
    term.collect(files, term.write("before.csv", before))
    for name, share in term.files().items():
        term.enter(name.split("/")[0], float(share))
    term.run("export", FIRST, "--into", term.write("after.csv", after), "--output", "out.csv")
    with (term.root / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row[-1] for row in csv.reader(file)][-2:] == ["12.00", "24.00"]


def test_namesakes_on_a_renumbered_list_with_nothing_else_get_no_mark(term):
    before = term.write("before.csv", "ID,Name\n1,Sample First\n2,Twin\n3,Twin")
    term.collect({"1/a.py": "", "2/a.py": "", "3/a.py": ""}, before)
    term.enter_all()
    after = term.write("after.csv", "ID,Name\n1,Twin\n2,Twin\n3,Sample First")
    said = term.run("export", FIRST, "--into", after, "--output", "out.csv")
    assert [row[FIRST] for row in term.rows("out.csv", "ID").values()] == ["", "", "24.00"]
    assert said.count("has a mark, but no row") == 2


def test_blackboards_mark_awaiting_a_new_attempt_is_still_ours(term):
    header = "Username,HW [Total Pts: 50 Score] |71\n"
    filled(term, f"{header}searly,\nslate,")
    term.enter_all(1)
    sheet = term.write("now.csv", f"{header}searly,Needs Grading(25.00)\nslate,Needs Grading(7.00)")
    said = term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
    assert list(term.rows("out.csv", "Username")) == ["searly"]
    assert "50.00 replaces 25.00" in said and "7.00 stays" in said


def test_brightspaces_plain_header_is_filled_and_can_be_given_a_maximum(term):
    sheet = "Username,HW Points Grade,End-of-Line Indicator\n#searly,,#\n#slate,,#\n#sabsent,,#"
    rows, said = filled(term, sheet)
    assert rows[1:] == [["#searly", "12.00", "#"], ["#slate", "12.00", "#"]] and "out of 24" in said
    assert filled(term, sheet, "--out-of", 10)[0][1] == ["#searly", "5.00", "#"]
    assert filled(term, sheet)[0][1] == ["#searly", "5.00", "#"]


def test_namesakes_in_two_sections_are_two_students(term):
    for login in ("twin", "twin7"):
        term.collect({f"{login}/a.py": ""}, term.write("list.csv", f"login,name\n{login},A Twin"))
    assert term.scratch.course.students(FIRST) == ["twin", "twin7"]


@pytest.mark.parametrize("sheet", ["login\nJosé+1", "github\nJose-1", "id\n2001", "name\nJosé One"])
def test_whoever_a_roster_named_is_known_without_it(term, sheet):
    path = f"{sheet.split(chr(10))[1]}/a.py"
    term.collect({path: "1"}, term.write("list.csv", sheet))
    assert "1 resubmitted" in term.collect({path: "2"}, None, "--force")
