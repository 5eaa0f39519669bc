"""Make what a student wrote or printed safe to show on the instructor's logged-in page."""

import re
from html import escape
from typing import Any

import nh3
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from backtrail.core.values import has_shape
from backtrail.running.cells import Cell

MOST_MARKDOWN_CHARACTERS = 20_000  # crafted Markdown can take very long to parse
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,[A-Za-z0-9+/=]+")


def clean_html(html: str, pictures: dict[str, str] | None = None) -> str:
    """Return the HTML without scripts, styles or outside pictures.

    It is all on one line, so that Markdown leaves it as it is.
    """

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            value = (pictures or {}).get(value, value)
            return value if _PICTURE.fullmatch(value) else None
        return value if attribute != "href" or re.match(r"https?://", value) else None

    schemes = {"http", "https", "data", "attachment"}
    cleaned = nh3.clean(html, attribute_filter=allowed, url_schemes=schemes)
    return "<div>" + re.sub(r"[\r\n]", "&#10;", cleaned) + "</div>"


def clean_prose(cell: Cell) -> str:
    """Return the source of a Markdown cell that shows a student's Markdown or raw cell."""
    if cell.kind != "markdown" or len(cell.source) > MOST_MARKDOWN_CHARACTERS:
        return clean_html(f"<pre>{escape(cell.source)}</pre>")
    attachments = cell.attachments if has_shape(cell.attachments, {str: {str: str}}) else {}
    pictures = {
        f"attachment:{name}": f"data:{mime};base64,{''.join(data.split())}"
        for name, forms in attachments.items()
        for mime, data in forms.items()
    }
    html = re.sub(r'<a class="anchor-link".*?</a>', "", markdown2html_mistune(cell.source))
    return clean_html(html, pictures)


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
