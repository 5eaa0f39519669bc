"""The lines that fence off a solution, a hidden test or a mark scheme."""

import re
from difflib import get_close_matches

_MARKER_LINE = re.compile(r"([ \t]*[#=/%*<!-]+[^\w\n]*)([a-z][a-z _-]{5,40}?)([^\w\n]*)", re.I)
_CLOSE_ENOUGH = 0.88  # a slip or a plural, but not "begin solution here"


def with_exact_markers(text: str, begin: str = "BEGIN SOLUTION", end: str = "END SOLUTION") -> str:
    """Return the text with misspelt markers mended, since nbgrader would release what they hold.

    Raise ValueError for one that has no partner.
    """
    lines, alone = text.split("\n"), []
    opened: tuple[int, str] | None = None
    for number, line in enumerate(lines):
        marker, exact = _read(line, begin, end)
        if marker == begin and not opened:
            opened = number, exact
        elif marker == end and opened:
            lines[opened[0]], lines[number], opened = opened[1], exact, None
        elif marker:
            alone.append(line)
    for line in alone + ([lines[opened[0]]] if opened else []):
        if re.search("###|===|hidden", line, re.I):  # "# end of solution" may be a mere remark
            raise ValueError(f"{line.strip()!r} has no partner: write {begin}, and then {end}")
    return "\n".join(lines)


def _read(line: str, *markers: str) -> tuple[str, str]:
    """Return the marker that the line is meant as, or "", and the line as it should be."""
    for marker in markers:
        if marker in line:
            return marker, line
        if found := re.match(rf"(\W*){re.escape(marker)}", line, re.I):
            return marker, found[1] + marker + line[found.end() :]
    if found := _MARKER_LINE.fullmatch(line):
        known = {_letters(marker): marker for marker in markers}
        for nearest in get_close_matches(_letters(found[2]), known, 1, _CLOSE_ENOUGH):
            return known[nearest], found[1] + known[nearest] + found[3]
    return "", line


def _letters(words: str) -> str:
    """Return the letters of a marker, less the ways in which people vary it."""
    letters = re.sub(r"[\W_]|\b(OF|THE)\b", "", words.upper())
    letters = re.sub(r"^(.+)(BEGIN|START|END)S?$", r"\2\1", letters)
    letters = re.sub("^START", "BEGIN", re.sub("^STOP", "END", letters))
    return re.sub("HIDDEN$", "HIDDENTESTS", letters)
