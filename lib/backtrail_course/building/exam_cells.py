"""The cells that a question with points becomes. Only the master's hold a right answer."""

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
from backtrail_course.building.exam_keys import ChoiceKey, SearchKey, key_line
from backtrail_course.building.exercise_cells import points_heading
from backtrail_course.building.folds import question_parts
from backtrail_course.by_hand.exam_pool import ReleasedPool, pool_seed, released_pool
from backtrail_course.course import SEED_FILE, read_seed
from backtrail_course.errors import UserError

_ON_A_SEARCH = (
    "Do this search by hand. Your student id picks your puzzle, so type it with care. Nothing "
    "will say whether a move is right, and you can undo any. Your moves are written in the answer "
    "cell under the board, and what that cell holds is marked. If no board appears, type your "
    "id in that cell and run it."
)


class SetQuestion(NamedTuple):
    released: ExamQuestion
    statement: str
    key: SearchKey | ChoiceKey
    reference: WrittenAnswer


def pool_of(lesson: Lesson, name: str) -> ReleasedPool:
    if not lesson.course_root or not (course_seed := read_seed(lesson.course_root)):
        raise UserError(
            f"{SEED_FILE} is missing: restore it, or run backtrail init . for a new one"
        )
    seed = pool_seed(course_seed, lesson.id, name)
    return for_question(released_pool, lesson.by_hand[name], seed, name)


def search_question(lesson: Lesson, name: str, points: float) -> SetQuestion:
    pool, key = pool_of(lesson, name), SearchKey(name, lesson.by_hand[name].home, lesson.id)
    return SetQuestion(
        ExamQuestion(name, points, [], pool.packed), _ON_A_SEARCH, key, pool.reference
    )


def choice_question(name: str, points: float, block: str) -> SetQuestion:
    prompt, choices, right, explanations = question_parts(block)
    listed = (f"- **{a}.** {each}" for a, each in zip(ascii_uppercase, choices, strict=False))
    return SetQuestion(
        ExamQuestion(name, points, choices, ""),
        "\n\n".join([prompt, "\n".join(listed)]),
        ChoiceKey(name, prompt, choices, right, explanations),
        WrittenAnswer(name, lines=[f"choice: {ascii_uppercase[right]}"]),
    )


def question_cells(question: SetQuestion) -> Iterator[NotebookNode]:
    name, points, _, pool = question.released
    heading = points_heading(name, {"check": points})
    yield with_role(new_markdown_cell(f"{heading}\n\n{question.statement}"), name, "statement")
    shows = "your board" if pool else "a button for each choice"
    asking = new_code_cell(f'backtrail.question("{name}")  # Run this cell to get {shows}.')
    yield with_role(graded(asking, f"{name}-question", None, solution=False), name, "question")
    blank, right = (each.source(bool(pool)) for each in (WrittenAnswer(name), question.reference))
    lines = [blank, "### BEGIN SOLUTION", right, key_line(question.key), "### END SOLUTION"]
    answer = graded(new_code_cell("\n".join(lines)), name, points, solution=True)
    yield with_role(answer, name, "response")
