"""Load a by-hand question's file, and run its code where a fault can be put down to a line."""

import ast
import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import lru_cache
from typing import Any, TypeVar

from backtrail.hand_search.moves import VERBS
from backtrail.puzzles.boards import BOARDS
from backtrail_course.authoring.definitions import definitions_in
from backtrail_course.authoring.fresh_python import in_fresh_python
from backtrail_course.authoring.loading import import_file, run_authors
from backtrail_course.authoring.locations import ExerciseFile, error_at, suggestion
from backtrail_course.authoring.preparing import contents_digest
from backtrail_course.by_hand import ByHand
from backtrail_course.by_hand.setting import BadDeclaration

T = TypeVar("T")

_LEADING = {  # what each function takes before an instance's arguments
    "statement": [],
    "decisions": [],
    "board": [],
    "objection": ["decision", "value", "chosen"],
    "dead_end": ["chosen"],
    "state": ["chosen"],
    "shown": ["chosen"],
    "next_decision": ["chosen", "left"],
    "order": ["decision", "chosen", "left"],
    "forced": ["chosen", "left"],
    "ruled_out": ["chosen", "left"],
    "turn": ["sheet"],
}


def for_question(step: Callable[..., T], file: ExerciseFile, *args: Any) -> T:
    """Return `step(question, *args)`, run in a fresh Python. It is kept until a file changes."""
    found: T = _remembered(step, file, args, contents_digest([file]))
    return found


@lru_cache(maxsize=32)
def _remembered(step: Any, file: ExerciseFile, args: Any, contents: bytes) -> Any:
    return in_fresh_python(on_question, step, file, args)


def on_question(step: Callable[..., T], file: ExerciseFile, args: Any) -> T:
    os.chdir(file.path.parent)
    question = load_question(file)

    def work() -> T:
        try:
            return step(question, *args)
        except BadDeclaration as error:
            field, cause = error.args
            raise error_at(file.path, _line_of(file, field), f"{field} {cause}") from None

    return run_authors(work, "the question", file.path, _line_of(file, "instance"))


def load_question(file: ExerciseFile) -> ByHand:
    """Return the declaration, imported here. Commands call this through `for_question`."""
    module = run_authors(lambda: import_file(file.path), "importing it", file.path, 1)
    question = getattr(module, "BY_HAND", None)
    if not isinstance(question, ByHand):
        raise error_at(file.path, 1, "the file should end with BY_HAND = ByHand(instance=..., ...)")
    for field, cause in _faults(question):
        raise error_at(file.path, _line_of(file, field), f"{field} {cause}")
    return question


def _line_of(file: ExerciseFile, field: str) -> int:
    """Return the line of the declaration that sets a field, or else its first."""
    declared = [each.node for each in definitions_in(file.path) if "BY_HAND" in each.binds]
    parts = (part for node in declared for part in ast.walk(node))
    lines = (part.lineno for part in parts if isinstance(part, ast.keyword) and part.arg == field)
    return next(lines, declared[-1].lineno if declared else 1)


def _faults(question: ByHand) -> Iterator[tuple[str, str]]:
    """Yield each field that is wrong, and the cause. Only the first is sure to make sense."""
    declared = {each.name: getattr(question, each.name) for each in fields(question)}
    if isinstance(name := declared["board"], str):
        del declared["board"]
        if name and name not in BOARDS:
            yield "board", f"is not the name of one{suggestion(name, BOARDS)}"
    if isinstance(declared["order"], str):
        del declared["order"]
    hooks = {k: v for k, v in declared.items() if k in ("instance", *_LEADING) and v is not None}
    for field in (field for field, hook in hooks.items() if not callable(hook)):
        yield field, "should be a function, with no () after it"
    own = inspect.signature(question.decisions).parameters
    for field, hook in hooks.items():
        wanted = ["rng"] if field == "instance" else [*_LEADING[field], *own]
        try:
            inspect.signature(hook).bind(*wanted)
        except TypeError:
            yield field, f"should take ({', '.join(wanted)})"
    if question.answers not in (None, *range(1, 100)):
        yield "answers", "should be a number of solutions, or None for all of them"
    if question.turn and not question.verbs:
        yield "turn", "needs verbs, a dict of the moves on offer and the words on their buttons"
    for verb in (verb for verb in question.verbs or () if verb not in VERBS):
        yield "verbs", f"has {verb!r}, which is no kind of move{suggestion(verb, VERBS)}"
