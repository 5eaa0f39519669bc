"""Choose what the player draws. A guess that the run does not bear out is dropped."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sized
from itertools import pairwise
from typing import Any

from backtrail.core.contracts import Contract, Table
from backtrail.puzzles.boards import DrawnBoard, Marks
from backtrail.puzzles.boards.base import CellBoard
from backtrail.puzzles.boards.plain import PlainBoard, PlainGrid, PlainLists, Squares, plain_board
from backtrail.tracing.inferred_partial import inferred
from backtrail.tracing.partial_variable import (
    SAMPLE,
    Partial,
    is_part_of,
    likely_partials,
    tree_edges,
)
from backtrail.tracing.run import Call, Run
from backtrail.tracing.solutions import Solutions, find_solutions

MOST_GUESSES = 6


def choose_board(
    run: Run, board: DrawnBoard | None, contract: Contract | None, state: str = ""
) -> tuple[Partial | None, Solutions]:
    """Return the variable to draw, which is `state` if that is given, and the solutions to show.

    With no `board`, the variable is drawn as a plain row or grid.
    """
    if board and run.events:
        guesses = [each for each in likely_partials(run, board) if state in ("", each.name)]
        chosen = _first_borne_out(run, guesses[:MOST_GUESSES], contract)
        if chosen and _has_other_values(run, chosen[0]):
            return choose_board(run, None, contract, chosen[0].name)
        if not chosen and not state and (guess := inferred(run, board)):
            chosen = _first_borne_out(run, [guess], contract)
        if chosen and not board.knows_rules and _hides_changes(run, chosen[0]):
            return choose_board(run, None, contract, chosen[0].name)
        if chosen or not state:
            return chosen or (None, find_solutions(run, None, contract))
    solutions = find_solutions(run, None, contract)
    partial = _as_plain(run, state) if state else _plain_guess(run, solutions)
    if partial and not solutions.found and not run.cut:
        solutions = find_solutions(run, partial, contract)
    return partial, solutions


def _first_borne_out(
    run: Run, guesses: list[Partial], contract: Contract | None
) -> tuple[Partial, Solutions] | None:
    """Return a guess that shows each answer as it is found or, failing that, a plausible one."""
    plausible = []
    for guess in guesses:
        solutions = find_solutions(run, guess, contract)
        agreements = _agreements(run, guess, solutions)
        if not all(agreements) or not _keeps_its_choices(run, guess):
            continue
        if agreements:
            return guess, solutions
        if _is_plausible(run, guess, solutions, contract):
            plausible.append((guess, solutions))
    if not run.profile:  # a loop's own lists may read as marks by chance
        plausible.sort(key=lambda pair: not _is_returned(run, pair[0].name))
    if run.result and not run.profile:
        plausible.sort(key=lambda pair: pair[0].name not in run.calls[0].arguments)
    return next(iter(plausible), None)


def _has_other_values(run: Run, guess: Partial) -> bool:
    """Does it hold values that the board has no way to show, such as colours counted from 1?"""
    held = [node.entry for edge in tree_edges(run) for node in edge]
    sized = [each for each in held if isinstance(each.get(guess.name), Sized)]
    room = max([guess.board.size, *(len(each[guess.name]) for each in sized[:1])])
    return any(len(each[guess.name]) <= room and guess.marks(each) is None for each in sized)


def _hides_changes(run: Run, guess: Partial) -> bool:
    """Does it change on the way down, while the board stays empty?"""
    edges = tree_edges(run)
    changes = any(a.entry.get(guess.name) != b.entry.get(guess.name) for a, b in edges)
    return changes and not any(guess.at_entry(node) for edge in edges for node in edge)


def _agreements(run: Run, guess: Partial, solutions: Solutions) -> list[bool]:
    """Return, for each answer that fits the board, whether it is there when it is found."""
    board, agreements = guess.board, []
    for index, answer in solutions.found.items():
        marks = guess.marks(run.events[index].variables)
        if (whole := board.read(answer)) and marks:
            same = marks.items() <= whole.items() or board.summary(marks) == board.summary(whole)
            agreements.append(same)
    return agreements


def _keeps_its_choices(run: Run, guess: Partial) -> bool:
    """A list that grows at its front moves its earlier choices to other spots."""
    edges = ((guess.at_entry(a), guess.at_entry(b)) for a, b in tree_edges(run))
    return all(old.items() <= new.items() for old, new in edges if len(old) < len(new))


def _is_plausible(
    run: Run, guess: Partial, solutions: Solutions, contract: Contract | None
) -> bool:
    """With no answer to go by: does the code accept nothing that the board would call illegal?"""
    if run.ending != "returned":
        return True  # the code is at fault, and the board is there to show how
    if not (edges := tree_edges(run)):
        own = [event.variables for event in run.events[:SAMPLE] if not event.call.is_helper]
        states = list(filter(None, map(guess.marks, own)))
        if guess.name in ("", *run.calls[0].arguments):
            kept = states if isinstance(contract, Table) else states[-1:]
            return not run.result or not any(map(guess.board.first_conflict, kept))
        if _is_returned(run, guess.name):
            return True  # a local search holds an answer that breaks rules, and mends it
        is_own = any(guess.name in variables for variables in own) and not solutions.handed_back
        return is_own and not any(map(guess.board.first_conflict, states))
    if guess.upto and len(edges[0][0].entry[guess.name]) != guess.board.size:
        return False
    branches: dict[Call, list[Marks]] = defaultdict(list)
    for parent, child in edges:
        if (marks := guess.at_entry(child)) != guess.at_entry(parent):
            branches[parent].append(marks)
    # A tally never drops what an elder branch added. Nor does a search that fails to undo.
    piles_up = any(a.items() <= b.items() for some in branches.values() for a, b in pairwise(some))
    sites = {child.called_at for _, child in edges}
    usual: dict[int | None, int] = {}  # the marks at each depth, before any can be left behind
    illegal = False
    for _, node in edges:
        marks = guess.at_entry(node)
        is_clean = len(marks) <= usual.setdefault(node.depth, len(marks))
        if is_clean and (not node.is_leaf or _looks_for_choices(node, sites)):
            illegal = illegal or bool(guess.board.first_conflict(marks))
    is_placed = isinstance(guess.board, CellBoard)  # a grid says where its marks go
    return (is_placed or not illegal) and not (piles_up and run.result)


def _is_returned(run: Run, name: str) -> bool:
    """Is it changed in place by the function that was called, which has a line to return it?"""
    lines = run.calls[0].function.statements.values()
    parts = [part for line in lines for part in ast.walk(line)]
    stores = (p.value for p in parts if isinstance(p, ast.Subscript) and type(p.ctx) is ast.Store)
    returned = (part.value for part in parts if isinstance(part, ast.Return) and part.value)
    return all(name in map(ast.unparse, nodes) for nodes in (stores, returned))


def _looks_for_choices(node: Call, sites: set[int]) -> bool:
    loops = {line for line, body in node.function.bodies.items() if not sites.isdisjoint(body)}
    return any(event.line in loops for event in node.events)


def _values(run: Run) -> dict[str, list[Any]]:
    """Return the values that each variable of the search takes, in order."""
    values: dict[str, dict[int, Any]] = defaultdict(dict)
    for event in run.events:
        if not event.call.is_helper and (event.call.node or not run.profile):
            for name, value in event.changes.items():
                values[name][id(value)] = value
    return {name: list(held.values()) for name, held in values.items()}


def _as_plain(run: Run, name: str, values: list[Any] | None = None) -> Partial | None:
    held = [value for value in values or _values(run).get(name, []) if value is not None]
    if len(held) > SAMPLE:  # enough to size the board
        longest = max(held, key=lambda value: len(value) if isinstance(value, Sized) else 0)
        held = [*held[:: len(held) // SAMPLE], longest]
    board = plain_board(name, held, list(run.calls[0].arguments.values())) if held else None
    return Partial(board, name) if board else None


def _plain_guess(run: Run, solutions: Solutions) -> Partial | None:
    """Return the list that follows the search most closely or, if none changes, an input."""
    answers = [*solutions.found.values(), *(a for b in solutions.handed_back.values() for a in b)]
    scored = []
    for name, values in _values(run).items():
        if isinstance(values[0], list | tuple | set | frozenset | dict):
            if not _collects(values, answers) and (guess := _as_plain(run, name, values)):
                score = sum(_activity(run, guess, values)) * _appeal(guess.board, values[-1])
                scored.append((score, guess))
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score > 0 else None


def _collects(values: list[Any], answers: list[Any]) -> bool:
    """Is it where the answers are kept, and not where they are built?"""
    if not answers or not isinstance(values[-1], list | set) or answers[0] in values:
        return False
    grows = all(len(a) <= len(b) for a, b in pairwise(values) if a and b)
    holds = any(answers[0] in list(value) for value in values if isinstance(value, list | set))
    return holds or (grows and not values[0] and len(values[-1]) == len(answers) > 1)


def _activity(run: Run, guess: Partial, values: list[Any]) -> Iterator[float]:
    arguments = run.calls[0].arguments
    if isinstance(values[0], list) and arguments.get(guess.name) == values[0]:
        yield 0.01
    if run.profile:
        for parent, child in tree_edges(run):
            before, after = guess.at_entry(parent), guess.at_entry(child)
            yield 0 if before == after else 1 if before.items() < after.items() else 0.3
    elif not isinstance(values[0], tuple):
        # A list that is worked on, and not one that is made anew at each turn.
        is_looped = any(guess.name in names for f in run.functions for names in f.loops.values())
        if not is_looped and not all(is_part_of(value, arguments) for value in values):
            yield (len(values) - 1) * (10 if _is_returned(run, guess.name) else 1)


def _appeal(board: DrawnBoard, value: Any) -> float:
    """Return a weight that prefers a path or a grid to the flags and sets that go with it."""
    assert isinstance(board, PlainBoard)
    if not board.is_legible:
        return 0
    if isinstance(value, set | frozenset):
        return 0.9 * isinstance(board, Squares)
    weight = 1.05 if isinstance(board, PlainGrid | PlainLists) else 1
    return weight * (0.8 if isinstance(value, dict) else 0.9 if board.blank == "False" else 1)
