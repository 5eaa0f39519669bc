"""Label the nodes of a search that has no puzzle's board with the choices that led to them.

There are several ways to see a choice. The first that fits every node, and tells the branches of
a node apart, labels the whole tree.
"""

import ast
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from backtrail.core.values import show
from backtrail.puzzles.boards import Marks
from backtrail.puzzles.boards.drawing import shorten
from backtrail.puzzles.boards.partial_answers import new_marks
from backtrail.puzzles.boards.plain import PlainGrid
from backtrail.tracing.function_source import Function
from backtrail.tracing.inferred_partial import argument_choice
from backtrail.tracing.inspected_spots import number_at
from backtrail.tracing.partial_variable import Partial
from backtrail.tracing.run import Call, Run

SKIP = "skip"
LETTERS_SHOWN = 9  # of a label, by the player
Way = Callable[[Call], str | None]


def find_labels(run: Run, partial: Partial | None, most: int) -> dict[Call, str]:
    """Return a label for each of the first `most` nodes below the root."""
    nodes = [call for call in run.calls if call.depth][:most]
    fallback: dict[Call, str] = {}
    for way in _ways(nodes, partial) if nodes else ():
        labels = {}
        for node in nodes:
            if (label := way(node)) is None:
                break
            labels[node] = label
        else:
            branches = defaultdict(list)
            for node in nodes:
                branches[node.above].append(shorten(labels[node], LETTERS_SHOWN))
            forks = [len(set(some)) / len(some) for some in branches.values() if len(some) > 1]
            if not forks or sum(forks) > 0.7 * len(forks):
                return labels
            fallback = fallback or labels
    return fallback


def label_on_board(node: Call, partial: Partial, new: Marks) -> str:
    """Return the choice that led to a node, among the marks that are `new` since its parent."""
    board = partial.board
    if len(new) > 1 and node.parent and not board.choices_span_cells:
        # What the caller had already worked out was forced, and the mark left over was chosen.
        before = node.parent.event_before(node.events[0]).before
        for known in filter(None, map(board.read, before.values())):
            if len(rest := new_marks(known, new)) == 1:
                new = rest
    if len(new) == 1 and partial.marks(node.entry) and not board.choices_span_cells:
        return board.label(*next(iter(new.items())))
    return loop_choice(node) or "".join(new.values())


def _ways(nodes: list[Call], partial: Partial | None) -> Iterator[Way]:
    def written(node: Call) -> Marks:
        before = partial.at_entry(node.above) if partial and node.above else {}
        after = partial.at_entry(node) if partial else {}
        # With fewer marks, what is left of the input has only moved up.
        return {} if len(after) < len(before) else new_marks(before, after)

    def value(node: Call) -> str | None:
        new = list(written(node).values())
        return None if len(new) > 1 else new[0] if new else SKIP

    def value_from_loop(node: Call) -> str | None:
        return text if (text := value(node)) in {*map(_label, node.loop_values.values())} else None

    def cell(node: Call) -> str | None:
        return next(iter(new)) if len(new := written(node)) == 1 else None

    yield lambda node: _item(node, bool(written(node)))
    yield from (value_from_loop, _square)
    if partial and isinstance(partial.board, PlainGrid):
        yield cell
    if any(map(written, nodes)):
        yield value
    yield loop_choice
    for name in nodes[0].arguments:
        yield functools.partial(_moved, name)
    for name in nodes[0].arguments:
        yield functools.partial(_argument, name)


def _label(value: object) -> str:
    return value if isinstance(value, str) else show(value, 12)


def loop_choice(node: Call) -> str | None:
    """Return the value of the nearest loop from which the node was called."""
    return next(map(_label, node.loop_values.values()), None)


def _moved(name: str, node: Call) -> str | None:
    if node.above and node.above.arguments.get(name) == node.arguments.get(name):
        return SKIP if isinstance(node.arguments.get(name), list | tuple | str | set) else None
    moved = argument_choice(name, node)
    return None if moved is None or isinstance(moved, list) else _label(moved)


def _argument(name: str, node: Call) -> str | None:
    return _label(node.arguments[name]) if name in node.arguments else None


def _square(node: Call) -> str | None:
    """Return "row,col" where the call is told which square to go to."""
    pair = [node.arguments.get(name) for name in _coordinates(node.function)]
    return "{},{}".format(*pair) if [type(each) for each in pair] == [int, int] else None


def _item(node: Call, wrote: bool) -> str | None:
    """Return the item behind an index: `numbers[i]`, whether a loop picks it or a call takes it."""
    caller = node.parent
    if not caller or _coordinates(node.function):
        return None
    held, loop = caller.event_before(node.events[0]).variables, node.loop_values
    items: dict[str, set[str]] = {}
    for lookup in _lookups(caller.function):
        owner, *indexes = (n.id for n in ast.walk(lookup) if isinstance(n, ast.Name))
        row: Any = held.get(owner)
        at = number_at(lookup.slice, held)
        if at is not None and isinstance(row, list | tuple | str) and 0 <= at < len(row):
            is_given = row == caller.entry.get(owner) and type(row[at]) in (int, str)
            if is_given and (not loop or loop.keys() & indexes):
                items[_label(row[at])] = {owner, *indexes}
    if len(items) != 1:
        return None
    [(item, names)] = items.items()
    others = (name for name in node.arguments if name not in names)
    takes = wrote or any(caller.arguments.get(name) != node.arguments[name] for name in others)
    return item if loop or takes else SKIP


def _parts(function: Function) -> Iterator[ast.AST]:
    for line in function.span[1:]:
        yield from ast.walk(function.statements[line]) if line in function.statements else ()


@functools.lru_cache(maxsize=8)
def _lookups(function: Function) -> list[ast.Subscript]:
    """Return each `name[index]` that is read for more than a test, and never written."""
    parts = list(dict.fromkeys(_parts(function)))
    tested = {inner for part in parts if isinstance(part, ast.Compare) for inner in ast.walk(part)}
    lookups = [p for p in parts if isinstance(p, ast.Subscript) and isinstance(p.value, ast.Name)]
    changed = {ast.dump(p.value) for p in lookups if not isinstance(p.ctx, ast.Load)}
    return [p for p in lookups if p not in tested and ast.dump(p.value) not in changed]


@functools.lru_cache(maxsize=8)
def _coordinates(function: Function) -> tuple[str, ...]:
    """Return two parameters that are used together as `grid[r][c]`, or as a square `(r, c)`."""
    for part in _parts(function):
        match part:
            case (
                ast.Subscript(ast.Subscript(_, ast.Name(row)), ast.Name(col))
                | ast.Call(
                    ast.Attribute(_, "add" | "append"), [ast.Tuple([ast.Name(row), ast.Name(col)])]
                )
                | ast.List([ast.Tuple([ast.Name(row), ast.Name(col)])])
            ) if row != col and {row, col} <= set(function.parameters):
                return row, col
    return ()
