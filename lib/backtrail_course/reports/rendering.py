"""What the feedback page and the class report share."""

import base64
import hashlib
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from backtrail.running.cells import Unreadable
from backtrail.views.player import assets
from backtrail.views.report_layout import Row, headline, rows, ticked
from backtrail_course.course import Course
from backtrail_course.grading.grouping import Question
from backtrail_course.grading.marking import lay_out
from backtrail_course.grading.own_work import OwnWork
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.prose import from_markdown
from backtrail_course.grading.questions.showing import answer_rows
from backtrail_course.grading.records import CellMark, Raised
from backtrail_course.grading.submission import read_submission
from backtrail_course.ledger.marks import Mark
from backtrail_course.wording import counted, figure

MOST_COLOURED_CHARACTERS = 20_000


class PlayerAssets(NamedTuple):
    style: Markup
    script: Markup
    digest: str  # by which the page's policy allows that script, and no other


def render(template: str, has_player: bool = False, **values: Any) -> bytes:
    values["player"] = _player() if has_player else None
    return _templates().get_template(template).render(values).encode(errors="replace")


@cache
def _player() -> PlayerAssets:
    script = assets.script("embed.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return PlayerAssets(Markup(assets.bundle("player.css")), Markup(script), digest)


@cache
def _templates() -> Environment:
    loader = PackageLoader("backtrail_course.reports", "pages")
    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True}
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **options)
    environment.filters.update(
        figure=figure, counted=counted, rows=finding_rows, markdown=_markdown
    )
    environment.filters.update(coloured_lines=_coloured_lines, ticked=_ticked, breakable=_breakable)
    return environment


def _coloured_lines(code: str) -> list[str]:
    if len(code) > MOST_COLOURED_CHARACTERS:
        return code.split("\n")
    html = highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return list(map(Markup, html.rstrip("\n").split("\n")))


def _markdown(text: str) -> Markup:
    return Markup(from_markdown(text))


def _ticked(text: str) -> Markup:
    return Markup(ticked(text))


def _breakable(name: str) -> Markup:
    return Markup("_<wbr>").join(name.split("_"))


def finding_rows(mark: CellMark) -> list[Row]:
    """Return all that is said of a graded cell. A row without a label is a heading."""
    if mark.answer:
        return answer_rows(mark.answer)
    found = [row for each in mark.reports for row in [Row("", headline(each)), *rows(each)]]
    found += [Row("Credit", mark.credit.in_words)] if mark.credit else []
    if mark.reports and mark.status != "failed":
        return found
    if mark.reports and all(report.status == "passed" for report in mark.reports):
        names = " and ".join(dict.fromkeys(report.name for report in mark.reports))
        found = [Row("", f"{names}: not right yet. It passed the usual cases, but not all tests.")]
    if mark.score is None:
        return [Row("Stopped with", _spell(each), is_code=True) for each in mark.errors]
    whose = "A test that your instructor added" if mark.reports else f"The test `{mark.name}`"
    found += [Row("Problem", f"{whose} stopped with {_spell(each)}") for each in mark.errors]
    if not mark.errors and mark.status == "failed" and not any(r.fault for r in mark.reports):
        given = f"{figure(mark.score)} of {counted(mark.points, 'point')}"
        found.append(Row("Problem", f"{whose} gave {given}."))
    return found


def _spell(error: Raised) -> str:
    return ": ".join(filter(None, error))


def work_of(course: Course, plan: Plan, mark: Mark) -> dict[str, OwnWork]:
    """Return the student's own code and prose by notebook, from the hand-in that was marked."""
    step = "submitted" if mark.record else "autograded"
    try:
        submission = read_submission(course.folder(step, plan.assignment, mark.student.id), plan)
    except (Unreadable, FileNotFoundError):  # marked by nbgrader alone, or by an earlier release
        return {}
    return {
        master.name: OwnWork(master, repaired) for master, repaired in lay_out(plan, submission)
    }


def findings(mark: Mark, exercise: Question) -> list[CellMark]:
    """Return the exercise's graded cells, less those of which there is nothing to say."""
    cells = mark.record.marks_for(exercise) if mark.record else []
    if answers := [each for each in cells if each.answer]:
        return [each for each in answers if not each.hold]
    # An answer that is left blank gets 0 by itself, but is no test.
    is_answer = exercise.tested.get(exercise.answer[1]) == [exercise.answer[1]]
    cells = [c for c in cells if c.errors or not (is_answer and c.name == exercise.answer[1])]
    return [each for each in cells if each.reports or each.errors or each.status == "failed"]


def outcome(mark: Mark, exercise: Question) -> str:
    """Return how the exercise went: by its points, or by its checks if it carries none."""
    statuses = {each.status for each in findings(mark, exercise)}
    earned = mark.total_for(exercise)
    if earned >= exercise.worth if exercise.worth else statuses == {"passed"}:
        return "passed"
    if earned > 0:
        return "partly right"
    return "not started" if statuses == {"not started"} else "not passed"
