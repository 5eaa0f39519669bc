"""Rubrics, teams, other markers, formgrader and regrades, through the page's own requests."""

import csv
import io
import json
import re
import threading

import nbformat
import pytest
from sqlalchemy import text

from backtrail_course.building.cell_roles import grade_id
from backtrail_course.course.lock import Busy, locked
from backtrail_course.errors import UserError
from backtrail_course.grading.records import record_path
from backtrail_course.marking.log import MarkingLog
from backtrail_course.marking.rubrics import spread
from backtrail_course.reports.rubric_sums import added_up
from courses import FIRST
from marking_class import CODE, form_team, hand_in, set_points

CORRECT, UNDO, COPY = "sample-correct", "sample-forgets-undo", "sample-forgets-copy"
TEAM = A, B, C = "sample-a", "sample-b", "sample-c"


def enter_elsewhere(samples, student, score=None, comment=None):
    """As formgrader does."""
    with samples.course.gradebook() as gradebook:
        where = "reflection", FIRST, FIRST, student
        if score is not None:
            grade = gradebook.find_grade(*where)
            grade.manual_score, grade.needs_manual_grade = score, False
        if comment is not None:
            gradebook.find_comment(*where).manual_comment = comment
        gradebook.db.commit()


def log_of(marker, student, *columns):
    changes = marker.about("history", student)["changes"]
    return [tuple(each[column] for column in columns) for each in changes]


@pytest.mark.parametrize(
    ("total", "scores"), [(9, [4, 2]), (5, [4, 1]), (3, [3, 0]), (0.5, [0.5, 0]), (-2, [0, 0])]
)
def test_a_mark_is_spread_within_each_cells_points(total, scores):
    assert list(spread(total, {"a": 1, "b": None}, {"a": 4, "b": 2}).values()) == scores


def test_a_rubric_reaches_all_who_have_it_and_their_feedback(marker, samples, term_in):
    one = marker("one")
    one.item("vague", -2, "Too <b>vague</b>")
    one.item("wrong", -4)
    one.give(CORRECT, items=["vague"], note="=Say *more*.")
    one.give(UNDO, items=["vague", "wrong"])
    one.give(COPY, items=["vague"], start=4)
    one.give("sample-blank", items=["vague"])
    everybody = CORRECT, UNDO, COPY, "sample-blank"
    assert one.marks(*everybody) == [3, 0, 2, 0]

    edit = one.item("vague", -0.5, "Too <b>brief</b>", why="Agreed at the meeting")
    assert one.marks(*everybody) == [4.5, 0.5, 3.5, 0]
    term = term_in(samples)
    assert term.table()[CORRECT]["mark"] == "8.5"
    term.run("feedback", FIRST)
    page = (samples.root / "feedback" / CORRECT / FIRST / f"{FIRST}.html").read_text()
    assert "<li>Too &lt;b&gt;brief&lt;/b&gt; (−0.5)</li>" in page and "<em>more</em>" in page

    one.ask("undo", undone=edit)
    assert one.marks(*everybody) == [3, 0, 2, 0]
    one.item("vague")
    assert one.marks(*everybody) == [None, 1, 4, 0]
    assert term.table()[CORRECT]["status"] == "awaiting manual marking"
    rows = list(csv.DictReader(io.StringIO(one.about("history", CORRECT)["csv"])))
    assert [(row["before"], row["after"]) for row in rows] == [
        *[("none", "3"), ("3", "4.5"), ("4.5", "3"), ("3", "none")]
    ]
    assert (rows[1]["why"], rows[3]["comment"]) == ("Agreed at the meeting", "'=Say *more*.")


def test_a_members_own_mark_outlasts_the_teams_and_every_command(marker, samples, term_in):
    one, term = marker("one"), term_in(samples)
    one.give(A, reach="member", start=2, note="Absent")
    term.run("feedback", FIRST)
    assert one.marks(*TEAM) == [2, None, None]
    with pytest.raises(UserError, match="marked separately"):
        one.give(*TEAM, start=5)
    one.give(B, C, start=5)
    term.run("feedback", FIRST)
    table = term.table()
    assert [table[each]["reflection"] for each in TEAM] == ["2", "5", "5"]
    assert [table[each]["comments"] for each in TEAM] == ["reflection: Absent", "", ""]

    one.give(A, start=5, rejoins=True)
    enter_elsewhere(samples, A, 4)  # the others have copies again
    assert one.marks(*TEAM) == [4, 4, 4]
    term.run("feedback", FIRST)
    enter_elsewhere(samples, C, 1)
    one.look()
    assert [one.rows[each]["reach"] for each in TEAM] == ["answer", "answer", "member"]


