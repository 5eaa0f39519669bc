"""Trees of a known size, on which to try an estimate."""

from collections.abc import Callable, Sequence

Path = tuple[int, ...]


def even_tree(widths: Sequence[int]) -> Callable[[Path], list[Path]]:
    """`children` for a tree with root `()`, in which a node at depth d has `widths[d]` children."""
    return lambda path: [(*path, i) for i in range([*widths, 0][len(path)])]


def forked_tree(*branches: Sequence[int]) -> Callable[[Path], list[Path]]:
    """`children` for a tree whose root `()` has an even tree below it for each list of widths."""
    return lambda path: even_tree([len(branches), *(branches[path[0]] if path else ())])(path)
