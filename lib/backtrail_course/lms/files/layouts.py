"""Read the fields that each LMS puts in the names of a download's files."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from backtrail_course.ledger.spelling import letters
from backtrail_course.lms.archives import MOST_PATH_CHARACTERS, Entry
from backtrail_course.lms.files.printed_times import read_time

MOODLE, CANVAS, BLACKBOARD, BRIGHTSPACE = "Moodle", "Canvas", "Blackboard", "Brightspace"
ANONYMOUS = ("participant", "participante", "partecipante", "teilnehmerin", "deelnemer")
_YEAR, _MONTH, _DAY = r"20\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:[0-2]?\d|3[01])"
_TIME = r"(?:[-_ T.]\d\d(?:[-_.:h]?\d\d){1,2})"
DATE = re.compile(
    rf"(?<!\d)(?:(?:{_YEAR}[-_. ]{_MONTH}[-_. ]{_DAY}|{_DAY}[-_.]{_DAY}[-_.]{_YEAR}){_TIME}?"
    rf"|{_YEAR}[01]\d[0-3]\d{_TIME})(?!\d)"
)
_MOODLE = re.compile(
    r"(?P<label>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?"
)
_CANVAS = re.compile(
    r"(?:(?P<masked_late>LATE_)?(?P<masked>anon_[A-Za-z0-9]+)"
    r"|(?P<label>.*?)_(?P<late>LATE_|late_)?(?P<number>[1-9]\d*))"
    r"_(?:(?P<serial>[1-9]\d{0,19})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_COPY_NUMBER = re.compile(r"-\d+(?=\.(ipynb|py|zip)$)|(?<=readme)-\d+(?=\.txt$)", re.I)
_BLACKBOARD = re.compile(
    r"(?P<label>.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<hour>\d\d)-(?P<rest>\d\d-\d\d)"
    r"(?:_(?P<file>.*)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<head>(?:(?P<user>\d+)(?:-\d+)?[ _-]+)?(?P<label>.+?))[ _]*[-_][ _]*"
    r"(?P<day>(?:[^\W\d_]+\.?[ _]\d\d?,?|\d\d?\.?[ _](?:de[ _])?[^\W\d_]+[.,]?(?:[ _]de)?)"
    r"[ _]+\d{4}),?[ _]+(?P<hour>\d\d?)\D?(?P<rest>\d\d(?i:[\s_]?[ap]\.?m\.?)?)"
    r"(?:[ _]*[-_][ _]*(?P<file>.+))?"
)


@dataclass
class Filed:
    """A file in a download, and what its path says of it."""

    entry: Entry
    unit: str  # the start of the path, which says whose it is
    name: str  # its path within the hand-in
    lms: str = ""
    label: str = ""  # the LMS's field for the owner, unless they are anonymous
    number: str = ""  # the owner's, as on the LMS's roster
    private_number: str = ""  # one that no roster has, but that tells namesakes apart
    time: datetime | None = None
    is_late: bool | None = None
    serial: int = 0
    page_address: str = ""


def filed_by_lms(entry: Entry) -> Filed | None:
    """Return the file with its fields, or None if no LMS has named it."""
    parts = [unicodedata.normalize("NFC", part) for part in entry.parts]
    for depth, part in enumerate(parts if len(entry.name) < 2 * MOST_PATH_CHARACTERS else []):
        is_file = depth == len(parts) - 1
        if (
            file := _moodle(entry, part)
            or _timed(entry, part)
            or (is_file and _canvas(entry, part))
        ):
            file.unit = "/".join([*parts[:depth], file.unit])
            file.name = "/".join(filter(None, [file.name, *parts[depth + 1 :]])) or "unnamed"
            return file
    return None


def _moodle(entry: Entry, part: str) -> Filed | None:
    if not (found := _MOODLE.fullmatch(part)):
        return None
    label, number, name = found["label"].replace("_", " "), found["number"] or "", found["file"]
    file = Filed(entry, part.removesuffix(f"_{name}") if name else part, name or "", MOODLE)
    if number:  # the folder of those in no team has none
        file.label, file.number = "" if letters(label) in ANONYMOUS else label, number
        joint = "_/" if name == "" else "_" if name else "/"
        file.page_address = f"{label}_{number}_assignsubmission_file{joint}"
    return file


def _canvas(entry: Entry, part: str) -> Filed | None:
    found = _CANVAS.fullmatch(part)
    if not found or ((date := DATE.search(part)) and date.start() < found.end("serial")):
        return None
    if found["file"] and re.fullmatch(r"\d{1,2}\.\w+", found["file"]) and len(found["serial"]) < 3:
        return None  # a date with a short year
    name, number = found["file"] or found["typed"], found["masked"] or found["number"]
    file = Filed(entry, part, name, CANVAS, found["label"] or "", number)
    file.is_late = bool(found["late"] or found["masked_late"])
    file.serial = int(found["serial"] or 0)
    return file


def _timed(entry: Entry, part: str) -> Filed | None:
    """Return the file, if Blackboard or Brightspace has put an owner and a time in its name."""
    if found := _BLACKBOARD.fullmatch(part):
        name = "receipt.txt" if found["file"] is None else found["file"]
        file = Filed(entry, found["label"], name, BLACKBOARD, found["label"])
        day, rest = found["day"], found["rest"].replace("-", ":")
    elif found := _BRIGHTSPACE.fullmatch(part):
        file = Filed(entry, found["head"], found["file"] or "", BRIGHTSPACE, found["label"])
        file.private_number = found["user"] or ""
        day, rest = found["day"].replace("_", " "), found["rest"].replace("_", " ")
    else:
        return None
    file.time = read_time(f"{day} {found['hour']:0>2}:{rest}")
    return file


def own_names(files: list[Filed], masters: Collection[str]) -> list[Entry]:
    """Return one hand-in's entries under the names that the student gave them.

    Canvas numbers a name that it has seen before. Numbers that tell two files apart stay.
    """
    names = [
        _COPY_NUMBER.sub("", file.name) if file.serial and file.name not in masters else file.name
        for file in files
    ]
    uses = Counter(names)
    return [
        file.entry._replace(name=name if uses[name] == 1 else file.name)
        for file, name in zip(files, names, strict=True)
    ]
