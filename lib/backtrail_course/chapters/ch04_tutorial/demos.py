"""The chapter's five demonstrations, and its plot data."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from math import perm
from typing import Any

from backtrail.core.values import Args
from backtrail.puzzles.boards import make
from backtrail.tracing.recorder import Recorder
from backtrail.tracing.recording import Recording
from backtrail_course.chapters.growth import growth

from .fill_crossword import HOOK
from .graph_inputs import TRIANGLE
from .pictures import PICTURES
from .seat_people import seat_people
from .solve_sudoku import grid_of

SKELETON = [
    "if nothing is left to decide: save",
    "for each value of the next decision:",
    "    check: skip it if it breaks a rule",
    "    choose it",
    "    recurse",
    "    undo it",
]
SAVE, LOOP, CHECK, CHOOSE, RECURSE, UNDO = range(6)


def every_answer(
    rec: Recorder,
    spots: Sequence[int],
    values: Sequence[Any],
    records: Callable[[list[Any]], dict[str, object]] = lambda chosen: {},
) -> Recording:
    """The skeleton itself. `records` gives the variables to show beside the board."""
    chosen: list[Any] = []

    def extend() -> None:
        if len(chosen) == len(spots):
            rec.save(line=SAVE)
            return
        spot, stuck = spots[len(chosen)], True
        for value in values:
            if rec.attempt(spot, value, line=CHECK):
                stuck = False
                chosen.append(value)
                rec.place(spot, value, line=CHOOSE, variables=records(chosen))
                extend()
                chosen.pop()
                rec.undo(line=UNDO, variables=records(chosen))
        if stuck:
            rec.say(
                "A dead end: every value was rejected, so the latest choice must go.", line=LOOP
            )

    extend()
    return rec.finish()


def seating(seats: list[int]) -> Recording:
    board = make("seats", [["A", "B", "C"], [("A", "B")], {"C"}])
    return every_answer(Recorder("Three people in a row", board, code=SKELETON), seats, "ABC")


def triangle(k: int) -> Recording:
    rec = Recorder(f"A triangle with {k} colours", make("colouring", [TRIANGLE, k]), code=SKELETON)
    return every_answer(rec, range(3), range(k))


def queens() -> Recording:
    def records(columns: list[int]) -> dict[str, object]:
        return {
            "columns": list(columns),
            "row - col": [row - col for row, col in enumerate(columns)],
            "row + col": [row + col for row, col in enumerate(columns)],
        }

    board = make("queens", [4])
    rec = Recorder("Four queens", board, code=SKELETON, tries=False, variables=records([]))
    return every_answer(rec, range(4), range(4), records)


def sudoku(text: str) -> Recording:
    grid = grid_of(text)
    rec = Recorder("A 4 by 4 Sudoku", make("sudoku", [grid]), code=SKELETON)
    cells = [(row, col) for row in range(4) for col in range(4)]
    empty = [(row, col) for row, col in cells if not grid[row][col]]

    def three_checks(digit: int, row: int, col: int) -> dict[str, object]:
        holders = [(r, c) for r, c in cells if grid[r][c] == digit]
        return {
            "free in the row": all(r != row for r, _ in holders),
            "free in the column": all(c != col for _, c in holders),
            "free in the box": all((r // 2, c // 2) != (row // 2, col // 2) for r, c in holders),
        }

    def fill(index: int) -> bool:
        if index == len(empty):
            rec.save(line=SAVE, variables=dict.fromkeys(three_checks(0, 0, 0)))
            return True
        row, col = empty[index]
        for digit in range(1, 5):
            if rec.attempt((row, col), digit, line=CHECK, variables=three_checks(digit, row, col)):
                grid[row][col] = digit
                rec.place((row, col), digit, line=CHOOSE)
                if fill(index + 1):
                    return True
                grid[row][col] = 0
                rec.undo(line=UNDO, variables=dict.fromkeys(three_checks(0, 0, 0)))
        return False

    fill(0)
    return rec.finish("Every waiting call returns True at once, and nothing more is undone.")


def crossword() -> Recording:
    (board, slots), words = HOOK, ["AB", "BC", "BD", "ED"]
    names = ["the top slot", "the right slot", "the bottom slot"]
    used: list[str] = []
    drawn = make("crossword", [board, slots, words])
    rec = Recorder("A 2 by 2 crossword", drawn, code=SKELETON, candidates=words)

    def extras(line: int) -> dict[str, Any]:
        return {"line": line, "candidates": words, "in_use": list(used)}

    def fill(index: int) -> bool:
        if index == len(slots):
            rec.save(**extras(SAVE))
            return True
        slot, name = slots[index], names[index]
        for word in words:
            if word in used:
                rec.reject(slot, word, "it is in use already", where=name, **extras(CHECK))
            elif rec.attempt(slot, word, where=name, **extras(CHECK)):
                used.append(word)
                rec.place(slot, word, where=name, **extras(CHOOSE))
                if fill(index + 1):
                    return True
                used.pop()
                say = f"Undo {word}. Its {word[1]} goes, but the {word[0]} of {used[-1]} stays."
                rec.undo(say, **extras(UNDO))
        return False

    fill(0)
    return rec.finish("One answer is all that was asked for, so the search stops.")


def chain(size: int) -> Args:
    """People who will sit only beside their neighbours in the alphabet."""
    people = list("ABCDEFGH"[:size])
    return people, [(a, b) for a, b in combinations(people, 2) if ord(b) - ord(a) > 1], set()


def nodes_without_pruning(size: int) -> int:
    return sum(perm(size, seated) for seated in range(size + 1))


FROZEN = {
    **PICTURES,
    "seating": lambda: {
        "middle seat first": seating([1, 0, 2]),
        "from the left": seating([0, 1, 2]),
    },
    "triangle": lambda: {"two colours": triangle(2), "three colours": triangle(3)},
    "small-sudoku": lambda: {
        "eight clues": sudoku("1..4 .41. .14. 4..1"),
        "a wrong guess": sudoku(".2.. .142 24.3 .324"),
    },
    "crossword": crossword,
    "four-queens": queens,
    "seating-growth": partial(
        growth,
        "Seating people who will sit only in alphabetical order, or its reverse",
        "people",
        seat_people,
        {size: chain(size) for size in range(2, 9)},
        nodes_without_pruning,
    ),
}
