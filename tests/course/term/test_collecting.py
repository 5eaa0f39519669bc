import shutil
import zipfile
from contextlib import contextmanager

import pytest

from backtrail_course.errors import UserError
from backtrail_course.ledger import folders, storage
from backtrail_course.lms import archives
from courses import FIRST

FIFTH = "05-rooks-queens"
MONDAY, TUESDAY = "Monday, 5 October 2026, 11:30 PM", "Tuesday, 6 October 2026, 9:00 AM"
EARLY = (7, "Zoë Early, Jr.", "early@example.org", MONDAY)
FOLDER = "Zoë Early, Jr._7_assignsubmission_file"
GRADEBOOK = 'Student,ID,SIS Login ID,Section\n"Early, Zoë",31,early,A\n"Late, S",32,late,A\n'


@pytest.mark.parametrize("prefix", [f"{FOLDER}/", f"{FOLDER}_/", f"{FOLDER}_", f"all/{FOLDER}/"])
def test_each_moodle_layout_is_collected_with_its_time_in_utc(term, prefix):
    term.write("lateness.toml", 'time_zone = "America/Chicago"')
    litter = [f"__MACOSX/{prefix}._a.ipynb", f"{FOLDER}/.ipynb_checkpoints/a.ipynb", ".DS_Store"]
    files = dict.fromkeys([*litter, f"{prefix}a_b-checkpoint.ipynb"], "litter")
    said = term.collect({**files, f"{prefix}a_b.ipynb": "work"}, term.worksheet(EARLY))
    assert term.files() == {
        f"early/{FIRST}/a_b.ipynb": b"work",
        f"early/{FIRST}/timestamp.txt": b"2026-10-06 04:30:00.000000 UTC",
    }
    assert said == f"{FIRST}: 1 new.\n"


def test_a_zone_is_never_guessed_and_counts_once_it_is_given(term):
    said = term.collect({f"{FOLDER}/a.py": "work"}, term.worksheet(EARLY))
    assert "time_zone" in said
    assert list(term.files()) == [f"early/{FIRST}/a.py"]
    term.enter("early")
    term.write("lateness.toml", f'[due]\n{FIRST} = "2026-10-05 22:30 UTC"')
    with pytest.raises(UserError, match="set time_zone"):
        term.table()
    term.write(
        "lateness.toml", f'time_zone = "America/Chicago"\n[due]\n{FIRST} = "2026-10-05 22:30Z"'
    )
    assert term.table()["early"]["remarks"] == "6 hours late"


def test_collecting_twice_changes_nothing_not_even_the_instructors_repairs(term):
    term.write("lateness.toml", 'time_zone = "UTC"')
    files = {f"{FOLDER}/a.ipynb": "one", f"{FOLDER}/b.ipynb": "two"}
    term.collect(files, term.worksheet(EARLY))
    (term.root / "submitted/early" / FIRST / "b.ipynb").unlink()
    term.write(f"submitted/early/{FIRST}/timestamp.txt", "2026-10-01 00:00 UTC")
    before = term.files(".")
    assert "1 unchanged" in term.run("collect", FIRST, "download.zip", "--roster", "worksheet.csv")
    assert term.files(".") == before


def test_only_the_latest_hand_in_is_graded_and_none_is_lost(term):
    later = (*EARLY[:3], TUESDAY)
    term.collect({f"{FOLDER}/first.ipynb": "1"}, term.worksheet(EARLY))
    assert "1 resubmitted" in term.collect({f"{FOLDER}/second.ipynb": "2"}, term.worksheet(later))
    for roster in (EARLY, later):
        assert "1 older" in term.collect({f"{FOLDER}/first.ipynb": "1"}, term.worksheet(roster))
    term.collect({f"{FOLDER}/unseen.ipynb": "0"}, term.worksheet(EARLY))
    assert term.files() == {f"early/{FIRST}/second.ipynb": b"2"}
    assert list(term.files("earlier").values()) == [b"1", b"0"]
    term.collect({f"{FOLDER}/first.ipynb": "1"}, term.worksheet(EARLY), "--force")
    assert term.files() == {f"early/{FIRST}/first.ipynb": b"1"}
    assert b"2" in term.files("earlier").values()


