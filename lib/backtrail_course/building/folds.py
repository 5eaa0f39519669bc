"""Hints and questions as <details>, which open with no kernel and no script."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from html import escape
from typing import NamedTuple

_QUESTION = re.compile(r"^(`{3,})\{question\}[ \t]*\n(.*?)^\1[ \t]*$", re.M | re.S)
NAMED_QUESTION = re.compile(
    r"^(`{3,})\{question\}[ \t]+(?P<name>\S[^\n]*?)[ \t]*\n(?P<block>.*?)^\1[ \t]*$",
    re.M | re.S,
)
_DIRECTIVE = re.compile(r"^[ \t>]*[`~:]{3,} *\{? *(\w+).*", re.M)
# Known by their words, since the folds of early masters have no class.
_CHOICE = re.compile(r"<details.*>\n<summary>(.*)</summary>\n\n[✓✗](?s:.*?)</details>")
_HINTS = re.compile(r"\s*<details.*>\n<summary>Hint 1 of (?s:.*?)(\s*</details>)+")
_CODE_OR_COMMENT = re.compile(
    r"((`+)(?!`).*?\2|^ *(~{3,}).*?^ *\3)|<!--.*?-->"
    r"|^(?: {0,3}> ?)* {0,3}(?:%|\[[^]\n]*\]: *(?:#|<>) )[^\n]*\n?",
    re.M | re.S,
)
FOLDED = re.compile(
    r"<details|[`~:]{3,} *\{ *(dropdown|toggle|solution[\w-]*|tab-item)\b"
    r"|^[ \t>]*:?(class[\w-]*|tags):.*\b(dropdown|toggle|hidden|hide-|remove-)|:collapsible:",
    re.I | re.M,
)
"""The start of text that a page would fold or hide, and that a notebook holds all the same."""


class BadQuestion(ValueError):
    """Its arguments are some text of the question, and what is wrong."""


def fold(kind: str, summary: str, body: str) -> str:
    """`kind` is the class by which the book's style sheet knows it."""
    title = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(summary, quote=False))
    return f'<details class="{kind}">\n<summary>{title}</summary>\n\n{body.strip()}\n\n</details>'


def hints(texts: Sequence[str]) -> str:
    """Each hint holds the next, so they can only be opened in order."""
    nested = ""
    for number, text in reversed(list(enumerate(texts, start=1))):
        nested = fold("hint", f"Hint {number} of {len(texts)}", f"{text}\n\n{nested}")
    return nested


def with_questions(text: str) -> str:
    """Return the text with each question folded. One that stayed as typed would show its [x]."""
    text = _QUESTION.sub(lambda match: _question(match[2]), text)
    for fence in _DIRECTIVE.finditer(text):
        if get_close_matches(fence[1].lower(), ["question"], cutoff=0.8):
            raise BadQuestion(fence[0], "a question opens with ```{question} and closes with ```")
    return text


def without_answers(text: str, keep_hints: bool) -> str:
    """Return the text with a question's choices as a bare list, and with no comments."""
    text = _CHOICE.sub(r"- \1", text if keep_hints else _HINTS.sub("", text))
    return _CODE_OR_COMMENT.sub(r"\1", text)


class QuestionParts(NamedTuple):
    prompt: str
    choices: list[str]
    right: int
    explanations: list[str]


def question_parts(block: str) -> QuestionParts:
    prompt, *rest = re.split(r"^(?:[-*+] +)?\[([ xX])\] ", block, flags=re.M)
    if sum(tick != " " for tick in rest[::2]) != 1:
        raise BadQuestion(
            prompt.strip(), "a question needs exactly one [x] choice, at a line's start"
        )
    right = next(at for at, tick in enumerate(rest[::2]) if tick != " ")
    labels, _, explanations = zip(*(each.partition("\n") for each in rest[1::2]), strict=True)
    explained = [" ".join(each.split()) for each in explanations]
    return QuestionParts(prompt.strip(), [each.strip() for each in labels], right, explained)


def _question(block: str) -> str:
    prompt, choices, right, explanations = question_parts(block)
    parts = [f"**Predict.** {prompt}"]
    for at, (label, explanation) in enumerate(zip(choices, explanations, strict=True)):
        kind, verdict = ("right", "✓ **Right.**") if at == right else ("wrong", "✗ **Wrong.**")
        parts.append(fold(f"choice {kind}", label, f"{verdict} {explanation}"))
    # Every renderer sets a quotation apart, so what follows cannot be taken for the answer.
    return "\n\n".join(['<blockquote class="question">', *parts, "</blockquote>"])
