"""What one line of a file holds: whole puzzles, rows of a grid, a title, a gap or nothing."""

import re
import unicodedata
from dataclasses import replace
from enum import Enum

from backtrail_course.sudoku.entries import BLANKS, EMPTY, Entry, GridRow, Malformed, Puzzle
from backtrail_course.sudoku.rules import BLANK, DIGITS


class Break(Enum):
    GAP = "may lie between grids, or inside one"
    TITLE = "lies between grids"


Piece = Entry | GridRow | Break

ONLY_A_SOLUTION = (
    "the field for the puzzle holds none; the full grid beside it looks like a solution"
)

_SYMBOLS = DIGITS + BLANKS
_SYMBOL = f"[{re.escape(_SYMBOLS)}]"
_PLAIN = re.compile(r"[0-9.]{81}")
_LONG_RUN = re.compile(rf"{_SYMBOL}{{30,}}")
_ROUNDED = re.compile(r"\b\d(?:[.,]\d+)?[Ee]\+[4-8]\d\b")
_SHEET_ERROR = re.compile(r"#(?:N/A|DIV/0|NAME|NULL|NUM|REF|VALUE)\b")
_PUZZLE_NUMBER = r"#\d{1,9}\b.{81}"  # "#12", with room for a puzzle after it
_COMMENT = re.compile(rf"(?<![^\s,;])(?!{_SHEET_ERROR.pattern}|{_PUZZLE_NUMBER})(?:#|//).*|^%.*")
_RULE = re.compile(r"[-=+~*_|.:'`/\\,;\s]*")
_WORD = re.compile(r"(?![xX]+\b|[A-GOX]+\b)\b[^\W\d_]{2,}\b|(?![xX]{4}|[A-GOX]{4})[^\W\d_]{4}")
_NUMERIC_TITLE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[T ]+\d\d?:[\d:.+Z]+)?"  # a date
    r"|[-=*_~]+ *\d{1,4} *[-=*_~]+|\d+ */ *\d+|\d+[):]"
)
_ROW_LABEL = re.compile(r"(?:row ?\d|r\d|[A-I])(?: *[:,;\t]| +|(?=\|))", re.IGNORECASE)
_INNER_LIST = re.compile(r"[\[({]([^][(){}]*)[])}]")
_CODE = re.compile(r"^(?=[^=:,]*[A-Za-z])[^=:,]*[=:]|\bdtype=[\w.]+|\b[A-Za-z][\w.]{0,30}\(")
_NO_VALUE = re.compile(r"\b(?:None|null|nan|NaN|NA)\b")
_FLOAT = re.compile(r"(?<![\d.])(\d)\.0*(?:e\+00)?(?![\d.])")
_EMPTY_FIELD = re.compile(r"([,;]) *+\1")
_NOTHING_IN_FIELD = re.compile(r"""(?:^|[,;\t:]) *+(?:""|''|None|null|nan|NaN|NA)? *+[,;\t]""")
_SEPARATORS = re.compile(r"[][(){}\s|,;:/\\&\"'`>]+")

_TIDY = str.maketrans(
    dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+")
    | dict.fromkeys("─━═┄┅┈┉╌╍", "=")
    | dict.fromkeys("│┃║┆┇┊┋╎╏¦!", "|")
    | dict.fromkeys("‐–—−", "-")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\x1a", "")
)


def tidy(text: str) -> str:
    """The line without its comment, and with typographic signs made plain."""
    text = unicodedata.normalize("NFKC", text).translate(_TIDY)
    return _COMMENT.sub("", text)


def read_line(line: int, text: str) -> list[Piece]:
    """The pieces of a tidied line."""
    if _PLAIN.fullmatch(text):
        return [Puzzle.written_as(line, text)]
    if (
        len(_FLOAT.findall(text)) + len(_NO_VALUE.findall(text)) >= 9
        or max(map(text.count, ",;\t")) >= 8
    ):
        text = _without_floats(text)
    if pieces := _long_runs(line, text) or _lists(line, text):
        return pieces
    if label := _ROW_LABEL.match(text.lstrip()):
        row = _row(line, text.lstrip()[label.end() :])
        if row and not row.fault and len(row.symbols) == 9:
            return [row]
    row = _row(line, text)
    if (not row or len(row.symbols) != 9) and _NUMERIC_TITLE.fullmatch(text.strip(' \t,;"')):
        return [Break.TITLE]
    if row and not row.fault:
        return [_sized(replace(row, bars=text.count("|")))]
    return _leftover(line, text, row)


def _without_floats(text: str) -> str:
    """pandas and NumPy write 5 as `5.0` or `5.`, and a blank as `nan`."""
    plain = _FLOAT.sub(r"\1", _NO_VALUE.sub(BLANK, text))
    items = [item for item in _SEPARATORS.split(_CODE.sub("", plain)) if item]
    return plain if all(len(item) == 1 for item in items) else text


