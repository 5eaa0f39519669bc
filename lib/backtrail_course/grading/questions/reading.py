"""Read what was found as moves or as a choice. This needs the release alone, and judges nothing."""

from dataclasses import replace

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_state import LONGEST_ID
from backtrail.exams.answer_text import WrittenAnswer, answer_from
from backtrail.exams.pools import pool_in
from backtrail.exams.typed_choice import read_choice
from backtrail.exams.typed_moves import read_moves
from backtrail.running.cells import Cell
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.asked import AskedQuestion
from backtrail_course.grading.questions.finding import MOST_ANSWERS
from backtrail_course.grading.questions.own_release import as_given

_NO_RELEASE = (
    "The hand-in does not show which release it answers, as the notebook's first code cell or the "
    "end of the plain file would."
)


def read_answer(asked: AskedQuestion, found: list[WrittenAnswer], cells: list[Cell]) -> GivenAnswer:
    """Return the one answer that all of those found agree on."""
    if len(found) > MOST_ANSWERS:
        return GivenAnswer(unclear=f"The hand-in has over {MOST_ANSWERS} answers to it.")
    read = _read_search if asked.released.pool else _read_choice
    given = as_given(asked, cells) if found else None
    first, *others = [read(asked, each, given) for each in found] or [GivenAnswer()]
    if any(replace(each, id=first.id) != first for each in others):
        return GivenAnswer(unclear=f"The hand-in has {len(found)} answers to it, which differ.")
    return first


def _read_search(
    asked: AskedQuestion, written: WrittenAnswer, given: ExamQuestion | None
) -> GivenAnswer:
    answer = GivenAnswer(written.id[:LONGEST_ID])
    if written.problems or not (written.id or written.puzzle):
        return replace(answer, unclear=_first_of(written.problems or ["It has moves but no id."]))
    key = written.puzzle or (given and pool_in(given.pool).fingerprint_for(written.id))
    if not key:
        return replace(answer, unclear=f"It has no `puzzle:` line. {_NO_RELEASE}")
    if key not in asked.pool.fingerprints:
        unclear = f"It answers puzzle {key[:20]}, which the present master does not have."
        return replace(answer, unclear=unclear, is_outdated=True)
    moves, unread, _ = read_moves(written, puzzle := asked.pool.puzzle(key))
    if read_moves(_next_to(written), puzzle).moves:
        unread.append("Some of its moves are outside the quotes.")
    if unread:
        whose = "" if written.puzzle else f" The board is that of the id {answer.id}: check it too."
        return replace(answer, unclear=_first_of(unread) + whose)
    return replace(answer, puzzle=key, moves=tuple(moves))


def _read_choice(
    asked: AskedQuestion, written: WrittenAnswer, given: ExamQuestion | None
) -> GivenAnswer:
    if not given:
        return GivenAnswer(unclear=_NO_RELEASE)
    theirs, ours = given.choices, asked.released.choices
    index, unread = read_choice(written, theirs)
    if index is None:
        return GivenAnswer(unclear=_first_of(unread))
    if read_choice(_next_to(written), theirs).index not in (None, index):
        return GivenAnswer(unclear="It has another choice outside the quotes.")
    if theirs == ours:
        return GivenAnswer(choice=index)
    if ours.count(theirs[index]) == 1:
        return GivenAnswer(choice=ours.index(theirs[index]))
    # Mended words keep their letter only if all the others stand, or they may have moved too.
    if len(theirs) != len(ours) or sum(map(str.__ne__, theirs, ours)) > 1:
        unclear = "It is a choice that the present master does not have."
        return GivenAnswer(unclear=unclear, is_outdated=True)
    return GivenAnswer(choice=index)


def _next_to(written: WrittenAnswer) -> WrittenAnswer:
    """Return the nearest line above the call, and below it."""
    lines = [*written.before.strip().splitlines()[-1:], *written.after.strip().splitlines()[:1]]
    return answer_from(written.name, "\n".join(lines))


def _first_of(sentences: list[str]) -> str:
    more = len(sentences) - 1
    return "".join(sentences[:1]) + f" There {'is' if more == 1 else 'are'} {more} more." * (
        more > 0
    )
