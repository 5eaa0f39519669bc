"""Find the failures that may come only from the grader's Python lacking a newer name.

The failing code runs again in a worker that notes each missing name. A name counts if the call
met it, or a statement on which the answer relies did. A person then gives the mark.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property

from backtrail.core.contracts import Case
from backtrail.core.reports import Report
from backtrail.core.tasks import Chapter, Task
from backtrail.core.values import dumps
from backtrail.running.outline import Outline
from backtrail.running.program import READINGS
from backtrail.running.statements import Statement, names_in
from backtrail_course.grading.newer.names import (
    T_STRINGS,
    may_use_newer,
    newer_behaviours,
    newer_imports,
    newer_names,
    newer_variables,
)
from backtrail_course.grading.plain_cells import Bench, PlainCell
from backtrail_course.grading.session import Session
from backtrail_course.grading.supervision import Stopped

GLIMPSE = 0.1  # of the time limit, for a call that is known to be too slow


class Holds:
    """For one hand-in. Each method gives the cause of a hold, or "" where there is none."""

    def __init__(self, cells: Sequence[str], files: Mapping[str, bytes]) -> None:
        modules = (text for name, text in files.items() if name.endswith(".py"))
        self._written = [*cells, *(text.decode("utf-8-sig", "replace") for text in modules)]

    @cached_property
    def _is_possible(self) -> bool:
        return may_use_newer(self._written)

    def of_check(self, session: Session, task: Task, report: Report, cases: list[Case]) -> str:
        """Try a function again on the case that it failed, and then on these."""
        if task.optional or not self._is_possible or session.objection(task, 0):
            return ""
        inputs = [case.args for case in [report.case, *cases] if case]
        seconds = task.seconds * (GLIMPSE if report.ending in ("too slow", "waiting") else 1)
        request = dumps(["call", inputs, seconds]).encode()
        outline, seen = session.outline, []
        session.discard()
        watched = session.watched()
        with suppress(Stopped), ExitStack() as afterwards:
            afterwards.callback(watched.discard)
            for reading in range(len(READINGS)):
                if watched.choose(task, reading):
                    list(watched.lines(task, request, len(inputs)))
                seen += watched.worker.sightings()
        reached = (outline.reach(task.name, each).statements for each in outline.moments(task.name))
        indexes = set().union(*reached)
        needed = [outline.statements[index] for index in indexes]
        met = (
            name
            for file, line, name in seen
            if not file
            or any(file == f"<cell {s.cell}>" and s.line <= line <= _end(s) for s in needed)
        )
        return self._cause([*met, *self._imports_read(outline, indexes)])

    def of_tests(
        self, bench: Bench, cells: Mapping[int, PlainCell], failed: list[int]
    ) -> dict[int, str]:
        """Return the cause for each of the instructor's own test cells that failed."""
        if not self._is_possible or not failed:
            return {}
        seen = bench.run(cells, is_watched=True).sightings
        indexes = [-1, *cells]  # by the outline's number for a cell
        outline = Outline([cell.source for cell in cells.values()], Chapter("", {}, [], []))
        causes = {}
        for index in failed:
            own = [(n, s) for n, s in enumerate(outline.statements) if indexes[s.cell] == index]
            reached = (outline.reach(name, n).statements for n, s in own for name in names_in(s))
            relied_on = set().union(*reached)
            needed = [outline.statements[n] for n in relied_on]
            # An error ends a cell, so it costs the statements below it too.
            earlier = (
                name
                for s in needed
                for line, name in seen.get(indexes[s.cell], [])
                if line <= _end(s)
            )
            met = (name for _, name in seen.get(index, []))
            causes[index] = self._cause([*met, *earlier, *self._imports_read(outline, relied_on)])
        return causes

    def _imports_read(self, outline: Outline, indexes: Iterable[int]) -> set[str]:
        """Return the variables that these statements read, and that a newer import should set.

        No error need show it, since the variable may have another value, as IPython's `_` has.
        """
        read = {name for index in indexes for name in outline.mentions[index].uses}
        return read & newer_imports(self._written).keys()

    def _cause(self, wanted: Iterable[str]) -> str:
        variables, since = newer_variables(self._written), newer_names() | newer_behaviours()
        names = {variables.get(name, name) for name in wanted} & since.keys()
        if not names:
            return ""
        name = max(sorted(names), key=since.__getitem__)
        what = "t-strings" if name == T_STRINGS else name.removeprefix("builtins.")
        here = "{}.{}".format(*sys.version_info)
        return (
            f"the answer uses {what}, which the grader's Python {here} lacks. "
            f"It needs grading with Python {since[name]} or newer, or a mark by hand in formgrader"
        )


def _end(statement: Statement) -> int:
    return getattr(statement.tree, "end_lineno", statement.line) or statement.line
