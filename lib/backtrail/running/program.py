"""Run a student's cells, and find each function as its check cell would have seen it.

The grader, the terminal, `check_all` and the live book all run cells with this.
"""

import __future__

import ast
import builtins
import inspect
import linecache
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from backtrail.core.outcomes import Function
from backtrail.core.tasks import Chapter
from backtrail.running.cells import defines
from backtrail.running.chance import repeatable
from backtrail.running.limits import TimeUp, run_limited
from backtrail.running.misnamed import misnamed
from backtrail.running.outline import ModuleReader, Outline, kit
from backtrail.running.reachable import global_names
from backtrail.running.requirements import Answer
from backtrail.running.snapshot import Snapshot
from backtrail.running.statements import (
    Statement,
    as_python,
    is_definition,
    without_magics,
)

STATEMENT_SECONDS = 3.0
IMPORT_SECONDS = 20.0  # also for a statement on which an answer relies
MOST_RUNAWAYS = 5  # after this many, no answer is tried out; after twice as many, only defined
MOST_EXPERIMENTS = 2000  # statements on which no answer seems to rely; the rest are not run
MODULE_NAME = "submission"  # not "__main__", so a script's own driver stays asleep
READINGS = ("at_check", "at_end", "before_next", "at_check")  # the moment of each

Variables = dict[str, Any]
Position = tuple[int, int]  # cell and line


def file_of(cell: int) -> str:
    """Return the file name under which a cell is compiled."""
    return f"<cell {cell}>"


