"""A CSV file that can be written back in the form it came in."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import webencodings

from backtrail_course.errors import UserError

MOST_BYTES = 100 << 20
BOM = "\ufeff"
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,' \xa0\u202f]\d{3})+)(?:([.,])(\d+))?")


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    separator: str = ","
    newline: str = "\r\n"
    bom: str = BOM  # without it Excel garbles accents
    encoding: str = "utf-8"

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.rows[row]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text

    def write(self, path: Path) -> None:
        lines = []
        for row in self.rows:
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator).writerow(row)  # quotes both \r and \n
            lines.append(line.getvalue().removesuffix("\r\n") + self.newline)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((self.bom + "".join(lines)).encode(self.encoding))


def readings(path: Path) -> Iterator[Sheet]:
    """The file as split by each separator that an LMS or a spreadsheet uses."""
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path.name} is larger than {MOST_BYTES >> 20} MB")
    data = path.read_bytes()
    try:
        text, encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeError:
        raise UserError(
            f"{path.name} is not UTF-8 text: use the CSV as downloaded, or save it as CSV UTF-8"
        ) from None
    bom = BOM if data.startswith(BOM.encode(encoding.name)) else ""
    newline = re.search(r"\r\n?|\n|$", text)
    csv.field_size_limit(MOST_BYTES)  # a worksheet holds whatever students typed as online text
    troubled = []
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        sheet = Sheet(
            path.name, [], separator, (newline and newline[0]) or "\n", bom, encoding.name
        )
        try:
            sheet.rows.extend(reader)
        except csv.Error:
            if any(len(row) > 2 for row in sheet.rows):  # or else it is just the wrong separator
                troubled.append(len(sheet.rows) + 1)
        else:
            yield sheet
    if troubled and max(troubled) > 1:
        raise UserError(f"{path.name}, row {max(troubled)}: a quotation mark is out of place")


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    found = _NUMBER.fullmatch(text)
    return float(re.sub(r"\D", "", found[1]) + "." + (found[3] or "0")) if found else None


def decimal_mark(text: str) -> str:
    found = _NUMBER.fullmatch(text)
    return (found and found[2]) or ""


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
