"""What the reader makes of a file, and the symbols that it knows."""

from dataclasses import dataclass

from backtrail_course.sudoku.rules import BLANK, DIGITS

EMPTY = " "  # an empty field, or the space where a drawn grid has no digit
BLANKS = ".0_*Xx?·•-"
_TO_DOTS = str.maketrans(dict.fromkeys(BLANKS + EMPTY, BLANK))


@dataclass(frozen=True)
class Puzzle:
    line: int  # where it starts, counting from 1
    cells: str  # 81 digits and dots

    @classmethod
    def written_as(cls, line: int, symbols: str) -> "Puzzle":
        return cls(line, symbols.translate(_TO_DOTS))


@dataclass(frozen=True)
class Malformed:
    line: int
    cause: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


Entry = Puzzle | Malformed


@dataclass(frozen=True, slots=True)
class GridRow:
    """What looks like one row of a grid. Its neighbours settle whether it is."""

    line: int
    symbols: str  # one character per cell, as written
    fault: str = ""
    fields: bool = False  # from a spreadsheet, so it may have columns besides the grid's
    by_position: bool = False  # its blanks were told by counting spaces
    bars: int = 0  # upright lines drawn in it

    @property
    def doubtful(self) -> bool:
        """Whether it could as well be a spacer or a ruled line as a row of blanks."""
        return not self.fault and not self.symbols.strip(EMPTY + "-_*")

    @property
    def counts_columns(self) -> bool:
        """Whether it could be a heading that numbers the columns."""
        return self.symbols.strip() in (DIGITS, "012345678")
