"""A course that the release with format 1 made, graded and exported.

Its master has one test's points changed, and an assert added at the end that everybody fails.
`exported/` holds what that release wrote, and the worksheet that it was given.
"""

import json
import tarfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from backtrail.terminal import check_file
from backtrail.views.report_layout import as_text
from backtrail_course.errors import UserError
from backtrail_course.grading import migration
from backtrail_course.grading.summary import movement
from courses import FIRST, Scratch, run

MARKED = ["sample-right", "sample-script", "sample-wrong"]


@pytest.fixture
def old(tmp_path, term_in):
    with tarfile.open(Path(__file__).with_name("course-in-format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return term_in(Scratch(tmp_path))


def old_records(old):
    return {Path(name).stem: json.loads(v) for name, v in old.files(".backtrail/records").items()}


def assert_exports_as_it_did(old):
    now, then = old.table(), old.rows("exported/marks.csv", "student")
    for student, row in then.items():
        added = row.pop("reflection")  # where the added test was booked
        row["perms"] = added and str(int(row["perms"]) + int(added))
        for column in row.keys() - {"remarks"}:
            assert now[student][column] == row[column], (student, column)
    assert now["sample-wrong"]["comments"] == "subsets: Copy the bag before you save it."


def test_marks_comments_and_reports_are_whole(old):
    before, settings = old_records(old), (old.root / "backtrail.toml").read_text()
    assert_exports_as_it_did(old)
    assert (old.root / "backtrail.toml").read_text() == settings.replace("= 1 ", "= 3 ")
    old.run("export", FIRST, "--into", "exported/worksheet.csv", "--output", "upload.csv")
    now, then = (old.rows(name, "Identifier") for name in ("upload.csv", "exported/upload.csv"))
    marks = [{k: row["Grade"] for k, row in rows.items() if row["Grade"]} for rows in (now, then)]
    assert marks[0] == marks[1] and len(marks[0]) == 3
    for student, record in before.items():
        assert old.scratch.record(student).notes == record["notes"]
        for mark, was in zip(old.scratch.record(student).marks, record["marks"], strict=True):
            said = [*map(as_text, mark.reports), *map(": ".join, mark.errors)]
            assert ("\n".join(said), mark.mistake) == (was["report"], was["mistake"])
    old.run("feedback", FIRST), old.run("report", FIRST)
    page = old.files("feedback")[f"sample-wrong/{FIRST}/{FIRST}.html"].decode()
    for part in ("<b>11.6</b>", "Copy the bag", "never copied", "I <em>forgot</em> to copy"):
        assert part in page
    assert "Other code" not in page and "`" not in page


def test_the_first_regrade_moves_and_reopens_nothing(old):
    results = old.scratch.grade()
    assert [key for key in sorted(results) if results[key].status == "graded"] == MARKED
    assert not any(map(movement, results.values()))
    assert_exports_as_it_did(old)


def test_marks_that_were_out_of_date_stay_so_and_only_the_changed_test_is_reopened(old):
    master = old.root / "source" / FIRST / f"{FIRST}.ipynb"
    master.write_bytes(master.read_bytes().replace(b"not three", b"no three"))
    assert {old.table()[student]["status"] for student in MARKED} == {"out of date"}
    old.scratch.grade()
    rows = old.table()
    assert rows["sample-script"]["mark"] == "21"
    assert rows["sample-wrong"]["remarks"] == f"run backtrail mark {FIRST} for added"


def test_an_interrupted_migration_goes_on_and_a_damaged_record_is_named(old, monkeypatch):
    write = migration.write_record

    def write_and_die(*args):
        write(*args)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migration, "write_record", write_and_die)
        old.scratch.grade()
    assert sum("format" in record for record in old_records(old).values()) == 1
    path = old.root / ".backtrail/records" / FIRST / "sample-script.json"
    whole = path.read_bytes()
    path.write_bytes(whole[:99])
    with pytest.raises(UserError, match=r"sample-script\.json is damaged"):
        old.table()
    path.write_bytes(whole)  # as from a backup
    old.scratch.grade()
    assert_exports_as_it_did(old)


def test_nbgraders_commands_migrate_too(old):
    done = run(old.root, "nbgrader", "export")
    assert done.returncode == 0, done.stderr
    assert old.rows("grades.csv", "student_id")["sample-wrong"]["score"] == "11.6"
    assert old.scratch.course.settings.format == 3


def test_an_old_notebook_runs_under_this_kit(old, capsys):
    path = old.root / "submitted/sample-right" / FIRST / f"{FIRST}.ipynb"
    notebook = nbformat.read(path, 4)
    del notebook.cells[-1]
    NotebookClient(notebook).execute()
    outputs = (each for cell in notebook.cells for each in cell.get("outputs", []))
    texts = [each.get("data", {}).get("text/plain", "") for each in outputs]
    assert sum(": passed all" in text for text in texts) == 6
    assert check_file(path, []) == 0
    assert capsys.readouterr().out.count(": passed all") == 6
