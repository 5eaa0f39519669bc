"""Marks and reports as Gradescope's results.json. All text is sent as text, never as HTML."""

from collections.abc import Iterable, Iterator
from typing import Any

from nbgrader import utils

from backtrail_course.grading.grouping import Key
from backtrail_course.grading.marking import Marked
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.showing import choice_made, first_slip_picture
from backtrail_course.grading.records import CellMark
from backtrail_course.reports.rendering import finding_rows
from backtrail_course.wording import counted, printable

Json = dict[str, Any]

_WHEN_SHOWN = {
    "after_due_date": "Your marks show after the due date.",
    "after_published": "Your marks show once they are published.",
}


def automatic_cells(plan: Plan) -> set[Key]:
    """Return the tests and questions. The other cells with points are marked by a person."""
    return plan.questions.keys() | {
        (master.name, name)
        for master in plan.masters
        for name, cell in master.graded.items()
        if cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)
    }


def points_by_hand(plan: Plan) -> dict[str, float]:
    """Return what is left to Gradescope's rubrics, by exercise."""
    automatic = automatic_cells(plan)
    left = {
        exercise.name: sum(worth for key, worth in exercise.points.items() if key not in automatic)
        for exercise in plan.exercises
    }
    return {name: worth for name, worth in left.items() if worth}


def scored_tests(plan: Plan, marked: Marked, visibility: str) -> list[Json]:
    """Return a test for each exercise, with its marks."""
    tests = []
    for name, marks in _by_exercise(plan, marked, automatic_cells(plan)):
        tests.append(test := _test(name, marks, visibility) | _scores(marks))
        if answer := marks[0].answer:
            asked = plan.questions[marks[0].notebook, marks[0].name]
            test["output"] = _text(filter(None, [test["output"], *choice_made(asked, answer)]))
            # Even the mark would give the answer to one who can submit again.
            test["visibility"] = "after_due_date" if visibility == "visible" else visibility
            if picture := first_slip_picture(asked, answer):
                tests.append(_picture_test(name, picture, test["visibility"]))
    return tests


def _picture_test(name: str, picture: str, visibility: str) -> Json:
    """Return a test of its own, so that no text is ever sent as HTML."""
    return {
        "name": f"{name} (your first slip, on the board)",
        "output": f'<img src="data:image/png;base64,{picture}" alt="The board at your first slip">',
        "output_format": "html",
        "visibility": visibility,
    }


def visible_tests(plan: Plan, marked: Marked) -> list[Json]:
    """Return a test without marks for each exercise that students can try."""
    tried = {
        (master.name, name)
        for master in plan.masters
        for name in [*master.checks, *master.plain_tests]
    }
    return [
        _test(f"{name} (visible tests)", marks, "visible")
        for name, marks in _by_exercise(plan, marked, tried)
    ]


def refused_test(reason: str, visibility: str) -> Json:
    """Return the test that stands for all the others if the hand-in cannot be graded."""
    output = _text([f"Your hand-in could not be graded: {reason}."])
    return {"name": "Hand-in", "status": "failed", "output": output, "visibility": visibility}


def opening(plan: Plan, marked: Marked, visibility: str) -> list[str]:
    """Return the lines that a student reads first."""
    lines = []
    if visibility != "visible":
        lines.append("The visible tests are those in your notebook. Hidden tests may count too.")
        lines += [_WHEN_SHOWN[visibility]] if visibility in _WHEN_SHOWN else []
    elif plan.questions:
        lines.append("Your marks for the questions show after the due date.")
    if by_hand := points_by_hand(plan):
        listed = (f"{name} ({counted(worth, 'point')})" for name, worth in by_hand.items())
        lines.append(f"Marked by hand, and not counted here: {', '.join(listed)}.")
    holds = {mark.hold for mark in marked.marks}  # each is said in its own test
    return lines + [note for note in marked.notes if note not in holds]


def results(lines: list[str], tests: list[Json]) -> Json:
    return {
        "score": round(sum(test.get("score", 0) for test in tests), 6),
        "output": _text(lines),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _by_exercise(
    plan: Plan, marked: Marked, cells: set[Key]
) -> Iterator[tuple[str, list[CellMark]]]:
    for exercise in plan.exercises:
        wanted = cells & exercise.points.keys()
        if marks := [mark for mark in marked.marks if (mark.notebook, mark.name) in wanted]:
            yield exercise.name, marks


def _test(name: str, marks: list[CellMark], visibility: str) -> Json:
    is_passed = not any(mark.hold or mark.status in ("failed", "not started") for mark in marks)
    return {
        "name": name + ": needs a mark by hand" * any(mark.hold for mark in marks),
        "status": "passed" if is_passed else "failed",
        "output": _text(line for mark in marks for line in _said_of(mark)),
        "visibility": visibility,
    }


def _scores(marks: list[CellMark]) -> Json:
    """Return the score and the maximum. A test whose every cell is held has no score."""
    scores = [mark.score for mark in marks if mark.score is not None]
    maximum = {"max_score": round(sum(mark.points for mark in marks), 6)}
    return maximum | ({"score": round(sum(scores), 6)} if scores else {})


def _said_of(mark: CellMark) -> Iterator[str]:
    """Yield the rows of the feedback page as lines."""
    if mark.hold:
        yield mark.hold.replace(" in formgrader", "")
        return
    rows = finding_rows(mark)
    if not rows:
        yield f"{mark.name}: passed"
    width = max((len(row.label) for row in rows), default=0)
    for row in rows:
        label = f"  {row.label:{width}}  " if row.label else ""
        text = f"{row.lead} {row.text}" if row.lead else row.text
        yield label + text.replace("\n", "\n" + " " * len(label))


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, "\n".join(lines).split("\n")))
