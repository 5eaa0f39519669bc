"""Read the course's lateness.toml. docs/reference/lateness.md describes it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from backtrail_course.course import Course, read_toml
from backtrail_course.errors import UserError

RULES_FILE = "lateness.toml"
_DEFAULTS = Path(__file__).parents[1] / "chapters" / "defaults.toml"
SECTIONS = ("due", "rules", "extensions", "handed_in", "earn")
SETTINGS = ("time_zone", "penalty_per_day", "late_days", *SECTIONS)
_SPAN = re.compile(r"\s*(\d+(?:\.\d+)?)\s*(minute|hour|day)s?\s*", re.IGNORECASE)
_DIGITS = r"\s*\d+(\.\d+)?\s*"
_WHEN = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)(?:[ T]+(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?))?\s*(?P<zone>\S*)"
)


@dataclass
class OwnRules:
    """What one assignment does differently. None: as the rest of the course."""

    penalty_per_day: float | None = None
    late_days: float | None = None  # the most that a student can spend on it
    cut_off: datetime | timedelta | None = None  # a span counts from the student's deadline


@dataclass
class LateRules:
    zone: ZoneInfo | None = None
    penalty_per_day: float = 0  # per cent of the chapter's points
    late_days: float = 0
    due: dict[str, datetime] = field(default_factory=dict)  # by chapter, each in its own zone
    own: dict[str, OwnRules] = field(default_factory=dict)
    extensions: dict[str, dict[str, datetime | timedelta]] = field(default_factory=dict)
    handed_in: dict[str, dict[str, datetime]] = field(default_factory=dict)
    earn: dict[str, dict[float, float]] = field(default_factory=dict)  # days, by least per cent


def read_late_rules(course: Course) -> LateRules:
    path = course.root / RULES_FILE
    found = read_toml(path) if path.is_file() else {}
    rules = LateRules()
    for name in found.keys() - SETTINGS:
        raise UserError(f"{RULES_FILE}: {name} is no setting, only: {', '.join(SETTINGS)}")
    with _reading("time_zone"):
        rules.zone = read_zone(found["time_zone"]) if "time_zone" in found else None
    with _reading("penalty_per_day"):
        rules.penalty_per_day = _penalty(found.get("penalty_per_day", 0))
    with _reading("late_days"):
        rules.late_days = _days(found.get("late_days", 0))
    for chapter, value in _by_chapter(course, found, "due"):
        with _reading(f"due.{chapter}"):
            rules.due[chapter] = _moment(value, rules.zone)
    for chapter, table in _by_chapter(course, found, "rules"):
        rules.own[chapter] = _rules(f"rules.{chapter}", table, rules.zone)
    for name in ("extensions", "handed_in"):
        for chapter, table in _by_chapter(course, found, name):
            with _reading(f"{name}.{chapter}"):
                entries = list(_flattened(table))
            moments = getattr(rules, name).setdefault(chapter, {})
            for student, value in entries:
                with _reading(f"{name}.{chapter}.{student}"):
                    if name == "extensions" and re.fullmatch(_DIGITS, str(value)):
                        moments[student] = timedelta(_amount(value, 1000))
                    else:
                        moments[student] = _moment(value, rules.zone)
    earning = _by_chapter(course, found, "earn")
    for chapter, table in earning if "earn" in found else read_toml(_DEFAULTS)["earn"].items():
        with _reading(f"earn.{chapter}"):
            rules.earn[chapter] = {_percentage(key): _days(n) for key, n in _flattened(table)}
    return rules


def _rules(section: str, table: Any, zone: ZoneInfo | None) -> OwnRules:
    readers: dict[str, Callable[[Any], Any]] = {
        "penalty_per_day": _penalty,
        "late_days": lambda value: 0.0 if value is False else _days(value),
        "cut_off": lambda value: _cut_off(value, zone),
    }
    with _reading(section):
        entries = dict(_flattened(table))
    for name, value in entries.items():
        with _reading(f"{section}.{name}"):
            if name not in readers:
                raise ValueError(f"it is no rule, only: {', '.join(readers)}")
            entries[name] = readers[name](value)
    return OwnRules(**entries)


def _cut_off(value: Any, zone: ZoneInfo | None) -> datetime | timedelta:
    if span := _SPAN.fullmatch(str(value)):
        return timedelta(**{f"{span[2].lower()}s": _amount(span[1], 100_000)})
    if _WHEN.match(str(value).strip()):
        return _moment(value, zone)
    if str(value) == "0":
        return timedelta(0)
    raise ValueError(f'{value!r} should be like "15 minutes", "2 days" or "2026-10-05 12:15"')


def _penalty(value: Any) -> float:
    if 0 < _percentage(value) < 1 and not isinstance(value, str):
        raise ValueError('it is in per cent: write 10 for a tenth, or "0.5%" if you mean that')
    return _percentage(value)


@contextmanager
def _reading(setting: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise UserError(f"{RULES_FILE}: {setting}: {error}") from None


def _by_chapter(course: Course, found: dict[str, Any], name: str) -> Iterator[tuple[str, Any]]:
    with _reading(name):
        if not isinstance(found.get(name, {}), dict):
            raise ValueError(f"it should be a section, [{name}]")
        for chapter in found.get(name, {}):
            if chapter in SETTINGS:
                raise ValueError(f"{chapter} belongs above the first [section]")
            if chapter not in course.assignments():
                known = ", ".join(course.assignments())
                raise ValueError(f"this course has no chapter {chapter!r}, only: {known}")
    yield from found.get(name, {}).items()


def _flattened(table: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each key and value. TOML takes an unquoted a.smith for a table in a table."""
    if not isinstance(table, dict):
        raise ValueError("it should be a [section] with a line for each entry")
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _amount(value: Any, most: float) -> float:
    if isinstance(value, str) and re.fullmatch(_DIGITS, value):
        value = float(value)
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{value!r} should be a number from 0 to {most}")
    return float(value)


def _percentage(value: Any) -> float:
    return _amount(value.strip().removesuffix("%") if isinstance(value, str) else value, 100)


def _days(value: Any) -> float:
    if _amount(value, 1000) % 0.5:
        raise ValueError(f"{value} should be whole or half days")
    return float(value)


def read_zone(name: Any) -> ZoneInfo:
    advice = 'name a place, such as "America/Chicago" or "Asia/Shanghai", or "UTC"'
    name = str(name).strip()
    if name != "UTC" and "/" not in name:
        raise ValueError(f"the time zone {name!r} is ambiguous: {advice}")
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError(f"there is no time zone {name!r}: {advice}") from None


def _moment(value: Any, zone: ZoneInfo | None) -> datetime:
    text = value.isoformat() if isinstance(value, date) else " ".join(str(value).split())
    found = _WHEN.fullmatch(text)
    if not found or found["zone"].lower() in ("am", "pm"):
        raise ValueError(f'{text!r} should be like "2026-10-05 23:59", with a 24-hour clock')
    hour, _, rest = (found["time"] or "23:59").partition(":")
    clock = f"{found['day']}T{hour:0>2}:{rest}"
    if re.fullmatch(r"Z|[-+]\d\d:?\d\d", found["zone"]):
        return datetime.fromisoformat(clock + found["zone"]).astimezone(zone or UTC)
    zone = read_zone(found["zone"]) if found["zone"] else zone
    if not zone:
        raise ValueError('it has no time zone: set one at the top, as time_zone = "Europe/London"')
    moment = datetime.fromisoformat(clock).replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError(f"the clocks of {zone} change at {text}: add an offset, such as -05:00")
    return moment.astimezone(UTC).astimezone(zone)  # overflows here, if at all
