"""The 9 by 9 Sudoku that is solved in place, and the questions asked of its board."""

from collections.abc import Iterator
from typing import Any

from backtrail.core.contracts import Case, Fault
from backtrail.core.values import Args, comparable, has_shape, show
from backtrail.puzzles.common import BoardInRows, BoardQuestion
from backtrail.puzzles.sudoku import Grid, blanks, rules


def _on_one_line(board: Grid) -> str:
    return " / ".join("".join(map(str, row)) for row in board)


class _SolvedInPlace(BoardInRows):
    """`Case.expected` is a solved board, or None if there is none."""

    def expect(self, value: Any, after: Args) -> Any:
        return after[0] if value else None

    def faults(self, case: Case, value: Any, after: Args) -> Iterator[Fault]:
        given, left = case.args[0], after[0]
        if not isinstance(value, int) or value not in (True, False):
            wanted = case.expected is not None
            say = f"It should return True or False: here, {wanted}. The solution goes in board."
            yield Fault("shape", say)
        elif not has_shape(left, ((int,) * 9,) * 9):
            yield Fault("shape", f"The board should stay nine lists of nine digits: {show(left)}.")
        elif value:
            yield from self._of_success(case, left)
        elif case.expected is not None:
            say = f"False says that there is no solution, but {_on_one_line(case.expected)} is one."
            yield Fault("missing", f"{say} {case.why}".strip(), answer=case.expected)
        elif comparable(left) != comparable(given):
            cells = (divmod(cell, 9) for cell in range(81))
            row, col = next((r, c) for r, c in cells if left[r][c] != given[r][c])
            yield Fault(
                "value",
                "False is right, but a failed search should leave the board as it was. "
                f"Row {row}, column {col} held {given[row][col]}, and now holds {left[row][col]}.",
            )

    def _of_success(self, case: Case, left: Grid) -> Iterator[Fault]:
        given = case.args[0]
        if case.expected is None:
            verdict = " This puzzle has no solution, so the result should be False."
        elif comparable(left) == comparable(given):
            verdict = " The board is just as it was given: the solution has to stay written in it."
        else:
            verdict = f" It left {_on_one_line(left)}."
        for rule, how, *_ in rules(left, given):
            say = f"True says that it is solved, but the board breaks the rule that {rule}: {how}."
            yield Fault("rule", say + verdict, rule, left)


FIRST_EMPTY = BoardQuestion(shape=(int | None, int | None), described="a pair", size=blanks)
FITS = BoardQuestion(size=lambda digit, row, col, board: (-blanks(board), row, col))
SOLVED = BoardQuestion()
# A board with nothing to fill in shows the least about a search, so it does not come first.
IN_PLACE = _SolvedInPlace(in_place=True, size=lambda board: blanks(board) or 3)
