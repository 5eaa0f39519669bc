"""The definitions that marking can reach, found from their source. Nothing is imported."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import backtrail
from backtrail.running.mentions import Dotted, Mentions
from backtrail_course.authoring.definitions import names_bound

LIBRARY = Path(backtrail.__file__).parents[1]
# The other parts of the kit explain and draw; the edits count only where they are named, for
# partial credit. Those of the staff side make data, digested apart.
_FOLLOWED = re.compile(
    r"backtrail(?!\.(diagnosis(?!\.edits)|tracing|views|watching)\b)\b|backtrail_course\.grading\b"
)


def reached_from(names: Iterable[str], library: Path = LIBRARY) -> Iterator[ast.stmt]:
    """Yield the top-level statements that define these dotted names, and all that they use."""
    waiting, seen, found = [tuple(name.split(".")) for name in names], set(), set()
    definitions_in, mentions_of = cache(_definitions), cache(Mentions)  # large, so not kept
    while waiting:
        if (dotted := waiting.pop()) in seen or not _FOLLOWED.match(".".join(dotted)):
            continue
        seen.add(dotted)
        module, rest = _module_of(dotted, library)
        definitions = definitions_in(library, module)
        for name in rest[:1] or definitions:
            for node in definitions.get(name, []):
                mentions = mentions_of(node)
                if isinstance(node, ast.Import | ast.ImportFrom):
                    waiting.append(mentions.imports[name] + rest[1:])
                elif node not in found:
                    found.add(node)
                    yield node
                    waiting += (module + read for read in mentions.reads | mentions.reads_later)
                    waiting += (tuple(each.split(".")) for each in imported_in(node))


def source_bytes(library: Path = LIBRARY) -> bytes:
    """Return all the code that `reached_from` may read, or is itself made of."""
    folders = ["backtrail", "backtrail_course/grading", "backtrail_course/authoring"]
    paths = sorted(path for folder in folders for path in (library / folder).rglob("*.py"))
    return b"\0".join(bytes(path.relative_to(library)) + path.read_bytes() for path in paths)


def imported_in(tree: ast.AST) -> Iterator[str]:
    """Yield the dotted name of all that some code imports, but for `backtrail` as a whole."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}".removesuffix(".*") for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names if "." in each.name)


def _module_of(dotted: Dotted, library: Path) -> tuple[Dotted, Dotted]:
    """Return the longest start of the name that is a module, and the rest."""
    lengths = (n for n in range(len(dotted), 0, -1) if _file_of(library, dotted[:n]))
    length = next(lengths, 0)
    return dotted[:length], dotted[length:]


@cache
def _file_of(library: Path, module: Dotted) -> Path | None:
    path = library.joinpath(*module)
    return next(filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"]), None)


def _definitions(library: Path, module: Dotted) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    path = _file_of(library, module)
    for node in ast.parse(path.read_bytes()).body if path else []:
        if isinstance(node, ast.ClassDef):  # less the ways in which a notebook shows one
            node.body = [each for each in node.body if "_repr_" not in getattr(each, "name", "")]
        is_block = isinstance(node, ast.ClassDef | ast.FunctionDef)
        for name in [getattr(node, "name", "")] if is_block else names_bound(node):
            found.setdefault(name, []).append(node)
    return found
