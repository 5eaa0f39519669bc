"""One student's code, kept loaded in a worker that is replaced whenever it comes to harm."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import cached_property

from backtrail.core.outcomes import Outcome, Place
from backtrail.core.tasks import Chapter, Task
from backtrail.core.values import Args, has_shape
from backtrail.running.cells import MOST_CODE_CHARACTERS, Unreadable
from backtrail.running.outline import Outline
from backtrail.running.program import IMPORT_SECONDS, READINGS, Position
from backtrail.running.requirements import Answer
from backtrail_course.grading.newer.syntax import runnable
from backtrail_course.grading.sandbox import Sandbox
from backtrail_course.grading.supervision import Stopped, Worker, parsed

MOST_LOADS = 12
MOST_STATEMENTS = 10_000
BATCH_FACTOR = 40  # all the calls of one part together get this many times the limit for one

_ENDINGS = ("returned", "raised", "too slow", "waiting", "too big")
_OUTCOME = (str, object, tuple | None, str, str, str, tuple | None, str | None)


class Session:
    def __init__(
        self, sandbox: Sandbox, chapter: Chapter, code: list[str], files: Mapping[str, bytes]
    ) -> None:
        self._sandbox, self._written, self._files = sandbox, code, files
        self._code = list(map(runnable, code))
        tasks = {name: task.terms for name, task in chapter.tasks.items()}
        self._chapter = chapter.id, tasks, chapter.provided, chapter.demonstrations
        self._lesson = chapter
        self._fatal: dict[Position, str] = {}
        self._stack = ExitStack()
        self._worker: Worker | None = None
        self._is_watched = False
        self._has_seen_inputs = False
        self.accidents: list[str] = []
        self.undefined: dict[str, str] = {}
        self.doubts: set[str] = set()  # the tasks with a result that could not be judged
        self.authors_errors: dict[str, str] = {}  # by file and line, the first there

    @property
    def worker(self) -> Worker:
        for _ in range(MOST_LOADS):
            if self._worker or self._load():
                break
            self.discard()
        if self._worker is None:
            raise Unreadable("its cells keep ending the Python process, outside any function")
        return self._worker

    def watched(self) -> "Session":
        """Return a session of the same code, whose workers note the names that they lack."""
        twin = Session(self._sandbox, self._lesson, self._written, self._files)
        twin._is_watched, twin._fatal = True, dict(self._fatal)
        return twin

    def blank(self) -> "Session":
        """Return a session with none of the student's code."""
        return Session(self._sandbox, self._lesson, [], {})

    def discard(self) -> None:
        self._worker, self._has_seen_inputs = None, False
        self._stack.close()

    def freshen(self) -> None:
        """Discard the worker, unless it has yet to be given an input."""
        if self._has_seen_inputs:
            self.discard()

    def _load(self) -> bool:
        """Run the cells. After a statement that ran away, it takes a fresh start without it."""
        worker = self._stack.enter_context(self._sandbox.worker(self._files))
        position = None
        try:
            if self._is_watched:
                worker.ask("watch")
            worker.ask("load", self._chapter, self._code, self._fatal)
            for _ in range(MOST_STATEMENTS):
                reply = parsed(worker.line(IMPORT_SECONDS, is_one_of_many=True), object)
                if not has_shape(reply, (int, int)):
                    break
                position = tuple(reply)
            else:
                raise Unreadable(f"its answers rely on over {MOST_STATEMENTS:,} statements")
            if not has_shape(reply, ([str], {str: str}, {(int, int): str})):
                raise Stopped("interfered with the grader's messages")
        except Stopped as stopped:
            if position:
                self._fatal[position] = stopped.what
            return False
        accidents, undefined, runaways = reply
        self.accidents = [cut(text, 400) for text in accidents[:20]]
        self.undefined = {name: cut(text, 400) for name, text in undefined.items()}
        if runaways.keys() <= self._fatal.keys():
            self._worker = worker
        self._fatal |= runaways
        return self._worker is not None

    def choose(self, task: Task, reading: int) -> bool:
        """Turn to one reading of the function, and return whether it is a new one."""
        self.worker.ask("choose", task.name, reading)
        return not reading or bool(self.worker.reply(IMPORT_SECONDS, bool))

    def objection(self, task: Task, reading: int) -> str:
        """Return what is wrong with how that reading is written. The worker has no say in it."""
        moment = getattr(self.outline.moments(task.name), READINGS[reading])
        return Answer(self.outline, task.name, moment).objection(task)

    @cached_property
    def outline(self) -> Outline:
        room = MOST_CODE_CHARACTERS

        def read_module(name: str) -> str:
            nonlocal room
            source = self._files.get(name.replace(".", "/") + ".py", b"")
            if (room := room - len(source)) < 0:
                raise Unreadable(f"its modules have over {MOST_CODE_CHARACTERS:,} characters")
            return source.decode("utf-8-sig", errors="replace").replace("\r", "\n")

        return Outline(self._code, self._lesson, read_module)

    def lines(self, task: Task, request: bytes, count: int) -> Iterator[bytes]:
        """Send a "call" request for `count` inputs, and yield the replies unparsed."""
        self.worker.send(request, BATCH_FACTOR * task.seconds)
        self._has_seen_inputs = True
        for _ in range(count + 2):  # a call that is stopped just as it ends is reported twice
            if (line := self.worker.line(task.seconds, is_one_of_many=True)) == b"null":
                return
            yield line
        raise Stopped("interfered with the grader's messages")

    def outcome(self, line: bytes, args: Args) -> Outcome:
        outcome = Outcome(*parsed(line, _OUTCOME))
        changed = outcome.changed
        if outcome.ending not in _ENDINGS or (changed is not None and len(changed) != len(args)):
            raise Stopped("interfered with the grader's messages")
        return outcome._replace(
            changed=None if changed == args else changed,
            printed=cut(outcome.printed, 600),
            error=cut(outcome.error, 60),
            message=cut(outcome.message, 300),
            place=self.place(outcome.place),
            own=outcome.own and cut(outcome.own, 600),
        )

    def place(self, claimed: object) -> Place | None:
        """Return the place that a worker claims, if it really is a line of the student's code."""
        if isinstance(claimed, tuple) and has_shape(claimed, (str, int, str)):
            place = Place(*claimed)
            if not place.text:  # the lesson's own code, such as a starter that was left out
                return (
                    Place(place.function, 0, "") if place.function in self._lesson.tasks else None
                )
            if text := self._lines.get((place.line, place.text)):
                known = not place.function or place.function in self._functions
                return Place(place.function if known else "a nested function", place.line, text)
        return None

    @cached_property
    def _lines(self) -> dict[tuple[int, str], str]:
        """Return each line as the student wrote it, by its number and its text as it runs."""
        lines = {}
        for run, written in zip(self._code, self._written, strict=True):
            pairs = zip(run.split("\n"), written.split("\n"), strict=False)
            for number, (line, own) in enumerate(pairs, 1):
                lines[number, line.strip()[:200]] = own.strip()[:200]
        return lines

    @cached_property
    def _functions(self) -> set[str]:
        return {name for source in self._code for name in re.findall(r"\bdef +(\w+)", source)}


def cut(text: str, length: int) -> str:
    """Return the start of a worker's text, without the lone surrogates that no file can hold."""
    return text[:length].encode(errors="replace").decode()
