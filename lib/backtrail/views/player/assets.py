"""The player's script and style sheet, joined from their files."""

import base64
import json
import re
import zlib
from functools import cache
from importlib.resources import files

SCRIPTS = ("inflate.js", "dom.js", "timeline.js", "board.js", "tree.js", "panels.js", "player.js")
SHEETS = ("board.css", "tree.css", "panels.css", "player.css")


def source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def deflate(data: object) -> str:
    """JSON data in the form that inflate.js reads."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def joined(*names: str) -> str:
    lines = (line.strip() for name in names for line in source(name).splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("//"))


def module() -> str:
    """The widget's ES module."""
    return joined(*SCRIPTS, "sharing.js", "widget.js")


@cache
def inline_script() -> str:
    """Script and style for a page, deflated because every player in a notebook carries a copy."""
    packed = deflate({"style": style(), "script": strictly(joined(*SCRIPTS, "embed.js"))})
    return strictly(f"const PACKED = '{packed}';\n{joined('inflate.js', 'loader.js')}")


def strictly(script: str) -> str:
    return f"(() => {{\n'use strict';\n{script}\n}})();"


@cache
def style() -> str:
    rules = re.sub(r"(?s)/\*.*?\*/", "", "".join(map(source, SHEETS)))
    return re.sub(r"\s*([{};,])\s*|(?<=:) ", r"\1", rules).strip()
