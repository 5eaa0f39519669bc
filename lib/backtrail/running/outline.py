"""Which statements an answer is made of, worked out from source text. Nothing is run."""

import ast
import copy
import importlib
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import repeat
from types import ModuleType
from typing import NamedTuple

from backtrail.core.tasks import Chapter
from backtrail.running.cells import Unreadable
from backtrail.running.mentions import Dotted, Mentions
from backtrail.running.statements import Statement, is_starter, statements_in

ModuleReader = Callable[[str], str]
"""Returns the source of one of the student's own modules, or ""."""

DEEPEST_IMPORT = 20
LONGEST_REMEMBERED = 5000  # characters of a cell whose reading is kept for the next hand-in
MOST_STEPS = 3_000_000  # names followed; a chapter takes a few thousand
_SIMPLE = ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def kit() -> ModuleType:
    """Return what a notebook calls `backtrail`."""
    return sys.modules["backtrail"]


class Moments(NamedTuple):
    """How many statements have run at each time when a student may have tried an answer."""

    at_check: int
    at_end: int
    before_next: int  # the next cell that holds an answer


@dataclass
class Reach:
    """All that an answer relies on."""

    statements: set[int] = field(default_factory=set)  # by their index in the outline
    mentions: list[Mentions] = field(default_factory=list)  # those, and any in its own modules
    imported: set[Dotted] = field(default_factory=set)  # as ("itertools", "product")
    by_student: set[Dotted] = field(default_factory=set)  # the same, less what the lesson uses


