"""What running an answer cell shows: enough to do the question with no board, and what was read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from string import ascii_uppercase

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_state import AnswerState
from backtrail.exams.typed_moves import MOST_MOVES
from backtrail.hand_search.moves import DONE, WITH_VALUE, HandPuzzle, Move
from backtrail.hand_search.sheet import SearchSheet
from backtrail.views.by_hand import still
from backtrail.views.cell_output import is_collecting

NO_BOARD = {
    True: "Run this cell in JupyterLab to get the board. If none appears, type your student id "
    "after id: in the answer cell below, and run that cell.",
    False: "Run this cell in JupyterLab to get a button for each choice. If none appears, type "
    "your letter between the two lines of the answer cell below.",
}
"""By whether the question is a search."""
_HOW_TO, _AS_READ = "How to type moves", "Your moves, as they were read"


@dataclass(frozen=True)
class TypedAnswer:
    question: ExamQuestion
    state: AnswerState

    def _reading(self) -> Iterator[str]:
        state, answer = self.state, self.state.answer
        yield from (f"Mend this: {each}" for each in state.unread)
        yield from state.cautions
        if state.chosen is not None:
            letter, words = ascii_uppercase[state.chosen], self.question.choices[state.chosen]
            yield f"Your answer is {letter}: {words}"
        elif state.puzzle:
            count = f"{len(state.moves)} move{'' if len(state.moves) == 1 else 's'}"
            yield f"Read for the id {answer.id or '(none)'}: {count}."
            if state.moves and DONE not in state.moves:
                yield "When the search is over, end with the move `done`."
            if not state.is_pinned:
                pin = f"`puzzle: {answer.puzzle}`"
                yield f"Add the line {pin} under your id. It ties your moves to this puzzle."
        elif answer.is_blank and self.question.pool:
            yield "Not answered yet. Enter your id on the board, or after `id:`, and run this."
        elif answer.is_blank:
            yield "Not answered yet. Press a button, or type your letter on a line of its own."

    def _parts(self) -> dict[str, list[str]]:
        if not (puzzle := self.state.puzzle):
            return {}
        sheet, told = SearchSheet.blank(puzzle), []
        for number, move in enumerate(self.state.moves, start=1):
            sheet = sheet.after(move)
            told.append(f"{number}. {puzzle.told(move)}")
        parts = {
            "The board in words": list(_in_words(sheet)),
            _HOW_TO: list(_how_to_type(puzzle)),
            _AS_READ: told,
        }
        return {heading: lines for heading, lines in parts.items() if lines}

    def __repr__(self) -> str:
        blocks = ["\n  ".join([f"{name}:", *lines]) for name, lines in self._parts().items()]
        statement = [self.state.puzzle.statement] if self.state.puzzle else []
        return "\n\n".join([*statement, *blocks, "\n".join(self._reading())])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        html = "".join(f"<p><b>{_with_code(each)}</b></p>" for each in self._reading())
        if self.state.puzzle and not is_collecting():  # the live book has the board, and no Pillow
            html += still(self.state.puzzle)
        for heading, lines in self._parts().items():
            body = "<br>".join(map(_with_code, lines))
            is_open = heading == (_AS_READ if self.state.moves else _HOW_TO)
            html += (
                f"<details{' open' * is_open}><summary>{heading}</summary><p>{body}</p></details>"
            )
        html = f"<div class='mathjax_ignore tex2jax_ignore'>{html}</div>"
        return {"text/html": html, "text/plain": repr(self)}


def _with_code(words: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))


def _in_words(sheet: SearchSheet) -> Iterator[str]:
    """Yield the board as the moves have left it."""
    puzzle, here = sheet.puzzle, sheet.here
    yield puzzle.scene["label"]
    if given := [f"{s['name']} is {s['clue']}" for s in puzzle.scene["spots"] if "clue" in s]:
        yield f"Given: {'; '.join(given)}."
    for spot, values in puzzle.choices.items():
        left = f"open, with the values {', '.join(here.notes.get(spot, values))}"
        now = here.marks.get(spot, left if values else "open")
        yield f"{puzzle.name(spot)}, typed `{spot}`: {now}"


def _how_to_type(puzzle: HandPuzzle) -> Iterator[str]:
    yield f"Put one move on each line under your id, {MOST_MOVES:,} at most."
    yield "These examples show only the form, and are no hint:"
    examples = {move.verb: move for move in puzzle.moves()}
    for verb, move in examples.items():
        form = Move(verb, move.spot and "WHERE", "VALUE" if verb in WITH_VALUE else "")
        example = f", as in `{move}`" if move.spot else ""
        yield f"`{form}`{example}: {puzzle.told(move)}"
