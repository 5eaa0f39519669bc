"""Find whether the pruning mark can be earned by the solver with its pruning taken out."""

import ast
from collections.abc import Iterator, Sequence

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
MOST_STEPS = 3_000_000


def needless_pruning(
    exercise: Exercise, source: str, small: Sequence[Case], large: Sequence[Case], seconds: float
) -> list[int]:
    """Return the lines of the tests and caches that only save work, if `large` needs none of them.

    All go at once, since one may stand in for another. `seconds` is for a call on a small input.
    """
    tree = ast.parse(source)
    removed: dict[ast.AST, tuple[Slot, ast.expr]] = {}

    def mutant(*more: tuple[Slot, ast.expr]) -> Mutant:
        edits = [(slot.holder, slot.key, new) for slot, new in [*removed.values(), *more]]
        with changed(edits, 1):
            return Mutant("", ast.unparse(tree), 0)

    for slot, new in list(_removals(tree)):
        if not any(slot.node in ast.walk(each) for each in removed):
            if_stuck(None, exercise.seconds)
            if survives(exercise, mutant((slot, new)), small, seconds):
                removed[slot.node] = slot, new
    if_stuck(None, exercise.seconds * len(large))
    if not removed or not survives(exercise, mutant(), large, exercise.seconds):
        return []
    limit = min(MOST_STEPS, MORE_WORK * _steps(exercise, source, large[0], MOST_STEPS))
    if limit == MOST_STEPS or _steps(exercise, mutant().source, large[0], limit) <= limit:
        return []
    return sorted({slot.node.lineno for slot, _ in removed.values()})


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