def test_people_keep_their_ids_when_moodles_numbers_change(term):
    def collect(chapter, numbers):
        people = zip(numbers, emails, strict=True)
        roster = term.worksheet(*((n, "Same Name", email, MONDAY) for n, email in people))
        names = (f"Same Name_{n}_assignsubmission_file/a.py" for n in numbers)
        term.collect(dict(zip(names, emails, strict=True)), roster, chapter=chapter)

    emails = [
        "same@a.example",
        "Same@b.example",
        "[x]*?@a.example",
        "con@a.example",
        "名@a.example",
    ]
    collect(FIRST, [1, 2, 3, 4, 5])
    collect(FIFTH, [5, 4, 2, 1, 3])
    owners = {(path.split("/")[0], content) for path, content in term.files().items()}
    ids = {student for student, _ in owners}
    assert len(term.files()) == 10 and len(owners) == len(ids) == 5
    assert {"x", "_con"} < ids
    assert all(each.isascii() and each.islower() and not set(each) & set("*?[]") for each in ids)


def test_namesakes_without_addresses_are_kept_apart(term):
    roster = term.worksheet(
        (1, "Same Name", "", "-"), (2, "Same Name", "", "-"), (3, "Zoë", "", "-")
    )
    files = {f"Same Name_{n}_assignsubmission_file/a.py": str(n) for n in (1, 2)}
    said = term.collect(files | {"Zoë_3_assignsubmission_file/a.py": "3"}, roster)
    assert "Same Name: shares a name" in said
    assert "3 unchanged" in term.collect(files | {"Zoë_3_assignsubmission_file/a.py": "3"}, roster)
    roster = term.worksheet((9, "Zoë", "", "-"))
    term.collect({"Zoë_9_assignsubmission_file/a.py": "9"}, roster, chapter=FIFTH)
    assert term.files() == {
        f"same-name-1/{FIRST}/a.py": b"1",
        f"same-name-2/{FIRST}/a.py": b"2",
        f"zoe/{FIRST}/a.py": b"3",
        f"zoe/{FIFTH}/a.py": b"9",
    }


def test_a_changed_address_is_pointed_out_and_can_be_put_right(term):
    term.collect({f"{FOLDER}/a.py": "1"}, term.worksheet(EARLY))
    roster = term.worksheet((8, EARLY[1], "new@example.org", MONDAY))
    files = {f"{EARLY[1]}_8_assignsubmission_file/a.py": "5"}
    assert "another person than early" in term.collect(files, roster, chapter=FIFTH)
    with term.scratch.course.gradebook() as gradebook:
        gradebook.update_or_create_student("early", email="new@example.org")
    term.collect(files, roster, chapter=FIFTH)
    assert list(term.files()) == [f"early/{FIRST}/a.py", f"early/{FIFTH}/a.py"]


def test_blind_marks_go_back_by_number_and_follow_the_student_once_revealed(term):
    blind = term.write(
        "blind.csv",
        "ID;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);"
        "Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in7;Zur Bewertung abgegeben;;10,00;Ja;Montag, 5. Oktober 2026, 23:30;-\n",
    )
    term.collect({"Teilnehmerin_7_assignsubmission_file/a.py": "work"}, blind)
    term.enter("participant-7", 0.5)
    term.mark_by_hand("participant-7", "perms", 4)
    term.run("export", FIRST, "--into", blind, "--output", "out.csv")
    assert term.rows("out.csv", "ID")["Teilnehmer/in7"]["Bewertung"] == "5.83"
    assert "was participant-7" in term.collect({f"{FOLDER}/a.py": "work"}, term.worksheet(EARLY))
    assert {student: row["mark"] for student, row in term.table().items()} == {"early": "14"}
    assert term.files() == {f"early/{FIRST}/a.py": b"work"}


def test_canvas_names_resubmissions_and_late_marks(term):
    files = {
        "early_zoë_31_950_week_2_1-1.ipynb": "new",
        "lates_LATE_32_901_verifyNQueens-2.py": "code",
        "lates_LATE_32_902_readme-2.txt": "alone",
    }
    term.collect({"early_zoë_31_900_week_2_1.ipynb": "old"}, term.write("gradebook.csv", GRADEBOOK))
    for _ in range(2):
        term.collect(files, term.write("gradebook.csv", GRADEBOOK))
    assert term.files() == {
        f"early/{FIRST}/week_2_1.ipynb": b"new",
        f"late/{FIRST}/readme.txt": b"alone",
        f"late/{FIRST}/verifyNQueens.py": b"code",
    }
    assert list(term.files("earlier").values()) == [b"old"]
    term.enter("early"), term.enter("late")
    term.write("lateness.toml", "penalty_per_day = 25")
    assert [row["mark"] for row in term.table().values()] == ["24", "18"]
    real = (
        f'[due]\n{FIRST} = 2026-10-05T12:00:00Z\n[handed_in.{FIRST}]\nlate = "2026-10-07 13:00 UTC"'
    )
    term.write("lateness.toml", f"penalty_per_day = 25\n{real}")
    assert [row["mark"] for row in term.table().values()] == ["24", "6"]