def test_one_who_joins_a_marked_team_follows_its_rubric(marker, samples):
    one = marker("one")
    one.item("good", 2)
    one.give(*TEAM, items=["good"])
    form_team(samples, "Trio", [UNDO])
    one.item("good", 3)
    assert one.marks(*TEAM, UNDO) == [3] * 4


def test_a_group_has_one_mistake_and_spares_its_exceptions(marker):
    one = marker("one", CODE)
    assert [row["group"] for row in one.view["rows"]] == [
        *["A choice is never undone"] * 4,
        one.rows[COPY]["kind"],
        *["", ""],
    ]
    html = one.about("answer", UNDO)["html"]
    assert "bag" in html and "<b>Mistake</b>" in html
    one.give(UNDO, start=1)
    with pytest.raises(UserError, match="marked separately"):
        one.give(UNDO, *TEAM, reach="group", start=3)
    given = one.give(*TEAM, reach="group", start=3)
    assert one.marks(UNDO, *TEAM, COPY) == [1, 3, 3, 3, 0]
    one.ask("undo", undone=given)
    assert one.marks(UNDO, *TEAM) == [1, 0, 0, 0]


def test_markers_never_overwrite_one_another(marker):
    one, two = marker("one"), marker("two")
    given = one.give(CORRECT, start=3)
    with pytest.raises(UserError, match="one has changed it since you saw it"):
        two.give(CORRECT, start=1)
    two.give(UNDO, start=1)
    assert two.marks(CORRECT, UNDO) == [3, 1]
    with pytest.raises(UserError, match="say why"):
        two.give(CORRECT, start=4)
    two.give(CORRECT, start=4, why="Appeal upheld")
    with pytest.raises(UserError, match="two has changed it since"):
        one.ask("undo", undone=given)
    assert log_of(one, CORRECT, "who", "why", "after") == [
        *[("one", "", "3"), ("two", "Appeal upheld", "4")]
    ]
    added = one.item("good", 1)
    two.look()
    two.give(COPY, items=["good"])
    with pytest.raises(UserError, match="given that item since"):
        one.ask("undo", undone=added)
    with pytest.raises(UserError, match="say why you are changing what two gave"):
        one.item("good", 2)
    one.item("good", 2, why="Moderated")
    with pytest.raises(UserError, match="another marker has changed that rubric item"):
        two.item("good", 3)
    with pytest.raises(UserError, match="your name"):
        marker("").give(A, start=1)


def test_a_rubric_edit_spares_formgraders_changes_unless_asked(marker, samples):
    one = marker("one")
    one.item("good", 2)
    one.give(CORRECT, UNDO, items=["good"])
    enter_elsewhere(samples, CORRECT, 5, "- good (+2)\n\nAnd more")
    with pytest.raises(UserError, match="Changed outside this page"):
        one.give(CORRECT, start=0)
    one.item("good", 3, replaces_outside=True)
    assert one.marks(CORRECT, UNDO) == [3, 3]
    assert one.rows[CORRECT]["comment"] == "- good (+3)\n\nAnd more"
    enter_elsewhere(samples, CORRECT, 4.5)
    one.item("good", 1)
    assert one.marks(CORRECT, UNDO) == [4.5, 1]
    assert one.rows[CORRECT]["comment"] == "- good (+3)\n\nAnd more"
    assert log_of(one, CORRECT, "who", "after")[:4] == [
        *[("one", "2"), ("not known", "5"), ("one", "3"), ("not known", "4.5")]
    ]


def test_a_mark_for_an_older_answer_waits(marker, samples, term_in):
    one, code, term = marker("one"), marker("one", CODE), term_in(samples)
    one.item("good", 4)
    one.give(UNDO, CORRECT, items=["good"])
    code.give(UNDO, note="Undo the choice.")
    hand_in(samples, UNDO, reflection="The odometer." + "<" * 1_000_000)
    with pytest.raises(UserError, match="run backtrail grade"):
        one.give(UNDO, start=5)
    samples.grade(jobs=1)
    with pytest.raises(UserError, match="since you saw it"):
        one.give(UNDO, start=5)
    one.item("good", 3)
    assert [one.rows[each]["status"] for each in (UNDO, CORRECT)] == ["changed", "marked"]
    html = one.about("answer", UNDO)["html"]
    assert "The odometer." in html and "too long" in html and len(html) < 500_000
    one.give(UNDO, items=["good"])
    assert code.look()[UNDO]["status"] == "changed"
    assert term.table()[UNDO]["status"] == "awaiting manual marking"
    code.give(UNDO)
    assert term.table()[UNDO]["mark"] == "7"

    set_points(samples, 0)
    assert {row["status"] for row in one.look().values()} == {"not ready"}


