"""The text of an answer cell. It is read and never run, so a syntax error loses nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from backtrail.exams.pools import plain_id

MOST_CHARACTERS = 100_000
MOST_COPIES = 100  # of an answer in one cell: reading more would be slow

QUOTES = "\"'`“”„‘’"
_CALL = rf"^[ \t]*(?:\w+\.)?answer[ \t]*\(\s*[{QUOTES}]*"
_ANY_CALL = re.compile(_CALL, re.M | re.I)
_CLOSING = re.compile(r"""(?:["“”]{3}|['‘’]{3})\s*\)?|^[ \t]*["“”'‘’]{0,2}\)[ \t]*$""", re.M)
_FIELD = re.compile(r"(?:(?:my|student) )?(id|puzzle) *[:=](.*)", re.I)
_COMMENT_ALONE = re.compile(r"^#(?= )")  # or else an id may begin with #
_INVISIBLE = str.maketrans({"\xa0": " ", "\t": " ", "\u200b": "", "\ufeff": ""})


@dataclass
class WrittenAnswer:
    name: str
    id: str = ""
    puzzle: str = ""  # the fingerprint of the instance on which the moves were made
    lines: list[str] = field(default_factory=list)  # moves, or a choice
    comments: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    before: str = ""  # whatever else the cell holds
    after: str = ""

    @property
    def is_blank(self) -> bool:
        return not self.lines and not self.problems

    def frame(self, has_id: bool = True) -> tuple[str, str]:
        """Return the cell's text above the lines, and below them."""
        fields = [f"id: {self.id}"] * has_id + [f"puzzle: {self.puzzle}"] * bool(self.puzzle)
        above = [f'{self.before}backtrail.answer("{self.name}", r"""', *self.comments, *fields]
        return "".join(f"{line}\n" for line in above), f'"""){self.after}'

    def source(self, has_id: bool = True) -> str:
        above, below = self.frame(has_id)
        return above + "".join(f"{line}\n" for line in self.lines) + below


def answer_from(name: str, text: str) -> WrittenAnswer:
    """Return what the text between the call's quotes says."""
    answer = WrittenAnswer(name)
    if len(text) > MOST_CHARACTERS:
        answer.problems.append(f"The answer has over {MOST_CHARACTERS:,} characters.")
        return answer
    for line in filter(None, map(str.strip, text.translate(_INVISIBLE).splitlines())):
        first, _, rest = line.partition(";")
        while found := _FIELD.fullmatch(first.strip()):
            value, sign, comment = _COMMENT_ALONE.sub(" #", found[2].strip()).partition(" #")
            _set(answer, found[1].lower(), value.strip(f" ,<>{QUOTES}"))
            line = f"#{comment}{line[len(first) :]}" if sign else rest.strip()
            first, _, rest = line.partition(";")
        if line:
            (answer.comments if line.startswith("#") else answer.lines).append(line)
    answer.puzzle = answer.puzzle.lower()
    return answer


def _set(answer: WrittenAnswer, name: str, value: str) -> None:
    earlier = getattr(answer, name)
    if earlier and value and plain_id(earlier) != plain_id(value):
        problem = f"There is more than one `{name}:` line, and they differ. Keep one."
        answer.problems = list(dict.fromkeys([*answer.problems, problem]))
    setattr(answer, name, earlier or value)


def answers_in(source: str, name: str) -> Iterator[WrittenAnswer]:
    """Yield each answer to the question in a cell, or in a Python file."""
    opening = rf"{_CALL}{re.escape(name)}(?![\w-])[{QUOTES}]? *,?(?:\s*r?[{QUOTES}]+)?"
    for call in islice(re.finditer(opening, source, re.M | re.I), MOST_COPIES):
        following = _ANY_CALL.search(source, call.end())
        limit = following.start() if following else len(source)
        closing = _CLOSING.search(source, call.end(), limit)
        end, after = closing.span() if closing else (limit, limit)
        answer = answer_from(name, source[call.end() : end])
        answer.before, answer.after = source[: call.start()], source[after:]
        yield answer


def counting_answer(sources: Iterable[str], name: str) -> tuple[int, WrittenAnswer] | None:
    """Return the last answer that is not blank, or else the last, with the index of its cell."""
    found = [(at, each) for at, source in enumerate(sources) for each in answers_in(source, name)]
    return max(reversed(found), key=lambda t: (not t[1].is_blank, bool(t[1].id)), default=None)
