"""Run edited code on cases, for a counted number of steps.

A step is a call or a turn of a loop. The code is compiled to count its own, which is many times
quicker than a trace hook.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import chain, repeat
from operator import length_hint
from types import CodeType
from typing import Any, NamedTuple, NoReturn

from backtrail.core.contracts import Case
from backtrail.core.instances import instances_in
from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.tasks import Task
from backtrail.diagnosis.edits.syntax import (
    Change,
    Edit,
    FunctionTree,
    Slot,
    changed,
    parsed,
    running,
    slots_in,
)
from backtrail.running.calling import call_once, home_of
from backtrail.running.chance import with_fixed_chance
from backtrail.running.reachable import reachable
from backtrail.running.trace_hook import OutOfSteps

# Work is charged at about the microseconds that it takes, but is never timed.
PER_NODE, PER_CASE, PER_STALL = 1, 50, 400_000
WATCHED = 4  # times as slow
_STEP: Any = ast.parse("__step__()").body[0]
_UNWATCHED = ast.Starred | ast.Slice | ast.FormattedValue


class EditedRun(NamedTuple):
    outcome: Outcome
    passed: bool
    steps: int | None  # None if it did not finish


class ObservedValues:
    """What the code's expressions gave in some runs."""

    def __init__(self) -> None:
        self.kinds: dict[ast.AST, set[type]] = defaultdict(set)
        self.verdicts: set[tuple[Any, ast.AST, bool]] = set()  # of tests, each with its line

    @property
    def ways(self) -> Counter[Any]:
        """Return, for each line, how many of its tests have been true, and how many false."""
        return Counter((line, verdict) for line, _, verdict in self.verdicts)


def _out_of_steps() -> NoReturn:
    raise OutOfSteps


@cache
def _is_on(number: int) -> ast.expr:
    return ast.parse(f"__edit__ == {number}", mode="eval").body


def can_be_switched(edit: Edit) -> bool:
    """Return whether it only replaces expressions whose values are used."""
    return all(
        isinstance(old := holder[key], ast.expr)
        and isinstance(getattr(old, "ctx", ast.Load()), ast.Load)
        and not any(isinstance(each, _UNWATCHED) for each in (old, new))
        for holder, key, new in edit.changes
    )


def _counting(nodes: Sequence[Any]) -> Iterator[Change]:
    for node in nodes:
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            yield vars(node), "body", [_STEP, *node.body]
        elif isinstance(node, ast.comprehension):
            yield vars(node), "ifs", [_STEP.value, *node.ifs]


