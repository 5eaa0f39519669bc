"""Sort the files of a Moodle or Canvas download by who handed them in."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field

from backtrail_course.term.archives import Entry
from backtrail_course.term.rosters import CANVAS, MOODLE

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_CANVAS_FILE = r"_(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_CANVAS = re.compile(r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<number>\d+)" + _CANVAS_FILE)
_ANONYMOUS = re.compile(r"(?P<name>)(?P<late>LATE_)?(?P<number>anon_[A-Za-z0-9]+)" + _CANVAS_FILE)
_RESUBMITTED = re.compile(r"-\d+(?=\.(ipynb|py|zip)$)|(?<=readme)-\d+(?=\.txt$)", re.I)


@dataclass
class HandIn:
    lms: str
    number: str
    name: str
    label: str = ""  # how a file's name must start for Moodle to take it as feedback
    late: bool = False
    attachment: int = 0  # Canvas's number for the newest file: a later upload has a higher one
    entries: list[Entry] = field(default_factory=list)
    superseded: list[Entry] = field(default_factory=list)


def sort_download(entries: list[Entry], masters: Collection[str]) -> tuple[list[HandIn], list[str]]:
    """The hand-ins, and a line for each file that belongs to none."""
    found: dict[str, HandIn] = {}
    unplaced = [
        f"{e.name}: refused, its path leaves the folder" for e in entries if e.leaves_folder
    ]
    entries = [e for e in entries if e.parts and not e.leaves_folder and not e.is_litter]
    is_moodle = any(_MOODLE.fullmatch(part) for entry in entries for part in entry.parts)
    if is_moodle:
        strays = [entry for entry in entries if not _place_moodle(entry, found)]
    else:
        strays = _place_canvas(entries, found, masters)
    unplaced += [f"{entry.name}: its name does not say whose it is" for entry in strays]
    return list(found.values()), unplaced


def _place_moodle(entry: Entry, found: dict[str, HandIn]) -> bool:
    for depth, part in enumerate(entry.parts):
        if match := _MOODLE.fullmatch(unicodedata.normalize("NFC", part)):
            inside = [*filter(None, [match["file"]]), *entry.parts[depth + 1 :]]
            name, number = match["name"].replace("_", " "), match["number"]
            label = f"{name}_{number}_assignsubmission_file"
            label += "_/" if match["file"] == "" else "_" if match["file"] else "/"
            hand_in = found.setdefault(number, HandIn(MOODLE, number, name, label))
            hand_in.entries.append(entry._replace(name="/".join(inside) or "unnamed"))
            return True
    return False


def _place_canvas(
    entries: list[Entry], found: dict[str, HandIn], masters: Collection[str]
) -> list[Entry]:
    uploads, strays = [], []
    for entry in entries:
        name = unicodedata.normalize("NFC", entry.parts[-1])
        if match := _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
            uploads.append((int(match["attachment"] or 0), match, entry))
        else:
            strays.append(entry)
    for attachment, match, entry in sorted(uploads, key=lambda upload: -upload[0]):
        late, number = bool(match["late"]), match["number"]
        newest = HandIn(CANVAS, number, match["name"] or "", late=late, attachment=attachment)
        hand_in = found.setdefault(number, newest)
        name = match["file"] or match["typed"]
        if name not in masters:
            name = _RESUBMITTED.sub("", name)  # Canvas numbers a name that it has seen before
        is_older = any(other.name == name for other in hand_in.entries)
        (hand_in.superseded if is_older else hand_in.entries).append(entry._replace(name=name))
    return strays
