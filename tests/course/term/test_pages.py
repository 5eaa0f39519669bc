import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.starting.samples import answers_with
from courses import FIRST

MARKUP = "<img src='//example.invalid/x' onerror='alert(1)'></pre><script>alert(1)</script>"
PRINTS = f"def handshakes(people):\n    print({MARKUP!r})  # {'long ' * 60}\n"


def look_at(page, path):
    """The page's text, once it is known to be inert, to fit a phone and to have a dark side."""
    page.requested.clear()
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.requested == [path.as_uri()]
    assert page.locator("script, [onerror], [src]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    backgrounds = set()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    return page.inner_text("main")


def test_feedback_and_report_in_a_browser(term, page):
    scratch = term.scratch
    forgetful = answers_with(lesson(FIRST), "forgets-copy")
    notebooks = {
        "right": scratch.notebook(),
        "forgets": scratch.notebook(**forgetful),
        "both": scratch.notebook(**forgetful | {"handshakes": PRINTS, "reflection": MARKUP}),
    }
    names = ["Sample Right", "Sample Forgets", f"Sample {MARKUP}", "Sample Broken", "Sample Absent"]
    logins = [*notebooks, "broken", "absent"]
    people = [(n, names[n], f"{login}@example.org", "-") for n, login in enumerate(logins)]
    texts = [*map(nbformat.writes, notebooks.values()), "{"]
    files = {f"Sample_{n}_assignsubmission_file/a.ipynb": text for n, text in enumerate(texts)}
    term.collect(files, term.worksheet(*people))
    scratch.grade()
    term.mark_by_hand("both", "handshakes", 1.5, "Use <b>return</b>.")
    said = term.run("feedback", FIRST)
    assert "(broken): unreadable" in said and "(absent): missing" in said

    text = look_at(page, term.root / "feedback/both" / FIRST / f"{FIRST}.html")
    assert page.inner_text(".mark") == "17.5 / 24"
    assert "A saved answer was never copied" in page.inner_text(".summary")
    assert page.inner_text("header .muted") == f"Sample {MARKUP}"
    assert PRINTS.strip() in text and "Use <b>return</b>." in text
    assert "<code>" not in text and "`" not in text
    solution = source_of(lesson(FIRST).exercise("handshakes")).strip().splitlines()[-2].strip()
    assert solution not in text and "check_hidden" not in text
    with zipfile.ZipFile(term.root / "feedback" / f"{FIRST}.zip") as archive:
        folders = sorted(name.partition("/")[0] for name in archive.namelist())
    assert folders == [f"Sample_{n}_assignsubmission_file" for n in range(3)]

    term.run("report", FIRST)
    text = look_at(page, term.root / "reports" / f"{FIRST}.html")
    assert page.locator(".histogram span").all_inner_texts() == [""] * 7 + ["1"] * 3
    assert "33% 1 of 3" in page.inner_text(".rates tr:has-text('subsets')")
    assert page.locator("article h3 span").all_inner_texts()[:2] == [
        "A saved answer was never copied",
        "2 students",
    ]
    before, _, attention = text.partition("Who needs attention")
    assert "Sample Broken" in attention and "Sample Absent" in attention
    assert "Sample" not in before

    scratch.hand_in_file("both", "new.txt", "")
    assert "out of date" in term.run("feedback", FIRST)
    assert not term.files("feedback/both")


def test_an_instructors_own_assignment_of_two_notebooks(term):
    def notebook(code, essay):
        test = "assert f(1)\n### BEGIN HIDDEN TESTS\nassert f(31337) == 7\n### END HIDDEN TESTS"
        cells = [new_code_cell(code), new_code_cell(test), new_markdown_cell(essay)]
        for cell, name, points in zip(cells, ["f", "f-test", "essay"], [0, 3, 2], strict=True):
            kind = {"solution": name != "f-test", "locked": name == "f-test", "task": False}
            kind |= {"grade": bool(points), **({"points": points} if points else {})}
            cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **kind}
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))

    (term.root / "source/own").mkdir()
    for name, result in {"a": 7, "b": 1}.items():
        term.write(f"source/own/{name}.ipynb", notebook("f = lambda secret: 7", "Model essay"))
        work = notebook(f"f = lambda n: {result}", "My *essay*" if name == "a" else "")
        term.scratch.hand_in_file("s", f"{name}.ipynb", work, "own")
    term.scratch.grade("own")
    row = term.table("own")["s"]
    assert [row[key] for key in ("status", "mark", "before penalty", "a: f", "a: essay")] == [
        *("awaiting manual marking", "", "", "3", "")
    ]
    assert "no mark yet, since an answer waits for its marker: 1" in term.run("feedback", "own")
    page = " ".join(term.files("feedback")["s/own/a.html"].decode().split())
    assert "by a person, for 2 points: a: essay. The rest has earned 3 of 8." in page
    assert "No mark yet" in page and "AssertionError" in page and "/ 10" not in page
    with term.scratch.course.gradebook() as gradebook:
        grade = gradebook.find_grade("essay", "a", "own", "s")
        grade.manual_score, grade.needs_manual_grade = 1, False
        gradebook.db.commit()
    row = term.table("own")["s"]
    assert [row[key] for key in ("mark", "out of", "a: f", "a: essay", "b: f")] == [
        *("4", "10", "3", "1", "0")
    ]
    term.run("feedback", "own"), term.run("report", "own")
    page = term.files("feedback")["s/own/b.html"].decode()
    assert "My <em>essay</em>" in page and "AssertionError" in page
    assert not any(secret in page for secret in ("31337", "secret", "Model essay"))
