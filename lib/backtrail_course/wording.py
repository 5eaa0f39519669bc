"""How numbers, times and other people's text are written in messages and pages."""

from datetime import datetime


def figure(value: float | None) -> str:
    """Return the number with at most two decimals, or "" for none."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def counted(number: float, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def date_and_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip()


def printable(text: str) -> str:
    """Return the text without control characters, with which a student could steer a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