def test_a_locked_course_a_crash_or_a_lost_log_changes_no_mark(marker, samples, monkeypatch):
    one, course = marker("one"), samples.course
    held, done = threading.Event(), threading.Event()

    def command():
        with locked(course):
            held.set()
            done.wait()

    (thread := threading.Thread(target=command)).start()
    held.wait()
    try:
        enter_elsewhere(samples, UNDO, 2)
        assert one.marks(UNDO) == [2]
        with pytest.raises(Busy):
            one.give(CORRECT, start=1)
    finally:
        done.set()
        thread.join()

    one.give(*TEAM, start=3)
    add = MarkingLog.add
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(MarkingLog, "add", lambda *args: 1 / 0 if args[-1] else add(*args))
        one.give(A, reach="member", start=1)
    assert one.marks(CORRECT, *TEAM) == [None, 3, 3, 3]
    assert log_of(one, A, "after") == [("3",)]

    with course.gradebook() as gradebook:
        gradebook.db.execute(text("drop table backtrail_marking_log"))
        gradebook.db.commit()
    assert one.marks(UNDO, *TEAM) == [2, 3, 3, 3]
    assert log_of(one, A, "who", "after") == [("not known", "3")]


def test_hidden_names_are_not_sent(marker, samples):
    (samples.root / "lateness.toml").write_text(
        f'time_zone = "UTC"\npenalty_per_day = 5\n[due]\n{FIRST} = 2026-10-01\n'
        f'[extensions.{FIRST}]\n{B} = 2\n[handed_in.{FIRST}]\n{A} = "2026-10-03 09:00"'
    )
    one = marker("one")
    one.give(*TEAM, start=5)
    standing = {each["name"]: each["lines"] for each in one.about("standing", A)["members"]}
    assert standing[A] == ["Chapter: 5 − 2.9 for lateness = 2.1 / 29", "1 day 9 hours late"]
    assert standing[B] == ["Chapter: 5 / 29", "Extension to 2026-10-03 23:59 UTC", "On time"]

    sent = [view := one.ask("look", names=False), one.ask("questions", names=False)]
    key = next(row["key"] for row in view["rows"] if row["mark"] == 5)
    sent += [one.ask(name, answer=key, names=False) for name in ("answer", "standing", "history")]
    assert "sample-" not in json.dumps(sent) and "Trio" not in json.dumps(sent)
    assert not {row["key"] for row in view["rows"]} & {row["key"] for row in one.view["rows"]}
    record_path(samples.course, FIRST, A).write_text("{")
    with pytest.raises(UserError, match=r"/…\.json is damaged"):
        one.ask("look", names=False)


def test_after_a_change_of_points_what_is_shown_is_what_is_saved(marker, samples):
    one, two = marker("one"), marker("two")
    one.item("wrong", -4)
    one.give(CORRECT, start=5)
    one.give(UNDO, items=["wrong"])
    one.give(COPY, start=2)
    set_points(samples, 10)
    one.item("wrong", -3)  # even before grading, a mark is not worked out on the new points
    samples.grade(jobs=1)
    one.item("wrong", -8)
    everybody = CORRECT, UNDO, COPY
    assert two.marks(*everybody) == [10, 2, 4]
    held = [two.rows[each]["held"] for each in everybody]
    assert [(each["mark"], each["scale"]["worth"]) for each in held] == [(5, 5), (1, 5), (2, 5)]
    for each in everybody:
        with pytest.raises(UserError, match="say why you are changing what one gave"):
            two.give(each, **two.rows[each]["judgement"])
        two.give(each, why="Now out of 10", **two.rows[each]["judgement"])
    assert [samples.scores(each)["reflection"] for each in everybody] == [10, 2, 4]
    assert log_of(two, UNDO, "what")[-1] == ("Confirmed: it was 1 / 5, and is 2 / 10",)
    assert log_of(two, UNDO, "who", "what")[-2] == (
        "one",
        "The rubric item “wrong (−3)” became “wrong (−8)”",
    )