class Program:
    """The blank notebook's definitions, and then a student's on top of them."""

    def __init__(
        self,
        chapter: Chapter,
        module: ModuleType | None = None,
        read_module: ModuleReader = lambda name: "",
        is_for_test: bool = False,
    ) -> None:
        """For an instructor's own test, an error ends its cell, as it does under nbgrader."""
        sys.modules[MODULE_NAME] = module or ModuleType(MODULE_NAME)
        self.variables = vars(sys.modules[MODULE_NAME])
        self.variables.update(backtrail=kit(), exit=sys.exit, quit=sys.exit)
        if not hasattr(builtins, "display"):  # a notebook has it without an import
            self.variables["display"] = lambda *values, **options: None
        self.chapter, self._read_module, self._is_for_test = chapter, read_module, is_for_test
        self.runaways: dict[Position, str] = {}  # statements that may have left a mess behind
        self.undefined: dict[str, str] = {}  # by task: how its definition failed or is misnamed
        self.troubles: dict[Position, str] = {}  # what became of each statement that failed
        self._too_early: list[int] = []
        self._saved: dict[int, tuple[Variables, Snapshot]] = {}  # by moment
        self._first: Variables = {}
        self._experiments = 0

    @property
    def accidents(self) -> list[str]:
        return [_sentence(*each) for each in self.troubles.items()]

    @property
    def relied_on(self) -> set[Position]:
        return {self.outline.statements[index].position for index in self._needed}

    def run(
        self,
        sources: Sequence[str],
        translate: Callable[[str], str] = without_magics,
        fatal: Mapping[Position, str] = {},
        announce: Callable[[Position], None] = lambda position: None,
        wanted: Collection[str] = (),
    ) -> None:
        """Run every statement but those known to be `fatal`, and needless demonstrations.

        A demonstration is needed if an answer, or one of the `wanted` names, relies on it.
        """
        self.runaways |= fatal
        self.undefined |= misnamed(sources, self.chapter)
        sources = [as_python(source, translate) for source in sources]
        for cell, source in enumerate(sources, start=1):
            linecache.cache[file_of(cell)] = (0, None, f"{source}\n".splitlines(True), "")
        self.outline = outline = Outline(sources, self.chapter, self._read_module)
        self._failed_cells = {s.cell for s in outline.statements if isinstance(s.tree, SyntaxError)}
        self._needed = outline.needed(wanted)
        self._moments = {name: outline.moments(name) for name in self.chapter.tasks}
        moments = {moment for each in self._moments.values() for moment in each}
        used = set(self.chapter.tasks).union(*(outline.mentions[i].uses for i in self._needed))
        with repeatable():
            for index in range(end := len(outline.statements)):
                if index in moments:
                    self._saved[index] = dict(self.variables), self._snapshot(used)
                self._run(index, announce)
            last = {name: i for i, each in enumerate(outline.mentions) for name in each.binds}
            for index in self._too_early[:]:  # what it needed may have come further down
                statement = outline.statements[index]
                if last.get(getattr(statement.tree, "name", ""), index) == index:
                    self.troubles.pop(statement.position, None)
                    self._run(index, announce)
        self._final = self._saved[end] = dict(self.variables), self._snapshot(used)

    def _snapshot(self, names: set[str]) -> Snapshot:
        """Return what these variables hold. The others may be huge."""
        values = (self.variables.get(name) for name in sorted(names))
        return Snapshot(*(v for v in values if v is not self.variables), module=MODULE_NAME)

    def _is_wanted(self, index: int) -> bool:
        statement = self.outline.statements[index]
        if statement.text in self.chapter.demonstrations and index not in self._needed:
            return False
        if _calls_the_kit(statement, self.variables):
            return False
        if not self._is_for_test and _is_bare_value(statement):
            return False
        if self._is_for_test and statement.cell in self._failed_cells:
            is_forgiven = bool(self.chapter.tasks) and is_definition(statement.tree)
            return is_forgiven or isinstance(statement.tree, SyntaxError)
        self._experiments += index not in self._needed
        if self._experiments > MOST_EXPERIMENTS and index not in self._needed:
            return False
        if is_definition(statement.tree) or isinstance(statement.tree, SyntaxError):
            return True
        if len(self.runaways) >= MOST_RUNAWAYS:
            tries_an_answer = self.outline.mentions[index].uses & self.chapter.tasks.keys()
            return not tries_an_answer and len(self.runaways) < 2 * MOST_RUNAWAYS
        return True

    def _run(self, index: int, announce: Callable[[Position], None]) -> None:
        statement, mentions = self.outline.statements[index], self.outline.mentions[index]
        position = statement.position if statement.cell else (0, index)
        if position in self.runaways:
            return self._note(statement, self.runaways[position])
        if not self._is_wanted(index):
            return None
        announce(position)
        before = self._functions()
        imports = isinstance(statement.tree, ast.Import | ast.ImportFrom)
        seconds = IMPORT_SECONDS if imports or index in self._needed else STATEMENT_SECONDS
        try:
            if _needs_watching(statement) and statement.text not in self.chapter.provided:
                run_limited(partial(self._execute, statement), seconds)
            else:
                self._execute(statement)
        except (TimeUp, MemoryError) as error:
            slow = f"was still running after {seconds:g} seconds"
            what = slow if isinstance(error, TimeUp) else "ran out of memory"
            self.runaways[position] = what
            self._note(statement, what)
        except SyntaxError as error:
            self._note(statement, f"has a syntax error ({error.msg})")
        except (Exception, SystemExit) as error:
            detail = f": {str(error)[:200]}" if str(error) else ""
            self._note(statement, f"stopped with {type(error).__name__}{detail}")
            if isinstance(error, NameError) and not self._is_for_test:
                self._too_early.append(index)
        # `perms = perms("abc")` was meant as an experiment, not as a new answer.
        self.variables.update({**before, **self._functions()})
        for name in mentions.binds:
            if name in self.variables:
                self._first.setdefault(name, self.variables[name])
        return None

    def _execute(self, statement: Statement) -> None:
        if isinstance(statement.tree, SyntaxError):
            raise statement.tree
        # Annotations may name an alias from a cell that the student left behind.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(ast.Module([statement.tree], []), file_of(statement.cell), "exec", flags)
        depth = sys.getrecursionlimit()
        try:
            if inspect.iscoroutine(result := eval(code, self.variables)):
                self._event_loop.run_until_complete(result)
        finally:  # a limit lowered to debug one answer must not fail the others
            sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))

    @cached_property
    def _event_loop(self) -> Any:
        import asyncio  # slow to load, and seldom needed

        return asyncio.new_event_loop()

    def _note(self, statement: Statement, what: str) -> None:
        if statement.cell and statement.text not in self.chapter.provided:
            self.troubles[statement.position] = what
            self._failed_cells.add(statement.cell)
            note, start = _sentence(statement.position, what), statement.text[:2000]
            self.undefined |= {name: note for name in self.chapter.tasks if defines(start, name)}

    def _functions(self) -> dict[str, Function]:
        found = {name: self.variables.get(name) for name in self.chapter.tasks}
        return {name: value for name, value in found.items() if callable(value)}

    def answer(self, name: str, reading: int = 0) -> Answer:
        """Return the source of one of the function's `readings`."""
        return Answer(self.outline, name, getattr(self._moments[name], READINGS[reading]))

    def readings(self, name: str) -> Iterator[Function | None]:
        """Yield the function among each set of global variables that the student may have meant.

        Two answers often have a helper of one name, so first come the variables as they stood
        at the function's check; then those at the end; then those before the next answer; then
        the first with `list` and other built-in names restored. None stands for a repeat.
        """
        final, final_contents = self._final
        answers = {task: final.get(task, _not_started) for task in self.chapter.tasks}
        later = {k: v for k, v in {**final, **self._first}.items() if not hasattr(builtins, k)}

        def put_back(reading: int) -> None:
            saved, contents = self._saved[getattr(self._moments[name], READINGS[reading])]
            variables = final if READINGS[reading] == "at_end" else {**later, **saved}
            self.variables.clear()
            self.variables.update(_unshadowed(variables) if reading == 3 else variables, **answers)
            final_contents.restore()
            contents.restore()

        put_back(0)
        yield answers[name]  # most answers need no other, so nothing is compared yet
        tried = []
        for reading in range(len(READINGS)):
            put_back(reading)
            used = global_names(answers[name])
            now = self._snapshot(used | {name})
            seen = {key: id(self.variables.get(key)) for key in used}, now.identities
            if reading:
                yield None if seen in tried else answers[name]
            tried.append(seen)


