"""What Firefox and WebKit share, since both take WebDriver's actions for the mouse and keys."""

import json
import time
from abc import ABC, abstractmethod

PATIENCE = 180  # seconds
CONTROL, SHIFT, ENTER = "\ue009", "\ue008", "\ue006"


def until(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class DrivenBrowser(ABC):
    @abstractmethod
    def goto(self, url): ...

    @abstractmethod
    def reload(self): ...

    @abstractmethod
    def evaluate(self, script):
        """The value of a script or of its promise, if that is a string, a number or a boolean."""

    @abstractmethod
    def download(self, selector, name):
        """Click, and return the text of the notebook of that name which the page gives."""

    @abstractmethod
    def _perform(self, actions): ...

    def wait_for(self, script):
        return until(lambda: self.evaluate(script))

    def click(self, selector):
        middle = f"""{{
            const found = document.querySelector({json.dumps(selector)});
            found.scrollIntoView({{block: "center", behavior: "instant"}});
            const box = found.getBoundingClientRect();
            JSON.stringify({{x: box.x + box.width / 2 | 0, y: box.y + box.height / 2 | 0}});
        }}"""
        move = {"type": "pointerMove", **json.loads(self.evaluate(middle))}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def press(self, *chords):
        """Each chord is a string of keys, which are held down together."""
        steps = [
            {"type": kind, "value": key}
            for chord in chords
            for kind in ("keyDown", "keyUp")
            for key in chord
        ]
        self._act("key", steps)

    def _act(self, device, steps):
        self._perform([{"type": device, "id": device, "actions": steps}])
