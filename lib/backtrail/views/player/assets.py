"""The player's scripts and style sheet, from bundles/, which `npm run bundle` writes."""

import base64
import json
import zlib
from functools import cache
from importlib.resources import files


def source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def deflate(data: object) -> str:
    """JSON data in the form that inflate.js reads."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def bundle(name: str) -> str:
    return source(f"bundles/{name}")


def script(name: str, call: str = "") -> str:
    """Return a script that runs a bundle and then `call`, which sees its exports as `bundle`."""
    return f"(() => {{\n{bundle(name)}{call}\n}})();"


@cache
def inline_script(style: str = "player.css", entry: str = "embed.js") -> str:
    """Script and style for a page, deflated because every player in a notebook carries a copy."""
    packed = deflate({"style": bundle(style), "script": script(entry)})
    return script("loader.js", f"bundle.load('{packed}');")
