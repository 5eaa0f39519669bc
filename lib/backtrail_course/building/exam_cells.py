"""The cells that a question with points becomes. Only the master's hold a right answer."""

import hashlib
import math
from collections.abc import Iterator
from string import ascii_uppercase
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_text import WrittenAnswer
from backtrail_course.authoring.hand_questions import for_question
from backtrail_course.authoring.lessons import Lesson
from backtrail_course.building.cell_roles import graded, with_role
from backtrail_course.building.exam_keys import ChoiceKey, SearchKey, choice_statement, key_line
from backtrail_course.building.exercise_cells import points_heading
from backtrail_course.building.folds import BadQuestion, question_parts, without_answers
from backtrail_course.by_hand.exam_pool import ReleasedPool, pool_seed, released_pool
from backtrail_course.by_hand.slips import THE_RULE
from backtrail_course.course import SEED_FILE, read_seed
from backtrail_course.errors import UserError
from backtrail_course.wording import counted

USUAL_CLASS = 200
_ON_A_SEARCH = (
    "Do this search by hand. Your student id picks your puzzle, so type it with care. Nothing "
    "will say whether a move is right, and you can undo any. Your moves are written in the answer "
    "cell under the board, and what that cell holds is marked. If no board appears, type your "
    "id in that cell and run it."
)
_ON_LENGTH = (
    "Our own search of each puzzle takes {} moves. If yours is much "
    "shorter or longer, look for a slip."
)


class SetQuestion(NamedTuple):
    released: ExamQuestion
    statement: str
    solution: str  # what stands between the markers


def _seed_of(lesson: Lesson, name: str) -> str:
    if not lesson.course_root or not (course_seed := read_seed(lesson.course_root)):
        raise UserError(f"{SEED_FILE} is missing: restore it, or run backtrail init . for another")
    return pool_seed(course_seed, lesson.id, name)


def _pool_of(lesson: Lesson, name: str) -> ReleasedPool:
    return for_question(released_pool, lesson.by_hand[name], _seed_of(lesson, name), name)


def search_question(lesson: Lesson, name: str, points: float) -> SetQuestion:
    pool, key = _pool_of(lesson, name), SearchKey(name, lesson.by_hand[name].home, lesson.id)
    solution = f"{pool.reference.source()}\n{key_line(key)}"
    statement = "\n\n".join([_ON_A_SEARCH, _ON_LENGTH.format(_span(pool.lengths)), THE_RULE])
    return SetQuestion(ExamQuestion(name, points, [], pool.packed), statement, solution)


def _span(lengths: list[int]) -> str:
    return " to ".join(map(str, sorted({min(lengths), max(lengths)})))


def choice_question(lesson: Lesson, name: str, points: float, block: str) -> SetQuestion:
    # The choices are packed, where a comment such as <!-- this one --> would stay.
    prompt, choices, right, explanations = question_parts(without_answers(block, True))
    if not 2 <= len(choices) <= len(ascii_uppercase) or not all(choices):
        raise BadQuestion(prompt, "a question with points needs 2 to 26 choices, each with words")
    salt = hashlib.sha256(f"salt {_seed_of(lesson, name)}".encode()).hexdigest()[:24]
    solution = [
        WrittenAnswer(name, lines=[f"choice: {ascii_uppercase[right]}"]).source(has_id=False),
        key_line(ChoiceKey(name, prompt, choices, right, explanations)),
        f"# So that no choice can be tried against this notebook's digest: {salt}",
    ]
    statement = choice_statement(prompt, choices)
    return SetQuestion(ExamQuestion(name, points, choices, ""), statement, "\n".join(solution))


def question_cells(question: SetQuestion) -> Iterator[NotebookNode]:
    """Yield the statement, the cell that shows the board or buttons, and the answer cell."""
    name, points, _, pool = question.released
    heading = points_heading(name, {"check": points})
    yield with_role(new_markdown_cell(f"{heading}\n\n{question.statement}"), name, "statement")
    shows = "your board" if pool else "a button for each choice"
    asking = new_code_cell(f'backtrail.question("{name}")  # Run this cell to get {shows}.')
    yield with_role(graded(asking, f"{name}-question", None, solution=False), name, "question")
    blank = WrittenAnswer(name).source(has_id=bool(pool))
    answer = new_code_cell(f"{blank}\n### BEGIN SOLUTION\n{question.solution}\n### END SOLUTION")
    yield with_role(graded(answer, name, points, solution=True), name, "response")


def on_pools(lesson: Lesson) -> Iterator[str]:
    """Yield what the build says of each by-hand question with points."""
    for name in (name for name in lesson.by_hand if name in lesson.settings.points):
        packed, lengths, has_all, _ = _pool_of(lesson, name)
        size = f"{math.ceil(len(packed) / 1000)} KB of the notebook"
        yield f"{name}: {counted(len(lengths), 'puzzle')} of {_span(lengths)} moves, in {size}."
        # One student's chance of sharing with any of n others is 1 - (1 - 1/count)^n.
        most = 1 + int(math.log(0.5) / math.log(1 - 1 / len(lengths))) if lengths[1:] else 1
        if most < USUAL_CLASS:
            remedy = (
                "make `instance` vary more, or widen `moves`" if has_all else "use a smaller board"
            )
            yield (
                f"  Warning: in a class of more than {most}, most students have the same puzzle as "
                f"another. For more puzzles, {remedy}."
            )
