"""Read a student's `.ipynb` or `.py` file into cells."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

MOST_BYTES = 100 << 20
MOST_CODE_CHARACTERS = 1_500_000  # room for three plain files, each with the kit packed in it
MOST_CELLS = 10_000


class Unreadable(Exception):
    """The file holds no work that can be checked. The message names it and says why."""


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""  # nbgrader's id for it, or else Jupyter's
    attachments: Any = None
    checksum: str = ""  # nbgrader's, of the cell as it was released
    jupyter_id: str = ""


def is_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower() and path.suffix.lower() != ".py"


def read_cells(path: Path) -> list[Cell]:
    """A notebook's cells, whatever the file is called. A Python file is one cell."""
    if path.stat().st_size > MOST_BYTES:
        raise Unreadable(f"{path.name} is larger than {MOST_BYTES >> 20} MB")
    data = path.read_bytes()
    if not data.strip():
        raise Unreadable(f"{path.name} is empty")
    if is_notebook(path):
        try:
            cells = [_cell(cell) for cell in json.loads(data)["cells"]]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unreadable(f"{path.name} is cut short, damaged or not a notebook") from None
    else:
        cells = [Cell("code", _tidy(data.decode("utf-8-sig", errors="replace")))]
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"{path.name} has over {MOST_CELLS:,} cells")
    if any("\0" in cell.source for cell in cells if cell.kind == "code"):
        raise Unreadable(f"{path.name} is not UTF-8 text, which Python needs")
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_CODE_CHARACTERS:
        raise Unreadable(f"{path.name} has over {MOST_CODE_CHARACTERS:,} characters of code")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    marks = (cell.get("metadata") or {}).get("nbgrader") or {}
    name, checksum = marks.get("grade_id") or cell.get("id") or "", marks.get("checksum", "")
    source = _tidy("".join(cell.get("source") or ""))
    kind, jupyter_id = str(cell["cell_type"]), str(cell.get("id", ""))
    return Cell(kind, source, str(name), cell.get("attachments"), str(checksum), jupyter_id)


def _tidy(source: str) -> str:
    # A lone surrogate is valid JSON, but could not be saved again.
    source = source if source.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", source)
    return source.replace("\r\n", "\n").replace("\r", "\n")


def defines(source: str, name: str) -> bool:
    """Is the name defined at the top level? A helper inside another function does not count."""
    return name in source and _definition_of(name).search(f"\n{source.lstrip()}") is not None


@cache
def _definition_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"\n(?:def\s+{name}\s*[(\[]|{name}\s*=(?!=|\s*{name}\())")
