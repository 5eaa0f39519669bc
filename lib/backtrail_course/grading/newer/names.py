"""What newer Pythons have in their standard library. tools/newer_names.py makes the list.

A name is spelt as an error gives it away: `itertools.batched`, `int.is_integer`, `zip(strict=)`.
"""

import ast
import pkgutil
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate

from backtrail.running.statements import parse
from backtrail_course.grading.newer.behaviours import BEHAVIOURS

T_STRINGS = "string.templatelib"  # `rewriting` turns a t-string into an import of it
_T_STRING = re.compile(r"""(?i)(?<![\w'\\])(r?t|tr)["']""")
_IMPORT = re.compile(r"^(?:from +[\w.]+ +)?import\b *(?:\([^()]*\)|(?:[\w.,* ]|\\\n)+)", re.M)


@cache
def newer_names() -> dict[str, str]:
    """Return each name that came after this Python, with the version that brought it."""
    rows = map(str.split, (files(__package__) / "names.txt").read_text("ascii").splitlines())
    return {name: since for since, name in rows if int(since[2:]) > sys.version_info.minor}


def newer_behaviours() -> dict[str, str]:
    """Return what became legal after this Python, with the version that allows it."""
    minor = sys.version_info.minor
    return {name: each.since for name, each in BEHAVIOURS.items() if int(each.since[2:]) > minor}


def may_use_newer(sources: Iterable[str]) -> bool:
    """Return False if the code spells no newer name, which spares a second run of it."""
    text = "\n".join(sources)
    words = {*re.findall(r"\w+", text), *(f".{each}" for each in re.findall(r"\. *(\w+)", text))}
    patterns = [_T_STRING.pattern, *(BEHAVIOURS[name].code for name in newer_behaviours())]
    is_spelt = any(needed <= words for needed in _spellings())
    return is_spelt or any(re.search(pattern, text) for pattern in patterns)


@cache
def _spellings() -> list[set[str]]:
    """Return the words without which each name cannot be used."""
    everyday = {*dir(str), *dir(list), *dir(dict), *dir(set)}
    spellings = []
    for name in newer_names():
        words = re.findall(r"\w+", name)
        first, last = words[0], words[-1]
        if first == "builtins":
            words = [last]
        elif last == "__format__":
            words = [first]
        elif "." in name and first not in sys.stdlib_module_names and last not in everyday:
            words = [f".{last}"]  # a method, which is called without its class
        spellings.append(set(words))
    return spellings


def without_newer_imports(source: str) -> str:
    """Return the code less its top-level imports of newer names, so that only a use fails."""

    def shortened(match: re.Match[str]) -> str:
        for tree in _imports([match[0]]):
            kept = [alias for alias in tree.names if not _lacking(tree, alias)]
            if kept != tree.names:
                tree.names = kept
                return (ast.unparse(tree) if kept else "pass") + "\n" * match[0].count("\n")
        return match[0]

    return _IMPORT.sub(shortened, source)


def newer_imports(sources: Iterable[str]) -> dict[str, str]:
    """Return the newer names that this code imports one by one, by variable."""
    return {
        alias.asname or alias.name.partition(".")[0]: name
        for tree in _imports(sources)
        for alias in tree.names
        if (name := _lacking(tree, alias))
    }


def newer_variables(sources: Sequence[str]) -> dict[str, str]:
    """Return the newer names that this code would have as variables, by variable."""
    stars = (tree for tree in _imports(sources) if tree.names[0].name == "*")
    opened = {"builtins", *(getattr(tree, "module", "") for tree in stars)}
    parts = {name: name.rpartition(".") for name in newer_names()}
    found = {last: name for name, (home, _, last) in parts.items() if home in opened}
    return found | newer_imports(sources)


def _imports(sources: Iterable[str]) -> Iterator[ast.Import | ast.ImportFrom]:
    for trees in map(parse, _IMPORT.findall("\n".join(sources))):
        for tree in trees if isinstance(trees, list) else []:
            if isinstance(tree, ast.Import | ast.ImportFrom):
                yield tree


def _lacking(tree: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """Return the newer name for want of which this import fails, or ""."""
    dotted = f"{tree.module}.{alias.name}" if isinstance(tree, ast.ImportFrom) else alias.name
    for name in accumulate(dotted.split(".")[:5], "{}.{}".format):
        if name in newer_names():
            try:
                pkgutil.resolve_name(name)  # a bug-fix release may have gained it
            except (ImportError, AttributeError):
                return name
    return ""
