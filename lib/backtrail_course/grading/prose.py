"""Markdown as HTML in which no word is lost: for students' answers and markers' comments."""

import re
from collections import Counter
from functools import cache
from html import escape, unescape
from itertools import pairwise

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
    if not allows_tags:
        parser.disable(["blockquote", "lheading"])  # a line may begin with > or be only =
    return parser.enable("table").disable(["image", "reference"])


def as_typed(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def from_markdown(text: str, allows_tags: bool = False) -> str:
    """Return the HTML, in which tags and mathematics are text and no picture is fetched.

    If Markdown would drop a word, as from too long a row, or a sign, all is shown as typed.
    """
    if len(text) > MOST_MARKDOWN_CHARACTERS:
        return as_typed(text)
    html: str = _parser(allows_tags).render(text)
    if allows_tags:
        return html
    shown = re.sub(r'<(?:a href="|code class="language-)([^"]*)"[^>]*>|<[^>]*>', r" \1 ", html)
    unnumbered = re.sub(r"(?m)^[ \t>]*\d+[.)](?=\s|$)", "", text)
    return as_typed(text) if _words(unnumbered) - _words(shown) or _hides_sign(text) else html


def _hides_sign(text: str) -> bool:
    """Return whether a bullet may be a sign: before a number, or alone in the midst of a text."""
    lines, tokens = re.split(r"\r\n?|\n", text), _parser(False).parse(text)
    for before, token in pairwise(tokens):
        if token.type != "list_item_open" or token.markup not in "-+*" or not token.map:
            continue
        first = token.map[0]
        is_only = before.type == "bullet_list_open" and before.map == token.map
        if is_only and not before.level and first and lines[first - 1].strip():
            return True
        if re.match(r"\s*[-+*]\s*(\d|$)", lines[first]):
            return True
    return False


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\ufffc", unescape(text)))
