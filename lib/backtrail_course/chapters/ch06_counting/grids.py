"""Monotone grids for the exercises' inputs."""

from random import Random


def full_grid(rng: Random, rows: int, cols: int, step: int) -> list[list[int | None]]:
    """A grid that obeys the rules, each number at most `step` above the least it could be."""
    grid = [[0] * cols for _ in range(rows)]
    for row in range(rows):
        for col in reversed(range(cols)):
            above = grid[row - 1][col] if row else -1
            right = grid[row][col + 1] if col + 1 < cols else -1
            grid[row][col] = max(above, right) + 1 + rng.randint(0, step)
    return [list(row) for row in grid]
