"""Work goes only to its owner."""

import pytest

from backtrail_course.errors import UserError
from backtrail_course.lms.archives import Entry
from backtrail_course.lms.files.download import Download
from backtrail_course.lms.files.roster_reading import read_roster
from courses import FIRST

LIST = """\
Last Name,First Name,Username,Student ID,Section
Early,Sample,searly,2001,A
Early-Riser,Sample,searly-riser,2002,A
D'Accént,Sample,saccent,2003,B
Twin,Sample,sample.twin,2004,B
Twin,Sample,stwin2,101,B
Short,Lone,lone,7,B
Draft,Sample,final,2006,B
"""


def owners(tmp_path, paths, roster=LIST):
    (tmp_path / "list.csv").write_text(roster, "utf-8")
    roster = read_roster(tmp_path / "list.csv")
    download = Download([Entry(path, n, bytes) for n, path in enumerate(paths)], ["hw1"], 0)
    download.sort(roster, [], {})
    names = {person.number: person.login or person.name for person in roster.people}
    found = {
        file.entry.size: names[owner.number]
        for owner, files in download.placed.items()
        for file in files
    }
    return [found.get(index) for index in range(len(paths))]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("searly/hw1.ipynb", "searly"),
        ("SEarly.ipynb", "searly"),
        ("submissions/hw1-searly/src/a.py", "searly"),
        ("submissions/hw1-searly-riser/a.py", "searly-riser"),
        ("hw1_2003.py", "saccent"),
        ("002003.py", "saccent"),  # a spreadsheet drops the zeros
        ("Sample Early/a.py", "searly"),
        ("Early-Riser, Sample/a.py", "searly-riser"),
        ("SampleDAccent_hw1 (1).py", "saccent"),
        ("Sample D’Acce\u0301nt/a.py", "saccent"),
        ("Sample Twin (2004)/a.py", "sample.twin"),
        ("sample.twin/a.py", "sample.twin"),
        ("searly/2003-01-02 notes.py", "searly"),
        ("searly/from-saccent.py", "searly"),
        ("searly/final/7.py", "searly"),
        ("final/hw1.ipynb", "final"),
        ("7.py", "lone"),
        ("searly_2026_09_15.ipynb", "searly"),
        ("searly_2026_10_15_hw1.ipynb", "searly"),
        ("hw1_searly_20260915_1200.ipynb", "searly"),
        ("15.10.2026 searly.ipynb", "searly"),
        ("HW_searly_attempt_2026-09-14-18-00-00_thanks-saccent.py", "searly"),
        ("7-8 - Sample Early - Sep 14, 2026 101 PM - saccent.py", "searly"),
        ("7-8 - Sam Early 2001- Sep 14, 2026 101 PM/a.py", "searly"),
        ("Sample Early_2003_assignsubmission_file/a.py", "searly"),
        ("earlysample_55_901_hw1_with Sample D'Accent.ipynb", "searly"),
        ("strangerlone_55_901_hw1_with Sample Early.ipynb", None),
        ("stranger_2001_901_searly.ipynb", None),
        ("HW_stranger_attempt_2026-09-14-18-00-00_searly.py", None),
        ("HW_not_searly_attempt_2026-09-14-18-00-00_a.py", None),
        ("7-8 - Sample Early 999999- Sep 14, 2026 101 PM/a.py", None),
        ("7-8 - Sample Early 2003- Sep 14, 2026 101 PM/a.py", None),
        ("Lone Stranger/hw1.ipynb", None),
        ("Lone Stranger/lone.ipynb", None),
        ("Stranger/final/hw1.ipynb", None),
        ("Stranger/7.py", None),
        ("hw1 final.ipynb", None),
        ("hw1-7.ipynb", None),
        ("hw2-searly/a.py", None),
        ("searly2/a.py", None),
        ("20011.py", None),
        ("Early/a.py", None),
        ("Sample Twin/a.py", None),
        ("searly_saccent.py", None),
        ("searly/saccent.py", None),
        ("Sample Early 2003/a.py", None),
        ("A/a.py", None),
        ("x/" * 2000 + "a.py", None),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_path_is_placed_only_by_a_whole_name(tmp_path, path, owner):
    assert owners(tmp_path, [path]) == [owner]


@pytest.mark.parametrize(
    "download",
    [
        {"lab-searly-v2/a.py": "searly", "lab-final-v2/a.py": "final", "lab-who-v2/a.py": None},
        {
            "lab-searly.py": "searly",
            "lab-lone.py": "lone",
            "saccent and me.py": None,
            "a.txt": None,
        },
        {
            "searly/a.py": "searly",
            "2002/a.py": "searly-riser",
            "Lone X/a": None,
            "saccent X/a": None,
        },
        {"searly/a.py": "searly", "Stranger/saccent.py": None},
        {"CS 101/searly/a.py": "searly", "CS 101/101/a.py": "stwin2", "CS 101/notes.txt": None},
        {"searly/a.py": "searly", "late/saccent/a.py": "saccent"},
        {
            "1-9 - Lone Short - Sep 14, 2026 700 PM/a.py": None,
            "2-9 - Lone Short - Sep 14, 2026 900 PM/a.py": None,
        },
        {"A/searly.py": "searly", "B/saccent.py": "saccent"},
        {"final/searly.py": "searly", "final/saccent.py": "saccent"},
        {"lone/a.py": "lone", "late/searly/a.py": "searly", "late/saccent/a.py": "saccent"},
        {
            "Week_1_searly_attempt_2026-09-14-18-00-00_a.py": "searly",
            "Week_1_lone_attempt_2026-09-14-18-00-00_a.py": "lone",
        },
        {
            "Lone Short_1_assignsubmission_file/a": None,
            "Lone Short_2_assignsubmission_file/a": None,
        },
    ],
)
def test_what_the_whole_download_shares_counts(tmp_path, download):
    assert owners(tmp_path, list(download)) == list(download.values())


