"""Judge how an answer is written, from its source text. The grader does so outside the worker."""

import linecache
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from backtrail.core.outcomes import Function
from backtrail.core.tasks import Chapter, Task
from backtrail.running.calling import home_of, underlying
from backtrail.running.ipython_shell import cells_run, shell_of
from backtrail.running.mentions import COMPUTED, Dotted
from backtrail.running.outline import Outline, Reach, kit
from backtrail.running.reachable import reachable_code
from backtrail.running.statements import Statement

_OUTSIDE = """subprocess multiprocessing socket urllib.request http.client requests os.system
    os.popen os.fork concurrent.futures.ProcessPoolExecutor""".split()


class Answer:
    """One task's function, as its source reads after `moment` statements."""

    def __init__(self, outline: Outline, name: str, moment: int | None = None) -> None:
        self._outline, self._is_found = outline, outline.defines(name)
        self._reach = outline.reach(name, len(outline.statements) if moment is None else moment)

    @classmethod
    def behind(cls, fn: Function, task: Task, chapter: Chapter | None = None) -> "Answer":
        """Return a live function's answer, from the cells that were run or else from its file."""
        chapter = chapter or Chapter("", {task.name: task}, [], [])
        outline = Outline(cells_run(shell_of(home_of(fn))), chapter, module_on_disk)
        if not outline.defines(task.name):
            files = dict.fromkeys(code.co_filename for code in reversed(reachable_code(fn)))
            sources = ["".join(linecache.getlines(file)) for file in files]
            outline = Outline(sources, chapter, module_on_disk)
        is_named = home_of(fn).get(task.name) is fn
        return cls(outline, task.name if is_named else getattr(underlying(fn), "__name__", ""))

    @property
    def statements(self) -> list[Statement]:
        """Return the statements on which it relies."""
        return [self._outline.statements[index] for index in self._reach.statements]

    def unmet(self, requirements: Sequence[str]) -> str:
        """Return the first of "recursion", "no MODULE" and "uses NAME" that it misses, or ""."""
        reach = self._reach
        read = {
            part for each in reach.mentions for r in each.reads | each.reads_later for part in r
        }
        read |= {dotted[-1] for dotted in reach.imported}
        for requirement in requirements if self._is_found else []:
            verb, _, name = requirement.partition(" ")
            if (
                (verb == "recursion" and not _recurses(reach))
                or (verb == "no" and any(_is_within(each, name) for each in reach.by_student))
                or (verb == "uses" and name not in read)
            ):
                return requirement
        return ""

    def objection(self, task: Task) -> str:
        """Return why right results would not earn the task's points, or ""."""
        if requirement := self.unmet(task.requirements):
            verb, _, name = requirement.partition(" ")
            return {
                "recursion": "This task asks for recursion, and no function in your answer "
                "calls itself.",
                "no": f"This task is about doing the work yourself, so {name} is not allowed.",
                "uses": f"This task asks you to build on {name}, and your answer never calls it.",
            }[verb]
        if (COMPUTED,) in self._reach.by_student:
            return "Your answer works out the name of a module as it runs. Use a plain import."
        if borrowed := min(filter(self._is_off_limits, self._reach.by_student), default=None):
            return (
                f"Your answer uses {'.'.join(borrowed)[:100]}, which is part of the checker. "
                "From the kit, an answer may use only what the lesson imports for it."
            )
        return ""

    def _is_off_limits(self, dotted: Dotted) -> bool:
        if dotted[0] != "backtrail":
            return False
        if dotted[1:2] == ("catalog",) or any(part.startswith("__") for part in dotted):
            return dotted[-1] not in ("__name__", "__doc__")
        offered = {("backtrail", name) for name in kit().__all__} | self._outline.offered
        return not any(dotted[: len(each)] == each for each in offered if each[1:])

    def caution(self) -> str:
        """Return a warning if it relies on something that works here and not while it is marked."""
        used = [name for name in _OUTSIDE for d in self._reach.by_student if _is_within(d, name)]
        if not used:
            return ""
        return (
            f"Careful: your answer uses {used[0]}. While it is marked, it has no network and "
            "cannot start programs, so it may fail there."
        )


def module_on_disk(name: str) -> str:
    """Return the source of a module that lies beside the student's notebook or file, or ""."""
    for folder in (sys.path[0], ""):
        with suppress(OSError, ValueError):
            return Path(folder, name.replace(".", "/") + ".py").read_text("utf-8-sig", "replace")
    return ""


def _is_within(dotted: Dotted, module: str) -> bool:
    return f"{'.'.join(dotted)}.".startswith(f"{module}.")


def _recurses(reach: Reach) -> bool:
    calls: defaultdict[str, set[str]] = defaultdict(set)
    for mentions in reach.mentions:
        for function, called in mentions.calls.items():
            calls[function] |= called
    try:
        TopologicalSorter(calls).prepare()
    except CycleError:
        return True
    return False