def _long_runs(line: int, text: str) -> list[Piece]:
    """Puzzles written without a break, among whatever other columns the line has."""
    if rounded := _ROUNDED.search(text):
        cause = f"a spreadsheet has rounded the puzzle to {rounded[0]}; format its column as text"
        return [Malformed(line, cause)]
    puzzles: list[Puzzle] = []
    damaged: list[re.Match[str]] = []
    for run in _LONG_RUN.finditer(text):
        if not run[0].strip("-_*") and (len(run[0]) != 81 or "-" in run[0]):
            continue  # a ruled line
        neighbours = text[max(run.start() - 1, 0) : run.start()] + text[run.end() : run.end() + 1]
        if len(run[0]) == 81 and not any(map(str.isalnum, neighbours)):
            puzzles.append(Puzzle.written_as(line, run[0]))
        elif run[0].strip(".-_*") or not _WORD.search(text):
            damaged.append(run)
    unfinished = [puzzle for puzzle in puzzles if BLANK in puzzle.cells]
    if unfinished:
        # A full grid beside a puzzle is its solution, and a shorter run some other column.
        near = [run for run in damaged if len(run[0]) > 70 and run[0].strip(DIGITS)]
        return [*unfinished, *(Malformed(line, _run_fault(text, run)) for run in near)]
    if damaged:
        return [Malformed(line, _run_fault(text, max(damaged, key=lambda run: len(run[0]))))]
    if puzzles and (error := _SHEET_ERROR.search(text)):
        return [Malformed(line, f"the spreadsheet error {error[0]} may stand for the puzzle")]
    if len(puzzles) == 1 and _NOTHING_IN_FIELD.search(text[: text.find(puzzles[0].cells)]):
        return [Malformed(line, ONLY_A_SOLUTION)]
    return list(dict.fromkeys(puzzles))


def _run_fault(text: str, run: re.Match[str]) -> str:
    before = text[max(run.start() - 1, 0) : run.start()]
    if stranger := _stranger(_SEPARATORS.sub("", before + text[run.end() : run.end() + 1])):
        return stranger
    cause = f"{len(run[0])} cells in a row, but a puzzle on one line has 81"
    if run[0].isdigit() and run[0][0] != "0" and 70 < len(run[0]) < 81:
        cause += " (a spreadsheet may have dropped leading zeros)"
    return cause


def _lists(line: int, text: str) -> list[Piece]:
    """Rows, or whole puzzles, in the innermost brackets of a pasted list."""
    pieces: list[Piece] = []
    for inner in _INNER_LIST.findall(text):
        row = _row(line, inner.strip().removesuffix(","))
        if row and len(row.symbols) >= 5 and re.search(r"\S[,\s]+\S", inner):
            if not (row.fault and _WORD.search(inner) and "," not in inner):
                pieces.append(_sized(row))
    if _WORD.search(re.split(r"[\[({]", _CODE.sub("", text))[0]):
        # Brackets in a sentence count only if what they hold is beyond doubt.
        return [p for p in pieces if isinstance(p, Puzzle) or len(pieces) > 1]
    return pieces


def _row(line: int, text: str) -> GridRow | None:
    """The cells of a line, however many. None if it is not even a damaged row."""
    if row := _fields(line, text) or _drawn(line, text):
        return row
    if "+" in text and _RULE.fullmatch(text):
        return None
    groups = [group for group in _SEPARATORS.split(text) if group]
    symbols = "".join(groups)
    count = sum(symbol in _SYMBOLS for symbol in symbols)
    if count < 5 or count <= 1.5 * (len(symbols) - count):
        return None
    if (count < 40 or sum(map(str.isdigit, symbols)) < 8) and _WORD.search(text):
        return None
    fault = _grouping_fault(groups) or _stranger(symbols) or _size_fault(symbols)
    if not fault and _EMPTY_FIELD.search(text.strip(",; ")):
        fault = "some fields are empty and others hold several cells, so the columns are unclear"
    return GridRow(line, symbols, fault)


def _fields(line: int, text: str) -> GridRow | None:
    """A spreadsheet row or table row, with one cell in each field."""
    for delimiter in ",;\t|":
        fields = text.split(delimiter)
        if delimiter == "|" and len(fields) > 10 and not (fields[0] + fields[-1]).strip():
            fields = fields[1:-1] if len(fields) == 11 else [f for f in fields[1:-1] if f]
        if len(fields) < (8 if delimiter in "\t|" else 5):
            continue
        cells = [field.strip().strip("\"'").strip() or EMPTY for field in fields]
        odd = [cell for cell in cells if len(cell) > 1 or cell not in _SYMBOLS + EMPTY]
        if not odd:
            return GridRow(line, "".join(cells), fields=True)
        if len(odd) == 1 and sum(cell in _SYMBOLS for cell in cells) >= 3:
            if not _SEPARATORS.search(odd[0]):
                fault = f"the field {odd[0][:20]!r} is neither a digit from 1 to 9 nor a blank"
                return GridRow(line, "".join(cell[0] for cell in cells), fault)
    return None