def test_names_in_other_scripts(tmp_path):
    roster = "login,name\nb3,Søren Łuk\n2021001,王伟\n"
    assert owners(tmp_path, ["Soren Luk/a.py", "2021001王伟.py"], roster) == ["b3", "2021001"]


def test_a_stranger_displaces_nothing_and_the_instructor_is_asked_once(term):
    sheet = term.write(
        "list.csv", "email,name\nlone@example.org,Lone Short\nb@example.org,Sample B"
    )
    term.collect({"Lone Short/a.py": "own"}, sheet)
    files = {"Lone Nickname/a.py": "other"}
    assert "--owner 'Lone Nickname=lone@example.org'" in term.collect(files, sheet)
    assert term.files() == {f"lone/{FIRST}/a.py": b"own"}
    for typed, cause in {"Lone=b": "no folder", "Lone Nickname=c": "not one", "b": "PATH="}.items():
        with pytest.raises(UserError, match=cause):
            term.collect(files, sheet, "--owner", typed)
    term.collect(files, sheet, "--owner", "Lone Nickname/=Sample B")
    assert term.files()[f"b/{FIRST}/a.py"] == b"other"
    assert "1 unchanged" in term.collect(files, sheet) and "1 unchanged" in term.collect(files)


def test_suggestions_can_be_accepted_together_and_a_file_can_be_nobodys(term):
    files = {"searly v2.py": "1", "by saccent/a.py": "2", "lone draft.py": "", "Sample Twin.py": ""}
    sheet = term.write("list.csv", LIST)
    assert "4 not placed" in term.collect(files, sheet) and term.files() == {}
    assert "1 not placed" in term.collect(files, sheet, "--accept", "--owner", "lone draft.py=")
    assert term.files() == {f"saccent/{FIRST}/a.py": b"2", f"searly/{FIRST}/searly v2.py": b"1"}
    assert "2 unchanged" in term.collect(files, sheet)


@pytest.mark.parametrize("date", ["2026_09_15", "2026_10_15", "15_10_2026", "26_10_15"])
def test_a_date_in_a_name_invents_no_student(term, date):
    term.collect({"saccent/a.py": ""}, term.write("list.csv", LIST))
    before = set(term.table())
    said = term.collect({f"searly_{date}.ipynb": ""})
    assert set(term.table()) == before
    assert f"searly/{FIRST}/searly_{date}.ipynb" in term.files() or "if it is searly's" in said


def test_a_file_that_moodle_numbered_for_another_takes_no_page_to_them(term):
    sheet = term.worksheet(
        (7, "Sample A", "a@example.org", "-"), (8, "Other B", "b@example.org", "-")
    )
    unit = "Sample A_7_assignsubmission_file"
    term.collect({f"{unit}/a.py": ""}, sheet, "--owner", f"{unit}=b")
    term.enter_all()
    term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
    assert list(term.rows("out.csv", "Identifier")) == ["Participant 8"]
    assert not (term.root / "feedback" / f"{FIRST}.zip").exists()


def test_a_shared_folder_is_never_suggested_as_one_students(term):
    files, sheet = {"searly/a.py": "1", "late/saccent.py": "2"}, term.write("list.csv", LIST)
    assert "--owner late/saccent.py=saccent" in term.collect(files, sheet)
    term.enter_all()
    assert "Still not placed by collect (1)" in term.run("feedback", FIRST)
    term.collect(files, sheet, "--accept")
    assert "late/lone.py: if it is lone's" in term.collect(files | {"late/lone.py": "3"}, sheet)
    assert sorted(term.files().values()) == [b"1", b"2"]


def test_a_namesake_in_a_later_download_displaces_nothing_and_can_be_disowned(term):
    sheet = term.write("list.csv", LIST)
    own, other = (f"{n}-9 - Lone Short - Sep 14, 2026 {n}00 PM/a.py" for n in (7, 9))
    term.collect({other: "stranger's"}, sheet)
    assert "1 in doubt" in term.collect({own: "own"}, sheet)
    term.collect({own: "own", other: "stranger's"}, sheet, "--owner", "9-9 - Lone Short=")
    term.enter_all()
    assert term.files() == {f"lone/{FIRST}/a.py": b"own"} and term.table()["lone"]["mark"] == "24"


def test_a_second_file_of_the_same_name_can_be_given_to_another(term):
    sheet = term.write("list.csv", LIST)
    term.collect({"mail.py": "1"}, sheet, "--owner", "mail.py=searly")
    assert "1 in doubt" in term.collect({"mail.py": "2"}, sheet)
    assert "doubt" not in term.collect({"mail.py": "2"}, sheet, "--owner", "mail.py=lone")
    assert term.files() == {f"lone/{FIRST}/mail.py": b"2", f"searly/{FIRST}/mail.py": b"1"}
    term.enter_all()
    assert term.table()["searly"]["mark"] == "24"


def test_a_whole_name_in_a_folder_outranks_a_word_of_the_folders(term):
    said = term.collect({"for lone/Sample Early.py": ""}, term.write("list.csv", LIST))
    assert "if it is searly's" in said and term.files() == {}
