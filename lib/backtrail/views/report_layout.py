"""A report in words, for a terminal and for a notebook."""

import re
from html import escape
from typing import NamedTuple

from backtrail.core.outcomes import Place
from backtrail.core.reports import Report

SIGNS = {"passed": ("✓", "#2e8540"), "failed": ("✗", "#d1453b"), "not started": ("○", "#888")}
_CODE_STYLE = "white-space:pre-wrap;overflow-wrap:anywhere;background:none;color:inherit;padding:0"


class Row(NamedTuple):
    label: str
    text: str
    is_code: bool = False
    lead: str = ""  # a few words before the text, which stand out


def headline(report: Report) -> str:
    name = report.name if report.part == "check" else f"{report.name} ({report.part})"
    optional = " (optional)" if report.optional else ""
    passed, total = report.overall.passed, report.overall.total
    if report.status == "not started":
        return f"{name}: not started{optional}"
    if report.status == "passed":
        return f"{name}: passed{f' all {total} cases' if total > 1 else ''}{optional}"
    if total <= 1 or passed == total:
        return f"{name}: not right yet{optional}"
    untried = f", {report.untried} not tried" if report.untried else ""
    return f"{name}: not right yet, passed {passed} of {total} cases{untried}{optional}"


def _spell(place: Place) -> str:
    where = f"in {place.function}" if place.function else "outside the function"
    return f"line {place.line}, {where}: {place.text}"


def rows(report: Report) -> list[Row]:
    if report.fault and report.status == "not started":
        return [Row("", report.fault.say)]
    found = []
    diagnosis = report.diagnosis
    if report.fault:
        # Where it crashed or was stopped is a fact, but the fault may be on another line.
        blamed = diagnosis and diagnosis.place
        place = blamed or report.place
        found = [
            Row("Input", report.call, is_code=True),
            Row("Returned", report.returned, is_code=True),
            Row("Printed", report.printed.rstrip(), is_code=True),
            Row("Problem", report.fault.say),
            Row("Went wrong", report.went_wrong.say if report.went_wrong else ""),
            Row("Mistake", diagnosis.advice, lead=f"{diagnosis.mistake}.")
            if diagnosis
            else Row("", ""),
            Row("Look at" if blamed else "Stopped", _spell(place) if place else "", is_code=True),
        ]
    # "n = 4: valid" and "n = 4: invalid" share a line.
    headings: dict[str, list[str]] = {}
    for group, tally in report.tallies.items():
        if group:
            heading, _, kind = group.partition(": ")
            count = f"passed {tally.passed} of {tally.total}"
            headings.setdefault(heading, []).append(f"{kind}: {count}" if kind else count)
    found += [Row(heading, "; ".join(counts)) for heading, counts in headings.items()]
    return [row for row in found if row.text or row.lead]


def as_text(report: Report) -> str:
    lines = [headline(report)]
    width = max((len(row.label) for row in rows(report)), default=0)
    for row in rows(report):
        label = f"  {row.label:{width}}  " if width else "  "
        text = f"{row.lead} {row.text}".strip() if row.lead else row.text
        lines.append(label + text.replace("\n", "\n" + " " * len(label)))
    return "\n".join(lines)


def ticked(text: str) -> str:
    """HTML for a sentence in which names from the code stand in backticks."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def as_html(report: Report) -> str:
    sign, colour = SIGNS[report.status]
    body = ""
    for label, text, is_code, lead in rows(report):
        text = f"{lead} {text}" if lead else text
        content = f'<code style="{_CODE_STYLE}">{escape(text)}</code>' if is_code else ticked(text)
        title = f'<b style="flex:0 0 7.5em">{escape(label)}</b>' if label else ""
        body += (
            f'<div style="display:flex;flex-wrap:wrap;margin-top:.3em">{title}'
            f'<span style="flex:1 1 16em;min-width:0">{content}</span></div>'
        )
    return (
        '<div class="backtrail-report tex2jax_ignore mathjax_ignore" '
        f'style="border-left:4px solid {colour};padding:.4em .8em;line-height:1.45">'
        f'<b><span style="color:{colour}">{sign}</span> {escape(headline(report))}</b>{body}</div>'
    )
