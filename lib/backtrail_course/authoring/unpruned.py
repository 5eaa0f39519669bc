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

    needless: list[int]  # without any one of these, the large inputs take far longer and still pass
    needed: list[int]


def pruning_in(
    exercise: Exercise, source: str, small: Sequence[Case], large: Sequence[Case], seconds: float
) -> Pruning:
    """Take each out in turn. `seconds` is for a call on a small input."""
    tree = ast.parse(source)
    limit = MORE_WORK * _steps(exercise, source, large[0], MOST_STEPS // MORE_WORK)
    needless, needed = set(), set()
    for slot, new in list(_removals(tree)):
        with changed([(slot.holder, slot.key, new)], slot.node.lineno):
            mutant = Mutant("", ast.unparse(tree), slot.node.lineno)
        if_stuck(None, exercise.seconds * len(large))
        if not survives(exercise, mutant, small, seconds):
            continue
        if not survives(exercise, mutant, large, exercise.seconds):
            needed.add(mutant.line)
        elif limit <= MOST_STEPS and _steps(exercise, mutant.source, large[0], limit) > limit:
            needless.add(mutant.line)
    return Pruning(sorted(needless - needed), sorted(needed))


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


def _steps(exercise: Exercise, source: str, case: Case, limit: int) -> int:
    """Return the steps of one call, or one more than `limit`."""
    fn = load(exercise, source)
    counter = StepCounter(limit, home_of(fn))
    if_stuck(None, seconds := 10 * exercise.seconds)
    call_each(fn, [case.args], seconds, counted(task_of(exercise), counter))
    return limit - max(counter.left, -1)
