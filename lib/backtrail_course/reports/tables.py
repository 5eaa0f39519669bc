"""A chapter's marks as a table."""

import math
from collections.abc import Mapping

from backtrail_course.grading.plan import Plan
from backtrail_course.ledger.results import Result
from backtrail_course.lms.files.sheets import as_text
from backtrail_course.reports.rubric_sums import comment_for
from backtrail_course.wording import figure


def chapter_table(plan: Plan, results: Mapping[str, Result]) -> list[list[str]]:
    questions = [question for question in plan.exercises if question.worth]
    header = ["student", "name", "email", "status", "mark", "out of"]
    header += [*(as_text(question.name) for question in questions), "extra credit"]
    header += ["before penalty", "penalty", "days late", "late days spent", "late days earned"]
    rows = [[*header, "remarks", "due", "comments"]]
    for result in results.values():
        mark, late, student = result.mark, result.lateness, result.mark.student
        settled = [each for each in questions if mark.is_graded and not mark.waits_for(each)]
        figures = [figure(mark.total_for(each)) if each in settled else "" for each in questions]
        values = [mark.extra_credit, mark.total, result.penalty]
        values += [math.ceil(late.days * 100) / 100, late.spent]
        figures += [figure(None if result.score is None else n) for n in [*values, result.earned]]
        comments = (
            f"{each.name}: {comment_for(mark, each)}"
            for each in plan.exercises
            if each.answer in mark.comments
        )
        row = [*map(as_text, (student.id, student.name, student.email)), mark.status]
        row += [figure(result.score), figure(plan.points), *figures]
        row += [as_text(mark.reason or result.on_lateness), late.due_in_words]
        rows.append([*row, as_text("\n".join(comments))])
    return rows
