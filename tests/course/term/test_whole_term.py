"""The instructor's guide, played through the commands."""

import zipfile

import nbformat

from backtrail_course.authoring.built_in import lesson
from backtrail_course.starting.samples import answers_with
from courses import FIRST, Scratch, run

FIFTH = "05-rooks-queens"
ON_TIME, NEXT_DAY = "Monday, 5 October 2026, 11:59 PM", "Tuesday, 6 October 2026, 8:00 PM"
WRONG_TEST = "\nassert perms('') == []"


def test_a_whole_term(term, tmp_path):
    def command(*args, module="backtrail"):
        done = run(term.root, module, *args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def edit_test(change):
        path = term.root / "source" / FIRST / f"{FIRST}.ipynb"
        master = nbformat.read(path, 4)
        cell = next(cell for cell in master.cells if cell.id == "perms-check")
        cell.source = change(cell.source)
        nbformat.write(master, path)

    command("init", tmp_path / "course")
    term.root = tmp_path / "course"
    scratch = term.scratch = Scratch(term.root)
    policy = f'time_zone = "America/Chicago"\npenalty_per_day = 25\n[due]\n{FIRST} = 2026-10-05'
    term.write("lateness.toml", policy)
    edit_test(lambda source: source + WRONG_TEST)

    people = [
        (11, "Zoë Right, Jr.", "right@example.org", ON_TIME),
        (12, "Same Name", "forgets@example.org", NEXT_DAY),
        (13, "Same Name", "earns@example.org", NEXT_DAY),
        (14, "=1+1", "broken@example.org", ON_TIME),
        (15, "Sample Absent", "absent@example.org", "-"),
    ]
    right = nbformat.writes(scratch.notebook())
    forgets = nbformat.writes(scratch.notebook(**answers_with(lesson(FIRST), "forgets-copy")))
    folders = [f"{name}_{number}_assignsubmission_file" for number, name, *_ in people]
    works = zip(folders, [right, forgets, right, right[:500]], strict=False)
    download = term.download({f"{folder}/mine (1).ipynb": work for folder, work in works})
    worksheet = term.worksheet(*people).rename(term.root / "first.csv")
    assert "4 new, 1 missing" in command("collect", FIRST, download, "--roster", worksheet)
    assert "3 graded, 1 needs attention" in command("grade", FIRST)

    term.mark_by_hand("forgets", "subsets", 2, "Copy the bag before you save it.")
    edit_test(lambda source: source.removesuffix(WRONG_TEST))
    assert term.table()["right"]["status"] == "out of date"
    assert "Moved: right, from 20 to 24" in command("grade", FIRST)

    code = "\n\n".join(answers_with(lesson(FIFTH)).values())
    inner = term.zipped({"hw/verifyNQueens.py": code, "hw/readme.txt": "I worked alone."})
    roster = term.worksheet((22, *people[1][1:]), (21, *people[2][1:]))
    term.collect({"Same Name_21_assignsubmission_file/hw.zip": inner}, roster, chapter=FIFTH)
    term.run("grade", FIFTH)
    term.run("feedback", FIFTH)
    page = (term.root / "feedback/earns" / FIFTH / f"{FIFTH}.html").read_text("utf-8")
    assert "I worked alone." in page and "earned you 1 late day" in page

    command("generate_feedback", FIRST, "--student", "forgets", module="nbgrader")
    path = term.root / "feedback/forgets" / FIRST / f"{FIRST}.html"
    assert "<b>16</b> / 24" in path.read_text("utf-8")

    command("feedback", FIRST)
    with zipfile.ZipFile(term.root / "feedback" / f"{FIRST}.zip") as archive:
        pages = {name.partition("/")[0]: archive.read(name).decode() for name in archive.namelist()}
    assert sorted(pages) == sorted(folders[:3])
    for part in ("<b>16</b> / 24", "late penalty of 6 points", "Copy the bag before you save it."):
        assert part in pages[folders[1]]

    said = command("export", FIRST, "--into", worksheet, "--output", "upload.csv")
    rows = term.rows("upload.csv", "Identifier").values()
    assert [row["Grade"] for row in rows] == ["100.00", "66.67", "100.00"]
    assert "(broken): unreadable" in said and "(absent): missing" in said

    command("export", "--assignment", FIRST, module="nbgrader")
    rows = term.rows("grades.csv", "student_id")
    assert {key: (row["last_name"], row["score"]) for key, row in rows.items()} == {
        "right": ("Zoë Right, Jr.", "24.0"),
        "forgets": ("Same Name", "16.0"),
        "earns": ("Same Name", "24.0"),
        "broken": ("'=1+1", ""),
        "absent": ("Sample Absent", ""),
    }
