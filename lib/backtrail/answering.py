"""`question` and `answer`, as the cells of a question with points call them."""

from backtrail.exams.answer_text import answer_from
from backtrail.views.cell_output import Remark, Shown, present


def question(name: str) -> Shown:
    """Say where the answer to a question with points goes."""
    return present(Remark(f"Answer {name} in the next cell."))


def answer(name: str, text: str) -> Shown:
    """Show what is read from an answer."""
    return present(Remark("\n".join(answer_from(name, text).lines)))
