"""The answers that ignore their input, and would do best on an exercise's hidden cases."""

import ast
from collections import Counter
from contextlib import suppress

from backtrail.core.judge import verdict_on
from backtrail.core.outcomes import Outcome
from backtrail_course.authoring.cases import hidden_cases, outcomes_of_solver
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise

MOST_CONSTANTS = 2  # each is one more hand-in to mark
_USUAL = ("None", "[]", "[[]]", "True", "False", "0", "''", "{}", "set()")


def likeliest_constants(exercise: Exercise, seed: str) -> list[str]:
    """Return, as code, the best of the solver's commonest results and the usual constants."""
    task, cases = task_of(exercise), hidden_cases(exercise, "check", seed)
    results = Counter(repr(did.value) for did in outcomes_of_solver(exercise, cases))
    passed: Counter[str] = Counter()
    for code in [*(code for code, _ in results.most_common(MOST_CONSTANTS)), *_USUAL]:
        with suppress(ValueError, SyntaxError):  # a result that no literal spells
            outcome = Outcome("returned", ast.literal_eval(code))
            passed[code] = sum(not verdict_on(task, case, outcome) for case in cases)
    return [code for code, _ in passed.most_common(MOST_CONSTANTS)]
