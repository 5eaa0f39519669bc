"""The player as a Jupyter widget."""

import base64
import uuid
from contextlib import suppress
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from backtrail.views.player import assets
from backtrail.views.player.embedding import Embedding
from backtrail.views.player.packing import Recordings


class Player(anywidget.AnyWidget):
    """Plays a recording from step `start` (0 is the first, -1 the last).

    Given a dict of recordings it offers their keys in a dropdown, or on a slider, after `label`.
    While the kernel runs, `step` and `choice` follow the controls and can be set from Python.
    """

    _esm = assets.module()
    _css = assets.style()
    _show = traitlets.Dict().tag(sync=True)
    _link = traitlets.Unicode().tag(sync=True)
    step = traitlets.Int().tag(sync=True)
    choice = traitlets.Int().tag(sync=True)

    def __init__(
        self, recording: Recordings, start: int = 0, *, label: str = "", slider: bool = False
    ) -> None:
        self._embedding = Embedding(recording, start, label, slider)
        self._displays: list[DisplayHandle] = []
        self._in_browser = False
        self.recordings, self.recording = self._embedding.recordings, self._embedding.first
        show = self._embedding.show
        super().__init__(_show=show, _link=uuid.uuid4().hex, step=show["start"])
        self.on_msg(self._arrived)

    def __repr__(self) -> str:
        return self._embedding.text

    def _fallbacks(self, link: str = "") -> dict[str, Any]:
        return {
            "text/html": self._embedding.html(link),
            "image/png": base64.b64encode(self._embedding.poster).decode(),
            "text/plain": self._embedding.text,
        }

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._fallbacks(), metadata

    def _ipython_display_(self) -> None:
        """Show the widget, in an output that can be replaced.

        JupyterLab saves a widget's output but not its model, and on reopening shows "model not
        found" without trying the fallbacks. So once a browser has the widget, the output
        becomes the HTML player alone, which stays tied to the model for as long as that lives.
        """
        data, metadata = self._repr_mimebundle_()
        if handle := display(data, metadata=metadata, raw=True, display_id=True):
            self._displays.append(handle)
        if self._in_browser:
            self._arrived()

    def _arrived(self, *message: object) -> None:
        self._in_browser = True
        with suppress(IndexError):  # the message may be handled in another thread
            while handle := self._displays.pop():
                handle.update(self._fallbacks(self._link), raw=True)
