"""The player's script and style sheet, joined from their files."""

import re
from functools import cache
from importlib.resources import files

SCRIPTS = ("dom.js", "timeline.js", "board.js", "tree.js", "panels.js", "player.js")


def source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """Without comment lines and indentation, since every player in a notebook carries a copy."""
    lines = (line.strip() for name in (*SCRIPTS, entry) for line in source(name).splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("//"))


@cache
def style() -> str:
    rules = re.sub(r"(?s)/\*.*?\*/", "", source("board.css") + source("player.css"))
    return re.sub(r"\s*([{};,])\s*|(?<=:) ", r"\1", rules).strip()
