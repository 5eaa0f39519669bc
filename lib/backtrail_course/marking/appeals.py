"""One student's log, for an appeal."""

import csv
import io
from datetime import UTC, datetime
from typing import NamedTuple

from backtrail_course.course.late_rules import read_late_rules
from backtrail_course.lms.files.sheets import as_text
from backtrail_course.marking.graded_class import GradedClass, key_of
from backtrail_course.marking.log import HELD, AnswerState, MarkingLog
from backtrail_course.wording import figure


class LoggedChange(NamedTuple):
    when: str
    question: str
    who: str
    what: str
    why: str
    before: str
    after: str
    comment: str


def history(graded: GradedClass, log: MarkingLog, student: str) -> list[LoggedChange]:
    """Return every change to the student's marks in the chapter, the oldest first."""
    zone = read_late_rules(graded.course).zone or UTC
    names = {key_of(each): each.name for each in graded.plan.exercises}
    last: dict[str, AnswerState] = {}
    changes = []
    for line in log.lines(student=student):
        state = AnswerState.model_validate_json(line.state)
        before = last.get(line.question, AnswerState())
        if not before.entered.scores:  # grading may have moved it since
            before = before.model_copy(update={"mark": state.automatic})
        last[line.question] = state
        when = f"{datetime.fromisoformat(line.time).astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
        question = names.get(line.question, line.question)
        who = "grading" if line.what == HELD else line.who or "not known"
        marks = _in_words(before), _in_words(state)
        changes.append(
            LoggedChange(when, question, who, line.what, line.why, *marks, state.entered.comment)
        )
    return changes


def _in_words(state: AnswerState) -> str:
    entered = state.entered
    notes = ["automatic"] * (state.mark is not None and not entered.scores)
    notes += ["to be marked again"] * entered.is_stale
    notes += [f"and {figure(entered.extra)} extra"] * bool(entered.extra)
    return (figure(state.mark) or "none") + (f" ({', '.join(notes)})" if notes else "")


def as_csv(name: str, changes: list[LoggedChange]) -> str:
    text = io.StringIO()
    rows = [("student", *LoggedChange._fields), *((name, *each) for each in changes)]
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return "\ufeff" + text.getvalue()  # without which Excel garbles accents
