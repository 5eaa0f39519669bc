"""Read a time as an LMS prints it, in the language of whoever made the download."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache

from babel import Locale

LANGUAGES = """en de fr es pt it nl ca gl eu sv da nb nn fi is pl cs sk sl hr bs sr sr_Latn hu ro bg
el ru uk lt lv et tr he ar id ms ga cy af sq mk""".split()
_TIME = re.compile(r"(?<![\d.])(\d{1,2})(?::|h|[時时시] ?|\.(?=\d\d(?![\d.])))(\d\d)(?::(\d\d))?")
_AFTERNOON = re.compile(r"(?<![^\W\d])p\.?\s?m\b|μ\.?μ|午後|下午|오후|(?<!\w)(ös|م)(?!\w)")
_MORNING = re.compile(r"(?<![^\W\d])a\.?\s?m\b|π\.?μ|午前|上午|오전|(?<!\w)(öö|ص)(?!\w)")
_YEARS = range(2000, 2200)  # another calendar's years fall outside


def looks_like_time(text: str) -> bool:
    return len(text) < 160 and bool(_TIME.search(text) and re.search(r"\d{4}", text))


def read_time(text: str) -> datetime | None:
    """Return the date and time, with no zone, or None unless there is exactly one reading."""
    clocks = list(_TIME.finditer(text))
    if not clocks:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    clock = next((each for each in clocks if ":" in each[0]), clocks[-1])
    hour, minute, second = (int(part or 0) for part in clock.groups())
    rest = f"{text[: clock.start()]} {text[clock.end() :]}".casefold()
    beside = text[max(0, clock.start() - 3) :].casefold()
    if _AFTERNOON.search(beside):
        hour = hour % 12 + 12
    elif hour == 12 and _MORNING.search(text[clock.end() :].casefold() or beside.replace("am", "")):
        hour = 0  # before the time, "am" is a German word
    days = _days(rest)
    with suppress(ValueError):
        return datetime.combine(days.pop(), time(hour, minute, second)) if len(days) == 1 else None
    return None


def _days(text: str) -> set[date]:
    match [int(digits) for digits in re.findall(r"\d{1,9}", text)]:
        case [year, month, day] if year in _YEARS:
            return set(_valid(year, month, day))
        case [day, month, year] if re.search(r"\d\. ?\d+\. ?\d{4}", text):
            return set(_valid(year, month, day))
        case [first, second, year]:
            return {*_valid(year, first, second), *_valid(year, second, first)}
        case [first, second]:
            return _named_days(max(first, second), min(first, second), _words(text))
    return set()


def _named_days(year: int, day: int, words: set[str]) -> set[date]:
    """Return the days that may be meant. A weekday tells if listopad is October or November."""
    found: set[date] = set()
    for width in ("wide", "abbreviated"):
        for language in LANGUAGES:
            months, weekdays = _names(language, width)
            for month in (month for month, name in months if name and name <= words):
                for each in _valid(year, month, day):
                    if weekdays[each.weekday()] <= words:
                        return {each}
                    found.add(each)
        if found:
            break
    return found


@cache
def _names(language: str, width: str) -> tuple[list[tuple[int, set[str]]], dict[int, set[str]]]:
    locale = Locale.parse(language)
    forms = (locale.months[form][width] for form in ("format", "stand-alone"))
    months = [(month, _words(name)) for form in forms for month, name in form.items()]
    return months, {day: _words(name) for day, name in locale.days["format"][width].items()}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", text.casefold())) - {"de", "d"}


def _valid(year: int, month: int, day: int) -> Iterator[date]:
    if year in _YEARS:
        with suppress(ValueError):
            yield date(year, month, day)
