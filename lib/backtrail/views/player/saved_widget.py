"""A widget whose output outlives its kernel."""

import uuid
from contextlib import suppress
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display


class SavedWidget(anywidget.AnyWidget):
    """JupyterLab saves a widget's output but not its model, and on reopening shows "model not
    found" without trying the fallbacks. So once a browser has the widget, the output becomes its
    fallbacks alone, whose HTML stays tied to the model for as long as that lives.

    The widget's script calls `share` of sharing.js.
    """

    _link = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._displays: list[DisplayHandle] = []
        self._in_browser = False
        super().__init__(_link=uuid.uuid4().hex, **traits)
        self.on_msg(lambda _, message, buffers: self._arrived() if message == "arrived" else None)

    def _fallbacks(self, link: str = "") -> dict[str, Any]:
        """The output for pages without the widget. `link` is the page's key to the model."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._fallbacks(), metadata

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        if handle := display(data, metadata=metadata, raw=True, display_id=True):
            self._displays.append(handle)
        if self._in_browser:
            self._arrived()

    def _arrived(self) -> None:
        self._in_browser = True
        with suppress(IndexError):  # the message may be handled in another thread
            while handle := self._displays.pop():
                handle.update(self._fallbacks(self._link), raw=True)
