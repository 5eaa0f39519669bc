"""Hold an author's solver to the check that students will get."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from backtrail.core.authors_errors import origin_of
from backtrail.core.contracts import Case
from backtrail.core.judge import verdict_on
from backtrail.core.live_objects import for_author
from backtrail.core.outcomes import Function, Outcome
from backtrail.core.takes_objects import TakesObjects
from backtrail.core.values import Args, plain
from backtrail.core.word_contracts import Completion
from backtrail.puzzles.declared import takes_two
from backtrail.running.requirements import Answer
from backtrail_course.authoring.answer_cell import answer_cell
from backtrail_course.authoring.answers import run_source
from backtrail_course.authoring.cases import disagreement, outcomes_of_solver, solver_error
from backtrail_course.authoring.contract_code import line_of
from backtrail_course.authoring.loading import run_authors
from backtrail_course.authoring.locations import error_at, values_in
from backtrail_course.authoring.tasks import task_of
from backtrail_course.errors import UserError
from backtrail_course.exercise import Exercise


def require_right(exercise: Exercise, cases: Sequence[Case]) -> None:
    """Raise an error unless the solver passes when called anew, as the master's cell has it."""
    path, line = exercise.path, line_of(exercise.path, "solver")
    cell = answer_cell(path, exercise.name, exercise.given).marked
    variables: dict[str, Any] = {"__name__": "__main__"}
    run_authors(lambda: run_source(cell, "<cell>", variables), "in a notebook, it", path, line)
    solver = variables[exercise.name]
    outcomes = outcomes_of_solver(exercise, cases, solver)
    for case, did in zip(cases, outcomes, strict=True):
        if verdict := verdict_on(task_of(exercise), case, did):
            _show_errors_of_contract(exercise, case, did)
            if verdict[1].authors_error:
                raise UserError(": ".join(verdict[1].authors_error))
            if verdict[1].kind == "rule" and exercise.contract in ("one", "best"):
                field = "rules" if verdict[1].rule or not exercise.valid else "valid"
                cause = f"{field} rejects the solver's answer"
                raise disagreement(exercise, field, case, cause, verdict[1].say)
            expected = task_of(exercise).contract.expect(did.value, did.changed or case.args)
            varies = expected != case.expected and exercise.contract not in ("one", "best")
            cause = "varies from one call to the next" if varies else "fails its own check"
            raise solver_error(exercise, case, f"{cause}. {verdict[1].say}")
    if missed := Answer.behind(solver, task_of(exercise)).unmet(task_of(exercise).requirements):
        raise error_at(path, line_of(path, "requirements"), f"the solver does not meet {missed!r}")
    for case, did in zip(cases if exercise.same else cases[:20], outcomes, strict=False):
        _show_errors_of_contract(exercise, case, did)


@contextmanager
def naming_errors_of_contract(exercise: Exercise) -> Iterator[None]:
    """Report an error in any method of an author's own contract by its file and line."""
    try:
        yield
    except Exception as error:
        terms = task_of(exercise).contract_terms
        if not (where := isinstance(terms, dict) and origin_of(error, terms.get("origins", {}))):
            raise
        stack = traceback.walk_tb(error.__traceback__)
        values = next(values_in(frame) for frame, _ in stack if "OPTIONS" in frame.f_globals)
        cause = f"the contract of {exercise.name} raises {type(error).__name__}: {error}{values}"
        raise UserError(f"{where}: {cause}") from None


def _show_errors_of_contract(exercise: Exercise, case: Case, did: Outcome) -> None:
    """Call each of the author's tests, since the check of a right answer may need only some."""
    value, contract = did.value, task_of(exercise).contract
    classes = contract.classes if isinstance(contract, TakesObjects) else {}
    if isinstance(contract, Completion):
        value = did.changed[contract.at] if did.changed and value is not False else None
    if value is None or case.raises:
        return
    for field in ("valid", "rules", "cost", "same"):
        if test := getattr(exercise, field):
            for answer in list(value)[:5] if exercise.contract == "all" else [value]:
                answers = (answer,) * (2 if field == "same" and takes_two(test) else 1)
                values = for_author(answers, () if field == "same" else case.args, classes)
                call = partial(_call_to_its_end, test, values)
                run_authors(call, field, exercise.path, line_of(exercise.path, field))


def _call_to_its_end(test: Function, args: Args) -> None:
    plain(test(*args))
