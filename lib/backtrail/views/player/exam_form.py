"""The widget of a question with points. exam/ is its script, which writes the answer cell."""

from html import escape
from typing import Any

import traitlets

from backtrail.core.tasks import ExamQuestion
from backtrail.exams.answer_state import form_data
from backtrail.exams.answer_text import WrittenAnswer
from backtrail.running.open_notebook import note_edit
from backtrail.views.player import assets
from backtrail.views.player.saved_widget import SavedWidget
from backtrail.views.typed_answer import NO_BOARD


class ExamForm(SavedWidget):
    """Reads cells for the page. `latest` keeps the answer where the page cannot reach its cell."""

    _esm = assets.bundle("exam-widget.js")
    _css = assets.bundle("exam.css")
    name = traitlets.Unicode().tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)  # for such a page to begin with

    def __init__(self, question: ExamQuestion, latest: dict[str, str]) -> None:
        self._question, self._latest = question, latest
        blank = WrittenAnswer(question.name).source(bool(question.pool))
        super().__init__(name=question.name, text=latest.get(question.name, blank))
        self.on_msg(self._answer)

    def _answer(self, _: object, request: Any, buffers: object) -> None:
        if request == "arrived":
            return
        form = form_data(self._question, request["sources"], request["id"])
        if form["cell"] is not None:
            source = request["sources"][form["cell"]]
            if request["cells"]:
                note_edit(request["cells"][form["cell"]], source)
            elif source != self.text:  # or the answer cell, if run since, is more up to date
                self.text = self._latest[self.name] = source
        self.send({**form, "ticket": request["ticket"]})

    def _fallbacks(self, link: str = "") -> dict[str, Any]:
        caption = NO_BOARD[bool(self._question.pool)]
        html = (
            f"<backtrail-exam data-link='{link}'><p><em>{escape(caption)}</em></p></backtrail-exam>"
        )
        return {"text/html": html, "text/plain": caption}
