"""Digests of what can change a mark. Wording is left out, so that mending it regrades nobody."""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from backtrail.core.tasks import Task
from backtrail.core.values import dumps
from backtrail.running.beginning import beginning_in
from backtrail.running.statements import split
from backtrail_course.atomic import write_whole
from backtrail_course.authoring.locations import OWN
from backtrail_course.authoring.preparing import Cases
from backtrail_course.course import cache_folder
from backtrail_course.grading.judging_code import LIBRARY, imported_in, reached_from, source_bytes
from backtrail_course.grading.newer.names import newer_names

_ENTRANCES = [
    f"backtrail_course.grading.{name}"
    for name in (
        "plan.make_plan",
        "submission.read_submission",
        "sandbox.Sandboxes",
        "marking.mark",
        "worker.__main__.main",
        "newer.rewriting.main",
    )
]
_HOLD_SENTENCES = {ast.Call, ast.Assign, ast.Return, ast.Dict, ast.JoinedStr}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


@lru_cache(maxsize=1000)  # a test is asked for once for each student
def cell_essence(source: str) -> list[str]:
    """Return a cell's statements, less comments, docstrings, layout and its packed checks."""
    statements = [each for each in split(source) if not beginning_in(each)]
    if any(isinstance(each.tree, SyntaxError) for each in statements):
        return [source]
    trees = (each.tree for each in statements if isinstance(each.tree, ast.stmt))
    return [ast.unparse(_without_docstrings(tree)) for tree in trees]


def _without_docstrings(tree: ast.AST) -> ast.AST:
    for node in ast.walk(tree):
        is_scope = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        if is_scope and ast.get_docstring(node, clean=False) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return tree


def code_essence(source: str) -> str:
    """Return the code of an instructor's contract, less comments and whole sentences.

    Stored marks hold digests of it, and would go out of date if it were spelt another way.
    """
    return " ".join(_words(ast.parse(source), _is_sentence))


def judging_essence(tree: ast.AST) -> str:
    """Return Backtrail's own code, less comments and every string that has a space by a word."""
    return " ".join(_words(tree, _is_wording))


def _words(
    node: object, is_left_out: Callable[[ast.AST, object], bool], parent: object = None
) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            if not (type(item) is ast.Expr and type(item.value) is ast.Constant):  # a docstring
                yield from _words(item, is_left_out, parent)
        yield "]"
    elif not isinstance(node, ast.AST):
        yield repr(node)
    elif isinstance(node, ast.Constant | ast.JoinedStr) and is_left_out(node, parent):
        yield ""
    elif isinstance(node, ast.Constant):
        yield repr(node.value)
    else:
        yield type(node).__name__
        for name in node._fields:
            yield from _words(getattr(node, name), is_left_out, node)


def _is_sentence(node: ast.AST, parent: object) -> bool:
    is_pattern = isinstance(parent, ast.Call) and not isinstance(parent.func, ast.Name)
    may_be = isinstance(node, ast.Constant) and type(parent) in _HOLD_SENTENCES and not is_pattern
    return may_be and str(getattr(node, "value", "")).count(" ") > 1


def _is_wording(node: ast.AST, parent: object) -> bool:
    """Return whether it reads as words, and is not compared, searched with or taken apart."""
    match parent:
        case ast.Compare() | ast.MatchValue() | ast.Attribute() | ast.JoinedStr():
            return False
        case ast.Call(ast.Attribute(ast.Name("re" | "ast"), _)):
            return False
        case ast.Call(ast.Attribute(_, method)) if hasattr(str, method):
            return False
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    text = "_".join(str(each.value) if isinstance(each, ast.Constant) else "" for each in parts)
    return re.search(r"\w\W? | \w", text) is not None


def exercises_digest(exercises: Iterable[tuple[Task, Mapping[str, Cases]]]) -> str:
    """Return a digest of inputs and right answers, whatever code and files went into them."""
    rows = []
    for task, parts in exercises:
        if isinstance(terms := task.contract_terms, str):
            contract = terms
        elif task.chapter == OWN:
            contract = code_essence(terms["code"])
        else:
            contract = judging_essence(ast.parse(terms["code"]))
        lists = (each for part in parts.values() for each in (part.visible, part.digested))
        cases = [[(case.args, case.expected, case.raises) for case in each] for each in lists]
        rows.append([task.name, contract, task.requirements, task.seconds, cases])
    return digest(dumps(rows).encode())


def kit_names(tasks: Iterable[Task], sources: Iterable[str]) -> frozenset[str]:
    """Return the dotted names by which these tasks' contracts and this code enter the kit."""
    names, sources = set(), list(sources)
    for terms in (task.contract_terms for task in tasks):
        if isinstance(terms, str):
            names.add(f"backtrail.puzzles.{terms.replace(':', '.')}")
        else:
            sources.append(terms["code"])
    trees = (each.tree for source in sources if "backtrail" in source for each in split(source))
    imports = (imported_in(tree) for tree in trees if isinstance(tree, ast.stmt))
    return frozenset(names.union(*imports))


@cache
def engine_digest(names: frozenset[str], library: Path = LIBRARY) -> str:
    """Return a digest of the code that marks a submission, given the names from `kit_names`.

    Parsing that code is slow, so the result is kept in the user's cache until a byte of it changes.
    """
    key = json.dumps([sys.version, sorted(names), newer_names()]).encode() + source_bytes(library)
    kept = cache_folder() / "engine-digests" / digest(key)
    with suppress(OSError, ValueError):
        if re.fullmatch(r"[0-9a-f]{20}", found := kept.read_text("ascii")):
            return found
    essences = sorted(map(judging_essence, reached_from([*_ENTRANCES, *names], library)))
    found = digest(json.dumps([essences, newer_names()]).encode())
    with suppress(OSError):  # grading needs no home folder that it can write to
        write_whole(kept, found.encode())
    return found
