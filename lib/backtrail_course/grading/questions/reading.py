"""Read what was found as moves or as a choice. This needs the release alone, and judges nothing."""

import base64
import zlib
from contextlib import suppress
from dataclasses import replace

from backtrail.core.tasks import ExamQuestion
from backtrail.core.values import has_shape, loads
from backtrail.exams.answer_text import WrittenAnswer, answer_from
from backtrail.exams.pools import pool_in
from backtrail.exams.typed_choice import read_choice
from backtrail.exams.typed_moves import read_moves
from backtrail.running.beginning import find_beginning
from backtrail.running.cells import Cell
from backtrail_course.grading.questions.answers import GivenAnswer
from backtrail_course.grading.questions.asked import AskedQuestion
from backtrail_course.grading.questions.finding import MOST_ANSWERS

MOST_UNPACKED = 32 << 20


def read_answer(asked: AskedQuestion, found: list[WrittenAnswer], cells: list[Cell]) -> GivenAnswer:
    """Return the one answer that all of those found agree on."""
    if len(found) > MOST_ANSWERS:
        return GivenAnswer(unclear=f"The hand-in has over {MOST_ANSWERS} answers to it.")
    read = _read_search if asked.released.pool else _read_choice
    first, *others = [read(asked, each, cells) for each in found] or [GivenAnswer()]
    if any(replace(each, id=first.id) != first for each in others):
        return GivenAnswer(unclear=f"The hand-in has {len(found)} answers to it, which differ.")
    return first


def _read_search(asked: AskedQuestion, written: WrittenAnswer, cells: list[Cell]) -> GivenAnswer:
    answer = GivenAnswer(written.id[:100])
    if written.problems or not written.id:
        return replace(answer, unclear=_first_of(written.problems or ["It has moves but no id."]))
    key = written.puzzle or pool_in(_as_given(asked, cells).pool).fingerprint_for(written.id)
    if key not in asked.pool.fingerprints:
        unclear = f"It answers puzzle {key[:20]}, which the present master does not have."
        return replace(answer, unclear=unclear, is_outdated=True)
    moves, unread, _ = read_moves(written, puzzle := asked.pool.puzzle(key))
    if read_moves(_next_to(written), puzzle).moves:
        unread.append("Some of its moves are outside the quotes.")
    if unread:
        return replace(answer, unclear=_first_of(unread))
    return replace(answer, puzzle=key, moves=tuple(moves))


def _read_choice(asked: AskedQuestion, written: WrittenAnswer, cells: list[Cell]) -> GivenAnswer:
    theirs, ours = _as_given(asked, cells).choices, asked.released.choices
    index, unread = read_choice(written, theirs)
    if index is None:
        return GivenAnswer(unclear=_first_of(unread))
    if read_choice(_next_to(written), theirs).index not in (None, index):
        return GivenAnswer(unclear="It has another choice outside the quotes.")
    if theirs != ours and theirs[index] in ours:
        return GivenAnswer(choice=ours.index(theirs[index]))
    # Words that have been mended keep their letter, so long as nothing else has moved.
    if len(theirs) != len(ours) or any(
        a != b and a in ours for a, b in zip(theirs, ours, strict=True)
    ):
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


def _as_given(asked: AskedQuestion, cells: list[Cell]) -> ExamQuestion:
    """Return the question as the student's own notebook has it, which may be an earlier release.

    The kit's own reader would run the code of any contract that it found there.
    """
    ours = asked.released
    beginning = find_beginning(cell.source for cell in cells if cell.kind == "code")
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error):
        rows = loads(_unpacked(beginning.checks if beginning else ""))[-1]
        theirs = {row[0]: ExamQuestion(*row) for row in rows}[ours.name]
        if theirs.pool != ours.pool:
            _unpacked(theirs.pool)
            pool_in(theirs.pool).fingerprint_for("")
        if has_shape(theirs.choices, [str]) and bool(theirs.choices) == bool(ours.choices):
            return theirs._replace(choices=theirs.choices[:26])
    return ours


def _unpacked(packed: str) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(base64.b64decode(packed), MOST_UNPACKED)
    if not inflater.eof:
        raise ValueError("cut short, or too long")
    return data