def test_anonymous_canvas_work_is_revealed_by_its_upload_number(term):
    gradebook = term.write("gradebook.csv", GRADEBOOK)
    files = {"anon_aB3xQ_900_a.py": "1", "LATE_anon_Ab3Xq_901_a.py": "2"}
    term.collect(files, gradebook)
    assert "2 unchanged" in term.collect(files, gradebook)
    assert len({path.lower() for path in term.files()}) == 2
    term.collect({"earlyzoë_31_900_a.py": "1", "lates_LATE_32_901_a.py": "2"}, gradebook)
    assert term.files() == {f"early/{FIRST}/a.py": b"1", f"late/{FIRST}/a.py": b"2"}


def test_what_cannot_be_placed_is_listed(term):
    roster = term.worksheet(EARLY, (8, "Sample Absent", "absent@example.org", "-"))
    strays = [
        "notes.txt",
        "Stranger_9_assignsubmission_file/a.py",
        "Group B_8_assignsubmission_file/a.py",
    ]
    outside = [f"{FOLDER}/../../../out.py", "/out.py", f"{FOLDER}\\..\\..\\out.py"]
    said = term.collect(dict.fromkeys([f"{FOLDER}/a.py", *strays, *outside], "work"), roster)
    assert "1 new, 1 missing, 6 not placed" in said
    assert all(word in said for word in ("notes.txt", "Stranger", "Group B", "leaves the folder"))
    assert list(term.files()) == [f"early/{FIRST}/a.py"]
    assert not list(term.root.parent.rglob("out.py"))


def test_a_bad_inner_zip_is_refused_and_costs_nobody_else(term):
    deep = term.zipped({"a.py": "work"})
    for _ in range(archives.MOST_NESTING):
        deep = term.zipped({"a.zip": deep})
    large = bytearray(term.zipped({"a.py": "work"}))
    size = large.index(b"PK\1\2") + 24
    large[size : size + 4] = (archives.MOST_STUDENT_BYTES + 1).to_bytes(4, "little")
    inner = {
        "leaves the folder": term.zipped({"a.py": "work", "../out.py": ""}),
        "nested more than": deep,
        "passes 200 MB": bytes(large),
        "passes 1000 files": term.zipped({f"{n}.py": "" for n in range(1001)}),
        "damaged": term.zipped({"a.py": "work"})[:30],
        "": term.zipped({"a.py": "work", "A.py": "other", "a.py/b": "", "timestamp.txt": "2000"}),
    }
    files = {f"S{n}_{n}_assignsubmission_file/x.zip": z for n, z in enumerate(inner.values())}
    said = term.collect(files)
    assert all(cause in said for cause in inner)
    assert [path for path in term.files() if not path.endswith(".zip")] == [
        f"s5/{FIRST}/{name}"
        for name in ("a.py", "copy-2/A.py", "copy-2/timestamp.txt", "copy-3/a.py/b")
    ]


def test_a_download_that_is_too_large_or_of_another_kind_is_refused(term, monkeypatch):
    with pytest.raises(UserError, match="not a zip"):
        term.run("collect", FIRST, term.worksheet(EARLY))
    with pytest.raises(UserError, match="no known student's hand-in"):
        term.collect({"a.ipynb": ""})
    with pytest.raises(UserError, match="zip is Canvas's"):
        term.collect({"early_31_900_a.py": ""}, term.worksheet(EARLY))
    with pytest.raises(UserError, match="same assignment"):
        term.collect({"Zoë_70_assignsubmission_file/a.py": ""}, term.worksheet(EARLY))
    monkeypatch.setattr(archives, "MOST_DOWNLOAD_BYTES", 3)
    with pytest.raises(UserError, match="unpacks to more than"):
        term.collect({f"{FOLDER}/a.py": "work"})
    assert term.files() == {}


