"""How a question with points is marked. It stands between the master's solution markers."""

import json
import re
from contextlib import suppress
from string import ascii_uppercase
from typing import NamedTuple

from nbformat import NotebookNode


class SearchKey(NamedTuple):
    name: str
    home: str  # where the question is declared
    lesson: str  # whose name seeds its instances


class ChoiceKey(NamedTuple):
    name: str
    prompt: str  # Markdown, as the choices and explanations are
    choices: list[str]
    right: int  # from 0
    explanations: list[str]  # one for each choice


_LEAD = "# For the grader: "


def choice_statement(prompt: str, choices: list[str]) -> str:
    """Return the Markdown that a student reads."""
    listed = (f"- **{a}.** {each}" for a, each in zip(ascii_uppercase, choices, strict=False))
    return "\n".join([prompt, "", *listed])


def key_line(key: SearchKey | ChoiceKey) -> str:
    return _LEAD + json.dumps(key._asdict())


def keys_of(master: NotebookNode) -> dict[str, SearchKey | ChoiceKey]:
    """Return the key to each question with points, by its name, which is its answer cell's too."""
    keys: list[SearchKey | ChoiceKey] = []
    for cell in master.cells:
        for text in re.findall(rf"^{_LEAD}(\{{.*)", cell.source, re.M):
            with suppress(ValueError, TypeError):
                data = json.loads(text)
                keys.append(ChoiceKey(**data) if "choices" in data else SearchKey(**data))
    return {key.name: key for key in keys}
