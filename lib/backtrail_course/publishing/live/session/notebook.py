"""A page's cells, which are run afresh for each request, as the grader runs them."""

import ast
import linecache
import sys
from collections.abc import Callable, Collection, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from backtrail import catalog
from backtrail.core.outcomes import Place
from backtrail.core.tasks import Chapter
from backtrail.running.beginning import find_beginning
from backtrail.running.mentions import Mentions
from backtrail.running.program import MODULE_NAME, Position, Program, file_of
from backtrail.running.reachable import reachable_code
from backtrail.running.requirements import module_on_disk
from backtrail.running.statements import as_python, parse, with_plain_spaces, without_magics


class PageCell(NamedTuple):
    key: str
    source: str


class CellLine(NamedTuple):
    key: str
    line: int  # counted from 1


class Notebook:
    def __init__(self, announce: Callable[[str], None]) -> None:
        """`announce` is given the key of each cell that is run silently, and then ""."""
        self._announce = announce
        self._keys: list[str] = []
        # Experiments that are not worth waiting for again, by their cell's source and their line.
        self._runaways: dict[str, dict[int, str]] = {}
        self.program = Program(Chapter("", {}, [], []))

    @property
    def troubles(self) -> dict[str, str]:
        """Return the first thing that went wrong in each cell that was run silently, by key."""
        return {
            self._keys[cell - 1]: f"line {line} {what}"
            for (cell, line), what in sorted(self.program.troubles.items(), reverse=True)
            if "NotImplementedError" not in what  # an exercise may be left for later
        }

    def load(
        self, cells: Sequence[PageCell], wanted: Collection[str] = (), is_for_test: bool = False
    ) -> None:
        """Run the cells silently, with the demonstrations on which the `wanted` names rely."""
        self._keys = [cell.key for cell in cells]
        sources = [with_plain_spaces(cell.source) for cell in cells]
        begun = find_beginning(sources)
        chapter = catalog.chapter_of(*begun) if begun else Chapter("", {}, [], [])
        catalog.make_current(chapter)
        self.program = program = Program(chapter, None, module_on_disk, is_for_test)
        # `check` and `check_all` read a notebook's cells from here.
        shell = SimpleNamespace(history_manager=SimpleNamespace(input_hist_raw=sources))
        program.variables["get_ipython"] = lambda: shell
        self._sources, self._at = sources, 0
        slow = {
            (cell, line): what
            for cell, source in enumerate(sources, start=1)
            for line, what in self._runaways.pop(source, {}).items()
        }
        program.run(sources, fatal=slow, announce=self._reached, wanted=wanted)
        for (cell, line), what in program.runaways.items():
            if cell and (cell, line) not in program.relied_on:
                self._runaways.setdefault(sources[cell - 1], {})[line] = what
        if slow.keys() & program.relied_on:  # it matters now, and may have been mended elsewhere
            self.load(cells, wanted, is_for_test)
        self._announce("")

    def _reached(self, position: Position) -> None:
        if position[0] not in (0, self._at):
            self._at = position[0]
            self._announce(self._keys[self._at - 1])

    def run(self, earlier: Sequence[PageCell], cell: PageCell, is_test: bool) -> Any:
        """Run a cell in the open, after the earlier ones, and return the value of its last line."""
        typed = with_plain_spaces(cell.source)
        source, file = as_python(typed, without_magics), file_of(len(earlier) + 1)
        trees = parse(source)
        wanted = Mentions(ast.Module([] if isinstance(trees, SyntaxError) else trees, []), True)
        self.load([*earlier, cell._replace(source="")], wanted.uses, is_test)
        self._sources[-1] = typed
        linecache.cache[file] = (0, None, f"{source}\n".splitlines(True), "")
        variables = self.program.variables
        variables["__name__"], sys.modules["__main__"] = "__main__", sys.modules[MODULE_NAME]
        body = ast.parse(source, file).body
        last = body[-1] if body and not source.rstrip().endswith(";") else None
        value = last.value if isinstance(last, ast.Expr) else None
        exec(compile(ast.Module(body[:-1] if value else body, []), file, "exec"), variables)
        return value and eval(compile(ast.Expression(value), file, "eval"), variables)

    def line_in(self, file: str | None, line: int | None) -> CellLine | None:
        keys = {file_of(cell): key for cell, key in enumerate(self._keys, start=1)}
        return CellLine(keys[file], line) if file in keys and line else None

    def line_of(self, place: Place, function: str) -> CellLine | None:
        """Return where a report's place is, if only one of the function's cells can be meant."""
        fn: Any = self.program.variables.get(function)
        files = {
            code.co_filename
            for code in reachable_code(fn)
            if place.function in ("", code.co_name)
            and linecache.getline(code.co_filename, place.line).strip().startswith(place.text)
        }
        return self.line_in(files.pop(), place.line) if len(files) == 1 else None
