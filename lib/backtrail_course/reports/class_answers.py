"""How a class answered the questions with points, for the class report."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from backtrail_course.building.exam_keys import ChoiceKey
from backtrail_course.by_hand.slips import Slip
from backtrail_course.grading.plan import Plan
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.asked import AskedQuestion
from backtrail_course.grading.questions.showing import board_at
from backtrail_course.ledger.marks import Mark

MOST_KINDS = 6
MOST_BOARDS = 3  # for each question


class CommonSlip(NamedTuple):
    heading: str
    students: int
    first: int  # those whose first slip it was
    example: Slip
    board: Markup | None


class ClassAnswers(NamedTuple):
    name: str
    answered: int
    blank: int
    unread: int
    perfect: int
    choices: list[tuple[str, int, bool]]  # each one's words, how many took it, and if it is right
    slips: list[CommonSlip]


def class_answers(plan: Plan, marks: list[Mark]) -> Iterator[ClassAnswers]:
    questions = plan.questions
    for exercise in (each for each in plan.exercises if each.answer in questions):
        cells = (cell for m in marks if m.record for cell in m.record.marks_for(exercise))
        every, asked = [cell.answer for cell in cells if cell.answer], questions[exercise.answer]
        judged = [each for each in every if each.share is not None]
        blank = sum(each.is_blank for each in every)
        counts = len(judged), blank, len(every) - len(judged) - blank
        perfect = sum(each.share == 1 for each in judged)
        details = _choices(asked, judged), _slips(asked, judged)
        yield ClassAnswers(exercise.name, *counts, perfect, *details)


def _choices(asked: AskedQuestion, answers: list[GivenAnswer]) -> list[tuple[str, int, bool]]:
    if not isinstance(key := asked.key, ChoiceKey):
        return []
    taken = Counter(each.choice for each in answers)
    return [(words, taken[at], at == key.right) for at, words in enumerate(key.choices)]


def _slips(asked: AskedQuestion, answers: list[GivenAnswer]) -> list[CommonSlip]:
    """Return the kinds that were most often a first slip, which later ones may follow from."""
    seen: defaultdict[str, list[tuple[int, GivenAnswer]]] = defaultdict(list)
    for answer in answers:
        headings = [slip.heading for slip in answer.count.slips] if answer.count else []
        for heading in dict.fromkeys(headings):
            seen[heading].append((headings.index(heading), answer))
    firsts = {heading: sum(not at for at, _ in found) for heading, found in seen.items()}
    common: list[CommonSlip] = []
    for heading in sorted(seen, key=lambda each: (-firsts[each], -len(seen[each]), each))[
        :MOST_KINDS
    ]:
        at, answer = min(seen[heading], key=lambda each: (each[0], -(each[1].share or 0)))
        assert answer.count
        slip, board = answer.count.slips[at], None
        if len(common) < MOST_BOARDS:
            board = board_at(slip, answer.count, asked.pool.puzzle(answer.puzzle), asked.key.name)
        common.append(CommonSlip(heading, len(seen[heading]), firsts[heading], slip, board))
    return common
