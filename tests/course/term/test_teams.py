"""One hand-in, and a mark for each member."""

import pytest

from backtrail_course.errors import UserError
from courses import FIRST

LIST = "login,Group\nsends,Pair A\nshares,pair a\nother,Pair B\nabsent,Pair B\nsolo,-\nnone,-\n"


def collect(term, files, *options, sheet=LIST):
    return term.collect(files, term.write("list.csv", sheet), "--teams", "group", *options)


def work(term):
    return {name.split("/")[0]: data for name, data in term.files().items() if ".py" in name}


def marks(term):
    term.enter_all()
    rows = term.table().items()
    return {key: row["mark"] or row["status"] for key, row in rows if row["status"] != "missing"}


@pytest.mark.parametrize(
    "files",
    [
        {"sends/a.py": "1"},
        {"sends_shares.py": "1"},
        {"pair-a/sends.py": "1"},
        {"sends/a.py": "1", "shares/b.py": "1"},
        {"HW_Pair A_attempt_2026-09-14-18-00-00_a.py": "1"},
    ],
)
def test_each_member_gets_the_hand_in(term, files):
    said = collect(term, {**files, "solo/a.py": "2"})
    assert work(term) == {"sends": b"1", "shares": b"1", "solo": b"2"}
    assert "Pair A: sends, shares" in said
    assert "3 unchanged" in collect(term, {**files, "solo/a.py": "2"})


@pytest.mark.parametrize("label", ["group", "Team", "pair"])
def test_no_column_makes_teams_unasked(term, label):
    sheet = term.write("list.csv", LIST.replace("Group", label))
    term.collect({"sends/a.py": "1"}, sheet)
    assert work(term) == {"sends": b"1"}
    with pytest.raises(UserError, match="no column 'lab'"):
        term.collect({"sends/a.py": "1"}, sheet, "--teams", "lab")


def test_a_column_of_teams_in_canvas(term):
    sheet = "Student,ID,SIS Login ID,Section,group\nSends,71,sends,A,3\nShares,72,shares,A,3.0\n"
    collect(term, {"team3_LATE_71_900_a.py": "1"}, sheet=sheet)
    term.enter_all()
    assert work(term) == {"sends": b"1", "shares": b"1"}
    assert "marked late by Canvas" in term.table()["shares"]["remarks"]
    term.collect({"team3_71_901_a.py": "2"}, term.root / "list.csv")
    assert work(term) == {"sends": b"2", "shares": b"2"}


@pytest.mark.parametrize("is_one_download", [True, False])
@pytest.mark.parametrize(
    ("answer", "marked"),
    [
        ("--take shares", [b"final", b"final"]),
        ("--take sends", [b"draft", b"draft"]),
        ("--keep sends", [b"draft", b"final"]),
        ("--keep all", [b"draft", b"final"]),
    ],
)
def test_members_with_different_work_keep_it_and_wait(term, is_one_download, answer, marked):
    draft, final = {"sends/a.py": "draft"}, {"shares/a.py": "final"}
    collect(term, draft)
    files = draft | final if is_one_download else final
    assert "the members of Pair A have different work" in collect(term, files)
    assert work(term) == {"sends": b"draft", "shares": b"final"}
    assert marks(term) == {"sends": "in doubt", "shares": "in doubt"}
    collect(term, files, *answer.split())
    collect(term, draft | final)
    assert list(work(term).values()) == marked
    assert marks(term) == {"sends": "24", "shares": "24"}


def test_a_teams_file_displaces_nobodys_own(term):
    collect(term, {"sends/a.py": "own"})
    collect(term, {"Pair A/a.py": "joint"}, "--force")
    assert work(term)["sends"] == b"own" and set(marks(term).values()) == {"in doubt"}
    collect(term, {"Pair A/a.py": "joint"}, "--take", "sends")
    assert work(term) == {"sends": b"joint", "shares": b"joint"}
    assert set(marks(term).values()) == {"24"}


def test_a_teams_file_is_mended_under_any_members_name(term):
    collect(term, {"Pair A/a.ipynb": "{"})
    term.collect({"shares/a.py": "mended"})
    assert work(term) == {"sends": b"mended", "shares": b"mended"}


def test_an_exam_is_not_shared_with_an_absent_partner(term):
    term.declare_exam()
    collect(term, {"sends/a.py": "1", "Pair B/a.py": "2"})
    assert work(term) == {"sends": b"1", "other": b"2", "absent": b"2"}
    collect(term, {"shares/a.py": "3"})
    assert set(marks(term).values()) == {"24"}


@pytest.mark.parametrize("remedy", [["--keep", "all"], ["--teams", "none"]])
def test_tutorial_groups_given_as_teams_can_be_undone(term, remedy):
    sheet = "login,group\nfirst,T1\nsecond,T1\nnever,T1\n"
    collect(term, {"first/a.py": "1"}, sheet=sheet)
    files = {"T1/first/a.py": "1", "T1/second/a.py": "2"}
    collect(term, files, sheet=sheet)
    assert set(marks(term).values()) == {"in doubt"}
    term.collect(files, term.root / "list.csv", *remedy)
    assert work(term) == {"first": b"1", "second": b"2"}
    assert term.table()["first"]["mark"] == "24"


