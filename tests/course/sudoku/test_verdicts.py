from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrail_course.sudoku.generator import full_grid, generate
from backtrail_course.sudoku.verdicts import decide

FULL = full_grid(Random(0))


def solves(puzzle, grid):
    units = [grid[9 * n : 9 * n + 9] for n in range(9)] + [grid[n::9] for n in range(9)]
    units += [
        "".join(grid[corner + 9 * row :][:3] for row in range(3))
        for corner in (0, 3, 6, 27, 30, 33, 54, 57, 60)
    ]
    kept = all(clue in (".", digit) for clue, digit in zip(puzzle, grid, strict=True))
    return kept and all(sorted(unit) == list("123456789") for unit in units)


def both_ways(puzzle, take_any=False):
    """The verdict, on which the two solvers must agree down to the last statistic."""
    verdict = decide(puzzle, take_any=take_any)
    assert decide(puzzle, take_any=take_any, listen=lambda event: None) == verdict
    assert all(solves(puzzle, grid) for grid in verdict.solutions)
    return verdict


@given(st.integers(0, 10**6), st.integers(0, 45), st.booleans(), st.booleans())
def test_the_solvers_agree(seed, clues, spoil, take_any):
    rng = Random(seed)
    grid, kept = full_grid(rng), rng.sample(range(81), clues)
    cells = [grid[cell] if cell in kept else "." for cell in range(81)]
    if spoil:
        cells[rng.randrange(81)] = rng.choice("123456789")
    verdict = both_ways("".join(cells), take_any)
    assert spoil or verdict.solutions


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        (1, "1 appears twice in row 1, at r1c1 and r1c2"),
        (72, "1 appears twice in column 1, at r1c1 and r9c1"),
        (20, "1 appears twice in box 1, at r1c1 and r3c3"),
    ],
)
def test_clashing_clues_are_named_without_a_search(second, reason):
    verdict = both_ways("".join("1" if cell in (0, second) else "." for cell in range(81)))
    assert (verdict.status, verdict.reason, verdict.stats.rounds) == ("contradictory", reason, 0)


def test_a_full_grid_is_validated():
    assert both_ways(FULL).status == "solved"
    assert both_ways(FULL[1] + FULL[0] + FULL[2:]).status == "contradictory"


def test_a_cell_without_candidates_is_unsolvable():
    assert both_ways("12345678." + "........9" + "." * 63).status == "unsolvable"


def test_a_second_solution_is_sought_unless_any_will_do():
    verdict = both_ways("." * 81)
    assert (verdict.status, len(set(verdict.solutions)), verdict.unique) == ("multiple", 2, False)
    verdict = both_ways("." * 81, take_any=True)
    assert (verdict.status, verdict.unique) == ("solved", None)
    assert both_ways(generate(Random(0), "hard"), take_any=True).unique is None


def test_tdoku_verdicts(outside_data):
    lines = (outside_data / "sudoku" / "tdoku_test_puzzles.txt").read_text().split()
    assert len(lines) == 43
    for line in lines:
        puzzle, count, *solution = line.split(":")
        verdict = both_ways(puzzle)
        assert verdict.status == {"0": "unsolvable", "1": "solved"}.get(count, "multiple")
        assert len(set(verdict.solutions)) == min(int(count), 2)
        assert not solution or verdict.solutions == solution


def shuffled(puzzle, rng):
    """The same puzzle with its digits renamed, and its rows and columns in another order."""
    rows, columns = (
        [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]
        for _ in range(2)
    )
    renamed = puzzle.translate(str.maketrans("123456789", "".join(rng.sample("123456789", 9))))
    return "".join(renamed[9 * row + column] for row in rows for column in columns)


def test_pathological_puzzles_take_few_guesses_however_they_are_shuffled(collection):
    rng = Random(0)
    puzzles = collection("norvig_pathological.tsv")
    for puzzle, status in zip(puzzles, ["multiple", "unsolvable"], strict=True):
        verdicts = [both_ways(puzzle), *(decide(shuffled(puzzle, rng)) for _ in range(300))]
        assert {verdict.status for verdict in verdicts} == {status}
        assert max(verdict.stats.guesses for verdict in verdicts) < 100


def test_singles_finish_the_published_share_of_17_clue_puzzles(collection):
    verdicts = [decide(puzzle) for puzzle in collection("royle17_sample1004.txt")]
    assert all(verdict.unique for verdict in verdicts)
    share = sum(verdict.stats.guesses == 0 for verdict in verdicts) / len(verdicts)
    assert share == pytest.approx(0.446, abs=0.03)
