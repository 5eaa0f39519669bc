"""Tell which of the files beside a master would give its solutions or hidden tests away."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from backtrail.running.statements import is_starter, split

FEWEST_LETTERS = 20  # a shorter solution may stand in another file by chance

_KINDS = r"(?:SOLUTIONS?|HIDDEN[ _-]*TESTS?|MARK[ _-]*SCHEME)"
_MARKER = re.compile(rf"(?i)(###|===) BEGIN {_KINDS}|# *BEGIN[ _-]*{_KINDS}(?! *\w)".encode())
_SECRET = re.compile(rf"(?is)BEGIN[ _-]*{_KINDS}(.*?)END[ _-]*{_KINDS}")
_BY_HAND = re.compile(rb"BY_HAND\b[^\n=]{0,20}= *[\w.]*ByHand\(")
_COPY = re.compile(r"(?i)[-_ ]*(copy ?\d*|\(\d+\))(?=\.ipynb$)")
_NO_LETTERS = bytes(each for each in range(256) if not bytes([each]).isalnum())


class _Cell(NamedTuple):
    source: str
    is_graded: bool
    is_answer: bool


def has_markers(content: bytes) -> bool:
    return bool(_MARKER.search(content))


def giveaways(files: Mapping[str, Path]) -> dict[str, str]:
    """Return why students must not get a file, by its name, for those of one source folder."""
    notebooks = {name: _cells(path) for name, path in files.items() if name.endswith(".ipynb")}
    masters = {name: cells for name, cells in notebooks.items() if any(c.is_graded for c in cells)}
    found = {}
    for name in masters:
        if (original := _COPY.sub("", name)) != name and original in masters:
            found[name] = f"is a copy of {original}"
    cells = [cell for name in masters if name not in found for cell in masters[name]]
    public = "\n".join(_SECRET.sub("", cell.source) for cell in cells)
    for name in sorted(files.keys() - masters.keys()):
        content = files[name].read_bytes()
        is_meant = is_named(name, public)
        if has_markers(content) or (not is_meant and _repeats(cells, name, content)):
            found[name] = "holds a solution or a hidden test"
        elif _BY_HAND.search(content):
            found[name] = "declares a by-hand question, with its right moves"
        elif not is_meant and name.endswith(".py") and (solved := _solved(cells, content)):
            found[name] = f"defines {min(solved)}, which students are to write"
    return found


def is_named(file: str, text: str) -> bool:
    """Return whether the text names the file, or imports it."""
    return file in text or is_imported(file, text)


def is_imported(file: str, code: str) -> bool:
    module = re.escape(file.removesuffix(".py").partition("/")[0])
    imports = rf"(?m)^[ \t]*(from +|import +([\w., ]+, *)?){module}\b"
    return file.endswith(".py") and bool(re.search(imports, code))


def _cells(path: Path) -> list[_Cell]:
    """Return none of a damaged notebook, which is reported when it is read as a master."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        cells = json.loads(path.read_bytes())["cells"]
        pairs = (("".join(c["source"]), c["metadata"].get("nbgrader", {})) for c in cells)
        return [_Cell(text, bool(role), bool(role.get("solution"))) for text, role in pairs]
    return []


def _secrets(cells: list[_Cell]) -> Iterator[str]:
    for cell in cells:
        yield from _SECRET.findall(cell.source) or ([cell.source] if cell.is_answer else [])


def _repeats(cells: list[_Cell], name: str, content: bytes) -> bool:
    """Return whether it has every line of some secret, however it is spaced or commented."""
    if name.lower().endswith((".html", ".htm")):
        content = html.unescape(re.sub("<[^<>]*>", "", content.decode(errors="replace"))).encode()
    letters = content.translate(None, _NO_LETTERS)
    for secret in _secrets(cells):
        code = (line.partition(b"#")[0] for line in secret.encode().splitlines())
        lines = [line.translate(None, _NO_LETTERS) for line in code]
        if sum(map(len, lines)) >= FEWEST_LETTERS and all(line in letters for line in lines):
            return True
    return False


def _solved(cells: list[_Cell], content: bytes) -> set[str]:
    """Return the functions that students are to write, and for which it has more than a starter."""
    answers = (each for cell in cells if cell.is_answer for each in split(cell.source))
    asked = {getattr(each.tree, "name", "") for each in answers if "SOLUTION" in each.text.upper()}
    trees = (each.tree for each in split(content.decode("utf-8-sig", "replace")))
    return {getattr(tree, "name", "") for tree in trees if not is_starter(tree)} & (asked - {""})