def test_a_student_who_was_in_the_wrong_team_loses_its_work(term):
    collect(term, {"sends/a.py": "1"})
    term.run("grade", FIRST)
    collect(term, {"sends/a.py": "1"}, sheet=LIST.replace("pair a", ""))
    assert term.table()["shares"]["status"] == "missing"
    assert list(term.files("earlier")) == [f"shares/{FIRST}/1/a.py"]


@pytest.mark.parametrize("member", ["sends", "shares"])
def test_a_corrected_time_is_the_whole_teams(term, member):
    collect(term, {"sends/a.py": "1", "solo/a.py": "2"})
    rules = f'time_zone = "UTC"\npenalty_per_day = 25\n[due]\n{FIRST} = 2026-10-05\n'
    rules += f"[handed_in.{FIRST}]\n"
    term.write("lateness.toml", f"{rules}{member} = 2026-10-06")
    assert marks(term) == {"sends": "18", "shares": "18", "solo": "24"}
    term.write("lateness.toml", f"{rules}sends = 2026-10-06\nshares = 2026-10-07")
    with pytest.raises(UserError, match="share one hand-in"):
        term.table()


def test_what_a_marker_enters_for_one_member_reaches_the_others(term):
    notebook = term.scratch.hand_in("draft", term.scratch.notebook(perms="def perms(s): pass"))
    files = dict.fromkeys(["sends/a.ipynb", "other/a.ipynb"], notebook.read_bytes())
    collect(term, files)
    term.run("grade", FIRST)

    def entered():
        rows = term.table()
        return [(rows[key]["perms"], rows[key]["comments"]) for key in ("sends", "shares", "other")]

    term.mark_by_hand("sends", "perms", 1, "Close")
    assert entered() == [("1", "perms: Close"), ("1", "perms: Close"), ("0", "")]
    for command in (["feedback"], ["report"], ["export", "--output", "out.csv"]):
        said = term.run(*command, FIRST)
        assert "shares (Pair A): the mark of 1 on perms-check, the comment on perms" in said
    assert term.scratch.scores("shares")["perms-check"] == 1
    term.mark_by_hand("sends", "perms", 2)
    assert entered() == [("2", ""), ("2", ""), ("0", "")]
    term.mark_by_hand("sends", "perms", None)
    assert entered() == [("0", "")] * 3
    term.mark_by_hand("sends", "perms", 2, "See me")
    term.run("feedback", FIRST)
    term.mark_by_hand("shares", "perms", None)
    assert entered() == entered() == [("2", "perms: See me"), ("0", ""), ("0", "")]
    term.mark_by_hand("sends", "perms", 2)
    term.mark_by_hand("shares", "perms", 0.5)
    assert entered() == [("2", ""), ("0.5", ""), ("0", "")]
    assert "marked differently" in term.run("feedback", FIRST)
    assert "shares (Pair A)" in term.files("feedback")[f"shares/{FIRST}/{FIRST}.html"].decode()


def test_work_that_both_partners_sent_came_in_with_the_first(term):
    term.write(
        "lateness.toml", f'time_zone = "UTC"\npenalty_per_day = 25\n[due]\n{FIRST} = 2026-10-05'
    )
    days = {"sends": "07", "shares": "06"}
    collect(term, {f"HW_{who}_attempt_2026-10-{n}-09-00-00_a.py": "1" for who, n in days.items()})
    assert marks(term) == {"sends": "18", "shares": "18"}


def test_the_column_of_teams_is_remembered(term):
    collect(term, {"sends/a.py": "1"})
    term.collect({"sends/a.py": "1"}, term.write("list.csv", LIST.replace("solo,-", "solo,Pair A")))
    assert list(work(term)) == ["sends", "shares", "solo"]


def test_one_answer_gives_a_third_member_the_work_that_is_left(term):
    files = {"sends/a.py": "1", "shares/a.py": "2"}
    collect(term, files, "--keep", "sends", sheet=LIST.replace("solo,-", "solo,Pair A"))
    assert work(term) == {"sends": b"1", "shares": b"2", "solo": b"2"}


def test_a_repair_to_one_members_copy_is_shared_when_it_is_taken(term):
    collect(term, {"sends/a.py": "1"})
    term.scratch.hand_in_file("sends", "a.py", "repaired")
    collect(term, {"sends/a.py": "1"}, "--take", "sends")
    assert work(term) == {"sends": b"repaired", "shares": b"repaired"}


def test_a_member_who_has_moved_gets_no_mark_for_the_old_teams_work(term):
    collect(term, {"sends/a.py": "1"})
    term.enter_all()
    sheet = term.write("new.csv", LIST.replace("pair a", "Pair B"))
    said = term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
    assert term.rows("out.csv", "login")["shares"][FIRST] == "" and "no longer in Pair A" in said
