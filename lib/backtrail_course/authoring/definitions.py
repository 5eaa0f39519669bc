"""Pick definitions out of an exercise's file, with all that they use. Nothing is run."""

import ast
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.util import decode_source
from pathlib import Path

from backtrail.running.mentions import Mentions
from backtrail_course.authoring.locations import OWN, error_at
from backtrail_course.authoring.markers import with_exact_markers

_MARKER = re.compile(r"(?<=#)[ \t]*(begin|end)[ \t]+solution\b", re.I)  # nbgrader needs capitals


@dataclass(eq=False)
class Definition:
    """A top-level statement that binds names. An import is one definition for each name."""

    path: Path
    node: ast.stmt
    text: str  # with the comments above it, and a solution marker below
    binds: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.binds = names_bound(self.node)

    @cached_property
    def uses(self) -> set[str]:
        return names_used(ast.unparse(self.node))

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_block(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)


def names_bound(node: ast.stmt) -> set[str]:
    """Return the global names that a statement gives a value, or whose value it fills in."""
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"))):  # the author's own experiments
            return set()
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):  # MOVES.sort()
            return {name}
    mentions = Mentions(node)
    inner = node.body if isinstance(node, ast.For | ast.While | ast.If | ast.With) else []
    return mentions.binds.union(mentions.fills, *map(names_bound, inner))


def names_used(source: str) -> set[str]:
    """Return the global names that some code reads, in type hints too, or its functions assign."""
    found = [Mentions(statement, hints=True) for statement in ast.parse(source).body]
    return {name for each in found for name in each.uses | each.resets}


def definitions_in(path: Path) -> list[Definition]:
    return _parsed(path, path.read_bytes())


@lru_cache(maxsize=200)
def _parsed(path: Path, content: bytes) -> list[Definition]:
    source = _MARKER.sub(lambda match: f" {match[1]} solution".upper(), decode_source(content))
    with suppress(ValueError):  # a marker with no partner is refused later
        source = with_exact_markers(source)
    lines = [*_with_quoted_hints(source).split("\n"), ""]
    source = "\n".join(lines)
    found = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = type(node)(**{**vars(node), "names": [alias]})
                found.append(Definition(path, single, ast.unparse(single)))
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        while first and lines[first - 1].startswith("#") and "END SOLUTION" not in lines[first - 1]:
            first -= 1
        last = end = node.end_lineno or 0
        while end < len(lines) and re.match(r"\s*$|\s+#|#.*END SOLUTION", lines[end]):
            end += 1
            last = end if lines[end - 1].strip() else last
        found.append(Definition(path, node, "\n".join(lines[first:last])))
    return found


def _with_quoted_hints(source: str) -> str:
    """Quote a class's hints that name a class, since a cell lacks the import that delays them."""
    if "from __future__ import annotations" not in source:
        return source
    classes = [node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]
    nodes = (node for each in classes for node in ast.walk(each))
    hints = filter(None, (getattr(n, "annotation", getattr(n, "returns", None)) for n in nodes))
    lines = source.encode().split(b"\n")
    for hint in sorted(hints, key=lambda each: -each.col_offset):
        named = {node.id for node in ast.walk(hint) if isinstance(node, ast.Name)}
        if hint.lineno == hint.end_lineno and named & {each.name for each in classes}:
            line, quoted = lines[hint.lineno - 1], repr(ast.unparse(hint)).encode()
            lines[hint.lineno - 1] = line[: hint.col_offset] + quoted + line[hint.end_col_offset :]
    return b"\n".join(lines).decode()


def sibling_of(definition: Definition) -> Path | None:
    """The file beside this one from which an import takes its name."""
    node, folder = definition.node, definition.path.parent
    if isinstance(node, ast.ImportFrom) and node.module not in (None, OWN):
        path = folder / f"{str(node.module).removeprefix(f'{OWN}.')}.py"
        is_meant = node.level or folder.name == OWN
        return path if is_meant and path.is_file() else None
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = node.names[0].name.removeprefix(f"{OWN}.")
        is_meant = getattr(node, "level", 0) or folder.name == OWN
        if is_meant and (folder / f"{module}.py").is_file() and module != definition.path.stem:
            cause = f"a notebook has no module {module}: write from {module} import NAME"
            raise error_at(definition.path, node.lineno, cause)
    return None


def gather(path: Path, names: Iterable[str], at_hand: Container[str] = ()) -> list[Definition]:
    """The named definitions and all that they use, in an order in which they can run.

    What comes from a file beside this one is fetched from there, unless it is `at_hand` already.
    """
    return list(dict.fromkeys(_gather(path, {*names, "*"}, at_hand)))


def _gather(path: Path, wanted: set[str], at_hand: Container[str]) -> Iterator[Definition]:
    every, chosen = definitions_in(path), set[Definition]()
    while fresh := {each for each in every if each not in chosen and each.binds & wanted}:
        chosen |= fresh
        wanted = wanted.union(*(each.uses for each in fresh))
    for each in filter(chosen.__contains__, every):
        [name, *_] = each.binds
        if sibling := sibling_of(each):
            assert isinstance(each.node, ast.ImportFrom)
            original = each.node.names[0].name
            if original == "*":
                raise error_at(path, each.node.lineno, f"name what you import from {sibling.stem}")
            if name not in at_hand:
                yield from _gather(sibling, {original}, at_hand)
            if name not in at_hand and name != original:
                [alias] = ast.parse(f"{name} = {original}").body
                yield Definition(sibling, alias, ast.unparse(alias))
        elif not (each.is_import and "backtrail_course" in each.text):
            yield each


def as_source(definitions: Iterable[Definition]) -> str:
    """The definitions laid out as in a tidy file, with the imports first."""
    imports: dict[str, list[str]] = {}
    text, previous = "", ""
    others = []
    for each in definitions:
        if each.is_import:
            start, _, name = each.text.partition(" import ")
            imports.setdefault(f"{start} import " if name else start, []).append(name)
        else:
            others.append((each.text, "block" if each.is_block else "line"))
    lines = [
        (start + ", ".join(dict.fromkeys(names)), "import") for start, names in imports.items()
    ]
    for piece, kind in lines + others:
        if previous:
            text += "\n" * (3 if "block" in (kind, previous) else 1 if kind == previous else 2)
        text, previous = text + piece, kind
    return text
