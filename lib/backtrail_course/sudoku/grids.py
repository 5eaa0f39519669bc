"""From rows to grids. Where the rows could make two different grids, they make none."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from backtrail_course.sudoku.entries import EMPTY, Entry, GridRow, Malformed, Puzzle
from backtrail_course.sudoku.lines import Break, Piece, wrong_size
from backtrail_course.sudoku.rules import DIGITS

ROW_LIMIT = 90_000  # unbroken rows are held in memory: one missing row would shift all the rest
_HEADING = (
    "this looks like a heading that numbers the columns, with only 8 rows under it; "
    "if it is the first row, write the puzzle on one line"
)


def assemble(pieces: Iterable[Piece]) -> Iterator[Entry]:
    """Join paragraphs of rows into grids: a blank line may end a band as well as a grid."""
    held: list[GridRow] = []
    widest_gap = 0
    double_spaced = False
    for gap, paragraph in _paragraphs(pieces):
        if not isinstance(paragraph, list):
            yield from _grids(held)
            held = []
            if not isinstance(paragraph, Break):
                yield paragraph
            continue
        # Double-spaced rows are held like unbroken ones, so that one too many is noticed.
        double_spaced = len(paragraph) == 1 and (double_spaced or not held)
        overfull = len(held) >= ROW_LIMIT if double_spaced else _count(held + paragraph) > 9
        set_apart = 0 < widest_gap < gap and _count(held) > 3
        if held and (overfull or set_apart):
            yield from _grids(held)
            held = []
        widest_gap = max(widest_gap, gap) if held else 0
        double_spaced = len(paragraph) == 1 and (double_spaced or not held)
        held += paragraph
        if not double_spaced and _count(held) >= 9:
            yield from _grids(held)
            held = []
    yield from _grids(held)


def _paragraphs(pieces: Iterable[Piece]) -> Iterator[tuple[int, list[GridRow] | Entry | Break]]:
    """Runs of rows, each with the number of blank lines above it, and what lies between them."""
    rows: list[GridRow] = []
    gap = 0
    for piece in pieces:
        if isinstance(piece, GridRow):
            if len(rows) < ROW_LIMIT:
                rows.append(piece)
            else:
                cause = f"over {ROW_LIMIT:,} rows without a break; put a blank line between grids"
                rows[0] = GridRow(rows[0].line, "", cause)
            continue
        if rows:
            yield gap, rows
            rows, gap = [], 0
        if piece is Break.GAP:
            gap += 1
        else:
            yield 0, piece
    if rows:
        yield gap, rows


def _count(rows: list[GridRow]) -> int:
    """How many of the rows are certainly part of a grid."""
    sure = [row for row in rows if not row.doubtful]
    return len(sure) - (bool(sure) and sure[0].counts_columns)


def _grids(rows: list[GridRow]) -> Iterator[Entry]:
    if rows and not rows[0].symbols:  # the row limit was passed
        yield Malformed(rows[0].line, rows[0].fault)
        return
    rows = _without_rules(rows)
    sure = [row for row in rows if not row.doubtful]
    if not sure:
        if len(rows) == 9 and len(rows[0].symbols) == 9:
            yield _grid(rows)
        return
    bodies = [rows]
    if sure[0].counts_columns:
        bodies.append(rows[rows.index(sure[0]) + 1 :])
    readings = {
        tuple(body[index].symbols for index in layout): [body[index] for index in layout]
        for body in bodies
        for layout in _layouts([not row.doubtful for row in body])
    }
    if not readings and _count(rows) == 9:
        readings = {(): sure[-9:]}
    if len(readings) == 1:
        [reading] = readings.values()
        for top in range(0, len(reading), 9):
            nine = reading[top : top + 9]
            grid = _grid(nine)
            if nine[0] is sure[0] and isinstance(grid, Puzzle) and _is_heading(nine, grid):
                grid = Malformed(grid.line, _HEADING)
            yield grid
    elif len(sure) > 9 and {len(row.symbols) for row in sure} == {len(sure)}:
        yield Malformed(sure[0].line, _other_size(len(sure)))
    elif faulty := next((row for row in sure if row.fault), None):
        yield Malformed(faulty.line, faulty.fault)
    elif readings:
        yield Malformed(rows[0].line, _unclear("row"))
    elif odd := next((row for row in sure if len(row.symbols) != 9 and not row.fields), None):
        yield Malformed(odd.line, wrong_size(len(odd.symbols)))
    elif len(sure) == len(sure[0].symbols):
        yield Malformed(sure[0].line, _other_size(len(sure)))
    else:
        found = "1 row" if len(rows) == 1 else f"{len(rows)} rows"
        cause = f"{found} from here to line {rows[-1].line}, but a grid has 9"
        yield Malformed(rows[0].line, cause)


def _other_size(side: int) -> str:
    return f"a {side}x{side} grid; only 9x9 Sudoku is supported"


def _is_heading(rows: list[GridRow], grid: Puzzle) -> bool:
    """Return whether a first row that counts is drawn unlike the rest, or clashes with them."""
    if not rows[0].counts_columns:
        return False
    top, below = grid.cells[:9], grid.cells[9:]
    clashes = any(
        digit in below[column::9]
        or any(digit in below[row + column // 3 * 3 :][:3] for row in (0, 9))
        for column, digit in enumerate(top)
        if digit in DIGITS
    )
    has_other_blank = "0" in rows[0].symbols and bool(_blanks_used(rows[1:]) - {"0"})
    return clashes or has_other_blank or all(row.bars > rows[0].bars for row in rows[1:])


def _blanks_used(rows: Iterable[GridRow]) -> set[str]:
    used = {symbol for row in rows if not row.doubtful for symbol in row.symbols.strip()}
    return used - set(DIGITS)


def _without_rules(rows: list[GridRow]) -> list[GridRow]:
    """A line of stars, say, is a row only in a grid that writes its blanks as stars."""
    used = _blanks_used(rows) or {EMPTY, "*", "_"}
    return [row for row in rows if not row.doubtful or set(row.symbols) <= used]


def _layouts(written: list[bool]) -> list[list[int]]:
    """Each way to pick nines of rows (or columns) that leaves out only evenly spaced empty ones."""
    needed = {index for index, is_written in enumerate(written) if is_written}
    if not needed:
        return []
    layouts = []
    first, last = min(needed), max(needed)
    starts = range(max(first - 10, 0), first + 1)
    for start, between_bands, between_grids in product(starts, (0, 1), range(4)):
        offsets = [place + place // 3 * between_bands for place in range(9)]
        tops = range(start, last + 1, offsets[-1] + 1 + between_grids)
        grids = [[top + offset for offset in offsets] for top in tops]
        layout = [index for grid in grids for index in grid]
        if layout[-1] < len(written) and needed.issubset(layout):
            if not any(needed.isdisjoint(grid) for grid in grids):
                layouts.append(layout)
    return [layout for layout in layouts if len(layout) == len(needed)] or layouts


def _grid(rows: list[GridRow]) -> Entry:
    """Nine rows as a puzzle."""
    for row in rows:
        if row.fault:
            return Malformed(row.line, row.fault)
    widths = {len(row.symbols) for row in rows}
    if len(widths) == 1 and widths != {9}:
        if "".join(row.symbols[0] for row in rows) in (DIGITS, "012345678"):  # numbered rows
            rows = [replace(row, symbols=row.symbols[1:]) for row in rows]
        columns = zip(*(row.symbols for row in rows), strict=True)
        layouts = _layouts([set(column) != {EMPTY} for column in columns])
        readings = {
            tuple("".join(row.symbols[index] for index in layout) for row in rows)
            for layout in layouts
        }
        if _blanks_used(rows) - {EMPTY}:  # blanks are written out, so empty columns are margins
            readings = {reading for reading in readings if EMPTY not in reading[0]} or readings
        if len(readings) > 1:
            return Malformed(rows[0].line, _unclear("column"))
        for reading in readings:
            rows = [replace(row, symbols=new) for row, new in zip(rows, reading, strict=True)]
    written_blanks = _blanks_used(rows) - {EMPTY}
    for row in rows:
        # After nine written cells, one more delimiter can only be a stray.
        stray = row.symbols[9:] == EMPTY and EMPTY not in row.symbols[:9] and written_blanks
        if len(row.symbols) != 9 and not stray:
            return Malformed(row.line, wrong_size(len(row.symbols)))
        lone_gap = row.symbols[8] == EMPTY and EMPTY not in _blanks_used(rows)
        if written_blanks and EMPTY in row.symbols[:9] and (row.by_position or lone_gap):
            cause = f"a cell is left empty, but other blanks are written {min(written_blanks)!r}"
            return Malformed(row.line, cause)
    return Puzzle.written_as(rows[0].line, "".join(row.symbols[:9] for row in rows))


def _unclear(kind: str) -> str:
    return (
        f"there are more than 9 {kind}s, and it is unclear which empty ones belong to the grid; "
        f"delete the others, or write 0 for each blank"
    )
