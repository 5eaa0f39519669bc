"""Markdown as HTML in which no word is lost: for students' answers and markers' comments."""

import re
from collections import Counter
from functools import cache
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

MOST_MARKDOWN_CHARACTERS = 20_000  # crafted Markdown can take very long to parse
_AS_TYPED = re.compile(
    r"\$\$[^$]+\$\$|\$[^$`\s][^$`]*\$|\$ [^$`]+ \$|\\\(.{1,500}?\\\)|\\\[.{1,500}?\\\]"
    r"|\\begin\{([a-z*]+)\}.{1,2000}?\\end\{\1\}"
    r"|_+|(?<=[\w)\]}!'])\*+(?=[\w(\[{\\|-])",  # __init__ and a*b*c are no emphasis
    re.DOTALL,
)


def _keep_as_typed(state: StateInline, silent: bool) -> bool:
    if found := _AS_TYPED.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


class _WebLinksOnly(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith(("http://", "https://"))  # so moves[i](x) is no link


@cache
def _parser(allows_tags: bool) -> MarkdownIt:
    parser = _WebLinksOnly("commonmark", {"html": allows_tags, "breaks": not allows_tags})
    parser.inline.ruler.before("escape", "as_typed", _keep_as_typed)
    return parser.enable("table").disable(["image", "reference"])


def as_typed(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def from_markdown(text: str, allows_tags: bool = False) -> str:
    """Return the HTML, in which tags and mathematics are text and no picture is fetched.

    If Markdown would drop a word, as from a row too long for its table, all is shown as typed.
    """
    if len(text) > MOST_MARKDOWN_CHARACTERS:
        return as_typed(text)
    html: str = _parser(allows_tags).render(text)
    if allows_tags:
        return html
    shown = re.sub(r'<(?:a href="|code class="language-)([^"]*)"[^>]*>|<[^>]*>', r" \1 ", html)
    unnumbered = re.sub(r"(?m)^[ \t>]*\d+[.)](?=\s|$)", "", text)
    return as_typed(text) if _words(unnumbered) - _words(shown) else html


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\ufffc", unescape(text)))
