"""Three searches of a monotone grid, written to count their own work."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from .fits import Grid

State = tuple[int | None, ...]  # the cells in reading order


class Work(NamedTuple):
    completions: int
    visits: int  # arrivals at a partly filled grid, repeats included
    tried: int  # values considered for a cell


class MonotoneGrid:
    def __init__(self, grid: Grid) -> None:
        self.start: State = tuple(value for row in grid for value in row)
        self.largest = grid[-1][0] or 0
        cells = [divmod(index, len(grid[0])) for index in range(len(self.start))]
        # For each cell: the cells that must be smaller, with how many steps away they are.
        self.smaller = [
            {i: row - r + c - col for i, (r, c) in enumerate(cells) if r <= row and c >= col}
            for row, col in cells
        ]
        self._lines = [
            [
                (i, i in self.smaller[index])
                for i, (r, c) in enumerate(cells)
                if (r == row) != (c == col)
            ]
            for index, (row, col) in enumerate(cells)
        ]

    def fitting(self, state: State, cell: int) -> range:
        """The values that `fits` accepts, without the wait of asking it about each."""
        low, high = 0, self.largest
        for other, is_smaller in self._lines[cell]:
            if (value := state[other]) is not None:
                if is_smaller:
                    low = max(low, value + 1)
                else:
                    high = min(high, value)
        return range(low, high)

    def bounds(self, state: State, cell: int) -> range:
        """The values that leave room for every cell between this one and each filled one."""
        low = max(steps + (state[other] or 0) for other, steps in self.smaller[cell].items())
        high = min(
            value - self.smaller[other][cell]
            for other, value in enumerate(state)
            if value is not None and cell in self.smaller[other]
        )
        return range(low, high + 1)


def any_cell_next(grid: Grid) -> Work:
    puzzle = MonotoneGrid(grid)
    visited, waiting = {puzzle.start}, [puzzle.start]
    completions, visits, tried = 0, 1, 0
    while waiting:
        state = waiting.pop()
        completions += None not in state
        for cell, held in enumerate(state):
            if held is None:
                before, after = state[:cell], state[cell + 1 :]
                children = {(*before, value, *after) for value in puzzle.fitting(state, cell)}
                tried += puzzle.largest
                visits += len(children)
                waiting += children - visited
                visited |= children
    return Work(completions, visits, tried)


def fixed_order(grid: Grid) -> Work:
    puzzle = MonotoneGrid(grid)
    return _in_reading_order(puzzle.start, puzzle.fitting, lambda values: puzzle.largest)


def within_bounds(grid: Grid) -> Work:
    puzzle = MonotoneGrid(grid)
    return _in_reading_order(puzzle.start, puzzle.bounds, len)


def _in_reading_order(
    start: State, values_for: Callable[[State, int], range], cost: Callable[[range], int]
) -> Work:
    work: Counter[str] = Counter()

    def visit(state: State) -> None:
        work["visits"] += 1
        if None not in state:
            work["completions"] += 1
            return
        cell = state.index(None)
        values = values_for(state, cell)
        work["tried"] += cost(values)
        for value in values:
            visit((*state[:cell], value, *state[cell + 1 :]))

    visit(start)
    return Work(work["completions"], work["visits"], work["tried"])
