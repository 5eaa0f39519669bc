"""The inputs on which a wrong result shows a wrong method, and not a forgotten special case."""

from backtrail.core.judge import verdict_on
from backtrail.core.values import dumps
from backtrail.diagnosis.counted_reruns import attempt
from backtrail_course.authoring.answers import load, source_of
from backtrail_course.authoring.cases import hidden_cases, visible_cases
from backtrail_course.authoring.greedy import never_stepping_back
from backtrail_course.authoring.tasks import task_of
from backtrail_course.exercise import Exercise


def hard_inputs(exercise: Exercise, seed: str) -> set[str]:
    """Return, as text, the larger half and those that the solver fails if it never steps back.

    Its steps are counted, so that every machine agrees.
    """
    task = task_of(exercise)
    every = visible_cases(exercise, "check") + hidden_cases(exercise, "check", seed)
    distinct = {dumps(case.args): case for case in every}
    ranked = sorted(distinct, key=lambda text: task.contract.size(*distinct[text].args))
    small, hard = ranked[: len(ranked) // 2], set(ranked[len(ranked) // 2 :])
    if source := never_stepping_back(source_of(exercise), exercise.given):
        greedy = load(exercise, source)
        for text in small:
            case = distinct[text]
            if all(verdict_on(task, case, did) for did in attempt(greedy, task, [case])):
                hard.add(text)
    return hard
