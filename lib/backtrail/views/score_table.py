"""A scoresheet in words, for a terminal and for a notebook."""

from dataclasses import dataclass
from html import escape

from backtrail.core.scores import PartScore, Scoresheet
from backtrail.views.report_layout import SIGNS

_HEADINGS = "Exercise", "Result", "Points"
_RESULTS = {"passed": "passed", "failed": "not right yet", "not started": "not started"}
_LIMITS = (
    "This counts only the inputs that you can try. Marking also tries hidden ones, and adds any "
    "written answers and tests of your instructor's own."
)
_EARLIER = (
    "* It passed its own check, but does not now: something that it uses has changed since, "
    "perhaps a helper whose name a later cell reuses. Restart and run all cells to be sure."
)


def total_line(sheet: Scoresheet) -> str:
    left_out = f", with {sheet.unchecked:g} not checked" if sheet.unchecked else ""
    return f"Points so far: {sheet.earned:g} of {sheet.possible:g}{left_out}"


def notes(sheet: Scoresheet) -> list[str]:
    return [_EARLIER, _LIMITS] if any(each.is_earlier for each in sheet.scores) else [_LIMITS]


def _row(score: PartScore) -> tuple[str, str, str]:
    name = score.name if score.part == "check" else f"{score.name} ({score.part})"
    result = _RESULTS[score.report.status] if score.report else "not tried"
    points = f"{score.earned:g} of {score.worth:g}" if score.worth else "optional"
    return name, result + "*" * score.is_earlier, points


def _html_row(score: PartScore) -> str:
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

    def __repr__(self) -> str:
        rows = [_HEADINGS, *map(_row, self.sheet.scores)]
        first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
        lines = [f"{name:{first}}  {result:{second}}  {points}" for name, result, points in rows]
        return "\n".join([*lines, total_line(self.sheet), *notes(self.sheet)])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        head = "".join(f'<th scope="col" style="text-align:left">{h}</th>' for h in _HEADINGS)
        body = "".join(map(_html_row, self.sheet.scores))
        below = "".join(f"<p>{escape(note)}</p>" for note in notes(self.sheet))
        html = (
            '<div class="backtrail-scores tex2jax_ignore mathjax_ignore">'
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table><p><b>{total_line(self.sheet)}</b></p>{below}</div>"
        )
        return {"text/html": html, "text/plain": repr(self)}