class Outline:
    """A chapter's own statements that the cells lack, and then those of the cells."""

    def __init__(
        self,
        sources: Sequence[str],
        chapter: Chapter,
        read_module: ModuleReader = lambda name: "",
        importer: "Outline | None" = None,
    ) -> None:
        self.chapter = chapter
        self._read_module: ModuleReader = importer._read_module if importer else read_module
        self._modules: dict[str, Outline | None] = importer._modules if importer else {}
        self._steps: Iterator[bool] = importer._steps if importer else repeat(True, MOST_STEPS)
        self._depth: int = importer._depth + 1 if importer else 0
        self._lesson = {*chapter.provided, *chapter.demonstrations}
        own = [
            (statement._replace(cell=cell), mentions)
            for cell, source in enumerate(sources, start=1)
            for statement, mentions in _read(source, is_script=len(sources) == 1)
        ]
        present = {statement.text for statement, _ in own}
        absent = (text for text in chapter.demonstrations if text not in present)
        given = [each for text in [*chapter.provided, *absent] for each in _read(text)]
        every = [*given, *(each for each in own if not self._is_blank(each[0]))]
        self.statements = [statement for statement, _ in every]
        self.mentions = [copy.copy(mentions) for _, mentions in every]
        self._setters: defaultdict[str, list[int]] = defaultdict(list)
        self._forbidden = {
            requirement.removeprefix("no ")
            for task in chapter.tasks.values()
            for requirement in task.requirements
            if requirement.startswith("no ")
        }
        self._through: dict[tuple[int, str], str] = {}  # the function by which one sets a name
        fillers: dict[str, set[str]] = {}  # by function, the globals that calling it adds to
        for index, mentions in enumerate(self.mentions):
            for module in mentions.stars:
                spread = {name: (*module.split("."), name) for name in self._exports(module)}
                self._spend(len(spread))
                mentions.imports = mentions.imports | spread  # the originals are shared
                mentions.binds = mentions.binds | spread.keys()
            names = mentions.binds | mentions.fills
            for called, *_ in mentions.reads:
                self._spend(len(fillers.get(called, ())))
                for name in fillers.get(called, set()) - names:
                    self._through[index, name] = called
                    names.add(name)
            for name in names:
                if name not in chapter.tasks or not self._is_no_answer(index, name):
                    self._setters[name].append(index)
            for name in mentions.binds - chapter.tasks.keys():
                fillers[name] = mentions.filled_later | mentions.resets

    @cached_property
    def offered(self) -> set[Dotted]:
        """Return all that the lesson imports."""
        pairs = zip(self.statements, self.mentions, strict=True)
        imports = (each.imports for statement, each in pairs if statement.text in self._lesson)
        return {dotted for each in imports for dotted in each.values()}

    def _spend(self, steps: int) -> None:
        if not all(next(self._steps, False) for _ in range(steps)):
            raise Unreadable("its code is too large and tangled to follow")

    def _is_blank(self, statement: Statement) -> bool:
        name = getattr(statement.tree, "name", "")
        return name in self.chapter.tasks and is_starter(statement.tree)

    def _is_no_answer(self, index: int, name: str) -> bool:
        """Is it a starter, or like `perms = list(...)`, which keeps a result under the name?"""
        tree = self.statements[index].tree
        if self._is_blank(self.statements[index]):
            return True
        if name not in self.mentions[index].binds or not self._setters[name]:
            return False
        match tree:
            case ast.Assign(value=ast.Call(ast.Name(maker) | ast.Attribute(_, maker), args)):
                wraps = maker == "partial" or any(getattr(a, "id", "") == name for a in args)
                makers = (self.statements[i].tree for i in self._setters.get(maker, [])[-1:])
                is_own = any(isinstance(each, _DEFINITIONS) for each in makers)
                return maker in self.chapter.tasks or not (wraps or is_own)
            case ast.Assign(value=value):
                return not isinstance(value, ast.Lambda | ast.Name | ast.Attribute | ast.Call)
        return isinstance(tree, ast.For)

    def _exports(self, module: str) -> Collection[str]:
        """Return what `from module import *` brings. Only trusted modules are ever imported."""
        if module in self._forbidden or (module.startswith("backtrail.") and "._" not in module):
            with suppress(ImportError, RecursionError):
                return [name for name in vars(importlib.import_module(module)) if name[0] != "_"]
        own = self._module(module)
        return list(own._setters) if own else []

    def _module(self, name: str) -> "Outline | None":
        if name not in self._modules:
            self._modules[name] = None
            if self._depth < DEEPEST_IMPORT and (source := self._read_module(name)):
                blank = Chapter("", self.chapter.tasks, [], [])
                self._modules[name] = Outline([source], blank, importer=self)
        return self._modules[name]

    def defines(self, name: str) -> bool:
        return bool(self._setters.get(name))

    def moments(self, name: str) -> Moments:
        end = len(self.statements)
        if not (binders := self._binders(name)):
            return Moments(end, end, end)
        cells = [each.cell for each in self.statements]
        is_script = max(cells) <= 1  # it may be cells put end to end, so any statement ends one
        later = range(binders[-1] + 1, end)
        cell_end = next((i for i in later if is_script or cells[i] != cells[i - 1]), end)
        check = next((i for i in later if _checks(self.statements[i], name)), cell_end)
        others = (i for task in self.chapter.tasks for i in self._binders(task) if i >= cell_end)
        following = min(others, default=end)
        if following < end and not is_script:
            following = cells.index(cells[following])
        return Moments(check, end, following)

    def _binders(self, name: str) -> list[int]:
        return [i for i in self._setters.get(name, []) if name in self.mentions[i].binds]

    def reach(self, name: str, moment: int) -> Reach:
        """Return what the named function relies on, when called after `moment` statements."""
        resets = (each.resets for each in self._reach(name, moment, set()).mentions)
        return self._reach(name, moment, set().union(*resets))

    def _reach(self, name: str, moment: int, resets: set[str]) -> Reach:
        found = Reach()
        waiting: list[tuple[Outline, Dotted, int, bool]] = [(self, (name,), moment, False)]
        seen: set[tuple[Outline, Dotted, int, bool]] = set()
        entered: set[tuple[Outline, int]] = set()
        followed: set[tuple[Outline, int, Dotted]] = set()

        def use(outline: Outline, dotted: Dotted, is_lessons: bool) -> None:
            found.imported.add(dotted)
            if not is_lessons:
                found.by_student.add(dotted)
            for length in range(1, min(len(dotted), 4) + 1):
                if own := outline._module(".".join(dotted[:length])):
                    reads = [dotted[length:]] if dotted[length:] else [(n,) for n in own._setters]
                    self._spend(len(reads))
                    given = is_lessons or any(each[0] == dotted[0] for each in self.offered)
                    waiting.extend((own, read, len(own.statements), given) for read in reads)

        while waiting:
            if (item := waiting.pop()) in seen:
                continue
            seen.add(item)
            outline, dotted, time, is_lessons = item
            now = moment if outline is self else len(outline.statements)
            if time == now and dotted[0] in self.chapter.tasks:
                time = len(outline.statements)  # an answer's last definition counts
            if not outline.defines(dotted[0]):
                use(outline, dotted, is_lessons)
            for index in outline._making(dotted[0], time):
                mentions, statement = outline.mentions[index], outline.statements[index]
                if (step := (outline, index, dotted)) in followed:
                    break  # and so were those before it
                followed.add(step)
                found.statements.update([index] if outline is self else [])
                if dotted[0] in mentions.imports:
                    use(outline, mentions.imports[dotted[0]] + dotted[1:], is_lessons)
                elif dotted[0] in resets and not isinstance(statement.tree, _DEFINITIONS):
                    pass  # the answer throws away what an experiment left there
                elif called := outline._through.get((index, dotted[0])):
                    waiting.append((outline, (called,), index, is_lessons))
                elif (outline, index) not in entered:
                    entered.add((outline, index))
                    found.mentions.append(mentions)
                    given = statement.text in self._lesson if outline is self else is_lessons
                    for module in mentions.modules:
                        use(outline, module, given)
                    waiting += [(outline, read, index, given) for read in mentions.reads]
                    waiting += [(outline, read, now, given) for read in mentions.reads_later]
        return found

    def _making(self, name: str, time: int) -> Iterator[int]:
        """Yield the statements that give a name its value at some time, the latest first."""
        setters = self._setters.get(name, [])
        for position in reversed(range(bisect_left(setters, time) or len(setters[:1]))):
            self._spend(1)
            yield (index := setters[position])
            is_certain = isinstance(self.statements[index].tree, _SIMPLE | _DEFINITIONS)
            if is_certain and name in self.mentions[index].binds:
                return

    def needed(self, names: Collection[str] = ()) -> set[int]:
        """Return the statements on which any answer may rely, or these names at the end."""
        tried = {(name, moment) for name in self.chapter.tasks for moment in self.moments(name)}
        tried |= {(name, len(self.statements)) for name in names}
        found = set().union(*(self._reach(*each, set()).statements for each in tried))
        inputs = {
            (read[0], i) for i, _ in self._through if i in found for read in self.mentions[i].reads
        }
        return found.union(*(self._making(*each) for each in inputs))


def _read(source: str, is_script: bool = False) -> list[tuple[Statement, Mentions]]:
    """Return a cell's statements, each with what it mentions."""
    read = _read_once if len(source) < LONGEST_REMEMBERED else _read_once.__wrapped__
    return read(source, is_script)


@lru_cache(maxsize=200)  # most cells are the same in every hand-in
def _read_once(source: str, is_script: bool) -> list[tuple[Statement, Mentions]]:
    return [
        (each, Mentions(ast.Pass() if isinstance(each.tree, SyntaxError) else each.tree))
        for each in statements_in(source, is_script)
    ]


def _checks(statement: Statement, name: str) -> bool:
    match statement.tree:
        case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(_, "check"), [ast.Name(it), *_])):
            return it == name
    return False
