"""Make what a student wrote or printed safe to show on the instructor's logged-in page."""

import re
from html import escape
from typing import Any
from urllib.parse import unquote

import nh3

from backtrail.core.values import has_shape
from backtrail.running.cells import Cell
from backtrail_course.grading.prose import as_typed, from_markdown

MOST_PICTURE_MEGABYTES = 10  # in one cell
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
# Jupyter pastes an attachment, Colab the data itself; and people write a tag to set the width.
_PASTED = re.compile(
    r"!\[([^\[\]\n]{0,500})\]\("
    r"(attachment:(?:[^()\n]|\([^()\n]{0,20}\)){1,500}?|data:[\w/+;,=]+)(?: \"[^\"\n]{0,500}\")?\)"
    r"|<img\s[^<>]{0,200}?src=[\"']((?:attachment|data):[^\"'<>]+)[\"'][^<>]{0,200}>"
)
_PLACE = "\ufffc"  # stands for a picture while the text is laid out


def clean_html(html: str) -> str:
    """Return the HTML without scripts, styles or outside pictures.

    It is all on one line, so that Markdown leaves it as it is.
    """

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if _PICTURE.fullmatch(value) else None
        return value if attribute != "href" or re.match(r"https?://", value) else None

    cleaned = nh3.clean(html, attribute_filter=allowed, url_schemes={"http", "https", "data"})
    return "<div>" + re.sub(r"[\r\n]", "&#10;", cleaned) + "</div>"


def length_of_text(cell: Cell) -> int:
    return len(_PASTED.sub(_PLACE, cell.source))


def clean_prose(cell: Cell, is_authors: bool = False) -> str:
    """Return a Markdown or raw cell as HTML, with its pictures. A student's tags are text."""
    pictures, room = [], MOST_PICTURE_MEGABYTES * 1e6 * 4 / 3

    def set_aside(found: re.Match[str]) -> str:
        nonlocal room
        address, words = found[2] or found[3], escape(found[1] or "picture")
        data = address if address.startswith("data:") else _attached(cell, address)
        if not data:
            why = "it is not in the notebook"
        elif len(data) > room:
            why = f"a cell's pictures may take {MOST_PICTURE_MEGABYTES} MB"
        else:
            room -= len(data)
            why = "" if _PICTURE.fullmatch(data) else "it is not a PNG, JPEG, GIF or WebP"
        shown = f'<img src="{data}" alt="{words}">' if not why else ""
        pictures.append(shown or f"<em>[{words} is not shown: {why}]</em>")
        return _PLACE

    text = _PASTED.sub(set_aside, cell.source.replace(_PLACE, "\ufffd"))
    html = from_markdown(text, is_authors) if cell.kind == "markdown" else as_typed(text)
    left = iter(pictures)
    return clean_html(re.sub(_PLACE, lambda _: next(left, ""), html))


def _attached(cell: Cell, address: str) -> str:
    """Return the attachment as a data address, or "". A notebook may store it as lines."""
    name = address.removeprefix("attachment:")
    attachments = cell.attachments if isinstance(cell.attachments, dict) else {}
    forms = attachments.get(name) or attachments.get(unquote(name))
    found = [
        f"data:{mime};base64,{''.join(''.join(data).split())}"
        for mime, data in (forms.items() if isinstance(forms, dict) else ())
        if isinstance(data, str) or has_shape(data, [str])
    ]
    return next(filter(_PICTURE.fullmatch, found), found[0] if found else "")


def clean_output(kind: str, content: Any) -> dict[str, Any]:
    """Return a notebook output, from what a worker says that a cell put out."""
    if kind in ("stdout", "stderr") and isinstance(content, str):
        return {"output_type": "stream", "name": kind, "text": content}
    if kind in ("execute_result", "display_data") and has_shape(content, {str: str}):
        data = {"text/plain": content.get("text/plain") or "(not shown)"}
        if _BASE64.fullmatch(content.get("image/png", "")):
            data["image/png"] = content["image/png"]
        elif "text/html" in content:
            data["text/html"] = clean_html(content["text/html"])
        counted = {"execution_count": None} if kind == "execute_result" else {}
        return {"output_type": kind, "data": data, "metadata": {}, **counted}
    return error_output(*(content if has_shape(content, (str, str)) else ("Error", "")))


def error_output(name: str, message: str) -> dict[str, Any]:
    line = f"{name}: {message}" if message else name
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [line]}
