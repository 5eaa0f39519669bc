"""What an answer amounts to, with no verdict: the one reading behind the board and the checks."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_text import WrittenAnswer, answers_in, counting_answer
from backtrail.exams.pools import plain_id, pool_in
from backtrail.exams.typed_choice import read_choice
from backtrail.exams.typed_moves import read_moves
from backtrail.hand_search.moves import DONE, HandPuzzle, Move

LONGEST_ID = 100
_SET_ASIDE = re.compile(r"# Set aside, from puzzle (\w+): (\[.*\])")
_NO_ID = "There is no id. Enter your student id, which picks your puzzle."
_NOT_OWN = (
    "These moves were made on a puzzle that is not the one for this id. Put back the id that you "
    "used. Or, to start on this id's puzzle, {}."
)
_GONE = (
    "These moves were made on a puzzle that this notebook does not have. Go back to the notebook "
    "that you made them in. Or, to start again here, {}."
)
_RIVALS = "There are two different answers to this, so neither can be marked. Delete one of them."
_BY_TYPING, _BY_BUTTON = "delete the moves and the `puzzle:` line", "press “Get my puzzle”"


@dataclass
class AnswerState:
    answer: WrittenAnswer  # a search's, with the fingerprint of `puzzle`
    puzzle: HandPuzzle | None = None
    moves: list[Move] = field(default_factory=list)
    chosen: int | None = None
    unread: list[str] = field(default_factory=list)  # what must be mended before it can be marked
    cautions: list[str] = field(default_factory=list)
    is_pinned: bool = False  # whether the text itself has that fingerprint

    @property
    def summary(self) -> str:
        """Return a few words, such as "answered: 12 moves"."""
        if self.answer.is_blank:
            return "not answered"
        if _RIVALS in self.cautions:
            return "two different answers"
        if self.unread:
            return "cannot be read"
        if self.chosen is not None:
            return f"answered: {ascii_uppercase[self.chosen]}"
        count = f"{len(self.moves)} move{'' if len(self.moves) == 1 else 's'}"
        return f"answered: {count}" if DONE in self.moves else f"not finished: {count}"


def state_of(question: ExamQuestion, answer: WrittenAnswer, how: str = _BY_TYPING) -> AnswerState:
    """Return what is read from an answer. `how` is the way to start again."""
    if not question.pool:
        chosen, unread = read_choice(answer, question.choices)
        return AnswerState(answer, chosen=chosen, unread=unread)
    pool = pool_in(question.pool)
    own = pool.fingerprint_for(answer.id) if answer.id else ""
    written, answer = answer, replace(answer, puzzle=(answer.lines and answer.puzzle) or own)
    if answer.puzzle not in pool.fingerprints:
        lacking = [_GONE.format(how) if answer.puzzle else _NO_ID] if answer.lines else []
        return AnswerState(answer, unread=answer.problems or lacking)
    puzzle = pool.puzzle(answer.puzzle)
    moves, unread, cautions = read_moves(answer, puzzle)
    if answer.puzzle != own:
        cautions.insert(0, _NOT_OWN.format(how) if own else _NO_ID)
    return AnswerState(
        answer, puzzle, moves, None, unread, cautions, written.puzzle == answer.puzzle
    )


def state_in(question: ExamQuestion, sources: Sequence[str]) -> AnswerState:
    """Return that of the last answer among a notebook's cells."""
    found = counting_answer(sources, question.name)
    state = state_of(question, found[1] if found else WrittenAnswer(question.name))
    state.cautions[:0] = _on_rivals(question.name, sources)
    return state


def _on_rivals(name: str, sources: Sequence[str]) -> list[str]:
    given = (each for text in sources for each in answers_in(text, name) if not each.is_blank)
    return [_RIVALS] if len({(plain_id(each.id), *each.lines) for each in given}) > 1 else []


def form_data(question: ExamQuestion, sources: Sequence[str], new_id: str = "") -> dict[str, Any]:
    """Return what player/exam/form.js shows for some cells, as JSON data.

    With `new_id`, `source` is the text to put in the cell, and the rest is as it will be then.
    """
    name, has_id = question.name, bool(question.pool)
    cell, answer = counting_answer(sources, name) or (None, WrittenAnswer(name))
    source, said = None, list[str]()
    if new_id.strip():
        answer, said = _with_id(question, answer, " ".join(new_id.split()))
        source = answer.source()
    state = state_of(question, answer, _BY_BUTTON)
    if _on_rivals(name, sources):
        said += [_RIVALS, "The one that is shown here is the last."]
    return {
        "cell": cell,
        "source": source,
        "frame": state.answer.frame(has_id),
        "id": answer.id if has_id else None,
        "fingerprint": state.answer.puzzle,
        "puzzle": state.puzzle and state.puzzle.for_the_browser(),
        "moves": state.moves,
        "choices": question.choices,
        "chosen": state.chosen,
        "summary": state.summary,
        "unread": state.unread,
        "cautions": [*said, *state.cautions],
    }


def _with_id(
    question: ExamQuestion, answer: WrittenAnswer, new_id: str
) -> tuple[WrittenAnswer, list[str]]:
    """Return the answer under another id, and what to say. Moves stay with their own puzzle."""
    alone = WrittenAnswer(answer.name, new_id)
    if len(new_id) > LONGEST_ID or list(answers_in(alone.source(), answer.name)) != [alone]:
        return answer, ["That is not an id. Type just the id, with no quotes, ; or #."]
    pool = pool_in(question.pool)
    own = pool.fingerprint_for(new_id)
    of_old_id = pool.fingerprint_for(answer.id) if answer.id else ""
    earlier = answer.puzzle or of_old_id or own
    changed = replace(answer, id=new_id, puzzle=own, problems=[], comments=list(answer.comments))
    said = []
    if earlier != own and answer.lines:
        changed.lines = []
        changed.comments.append(f"# Set aside, from puzzle {earlier}: {json.dumps(answer.lines)}")
        back = f" Enter {answer.id} again to get them back." if of_old_id == earlier else ""
        said = [f"Your moves on the other puzzle are set aside in the cell.{back}"]
    for comment in reversed(answer.comments):
        if (kept := _SET_ASIDE.fullmatch(comment)) and kept[1] == own and not changed.lines:
            with suppress(ValueError, RecursionError):
                changed.lines = list(map(str, json.loads(kept[2])))
                changed.comments.remove(comment)
    return changed, said