def test_new_work_loses_its_old_mark_and_is_named_in_a_marked_group(marker, samples, term_in):
    code, written, term = marker("one", CODE), marker("one"), term_in(samples)
    code.give(COPY, reach="group", start=1, note="Copy it.")
    written.give("sample-blank", reach="group", note="Nothing written")
    assert "In a marked group" not in term.run("feedback", FIRST)
    hand_in(samples, COPY)
    hand_in(samples, "sample-blank", "forgets-copy")
    named = "sample-blank: subsets, “"
    assert named in term.run("grade", FIRST)
    mended, begun = code.look()[COPY], written.look()["sample-blank"]
    assert (mended["mark"], mended["held"]["mark"], mended["judgement"]["note"]) == (4, 1, "")
    assert (begun["mark"], begun["judgement"]["note"]) == (None, "")
    code.give(COPY, accepts=True)
    assert named in term.run("export", FIRST, "--output", "marks.csv")
    code.give("sample-blank", reach="group", start=1)
    assert named not in term.run("feedback", FIRST)


def test_feedback_has_the_cells_added_below_an_answer(samples, term_in):
    [path] = (samples.root / "submitted" / CORRECT / FIRST).glob("*.ipynb")
    notebook = nbformat.read(path, 4)
    below = [*map(grade_id, notebook.cells)].index("reflection") + 1
    notebook.cells.insert(below, nbformat.v4.new_markdown_cell("My second part."))
    nbformat.write(notebook, path)
    samples.grade(jobs=1)
    term_in(samples).run("feedback", FIRST)
    page = (samples.root / "feedback" / CORRECT / FIRST / f"{FIRST}.html").read_text()
    assert "only to drop it" in page and "My second part." in page


def test_a_comment_does_not_take_over_a_mark(marker):
    one, two = marker("one"), marker("two")
    one.give(CORRECT, start=3)
    two.look()
    two.give(CORRECT, start=3, note="Good", why="Moderated")
    row = one.look()[CORRECT]
    assert (row["marker"], row["commenter"]) == ("one", "two")
    with pytest.raises(UserError, match="what two gave"):
        one.give(CORRECT, start=3)


def test_formgraders_comment_stands_and_its_points_add_up(marker, samples, term_in):
    one = marker("one")
    one.item("good", 2)
    one.give(CORRECT, UNDO, items=["good"])
    enter_elsewhere(samples, CORRECT, comment="See me: $a*b*c$")
    enter_elsewhere(samples, UNDO, 1)
    row = one.look()[CORRECT]
    one.give(CORRECT, why="Appeal", **row["judgement"] | {"start": row["judgement"]["start"] + 1})
    term_in(samples).run("feedback", FIRST)
    page = {
        each: (samples.root / "feedback" / each / FIRST / f"{FIRST}.html").read_text()
        for each in (CORRECT, UNDO)
    }
    assert "See me: $a*b*c$" in page[CORRECT] and "good (+2)" not in page[CORRECT]
    assert "<li>good (+2)</li>\n<li>Adjusted by the marker (−1)</li>" in page[UNDO]


@pytest.mark.parametrize(
    ("item", "earned", "automatic", "lines"),
    [
        ("+2", 2, 0, ["a (+2)"]),
        ("−0.5", 3.5, 0, ["Full marks (4)", "a (−0.5)"]),
        ("−2", 1, 3, ["Automatic mark (3)", "a (−2)"]),
        ("+2", 4, 3, ["Automatic mark (3)", "a (+2)", "A mark stays between 0 and 4 (−1)"]),
        ("−1", 2, 0, ["Full marks (4)", "a (−1)", "Adjusted by the marker (−1)"]),
    ],
)
def test_what_the_student_reads_adds_up(item, earned, automatic, lines):
    expected = "".join(f"- {line}\n" for line in lines) + "\nNote"
    assert added_up(f"- a ({item})\n\nNote", earned, automatic, 4) == expected


def test_an_earlier_releases_set_up_is_not_the_students_own_code(samples, term_in):
    [path] = (samples.root / "submitted" / CORRECT / FIRST).glob("*.ipynb")
    notebook = json.loads(path.read_text())
    cell = next(each for each in notebook["cells"] if "begin(" in "".join(each["source"]))
    source = "".join(cell["source"]).replace(f'begin("{FIRST}"', f'begin("{FIRST}" ')
    cell.update(id="earlier", metadata={}, source=source)
    path.write_text(json.dumps(notebook))
    assert re.search(
        r"sample-correct +│ 4 / 24, and 5 by hand", term_in(samples).run("grade", FIRST)
    )
    term_in(samples).run("feedback", FIRST)
    page = (samples.root / "feedback" / CORRECT / FIRST / f"{FIRST}.html").read_text()
    assert "Other code" not in page
