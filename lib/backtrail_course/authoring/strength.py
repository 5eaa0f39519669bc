"""How good an exercise's tests are: the solver's mutants, and the author's kept answers."""

import ast
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from backtrail.core.contracts import Case
from backtrail.running.trial import try_cases
from backtrail_course.authoring.answer_cell import answer_cell
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.cases import (
    hidden_cases,
    outcomes_of_solver,
    visible_cases,
    without_repeats,
)
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.definitions import Definition, gather
from backtrail_course.authoring.fresh_python import if_stuck
from backtrail_course.authoring.greedy import never_stepping_back
from backtrail_course.authoring.loading import run_authors
from backtrail_course.authoring.locations import error_at
from backtrail_course.authoring.mutants import Mutant, mutants, survives
from backtrail_course.authoring.tasks import task_of
from backtrail_course.authoring.unpruned import Pruning, pruning_in
from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise, Variant, Wrong

MUTATING_SECONDS = 60
SLOWNESS_ALLOWED = 20  # times what the solver takes over all the inputs
LEAST_SECONDS = 0.25


class Unmeasured(UserError):
    """The mutants could not all be tried, which is no fault of the exercise."""


class Strength(NamedTuple):
    made: int
    tried: int
    survivors: list[
        Mutant
    ]  # the likeliest to matter first, less those that the author has listed as equivalent
    equivalent: int
    visible: int
    hidden: int  # the inputs that are not visible too
    kept_back: list[str]  # the helpers that students do not get
    greed_passes: list[str]  # "visible" and "hidden", if no such case needs a step back
    pruning: Pruning


def strength_of(exercise: Exercise, seed: str) -> Strength:
    """Raises an error for a kept right answer that fails, or a kept wrong one that passes."""
    visible = [case for part in task_of(exercise).points for case in visible_cases(exercise, part)]
    hidden = [c for part in task_of(exercise).points for c in hidden_cases(exercise, part, seed)]
    hidden = without_repeats(hidden, visible)
    cases = visible + hidden
    for variant in [*exercise.right, *exercise.wrong]:
        _try_kept(exercise, variant, cases)
    started = time.process_time()
    outcomes_of_solver(exercise, cases)
    seconds = max(LEAST_SECONDS, SLOWNESS_ALLOWED * (time.process_time() - started))
    cell = answer_cell(exercise.path, exercise.name, exercise.given)
    given = _lines_of(exercise, cell.public)  # no student writes these
    made = [each for each in mutants(_solver_in_place(exercise)) if each.line not in given]
    verdicts = list(_survival(exercise, made, cases, seconds))
    survivors = [mutant for mutant, survived in zip(made, verdicts, strict=False) if survived]
    harmless = {*exercise.equivalent_mutants, "return None => pass"}
    unlisted = [each for each in survivors if each.change not in harmless]
    unlisted.sort(key=lambda each: each.rank)
    counts = len(survivors) - len(unlisted), len(visible), len(hidden)
    kept_back = sorted(name for each in cell.kept_back for name in each.binds)
    findings = _passed_by_greed(exercise, seed), _pruning_of(exercise, seed, seconds)
    return Strength(len(made), len(verdicts), unlisted, *counts, kept_back, *findings)


def _passed_by_greed(exercise: Exercise, seed: str) -> list[str]:
    if not (source := never_stepping_back(source_of(exercise), exercise.given)):
        return []
    visible = visible_cases(exercise, "check")
    hidden = without_repeats(hidden_cases(exercise, "check", seed), visible)
    greedy, sorts = Mutant("", source, 0), {"visible": visible, "hidden": hidden}
    if_stuck(Unmeasured("the version that never steps back could not be stopped"), MUTATING_SECONDS)
    return [sort for sort, cases in sorts.items() if cases and survives(exercise, greedy, cases)]


def _pruning_of(exercise: Exercise, seed: str, seconds: float) -> Pruning:
    if not exercise.pruning_inputs:
        return Pruning([], [])
    small, large = (
        visible_cases(exercise, part) + hidden_cases(exercise, part, seed)
        for part in ("check", "pruning")
    )
    if_stuck(Unmeasured("the solver without its pruning could not be stopped"), MUTATING_SECONDS)
    return pruning_in(exercise, _solver_in_place(exercise), small, large, seconds)


def _lines_of(exercise: Exercise, definitions: Sequence[Definition]) -> set[int]:
    return {
        line
        for each in definitions
        if each.path == exercise.path and not each.is_import
        for node in ast.walk(each.node)
        for line in range(getattr(node, "lineno", 1), (getattr(node, "end_lineno", 0) or 0) + 1)
    }


def _solver_in_place(exercise: Exercise) -> str:
    """The solver and its helpers, among blank lines so that theirs keep their numbers."""
    lines = exercise.path.read_text(encoding="utf-8-sig").split("\n")
    kept = _lines_of(exercise, gather(exercise.path, [exercise.name]))
    return "\n".join(text if line in kept else "" for line, text in enumerate(lines, start=1))


def _survival(
    exercise: Exercise, made: Sequence[Mutant], cases: Sequence[Case], seconds: float
) -> Iterator[bool]:
    deadline = time.process_time() + MUTATING_SECONDS
    for mutant in made:
        if time.process_time() > deadline:
            return
        if_stuck(Unmeasured(f"the mutant `{mutant.change}` could not be stopped"), MUTATING_SECONDS)
        yield survives(exercise, mutant, cases, seconds)


def _try_kept(exercise: Exercise, variant: Variant, cases: Sequence[Case]) -> None:
    is_wrong = isinstance(variant, Wrong)
    line = line_of(exercise.path, "wrong" if is_wrong else "right")
    what = f"the kept answer {variant.label}"
    fn = run_authors(
        lambda: load(exercise, source_of(exercise, variant)), what, exercise.path, line
    )
    report = try_cases(fn, task_of(exercise), "check", cases)
    if is_wrong and not report.fault:
        raise error_at(exercise.path, line, f"{what} is wrong, but no input shows it")
    if report.fault and not is_wrong:
        raise error_at(exercise.path, line, f"{what} fails on {report.call}. {report.fault.say}")
