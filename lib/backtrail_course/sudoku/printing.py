"""A verdict as text for people, or as JSON for programs."""

from typing import Any

from backtrail_course.sudoku.entries import Entry, Puzzle
from backtrail_course.sudoku.explaining import ExplainedStep
from backtrail_course.sudoku.rules import cell_name
from backtrail_course.sudoku.verdicts import Verdict


def as_json(entry: Entry, verdict: Verdict) -> dict[str, Any]:
    data: dict[str, Any] = {
        "line": entry.line,
        "puzzle": entry.cells if isinstance(entry, Puzzle) else None,
        "status": verdict.status,
        "reason": verdict.reason,
        "solution": verdict.solutions[0] if verdict.solutions else None,
        "unique": verdict.unique,
        "stats": vars(verdict.stats),
    }
    if verdict.status == "multiple":
        data["solutions"] = verdict.solutions
    if clash := verdict.clash:
        cells = [cell_name(cell) for cell in clash.cells]
        data["conflict"] = {"digit": clash.digit, "unit": clash.unit, "cells": cells}
    return data


def as_text(entry: Entry, verdict: Verdict) -> str:
    lines = [f"{verdict.status}: {verdict.reason}"]
    if not isinstance(entry, Puzzle):
        return lines[0]
    lines += _side_by_side(verdict.solutions or [entry.cells])
    if verdict.status == "multiple":
        first, second = verdict.solutions
        cell = next(cell for cell in range(81) if first[cell] != second[cell])
        lines.append(f"{cell_name(cell)} is {first[cell]} in one and {second[cell]} in the other.")
    if not verdict.clash:
        stats = verdict.stats
        lines.append(f"deductions: {stats.deductions}, propagation rounds: {stats.rounds}")
        lines.append(
            f"guesses: {stats.guesses}, depth: {stats.depth}, branches explored: {stats.branches}"
        )
    return "\n".join(lines)


def log_line(event: ExplainedStep) -> str:
    """A step, indented by the number of guesses that it rests on."""
    return "  " * event.depth + event.text


def _side_by_side(grids: list[str]) -> list[str]:
    return ["     ".join(parts) for parts in zip(*map(_drawn, grids), strict=True)]


def _drawn(grid: str) -> list[str]:
    boxes = [" ".join(grid[start : start + 3]) for start in range(0, 81, 3)]
    rows = [" | ".join(boxes[start : start + 3]) for start in range(0, 27, 3)]
    rule = "------+-------+------"
    return [*rows[:3], rule, *rows[3:6], rule, *rows[6:]]