def test_a_download_that_the_browser_unpacked_is_the_same_download(term):
    term.collect({f"{FOLDER}/sub/a.py": "work"})
    with zipfile.ZipFile(term.root / "download.zip") as archive:
        archive.extractall(term.root / "unpacked")
    assert "1 unchanged" in term.run(
        "collect", FIRST, "unpacked", "--roster", term.worksheet(EARLY)
    )
    shutil.rmtree(term.root / "submitted")
    term.run("collect", FIRST, "unpacked")
    assert term.files() == {f"zoe-early-jr/{FIRST}/sub/a.py": b"work"}


def test_a_corrected_zone_counts_at_once_and_a_corrected_time_outranks_the_worksheet(term):
    due = f'[due]\n{FIRST} = "2026-10-05 22:30 UTC"'
    term.write("lateness.toml", f'time_zone = "America/Chicago"\n{due}')
    term.collect({f"{FOLDER}/a.py": "work"}, term.worksheet(EARLY))
    term.enter("early")
    term.write("lateness.toml", f'time_zone = "America/New_York"\n{due}')
    assert term.table()["early"]["remarks"] == "5 hours late"
    assert "1 with a new time" in term.collect({f"{FOLDER}/a.py": "work"}, term.worksheet(EARLY))
    assert term.files()[f"early/{FIRST}/timestamp.txt"].startswith(b"2026-10-06 03:30")
    term.enter("early", when="2026-10-05 22:45")
    assert term.table()["early"]["remarks"] == "15 minutes late"


def test_numbered_files_in_a_canvas_download_are_all_one_attempt(term):
    files = {
        "early_31_900_part-1.py": "1",
        "early_31_901_part-2.py": "2",
        "early_31_902_x-3.py": "3",
    }
    term.collect(files, term.write("gradebook.csv", GRADEBOOK))
    names = {path.rpartition("/")[2]: content for path, content in term.files().items()}
    assert names == {"part-1.py": b"1", "part-2.py": b"2", "x.py": b"3"}


class Killed(BaseException):
    pass


@contextmanager
def killed_at(monkeypatch, moves):
    """Nothing is written after the kill, not even by a `finally`."""
    left = [moves]

    def unless_dead(real, cost):
        def step(*args):
            left[0] -= cost
            if left[0] < 0:
                raise Killed
            real(*args)

        return step

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(folders, "_move", unless_dead(folders._move, 1))
        patch.setattr(storage._LEDGER, "write", unless_dead(storage._LEDGER.write, 1))
        yield


@pytest.mark.parametrize("moves", [0, 3, 7])
def test_a_killed_collect_is_finished_by_the_next(term, monkeypatch, moves):
    def collect(*people):
        names = ((n, name or "Participant") for n, name, *_ in people)
        files = {f"{name}_{n}_assignsubmission_file/a.py": str(n) for n, name in names}
        roster = term.worksheet(*people)
        with killed_at(monkeypatch, moves):
            term.collect(files, roster)
        term.collect(files, roster)
        assert term.files("earlier") == {}
        with term.scratch.course.gradebook() as gradebook:
            return sorted(student.id for student in gradebook.students)

    blind = collect(*((n, "", "", MONDAY) for n in (1, 2, 3)))
    assert blind == list(term.table()) == [f"participant-{n}" for n in (1, 2, 3)]
    for student in blind:
        term.enter(student, 0.5)
    assert collect(*((n, f"S{n}", f"s{n}@example.org", MONDAY) for n in (1, 2, 3))) == [
        *("s1", "s2", "s3")
    ]
    assert [(key, row["mark"]) for key, row in term.table().items()] == [
        (f"s{n}", "12") for n in (1, 2, 3)
    ]


def test_a_damaged_ledger_is_named_and_the_advice_works(term):
    files = {"Participant_7_assignsubmission_file/a.py": "work"}
    roster, path = term.worksheet((7, "", "", MONDAY)), ".backtrail/ledger.json"
    term.collect(files, roster)
    for damage in ("", "[]", '{"people": 1}', '{"assignments": {"a": {"students": {"b": 7}}}}'):
        term.write(path, damage)
        with pytest.raises(UserError, match=r"ledger\.json is damaged"):
            term.table()
    (term.root / path).unlink()
    assert "1 unchanged" in term.collect(files, roster)
    assert list(term.table()) == ["participant-7"]
