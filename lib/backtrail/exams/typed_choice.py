"""Read the lines of an answer as one of a question's choices."""

import re
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

from backtrail.exams.answer_text import QUOTES, WrittenAnswer

_LABEL = re.compile(r"^(?:my )?(?:choice|answer|option)\b *[:=]? *", re.I)
_COMMENT = re.compile(" #|# ")
_LETTER = re.compile(rf"[(\[*{QUOTES}]*([A-Z])[)\]*.:{QUOTES}]*")


class ChoiceRead(NamedTuple):
    index: int | None  # type: ignore[assignment]
    unread: list[str]


def read_choice(answer: WrittenAnswer, choices: Sequence[str]) -> ChoiceRead:
    """Return the choice that is named by its letter, its words or both. A letter comes first."""
    unread, named = list(answer.problems), set()
    for line in answer.lines:
        text = _LABEL.sub("", line)
        if found := _meanings(text, choices) or _meanings(_COMMENT.split(text)[0].strip(), choices):
            named |= found
        else:
            unread.append(f"`{line[:60]}` is not a letter from A to {LETTERS[len(choices) - 1]}.")
    if len(named) > 1:
        letters = " and ".join(LETTERS[index] for index in sorted(named))
        unread.append(f"The answer names {letters}. Choose one.")
    return ChoiceRead(None if unread else min(named, default=None), unread)


def _meanings(text: str, choices: Sequence[str]) -> set[int]:
    def plain(words: str) -> str:
        return "".join(words.casefold().replace("`", "").replace("*", "").split()).rstrip(".")

    if (alone := _LETTER.fullmatch(text.upper())) and alone[1] in LETTERS[: len(choices)]:
        return {LETTERS.index(alone[1])}
    return {
        at
        for at, (letter, words) in enumerate(zip(LETTERS, choices, strict=False))
        if plain(text) in (plain(f"{lead}{words}") for lead in ("", f"{letter}.", f"{letter})"))
    }
