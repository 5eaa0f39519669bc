"""Fit a notebook's players to the book: one shared script, and no solution in a code pane."""

import base64
import html
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from backtrail.tracing.recording import Recording
from backtrail.views import player
from backtrail.views.player import assets

_PLAYER = re.compile(r"<div class='bt-embed'[^>]* data-show='([^']*)'>.*?</script>", re.S)
_QUOTED_CODE = re.compile(r"`[^`]*`")


def without_script(fragment: str) -> str:
    """Each player brings a copy of the script, which the book's pages load once instead."""
    return fragment.replace(f"<script>{assets.inline_script()}</script>", "")


def with_only_code_from(public: Iterable[str], fragment: str) -> str:
    """Redraw, with no code, each player that lists a line which is not among the `public` ones."""
    known = {line.strip() for line in public} | {""}

    def redrawn(match: re.Match[str]) -> str:
        show = json.loads(html.unescape(match[1]))
        if all(line.strip() in known for choice in show["choices"] for line in choice["code"]):
            return match[0]
        recordings = {choice["name"]: _without_code(_unpack(choice)) for choice in show["choices"]}
        return player.html(recordings, show["start"], label=show["label"], slider=show["slider"])

    return _PLAYER.sub(redrawn, fragment)


def _unpack(choice: dict[str, Any]) -> Recording:
    data = json.loads(zlib.decompress(base64.b64decode(choice["packed"])))
    return Recording.from_json({**data, "title": choice["title"], "note": choice["note"]})


def _without_code(recording: Recording) -> Recording:
    """A sentence, too, may quote the line that is running."""

    def unquoted(text: str) -> str:
        return _QUOTED_CODE.sub("a line of the solution", text)

    steps = [replace(step, line=None, say=unquoted(step.say)) for step in recording.steps]
    return replace(recording, code=[], steps=steps, note=unquoted(recording.note))