def _sentence(position: Position, what: str) -> str:
    return f"Line {position[1]} of cell {position[0]} {what}."


def _needs_watching(statement: Statement) -> bool:
    """Return whether it can run any code, as a plain `def` cannot."""
    if isinstance(tree := statement.tree, ast.FunctionDef):
        return bool(tree.decorator_list or tree.args.defaults or tree.args.kw_defaults)
    return True


def _unshadowed(variables: Variables) -> Variables:
    return {
        key: value
        for key, value in variables.items()
        if key.startswith("__")
        or not hasattr(builtins, key)
        or (callable(value) and getattr(value, "__module__", "") == MODULE_NAME)
    }


def _not_started(*args: object) -> None:
    raise NotImplementedError


def _is_bare_value(statement: Statement) -> bool:
    """Return whether it is an expression that does nothing, as pasted output is."""
    acts = ast.Call | ast.NamedExpr | ast.Await
    tree = statement.tree
    return isinstance(tree, ast.Expr) and not any(isinstance(n, acts) for n in ast.walk(tree))


def _calls_the_kit(statement: Statement, variables: Variables) -> bool:
    """Return whether it is a call of `check`, `watch` or their like, which only show something."""
    match statement.tree:
        case ast.Expr(ast.Call(ast.Name(name))):
            called = variables.get(name)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(it), name))) if variables.get(it) is kit():
            called = vars(kit()).get(name)
        case _:
            return False
    home = called.__module__ if inspect.isfunction(called) else ""
    is_public = any(called is vars(kit())[each] for each in kit().__all__)
    return is_public or str(home).startswith("backtrail.views")
