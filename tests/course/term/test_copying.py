"""Leads in the class report, and `backtrail code`."""

import ast
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.building.plain_file import plain_file
from backtrail_course.copying.hand_in_code import as_python
from backtrail_course.copying.leads import compare_class
from backtrail_course.errors import UserError
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.entries import Enrolment, HandIn
from backtrail_course.ledger.people import Student
from backtrail_course.ledger.storage import changing_ledger, read_ledger
from backtrail_course.starting.samples import answers_with
from courses import FIRST

ROOKS = "05-rooks-queens"
BODY = "".join(f"    total = total * {n} + len(str(total))\n" for n in range(10))


def answer(name="handshakes", start=0):
    return f"def {name}(people):\n    total = {start}\n{BODY}    return total\n"


def hand_in(term, student, *added, **answers):
    notebook = term.scratch.notebook(**dict.fromkeys(lesson(FIRST).placed, "") | answers)
    notebook.cells += map(new_code_cell, added)
    term.scratch.hand_in(student, notebook)


def compare(term, chapter=FIRST):
    course = term.scratch.course
    students = list(map(Student, course.students(chapter)))
    teams = read_ledger(course).of(chapter).team_by_student()
    return compare_class(course, make_plan(course, chapter), students, teams)


def who(comparison):
    return [[[s.id for s in team] for team in lead.hand_ins] for lead in comparison.leads]


def in_groups(term, **groups):
    with changing_ledger(term.scratch.course) as ledger:
        for key, group in groups.items():
            ledger.of(FIRST).students[key] = Enrolment(team=group, hand_in=HandIn(""))


def test_copies_are_found_in_any_form_and_nothing_else_is(term):
    blank = nbformat.read(term.root / "release" / FIRST / f"{FIRST}.ipynb", 4)
    hand_in(term, "original", handshakes=answer())
    hand_in(term, "renamed", "%time x = 1", "oops(", answer().replace("total", "t"))
    term.scratch.hand_in_file("script", "a.py", f"{answer()}print(1)".replace("\n", "\r\n"))
    hand_in(term, "different", handshakes=answer(start=1))
    hand_in(term, "does-more", handshakes=answer(), perms="def perms(n): return []")
    for n in "12":
        term.scratch.hand_in(f"blank-{n}", blank)
        hand_in(term, f"short-{n}", handshakes="def handshakes(p): return [(a, a) for a in p]")
    term.scratch.hand_in_file("damaged", "a.ipynb", "{")
    found = compare(term)
    assert who(found) == [[["original"], ["renamed"], ["script"]]]
    assert (found.compared, found.too_short) == (5, 4)
    assert [student.id for student, _ in found.unread] == ["damaged"]


def test_a_group_is_a_lead_only_with_somebody_else(term):
    for student, start in {"a": 1, "b": 1, "c": 2, "d": 2, "e": 2}.items():
        hand_in(term, student, handshakes=answer(start=start))
    in_groups(term, a="one", b="one", c="e", d="e", e="")
    assert who(compare(term)) == [[["c", "d"], ["e"]]]


def test_public_solutions_must_be_most_of_the_work(term):
    right = answers_with(lesson(FIRST))
    kept = {e.name: source_of(e, e.right[0]) for e in lesson(FIRST).exercises}
    hand_in(term, "all", **right)
    hand_in(term, "kept", **kept)
    hand_in(term, "most", **right | {"perms": "def perms(n): return []"})
    hand_in(term, "some", **right | {name: answer(name) for name in ("perms", "subsets")})
    found = {lead.hand_ins[0][0].id: lead.likeness for lead in compare(term).leads}
    assert {key: len(each.public) for key, each in found.items()} == {
        "all": 6,
        "kept": 6,
        "most": 5,
    }
    assert not any(each.private for each in found.values())


def test_an_instructors_solver_is_not_called_public(term):
    solver = answer("mine").replace(":\n", ':\n    """A number."""\n', 1)
    for folder in ("exercises", "lessons"):
        (term.root / folder).mkdir(exist_ok=True)
    term.write(
        "exercises/mine.py",
        f"from backtrail_course.exercise import Exercise\n{solver}".replace(
            "= 0", "= people"
        ).replace("total * 0", "total * 11")
        + "def inputs(rng):\n    yield from ((rng.randrange(999),) for _ in range(20))\n"
        'EXERCISE = Exercise(solver=mine, contract="value", examples=[(1,)], inputs=inputs)\n',
    )
    term.write("lessons/hw.md", f"# Hw\n\n{{exercise}}`mine`\n\n{{exercise}}`{FIRST}/perms`\n")
    term.run("build", "hw")
    own = solver.replace("= 0", "= people").replace("total * 0", "total * 11")
    term.scratch.hand_in_file("s", "a.py", own + answers_with(lesson(FIRST))["perms"], "hw")
    assert "Leads on copying, which change no mark: 1." in term.run("report", "hw")
    page = (term.root / "reports/hw.html").read_text()
    assert "public solutions, in 1 of 2: perms." in page
    assert "of yours in <code>exercises/</code>, in 1 of 2: mine." in page


