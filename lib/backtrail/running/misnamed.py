"""Find answers that are not checked because their function's name is slightly off."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from backtrail.core.tasks import Chapter
from backtrail.running.statements import answers

MOST_FUNCTIONS = 1000
_DEFINITION = re.compile(r"^def +(\w{1,80})\s*[(\[]", re.M)


def misnamed(sources: Sequence[str], chapter: Chapter) -> dict[str, str]:
    """Return a sentence for each task that has no answer, but a function of a similar name."""
    given = {*chapter.tasks, *_DEFINITION.findall("\n".join(chapter.provided))}
    own = [name for name in _DEFINITION.findall("\n".join(sources)) if name not in given]
    tasks = {_letters(name): name for name in chapter.tasks}
    found: dict[str, str] = {}
    for name in own[:MOST_FUNCTIONS]:
        for letters in get_close_matches(_letters(name), tasks, n=1, cutoff=0.85):
            found.setdefault(tasks[letters], name)
    return {
        task: f"`{task}` is not written, but a function is called `{name}`. "
        "Only the exact name is checked."
        for task, name in found.items()
        if not any(answers(source, task) for source in sources)
    }


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