def _drawn(line: int, text: str) -> GridRow | None:
    """A row whose blanks are spaces, where the boxes or the length show which cell is which."""
    if not re.fullmatch(r"[1-9 |]++\s*", text):
        return None
    if "|" not in text:
        fits = len(text) in (9, 81) and EMPTY in text and text.strip()
        return GridRow(line, text, by_position=True) if fits else None
    boxes = text.split("|")
    if len(boxes) == 5 and not (boxes[0] + boxes[4]).strip():
        boxes = boxes[1:4]
    if len(boxes) != 3 or sum(map(str.isdigit, text)) >= 9:
        return None
    width = len(boxes[1])
    boxes = [boxes[0].rjust(width), boxes[1], boxes[2].rstrip().ljust(width)]
    spacings = {3: [(0, 1)], 5: [(0, 2)], 6: [(0, 2), (1, 2)], 7: [(1, 2)], 9: [(1, 3)]}
    for first, step in spacings.get(width, []):
        symbols = "".join(box[first::step] for box in boxes)
        if len(symbols) == 9 and symbols.replace(" ", "") == re.sub(r"\D", "", text):
            return GridRow(line, symbols, by_position=True)
    return GridRow(
        line, EMPTY * 9, "the spacing does not show which cells are blank; write . for each"
    )


def _grouping_fault(groups: list[str]) -> str:
    sizes = [len(group) for group in groups]
    if len(groups) == 9 and len(set(sizes)) > 1 and sum(sizes) < 60:
        return "a cell holds several digits; pencil marks cannot be told from clues"
    if sum(sizes) == 81 and len(set(sizes)) > 1:
        return "the 81 cells come in groups of unequal length, so the rows are unclear"
    if sum(sizes) == 9 and len(groups) > 1:
        if not {3, 6} <= {sum(sizes[:end]) for end in range(len(sizes))}:
            return "the cells are not grouped by box, so the columns are unclear"
    return ""


def _stranger(symbols: str) -> str:
    odd = next((symbol for symbol in symbols if symbol not in _SYMBOLS), None)
    if odd is None:
        return ""
    if odd == "\ufffd":
        return "a character here is not UTF-8; save the file as UTF-8, or write . for each blank"
    if len(symbols) in (16, 25, 256):
        return _size_fault(symbols)
    return f"{odd!r} is neither a digit from 1 to 9 nor a blank"


def _size_fault(symbols: str) -> str:
    # Ten may be a row number and nine cells, which only the whole grid can show.
    return "" if len(symbols) in (9, 10, 81) else wrong_size(len(symbols))


def wrong_size(count: int) -> str:
    if count == 256:
        return "256 cells, as in a 16x16 grid; only 9x9 Sudoku is supported"
    other_size = "; only 9x9 Sudoku is supported" if count in (16, 25, 36) else ""
    return f"{count} cells, but a row has 9 and a whole puzzle 81{other_size}"


def _sized(row: GridRow) -> Piece:
    """Anything much too long for a row stands alone, as a puzzle or a failed one."""
    if len(row.symbols) < 50 or not row.symbols.strip("-"):
        return row
    if row.fault:
        return Malformed(row.line, row.fault)
    trailing_comma = row.symbols[81:] == EMPTY and EMPTY not in row.symbols[:81]
    if len(row.symbols) == 81 or trailing_comma:
        return Puzzle.written_as(row.line, row.symbols[:81])
    return row if row.doubtful else Malformed(row.line, wrong_size(len(row.symbols)))


def _leftover(line: int, text: str, damaged: GridRow | None) -> list[Piece]:
    """A line that is no sound row as it stands."""
    if not _SEPARATORS.sub("", text.replace("|", "+")):
        return [Break.GAP]
    if _RULE.fullmatch(text) and (damaged is None or re.search(r"[-=+~]|^[*_\s|]+$", text)):
        return []
    if code := _CODE.search(text):
        # `grid = ["53..7....",` and `Easy: 5 3 . . 7 ...` hold cells; `Seed: 123456789` does not.
        value = _CODE.sub("", text)
        row = _row(line, value.strip())
        quoted = re.match(r"""\s*[\[({]*["']""", value) and not re.search(r'"\s*:', code[0])
        if row and (len(row.symbols) >= 50 or (quoted and not row.fault)):
            return [_sized(row)]
    if damaged is None:
        return [Break.TITLE]
    if line == 1 and text.strip().isdigit() and len(text.strip()) < 8:
        return [Break.TITLE]  # the number of puzzles
    return [_sized(damaged)]
