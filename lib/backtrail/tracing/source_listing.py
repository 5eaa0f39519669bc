"""The student's source as the player shows it: each function that ran, once."""

import textwrap
from collections.abc import Callable

from backtrail.tracing.function_source import Function
from backtrail.tracing.recording import SourceLine

MayList = Callable[[list[str]], bool]
"""Says whether a player may show these lines. A solution's are kept from readers."""


class Listing:
    def __init__(self, functions: list[Function], may_list: MayList) -> None:
        self.lines: list[str] = []
        self._index: dict[tuple[str, int], int] = {}
        for function in functions:
            file, span = function.code.co_filename, function.span
            nested = any(
                other.code.co_filename == file
                and span.start in other.span
                and len(other.span) > len(span)
                for other in functions
            )
            if not span or nested or (file, span.start) in self._index:
                continue
            if self.lines:
                self.lines.append("")
            self._index.update({(file, n): len(self.lines) + i for i, n in enumerate(span)})
            text = "".join(function.file_lines[span.start - 1 : span.stop - 1])
            lines = textwrap.dedent(text).removesuffix("\n").split("\n")
            self.lines += map(SourceLine.at, span, lines)
        if not may_list(self.lines):
            self.lines, self._index = [], {}

    def index(self, function: Function, line: int) -> int | None:
        """Where a line of the function's cell or file is in `lines`."""
        return self._index.get((function.code.co_filename, line))
