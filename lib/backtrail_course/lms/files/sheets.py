"""Read a CSV file as an LMS or a spreadsheet saves it, and write one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from backtrail_course.atomic import write_whole
from backtrail_course.errors import UserError

MOST_BYTES = 100 << 20
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods start, and .xls
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,' \xa0\u202f]\d{3})+)(?:[.,](\d+))?")


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    saved: float = 0  # when the file was last written, in seconds
    separator: str = ","

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""


def readings(path: Path) -> Iterator[Sheet]:
    """Yield the file as split by each separator that an LMS or a spreadsheet uses."""
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path.name} is larger than {MOST_BYTES >> 20} MB")
    data = path.read_bytes()
    if not data:
        raise UserError(f"{path.name} is empty: download it again")
    if data.startswith(_WORKBOOKS):
        raise UserError(
            f"{path.name} is a workbook, such as .xlsx, or a zip: "
            "use the CSV as downloaded, or save the sheet as CSV"
        )
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    csv.field_size_limit(MOST_BYTES)  # a worksheet holds whatever students typed as online text
    troubled = []
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        sheet = Sheet(path.name, [], path.stat().st_mtime, separator)
        try:
            sheet.rows.extend(reader)
        except csv.Error:
            if any(len(row) > 2 for row in sheet.rows):  # or else it is just the wrong separator
                troubled.append(len(sheet.rows) + 1)
        else:
            yield sheet
    if troubled and max(troubled) > 1:
        raise UserError(f"{path.name}, row {max(troubled)}: a quotation mark is out of place")


def write_csv(
    path: Path, rows: Iterable[list[str]], separator: str = ",", *, for_excel: bool = True
) -> None:
    """Write UTF-8. Without a byte-order mark, Excel garbles accents."""
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(row)  # quotes both \r and \n
        lines.append(line.getvalue() if for_excel else line.getvalue()[:-2] + "\n")
    content = "".join(lines).encode("utf-8-sig" if for_excel else "utf-8")
    if path.exists() and not path.is_file():  # a pipe or a terminal cannot be replaced
        path.write_bytes(content)
    else:
        write_whole(path.resolve(), content)


def number(text: str) -> float | None:
    """Return the value of a number with a decimal point or a decimal comma."""
    found = _NUMBER.fullmatch(text)
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def as_text(text: str) -> str:
    """Return the cell with an apostrophe, if a spreadsheet would run it as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula and not re.fullmatch(r"[-+][\d.,]*", text) else text
