"""There is one feedback page, and it is true."""

import html
import re
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps.api import NbGraderAPI

from backtrail.terminal import check_file
from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.cell_roles import grade_id, graded
from backtrail_course.grading.grouping import group_cells
from backtrail_course.starting.samples import answers_with
from courses import FIRST

RIGHT = answers_with(lesson(FIRST))
MONDAY, TUESDAY = "Monday, 5 October 2026, 1:00 PM", "Tuesday, 6 October 2026, 1:00 PM"


def page_of(term, student):
    return term.root / "feedback" / student / FIRST / f"{FIRST}.html"


def sections(term, student):
    """The text of each card on the page, by its exercise."""
    cards = re.findall(r'<section id="part.*?</section>', page_of(term, student).read_text(), re.S)
    texts = [html.unescape(re.sub("<.*?>", "", card)).strip() for card in cards]
    return {text.split()[0]: text for text in texts}


def edit_master(term, change):
    path = term.root / "source" / FIRST / f"{FIRST}.ipynb"
    notebook = nbformat.read(path, 4)
    change(notebook.cells, {grade_id(cell): cell for cell in notebook.cells})
    nbformat.write(notebook, path)


def a_test(source, name="test"):
    return graded(new_code_cell(source), name, 1, solution=False)


@pytest.mark.parametrize(
    ("source", "place", "home"),
    [
        ("assert f(1)", 3, "f"),
        ("assert total == 3", 3, "g"),
        ("assert g(f(1))", 2, "g"),
        ("assert g(f(1))", 3, "test"),
        ("for n in range(3):\n    assert f(n)", 3, "f"),
        ("total = 0\nassert f(total)", 3, "f"),
        ("assert g(1)", 0, "g"),
        ("assert True", 1, "f"),
        ("assert True", 3, "test"),
        ("assert True", 0, "test"),
    ],
)
def test_a_test_belongs_to_the_answer_that_it_uses(source, place, home):
    cells = [
        graded(new_code_cell("def f(n): ..."), "f", None, solution=True),
        graded(new_code_cell("def g(n): ...\ntotal = n = 3"), "g", None, solution=True),
        graded(new_markdown_cell("Think."), "reflection", None, solution=True),
    ]
    cells.insert(place, a_test(source))
    assert [each.name for each in group_cells("book", cells, {}) if each.worth] == [home]


def test_added_and_edited_tests_are_told_truly(term):
    def change(cells, named):
        named["perms-check"].source += "\nassert perms('a') == []"
        named["generate-check"].source += "\n1.5"
        cells.append(a_test("assert subsets([]) == 0, 'not zero'", "extra"))

    term.scratch.hand_in("honest", term.scratch.notebook())
    edit_master(term, change)
    result = term.scratch.grade()["honest"]
    assert (result.lost, result.details) == (
        [f"{name}: not passed" for name in ("generate", "perms", "subsets")],
        [],
    )
    term.run("feedback", FIRST)
    cards = sections(term, "honest")
    assert "0 / 4" in cards["perms"] and "passed all" not in cards["perms"]
    assert "A test that your instructor added stopped with AssertionError" in cards["perms"]
    assert "added gave 1.5 of 4 points" in cards["generate"]
    assert "4 / 5" in cards["subsets"] and "AssertionError: not zero" in cards["subsets"]
    assert "reflection" not in cards and "reflection" not in term.table()["honest"]


def test_a_python_file_shows_each_function_and_a_change_to_it_reopens_its_mark(term):
    perms = "def twice(s):\n    return s[9]\n\n\ndef perms(s):\n    return twice(s)"
    script = "\n\n".join((RIGHT | {"perms": perms}).values())
    term.scratch.hand_in_file("s", "mine.py", script)
    term.scratch.grade()
    term.run("feedback", FIRST)
    cards, line = sections(term, "s"), script.split("\n").index("def twice(s):") + 1
    assert [name for name in RIGHT if f"def {name}(" in cards["perms"]] == ["perms"]
    assert "def twice" in cards["perms"] and f"line {line + 1}, in twice" in cards["perms"]
    assert f"counter-reset: line {line - 1}" in page_of(term, "s").read_text()
    assert all(f"def {name}(" in cards[name] for name in RIGHT)

    for name in ("perms", "handshakes"):
        term.mark_by_hand("s", name, 1)
    term.scratch.hand_in_file("s", "mine.py", script.replace("s[9]", "s[8]"))
    term.scratch.grade()
    assert term.table()["s"]["remarks"] == f"run backtrail mark {FIRST} for perms-check"


