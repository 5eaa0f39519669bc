"""Questions with points, from the hand-in to the feedback page and the class report."""

import json
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from backtrail_course.building.plain_file import plain_file
from backtrail_course.grading.plan import make_plan
from backtrail_course.grading.questions import judge
from backtrail_course.grading.records import record_path
from exam_class import HANDSHAKES, place_of

FULL = (5, 2, 4)
IMPATIENT = "from backtrail_course.authoring import loading; loading.PATIENCE_SECONDS = 1"


def as_script(notebook):
    """Return what Jupyter's export gives."""
    return "\n\n".join(
        f"# In[ ]:\n\n\n{cell.source}"
        if cell.cell_type == "code"
        else re.sub("(?m)^", "# ", cell.source)
        for cell in notebook.cells
    )


def test_answers_survive_the_usual_repairs(quiz, monkeypatch):
    quiz.sit("whole")
    short = quiz.moves("short")[:-1]
    quiz.sit("short", rising=quiz.answer("short", short))
    quiz.sit("renamed").rename(quiz.root / "submitted/renamed/quiz/Copy of work (1).ipynb")
    quiz.sit("typed", rising=re.sub("puzzle: .*\n", "", quiz.answer("TYPED")), pick="b")
    quiz.sit("unclosed", rising=quiz.answer("unclosed").removesuffix('""")'))
    quiz.sit("together", rising="", handshakes=f"{quiz.answer('together')}\n{HANDSHAKES}")
    quiz.sit("no-id", rising=quiz.answer("no-id").replace("id: no-id", "id:"))
    for student in ("bare", "pasted", "markdown", "below"):
        paper = quiz.paper(student)
        answer = paper.cells[at := place_of(paper, "rising")]
        if student == "bare":
            for number, cell in enumerate(paper.cells):
                cell.metadata, cell.id = {}, f"new-{number}"
        elif student == "pasted":
            paper.cells.append(new_code_cell(answer.source))
        elif student == "markdown":
            paper.cells[at] = new_markdown_cell(answer.source)
        else:
            answer.source = 'backtrail.answer("rising", r"""\nid: below\n""")'
            paper.cells.insert(at + 1, new_markdown_cell("\n".join(quiz.moves(student))))
        quiz.sit(student, paper)
    paper = quiz.paper("script", rising=quiz.answer("script").removesuffix('""")'))
    quiz.hand_in_file("script", "quiz.py", as_script(paper), "quiz")
    plain = plain_file(nbformat.read(quiz.root / "release/quiz/quiz.ipynb", 4), "quiz.ipynb")
    plain = plain.replace("id: \n", "\n".join(["id: plain", *quiz.moves("plain"), ""]), 1)
    quiz.hand_in_file("plain", "answers.py", plain, "quiz")
    quiz.sit("two-files", handshakes="").rename(quiz.root / "submitted/two-files/quiz/mine.ipynb")
    quiz.sit("two-files", nbformat.read(quiz.root / "release/quiz/quiz.ipynb", 4))
    runs, fresh = [], judge.in_fresh_python
    monkeypatch.setattr(judge, "in_fresh_python", lambda *args: runs.append(1) or fresh(*args))

    results = quiz.grade("quiz")
    partial = {"plain": (5, 0, 0), "two-files": (5, 2, 0)}
    partial["short"] = (500 * len(short) // (len(short) + 1) / 100, 2, 4)
    assert {each: quiz.marks(each) for each in results} == dict.fromkeys(results, FULL) | partial
    assert quiz.scores("whole", "quiz")["rising"] == 5
    assert {each.status for each in quiz.grade("quiz").values()} == {"unchanged"}
    assert len(runs) == 1


def test_what_is_unclear_is_held_and_a_blank_is_nothing(quiz):
    right, moves = quiz.answer("s"), quiz.moves("s")
    unclear = {
        "moves but no id": re.sub("id: s\npuzzle: .*", "id: ", right),
        "master does not have": re.sub("puzzle: .*", "puzzle: 00000000", right),
        "2 answers to it": f"{right}\n{quiz.answer('s', moves[:2])}",
        "`plaice A 1`": right.replace(moves[0], "plaice A 1", 1),
        "commented out": re.sub("(?m)^", "# ", right),
        "outside the quotes": "\n".join([quiz.answer("s", moves[:3]), *moves[3:]]),
        "nothing but comments": 'backtrail.answer("rising", r"""\nid: s\n""")\n# place A 1',
    }
    for number, text in enumerate(unclear.values()):
        quiz.sit(f"s{number}", rising=text)
    quiz.sit("blank", rising='backtrail.answer("rising", r"""\nid: blank\n""")', pick="")
    quiz.sit("hedges", choice="A\nB")
    results = quiz.grade("quiz")
    for number, cause in enumerate(unclear):
        [line] = results[f"s{number}"].lost
        assert cause in line and "grade again, or give the mark by hand" in line
        assert quiz.marks(f"s{number}") == (None, 2, 4)
        assert results[f"s{number}"].after.awaiting == {"rising"}
    assert (quiz.marks("blank"), results["blank"].after.awaiting) == ((0, 0, 4), set())
    assert quiz.marks("hedges") == (5, None, 4)

    path, before = record_path(quiz.course, "quiz", "blank"), quiz.record("blank", "quiz")
    data = json.loads(path.read_bytes())
    del data["marks"][-1]["answer"]  # as an earlier release wrote an exercise's mark
    path.write_text(json.dumps(data))
    assert quiz.record("blank", "quiz") == before


def test_the_authors_error_holds_a_mark_and_a_mended_rule_regrades(quiz):
    quiz.sit("right")
    quiz.sit("strays", rising=quiz.answer("strays", ["place C 1", "done"]))
    for student, first in {"a-hangs": "place B 1", "a-ends": "place B 2"}.items():
        quiz.sit(student, rising=quiz.answer(student, [first, "done"]))
    faulty = """while chosen == {"B": 1}: pass
    if chosen == {"B": 2}: __import__("os")._exit(0)
    chosen["A"] if chosen else None
    if chosen and"""
    quiz.edit("exercises/rising.py", "BY_HAND =", f"{IMPATIENT}; BY_HAND =")
    quiz.edit("exercises/rising.py", "if chosen and", faulty)
    results = quiz.grade("quiz")
    assert (quiz.marks("right"), quiz.marks("strays")) == (FULL, (None, 2, 4))
    [(where, what)] = results["strays"].authors_errors.items()
    assert where == "exercises/rising.py, line 10" and "KeyError" in what
    for student, cause in {"a-hangs": "still running", "a-ends": "ends Python"}.items():
        assert quiz.marks(student) == (None, 2, 4)
        assert cause in str(results[student].authors_errors)
    assert "KeyError" not in quiz.feedback("strays", "quiz")
    quiz.edit("exercises/rising.py", faulty, "if chosen and")
    quiz.grade("quiz")
    assert quiz.marks("strays") == (0, 2, 4)


def test_digests_follow_the_rule_and_the_right_choice(quiz):
    def digest():
        return make_plan(quiz.course, "quiz").tests_digest

    seen = [digest()]
    quiz.edit("exercises/rising.py", "def instance", "# Any order.\ndef instance")
    quiz.edit("source/quiz/quiz.ipynb", "The secret reason", "A better reason")
    assert digest() == seen[0]
    quiz.edit("exercises/ordering.py", "<", "<=")
    seen.append(digest())
    quiz.edit("source/quiz/quiz.ipynb", '\\"right\\": 1', '\\"right\\": 2')
    assert len({*seen, digest()}) == 3


def test_an_answer_to_an_earlier_release_is_read_as_it_was_meant(quiz):
    paper = quiz.paper("typed", rising=re.sub("puzzle: .*\n", "", quiz.answer("typed")))
    quiz.sit("typed", paper)
    quiz.hand_in_file("script", "quiz.py", as_script(paper), "quiz")
    plain = plain_file(nbformat.read(quiz.root / "release/quiz/quiz.ipynb", 4), "quiz.ipynb")
    plain = plain.replace("id: \n", "\n".join(["id: typed", *quiz.moves("typed"), ""]), 1)
    plain = plain.replace('"pick", r"""', '"pick", r"""\nB', 1)
    quiz.hand_in_file("plain", "answers.py", plain, "quiz")
    quiz.hand_in_file("cut", "answers.py", plain.partition("# The checker")[0], "quiz")
    paper.cells = [cell for cell in paper.cells if "backtrail.begin(" not in cell.source]
    quiz.sit("headless", paper)
    quiz.grade("quiz")
    assert quiz.marks("headless") == (None, 2, 4)  # the statement shows what B was
    quiz.edit("exercises/rising.py", "range(1, 5), 4", "range(2, 6), 4")
    quiz.edit("lessons/quiz.md", "[ ] The first\nNot *that* one.\n", "")
    quiz.edit("lessons/quiz.md", "{exercise}`01-enumeration/handshakes`", "")
    quiz.command("build", "quiz")
    results = quiz.grade("quiz")
    for student in ("typed", "script", "plain"):
        [line] = results[student].lost
        assert "the present master does not have" in line
        assert quiz.marks(student) == (None, 2, 0)
    for student in ("cut", "headless"):
        assert all("which release it answers" in line for line in results[student].lost)
        assert quiz.marks(student) == (None, None, 0)


def test_the_list_of_strangers_the_feedback_and_the_report(quiz, page):
    moves = quiz.moves("slips")
    at = next(at for at, move in enumerate(moves) if move.startswith("reject"))
    slipped = [*moves[:at], moves[at].replace("reject", "place"), "back", *moves[at + 1 :]]
    quiz.sit("slips", choice="A", rising=quiz.answer("slips", slipped))
    own = quiz.pool.fingerprint_for
    copier = next(each for n in range(99) if own(each := f"copies{n}") != own("slips"))
    quiz.sit(copier, rising=quiz.answer("slips"))
    unsigned = next(each for n in range(99) if own(each := f"unsigned{n}") != own(copier))
    quiz.sit(unsigned, rising=quiz.answer(copier).replace(f"id: {copier}", "id:"), pick="")
    email = next(each for n in range(99) if own(each := f"e{n}@example.org") != own("by-email"))
    quiz.sit("by-email", rising=quiz.answer(email.upper()))
    with quiz.course.gradebook() as gradebook:
        gradebook.add_student("by-email", email=email)

    listed = quiz.command("grade", "quiz").partition("not their own, and the mark stands:\n")[2]
    assert listed.split("\n")[:-2] == [
        f"  {copier}: rising, under the id 'slips', which is slips's",
        f"  {unsigned}: rising, with no id",
    ]
    assert quiz.marks(copier) == FULL
    assert 0 < quiz.marks("slips")[0] < 5

    assert '"image/png"' in (quiz.root / "autograded/slips/quiz/quiz.ipynb").read_text("utf-8")

    quiz.command("feedback", "quiz")
    page.goto((quiz.root / "feedback/slips/quiz/quiz.html").as_uri())
    page.wait_for_selector(".bt-embed svg")
    assert f"Move {at + 1}. You chose “Place" in page.inner_text(".bt-embed")
    said = page.inner_text("main")
    assert "You chose A, which is not right" in said and "Not that one." in said
    assert "secret" not in page.content() and "The second" not in page.content()
    with page.context.browser.new_context(java_script_enabled=False) as scriptless:
        (still := scriptless.new_page()).goto(page.url)
        picture = still.get_by_role("img", name=f"Move {at + 1}. You chose “Place")
        assert picture.bounding_box()["height"] > 100
    assert "<script" not in (quiz.root / "feedback/by-email/quiz/quiz.html").read_text("utf-8")

    assert "change no mark: 0." in quiz.command("report", "quiz", "--output", "report.html")
    page.goto((quiz.root / "report.html").as_uri())
    page.wait_for_selector(".bt-embed svg")
    assert "Placed a value where the rule forbids it" in page.inner_text("main")
    assert page.locator(".choices .number").all_inner_texts() == ["1", "2", "0"]
    assert not page.errors and all(each.startswith(("file:", "data:")) for each in page.requested)
