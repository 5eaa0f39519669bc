"""An exercise's answers as a student's cell would hold them: solution, starter and variants."""

import linecache
import re
import sys
from typing import Any
from zlib import crc32

from backtrail.core.outcomes import Function
from backtrail_course.authoring.answer_cell import answer_cell, cleared, without_markers
from backtrail_course.authoring.definitions import as_source, definitions_in, gather
from backtrail_course.exercise import Exercise, Variant


def _imported(exercise: Exercise) -> dict[str, Any]:
    """What the file imports. In a notebook, an earlier cell defines what came from a sibling."""
    module = sys.modules[exercise.solver.__module__]
    imports = (each for each in definitions_in(exercise.path) if each.is_import)
    return {name: getattr(module, name) for each in imports for name in each.binds if name != "*"}


def starter(exercise: Exercise) -> str:
    """What nbgrader leaves of the answer cell."""
    cell = answer_cell(exercise.path, exercise.name, exercise.given, _imported(exercise))
    return cleared(cell.marked)


def source_of(exercise: Exercise, variant: Variant | None = None) -> str:
    """A finished answer cell: the reference's, or a variant's under the exercise's name."""
    variant = variant or Variant("reference", exercise.solver)
    name = variant.base.__name__
    classes = answer_cell(exercise.path, exercise.name, exercise.given).classes
    source = without_markers(
        as_source(gather(exercise.path, [name, *classes], _imported(exercise)))
    )
    source = re.sub(rf"\b{name}\b", exercise.name, source)
    for old, new in variant.edits.items():
        if source.count(old) != 1:
            where = f"{exercise.name}, {variant.label}"
            raise ValueError(f"{where}: {old!r} occurs {source.count(old)} times, not once")
        source = source.replace(old, new)
    return source


def run_source(source: str, filename: str, variables: dict[str, Any]) -> None:
    """Run code so that tracebacks and the tracer can find its lines."""
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    exec(compile(source, filename, "exec"), variables)


def load(exercise: Exercise, source: str) -> Function:
    """The function that an answer cell defines, given right answers to earlier exercises."""
    variables = {**_imported(exercise), "__name__": "__main__"}
    run_source(source, f"<{exercise.name} {crc32(source.encode()):x}>", variables)
    fn: Function = variables[exercise.name]
    return fn
