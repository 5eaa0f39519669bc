"""Read a hand-in's timestamp.txt. nbgrader takes most zones there, such as CEST, for UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser  # type: ignore[import-untyped]
from nbgrader.utils import parse_utc

from backtrail.running.cells import Unreadable

STAMP_FILE = "timestamp.txt"
_ZONED = re.compile(r"(.*:\d\d(?:\.\d+)?(?: [AP]M)?) +(?![AP]M$)([A-Za-z][\w/+-]*)")


class AmbiguousZone(ValueError):
    """A zone's abbreviation stands for several offsets, as CST does."""


def read_stamp(folder: Path) -> str:
    path = folder / STAMP_FILE
    return path.read_text("utf-8-sig", errors="replace").strip() if path.is_file() else ""


def as_nbgrader_reads(folder: Path) -> datetime | None:
    """Return the time for the gradebook. Given any other, formgrader asks for grading anew."""
    stamp = read_stamp(folder)[:200]
    try:
        with suppress(AmbiguousZone):
            if stamp:
                parse_stamp(stamp)
        time: datetime | None = parse_utc(stamp or None)
    except (ValueError, OverflowError):
        raise Unreadable(f"{STAMP_FILE} holds no time: {stamp[:40]!r}") from None
    return time


def parse_stamp(stamp: str, local_zones: Iterable[tzinfo] = ()) -> datetime:
    """Return the moment in UTC, or raise ValueError. The course's zones settle an abbreviation."""
    zoned = _ZONED.fullmatch(stamp[:200])
    try:
        clock: datetime = parser.parse(zoned[1] if zoned else stamp[:200])
        zone = _zone(zoned[2], clock, local_zones) if zoned else clock.tzinfo or UTC
        return clock.replace(tzinfo=zone).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(str(error)) from None


def as_stored(moment: datetime | None) -> datetime | None:
    """Return the moment as nbgrader's gradebook holds it: in UTC, with no zone."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


def _zone(name: str, clock: datetime, local_zones: Iterable[tzinfo]) -> tzinfo:
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if "/" in name:
        with suppress(LookupError, OSError):
            return ZoneInfo(name)
    offsets = _offsets(name, clock.year, tuple(local_zones))
    offsets = offsets or _offsets(name, clock.year, _all_zones())
    if len(offsets) > 1:
        raise AmbiguousZone(name)
    if not offsets:
        raise ValueError(f"there is no time zone {name}")
    return timezone(min(offsets))


@cache
def _all_zones() -> tuple[tzinfo, ...]:
    return tuple(map(ZoneInfo, available_timezones()))


@cache
def _offsets(name: str, year: int, zones: tuple[tzinfo, ...]) -> set[timedelta]:
    seasons = (datetime(year, month, 15, tzinfo=zone) for zone in zones for month in (1, 7))
    return {day.utcoffset() or timedelta() for day in seasons if day.tzname() == name}
