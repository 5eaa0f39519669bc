"""What Gradescope says of a question's answer besides its mark. None of it rests on a verdict."""

from collections.abc import Iterator
from string import ascii_uppercase as LETTERS

from backtrail_course.gradescope.results import Json
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.submission import Submission
from backtrail_course.grading.summary import NOT_THEIRS
from backtrail_course.wording import counted, printable


def receipt_tests(plan: Plan, work: Submission) -> Iterator[Json]:
    """Yield what was read of each answer. It shows at once, while a typing slip can be mended."""
    for exercise in plan.exercises:
        if answer := work.answers.get(exercise.answer):
            yield {
                "name": f"{exercise.name} (your answer, as it was read)",
                "status": "failed" if answer.is_blank or answer.unclear else "passed",
                "output": printable(_as_read(answer)),
                "visibility": "visible",
            }


def _as_read(answer: GivenAnswer) -> str:
    if answer.unclear:
        remedy = "Tell your instructor" if answer.is_outdated else "Put that right and submit again"
        return f"{answer.unclear} {remedy}."
    if answer.is_blank:
        return "No answer was found."
    moves = f"{counted(len(answer.moves), 'move')}, {answer.under_id}"
    what = moves if answer.choice is None else f"Choice {LETTERS[answer.choice]}"
    return f"{what}. This does not say whether it is right."


def stranger_tests(plan: Plan, work: Submission, ids: list[str]) -> Iterator[Json]:
    """Yield a line for staff on each instance that none of the ids is given."""
    for key, answer in work.answers.items():
        if ids and answer.puzzle and not plan.questions[key].gives(answer.puzzle, ids):
            line = f"{NOT_THEIRS}, {answer.under_id}. The mark stands."
            yield {"name": f"{key[1]} (whose puzzle)", "output": line, "visibility": "hidden"}
