"""Run a student's cells, and find each function as its check cell would have seen it."""

import __future__

import ast
import builtins
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from backtrail.catalog import Chapter
from backtrail.checking.calling import Function
from backtrail.checking.files import defines
from backtrail.checking.limits import TimeUp, run_limited
from backtrail.checking.requirements import global_names
from backtrail.checking.statements import (
    Statement,
    as_python,
    is_definition,
    is_starter,
    split,
    without_magics,
)

STATEMENT_SECONDS = 3.0
MOST_STOPPED = 5  # after this many runaway statements, only definitions are run
MODULE_NAME = "submission"  # not "__main__", so a script's own driver stays asleep

Variables = dict[str, Any]


class Program:
    """The blank notebook's definitions, and then a student's on top of them."""

    def __init__(self, chapter: Chapter | None) -> None:
        self.module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        self.variables = vars(self.module)
        self.tasks = list(chapter.tasks) if chapter else []
        self.accidents: list[str] = []
        self.syntax_errors: dict[str, str] = {}
        self._lesson = set(chapter.demonstrations if chapter else [])
        self._stopped = 0
        self._at_check: dict[str, Variables] = {}
        self._first: Variables = {}
        self._provided = chapter.provided if chapter else []
        for source in self._provided:
            with suppress(NameError):  # it builds on a demonstration
                self._execute(next(split(source)), "<lesson>")
        self._final = dict(self.variables)

    def run(
        self,
        sources: Sequence[str],
        translate: Callable[[str], str] = without_magics,
        fatal: Mapping[int, str] = {},
        announce: Callable[[int], None] = lambda number: None,
    ) -> None:
        """Run every statement but the lesson's own, and those known to end the process."""
        number = 0
        unchecked: set[str] = set()
        for cell, source in enumerate(sources, start=1):
            filename = f"<cell {cell}>"
            python = as_python(source, translate)
            linecache.cache[filename] = (len(python), None, python.splitlines(True), filename)
            for statement in split(python, cell):
                number += 1
                if checked := unchecked & _checked_by(statement):
                    self._at_check |= {name: dict(self.variables) for name in checked}
                    unchecked -= checked
                if number in fatal:
                    self._stopped += 1
                    self._note(statement, fatal[number])
                elif self._is_wanted(statement):
                    announce(number)
                    for name in self._run(statement, filename):
                        self._at_check.pop(name, None)
                        unchecked.add(name)
            for name in unchecked:  # should its check cell be gone, or have been moved up
                self._at_check.setdefault(name, dict(self.variables))
        self._final = {**self.variables, **self._functions()}

    def _is_wanted(self, statement: Statement) -> bool:
        if statement.text in self._lesson:
            return False
        if is_starter(statement.tree):
            return getattr(statement.tree, "name", "") not in self.tasks
        if self._stopped >= MOST_STOPPED:
            return is_definition(statement.tree)
        called = self.variables.get(_called_name(statement))
        origin = called.__name__ if isinstance(called, ModuleType) else None
        return not str(origin or getattr(called, "__module__", "")).startswith("backtrail")

    def _run(self, statement: Statement, filename: str) -> list[str]:
        """Run one statement, and return the tasks that it defined."""
        before = self._functions()
        try:
            run_limited(partial(self._execute, statement, filename), STATEMENT_SECONDS)
        except TimeUp:
            self._stopped += 1
            self._note(statement, f"was still running after {STATEMENT_SECONDS:g} seconds")
        except SyntaxError as error:
            self._note(statement, f"has a syntax error ({error.msg})")
            for name in self.tasks:
                if defines(statement.text, name):
                    self.syntax_errors[name] = self.accidents[-1]
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self._stopped += isinstance(error, MemoryError)
            detail = f": {str(error)[:200]}" if str(error) else ""
            self._note(statement, f"stopped with {type(error).__name__}{detail}")
        # `perms = perms("abc")` was meant as an experiment, not as a new answer.
        self.variables.update(after := {**before, **self._functions()})
        self._first = {**self.variables, **self._first}
        return [name for name in after if after[name] is not before.get(name)]

    def _execute(self, statement: Statement, filename: str) -> None:
        if isinstance(statement.tree, SyntaxError):
            raise statement.tree
        # Annotations may name an alias from a cell that the student left behind.
        flags = __future__.annotations.compiler_flag
        exec(compile(ast.Module([statement.tree], []), filename, "exec", flags), self.variables)

    def _note(self, statement: Statement, what: str) -> None:
        if statement.text not in self._provided:
            self.accidents.append(f"Cell {statement.cell}, line {statement.line} {what}.")

    def _functions(self) -> dict[str, Function]:
        found = {name: self.variables.get(name) for name in self.tasks}
        return {name: value for name, value in found.items() if callable(value)}

    def readings(self, name: str) -> Iterator[Function]:
        """The function among each set of global variables that the student may have meant.

        Two answers often have a helper of one name, so first come the variables as they stood
        at the function's check; then those at the end; then the first with `list` and other
        built-in names restored.
        """
        answers = {task: self._final[task] for task in self.tasks}
        later = {key: value for key, value in self._first.items() if not hasattr(builtins, key)}
        at_check = {**later, **self._at_check.get(name, self._final), **answers}
        unshadowed = {
            key: value
            for key, value in at_check.items()
            if callable(value) or key.startswith("__") or not hasattr(builtins, key)
        }
        tried = []
        for variables in (at_check, self._final, unshadowed):
            self.variables.clear()
            self.variables.update(variables)
            seen = {key: id(variables.get(key)) for key in global_names(answers[name])}
            if seen not in tried:
                tried.append(seen)
                yield answers[name]


def _called_name(statement: Statement) -> str:
    """For a statement such as `a.b(c)`, the name `a`."""
    tree = statement.tree
    if not (isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Call)):
        return ""
    called = tree.value.func
    while isinstance(called, ast.Attribute):
        called = called.value
    return called.id if isinstance(called, ast.Name) else ""


def _checked_by(statement: Statement) -> set[str]:
    tree = statement.tree
    if isinstance(tree, ast.Expr) and _called_name(statement) in ("backtrail", "check"):
        if "check(" in statement.text:
            return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return set()
