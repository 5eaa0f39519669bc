"""Find whether the pruning mark can be earned by the solver with its pruning taken out."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from backtrail.core.contracts import Case
from backtrail.diagnosis.counted_reruns import counted
from backtrail.diagnosis.edits.syntax import Slot, changed, slots_in
from backtrail.running.calling import call_each, home_of
from backtrail.running.trace_hook import StepCounter
from backtrail_course.authoring.answers import load
from backtrail_course.authoring.fresh_python import if_stuck
from backtrail_course.authoring.mutants import Mutant, survives
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

MORE_WORK = 3  # times the solver's steps: with less, what was taken out was not its pruning
MOST_STEPS = 10_000_000


class Pruning(NamedTuple):
    """The lines of the tests and caches that only save work."""

    needless: list[int]  # without all of these, the large inputs take far longer and still pass
    needed: list[int]


def pruning_in(
    exercise: Exercise, source: str, small: Sequence[Case], large: Sequence[Case], seconds: float
) -> Pruning:
    """Take out one after another, as one may stand in for the next. `seconds` is for `small`."""
    tree = ast.parse(source)
    removed: dict[ast.AST, tuple[Slot, ast.expr]] = {}

    def mutant(*more: tuple[Slot, ast.expr]) -> Mutant:
        edits = [(slot.holder, slot.key, new) for slot, new in [*removed.values(), *more]]
        with changed(edits, 1):
            return Mutant("", ast.unparse(tree), 0)

    def is_harmless(removal: tuple[Slot, ast.expr]) -> bool:
        if_stuck(None, exercise.seconds)
        return survives(exercise, mutant(removal), small, seconds)

    # Of two tests that cannot both go, the one that saves more work is the pruning.
    harmless = list(filter(is_harmless, list(_removals(tree))))
    harmless.sort(key=lambda each: -_steps(exercise, mutant(each).source, small, MOST_STEPS))
    needed = set()
    for slot, new in harmless:
        is_gone = any(slot.node in ast.walk(each) for each in removed)
        if not is_gone and is_harmless((slot, new)):
            if_stuck(None, exercise.seconds * len(large))
            if survives(exercise, mutant((slot, new)), large, exercise.seconds):
                removed[slot.node] = slot, new
            else:
                needed.add(slot.node.lineno)
    limit = MORE_WORK * _steps(exercise, source, large[:1], MOST_STEPS // MORE_WORK)
    is_more = limit <= MOST_STEPS and _steps(exercise, mutant().source, large[:1], limit) > limit
    return Pruning(sorted({s.node.lineno for s, _ in removed.values() if is_more}), sorted(needed))


def _removals(tree: ast.Module) -> Iterator[tuple[Slot, ast.expr]]:
    """Yield each condition, part of one and decorator, with what puts it out of action."""
    switches: dict[ast.AST, list[ast.expr]] = {}
    for node in ast.walk(tree):
        match node:
            case ast.If(test) | ast.IfExp(test):
                switches[test] = [ast.Constant(False), ast.Constant(True)]
            case ast.comprehension(ifs=tests):
                switches |= {test: [ast.Constant(True)] for test in tests}
            case ast.BoolOp(operator, tests):
                switches |= {test: [ast.Constant(isinstance(operator, ast.And))] for test in tests}
            case ast.FunctionDef(decorator_list=decorators):
                switches |= {d: [ast.parse("lambda fn: fn", mode="eval").body] for d in decorators}
    for slot in slots_in(tree):
        yield from ((slot, new) for new in switches.get(slot.node, ()))


def _steps(exercise: Exercise, source: str, cases: Sequence[Case], limit: int) -> int:
    """Return the steps of these calls, or one more than `limit`."""
    fn = load(exercise, source)
    counter = StepCounter(limit, home_of(fn))
    if_stuck(None, seconds := 10 * exercise.seconds)
    call_each(fn, [case.args for case in cases], seconds, counted(task_of(exercise), counter))
    return limit - max(counter.left, -1)
