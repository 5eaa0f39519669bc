"""Find chapter 07's stalling puzzle again, and count the branches that it costs.

Usage: python benchmarks/stalling.py [MOST_BRANCHES]
"""

import sys
from random import Random

from backtrail_course.chapters.ch07_propagation import demos, searches
from backtrail_course.chapters.ch07_propagation.find_conflict import find_conflict
from backtrail_course.chapters.ch07_propagation.hidden_singles import hidden_singles
from backtrail_course.chapters.ch07_propagation.positions import grid_of, state
from backtrail_course.sudoku.generator import full_grid

# 1, 2 and 3 are shut out of all but two cells of the top-left box.
TRAP = {(0, 3): 1, (0, 4): 2, (0, 5): 3, (1, 6): 1, (1, 7): 2, (1, 8): 3}
TRAP |= {(3, 0): 1, (5, 0): 2, (7, 0): 3}
CLUES = 14
STALL = 1_000_000  # branches


def candidate(seed: int) -> str:
    """The trap, with more clues from a generated grid."""
    rng = Random(seed)
    solved, cells = full_grid(rng), ["."] * 81
    for (row, col), digit in TRAP.items():
        cells[9 * row + col] = str(digit)
    for index in rng.sample(range(81), 81):
        trial = [*cells[:index], solved[index], *cells[index + 1 :]]
        is_free = cells[index] == "." and not (index < 27 and index % 9 < 3)
        if is_free and cells.count(".") > 81 - CLUES and not find_conflict(grid_of("".join(trial))):
            cells = trial
    return "".join(cells)


def stalls(puzzle: str) -> bool:
    """Stuck at once, with three candidates or more everywhere, and only the cure gets out."""
    grid, marks = state(grid_of(puzzle))
    if min(map(len, marks.values())) < 3 or hidden_singles(grid, marks, []):
        return False
    return cost(puzzle, searches.fewest_options, 3) == 2 and (
        all(searches.estimated_branches(puzzle, probes) > STALL for probes in (20, 200))
    )


def cost(puzzle: str, choose: searches.Chooser, most: int) -> int:
    return searches.branches(puzzle, choose, searches.SINGLES, most)


def main(most: int = 100_000) -> int:
    seed = next(seed for seed in range(2_000) if stalls(candidate(seed)))
    puzzle = candidate(seed)
    print(f"Seed {seed}: {puzzle}")
    for choose in (searches.fewest_options, searches.fewest_candidates):
        spent = cost(puzzle, choose, most)
        print(f"{choose.__name__}: {spent:,} branches{', unfinished' if spent == most else ''}")
    print(f"Estimated in all: {searches.estimated_branches(puzzle, 200):,.0f}")
    return int(puzzle != demos.STALLER)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
