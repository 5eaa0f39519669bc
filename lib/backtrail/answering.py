"""`question` and `answer`, as the cells of a question with points call them."""

import os

from backtrail import catalog
from backtrail.core.tasks import ExamQuestion, Unknown
from backtrail.exams.answer_state import state_of
from backtrail.exams.answer_text import answer_from
from backtrail.views.cell_output import Remark, Shown, is_collecting, present, shows_pictures
from backtrail.views.typed_answer import NO_BOARD, TypedAnswer

_latest: dict[str, str] = {}  # each question's answer cell, for a page that cannot read it


class NotAnswered(AssertionError):
    """Without an error to quote, `nbgrader validate` says that a blank earns partial credit."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def question(name: str) -> Shown:
    """Show the board or the buttons of a question with points. They fill in its answer cell."""
    asked = _named(name)
    if is_collecting() or not shows_pictures():
        return present(Remark(NO_BOARD[bool(asked.pool)]))
    from backtrail.views.player.exam_form import ExamForm

    return present(ExamForm(asked, _latest))


def answer(name: str, text: str = "") -> Shown:
    """Show what is read from the text of an answer. Nothing says whether it is right."""
    asked = _named(name)
    written = answer_from(name, str(text))
    if written.is_blank and "NBGRADER_VALIDATING" in os.environ:
        raise NotAnswered(f"{name}: not answered.")
    if written.id or written.lines:
        _latest[name] = written.source(bool(asked.pool))
    return present(TypedAnswer(asked, state_of(asked, written)))


def _named(name: str) -> ExamQuestion:
    if name not in (known := catalog.current().questions):
        only = f", only: {', '.join(known)}" if known else ""
        raise Unknown(f"This notebook has no question {name!r}{only}.")
    return known[name]
