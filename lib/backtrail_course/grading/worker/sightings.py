"""Note each error that may mean a missing name, even one that the student's code catches."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from itertools import chain
from traceback import walk_stack
from types import FrameType, ModuleType
from typing import Any

from backtrail_course.grading.newer.behaviours import behaviours_behind

MOST_SIGHTINGS = 1000

Sighting = tuple[str, int, str]
"""The file and line of the top-level statement that was running, if any, and the name."""


class Sightings:
    def __init__(self, variables: dict[str, Any]) -> None:
        self.found: set[Sighting] = set()
        self._variables, self._folder = variables, os.getcwd()
        threading.settrace(self._trace)
        sys.settrace(self._trace)

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "call":
            frame.f_trace_lines = False
            is_module = frame.f_code.co_filename.startswith(self._folder)
            return self._trace if is_module or frame.f_globals is self._variables else None
        if event == "exception" and len(self.found) < MOST_SIGHTINGS:
            for name in chain(_wanted(arg[1], frame), behaviours_behind(arg[1], frame)):
                file, line = "", 0
                for caller, number in walk_stack(frame):
                    if caller.f_globals is self._variables and caller.f_code.co_name == "<module>":
                        file, line = caller.f_code.co_filename, number
                self.found.add((file, line, name))
        return self._trace


def _wanted(error: BaseException, frame: FrameType) -> Iterator[str]:
    """Yield what the error says is missing, as `newer.names` spells it, or a variable's name."""
    match error:
        case ModuleNotFoundError(name=str(name)) | NameError(name=str(name)):
            yield name
        case ImportError(name=str(module), args=[str(message)]):
            yield from (f"{module}.{name}" for name in re.findall(r"name '(\w+)'", message))
        case AttributeError(name=str(name), obj=ModuleType() as module):
            yield f"{'os.path' if module is os.path else module.__name__}.{name}"
        case AttributeError(name=str(name), obj=owner):
            for kind in (owner if isinstance(owner, type) else type(owner)).__mro__:
                if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
                    yield f"{kind.__name__}.{name}"
        case TypeError(args=[str(message)]):
            yield from re.findall(r"\w+\.__format__", message)
            if call := re.search(r"(\w+)(?:\.__\w+__)?\(\)", message):
                # "takes no keyword arguments" names none, but the caller's constants do.
                tuples = (each for each in frame.f_code.co_consts if type(each) is tuple)
                keywords = re.findall(r"'(\w+)'", message) or chain(*tuples)
                if "keyword" in message or "at most" in message:
                    yield from (f"{call[1]}({each}=)" for each in keywords)
