"""A scoresheet in words, for a terminal and for a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from backtrail.core.scores import PartScore, Scoresheet
from backtrail.core.tasks import Chapter
from backtrail.exams.answer_state import state_in
from backtrail.exams.answer_text import counting_answer
from backtrail.running.open_notebook import OpenNotebook
from backtrail.views.report_layout import SIGNS

_HEADINGS = "Exercise", "Result", "Points"
_RESULTS = {"passed": "passed", "failed": "not right yet", "not started": "not started"}
LIMITS = (
    "This counts only the inputs that you can try. Marking also tries hidden ones, and adds any "
    "written answers and tests of your instructor's own."
)


class QuestionRow(NamedTuple):
    """How far a question with points has been answered. It has no verdict."""

    name: str
    result: str
    points: str
    notes: list[str]


def question_rows(chapter: Chapter, notebook: OpenNotebook) -> list[QuestionRow]:
    rows = []
    for name, question in chapter.questions.items():
        sources = [cell.source for cell in notebook.cells]
        if not notebook.is_whole and (last := counting_answer(sources, name)):
            sources = [sources[last[0]]]  # the others may be earlier runs of the same cell
        state = state_in(question, sources)
        notes = [f"{name}: {each}" for each in [*state.unread, *state.cautions][:1]]
        rows.append(QuestionRow(name, state.summary, f"{question.points:g}, marked later", notes))
    return rows


def total_line(sheet: Scoresheet) -> str:
    left_out = f", with {sheet.unchecked:g} not checked" if sheet.unchecked else ""
    return f"Points so far: {sheet.earned:g} of {sheet.possible:g}{left_out}"


def _row(score: PartScore) -> tuple[str, str, str]:
    name = score.name if score.part == "check" else f"{score.name} ({score.part})"
    result = _RESULTS[score.report.status] if score.report else "not tried"
    points = f"{score.earned:g} of {score.worth:g}" if score.worth else "optional"
    return name, result, points


def _html_row(score: PartScore | QuestionRow) -> str:
    if isinstance(score, QuestionRow):
        (name, result, points), sign, colour = map(escape, score[:3]), "", "inherit"
    else:
        name, result, points = map(escape, _row(score))
        sign, colour = SIGNS[score.report.status if score.report else "not started"]
    return (
        f'<tr><td style="text-align:left"><code>{name}</code></td><td style="text-align:left">'
        f'<span aria-hidden="true" style="color:{colour}">{sign}</span> {result}</td>'
        f'<td style="text-align:left">{points}</td></tr>'
    )


@dataclass(frozen=True)
class ScoreTable:
    sheet: Scoresheet
    remark: str = ""
    questions: Sequence[QuestionRow] = ()

    @property
    def _total(self) -> list[str]:
        return [total_line(self.sheet)] if self.sheet.scores or not self.questions else []

    @property
    def _notes(self) -> list[str]:
        """Return why each exercise that fails does so, and then what holds for them all."""
        problems: dict[str, str] = {}
        for report in filter(None, (score.report for score in self.sheet.scores)):
            if report.fault and report.status == "failed":
                lead = report.call if 0 < len(report.call) <= 80 else report.name
                problems.setdefault(report.name, f"{lead}: {report.fault.say}")
        unread = (note for row in self.questions for note in row.notes)
        limits = LIMITS if self._total else ""
        return list(filter(None, [*problems.values(), *unread, self.remark, limits]))

    def __repr__(self) -> str:
        rows = [_HEADINGS, *map(_row, self.sheet.scores), *(q[:3] for q in self.questions)]
        first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
        lines = [f"{name:{first}}  {result:{second}}  {points}" for name, result, points in rows]
        return "\n".join([*lines, *self._total, *self._notes])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        head = "".join(f'<th scope="col" style="text-align:left">{h}</th>' for h in _HEADINGS)
        body = "".join([*map(_html_row, self.sheet.scores), *map(_html_row, self.questions)])
        total = "".join(f"<p><b>{each}</b></p>" for each in self._total)
        below = "".join(f"<p>{escape(note)}</p>" for note in self._notes)
        html = (
            '<div class="backtrail-scores tex2jax_ignore mathjax_ignore">'
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table>{total}{below}</div>"
        )
        return {"text/html": html, "text/plain": repr(self)}
