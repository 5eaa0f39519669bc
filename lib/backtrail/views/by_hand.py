"""Set a search for the student to do by hand. player/by_hand/ is the board that they do it on."""

import base64
import re
from dataclasses import fields
from html import escape
from typing import Any

from backtrail.catalog import frozen
from backtrail.hand_search.moves import HandPuzzle
from backtrail.hand_search.retelling import retold
from backtrail.views.cell_output import Shown, present
from backtrail.views.player import assets

DATA_NAME = "by-hand-{}"
_NO_SCRIPTS = "Do this on paper, or run the cell in JupyterLab to do it on a board that answers."
_PICTURE_SIZE = 300  # pixels high, or twice that wide, unless the board is larger


class HandPractice:
    """A question's practice board, as HTML that needs no kernel and no network."""

    def __init__(self, question: dict[str, Any]) -> None:
        self.question = question
        self.puzzle = _puzzle_of(question["instances"][0])

    def __repr__(self) -> str:
        puzzle = self.puzzle
        listed = (spot["id"] for spot in puzzle.scene["spots"] if "notes" in spot)
        rows = (f"{puzzle.name(s)}: {', '.join(v)}" for s in listed if (v := puzzle.choices.get(s)))
        return "\n".join([puzzle.statement, *rows, _NO_SCRIPTS])

    def element(self, meanwhile: str = "") -> str:
        """Return the board for a page that has its script. It takes the place of `meanwhile`."""
        drawn = [each | _puzzle_of(each).for_the_browser() for each in self.question["instances"]]
        packed = assets.deflate({**self.question, "instances": drawn})
        shown = meanwhile or _paragraph(self.puzzle.statement)
        return f"<backtrail-by-hand data-question='{packed}'>{shown}</backtrail-by-hand>"

    def _repr_mimebundle_(self, **kwargs: object) -> dict[str, str]:
        element = self.element(still(self.puzzle) + _paragraph(_NO_SCRIPTS))
        script = assets.inline_script("by-hand.css", "by-hand.js")
        return {"text/html": f"{element}<script>{script}</script>", "text/plain": repr(self)}


def _puzzle_of(instance: dict[str, Any]) -> HandPuzzle:
    return HandPuzzle(*(instance[field.name] for field in fields(HandPuzzle)))


def by_hand(name: str) -> Shown:
    """Show one of the lesson's by-hand questions."""
    return present(HandPractice(frozen(DATA_NAME.format(name))))


def still(puzzle: HandPuzzle) -> str:
    """Return HTML of the statement and a picture of the board, for where scripts do not run."""
    from backtrail.views.player.painting import Canvas
    from backtrail.views.player.poster import board_shapes

    left, top, width, height = puzzle.scene["view"]
    zoom = max(1, _PICTURE_SIZE / max(height, width / 2, _PICTURE_SIZE / 1.6))
    canvas = Canvas(round(width * zoom), round(height * zoom))
    shapes = board_shapes(puzzle.ordered_scene, retold("", puzzle, []).steps)
    canvas.paint(shapes, -left * zoom, -top * zoom, zoom)
    picture = base64.b64encode(canvas.png()).decode()
    return (
        f"{_paragraph(puzzle.statement)}<img src='data:image/png;base64,{picture}'"
        f" alt='{escape(puzzle.scene['label'])}' style='max-width:100%;height:auto'>"
    )


def _paragraph(words: str) -> str:
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))
    return f"<p class='mathjax_ignore tex2jax_ignore'>{marked}</p>"