def test_a_function_under_another_name_is_pointed_out(term, capsys):
    renamed = RIGHT["generate_rec"].replace("generate_rec", "generateRec")
    term.scratch.hand_in("s", term.scratch.notebook(generate_rec=renamed))
    script = term.scratch.hand_in_file("alone", "mine.py", renamed)
    results = term.scratch.grade()
    term.run("feedback", FIRST)
    card = sections(term, "s")["generate_rec"]
    assert "called generateRec" in card and "not started" not in card.lower()
    assert "called `generateRec`" in results["alone"].details[0]
    assert check_file(script, []) == 1
    assert "called `generateRec`" in capsys.readouterr().out


def test_a_function_that_is_absent_is_just_not_started(term):
    term.scratch.hand_in_file("s", "mine.py", "\n" * 20 + RIGHT["generate"])
    term.scratch.grade()
    said = term.scratch.feedback("s")
    assert "perms: not started" in said
    assert re.findall("It calls (.*),", said) == ["next_numb"]


def test_generate_feedback_gives_our_page_and_only_for_final_marks(term):
    for student in ("a", "held", "stale"):
        term.scratch.hand_in(student, term.scratch.notebook())
    term.scratch.grade()
    term.run("feedback", FIRST)
    ours = page_of(term, "a").read_bytes()
    page_of(term, "a").unlink()
    term.scratch.hand_in_file("stale", "more.txt", "")
    with term.scratch.course.gradebook() as gradebook:
        gradebook.find_grade("perms-check", FIRST, FIRST, "held").needs_manual_grade = True
        gradebook.db.commit()
    course = term.scratch.course
    api = NbGraderAPI(course.coursedir, parent=course.coursedir.parent)

    said = api.generate_feedback(FIRST, "held")
    assert said["success"] and "No mark on the page of held: awaiting manual" in said["log"]
    assert [page_of(term, each).exists() for each in ("a", "held", "stale")] == [0, 1, 1]
    said = api.generate_feedback(FIRST)
    assert said["success"] and "stale: out of date" in said["log"]
    assert page_of(term, "a").read_bytes() == ours and not page_of(term, "stale").exists()


@pytest.mark.parametrize("door", ["feedback", "export", "collect"])
def test_moodles_zip_has_no_page_for_an_attempt_that_was_not_marked(term, door):
    def zipped():
        with zipfile.ZipFile(path) as archive:
            return sorted(name.partition("_")[0] for name in archive.namelist())

    path = term.root / "feedback" / f"{FIRST}.zip"
    names = ["newer", "reopened", "same"]
    people = [(n, name, f"{name}@example.org", MONDAY) for n, name in enumerate(names)]
    files = {f"{name}_{n}_assignsubmission_file/a.py": "x = 1" for n, name in enumerate(names)}
    term.collect(files, term.worksheet(*people))
    term.enter_all()
    term.run("feedback", FIRST)
    term.run("export", FIRST, "--into", "worksheet.csv", "--output", "out.csv")
    assert zipped() == names

    sheet = term.worksheet((*people[0][:3], TUESDAY), *people[1:])
    reopen = b"reopened@example.org,Submitted", b"reopened@example.org,Reopened"
    sheet.write_bytes(sheet.read_bytes().replace(*reopen))
    if door == "export":
        said = term.run("export", FIRST, "--into", sheet, "--output", "out.csv")
        assert zipped() == ["same"]
    elif door == "collect":
        said = term.collect(dict([files.popitem()]), sheet)
        assert "is deleted" in said and not path.exists()
    said = term.run("feedback", FIRST, *(["--roster", sheet] if door == "feedback" else []))
    assert zipped() == ["same"] and "reopened: Moodle has reopened" in said
