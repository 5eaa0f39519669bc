"""Make the points in a comment add up to the mark, wherever either was last changed."""

import re

from backtrail_course.grading.grouping import Question
from backtrail_course.ledger.marks import Mark
from backtrail_course.wording import figure

_ITEM = re.compile(r"(?m)^- .* \(([+−]\d+(?:\.\d+)?)\)$")


def with_points(words: str, points: float) -> str:
    return words + (f" ({'+' if points > 0 else '−'}{figure(abs(points))})" if points else "")


def comment_for(mark: Mark, question: Question) -> str:
    """Return the comment as the student reads it."""
    comment = mark.comments.get(question.answer, "")
    cells = mark.record.marks_for(question) if mark.record else []
    automatic = sum(each.score or 0 for each in cells)
    if mark.waits_for(question):
        return comment
    return added_up(comment, mark.total_for(question), automatic, question.worth)


def added_up(comment: str, earned: float, automatic: float, worth: float) -> str:
    """Return the comment with lines for the start and for any rest, around its rubric items."""
    if not (items := list(_ITEM.finditer(comment))):
        return comment
    points = sum(float(each[1].replace("−", "-")) for each in items)
    starts = {worth: "Full marks", automatic: "Automatic mark", 0: ""}
    exact = (each for each in (automatic, 0, worth) if not round(earned - each - points, 2))
    start = next(exact, automatic or (worth if points < 0 and earned else 0))
    rest = round(earned - start - points, 2)
    is_held = earned == (0 if rest > 0 else worth)
    why = f"A mark stays between 0 and {figure(worth)}" if is_held else "Adjusted by the marker"
    first = f"- {starts[start]} ({figure(start)})\n" if start else ""
    last = f"\n- {with_points(why, rest)}" if rest else ""
    begin, end = items[0].start(), items[-1].end()
    return comment[:begin] + first + comment[begin:end] + last + comment[end:]