def test_a_hand_written_master_whose_answer_is_no_function(term):
    def notebook(source):
        cell = new_code_cell(source)
        cell.metadata.nbgrader = {"grade_id": "q", "schema_version": 3, "points": 1}
        cell.metadata.nbgrader |= {"solution": True, "grade": True, "locked": False}
        return nbformat.writes(new_notebook(cells=[cell]))

    (term.root / "source/own").mkdir()
    term.write("source/own/a.ipynb", notebook("x = 1"))
    script = "total = 0\n" + BODY.replace("    ", "")
    for student, source in enumerate([script, script.replace("total", "t"), script + "y = 1"]):
        term.scratch.hand_in_file(str(student), "a.ipynb", notebook(source), "own")
    assert who(compare(term, "own")) == [[["0"], ["1"]]]


def test_a_large_lead_folds_away_and_code_stays_text(term, page):
    source = answer(start='"<script>alert(1)</script>", 1, 2')
    for n in range(30):
        term.scratch.hand_in_file(f"same-{n:02}", "a.py", source)
    for n in range(44):
        term.scratch.hand_in_file(f"pair-{n:02}", "a.py", answer(start=f"-{n // 2}"))
    assert "mark: 23." in term.run("report", FIRST)
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto((term.root / "reports" / f"{FIRST}.html").as_uri())
    assert page.locator(".lead:visible").count() == 20
    card = page.locator(".lead", has_text="30 hand-ins are the same")
    assert card.locator("li:visible").count() == 8 and card.locator("li").count() == 30
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert "<script>alert(1)" in page.inner_text("#copying") and not page.locator("script").count()


def test_code_writes_only_what_each_hand_in_added(term):
    hand_in(term, "a", "%matplotlib inline\nimport extra", handshakes=answer())
    term.scratch.hand_in_file("a", "extra.py", "def extra(): pass")
    term.scratch.hand_in_file("a", "unused.py", "def unused(): pass")
    for student in ("b", "c"):
        hand_in(term, student, "oops(", handshakes=answer())
    hand_in(term, "blank")
    term.scratch.hand_in_file("damaged", "a.ipynb", "{")
    in_groups(term, b="team", c="team")
    said = term.run("code", FIRST, "out")
    files = {name: data.decode() for name, data in term.files("out").items() if name[0] != "."}
    assert list(files) == ["base/starter.py", "hand-ins/a.py", "hand-ins/b.py"]
    expected = f"def extra(): pass\n\n\n{answer()}\n\n# %matplotlib inline\nimport extra\n"
    assert files["hand-ins/a.py"] == expected
    assert "handshakes" in [
        getattr(n, "name", "") for n in ast.parse(files["base/starter.py"]).body
    ]
    for line in ("c: see b.py", "blank", "b.py: '(' was never closed", "damaged: a.ipynb is cut"):
        assert f"\n  {line}" in said

    term.write("out/notes.txt", "mine")
    term.run("code", FIRST, "out")
    term.write("out/hand-ins/a.py", "edited")
    with pytest.raises(UserError, match="nothing was changed"):
        term.run("code", FIRST, "out")
    assert [term.files("out")[n] for n in ("notes.txt", "hand-ins/a.py")] == [b"mine", b"edited"]


def test_code_leaves_out_the_plain_files_frame(term):
    released = nbformat.read(term.root / "release" / ROOKS / f"{ROOKS}.ipynb", 4)
    blank = plain_file(released, f"{ROOKS}.ipynb")
    worked = blank.replace("raise NotImplementedError()\n", "return True\n", 1)
    term.scratch.hand_in_file("blank", "a.py", blank, ROOKS)
    term.scratch.hand_in_file("s", "a.py", re.sub(r'(CHECKER = """\s+)', r"\1old", worked), ROOKS)
    term.run("code", ROOKS, "out")
    [text] = term.files("out/hand-ins").values()
    assert [node.name for node in ast.parse(text).body] == ["doesSatisfyNRooks"]
    assert b"\n#" not in text


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%%time\nx = 1", "# %%time\nx = 1"),
        ("%%bash\nls -l", "# %%bash\n# ls -l"),
        ("if x:\n    !ls\nlen?", "if x:\n    pass  # !ls\n# len?"),
        ("files = !ls", "# files = !ls"),
        ("x = (7\n%n)", "x = (7\n%n)"),
        ("  x = 1", "x = 1"),
    ],
)
def test_magics_are_commented_out(cell, python):
    assert as_python(cell) == python
