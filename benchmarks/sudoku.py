"""Backtrail's Sudoku solver beside three compiled ones, and how its command scales.

    python benchmarks/sudoku.py [FOLDER]

FOLDER holds the public collections named in COLLECTIONS. The other solvers come with the `bench`
extra. Times are CPU time, so a busy machine disturbs them little. Linux and macOS only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from time import process_time

from backtrail_course.sudoku.entries import Puzzle
from backtrail_course.sudoku.reader import read_bytes
from backtrail_course.sudoku.rules import OPTIONS_OF, UNITS, filled, givens
from backtrail_course.sudoku.verdicts import decide

COLLECTIONS = {
    "top95": "norvig_top95.txt",
    "17-clue": "royle17_sample1004.txt",
    "forum-hardest": "forum_hardest_1106.txt",
}
Solver = Callable[[str], str]

# Exactly one option of each constraint. Variable n + 1 says that option n is chosen.
CLAUSES = [[option + 1 for option in options] for options in OPTIONS_OF] + [
    [-first - 1, -second - 1]
    for first, second in sorted({pair for some in OPTIONS_OF for pair in combinations(some, 2)})
]


def from_model(puzzle: str, model: list[int]) -> str:
    return filled(puzzle, (literal - 1 for literal in model if literal > 0))


def backtrail() -> Solver:
    return lambda puzzle: decide(puzzle, take_any=True).solutions[0]


def backtrail_unique() -> Solver:
    return lambda puzzle: decide(puzzle).solutions[0]


def minisat() -> Solver:
    from pysat.solvers import Minisat22

    reused = Minisat22(bootstrap_with=CLAUSES)

    def solve(puzzle: str) -> str:
        reused.solve(assumptions=[option + 1 for option in givens(puzzle)])
        return from_model(puzzle, reused.get_model())

    return solve


def picosat() -> Solver:
    import pycosat

    return lambda puzzle: from_model(
        puzzle, pycosat.solve([[option + 1] for option in givens(puzzle)] + CLAUSES)
    )


def cp_sat() -> Solver:
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1

    def solve(puzzle: str) -> str:
        model = cp_model.CpModel()
        ranges = [(1, 9) if clue == "." else (int(clue), int(clue)) for clue in puzzle]
        cells = [model.new_int_var(low, high, "") for low, high in ranges]
        for unit in UNITS:
            model.add_all_different([cells[cell] for cell in unit])
        solver.solve(model)
        return "".join(str(solver.value(cell)) for cell in cells)

    return solve


SOLVERS = {
    "backtrail --any": backtrail,
    "backtrail, proving uniqueness": backtrail_unique,
    "MiniSat, reused": minisat,
    "pycosat": picosat,
    "CP-SAT, one worker": cp_sat,
}


def load(path: Path) -> list[str]:
    return [entry.cells for entry in read_bytes([path.read_bytes()]) if isinstance(entry, Puzzle)]


def rate(make: Callable[[], Solver], puzzles: list[str], solutions: list[str]) -> float:
    """Puzzles a second, over whole passes that add up to at least a second."""
    seconds, passes = 0.0, 0
    while seconds < 1:
        solve = make()  # afresh, or MiniSat would remember these very puzzles
        started = process_time()
        answers = [solve(puzzle) for puzzle in puzzles]
        seconds += process_time() - started
        passes += 1
        if answers != solutions:
            raise SystemExit("the solvers disagree")
    return passes * len(puzzles) / seconds


def compare(name: str, puzzles: list[str]) -> None:
    verdicts = [decide(puzzle) for puzzle in puzzles]
    share = sum(verdict.stats.guesses == 0 for verdict in verdicts) / len(puzzles)
    print(f"\n{name}: {len(puzzles)} puzzles, of which singles alone finish {share:.1%}")
    print(f"  {'':30}{'puzzles/s':>10}{'x pycosat':>11}{'x MiniSat':>11}")
    solutions = [verdict.solutions[0] for verdict in verdicts]
    rates = {label: rate(make, puzzles, solutions) for label, make in SOLVERS.items()}
    for label, speed in rates.items():
        ratios = f"{speed / rates['pycosat']:11.2f}{speed / rates['MiniSat, reused']:11.2f}"
        print(f"  {label:30}{speed:10,.0f}{ratios}")


def run_command(*arguments: str) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of one run of the command."""
    command = [sys.executable, "-m", "backtrail_course", "sudoku", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def scale(puzzles: list[str]) -> None:
    start_up, _ = run_command(puzzles[0])
    print(f"The whole command with --json, less {start_up:.2f} s to start")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzles.txt"
        for copies in (10, 100):
            with path.open("w", encoding="ascii") as file:
                file.writelines(f"{puzzle}\n" for _ in range(copies) for puzzle in puzzles)
            seconds, megabytes = run_command(str(path), "--json")
            count = copies * len(puzzles)
            print(f"  {count:7,} puzzles{seconds - start_up:7.2f} s{megabytes:7.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the Sudoku solver.")
    default = Path(__file__).resolve().parents[2] / "shared" / "data" / "sudoku"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    folder = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"the puzzle collections are not in {folder}")
    # A child's peak memory starts from its parent's, so this runs before the other solvers load.
    scale(load(folder / COLLECTIONS["17-clue"]))
    print("\nThe whole command with --explain, start included")
    for puzzle in load(folder / "norvig_pathological.tsv"):
        print(f"  {decide(puzzle).status:12}{run_command(puzzle, '--explain')[0]:5.2f} s")
    for name, file in COLLECTIONS.items():
        compare(name, load(folder / file))


if __name__ == "__main__":
    main()