class Runner:
    """Runs whatever code is in force, and adds up what that has `cost`."""

    def __init__(self, fn: Function, definitions: list[FunctionTree]) -> None:
        self.definitions, self.home = definitions, home_of(fn)
        self.restore: Callable[[], int] = int  # puts the student's variables back
        self.cost, self.per_step = 0, 1
        cached = (each for each in filter(callable, reachable(fn)) if hasattr(each, "cache_clear"))
        self.caches = [each for each in cached if home_of(each) is self.home]
        self.shared: dict[int, tuple[Edit, CodeType | None, int]] = {}
        self.switch = 0
        self.judged: dict[tuple[str, int, str], bool] = {}
        self.counted: dict[ast.AST, list[Any]] = {}
        self.sizes: dict[ast.AST, int] = {}
        for _, tree in definitions:
            nodes = list(ast.walk(tree))
            self.counted[tree] = [node for node in nodes if any(_counting([node]))]
            self.sizes[tree] = len(nodes)

    def reset(self) -> None:
        """Forget earlier runs."""
        for each in self.caches:
            each.cache_clear()
        self.cost += self.restore() // 8

    @contextmanager
    def counting(self, definition: FunctionTree, edit: Edit | None = None) -> Iterator[None]:
        """Put the edit in force, in code that counts its steps."""
        self.cost += PER_NODE * self.sizes[definition.tree]
        made = [new for _, _, new in edit.changes] if edit else []
        with definition.edited(edit, _counting([*self.counted[definition.tree], *made])):
            yield

    def share_a_compilation(self, definition: FunctionTree, edits: list[Edit]) -> None:
        """Compile edits of expressions together, each behind a switch. Compiling is slow."""
        chains: dict[tuple[int, Any], Change] = {}
        for number, edit in enumerate(edits, 1):
            with suppress(SyntaxError):
                for holder, key, new in edit.changes:
                    old = chains.get((id(holder), key), (holder, key, holder[key]))[2]
                    switch = ast.IfExp(_is_on(number), parsed(new, edit.lines[0], False), old)
                    chains[id(holder), key] = holder, key, ast.copy_location(switch, old)
        self.cost += PER_NODE * (self.sizes[definition.tree] + 40 * len(edits))
        code, steps = None, _counting(self.counted[definition.tree])
        with suppress(SyntaxError, ValueError), changed(chains.values(), 0), changed(steps, 0):
            code = definition.compiled()
        self.shared |= {id(edit): (edit, code, n) for n, edit in enumerate(edits, 1)}

    @contextmanager
    def switched_on(self, definition: FunctionTree, edit: Edit) -> Iterator[None]:
        """Do as `counting` does, but leave the tree alone if the edit has been compiled already."""
        _, code, self.switch = self.shared.get(id(edit), (edit, None, 0))
        with running([(definition.function, code)]) if code else self.counting(definition, edit):
            yield

    def run(self, fn: Function, task: Task, case: Case, limit: int) -> EditedRun:
        steps = repeat(True, limit)
        self.home["__step__"] = chain(steps, iter(_out_of_steps, None)).__next__
        self.home["__edit__"] = self.switch
        outcome = call_once(fn, case.args, with_fixed_chance(task.contract.invoke), self.home)
        used, told = limit - length_hint(steps), repr(outcome[:3] + outcome[4:5])
        self.cost += PER_CASE + (used * self.per_step + len(repr(case.args)) + len(told)) // 2
        if outcome.ending == "too big" or outcome.error == "MemoryError":
            self.cost += PER_STALL // (4 if outcome.ending == "too big" else 1)
        if used == limit or outcome.error == "RecursionError":
            return EditedRun(outcome, False, None)
        # Most edits give what another did. But the text of an object leaves out its contents.
        key = task.name, id(case), told
        if key not in self.judged or any(instances_in(outcome[1:3]) if "<" in told else ()):
            self.judged[key] = False
            with suppress(Exception):  # an author's contract may not expect such a value
                self.judged[key] = not verdict_on(task, case, outcome)
        return EditedRun(outcome, self.judged[key], used)

    @contextmanager
    def watching(self) -> Iterator[list[ObservedValues]]:
        """Note what each expression gives, in the last of the sightings on the list."""
        found = [ObservedValues()]
        watched: list[tuple[ast.AST, Any]] = []

        def see(at: int, value: object) -> object:
            node, line = watched[at]
            found[-1].kinds[node].add(type(value))
            if line:
                found[-1].verdicts.add((line, node, bool(value)))
            return value

        def wrapped(definition: FunctionTree) -> Iterator[Change]:
            for slot in list(filter(_can_be_watched, slots_in(definition.tree))):
                is_test = _decides(slot)
                line = definition.tree, slot.around(ast.stmt)[0].lineno
                watched.append((slot.node, is_test and line))
                name, at = ast.Name("__see__", ast.Load()), ast.Constant(len(watched) - 1)
                call = ast.Call(name, [at, slot.node], [])
                for made in (name, at, call):
                    ast.copy_location(made, slot.node)
                yield slot.holder, slot.key, call
            yield from _counting(list(ast.walk(definition.tree)))

        self.reset()
        self.home["__see__"] = see
        self.per_step *= WATCHED
        with ExitStack() as stack:
            stack.callback(setattr, self, "per_step", self.per_step // WATCHED)
            for definition in self.definitions:
                self.cost += 10 * PER_NODE * self.sizes[definition.tree]
                stack.enter_context(definition.edited(None, wrapped(definition)))
            yield found


def _decides(slot: Slot) -> bool:
    """Return whether it is a single test, and something depends on it."""
    node = slot.node
    joins = isinstance(node, ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not)
    statement, around, *_ = slot.around(ast.stmt) * 2
    match statement:
        case ast.If(_, [ast.Pass()], []):
            return False
        case ast.If(_, [ast.Continue()], []) if isinstance(around, ast.For | ast.While):
            joins |= around.body[-1] is statement
    return slot.is_tested and not joins and not isinstance(node, ast.Constant)


def _can_be_watched(slot: Slot) -> bool:
    node = slot.node
    if not isinstance(node, ast.expr) or isinstance(node, _UNWATCHED) or slot.key == "func":
        return False
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_fixed = slot.key == "format_spec" or isinstance(slot.parent, ast.JoinedStr)
    return is_read and not is_fixed and not slot.around(ast.pattern)
