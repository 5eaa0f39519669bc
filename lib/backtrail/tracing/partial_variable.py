"""Find which of the student's variables is the partial answer, by what it does in the run."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

from backtrail.puzzles.boards import DrawnBoard, Marks
from backtrail.tracing.run import Call, Run
from backtrail.tracing.variables import Variables

SAMPLE = 400  # moments looked at to choose a variable


@dataclass
class Partial:
    """A variable, read as marks on a board.

    A search that overwrites or swaps in a list of fixed length has decided only its start, up to
    the index in the variable `upto`.
    """

    board: DrawnBoard
    name: str
    upto: str | None = None
    _read: dict[tuple[int, int | None], Marks | None] = field(default_factory=dict, repr=False)

    def marks(self, variables: Variables) -> Marks | None:
        """The marks at one moment, or None if the variable is missing or makes no sense."""
        if self.name not in variables:
            return None
        value, end = variables[self.name], variables.get(self.upto or "")
        if self.upto and (type(end) is not int or not isinstance(value, list)):
            return None
        key = id(value), end  # the run keeps each copy alive, and reuses it while it is unchanged
        if key not in self._read:
            self._read[key] = self.board.read(value[:end] if self.upto else value)
        return self._read[key]

    def fitting_part(self, variables: Variables) -> Marks:
        """The marks at one moment or, where the variable does not fit, those of its start."""
        if (marks := self.marks(variables)) is not None:
            return marks
        value = variables.get(self.name)
        if not isinstance(value, list | tuple | str | dict):
            return {}
        items = list(value.items()) if isinstance(value, dict) else value
        remake: Any = type(value)

        def start(length: int) -> Marks | None:
            return self.board.read(remake(items[:length]))

        most = variables.get(self.upto or "", len(items))
        lengths = range(1, 1 + (most if type(most) is int else 0))
        return start(bisect_left(lengths, True, key=lambda length: start(length) is None)) or {}

    def at_entry(self, call: Call) -> Marks:
        """The marks as a call begins; none if they cannot be read."""
        return self.marks(call.entry) or {}


def likely_partials(run: Run, board: DrawnBoard) -> list[Partial]:
    """Return the variables that behave like a partial answer, the likeliest first."""
    if edges := tree_edges(run):
        return _ranked([(_growth(p, edges), p) for p in _candidates(board, edges)])
    return by_variety(run, board, [event.variables for event in run.events[:SAMPLE]])


def tree_edges(run: Run) -> list[tuple[Call, Call]]:
    """Return the first pairs of a node and its child."""
    return list(islice(((node.above, node) for node in run.nodes if node.above), SAMPLE))


def holds_choices(run: Run, partial: Partial) -> bool:
    """Does it grow down the tree, unlike a work list, and not just pile up, as a memo does?"""
    if not run.profile or partial.board.knows_rules:
        return bool(run.profile)
    edges = tree_edges(run)
    marks = {node: partial.at_entry(node).items() for edge in edges for node in edge}
    steps_down = [(marks[parent], marks[child]) for parent, child in edges]
    if not all(a <= b for a, b in steps_down) or all(a == b for a, b in steps_down):
        return False
    drops = not all(marks[a] <= marks[b] for (_, a), (_, b) in pairwise(edges))
    eldest = dict(reversed(edges))
    return drops or all(marks[child] == marks[eldest[parent]] for parent, child in edges)


def by_variety(run: Run, board: DrawnBoard, moments: list[Variables]) -> list[Partial]:
    """Return the variables that show several states at these moments, the most varied first."""
    names = dict.fromkeys(name for variables in moments for name in variables)
    partials = [Partial(board, name) for name in names]
    return _ranked([(_variety(p, moments, run), p) for p in partials])


def _ranked(scored: list[tuple[float, Partial]]) -> list[Partial]:
    return [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score > 0]


def _candidates(board: DrawnBoard, edges: list[tuple[Call, Call]]) -> Iterator[Partial]:
    entries = [edges[0][0].entry, *(child.entry for _, child in edges)]
    names = dict.fromkeys(name for variables in entries for name in variables)
    yield from (Partial(board, name) for name in names)
    counters = [
        name
        for name in names
        if all(
            type(depth := parent.entry.get(name)) is int and child.entry.get(name) == depth + 1
            for parent, child in edges
        )
    ]
    for name in names:
        values = [variables.get(name) for variables in entries]
        lengths = {len(value) if isinstance(value, list) else 0 for value in values}
        if len(lengths) == 1 and lengths != {0} and board.read(values[0]) != {}:
            if any(a is not b for a, b in pairwise(values)):
                starts = (Partial(board, name, counter) for counter in counters)
                yield from (start for start in starts if _tells_branches_apart(start, edges))


def _tells_branches_apart(partial: Partial, edges: list[tuple[Call, Call]]) -> bool:
    assert partial.upto
    starts = {(a, repr(b.entry[partial.name][: b.entry[partial.upto]])) for a, b in edges}
    return len(starts) == len(edges)


def _growth(partial: Partial, edges: list[tuple[Call, Call]]) -> float:
    """A child of a partial answer has its parent's marks and more, and seldom breaks a rule."""
    score = 0.0
    for parent, child in edges:
        before, after = partial.marks(parent.entry), partial.marks(child.entry)
        if before is None or after is None or before == after:
            continue
        if not before.items() <= after.items():
            score -= 0.25 if len(after) >= len(before) else 1  # a faulty undo does this too
        elif partial.board.first_conflict(after, after.keys() - before.keys()):
            score += 0.5
        else:
            score += 1
    return score


def _variety(partial: Partial, moments: list[Variables], run: Run) -> float:
    """Without a tree: a variable that can nearly always be read, and shows the most states."""
    moments = [variables for variables in moments if partial.name in variables]
    readable = [marks for m in moments if (marks := partial.marks(m)) is not None]
    states = {frozenset(marks.items()): marks for marks in readable}.values()
    if len(readable) < 0.8 * len(moments):
        return 0
    arguments = run.calls[0].arguments
    if list(states) == [{}] and arguments.get(partial.name):
        return 0.5  # the puzzle as given, which is better than no board
    # A row of the input, or one bracket of it, may happen to read as marks.
    if all(is_part_of(m[partial.name], arguments) for m in moments):
        return 0
    # So may the working lists of a function that only judges a board.
    if isinstance(run.result, bool) and partial.name not in arguments:
        if any(map(partial.board.first_conflict, states)):
            return 0
    return len(states) - 1


def is_part_of(value: object, arguments: Variables) -> bool:
    return any(value in list(a) for a in arguments.values() if isinstance(a, list | tuple | str))
